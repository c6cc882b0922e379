/* What the consensus model's lanes and properties share. */
#ifndef MODELS_CONSENSUS_CONSENSUS_H
#define MODELS_CONSENSUS_CONSENSUS_H

#include "support/small_object.h"

#define MAX_VALUE_WORDS 4U

typedef struct call {
    uint32_t round;
    uint32_t found; /* the latest round that the call found decided */
    uint32_t value[MAX_VALUE_WORDS];
} call;

/* Fixed once the lanes start. */
extern uint32_t last_round;
extern bool bare;

void consensus_lane(uint32_t lane);
/* How many rounds later than a call's own may be decided while it still touches registers. */
uint32_t longest_pause(uint32_t era_rounds);

/* Observers of a call. The first fills in its value, and in a bare search its round. */
void observe_proposal(void *subject);
void observe_outcome(void *subject);

#endif
