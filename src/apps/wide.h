/* Accesses of 16 bytes. What is streamed is used once, and should be the first to leave the caches. */
#ifndef LW_APPS_WIDE_H
#define LW_APPS_WIDE_H

#include <lanewise/schedule.h>

#include <string.h>

typedef struct __attribute__((aligned(16))) lw_words {
    uint32_t at[4];
} lw_words;

typedef struct __attribute__((aligned(16))) lw_floats {
    float at[4];
} lw_floats;

#ifdef __CUDA_ARCH__
#define LW_LOAD_WIDE(load, vector, to, from) (*(vector *)(to) = load((const vector *)(from)))
#define LW_STREAM_OUT(to, from) __stcs((float4 *)(to), *(const float4 *)(from))
#define LW_READ(from) __ldg(from)
/* Rows are a few turns long, and unrolling would only cost registers. */
#define LW_ONE_TURN _Pragma("unroll 1")
#else
#define LW_LOAD_WIDE(load, vector, to, from) memcpy(to, from, 16)
#define LW_STREAM_OUT(to, from) memcpy(to, from, 16)
#define LW_READ(from) (*(from))
#define LW_ONE_TURN
#endif

LW_PORTABLE lw_words lw_stream_words(const lw_words *from) {
    lw_words words;
    LW_LOAD_WIDE(__ldcs, uint4, &words, from);
    return words;
}

LW_PORTABLE float lw_float_of(uint32_t bits) {
    float value = 0;
    memcpy(&value, &bits, sizeof value);
    return value;
}

LW_PORTABLE lw_floats lw_read_floats(const void *from) {
    lw_floats floats;
    LW_LOAD_WIDE(__ldg, float4, &floats, from);
    return floats;
}

#endif
