/* A collection between two spells of allocation. Any of the objects may survive it. Lane 0 marks
   alone, since the marking model explores those races. For lanes.c. */
#ifndef MODELS_ALLOCATION_COLLECTION_H
#define MODELS_ALLOCATION_COLLECTION_H

#include "allocation/allocation.h"
#include "support/fixed_items.h"

static inline void choose_roots(void) {
    uint32_t count = 0;
    for (candidate next = {0}; lane_observe(observe_candidate, &next), next.ref != 0;) {
        next.kept = next.pinned || lane_choose(2) == 0;
        if (next.kept) {
            world.roots[count++] = next.ref;
        }
    }
    *world.root_count = count;
}

static inline void mark_roots(const lw_phase *phase) {
    const lw_roots *range = world.collector.control->root_ranges;
    for (uint64_t index = 0; index < lw_roots_count(*range); index++) {
        lw_ref won = lw_scan_root(world.collector, *range, index).ref[0];
        if (won != 0) {
            lw_frontier_place(world.collector, *phase,
                              lw_frontier_reserve(world.collector, *phase, 1), won);
        }
    }
}

/* The objects have no slots, so opening them is all there is to a round. */
static inline void lead(const lw_phase *phase, lw_phase_kind last) {
    turn begun = {*phase, last};
    lane_observe(observe_turn, &begun);
    lw_phase_lead(world.collector, *phase, last, 0);
    if (phase->kind == LW_PHASE_ROOTS) {
        choose_roots();
        mark_roots(phase);
    }
    for (uint32_t item = 0; item < phase->frontier; item++) {
        lw_scan_frontier(world.collector, *phase, item);
    }
}

static inline void next_phase(lw_phase *phase, uint64_t min_free_bytes) {
    *phase = lw_phase_next(world.collector, *phase, min_free_bytes);
}

/* One kernel. Returns whether the survey led to a collection. */
static inline bool collect(uint32_t number, uint64_t min_free_bytes) {
    lw_phase phase = lw_phase_first(world.collector);
    for (lw_phase_kind last = phase.kind;; last = phase.kind, next_phase(&phase, min_free_bytes)) {
        if (number == 0) {
            lead(&phase, last);
        }
        cover_fixed_items(&world.collector, &phase, (seat){number, world.lanes});
        lane_barrier();
        if (phase.kind == LW_PHASE_DONE) {
            return last != LW_PHASE_SURVEY;
        }
    }
}

/* First as lw_collect_if_needed does and then, if that saw no need, as lw_collect does. */
static inline void collect_in_turn(uint32_t number) {
    lane_barrier();
    if (!collect(number, 0)) {
        collect(number, LW_COLLECT_ALWAYS);
    }
}

#endif
