/* A heap of a few regions in the harness's memory, for the models of the heap. */
#ifndef MODELS_SUPPORT_SMALL_HEAP_H
#define MODELS_SUPPORT_SMALL_HEAP_H

#include "harness/model.h"

#include <lanewise/core/phase.h>

/* Into a second group of regions, and room in the harness's memory. */
#define SMALL_HEAP_MAX_REGIONS 40U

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

/* Gives the collector one range of roots, of which the first `*count` are used if there is one. */
void small_heap_set_roots(lw_collector collector, const lw_ref *roots, uint32_t capacity,
                          const uint32_t *count);

/* For the lead lane's observer. */
void small_heap_note_phase(lw_phase_kind kind);

/* Does its own prefix sum. */
LW_CORE void small_heap_rebuild_group(lw_collector collector, uint32_t group) {
    uint64_t before = 0;
    for (uint32_t earlier = 0; earlier < group; earlier++) {
        before += lw_runs_count(collector, earlier);
    }
    lw_runs_place(collector, group, before);
    if (group + 1 == lw_region_groups(collector)) {
        lw_runs_close(collector, before + lw_runs_count(collector, group));
    }
}

#endif
