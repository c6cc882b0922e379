#include "blocks.h"

/* Made of bytes, so that a compiler left to itself might move it in pieces. */
template <size_t Bytes> struct alignas(Bytes) element { unsigned char bytes[Bytes]; };

template <typename Element, uint32_t Threads, bool Full = false>
static __device__ void from_registers(block_job job, const Element *in, Element *out) {
    lw_permute_registers<Element, REGISTER_LENGTH, Threads, Full> moves(job.view);
    if (job.form == REGISTERS) {
        moves.apply(in, out);
    } else {
        moves.apply_in_place(out);
    }
}

/* Each of the two arrays has `room` elements. */
template <typename Element>
static __global__ void __launch_bounds__(1024)
    users_kernel(block_job job, const Element *in, Element *out, uint32_t room) {
    extern __shared__ uint4 memory[];
    Element *before = (Element *)memory;
    Element *after = before + room;
    uint32_t length = job.view.length;
    Element *staged = job.form == REGISTERS_IN_PLACE ? after : before;
    for (uint32_t at = lw_block_thread(); at < length; at += lw_block_threads()) {
        lw_as_units(staged)[at] = lw_as_units(in)[blockIdx.x * length + at];
    }
    __syncthreads();
    if (job.form == TABLE_IN_GLOBAL) {
        lw_permute_block(job.view, before, after);
    } else if (job.form == TABLE_IN_SHARED) {
        lw_permute_view copy = lw_permute_copy_table(job.view, (uint32_t *)(after + room));
        lw_permute_block(copy, before, after);
    } else if (lw_block_threads() == FEW_THREADS) {
        from_registers<Element, FEW_THREADS>(job, before, after);
    } else if (job.is_full) {
        from_registers<Element, MANY_THREADS, true>(job, before, after);
    } else {
        from_registers<Element, MANY_THREADS>(job, before, after);
    }
    __syncthreads();
    for (uint32_t at = lw_block_thread(); at < length; at += lw_block_threads()) {
        lw_as_units(out)[blockIdx.x * length + at] = lw_as_units(after)[at];
    }
}

template <size_t Bytes>
static void launch(block_job job, const unsigned char *in, unsigned char *out) {
    uint32_t room = job.view.slots;
    size_t shared_bytes = room * (2 * Bytes + sizeof(uint32_t));
    users_kernel<<<job.count, dim3(job.shape[0], job.shape[1], job.shape[2]), shared_bytes>>>(
        job, (const element<Bytes> *)in, (element<Bytes> *)out, room);
}

bool permute_in_blocks(block_job job, const unsigned char *in, unsigned char *out) {
    constexpr decltype(&launch<1>) BY_SIZE[] = {launch<1>, launch<2>, launch<4>, launch<8>,
                                                launch<16>};
    BY_SIZE[lw_lowest_bit(job.view.element_bytes)](job, in, out);
    return cudaGetLastError() == cudaSuccess && cudaDeviceSynchronize() == cudaSuccess;
}
