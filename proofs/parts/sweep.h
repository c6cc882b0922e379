/* The survey, the sweep and the rebuild, for the prover. */
#ifndef LW_PROOFS_PARTS_SWEEP_H
#define LW_PROOFS_PARTS_SWEEP_H

#include "../port/sweep_counters.h"
#include "../theory/run_plan.h"
#include "allocation.h"

#include <lanewise/core/rebuild.h>

#define lw_fetch_add64_relaxed_device usage_fetch_add
#include <lanewise/core/survey.h>
#undef lw_fetch_add64_relaxed_device

/* The contract checks that the word is the counter which these names suggest. */
#define lw_fetch_add_relaxed_device(word, amount)                                                  \
    offer_count_fetch_add(collector.heap, size_class, word, amount)
#include <lanewise/core/sweep.h>
#undef lw_fetch_add_relaxed_device

#include "../theorems/rebuild.h"
#include "../theorems/survey.h"
#include "../theorems/sweep.h"

#endif
