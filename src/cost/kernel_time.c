#include "cost/kernel_time.h"

#include <math.h>

/* CUDA keeps this much of shared memory for each block. */
#define RESERVED_SHARED_BYTES 1024U
/* Limits that are about as tight get in each other's way. The time is their norm of this order. */
#define OVERLAP_ORDER 3.0

const char *lw_limit_name(lw_limit limit) {
    static const char *const NAMES[] = {"memory", "l2", "l1", "issue", "latency", "blocks"};
    return NAMES[limit];
}

uint32_t lw_resident_blocks(const lw_card *card, lw_kernel_shape shape) {
    double by_shared = ((double)card->shared_bytes + RESERVED_SHARED_BYTES) /
                       ((double)shape.shared_bytes + RESERVED_SHARED_BYTES);
    double by_warps = (double)card->resident_warps / shape.warps;
    double by_registers = LW_REGISTERS / fmax(1, 32.0 * shape.warps * shape.registers);
    return (uint32_t)fmax(
        1, fmin(fmin(card->resident_blocks, by_registers), fmin(by_shared, by_warps)));
}

lw_kernel_time lw_time_kernel(const lw_card *card, lw_kernel_shape shape, lw_kernel_load load) {
    double on_busiest = ceil(shape.blocks / card->multiprocessors);
    double ns_per_cycle = on_busiest / shape.blocks / card->cycles_per_ns;
    double waves = fmax(1, on_busiest / lw_resident_blocks(card, shape));
    double waiting = load.memory_waits * card->memory_latency_ns +
                     load.l2_waits * card->l2_latency_ns +
                     load.stalled_cycles / card->cycles_per_ns;
    lw_kernel_time time = {
        .alone_ns = {
            [LW_LIMIT_MEMORY] = lw_load_memory_ns(card, load.load),
            [LW_LIMIT_L2] =
                lw_load_l2_cycles(card, load.load) / (card->multiprocessors * card->cycles_per_ns),
            [LW_LIMIT_L1] = load.load.wavefronts * ns_per_cycle,
            [LW_LIMIT_ISSUE] = load.instructions / card->instructions_per_cycle * ns_per_cycle,
            [LW_LIMIT_LATENCY] = waves * (card->block_ns + waiting / (shape.blocks * shape.warps)),
            [LW_LIMIT_BLOCKS] = on_busiest * card->block_start_ns,
        }};
    /* Streams pass through the memory and the L2 in turn, and blocks start while others run. */
    double powers =
        pow(fmax(time.alone_ns[LW_LIMIT_MEMORY], time.alone_ns[LW_LIMIT_L2]), OVERLAP_ORDER);
    for (lw_limit limit = LW_LIMIT_L1; limit <= LW_LIMIT_LATENCY; limit++) {
        powers += pow(time.alone_ns[limit], OVERLAP_ORDER);
    }
    time.ns =
        card->kernel_ns + fmax(time.alone_ns[LW_LIMIT_BLOCKS], pow(powers, 1 / OVERLAP_ORDER));
    for (lw_limit limit = 0; limit < LW_LIMITS; limit++) {
        time.tightest = time.alone_ns[limit] > time.alone_ns[time.tightest] ? limit : time.tightest;
    }
    return time;
}
