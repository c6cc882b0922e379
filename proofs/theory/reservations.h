/* The log of one sweep's additions to the counts of offers. */
#ifndef LW_PROOFS_THEORY_RESERVATIONS_H
#define LW_PROOFS_THEORY_RESERVATIONS_H

#include "heap.h"

/* The logs have room for any heap. */
#define ALL_PLACES (LW_CLASS_COUNT * LW_MAX_REGIONS)
#define PLACE_INDEX(size_class, place) (LW_MAX_REGIONS * (size_class) + (place))

/* Each counter's sum so far, and the places that it has returned. */
/*@ ghost uint32_t places_reserved[LW_CLASS_COUNT]; */
/*@ ghost uint8_t places_taken[ALL_PLACES]; */

// clang-format off
#define PLACES_TAKEN places_taken[0 .. ALL_PLACES - 1]
#define RESERVATIONS places_reserved[0 .. LW_CLASS_COUNT - 1], PLACES_TAKEN
// clang-format on

/*@ predicate is_place(integer size_class, integer place) =
        0 <= size_class < LW_CLASS_COUNT && 0 <= place < LW_MAX_REGIONS;

    predicate place_taken{L}(integer size_class, integer place) =
        places_taken[PLACE_INDEX(size_class, place)] != 0;

    predicate takes_places{Before, After}(integer taker, integer first, integer count) =
        \forall integer size_class, place; is_place(size_class, place) ==>
            (size_class == taker && first <= place < first + count
                ? !place_taken{Before}(size_class, place) && place_taken{After}(size_class, place)
                : (place_taken{Before}(size_class, place) <==>
                   place_taken{After}(size_class, place)));

    predicate no_offers{L}(lw_pool *pool) =
        \forall integer size_class; 0 <= size_class < LW_CLASS_COUNT ==>
            pool->offer_count[size_class] == 0; */

/*@ ghost
    /@ assigns RESERVATIONS;
       ensures \forall integer size_class; 0 <= size_class < LW_CLASS_COUNT ==>
           places_reserved[size_class] == 0;
       ensures \forall integer size_class, place; is_place(size_class, place) ==>
           !place_taken(size_class, place); @/
    void clear_reservations(void) {
        /@ loop invariant size_class <= LW_CLASS_COUNT;
           loop invariant \forall integer done; 0 <= done < size_class ==>
               places_reserved[done] == 0;
           loop assigns size_class, places_reserved[0 .. LW_CLASS_COUNT - 1];
           loop variant LW_CLASS_COUNT - size_class; @/
        for (uint32_t size_class = 0; size_class < LW_CLASS_COUNT; size_class++) {
            places_reserved[size_class] = 0;
        }
        /@ loop invariant index <= ALL_PLACES;
           loop invariant \forall integer done; 0 <= done < index ==> places_taken[done] == 0;
           loop assigns index, PLACES_TAKEN;
           loop variant ALL_PLACES - index; @/
        for (uint32_t index = 0; index < ALL_PLACES; index++) {
            places_taken[index] = 0;
        }
    } */

#endif
