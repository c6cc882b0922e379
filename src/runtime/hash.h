/* Mixing two words into one. */
#ifndef LW_RUNTIME_HASH_H
#define LW_RUNTIME_HASH_H

#include <stdint.h>

static inline uint64_t lw_hash(uint64_t left, uint64_t right) {
    uint64_t mixed = (left ^ left >> 31) * UINT64_C(0xd6e8feb86659fd93) + right + 1;
    mixed = (mixed ^ mixed >> 32) * UINT64_C(0x9e3779b97f4a7c15);
    return mixed ^ mixed >> 29;
}

#endif
