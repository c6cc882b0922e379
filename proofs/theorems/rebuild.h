/* The rebuild clears the marks and makes runs of the free regions, in any order of its items. */
#ifndef LW_PROOFS_THEOREMS_REBUILD_H
#define LW_PROOFS_THEOREMS_REBUILD_H

#include "../port/registers.h"
#include "../theory/rebuilt.h"
#include "../theory/run_planner.h"

#define REBUILD_GHOSTS run_plan, prefix_sums

/*@ requires collector_tables(collector);
    assigns WHOLE_BITMAP(collector.heap, collector.marks);
    ensures no_marks(collector); */
void clear_all_marks(lw_collector collector) {
    uint32_t items = lw_mark_granules(collector);
    uint64_t order = any_order(items);
    /*@ loop invariant turn <= items;
        loop invariant \forall integer word; 0 <= word < LW_GRANULE_WORDS * items ==>
            turn_of(order, items, word / LW_GRANULE_WORDS) < turn ==> collector.marks[word] == 0;
        loop assigns turn, WHOLE_BITMAP(collector.heap, collector.marks);
        loop variant items - turn; */
    for (uint32_t turn = 0; turn < items; turn++) {
        lw_marks_clear(collector, (uint32_t)item_at(order, items, turn));
    }
}

/* The back end's exclusive prefix sum. */
/*@ requires rebuilding(collector);
    assigns prefix_sums;
    ensures \result == packed_counts(run_plan.end);
    ensures \forall integer group; 0 <= group < region_groups(collector.heap) ==>
        prefix_sums.before[group] == packed_counts(32 * group); */
uint64_t sum_groups(lw_collector collector) {
    uint32_t groups = lw_region_groups(collector);
    uint64_t total = 0;
    /*@ loop invariant group <= groups && total == packed_counts(32 * group);
        loop invariant \forall integer done; 0 <= done < group ==>
            prefix_sums.before[done] == packed_counts(32 * done);
        loop assigns group, total, prefix_sums;
        loop variant groups - group; */
    for (uint32_t group = 0; group < groups; group++) {
        /*@ ghost prefix_sums.before[group] = total; */
        /*@ assert is_index(32 * group + 32); */
        total += lw_runs_count(collector, group);
    }
    return total;
}

/*@ requires rebuilding(collector) && plan_has_runs(run_plan.end);
    requires plan_is_closed(collector.heap, run_plan.end);
    assigns RUNS(collector.heap), prefix_sums;
    ensures counts: collector.heap.pool->run_count == runs_below(run_plan.end);
    ensures placed: \forall integer run;
        is_run_number(run) && run <= runs_below(run_plan.end) ==>
        as_planned(collector.heap, run); */
void place_all_runs(lw_collector collector) {
    uint64_t total = sum_groups(collector);
    uint32_t groups = lw_region_groups(collector);
    uint64_t order = any_order(groups);
    /*@ assert \forall integer run;
            is_run_number(run) && run < runs_below(run_plan.end) ==>
            \let first = run_plan.first_region[run];
            in_order(32 * (first / 32), first) && in_order(first + 1, 32 * (first / 32) + 32); */
    /*@ assert own_group: \forall integer run;
            is_run_number(run) && run < runs_below(run_plan.end) ==>
            \let group = run_plan.first_region[run] / 32;
            0 <= group < groups && is_run_of_group(run, group); */
    /*@ loop invariant turn <= groups;
        loop invariant placed: \forall integer run;
            is_run_number(run) && run < runs_below(run_plan.end) ==>
            turn_of(order, groups, run_plan.first_region[run] / 32) < turn ==>
            as_planned(collector.heap, run);
        loop assigns turn, collector.heap.runs[0 .. (collector.heap.regions + 1) / 2];
        loop variant groups - turn; */
    for (uint32_t turn = 0; turn < groups; turn++) {
        uint32_t group = (uint32_t)item_at(order, groups, turn);
        /*@ assert is_index(32 * group) && is_index(32 * group + 32); */
        lw_runs_place(collector, group, kept_prefix_sum(group));
    }
    /*@ assert is_index(run_plan.end); */
    lw_runs_close(collector, total);
}

/*@ requires collector_tables(collector) && free_regions_exact(collector);
    assigns WHOLE_BITMAP(collector.heap, collector.marks), RUNS(collector.heap), REBUILD_GHOSTS;
    ensures marks_clear: no_marks(collector);
    ensures runs_are_free: runs_are_free(collector.heap);
    ensures free_are_in_runs: free_are_in_runs(collector.heap); */
void theorem_rebuild(lw_collector collector) {
    /*@ ghost plan_runs(collector.heap); */
    /*@ assert plan_follows(collector); */
    clear_all_marks(collector);
    place_all_runs(collector);
    /*@ assert lists: plan_lists_free(collector.heap, run_plan.end); */
    /*@ assert runs: \forall integer run; is_run(collector.heap, run) ==>
            is_run_number(run) && as_planned(collector.heap, run) &&
            is_run_number(run + 1) && as_planned(collector.heap, run + 1); */
    /*@ assert first_run: as_planned(collector.heap, 0); */
    /*@ assert planned: \forall integer region; 0 <= region && is_free(collector.heap, region) ==>
            is_region(region) && planned_free(region) && is_in_planned_run(region); */
    /*@ assert covers: \forall integer region; 0 <= region && is_free(collector.heap, region) ==>
            is_run(collector.heap, runs_below(region + 1) - 1) &&
            run_holds(collector.heap, runs_below(region + 1) - 1, region, 1); */
}

#endif
