/* Prints the steps of a counterexample while SPIN replays its trail. */
#ifndef MODELS_HARNESS_TRACE_H
#define MODELS_HARNESS_TRACE_H

#include "harness/coroutine.h"

#include <stddef.h>

#define TRACE_NO_LANE UINT32_MAX

extern bool trace_enabled;
/* The lane whose observer is running, which notes are then about. */
extern uint32_t trace_observed;

/* What `lane` did, and the C file and line that `caller` returns to. */
void trace_line(uint32_t lane, const void *caller, const char *format, ...)
    __attribute__((format(printf, 3, 4)));

/* A port access that met `before`, which may be `old`, and that wrote `after` unless it is null. */
void trace_port_access(uint32_t lane, const lane_request *request, uint64_t before,
                       const uint64_t *after, bool old);

/* Plain accesses are too many to print, but for those to the byte that MODEL_WATCH numbers. */
bool trace_watches(const void *start, size_t bytes);

#endif
