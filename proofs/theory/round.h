/* What holds throughout a round of marking, whichever items have been covered. */
#ifndef LW_PROOFS_THEORY_ROUND_H
#define LW_PROOFS_THEORY_ROUND_H

#include "../port/deferred.h"
#include "../port/tally.h"
#include "chunks.h"
#include "claims.h"

/* What this round has put in the queue and in the list of arrays: the object at each place, and
   for each object its place plus one. Then the same of the last round, with its arrays' chunks. */
/*@ ghost ghost_log queued, queue_place, listed, list_place; */
/*@ ghost ghost_log was_queued, was_queue_place, was_listed, was_list_place, was_first, was_end; */

// clang-format off
#define DEFERRALS put, put_late, puts
#define QUEUEING collector.queue[0 .. collector.queue_capacity - 1], queued, queue_place, DEFERRALS
#define SETTING_ASIDE collector.arrays[0 .. 2 * collector.array_capacity - 1], listed, list_place, \
    additions, chunks_added, ranks_end, range_first, range_end, DEFERRALS, HOUSING
// clang-format on

/*@ logic integer queue_index(lw_collector collector, integer side, integer place) =
        side == 0 ? place : collector.queue_capacity - 1 - place;

    logic integer list_index(lw_collector collector, integer side, integer rank) =
        side == 0 ? rank : collector.array_capacity + rank;

    logic integer queue_room(lw_collector collector, lw_phase phase) =
        collector.queue_capacity - phase.frontier;

    predicate can_mark{L}(lw_collector collector) =
        marking(collector) && holds_graph(collector.heap) && live_closed && objects_apart &&
        collector_tables(collector) && collector.deferred == shared_deferred;

    predicate in_round{L}(lw_collector collector, lw_phase phase) =
        can_mark(collector) && phase.side < 2 && phase.tally < LW_TALLIES &&
        round_tally == &collector.control->tallies[phase.tally] &&
        phase.frontier <= collector.queue_capacity && phase.arrays <= collector.array_capacity;

    predicate old_queue_kept{L}(lw_collector collector, lw_phase phase) =
        \forall integer place; 0 <= place < phase.frontier ==>
            collector.queue[queue_index(collector, 1 - phase.side, place)] == was_queued.at[place];

    predicate old_list_kept{L}(lw_collector collector, lw_phase phase) =
        \forall integer rank; 0 <= rank < phase.arrays ==>
            \let index = list_index(collector, 1 - phase.side, rank);
            collector.arrays[index].array == was_listed.at[rank] &&
            collector.arrays[index].chunks_before == was_first.at[rank];

    predicate new_queue_kept{L}(lw_collector collector, lw_phase phase) =
        \forall integer place; queued.at[place] != 0 ==>
            0 <= place < queue_room(collector, phase) &&
            collector.queue[queue_index(collector, phase.side, place)] == queued.at[place];

    predicate new_list_kept{L}(lw_collector collector, lw_phase phase) =
        \forall integer rank; 0 <= rank < collector.array_capacity && range_end.at[rank] != 0 ==>
            \let index = list_index(collector, phase.side, rank);
            collector.arrays[index].array == listed.at[rank] &&
            collector.arrays[index].chunks_before == range_first.at[rank];

    // What the round reads is as it began, and what it wrote is as the logs say.
    predicate memory_kept{L}(lw_collector collector, lw_phase phase) =
        user_memory_kept && old_queue_kept(collector, phase) && old_list_kept(collector, phase) &&
        new_queue_kept(collector, phase) && new_list_kept(collector, phase);

    predicate queue_logged{L} =
        (\forall integer place; queued.at[place] != 0 ==> live(queued.at[place])) &&
        (\forall integer ref; queue_place.at[ref] != 0 ==>
            ref != 0 && queued.at[queue_place.at[ref] - 1] == ref);

    predicate list_logged{L}(lw_collector collector) =
        (collector.array_capacity == 0 ==> additions == 0) &&
        (\forall integer rank; 0 <= rank < collector.array_capacity && range_end.at[rank] != 0 ==>
            live(listed.at[rank]) &&
            range_end.at[rank] == range_first.at[rank] + chunks_of(listed.at[rank])) &&
        (\forall integer ref; list_place.at[ref] != 0 ==> \let rank = list_place.at[ref] - 1;
            0 <= rank < collector.array_capacity && range_end.at[rank] != 0 &&
            listed.at[rank] == ref);

    // If anything was deferred, the tally will be over its room.
    predicate overflow_shown{L}(lw_collector collector, lw_phase phase) =
        places_end > queue_room(collector, phase) || ranks_end > collector.array_capacity ||
        blank(put);

    predicate passed_on{L}(integer ref) =
        queue_place.at[ref] != 0 || list_place.at[ref] != 0 || put.at[ref] != 0;

    // An array that was just taken from the bitmap must go back after the exchange.
    predicate set_aside{L}(integer ref) = list_place.at[ref] != 0 ||
        (put.at[ref] != 0 && (word_of(ref) == own_word ==> put_late.at[ref] != 0));

    // Each try at the list defers at most one array, and the first in rank defers none.
    logic integer unlisted{L} = puts + one_if(range_end.at[0]) - additions;

    predicate old_list_sorted{L}(lw_phase phase) =
        ranges_in_order(was_first, was_end, phase.arrays, phase.chunks);

    predicate old_list_live{L}(lw_phase phase) =
        \forall integer rank; 0 <= rank < phase.arrays ==> live(was_listed.at[rank]) &&
            was_end.at[rank] == was_first.at[rank] + chunks_of(was_listed.at[rank]); */

// clang-format off
#define ROUND_HOLDS(collector, phase) (memory_kept(collector, phase) && queue_logged && \
    list_logged(collector) && chunks_counted && chunks_added == chunks_housed && \
    overflow_shown(collector, phase))
#define DEFERRALS_GROW(Label) \
    (grows(\at(put, Label), put) && grows(\at(put_late, Label), put_late))
/* A win pays for one try at the list. A macro, so that either log can trigger a fact about it. */
#define UNPAID(Label, ref) (\at(asides, Label).at[ref] - one_if(\at(win_number, Label).at[ref]))
#define ONE_ASIDE(ref) (additions <= \old(additions) + 1 && \
    asides.at[ref] <= \old(asides.at[ref]) + 1)
#define ASIDES_GROW(Label) (DEFERRALS_GROW(Label) && \
    grows(\at(list_place, Label), list_place) && unlisted <= \at(unlisted, Label))
// clang-format on

#endif
