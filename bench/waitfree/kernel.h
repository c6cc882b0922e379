/* The benchmark's kernel. The including file defines `meter()`, the count of cycles or steps. */
#ifndef BENCH_WAITFREE_KERNEL_H
#define BENCH_WAITFREE_KERNEL_H

#include "waitfree/variants.h"

namespace {

template <typename Variant, uint32_t Warps>
__global__ void __launch_bounds__(Warps *LW_WARP_LANES, 1)
    call_kernel(setting chosen, outcome *out) {
    __shared__ Variant object;
    object.init();
    uint32_t warp = threadIdx.x / LW_WARP_LANES;
    unsigned long long sum = 0;
    uint32_t worst = 0;
    for (uint32_t call = 0; call < CALLS_A_WARP; call++) {
        uint32_t before = chosen.notes_worst ? meter() : 0;
        sum += object.apply(sample_of(warp, call), chosen.nap);
        worst = chosen.notes_worst ? max(worst, meter() - before) : 0;
    }
    __syncthreads();
    uint32_t state[WIDE_WORDS] = {};
    object.read(state);
    if (lw_lane() == 0) {
        atomicAdd(&out->sum_of_results, sum);
        atomicMax(&out->worst, (unsigned long long)worst);
    }
    if (threadIdx.x == 0) {
        memcpy(out->state, state, sizeof state);
    }
}

template <uint32_t Warps, uint32_t Words> void launch_variant(setting chosen, outcome *out) {
    void (*kernels[])(setting, outcome *) = {
        call_kernel<wait_free<Warps, Words, LW_BY_COMPARE_SWAP>, Warps>,
        call_kernel<wait_free<Warps, Words, LW_BY_COALESCED_STORES>, Warps>,
        call_kernel<retry_loop<Warps, Words>, Warps>, call_kernel<spin_lock<Words>, Warps>,
        call_kernel<hardware_atomic, Warps>};
    kernels[chosen.variant]<<<1, Warps * LW_WARP_LANES>>>(chosen, out);
}

/* `chosen.warps` is a power of two. */
template <uint32_t Warps = 32> void launch(setting chosen, outcome *out) {
    if (chosen.warps == Warps) {
        (chosen.words == 1 ? launch_variant<Warps, 1> : launch_variant<Warps, WIDE_WORDS>)(chosen,
                                                                                           out);
    } else if constexpr (Warps > 2) {
        launch<Warps / 2>(chosen, out);
    }
}

} // namespace
#endif
