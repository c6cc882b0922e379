/* Floating-point steps, rounded to nearest as IEEE 754 has it. */
#include "predict/machine/machine.h"

#include <math.h>
#include <string.h>

static double real_of(uint64_t bits, lw_ptx_type type) {
    float single = 0;
    double real = 0;
    memcpy(&single, &bits, sizeof single);
    memcpy(&real, &bits, sizeof real);
    return type.bits == 32 ? single : real;
}

/* A quotient or root of floats, rounded to a double and then to a float, is rounded correctly. */
static uint64_t bits_of(double real, lw_ptx_type type) {
    float single = (float)real;
    uint64_t bits = 0;
    memcpy(&bits, type.bits == 32 ? (void *)&single : (void *)&real, type.bits / 8U);
    return bits;
}

static uint64_t saturated(double whole, lw_ptx_type type) {
    double limit = ldexp(1, type.bits - (type.kind == 's'));
    uint64_t most = lw_low_bits(UINT64_MAX, type.bits - (type.kind == 's' ? 1U : 0U));
    if (isnan(whole) || whole >= limit) {
        return isnan(whole) ? 0 : most;
    }
    if (type.kind != 's') {
        return whole > 0 ? (uint64_t)whole : 0;
    }
    return whole > -limit ? (uint64_t)(int64_t)whole : ~most;
}

static uint64_t convert(const lw_step *step, uint64_t value) {
    static double (*const ROUNDINGS[])(double) = {NULL, nearbyint, trunc, floor, ceil};
    if (step->from.kind != 'f') {
        value = lw_extend(value, step->from);
        long double exact =
            step->from.kind == 's' ? (long double)(int64_t)value : (long double)value;
        return bits_of(step->type.bits == 32 ? (float)exact : (double)exact, step->type);
    }
    double real = real_of(value, step->from);
    real = step->mode != 0 ? ROUNDINGS[step->mode](real) : real;
    return step->type.kind == 'f' ? bits_of(real, step->type) : saturated(real, step->type);
}

uint64_t lw_evaluate_real(const lw_step *step, uint64_t first, uint64_t second, uint64_t third) {
    lw_ptx_type type = step->from;
    double left = real_of(first, type);
    double right = real_of(second, type);
    switch (step->op) {
    case LW_OP_REAL_FMA:
        return bits_of(type.bits == 32
                           ? fmaf((float)left, (float)right, (float)real_of(third, type))
                           : fma(left, right, real_of(third, type)),
                       type);
    case LW_OP_REAL_DIVIDE:
        return bits_of(left / right, type);
    case LW_OP_REAL_ROOT:
        return bits_of(sqrt(left), type);
    case LW_OP_REAL_EXTREME:
        return bits_of(step->mode == LW_LESS ? fmin(left, right) : fmax(left, right), type);
    case LW_OP_REAL_COMPARE:
        return (step->mode & (left < right    ? LW_LESS
                              : left == right ? LW_EQUAL
                              : left > right  ? LW_GREATER
                                              : LW_UNORDERED)) != 0;
    default:
        return convert(step, first);
    }
}
