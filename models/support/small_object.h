/* A wait-free object of the sizes that the bounds give. */
#ifndef MODELS_SUPPORT_SMALL_OBJECT_H
#define MODELS_SUPPORT_SMALL_OBJECT_H

#include "harness/model.h"

#include <lanewise/core/waitfree_contest.h>
#include <lanewise/core/waitfree_record.h>

/* Each lane's process. Fixed once the lanes start. */
extern lw_process small_processes[MODEL_MAX_LANES];

/* Reads PROCESSES, WIDTH, COALESCED, WORDS, TEAR, ERA, PATIENCE, STEPS and QUIET. */
void small_object_make(bool with_operations);

bool small_object_has_register(const void *word);
/* The largest entry of the ledger. */
uint64_t small_object_latest(void);

/* QUIET=1 takes the records' words to be quiet. This checks it: a buffer is written only before it
   is first decided, and read only after. */
void small_object_check_quiet(const warp_step *step);

/* For the observed lane: `steps_bounded`, if the bound STEPS is given. */
void small_object_count_step(void);
void small_object_end_call(void);

#endif
