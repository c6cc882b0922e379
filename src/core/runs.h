/* Taking free regions from the runs that the last sweep found. */
#ifndef LW_CORE_RUNS_H
#define LW_CORE_RUNS_H

#include <lanewise/core/heap_view.h>

#define LW_NO_REGION LW_MAX_REGIONS

/*@ requires run_in_heap(heap, run);
    assigns \nothing;
    ensures exact: \result == regions_in_run(heap, run); */
LW_CORE uint32_t lw_run_length(lw_heap_view heap, uint32_t run) {
    return heap.runs[run + 1].free_before - heap.runs[run].free_before;
}

/* A run's `taken`, last seen as `seen`, once no repair is pending. */
/*@ requires run_in_heap(heap, run);
    terminates \false;
    assigns heap.runs[run].taken;
    ensures settled: \result <= regions_in_run(heap, run); */
LW_CORE uint32_t lw_run_settle(lw_heap_view heap, uint32_t run, uint64_t seen) {
    /*@ loop assigns seen, heap.runs[run].taken; */
    while (seen > lw_run_length(heap, run)) {
        seen = lw_await_change64_relaxed_device(&heap.runs[run].taken, seen);
    }
    return (uint32_t)seen;
}

/* Takes `count` adjacent regions from a run, or finds that it has fewer left.

   An addition never has to be retried for contention, as a compare-and-swap would. Exactly one
   lane crosses the run's end, and all after it get nothing until it has put `taken` back. */
/*@ requires run_in_heap(heap, run);
    terminates \false;
    assigns heap.runs[run].taken;
    ensures within_run: \result == LW_NO_REGION || run_holds(heap, run, \result, count); */
LW_CORE uint32_t lw_run_take(lw_heap_view heap, uint32_t run, uint32_t count) {
    uint32_t length = lw_run_length(heap, run);
    uint64_t *taken = &heap.runs[run].taken;
    /*@ loop assigns heap.runs[run].taken; */
    for (;;) {
        uint64_t seen = lw_fetch_add64_relaxed_device(taken, count);
        if (seen <= length) {
            if (seen + count <= length) {
                return heap.runs[run].first_region + (uint32_t)seen;
            }
            lw_store64_relaxed_device(taken, seen);
            return LW_NO_REGION;
        }
        if (lw_run_settle(heap, run, seen + count) + count > length) {
            return LW_NO_REGION;
        }
    }
}

/* The run that holds the free region of rank `ticket`. */
/*@ requires allocator_tables(heap) && heap.pool->run_count <= (heap.regions + 1) / 2;
    requires is_ticket:
        heap.runs[0].free_before <= ticket < heap.runs[heap.pool->run_count].free_before;
    assigns \nothing;
    ensures in_bounds: \result < heap.pool->run_count;
    ensures right_run:
        heap.runs[\result].free_before <= ticket < heap.runs[\result + 1].free_before; */
LW_CORE uint32_t lw_run_of_ticket(lw_heap_view heap, uint32_t ticket) {
    uint32_t low = 0;
    uint32_t high = heap.pool->run_count;
    /*@ loop invariant low < high <= heap.pool->run_count;
        loop invariant between: heap.runs[low].free_before <= ticket < heap.runs[high].free_before;
        loop assigns low, high;
        loop variant high - low; */
    while (high - low > 1) {
        uint32_t middle = low + (high - low) / 2;
        if (heap.runs[middle].free_before <= ticket) {
            low = middle;
        } else {
            high = middle;
        }
    }
    return low;
}

/* Tickets send each run as many lanes as it has regions, so that short runs draw no crowd. */
LW_CORE uint32_t lw_take_one_region(lw_heap_view heap) {
    uint32_t tickets = heap.runs[heap.pool->run_count].free_before;
    for (;;) {
        uint32_t ticket = lw_fetch_add_relaxed_device(&heap.pool->region_ticket, 1);
        if (ticket >= tickets) {
            return LW_NO_REGION;
        }
        uint32_t run = lw_run_of_ticket(heap, ticket);
        uint32_t region = lw_run_take(heap, run, 1);
        if (region != LW_NO_REGION) {
            return region;
        }
        /* Longer requests used the run up, so its other tickets are worthless too. */
        lw_fetch_max_relaxed_device(&heap.pool->region_ticket, heap.runs[run + 1].free_before);
    }
}

/* First fit by address, for `count` of 2 to the heap's regions. Runs only shrink between
   collections, so what one search learns stays true for the next. */
LW_CORE uint32_t lw_take_adjacent_regions(lw_heap_view heap, uint32_t count) {
    if (lw_load_relaxed_device(&heap.pool->refused_gap) > heap.regions - count) {
        return LW_NO_REGION;
    }
    uint32_t hinted = lw_min(count, LW_RUN_HINTS);
    uint32_t *hint = &heap.pool->run_hint[hinted - 1];
    uint32_t start = lw_load_relaxed_device(hint);
    uint32_t too_short = start; /* no run before this one has `hinted` regions left */
    uint32_t region = LW_NO_REGION;
    for (uint32_t run = start; run < heap.pool->run_count && region == LW_NO_REGION; run++) {
        uint32_t left = lw_run_length(heap, run);
        if (left >= hinted) {
            left -= lw_run_settle(heap, run, lw_load64_relaxed_device(&heap.runs[run].taken));
        }
        if (left >= count) {
            region = lw_run_take(heap, run, count);
        } else if (left < hinted && too_short == run) {
            too_short++;
        }
    }
    if (too_short > start) {
        lw_fetch_max_relaxed_device(hint, too_short);
    }
    if (region == LW_NO_REGION) {
        lw_fetch_max_relaxed_device(&heap.pool->refused_gap, heap.regions - count + 1);
    }
    return region;
}

#endif
