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

/* For a set-up: the real sweep turns marks and region labels into the allocator's tables. */
void small_heap_sweep(lw_collector collector);

/* Applies model_port_only to the allocator's counters. Only for models that never collect. */
void small_heap_keep_for_port(lw_heap_view heap);

LW_CORE void small_heap_rebuild_runs(lw_collector collector) {
    lw_runs_place(collector, 0, 0);
    lw_runs_close(collector, lw_runs_count(collector, 0));
}

#endif
