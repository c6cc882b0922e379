/* What the read-modify-write model's lanes and properties share.

   Each operation adds a bit of its own to every word of the state, and returns the state before.
   So a result is the set of the operations that came first. The bits are two apart, so that one
   that is added twice shows. */
#ifndef MODELS_RMW_RMW_H
#define MODELS_RMW_RMW_H

#include "support/small_object.h"

#define MAX_WORDS 4U

typedef struct application {
    const uint32_t *state;
    const uint32_t *argument;
} application;

/* Fixed once the lanes start. */
extern uint32_t operation_counts[MODEL_MAX_LANES];
extern uint32_t most_crashes;

void rmw_lane(uint32_t lane);
uint32_t crashes_outlasted(uint32_t width);

/* Observers, each with the type of its subject. */
void observe_call(void *argument_words);
void observe_application(void *applied);
void observe_return(void *result_words);
void observe_may_crash(void *answer);
void observe_crash(void *unused);

#endif
