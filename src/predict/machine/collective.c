/* Steps that look at other lanes, and barriers. */
#include "predict/machine/machine.h"

static const lw_value *source(const lw_machine *machine, const lw_step *step, uint32_t index) {
    return lw_register_value(machine, lw_sources(machine->program, step)[index]);
}

static bool has(uint32_t lanes, uint32_t lane) {
    return (lanes >> lane & 1) != 0;
}

/* The lane to read from, or LW_NONE if that is out of range. `limits` has the segments' mask above
   the last lane of a segment. */
static uint32_t shuffled_from(uint32_t mode, int32_t lane, uint64_t choice, uint64_t limits) {
    int32_t distance = (int32_t)(choice & 31);
    int32_t segment = (int32_t)(limits >> 8 & 31);
    int32_t limit = (lane & segment) | ((int32_t)(limits & 31) & ~segment);
    int32_t from = mode == LW_SHUFFLE_UP     ? lane - distance
                   : mode == LW_SHUFFLE_DOWN ? lane + distance
                   : mode == LW_SHUFFLE_XOR  ? lane ^ distance
                                             : (lane & segment) | (distance & ~segment);
    return (mode == LW_SHUFFLE_UP ? from >= limit : from <= limit) ? (uint32_t)from : LW_NONE;
}

static void shuffle(lw_machine *machine, const lw_step *step, uint32_t lanes, uint32_t unsure) {
    const lw_value *value = source(machine, step, 0);
    const lw_value *choice = source(machine, step, 1);
    const lw_value *limits = source(machine, step, 2);
    lw_value *result = &machine->result;
    uint32_t lost = (choice->unknown | limits->unknown) & lanes;
    if (!lw_demand_fixed(machine, lw_varying(machine, choice, lanes & ~lost, 5) |
                                      lw_varying(machine, limits, lanes & ~lost, 13))) {
        return;
    }
    uint32_t in_range = 0;
    uint32_t undefined = lost;
    result->dimensions = lw_dimensions_of(machine, value);
    result->is_from_data = value->is_from_data;
    result->cause = value->cause != NULL ? value->cause : choice->cause;
    LW_EACH_BIT(lane, lanes) {
        uint32_t from =
            shuffled_from(step->mode, (int32_t)lane, choice->base[lane], limits->base[lane]);
        in_range |= (uint32_t)(from != LW_NONE) << lane;
        from = from != LW_NONE ? from : lane;
        undefined |= (uint32_t)!has(lanes, from) << lane;
        result->base[lane] = value->base[from];
        result->tag[lane] = value->tag[from];
        result->zeros[lane] = value->zeros[from];
        result->unknown |= (uint32_t)has(value->unknown, from) << lane;
        LW_EACH_BIT(dimension, result->dimensions) {
            result->slope[dimension][lane] = value->slope[dimension][from];
        }
    }
    lw_forget(machine, result, undefined, step);
    lw_write_result(machine, lw_results(machine->program, step)[0], lanes, unsure);
    lw_clear_value(result);
    LW_EACH_BIT(lane, lanes) {
        result->base[lane] = has(in_range, lane);
    }
    lw_forget(machine, result, lost, step);
    lw_write_result(machine, lw_results(machine->program, step)[1], lanes, unsure);
}

static uint64_t reduced(const lw_step *step, uint64_t left, uint64_t right) {
    static const lw_op OPS[] = {LW_OP_ADD, LW_OP_COMPARE, LW_OP_COMPARE,
                                LW_OP_AND, LW_OP_OR,      LW_OP_XOR};
    lw_step pair = {.op = OPS[step->mode], .type = step->from, .from = step->from};
    pair.mode = step->mode == LW_REDUCE_MIN ? LW_LESS : LW_GREATER;
    uint64_t outcome = lw_evaluate(&pair, left, right, 0);
    return pair.op != LW_OP_COMPARE ? outcome : outcome != 0 ? left : right;
}

static uint64_t gathered(const lw_step *step, const lw_value *value, uint32_t members,
                         uint32_t lane) {
    if (step->op == LW_OP_BALLOT) {
        return lw_true_lanes(value) & members;
    }
    uint64_t outcome = step->op == LW_OP_MATCH ? 1U << lane : value->base[lane];
    LW_EACH_BIT(other, members & ~(1U << lane)) {
        bool is_equal = lw_low_bits(value->base[other] ^ value->base[lane], step->from.bits) == 0;
        outcome = step->op == LW_OP_MATCH ? outcome | (uint64_t)is_equal << other
                                          : reduced(step, outcome, value->base[other]);
    }
    return outcome;
}

static void gather(lw_machine *machine, const lw_step *step, uint32_t lanes, uint32_t unsure) {
    const lw_value *value = source(machine, step, 0);
    const lw_value *masks = source(machine, step, 1);
    lw_value *result = &machine->result;
    uint32_t doubtful = (value->unknown | masks->unknown | machine->uncertain | unsure) & lanes;
    if (doubtful == 0 &&
        !lw_demand_fixed(machine, lw_varying(machine, value, lanes, step->from.bits) |
                                      lw_varying(machine, masks, lanes, 32))) {
        return;
    }
    result->is_from_data = value->is_from_data;
    result->cause = doubtful == 0 ? NULL : value->cause != NULL ? value->cause : machine->fork;
    result->unknown = doubtful != 0 ? lanes : 0;
    machine->serial++;
    uint32_t last = LW_NONE;
    LW_EACH_BIT(lane, lanes) {
        uint32_t members = (uint32_t)masks->base[lane] & lanes;
        bool repeats =
            step->op != LW_OP_MATCH && last != LW_NONE && masks->base[last] == masks->base[lane];
        result->base[lane] = doubtful != 0 ? 0
                             : repeats     ? result->base[last]
                                           : gathered(step, value, members, lane);
        result->tag[lane] = lw_hash(lw_hash(machine->serial, lw_identity(machine, masks, lane, 32)),
                                    step->op == LW_OP_MATCH ? lane : 0);
        result->zeros[lane] = 0;
        last = lane;
    }
    lw_write_result(machine, *lw_results(machine->program, step), lanes, unsure);
}

void lw_run_collective(lw_machine *machine, const lw_step *step, uint32_t lanes, uint32_t unsure) {
    lw_clear_value(&machine->result);
    machine->work += 4;
    (step->op == LW_OP_SHUFFLE ? shuffle : gather)(machine, step, lanes, unsure);
}

void lw_reach_barrier(lw_machine *machine, const lw_step *step, uint32_t lanes, uint32_t unsure) {
    machine->warp->barrier = step;
    if (!machine->keeps_step) {
        lw_leave_barrier(machine, lanes);
        return;
    }
    if (!lw_demand_fixed(machine, machine->open & LW_LOOP_DIMENSIONS)) {
        machine->warp->barrier = NULL;
        return;
    }
    /* The warps may now be at different barriers. */
    machine->shared_is_lost |= step->mode != 0 || ((machine->uncertain | unsure) & lanes) != 0;
    uint32_t counted = step->sources > 0 ? *lw_sources(machine->program, step) : LW_NONE;
    if (counted != LW_NONE && machine->arrivals[1] != LW_NONE) {
        const lw_value *votes = lw_register_value(machine, counted);
        machine->arrivals[1] += (uint32_t)__builtin_popcount(lw_true_lanes(votes) & lanes);
        machine->arrivals[1] |= (votes->unknown & lanes) != 0 ? LW_NONE : 0;
    }
    lw_halt(machine, LW_STOP_BARRIER, 0, 0);
}

void lw_leave_barrier(lw_machine *machine, uint32_t lanes) {
    const lw_step *step = machine->warp->barrier;
    lw_value *result = &machine->result;
    machine->warp->barrier = NULL;
    if (step->results == 0) {
        return;
    }
    bool is_known =
        machine->keeps_step && !machine->shared_is_lost && machine->arrivals[0] != LW_NONE;
    lw_clear_value(result);
    result->unknown = is_known ? 0 : lanes;
    result->cause = step;
    machine->serial++;
    LW_EACH_BIT(lane, lanes) {
        result->base[lane] = is_known ? machine->arrivals[0] : 0;
        result->tag[lane] = lw_hash(0, machine->serial);
        result->zeros[lane] = 0;
    }
    lw_write_result(machine, *lw_results(machine->program, step), lanes, 0);
}
