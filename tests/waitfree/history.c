/* A result holds the number of operations before it, so only one order can explain a history. The
   checker replays that order. Calls that never returned fill its gaps, and the next result says
   which they were. */
#include "history.h"

#include "support/fixture.h"
#include "work.h"

#include <stdlib.h>
#include <string.h>

typedef struct replay {
    job plan;
    const entry *entries;
    uint32_t state[ENTRY_WORDS];
    uint32_t latest_beginning;
    size_t unfinished[32]; /* an index of the entries plus 1, by process */
} replay;

static void apply(replay *run, size_t index) {
    uint32_t argument[TALLY_ARGUMENT_WORDS];
    uint32_t result[ENTRY_WORDS];
    job plan = run->plan;
    tally_argument(plan, (uint32_t)(index / plan.calls), (uint32_t)(index % plan.calls), argument);
    tally_function(run->state, argument, result);
    uint32_t began = run->entries[index].began;
    run->latest_beginning = began > run->latest_beginning ? began : run->latest_beginning;
}

static const char *replay_call(replay *run, size_t index, history_counts *counts) {
    const entry *call = &run->entries[index];
    uint32_t news = call->result[TALLY_LAST_CALLS] & ~run->state[TALLY_LAST_CALLS];
    for (; news != 0; news &= news - 1) {
        size_t unfinished = run->unfinished[lw_lowest_bit(news)];
        if (unfinished == 0) {
            return "a result shows a call that never began";
        }
        apply(run, unfinished - 1);
        counts->stopped_and_applied++;
    }
    if (memcmp(call->result, run->state, sizeof run->state) != 0) {
        return "a result is not the state that the calls before it leave";
    }
    if (call->ended < run->latest_beginning) {
        return "a call comes after one that began once it had ended";
    }
    apply(run, index);
    return NULL;
}

/* Puts each returned call's index plus 1 at its place in `order`. */
static const char *sort_calls(replay *run, size_t count, size_t *order, history_counts *counts) {
    for (size_t index = 0; index < count; index++) {
        const entry *call = &run->entries[index];
        uint32_t process = (uint32_t)(index / run->plan.calls);
        uint32_t place = call->result[TALLY_COUNT];
        if (call->ended != 0) {
            if (place >= count || order[place] != 0) {
                return "two results have one place in the order, or one has none";
            }
            order[place] = index + 1;
        } else if (call->began != 0) {
            if (!is_last_call(run->plan, process, (uint32_t)(index % run->plan.calls))) {
                return "a call did not return, though its process did not stop";
            }
            run->unfinished[process] = index + 1;
            counts->stopped++;
        }
    }
    return NULL;
}

const char *history_fault(job plan, const entry *entries, history_counts *counts) {
    size_t count = (size_t)plan.processes * plan.calls;
    size_t *order = test_host_alloc(count * sizeof *order);
    replay run = {.plan = plan, .entries = entries};
    const char *fault = sort_calls(&run, count, order, counts);
    uint32_t last_end = 0;
    for (size_t place = 0; place < count && fault == NULL; place++) {
        if (order[place] != 0) {
            fault = replay_call(&run, order[place] - 1, counts);
            counts->returned++;
            counts->overlapping += entries[order[place] - 1].began < last_end;
            last_end = entries[order[place] - 1].ended;
        }
    }
    free(order);
    return fault;
}
