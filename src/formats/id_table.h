/* Numbers a file's 64-bit ids from 0, in the order in which they first appear. */
#ifndef LW_FORMATS_ID_TABLE_H
#define LW_FORMATS_ID_TABLE_H

#include "runtime/buffer.h"

#include <lanewise/core/heap_view.h>

#include <stdint.h>

#define LW_NO_INDEX UINT32_MAX
/* The largest heap, filled with the smallest objects. Readers stop here. */
#define LW_MAX_OBJECTS ((uint32_t)(LW_MAX_REGIONS * LW_REGION_GRANULES))

/* Look-ups between a prefetch and its use: about as many misses as a core keeps in flight. */
#define LW_ID_LOOKAHEAD 16U

/* Zero is the empty table. */
typedef struct lw_id_table {
    uint32_t count;
    lw_buffer ids;     /* uint64_t, by index */
    uint32_t *buckets; /* an index plus one, or zero */
    size_t bucket_count;
    uint64_t seed;
} lw_id_table;

/* The id's index, or LW_NO_INDEX. */
uint32_t lw_id_table_find(const lw_id_table *table, uint64_t id);

/* The id's index, which is the next one if the id is new; LW_NO_INDEX if memory ran out. */
uint32_t lw_id_table_add(lw_id_table *table, uint64_t id);

/* For ids that should be distinct, several times faster than adding them: append all, then index
   them once. `repeated` is the first that equals an earlier one, or LW_NO_INDEX.
   Both return false if memory ran out. */
bool lw_id_table_append(lw_id_table *table, uint64_t id);
bool lw_id_table_index(lw_id_table *table, uint32_t *repeated);

/* Starts the cache miss of a later look-up in an indexed table. */
void lw_id_table_prefetch(const lw_id_table *table, uint64_t id);

static inline uint64_t lw_id_table_id(const lw_id_table *table, size_t index) {
    return ((const uint64_t *)table->ids.data)[index];
}

void lw_id_table_free(lw_id_table *table);

#endif
