/* The listing of the sweep's offers, in any order and in reservations of any size. */
#ifndef LW_PROOFS_THEOREMS_SWEEP_OFFERS_H
#define LW_PROOFS_THEOREMS_SWEEP_OFFERS_H

#include "../port/registers.h"

/* How many regions from `turn` on share a reservation. A warp pools the offers of one class. */
/*@ requires allocator_tables(heap) && is_order(order, heap.regions) && turn < heap.regions;
    requires size_class < LW_CLASS_COUNT && all_offer(heap, order, size_class, turn, turn + 1);
    assigns \nothing;
    ensures 0 < \result && turn + \result <= heap.regions;
    ensures all_offer(heap, order, size_class, turn, turn + \result); */
uint32_t count_peers(lw_heap_view heap, uint64_t order, uint32_t turn, uint32_t size_class) {
    uint32_t end = turn + 1;
    /*@ loop invariant turn < end <= heap.regions && all_offer(heap, order, size_class, turn, end);
        loop assigns end;
        loop variant heap.regions - end; */
    for (; end < heap.regions && any_choice(); end++) {
        uint32_t region = (uint32_t)item_at(order, heap.regions, end);
        if (kept_offer(region) == 0 || heap.region_use[region] != LW_USE_CLASS + size_class) {
            break;
        }
    }
    return end - turn;
}

/*@ requires collector_tables(collector) && no_offers(collector.heap.pool);
    requires results_fit(collector.heap);
    assigns OFFERS(collector.heap), OFFER_COUNTS(collector.heap), LISTING;
    ensures all_listed: \forall integer region; is_offered(collector.heap, region) ==>
        is_listed(collector.heap, class_of(collector.heap, region), region_place[region]) &&
        holds_offer(collector.heap, class_of(collector.heap, region), region_place[region], region);
    ensures only_offers: \forall integer size_class, place;
        is_listed(collector.heap, size_class, place) ==>
        holds_offer(collector.heap, size_class, place, region_at(size_class, place)); */
void list_offers(lw_collector collector) {
    lw_heap_view heap = collector.heap;
    /*@ ghost clear_reservations(); */
    uint64_t order = any_order(heap.regions);
    /* The last reservation has `left` places to go, from `next` on. */
    uint32_t size_class = 0;
    uint32_t next = 0;
    uint32_t left = 0;
    /*@ loop invariant turn + left <= heap.regions && next + left <= heap.regions;
        loop invariant size_class < LW_CLASS_COUNT;
        loop invariant peers: all_offer{Pre}(heap, order, size_class, turn, turn + left);
        loop invariant sums: \forall integer other; 0 <= other < LW_CLASS_COUNT ==>
            places_reserved[other] <= turn + left;
        loop invariant reserved: \forall integer place; next <= place < next + left ==>
            place_taken(size_class, place);
        loop invariant all_listed: \forall integer region; is_offered(heap, region) ==>
            turn_of(order, heap.regions, region) < turn ==>
            \let its_class = class_of{Pre}(heap, region);
            is_filled(its_class, region_place[region], size_class, next, left) &&
            region_at(its_class, region_place[region]) == region;
        loop invariant only_offers: \forall integer other, place; is_place(other, place) ==>
            is_filled(other, place, size_class, next, left) ==>
            holds_offer(heap, other, place, region_at(other, place)) &&
            turn_of(order, heap.regions, region_at(other, place)) < turn;
        loop assigns turn, size_class, next, left, OFFERS(collector.heap), RESERVATIONS, PLACEMENTS;
        loop variant heap.regions - turn; */
    for (uint32_t turn = 0; turn < heap.regions; turn++) {
        uint32_t region = (uint32_t)item_at(order, heap.regions, turn);
        /*@ assert same_uses{Pre, Here}(heap); */
        if (kept_offer(region) == 0) {
            continue;
        }
        if (left == 0) {
            size_class = heap.region_use[region] - LW_USE_CLASS;
            left = count_peers(heap, order, turn, size_class);
            next = lw_offers_reserve(collector, size_class, left);
        }
        /*@ assert own_class: size_class == class_of{Pre}(heap, region); */
        /*@ assert written_once: \forall integer other; is_offered(heap, other) ==>
                turn_of(order, heap.regions, other) < turn ==>
                class_of{Pre}(heap, other) != size_class || region_place[other] != next; */
        lw_offer_place(collector, size_class, next, kept_offer(region));
        /*@ ghost region_place[region] = next; */
        /*@ ghost place_region[PLACE_INDEX(size_class, next)] = region; */
        /*@ assert same_uses{Pre, Here}(heap); */
        /*@ assert others_kept: \forall integer other, place;
                0 <= other < LW_CLASS_COUNT && 0 <= place < heap.regions ==>
                other != size_class || place != next ==>
                offer_at(heap, other, place) == offer_at{LoopCurrent}(heap, other, place); */
        next++;
        left--;
    }
    settle_offer_counts(heap);
    /*@ assert same_uses{Pre, Here}(heap); */
}

#endif
