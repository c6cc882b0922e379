/* Lanes that part and meet again, calls, and addresses in other spaces. */
#include <cassert>

__global__ void odd_and_even(const float *a, const float *b, float *out) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i % 2 == 0) {
        out[i] = a[i];
    } else if (i % 3 == 0) {
        out[i + 64] = b[2 * i] + a[i / 2];
    }
    out[(1 << 22) + i] = a[i + 1];
}

__global__ void lane_dependent(const float *in, float *out) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    float sum = 0;
    for (int k = 0; k <= threadIdx.x % 32; k++) {
        sum += in[k * 4096 + i];
    }
    out[i] = sum;
}

__global__ void halving(const float *in, float *out) {
    unsigned i = blockIdx.x * blockDim.x + threadIdx.x;
    float sum = 0;
    for (unsigned node = i + 1; node > 0; node &= node - 1) {
        sum += in[node - 1];
    }
    out[i] = sum;
}

__global__ void early_return(const int *keys, const float *in, float *out) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (threadIdx.x % 4 == 1) {
        if (keys[i] < 20) {
            return;
        }
        out[i + (1 << 16)] = 1;
    }
    out[i] = in[i];
}

__global__ void either(const int *keys, const float *in, float *out) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (keys[i] < 30 || keys[i + 100] > 70) {
        out[i] = sqrtf(in[i]) / in[i + 1];
    }
    out[i + (1 << 16)] = in[i + 2];
}

__global__ void find_first(const int *keys, int *found, int tries) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
#pragma unroll 1
    for (int k = 0; k < tries; k++) {
        if (keys[i + 32 * k] < 15) {
            found[i] = k;
            break;
        }
    }
    found[i + (1 << 16)] = keys[i + 1];
}

__global__ void find_and_leave(const int *keys, int *found, int tries) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
#pragma unroll 1
    for (int k = 0; k < tries; k++) {
        if (keys[i + 32 * k] < 15) {
            found[i] = k;
            return;
        }
    }
    found[i + (1 << 16)] = keys[i + 1];
}

__global__ void skipping(const int *keys, float *out, int rounds) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    for (int k = 0; k < rounds; k++) {
        if (keys[i + 32 * k] % 3 == 0) {
            continue;
        }
        out[i + 4096 * k] += 1;
    }
}

__global__ void choose(const int *keys, const float *in, float *out) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    switch (keys[i] % 6) {
    case 0:
        out[i] = in[i];
        break;
    case 1:
        out[2 * i] = in[i + 5] * in[i + 7];
        break;
    case 2:
        atomicAdd(&out[i], 1.0F);
        break;
    case 4:
        out[i] = out[i + 1] = 0;
        break;
    default:
        break;
    }
}

__device__ __noinline__ float sum_of_pair(const float *values, int2 places) {
    return values[places.x] + values[places.y];
}

__global__ void generic_call(const float *in, float *out, int n) {
    __shared__ float staged[512];
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    assert(i < n);
    staged[2 * threadIdx.x] = staged[2 * threadIdx.x + 1] = in[i];
    __syncthreads();
    const float *values = blockIdx.x % 3 == 0 ? staged : in;
    out[i] = sum_of_pair(values, make_int2(threadIdx.x * 2, threadIdx.x / 2));
}

__global__ void local_table(const float *in, float *out, int turn) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    int offsets[24];
    for (int k = 0; k < 24; k++) {
        offsets[(k + turn) % 24] = k * k;
    }
    out[i] = in[i + offsets[(threadIdx.x / 8 + turn) % 24]];
}

__global__ void shuffled_rows(const float *in, float *out) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    int lane = threadIdx.x % 32;
    unsigned keeping = __ballot_sync(~0U, i % 5 != 0);
    int place = __shfl_sync(~0U, i, 0) + __popc(keeping & ((1U << lane) - 1));
    float value = in[__shfl_xor_sync(~0U, 3 * i, 5)];
    if (keeping >> lane & 1) {
        out[place] = value;
    }
}
