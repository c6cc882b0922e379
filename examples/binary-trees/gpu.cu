#include "trees.h"

#include <cstdio>
#include <cstdlib>

static __global__ void grow_kernel(forest job) {
    uint32_t worker = blockIdx.x * blockDim.x + threadIdx.x;
    if (worker < job.workers) {
        grow_trees(job, worker);
    }
}

void grow_trees_on_gpu(forest job) {
    grow_kernel<<<(job.workers + 127) / 128, 128>>>(job);
    if (cudaError_t result = cudaGetLastError(); result != cudaSuccess) {
        fprintf(stderr, "binary-trees: %s\n", cudaGetErrorString(result));
        exit(1);
    }
}
