/* Addresses and branches that come from data. */
__global__ void gather(const float *in, const int *sources, float *out, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) {
        out[i] = in[sources[i]];
    }
}

__global__ void embed(const float4 *table, const int *tokens, float4 *out) {
    out[blockIdx.x * blockDim.x + threadIdx.x] = table[tokens[blockIdx.x] * 128 + threadIdx.x];
}

__global__ void sparse_rows(const int *starts, const int *columns, const float *values,
                            const float *x, float *y) {
    int row = blockIdx.x * blockDim.x + threadIdx.x;
    float sum = 0;
    for (int entry = starts[row]; entry < starts[row + 1]; entry++) {
        sum += values[entry] * x[columns[entry]];
    }
    y[row] = sum;
}

__global__ void histogram(const int *keys, unsigned *counts, int n) {
    __shared__ unsigned bins[128];
    if (threadIdx.x < 128) {
        bins[threadIdx.x] = 0;
    }
    __syncthreads();
    for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += gridDim.x * blockDim.x) {
        atomicAdd(&bins[keys[i] & 127], 1);
    }
    __syncthreads();
    if (threadIdx.x < 128) {
        atomicAdd(&counts[threadIdx.x], bins[threadIdx.x]);
    }
}

__global__ void binary_search(const int *sorted, int length, const int *keys, int *places) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    int low = 0;
    for (int high = length; low < high;) {
        int middle = (low + high) / 2;
        if (sorted[middle] < keys[i]) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    places[i] = low;
}

__global__ void staged_indices(const float *in, const int *sources, float *out) {
    __shared__ int staged[256];
    int i = blockIdx.x * 256 + threadIdx.x;
    staged[threadIdx.x] = sources[i];
    int small = __syncthreads_count(sources[i] < 50);
    out[i] = in[staged[255 - threadIdx.x] * 3 + small];
}

__global__ void sort_in_block(int *keys) {
    __shared__ int held[256];
    unsigned thread = threadIdx.x;
    held[thread] = keys[blockIdx.x * 256 + thread];
    __syncthreads();
    for (unsigned run = 2; run <= 256; run *= 2) {
        for (unsigned distance = run / 2; distance > 0; distance /= 2) {
            unsigned partner = thread ^ distance;
            if (partner > thread && (held[thread] > held[partner]) == ((thread & run) == 0)) {
                int own = held[thread];
                held[thread] = held[partner];
                held[partner] = own;
            }
            __syncthreads();
        }
    }
    keys[blockIdx.x * 256 + thread] = held[thread];
}
