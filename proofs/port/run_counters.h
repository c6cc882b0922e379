/* The port's accesses to a run's `taken`. Other lanes may leave any value there, so nothing is
   assumed of what the word holds or of what an access returns. */
#ifndef LW_PROOFS_PORT_RUN_COUNTERS_H
#define LW_PROOFS_PORT_RUN_COUNTERS_H

#include <stdint.h>

/* lw_fetch_add64_relaxed_device */
/*@ requires in_bounds: \valid(word);
    assigns *word; */
uint64_t taken_fetch_add(uint64_t *word, uint64_t amount);

/* lw_store64_relaxed_device */
/*@ requires in_bounds: \valid(word);
    assigns *word; */
void taken_store(uint64_t *word, uint64_t value);

/* lw_await_change64_relaxed_device, which may wait for ever. */
/*@ requires in_bounds: \valid(word);
    terminates \false;
    assigns *word; */
uint64_t taken_await_change(uint64_t *word, uint64_t seen);

#endif
