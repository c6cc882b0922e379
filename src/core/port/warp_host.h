/* A warp's lanes on the host, where one thread runs them in turn and has one scope. */
#ifndef LW_CORE_PORT_WARP_HOST_H
#define LW_CORE_PORT_WARP_HOST_H

#define LW_LANE_SLOTS LW_LANES

typedef struct lw_lanes {
    uint32_t of[LW_LANE_SLOTS];
} lw_lanes;

LW_CORE uint32_t lw_lane_at(uint32_t slot) {
    return slot;
}

LW_CORE uint32_t lw_lane_load(lw_scope scope, const uint32_t *words, uint32_t place, bool active) {
    (void)scope;
    return active ? lw_load_relaxed_device(words + place) : 0;
}

LW_CORE uint64_t lw_lane_load64(lw_scope scope, const uint64_t *words, uint32_t place,
                                bool active) {
    (void)scope;
    return active ? lw_load64_relaxed_device(words + place) : 0;
}

LW_CORE void lw_lane_store(lw_scope scope, uint32_t *words, uint32_t place, uint32_t value,
                           bool active) {
    (void)scope;
    if (active) {
        lw_store_relaxed_device(words + place, value);
    }
}

LW_CORE void lw_lane_store64(lw_scope scope, uint64_t *words, uint32_t place, uint64_t value,
                             bool active) {
    (void)scope;
    if (active) {
        lw_store64_relaxed_device(words + place, value);
    }
}

LW_CORE uint64_t lw_lane_compare_swap64(lw_scope scope, uint64_t *word, uint64_t expected,
                                        uint64_t desired) {
    (void)scope;
    __atomic_compare_exchange_n(word, &expected, desired, false, __ATOMIC_RELAXED,
                                __ATOMIC_RELAXED);
    return expected;
}

LW_CORE void lw_lanes_meet(void) {}

LW_CORE uint32_t lw_lanes_get(lw_lanes lanes, uint32_t lane) {
    return lanes.of[lane];
}

LW_CORE uint32_t lw_lanes_ballot(lw_lanes flags) {
    uint32_t raised = 0;
    for (uint32_t lane = 0; lane < LW_LANES; lane++) {
        raised |= (uint32_t)(flags.of[lane] != 0) << lane;
    }
    return raised;
}

LW_CORE uint64_t lw_first_lane64(uint64_t value) {
    return value;
}

LW_CORE uint64_t lw_largest_of_lanes64(uint64_t value) {
    return value;
}

LW_CORE void lw_warp_fence(lw_scope scope) {
    (void)scope;
    __atomic_thread_fence(__ATOMIC_SEQ_CST);
}

/* Yielding here would put the scheduler's time slices into a wait-free call. */
LW_CORE void lw_warp_nap(void) {}

LW_CORE void lw_warp_await(void) {
    sched_yield();
}

#endif
