#include "harness/access.h"

#include "harness/memory.h"
#include "harness/plain.h"
#include "harness/races.h"
#include "harness/trace.h"
#include "harness/verdict.h"

#include <inttypes.h>

static uint64_t word_value(const lane_request *request) {
    return request->bytes == sizeof(uint32_t) ? *(const uint32_t *)request->address
                                              : *(const uint64_t *)request->address;
}

bool access_ready(const lane_request *request) {
    return request->action != LANE_AWAIT_CHANGE ||
           memory_kind(request->address, request->bytes) == MODEL_GHOST || /* will be reported */
           word_value(request) != request->expected;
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
        return before + request->operand;
    case LANE_OR:
        return before | request->operand;
    case LANE_MAX:
        return before > request->operand ? before : request->operand;
    default:
        return request->operand;
    }
}

uint64_t access_apply(const lane_request *request) {
    uint64_t before = word_value(request);
    if (writes(request, before) && request->bytes == sizeof(uint32_t)) {
        *(uint32_t *)request->address = (uint32_t)new_value(request, before);
    } else if (writes(request, before)) {
        *(uint64_t *)request->address = new_value(request, before);
    }
    return before;
}

static void review(uint32_t lane, const void *start, size_t bytes, uint32_t kind,
                   const void *caller) {
    bool written = (kind & RACES_WRITES) != 0;
    bool plain = (kind & RACES_PLAIN) != 0;
    const char *verb = written ? "write" : "read";
    model_memory memory = memory_kind(start, bytes);
    bool allowed = memory == MODEL_SHARED || (memory == MODEL_CONSTANT && !written);
    bool port_only = allowed && memory_port_only(start, bytes);
    if (trace_enabled && (!allowed || (plain && (port_only || trace_watches(start, bytes))))) {
        trace_line(lane, caller, "%ss %s", verb, memory_name(start));
    }
    if (!allowed) {
        verdict_fail("in_bounds", "lane %u may not %s %s", lane, verb, memory_name(start));
        return;
    }
    if (written) {
        memory_written(start, bytes);
    }
    if (port_only && plain) {
        model_require("no_data_race", false, "lane %u bypasses the port at %s", lane,
                      memory_name(start));
    } else if (!port_only && memory == MODEL_SHARED) {
        races_access(lane, start, bytes, kind);
    }
}

static void trace_access(uint32_t lane, const lane_request *request, uint64_t before) {
    static const char *const actions[] = {"load",      "store",    "fetch_add",    "fetch_or",
                                          "fetch_max", "exchange", "compare_swap", "await_change"};
    static const char *const orders[] = {"", " (acquire)", " (release)", " (acq_rel)"};
    const char *action = actions[request->action];
    const char *name = memory_name(request->address);
    if (writes(request, before)) {
        trace_line(lane, request->caller, "%s%s %s: %#" PRIx64 " -> %#" PRIx64, action,
                   orders[request->order], name, before, new_value(request, before));
    } else {
        trace_line(lane, request->caller, "%s%s %s: %#" PRIx64, action, orders[request->order],
                   name, before);
    }
}

uint64_t access_perform(uint32_t lane, const lane_request *request) {
    if (memory_kind(request->address, request->bytes) == MODEL_GHOST) {
        review(lane, request->address, request->bytes, 0, request->caller);
        return 0;
    }
    uint64_t before = access_apply(request);
    bool written = writes(request, before);
    if (trace_enabled) {
        trace_access(lane, request, before);
    }
    if ((request->order & LANE_ACQUIRE) != 0) {
        races_acquire(lane, request->address);
    }
    review(lane, request->address, request->bytes, written ? RACES_WRITES : 0, request->caller);
    if (request->action == LANE_STORE) {
        races_overwrite(request->address);
    }
    if ((request->order & LANE_RELEASE) != 0 && written) {
        races_release(lane, request->address);
    }
    return before;
}

void access_review_plain(uint32_t lane) {
    size_t count = 0;
    const plain_access *access = plain_drain(&count);
    for (; count > 0 && !verdict_failed; count--, access++) {
        review(lane, access->start, access->bytes,
               RACES_PLAIN | (access->writes ? RACES_WRITES : 0), access->caller);
    }
}
