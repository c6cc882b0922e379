/* The port under SPIN: each racing access is a request to the search. */
#ifndef MODELS_HARNESS_PORT_H
#define MODELS_HARNESS_PORT_H

#include "harness/lane.h"

/* GCC reports no access for a struct that a real call passes or returns, so nothing in the core
   may be a real call. This also gives counterexamples the whole chain of callers. */
#undef LW_CORE
#define LW_CORE LANE_INLINE

#define LW_WARP_PORT_HEADER "harness/warp_port.h"

#define LW_REQUIRE(condition)                                                                      \
    ((condition) ? (void)0 : lane_call_unmet(__FILE__ ":" LANE_TEXT(__LINE__) ": `" #condition "`"))
#define LANE_TEXT(macro) LANE_QUOTE(macro)
#define LANE_QUOTE(text) #text

LW_CORE uint32_t lw_load_relaxed_device(const uint32_t *word) {
    return (uint32_t)lane_access(LANE_LOAD, LANE_RELAXED, word, sizeof *word, 0, 0);
}

LW_CORE uint64_t lw_load64_relaxed_device(const uint64_t *word) {
    return lane_access(LANE_LOAD, LANE_RELAXED, word, sizeof *word, 0, 0);
}

LW_CORE uint32_t lw_load_acquire_device(const uint32_t *word) {
    return (uint32_t)lane_access(LANE_LOAD, LANE_ACQUIRE, word, sizeof *word, 0, 0);
}

LW_CORE void lw_store_relaxed_device(uint32_t *word, uint32_t value) {
    lane_access(LANE_STORE, LANE_RELAXED, word, sizeof *word, value, 0);
}

LW_CORE void lw_store64_relaxed_device(uint64_t *word, uint64_t value) {
    lane_access(LANE_STORE, LANE_RELAXED, word, sizeof *word, value, 0);
}

LW_CORE void lw_store_release_device(uint32_t *word, uint32_t value) {
    lane_access(LANE_STORE, LANE_RELEASE, word, sizeof *word, value, 0);
}

LW_CORE uint32_t lw_fetch_add_relaxed_device(uint32_t *word, uint32_t amount) {
    return (uint32_t)lane_access(LANE_ADD, LANE_RELAXED, word, sizeof *word, amount, 0);
}

LW_CORE uint64_t lw_fetch_add64_relaxed_device(uint64_t *word, uint64_t amount) {
    return lane_access(LANE_ADD, LANE_RELAXED, word, sizeof *word, amount, 0);
}

LW_CORE uint32_t lw_fetch_or_relaxed_device(uint32_t *word, uint32_t bits) {
    return (uint32_t)lane_access(LANE_OR, LANE_RELAXED, word, sizeof *word, bits, 0);
}

LW_CORE uint32_t lw_fetch_max_relaxed_device(uint32_t *word, uint32_t value) {
    return (uint32_t)lane_access(LANE_MAX, LANE_RELAXED, word, sizeof *word, value, 0);
}

LW_CORE uint32_t lw_exchange_relaxed_device(uint32_t *word, uint32_t value) {
    return (uint32_t)lane_access(LANE_EXCHANGE, LANE_RELAXED, word, sizeof *word, value, 0);
}

LW_CORE uint32_t lw_compare_swap_acq_rel_device(uint32_t *word, uint32_t expected,
                                                uint32_t desired) {
    return (uint32_t)lane_access(LANE_COMPARE_SWAP, LANE_ACQ_REL, word, sizeof *word, desired,
                                 expected);
}

LW_CORE uint64_t lw_await_change64_relaxed_device(const uint64_t *word, uint64_t seen) {
    return lane_access(LANE_AWAIT_CHANGE, LANE_RELAXED, word, sizeof *word, 0, seen);
}

LW_CORE void lw_fence_device(void) {
    lane_fence();
}

LW_CORE lw_granule lw_load_granule(const uint32_t *words) {
    lw_granule granule = {{words[0], words[1], words[2], words[3]}};
    return granule;
}

LW_CORE void lw_store_granule(uint32_t *words, lw_granule granule) {
    for (uint32_t word = 0; word < 4; word++) {
        words[word] = granule.word[word];
    }
}

LW_CORE void lw_prefetch(const uint32_t *word) {
    (void)word;
}

LW_CORE uint32_t lw_popcount(uint32_t bits) {
    return (uint32_t)__builtin_popcount(bits);
}

LW_CORE uint32_t lw_lowest_bit(uint32_t bits) {
    return (uint32_t)__builtin_ctz(bits);
}

LW_CORE uint32_t lw_highest_bit(uint32_t bits) {
    return 31 - (uint32_t)__builtin_clz(bits);
}

#endif
