/* The warp's port under SPIN. A model defines what this declares. */
#ifndef MODELS_HARNESS_WARP_PORT_H
#define MODELS_HARNESS_WARP_PORT_H

/* This core makes no plain access to shared memory, so its calls can be real ones, and leave
   nothing in the state once they have returned. */
#undef LW_CORE
#define LW_CORE static __attribute__((unused))

#define LW_LANE_SLOTS 4U
#define LW_LANES warp_lanes

/* M: the most words that one step touches. */
extern uint32_t warp_lanes;
/* Whether other processes may come between the words of a step that is not an assignment. */
extern bool warp_rows_tear;
/* Whether the model will show that no other process's access to this word conflicts with the
   caller's. Such an access commutes with all of theirs, so it needs no step of its own. */
bool warp_word_is_quiet(const void *word);

typedef struct warp_step {
    const void *word; /* its first */
    bool writes;
} warp_step;

/* Observes each step, after its first access. */
void warp_stepped(void *step);

typedef struct lw_lanes {
    uint32_t of[LW_LANE_SLOTS];
} lw_lanes;

LW_CORE void warp_observe(const void *word, bool writes) {
    warp_step step = {word, writes};
    lane_observe(warp_stepped, &step);
}

LANE_INLINE uint64_t warp_access(lane_action action, uint32_t lane, bool tears, const void *word,
                                 uint32_t bytes, uint64_t operand) {
    LW_REQUIRE(lane < LW_LANES);
    bool apart = (lane == 0 || tears) && !warp_word_is_quiet(word);
    if (apart) {
        LW_BEFORE_STEP();
    }
    uint64_t before =
        lane_access(action, apart ? LANE_RELAXED : LANE_JOINED, word, bytes, operand, 0);
    if (lane == 0) {
        warp_observe(word, action == LANE_STORE);
    }
    return before;
}

LANE_INLINE uint32_t lw_lane_at(uint32_t slot) {
    return slot;
}

LANE_INLINE uint32_t lw_lanes_get(lw_lanes lanes, uint32_t lane) {
    LW_REQUIRE(lane < LW_LANES);
    return lanes.of[lane % LW_LANE_SLOTS];
}

LANE_INLINE lw_lanes lw_lanes_set(lw_lanes lanes, uint32_t lane, uint32_t value) {
    LW_REQUIRE(lane < LW_LANES);
    lanes.of[lane % LW_LANE_SLOTS] = value;
    return lanes;
}

LW_CORE uint32_t lw_lanes_ballot(lw_lanes flags) {
    uint32_t raised = 0;
    for (uint32_t lane = 0; lane < LW_LANES; lane++) {
        raised |= (uint32_t)(flags.of[lane] != 0) << lane;
    }
    return raised;
}

LW_CORE uint32_t lw_lanes_first(lw_lanes flags) {
    uint32_t raised = lw_lanes_ballot(flags);
    return raised != 0 ? lw_lowest_bit(raised) : LW_LANES;
}

LANE_INLINE lw_lanes lw_warp_gather(lw_scope scope, const uint32_t *words, lw_lanes places,
                                    uint32_t count) {
    (void)scope;
    lw_lanes values = {{0}};
    for (uint32_t lane = 0; lane < count; lane++) {
        values.of[lane] = (uint32_t)warp_access(LANE_LOAD, lane, warp_rows_tear,
                                                words + places.of[lane], sizeof *words, 0);
    }
    return values;
}

LANE_INLINE lw_lanes lw_warp_load_row(lw_scope scope, const uint32_t *row, uint32_t count) {
    return lw_warp_gather(scope, row, (lw_lanes){{0, 1, 2, 3}}, count);
}

LANE_INLINE uint32_t lw_warp_load(lw_scope scope, const uint32_t *word) {
    return lw_warp_load_row(scope, word, 1).of[0];
}

/* No other process can change the answer, so it needs no step of its own. */
LANE_INLINE uint32_t lw_warp_load_own(lw_scope scope, const uint32_t *word) {
    (void)scope;
    return (uint32_t)lane_access(LANE_LOAD, LANE_JOINED, word, sizeof *word, 0, 0);
}

LANE_INLINE void lw_warp_assign(lw_scope scope, uint32_t *words, lw_lanes places, lw_lanes values,
                                uint32_t count) {
    (void)scope;
    for (uint32_t lane = 0; lane < count; lane++) {
        warp_access(LANE_STORE, lane, false, words + places.of[lane], sizeof *words,
                    values.of[lane]);
    }
}

LANE_INLINE void lw_warp_store_row(lw_scope scope, uint32_t *row, lw_lanes values, uint32_t count) {
    (void)scope;
    for (uint32_t lane = 0; lane < count; lane++) {
        warp_access(LANE_STORE, lane, warp_rows_tear, row + lane, sizeof *row, values.of[lane]);
    }
}

LANE_INLINE void lw_warp_store(lw_scope scope, uint32_t *word, uint32_t value) {
    (void)scope;
    warp_access(LANE_STORE, 0, false, word, sizeof *word, value);
}

LANE_INLINE uint64_t lw_warp_load_max(lw_scope scope, const uint64_t *row, uint32_t count) {
    (void)scope;
    uint64_t most = 0;
    for (uint32_t lane = 0; lane < count; lane++) {
        uint64_t value = warp_access(LANE_LOAD, lane, warp_rows_tear, row + lane, sizeof *row, 0);
        most = value > most ? value : most;
    }
    return most;
}

LANE_INLINE void lw_warp_store64(lw_scope scope, uint64_t *word, uint64_t value) {
    (void)scope;
    warp_access(LANE_STORE, 0, false, word, sizeof *word, value);
}

LANE_INLINE uint64_t lw_warp_compare_swap64(lw_scope scope, uint64_t *word, uint64_t expected,
                                            uint64_t desired) {
    (void)scope;
    LW_BEFORE_STEP();
    uint64_t found =
        lane_access(LANE_COMPARE_SWAP, LANE_RELAXED, word, sizeof *word, desired, expected);
    warp_observe(word, found == expected);
    return found;
}

LANE_INLINE void lw_warp_fence(lw_scope scope) {
    (void)scope;
    lane_fence();
}

LANE_INLINE void lw_warp_nap(void) {}

LANE_INLINE void lw_warp_await(void) {
    lane_pause();
}

LANE_INLINE void lw_warp_call(lw_rmw_function *function, uint32_t *state, const uint32_t *argument,
                              uint32_t *result) {
    function(state, argument, result);
}

#endif
