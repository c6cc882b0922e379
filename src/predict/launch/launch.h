/* A kernel's shape and arguments, and the memory that they lead to. */
#ifndef LW_PREDICT_LAUNCH_H
#define LW_PREDICT_LAUNCH_H

#include "predict/ptx/module.h"

#include <jansson.h>

/* A buffer has half of an address window on each side of its start. */
#define LW_MAX_BUFFER_BYTES (UINT64_C(1) << 38)

typedef struct lw_launch_buffer {
    char name[64];
    bool has_size;
    bool has_contents;
    uint64_t bytes;
    lw_buffer contents;
} lw_launch_buffer;

/* Eight bytes of a blob that are to hold an address. */
typedef struct lw_pointer {
    uint64_t at;
    uint32_t buffer;
    int64_t offset;
} lw_pointer;

/* The bytes of a parameter, or of a __constant__ or __device__ variable. Zeros follow them. */
typedef struct lw_blob {
    const lw_ptx_symbol *symbol;
    lw_buffer bytes;
    lw_buffer pointers;
} lw_blob;

typedef struct lw_launch {
    uint32_t grid[3];
    uint32_t block[3];
    uint32_t shared_bytes;
    lw_buffer buffers;
    lw_buffer blobs; /* the parameters come first, in their order */
} lw_launch;

/* `description` is as in a launch file. Call lw_launch_free whether this succeeds or not. */
lw_status lw_launch_bind(const json_t *description, const lw_ptx_module *module,
                         const lw_ptx_function *kernel, lw_launch *launch, lw_error *error);
void lw_launch_free(lw_launch *launch);

/* Writes the blob's addresses into `bytes`, given that of each buffer. */
void lw_blob_point(const lw_blob *blob, const uint64_t *addresses, unsigned char *bytes);

static inline uint64_t lw_launch_blocks(const lw_launch *launch) {
    return (uint64_t)launch->grid[0] * launch->grid[1] * launch->grid[2];
}

static inline uint32_t lw_launch_threads(const lw_launch *launch) {
    return launch->block[0] * launch->block[1] * launch->block[2];
}

#endif
