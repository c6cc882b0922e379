/* Integer arithmetic, bit operations, moves and conversions. */
#include "predict/program/lowering.h"

static uint32_t source(lw_lowering *lowering, uint32_t position) {
    return lw_source(lowering, position, lowering->now.type);
}

static uint32_t product(lw_lowering *lowering) {
    lw_ptx_type type = lowering->now.type;
    lw_step step = {.op = LW_OP_MULTIPLY, .type = type, .from = type};
    uint32_t left = source(lowering, 1);
    uint32_t right = source(lowering, 2);
    bool is_short = lw_is_named(lowering, "mul24 mad24");
    if (is_short) {
        left = lw_resize(lowering, type, (lw_ptx_type){type.kind, 24}, left);
        right = lw_resize(lowering, type, (lw_ptx_type){type.kind, 24}, right);
    }
    if (lw_has_modifier(lowering, "hi")) {
        step.op = LW_OP_SCALE;
        step.amount = is_short ? 16 : type.bits;
    } else if (lw_has_modifier(lowering, "wide")) {
        step.type.bits = (uint8_t)lw_fewer(2U * type.bits, 64);
    }
    uint32_t value = lw_compute(lowering, step, left, right, LW_NONE);
    return lowering->now.positions == 4
               ? lw_binary(lowering, LW_OP_ADD, step.type, value, source(lowering, 3))
               : value;
}

static uint32_t remainder_of(lw_lowering *lowering) {
    lw_ptx_type type = lowering->now.type;
    uint32_t left = source(lowering, 1);
    uint32_t right = source(lowering, 2);
    uint32_t quotient = lw_binary(lowering, LW_OP_DIVIDE, type, left, right);
    return lw_binary(lowering, LW_OP_SUBTRACT, type, left,
                     lw_binary(lowering, LW_OP_MULTIPLY, type, quotient, right));
}

static uint32_t extreme(lw_lowering *lowering, uint8_t wins, uint32_t left, uint32_t right) {
    lw_ptx_type type = lowering->now.type;
    return lw_select(lowering, type, left, right, lw_compare(lowering, wins, type, left, right));
}

static uint32_t min_or_max(lw_lowering *lowering) {
    uint32_t value = extreme(lowering, lw_is_named(lowering, "min") ? LW_LESS : LW_GREATER,
                             source(lowering, 1), source(lowering, 2));
    return lw_has_modifier(lowering, "relu")
               ? extreme(lowering, LW_GREATER, value, lw_constant(lowering, 0))
               : value;
}

static uint32_t negation(lw_lowering *lowering) {
    uint32_t from = lw_constant(lowering, lw_is_named(lowering, "not") ? UINT64_MAX : 0);
    lw_op op = lowering->now.type.kind == 'p' ? LW_OP_XOR : LW_OP_SUBTRACT;
    return lw_binary(lowering, op, lowering->now.type, from, source(lowering, 1));
}

static uint32_t magnitude(lw_lowering *lowering) {
    return extreme(lowering, LW_GREATER, source(lowering, 1), negation(lowering));
}

/* A field at a fixed place is two shifts, which have closed forms. */
static uint32_t field(lw_lowering *lowering) {
    lw_ptx_type type = lowering->now.type;
    uint32_t value = source(lowering, 1);
    uint32_t start = source(lowering, 2);
    uint32_t length = source(lowering, 3);
    lw_register from = lw_register_at(lowering, start);
    lw_register bits = lw_register_at(lowering, length);
    if (!from.is_constant || !bits.is_constant || bits.value == 0 || from.value >= type.bits ||
        bits.value > type.bits - from.value) {
        return lw_compute(lowering, (lw_step){.op = LW_OP_EXTRACT, .type = type}, value, start,
                          length);
    }
    return lw_resize(lowering, type, (lw_ptx_type){type.kind, (uint8_t)bits.value},
                     lw_binary(lowering, LW_OP_SHIFT_RIGHT, type, value, start));
}

static uint32_t top_bit(lw_lowering *lowering) {
    lw_ptx_type type = lowering->now.type;
    uint32_t value = source(lowering, 1);
    uint32_t last = lw_constant(lowering, type.bits - 1U);
    if (type.kind == 's') {
        value = lw_binary(lowering, LW_OP_XOR, type, value,
                          lw_binary(lowering, LW_OP_SHIFT_RIGHT, type, value, last));
    }
    uint32_t zeros = lw_binary(lowering, LW_OP_LEADING_ZEROS, type, value, LW_NONE);
    if (!lw_has_modifier(lowering, "shiftamt")) {
        return lw_binary(lowering, LW_OP_SUBTRACT, LW_U32, last, zeros);
    }
    return lw_select(lowering, LW_U32, lw_constant(lowering, UINT32_MAX), zeros,
                     lw_compare(lowering, LW_GREATER, LW_U32, zeros, last));
}

/* A step has three sources, so the field's start and length share one. */
static uint32_t insertion(lw_lowering *lowering) {
    uint32_t start = lw_resize(lowering, LW_U32, (lw_ptx_type){'u', 8}, source(lowering, 3));
    uint32_t length = lw_binary(lowering, LW_OP_SHIFT_LEFT, LW_U32, source(lowering, 4),
                                lw_constant(lowering, 8));
    return lw_compute(lowering, (lw_step){.op = LW_OP_INSERT, .type = lowering->now.type},
                      source(lowering, 1), source(lowering, 2),
                      lw_binary(lowering, LW_OP_OR, LW_U32, start, length));
}

static uint32_t of_three(lw_lowering *lowering) {
    lw_step step = {.op = LW_OP_PERMUTE_BYTES, .type = lowering->now.type};
    if (lw_is_named(lowering, "lop3")) {
        step.op = LW_OP_TRUTH_TABLE;
        step.mode = (uint8_t)lw_operand_at(lowering, 4, NULL)->value;
    } else if (lw_is_named(lowering, "shf")) {
        step.op = LW_OP_FUNNEL;
        step.mode = (uint8_t)((lw_has_modifier(lowering, "l") ? LW_FUNNEL_LEFT : 0) |
                              (lw_has_modifier(lowering, "clamp") ? LW_FUNNEL_CLAMP : 0));
    }
    return lw_compute(lowering, step, source(lowering, 1), source(lowering, 2),
                      source(lowering, 3));
}

static uint32_t conversion(lw_lowering *lowering) {
    const lw_decoded *now = &lowering->now;
    uint32_t value = lw_resize(lowering, now->type, now->from, lw_source(lowering, 1, now->from));
    const lw_ptx_symbol *result = lw_symbol_of(lowering, lw_operand_at(lowering, 0, NULL));
    return result != NULL && result->type.bits > now->type.bits && result->type.bits <= 64
               ? lw_resize(lowering, result->type, now->type, value)
               : value;
}

static const struct {
    const char *names;
    uint32_t operands;
    lw_op op; /* if it is a single step */
    uint32_t (*lower)(lw_lowering *lowering);
} RULES[] = {
    {"add", 3, LW_OP_ADD, NULL},
    {"sub", 3, LW_OP_SUBTRACT, NULL},
    {"shl", 3, LW_OP_SHIFT_LEFT, NULL},
    {"shr", 3, LW_OP_SHIFT_RIGHT, NULL},
    {"and", 3, LW_OP_AND, NULL},
    {"or", 3, LW_OP_OR, NULL},
    {"xor", 3, LW_OP_XOR, NULL},
    {"div", 3, LW_OP_DIVIDE, NULL},
    {"popc", 2, LW_OP_COUNT_ONES, NULL},
    {"clz", 2, LW_OP_LEADING_ZEROS, NULL},
    {"brev", 2, LW_OP_REVERSE_BITS, NULL},
    {"mul mul24", 3, .lower = product},
    {"mad mad24", 4, .lower = product},
    {"cvt", 2, .lower = conversion},
    {"rem", 3, .lower = remainder_of},
    {"min max", 3, .lower = min_or_max},
    {"neg not", 2, .lower = negation},
    {"abs", 2, .lower = magnitude},
    {"bfe", 4, .lower = field},
    {"bfi", 5, .lower = insertion},
    {"bfind", 2, .lower = top_bit},
    {"prmt shf", 4, .lower = of_three},
    {"lop3", 5, .lower = of_three},
};

static void lower_move(lw_lowering *lowering) {
    lw_ptx_type whole = {'u', lowering->now.type.bits};
    uint32_t results = 0;
    uint32_t sources = 0;
    const lw_ptx_operand *to = lw_operand_at(lowering, 0, &results);
    const lw_ptx_operand *from = lw_operand_at(lowering, 1, &sources);
    if (results * sources > 4 || results * sources > whole.bits || (results > 1 && sources > 1) ||
        lw_has_modifier(lowering, "v2 v4")) {
        lw_give_up(lowering, LW_OP_OPAQUE);
        return;
    }
    lw_ptx_type part = {'u', (uint8_t)(whole.bits / (results * sources))};
    uint32_t value = lw_read(lowering, from, lowering->now.type);
    value = sources > 1 ? lw_resize(lowering, whole, part, value) : value;
    for (uint32_t index = 1; index < sources; index++) {
        uint32_t next = lw_resize(lowering, whole, part, lw_read(lowering, &from[index], part));
        next = lw_binary(lowering, LW_OP_SHIFT_LEFT, whole, next,
                         lw_constant(lowering, (uint64_t)index * part.bits));
        value = lw_binary(lowering, LW_OP_ADD, whole, value, next);
    }
    for (uint32_t index = 0; index < results; index++) {
        uint32_t result = lw_written(lowering, &to[index]);
        lw_assign_result(lowering, result,
                         index == 0
                             ? value
                             : lw_binary(lowering, LW_OP_SHIFT_RIGHT, whole, value,
                                         lw_constant(lowering, (uint64_t)index * part.bits)));
    }
}

static bool is_integer(lw_ptx_type type) {
    return type.kind != 0 && type.kind != 'f' && type.kind != 'x';
}

bool lw_lower_integer(lw_lowering *lowering) {
    lw_ptx_type type = lowering->now.type;
    if (lw_is_named(lowering, "mov") && type.kind != 0 && type.bits <= 64) {
        if (lw_expect_operands(lowering, 2, 2)) {
            lower_move(lowering);
        }
        return true;
    }
    /* Saturation, the rarer modes of prmt, and lop3 with a predicate. */
    if (!is_integer(type) || !is_integer(lowering->now.from) ||
        lw_has_modifier(lowering, "sat pack f4e b4e rc8 ecl ecr rc16 or and")) {
        return false;
    }
    for (size_t index = 0; index < sizeof RULES / sizeof *RULES; index++) {
        if (!lw_is_named(lowering, RULES[index].names)) {
            continue;
        }
        if (lw_expect_operands(lowering, RULES[index].operands, RULES[index].operands)) {
            uint32_t result = lw_result(lowering);
            lw_assign_result(
                lowering, result,
                RULES[index].lower != NULL
                    ? RULES[index].lower(lowering)
                    : lw_binary(lowering, RULES[index].op, type, source(lowering, 1),
                                RULES[index].operands > 2 ? source(lowering, 2) : LW_NONE));
        }
        return true;
    }
    return false;
}
