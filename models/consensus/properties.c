/* The consensus model's set-up, and what it checks. */
#include "consensus.h"

#define MAX_ROUNDS 31U
/* A proposal is its lane plus 1, and this many times its round and word. It fits in a register. */
#define LANE_VALUES 8U

typedef struct ghost_state {
    uint8_t winners[MAX_ROUNDS + 1];   /* a lane plus 1, or 0 */
    uint8_t proposers[MAX_ROUNDS + 1]; /* a bit for each lane */
    uint8_t rounds[MODEL_MAX_LANES];   /* that each lane is in, or 0 */
    uint8_t decided;                   /* the latest round that a bare call has won or lost */
} ghost_state;

uint32_t last_round;
bool bare;
static ghost_state *ghost;

static uint32_t latest_round(void) {
    return bare ? ghost->decided : (uint32_t)lw_round_of(small_object_latest());
}

static uint32_t proposal_word(uint32_t lane, uint32_t round, uint32_t word) {
    return lane + 1 + LANE_VALUES * (bare ? round % LANE_VALUES : round * MAX_VALUE_WORDS + word);
}

void observe_proposal(void *subject) {
    call *made = subject;
    uint32_t lane = model_observed_lane();
    made->round = bare ? latest_round() + 1 : made->round;
    if (made->round <= last_round) {
        model_note("proposes in round %u", made->round);
        ghost->rounds[lane] = (uint8_t)made->round;
        ghost->proposers[made->round] |= (uint8_t)(1U << lane);
    }
    for (uint32_t word = 0; word < small_processes[lane].state_words; word++) {
        made->value[word] = proposal_word(lane, made->round, word);
    }
}

static void check_winner(uint32_t round, uint32_t lane) {
    model_require("validity", lane < MODEL_MAX_LANES && (ghost->proposers[round] >> lane & 1) != 0,
                  "round %u goes to lane %u, which has not proposed in it", round, lane);
    model_require("agreement", ghost->winners[round] == 0 || ghost->winners[round] == lane + 1,
                  "round %u goes to lane %u and to lane %d", round, lane,
                  ghost->winners[round] - 1);
    model_cover("another's proposal wins", lane != model_observed_lane());
    ghost->winners[round] = (uint8_t)(lane + 1);
}

static bool is_in_round(uint32_t round) {
    bool any = false;
    for (uint32_t lane = 0; lane < MODEL_MAX_LANES; lane++) {
        any = any || ghost->rounds[lane] == round;
    }
    return any;
}

/* No later call can decide these, and their history would only multiply the states. */
static void forget_old_rounds(void) {
    for (uint32_t round = 1; round + 1 < latest_round(); round++) {
        if (!is_in_round(round)) {
            ghost->winners[round] = ghost->proposers[round] = 0;
        }
    }
}

void observe_outcome(void *subject) {
    const call *made = subject;
    uint32_t lane = model_observed_lane();
    uint32_t winner = made->value[0] % LANE_VALUES - 1;
    bool later_began = bare ? ghost->proposers[made->round + 1] != 0 || latest_round() > made->round
                            : latest_round() >= made->found;
    model_note("finds round %u decided", made->found);
    model_require("round_ends",
                  made->found == made->round || (made->found > made->round && later_began),
                  "round %u is neither decided nor passed", made->round);
    model_cover("passed", made->found > made->round);
    if (made->found == made->round) {
        check_winner(made->round, winner);
        for (uint32_t word = 0; word < small_processes[lane].state_words; word++) {
            model_require("validity", made->value[word] == proposal_word(winner, made->round, word),
                          "word %u of round %u is %#x", word, made->round, made->value[word]);
        }
        ghost->decided =
            bare && made->round > ghost->decided ? (uint8_t)made->round : ghost->decided;
    }
    ghost->rounds[lane] = 0;
    forget_old_rounds();
    small_object_end_call();
}

void warp_stepped(void *step) {
    lw_process self = small_processes[model_observed_lane()];
    uint32_t round = ghost->rounds[model_observed_lane()];
    small_object_count_step();
    if (small_object_has_register(((const warp_step *)step)->word)) {
        model_assume(latest_round() <= round + longest_pause(self.era_rounds)); /* no_long_pause */
        model_cover("tags come round", round > 2 * self.era_rounds);
    }
}

void consensus_start(unsigned rounds) {
    last_round = rounds;
    bare = model_bound("BARE") != 0;
    small_object_make(false);
    lw_process self = small_processes[0];
    if (rounds >= MAX_ROUNDS || self.deciders < self.processes) {
        model_give_up("ROUNDS must be below %u, and PROCESSES at most 2 WIDTH - 2", MAX_ROUNDS);
    }
    if (bare && (!self.coalesced || self.state_words != 1)) {
        model_give_up("BARE=1 needs COALESCED=1 and WORDS=1");
    }
    ghost = model_allocate(MODEL_GHOST, "ghost", 1, sizeof *ghost);
    model_start((model_program){.lane = consensus_lane});
}
