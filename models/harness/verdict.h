/* What a search tells its runner: lines that start with "harness:". */
#ifndef MODELS_HARNESS_VERDICT_H
#define MODELS_HARNESS_VERDICT_H

#include <stdbool.h>
#include <stdint.h>

extern bool verdict_failed;

/* Lists a property that is checked throughout, without a call to model_require. */
void verdict_declare(const char *property);

/* Covers the case "stale LABEL" or, for a write that went ahead of a store, "delayed LABEL". */
void verdict_cover_reordering(const char *label, bool writes);

/* Reports a violation after which lanes cannot go on, whichever property was asked for. */
void verdict_fail(const char *property, const char *format, ...)
    __attribute__((format(printf, 2, 3)));

/* Tells the runner that this scenario and all later ones are still to be searched. */
void verdict_resume_at(uint32_t scenario);

/* After a violation, names a byte whose plain accesses the replay should print. */
void verdict_watch(uint32_t offset);

#endif
