/* What Nsight Compute prints with --csv: a row for each metric, or with --page raw for each launch. */
#ifndef LW_FORMATS_NCU_CSV_H
#define LW_FORMATS_NCU_CSV_H

#include "runtime/input.h"

#define LW_NCU_MAX_METRICS 16U

typedef struct lw_ncu_launch {
    char kernel[4096];
    uint64_t grid[3];
    uint64_t block[3];
    double values[LW_NCU_MAX_METRICS]; /* in bytes and nanoseconds; NaN if it is missing */
} lw_ncu_launch;

/* Returns whether this is the launch that was wanted. */
typedef bool lw_ncu_visitor(const lw_ncu_launch *launch, void *context);

/* Shows `visit` each launch with these metrics, until it is satisfied. */
lw_status lw_ncu_read(lw_input *input, const char *const *metrics, size_t count,
                      lw_ncu_visitor *visit, void *context, lw_error *error);

#endif
