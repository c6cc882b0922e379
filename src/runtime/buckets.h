/* A stable counting sort of the numbers below `count`, by their keys. */
#ifndef LW_RUNTIME_BUCKETS_H
#define LW_RUNTIME_BUCKETS_H

#include <stdint.h>
#include <string.h>

/* Keys are below `buckets`. `starts` gets each bucket's first place in `sorted`, and then the end. */
static inline void lw_sort_into_buckets(const uint32_t *keys, uint32_t count, uint32_t buckets,
                                        uint32_t *starts, uint32_t *sorted) {
    memset(starts, 0, ((size_t)buckets + 1) * sizeof *starts);
    for (uint32_t number = 0; number < count; number++) {
        starts[keys[number]]++;
    }
    for (uint32_t bucket = 0; bucket < buckets; bucket++) {
        starts[bucket + 1] += starts[bucket];
    }
    for (uint32_t number = count; number-- > 0;) {
        sorted[--starts[keys[number]]] = number;
    }
}

#endif
