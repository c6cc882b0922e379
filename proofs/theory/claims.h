/* What holds of the marks at every step, and what a window of references comes to. */
#ifndef LW_PROOFS_THEORY_CLAIMS_H
#define LW_PROOFS_THEORY_CLAIMS_H

#include "../port/marks.h"
#include "pigeonhole.h"

// clang-format off
#define CLAIMS seen, win_number, winner, wins
#define CLAIMS_GROW(Label) (grows(\at(seen, Label), seen) && \at(wins, Label) <= wins && \
    grows(\at(win_number, Label), win_number))
/* Spelled out, which the provers follow more easily than a quantifier. */
#define EACH_SLOT(slot, claim) ((\let slot = 0; claim) && (\let slot = 1; claim) && \
    (\let slot = 2; claim) && (\let slot = 3; claim))
#define SOME_SLOT(slot, claim) (!EACH_SLOT(slot, !(claim)))
#define SLOT_WON(slot, window, words) takes(words[slot], window.ref[slot])
#define WINS_BELOW(end, window, words) ((0 < end ? win_count(words[0], window.ref[0]) : 0) + \
    (1 < end ? win_count(words[1], window.ref[1]) : 0) + \
    (2 < end ? win_count(words[2], window.ref[2]) : 0) + \
    (3 < end ? win_count(words[3], window.ref[3]) : 0))
#define HELD_BELOW(end, window) ((0 < end ? one_if(window.ref[0]) : 0) + \
    (1 < end ? one_if(window.ref[1]) : 0) + (2 < end ? one_if(window.ref[2]) : 0) + \
    (3 < end ? one_if(window.ref[3]) : 0))
#define HELD(window) HELD_BELOW(LW_WINDOW, window)
#define IN_WINDOW(window, object) (object != 0 && SOME_SLOT(slot, window.ref[slot] == object))
#define NEWLY_WON(window) EACH_SLOT(slot, window.ref[slot] != 0 ==> \
    live(window.ref[slot]) && claimed(window.ref[slot]) && !claimed{Pre}(window.ref[slot]))
#define DISTINCT(window) EACH_SLOT(slot, EACH_SLOT(other, \
    other < slot && window.ref[slot] != 0 ==> window.ref[slot] != window.ref[other]))

/* A loop has put null in the slots below `end` that `words` show marked, and changed no other. */
#define FILTERED(window, words, end) EACH_SLOT(done, \
    \let before = \at(window, LoopEntry).ref[done]; \
    done >= end || takes(words[done], before) \
        ? window.ref[done] == before : window.ref[done] == 0)
// clang-format on

/*@ predicate marking{L}(lw_collector collector) =
        valid_bitmap(collector.heap, collector.marks) && collector.marks == shared_marks &&
        heap_granules(collector.heap) == graph_granules;

    predicate claimable(integer ref) = ref == 0 || (is_ref(ref) && live(ref));

    predicate takes(integer word, integer ref) = ref != 0 && !shows(word, ref);

    logic integer one_if(integer value) = value != 0 ? 1 : 0;

    logic integer win_count(integer word, integer ref) =
        ref == 0 ? 0 : 1 - bit_value(word, ref_granule(ref) % 32);

    predicate only_reachable_marked{L} =
        numbered(winner, win_number, wins) && wins <= graph_granules &&
        \forall integer ref; claimed(ref) ==> live(ref); */

#endif
