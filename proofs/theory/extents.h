/* The memory that an object takes. */
#ifndef LW_PROOFS_THEORY_EXTENTS_H
#define LW_PROOFS_THEORY_EXTENTS_H

#include "cells.h"
#include "layout.h"

/*@ axiomatic Extents {
        predicate lies_within(integer granule, lw_shape shape, integer first, integer granules) =
            first <= granule &&
            shape_bytes(shape) <= LW_GRANULE_BYTES * (first + granules - granule);

        predicate is_class_of(integer size_class, lw_shape shape) =
            0 <= size_class < LW_CLASS_COUNT &&
            shape_bytes(shape) <= LW_GRANULE_BYTES * class_granules(size_class) &&
            (size_class == 0 ||
             shape_bytes(shape) > LW_GRANULE_BYTES * class_granules(size_class - 1));

        logic integer large_regions(lw_shape shape) =
            (LW_GRANULE_BYTES + shape_bytes(shape) + LW_REGION_BYTES - 1) / LW_REGION_BYTES;

        predicate labels_large{L}(lw_heap_view heap, integer granule, integer granules) =
            \forall integer region; granule <= LW_REGION_GRANULES * region < granule + granules ==>
                heap.region_use[region] == LW_USE_LARGE + granule / LW_REGION_GRANULES;
    } */

// clang-format off
#define GRANULES(heap, first, count) heap.arena[4 * (first) .. 4 * ((first) + (count)) - 1]
// clang-format on

#endif
