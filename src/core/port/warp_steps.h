/* A warp's steps, from the accesses of its lanes. */
#ifndef LW_CORE_PORT_WARP_STEPS_H
#define LW_CORE_PORT_WARP_STEPS_H

#define LW_LANES 32U

#if defined(__CUDA_ARCH__)
#include <lanewise/core/port/warp_cuda.h>
#else
#include <lanewise/core/port/warp_host.h>
#endif

LW_CORE lw_lanes lw_lanes_set(lw_lanes lanes, uint32_t lane, uint32_t value) {
    for (uint32_t slot = 0; slot < LW_LANE_SLOTS; slot++) {
        lanes.of[slot] = lw_lane_at(slot) == lane ? value : lanes.of[slot];
    }
    return lanes;
}

/* The lowest lane whose flag is not zero, or LW_LANES. */
LW_CORE uint32_t lw_lanes_first(lw_lanes flags) {
    uint32_t raised = lw_lanes_ballot(flags);
    return raised != 0 ? lw_lowest_bit(raised) : LW_LANES;
}

/* In these two, lanes from `count` on get zero. */
LW_CORE lw_lanes lw_warp_gather(lw_scope scope, const uint32_t *words, lw_lanes places,
                                uint32_t count) {
    LW_BEFORE_STEP();
    lw_lanes values;
    for (uint32_t slot = 0; slot < LW_LANE_SLOTS; slot++) {
        values.of[slot] = lw_lane_load(scope, words, places.of[slot], lw_lane_at(slot) < count);
    }
    return values;
}

LW_CORE lw_lanes lw_warp_load_row(lw_scope scope, const uint32_t *row, uint32_t count) {
    lw_lanes places;
    for (uint32_t slot = 0; slot < LW_LANE_SLOTS; slot++) {
        places.of[slot] = lw_lane_at(slot);
    }
    return lw_warp_gather(scope, row, places, count);
}

/* One lane loads, since two could see different values. */
LW_CORE uint32_t lw_warp_load(lw_scope scope, const uint32_t *word) {
    return lw_lanes_get(lw_warp_load_row(scope, word, 1), 0);
}

LW_CORE uint32_t lw_warp_load_own(lw_scope scope, const uint32_t *word) {
    return lw_warp_load(scope, word);
}

LW_CORE void lw_warp_assign(lw_scope scope, uint32_t *words, lw_lanes places, lw_lanes values,
                            uint32_t count) {
    LW_BEFORE_STEP();
    lw_lanes_meet();
    for (uint32_t slot = 0; slot < LW_LANE_SLOTS; slot++) {
        lw_lane_store(scope, words, places.of[slot], values.of[slot], lw_lane_at(slot) < count);
    }
}

LW_CORE void lw_warp_store_row(lw_scope scope, uint32_t *row, lw_lanes values, uint32_t count) {
    LW_BEFORE_STEP();
    for (uint32_t slot = 0; slot < LW_LANE_SLOTS; slot++) {
        lw_lane_store(scope, row, lw_lane_at(slot), values.of[slot], lw_lane_at(slot) < count);
    }
}

LW_CORE void lw_warp_store(lw_scope scope, uint32_t *word, uint32_t value) {
    LW_BEFORE_STEP();
    lw_lane_store(scope, word, 0, value, lw_lane_at(0) == 0);
}

LW_CORE uint64_t lw_warp_load_max(lw_scope scope, const uint64_t *row, uint32_t count) {
    LW_BEFORE_STEP();
    uint64_t most = 0;
    for (uint32_t slot = 0; slot < LW_LANE_SLOTS; slot++) {
        uint64_t value = lw_lane_load64(scope, row, lw_lane_at(slot), lw_lane_at(slot) < count);
        most = value > most ? value : most;
    }
    return count == 1 ? lw_first_lane64(most) : lw_largest_of_lanes64(most);
}

LW_CORE void lw_warp_store64(lw_scope scope, uint64_t *word, uint64_t value) {
    LW_BEFORE_STEP();
    lw_lane_store64(scope, word, 0, value, lw_lane_at(0) == 0);
}

/* Returns what the word held. */
LW_CORE uint64_t lw_warp_compare_swap64(lw_scope scope, uint64_t *word, uint64_t expected,
                                        uint64_t desired) {
    LW_BEFORE_STEP();
    return lw_first_lane64(
        lw_lane_at(0) == 0 ? lw_lane_compare_swap64(scope, word, expected, desired) : 0);
}

LW_CORE void lw_warp_call(lw_rmw_function *function, uint32_t *state, const uint32_t *argument,
                          uint32_t *result) {
    function(state, argument, result);
}

#endif
