/* Taking stock of the allocator before a collection, and starting it afresh. */
#ifndef LW_CORE_SURVEY_H
#define LW_CORE_SURVEY_H

#include <lanewise/core/collector.h>
#include <lanewise/core/cursor.h>

LW_CORE uint32_t lw_cursor_count(lw_heap_view heap) {
    return heap.shards * LW_CLASS_COUNT;
}

/* The pool counts a region as used when a cursor takes it. Adding this, which is negative modulo
   2^64, takes back the cells that cursor `item` still holds. */
LW_CORE uint64_t lw_cursor_correction(lw_heap_view heap, uint32_t item) {
    LW_REQUIRE(item < lw_cursor_count(heap));
    uint32_t left = lw_cursor_left(heap.cursors[item]);
    return 0 - lw_usage(left, left * lw_class_granules(item % LW_CLASS_COUNT));
}

LW_CORE void lw_tally_usage(lw_collector collector, lw_phase phase, uint64_t usage) {
    if (usage != 0) {
        lw_fetch_add64_relaxed_device(&collector.control->tallies[phase.tally].usage, usage);
    }
}

/* An empty offer: the first lane to ask overdraws it, and refills it. */
LW_CORE void lw_cursor_reset(lw_heap_view heap, uint32_t item) {
    LW_REQUIRE(item < lw_cursor_count(heap));
    heap.cursors[item] = 0;
}

LW_CORE void lw_pool_reset(lw_pool *pool) {
    pool->failed_full = 0;
    pool->failed_too_large = 0;
    pool->region_ticket = 0;
    pool->refused_gap = 0;
    for (uint32_t hint = 0; hint < LW_RUN_HINTS; hint++) {
        pool->run_hint[hint] = 0;
    }
    for (uint32_t size_class = 0; size_class < LW_CLASS_COUNT; size_class++) {
        pool->offer_count[size_class] = 0;
        pool->offer_ticket[size_class] = 0;
        pool->class_dry[size_class] = 0;
    }
}

#endif
