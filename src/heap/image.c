#include "heap/image.h"

#include <lanewise/core/scan.h>

#include <stdlib.h>

/* Points `*memory` at device memory that the host can read: itself, or a copy in `*copy`. */
static lw_status bring(const lw_heap *heap, void **memory, uint64_t bytes, void **copy,
                       lw_stream stream, lw_error *error) {
    if (heap->device == LW_DEVICE_HOST) {
        return LW_OK;
    }
    LW_TRY(lw_host_ops.allocate(bytes, copy, error));
    LW_TRY(heap->ops->copy(*copy, *memory, bytes, stream, error));
    *memory = *copy;
    return LW_OK;
}

lw_status lw_image_take_tables(lw_heap *heap, lw_image *image, lw_stream stream, lw_error *error) {
    *image = (lw_image){0};
    LW_TRY(lw_heap_enter(heap, stream, error));
    void *tables = heap->collector.control;
    LW_TRY(bring(heap, &tables, heap->layout.arrays, &image->tables_copy, stream, error));
    image->collector = lw_layout_bind(&heap->layout, NULL, tables, heap->layout.arrays);
    lw_heap_view view = image->collector.heap;
    image->regions = view.regions;
    while (image->regions > 0 && view.region_use[image->regions - 1] == LW_USE_FREE) {
        image->regions--;
    }
    image->allocated =
        calloc((size_t)image->regions + 1, LW_REGION_BITMAP_WORDS * sizeof(uint32_t));
    if (image->allocated == NULL) {
        return LW_FAIL(error, LW_ERROR_MEMORY, "out of memory for an image of the heap");
    }
    return lw_image_check_allocator(image, error);
}

static lw_status count_roots(const lw_heap *heap, lw_image *image, lw_stream stream,
                             lw_error *error) {
    for (uint32_t index = 0; index < heap->roots.count; index++) {
        lw_roots range = heap->roots.ranges[index];
        uint32_t count = 0;
        if (range.count != NULL) {
            LW_TRY(heap->ops->copy(&count, range.count, sizeof count, stream, error));
            range.count = &count;
        }
        image->root_count += lw_roots_count(range);
        image->range_ends[index] = image->root_count;
    }
    return LW_OK;
}

static lw_status take_range(const lw_heap *heap, lw_roots range, uint64_t count, lw_ref *values,
                            lw_stream stream, lw_error *error) {
    if (count == 0) {
        return LW_OK;
    }
    void *span = (void *)range.base;
    void *copy = NULL;
    lw_status status =
        bring(heap, &span, ((count - 1) * range.stride + 1) * sizeof(lw_ref), &copy, stream, error);
    for (uint64_t index = 0; status == LW_OK && index < count; index++) {
        values[index] = ((const lw_ref *)span)[index * range.stride];
    }
    free(copy);
    return status;
}

static lw_status take_roots(const lw_heap *heap, lw_image *image, lw_stream stream,
                            lw_error *error) {
    void *memory = NULL;
    LW_TRY(lw_host_ops.allocate(heap->roots.count * sizeof(uint64_t), &memory, error));
    image->range_ends = memory;
    LW_TRY(count_roots(heap, image, stream, error));
    LW_TRY(lw_host_ops.allocate(image->root_count * sizeof(lw_ref), &memory, error));
    image->roots = memory;
    uint64_t start = 0;
    for (uint32_t index = 0; index < heap->roots.count; index++) {
        LW_TRY(take_range(heap, heap->roots.ranges[index], image->range_ends[index] - start,
                          image->roots + start, stream, error));
        start = image->range_ends[index];
    }
    return LW_OK;
}

lw_status lw_image_take(lw_heap *heap, lw_image *image, lw_stream stream, lw_error *error) {
    LW_TRY(lw_image_take_tables(heap, image, stream, error));
    void *arena = heap->collector.heap.arena;
    LW_TRY(bring(heap, &arena, (uint64_t)image->regions * LW_REGION_BYTES, &image->arena_copy,
                 stream, error));
    image->collector.heap.arena = arena;
    LW_TRY(take_roots(heap, image, stream, error));
    LW_TRY(lw_image_check_roots(image, &heap->roots, error));
    return lw_image_check_objects(image, error);
}

void lw_image_free(lw_image *image) {
    free(image->allocated);
    free(image->roots);
    free(image->range_ends);
    free(image->tables_copy);
    free(image->arena_copy);
}

lw_status lw_heap_verify(lw_heap *heap, lw_stream stream, lw_error *error) {
    lw_image image;
    lw_status status = lw_image_take(heap, &image, stream, error);
    lw_image_free(&image);
    return status;
}
