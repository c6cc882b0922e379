/* Sums of a constant and of multiples of variables, each of which has a numbered slot. */
#ifndef LW_TUNE_AFFINE_H
#define LW_TUNE_AFFINE_H

#include <stdbool.h>
#include <stdint.h>

#define LW_MOST_DEPTH 8U
#define LW_MOST_RANK 5U
/* A loop's counter has the slot of its depth. A kernel adds the counter's first value in a block or
   a tile, the coordinates of a cell in a tile, and a thread's lane. */
#define LW_FIRST_SLOT(slot) (LW_MOST_DEPTH + (slot))
#define LW_CELL_SLOT(dimension) (2 * LW_MOST_DEPTH + (dimension))
#define LW_LANE_SLOT LW_CELL_SLOT(LW_MOST_RANK)
#define LW_SLOTS (LW_LANE_SLOT + 1)

typedef struct lw_affine {
    int64_t constant;
    int64_t of[LW_SLOTS];
} lw_affine;

/* Both ends belong to it. */
typedef struct lw_interval {
    int64_t low, high;
} lw_interval;

lw_affine lw_affine_constant(int64_t constant);
lw_affine lw_affine_variable(uint32_t slot);
/* left + factor * right */
lw_affine lw_affine_add(lw_affine left, int64_t factor, const lw_affine *right);
lw_affine lw_affine_scaled(const lw_affine *affine, int64_t factor);
lw_affine lw_affine_plus(lw_affine affine, int64_t constant);

/* A bit for each slot that it depends on. */
uint32_t lw_affine_slots(const lw_affine *affine);
/* They differ in their constants at most. */
bool lw_affine_parallel(const lw_affine *left, const lw_affine *right);
bool lw_affine_equal(const lw_affine *left, const lw_affine *right);

/* Its values, where each slot has any value in its interval of `box`. Saturates at 2^62. */
lw_interval lw_affine_range(const lw_affine *affine, const lw_interval *box);

static inline int64_t lw_interval_size(lw_interval interval) {
    return interval.high - interval.low + 1;
}

static inline int64_t lw_least(int64_t left, int64_t right) {
    return left < right ? left : right;
}

static inline int64_t lw_greatest(int64_t left, int64_t right) {
    return left > right ? left : right;
}

static inline lw_interval lw_interval_hull(lw_interval left, lw_interval right) {
    return (lw_interval){lw_least(left.low, right.low), lw_greatest(left.high, right.high)};
}

/* The divisor is positive, and the remainder is never negative. */
static inline int64_t lw_remainder(int64_t value, int64_t divisor) {
    return (value % divisor + divisor) % divisor;
}

static inline int64_t lw_round_down(int64_t value, int64_t unit) {
    return value - lw_remainder(value, unit);
}

static inline int64_t lw_round_up(int64_t value, int64_t unit) {
    return lw_round_down(value + unit - 1, unit);
}

#endif
