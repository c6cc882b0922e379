static void maybe_crash(void);
#define LW_BEFORE_STEP() maybe_crash()

#include "rmw.h"

#include <lanewise/core/waitfree_resilient.h>

/* It is here for a twin to raise. */
uint32_t crashes_outlasted(uint32_t width) {
    return 2 * width - 3;
}

static void maybe_crash(void) {
    bool may_crash = false;
    if (most_crashes != 0) {
        lane_observe(observe_may_crash, &may_crash);
    }
    if (may_crash && lane_choose(2) == 1) {
        lane_observe(observe_crash, 0);
        lane_stop();
    }
}

static void add_bit(uint32_t *state, const uint32_t *argument, uint32_t *result) {
    application applied = {state, argument};
    lane_observe(observe_application, &applied);
    for (uint32_t word = 0; word < small_processes[0].state_words; word++) {
        result[word] = state[word];
        state[word] += argument[word];
    }
}

static void operate(uint32_t lane) {
    uint32_t argument[MAX_WORDS] = {0};
    uint32_t result[MAX_WORDS] = {0};
    lane_observe(observe_call, argument);
    if (small_processes[lane].number < small_processes[lane].deciders) {
        lw_rmw_as_decider(small_processes[lane], add_bit, argument, result);
    } else {
        lw_rmw_as_client(small_processes[lane], argument, result);
    }
    lane_observe(observe_return, result);
}

static void serve_for_ever(uint32_t lane) {
    while (true) {
        if (!lw_serve(small_processes[lane], add_bit)) {
            lw_warp_await();
        }
    }
}

void rmw_lane(uint32_t lane) {
    for (uint32_t done = 0; done < operation_counts[lane]; done++) {
        operate(lane);
    }
    const lw_process *self = &small_processes[lane];
    if (self->number < self->deciders && self->deciders < self->processes) {
        serve_for_ever(lane);
    }
}
