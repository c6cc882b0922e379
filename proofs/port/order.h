/* What a back end is free to choose. */
#ifndef LW_PROOFS_PORT_ORDER_H
#define LW_PROOFS_PORT_ORDER_H

#include <stdbool.h>
#include <stdint.h>

/* An order of `items` items is known by a number, and turn_of says when each item is covered. */
/*@ axiomatic Orders {
        logic integer turn_of(integer order, integer items, integer item);
    }

    predicate is_order(integer order, integer items) =
        \forall integer item; 0 <= item < items ==> 0 <= turn_of(order, items, item) < items; */

/*@ assigns \nothing;
    ensures all_covered: is_order(\result, items); */
uint64_t any_order(uint64_t items);

/*@ requires is_order(order, items) && turn < items;
    assigns \nothing;
    ensures \result < items && turn_of(order, items, \result) == turn;
    ensures covered_once: \forall integer item; 0 <= item < items ==>
        turn_of(order, items, item) == turn ==> item == \result; */
uint64_t item_at(uint64_t order, uint64_t items, uint64_t turn);

/*@ assigns \nothing; */
bool any_choice(void);

/*@ assigns \nothing; */
uint64_t any_number(void);

#endif
