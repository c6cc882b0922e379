/* Kernels that stage data in shared memory. */
#include <cuda_pipeline_primitives.h>

namespace tiled {

template <typename Item, int Pitch, bool Swizzled = false>
__global__ void transpose(const Item *in, Item *out, int n) {
    __shared__ Item tile[32][Pitch];
    int x = threadIdx.x;
    for (int y = threadIdx.y; y < 32; y += 8) {
        tile[y][Swizzled ? x ^ y : x] = in[(blockIdx.y * 32 + y) * n + blockIdx.x * 32 + x];
    }
    __syncthreads();
    for (int y = threadIdx.y; y < 32; y += 8) {
        out[(blockIdx.x * 32 + y) * n + blockIdx.y * 32 + x] = tile[x][Swizzled ? x ^ y : y];
    }
}

template <int Side, int Pitch>
__global__ void multiply(const float *a, const float *b, float *c, int n) {
    __shared__ float left[Side][Pitch];
    __shared__ float right[Side][Pitch];
    int x = threadIdx.x;
    int y = threadIdx.y;
    int row = blockIdx.y * Side + y;
    int column = blockIdx.x * Side + x;
    float sum = 0;
    for (int start = 0; start < n; start += Side) {
        left[y][x] = row < n && start + x < n ? a[row * n + start + x] : 0;
        right[y][x] = column < n && start + y < n ? b[(start + y) * n + column] : 0;
        __syncthreads();
        for (int k = 0; k < Side; k++) {
            sum += left[y][k] * right[k][x];
        }
        __syncthreads();
    }
    if (row < n && column < n) {
        c[row * n + column] = sum;
    }
}

} // namespace tiled

__global__ void multiply_in_registers(const float *a, const float *b, float *c, int n) {
    __shared__ float left[64 * 8];
    __shared__ float right[8 * 64];
    int row = threadIdx.x / 16 * 4;
    int column = threadIdx.x % 16 * 4;
    float sums[4][4] = {};
    for (int start = 0; start < n; start += 8) {
        for (int i = threadIdx.x; i < 512; i += 256) {
            left[i] = a[(blockIdx.y * 64 + i / 8) * n + start + i % 8];
            right[i] = b[(start + i / 64) * n + blockIdx.x * 64 + i % 64];
        }
        __syncthreads();
        for (int k = 0; k < 8; k++) {
            for (int i = 0; i < 4; i++) {
                for (int j = 0; j < 4; j++) {
                    sums[i][j] += left[(row + i) * 8 + k] * right[k * 64 + column + j];
                }
            }
        }
        __syncthreads();
    }
    for (int i = 0; i < 16; i++) {
        c[(blockIdx.y * 64 + row + i / 4) * n + blockIdx.x * 64 + column + i % 4] =
            sums[i / 4][i % 4];
    }
}

template <bool Interleaved> __global__ void reduce(const float *in, float *sums) {
    extern __shared__ float partial[];
    unsigned thread = threadIdx.x;
    partial[thread] = in[blockIdx.x * blockDim.x + thread];
    __syncthreads();
    for (unsigned step = 1; step < blockDim.x; step *= 2) {
        unsigned distance = Interleaved ? step : blockDim.x / (2 * step);
        unsigned index = Interleaved ? 2 * step * thread : thread;
        if (thread < blockDim.x / (2 * step)) {
            partial[index] += partial[index + distance];
        }
        __syncthreads();
    }
    if (thread == 0) {
        sums[blockIdx.x] = partial[0];
    }
}

__global__ void scan(const int *in, int *out) {
    __shared__ int sums[512];
    int thread = threadIdx.x;
    sums[2 * thread] = in[blockIdx.x * 512 + 2 * thread];
    sums[2 * thread + 1] = in[blockIdx.x * 512 + 2 * thread + 1];
    int span = 1;
    for (int busy = 256; busy > 0; busy /= 2, span *= 2) {
        __syncthreads();
        if (thread < busy) {
            sums[span * (2 * thread + 2) - 1] += sums[span * (2 * thread + 1) - 1];
        }
    }
    __syncthreads();
    out[blockIdx.x * 512 + 2 * thread] = sums[2 * thread];
    out[blockIdx.x * 512 + 2 * thread + 1] = sums[2 * thread + 1];
}

__global__ void smooth(const float *in, float *out) {
    __shared__ float window[256 + 6];
    int i = blockIdx.x * 256 + threadIdx.x + 3;
    window[threadIdx.x + 3] = in[i];
    if (threadIdx.x < 3) {
        window[threadIdx.x] = in[i - 3];
        window[threadIdx.x + 259] = in[i + 256];
    }
    __syncthreads();
    float sum = 0;
    for (int tap = 0; tap < 7; tap++) {
        sum += window[threadIdx.x + tap];
    }
    out[i - 3] = sum;
}

__global__ void attract(const float *bodies, float *forces, int n) {
    __shared__ float near[128 * 3];
    int i = blockIdx.x * 128 + threadIdx.x;
    float own = bodies[3 * i];
    float force = 0;
    for (int start = 0; start < n; start += 128) {
        for (int axis = 0; axis < 3; axis++) {
            near[3 * threadIdx.x + axis] = bodies[3 * (start + threadIdx.x) + axis];
        }
        __syncthreads();
        for (int j = 0; j < 128; j++) {
            force += near[3 * j + 2] * rsqrtf((near[3 * j] - own) * near[3 * j + 1] + 1);
        }
        __syncthreads();
    }
    forces[i] = force;
}

__global__ void polynomial(const float *coefficients, float *values, int degree) {
    extern __shared__ float held[];
    for (int i = threadIdx.x; i < degree; i += blockDim.x) {
        held[i] = coefficients[i];
    }
    __syncthreads();
    float x = values[blockIdx.x * blockDim.x + threadIdx.x];
    float sum = 0;
    for (int i = 0; i < degree; i++) {
        sum = sum * x + held[i];
    }
    values[blockIdx.x * blockDim.x + threadIdx.x] = sum;
}

template <typename Item> __global__ void shared_stride(const Item *in, Item *out, int stride) {
    __shared__ Item staged[2048];
    for (int i = threadIdx.x; i < 2048; i += blockDim.x) {
        staged[i] = in[blockIdx.x * 2048 + i];
    }
    __syncthreads();
    out[blockIdx.x * blockDim.x + threadIdx.x] = staged[threadIdx.x * stride % 2048];
}

template <typename Item> __global__ void copy_async(const Item *in, Item *out, int stride) {
    __shared__ Item staged[2][256 * 4];
    const Item *own = in + blockIdx.x * 8 * 256 + threadIdx.x;
    __pipeline_memcpy_async(&staged[0][threadIdx.x * stride], own, sizeof(Item));
    __pipeline_commit();
    for (int round = 0; round < 8; round++) {
        if (round < 7) {
            __pipeline_memcpy_async(&staged[(round + 1) % 2][threadIdx.x * stride],
                                    own + (round + 1) * 256, sizeof(Item));
        }
        __pipeline_commit();
        __pipeline_wait_prior(1);
        __syncthreads();
        out[(blockIdx.x * 8 + round) * 256 + threadIdx.x] =
            staged[round % 2][(255 - threadIdx.x) * stride];
        __syncthreads();
    }
}

template <int Bytes, bool SkipsL1>
__global__ void stage_rows(const char *in, int *out, int row, int pitch, int shift, int spread) {
    __shared__ __align__(16) char staged[512 * Bytes];
    int i = blockIdx.x * 256 + threadIdx.x;
    const char *from = in + (size_t)(i / row * pitch + i % row + shift) * Bytes;
    unsigned to = __cvta_generic_to_shared(staged + threadIdx.x * spread * Bytes);
    if constexpr (SkipsL1) {
        asm volatile("cp.async.cg.shared.global [%0], [%1], 16;" ::"r"(to), "l"(from));
    } else {
        asm volatile("cp.async.ca.shared.global [%0], [%1], %2;" ::"r"(to), "l"(from), "n"(Bytes));
    }
    asm volatile("cp.async.wait_all;" ::: "memory");
    __syncthreads();
    out[i] = ((int *)staged)[threadIdx.x];
}
