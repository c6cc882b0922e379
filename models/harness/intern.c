#include "harness/intern.h"

#include "harness/model.h"

#include <stdlib.h>
#include <string.h>

/* Pages are only touched as they fill. */
#define POOL_WORDS ((size_t)1 << 27)
#define FIRST_BUCKETS 1024U

typedef struct bucket {
    uint32_t hash;
    uint32_t number;
} bucket;

/* A string's number is the index of the word that holds its size. Its bytes follow. */
static uint64_t *pool;
static size_t pool_used;
static bucket *buckets;
static size_t bucket_count;
static size_t string_count;

static void *zeroed(size_t count, size_t size) {
    void *memory = calloc(count, size);
    if (memory == NULL) {
        model_give_up("out of memory");
    }
    return memory;
}

void intern_reset(void) {
    if (pool == NULL) {
        pool = zeroed(POOL_WORDS, sizeof *pool);
    }
    free(buckets);
    buckets = zeroed(FIRST_BUCKETS, sizeof *buckets);
    bucket_count = FIRST_BUCKETS;
    pool_used = 1;
    string_count = 0;
}

static uint64_t mix(uint64_t hash, uint64_t word) {
    return ((hash << 23 | hash >> 41) ^ word) * 0x9e3779b97f4a7c15U;
}

/* Much of a search's time goes here, so four chains of multiplications run side by side. */
static uint32_t hash_of(const unsigned char *bytes, size_t size) {
    uint64_t chain[4] = {size, 1, 2, 3};
    uint64_t words[4];
    for (; size >= sizeof words; size -= sizeof words, bytes += sizeof words) {
        memcpy(words, bytes, sizeof words);
        chain[0] = mix(chain[0], words[0]);
        chain[1] = mix(chain[1], words[1]);
        chain[2] = mix(chain[2], words[2]);
        chain[3] = mix(chain[3], words[3]);
    }
    uint64_t hash = mix(mix(mix(chain[0], chain[1]), chain[2]), chain[3]);
    for (uint32_t word; size >= sizeof word; size -= sizeof word, bytes += sizeof word) {
        memcpy(&word, bytes, sizeof word);
        hash = mix(hash, word);
    }
    for (; size > 0; size--) {
        hash = mix(hash, *bytes++);
    }
    return (uint32_t)(hash >> 32);
}

static void grow(void) {
    size_t count = bucket_count * 2;
    bucket *larger = zeroed(count, sizeof *larger);
    for (size_t old = 0; old < bucket_count; old++) {
        size_t place = buckets[old].hash & (count - 1);
        while (larger[place].number != 0) {
            place = (place + 1) & (count - 1);
        }
        larger[place] = buckets[old];
    }
    free(buckets);
    buckets = larger;
    bucket_count = count;
}

static uint32_t append(const void *bytes, size_t size) {
    size_t number = pool_used;
    pool_used += 1 + (size + sizeof *pool - 1) / sizeof *pool;
    if (pool_used > POOL_WORDS) {
        model_give_up("out of memory for one scenario's stacks and heaps");
    }
    pool[number] = size;
    memcpy(&pool[number + 1], bytes, size);
    string_count++;
    return (uint32_t)number;
}

uint32_t intern(const void *bytes, size_t size) {
    if (size == 0) {
        return 0;
    }
    if (string_count * 2 > bucket_count) {
        grow();
    }
    uint32_t hash = hash_of(bytes, size);
    size_t place = hash & (bucket_count - 1);
    for (; buckets[place].number != 0; place = (place + 1) & (bucket_count - 1)) {
        uint32_t number = buckets[place].number;
        if (buckets[place].hash == hash && intern_size(number) == size &&
            memcmp(intern_bytes(number), bytes, size) == 0) {
            return number;
        }
    }
    buckets[place] = (bucket){hash, append(bytes, size)};
    return buckets[place].number;
}

const void *intern_bytes(uint32_t number) {
    return &pool[number + 1];
}

size_t intern_size(uint32_t number) {
    return pool[number];
}
