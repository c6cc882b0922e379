/* The read-modify-write model's set-up, and what it checks. */
#include "rmw.h"

#define MAX_OPERATIONS 16U

/* Sets of operations are masks of their bits. */
typedef struct ghost_state {
    uint32_t results[MAX_OPERATIONS];
    uint32_t returned_before[MODEL_MAX_LANES]; /* each lane's operation began */
    uint32_t current[MODEL_MAX_LANES];
    uint32_t begun;
    uint32_t returned;
    uint8_t returns[MODEL_MAX_LANES];
    uint8_t crashed; /* a bit for each lane */
} ghost_state;

uint32_t operation_counts[MODEL_MAX_LANES];
uint32_t most_crashes;
static uint32_t lane_count;
static ghost_state *ghost;

static uint32_t bit_of(uint32_t operation) {
    return 1U << 2 * operation;
}

static uint32_t operation_of(uint32_t lane) {
    return ghost->returns[lane] * lane_count + lane;
}

static bool within(uint32_t part, uint32_t whole) {
    return (part & ~whole) == 0;
}

static bool words_agree(const uint32_t *words) {
    bool same = true;
    for (uint32_t word = 1; word < small_processes[0].state_words; word++) {
        same = same && words[word] == words[0];
    }
    return same;
}

void observe_call(void *argument_words) {
    uint32_t lane = model_observed_lane();
    ghost->current[lane] = bit_of(operation_of(lane));
    for (uint32_t word = 0; word < MAX_WORDS; word++) {
        ((uint32_t *)argument_words)[word] = ghost->current[lane];
    }
}

/* An operation begins with its first step, which makes the order in time as strict as it gets. */
void warp_stepped(void *step) {
    small_object_check_quiet(step);
    uint32_t lane = model_observed_lane();
    if (!within(ghost->current[lane], ghost->begun)) {
        model_note("begins operation %#x", ghost->current[lane]);
        ghost->begun |= ghost->current[lane];
        ghost->returned_before[lane] = ghost->returned;
    }
    if (ghost->current[lane] != 0) {
        small_object_count_step();
    }
}

void observe_application(void *applied) {
    const uint32_t *state = ((const application *)applied)->state;
    const uint32_t *argument = ((const application *)applied)->argument;
    bool whole = words_agree(state) && words_agree(argument) && argument[0] != 0;
    model_require("function_sees_whole",
                  whole && within(state[0], ghost->begun) &&
                      within(argument[0], ghost->begun & ~state[0]),
                  "the function gets the state %#x and the argument %#x", state[0], argument[0]);
    model_cover("helps", argument[0] != ghost->current[model_observed_lane()]);
}

/* These suffice: results that form a chain give the order, and it respects time. */
void observe_return(void *result_words) {
    uint32_t lane = model_observed_lane();
    uint32_t own = ghost->current[lane];
    uint32_t result = *(const uint32_t *)result_words;
    model_note("operation %#x returns %#x", own, result);
    model_require("linearizable", words_agree(result_words) && within(result, ghost->begun & ~own),
                  "operation %#x returns %#x, which no state before it was", own, result);
    model_require("linearizable", within(ghost->returned_before[lane], result),
                  "operation %#x misses one that had returned before it began", own);
    for (uint32_t other = 0; other < MAX_OPERATIONS; other++) {
        uint32_t theirs = ghost->results[other];
        model_require("linearizable",
                      !within(bit_of(other), ghost->returned) ||
                          within(theirs | bit_of(other), result) || within(result | own, theirs),
                      "neither of the operations %#x and %#x follows the other", own,
                      bit_of(other));
    }
    model_cover("buffers are reused",
                lw_round_of(small_object_latest()) > LW_BUFFERS((uint64_t)model_lanes() - 1));
    model_cover("a client returns after a crash",
                ghost->crashed != 0 && small_processes[lane].number >= small_processes[0].deciders);
    ghost->results[operation_of(lane)] = result;
    ghost->returned |= own;
    ghost->returns[lane]++;
    ghost->current[lane] = ghost->returned_before[lane] = 0;
    small_object_end_call();
}

void observe_may_crash(void *answer) {
    *(bool *)answer = (uint32_t)__builtin_popcount(ghost->crashed) < most_crashes;
}

void observe_crash(void *unused) {
    (void)unused;
    model_note("crashes");
    /* Another lane may have crashed since this one asked. */
    model_assume((uint32_t)__builtin_popcount(ghost->crashed) < most_crashes);
    ghost->crashed |= (uint8_t)(1U << model_observed_lane());
}

static void check_progress(void) {
    for (uint32_t lane = 0; lane < lane_count; lane++) {
        model_require(
            "survivors_return",
            (ghost->crashed >> lane & 1) != 0 || ghost->returns[lane] == operation_counts[lane],
            "lane %u waits for ever, after %d crashes", lane, __builtin_popcount(ghost->crashed));
    }
}

void rmw_start(unsigned last, unsigned others) {
    small_object_make(true);
    lane_count = model_lanes();
    most_crashes = model_bound_or_zero("CRASHES") != 0 ? crashes_outlasted(warp_lanes) : 0;
    uint32_t idle = model_bound_or_zero("IDLE");
    /* The busiest lane is the last, so that in a resilient object it is a client. */
    for (uint32_t lane = 0; lane < lane_count; lane++) {
        operation_counts[lane] = lane < idle ? 0 : lane + 1 == lane_count ? last : others;
    }
    if ((last > others ? last : others) * lane_count > MAX_OPERATIONS) {
        model_give_up("a lane has at most %u operations", MAX_OPERATIONS / lane_count);
    }
    ghost = model_allocate(MODEL_GHOST, "ghost", 1, sizeof *ghost);
    model_start_serving((model_program){.lane = rmw_lane, .at_end = check_progress});
}
