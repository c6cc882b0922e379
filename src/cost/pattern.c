/* Moving a request by a whole sector keeps its sectors, and moving it by a whole word keeps its
   wavefronts. So each remainder of the offset is counted once, and weighted by how often it occurs. */
#include "cost/pattern.h"

#include "cost/card.h"

#include <lanewise/core/traffic.h>

#include <string.h>

#define WORD_BYTES 4U

const char *lw_class_name(lw_class kind) {
    static const char *const NAMES[] = {"uniform", "linear",      "reversed",      "shifted",
                                        "strided", "overlapping", "data-dependent"};
    return NAMES[kind];
}

double lw_pattern_requests(const lw_pattern *pattern) {
    double requests = 1;
    for (uint32_t index = 0; index < pattern->stride_count; index++) {
        requests *= (double)pattern->strides[index].count;
    }
    return requests;
}

static void spread(double *weights, uint32_t period, lw_stride stride) {
    double before[LW_SECTOR_BYTES];
    memcpy(before, weights, sizeof before);
    memset(weights, 0, sizeof before);
    for (uint32_t from = 0; from < period; from++) {
        for (uint32_t turn = 0; before[from] > 0 && turn < period; turn++) {
            uint64_t times = stride.count / period + (turn < stride.count % period);
            weights[(from + turn * (uint64_t)stride.step) % period] += before[from] * (double)times;
        }
    }
}

static double count_by_remainder(const lw_pattern *pattern, uint32_t period) {
    double weights[LW_SECTOR_BYTES] = {1};
    for (uint32_t index = 0; index < pattern->stride_count; index++) {
        spread(weights, period, pattern->strides[index]);
    }
    double total = 0;
    for (uint32_t remainder = 0; remainder < period; remainder++) {
        if (weights[remainder] > 0) {
            uint64_t moved[32];
            for (uint32_t lane = 0; lane < 32; lane++) {
                moved[lane] = pattern->addresses[lane] + remainder;
            }
            total += weights[remainder] *
                     (period == WORD_BYTES ? lw_count_wavefronts(moved, pattern->active,
                                                                 pattern->bytes, pattern->is_load)
                                           : lw_count_sectors(moved, pattern->active));
        }
    }
    return total;
}

double lw_pattern_sectors(const lw_pattern *pattern) {
    return count_by_remainder(pattern, LW_SECTOR_BYTES);
}

double lw_pattern_wavefronts(const lw_pattern *pattern) {
    return count_by_remainder(pattern, WORD_BYTES);
}

uint32_t lw_pattern_ideal_sectors(const lw_pattern *pattern) {
    uint32_t distinct = 0;
    for (uint32_t lane = 0; lane < 32; lane++) {
        distinct += lw_opens_block(pattern->addresses, pattern->active, 0, lane, 0);
    }
    return (distinct * pattern->bytes + LW_SECTOR_BYTES - 1) / LW_SECTOR_BYTES;
}

void lw_pattern_bounds(const lw_pattern *pattern, uint64_t *first, uint64_t *end) {
    *first = UINT64_MAX;
    *end = 0;
    for (uint32_t lane = 0; lane < 32; lane++) {
        uint64_t address = pattern->addresses[lane];
        if (lw_lane_active(pattern->active, lane)) {
            *first = address < *first ? address : *first;
            *end = address + pattern->bytes > *end ? address + pattern->bytes : *end;
        }
    }
    for (uint32_t index = 0; index < pattern->stride_count; index++) {
        lw_stride stride = pattern->strides[index];
        *(stride.step < 0 ? first : end) += (uint64_t)stride.step * (stride.count - 1);
    }
}
