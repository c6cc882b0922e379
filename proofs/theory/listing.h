/* Which region's offer lies at which place. */
#ifndef LW_PROOFS_THEORY_LISTING_H
#define LW_PROOFS_THEORY_LISTING_H

#include "swept.h"

/* What each region's lane keeps in registers for the later steps of the sweep. */
/*@ ghost uint32_t region_offer[LW_MAX_REGIONS]; */
/*@ ghost bool region_is_free[LW_MAX_REGIONS]; */

/* Each is the other's inverse, so no region is listed twice. */
/*@ ghost uint32_t region_place[LW_MAX_REGIONS]; */
/*@ ghost uint32_t place_region[ALL_PLACES]; */

// clang-format off
#define REGION_RESULTS region_offer[0 .. LW_MAX_REGIONS - 1], \
    region_is_free[0 .. LW_MAX_REGIONS - 1]
#define PLACEMENTS region_place[0 .. LW_MAX_REGIONS - 1], place_region[0 .. ALL_PLACES - 1]
#define LISTING RESERVATIONS, PLACEMENTS
// clang-format on

/*@ logic integer class_of{L}(lw_heap_view heap, integer region) =
        use_of(heap, region) - LW_USE_CLASS;

    logic integer region_at{L}(integer size_class, integer place) =
        place_region[PLACE_INDEX(size_class, place)];

    predicate is_offered{L}(lw_heap_view heap, integer region) =
        0 <= region < heap.regions && region_offer[region] != 0;

    predicate votes_free{L}(integer regions, integer region) =
        region < regions && region_is_free[region] != 0;

    predicate result_fits(integer region, integer use, integer offer, integer is_free) =
        (is_free != 0 <==> use == LW_USE_FREE) &&
        (offer != 0 ==> is_class_use(use) && offer_region(offer) == region);

    predicate results_fit{L}(lw_heap_view heap) =
        \forall integer region; 0 <= region < heap.regions ==>
            result_fits(region, use_of(heap, region), region_offer[region], region_is_free[region]);

    predicate all_offer{L}(lw_heap_view heap, integer order, integer size_class, integer first,
                           integer end) =
        \forall integer region; 0 <= region < heap.regions ==>
            first <= turn_of(order, heap.regions, region) < end ==>
            is_offered(heap, region) && class_of(heap, region) == size_class;

    predicate is_filled{L}(integer size_class, integer place, integer open_class, integer next,
                           integer left) =
        is_place(size_class, place) && place_taken(size_class, place) &&
        !(size_class == open_class && next <= place < next + left);

    predicate holds_offer{L}(lw_heap_view heap, integer size_class, integer place, integer region) =
        is_offered(heap, region) && class_of(heap, region) == size_class &&
        place == region_place[region] < heap.regions &&
        offer_at(heap, size_class, place) == region_offer[region]; */

#endif
