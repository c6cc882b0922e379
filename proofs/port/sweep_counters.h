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
/*@ requires is_counter: 0 <= word - offer_counters < LW_CLASS_COUNT &&
        word == offer_counters + (word - offer_counters) && \valid(word);
    requires was_zero: *word == 0;
    requires sum_within_limit: places_reserved[word - offer_counters] + amount <= place_limit;
    assigns places_reserved[word - offer_counters], PLACES_TAKEN;
    ensures adds: places_reserved[word - offer_counters] ==
        \old(places_reserved[word - offer_counters]) + amount;
    ensures within_limit: \result + amount <= place_limit;
    ensures own_range: takes_places{Pre, Post}(word - offer_counters, \result, amount); */
uint32_t offer_count_fetch_add(uint32_t *word, uint32_t amount);

/* The barrier after those additions. */
/*@ requires in_bounds: counters == offer_counters && \valid(counters + (0 .. LW_CLASS_COUNT - 1));
    requires were_zero: \forall integer size_class; 0 <= size_class < LW_CLASS_COUNT ==>
        counters[size_class] == 0;
    assigns counters[0 .. LW_CLASS_COUNT - 1];
    ensures sums: \forall integer size_class; 0 <= size_class < LW_CLASS_COUNT ==>
        counters[size_class] == places_reserved[size_class];
    ensures ranges_tile: \forall integer size_class, place; is_place(size_class, place) ==>
        (place_taken(size_class, place) <==> place < places_reserved[size_class]); */
void settle_offer_counts(uint32_t *counters);

#endif
