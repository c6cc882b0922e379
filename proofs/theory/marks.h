/* The mark bitmap that lanes race for, and what any of them may do to it. */
#ifndef LW_PROOFS_THEORY_MARKS_H
#define LW_PROOFS_THEORY_MARKS_H

#include "bits.h"

/* Symbols without axioms: what is proved holds for any bitmap and any set of reachable objects. */
/*@ axiomatic Marking {
        logic uint32_t *shared_marks;
        logic integer shared_mark_words;
        predicate reachable(integer granule);
    } */

/* The marks that an atomic turned from clear to set: of this lane, and of any lane. Only the port
   writes these, so a mark made by a plain store breaks marks_grow. They have room for any heap. */
/*@ ghost uint32_t lane_claims[0x4000000]; */
/*@ ghost uint32_t all_claims[0x4000000]; */

// clang-format off
#define SHARED_MARKS shared_marks[0 .. shared_mark_words - 1], all_claims[0 .. 0x3ffffff]
#define LANE_CLAIMS lane_claims[0 .. 0x3ffffff]
// clang-format on

/*@ predicate is_mark_word{L}(uint32_t *word) =
        \valid(word) && 0 <= word - shared_marks < shared_mark_words &&
        word == shared_marks + (word - shared_marks);

    predicate marked{L}(integer granule) = has_bit(shared_marks, granule);

    predicate claimed{L}(integer granule) = bit(lane_claims[granule / 32], granule % 32);

    predicate has_winner{L}(integer granule) = bit(all_claims[granule / 32], granule % 32);

    predicate marks_grow{Before, After} =
        \forall integer granule; 0 <= granule < 32 * shared_mark_words ==>
            (marked{Before}(granule) ==> marked{After}(granule)) &&
            (has_winner{Before}(granule) ==> has_winner{After}(granule)) &&
            (marked{After}(granule) && !marked{Before}(granule) ==>
             reachable(granule) && has_winner{After}(granule)); */

#endif
