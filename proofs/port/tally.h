/* Atomics on a round's tally. An addition returns a range that no other one is given. */
#ifndef LW_PROOFS_PORT_TALLY_H
#define LW_PROOFS_PORT_TALLY_H

#include "../theory/logs.h"

#include <lanewise/core/collector.h>

/*@ ghost const lw_tally *round_tally; */

/* Of `found`: the sum of the amounts, the places returned, and the end of the highest. */
/*@ ghost uint32_t reserved, places_end; */
/*@ ghost ghost_log handed_out; */

/*@ requires in_tally: \valid(word) && word == &round_tally->found;
    requires no_wrap: 0 < amount && reserved + amount <= UINT32_MAX;
    assigns reserved, places_end, handed_out;
    ensures logged: reserved == \old(reserved) + amount &&
        places_end == \max(\old(places_end), \result + amount);
    ensures given: \forall integer place; handed_out.at[place] != 0 <==>
        \old(handed_out.at[place]) != 0 || \result <= place < \result + amount;
    ensures exclusive: \forall integer place;
        \result <= place < \result + amount ==> \old(handed_out.at[place]) == 0; */
uint32_t found_fetch_add(uint32_t *word, uint32_t amount);

/* Of `arrays`, whose high half gives each addition a rank and whose low half gives it a range:
   the sums of the halves, the end of the highest rank, and the range of each rank. */
/*@ ghost uint32_t additions, chunks_added, ranks_end; */
/*@ ghost ghost_log range_first, range_end; */

/*@ predicate ranges_in_order(ghost_log first, ghost_log end, integer ranks, integer total) =
        (ranks > 0 ==> first.at[0] == 0) && (total > 0 ==> ranks > 0) &&
        (\forall integer rank; 0 <= rank < ranks ==>
            rank <= first.at[rank] < end.at[rank] <= total - (ranks - 1 - rank)) &&
        (\forall integer rank, later; 0 <= rank < later < ranks ==>
            end.at[rank] <= first.at[later]); */

/*@ requires in_tally: \valid(word) && word == &round_tally->arrays;
    requires one_rank: 0x100000000 < amount < 0x200000000;
    requires no_wrap: additions < UINT32_MAX && chunks_added + amount < 0x200000000;
    assigns additions, chunks_added, ranks_end, range_first, range_end;
    ensures logged: additions == \old(additions) + 1 &&
        chunks_added == \old(chunks_added) + amount - 0x100000000 &&
        ranks_end == \max(\old(ranks_end), \result / 0x100000000 + 1);
    ensures given: \let rank = \result / 0x100000000; \let first = \result % 0x100000000;
        range_first.at[rank] == first && range_end.at[rank] == first + amount - 0x100000000;
    ensures others_kept: \forall integer rank; rank != \result / 0x100000000 ==>
        range_first.at[rank] == \old(range_first.at[rank]) &&
        range_end.at[rank] == \old(range_end.at[rank]);
    ensures exclusive: \old(range_end).at[\result / 0x100000000] == 0; */
uint64_t arrays_fetch_add(uint64_t *word, uint64_t amount);

/* After the barrier the flag may hold anything. */
/*@ requires in_tally: \valid(word) && word == &round_tally->flag;
    assigns \nothing; */
void flag_store(uint32_t *word, uint32_t value);

#endif
