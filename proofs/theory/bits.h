/* Words and bitmaps as sets of bits. */
#ifndef LW_PROOFS_THEORY_BITS_H
#define LW_PROOFS_THEORY_BITS_H

#include <stdint.h>

/* No `axiomatic` block of the theories holds an axiom. A block keeps its lemmas out of the goals
   that do not mention its symbols. */
/*@ axiomatic Bits {
        predicate bit(integer word, integer position) = (word & (1 << position)) != 0;

        lemma bit_of_and: \forall integer left, right, position; 0 <= position ==>
            (bit(left & right, position) <==> bit(left, position) && bit(right, position));

        lemma bit_of_or: \forall integer left, right, position; 0 <= position ==>
            (bit(left | right, position) <==> bit(left, position) || bit(right, position));

        lemma bit_of_not: \forall integer word, position; 0 <= position < 32 ==>
            (bit((uint32_t)~word, position) <==> !bit(word, position));

        lemma bit_of_shift: \forall integer word, shift, position;
            0 <= shift && 0 <= position < 32 ==>
            (bit((uint32_t)(word << shift), position) <==>
             shift <= position && bit(word, position - shift));
    }

    predicate has_bit{L}(uint32_t *bitmap, integer index) = bit(bitmap[index / 32], index % 32);

    logic integer bit_value(integer word, integer position) =
        (word & (1 << position)) != 0 ? 1 : 0;

    logic integer bits_below(integer word, integer end) =
        end <= 0 ? 0 : bits_below(word, end - 1) + bit_value(word, end - 1); */

#endif
