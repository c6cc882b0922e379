/* The marked cells of a region, and how many they are. */
#ifndef LW_PROOFS_THEORY_SURVIVORS_H
#define LW_PROOFS_THEORY_SURVIVORS_H

#include "cells.h"

// clang-format off
#define REGION_WORDS(bitmap, region) bitmap[32 * region .. 32 * region + 31]
#define USE_STRIDE(use) class_granules(use - LW_USE_CLASS)
// clang-format on

/*@ predicate sweeping{L}(lw_collector collector) =
        \let words = collector.heap.regions * LW_REGION_BITMAP_WORDS;
        valid_bitmap(collector.heap, collector.marks) &&
        valid_bitmap(collector.heap, collector.heap.vacant) &&
        \separated(collector.marks + (0 .. words - 1), collector.heap.vacant + (0 .. words - 1));

    logic integer region_word{L}(uint32_t *bitmap, integer region, integer word) =
        bitmap[LW_REGION_BITMAP_WORDS * region + word];

    predicate same_words{Before, After}(uint32_t *bitmap, integer region, integer end) =
        \forall integer word; 0 <= word < end ==>
            region_word{Before}(bitmap, region, word) == region_word{After}(bitmap, region, word);

    predicate survives{L}(uint32_t *marks, integer region, integer stride, integer offset) =
        starts_cell(stride, offset) && bit(region_word(marks, region, offset / 32), offset % 32);

    predicate has_survivor{L}(uint32_t *marks, integer region, integer use) =
        use >= LW_USE_LARGE ? has_bit(marks, (use - LW_USE_LARGE) * LW_REGION_GRANULES + 1) :
        use != LW_USE_FREE && \exists integer offset; 0 <= offset < LW_REGION_GRANULES &&
            survives(marks, region, USE_STRIDE(use), offset);

    predicate unmarked_cells(integer bits, integer marks, integer stride, integer word) =
        \forall integer position; 0 <= position < 32 ==>
            (bit(bits, position) <==>
             starts_cell(stride, 32 * word + position) && !bit(marks, position));

    predicate swept_exactly{L}(lw_collector collector, integer region, integer stride,
                               integer word) =
        unmarked_cells(region_word(collector.heap.vacant, region, word),
                       region_word(collector.marks, region, word), stride, word);

    predicate lists_survivors{L}(integer bits, uint32_t *marks, integer region, integer stride,
                                 integer word) =
        \forall integer position; 0 <= position < 32 ==>
            (bit(bits, position) <==> survives(marks, region, stride, 32 * word + position)); */

/*@ axiomatic Counting {
        logic integer survivors_below{L}(uint32_t *marks, integer region, integer stride,
                                         integer end) =
            \let last = end - 1;
            end <= 0 ? 0 : survivors_below(marks, region, stride, last) +
                (last % stride == 0 && last + stride <= LW_REGION_GRANULES
                    ? bit_value(region_word(marks, region, last / 32), last % 32) : 0);

        logic integer word_survivors{L}(uint32_t *marks, integer region, integer stride,
                                        integer word) =
            survivors_below(marks, region, stride, 32 * word + 32) -
            survivors_below(marks, region, stride, 32 * word);

        lemma survivors_of_word{L}:
            \forall uint32_t *marks, integer bits, region, stride, word, end;
            0 <= word && 0 <= end <= 32 && lists_survivors(bits, marks, region, stride, word) ==>
            survivors_below(marks, region, stride, 32 * word + end) ==
                survivors_below(marks, region, stride, 32 * word) + bits_below(bits, end);

        lemma survivors_kept{Before, After}: \forall uint32_t *marks, integer region, stride, end;
            0 <= end <= LW_REGION_GRANULES && same_words{Before, After}(marks, region, 32) ==>
            survivors_below{Before}(marks, region, stride, end) ==
                survivors_below{After}(marks, region, stride, end);

        lemma survivors_range{L}: \forall uint32_t *marks, integer region, stride, end;
            0 <= end ==> 0 <= survivors_below(marks, region, stride, end) <= end;
    }

    axiomatic Totals {
        logic integer region_survivors{L}(uint32_t *marks, integer region, integer stride) =
            survivors_below(marks, region, stride, LW_REGION_GRANULES);

        lemma survivors_some{L}: \forall uint32_t *marks, integer region, stride, offset, end;
            0 <= offset < end && survives(marks, region, stride, offset) ==>
            survivors_below(marks, region, stride, end) > 0;

        lemma survivors_none{L}: \forall uint32_t *marks, integer region, stride, end;
            (\forall integer offset; 0 <= offset < end ==> !survives(marks, region, stride, offset))
            ==> survivors_below(marks, region, stride, end) == 0;
    } */

/* As a lemma, this would bring a product into a goal for each step of the recursion. */
/*@ ghost
    /@ requires 0 < stride;
       assigns \nothing;
       ensures \let count = region_survivors(marks, region, stride);
           count <= LW_REGION_GRANULES / stride <= LW_REGION_GRANULES &&
           times(stride, count) <= LW_REGION_GRANULES; @/
    void survivors_are_cells(uint32_t *marks, uint32_t region, uint32_t stride) {
        /@ loop invariant end <= LW_REGION_GRANULES;
           loop invariant \let count = survivors_below(marks, region, stride, end);
               times(stride, count) < end + stride && times(stride, count) <= LW_REGION_GRANULES;
           loop assigns end;
           loop variant LW_REGION_GRANULES - end; @/
        for (uint32_t end = 0; end < LW_REGION_GRANULES; end++) {
        }
    } */

#endif
