/* Finds data races: two lanes touch the same byte, one writes, one does not use the port, and
   neither a barrier nor a chain of releases and acquires orders them. Relaxed accesses order
   nothing. Without races, it cannot matter where between its requests a lane's plain accesses
   fall, and that is why the search need not interleave them. */
#ifndef MODELS_HARNESS_RACES_H
#define MODELS_HARNESS_RACES_H

#include "harness/knowledge.h"

/* A kind of access is a set of these. */
#define RACES_WRITES 1U
#define RACES_PLAIN 2U

void races_reset(uint32_t lanes);

/* Looks for a race, and remembers the access until the next barrier. */
void races_access(uint32_t lane, const void *start, size_t bytes, uint32_t kind);

/* Checks no_data_race. This waits until the lane has run and been observed, so that a
   counterexample shows the harm that the race did, if it did any at once. */
void races_report(void);

void races_pass_on(transfer news);
void races_barrier(void);

/* A number for each lane. */
void races_save(uint32_t *numbers);
void races_restore(const uint32_t *numbers);

#endif
