/* The barriers of marking. Atomics change only logs; after a barrier, memory agrees with them. */
#ifndef LW_PROOFS_PORT_BARRIER_H
#define LW_PROOFS_PORT_BARRIER_H

#include "deferred.h"
#include "tally.h"

/*@ predicate bitmap_clear{L}(uint32_t *bitmap) =
        \forall integer granule; 0 <= granule < graph_granules ==> !has_bit(bitmap, granule); */

// clang-format off
#define BITMAPS shared_marks[0 .. graph_granules / 32 - 1], \
    shared_deferred[0 .. graph_granules / 32 - 1]
#define ROUND_LOGS reserved, places_end, handed_out, additions, chunks_added, \
    ranks_end, range_first, range_end, put, put_late, puts, taken, bits_taken, emptied, own_word
// clang-format on

/* Until end_marking, a plain load of either bitmap may return anything. */
/*@ requires marks_clear: bitmap_clear(shared_marks) && bitmap_clear(shared_deferred);
    assigns BITMAPS, seen, win_number, wins, was_deferred, deferred_bits;
    ensures blank(seen) && blank(win_number) && wins == 0;
    ensures blank(was_deferred) && deferred_bits == 0; */
void begin_marking(void);

/*@ requires tally_clear: tally->found == 0 && tally->arrays == 0;
    assigns ROUND_LOGS;
    assigns round_tally \from tally;
    ensures round_tally == tally && reserved == places_end == 0 && blank(handed_out);
    ensures additions == chunks_added == ranks_end == 0 && blank(range_end);
    ensures blank(put) && blank(put_late) && blank(taken) && blank(emptied);
    ensures puts == bits_taken == 0 && own_word == -1; */
void begin_round(const lw_tally *tally);

/*@ requires tally == round_tally && \valid(tally);
    assigns tally->found, tally->arrays, tally->flag, was_deferred, deferred_bits;
    ensures some_winner: \forall integer ref; marked(ref) ==> claimed(ref);
    ensures places_tile: tally->found == reserved == places_end &&
        \forall integer place; handed_out.at[place] != 0 <==> 0 <= place < reserved;
    ensures ranges_tile: tally->arrays == additions * 0x100000000 + chunks_added &&
        ranks_end == additions &&
            ranges_in_order(range_first, range_end, additions, chunks_added) &&
        \forall integer rank; range_end.at[rank] != 0 ==> 0 <= rank < additions;
    ensures no_bit_lost:
        \forall integer ref; \old(was_deferred.at[ref]) != 0 || put.at[ref] != 0 ==>
        was_deferred.at[ref] != 0 || taken.at[ref] != 0;
    ensures late_bits_stay: grows(put_late, was_deferred);
    ensures no_bit_invented: \forall integer ref; was_deferred.at[ref] != 0 ==> is_ref(ref) &&
        (put.at[ref] != 0 || (\old(was_deferred.at[ref]) != 0 && emptied.at[word_of(ref)] == 0));
    ensures no_bit_doubled: deferred_bits + bits_taken <= \old(deferred_bits) + puts; */
void end_round(lw_tally *tally);

/*@ assigns BITMAPS;
    ensures marks: \forall integer granule; 0 <= granule < graph_granules ==>
        (has_bit(shared_marks, granule) <==> claimed(2 * granule + 2));
    ensures deferred: \forall integer granule; 0 <= granule < graph_granules ==>
        (has_bit(shared_deferred, granule) <==> was_deferred.at[2 * granule + 2] != 0); */
void end_marking(void);

#endif
