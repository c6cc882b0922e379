/* Kernels that are built from CUDA's own libraries and intrinsics. */
#include <cooperative_groups.h>
#include <cooperative_groups/reduce.h>
#include <cub/block/block_load.cuh>
#include <cub/block/block_reduce.cuh>
#include <cub/block/block_scan.cuh>
#include <cub/block/block_store.cuh>
#include <cuda_fp16.h>
#include <mma.h>

__global__ void block_scan(const int *in, int *out) {
    using load = cub::BlockLoad<int, 128, 4, cub::BLOCK_LOAD_TRANSPOSE>;
    using scan = cub::BlockScan<int, 128>;
    using store = cub::BlockStore<int, 128, 4, cub::BLOCK_STORE_WARP_TRANSPOSE>;
    __shared__ union {
        load::TempStorage loading;
        scan::TempStorage scanning;
        store::TempStorage storing;
    } storage;
    int items[4];
    load(storage.loading).Load(in + blockIdx.x * 512, items);
    __syncthreads();
    scan(storage.scanning).ExclusiveSum(items, items);
    __syncthreads();
    store(storage.storing).Store(out + blockIdx.x * 512, items);
}

__global__ void block_sum(const double *in, double *sums, int n) {
    using reduce = cub::BlockReduce<double, 256>;
    __shared__ reduce::TempStorage storage;
    int i = blockIdx.x * 256 + threadIdx.x;
    double sum = reduce(storage).Sum(i < n ? in[i] : 0);
    if (threadIdx.x == 0) {
        sums[blockIdx.x] = sum;
    }
}

__global__ void group_maximum(const __half2 *in, float *maxima, int columns) {
    namespace cg = cooperative_groups;
    auto group = cg::tiled_partition<16>(cg::this_thread_block());
    int row = blockIdx.x * group.meta_group_size() + group.meta_group_rank();
    float most = -INFINITY;
    for (int column = group.thread_rank(); column < columns; column += group.size()) {
        float2 pair = __half22float2(in[row * columns + column]);
        most = fmaxf(most, fmaxf(pair.x, pair.y));
    }
    most = cg::reduce(group, most, cg::greater<float>());
    if (group.thread_rank() == 0) {
        maxima[row] = most;
    }
}

/* Four warps multiply a tile of 32 x 32 on the tensor cores. */
__global__ void multiply_fragments(const half *a, const half *b, float *c, int n) {
    namespace wmma = nvcuda::wmma;
    __shared__ __align__(32) half left[32][40];
    __shared__ __align__(32) half right[32][40];
    int row = threadIdx.x / 4;
    int column = threadIdx.x % 4 * 8;
    int down = threadIdx.x / 64 * 16;
    int across = threadIdx.x / 32 % 2 * 16;
    wmma::fragment<wmma::matrix_a, 16, 16, 16, half, wmma::row_major> of_a;
    wmma::fragment<wmma::matrix_b, 16, 16, 16, half, wmma::row_major> of_b;
    wmma::fragment<wmma::accumulator, 16, 16, 16, float> sums;
    wmma::fill_fragment(sums, 0);
    for (int start = 0; start < n; start += 32) {
        *(int4 *)&left[row][column] = *(int4 *)&a[(blockIdx.y * 32 + row) * n + start + column];
        *(int4 *)&right[row][column] = *(int4 *)&b[(start + row) * n + blockIdx.x * 32 + column];
        __syncthreads();
        for (int k = 0; k < 32; k += 16) {
            wmma::load_matrix_sync(of_a, &left[down][k], 40);
            wmma::load_matrix_sync(of_b, &right[k][across], 40);
            wmma::mma_sync(sums, of_a, of_b, sums);
        }
        __syncthreads();
    }
    wmma::store_matrix_sync(c + (blockIdx.y * 32 + down) * n + blockIdx.x * 32 + across, sums, n,
                            wmma::mem_row_major);
}

__global__ void hinted(const float *in, const volatile float *fresh, float *out) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    __stcs(&out[i], __ldcs(&in[i]) + __ldcg(&in[i + 8]) + __ldg(&in[2 * i]) + fresh[i / 2]);
}

__global__ void count_in_global(unsigned *counts, float *sums, unsigned *tickets) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    atomicAdd(&sums[i / 2], 1.0F);
    tickets[i] = atomicAdd(&counts[i % 4096 * 2], 1);
}

template <typename Item> __global__ void count_in_shared(Item *sums, int stride) {
    __shared__ Item bins[1024];
    for (int i = threadIdx.x; i < 1024; i += blockDim.x) {
        bins[i] = 0;
    }
    __syncthreads();
    atomicAdd(&bins[threadIdx.x / 2 * stride % 1024], (Item)threadIdx.x);
    __syncthreads();
    sums[blockIdx.x * blockDim.x + threadIdx.x] = bins[threadIdx.x];
}
