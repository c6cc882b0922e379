/* Claiming objects. Of the lanes that race for an object exactly one wins (claimed_once), and
   that lane must see it scanned. */
#ifndef LW_CORE_CLAIM_H
#define LW_CORE_CLAIM_H

#include <lanewise/core/bits.h>
#include <lanewise/core/collector.h>

/* Slots claimed in one step. Their trips to memory overlap. */
#define LW_WINDOW 4U

typedef struct lw_window {
    lw_ref ref[LW_WINDOW];
} lw_window;

/* The mark word of `ref`, or no bits without reading it if `ref` is null. */
LW_CORE uint32_t lw_mark_peek(lw_collector collector, lw_ref ref) {
    return ref == 0 ? 0 : lw_load_relaxed_device(&collector.marks[lw_ref_granule(ref) / 32]);
}

/* Marks `ref`, unless it is null, and returns what its mark word held before. */
LW_CORE uint32_t lw_mark_set(lw_collector collector, lw_ref ref) {
    uint32_t granule = lw_ref_granule(ref);
    return ref == 0
               ? 0
               : lw_fetch_or_relaxed_device(&collector.marks[granule / 32], lw_bit_mask(granule));
}

/* `ref`, or null if `word` shows it marked. */
LW_CORE lw_ref lw_unless_marked(lw_ref ref, uint32_t word) {
    return (word & lw_bit_mask(lw_ref_granule(ref))) != 0 ? 0 : ref;
}

/* Marks the window's objects, and returns those that this lane won, with null for the rest.
   A look first is cheaper than an atomic on an object that is marked already, but adds a trip.
   No result is used before all accesses of its kind are under way. */
LW_CORE lw_window lw_mark_claim(lw_collector collector, lw_window window, bool look_first) {
    uint32_t words[LW_WINDOW];
    if (look_first) {
        LW_UNROLL
        for (uint32_t slot = 0; slot < LW_WINDOW; slot++) {
            words[slot] = lw_mark_peek(collector, window.ref[slot]);
        }
        LW_UNROLL
        for (uint32_t slot = 0; slot < LW_WINDOW; slot++) {
            window.ref[slot] = lw_unless_marked(window.ref[slot], words[slot]);
        }
    }
    LW_UNROLL
    for (uint32_t slot = 0; slot < LW_WINDOW; slot++) {
        words[slot] = lw_mark_set(collector, window.ref[slot]);
    }
    LW_UNROLL
    for (uint32_t slot = 0; slot < LW_WINDOW; slot++) {
        window.ref[slot] = lw_unless_marked(window.ref[slot], words[slot]);
    }
    return window;
}

/* `value` if it points into the heap, otherwise null: what a window may hold. */
LW_CORE lw_ref lw_traceable(lw_collector collector, lw_ref value) {
    return lw_points_into(collector.heap, value) ? value : 0;
}

#endif
