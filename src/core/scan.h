/* A lane's scan of one marking item, a window of slots at a time.

   A back end opens a scan, calls lw_scan_step while `slots` is not zero, and passes every object
   that a step returns to the frontier before the phase ends. */
#ifndef LW_CORE_SCAN_H
#define LW_CORE_SCAN_H

#include <lanewise/core/frontier.h>
#include <lanewise/core/object.h>

/* A lane that scanned more than a 128-byte object alone would hold up its warp. */
#define LW_LARGE_ARRAY_SLOTS 30U
/* With this many objects in a round, memory traffic counts for more than a lane's latency. */
#define LW_WIDE_FRONTIER 65536U

/* The header shifts slots by half a granule, so a window is the upper half of one granule, kept
   in `ahead`, and the lower half of the next. Each granule is loaded once. */
typedef struct lw_scan {
    uint32_t granule;
    uint32_t slots; /* left to scan */
    lw_ref ahead[2];
    uint32_t list_steps; /* left to take */
    lw_ref kept;         /* the object that this lane goes on to */
    /* Whether the last window held a marked object. It only chooses between two ways to the same
       result, so a back end may carry it over from the lane's last scan. */
    bool contested;
} lw_scan;

LW_CORE lw_scan lw_scan_nothing(void) {
    lw_scan scan = {0, 0, {0, 0}, 0, 0, true};
    return scan;
}

/* Cut to the arena, so that a user's dangling reference cannot lead the collector out of it. */
LW_CORE uint32_t lw_scannable_slots(lw_heap_view heap, uint32_t granule, uint32_t sizes) {
    uint32_t slots = lw_object_slots(heap, granule, sizes);
    uint64_t words = (uint64_t)(heap.regions * LW_REGION_GRANULES - granule) * LW_GRANULE_WORDS;
    return slots <= words - LW_HEADER_WORDS ? slots : 0;
}

/* Opens a claimed object. A large array is set aside instead, which leaves nothing to scan. */
LW_CORE lw_scan lw_scan_object(lw_collector collector, lw_phase phase, lw_ref object,
                               uint32_t list_steps) {
    LW_REQUIRE(lw_points_into(collector.heap, object));
    uint32_t granule = lw_ref_granule(object);
    lw_granule first = lw_load_granule(lw_object_words(collector.heap, granule));
    uint32_t slots = lw_scannable_slots(collector.heap, granule, first.word[1]);
    if (slots > LW_LARGE_ARRAY_SLOTS && collector.array_capacity > 0) {
        lw_array_set_aside(collector, phase, object, slots);
        slots = 0;
    }
    lw_scan scan = {granule, slots, {first.word[2], first.word[3]}, list_steps, 0, true};
    return scan;
}

LW_CORE lw_scan lw_scan_frontier(lw_collector collector, lw_phase phase, uint32_t item) {
    return lw_scan_object(collector, phase, lw_frontier_item(collector, phase, item),
                          phase.list_steps);
}

/* Opens the lowest of the objects that lw_take_deferred gave as `bits`. */
LW_CORE lw_scan lw_scan_deferred(lw_collector collector, lw_phase phase, uint32_t word,
                                 uint32_t bits) {
    LW_REQUIRE(bits != 0);
    return lw_scan_object(collector, phase, lw_granule_ref(word * 32 + lw_lowest_bit(bits)),
                          phase.list_steps);
}

/* Opens window `window` of chunk `chunk` of the arrays that the last phase set aside. */
LW_CORE lw_scan lw_scan_chunk(lw_collector collector, lw_phase phase, uint32_t chunk,
                              uint32_t window) {
    LW_REQUIRE(window < LW_CHUNK_WINDOWS);
    lw_array_entry entry = lw_array_of_chunk(collector, phase, chunk);
    uint32_t array = lw_ref_granule(entry.array);
    uint32_t slots =
        lw_scannable_slots(collector.heap, array, lw_object_words(collector.heap, array)[1]);
    uint64_t windows_before = (uint64_t)(chunk - entry.chunks_before) * LW_CHUNK_WINDOWS + window;
    if (windows_before * LW_WINDOW >= slots) {
        return lw_scan_nothing();
    }
    uint32_t granule = array + (uint32_t)windows_before;
    lw_granule first = lw_load_granule(lw_object_words(collector.heap, granule));
    uint32_t own = lw_min(slots - (uint32_t)windows_before * LW_WINDOW, LW_WINDOW);
    lw_scan scan = {granule, own, {first.word[2], first.word[3]}, 0, 0, true};
    return scan;
}

/* Moves the scan past its next window, and returns the objects in it. */
LW_CORE lw_window lw_scan_advance(lw_collector collector, lw_scan *scan) {
    LW_REQUIRE(scan->slots > 0);
    lw_granule next = {{0, 0, 0, 0}};
    if (scan->slots > 2) {
        next = lw_load_granule(lw_object_words(collector.heap, scan->granule + 1));
    }
    lw_window window = {{scan->ahead[0], scan->ahead[1], next.word[0], next.word[1]}};
    LW_UNROLL
    for (uint32_t slot = 0; slot < LW_WINDOW; slot++) {
        window.ref[slot] = slot < scan->slots ? lw_traceable(collector, window.ref[slot]) : 0;
    }
    scan->granule++;
    scan->slots -= lw_min(scan->slots, LW_WINDOW);
    scan->ahead[0] = next.word[2];
    scan->ahead[1] = next.word[3];
    return window;
}

/* A step down a list. The objects are fetched while they are claimed, not after, and the lane
   keeps the first that it wins instead of waiting a round for it. */
LW_CORE lw_window lw_scan_list_step(lw_collector collector, lw_phase phase, lw_scan *scan,
                                    lw_window window) {
    LW_UNROLL
    for (uint32_t slot = 0; slot < LW_WINDOW; slot++) {
        if (window.ref[slot] != 0) {
            lw_prefetch(lw_object_words(collector.heap, lw_ref_granule(window.ref[slot])));
        }
    }
    lw_window won = lw_mark_claim(collector, window, false);
    LW_UNROLL
    for (uint32_t slot = 0; slot < LW_WINDOW; slot++) {
        if (scan->kept == 0) {
            scan->kept = won.ref[slot];
            won.ref[slot] = 0;
        }
    }
    if (scan->slots == 0 && scan->kept != 0) {
        if (scan->list_steps == 1) {
            lw_store_relaxed_device(&collector.control->tallies[phase.tally].flag, 1);
        }
        *scan = lw_scan_object(collector, phase, scan->kept, scan->list_steps - 1);
    }
    return won;
}

/* Scans one window, and returns the objects that the frontier must get. */
LW_CORE lw_window lw_scan_step(lw_collector collector, lw_phase phase, lw_scan *scan) {
    lw_window window = lw_scan_advance(collector, scan);
    if (scan->list_steps > 0) {
        return lw_scan_list_step(collector, phase, scan, window);
    }
    /* In a tree every look is wasted; with much sharing most atomics are. */
    lw_window won =
        lw_mark_claim(collector, window, scan->contested && phase.found >= LW_WIDE_FRONTIER);
    uint32_t held = 0;
    uint32_t lost = 0;
    LW_UNROLL
    for (uint32_t slot = 0; slot < LW_WINDOW; slot++) {
        held |= window.ref[slot];
        lost |= window.ref[slot] ^ won.ref[slot];
    }
    scan->contested = held != 0 ? lost != 0 : scan->contested;
    return won;
}

LW_CORE uint64_t lw_roots_count(lw_roots range) {
    return range.count != 0 && *range.count < range.capacity ? *range.count : range.capacity;
}

/* Claims root `index` of a range, and returns it for the frontier if this lane won it. */
LW_CORE lw_window lw_scan_root(lw_collector collector, lw_roots range, uint64_t index) {
    LW_REQUIRE(index < lw_roots_count(range));
    lw_window window = {{lw_traceable(collector, range.base[index * range.stride]), 0, 0, 0}};
    return lw_mark_claim(collector, window, false);
}

#endif
