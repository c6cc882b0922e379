/* The heap's host back end, but for the collection. */
#include "heap/backend.h"

#include <lanewise/core/allocate.h>

#include <string.h>

static lw_status plan(uint32_t regions, lw_geometry *geometry, lw_error *error) {
    (void)regions, (void)geometry, (void)error;
    return LW_OK;
}

static lw_status collect(lw_collector collector, lw_geometry geometry, uint64_t min_free_bytes,
                         lw_stream stream, lw_error *error) {
    (void)stream, (void)error;
    lw_host_collect(collector, geometry, min_free_bytes);
    return LW_OK;
}

/* One thread, so that the same calls give the same addresses. */
static lw_status allocate(lw_heap_view heap, const lw_shape *shapes, uint64_t count,
                          lw_ref *objects, lw_stream stream, lw_error *error) {
    (void)stream, (void)error;
    for (uint64_t index = 0; index < count; index++) {
        objects[index] = lw_alloc_alone(heap, 0, shapes[index]);
    }
    return LW_OK;
}

static lw_status fill(lw_heap_view heap, lw_bodies bodies, lw_stream stream, lw_error *error) {
    (void)stream, (void)error;
    for (uint64_t index = 0; index < bodies.object_count; index++) {
        uint64_t first = bodies.offsets[index];
        memcpy(lw_object_slot(heap, lw_ref_granule(bodies.objects[index]), 0), bodies.words + first,
               (bodies.offsets[index + 1] - first) * sizeof *bodies.words);
    }
    return LW_OK;
}

const lw_heap_backend lw_heap_on_host = {plan, collect, allocate, fill};
