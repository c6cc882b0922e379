/* What is checked of every access: in_bounds and no_data_race. */
#ifndef MODELS_HARNESS_REVIEW_H
#define MODELS_HARNESS_REVIEW_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* `kind` is as in races.h. A null `caller` keeps it out of the trace.
   Returns whether the bytes are the lane's to touch. */
bool review_access(uint32_t lane, const void *start, size_t bytes, uint32_t kind,
                   const void *caller);

#endif
