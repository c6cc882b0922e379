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

/* The bucket that holds the id, or else the empty one where it belongs. */
static uint32_t *bucket_of(const lw_id_table *table, uint64_t id) {
    size_t mask = table->bucket_count - 1;
    size_t at = mix(id ^ table->seed) & mask;
    while (table->buckets[at] != 0 && lw_id_table_id(table, table->buckets[at] - 1) != id) {
        at = (at + 1) & mask;
    }
    return &table->buckets[at];
}

static bool grow(lw_id_table *table) {
    size_t bucket_count = table->buckets == NULL ? FIRST_BUCKET_COUNT : 2 * table->bucket_count;
    uint32_t *buckets = calloc(bucket_count, sizeof *buckets);
    if (buckets == NULL) {
        return false;
    }
    free(table->buckets);
    table->buckets = buckets;
    table->bucket_count = bucket_count;
    /* Should this fail, any seed still gives the right answers. */
    (void)!getentropy(&table->seed, sizeof table->seed);
    for (uint32_t index = 0; index < table->count; index++) {
        *bucket_of(table, lw_id_table_id(table, index)) = index + 1;
    }
    return true;
}

uint32_t lw_id_table_find(const lw_id_table *table, uint64_t id) {
    /* An empty bucket wraps to LW_NO_INDEX. */
    return table->buckets == NULL ? LW_NO_INDEX : *bucket_of(table, id) - 1;
}

uint32_t lw_id_table_add(lw_id_table *table, uint64_t id) {
    if (table->count >= table->bucket_count / 2 && !grow(table)) {
        return LW_NO_INDEX;
    }
    uint32_t *bucket = bucket_of(table, id);
    if (*bucket == 0 && lw_buffer_append(&table->ids, &id, sizeof id)) {
        *bucket = ++table->count;
    }
    return *bucket - 1;
}

void lw_id_table_free(lw_id_table *table) {
    lw_buffer_free(&table->ids);
    free(table->buckets);
    *table = (lw_id_table){0};
}
