/* A phase of marking keeps the invariants, and brings the end nearer (marking_terminates). */
#ifndef LW_PROOFS_THEOREMS_ROUND_H
#define LW_PROOFS_THEOREMS_ROUND_H

#include "../port/barrier.h"
#include "kinds.h"

// clang-format off
#define OWN_TALLY collector.control->tallies[phase.tally]
#define MARKING_STATE ROUND_LOGS, SCANNING, LAST_ROUND, was_deferred, deferred_bits
#define ROUND MARKING_STATE, OWN_TALLY.found, OWN_TALLY.arrays, OWN_TALLY.flag
// clang-format on

/*@ requires in_round(collector, phase) && BETWEEN_ITEMS(collector, phase);
    requires items_sound(collector, phase) && no_black_to_white(phase) && is_marking(phase);
    requires phase.kind == LW_PHASE_ROOTS ==>
        has_no_items(phase) && ranges_kept(collector) && ranges_sound;
    requires reserved == additions == bits_taken == 0 && blank(emptied) && blank(taken);
    requires blank(asides);
    assigns SCANNING, TAKING;
    ensures BETWEEN_ITEMS(collector, phase) && logs_grow{Pre, Post};
    ensures phase.kind == LW_PHASE_ROOTS ==> roots_marked;
    ensures nothing_lost: \forall integer ref, word; is_slot(ref, word) && claimed(ref) ==>
        dealt_with(ref, word) || was_deferred.at[ref] != 0;
    ensures taken_covered;
    ensures \forall integer word; 0 <= word < phase.deferred_words ==> emptied.at[word] != 0;
    ensures counts: reserved <= wins - \old(wins) &&
        additions + reserved <= wins - \old(wins) + phase.frontier + bits_taken; */
void cover_items(lw_collector collector, lw_phase phase) {
    if (phase.kind == LW_PHASE_ROOTS) {
        cover_roots(collector, phase);
        return;
    }
    cover_frontier(collector, phase);
    cover_chunks(collector, phase);
    /*@ assert frontier_covered(phase); */
    /*@ assert advanced{Pre, Here}; */
    /*@ assert \forall integer ref, word; is_slot(ref, word) && claimed{Pre}(ref) ==>
            dealt_with(ref, word) || was_deferred.at[ref] != 0 ||
            listed_slot(phase, was_list_place.at[ref] - 1, word); */
    /*@ assert \forall integer ref, word; is_slot(ref, word) && claimed(ref) ==>
            dealt_with(ref, word) || was_deferred.at[ref] != 0; */
    cover_deferred(collector, phase);
}

/*@ requires can_mark(collector) && user_memory_kept && is_marking(phase);
    requires phase.side < 2 && phase.tally < LW_TALLIES && tally_clear(collector, phase.tally);
    requires BETWEEN_ROUNDS(collector, phase) && items_in_memory(collector, phase);
    requires phase.kind == LW_PHASE_ROOTS ==>
        has_no_items(phase) && ranges_kept(collector) && ranges_sound;
    assigns ROUND;
    assigns round_tally \from collector, phase;
    ensures user_memory_kept && only_reachable_marked && marks_have_winners;
    ensures phase.kind == LW_PHASE_ROOTS || \old(roots_marked) ==> roots_marked;
    ensures FOR_NEXT(items_sound(collector, next));
    ensures FOR_NEXT(items_in_memory(collector, next));
    ensures no_black_to_white: FOR_NEXT(no_black_to_white(next));
    ensures marking_terminates: FOR_NEXT(phase.kind == next.kind == LW_PHASE_MARK ==>
        rounds_left(next, wins, deferred_bits) < \old(rounds_left(phase, wins, deferred_bits))); */
void theorem_round(lw_collector collector, lw_phase phase) {
    lw_tally *tally = &collector.control->tallies[phase.tally];
    begin_round(tally);
    /* Any blank log will do to empty these. */
    /*@ ghost queued = queue_place = list_place = asides = handed_out, chunks_housed = 0; */
    cover_items(collector, phase);
    end_round(tally);
    /*@ assert memory_kept(collector, phase); */
    /*@ assert tally->arrays / 0x100000000 == additions &&
               tally->arrays % 0x100000000 == chunks_added; */
    /*@ ghost was_queued = queued, was_queue_place = queue_place, was_listed = listed; */
    /*@ ghost was_list_place = list_place, was_first = range_first, was_end = range_end; */
}

#endif
