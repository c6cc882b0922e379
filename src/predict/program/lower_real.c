/* The floating-point instructions whose results IEEE 754 fixes. */
#include "predict/program/lowering.h"

static uint32_t source(lw_lowering *lowering, uint32_t position) {
    return lw_source(lowering, position, lowering->now.from);
}

static uint32_t real(lw_lowering *lowering, double value) {
    union {
        double real;
        uint64_t bits;
    } pun = {value};
    lw_ptx_operand number = {.kind = LW_OPERAND_REAL, .value = pun.bits};
    return lw_read(lowering, &number, lowering->now.type);
}

static uint32_t fused(lw_lowering *lowering, uint32_t left, uint32_t right, uint32_t addend) {
    return lw_compute(lowering, (lw_step){.op = LW_OP_REAL_FMA, .type = lowering->now.type}, left,
                      right, addend);
}

static uint32_t conversion(lw_lowering *lowering) {
    lw_step step = {.op = LW_OP_REAL_CONVERT,
                    .type = lowering->now.type,
                    .from = lowering->now.from,
                    .mode = (uint8_t)(lw_which_modifier(lowering, "rni rzi rmi rpi") + 1)};
    return lw_compute(lowering, step, source(lowering, 1), LW_NONE, LW_NONE);
}

static uint32_t of_one(lw_lowering *lowering) {
    lw_ptx_type type = lowering->now.type;
    lw_ptx_type bits = {'b', type.bits};
    uint64_t sign = UINT64_C(1) << (type.bits - 1);
    uint32_t value = source(lowering, 1);
    if (lw_is_named(lowering, "neg")) {
        return lw_binary(lowering, LW_OP_XOR, bits, value, lw_constant(lowering, sign));
    }
    if (lw_is_named(lowering, "abs")) {
        return lw_binary(lowering, LW_OP_AND, bits, value, lw_constant(lowering, sign - 1));
    }
    return lw_is_named(lowering, "sqrt")
               ? lw_binary(lowering, LW_OP_REAL_ROOT, type, value, LW_NONE)
               : lw_binary(lowering, LW_OP_REAL_DIVIDE, type, real(lowering, 1), value);
}

static uint32_t of_two(lw_lowering *lowering) {
    uint32_t left = source(lowering, 1);
    uint32_t right = source(lowering, 2);
    if (lw_is_named(lowering, "add sub")) {
        return fused(lowering, right, real(lowering, lw_is_named(lowering, "add") ? 1 : -1), left);
    }
    if (lw_is_named(lowering, "mul")) {
        return fused(lowering, left, right, real(lowering, -0.0));
    }
    lw_step step = {.op = lw_is_named(lowering, "div") ? LW_OP_REAL_DIVIDE : LW_OP_REAL_EXTREME,
                    .type = lowering->now.type,
                    .mode = lw_is_named(lowering, "min") ? LW_LESS : LW_GREATER};
    return lw_compute(lowering, step, left, right, LW_NONE);
}

bool lw_lower_real(lw_lowering *lowering) {
    const lw_decoded *now = &lowering->now;
    uint32_t operands = lw_is_named(lowering, "cvt neg abs sqrt rcp")      ? 2
                        : lw_is_named(lowering, "add sub mul div min max") ? 3
                        : lw_is_named(lowering, "fma mad")                 ? 4
                                                                           : 0;
    bool converts = lw_is_named(lowering, "cvt");
    if (operands == 0 || operands != now->positions || now->type.kind == 'x' ||
        now->from.kind == 'x' || (now->type.kind != 'f' && !(converts && now->from.kind == 'f')) ||
        lw_has_modifier(lowering, "approx full rz rm rp sat NaN xorsign relu")) {
        return false;
    }
    uint32_t result = lw_result(lowering);
    lw_assign_result(lowering, result,
                     converts        ? conversion(lowering)
                     : operands == 2 ? of_one(lowering)
                     : operands == 3 ? of_two(lowering)
                                     : fused(lowering, source(lowering, 1), source(lowering, 2),
                                             source(lowering, 3)));
    return true;
}
