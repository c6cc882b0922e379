/* Prints the steps of a counterexample while SPIN replays its trail. */
#ifndef MODELS_HARNESS_TRACE_H
#define MODELS_HARNESS_TRACE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define TRACE_NO_LANE UINT32_MAX

extern bool trace_enabled;
/* The lane whose observer is running, which notes are then about. */
extern uint32_t trace_observed;

/* What `lane` did, and the C file and line that `caller` returns to. */
void trace_line(uint32_t lane, const void *caller, const char *format, ...)
    __attribute__((format(printf, 3, 4)));

/* Plain accesses are too many to print, but for those to the byte that MODEL_WATCH numbers. */
bool trace_watches(const void *start, size_t bytes);

#endif
