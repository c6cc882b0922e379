/* Ranges of addresses, each touched wholly or in part. */
#ifndef LW_COST_EXTENTS_H
#define LW_COST_EXTENTS_H

#include "cost/pattern.h"
#include "runtime/buffer.h"

typedef struct lw_extent {
    uint64_t first;
    uint64_t end;
    double density;
} lw_extent;

void lw_extents_sort(lw_extent *extents, size_t count);

/* Sorts whole extents, and joins those that have no whole granule between them. */
void lw_extents_join(lw_buffer *extents, uint32_t granule);

/* Adds to `result` the granules that whole `extents` touch under the strides. Consumes them. */
void lw_extents_repeat(lw_buffer *extents, const lw_stride *given, uint32_t count, uint32_t granule,
                       lw_buffer *result);

/* Where extents overlap, their densities add up to at most 1. Negative if memory ran out. */
double lw_extents_bytes(const lw_buffer *extents);

#endif
