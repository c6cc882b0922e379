/* The port: all that the core needs from its target, and the only place that tells targets apart.

   Racing accesses, each one indivisible step, named by order and scope:
     lw_load_relaxed_device      lw_load64_relaxed_device      lw_load_acquire_device
     lw_store_relaxed_device     lw_store64_relaxed_device     lw_store_release_device
     lw_fetch_add_relaxed_device lw_fetch_add64_relaxed_device lw_fetch_or_relaxed_device
     lw_fetch_max_relaxed_device lw_exchange_relaxed_device    lw_compare_swap_acq_rel_device
     lw_await_change64_relaxed_device(word, seen)   waits until *word != seen, and returns it
     lw_fence_device                                sequentially consistent
   Accesses that do not race:
     lw_load_granule  lw_store_granule   16 aligned bytes at once
     lw_prefetch                         a hint, without effect on any result
   Bit counts:
     lw_popcount  lw_lowest_bit  lw_highest_bit   (the last two need a bit to be set)
   Preconditions:
     LW_REQUIRE(condition)   asserted if LW_CHECKED is defined, and otherwise not evaluated.
                             No && or || in it: the prover would find a branch that never runs. */
#ifndef LW_CORE_PORT_H
#define LW_CORE_PORT_H

#include <stdbool.h>
#include <stdint.h>

/* Sixteen bytes: the unit of allocation and of the bitmaps. */
typedef struct lw_granule {
    uint32_t word[4];
} lw_granule;

/* Slow paths are inlined too: on a GPU, a call costs the caller more registers than they do. */
#if defined(__CUDACC__)
#define LW_CORE static __host__ __device__ __forceinline__
#else
#define LW_CORE static inline
#endif

#if defined(__CUDA_ARCH__)
#define LW_UNROLL _Pragma("unroll")
#else
#define LW_UNROLL
#endif

#if defined(__CUDA_ARCH__)
#include <lanewise/core/port/cuda.h>
#elif defined(LW_PORT_HEADER) /* the model checker's and the prover's */
#include LW_PORT_HEADER
#else
#include <lanewise/core/port/host.h>
#endif

#if !defined(LW_REQUIRE) && defined(LW_CHECKED)
#include <assert.h>
#define LW_REQUIRE(condition) assert(condition)
#elif !defined(LW_REQUIRE)
#define LW_REQUIRE(condition) ((void)0)
#endif

#endif
