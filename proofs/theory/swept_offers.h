/* The offers that the sweep makes are true: a region's cells are its survivors and its vacancies.
   The last two lemmas lead from the sweep's postconditions to the precondition of lw_offer_cell. */
#ifndef LW_PROOFS_THEORY_SWEPT_OFFERS_H
#define LW_PROOFS_THEORY_SWEPT_OFFERS_H

#include "survivors.h"
#include "vacancies.h"

/*@ axiomatic CellCounts {
        logic integer cells_below(integer stride, integer end) =
            \let last = end - 1;
            end <= 0 ? 0 : cells_below(stride, last) +
                (last % stride == 0 && last + stride <= LW_REGION_GRANULES ? 1 : 0);

        lemma remainder_of: \forall integer stride, value; 0 < stride && 0 <= value ==>
            value % stride == value - times(stride, value / stride);

        lemma cells_tile: \forall integer stride, end; 0 < stride && 0 <= end ==>
            \let next = times(stride, cells_below(stride, end));
            0 <= cells_below(stride, end) && next <= LW_REGION_GRANULES && next < end + stride &&
            (end <= next || next + stride > LW_REGION_GRANULES);

        lemma cells_of_region: \forall integer stride; 0 < stride ==>
            cells_below(stride, LW_REGION_GRANULES) == LW_REGION_GRANULES / stride;
    }

    axiomatic SweptOffers {
        predicate lists_vacancies{L}(uint32_t *vacant, uint32_t *marks, integer region,
                                     integer stride) =
            \forall integer word; 0 <= word < LW_REGION_BITMAP_WORDS ==>
                unmarked_cells(vacant[word], region_word(marks, region, word), stride, word);

        lemma cells_of_word{L}: \forall uint32_t *marks, integer bits, region, stride, word, end;
            0 <= word && 0 <= end <= 32 &&
            unmarked_cells(bits, region_word(marks, region, word), stride, word) ==>
            cells_below(stride, 32 * word + end) - cells_below(stride, 32 * word) ==
                bits_below(bits, end) + survivors_below(marks, region, stride, 32 * word + end) -
                survivors_below(marks, region, stride, 32 * word);

        lemma cells_of_words{L}: \forall uint32_t *vacant, *marks, integer region, stride, end;
            0 <= end <= LW_REGION_BITMAP_WORDS && lists_vacancies(vacant, marks, region, stride) ==>
            cells_below(stride, 32 * end) ==
                bits_in_words(vacant, end) + survivors_below(marks, region, stride, 32 * end);

        lemma vacancies_of_region{L}: \forall uint32_t *vacant, *marks, integer region, stride;
            0 < stride && lists_vacancies(vacant, marks, region, stride) ==>
            only_cells(vacant, stride) && bits_in_words(vacant, LW_REGION_BITMAP_WORDS) ==
                LW_REGION_GRANULES / stride - region_survivors(marks, region, stride);

        lemma swept_words_list{L}: \forall uint32_t *vacant, *marks, integer region, stride;
            (\forall integer word; 0 <= word < LW_REGION_BITMAP_WORDS ==>
                unmarked_cells(region_word(vacant, region, word),
                               region_word(marks, region, word), stride, word)) ==>
            lists_vacancies(vacant + LW_REGION_BITMAP_WORDS * region, marks, region, stride);

        lemma swept_offer_is_true{L}:
            \forall lw_heap_view heap, uint32_t *marks, integer size_class, offer;
            \let region = offer_region(offer);
            \let stride = class_granules(size_class);
            valid_bitmap(heap, heap.vacant) && region < heap.regions &&
            0 <= size_class < LW_CLASS_COUNT &&
            lists_vacancies(OFFER_BITMAP(heap, offer), marks, region, stride) &&
            offer_vacancies(offer) ==
                class_cells(size_class) - region_survivors(marks, region, stride) ==>
            true_offer(heap, size_class, offer);
    } */

#endif
