/* What a step computes from known values. Only as many low bits of a result count as it has. */
#include "predict/machine/machine.h"

#define INLINE static inline __attribute__((always_inline))

static __int128 widest(uint64_t value, lw_ptx_type type) {
    return type.kind == 's' ? (__int128)lw_signed_bits(value, type.bits)
                            : (__int128)lw_low_bits(value, type.bits);
}

static uint64_t scale(const lw_step *step, uint64_t left, uint64_t right) {
    __int128 factor =
        step->mode != 0 ? lw_low_bits(right, step->from.bits) : widest(right, step->from);
    unsigned __int128 product =
        (unsigned __int128)widest(left, step->from) * (unsigned __int128)factor;
    return lw_extend(step->from.kind == 's' ? (uint64_t)((__int128)product >> step->amount)
                                            : (uint64_t)(product >> step->amount),
                     step->type);
}

/* PTX leaves a division by zero to the machine. Its cards give all ones. */
INLINE uint64_t divide(lw_ptx_type type, uint64_t left, uint64_t right) {
    left = lw_extend(left, type);
    right = lw_extend(right, type);
    return right == 0            ? UINT64_MAX
           : type.kind != 's'    ? left / right
           : right == UINT64_MAX ? 0 - left
                                 : (uint64_t)((int64_t)left / (int64_t)right);
}

INLINE uint64_t shift_right(lw_ptx_type type, uint64_t value, uint32_t amount) {
    if (type.kind == 's') {
        return (uint64_t)(lw_signed_bits(value, type.bits) >> lw_fewer(amount, 63));
    }
    return amount < 64 ? lw_low_bits(value, type.bits) >> amount : 0;
}

INLINE uint64_t compare(const lw_step *step, uint64_t left, uint64_t right) {
    uint64_t bias = step->from.kind == 's' ? UINT64_C(1) << 63 : 0;
    left = (left << (64 - step->from.bits)) ^ bias;
    right = (right << (64 - step->from.bits)) ^ bias;
    return (step->mode & (left < right ? LW_LESS : left == right ? LW_EQUAL : LW_GREATER)) != 0;
}

static uint64_t reverse_bits(uint64_t value, uint32_t bits) {
    value = __builtin_bswap64(value);
    value = (value >> 4 & 0x0f0f0f0f0f0f0f0f) | (value & 0x0f0f0f0f0f0f0f0f) << 4;
    value = (value >> 2 & 0x3333333333333333) | (value & 0x3333333333333333) << 2;
    value = (value >> 1 & 0x5555555555555555) | (value & 0x5555555555555555) << 1;
    return value >> (64 - bits);
}

static uint64_t extract(lw_ptx_type type, uint64_t value, uint32_t start, uint32_t length) {
    lw_ptx_type field = {type.kind, (uint8_t)lw_fewer(length, 64)};
    return length == 0 ? 0 : lw_extend(shift_right(type, value, start), field);
}

static uint64_t insert(uint64_t field, uint64_t value, uint32_t start, uint32_t length) {
    uint64_t mask = start < 64 ? lw_low_bits(UINT64_MAX, length) << start : 0;
    return (value & ~mask) | (field << start % 64 & mask);
}

static uint64_t permute_bytes(uint64_t bytes, uint64_t choices) {
    uint64_t result = 0;
    for (uint32_t place = 0; place < 4; place++, choices >>= 4) {
        uint64_t byte = bytes >> 8 * (choices & 7) & 0xff;
        result |= ((choices & 8) != 0 ? (byte >> 7) * 0xff : byte) << 8 * place;
    }
    return result;
}

static uint64_t truth_table(uint32_t table, uint64_t first, uint64_t second, uint64_t third) {
    uint64_t result = 0;
    LW_EACH_BIT(row, table) {
        result |= ((row & 4) != 0 ? first : ~first) & ((row & 2) != 0 ? second : ~second) &
                  ((row & 1) != 0 ? third : ~third);
    }
    return result;
}

static uint64_t funnel(uint32_t mode, uint64_t both, uint32_t amount) {
    amount = (mode & LW_FUNNEL_CLAMP) != 0 ? lw_fewer(amount, 32) : amount % 32;
    return (mode & LW_FUNNEL_LEFT) != 0 ? both << amount >> 32 : both >> amount;
}

INLINE uint64_t evaluate(lw_op op, const lw_step *step, uint64_t first, uint64_t second,
                         uint64_t third) {
    lw_ptx_type type = step->type;
    switch (op) {
    case LW_OP_MOVE:
        return first;
    case LW_OP_ADD:
        return first + second;
    case LW_OP_SUBTRACT:
        return first - second;
    case LW_OP_MULTIPLY:
        return lw_extend(first, step->from) * lw_extend(second, step->from);
    case LW_OP_SCALE:
        return scale(step, first, second);
    case LW_OP_DIVIDE:
        return divide(type, first, second);
    case LW_OP_SHIFT_LEFT:
        return (uint32_t)second < 64 ? first << (uint32_t)second : 0;
    case LW_OP_SHIFT_RIGHT:
        return shift_right(type, first, (uint32_t)second);
    case LW_OP_AND:
        return first & second;
    case LW_OP_OR:
        return first | second;
    case LW_OP_XOR:
        return first ^ second;
    case LW_OP_COMPARE:
        return compare(step, first, second);
    case LW_OP_SELECT:
        return (third & 1) != 0 ? first : second;
    case LW_OP_RESIZE:
        return lw_extend(first, step->from);
    case LW_OP_COUNT_ONES:
        return (uint64_t)__builtin_popcountll(lw_low_bits(first, type.bits));
    case LW_OP_LEADING_ZEROS:
        first <<= 64 - type.bits;
        return first != 0 ? (uint64_t)__builtin_clzll(first) : type.bits;
    case LW_OP_REVERSE_BITS:
        return reverse_bits(first, type.bits);
    case LW_OP_EXTRACT:
        return extract(type, first, second & 0xff, third & 0xff);
    case LW_OP_INSERT:
        return insert(first, second, third & 0xff, third >> 8 & 0xff);
    case LW_OP_PERMUTE_BYTES:
        return permute_bytes(second << 32 | (uint32_t)first, third);
    case LW_OP_TRUTH_TABLE:
        return truth_table(step->mode, first, second, third);
    case LW_OP_FUNNEL:
        return funnel(step->mode, second << 32 | (uint32_t)first, (uint32_t)third);
    default:
        return lw_evaluate_real(step, first, second, third);
    }
}

uint64_t lw_evaluate(const lw_step *step, uint64_t first, uint64_t second, uint64_t third) {
    return evaluate(step->op, step, first, second, third);
}

INLINE void evaluate_lanes(lw_op op, lw_step step, const lw_value *const *sources,
                           uint64_t *restrict result) {
    const uint64_t *first = sources[0]->base;
    const uint64_t *second = sources[1]->base;
    const uint64_t *third = sources[2]->base;
    for (uint32_t lane = 0; lane < 32; lane++) {
        result[lane] = evaluate(op, &step, first[lane], second[lane], third[lane]);
    }
}

/* The common steps get loops of their own, with the choice of the operation outside them. */
void lw_evaluate_lanes(const lw_step *step, const lw_value *const *sources, uint64_t *result) {
#define OWN_LOOP(op)                                                                               \
    case op:                                                                                       \
        evaluate_lanes(op, *step, sources, result);                                                \
        return
    switch (step->op) {
        OWN_LOOP(LW_OP_MOVE);
        OWN_LOOP(LW_OP_ADD);
        OWN_LOOP(LW_OP_SUBTRACT);
        OWN_LOOP(LW_OP_MULTIPLY);
        OWN_LOOP(LW_OP_SHIFT_LEFT);
        OWN_LOOP(LW_OP_SHIFT_RIGHT);
        OWN_LOOP(LW_OP_AND);
        OWN_LOOP(LW_OP_OR);
        OWN_LOOP(LW_OP_XOR);
        OWN_LOOP(LW_OP_COMPARE);
        OWN_LOOP(LW_OP_SELECT);
        OWN_LOOP(LW_OP_RESIZE);
    default:
        evaluate_lanes(step->op, *step, sources, result);
    }
}
