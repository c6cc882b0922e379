/* What one pattern costs, and which class it is of. */
#include "cost/card.h"
#include "predict/machine/machine.h"

#include <lanewise/core/traffic.h>

#include <math.h>

#define LINE_BITS 7U
/* In units of a step on known values. */
#define COUNTING_WORK 16U

static uint32_t cost_of(const uint64_t *addresses, uint32_t lanes, const lw_pattern *like,
                        bool is_shared) {
    return is_shared ? lw_count_wavefronts(addresses, lanes, like->bytes, like->is_load)
                     : lw_count_sectors(addresses, lanes);
}

/* By the step from one lane to the next that most lanes take. */
static lw_class class_of(const lw_pattern *pattern, bool has_excess) {
    int64_t width = pattern->bytes;
    uint32_t votes[LW_CLASSES] = {0};
    uint32_t last = LW_NONE;
    uint32_t pairs = 0;
    uint32_t distinct = 0;
    LW_EACH_BIT(lane, pattern->active) {
        distinct += lw_opens_block(pattern->addresses, pattern->active, 0, lane, 0);
        if (last != LW_NONE) {
            int64_t step = (int64_t)(pattern->addresses[lane] - pattern->addresses[last]);
            votes[step == width    ? LW_CLASS_LINEAR
                  : step == -width ? LW_CLASS_REVERSED
                                   : LW_CLASS_STRIDED]++;
            pairs++;
        }
        last = lane;
    }
    if (distinct <= pairs || distinct == 1) {
        return distinct == 1 ? LW_CLASS_UNIFORM : LW_CLASS_OVERLAPPING;
    }
    if (2 * votes[LW_CLASS_REVERSED] > pairs) {
        return LW_CLASS_REVERSED;
    }
    lw_pattern first = *pattern;
    uint64_t low = 0;
    uint64_t end = 0;
    first.stride_count = 0;
    lw_pattern_bounds(&first, &low, &end);
    bool is_dense = end - low == (uint64_t)distinct * pattern->bytes;
    return !is_dense && 2 * votes[LW_CLASS_LINEAR] < pairs ? LW_CLASS_STRIDED
           : has_excess                                    ? LW_CLASS_SHIFTED
                                                           : LW_CLASS_LINEAR;
}

static uint64_t key_of(const lw_pattern *pattern, bool is_shared) {
    uint64_t line = pattern->addresses[lw_trailing_zeros(pattern->active)] >> LINE_BITS
                                                                                  << LINE_BITS;
    uint64_t key = lw_hash(pattern->active, 4 * pattern->bytes + 2 * pattern->is_load + is_shared);
    uint64_t lanes = 0;
    LW_EACH_BIT(lane, pattern->active) {
        lanes += lw_hash(key + lane, pattern->addresses[lane] - line);
    }
    for (uint32_t index = 0; index < pattern->stride_count; index++) {
        key = lw_hash(lw_hash(key, (uint64_t)pattern->strides[index].step % LW_SECTOR_BYTES),
                      pattern->strides[index].count);
    }
    return lw_hash(key, lanes) | 1;
}

const lw_memo *lw_known_cost(lw_machine *machine, const lw_pattern *pattern, bool is_shared) {
    uint64_t key = key_of(pattern, is_shared);
    lw_memo *memo = &machine->memos[key / 2 % LW_MEMOS];
    if (memo->key == key) {
        return memo;
    }
    machine->work += COUNTING_WORK;
    *memo = (lw_memo){
        .key = key, .first_cost = cost_of(pattern->addresses, pattern->active, pattern, is_shared)};
    memo->cost = pattern->stride_count == 0 ? memo->first_cost
                 : is_shared                ? lw_pattern_wavefronts(pattern)
                                            : lw_pattern_sectors(pattern);
    memo->ideal = is_shared ? lw_ideal_wavefronts(pattern->addresses, pattern->active,
                                                  pattern->bytes, pattern->is_load)
                            : lw_pattern_ideal_sectors(pattern);
    for (uint32_t lane = 0; lane < 32 && !is_shared; lane++) {
        memo->lines += lw_opens_block(pattern->addresses, pattern->active, 0, lane, LINE_BITS);
    }
    memo->kind =
        class_of(pattern, !is_shared && memo->cost > memo->ideal * lw_pattern_requests(pattern));
    return memo;
}

/* Lanes that share an unknown keep their distances, so only its alignment is in doubt. */
static lw_range group_cost(const lw_pattern *pattern, uint32_t lanes, uint32_t zeros,
                           bool is_shared) {
    lw_range cost = {INFINITY, 0};
    uint32_t period = is_shared ? 4 : LW_SECTOR_BYTES;
    uint64_t first = pattern->addresses[lw_trailing_zeros(lanes)];
    lw_pattern unpaired = {.bytes = pattern->bytes,
                           .is_load = pattern->is_load && lanes == pattern->active};
    for (uint32_t shift = 0; shift < period; shift += 1U << lw_fewer(zeros, 5)) {
        if ((first + shift) % lw_fewer(pattern->bytes, period) != 0) {
            continue;
        }
        for (uint32_t lane = 0; lane < 32; lane++) {
            unpaired.addresses[lane] = pattern->addresses[lane] + shift;
        }
        cost.low = fmin(cost.low, cost_of(unpaired.addresses, lanes, pattern, is_shared));
        cost.high = fmax(cost.high, cost_of(unpaired.addresses, lanes, &unpaired, is_shared));
    }
    return cost.high > 0 ? cost : (lw_range){1, __builtin_popcount(lanes)};
}

lw_range lw_unknown_cost(lw_machine *machine, const lw_pattern *pattern, const lw_value *address,
                         bool is_shared) {
    uint64_t keys[32];
    uint64_t steps = 0;
    LW_EACH_BIT(lane, pattern->active) {
        keys[lane] = (address->unknown >> lane & 1) != 0 ? address->tag[lane] : 0;
        LW_EACH_BIT(dimension, lw_dimensions_of(machine, address)) {
            keys[lane] = lw_hash(keys[lane], address->slope[dimension][lane]);
            steps |= address->slope[dimension][lane];
        }
    }
    lw_range cost = {0, 0};
    for (uint32_t left = pattern->active; left != 0;) {
        uint32_t first = lw_trailing_zeros(left);
        uint32_t group = 0;
        LW_EACH_BIT(lane, left) {
            group |= (uint32_t)(keys[lane] == keys[first]) << lane;
        }
        left &= ~group;
        uint32_t zeros =
            lw_fewer(lw_trailing_zeros(steps),
                     (address->unknown >> first & 1) != 0 ? address->zeros[first] : 64);
        lw_range own = {1, 1};
        if (group != 1U << first) {
            machine->work += COUNTING_WORK;
            own = group_cost(pattern, group, zeros, is_shared);
        }
        cost = (lw_range){fmax(cost.low, own.low), cost.high + own.high};
    }
    machine->work += COUNTING_WORK;
    return cost;
}
