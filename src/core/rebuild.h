/* After the sweep: gathering free regions into runs, in address order, and clearing the marks.
   A back end sums lw_runs_count over the groups before each, and passes that to lw_runs_place. */
#ifndef LW_CORE_REBUILD_H
#define LW_CORE_REBUILD_H

#include <lanewise/core/collector.h>

#define LW_ONE_RUN ((uint64_t)0x100000000U)

/*@ requires in_range: collector.heap.regions <= LW_MAX_REGIONS;
    assigns \nothing;
    ensures exact: \result == region_groups(collector.heap); */
LW_CORE uint32_t lw_region_groups(lw_collector collector) {
    return (collector.heap.regions + 31) / 32;
}

/* The regions of a group at which a run starts. */
LW_CORE uint32_t lw_run_starts(lw_collector collector, uint32_t group) {
    LW_REQUIRE(group < lw_region_groups(collector));
    uint32_t free_bits = collector.free_regions[group];
    uint32_t carried = group > 0 ? collector.free_regions[group - 1] >> 31 : 0;
    return free_bits & ~((free_bits << 1) | carried);
}

/* A group's runs, times LW_ONE_RUN, plus its free regions. */
LW_CORE uint64_t lw_runs_count(lw_collector collector, uint32_t group) {
    return lw_popcount(lw_run_starts(collector, group)) * LW_ONE_RUN +
           lw_popcount(collector.free_regions[group]);
}

LW_CORE void lw_runs_place(lw_collector collector, uint32_t group, uint64_t before) {
    uint32_t free_bits = collector.free_regions[group];
    uint64_t index = before / LW_ONE_RUN;
    for (uint32_t starts = lw_run_starts(collector, group); starts != 0; starts &= starts - 1) {
        uint32_t bit = lw_lowest_bit(starts);
        uint32_t free_before =
            (uint32_t)(before % LW_ONE_RUN) + lw_popcount(free_bits & ((1U << bit) - 1));
        lw_run run = {group * 32 + bit, free_before, 0};
        collector.heap.runs[index++] = run;
    }
}

/* Ends the table, given the sum over all groups. */
LW_CORE void lw_runs_close(lw_collector collector, uint64_t total) {
    lw_run end = {collector.heap.regions, (uint32_t)(total % LW_ONE_RUN), 0};
    collector.heap.runs[total / LW_ONE_RUN] = end;
    collector.heap.pool->run_count = (uint32_t)(total / LW_ONE_RUN);
}

/* Marks outlive the sweep because each region of a large object reads the first one's. */
LW_CORE uint32_t lw_mark_granules(lw_collector collector) {
    return lw_bitmap_words(collector) / LW_GRANULE_WORDS;
}

LW_CORE void lw_marks_clear(lw_collector collector, uint32_t item) {
    LW_REQUIRE(item < lw_mark_granules(collector));
    lw_granule clear = {{0, 0, 0, 0}};
    lw_store_granule(collector.marks + (uint64_t)item * LW_GRANULE_WORDS, clear);
}

#endif
