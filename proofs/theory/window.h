/* Windows of references, and what a mark word says about one. */
#ifndef LW_PROOFS_THEORY_WINDOW_H
#define LW_PROOFS_THEORY_WINDOW_H

#include "heap.h"

/*@ predicate shows_marked(integer word, integer ref) = bit(word, ref_granule(ref) % 32);

    predicate wins(integer word, integer ref) = ref != 0 && !shows_marked(word, ref); */

// clang-format off
#define EACH_SLOT(slot, claim) (\forall integer slot; 0 <= slot < LW_WINDOW ==> (claim))
#define SOME_SLOT(slot, claim) (\exists integer slot; 0 <= slot < LW_WINDOW && (claim))

/* A loop has put null in the slots below `end` that `words` show marked, and changed no other. */
#define FILTERED(window, words, end) EACH_SLOT(done, \
    \let before = \at(window, LoopEntry).ref[done]; \
    done >= end || wins(words[done], before) \
        ? window.ref[done] == before : window.ref[done] == 0)
// clang-format on

#endif
