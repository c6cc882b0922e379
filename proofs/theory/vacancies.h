/* Which cells an offer stands for. */
#ifndef LW_PROOFS_THEORY_VACANCIES_H
#define LW_PROOFS_THEORY_VACANCIES_H

#include "cells.h"
#include "offers.h"
#include "ranks.h"

// clang-format off
#define OFFER_BITMAP(heap, offer) (heap.vacant + LW_REGION_BITMAP_WORDS * offer_region(offer))
// clang-format on

/* A region that comes from a free run is offered whole, and its bitmap then means nothing. */
/*@ axiomatic Vacancies {
        predicate wholly_vacant(integer size_class, integer offer) =
            offer_vacancies(offer) == class_cells(size_class);

        predicate only_cells{L}(uint32_t *bitmap, integer stride) =
            \forall integer offset; 0 <= offset < LW_REGION_GRANULES ==>
                has_bit(bitmap, offset) ==> starts_cell(stride, offset);

        predicate true_offer{L}(lw_heap_view heap, integer size_class, integer offer) =
            valid_bitmap(heap, heap.vacant) && 0 <= size_class < LW_CLASS_COUNT &&
            offer_region(offer) < heap.regions &&
            offer_vacancies(offer) <= class_cells(size_class) &&
            (wholly_vacant(size_class, offer) ||
             (only_cells(OFFER_BITMAP(heap, offer), class_granules(size_class)) &&
              offer_vacancies(offer) ==
                  bits_in_words(OFFER_BITMAP(heap, offer), LW_REGION_BITMAP_WORDS)));

        predicate vacancy_of_rank{L}(lw_heap_view heap, integer size_class, integer offer,
                                     integer rank, integer granule) =
            \let offset = granule - LW_REGION_GRANULES * offer_region(offer);
            wholly_vacant(size_class, offer) ? offset == times(class_granules(size_class), rank)
                                             : has_rank(OFFER_BITMAP(heap, offer), offset, rank);
    }

    axiomatic Strides {
        predicate cell_of_region(integer stride, integer region, integer granule) =
            \let offset = granule - LW_REGION_GRANULES * region;
            0 <= offset && starts_cell(stride, offset);

        lemma cells_apart: \forall integer stride, region, low, high; 0 < stride && low < high ==>
            cell_of_region(stride, region, low) && cell_of_region(stride, region, high) ==>
            low + stride <= high;
    } */

/*@ ghost
    /@ requires 0 < stride;
       assigns \nothing;
       ensures multiple(stride, times(stride, count)); @/
    void product_is_multiple(uint32_t stride, uint32_t count) {
        /@ assert times(stride, times(stride, count) / stride - count) ==
                  -(times(stride, count) % stride); @/
    } */

#endif
