/* The same kernels, with a count of each step. */
#include <cstdint>

/* Each thread has its own. Only differences are used, so they need no first value. */
static __shared__ uint32_t steps_taken[1024];

static __host__ __device__ __forceinline__ void count_step() {
#ifdef __CUDA_ARCH__
    steps_taken[threadIdx.x]++;
#endif
}
#define LW_BEFORE_STEP() count_step()

static __device__ __forceinline__ uint32_t meter() {
    return steps_taken[threadIdx.x];
}

#include "waitfree/kernel.h"

void launch_counted(setting chosen, outcome *out) {
    launch(chosen, out);
}
