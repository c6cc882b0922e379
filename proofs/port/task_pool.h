/* The port's accesses to the pool of spawned tasks. As with the queues, what is required is proved
   of every worker, and what is ensured is assumed of the others. */
#ifndef LW_PROOFS_PORT_TASK_POOL_H
#define LW_PROOFS_PORT_TASK_POOL_H

#include <lanewise/core/task_board.h>

/* One worker's accounts. */
typedef struct accounts {
    uint64_t due;       /* to be added to the count of waiting tasks */
    uint64_t claimed;   /* taken from that count, and still without tickets */
    uint64_t slot, end; /* the slots that it has yet to fill */
    bool is_counted;    /* its crew, as at work */
} accounts;

/*@ ghost accounts own; */

/*@ logic integer high_half(integer word) = word / 0x100000000;
    logic integer low_half(integer word) = word % 0x100000000;
    logic integer tasks_waiting(integer pool) =
        high_half(pool) <= LW_MAX_SPAWNED ? high_half(pool) : 0;

    predicate settled = own.due == 0 && own.claimed == 0 && own.slot == own.end;
    predicate has_helpers(lw_board board) = board.balances && board.slot_count > 0;
    predicate idle = settled && !own.is_counted;
    predicate at_work = settled && (own.is_counted <==> has_helpers(launch));
    predicate is_pool(uint64_t *word) = word == word_at(launch, LW_BOARD_POOL);
    predicate is_slot(uint64_t *word) =
        \exists integer slot; 0 <= slot < launch.slot_count && word == launch.slots + slot;
    predicate whole_slot(integer value) = value == 0 || low_half(value) > 0; */

/*@ predicate reserves(uint64_t *word) = word == word_at(launch, LW_BOARD_RESERVED);
    predicate draws(uint64_t *word) = word == word_at(launch, LW_BOARD_TAKEN);
    predicate gives(uint64_t *word, integer amount) =
        is_pool(word) && low_half(amount) == 0 && high_half(amount) <= LW_MAX_SPAWNED;
    predicate claims(uint64_t *word, integer amount) =
        is_pool(word) && low_half(amount) == 0 && high_half(amount) > LW_MAX_SPAWNED;
    predicate counts_crew(uint64_t *word, integer amount) =
        is_pool(word) && low_half(amount) != 0; */

/* The count grows only by slots that were granted and filled, and by claims that are undone.
   Tickets are drawn only for what a claim found. So there are never more tickets than slots.
   The unnamed postconditions only keep the accounts. */
/*@ requires in_turn: \valid(word) && (
        ((reserves(word) || claims(word, amount)) && settled) ||
        (gives(word, amount) && high_half(amount) == own.due && own.slot == own.end) ||
        (draws(word) && amount == own.claimed) ||
        (counts_crew(word, amount) && amount == (own.is_counted ? UINT64_MAX : 1)));
    assigns own;
    ensures tickets_in_pool: draws(word) ==> \result + amount <= launch.slot_count;
    ensures crews_counted:
        counts_crew(word, amount) && \old(own.is_counted) ==> low_half(\result) > 0;
    ensures reserves(word) && \result + amount <= launch.slot_count ?
        own.due == amount && own.slot == \result && own.end == \result + amount :
        own.slot == \old(own.slot) && own.end == \old(own.end) &&
            (claims(word, amount) ||
                (gives(word, amount) ? own.due == 0 : own.due == \old(own.due)));
    ensures \let wanted = 0x100000000 - high_half(amount); claims(word, amount) ?
        own.claimed == \min(wanted, tasks_waiting(\result)) && own.due == wanted - own.claimed :
        (draws(word) ? own.claimed == 0 : own.claimed == \old(own.claimed));
    ensures own.is_counted != \old(own.is_counted) <==> counts_crew(word, amount); */
uint64_t pool_fetch_add(uint64_t *word, uint64_t amount);

/* A slot starts as zero, and each store leaves it whole. */
/*@ requires in_bounds: \valid(word) && is_slot(word);
    requires own_slot: value != 0 ==>
        whole_slot(value) && word == launch.slots + own.slot && own.slot < own.end;
    assigns own.slot;
    ensures own.slot == \old(own.slot) + (value != 0 ? 1 : 0); */
void slot_store(uint64_t *word, uint64_t value);

/*@ requires in_bounds: \valid(word) && (is_pool(word) || is_slot(word));
    assigns \nothing;
    ensures is_slot(word) ==> whole_slot(\result); */
uint64_t pool_load(uint64_t *word);

/*@ requires in_bounds: \valid(word) && (is_pool(word) || is_slot(word));
    terminates \false;
    assigns \nothing;
    ensures \result != seen && (is_slot(word) ==> whole_slot(\result)); */
uint64_t pool_await_change(uint64_t *word, uint64_t seen);

#endif
