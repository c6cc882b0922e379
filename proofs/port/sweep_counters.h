/* The counters that the survey and the sweep add to. No lane reads one before the next barrier,
   so the additions' results are all that lanes learn of each other. */
#ifndef LW_PROOFS_PORT_SWEEP_COUNTERS_H
#define LW_PROOFS_PORT_SWEEP_COUNTERS_H

#include "../theory/reservations.h"

/* lw_fetch_add64_relaxed_device, where nothing rests on the sum. */
/*@ requires in_bounds: \valid(word);
    assigns *word; */
uint64_t usage_fetch_add(uint64_t *word, uint64_t amount);

/* lw_fetch_add_relaxed_device, on a count of offers. Lanes that the driver has yet to run may have
   come first, so any range may be returned that overlaps no other. */
/*@ requires is_counter: \valid(heap.pool) && size_class < LW_CLASS_COUNT &&
        word == &heap.pool->offer_count[size_class];
    requires was_zero: *word == 0;
    requires sum_within_limit: places_reserved[size_class] + amount <= heap.regions;
    assigns places_reserved[size_class], PLACES_TAKEN;
    ensures adds: places_reserved[size_class] == \old(places_reserved[size_class]) + amount;
    ensures within_limit: \result + amount <= heap.regions;
    ensures own_range: takes_places{Pre, Post}(size_class, \result, amount); */
uint32_t offer_count_fetch_add(lw_heap_view heap, uint32_t size_class, uint32_t *word,
                               uint32_t amount);

/* The barrier after those additions. */
/*@ requires were_zero: \valid(heap.pool) && no_offers(heap.pool);
    assigns heap.pool->offer_count[0 .. LW_CLASS_COUNT - 1];
    ensures sums: \forall integer size_class; 0 <= size_class < LW_CLASS_COUNT ==>
        heap.pool->offer_count[size_class] == places_reserved[size_class];
    ensures ranges_tile: \forall integer size_class, place; is_place(size_class, place) ==>
        (place_taken(size_class, place) <==> place < places_reserved[size_class]); */
void settle_offer_counts(lw_heap_view heap);

#endif
