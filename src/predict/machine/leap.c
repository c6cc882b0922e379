/* Leaping over iterations. If each carried register grew by some amount over the last period, the
   next period is run once for all t, from its value plus t times that amount. If that ends with t + 1
   times the amount, and no lane has left, then by induction it holds for as long as its branches do. */
#include "predict/machine/machine.h"

#include <stdlib.h>
#include <string.h>

/* An attempt costs about this many iterations on known values. */
#define FIRST_ATTEMPT 12U
#define LONGEST_WAIT_BITS 20U
/* Every other attempt has this period, which suits counters that turn over in 2, 3, 4 or 6. */
#define COMMON_PERIOD 12U
/* After so many leaps in a loop, one over whole periods is worth its price. */
#define MANY_LEAPS 16U
#define MOST_PATHS 64U

typedef struct leap {
    lw_machine *machine;
    uint32_t loop;
    lw_loop_state *state;
    uint32_t lanes;
    uint32_t dimension;
    const uint32_t *carried;
    uint32_t count;
    lw_value *start;   /* each carried register now, with its growth as the new dimension's slope */
    uint32_t *erratic; /* for each, the lanes that are unknown in another way each time */
    lw_path paths[MOST_PATHS];
    uint32_t path_count;
} leap;

static uint32_t bits_of(const leap *attempt, uint32_t index) {
    return LW_ITEMS(attempt->machine->program->registers, lw_register)[attempt->carried[index]]
        .bits;
}

static lw_value *carried_value(const leap *attempt, uint32_t index) {
    return lw_register_value(attempt->machine, attempt->carried[index]);
}

/* Whether the lanes have the same unknown, and the same slopes along these dimensions. */
static bool are_parallel(const lw_value *one, const lw_value *other, uint32_t lane,
                         uint32_t dimensions, uint32_t bits) {
    uint64_t difference = 0;
    LW_EACH_BIT(dimension, dimensions) {
        difference |= lw_slope(one, dimension, lane) ^ lw_slope(other, dimension, lane);
    }
    bool is_unknown = (one->unknown >> lane & 1) != 0;
    return lw_low_bits(difference, bits) == 0 && is_unknown == (other->unknown >> lane & 1) &&
           (!is_unknown || one->tag[lane] == other->tag[lane]);
}

/* Turns each noted value into the start of the leap. */
static bool find_growth(leap *attempt) {
    lw_machine *machine = attempt->machine;
    for (uint32_t index = 0; index < attempt->count; index++) {
        const lw_value *now = carried_value(attempt, index);
        lw_value *start = &attempt->start[index];
        uint32_t bits = bits_of(attempt, index);
        uint64_t growth[32] = {0};
        attempt->erratic[index] = 0;
        LW_EACH_BIT(lane, attempt->lanes) {
            if (are_parallel(now, start, lane, machine->open, bits)) {
                growth[lane] = lw_low_bits(now->base[lane] - start->base[lane], bits);
            } else {
                attempt->erratic[index] |= 1U << lane;
            }
            if (bits == 1 && growth[lane] != 0) {
                return false;
            }
        }
        if ((attempt->erratic[index] & ~now->unknown) != 0) {
            return false;
        }
        lw_copy_lanes(start, now, UINT32_MAX);
        memcpy(start->slope[attempt->dimension], growth, sizeof growth);
        start->dimensions = (start->dimensions & machine->open) | 1U << attempt->dimension;
    }
    return true;
}

/* To the start of the leap, or `periods` later. */
static void restore(const leap *attempt, uint64_t periods, bool forgets) {
    lw_machine *machine = attempt->machine;
    lw_value *value = &machine->result;
    for (uint32_t index = 0; index < attempt->count; index++) {
        lw_copy_lanes(value, &attempt->start[index], UINT32_MAX);
        LW_EACH_BIT(lane, attempt->lanes) {
            value->base[lane] += periods * value->slope[attempt->dimension][lane];
        }
        value->dimensions = lw_varying(machine, value, attempt->lanes, 64);
        lw_forget(machine, value, forgets ? attempt->erratic[index] : 0, NULL);
        lw_copy_lanes(carried_value(attempt, index), value, attempt->lanes | ~machine->warp->lanes);
    }
    memcpy(machine->warp->paths, attempt->paths, attempt->path_count * sizeof(lw_path));
    machine->warp->path_count = attempt->path_count;
    machine->work += 4 * (uint64_t)attempt->count;
}

static bool has_grown_alike(const leap *attempt) {
    for (uint32_t index = 0; index < attempt->count; index++) {
        const lw_value *now = carried_value(attempt, index);
        const lw_value *start = &attempt->start[index];
        uint32_t bits = bits_of(attempt, index);
        LW_EACH_BIT(lane, attempt->lanes & ~attempt->erratic[index]) {
            uint64_t miss =
                now->base[lane] - start->base[lane] - start->slope[attempt->dimension][lane];
            if (lw_low_bits(miss, bits) != 0 ||
                !are_parallel(now, start, lane, attempt->machine->open, bits)) {
                return false;
            }
        }
    }
    return true;
}

/* NOLINTNEXTLINE(misc-no-recursion): a leap runs its loop's body, and dimensions bound the depth. */
static bool run_period(const leap *attempt, bool counts) {
    lw_machine *machine = attempt->machine;
    const lw_warp *warp = machine->warp;
    uint32_t last_block = LW_ITEMS(machine->program->loops, lw_loop)[attempt->loop].last_block;
    lw_loop_state before = *attempt->state;
    bool counted = machine->counts;
    double repeats = machine->repeats;
    machine->counts = counts;
    machine->repeats *= (double)machine->dimensions[attempt->dimension].extent;
    machine->dimensions[attempt->dimension].is_fixed = counts;
    restore(attempt, 0, true);
    bool holds = true;
    for (uint32_t turn = 0; holds && turn < before.period; turn++) {
        lw_start_iteration(machine, attempt->loop);
        lw_run_until(machine, last_block);
        holds = machine->stop == LW_RUNNING && warp->path_count == attempt->path_count &&
                memcmp(warp->paths, attempt->paths, warp->path_count * sizeof(lw_path)) == 0;
    }
    machine->counts = counted;
    machine->repeats = repeats;
    *attempt->state = before;
    return holds && has_grown_alike(attempt);
}

/* Returns the periods that were leapt over. If none, `period_factor` may suggest a longer one.
   NOLINTNEXTLINE(misc-no-recursion) */
static uint64_t make_leap(leap *attempt, uint64_t *period_factor) {
    lw_machine *machine = attempt->machine;
    lw_dimension *along = &machine->dimensions[attempt->dimension];
    *along = (lw_dimension){.extent = LW_MAX_ITERATIONS,
                            .loop = attempt->loop,
                            .period = attempt->state->period,
                            .prefers_period = attempt->state->leaps >= MANY_LEAPS};
    attempt->path_count = machine->warp->path_count;
    memcpy(attempt->paths, machine->warp->paths, attempt->path_count * sizeof(lw_path));
    machine->open |= 1U << attempt->dimension;
    bool holds = run_period(attempt, false);
    if (holds && machine->counts && along->extent < LW_MAX_ITERATIONS) {
        machine->census->leaps++;
        /* What held for more iterations holds for fewer. Were it ever not so, half would be counted. */
        if (!run_period(attempt, true) && machine->stop <= LW_STOP_LEAP) {
            machine->may_leap = false;
            machine->stop = LW_STOP_RESTART;
        }
    }
    machine->open &= ~(1U << attempt->dimension);
    if (machine->stop == LW_STOP_LEAP && machine->dimension == attempt->dimension) {
        machine->stop = LW_RUNNING;
        *period_factor = machine->amount;
    }
    uint64_t periods = holds ? along->extent : 0;
    restore(attempt, periods < LW_MAX_ITERATIONS ? periods : 0, holds);
    return periods;
}

static void note_values(leap *attempt) {
    lw_loop_state *state = attempt->state;
    for (uint32_t index = 0; index < attempt->count; index++) {
        lw_copy_lanes(&attempt->start[index], carried_value(attempt, index), UINT32_MAX);
    }
    state->noted_at = state->iteration;
    state->noted_lanes = attempt->lanes;
    state->period = state->period != 0 ? state->period : 1;
    state->next_attempt = state->iteration + state->period;
}

static void plan_next_attempt(lw_loop_state *state, uint64_t periods, uint64_t period_factor) {
    state->iteration += periods * state->period;
    state->noted_at = 0;
    state->next_attempt = state->iteration;
    if (periods * state->period >= FIRST_ATTEMPT) {
        state->leaps++;
        state->failures = 0;
    } else if (period_factor > 1) {
        state->period *= (uint32_t)period_factor;
    } else {
        state->next_attempt += (uint64_t)FIRST_ATTEMPT
                               << lw_fewer(state->failures++, LONGEST_WAIT_BITS);
        state->period = state->failures % 2 == 0 ? COMMON_PERIOD : 1;
    }
}

/* NOLINTNEXTLINE(misc-no-recursion) */
bool lw_try_leap(lw_machine *machine, uint32_t loop) {
    lw_warp *warp = machine->warp;
    lw_loop_state *state = &warp->loops[loop];
    uint32_t dimension = lw_trailing_zeros(~machine->open & LW_LOOP_DIMENSIONS);
    if (state->iteration < FIRST_ATTEMPT || state->iteration < state->next_attempt ||
        dimension >= LW_DIMENSIONS || warp->path_count > MOST_PATHS) {
        return true;
    }
    const lw_loop *shape = &LW_ITEMS(machine->program->loops, lw_loop)[loop];
    if (state->noted == NULL) {
        state->noted = lw_new_array(shape->carried, sizeof(lw_value) + sizeof(uint32_t));
    }
    if (state->noted == NULL) {
        return !lw_halt(machine, LW_STOP_MEMORY, 0, 0);
    }
    leap attempt = {.machine = machine,
                    .loop = loop,
                    .state = state,
                    .lanes = warp->paths[warp->path_count - 1].lanes,
                    .dimension = dimension,
                    .count = shape->carried,
                    .start = state->noted,
                    .erratic = (uint32_t *)(state->noted + shape->carried)};
    attempt.carried = attempt.count > 0
                          ? LW_ITEMS(machine->program->carried, uint32_t) + shape->first_carried
                          : NULL;
    if (state->noted_at == 0) {
        note_values(&attempt);
        return true;
    }
    uint64_t period_factor = 1;
    uint64_t periods = state->noted_lanes == attempt.lanes && find_growth(&attempt)
                           ? make_leap(&attempt, &period_factor)
                           : 0;
    plan_next_attempt(state, periods, period_factor);
    return state->iteration < LW_MAX_ITERATIONS;
}
