/* The collection kernel itself, with a misstep. The linker prefers it to the library's. */
#include "faulty_steps.h"

static __device__ misstep plan;

void plan_on_gpu(misstep planned) {
    cudaError_t result = cudaMemcpyToSymbol(plan, &planned, sizeof planned);
    assert(result == cudaSuccess);
}

#include "heap_collect.cu"
