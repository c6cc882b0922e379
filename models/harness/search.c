#include "harness/search.h"

#include "harness/bounds.h"
#include "harness/intern.h"
#include "harness/memory.h"
#include "harness/races.h"
#include "harness/trace.h"
#include "harness/verdict.h"

#include <stdlib.h>
#include <string.h>

#define MAX_RESUMES_IN_A_STEP 100000U

search_vector search_state;
uint32_t search_depth;
uint32_t search_lanes;

static model_program program;
static bool lanes_serve;

static bool left_out;
static uint32_t resumes;
static uint64_t steps_taken;
/* The states that led here. The search is depth first, so each is the last saved at its depth. */
static search_vector *path;
static uint32_t max_depth;

static const lane_request *request_of(uint32_t lane) {
    return coroutine_saved_request(search_state.stacks[lane]);
}

static void review_request(uint32_t lane, const lane_request *request) {
    bool has_options = request->action == LANE_TAKE || request->action == LANE_CHOOSE;
    if (request->action == LANE_STRAY) {
        trace_line(lane, request->caller, "  strays");
        verdict_fail("in_bounds", "lane %u touches memory that is not in the model", lane);
    } else if (request->action == LANE_RUNAWAY) {
        model_give_up("lane %u keeps running without a port access", lane);
    } else if (has_options && request->operand > LANE_MAX_OPTIONS) {
        model_give_up("more than %u items or options", LANE_MAX_OPTIONS);
    }
}

static void observe(uint32_t lane, const lane_request *request) {
    trace_observed = lane;
    request->observer(request->address);
    trace_observed = TRACE_NO_LANE;
    memory_ghosts_written();
}

uint32_t model_observed_lane(void) {
    return trace_observed;
}

void model_assume(bool holds) {
    left_out = left_out || !holds;
}

static uint64_t perform(uint32_t lane, const lane_request *request, uint32_t option) {
    if (request->action == LANE_FENCE) {
        access_fence(lane);
        return 0;
    }
    uint64_t met = access_perform(lane, request, option);
    search_state.up_to_date = access_has_written() ? 0 : search_state.up_to_date;
    return met;
}

/* Runs the loaded lane up to a request that takes a step of its own. */
static void run_loaded(uint32_t lane, uint64_t answer) {
    while (!verdict_failed && !left_out) {
        if (++resumes > MAX_RESUMES_IN_A_STEP) {
            model_give_up("lane %u keeps running without a port access", lane);
        }
        access_begin_run(lane);
        coroutine_resume(answer);
        access_end_run(lane);
        review_request(lane, &coroutine_request);
        if (coroutine_request.action == LANE_OBSERVE) {
            observe(lane, &coroutine_request);
        } else if (access_joins_step(&coroutine_request)) {
            answer = perform(lane, &coroutine_request, 0);
        } else {
            search_state.stacks[lane] = coroutine_save();
            break;
        }
    }
    races_report();
}

static void run(uint32_t lane, uint64_t answer) {
    coroutine_load(search_state.stacks[lane]);
    run_loaded(lane, answer);
}

static uint32_t items_left(const lane_request *request) {
    return ((1U << request->operand) - 1) & ~(uint32_t)search_state.items_taken;
}

static uint32_t lanes_at(lane_action action) {
    uint32_t count = 0;
    for (uint32_t lane = 0; lane < search_lanes; lane++) {
        count += request_of(lane)->action == action;
    }
    return count;
}

/* Makes a move that has one outcome and that no other lane can affect, if there is one. */
static bool make_forced_move(void) {
    for (uint32_t lane = 0; lane < search_lanes; lane++) {
        if (request_of(lane)->action == LANE_TAKE && items_left(request_of(lane)) == 0) {
            run(lane, LANE_NO_ITEM);
            return true;
        }
    }
    if (lanes_at(LANE_BARRIER) < search_lanes) {
        return false;
    }
    model_note("barrier");
    access_barrier();
    search_state.items_taken = 0;
    for (uint32_t lane = 0; lane < search_lanes; lane++) {
        run(lane, 0);
    }
    return true;
}

static uint32_t options_of(uint32_t lane) {
    const lane_request *request = request_of(lane);
    switch (request->action) {
    case LANE_BARRIER:
    case LANE_FINISH:
        return 0;
    case LANE_FENCE:
        return 1;
    case LANE_PAUSE:
        return (search_state.up_to_date & holder_of(lane)) == 0;
    case LANE_TAKE:
        return (uint32_t)__builtin_popcount(items_left(request));
    case LANE_CHOOSE:
        return (uint32_t)request->operand;
    default:
        return access_options(lane, request);
    }
}

/* Returns whether any lane is sure to move. A choice is private, so it is not interleaved. */
static bool offer_options(void) {
    bool choosing = lanes_at(LANE_CHOOSE) > 0;
    bool can_move = false;
    for (uint32_t lane = 0; lane < search_lanes; lane++) {
        bool held = choosing && (can_move || request_of(lane)->action != LANE_CHOOSE);
        uint32_t options = held ? 0 : options_of(lane);
        if (options > LANE_MAX_OPTIONS) {
            model_give_up("lane %u has more than %u items or options", lane, LANE_MAX_OPTIONS);
        }
        search_state.options[lane] = (uint8_t)options;
        can_move = can_move || (options > 0 && !access_blocked(request_of(lane)));
    }
    return can_move;
}

static void report_deadlock(void) {
    for (uint32_t lane = 0; lane < search_lanes; lane++) {
        const lane_request *request = request_of(lane);
        if (request->action != LANE_FINISH) {
            trace_line(lane, request->caller, "waits for %s",
                       request->action == LANE_AWAIT_CHANGE ? memory_name(request->address)
                                                            : "the other lanes");
        }
    }
    model_require("no_deadlock", false, "every lane that has not finished waits");
}

static void check_state(void) {
    if (program.after_step != NULL) {
        program.after_step();
    }
    if (offer_options()) {
        return;
    }
    if (lanes_at(LANE_FINISH) + (lanes_serve ? lanes_at(LANE_PAUSE) : 0) < search_lanes) {
        report_deadlock();
    } else if (program.at_end != NULL) {
        program.at_end();
    }
}

/* Waiting lanes take no steps, so any cycle is a run that never ends. A depth-first search of a
   graph that has a cycle always meets an edge back into its own path. */
static void extend_path(void) {
    for (uint32_t depth = 0; depth < search_depth; depth++) {
        if (path[depth].memory == search_state.memory &&
            memcmp(path[depth].stacks, search_state.stacks, sizeof search_state.stacks) == 0 &&
            memcmp(&path[depth], &search_state, sizeof search_state) == 0) {
            model_require("no_livelock", false, "the last %u steps can repeat for ever",
                          search_depth - depth);
        }
    }
    if (search_depth == max_depth) {
        model_give_up("a run is longer than %u steps", max_depth);
    }
    path[search_depth++] = search_state;
}

/* Lanes that touch no memory before the next barrier, and those that do not exist. */
static holders idle_lanes(void) {
    holders idle = HOLDERS_LANES;
    for (uint32_t lane = 0; lane < search_lanes; lane++) {
        lane_action action = request_of(lane)->action;
        idle &= action == LANE_BARRIER || action == LANE_FINISH ? idle : ~holder_of(lane);
    }
    return idle;
}

/* All steps that are left out lead to one state, in which nothing can happen. */
static void leave_out_step(void) {
    memory_save();
    search_state = (search_vector){.scenario = search_state.scenario, .violated = verdict_failed};
    left_out = false;
    resumes = 0;
}

static void finish_step(void) {
    while (!verdict_failed && !left_out && make_forced_move()) {
    }
    if (left_out) {
        leave_out_step();
        return;
    }
    if (!verdict_failed) {
        access_settle(idle_lanes());
        check_state();
    }
    search_state.memory = memory_save();
    access_save(&search_state.accesses);
    extend_path();
    search_state.violated = verdict_failed;
    resumes = 0;
}

static uint32_t take_item(uint32_t lane, const lane_request *request, uint32_t option) {
    uint32_t left = items_left(request);
    for (; option > 0; option--) {
        left &= left - 1;
    }
    uint32_t item = (uint32_t)__builtin_ctz(left);
    search_state.items_taken |= (uint16_t)(1U << item);
    trace_line(lane, request->caller, "takes item %u", item);
    return item;
}

void search_step(uint32_t lane, uint32_t option) {
    steps_taken++;
    memory_restore(search_state.memory);
    access_restore(&search_state.accesses);
    const lane_request *request = request_of(lane);
    if (request->action == LANE_TAKE) {
        run(lane, take_item(lane, request, option));
    } else if (request->action == LANE_CHOOSE) {
        trace_line(lane, request->caller, "chooses %u", option);
        run(lane, option);
    } else if (request->action == LANE_PAUSE) {
        search_state.up_to_date |= (uint8_t)holder_of(lane);
        run(lane, 0);
    } else {
        run(lane, perform(lane, request, option));
    }
    finish_step();
}

/* Scenarios share no state, so a verifier leaves the rest to a new one before it grows large. */
static bool in_this_batch(uint32_t scenario) {
    static bool over;
    if (trace_enabled) {
        return true;
    }
    if (!over && steps_taken > bounds_setting("BATCH_STEPS")) {
        verdict_resume_at(scenario);
        over = true;
    }
    return !over && scenario >= bounds_setting("FIRST_SCENARIO");
}

/* SPIN is done with one scenario before it begins the next, so the tables can start afresh. */
bool search_begin(bool replaying) {
    static uint32_t scenarios;
    trace_enabled = replaying;
    search_lanes = 0;
    if (!in_this_batch(++scenarios)) {
        return false;
    }
    if (path == NULL) {
        max_depth = bounds_setting("MAX_DEPTH");
        path = calloc(max_depth, sizeof *path);
    }
    if (path == NULL) {
        model_give_up("out of memory for runs of %u steps", max_depth);
    }
    search_lanes = model_lanes();
    search_state = (search_vector){.scenario = scenarios};
    search_depth = 0;
    intern_reset();
    memory_reset();
    access_reset(search_lanes);
    return true;
}

static void start(model_program started, bool serving) {
    verdict_declare("no_data_race");
    verdict_declare("in_bounds");
    verdict_declare("preconditions_hold");
    verdict_declare("no_deadlock");
    verdict_declare("no_livelock");
    program = started;
    lanes_serve = serving;
    memory_freeze();
    for (uint32_t lane = 0; lane < search_lanes; lane++) {
        coroutine_create(program.lane);
        run_loaded(lane, lane);
    }
    finish_step();
}

void model_start(model_program started) {
    start(started, false);
}

void model_start_serving(model_program started) {
    start(started, true);
}
