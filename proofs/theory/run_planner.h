/* Makes the plan of run_plan.h, and shows that its runs are the free regions. */
#ifndef LW_PROOFS_THEORY_RUN_PLANNER_H
#define LW_PROOFS_THEORY_RUN_PLANNER_H

#include "run_plan.h"

/* While the plan grows, the entry after its last run closes it. */
/*@ logic integer planned_end{L}(integer run) =
        run_plan.first_region[run] + run_plan.free_before[run + 1] - run_plan.free_before[run];

    predicate is_planned_run{L}(integer run, integer end) =
        \let first = run_plan.first_region[run];
        0 <= first < planned_end(run) <= end && starts_run(first) &&
        planned_end(run) <= run_plan.first_region[run + 1] &&
        runs_below(first) == run && runs_below(first + 1) == run + 1 &&
        \forall integer region; is_index(region) && first <= region < planned_end(run) ==>
            planned_free(region);

    predicate is_in_planned_run{L}(integer region) =
        \let run = runs_below(region + 1) - 1;
        planned_free(region) ==>
            0 <= run && run_plan.first_region[run] <= region < planned_end(run);

    predicate plan_is_closed{L}(lw_heap_view heap, integer end) =
        run_plan.free_before[0] == 0 && run_plan.first_region[runs_below(end)] == heap.regions &&
        run_plan.free_before[runs_below(end)] == free_below(end);

    predicate plan_lists_free{L}(lw_heap_view heap, integer end) =
        \forall integer region; 0 <= region < end ==>
            (planned_free(region) <==> is_free(heap, region));

    predicate plan_has_runs{L}(integer end) =
        \forall integer run; is_run_number(run) && run < runs_below(end) ==>
            is_planned_run(run, end);

    predicate plan_covers{L}(integer end) =
        \forall integer region; is_region(region) && region < end ==> is_in_planned_run(region); */

/*@ ghost
    /@ requires allocator_tables(heap);
       assigns run_plan;
       ensures plan_fits(heap) && plan_is_closed(heap, run_plan.end);
       ensures plan_lists_free(heap, run_plan.end);
       ensures plan_has_runs(run_plan.end) && plan_covers(run_plan.end); @/
    void plan_runs(lw_heap_view heap) {
        uint32_t end = (heap.regions + 31) / 32 * 32;
        uint32_t runs = 0;
        uint32_t free_regions = 0;
        bool in_run = false;
        run_plan.end = end;
        run_plan.runs_below[0] = 0;
        run_plan.free_below[0] = 0;
        run_plan.first_region[0] = heap.regions;
        run_plan.free_before[0] = 0;
        /@ loop invariant next <= end == run_plan.end;
           loop invariant runs == runs_below(next) && free_regions == free_below(next);
           loop invariant in_run != 0 <==> next > 0 && planned_free(next - 1);
           loop invariant room: 2 * runs <= next + (in_run != 0 ? 1 : 0) &&
               2 * runs <= heap.regions + 1;
           loop invariant last: in_run != 0 ==> runs > 0 && planned_end(runs - 1) == next;
           loop invariant closed: plan_is_closed(heap, next);
           loop invariant lists: plan_lists_free(heap, next);
           loop invariant counted: counted_below(next);
           loop invariant runs: plan_has_runs(next);
           loop invariant covers: plan_covers(next);
           loop assigns next, runs, free_regions, in_run, run_plan;
           loop variant end - next; @/
        for (uint32_t next = 0; next < end; next++) {
            bool is_free = next < heap.regions && heap.region_use[next] == LW_USE_FREE;
            /@ assert is_index(next) && (runs > 0 ==> is_run_number(runs - 1)); @/
            if (is_free && !in_run) {
                run_plan.first_region[runs++] = next;
                run_plan.first_region[runs] = heap.regions;
            }
            free_regions += is_free;
            in_run = is_free;
            run_plan.free_before[runs] = free_regions;
            run_plan.is_free[next] = is_free;
            run_plan.runs_below[next + 1] = runs;
            run_plan.free_below[next + 1] = free_regions;
            /@ assert is_in_planned_run(next); @/
            /@ assert runs_grow: \forall integer run; 0 <= run < \at(runs, LoopCurrent) ==>
                   planned_end(run) >= planned_end{LoopCurrent}(run); @/
        }
    } */

#endif
