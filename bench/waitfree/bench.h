/* What the wait-free benchmark's files share. */
#ifndef BENCH_WAITFREE_BENCH_H
#define BENCH_WAITFREE_BENCH_H

#include "common/measure.h"

#include <cstdint>

constexpr uint32_t WIDE_WORDS = 8;
/* Enough that a launch's own time is a small part even of the hardware atomic's. */
constexpr uint32_t CALLS_A_WARP = 8192;

enum means {
    BY_LANEWISE,
    BY_COALESCED,
    BY_CAS_LOOP,
    BY_LOCK,
    BY_ATOMIC, /* of one word only */
};

struct setting {
    means variant;
    uint32_t words;
    uint32_t warps;
    uint32_t nap;
    bool notes_worst; /* of each call's cycles or steps, which slows the calls a little */
};

struct outcome {
    uint32_t state[WIDE_WORDS];
    unsigned long long sum_of_results;
    unsigned long long worst;
};

/* Running statistics of samples, or only their count. The result is the count before. The last
   state does not depend on the order, so the host can check it. */
template <uint32_t Words>
__host__ __device__ __forceinline__ void add_sample(uint32_t *state, const uint32_t *argument,
                                                    uint32_t *result) {
    uint32_t sample = argument[0];
    result[0] = state[0]++;
    if constexpr (Words == WIDE_WORDS) {
        state[1] += sample;
        state[2] += state[1] < sample;
        state[3] += sample * sample;
        state[4] = sample > state[4] ? sample : state[4];
        state[5] = ~sample > state[5] ? ~sample : state[5];
        state[6] ^= sample;
        state[7] += sample >> 31;
    }
}

__host__ __device__ inline uint32_t sample_of(uint32_t warp, uint32_t call) {
    return (warp * CALLS_A_WARP + call) * 0x9e3779b1U;
}

/* Each launches one block. `worst` is in cycles for the first, and in steps for the second. */
void launch_timed(setting chosen, outcome *out);
void launch_counted(setting chosen, outcome *out);

#endif
