/* One shared object, kept by each of the benchmark's means. A process is a warp in all of them.
   `nap` is a peer's back-off in nanoseconds. A step is one access to shared memory by a warp. */
#ifndef BENCH_WAITFREE_VARIANTS_H
#define BENCH_WAITFREE_VARIANTS_H

#include "waitfree/bench.h"

#include <lanewise/device/waitfree.h>

#include <cuda/atomic>

/* Each file has its own LW_BEFORE_STEP, so it needs its own copy of these. */
namespace {

using block_atomic = cuda::atomic_ref<uint32_t, cuda::thread_scope_block>;

template <uint32_t Words> struct alignas(Words % 4 == 0 ? 16 : 4) plain_state {
    uint32_t word[Words];
};

__device__ __forceinline__ uint32_t from_first_lane(uint32_t value) {
    return __shfl_sync(LW_ALL_LANES, value, 0);
}

__device__ __forceinline__ void back_off(uint32_t nap) {
    if (nap > 0) {
        __nanosleep(nap);
    }
}

template <uint32_t Warps, uint32_t Words, lw_waitfree_form Form> struct wait_free {
    lw_block_rmw<Warps, Words, 1, 1, Form> object;

    __device__ void init() {
        object.init();
    }

    __device__ __forceinline__ uint32_t apply(uint32_t sample, uint32_t) {
        uint32_t result;
        lw_rmw_apply(object.join(), add_sample<Words>, &sample, &result);
        return result;
    }

    __device__ void read(uint32_t *state) {
        lw_process self = object.join();
        lw_load_state(self, lw_record_in(self, lw_buffer_of(self, lw_latest(self))), state);
    }
};

/* What the peers share. In these, one lane acts for its warp. */
template <uint32_t Words, uint32_t Copies> struct peer_memory {
    plain_state<Words> states[Copies];
    uint32_t control;

    __device__ void init() {
        if (threadIdx.x == 0) {
            states[0] = {};
            control = 0;
        }
        __syncthreads();
    }

    __device__ void read(uint32_t *state) {
        for (uint32_t word = 0; word < Words; word++) {
            state[word] = states[control % Copies].word[word];
        }
    }
};

/* Tests before it tries again, so that waiting warps only read. */
template <uint32_t Words> struct spin_lock : peer_memory<Words, 1> {
    __device__ __forceinline__ uint32_t apply(uint32_t sample, uint32_t nap) {
        uint32_t result = 0;
        if (lw_lane() == 0) {
            block_atomic lock(this->control);
            while (LW_BEFORE_STEP(), lock.exchange(1, cuda::memory_order_acquire) != 0) {
                do {
                    back_off(nap);
                } while (LW_BEFORE_STEP(), lock.load(cuda::memory_order_relaxed) != 0);
            }
            LW_BEFORE_STEP();
            plain_state<Words> state = this->states[0];
            add_sample<Words>(state.word, &sample, &result);
            LW_BEFORE_STEP();
            this->states[0] = state;
            LW_BEFORE_STEP();
            lock.store(0, cuda::memory_order_release);
        }
        return from_first_lane(result);
    }
};

/* Copies the state, changes the copy, and swaps it in. `control` is a version and a copy's number.
   The function is safe on a torn state, so the swap is the only validation. */
template <uint32_t Warps, uint32_t Words> struct retry_loop : peer_memory<Words, 2 * Warps> {
    __device__ __forceinline__ uint32_t apply(uint32_t sample, uint32_t nap) {
        constexpr uint32_t COPIES = 2 * Warps;
        uint32_t result = 0;
        uint32_t own = threadIdx.x / LW_WARP_LANES * 2;
        for (bool done = lw_lane() != 0; !done;) {
            block_atomic current(this->control);
            LW_BEFORE_STEP();
            uint32_t seen = current.load(cuda::memory_order_acquire);
            LW_BEFORE_STEP();
            plain_state<Words> state = this->states[seen % COPIES];
            add_sample<Words>(state.word, &sample, &result);
            uint32_t spare = seen % COPIES == own ? own + 1 : own;
            LW_BEFORE_STEP();
            this->states[spare] = state;
            LW_BEFORE_STEP();
            done = current.compare_exchange_strong(seen, seen - seen % COPIES + COPIES + spare,
                                                   cuda::memory_order_release);
            back_off(done ? 0 : nap);
        }
        return from_first_lane(result);
    }
};

/* One word is swapped where it lies. */
template <uint32_t Warps> struct retry_loop<Warps, 1> : peer_memory<1, 1> {
    __device__ __forceinline__ uint32_t apply(uint32_t, uint32_t nap) {
        uint32_t seen = 0;
        if (lw_lane() == 0) {
            block_atomic count(states[0].word[0]);
            while (LW_BEFORE_STEP(), seen = count.load(cuda::memory_order_relaxed),
                   LW_BEFORE_STEP(),
                   !count.compare_exchange_strong(seen, seen + 1, cuda::memory_order_relaxed)) {
                back_off(nap);
            }
        }
        return from_first_lane(seen);
    }
};

struct hardware_atomic : peer_memory<1, 1> {
    __device__ __forceinline__ uint32_t apply(uint32_t, uint32_t) {
        LW_BEFORE_STEP();
        return from_first_lane(lw_lane() == 0 ? atomicAdd(states[0].word, 1) : 0);
    }
};

} // namespace
#endif
