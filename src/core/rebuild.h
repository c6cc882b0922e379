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
/*@ requires rebuilding(collector) && group < region_groups(collector.heap);
    assigns \nothing;
    ensures exact: lists_starts(\result, group, 0);
    ensures free_bits: lists_free(collector.free_regions[group], group, 32); */
LW_CORE uint32_t lw_run_starts(lw_collector collector, uint32_t group) {
    LW_REQUIRE(group < lw_region_groups(collector));
    uint32_t free_bits = collector.free_regions[group];
    uint32_t carried = group > 0 ? collector.free_regions[group - 1] >> 31 : 0;
    /*@ assert \forall integer position; 0 <= position < 32 ==>
            (bit(free_bits, position) <==>
             has_bit(collector.free_regions, 32 * group + position)); */
    /*@ assert lists_free(free_bits, group, 32); */
    /*@ assert group > 0 ==> carried == top_bit(collector.free_regions[group - 1]) &&
            (bit(carried, 0) <==> has_bit(collector.free_regions, 32 * group - 1)); */
    return free_bits & ~((free_bits << 1) | carried);
}

/* A group's runs, times LW_ONE_RUN, plus its free regions. */
/*@ requires rebuilding(collector) && group < region_groups(collector.heap);
    assigns \nothing;
    ensures counts: \result == packed_counts(32 * group + 32) - packed_counts(32 * group); */
LW_CORE uint64_t lw_runs_count(lw_collector collector, uint32_t group) {
    /*@ ghost counts_are_popcounts(group, 32); */
    return lw_popcount(lw_run_starts(collector, group)) * LW_ONE_RUN +
           lw_popcount(collector.free_regions[group]);
}

/*@ requires rebuilding(collector) && group < region_groups(collector.heap);
    requires prefix_sum: before == packed_counts(32 * group);
    assigns collector.heap.runs[runs_below(32 * group) .. runs_below(32 * group + 32) - 1];
    ensures placed: \forall integer run; is_run_of_group(run, group) ==>
        as_planned(collector.heap, run); */
LW_CORE void lw_runs_place(lw_collector collector, uint32_t group, uint64_t before) {
    uint32_t free_bits = collector.free_regions[group];
    uint64_t index = before / LW_ONE_RUN;
    /*@ ghost uint32_t done = 0; */
    /*@ loop invariant done <= 32 && index == runs_below(32 * group + done);
        loop invariant waiting: lists_starts(starts, group, done);
        loop invariant placed: \forall integer run; is_run_of_group(run, group) ==> run < index ==>
            as_planned(collector.heap, run);
        loop assigns starts, index, done,
            collector.heap.runs[runs_below(32 * group) .. runs_below(32 * group + 32) - 1];
        loop variant 32 - done; */
    for (uint32_t starts = lw_run_starts(collector, group); starts != 0; starts &= starts - 1) {
        uint32_t bit = lw_lowest_bit(starts);
        /*@ ghost no_run_between(starts, group, done, bit); */
        /*@ ghost counts_are_popcounts(group, bit); */
        /*@ ghost lowest_is_cleared(starts, bit); */
        /*@ assert is_counted(32 * group + bit) && in_order(32 * group, 32 * group + bit) &&
                in_order(32 * group + bit + 1, 32 * group + 32); */
        /*@ assert is_run_of_group(index, group); */
        /*@ assert lists_free(free_bits & mask_below(bit), group, bit); */
        uint32_t free_before =
            (uint32_t)(before % LW_ONE_RUN) + lw_popcount(free_bits & ((1U << bit) - 1));
        lw_run run = {group * 32 + bit, free_before, 0};
        /*@ assert run.first_region == run_plan.first_region[index] &&
                run.free_before == run_plan.free_before[index]; */
        collector.heap.runs[index++] = run;
        /*@ ghost done = bit + 1; */
    }
    /*@ ghost no_run_between(0, group, done, 32); */
}

/* Ends the table, given the sum over all groups. */
/*@ requires collector_tables(collector);
    requires has_room: total / LW_ONE_RUN <= (collector.heap.regions + 1) / 2;
    assigns collector.heap.runs[total / LW_ONE_RUN], collector.heap.pool->run_count;
    ensures counts: collector.heap.pool->run_count == total / LW_ONE_RUN;
    ensures closes: \let end = collector.heap.runs + total / LW_ONE_RUN;
        end->first_region == collector.heap.regions && end->free_before == total % LW_ONE_RUN &&
        end->taken == 0; */
LW_CORE void lw_runs_close(lw_collector collector, uint64_t total) {
    lw_run end = {collector.heap.regions, (uint32_t)(total % LW_ONE_RUN), 0};
    collector.heap.runs[total / LW_ONE_RUN] = end;
    collector.heap.pool->run_count = (uint32_t)(total / LW_ONE_RUN);
}

/* Marks outlive the sweep because each region of a large object reads the first one's. */
/*@ requires in_range: collector.heap.regions <= LW_MAX_REGIONS;
    assigns \nothing;
    ensures exact:
        LW_GRANULE_WORDS * \result == LW_REGION_BITMAP_WORDS * collector.heap.regions; */
LW_CORE uint32_t lw_mark_granules(lw_collector collector) {
    return lw_bitmap_words(collector) / LW_GRANULE_WORDS;
}

/*@ requires valid_bitmap(collector.heap, collector.marks);
    requires in_range: LW_GRANULE_WORDS * item < LW_REGION_BITMAP_WORDS * collector.heap.regions;
    assigns collector.marks[4 * item .. 4 * item + 3];
    ensures cleared: \forall integer word; 4 * item <= word < 4 * item + 4 ==>
        collector.marks[word] == 0; */
LW_CORE void lw_marks_clear(lw_collector collector, uint32_t item) {
    LW_REQUIRE(item < lw_mark_granules(collector));
    lw_granule clear = {{0, 0, 0, 0}};
    lw_store_granule(collector.marks + (uint64_t)item * LW_GRANULE_WORDS, clear);
}

#endif
