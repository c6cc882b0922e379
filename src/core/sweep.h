/* The sweep. It reads marks and writes the allocator's tables, and never touches an object:
   afterwards a cell is vacant exactly if it is unmarked (sweep_exact). */
#ifndef LW_CORE_SWEEP_H
#define LW_CORE_SWEEP_H

#include <lanewise/core/collector.h>
#include <lanewise/core/cursor.h>

/* What the sweep made of a region. */
typedef struct lw_swept {
    uint64_t usage; /* lw_usage of its survivors */
    uint32_t offer; /* 0 unless it has both survivors and vacancies */
    bool is_free;
} lw_swept;

/* Sweeps word `word` of a region of class `size_class`, and returns its survivors. */
LW_CORE uint32_t lw_sweep_word(lw_collector collector, uint32_t region, uint32_t size_class,
                               uint32_t word) {
    uint32_t index = region * LW_REGION_BITMAP_WORDS + word;
    uint32_t marks = collector.marks[index];
    uint32_t starts = lw_class_starts(size_class, word);
    collector.heap.vacant[index] = starts & ~marks;
    return lw_popcount(starts & marks);
}

/* lw_sweep_word over a whole region, for a lane that has it alone. */
LW_CORE uint32_t lw_sweep_words(lw_collector collector, uint32_t region, uint32_t use) {
    uint32_t survivors = 0;
    for (uint32_t word = 0; lw_use_is_class(use) && word < LW_REGION_BITMAP_WORDS; word++) {
        survivors += lw_sweep_word(collector, region, use - LW_USE_CLASS, word);
    }
    return survivors;
}

/* Settles a region whose words have been swept. `survivors` is their sum, if it has cells. */
LW_CORE lw_swept lw_sweep_region(lw_collector collector, uint32_t region, uint32_t use,
                                 uint32_t survivors) {
    lw_swept swept = {0, 0, true};
    if (use >= LW_USE_LARGE) {
        uint32_t first = use - LW_USE_LARGE;
        if (lw_bit_test(collector.marks, first * LW_REGION_GRANULES + 1)) {
            swept.usage = lw_usage(region == first ? 1 : 0, LW_REGION_GRANULES);
            swept.is_free = false;
        }
    } else if (use != LW_USE_FREE && survivors > 0) {
        uint32_t vacancies = lw_class_cells(use - LW_USE_CLASS) - survivors;
        swept.usage = lw_usage(survivors, survivors * lw_class_granules(use - LW_USE_CLASS));
        swept.offer = vacancies > 0 ? lw_offer(region, vacancies) : 0;
        swept.is_free = false;
    }
    if (swept.is_free && use != LW_USE_FREE) {
        collector.heap.region_use[region] = LW_USE_FREE;
    }
    return swept;
}

/* Returns the first of `total` places among a class's offers, for lw_offer_place. */
LW_CORE uint32_t lw_offers_reserve(lw_collector collector, uint32_t size_class, uint32_t total) {
    return lw_fetch_add_relaxed_device(&collector.heap.pool->offer_count[size_class], total);
}

LW_CORE void lw_offer_place(lw_collector collector, uint32_t size_class, uint32_t place,
                            uint32_t offer) {
    collector.heap.offers[(uint64_t)size_class * collector.heap.regions + place] = offer;
}

/* Records which of regions 32 * group onwards are free. Bits past the heap must be clear. */
LW_CORE void lw_sweep_group(lw_collector collector, uint32_t group, uint32_t free_bits) {
    collector.free_regions[group] = free_bits;
}

#endif
