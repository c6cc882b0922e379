/* Steps of solvers, transforms and networks. */
#include <cstdint>
#include <cuda_fp16.h>

__global__ void red_and_black(double *grid, int n, int colour) {
    int y = blockIdx.y * blockDim.y + threadIdx.y;
    int x = 2 * (blockIdx.x * blockDim.x + threadIdx.x) + ((y + colour) & 1);
    if (x >= 1 && y >= 1 && x < n - 1 && y < n - 1) {
        double *own = grid + y * n + x;
        *own = 0.25 * (own[-1] + own[1] + own[-n] + own[n]);
    }
}

__global__ void eliminate(float *matrix, int n, int pivot) {
    int column = blockIdx.x * blockDim.x + threadIdx.x;
    int row = blockIdx.y * blockDim.y + threadIdx.y;
    if (row > pivot && row < n && column > pivot && column < n) {
        matrix[row * n + column] -=
            matrix[row * n + pivot] / matrix[pivot * n + pivot] * matrix[pivot * n + column];
    }
}

__global__ void cyclic_reduction(const float *diagonals, float *sides) {
    __shared__ float diagonal[256];
    __shared__ float side[256];
    for (int i = threadIdx.x; i < 256; i += blockDim.x) {
        diagonal[i] = diagonals[blockIdx.x * 256 + i];
        side[i] = sides[blockIdx.x * 256 + i];
    }
    for (int gap = 1, busy = blockDim.x; busy > 0; gap *= 2, busy /= 2) {
        __syncthreads();
        if (threadIdx.x < busy) {
            int i = 2 * gap * (threadIdx.x + 1) - 1;
            int right = min(i + gap, 255);
            side[i] -= side[i - gap] * diagonal[i - gap] + side[right] * diagonal[right];
        }
    }
    __syncthreads();
    for (int i = threadIdx.x; i < 256; i += blockDim.x) {
        sides[blockIdx.x * 256 + i] = side[i];
    }
}

__global__ void triangular_rows(const float *matrix, const float *x, float *y, int n) {
    int row = blockIdx.x * blockDim.x + threadIdx.x;
    float sum = 0;
    for (int column = row; column < n; column++) {
        sum += matrix[column * n + row] * x[column];
    }
    y[row] = sum;
}

__global__ void padded_rows(const int *columns, const float *values, const float *x, float *y,
                            int rows, int width) {
    int row = blockIdx.x * blockDim.x + threadIdx.x;
    float sum = 0;
    for (int entry = 0; entry < width; entry++) {
        int column = columns[entry * rows + row];
        if (column >= rows / 4) {
            sum += values[entry * rows + row] * x[column];
        }
    }
    y[row] = sum;
}

__global__ void warp_for_each_row(const int *starts, const int *columns, const double *values,
                                  const double *x, float *y) {
    int row = (blockIdx.x * blockDim.x + threadIdx.x) / 32;
    double sum = 0;
    for (int entry = starts[row] + threadIdx.x % 32; entry < starts[row + 1]; entry += 32) {
        sum += values[entry] * x[columns[entry]];
    }
    for (int distance = 16; distance > 0; distance /= 2) {
        sum += __shfl_down_sync(~0U, sum, distance);
    }
    if (threadIdx.x % 32 == 0) {
        y[row] = sum;
    }
}

__global__ void wavelet(const float *in, float *out) {
    __shared__ float means[512];
    means[threadIdx.x] = in[blockIdx.x * 512 + threadIdx.x];
    means[threadIdx.x + 256] = in[blockIdx.x * 512 + threadIdx.x + 256];
    for (unsigned pairs = 256; pairs > 0; pairs /= 2) {
        __syncthreads();
        float mean = 0;
        if (threadIdx.x < pairs) {
            float left = means[2 * threadIdx.x];
            float right = means[2 * threadIdx.x + 1];
            out[blockIdx.x * 512 + pairs + threadIdx.x] = left - right;
            mean = left + right;
        }
        __syncthreads();
        if (threadIdx.x < pairs) {
            means[threadIdx.x] = mean;
        }
    }
}

__global__ void cheapest_path(const int *costs, int *best, int width, int steps) {
    __shared__ int last[256];
    int x = threadIdx.x;
    int column = blockIdx.x * (256 - 2 * steps) + x;
    last[x] = costs[column];
    for (int step = 0; step < steps; step++) {
        __syncthreads();
        bool inside = x > step && x < 255 - step;
        int least = inside ? min(last[x], min(last[x - 1], last[x + 1])) : 0;
        __syncthreads();
        if (inside) {
            last[x] = least + costs[(step + 1) * width + column];
        }
    }
    if (x >= steps && x < 256 - steps) {
        best[column] = last[x];
    }
}

__global__ void complex_product(const double2 *a, const double2 *b, double2 *out, unsigned n) {
    unsigned i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) {
        out[i].x = a[i].x * b[i].x - a[i].y * b[i].y;
        out[i].y = a[i].x * b[i].y + a[i].y * b[i].x;
    }
}

__global__ void small_products(const double *a, const double *b, double *c) {
    __shared__ double left[4][8][8];
    __shared__ double right[4][8][9];
    int i = ((blockIdx.x * 4 + threadIdx.z) * 8 + threadIdx.y) * 8 + threadIdx.x;
    left[threadIdx.z][threadIdx.y][threadIdx.x] = a[i];
    right[threadIdx.z][threadIdx.x][threadIdx.y] = b[i];
    __syncthreads();
    double sum = 0;
    for (int k = 0; k < 8; k++) {
        sum += left[threadIdx.z][threadIdx.y][k] * right[threadIdx.z][threadIdx.x][k];
    }
    c[i] = sum;
}

__global__ void restrict_grid(const float *fine, float *coarse, int n) {
    int x = blockIdx.x * blockDim.x + threadIdx.x;
    int y = blockIdx.y * blockDim.y + threadIdx.y;
    int z = blockIdx.z * blockDim.z + threadIdx.z;
    float sum = 0;
    for (int corner = 0; corner < 8; corner++) {
        sum += fine[((2 * z + corner / 4) * n + 2 * y + corner / 2 % 2) * n + 2 * x + corner % 2];
    }
    coarse[(z * (n / 2) + y) * (n / 2) + x] = sum / 8;
}

__global__ void moving_average(const float *in, float *out, int n, int reach) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    float sum = 0;
    for (int j = max(0, i - reach); j <= min(n - 1, i + reach); j++) {
        sum += in[j];
    }
    out[i] = sum;
}

__global__ void segment_sums(const float *in, float *sums) {
    unsigned i = blockIdx.x * blockDim.x + threadIdx.x;
    float sum = 0;
    for (unsigned k = 0; k < threadIdx.x * 7 % 61; k += 2) {
        sum += in[i * 64 + k];
    }
    sums[i] = sum;
}

__global__ void unpack_weights(const uint32_t *packed, const half *scales, half2 *out,
                               int columns) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    uint32_t nibbles = packed[i];
    half scale = scales[i / (columns / 8) * (columns / 128) + i % (columns / 8) / 16];
    for (int pair = 0; pair < 4; pair++, nibbles >>= 8) {
        out[4 * i + pair] =
            __halves2half2(scale * half(nibbles & 15), scale * half(nibbles >> 4 & 15));
    }
}

__global__ void turn_volume(const double *in, double *out, int n) {
    __shared__ double tile[16][16];
    size_t plane = (size_t)blockIdx.z * n * n;
    tile[threadIdx.y][threadIdx.x] =
        in[plane + (blockIdx.y * 16 + threadIdx.y) * n + blockIdx.x * 16 + threadIdx.x];
    __syncthreads();
    out[((size_t)(blockIdx.x * 16 + threadIdx.y) * gridDim.z + blockIdx.z) * n + blockIdx.y * 16 +
        threadIdx.x] = tile[threadIdx.x][threadIdx.y];
}

__global__ void attend(const float *queries, const float *keys, float *out, int length) {
    __shared__ float held[32][32];
    float query[32];
    int token = blockIdx.x * blockDim.x + threadIdx.x;
    for (int k = 0; k < 32; k++) {
        query[k] = queries[token * 32 + k];
    }
    float total = 0;
    for (int first = 0; first < length; first += 32) {
        __syncthreads();
        for (int i = threadIdx.x; i < 1024; i += blockDim.x) {
            held[i / 32][i % 32] = keys[(token / length * length + first) * 32 + i];
        }
        __syncthreads();
        for (int other = 0; other < 32 && first + other <= token % length; other++) {
            float score = 0;
            for (int k = 0; k < 32; k++) {
                score += query[k] * held[other][k];
            }
            total += __expf(score);
        }
    }
    out[token] = total;
}

__global__ void merge_steps(unsigned *keys) {
    __shared__ unsigned held[1024];
    held[threadIdx.x] = keys[blockIdx.x * 1024 + threadIdx.x];
    held[threadIdx.x + 512] = keys[blockIdx.x * 1024 + threadIdx.x + 512];
    for (unsigned gap = 512; gap > 0; gap /= 2) {
        __syncthreads();
        unsigned low = 2 * threadIdx.x - (threadIdx.x & (gap - 1));
        unsigned left = held[low];
        unsigned right = held[low + gap];
        held[low] = min(left, right);
        held[low + gap] = max(left, right);
    }
    __syncthreads();
    keys[blockIdx.x * 1024 + threadIdx.x] = held[threadIdx.x];
    keys[blockIdx.x * 1024 + threadIdx.x + 512] = held[threadIdx.x + 512];
}

__device__ unsigned spread_bits(unsigned value) {
    value = (value | value << 8) & 0x00ff00ff;
    value = (value | value << 4) & 0x0f0f0f0f;
    value = (value | value << 2) & 0x33333333;
    return (value | value << 1) & 0x55555555;
}

__global__ void morton(const float *in, float *out, int n) {
    unsigned x = blockIdx.x * blockDim.x + threadIdx.x;
    unsigned y = blockIdx.y * blockDim.y + threadIdx.y;
    out[spread_bits(x) | spread_bits(y) << 1] = in[y * n + x];
}
