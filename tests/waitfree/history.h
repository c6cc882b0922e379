/* The linearizability checker for histories of the tally. */
#ifndef TESTS_WAITFREE_HISTORY_H
#define TESTS_WAITFREE_HISTORY_H

#include "job.h"

typedef struct history_counts {
    uint64_t returned;
    uint64_t overlapping;         /* calls that began before the one ahead of them had ended */
    uint64_t stopped_and_applied; /* calls that never returned, and that a later result shows */
    uint64_t stopped;
} history_counts;

/* For one object's entries. Returns what is wrong, or NULL, and adds to `counts`. */
const char *history_fault(job plan, const entry *entries, history_counts *counts);

#endif
