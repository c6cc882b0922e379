/* A warp's request, repeated at evenly spaced offsets, and what all the repeats cost. */
#ifndef LW_COST_PATTERN_H
#define LW_COST_PATTERN_H

#include <stdbool.h>
#include <stdint.h>

#define LW_PATTERN_STRIDES 10U

/* How the addresses of neighbouring lanes, or iterations, relate. */
typedef enum lw_class {
    LW_CLASS_UNIFORM,
    LW_CLASS_LINEAR,
    LW_CLASS_REVERSED,
    LW_CLASS_SHIFTED,
    LW_CLASS_STRIDED,
    LW_CLASS_OVERLAPPING,
    LW_CLASS_DATA_DEPENDENT,
    LW_CLASSES,
} lw_class;

const char *lw_class_name(lw_class kind);

typedef struct lw_stride {
    int64_t step; /* in bytes */
    uint64_t count;
} lw_stride;

/* There is a request for each choice of an i below `count` for every stride. Its addresses are
   `addresses` plus the sum of each i times its `step`. */
typedef struct lw_pattern {
    uint64_t addresses[32];
    uint32_t active;
    uint32_t bytes;
    bool is_load;
    uint32_t stride_count;
    lw_stride strides[LW_PATTERN_STRIDES];
} lw_pattern;

/* Whole numbers, and exact up to 2^53. */
double lw_pattern_requests(const lw_pattern *pattern);
double lw_pattern_sectors(const lw_pattern *pattern);
double lw_pattern_wavefronts(const lw_pattern *pattern);

/* For one request: the sectors that its distinct bytes would fill. */
uint32_t lw_pattern_ideal_sectors(const lw_pattern *pattern);

/* The lowest byte that is accessed, and the one past the highest. A lane must be active. */
void lw_pattern_bounds(const lw_pattern *pattern, uint64_t *first, uint64_t *end);

#endif
