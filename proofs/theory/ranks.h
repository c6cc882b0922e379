/* The rank of a bit: how many set bits lie below it. */
#ifndef LW_PROOFS_THEORY_RANKS_H
#define LW_PROOFS_THEORY_RANKS_H

#include "bits.h"

/*@ axiomatic Fields {
        logic integer bit_field(integer word, integer first, integer width) =
            (word >> first) & (uint32_t)((uint32_t)(1 << width) - 1);

        lemma low_mask_bits: \forall integer width, position;
            0 <= width <= 16 && 0 <= position < 32 ==>
            (((uint32_t)((uint32_t)(1 << width) - 1) & (1 << position)) != 0 <==> position < width);

        lemma bit_of_field: \forall integer word, first, width, position;
            0 <= first && 0 <= width <= 16 && 0 <= position < 32 ==>
            bit_value(bit_field(word, first, width), position) ==
                (position < width ? bit_value(word, first + position) : 0);

        lemma bits_of_field: \forall integer word, first, width, end;
            0 <= first && 0 <= width <= 16 && 0 <= end <= 32 ==>
            bits_below(bit_field(word, first, width), end) ==
                bits_below(word, first + \min(end, width)) - bits_below(word, first);
    }

    axiomatic Ranks {
        logic integer bits_in_words{L}(uint32_t *bitmap, integer words) =
            words <= 0 ? 0 : bits_in_words(bitmap, words - 1) + bits_below(bitmap[words - 1], 32);

        logic integer bits_in_granule{L}(uint32_t *bitmap, integer word) =
            bits_below(bitmap[word], 32) + bits_below(bitmap[word + 1], 32) +
            bits_below(bitmap[word + 2], 32) + bits_below(bitmap[word + 3], 32);

        lemma one_more_granule{L}: \forall uint32_t *bitmap, integer word; 0 <= word ==>
            bits_in_granule(bitmap, word) ==
                bits_in_words(bitmap, word + 4) - bits_in_words(bitmap, word);

        lemma bits_below_range: \forall integer word, end;
            0 <= end ==> 0 <= bits_below(word, end) <= end;

        predicate has_rank{L}(uint32_t *bitmap, integer index, integer rank) =
            has_bit(bitmap, index) &&
            bits_in_words(bitmap, index / 32) + bits_below(bitmap[index / 32], index % 32) == rank;
    } */

#endif
