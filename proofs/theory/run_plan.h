/* The table of runs that one pass over the regions gives. The rebuild is proved to write the same,
   a group at a time. Ghost tables stand in for recursive counts, which would slow every goal. */
#ifndef LW_PROOFS_THEORY_RUN_PLAN_H
#define LW_PROOFS_THEORY_RUN_PLAN_H

#include "lowest_bit.h"
#include "swept.h"

#define PLAN_ROOM (LW_MAX_REGIONS + 2)

/*@ ghost struct {
        uint32_t end; // of the last group
        bool is_free[PLAN_ROOM];
        uint32_t runs_below[PLAN_ROOM];
        uint32_t free_below[PLAN_ROOM];
        uint32_t first_region[PLAN_ROOM];
        uint32_t free_before[PLAN_ROOM];
    } run_plan; */

/* What a back end's scan gives each group. */
/*@ ghost struct { uint64_t before[PLAN_ROOM / 32]; } prefix_sums; */

/* These guards do not depend on the plan, so they trigger a fact about an earlier state of it too.
   They have three names so that no fact brings up its own trigger. */
/*@ predicate is_index(integer index) = 0 <= index;

    predicate is_region(integer region) = 0 <= region;

    predicate is_run_number(integer run) = 0 <= run;

    predicate in_order(integer low, integer high) = is_index(low) && low <= high; */

/*@ predicate planned_free{L}(integer region) = run_plan.is_free[region] != 0;

    predicate starts_run{L}(integer region) =
        planned_free(region) && (region == 0 || !planned_free(region - 1));

    logic integer runs_below{L}(integer region) = run_plan.runs_below[region];

    logic integer free_below{L}(integer region) = run_plan.free_below[region];

    logic integer packed_counts{L}(integer region) =
        runs_below(region) * 0x100000000 + free_below(region);

    predicate is_counted{L}(integer region) =
        \let run = runs_below(region);
        (planned_free(region) ? free_below(region + 1) == free_below(region) + 1
                              : free_below(region + 1) == free_below(region)) &&
        (starts_run(region) ? runs_below(region + 1) == run + 1 &&
                              run_plan.first_region[run] == region &&
                              run_plan.free_before[run] == free_below(region)
                            : runs_below(region + 1) == run);

    predicate counted_below{L}(integer end) =
        runs_below(0) == 0 && free_below(0) == 0 &&
        (\forall integer region; is_region(region) && region < end ==> is_counted(region)) &&
        (\forall integer region; is_index(region) && region <= end ==>
            0 <= free_below(region) <= region && 0 <= runs_below(region) <= runs_below(end)) &&
        (\forall integer low, high; in_order(low, high) && high <= end ==>
            runs_below(low) <= runs_below(high));

    predicate plan_fits{L}(lw_heap_view heap) =
        run_plan.end == 32 * region_groups(heap) && counted_below(run_plan.end) &&
        2 * runs_below(run_plan.end) <= heap.regions + 1;

    predicate plan_follows{L}(lw_collector collector) =
        \forall integer region; 0 <= region < 32 * region_groups(collector.heap) ==>
            (has_bit(collector.free_regions, region) <==> planned_free(region));

    predicate rebuilding{L}(lw_collector collector) =
        collector_tables(collector) && plan_fits(collector.heap) && plan_follows(collector);

    predicate lists_starts{L}(integer bits, integer group, integer first) =
        \forall integer position; 0 <= position < 32 ==>
            (bit(bits, position) <==> first <= position && starts_run(32 * group + position));

    predicate lists_free{L}(integer bits, integer group, integer end) =
        \forall integer position; 0 <= position < 32 ==>
            (bit(bits, position) <==> position < end && planned_free(32 * group + position));

    predicate is_run_of_group{L}(integer run, integer group) =
        runs_below(32 * group) <= run < runs_below(32 * group + 32);

    predicate as_planned{L}(lw_heap_view heap, integer run) =
        heap.runs[run].first_region == run_plan.first_region[run] &&
        heap.runs[run].free_before == run_plan.free_before[run] && heap.runs[run].taken == 0; */

/*@ ghost
    /@ requires counted_below(run_plan.end) && 32 * group + 32 <= run_plan.end && end <= 32;
       assigns \nothing;
       ensures \forall integer bits; lists_starts(bits, group, 0) ==>
           bits_below(bits, 32) == runs_below(32 * group + 32) - runs_below(32 * group);
       ensures \forall integer bits; lists_free(bits, group, end) ==>
           bits_below(bits, 32) == free_below(32 * group + end) - free_below(32 * group); @/
    void counts_are_popcounts(uint32_t group, uint32_t end) {
        /@ loop invariant done <= 32;
           loop invariant \forall integer bits; lists_starts(bits, group, 0) ==>
               bits_below(bits, done) == runs_below(32 * group + done) - runs_below(32 * group);
           loop invariant \forall integer bits; lists_free(bits, group, end) ==>
               bits_below(bits, done) ==
                   free_below(32 * group + \min(done, end)) - free_below(32 * group);
           loop assigns done;
           loop variant 32 - done; @/
        for (uint32_t done = 0; done < 32; done++) {
            /@ assert is_counted(32 * group + done); @/
            /@ assert \forall integer bits; bit(bits, done)
                   ? bits_below(bits, done + 1) == bits_below(bits, done) + 1
                   : bits_below(bits, done + 1) == bits_below(bits, done); @/
        }
    } */

/*@ ghost
    /@ requires counted_below(run_plan.end) && 32 * group + 32 <= run_plan.end;
       requires first <= end <= 32 && lists_starts(starts, group, first);
       requires \forall integer position; 0 <= position < end ==> !bit(starts, position);
       assigns \nothing;
       ensures runs_below(32 * group + end) == runs_below(32 * group + first); @/
    void no_run_between(uint32_t starts, uint32_t group, uint32_t first, uint32_t end) {
        /@ loop invariant first <= done <= end;
           loop invariant runs_below(32 * group + done) == runs_below(32 * group + first);
           loop assigns done;
           loop variant end - done; @/
        for (uint32_t done = first; done < end; done++) {
            /@ assert is_counted(32 * group + done) && !bit(starts, done); @/
        }
    } */

#endif
