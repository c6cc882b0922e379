#include "cost/async_copy.h"

#include "cost/card.h"

#include <lanewise/core/traffic.h>

#include <math.h>
#include <string.h>

/* A copy that skips the L1 moves units of 16 bytes: eight to a line, and eight lanes to a phase. */
#define UNIT_BYTES 16U
#define UNITS 8U
#define LINE_BYTES ((uint64_t)UNITS * UNIT_BYTES)

typedef struct request {
    uint64_t from[32];
    uint64_t to[32];
} request;

/* The lanes of `group` are in one phase, and read one line. */
static bool add_group(const request *at, uint32_t group, lw_copy_cost *cost) {
    uint32_t first = lw_lowest_bit(group);
    bool keeps_sectors = true;
    bool is_run = true;
    for (uint32_t lanes = group; lanes != 0; lanes &= lanes - 1) {
        uint32_t lane = lw_lowest_bit(lanes);
        is_run &= at->to[lane] - at->from[lane] == at->to[first] - at->from[first];
        for (uint32_t others = lanes; others != 0; others &= others - 1) {
            uint32_t other = lw_lowest_bit(others);
            keeps_sectors &= ((at->from[lane] ^ at->from[other]) < LW_SECTOR_BYTES) ==
                             ((at->to[lane] ^ at->to[other]) < LW_SECTOR_BYTES);
        }
    }
    /* If each lane's half of a sector goes to a sector of its own, the lanes go one by one. */
    if (!keeps_sectors && !is_run && lw_count_sectors(at->to, group) == lw_popcount(group)) {
        cost->sectors += lw_popcount(group);
        cost->wavefronts += lw_popcount(group);
        return true;
    }
    cost->sectors += lw_count_sectors(at->from, group);
    cost->wavefronts += keeps_sectors ? lw_count_wavefronts(at->to, group, UNIT_BYTES, false) : 2;
    return keeps_sectors || is_run;
}

static lw_copy_cost cost_of_request(const request *at, uint32_t active) {
    lw_copy_cost cost = {0, 0, 0};
    for (uint32_t left = active; left != 0;) {
        uint32_t first = lw_lowest_bit(left);
        uint32_t group = 0;
        for (uint32_t lane = first; lane / UNITS == first / UNITS; lane++) {
            group |= (uint32_t)((at->from[lane] ^ at->from[first]) < LINE_BYTES) << lane & left;
        }
        if (!add_group(at, group, &cost)) {
            return (lw_copy_cost){0, 0, 1};
        }
        left &= ~group;
    }
    return cost;
}

/* How often each pair of offsets within a line occurs. */
static void weigh_offsets(const lw_pattern *from, const lw_pattern *to, double *weights) {
    for (uint32_t index = 0; index < from->stride_count; index++) {
        double before[UNITS * UNITS];
        memcpy(before, weights, sizeof before);
        memset(weights, 0, sizeof before);
        uint64_t count = from->strides[index].count;
        uint64_t read_step = (uint64_t)from->strides[index].step / UNIT_BYTES;
        uint64_t write_step = (uint64_t)to->strides[index].step / UNIT_BYTES;
        for (uint32_t pair = 0; pair < UNITS * UNITS; pair++) {
            for (uint32_t turn = 0; before[pair] > 0 && turn < UNITS; turn++) {
                uint64_t times = count / UNITS + (turn < count % UNITS);
                weights[(pair / UNITS + turn * read_step) % UNITS * UNITS +
                        (pair + turn * write_step) % UNITS] += before[pair] * (double)times;
            }
        }
    }
}

lw_copy_cost lw_cost_of_copy(const lw_pattern *from, const lw_pattern *to, bool skips_l1) {
    if (!skips_l1) {
        /* The L1 has the same banks as shared memory. */
        lw_pattern read = *from;
        read.is_load = false;
        return (lw_copy_cost){lw_pattern_sectors(from),
                              fmax(lw_pattern_wavefronts(&read), lw_pattern_wavefronts(to)), 0};
    }
    double weights[UNITS * UNITS] = {1};
    weigh_offsets(from, to, weights);
    lw_copy_cost total = {0, 0, 0};
    for (uint32_t pair = 0; pair < UNITS * UNITS; pair++) {
        if (weights[pair] > 0) {
            request moved;
            for (uint32_t lane = 0; lane < 32; lane++) {
                moved.from[lane] = from->addresses[lane] + (uint64_t)(pair / UNITS) * UNIT_BYTES;
                moved.to[lane] = to->addresses[lane] + (uint64_t)(pair % UNITS) * UNIT_BYTES;
            }
            lw_copy_cost own = cost_of_request(&moved, from->active);
            total.sectors += weights[pair] * own.sectors;
            total.wavefronts += weights[pair] * own.wavefronts;
            total.irregular += weights[pair] * own.irregular;
        }
    }
    return total;
}
