#include "harness/search.h"

#include "harness/access.h"
#include "harness/intern.h"
#include "harness/memory.h"
#include "harness/races.h"
#include "harness/trace.h"
#include "harness/verdict.h"

#include <string.h>

/* Bounded models take a few hundred steps from start to end. */
#define MAX_DEPTH 4096U
#define MAX_RESUMES_IN_A_STEP 100000U

search_vector search_state;
uint32_t search_depth;
uint32_t search_lanes;

static model_program program;

static uint32_t resumes;
/* The states that led here. The search is depth first, so each is the last saved at its depth. */
static search_vector path[MAX_DEPTH];

void search_set_replaying(bool replaying) {
    trace_enabled = replaying;
}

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

/* Runs the loaded lane up to a request that is not an observation. */
static void run_loaded(uint32_t lane, uint64_t answer) {
    while (!verdict_failed) {
        if (++resumes > MAX_RESUMES_IN_A_STEP) {
            model_give_up("lane %u keeps running without a port access", lane);
        }
        coroutine_resume(answer);
        access_review_plain(lane);
        review_request(lane, &coroutine_request);
        if (coroutine_request.action != LANE_OBSERVE) {
            search_state.stacks[lane] = coroutine_save();
            return;
        }
        observe(lane, &coroutine_request);
    }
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
    races_barrier();
    search_state.items_taken = 0;
    for (uint32_t lane = 0; lane < search_lanes; lane++) {
        run(lane, 0);
    }
    return true;
}

static uint32_t options_of(const lane_request *request) {
    switch (request->action) {
    case LANE_BARRIER:
    case LANE_FINISH:
        return 0;
    case LANE_TAKE:
        return (uint32_t)__builtin_popcount(items_left(request));
    case LANE_CHOOSE:
        return (uint32_t)request->operand;
    default:
        return access_ready(request) ? 1 : 0;
    }
}

/* Returns whether any lane can move. A choice is private, so it need not be interleaved. */
static bool offer_options(void) {
    bool choosing = lanes_at(LANE_CHOOSE) > 0;
    bool can_move = false;
    for (uint32_t lane = 0; lane < search_lanes; lane++) {
        bool held = choosing && (can_move || request_of(lane)->action != LANE_CHOOSE);
        search_state.options[lane] = held ? 0 : (uint8_t)options_of(request_of(lane));
        can_move = can_move || search_state.options[lane] > 0;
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
    if (lanes_at(LANE_FINISH) < search_lanes) {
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
            memcmp(&path[depth], &search_state, sizeof search_state) == 0) {
            model_require("no_livelock", false, "the last %u steps can repeat for ever",
                          search_depth - depth);
        }
    }
    if (search_depth == MAX_DEPTH) {
        model_give_up("a run is longer than %u steps", MAX_DEPTH);
    }
    path[search_depth++] = search_state;
}

static void finish_step(void) {
    while (!verdict_failed && make_forced_move()) {
    }
    if (!verdict_failed) {
        check_state();
    }
    search_state.memory = memory_save();
    races_save(search_state.footprints);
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
    memory_restore(search_state.memory);
    races_restore(search_state.footprints);
    const lane_request *request = request_of(lane);
    if (request->action == LANE_TAKE) {
        run(lane, take_item(lane, request, option));
    } else if (request->action == LANE_CHOOSE) {
        trace_line(lane, request->caller, "chooses %u", option);
        run(lane, option);
    } else {
        run(lane, access_perform(lane, request));
    }
    finish_step();
}

/* SPIN is done with one scenario before it begins the next, so the tables can start afresh. */
void model_begin(void) {
    static uint32_t scenarios;
    search_lanes = model_lanes();
    search_state = (search_vector){.scenario = ++scenarios};
    search_depth = 0;
    intern_reset();
    memory_reset();
    races_reset(search_lanes);
}

void model_start(model_program started) {
    verdict_declare("no_data_race");
    verdict_declare("in_bounds");
    verdict_declare("no_deadlock");
    verdict_declare("no_livelock");
    program = started;
    memory_freeze();
    for (uint32_t lane = 0; lane < search_lanes; lane++) {
        coroutine_create(program.lane);
        run_loaded(lane, lane);
    }
    finish_step();
}
