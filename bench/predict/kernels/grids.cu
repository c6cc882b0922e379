/* Kernels over matrices and volumes, with blocks of two and three dimensions. */
__global__ void transpose_plain(const float *in, float *out, int rows, int columns) {
    int column = blockIdx.x * blockDim.x + threadIdx.x;
    int row = blockIdx.y * blockDim.y + threadIdx.y;
    if (row < rows && column < columns) {
        out[column * rows + row] = in[row * columns + column];
    }
}

__global__ void add_by_columns(const float *a, const float *b, float *sum, int n) {
    int row = blockIdx.x * blockDim.x + threadIdx.x;
    int column = blockIdx.y * blockDim.y + threadIdx.y;
    sum[row * n + column] = a[row * n + column] + b[row * n + column];
}

__global__ void stencil_2d(const float *in, float *out, int width, int height) {
    int x = blockIdx.x * blockDim.x + threadIdx.x;
    int y = blockIdx.y * blockDim.y + threadIdx.y;
    if (x > 0 && y > 0 && x < width - 1 && y < height - 1) {
        int i = y * width + x;
        out[i] = in[i - 1] + in[i + 1] + in[i - width] + in[i + width] - 4 * in[i];
    }
}

__global__ void stencil_3d(const double *in, double *out, int n) {
    int x = blockIdx.x * blockDim.x + threadIdx.x;
    int y = blockIdx.y * blockDim.y + threadIdx.y;
    int z = blockIdx.z * blockDim.z + threadIdx.z;
    if (x >= n || y >= n || z >= n) {
        return;
    }
    auto at = [&](int i, int j, int k) { return in[((k + n) % n * n + j) * n + i]; };
    out[(z * n + y) * n + x] = at(max(x - 1, 0), y, z) + at(min(x + 1, n - 1), y, z) +
                               at(x, max(y - 1, 0), z) + at(x, min(y + 1, n - 1), z) +
                               at(x, y, z - 1) + at(x, y, z + 1);
}

__global__ void multiply_plain(const float *a, const float *b, float *c, int n) {
    int column = blockIdx.x * blockDim.x + threadIdx.x;
    int row = blockIdx.y * blockDim.y + threadIdx.y;
    if (row < n && column < n) {
        float sum = 0;
        for (int k = 0; k < n; k++) {
            sum += a[row * n + k] * b[k * n + column];
        }
        c[row * n + column] = sum;
    }
}

__global__ void row_for_each_warp(const float *matrix, const float *x, float *y, int columns) {
    int row = (blockIdx.x * blockDim.x + threadIdx.x) / 32;
    float sum = 0;
    for (int column = threadIdx.x % 32; column < columns; column += 32) {
        sum += matrix[(size_t)row * columns + column] * x[column];
    }
    for (int distance = 16; distance > 0; distance /= 2) {
        sum += __shfl_down_sync(~0U, sum, distance);
    }
    if (threadIdx.x % 32 == 0) {
        y[row] = sum;
    }
}

__global__ void lower_triangle(const float *in, float *out, int n) {
    int column = blockIdx.x * blockDim.x + threadIdx.x;
    int row = blockIdx.y * blockDim.y + threadIdx.y;
    if (row < n && column <= row) {
        out[row * (row + 1) / 2 + column] = in[row * n + column];
    }
}

__global__ void rescale(const float *in, float *out, int in_width, int out_width, float scale) {
    int x = blockIdx.x * blockDim.x + threadIdx.x;
    int y = blockIdx.y * blockDim.y + threadIdx.y;
    out[y * out_width + x] = in[(int)(y * scale) * in_width + (int)floorf(x * scale)];
}

struct image {
    short border;
    const float *pixels;
    int pitch;
    int width;
};

__constant__ int tap_offsets[5];

__global__ void filter(image source, float *out) {
    int x = blockIdx.x * blockDim.x + threadIdx.x + source.border;
    if (x < source.width - source.border) {
        float sum = 0;
        for (int offset : tap_offsets) {
            sum += source.pixels[blockIdx.y * source.pitch + x + offset];
        }
        out[blockIdx.y * source.width + x] = sum;
    }
}
