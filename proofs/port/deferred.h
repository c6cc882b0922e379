/* Atomics on the deferred bitmap, whose words are each emptied at most once in a round. */
#ifndef LW_PROOFS_PORT_DEFERRED_H
#define LW_PROOFS_PORT_DEFERRED_H

#include "marks.h"

/* By reference: its bit was set at the last barrier; a fetch_or has set it since; one has set it
   after the same item's exchange of that word; an exchange has returned it. */
/*@ ghost ghost_log was_deferred, put, put_late, taken; */
/* By word: it was exchanged, or read as zero. */
/*@ ghost ghost_log emptied; */
/* The word that the current item exchanged, or -1. */
/*@ ghost int64_t own_word; */
/* Bits that were set at the last barrier; fetch_ors since; bits that exchanges have returned. */
/*@ ghost uint32_t deferred_bits; */
/*@ ghost int64_t puts, bits_taken; */

/*@ predicate all_live(integer word, integer bits) = \forall integer position;
        0 <= position < 32 && bit(bits, position) ==> live(ref_at(word, position)); */

/*@ requires in_bounds: \valid(word) && word == shared_deferred + word_of(ref) && is_ref(ref);
    requires own_bit: bits == 1 << (ref_granule(ref) % 32);
    requires only_live: live(ref);
    assigns put.at[ref], put_late.at[ref], puts;
    ensures logged: put.at[ref] != 0 && puts == \old(puts) + 1;
    ensures in_order: put_late.at[ref] != 0 <==>
        \old(put_late.at[ref]) != 0 || word_of(ref) == own_word; */
uint32_t deferred_fetch_or(uint32_t *word, uint32_t bits, lw_ref ref);

/*@ requires in_bounds: \valid(word) && word == shared_deferred + index;
    requires once: emptied.at[index] == 0;
    assigns emptied.at[index];
    ensures logged: emptied.at[index] != 0 <==> \result == 0; */
uint32_t deferred_load(const uint32_t *word, uint32_t index);

/* The bits returned are some that fetch_ors set, in this round or before: none is invented. */
/*@ requires in_bounds: \valid(word) && word == shared_deferred + index && value == 0;
    requires once: emptied.at[index] == 0;
    assigns emptied.at[index], taken, bits_taken, own_word;
    ensures logged: emptied.at[index] != 0 && own_word == index &&
        bits_taken == \old(bits_taken) + bits_below(\result, 32);
    ensures returned: \forall integer ref; taken.at[ref] != 0 <==>
        \old(taken.at[ref]) != 0 || (is_ref(ref) && word_of(ref) == index && shows(\result, ref));
    ensures not_invented: all_live(index, \result); */
uint32_t deferred_exchange(uint32_t *word, uint32_t value, uint32_t index);

#endif
