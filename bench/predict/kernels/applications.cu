/* Steps of well-known algorithms, as their users write them. */
#include <cstdint>
#include <cuda_bf16.h>

__constant__ float weights[5][5];

__global__ void convolve(const float *in, float *out, int width, int height) {
    __shared__ float tile[20][20];
    for (int i = threadIdx.y * 16 + threadIdx.x; i < 400; i += 256) {
        int x = blockIdx.x * 16 + i % 20 - 2;
        int y = blockIdx.y * 16 + i / 20 - 2;
        tile[i / 20][i % 20] = x >= 0 && x < width && y >= 0 && y < height ? in[y * width + x] : 0;
    }
    __syncthreads();
    float sum = 0;
    for (int down = 0; down < 5; down++) {
        for (int across = 0; across < 5; across++) {
            sum += weights[down][across] * tile[threadIdx.y + down][threadIdx.x + across];
        }
    }
    int x = blockIdx.x * 16 + threadIdx.x;
    int y = blockIdx.y * 16 + threadIdx.y;
    if (x < width && y < height) {
        out[y * width + x] = sum;
    }
}

/* One block of 16 threads fills a tile of an alignment's table, a diagonal at a time. */
__global__ void align(const int *scores, int *table, int n) {
    __shared__ int best[17][17];
    __shared__ int gains[16][16];
    int x = threadIdx.x;
    int corner = blockIdx.x * 16 * n + (gridDim.x - 1 - blockIdx.x) * 16;
    for (int y = 0; y < 16; y++) {
        gains[y][x] = scores[corner + (y + 1) * n + x + 1];
    }
    best[x + 1][0] = table[corner + (x + 1) * n];
    best[0][x + 1] = table[corner + x + 1];
    if (x == 0) {
        best[0][0] = table[corner];
    }
    __syncthreads();
    for (int diagonal = 0; diagonal < 31; diagonal++) {
        int y = diagonal - x;
        if (y >= 0 && y < 16) {
            best[y + 1][x + 1] =
                max(best[y][x] + gains[y][x], max(best[y + 1][x], best[y][x + 1]) - 2);
        }
        __syncthreads();
    }
    for (int y = 0; y < 16; y++) {
        table[corner + (y + 1) * n + x + 1] = best[y + 1][x + 1];
    }
}

__global__ void shorten_paths(int *distances, int n, int round) {
    __shared__ int from[32][32];
    __shared__ int to[32][32];
    int x = threadIdx.x;
    int y = threadIdx.y;
    int own = (blockIdx.y * 32 + y) * n + blockIdx.x * 32 + x;
    from[y][x] = distances[(blockIdx.y * 32 + y) * n + round * 32 + x];
    to[y][x] = distances[(round * 32 + y) * n + blockIdx.x * 32 + x];
    __syncthreads();
    int least = distances[own];
    for (int via = 0; via < 32; via++) {
        least = min(least, from[y][via] + to[via][x]);
    }
    distances[own] = least;
}

__global__ void fourier(float2 *signals) {
    __shared__ float2 points[512];
    float2 *own = signals + blockIdx.x * 512;
    for (unsigned i = threadIdx.x; i < 512; i += 256) {
        points[__brev(i) >> 23] = own[i];
    }
    for (unsigned half = 1; half < 512; half *= 2) {
        __syncthreads();
        unsigned turn = threadIdx.x & (half - 1);
        unsigned low = (threadIdx.x - turn) * 2 + turn;
        float sine, cosine;
        __sincosf(-3.14159265F * turn / half, &sine, &cosine);
        float2 even = points[low];
        float2 odd = points[low + half];
        odd = {odd.x * cosine - odd.y * sine, odd.x * sine + odd.y * cosine};
        points[low] = {even.x + odd.x, even.y + odd.y};
        points[low + half] = {even.x - odd.x, even.y - odd.y};
    }
    __syncthreads();
    own[threadIdx.x] = points[threadIdx.x];
    own[threadIdx.x + 256] = points[threadIdx.x + 256];
}

__global__ void unfold(const float *images, float *patches, int side, int channels, long n) {
    long i = (long)blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= n) {
        return;
    }
    int x = i % side;
    int y = i / side % side;
    int channel = i / side / side % channels;
    for (int tap = 0; tap < 9; tap++) {
        int across = x + tap % 3 - 1;
        int down = y + tap / 3 - 1;
        bool inside = across >= 0 && across < side && down >= 0 && down < side;
        patches[((channel * 9L + tap) * side + y) * side + x] =
            inside ? images[(channel * side + down) * side + across] : 0;
    }
}

__global__ void pool(const __nv_bfloat16 *in, __nv_bfloat16 *out, int side) {
    int x = blockIdx.x * blockDim.x + threadIdx.x;
    int y = blockIdx.y * blockDim.y + threadIdx.y;
    if (x < side / 2 && y < side / 2) {
        const __nv_bfloat16 *corner = in + (blockIdx.z * side + 2 * y) * side + 2 * x;
        out[(blockIdx.z * (side / 2) + y) * (side / 2) + x] =
            __hmax(__hmax(corner[0], corner[1]), __hmax(corner[side], corner[side + 1]));
    }
}

__global__ void layer_norm(const float *in, const float *gains, float *out, int columns) {
    __shared__ float sums[32];
    __shared__ float mean;
    const float *row = in + (size_t)blockIdx.x * columns;
    float sum = 0;
    for (int i = threadIdx.x; i < columns; i += blockDim.x) {
        sum += row[i];
    }
    for (int distance = 16; distance > 0; distance /= 2) {
        sum += __shfl_xor_sync(~0U, sum, distance);
    }
    if (threadIdx.x % 32 == 0) {
        sums[threadIdx.x / 32] = sum;
    }
    __syncthreads();
    if (threadIdx.x == 0) {
        for (unsigned warp = 1; warp < blockDim.x / 32; warp++) {
            sum += sums[warp];
        }
        mean = sum / columns;
    }
    __syncthreads();
    for (int i = threadIdx.x; i < columns; i += blockDim.x) {
        out[(size_t)blockIdx.x * columns + i] = (row[i] - mean) * gains[i];
    }
}

__global__ void nearest_centre(const float *points, const float *centres, int *nearest, int count) {
    extern __shared__ float held[];
    for (int i = threadIdx.x; i < count * 6; i += blockDim.x) {
        held[i] = centres[i];
    }
    __syncthreads();
    int point = blockIdx.x * blockDim.x + threadIdx.x;
    float least = INFINITY;
    int choice = 0;
    for (int centre = 0; centre < count; centre++) {
        float distance = 0;
        for (int axis = 0; axis < 6; axis++) {
            float gap = points[point * 6 + axis] - held[centre * 6 + axis];
            distance += gap * gap;
        }
        choice = distance < least ? centre : choice;
        least = fminf(least, distance);
    }
    nearest[point] = choice;
}

__global__ void split_fields(const float *records, float *fields, int n) {
    __shared__ float staged[128 * 6];
    for (int field = 0; field < 6; field++) {
        staged[field * 128 + threadIdx.x] = records[(blockIdx.x * 6 + field) * 128 + threadIdx.x];
    }
    __syncthreads();
    for (int field = 0; field < 6; field++) {
        fields[field * n + blockIdx.x * 128 + threadIdx.x] = staged[threadIdx.x * 6 + field];
    }
}

__global__ void edges(const uint8_t *in, uint8_t *out, int width) {
    __shared__ uint8_t tile[10][36];
    for (int y = threadIdx.y; y < 10; y += 8) {
        for (int x = threadIdx.x; x < 34; x += 32) {
            tile[y][x] = in[(blockIdx.y * 8 + y) * width + blockIdx.x * 32 + x];
        }
    }
    __syncthreads();
    int x = threadIdx.x + 1;
    int y = threadIdx.y + 1;
    int slope = abs(tile[y][x + 1] - tile[y][x - 1]) + abs(tile[y + 1][x] - tile[y - 1][x]);
    out[(blockIdx.y * 8 + y) * width + blockIdx.x * 32 + x] = (uint8_t)min(slope, 255);
}

__global__ void march(const float *in, float *out, int n) {
    __shared__ float plane[10][34];
    int x = blockIdx.x * 32 + threadIdx.x + 1;
    int y = blockIdx.y * 8 + threadIdx.y + 1;
    int i = (n + y) * n + x;
    float behind = in[i - n * n];
    float here = in[i];
    for (int z = 1; z < n - 1; z++, i += n * n) {
        float ahead = in[i + n * n];
        __syncthreads();
        plane[threadIdx.y + 1][threadIdx.x + 1] = here;
        if (threadIdx.y == 0) {
            plane[0][threadIdx.x + 1] = in[i - n];
            plane[9][threadIdx.x + 1] = in[i + 8 * n];
        }
        if (threadIdx.x == 0) {
            plane[threadIdx.y + 1][0] = in[i - 1];
            plane[threadIdx.y + 1][33] = in[i + 32];
        }
        __syncthreads();
        out[i] = behind + ahead + plane[threadIdx.y][threadIdx.x + 1] +
                 plane[threadIdx.y + 2][threadIdx.x + 1] + plane[threadIdx.y + 1][threadIdx.x] +
                 plane[threadIdx.y + 1][threadIdx.x + 2];
        behind = here;
        here = ahead;
    }
}

__global__ void row_for_each_thread(const float *matrix, const float *x, float *y, int columns) {
    int row = blockIdx.x * blockDim.x + threadIdx.x;
    y[row] = 0;
    for (int column = 0; column < columns; column++) {
        y[row] += matrix[row * columns + column] * x[column];
    }
}

__global__ void column_sums(const double *matrix, double *sums, int rows, int columns) {
    int column = blockIdx.x * blockDim.x + threadIdx.x;
    if (column < columns) {
        double sum = 0;
        for (int row = blockIdx.y; row < rows; row += gridDim.y) {
            sum += matrix[(size_t)row * columns + column];
        }
        atomicAdd(&sums[column], sum);
    }
}

/* The last warp needs no barrier between its steps. */
__global__ void dot(const float *a, const float *b, float *sums, unsigned n) {
    __shared__ float partial[256];
    unsigned thread = threadIdx.x;
    float sum = 0;
    for (unsigned i = blockIdx.x * 512 + thread; i < n; i += gridDim.x * 512) {
        sum += a[i] * b[i] + (i + 256 < n ? a[i + 256] * b[i + 256] : 0);
    }
    partial[thread] = sum;
    for (unsigned half = 128; half > 32; half /= 2) {
        __syncthreads();
        if (thread < half) {
            partial[thread] += partial[thread + half];
        }
    }
    __syncthreads();
    volatile float *shared = partial;
    for (unsigned half = 32; half > 0 && thread < 32; half /= 2) {
        shared[thread] += shared[thread + half];
    }
    if (thread == 0) {
        sums[blockIdx.x] = partial[0];
    }
}

__global__ void multiply_wide(const float4 *a, const float4 *b, float4 *c, int n) {
    __shared__ float left[8][128];
    __shared__ float right[8][128];
    int down = threadIdx.x / 16 * 8;
    int across = threadIdx.x % 16 * 8;
    float sums[8][8] = {};
    for (int start = 0; start < n; start += 8) {
        int row = threadIdx.x / 2;
        int column = threadIdx.x % 2 * 4;
        float4 four = a[((blockIdx.y * 128 + row) * n + start + column) / 4];
        left[column][row] = four.x;
        left[column + 1][row] = four.y;
        left[column + 2][row] = four.z;
        left[column + 3][row] = four.w;
        ((float4 *)right)[threadIdx.x] =
            b[(start + threadIdx.x / 32) * n / 4 + blockIdx.x * 32 + threadIdx.x % 32];
        __syncthreads();
        for (int k = 0; k < 8; k++) {
            for (int i = 0; i < 64; i++) {
                sums[i / 8][i % 8] += left[k][down + i / 8] * right[k][across + i % 8];
            }
        }
        __syncthreads();
    }
    for (int i = 0; i < 16; i++) {
        const float *four = &sums[i / 2][i % 2 * 4];
        c[((blockIdx.y * 128 + down + i / 2) * n + blockIdx.x * 128 + across) / 4 + i % 2] = {
            four[0], four[1], four[2], four[3]};
    }
}

__global__ void stream_cells(const float *in, float *out, int width, int height) {
    const int across[9] = {0, 1, 0, -1, 0, 1, -1, -1, 1};
    const int down[9] = {0, 0, 1, 0, -1, 1, 1, -1, -1};
    int x = blockIdx.x * blockDim.x + threadIdx.x;
    int y = blockIdx.y;
    for (int way = 0; way < 9; way++) {
        int from = (y - down[way] + height) % height * width + (x - across[way] + width) % width;
        out[(way * height + y) * width + x] = in[way * width * height + from];
    }
}

__global__ void visit(const int *starts, const int *targets, const int *levels, int *next,
                      int level) {
    int node = blockIdx.x * blockDim.x + threadIdx.x;
    if (levels[node] == level) {
        for (int edge = starts[node]; edge < starts[node + 1]; edge++) {
            if (levels[targets[edge]] > level) {
                next[targets[edge]] = level + 1;
            }
        }
    }
}
