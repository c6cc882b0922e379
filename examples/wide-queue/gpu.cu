#include "queue.h"

#include <lanewise/device/waitfree.h>

static __device__ item taken_on_gpu[WORKERS * ITEMS_EACH];

static __global__ void __launch_bounds__(WORKERS * 32) trade_kernel() {
    __shared__ lw_block_rmw<WORKERS, STATE_WORDS, MESSAGE_WORDS, MESSAGE_WORDS> queue;
    queue.init();
    trade_items(queue.join(), threadIdx.x / 32, threadIdx.x % 32 == 0, taken_on_gpu);
}

bool trade_on_gpu(item *taken) {
    trade_kernel<<<1, WORKERS * 32>>>();
    return cudaGetLastError() == cudaSuccess &&
           cudaMemcpyFromSymbol(taken, taken_on_gpu, sizeof taken_on_gpu) == cudaSuccess;
}
