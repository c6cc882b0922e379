/* As much of CUDA as emitted code uses, for a C++ compiler and a CPU. ASan and UBSan then see each
   access that is out of bounds or misaligned, and a case compiles far sooner than on PoCL. */
#ifndef LW_TEST_TUNE_CUDA_RUNTIME_H
#define LW_TEST_TUNE_CUDA_RUNTIME_H

#include <stdlib.h>
#include <string.h>

#define __global__
#define __device__
#define __constant__
#define __shared__ static
#define __launch_bounds__(...)

#define VECTORS(name, type)                                                                        \
    struct alignas(2 * sizeof(type)) name##2 {                                                     \
        type x, y;                                                                                 \
    };                                                                                             \
    struct alignas(sizeof(type) > 4 ? 16 : 4 * sizeof(type)) name##4 {                             \
        type x, y, z, w;                                                                           \
    };                                                                                             \
    inline name##2 make_##name##2(type x, type y) {                                                \
        return {x, y};                                                                             \
    }                                                                                              \
    inline name##4 make_##name##4(type x, type y, type z, type w) {                                \
        return {x, y, z, w};                                                                       \
    }
VECTORS(char, signed char)
VECTORS(uchar, unsigned char)
VECTORS(short, short)
VECTORS(ushort, unsigned short)
VECTORS(int, int)
VECTORS(uint, unsigned)
VECTORS(long, long)
VECTORS(ulong, unsigned long)
VECTORS(longlong, long long)
VECTORS(ulonglong, unsigned long long)
VECTORS(float, float)
VECTORS(double, double)
#undef VECTORS

struct dim3 {
    unsigned x, y, z;
    dim3(unsigned x = 1, unsigned y = 1, unsigned z = 1) : x(x), y(y), z(z) {}
};
extern dim3 threadIdx, blockIdx, blockDim, gridDim;

void __syncthreads();
void shuffle_bytes(void *value, size_t bytes, int gap);
void run_grid(dim3 grid, dim3 block, void (*kernel)(void *), void *context);

template <typename number> number __shfl_xor_sync(unsigned, number value, int gap) {
    shuffle_bytes(&value, sizeof value, gap);
    return value;
}

template <typename number> number __ldg(const number *place) {
    return *place;
}

template <typename number> number min(number left, number right) {
    return left < right ? left : right;
}

template <typename number> number max(number left, number right) {
    return left > right ? left : right;
}

enum cudaError_t {
    cudaSuccess = 0,
    cudaErrorInvalidValue = 1,
    cudaErrorMisalignedAddress = 716,
};
enum {
    cudaMemcpyHostToDevice,
    cudaMemcpyDeviceToHost,
    cudaMemcpyDeviceToDevice,
    cudaStreamNonBlocking,
};
typedef struct CUstream_st *cudaStream_t;

/* targets.py rewrites kernel<<<...>>>(...) to a call of this. */
template <typename call>
void emulate_launch(dim3 grid, dim3 block, int, cudaStream_t, call kernel) {
    run_grid(
        grid, block, [](void *context) { (*(call *)context)(); }, &kernel);
}

/* New memory is full of NaNs. */
inline cudaError_t cudaMalloc(void **memory, size_t bytes) {
    if (posix_memalign(memory, 256, bytes) != 0) {
        abort();
    }
    memset(*memory, 0xff, bytes);
    return cudaSuccess;
}

inline cudaError_t cudaFree(void *memory) {
    free(memory);
    return cudaSuccess;
}

inline cudaError_t cudaMemcpyAsync(void *to, const void *from, size_t bytes, int, cudaStream_t) {
    memcpy(to, from, bytes);
    return cudaSuccess;
}

#define cudaMallocAsync(memory, bytes, stream) cudaMalloc(memory, bytes)
#define cudaFreeAsync(memory, stream) cudaFree(memory)
#define cudaMemcpyToSymbolAsync(symbol, from, bytes, offset, kind, stream)                         \
    cudaMemcpyAsync((char *)&(symbol) + (offset), from, bytes, kind, stream)
#define cudaGetLastError() cudaSuccess
#define cudaGetErrorString(status) "a CUDA error"
#define cudaStreamCreateWithFlags(stream, flags) cudaSuccess
#define cudaStreamSynchronize(stream) cudaSuccess
#define cudaStreamDestroy(stream) cudaSuccess

#endif
