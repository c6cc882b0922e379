/* Each file that includes this gets its own copy of the allocator's inline code. */
#ifndef TESTS_LINKING_HALF_H
#define TESTS_LINKING_HALF_H

#include <lanewise/heap.h>
#include <lanewise/waitfree.h>

enum {
    HALF = 100
};

LW_CORE void fill_slot(lw_heap_view heap, lw_ref table, uint32_t slot) {
    lw_slot_set(heap, table, slot, lw_alloc(heap, slot, 1, slot % 10 == 0 ? 9000 : slot));
}

#ifdef __CUDACC__
static __global__ void fill_kernel(lw_heap_view heap, lw_ref table, uint32_t first) {
    fill_slot(heap, table, first + threadIdx.x);
}
#endif

static inline void fill_half(const lw_heap *heap, lw_ref table, uint32_t first) {
#ifdef __CUDACC__
    if (lw_heap_get_device(heap) == LW_DEVICE_GPU) {
        fill_kernel<<<1, HALF>>>(lw_heap_get_view(heap), table, first);
        return;
    }
#endif
    for (uint32_t slot = first; slot < first + HALF; slot++) {
        fill_slot(lw_heap_get_view(heap), table, slot);
    }
}

void fill_second_half(const lw_heap *heap, lw_ref table);
/* Permutes four letters into `word`, on the host. */
lw_status spell(char *word, lw_error *error);

#endif
