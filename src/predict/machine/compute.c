/* A step that computes each lane by itself, from known, affine or unknown values. */
#include "predict/machine/machine.h"

/* In units of a step on known values. */
#define AFFINE_WORK 12U
#define UNKNOWN_WORK 4U

static bool has(uint32_t lanes, uint32_t lane) {
    return (lanes >> lane & 1) != 0;
}

static uint32_t zeros_of(const lw_machine *machine, const lw_value *value, uint32_t lane) {
    uint64_t bits = value->base[lane];
    LW_EACH_BIT(dimension, lw_dimensions_of(machine, value)) {
        bits |= value->slope[dimension][lane];
    }
    return lw_fewer(lw_trailing_zeros(bits), has(value->unknown, lane) ? value->zeros[lane] : 64);
}

static bool is_constant(const lw_machine *machine, const lw_value *value, uint32_t lane) {
    return !has(value->unknown, lane) && lw_varying(machine, value, 1U << lane, 64) == 0;
}

/* Whether the result is the step on the known parts, plus an unknown of its own. */
static bool is_linear(const lw_machine *machine, const lw_step *step,
                      const lw_value *const *sources, uint32_t lane) {
    uint32_t known = has(sources[0]->unknown, lane);
    const lw_value *unknown = sources[1 - known];
    switch (step->op) {
    case LW_OP_MOVE:
    case LW_OP_ADD:
    case LW_OP_SUBTRACT:
        return true;
    case LW_OP_RESIZE:
        return step->from.bits >= lw_fewer(32, step->type.bits);
    case LW_OP_MULTIPLY:
        return step->from.bits >= lw_fewer(32, step->type.bits) &&
               is_constant(machine, sources[known], lane);
    case LW_OP_SHIFT_LEFT:
        return is_constant(machine, sources[1], lane);
    case LW_OP_SELECT:
        return !has(sources[2]->unknown, lane);
    case LW_OP_OR:
        return is_constant(machine, sources[known], lane) &&
               lw_low_bits(sources[known]->base[lane], step->type.bits) >> unknown->zeros[lane] ==
                   0;
    default:
        return false;
    }
}

static void set_unknown(lw_value *result, uint32_t lane, uint64_t tag, uint32_t zeros) {
    result->tag[lane] = tag;
    result->zeros[lane] = (uint8_t)lw_fewer(zeros, 63);
    result->unknown |= 1U << lane;
}

static void add_linear_unknown(lw_machine *machine, const lw_step *step,
                               const lw_value *const *sources, uint32_t lane) {
    lw_value *result = &machine->result;
    uint32_t index = step->op == LW_OP_SELECT ? (sources[2]->base[lane] & 1) == 0
                                              : !has(sources[0]->unknown, lane);
    const lw_value *from = sources[index];
    const lw_value *other = sources[1 - index];
    if (!has(from->unknown, lane)) {
        return;
    }
    uint64_t tag = from->tag[lane];
    uint32_t zeros = from->zeros[lane];
    if (step->op == LW_OP_MULTIPLY || step->op == LW_OP_SHIFT_LEFT) {
        uint64_t factor = lw_evaluate(step, 1, other->base[lane], 0);
        tag = lw_hash(tag, factor);
        zeros += lw_trailing_zeros(factor);
    } else if (step->op == LW_OP_ADD || step->op == LW_OP_SUBTRACT) {
        if (has(other->unknown, lane)) {
            tag = lw_hash(lw_hash(tag, step->op), other->tag[lane]);
            zeros = lw_fewer(zeros, other->zeros[lane]);
        } else if (step->op == LW_OP_SUBTRACT && index == 1) {
            tag = lw_hash(tag, UINT64_MAX);
        }
    }
    if (zeros < step->type.bits) {
        set_unknown(result, lane, tag, zeros);
    }
}

/* A false or true operand decides `and` or `or`, whatever the other is. */
static bool is_decided(const lw_machine *machine, const lw_step *step,
                       const lw_value *const *sources, uint32_t lane) {
    const lw_value *known = sources[has(sources[0]->unknown, lane)];
    uint64_t deciding = step->op == LW_OP_AND ? 0 : UINT64_MAX;
    return (step->op == LW_OP_AND || step->op == LW_OP_OR) && is_constant(machine, known, lane) &&
           lw_low_bits(known->base[lane] ^ deciding, step->type.bits) == 0;
}

static void make_opaque(lw_machine *machine, const lw_step *step, const lw_value *const *sources,
                        uint32_t lane) {
    lw_value *result = &machine->result;
    LW_EACH_BIT(dimension, result->dimensions) {
        result->slope[dimension][lane] = 0;
    }
    if (is_decided(machine, step, sources, lane)) {
        result->base[lane] = step->op == LW_OP_AND ? 0 : UINT64_MAX;
        return;
    }
    uint64_t tag = step->first_operand;
    for (uint32_t index = 0; index < step->sources; index++) {
        tag = lw_hash(tag, lw_identity(machine, sources[index], lane, 64));
    }
    uint32_t left = zeros_of(machine, sources[0], lane);
    uint32_t right = zeros_of(machine, sources[1], lane);
    uint32_t zeros = step->op == LW_OP_MULTIPLY ? left + right
                     : step->op == LW_OP_AND    ? (left > right ? left : right)
                     : step->op == LW_OP_SELECT ? lw_fewer(left, right)
                                                : 0;
    result->base[lane] = step->op == LW_OP_SELECT ? sources[0]->base[lane] : 0;
    set_unknown(result, lane, tag, zeros);
}

static void evaluate_known_parts(lw_machine *machine, const lw_step *step,
                                 const lw_value *const *sources, uint32_t lanes, uint32_t linear) {
    lw_value *result = &machine->result;
    uint32_t dimensions = 0;
    for (uint32_t index = 0; index < 3; index++) {
        dimensions |= lw_dimensions_of(machine, sources[index]);
    }
    if (step->op > LW_OP_RESIZE && dimensions != 0) {
        dimensions = 0;
        for (uint32_t index = 0; index < step->sources; index++) {
            lw_demand_fixed(machine, lw_varying(machine, sources[index], lanes, step->from.bits));
        }
    }
    if (dimensions == 0 && (linear == 0 || step->from.bits == step->type.bits)) {
        lw_evaluate_lanes(step, sources, result->base);
    } else {
        machine->work += AFFINE_WORK;
        lw_evaluate_affine(machine, step, sources, lanes, linear);
        result->dimensions = lw_varying(machine, result, lanes, 64);
    }
}

void lw_run_computation(lw_machine *machine, const lw_step *step, uint32_t lanes, uint32_t unsure) {
    static const lw_value ABSENT;
    const lw_value *sources[3] = {&ABSENT, &ABSENT, &ABSENT};
    lw_value *result = &machine->result;
    uint32_t unknown = 0;
    lw_clear_value(result);
    for (uint32_t index = 0; index < step->sources; index++) {
        sources[index] = lw_register_value(machine, lw_sources(machine->program, step)[index]);
        result->is_from_data |= sources[index]->is_from_data;
        result->cause = unknown == 0 ? sources[index]->cause : result->cause;
        unknown |= sources[index]->unknown & lanes;
    }
    uint32_t linear = 0;
    LW_EACH_BIT(lane, unknown) {
        linear |= (uint32_t)is_linear(machine, step, sources, lane) << lane;
    }
    evaluate_known_parts(machine, step, sources, (lanes & ~unknown) | linear, linear);
    LW_EACH_BIT(lane, unknown) {
        (has(linear, lane) ? add_linear_unknown : make_opaque)(machine, step, sources, lane);
    }
    machine->work += unknown != 0 ? UNKNOWN_WORK : 0;
    result->cause = unknown != 0 ? result->cause : NULL;
    if (machine->stop == LW_RUNNING) {
        lw_write_result(machine, *lw_results(machine->program, step), lanes, unsure);
    }
}
