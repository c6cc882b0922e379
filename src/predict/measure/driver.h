/* The part of CUDA's driver API that launches PTX. It is loaded when it is first needed, so that a
   build without CUDA has it too. Handles are pointers, and device addresses are 64-bit. */
#ifndef LW_PREDICT_DRIVER_H
#define LW_PREDICT_DRIVER_H

#include "runtime/status.h"

#include <stdint.h>

enum {
    LW_CU_DEVICE_L2_BYTES = 38,
    LW_CU_FUNCTION_MOST_DYNAMIC_BYTES = 8,
    LW_CU_JIT_ERROR_LOG = 5,
    LW_CU_JIT_ERROR_LOG_BYTES = 6,
};

/* Each returns 0, or the number of a fault. */
#define LW_DRIVER_CALLS(CALL)                                                                      \
    CALL(cuInit, unsigned)                                                                         \
    CALL(cuGetErrorString, int, const char **)                                                     \
    CALL(cuDeviceGet, int *, int)                                                                  \
    CALL(cuDeviceGetName, char *, int, int)                                                        \
    CALL(cuDeviceGetAttribute, int *, int, int)                                                    \
    CALL(cuDevicePrimaryCtxRetain, void **, int)                                                   \
    CALL(cuDevicePrimaryCtxRelease_v2, int)                                                        \
    CALL(cuCtxSetCurrent, void *)                                                                  \
    CALL(cuCtxSynchronize, void)                                                                   \
    CALL(cuModuleLoadDataEx, void **, const void *, unsigned, int *, void **)                      \
    CALL(cuModuleGetFunction, void **, void *, const char *)                                       \
    CALL(cuModuleGetGlobal_v2, uint64_t *, size_t *, void *, const char *)                         \
    CALL(cuFuncSetAttribute, void *, int, int)                                                     \
    CALL(cuMemAlloc_v2, uint64_t *, size_t)                                                        \
    CALL(cuMemFree_v2, uint64_t)                                                                   \
    CALL(cuMemsetD8_v2, uint64_t, unsigned char, size_t)                                           \
    CALL(cuMemcpyHtoD_v2, uint64_t, const void *, size_t)                                          \
    CALL(cuLaunchKernel, void *, unsigned, unsigned, unsigned, unsigned, unsigned, unsigned,       \
         unsigned, void *, void **, void **)                                                       \
    CALL(cuEventCreate, void **, unsigned)                                                         \
    CALL(cuEventRecord, void *, void *)                                                            \
    CALL(cuEventElapsedTime, float *, void *, void *)

typedef struct lw_driver {
#define LW_DRIVER_MEMBER(name, ...) int (*(name))(__VA_ARGS__);
    LW_DRIVER_CALLS(LW_DRIVER_MEMBER)
    int device;
} lw_driver;

/* Finds the first GPU, or fails with LW_ERROR_NO_GPU. */
lw_status lw_driver_open(lw_driver *driver, lw_error *error);

lw_status lw_driver_check(const lw_driver *driver, int result, const char *call, lw_error *error);

#define LW_DRIVE(driver, error, call, ...)                                                         \
    LW_TRY(lw_driver_check(driver, (driver)->call(__VA_ARGS__), #call, error))

#endif
