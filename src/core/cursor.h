/* A cursor hands out the vacant cells of one region by rank, to any number of lanes at once.

   Its low half is an offer: a region and how many vacancies it has. Its high half counts the
   ranks asked for. One addition thus reserves ranks and tells whose they are, and since the
   vacancy bitmap only changes in a collection, no fence is needed. */
#ifndef LW_CORE_CURSOR_H
#define LW_CORE_CURSOR_H

#include <lanewise/core/bits.h>
#include <lanewise/core/runs.h>
#include <lanewise/core/size_class.h>

#define LW_OFFER_VACANCY (LW_MAX_REGIONS + 1)
/* No vacancies, and none to come before the next collection. */
#define LW_OFFER_DRY LW_NO_REGION
#define LW_CURSOR_RANK ((uint64_t)0x100000000U)

/*@ requires fits: region <= 0x1fffff && vacancies <= LW_REGION_GRANULES;
    assigns \nothing;
    ensures packs: \result == vacancies * 0x200000 + region; */
LW_CORE uint32_t lw_offer(uint32_t region, uint32_t vacancies) {
    LW_REQUIRE(region <= LW_MAX_REGIONS);
    LW_REQUIRE(vacancies <= LW_REGION_GRANULES);
    return vacancies * LW_OFFER_VACANCY + region;
}

/*@ assigns \nothing;
    ensures unpacks: \result == offer_region(offer); */
LW_CORE uint32_t lw_offer_region(uint32_t offer) {
    return offer % LW_OFFER_VACANCY;
}

/*@ assigns \nothing;
    ensures unpacks: \result == offer_vacancies(offer); */
LW_CORE uint32_t lw_offer_vacancies(uint32_t offer) {
    return offer / LW_OFFER_VACANCY;
}

/* The granule of the vacant cell of rank `rank`. */
/*@ requires offers_match_regions: true_offer(heap, size_class, offer);
    requires on_offer: rank < offer_vacancies(offer);
    assigns \nothing;
    ensures is_cell: cell_of_region(class_granules(size_class), offer_region(offer), \result);
    ensures is_vacant: vacancy_of_rank(heap, size_class, offer, rank, \result); */
LW_CORE uint32_t lw_offer_cell(lw_heap_view heap, uint32_t size_class, uint32_t offer,
                               uint32_t rank) {
    LW_REQUIRE(lw_offer_region(offer) < heap.regions);
    LW_REQUIRE(rank < lw_offer_vacancies(offer));
    uint32_t region = lw_offer_region(offer);
    uint32_t stride = lw_class_granules(size_class);
    bool all_vacant = (lw_offer_vacancies(offer) + 1) * stride > LW_REGION_GRANULES;
    /*@ assert 0 <= (offer_vacancies(offer) + 1) * stride ==
               times(stride, offer_vacancies(offer) + 1) <= 2 * LW_REGION_GRANULES; */
    /*@ assert all_vacant != 0 <==>
               times(stride, (uint32_t)(offer_vacancies(offer) + 1)) > LW_REGION_GRANULES; */
    /*@ assert all_vacant != 0 <==> wholly_vacant(size_class, offer); */
    if (all_vacant) {
        /*@ ghost product_is_multiple(stride, rank); */
        /*@ assert 0 <= rank * stride == times(stride, rank) <= LW_REGION_GRANULES - stride; */
        return region * LW_REGION_GRANULES + rank * stride;
    }
    const uint32_t *vacant = heap.vacant + (uint64_t)region * LW_REGION_BITMAP_WORDS;
    return region * LW_REGION_GRANULES +
           lw_bitmap_select(vacant, LW_REGION_BITMAP_WORDS / LW_GRANULE_WORDS, rank);
}

/*@ assigns \nothing;
    ensures unpacks: \result == cursor_offer(cursor); */
LW_CORE uint32_t lw_cursor_offer(uint64_t cursor) {
    return (uint32_t)(cursor % LW_CURSOR_RANK);
}

/*@ assigns \nothing;
    ensures unpacks: \result == cursor_asked(cursor); */
LW_CORE uint32_t lw_cursor_asked(uint64_t cursor) {
    return (uint32_t)(cursor / LW_CURSOR_RANK);
}

/* Cells that the cursor has yet to hand out. */
/*@ assigns \nothing;
    ensures exact: \result == cursor_left(cursor); */
LW_CORE uint32_t lw_cursor_left(uint64_t cursor) {
    uint32_t vacancies = lw_offer_vacancies(lw_cursor_offer(cursor));
    return vacancies - lw_min(lw_cursor_asked(cursor), vacancies);
}

/* True from the addition that crosses a region's end until that lane has refilled the cursor. */
/*@ assigns \nothing;
    ensures exact: \result != 0 <==> cursor_offer(cursor) != LW_OFFER_DRY &&
        cursor_asked(cursor) > offer_vacancies(cursor_offer(cursor)); */
LW_CORE bool lw_cursor_overdrawn(uint64_t cursor) {
    uint32_t offer = lw_cursor_offer(cursor);
    return offer != LW_OFFER_DRY && lw_cursor_asked(cursor) > lw_offer_vacancies(offer);
}

/* The next region for a class: one with survivors if any is left, to keep free runs long. */
LW_CORE uint32_t lw_take_offer(lw_heap_view heap, uint32_t size_class) {
    uint32_t offer = LW_OFFER_DRY;
    uint32_t offers = heap.pool->offer_count[size_class];
    uint32_t ticket =
        offers == 0 ? 0 : lw_fetch_add_relaxed_device(&heap.pool->offer_ticket[size_class], 1);
    if (ticket < offers) {
        offer = heap.offers[(uint64_t)size_class * heap.regions + ticket];
    } else {
        uint32_t region = lw_take_one_region(heap);
        if (region == LW_NO_REGION) {
            return LW_OFFER_DRY;
        }
        heap.region_use[region] = LW_USE_CLASS + size_class;
        offer = lw_offer(region, lw_class_cells(size_class));
    }
    uint32_t cells = lw_offer_vacancies(offer);
    lw_fetch_add64_relaxed_device(&heap.pool->usage,
                                  lw_usage(cells, cells * lw_class_granules(size_class)));
    return offer;
}

#endif
