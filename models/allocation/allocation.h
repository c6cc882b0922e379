/* What the allocation model's set-up, lanes and properties share. */
#ifndef MODELS_ALLOCATION_ALLOCATION_H
#define MODELS_ALLOCATION_ALLOCATION_H

#include "support/small_heap.h"

#include <lanewise/core/allocate.h>

/* Cells so large that a few requests use up a region. */
#define THIRD_GRANULES 320U
#define HALF_GRANULES 512U
#define TAG 7U

typedef enum request_call {
    CALL_RESERVE, /* as the leader of a warp does */
    CALL_RESERVE_LARGE,
    CALL_ALLOC_ALONE,
} request_call;

typedef struct request {
    request_call call;
    uint32_t granules;
    uint32_t wanted;
    uint32_t shard;
} request;

typedef struct outcome {
    const request *asked;
    lw_ref ref; /* null if refused */
} outcome;

/* Fixed once the lanes start. */
typedef struct scenario {
    lw_heap_view heap;
    uint32_t requests;
    uint32_t kind_count;
    request kinds[LANE_MAX_OPTIONS];
    uint8_t first_kinds[MODEL_MAX_LANES];
} scenario;

typedef struct ghost_state {
    uint64_t usage;
    uint32_t refused_kinds; /* a bit for each */
    uint32_t refusals;
    uint32_t occupied[]; /* a bit a granule */
} ghost_state;

extern scenario world;
extern ghost_state *ghost;

LW_CORE lw_shape shape_of(const request *asked) {
    lw_shape shape = {TAG, 0, asked->granules * LW_GRANULE_BYTES - LW_HEADER_WORDS * 4};
    return shape;
}

void allocation_lane(uint32_t number);

/* Records an object, and checks no_overlap. */
void occupy(uint32_t first_granule, uint32_t granules);

/* Observers, each with the type of its subject. */
void observe_request(void *asked);
void observe_outcome(void *result);

void cover_contention(void);
void check_at_rest(void);

#endif
