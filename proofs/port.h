/* The prover's port. Its contracts are all that the proofs assume. */
#ifndef LW_PROOFS_PORT_H
#define LW_PROOFS_PORT_H

#include "port/order.h"
#include "theory/arithmetic.h"
#include "theory/marks.h"

/* The state of a racing word is its latest value. Other lanes run before and after each access,
   and may do to the marks whatever marks_grow allows. This lane is held to the same rule. */

/* A relaxed load may be stale, so it need not show the marks that were set before it. */
/*@ requires in_marks: is_mark_word(word);
    assigns SHARED_MARKS;
    ensures interference: marks_grow{Pre, Post};
    ensures not_invented: \forall integer position; 0 <= position < 32 ==>
        bit(\result, position) ==> bit(*word, position); */
uint32_t lw_load_relaxed_device(const uint32_t *word);

/*@ requires in_marks: is_mark_word(word);
    requires only_reachable: \forall integer position; 0 <= position < 32 ==>
        bit(bits, position) ==> reachable(32 * (word - shared_marks) + position);
    assigns SHARED_MARKS, lane_claims[word - shared_marks];
    ensures interference: marks_grow{Pre, Post};
    ensures not_stale: \forall integer position; 0 <= position < 32 ==>
        \old(bit(*word, position)) ==> bit(\result, position);
    ensures sets: \forall integer position; 0 <= position < 32 ==>
        bit(\result, position) || bit(bits, position) ==> bit(*word, position);
    ensures records: \forall integer position; 0 <= position < 32 ==>
        (bit(lane_claims[word - shared_marks], position) <==>
         \old(bit(lane_claims[word - shared_marks], position)) ||
         (bit(bits, position) && !bit(\result, position))); */
uint32_t lw_fetch_or_relaxed_device(uint32_t *word, uint32_t bits);

/*@ requires in_bounds: \valid(words + (0 .. 3));
    assigns words[0], words[1], words[2], words[3];
    ensures stored: words[0] == granule.word[0] && words[1] == granule.word[1] &&
        words[2] == granule.word[2] && words[3] == granule.word[3]; */
void lw_store_granule(uint32_t *words, lw_granule granule);

/*@ assigns \nothing;
    ensures counts: \result == bits_below(bits, 32); */
uint32_t lw_popcount(uint32_t bits);

/*@ requires some_bit: bits != 0;
    assigns \nothing;
    ensures highest: highest_bit(bits, \result); */
uint32_t lw_highest_bit(uint32_t bits);

/*@ requires some_bit: bits != 0;
    assigns \nothing;
    ensures lowest: \result < 32 && bit(bits, \result) &&
        \forall integer position; 0 <= position < \result ==> !bit(bits, position); */
uint32_t lw_lowest_bit(uint32_t bits);

/*@ requires in_bounds: \valid_read(words + (0 .. 3));
    assigns \nothing;
    ensures loaded: \result.word[0] == words[0] && \result.word[1] == words[1] &&
        \result.word[2] == words[2] && \result.word[3] == words[3]; */
lw_granule lw_load_granule(const uint32_t *words);

/*@ requires in_bounds: \valid_read(word);
    assigns \nothing; */
void lw_prefetch(const uint32_t *word);

/* Not an assumption: each precondition that a checked build asserts becomes a goal. */
/*@ requires holds: condition != 0;
    assigns \nothing; */
void lw_require(bool condition);
#define LW_REQUIRE(condition) lw_require(condition)

/* No contracts yet: a proof that reaches one of these fails. */
uint64_t lw_load64_relaxed_device(const uint64_t *word);
uint32_t lw_load_acquire_device(const uint32_t *word);
void lw_store_relaxed_device(uint32_t *word, uint32_t value);
void lw_store64_relaxed_device(uint64_t *word, uint64_t value);
void lw_store_release_device(uint32_t *word, uint32_t value);
uint32_t lw_fetch_add_relaxed_device(uint32_t *word, uint32_t amount);
uint64_t lw_fetch_add64_relaxed_device(uint64_t *word, uint64_t amount);
uint32_t lw_fetch_max_relaxed_device(uint32_t *word, uint32_t value);
uint32_t lw_exchange_relaxed_device(uint32_t *word, uint32_t value);
uint32_t lw_compare_swap_acq_rel_device(uint32_t *word, uint32_t expected, uint32_t desired);
uint64_t lw_await_change64_relaxed_device(const uint64_t *word, uint64_t seen);

#endif
