#include "predict/program/counted_loop.h"

#include "predict/program/passes.h"

/* Larger strides could overflow once they are multiplied. */
#define MOST_STRIDE (INT64_C(1) << 28)

/* A value, as an offset from what a register held at some earlier step. */
typedef struct traced {
    uint32_t number; /* LW_NONE if it is not of that form */
    uint64_t offset;
} traced;

static const lw_step *step_at(const lw_program *program, uint32_t index) {
    return &LW_ITEMS(program->steps, lw_step)[index];
}

static const lw_register *register_at(const lw_program *program, uint32_t number) {
    return &LW_ITEMS(program->registers, lw_register)[number];
}

static bool writes(const lw_program *program, const lw_step *step, uint32_t number) {
    bool found = false;
    for (uint32_t index = 0; index < step->results; index++) {
        found |= lw_results(program, step)[index] == number;
    }
    return found;
}

/* Follows the register back, from before the step `end` to before the step `first`. */
static traced trace(const lw_program *program, uint32_t number, uint32_t first, uint32_t end) {
    traced value = {number, 0};
    while (end-- > first && value.number != LW_NONE) {
        const lw_step *step = step_at(program, end);
        const uint32_t *sources = lw_sources(program, step);
        if (!writes(program, step, value.number)) {
            continue;
        }
        bool shifts = (step->op == LW_OP_ADD || step->op == LW_OP_SUBTRACT) &&
                      register_at(program, sources[1])->is_constant;
        uint64_t shift = shifts ? register_at(program, sources[1])->value : 0;
        value.offset += step->op == LW_OP_SUBTRACT ? 0 - shift : shift;
        value.number =
            step->guard == LW_NONE && (shifts || step->op == LW_OP_MOVE) ? sources[0] : LW_NONE;
    }
    return value;
}

static bool measure_body(const lw_program *program, const uint32_t *entries,
                         lw_counted_loop *loop) {
    bool accesses = false;
    loop->is_plain = true;
    loop->size = 1;
    for (uint32_t index = loop->branch_step; index-- > loop->first_step;) {
        const lw_step *step = step_at(program, index);
        if (entries[index + 1] > 0 || step->op == LW_OP_BRANCH || step->origin->forbids_unrolling ||
            loop->size > LW_MOST_UNROLLED_SIZE) {
            return false;
        }
        bool is_access = lw_is_memory_op(step->op) && step->space != LW_SPACE_PARAM;
        bool is_collective = step->op >= LW_OP_SHUFFLE && step->op <= LW_OP_REDUCE;
        accesses |= is_access;
        loop->uses_shared |= is_access && step->space == LW_SPACE_SHARED;
        loop->size += lw_machine_instructions(program, index) + (is_access && step->amount != 0);
        loop->is_plain &= step->guard == LW_NONE && !step->parts_accesses && !is_collective &&
                          step->op < LW_OP_ATOMIC;
    }
    return accesses;
}

/* ptxas takes only a counter that is compared after it has been stepped. */
static bool take_counter(const lw_program *program, uint32_t test, uint32_t side,
                         lw_counted_loop *loop) {
    const uint32_t *compared = lw_sources(program, step_at(program, test));
    traced tested = trace(program, compared[side], loop->first_step, test);
    traced bound = trace(program, compared[1 - side], loop->first_step, test);
    if (tested.number == LW_NONE || bound.number == LW_NONE || bound.offset != 0) {
        return false;
    }
    traced next = trace(program, tested.number, loop->first_step, loop->branch_step);
    traced next_bound = trace(program, bound.number, loop->first_step, loop->branch_step);
    loop->counter = tested.number;
    loop->bound = bound.number;
    loop->stride = lw_signed_bits(tested.offset, loop->type.bits);
    return next.number == tested.number && next.offset == tested.offset &&
           next_bound.number == bound.number && next_bound.offset == 0 && loop->stride != 0 &&
           loop->stride >= -MOST_STRIDE && loop->stride <= MOST_STRIDE;
}

static uint8_t mirrored(uint8_t outcomes) {
    return (uint8_t)((outcomes & LW_EQUAL) | (outcomes & LW_LESS ? LW_GREATER : 0) |
                     (outcomes & LW_GREATER ? LW_LESS : 0));
}

bool lw_find_counted_loop(const lw_program *program, const uint32_t *entries, uint32_t index,
                          lw_counted_loop *loop) {
    const lw_step *branch = step_at(program, index);
    *loop = (lw_counted_loop){.first_step = (uint32_t)branch->amount, .branch_step = index};
    if (branch->op != LW_OP_BRANCH || branch->guard == LW_NONE || branch->amount >= index ||
        index - loop->first_step > 4 * LW_MOST_UNROLLED_SIZE ||
        !measure_body(program, entries, loop)) {
        return false;
    }
    uint32_t place = index - 1;
    while (place > loop->first_step && !writes(program, step_at(program, place), branch->guard)) {
        place--;
    }
    const lw_step *test = step_at(program, place);
    if (test->op != LW_OP_COMPARE || test->guard != LW_NONE || test->from.bits < 32 ||
        !writes(program, test, branch->guard)) {
        return false;
    }
    loop->type = test->from;
    loop->outcomes = (branch->guard_negated ? ~test->mode : test->mode) & (LW_UNORDERED - 1);
    if (!take_counter(program, place, 0, loop)) {
        loop->outcomes = mirrored(loop->outcomes);
        if (!take_counter(program, place, 1, loop)) {
            return false;
        }
    }
    return (loop->outcomes & (loop->stride > 0 ? LW_LESS : LW_GREATER)) != 0;
}

static bool goes_on(const lw_counted_loop *loop, uint64_t counter, uint64_t bound) {
    uint64_t sign = loop->type.kind == 's' ? UINT64_C(1) << 63 : 0;
    counter = lw_extend(counter, loop->type) ^ sign;
    bound = lw_extend(bound, loop->type) ^ sign;
    return (loop->outcomes & (counter < bound   ? LW_LESS
                              : counter > bound ? LW_GREATER
                                                : LW_EQUAL)) != 0;
}

uint32_t lw_constant_trips(const lw_program *program, const uint32_t *entries,
                           const lw_counted_loop *loop, uint32_t most) {
    uint32_t first = loop->first_step;
    if (entries[first] > 1) {
        return 0;
    }
    while (first > 0 && loop->first_step - first < LW_MOST_UNROLLED_SIZE &&
           (first == loop->first_step || entries[first] == 0)) {
        first--;
    }
    traced start = trace(program, loop->counter, first, loop->first_step);
    const lw_register *bound = register_at(program, loop->bound);
    if (start.number == LW_NONE || !register_at(program, start.number)->is_constant ||
        !bound->is_constant) {
        return 0;
    }
    uint64_t counter = register_at(program, start.number)->value + start.offset;
    for (uint32_t trips = 1; trips <= most; trips++) {
        counter += (uint64_t)loop->stride;
        if (!goes_on(loop, counter, bound->value)) {
            return trips;
        }
    }
    return 0;
}
