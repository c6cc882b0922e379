/* The port on a GPU. CUDA's atomic functions are relaxed and of device scope; PTX spells out the
   other orders. Every address is in global memory. */
#ifndef LW_CORE_PORT_CUDA_H
#define LW_CORE_PORT_CUDA_H

/* About one trip to the L2: polling faster only delays the store that is awaited. */
#define LW_POLL_NANOSECONDS 200

LW_CORE uint32_t lw_load_relaxed_device(const uint32_t *word) {
    uint32_t value;
    asm volatile("ld.relaxed.gpu.global.u32 %0, [%1];"
                 : "=r"(value)
                 : "l"(__cvta_generic_to_global(word))
                 : "memory");
    return value;
}

LW_CORE uint64_t lw_load64_relaxed_device(const uint64_t *word) {
    uint64_t value;
    asm volatile("ld.relaxed.gpu.global.u64 %0, [%1];"
                 : "=l"(value)
                 : "l"(__cvta_generic_to_global(word))
                 : "memory");
    return value;
}

LW_CORE uint32_t lw_load_acquire_device(const uint32_t *word) {
    uint32_t value;
    asm volatile("ld.acquire.gpu.global.u32 %0, [%1];"
                 : "=r"(value)
                 : "l"(__cvta_generic_to_global(word))
                 : "memory");
    return value;
}

LW_CORE void lw_store_relaxed_device(uint32_t *word, uint32_t value) {
    asm volatile("st.relaxed.gpu.global.u32 [%0], %1;"
                 :
                 : "l"(__cvta_generic_to_global(word)), "r"(value)
                 : "memory");
}

LW_CORE void lw_store64_relaxed_device(uint64_t *word, uint64_t value) {
    asm volatile("st.relaxed.gpu.global.u64 [%0], %1;"
                 :
                 : "l"(__cvta_generic_to_global(word)), "l"(value)
                 : "memory");
}

LW_CORE void lw_store_release_device(uint32_t *word, uint32_t value) {
    asm volatile("st.release.gpu.global.u32 [%0], %1;"
                 :
                 : "l"(__cvta_generic_to_global(word)), "r"(value)
                 : "memory");
}

LW_CORE uint32_t lw_fetch_add_relaxed_device(uint32_t *word, uint32_t amount) {
    return atomicAdd(word, amount);
}

LW_CORE uint64_t lw_fetch_add64_relaxed_device(uint64_t *word, uint64_t amount) {
    return atomicAdd((unsigned long long *)word, (unsigned long long)amount);
}

LW_CORE uint32_t lw_fetch_or_relaxed_device(uint32_t *word, uint32_t bits) {
    return atomicOr(word, bits);
}

LW_CORE uint32_t lw_fetch_max_relaxed_device(uint32_t *word, uint32_t value) {
    return atomicMax(word, value);
}

LW_CORE uint32_t lw_exchange_relaxed_device(uint32_t *word, uint32_t value) {
    return atomicExch(word, value);
}

LW_CORE uint32_t lw_compare_swap_acq_rel_device(uint32_t *word, uint32_t expected,
                                                uint32_t desired) {
    uint32_t found;
    asm volatile("atom.acq_rel.gpu.global.cas.b32 %0, [%1], %2, %3;"
                 : "=r"(found)
                 : "l"(__cvta_generic_to_global(word)), "r"(expected), "r"(desired)
                 : "memory");
    return found;
}

LW_CORE uint64_t lw_await_change64_relaxed_device(const uint64_t *word, uint64_t seen) {
    uint64_t value;
    do {
        __nanosleep(LW_POLL_NANOSECONDS);
        value = lw_load64_relaxed_device(word);
    } while (value == seen);
    return value;
}

LW_CORE void lw_fence_device(void) {
    asm volatile("fence.sc.gpu;" : : : "memory");
}

LW_CORE lw_granule lw_load_granule(const uint32_t *words) {
    uint4 vector = *(const uint4 *)words;
    lw_granule granule = {{vector.x, vector.y, vector.z, vector.w}};
    return granule;
}

LW_CORE void lw_store_granule(uint32_t *words, lw_granule granule) {
    *(uint4 *)words =
        make_uint4(granule.word[0], granule.word[1], granule.word[2], granule.word[3]);
}

LW_CORE void lw_prefetch(const uint32_t *word) {
    asm volatile("prefetch.global.L2 [%0];" : : "l"(__cvta_generic_to_global(word)));
}

LW_CORE uint32_t lw_popcount(uint32_t bits) {
    return (uint32_t)__popc(bits);
}

LW_CORE uint32_t lw_lowest_bit(uint32_t bits) {
    return (uint32_t)__ffs((int)bits) - 1;
}

LW_CORE uint32_t lw_highest_bit(uint32_t bits) {
    return 31 - (uint32_t)__clz((int)bits);
}

#endif
