/* What a scan has ahead of it, and what it is answerable for. */
#ifndef LW_PROOFS_THEORY_SCANS_H
#define LW_PROOFS_THEORY_SCANS_H

#include "roots.h"
#include "round.h"

/* The contracts of scan.h speak of its own type, so these are macros and not predicates. */
// clang-format off
#define NEXT_SLOT(scan) (4 * (scan).granule + 2)
#define AHEAD_OF(scan, word) in_span(NEXT_SLOT(scan), (scan).slots, word)
#define OPENS(scan, ref) (NEXT_SLOT(scan) == first_slot(ref) && (scan).slots == slot_count(ref))
#define IN_HAND(scan, ref) ((scan).kept == ref || OPENS(scan, ref) || set_aside(ref))
#define WINDOW_SLOT(scan, slot) (slot < (scan).slots ? traced(NEXT_SLOT(scan) + slot) : 0)
#define SOUND_SCAN(scan) (claimable((scan).kept) && \
    ((scan).slots == 0 || \
    sound_span(NEXT_SLOT(scan), (scan).slots, (scan).ahead[0], (scan).ahead[1])))
#define SETTLED_SCAN(scan) ((scan).kept != 0 ==> (scan).slots > 0 && (scan).list_steps > 0)
#define SAME_PLACE(scan, other) ((scan).granule == (other).granule && \
    (scan).slots == (other).slots && (scan).list_steps == (other).list_steps)
#define WORK_LEFT(scan) ((scan).list_steps * 0x100000000 + (scan).slots)

/* Each win pays for one place in the queue or one try at the list of arrays. */
#define SPENT(scan) (additions + one_if((scan).kept) - wins)
#define SPENT_ON(scan, ref) \
    (asides.at[ref] - one_if(win_number.at[ref]) + (0 < ref == (scan).kept ? 1 : 0))
#define CAN_SPEND(scan) (SPENT(scan) + graph_granules <= UINT32_MAX && \
    \forall integer ref; SPENT_ON(scan, ref) <= 2)

/* In the postcondition of a step. */
#define OWED(ref) ((claimed(ref) && !\old(claimed(ref))) || (ref != 0 && ref == \old(scan->kept)))
#define STEP_PAID (HELD(\result) <= wins - \old(wins) && \
    HELD(\result) + SPENT(*scan) <= \old(SPENT(*scan)))
#define STEP_PAID_EACH (\forall integer ref; SPENT_ON(*scan, ref) <= \old(SPENT_ON(*scan, ref)))

/* A loop has moved at most one object from the window to `kept`, and only if that was null. */
#define KEEPS_ONE(window, kept) (\let before = \at(window, LoopEntry); \
    (kept == \at(kept, LoopEntry) && EACH_SLOT(done, window.ref[done] == before.ref[done])) || \
    (\at(kept, LoopEntry) == 0 && SOME_SLOT(moved, kept != 0 && kept == before.ref[moved] && \
        EACH_SLOT(done, window.ref[done] == (done == moved ? 0 : before.ref[done])))))
// clang-format on

/*@ predicate in_span(integer first, integer slots, integer word) = first <= word < first + slots;

    predicate sound_span(integer first, integer slots, integer value, integer next_value) =
        first + slots <= 4 * graph_granules &&
        value == slot_value(first) && next_value == slot_value(first + 1) &&
        \forall integer word; first <= word < first + slots ==>
            is_ref(slot_value(word)) ==> live(slot_value(word));

    logic integer traced(integer word) = \let value = slot_value(word);
        0 < value <= 2 * graph_granules && value % 2 == 0 ? value : 0;

    predicate followed{L}(integer word) = is_ref(slot_value(word)) ==> marked(slot_value(word));

    logic integer first_of(integer word, integer bits) = ref_at(word, lowest_bit(bits));

    predicate listed_slot{L}(lw_phase phase, integer rank, integer word) =
        0 <= rank < phase.arrays && is_slot(was_listed.at[rank], word);

    logic integer window_of{L}(integer rank, integer word) =
        32 * was_first.at[rank] + (word - first_slot(was_listed.at[rank])) / 4; */

#endif
