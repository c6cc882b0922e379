#include "harness/review.h"

#include "harness/memory.h"
#include "harness/races.h"
#include "harness/trace.h"
#include "harness/verdict.h"

bool review_access(uint32_t lane, const void *start, size_t bytes, uint32_t kind,
                   const void *caller) {
    bool written = (kind & RACES_WRITES) != 0;
    bool plain = (kind & RACES_PLAIN) != 0;
    const char *verb = written ? "write" : "read";
    model_memory memory = memory_kind(start, bytes);
    bool allowed = memory == MODEL_SHARED || (memory == MODEL_CONSTANT && !written);
    bool port_only = allowed && memory_port_only(start, bytes);
    if (trace_enabled && caller != NULL &&
        (!allowed || (plain && (port_only || trace_watches(start, bytes))))) {
        trace_line(lane, caller, "%ss %s", verb, memory_name(start));
    }
    if (!allowed) {
        verdict_fail("in_bounds", "lane %u may not %s %s", lane, verb, memory_name(start));
        return false;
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
    return true;
}
