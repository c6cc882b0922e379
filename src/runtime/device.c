/* Choosing a device. */
#include "runtime/device.h"

#include "runtime/status.h"

#include <omp.h>
#include <stdio.h>

#ifdef LW_HAVE_CUDA
const lw_device_ops *lw_device_ops_for(lw_device device) {
    return device == LW_DEVICE_GPU ? &lw_gpu_ops : &lw_host_ops;
}
#else
const lw_device_ops *lw_device_ops_for(lw_device device) {
    (void)device;
    return &lw_host_ops;
}

int lw_gpu_probe(char *text, size_t size) {
    (void)snprintf(text, size, "Lanewise was built without nvcc");
    return 0;
}

lw_status lw_gpu_read_limits(lw_gpu_limits *limits, lw_error *error) {
    (void)limits;
    return LW_FAIL(error, LW_ERROR_NO_GPU, "Lanewise was built without nvcc");
}

lw_status lw_gpu_read_rates(double *cycles_per_ns, double *peak_bytes_per_ns, lw_error *error) {
    (void)cycles_per_ns;
    (void)peak_bytes_per_ns;
    return lw_gpu_read_limits(NULL, error);
}
#endif

lw_status lw_device_choose(lw_device wanted, lw_device_info *info, lw_error *error) {
    if (info == NULL) {
        return LW_FAIL(error, LW_ERROR_ARGUMENT, "info is NULL");
    }
    if (wanted != LW_DEVICE_AUTO && wanted != LW_DEVICE_GPU && wanted != LW_DEVICE_HOST) {
        return LW_FAIL(error, LW_ERROR_ARGUMENT, "device %d is not auto, gpu or host", (int)wanted);
    }
    *info = (lw_device_info){.device = LW_DEVICE_HOST};
    if (wanted != LW_DEVICE_HOST) {
        char found[sizeof info->name];
        if (lw_gpu_probe(found, sizeof found)) {
            info->device = LW_DEVICE_GPU;
            (void)snprintf(info->name, sizeof info->name, "%s", found);
            return LW_OK;
        }
        if (wanted == LW_DEVICE_GPU) {
            return LW_FAIL(error, LW_ERROR_NO_GPU, "no usable GPU: %s", found);
        }
        (void)snprintf(info->why, sizeof info->why, "%s", found);
    }
    int threads = omp_get_max_threads();
    (void)snprintf(info->name, sizeof info->name, "%d thread%s", threads, threads == 1 ? "" : "s");
    return LW_OK;
}

lw_status lw_device_upload(const lw_device_ops *ops, const void *data, uint64_t bytes,
                           void **memory, lw_stream stream, lw_error *error) {
    LW_TRY(ops->allocate(bytes, memory, error));
    return ops->copy(*memory, data, bytes, stream, error);
}
