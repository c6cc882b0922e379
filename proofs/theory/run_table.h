/* The table of free runs, as allocating lanes read it. */
#ifndef LW_PROOFS_THEORY_RUN_TABLE_H
#define LW_PROOFS_THEORY_RUN_TABLE_H

#include "tables.h"

/*@ axiomatic RunTable {
        logic integer regions_in_run{L}(lw_heap_view heap, integer run) =
            heap.runs[run + 1].free_before - heap.runs[run].free_before;

        predicate run_in_heap{L}(lw_heap_view heap, integer run) =
            allocator_tables(heap) && 0 <= run < (heap.regions + 1) / 2 &&
            0 <= regions_in_run(heap, run) <= heap.regions - heap.runs[run].first_region;

        predicate run_holds{L}(lw_heap_view heap, integer run, integer first, integer count) =
            0 <= first - heap.runs[run].first_region <= regions_in_run(heap, run) - count;
    } */

#endif
