/* What the rebuild makes of the heap. */
#ifndef LW_PROOFS_THEORY_REBUILT_H
#define LW_PROOFS_THEORY_REBUILT_H

#include "run_table.h"
#include "swept.h"

// clang-format off
#define RUNS(heap) heap.runs[0 .. (heap.regions + 1) / 2], heap.pool->run_count
// clang-format on

/*@ predicate no_marks{L}(lw_collector collector) =
        \forall integer word; 0 <= word < LW_REGION_BITMAP_WORDS * collector.heap.regions ==>
            collector.marks[word] == 0;

    predicate is_free_run{L}(lw_heap_view heap, integer run) =
        \let first = heap.runs[run].first_region;
        \let end = first + regions_in_run(heap, run);
        first < end <= heap.runs[run + 1].first_region <= heap.regions &&
        heap.runs[run].taken == 0 && (first == 0 || !is_free(heap, first - 1)) &&
        \forall integer region; first <= region < end ==> is_free(heap, region);

    predicate is_run{L}(lw_heap_view heap, integer run) = 0 <= run < heap.pool->run_count;

    predicate runs_are_free{L}(lw_heap_view heap) =
        heap.pool->run_count <= (heap.regions + 1) / 2 && heap.runs[0].free_before == 0 &&
        \forall integer run; is_run(heap, run) ==> is_free_run(heap, run);

    predicate free_are_in_runs{L}(lw_heap_view heap) =
        \forall integer region; 0 <= region && is_free(heap, region) ==>
            \exists integer run; is_run(heap, run) && run_holds(heap, run, region, 1); */

#endif
