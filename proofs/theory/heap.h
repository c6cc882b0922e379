/* What the contracts ask of a heap and of its collector. */
#ifndef LW_PROOFS_THEORY_HEAP_H
#define LW_PROOFS_THEORY_HEAP_H

#include <lanewise/core/collector.h>

/*@ logic integer heap_granules(lw_heap_view heap) = heap.regions * LW_REGION_GRANULES;

    logic integer ref_granule(integer ref) = ref / 2 - 1;

    predicate points_into(lw_heap_view heap, integer ref) =
        ref > 0 && ref % 2 == 0 && ref_granule(ref) < heap_granules(heap);

    predicate valid_arena{L}(lw_heap_view heap) =
        heap.regions <= LW_MAX_REGIONS &&
        \valid(heap.arena + (0 .. heap_granules(heap) * LW_GRANULE_WORDS - 1));

    predicate valid_bitmap{L}(lw_heap_view heap, uint32_t *bitmap) =
        heap.regions <= LW_MAX_REGIONS &&
        \valid(bitmap + (0 .. heap.regions * LW_REGION_BITMAP_WORDS - 1)); */

#endif
