/* Stands for the warp's ballot that gathers which regions of a group are free. */
#ifndef MODELS_SUPPORT_BALLOT_H
#define MODELS_SUPPORT_BALLOT_H

#include <stdbool.h>
#include <stdint.h>

/* A region's result goes in. The group's comes out, for the lane that votes last. */
typedef struct ballot {
    uint32_t region;
    uint32_t free_bits;
    bool is_last;
} ballot;

/* For the set-up of a model that sweeps. */
void ballot_create(uint32_t regions);

void observe_ballot(void *vote);

#endif
