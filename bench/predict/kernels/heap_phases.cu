/* The collector's sweep and a round of its marking, each as a kernel of its own. */
#include "heap_mark.h"
#include "heap_sweep.h"

__global__ __launch_bounds__(BLOCK) void sweep(const __grid_constant__ lw_collector collector,
                                               const __grid_constant__ lw_phase phase) {
    cover_sweep(collector, phase, true);
}

__global__ __launch_bounds__(BLOCK) void mark(const __grid_constant__ lw_collector collector,
                                              const __grid_constant__ lw_phase phase) {
    __shared__ lw_ref stages[BLOCK_WARPS][STAGE_CAPACITY];
    warp_marker marker{collector, phase, stages[threadIdx.x / LW_WARP_LANES]};
    marker.cover_frontier();
    marker.flush();
}
