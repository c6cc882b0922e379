/* A heap of a few regions in the harness's memory, for the models of the heap. */
#ifndef MODELS_SUPPORT_SMALL_HEAP_H
#define MODELS_SUPPORT_SMALL_HEAP_H

#include "harness/model.h"

#include <lanewise/core/phase.h>

/* One group of regions, and room in the harness's memory. */
#define SMALL_HEAP_MAX_REGIONS 12U

typedef struct small_heap_options {
    uint32_t regions;
    uint32_t shards;
    uint32_t queue_capacity;
    uint32_t array_capacity;
    model_memory arena;
} small_heap_options;

/* Every table has its exact size and is zero. */
lw_collector small_heap_create(small_heap_options options);

/* One lane's sweep of a whole region, as the host back end does it. */
LW_CORE lw_swept small_heap_sweep(lw_collector collector, uint32_t region) {
    uint32_t use = collector.heap.region_use[region];
    lw_swept swept =
        lw_sweep_region(collector, region, use, lw_sweep_words(collector, region, use));
    if (swept.offer != 0) {
        uint32_t size_class = use - LW_USE_CLASS;
        lw_offer_place(collector, size_class, lw_offers_reserve(collector, size_class, 1),
                       swept.offer);
    }
    return swept;
}

LW_CORE void small_heap_rebuild_runs(lw_collector collector) {
    lw_runs_place(collector, 0, 0);
    lw_runs_close(collector, lw_runs_count(collector, 0));
}

#endif
