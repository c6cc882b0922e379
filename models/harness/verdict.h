/* What a search tells its runner: lines that start with "harness:". */
#ifndef MODELS_HARNESS_VERDICT_H
#define MODELS_HARNESS_VERDICT_H

#include <stdbool.h>
#include <stdint.h>

extern bool verdict_failed;

/* Lists a property that is checked throughout, without a call to model_require. */
void verdict_declare(const char *property);

/* Reports a violation after which lanes cannot go on, whichever property was asked for. */
void verdict_fail(const char *property, const char *format, ...)
    __attribute__((format(printf, 2, 3)));

/* After a violation, names a byte whose plain accesses the replay should print. */
void verdict_watch(uint32_t offset);

#endif
