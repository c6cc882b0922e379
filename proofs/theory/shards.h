/* The table of cursors: a row for each shard, and a column for each size class. */
#ifndef LW_PROOFS_THEORY_SHARDS_H
#define LW_PROOFS_THEORY_SHARDS_H

#include "tables.h"

/* The provers only bound `shard & mask` for a mask that they know, hence the split by exponent. */
/*@ axiomatic Shards {
        predicate is_shard_count(integer count) =
            \exists integer exponent; 0 <= exponent <= 16 && count == 1 << exponent;

        logic integer class_shards(lw_heap_view heap, integer size_class) =
            size_class < 12 ? heap.shards : (heap.shards + 3) / 4;

        logic integer shard_row(integer shard, integer count) = shard & (count - 1);

        lemma mask_below_power: \forall integer shard, exponent; 0 <= exponent <= 16 ==>
            (shard & ((1 << exponent) - 1)) < 1 << exponent;

        lemma quarter_power: \forall integer exponent; 0 <= exponent <= 16 ==>
            0 < 1 << exponent <= 0x10000 &&
            ((1 << exponent) + 3) / 4 == 1 << (exponent < 2 ? 0 : exponent - 2);

        lemma row_in_range: \forall integer shard, count;
            is_shard_count(count) ==> shard_row(shard, count) < count;

        predicate is_cursor(lw_heap_view heap, integer size_class, uint64_t *word) =
            \base_addr(word) == \base_addr(heap.cursors) &&
            0 <= word - heap.cursors < LW_CLASS_COUNT * heap.shards &&
            (word - heap.cursors) % LW_CLASS_COUNT == size_class;
    } */

#endif
