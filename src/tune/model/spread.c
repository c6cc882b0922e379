/* The average thread of a domain that is no box, and the average length of a loop. */
#include "runtime/hash.h"
#include "tune/model/model.h"

#include <math.h>

/* The share is then within a few percent, and it is the same for every candidate. */
#define SAMPLES 256U

static double value_at(const lw_affine *affine, const double *point) {
    double value = (double)affine->constant;
    for (uint32_t slot = 0; slot < LW_SLOTS; slot++) {
        value += (double)affine->of[slot] * point[slot];
    }
    return value;
}

static double middle(lw_interval range) {
    return ((double)range.low + (double)range.high) / 2;
}

lw_spread lw_spread_of(const lw_kernel *kernel) {
    lw_interval box[LW_SLOTS];
    lw_spread spread = {.share = 1};
    lw_kernel_box(kernel, box);
    bool is_box = true;
    LW_EACH(bound, kernel->domain) {
        is_box &= lw_affine_range(bound, box).low >= 0;
    }
    double sums[LW_SLOTS] = {0};
    double inside = 0;
    for (uint32_t sample = 0; !is_box && sample < SAMPLES; sample++) {
        double point[LW_SLOTS] = {0};
        for (uint32_t slot = 0; slot < lw_inner_slot(kernel); slot++) {
            uint64_t offset = lw_hash(sample, slot) % (uint64_t)lw_interval_size(box[slot]);
            point[slot] = (double)(box[slot].low + (int64_t)offset);
        }
        bool holds = true;
        LW_EACH(bound, kernel->domain) {
            holds &= value_at(bound, point) >= 0;
        }
        for (uint32_t slot = 0; holds && slot < LW_SLOTS; slot++) {
            sums[slot] += point[slot];
        }
        inside += holds;
    }
    spread.share = is_box ? 1 : fmax(inside, 1) / SAMPLES;
    for (uint32_t slot = 0; slot < lw_inner_slot(kernel); slot++) {
        spread.means[slot] = inside > 0 ? sums[slot] / inside : middle(box[slot]);
        spread.means[LW_FIRST_SLOT(slot)] = spread.means[slot];
    }
    return spread;
}

double lw_mean_turns(const lw_loop *loop, double *means) {
    double low = (double)loop->range.low;
    double high = (double)loop->range.high;
    means[loop->slot] = 0;
    LW_EACH(bound, loop->bounds) {
        double own = (double)bound->of[loop->slot];
        double end = -value_at(bound, means) / own;
        *(own > 0 ? &low : &high) = own > 0 ? fmax(low, end) : fmin(high, end);
    }
    means[loop->slot] = (low + high) / 2;
    return fmax(1, high - low + 1);
}
