/* What holds when each phase of a collection begins. */
#ifndef LW_PROOFS_THEORY_COLLECTION_H
#define LW_PROOFS_THEORY_COLLECTION_H

#include "../port/barrier.h"
#include "phases.h"
#include "reachable.h"
#include "rebuilt.h"
#include "swept.h"

/* A symbol without axioms, for what each region was used for when the collection began. */
/*@ axiomatic Uses {
        logic integer first_use(integer region);
    }

    predicate uses_kept{L}(lw_heap_view heap) =
        \forall integer region; 0 <= region < heap.regions ==>
            use_of(heap, region) == first_use(region) < LW_USE_LARGE + heap.regions;

    predicate was_cell(integer granule) =
        \let use = first_use(granule / LW_REGION_GRANULES);
        is_class_use(use) && starts_cell(USE_STRIDE(use), granule % LW_REGION_GRANULES);

    predicate is_live(integer granule) = live(2 * granule + 2);

    predicate holds_live(integer region) =
        \let use = first_use(region);
        use >= LW_USE_LARGE ? is_live((use - LW_USE_LARGE) * LW_REGION_GRANULES + 1) :
            \exists integer granule; 0 <= granule && granule / LW_REGION_GRANULES == region &&
                was_cell(granule) && is_live(granule);

    predicate marked_is_reachable{L}(lw_collector collector) =
        \forall integer granule; 0 <= granule < graph_granules ==>
            (has_bit(collector.marks, granule) <==> is_live(granule));

    predicate garbage_is_vacant{L}(lw_heap_view heap) =
        \forall integer granule; 0 <= granule < graph_granules ==>
            is_class_use(first_use(granule / LW_REGION_GRANULES)) ==>
            (has_bit(heap.vacant, granule) <==> was_cell(granule) && !is_live(granule));

    predicate dead_regions_free{L}(lw_heap_view heap) =
        \forall integer region; 0 <= region < heap.regions ==>
            (holds_live(region) ? use_of(heap, region) == first_use(region)
                                : use_of(heap, region) == LW_USE_FREE);

    predicate same_bits{Before, After}(uint32_t *bitmap) = \forall integer index; 0 <= index ==>
        (has_bit{Before}(bitmap, index) <==> has_bit{After}(bitmap, index));

    predicate same_runs{Before, After}(lw_heap_view heap) =
        (\forall integer region; is_free{Before}(heap, region) <==> is_free{After}(heap, region)) &&
        (\forall integer run; is_run{Before}(heap, run) <==> is_run{After}(heap, run)) &&
        (\forall integer run, region;
            run_holds{Before}(heap, run, region, 1) <==> run_holds{After}(heap, run, region, 1));

    predicate at_rest{L}(lw_collector collector) =
        bitmap_clear(collector.marks) && bitmap_clear(collector.deferred);

    predicate can_collect{L}(lw_collector collector) =
        can_mark(collector) && ranges_sound && live_is_least; */

// clang-format off
#define IS(phase, name) (phase.kind == LW_PHASE_##name)
#define SWEPT (garbage_is_vacant(collector.heap) && dead_regions_free(collector.heap))
#define PHASES_LEFT(phase) phases_left(phase, wins, deferred_bits)

/* `last` is the kind of the phase before. */
#define READY_FOR(phase, last) (user_memory_kept && phase.side < 2 && phase.tally < LW_TALLIES && \
    0 <= phase.kind <= LW_PHASE_DONE && tally_clear(collector, phase.tally) && \
    (IS(phase, SURVEY) || IS(phase, ROOTS) ==> \
        at_rest(collector) && ranges_kept(collector) && uses_kept(collector.heap)) && \
    (IS(phase, ROOTS) || IS(phase, SWEEP) ==> has_no_items(phase)) && \
    (IS(phase, MARK) || IS(phase, SWEEP) ==> \
        uses_kept(collector.heap) && no_offers(collector.heap.pool) && roots_marked && \
        BETWEEN_ROUNDS(collector, phase) && items_in_memory(collector, phase)) && \
    (IS(phase, REBUILD) ==> \
        SWEPT && free_regions_exact(collector) && bitmap_clear(collector.deferred)) && \
    (IS(phase, DONE) ==> at_rest(collector) && (last == LW_PHASE_SURVEY \
        ? uses_kept(collector.heap) \
        : SWEPT && runs_are_free(collector.heap) && free_are_in_runs(collector.heap))))
// clang-format on

/*@ predicate ready_for{L}(lw_collector collector, lw_phase phase, integer last) =
        READY_FOR(phase, last);

    // The lead has done its step of the phase.
    predicate led{L}(lw_collector collector, lw_phase phase) =
        tally_clear(collector, (phase.tally + 1) % 3) &&
        (IS(phase, ROOTS) ==> no_offers(collector.heap.pool));

    logic integer phases_left(lw_phase phase, integer won, integer deferred) =
        IS(phase, MARK) ? 3 + rounds_left(phase, won, deferred) :
        IS(phase, SURVEY) || IS(phase, ROOTS) ? (graph_granules + 2) * 0x400000000 - phase.kind :
        LW_PHASE_DONE - phase.kind; */

#endif
