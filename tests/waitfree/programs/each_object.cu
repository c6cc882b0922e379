/* Each object as a user's kernel has it, for a look at the compiled code. */
#include <lanewise/device/waitfree.h>

template <typename Word> static __device__ __forceinline__ void use_word(uint64_t *words) {
    __shared__ Word word;
    word.init();
    lw_process self = word.join();
    words[threadIdx.x] = lw_word_compare_swap64(self, words[0], words[1]);
}

extern "C" __global__ void consensus_by_stores(uint32_t *values) {
    __shared__ lw_block_consensus<32, 2, LW_BY_COALESCED_STORES> object;
    object.init();
    uint32_t value[2] = {values[0], threadIdx.x / 32};
    lw_consensus_propose(object.join(), values[1], value, value);
    values[threadIdx.x] = value[0] + value[1];
}

extern "C" __global__ void rmw_by_stores(uint64_t *words) {
    use_word<lw_block_word<32, LW_BY_COALESCED_STORES>>(words);
}

extern "C" __global__ void resilient_by_stores(uint64_t *words) {
    use_word<lw_block_word<32, LW_BY_COALESCED_STORES, 4>>(words);
}

extern "C" __global__ void rmw_by_swap(uint64_t *words) {
    use_word<lw_block_word<32>>(words);
}
