/* Ways to permute 1,024 floats in shared memory, and the kernel that repeats one. */
#ifndef BENCH_PERMUTE_SHARED_KERNELS_H
#define BENCH_PERMUTE_SHARED_KERNELS_H

#include <lanewise/device/permute.h>

constexpr uint32_t LENGTH = 1024;
/* Enough to hide the set-up. Odd, so that an order which is its own inverse changes the array. */
constexpr uint32_t ROUNDS = 301;

/* Each way is made by all threads of a block, from its argument and a table in shared memory. */
template <uint32_t Threads> struct planned_in_registers {
    lw_permute_registers<float, LENGTH, Threads, true> moves;

    __device__ planned_in_registers(lw_permute_view view, uint32_t *) : moves(view) {}
    __device__ void apply(const float *in, float *out) const {
        moves.apply(in, out);
    }
};

template <uint32_t Threads> struct planned_in_table {
    lw_permute_view copy;

    __device__ planned_in_table(lw_permute_view view, uint32_t *table)
        : copy(lw_permute_copy_table(view, table)) {}
    __device__ void apply(const float *in, float *out) const {
        lw_permute_block(copy, in, out);
    }
};

/* The plain kernels of Kasagi, Nakano and Ito: out[i] = in[index[i]] if the indices designate
   sources, and out[index[i]] = in[i] if destinations. All reads are under way before a write. */
template <bool BySource, bool InRegisters, uint32_t Threads> struct plain {
    static constexpr uint32_t TURNS = LENGTH / Threads;
    uint32_t held[TURNS];
    const uint32_t *table;

    __device__ plain(const uint32_t *indices, uint32_t *room) : table(room) {
#pragma unroll
        for (uint32_t turn = 0; turn < TURNS; turn++) {
            held[turn] = room[own(turn)] = indices[own(turn)];
        }
    }
    __device__ void apply(const float *in, float *out) const {
        uint32_t index[TURNS];
        float values[TURNS];
#pragma unroll
        for (uint32_t turn = 0; turn < TURNS; turn++) {
            index[turn] = InRegisters ? held[turn] : table[own(turn)];
            values[turn] = in[BySource ? index[turn] : own(turn)];
        }
#pragma unroll
        for (uint32_t turn = 0; turn < TURNS; turn++) {
            out[BySource ? own(turn) : index[turn]] = values[turn];
        }
    }
    static __device__ uint32_t own(uint32_t turn) {
        return turn * Threads + threadIdx.x;
    }
};

template <uint32_t Threads> using plain_gather = plain<true, true, Threads>;
template <uint32_t Threads> using plain_scatter = plain<false, true, Threads>;
template <uint32_t Threads> using plain_gather_table = plain<true, false, Threads>;
template <uint32_t Threads> using plain_scatter_table = plain<false, false, Threads>;

/* A block's barrier takes about 7 cycles from shared memory, and a warp's takes none. */
template <uint32_t Threads> static __device__ void await_block() {
    Threads == LW_WARP_LANES ? __syncwarp() : __syncthreads();
}

/* Each block permutes the positions 0, 1, 2, ... ROUNDS times, and writes what it ends with. */
template <template <uint32_t> class Way, uint32_t Threads, typename Argument>
static __global__ __launch_bounds__(Threads) void repeat_kernel(Argument argument, float *results) {
    __shared__ float even[LENGTH];
    __shared__ float odd[LENGTH];
    __shared__ uint32_t table[LENGTH];
    const Way<Threads> way(argument, table);
    for (uint32_t position = threadIdx.x; position < LENGTH; position += Threads) {
        even[position] = (float)position;
    }
    await_block<Threads>();
    way.apply(even, odd);
    await_block<Threads>();
    for (uint32_t round = 1; round < ROUNDS; round += 2) {
        way.apply(odd, even);
        await_block<Threads>();
        way.apply(even, odd);
        await_block<Threads>();
    }
    for (uint32_t position = threadIdx.x; position < LENGTH; position += Threads) {
        results[blockIdx.x * LENGTH + position] = odd[position];
    }
}

#endif
