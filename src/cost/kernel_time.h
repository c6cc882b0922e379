/* How long any kernel takes, from its load and from how well its warps hide their waits. */
#ifndef LW_COST_KERNEL_TIME_H
#define LW_COST_KERNEL_TIME_H

#include "cost/load.h"

/* Of a multiprocessor, on every card since sm_50. */
#define LW_REGISTERS 65536U

typedef struct lw_kernel_shape {
    double blocks;
    uint32_t warps;        /* of a block */
    uint64_t shared_bytes; /* likewise */
    uint32_t registers;    /* of a thread, or 0 if they are not known */
} lw_kernel_shape;

typedef struct lw_kernel_load {
    lw_load load;
    double instructions; /* of warps */
    double memory_waits; /* how often a warp waits for memory, and for no more than the L2 */
    double l2_waits;
    double stalled_cycles; /* that warps wait for anything else, if that is known */
} lw_kernel_load;

typedef enum lw_limit {
    LW_LIMIT_MEMORY,
    LW_LIMIT_L2,
    LW_LIMIT_L1,
    LW_LIMIT_ISSUE,
    LW_LIMIT_LATENCY,
    LW_LIMIT_BLOCKS,
    LW_LIMITS,
} lw_limit;

typedef struct lw_kernel_time {
    double ns;
    double alone_ns[LW_LIMITS]; /* if nothing else took time */
    lw_limit tightest;
} lw_kernel_time;

const char *lw_limit_name(lw_limit limit);

/* On one multiprocessor. */
uint32_t lw_resident_blocks(const lw_card *card, lw_kernel_shape shape);

/* From its first block's start to its last one's end, as a profiler times it. */
lw_kernel_time lw_time_kernel(const lw_card *card, lw_kernel_shape shape, lw_kernel_load load);

#endif
