/* A kernel for the predictor, which interprets its PTX a warp at a time. A warp stores to `right`
   only if its results are, so the count of stores tells. */
#include <lanewise/device/waitfree.h>

static constexpr uint64_t STRIDE = 0x1fffffff1;

__global__ void add_in_turns(uint32_t *right) {
    __shared__ lw_block_word<32, LW_BY_COALESCED_STORES> word;
    word.init();
    lw_process self = word.join();
    bool is_right = true;
    for (uint32_t turn = 0; turn < 64; turn++) {
        if (turn * 7 % 32 == threadIdx.x / 32) {
            is_right = is_right && lw_word_fetch_add64(self, STRIDE) == turn * STRIDE;
        }
        __syncthreads();
    }
    if (__all_sync(LW_ALL_LANES, is_right)) {
        right[threadIdx.x] = 1;
    }
}
