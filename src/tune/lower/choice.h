/* One way to put a kernel on a GPU. */
#ifndef LW_TUNE_CHOICE_H
#define LW_TUNE_CHOICE_H

#include "tune/lower/layout.h"

typedef enum lw_memory {
    LW_MEMORY_GLOBAL,
    LW_MEMORY_READ_ONLY,
    LW_MEMORY_CONSTANT,
    LW_MEMORY_SHARED,
    LW_MEMORIES,
} lw_memory;

static inline const char *lw_memory_name(lw_memory memory) {
    static const char *const NAMES[] = {"global", "read-only", "constant", "shared"};
    return NAMES[memory];
}

/* What a dimension of a block covers, if not an axis. */
#define LW_LANES LW_MOST_DEPTH
#define LW_NOTHING (LW_MOST_DEPTH + 1)

/* What CUDA and OpenCL allow every kernel; the latter keeps a few bytes for itself. */
#define LW_VECTOR_BYTES 16
#define LW_MOST_THREADS 1024U
#define LW_MOST_SHARED_BYTES (INT64_C(47) * 1024)
#define LW_MOST_CONSTANT_BYTES (INT64_C(64) * 1024)

typedef struct lw_choice {
    uint32_t across[3]; /* for x, y and z; each further axis has a block for each point */
    uint32_t block[3];
    uint32_t points; /* that a thread has along x */
    uint32_t rows;   /* and along the next axis */
    uint32_t turns;  /* of an innermost loop, that share their loads and stores */
    uint32_t vector; /* the most elements of one access */
    uint32_t tile;   /* the turns of a loop that shared tiles hold at a time, or 0 for all */
    uint32_t tile_pad;
    uint8_t memories[LW_ARRAY_NUMBERS];
} lw_choice;

#endif
