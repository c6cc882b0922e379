/* Linear probing, at most half full. The hash has a random seed, so no file can be written to
   collide; indices never depend on it. */
#include "formats/id_table.h"

#include <stdlib.h>
#include <unistd.h>

#define FIRST_BUCKET_COUNT 64U

/* The finaliser of SplitMix64: every bit of the id reaches the low bits. */
static uint64_t mix(uint64_t value) {
    value = (value ^ (value >> 30)) * 0xbf58476d1ce4e5b9U;
    value = (value ^ (value >> 27)) * 0x94d049bb133111ebU;
    return value ^ (value >> 31);
}

static size_t home_of(const lw_id_table *table, uint64_t id) {
    return mix(id ^ table->seed) & (table->bucket_count - 1);
}

/* The bucket that holds the id, or else the empty one where it belongs. */
static uint32_t *bucket_of(const lw_id_table *table, uint64_t id) {
    size_t mask = table->bucket_count - 1;
    size_t at = home_of(table, id);
    while (table->buckets[at] != 0 && lw_id_table_id(table, table->buckets[at] - 1) != id) {
        at = (at + 1) & mask;
    }
    return &table->buckets[at];
}

void lw_id_table_prefetch(const lw_id_table *table, uint64_t id) {
    __builtin_prefetch(&table->buckets[home_of(table, id)]);
}

bool lw_id_table_index(lw_id_table *table, uint32_t *repeated) {
    size_t bucket_count = FIRST_BUCKET_COUNT;
    while (bucket_count / 2 <= table->count) {
        bucket_count *= 2;
    }
    uint32_t *buckets = calloc(bucket_count, sizeof *buckets);
    if (buckets == NULL) {
        return false;
    }
    free(table->buckets);
    table->buckets = buckets;
    table->bucket_count = bucket_count;
    /* Should this fail, any seed still gives the right answers. */
    (void)!getentropy(&table->seed, sizeof table->seed);
    *repeated = LW_NO_INDEX;
    for (uint32_t index = 0; index < table->count && *repeated == LW_NO_INDEX; index++) {
        if (index + LW_ID_LOOKAHEAD < table->count) {
            lw_id_table_prefetch(table, lw_id_table_id(table, index + LW_ID_LOOKAHEAD));
        }
        uint32_t *bucket = bucket_of(table, lw_id_table_id(table, index));
        *repeated = *bucket != 0 ? index : LW_NO_INDEX;
        *bucket = index + 1;
    }
    return true;
}

bool lw_id_table_append(lw_id_table *table, uint64_t id) {
    bool appended = lw_buffer_append(&table->ids, &id, sizeof id);
    table->count += appended;
    return appended;
}

uint32_t lw_id_table_find(const lw_id_table *table, uint64_t id) {
    /* An empty bucket wraps to LW_NO_INDEX. */
    return table->buckets == NULL ? LW_NO_INDEX : *bucket_of(table, id) - 1;
}

uint32_t lw_id_table_add(lw_id_table *table, uint64_t id) {
    if (table->count >= table->bucket_count / 2 && !lw_id_table_index(table, &(uint32_t){0})) {
        return LW_NO_INDEX;
    }
    uint32_t *bucket = bucket_of(table, id);
    if (*bucket == 0 && lw_id_table_append(table, id)) {
        *bucket = table->count;
    }
    return *bucket - 1;
}

void lw_id_table_free(lw_id_table *table) {
    lw_buffer_free(&table->ids);
    free(table->buckets);
    *table = (lw_id_table){0};
}
