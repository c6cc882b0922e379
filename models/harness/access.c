#include "harness/access.h"

#include "harness/history.h"
#include "harness/memory.h"
#include "harness/plain.h"
#include "harness/races.h"
#include "harness/review.h"
#include "harness/trace.h"
#include "harness/unseen.h"
#include "harness/verdict.h"

#include <inttypes.h>
#include <string.h>

static bool weak;
static bool has_written;

void access_barrier(void) {
    races_barrier();
    history_clear();
    unseen_clear();
}

void access_reset(uint32_t lanes) {
    if (model_bound_or_zero("WEAK") > 1) {
        model_give_up("WEAK must be 0 or 1");
    }
    weak = model_bound_or_zero("WEAK") == 1;
    races_reset(lanes);
    access_barrier();
}

static history_word word_of(const lane_request *request) {
    return (history_word){request->address, (uint32_t)request->bytes};
}

static bool strays(const lane_request *request) {
    return memory_kind(request->address, request->bytes) == MODEL_GHOST;
}

static bool writes(const lane_request *request, uint64_t before) {
    if (request->action == LANE_COMPARE_SWAP) {
        return before == request->expected;
    }
    return request->action != LANE_LOAD && request->action != LANE_AWAIT_CHANGE;
}

static uint64_t new_value(const lane_request *request, uint64_t before) {
    switch (request->action) {
    case LANE_ADD:
        return (before + request->operand) & (UINT64_MAX >> (64 - 8 * request->bytes));
    case LANE_OR:
        return before | request->operand;
    case LANE_MAX:
        return before > request->operand ? before : request->operand;
    default:
        return request->operand;
    }
}

static void store(const lane_request *request, uint64_t value) {
    memcpy(request->address, &value, request->bytes);
}

uint64_t access_apply(const lane_request *request) {
    uint64_t before = memory_word(request->address, request->bytes);
    if (writes(request, before)) {
        store(request, new_value(request, before));
    }
    return before;
}

/* A waiting lane need not notice a change that has been undone since. */
bool access_blocked(const lane_request *request) {
    return request->action == LANE_AWAIT_CHANGE && !strays(request) &&
           memory_word(request->address, request->bytes) == request->expected;
}

/* Whether the access may read this value or, for a store, come right after it. */
static bool may_meet(const lane_request *request, history_value met) {
    if (request->action == LANE_AWAIT_CHANGE) {
        return met.value != request->expected;
    }
    return !met.sealed || !writes(request, met.value);
}

uint32_t access_options(uint32_t lane, const lane_request *request) {
    if (!weak || strays(request)) {
        return access_blocked(request) ? 0 : 1;
    }
    uint32_t options = 0;
    for (uint32_t age = history_visible(lane, word_of(request)); age-- > 0;) {
        options += may_meet(request, history_at(word_of(request), age));
    }
    return options;
}

static uint32_t age_of_option(const lane_request *request, uint32_t option) {
    uint32_t age = 0;
    while (!may_meet(request, history_at(word_of(request), age)) || option-- > 0) {
        age++;
    }
    return age;
}

static void pass_on(transfer news) {
    if (news.from != 0) {
        races_pass_on(news);
        history_pass_on(news);
        unseen_pass_on(news);
    }
}

bool access_joins_step(const lane_request *request) {
    return request->order == LANE_JOINED || (request->action == LANE_FENCE && !weak);
}

void access_fence(uint32_t lane) {
    holders both = holder_of(lane) | HOLDERS_FENCES;
    pass_on((transfer){both, both, 0});
}

bool access_has_written(void) {
    bool answer = has_written;
    has_written = false;
    return answer;
}

/* An atomic hands on the releases of the value that it read. A store cuts them off. */
static void write_after(uint32_t lane, const lane_request *request, uint32_t age,
                        history_value met) {
    bool atomic = request->action != LANE_STORE;
    bool releases = (request->order & LANE_RELEASE) != 0;
    uint64_t value = new_value(request, met.value);
    if (atomic && !releases && value == met.value) {
        return; /* no lane could tell the copy from the original */
    }
    holders inherited = atomic ? met.carrier : 0;
    holders carrier = releases ? history_new_carrier() : inherited;
    history_insert(lane, word_of(request), age, value, carrier, atomic);
    if (releases) {
        pass_on((transfer){holder_of(lane) | inherited, carrier, 0});
    }
    if (age == 0) {
        store(request, value);
    }
}

uint64_t access_perform(uint32_t lane, const lane_request *request, uint32_t option) {
    if (strays(request)) {
        review_access(lane, request->address, request->bytes, 0, request->caller);
        return 0;
    }
    uint32_t age = age_of_option(request, option);
    history_value met = history_at(word_of(request), age);
    bool written = writes(request, met.value);
    if (age > 0) {
        verdict_cover_reordering(memory_label(request->address), written);
    }
    if (trace_enabled) {
        uint64_t after = new_value(request, met.value);
        trace_port_access(lane, request, met.value, written ? &after : NULL, age > 0);
    }
    history_see(lane, word_of(request), age);
    if ((request->order & LANE_ACQUIRE) != 0) {
        pass_on((transfer){met.carrier, holder_of(lane), 0});
    }
    if (review_access(lane, request->address, request->bytes, written ? RACES_WRITES : 0,
                      request->caller) &&
        written) {
        write_after(lane, request, age, met);
        has_written = true;
    }
    return met.value;
}

void access_begin_run(uint32_t lane) {
    if (weak) {
        memory_save();
        unseen_hide(lane);
    }
}

/* Returns whether there was any. */
static bool trace_stale_reads(uint32_t lane, const plain_access *read) {
    bool any = false;
    for (size_t done = 0; done < read->bytes; done += sizeof(uint64_t)) {
        size_t bytes =
            read->bytes - done < sizeof(uint64_t) ? read->bytes - done : sizeof(uint64_t);
        uint64_t seen = unseen_value(lane, read->start + done, bytes);
        uint64_t newest = memory_word_as_saved(read->start + done, bytes);
        if (seen != newest) {
            trace_line(lane, read->caller, "reads %s: %#" PRIx64 ", stale (newest %#" PRIx64 ")",
                       memory_name(read->start + done), seen, newest);
            any = true;
        }
    }
    return any;
}

static void review_plain(uint32_t lane, const plain_access *access) {
    bool traced = weak && trace_enabled && !access->writes && trace_stale_reads(lane, access);
    uint32_t kind = RACES_PLAIN | (access->writes ? RACES_WRITES : 0);
    if (review_access(lane, access->start, access->bytes, kind, traced ? NULL : access->caller) &&
        access->writes) {
        history_overwrite(access->start, access->bytes);
        if (weak) {
            unseen_written(lane, access->start, access->bytes);
        }
    }
}

void access_end_run(uint32_t lane) {
    size_t count = 0;
    const plain_access *access = plain_drain(&count);
    for (; count > 0 && !verdict_failed; count--, access++) {
        review_plain(lane, access);
    }
    unseen_reveal(lane);
}

void access_settle(holders idle) {
    holders informed = weak ? idle : HOLDERS_LANES;
    holders gone = history_settle(informed);
    pass_on((transfer){gone, 0, gone});
    unseen_settle(informed);
}

void access_save(access_state *state) {
    state->history = history_save();
    state->unseen = unseen_save();
    races_save(state->footprints);
}

void access_restore(const access_state *state) {
    history_restore(state->history);
    unseen_restore(state->unseen);
    races_restore(state->footprints);
}
