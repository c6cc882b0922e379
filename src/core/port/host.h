/* The port on host threads, where device scope is the whole process. */
#ifndef LW_CORE_PORT_HOST_H
#define LW_CORE_PORT_HOST_H

#include <sched.h>
#include <string.h>

LW_CORE uint32_t lw_load_relaxed_device(const uint32_t *word) {
    return __atomic_load_n(word, __ATOMIC_RELAXED);
}

LW_CORE uint64_t lw_load64_relaxed_device(const uint64_t *word) {
    return __atomic_load_n(word, __ATOMIC_RELAXED);
}

LW_CORE uint32_t lw_load_acquire_device(const uint32_t *word) {
    return __atomic_load_n(word, __ATOMIC_ACQUIRE);
}

LW_CORE void lw_store_relaxed_device(uint32_t *word, uint32_t value) {
    __atomic_store_n(word, value, __ATOMIC_RELAXED);
}

LW_CORE void lw_store64_relaxed_device(uint64_t *word, uint64_t value) {
    __atomic_store_n(word, value, __ATOMIC_RELAXED);
}

LW_CORE void lw_store_release_device(uint32_t *word, uint32_t value) {
    __atomic_store_n(word, value, __ATOMIC_RELEASE);
}

LW_CORE uint32_t lw_fetch_add_relaxed_device(uint32_t *word, uint32_t amount) {
    return __atomic_fetch_add(word, amount, __ATOMIC_RELAXED);
}

LW_CORE uint64_t lw_fetch_add64_relaxed_device(uint64_t *word, uint64_t amount) {
    return __atomic_fetch_add(word, amount, __ATOMIC_RELAXED);
}

LW_CORE uint32_t lw_fetch_or_relaxed_device(uint32_t *word, uint32_t bits) {
    return __atomic_fetch_or(word, bits, __ATOMIC_RELAXED);
}

LW_CORE uint32_t lw_fetch_max_relaxed_device(uint32_t *word, uint32_t value) {
    uint32_t found = __atomic_load_n(word, __ATOMIC_RELAXED);
    while (found < value && !__atomic_compare_exchange_n(word, &found, value, true,
                                                         __ATOMIC_RELAXED, __ATOMIC_RELAXED)) {
    }
    return found;
}

LW_CORE uint32_t lw_exchange_relaxed_device(uint32_t *word, uint32_t value) {
    return __atomic_exchange_n(word, value, __ATOMIC_RELAXED);
}

LW_CORE uint32_t lw_compare_swap_acq_rel_device(uint32_t *word, uint32_t expected,
                                                uint32_t desired) {
    __atomic_compare_exchange_n(word, &expected, desired, false, __ATOMIC_ACQ_REL,
                                __ATOMIC_ACQUIRE);
    return expected;
}

LW_CORE uint64_t lw_await_change64_relaxed_device(const uint64_t *word, uint64_t seen) {
    uint64_t value = lw_load64_relaxed_device(word);
    while (value == seen) {
        sched_yield(); /* the thread that will store may need this core */
        value = lw_load64_relaxed_device(word);
    }
    return value;
}

LW_CORE void lw_fence_device(void) {
    __atomic_thread_fence(__ATOMIC_SEQ_CST);
}

LW_CORE lw_granule lw_load_granule(const uint32_t *words) {
    lw_granule granule;
    memcpy(&granule, words, sizeof granule);
    return granule;
}

LW_CORE void lw_store_granule(uint32_t *words, lw_granule granule) {
    memcpy(words, &granule, sizeof granule);
}

LW_CORE void lw_prefetch(const uint32_t *word) {
    __builtin_prefetch(word);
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
