/* The collection's launch geometry. */
#ifndef LW_KERNELS_HEAP_GRID_H
#define LW_KERNELS_HEAP_GRID_H

#include <lanewise/device/warp.h>

/* One block to an SM keeps the L2 busy. Two of 768 threads are slower, in barriers and spills. */
static constexpr uint32_t BLOCK = 1024;
static constexpr uint32_t BLOCK_WARPS = BLOCK / LW_WARP_LANES;

LW_WARP uint32_t grid_warps() {
    return gridDim.x * BLOCK_WARPS;
}

/* Consecutive numbers are on different SMs, so that a little work spreads over all of them. */
LW_WARP uint32_t grid_warp() {
    return threadIdx.x / LW_WARP_LANES * gridDim.x + blockIdx.x;
}

LW_WARP uint32_t grid_lanes() {
    return gridDim.x * BLOCK;
}

LW_WARP uint32_t grid_lane() {
    return grid_warp() * LW_WARP_LANES + lw_lane();
}

template <typename Number> LW_WARP Number warp_sum(Number value) {
    for (int distance = LW_WARP_LANES / 2; distance > 0; distance /= 2) {
        value += __shfl_xor_sync(LW_ALL_LANES, value, distance);
    }
    return value;
}

#endif
