/* The current CUDA device. */
#include "runtime/cuda_status.h"
#include "runtime/device.h"

#include <cinttypes>
#include <cstdio>

/* Built for the same cards as every other kernel, so it tells whether they will load. */
static __global__ void probe_kernel() {}

int lw_gpu_probe(char *text, size_t size) {
    int gpu = 0;
    cudaDeviceProp card;
    cudaError_t result = cudaGetDevice(&gpu);
    if (result == cudaSuccess) {
        result = cudaGetDeviceProperties(&card, gpu);
    }
    if (result != cudaSuccess) {
        (void)cudaGetLastError();
        int driver = 0;
        (void)cudaDriverGetVersion(&driver);
        snprintf(text, size, "%s",
                 driver == 0 ? "no NVIDIA driver is loaded" : cudaGetErrorString(result));
        return 0;
    }
    cudaFuncAttributes attributes;
    result = cudaFuncGetAttributes(&attributes, probe_kernel);
    if (result != cudaSuccess || !card.cooperativeLaunch) {
        (void)cudaGetLastError();
        snprintf(text, size, "%.100s (sm_%d%d): %s", card.name, card.major, card.minor,
                 result != cudaSuccess ? cudaGetErrorString(result) : "no cooperative launch");
        return 0;
    }
    snprintf(text, size, "%s", card.name);
    return 1;
}

static const char READING[] = "reading the GPU's properties";

lw_status lw_gpu_read_limits(lw_gpu_limits *limits, lw_error *error) {
    cudaDeviceProp card;
    LW_TRY(lw_cuda_status(cudaGetDevice(&limits->gpu), READING, error));
    LW_TRY(lw_cuda_status(cudaGetDeviceProperties(&card, limits->gpu), READING, error));
    snprintf(limits->name, sizeof limits->name, "%s", card.name);
    limits->multiprocessors = (uint32_t)card.multiProcessorCount;
    limits->shared_bytes = (uint32_t)card.sharedMemPerBlockOptin;
    limits->l2_bytes = (uint32_t)card.l2CacheSize;
    return LW_OK;
}

static lw_status read_attribute(cudaDeviceAttr attribute, int *value, lw_error *error) {
    int gpu = 0;
    LW_TRY(lw_cuda_status(cudaGetDevice(&gpu), READING, error));
    return lw_cuda_status(cudaDeviceGetAttribute(value, attribute, gpu), READING, error);
}

lw_status lw_gpu_read_rates(double *cycles_per_ns, double *peak_bytes_per_ns, lw_error *error) {
    int core_khz = 0;
    int memory_khz = 0;
    int bus_bits = 0;
    LW_TRY(read_attribute(cudaDevAttrClockRate, &core_khz, error));
    LW_TRY(read_attribute(cudaDevAttrMemoryClockRate, &memory_khz, error));
    LW_TRY(read_attribute(cudaDevAttrGlobalMemoryBusWidth, &bus_bits, error));
    if (core_khz > 0 && memory_khz > 0) {
        *cycles_per_ns = core_khz / 1e6;
        /* Memory moves twice a cycle. */
        *peak_bytes_per_ns = 2 * (memory_khz / 1e6) * (bus_bits / 8);
    }
    return LW_OK;
}

static lw_status allocate(uint64_t bytes, void **memory, lw_error *error) {
    char doing[64];
    snprintf(doing, sizeof doing, "allocating %" PRIu64 " bytes on the GPU", bytes);
    *memory = nullptr;
    return lw_cuda_status(cudaMalloc(memory, bytes), doing, error);
}

static void release(void *memory) {
    if (memory != nullptr) {
        (void)cudaFree(memory);
    }
}

static lw_status finish(cudaError_t started, lw_stream stream, lw_error *error) {
    LW_TRY(lw_cuda_status(started, "accessing GPU memory", error));
    return lw_cuda_status(cudaStreamSynchronize(stream), "waiting for the stream", error);
}

static lw_status copy(void *to, const void *from, uint64_t bytes, lw_stream stream,
                      lw_error *error) {
    return finish(cudaMemcpyAsync(to, from, bytes, cudaMemcpyDefault, stream), stream, error);
}

static lw_status zero(void *memory, uint64_t bytes, lw_stream stream, lw_error *error) {
    return finish(cudaMemsetAsync(memory, 0, bytes, stream), stream, error);
}

static lw_status check_readable(const void *memory, const char *name, lw_error *error) {
    cudaPointerAttributes attributes;
    LW_TRY(lw_cuda_status(cudaPointerGetAttributes(&attributes, memory), name, error));
    if (attributes.devicePointer != memory) {
        /* A new thread can reach nothing until a call such as this one has given it a context. */
        cudaFuncAttributes unused;
        LW_TRY(lw_cuda_status(cudaFuncGetAttributes(&unused, probe_kernel), name, error));
        LW_TRY(lw_cuda_status(cudaPointerGetAttributes(&attributes, memory), name, error));
    }
    if (attributes.type == cudaMemoryTypeUnregistered || attributes.devicePointer != memory) {
        return LW_FAIL(error, LW_ERROR_ARGUMENT,
                       "%s (%p) is not in device, managed or pinned memory", name, memory);
    }
    return LW_OK;
}

static lw_status check_current(int gpu, lw_error *error) {
    int current = 0;
    LW_TRY(lw_cuda_status(cudaGetDevice(&current), "finding the current GPU", error));
    if (current != gpu) {
        return LW_FAIL(error, LW_ERROR_ARGUMENT, "the handle is for GPU %d, but GPU %d is current",
                       gpu, current);
    }
    return LW_OK;
}

static lw_status streams_open(lw_stream_set *set, lw_error *error) {
    LW_TRY(lw_cuda_status(cudaGetDevice(&set->gpu), "finding the current GPU", error));
    for (cudaEvent_t *event : {&set->relay, &set->scattered}) {
        LW_TRY(lw_cuda_status(cudaEventCreateWithFlags(event, cudaEventDisableTiming),
                              "creating an event", error));
    }
    return LW_OK;
}

static void streams_close(lw_stream_set *set) {
    for (cudaEvent_t event : {set->relay, set->scattered}) {
        if (event != nullptr) {
            (void)cudaEventDestroy(event);
        }
    }
}

/* The capture that `stream` is in, or 0. The legacy stream is never in one, and asking about it
   during a capture is an error. */
static lw_status find_capture(lw_stream stream, unsigned long long *capture, lw_error *error) {
    cudaStreamCaptureStatus status = cudaStreamCaptureStatusNone;
    unsigned long long id = 0;
    if (stream != nullptr && stream != cudaStreamLegacy) {
        LW_TRY(lw_cuda_status(cudaStreamGetCaptureInfo(stream, &status, &id), "querying a stream",
                              error));
    }
    *capture = status == cudaStreamCaptureStatusNone ? 0 : id + 1;
    return LW_OK;
}

static lw_status record(cudaEvent_t event, lw_stream stream, lw_error *error) {
    return lw_cuda_status(cudaEventRecord(event, stream), "ordering streams", error);
}

static lw_status await(lw_stream stream, cudaEvent_t event, lw_error *error) {
    return lw_cuda_status(cudaStreamWaitEvent(stream, event, 0), "ordering streams", error);
}

/* Calls `order` on each other member that is in the same capture as `stream`, or likewise in none. */
template <typename Order>
static lw_status for_each_peer(const lw_stream_set *set, lw_stream stream,
                               unsigned long long capture, lw_error *error, Order order) {
    for (size_t index = 0; index < set->count; index++) {
        unsigned long long its_capture = 0;
        LW_TRY(find_capture(set->streams[index], &its_capture, error));
        if (set->streams[index] != stream && its_capture == capture) {
            LW_TRY(order(set->streams[index]));
        }
    }
    return LW_OK;
}

static lw_status gather(lw_stream_set *set, lw_stream stream, lw_error *error) {
    LW_TRY(check_current(set->gpu, error));
    unsigned long long capture = 0;
    LW_TRY(find_capture(stream, &capture, error));
    if (capture == 0) {
        LW_TRY(await(stream, set->scattered, error));
    }
    return for_each_peer(set, stream, capture, error, [&](lw_stream peer) {
        LW_TRY(record(set->relay, peer, error));
        return await(stream, set->relay, error);
    });
}

static lw_status scatter(lw_stream_set *set, lw_stream stream, lw_error *error) {
    unsigned long long capture = 0;
    LW_TRY(find_capture(stream, &capture, error));
    cudaEvent_t event = capture == 0 ? set->scattered : set->relay;
    LW_TRY(record(event, stream, error));
    return for_each_peer(set, stream, capture, error,
                         [&](lw_stream peer) { return await(peer, event, error); });
}

const lw_device_ops lw_gpu_ops = {allocate,       release,       copy,         zero,
                                  check_readable, check_current, streams_open, streams_close,
                                  gather,         scatter};
