/* Handing an object to other lanes through a slot. Allocation orders nothing, so these are the
   only fences between the lane that fills an object and those that read it (published_whole). */
#ifndef LW_CORE_SLOT_H
#define LW_CORE_SLOT_H

#include <lanewise/core/object.h>

LW_CORE lw_ref lw_object_acquire(lw_heap_view heap, uint32_t granule, uint32_t slot) {
    const lw_ref *word = lw_object_slot(heap, granule, slot);
    return lw_load_acquire_device(word);
}

LW_CORE void lw_object_release(lw_heap_view heap, uint32_t granule, uint32_t slot, lw_ref value) {
    lw_ref *word = lw_object_slot(heap, granule, slot);
    lw_store_release_device(word, value);
}

/* Releases `desired` if it goes in, and acquires what it returns either way. */
LW_CORE lw_ref lw_object_compare_swap(lw_heap_view heap, uint32_t granule, uint32_t slot,
                                      lw_ref expected, lw_ref desired) {
    lw_ref *word = lw_object_slot(heap, granule, slot);
    return lw_compare_swap_acq_rel_device(word, expected, desired);
}

#endif
