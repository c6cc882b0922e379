/* The warp's port, for the prover. Other processes may write any word of an object at any time, so
   a load promises nothing of its value, and no contract mentions what such a word holds. Each
   access must be in bounds, and adds one to `steps`. */
#ifndef LW_PROOFS_PORT_WARP_H
#define LW_PROOFS_PORT_WARP_H

#define LW_LANES 32U
#define LW_LANE_SLOTS LW_LANES

typedef struct lw_lanes {
    uint32_t of[LW_LANE_SLOTS];
} lw_lanes;

/*@ ghost int64_t steps; */

/*@ predicate valid_places(uint32_t *words, lw_lanes places, integer count) = count <= LW_LANES &&
        \forall integer lane; 0 <= lane < count ==> \valid(words + places.of[lane]); */

/*@ assigns \nothing;
    ensures \result == slot; */
uint32_t lw_lane_at(uint32_t slot);

/*@ requires in_bounds: lane < LW_LANES;
    assigns \nothing; */
uint32_t lw_lanes_get(lw_lanes lanes, uint32_t lane);

/*@ requires in_bounds: lane < LW_LANES;
    assigns \nothing; */
lw_lanes lw_lanes_set(lw_lanes lanes, uint32_t lane, uint32_t value);

/*@ assigns \nothing; */
uint32_t lw_lanes_ballot(lw_lanes flags);

/*@ assigns \nothing;
    ensures \result < LW_LANES ==> flags.of[\result] != 0; */
uint32_t lw_lanes_first(lw_lanes flags);

/*@ requires in_bounds: valid_places(words, places, count);
    assigns steps;
    ensures steps == \old(steps) + 1; */
lw_lanes lw_warp_gather(lw_scope scope, const uint32_t *words, lw_lanes places, uint32_t count);

/*@ requires in_bounds: valid_places(words, places, count);
    assigns steps;
    ensures steps == \old(steps) + 1; */
void lw_warp_assign(lw_scope scope, uint32_t *words, lw_lanes places, lw_lanes values,
                    uint32_t count);

/*@ requires in_bounds: count <= LW_LANES && \valid(row + (0 .. count - 1));
    assigns steps;
    ensures steps == \old(steps) + 1; */
lw_lanes lw_warp_load_row(lw_scope scope, const uint32_t *row, uint32_t count);

/*@ requires in_bounds: count <= LW_LANES && \valid(row + (0 .. count - 1));
    assigns steps;
    ensures steps == \old(steps) + 1; */
void lw_warp_store_row(lw_scope scope, uint32_t *row, lw_lanes values, uint32_t count);

/*@ requires in_bounds: \valid(word);
    assigns steps;
    ensures steps == \old(steps) + 1; */
uint32_t lw_warp_load(lw_scope scope, const uint32_t *word);

/*@ requires in_bounds: \valid(word);
    assigns steps;
    ensures steps == \old(steps) + 1; */
uint32_t lw_warp_load_own(lw_scope scope, const uint32_t *word);

/*@ requires in_bounds: \valid(word);
    assigns steps;
    ensures steps == \old(steps) + 1; */
void lw_warp_store(lw_scope scope, uint32_t *word, uint32_t value);

/*@ requires in_bounds: count <= LW_LANES && \valid(row + (0 .. count - 1));
    assigns steps;
    ensures steps == \old(steps) + 1; */
uint64_t lw_warp_load_max(lw_scope scope, const uint64_t *row, uint32_t count);

/*@ requires in_bounds: \valid(word);
    assigns steps;
    ensures steps == \old(steps) + 1; */
void lw_warp_store64(lw_scope scope, uint64_t *word, uint64_t value);

/*@ requires in_bounds: \valid(word);
    assigns steps;
    ensures steps == \old(steps) + 1; */
uint64_t lw_warp_compare_swap64(lw_scope scope, uint64_t *word, uint64_t expected,
                                uint64_t desired);

/*@ assigns \nothing; */
void lw_warp_fence(lw_scope scope);

/*@ assigns \nothing; */
void lw_warp_nap(void);

/*@ assigns \nothing; */
void lw_warp_await(void);

/* The user's function ends, and keeps within arrays of the largest sizes. */
/*@ requires in_bounds: \valid(state + (0 .. 63)) && \valid(result + (0 .. 7));
    requires in_bounds: \valid_read(argument + (0 .. 7));
    assigns state[0 .. 63], result[0 .. 7]; */
void lw_warp_call(lw_rmw_function *function, uint32_t *state, const uint32_t *argument,
                  uint32_t *result);

#endif
