/* What SPIN sees of the lanes: a state of fixed size, and a function that takes one step. */
#ifndef MODELS_HARNESS_SEARCH_H
#define MODELS_HARNESS_SEARCH_H

#include "harness/access.h"

/* Within a scenario, equal numbers stand for equal bytes, so no state is lost to a hash. */
typedef struct search_vector {
    uint32_t scenario;
    uint32_t memory;
    uint32_t stacks[MODEL_MAX_LANES];
    access_state accesses;
    uint16_t items_taken;
    uint8_t violated;
    uint8_t up_to_date;               /* lanes that have paused since the last write */
    uint8_t options[MODEL_MAX_LANES]; /* the steps open to each lane */
} search_vector;

extern search_vector search_state;
/* Steps since the scenario began. SPIN restores it, but does not compare it. */
extern uint32_t search_depth;
extern uint32_t search_lanes;

/* Forgets the last scenario. Returns whether this verifier is to set up and search the next.
   While SPIN is `replaying` a trail, its steps are printed. */
bool search_begin(bool replaying);

void search_step(uint32_t lane, uint32_t option);

#endif
