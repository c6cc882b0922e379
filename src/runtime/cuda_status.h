/* CUDA's errors as statuses. For CUDA sources only. */
#ifndef LW_RUNTIME_CUDA_STATUS_H
#define LW_RUNTIME_CUDA_STATUS_H

#include "runtime/status.h"

#include <cuda_runtime.h>

static inline lw_status lw_cuda_status(cudaError_t result, const char *doing, lw_error *error) {
    if (result == cudaSuccess) {
        return LW_OK;
    }
    (void)cudaGetLastError(); /* reported here, so the user's next check must not see it */
    lw_status status = result == cudaErrorMemoryAllocation ? LW_ERROR_MEMORY : LW_ERROR_GPU;
    return LW_FAIL(error, status, "%s: %s", doing, cudaGetErrorString(result));
}

#endif
