/* One pass over arrays in global memory, in the orders that people write. */
#include <cstdint>

__global__ void saxpy(int n, float a, const float *x, float *y) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) {
        y[i] = a * x[i] + y[i];
    }
}

template <typename Item>
__global__ void copy(const Item *in, Item *out, size_t n, int stride, int offset) {
    size_t i = (size_t)blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) {
        out[i] = in[i * stride + offset];
    }
}

__global__ void reverse(const double *in, double *out, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) {
        out[i] = in[n - 1 - i];
    }
}

__global__ void grid_stride(const float *__restrict__ in, float *__restrict__ out, long n) {
    for (long i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += gridDim.x * blockDim.x) {
        out[i] = 2 * in[i];
    }
}

__global__ void chunk_each(const float *in, float *sums, int chunk) {
    int thread = blockIdx.x * blockDim.x + threadIdx.x;
    float sum = 0;
    for (int i = 0; i < chunk; i++) {
        sum += in[thread * chunk + i];
    }
    sums[thread] = sum;
}

struct particle {
    float x, y, z, mass, vx, vy, vz;
};

__global__ void move_particles(particle *particles, float dt, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) {
        particles[i].x += dt * particles[i].vx;
        particles[i].y += dt * particles[i].vy;
    }
}

__global__ void to_grey(const uchar3 *colours, uint8_t *grey, int width, int height) {
    int x = blockIdx.x * blockDim.x + threadIdx.x;
    int y = blockIdx.y * blockDim.y + threadIdx.y;
    if (x < width && y < height) {
        uchar3 colour = colours[y * width + x];
        grey[y * width + x] = (uint8_t)((77 * colour.x + 150 * colour.y + 29 * colour.z) >> 8);
    }
}

__global__ void add_bias(const float *in, const float *bias, float *out, int n, int columns) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) {
        out[i] = in[i] + bias[i % columns] * bias[i / columns];
    }
}

__global__ void channels_last(const float *in, float *out, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) {
        int channel = i % 7;
        int pixel = i / 7 % 1000;
        out[i] = in[(i / 7000 * 7 + channel) * 1000 + pixel];
    }
}

__global__ void butterfly(float *values, unsigned distance) {
    unsigned i = blockIdx.x * blockDim.x + threadIdx.x;
    unsigned partner = i ^ distance;
    if (partner > i) {
        float left = values[i];
        float right = values[partner];
        values[i] = left + right;
        values[partner] = left - right;
    }
}

__global__ void reverse_bits(const float *in, float *out, int bits) {
    unsigned i = blockIdx.x * blockDim.x + threadIdx.x;
    out[i] = in[__brev(i) >> (32 - bits)];
}

__global__ void hashed(const float *in, float *out, unsigned mask) {
    unsigned i = blockIdx.x * blockDim.x + threadIdx.x;
    unsigned hash = i * 2654435761U;
    hash = (hash ^ (hash >> 15)) * 2246822519U;
    out[i] = in[(hash ^ (hash >> 13)) & mask];
}

template <typename Item> __global__ void fill(Item *out, int stride) {
    out[(size_t)(blockIdx.x * blockDim.x + threadIdx.x) * stride] = Item{};
}

__global__ void sum_passes(const float4 *in, float *sum, int n, int passes) {
    float own = 0;
    for (int pass = 0; pass < passes; pass++) {
        for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += gridDim.x * blockDim.x) {
            float4 four = in[(i + pass * 77 * 1024) % n];
            own += four.x + four.y + four.z + four.w;
        }
    }
    if (threadIdx.x == 0 || own < 0) {
        atomicAdd(sum, own);
    }
}

template <typename Item>
__global__ void triad(const Item *a, const Item *b, const Item *c, Item *out) {
    size_t i = (size_t)blockIdx.x * blockDim.x + threadIdx.x;
    out[i] = a[i] + b[i] * c[i];
}

__global__ void scatter_hashed(const float *in, float *out, unsigned mask) {
    unsigned i = blockIdx.x * blockDim.x + threadIdx.x;
    unsigned hash = i * 2654435761U;
    out[(hash ^ (hash >> 15)) * 2246822519U >> 4 & mask] = in[i];
}
