#include "support/ballot.h"

#include "support/small_heap.h"

typedef struct ballot_box {
    uint32_t votes;
    uint32_t free_bits;
} ballot_box;

static ballot_box *boxes;
static uint32_t region_count;

void ballot_create(uint32_t regions) {
    region_count = regions;
    boxes = model_allocate(MODEL_GHOST, "ballots", (regions + 31) / 32, sizeof *boxes);
}

void observe_ballot(void *vote) {
    ballot *cast = vote;
    uint32_t group = cast->region / 32;
    ballot_box *box = &boxes[group];
    box->free_bits |= cast->free_bits;
    cast->is_last = ++box->votes == lw_min(region_count - group * 32, 32);
    cast->free_bits = cast->is_last ? box->free_bits : 0;
    if (cast->is_last) {
        *box = (ballot_box){0, 0};
    }
}
