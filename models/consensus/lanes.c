#include "consensus.h"

#include <lanewise/core/waitfree_consensus.h>

/* It is here for a twin to lengthen. */
uint32_t longest_pause(uint32_t era_rounds) {
    return era_rounds / 2 - 2;
}

static uint32_t propose(uint32_t lane, uint32_t round) {
    call made = {.round = round};
    lane_observe(observe_proposal, &made);
    made.found = (uint32_t)lw_propose(small_processes[lane], round, made.value, made.value);
    lane_observe(observe_outcome, &made);
    return made.found;
}

/* The registers alone, with an observer in place of the ledger. */
static uint32_t agree(uint32_t lane) {
    call made = {0};
    lane_access(LANE_LOAD, LANE_RELAXED, small_processes[lane].claim, sizeof(uint32_t), 0, 0);
    lane_observe(observe_proposal, &made);
    if (made.round <= last_round) {
        made.value[0] = lw_agree(small_processes[lane], made.round, made.value[0]);
        made.found = made.round + (made.value[0] == LW_ROUND_PASSED);
        lane_observe(observe_outcome, &made);
    }
    return made.round;
}

void consensus_lane(uint32_t lane) {
    for (uint32_t done = 0; done < last_round;) {
        done = bare ? agree(lane) : propose(lane, done + 1);
    }
}
