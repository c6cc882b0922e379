/* The log of one sweep's additions to the counts of offers. */
#ifndef LW_PROOFS_THEORY_RESERVATIONS_H
#define LW_PROOFS_THEORY_RESERVATIONS_H

#include "heap.h"

/* The counters, a bound on each one's sum, the sums so far, and the places that were returned. */
/*@ ghost uint32_t *offer_counters; */
/*@ ghost uint32_t place_limit; */
/*@ ghost uint32_t places_reserved[LW_CLASS_COUNT]; */
/*@ ghost uint8_t places_taken[LW_CLASS_COUNT][LW_MAX_REGIONS]; */

// clang-format off
#define PLACES_TAKEN places_taken[0 .. LW_CLASS_COUNT - 1][0 .. LW_MAX_REGIONS - 1]
#define RESERVATIONS places_reserved[0 .. LW_CLASS_COUNT - 1], PLACES_TAKEN
// clang-format on

/*@ predicate is_place(integer size_class, integer place) =
        0 <= size_class < LW_CLASS_COUNT && 0 <= place < LW_MAX_REGIONS;

    predicate place_taken{L}(integer size_class, integer place) =
        places_taken[size_class][place] != 0;

    predicate takes_places{Before, After}(integer taker, integer first, integer count) =
        \forall integer size_class, place; is_place(size_class, place) ==>
            (size_class == taker && first <= place < first + count
                ? !place_taken{Before}(size_class, place) && place_taken{After}(size_class, place)
                : (place_taken{Before}(size_class, place) <==>
                   place_taken{After}(size_class, place)));

    predicate no_offers{L}(lw_pool *pool) =
        \forall integer size_class; 0 <= size_class < LW_CLASS_COUNT ==>
            pool->offer_count[size_class] == 0;

    predicate logs_offers{L}(lw_heap_view heap) =
        offer_counters == &heap.pool->offer_count[0] && place_limit == heap.regions; */

#endif
