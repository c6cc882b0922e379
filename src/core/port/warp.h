/* The port for algorithms whose process is a warp. All its lanes make each call together, with the
   same arguments but for those of type lw_lanes. On the host, one thread stands for all of them.

   A value for each lane, of which a thread holds LW_LANE_SLOTS:
     lw_lane_at(slot)   whose value a slot holds
     lw_lanes_get  lw_lanes_set  lw_lanes_ballot  lw_lanes_first
   Relaxed accesses, each one step. Only a word is indivisible, except in lw_warp_assign:
     lw_warp_load      lw_warp_store       one word
     lw_warp_load_own                      one word that no other process writes
     lw_warp_load_row  lw_warp_store_row   consecutive words, a lane each
     lw_warp_gather    lw_warp_assign      any words, a lane each
     lw_warp_load_max  lw_warp_store64  lw_warp_compare_swap64   words of 64 bits
   Order and time:
     lw_warp_fence     sequentially consistent, for all the lanes' accesses
     lw_warp_nap       lets a moment pass
     lw_warp_await     the same, in a loop that has nothing to do until another process writes
   The user's code:
     lw_warp_call

   lw_warp_assign is one store instruction. That a card carries it out at once is not promised by
   PTX; `lanewise litmus` measures it. On the host it is a loop. */
#ifndef LW_CORE_PORT_WARP_H
#define LW_CORE_PORT_WARP_H

#include <lanewise/core/port.h>

typedef enum lw_scope {
    LW_SCOPE_DEVICE, /* global memory, or the host's */
    LW_SCOPE_BLOCK,  /* shared memory */
} lw_scope;

typedef void lw_rmw_function(uint32_t *state, const uint32_t *argument, uint32_t *result);

/* For a loop of a known length that nvcc would otherwise copy out, with the user's function. */
#if defined(__CUDA_ARCH__)
#define LW_KEEP_LOOP _Pragma("unroll 1")
#else
#define LW_KEEP_LOOP
#endif

/* Tests and benchmarks define this, to count a process's steps and to stall it between them. */
#if !defined(LW_BEFORE_STEP)
#define LW_BEFORE_STEP() ((void)0)
#endif

#if defined(LW_WARP_PORT_HEADER) /* the model checker's and the prover's */
#include LW_WARP_PORT_HEADER
#else
#include <lanewise/core/port/warp_steps.h>
#endif

#endif
