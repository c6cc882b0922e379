/* Runs cases on the GPU, or on the stand-in for it in emulated/. A case's `queue` is a stream. */
#include "driver.h"

#include <cuda_runtime.h>
#include <err.h>

static void check(cudaError_t status, const char *what) {
    if (status != cudaSuccess) {
        errx(1, "%s: %s", what, cudaGetErrorString(status));
    }
}

int run_on_target(case_function *function, host_arrays *arrays) {
    void *copies[MOST_ARRAYS] = {};
    cudaStream_t stream = nullptr;
    /* Such a stream does not wait for the default one, so work that goes there shows as a race. */
    check(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking), "creating a stream");
    for (int index = 0; index < arrays->count; index++) {
        check(cudaMalloc(&copies[index], arrays->bytes[index]), "allocating");
        check(cudaMemcpyAsync(copies[index], arrays->data[index], arrays->bytes[index],
                              cudaMemcpyHostToDevice, stream),
              "copying in");
    }
    int status = function(copies, stream);
    for (int index = 0; index < arrays->count; index++) {
        check(cudaMemcpyAsync(arrays->data[index], copies[index], arrays->bytes[index],
                              cudaMemcpyDeviceToHost, stream),
              "running the kernels, or copying out");
    }
    check(cudaStreamSynchronize(stream), "running the kernels");
    for (int index = 0; index < arrays->count; index++) {
        check(cudaFree(copies[index]), "freeing");
    }
    check(cudaStreamDestroy(stream), "destroying the stream");
    return status;
}
