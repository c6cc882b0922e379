/* The prover's port. Its contracts, and those in port/, are all that the proofs assume. */
#ifndef LW_PROOFS_PORT_H
#define LW_PROOFS_PORT_H

#include "port/order.h"
#include "theory/arithmetic.h"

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

/*@ axiomatic Lowest {
        logic integer lowest_bit(integer bits);
    } */

/*@ requires some_bit: bits != 0;
    assigns \nothing;
    ensures lowest: \result == lowest_bit(bits) < 32 && bit(bits, \result) &&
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

/* No proof gains anything from a fence. */
/*@ assigns \nothing; */
void lw_fence_device(void);

/* Not an assumption: each precondition that a checked build asserts becomes a goal. */
/*@ requires holds: condition != 0;
    assigns \nothing; */
void lw_require(bool condition);
#define LW_REQUIRE(condition) lw_require(condition)

#define LW_WARP_PORT_HEADER "proofs/port/warp.h"

/* Without a contract from port/, a proof that reaches one of these fails. */
uint32_t lw_load_relaxed_device(const uint32_t *word);
uint32_t lw_fetch_or_relaxed_device(uint32_t *word, uint32_t bits);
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
