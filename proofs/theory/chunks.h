/* A round's chunks fit their counter. An array is set aside at most three times in a round, as a
   queued, a kept and a deferred object, and each time each of its chunks gets a granule of it. */
#ifndef LW_PROOFS_THEORY_CHUNKS_H
#define LW_PROOFS_THEORY_CHUNKS_H

#include "pigeonhole.h"

/* By reference, how often it was set aside. By chunk number, the granule given, as a reference,
   and the array. By that granule, the chunk number. */
/*@ ghost ghost_log asides, chunk_cell, chunk_array, chunk_number; */
/*@ ghost uint32_t chunks_housed; */

#define HOUSING chunk_cell, chunk_array, chunk_number, chunks_housed

/*@ logic integer chunks_of(integer ref) = (slot_count(ref) - 1) / 128 + 1;

    predicate apart(integer ref, integer other) =
        ref < other ==> first_slot(ref) + slot_count(ref) <= first_slot(other) - 2;

    predicate objects_apart =
        \forall integer ref, other; live(ref) && live(other) ==> apart(ref, other);

    predicate is_array(integer ref) =
        live(ref) && 30 < slot_count(ref) <= 4 * graph_granules - first_slot(ref);

    predicate houses{L}(integer array, integer cell) = is_array(array) &&
        array <= cell < array + 6 * chunks_of(array) && (cell - array) % 6 < 2 * asides.at[array];

    predicate chunks_counted{L} =
        numbered(chunk_cell, chunk_number, chunks_housed) && chunks_housed <= graph_granules &&
        \forall integer number; 1 <= number <= chunks_housed ==>
            houses(chunk_array.at[number], chunk_cell.at[number]); */

/*@ ghost
    /@ requires chunks_counted && objects_apart && live_closed && is_array(array);
       requires asides.at[array] < 3 && chunks == chunks_of(array);
       requires granules == graph_granules < 0x80000000;
       assigns HOUSING, asides.at[array];
       ensures chunks_counted && chunks_housed == \old(chunks_housed) + chunks;
       ensures asides.at[array] == \old(asides.at[array]) + 1; @/
    void house_chunks(lw_ref array, uint32_t chunks, uint32_t granules) {
        /@ loop invariant chunk <= chunks && chunks_housed == \at(chunks_housed, Pre) + chunk;
           loop invariant numbered(chunk_cell, chunk_number, chunks_housed);
           loop invariant \forall integer number; 1 <= number <= chunks_housed ==>
               \let earlier = number - \at(chunks_housed, Pre) - 1;
               earlier < 0 ? houses(chunk_array.at[number], chunk_cell.at[number]) :
                   chunk_array.at[number] == array &&
                   chunk_cell.at[number] == array + 6 * earlier + 2 * asides.at[array];
           loop assigns chunk, HOUSING;
           loop variant chunks - chunk; @/
        for (uint32_t chunk = 0; chunk < chunks; chunk++) {
            uint32_t cell = array + 6 * chunk + 2 * asides.at[array];
            /@ assert cell == array + 6 * chunk + 2 * asides.at[array] && is_ref(cell); @/
            /@ assert \forall integer other; houses(other, cell) ==>
                   apart(array, other) && apart(other, array) && other != array; @/
            /@ assert \forall integer other; apart(array, other) && apart(other, array) ==>
                   other == array || !houses(other, cell); @/
            chunks_housed++;
            chunk_cell.at[chunks_housed] = cell;
            chunk_array.at[chunks_housed] = array;
            chunk_number.at[cell] = chunks_housed;
        }
        asides.at[array]++;
        pigeonhole(chunk_cell, chunk_number, chunks_housed, granules);
    } */

#endif
