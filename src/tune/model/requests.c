/* Requests, counted by the predictor's rules. Candidates share most of theirs, so each is counted once. */
#include "cost/pattern.h"
#include "runtime/hash.h"
#include "tune/model/model.h"

#include <lanewise/core/traffic.h>

#include <math.h>
#include <string.h>

#define MEMO_ENTRIES 4096U
#define LINE_BITS 7U
/* Far enough from 0 for lanes that go down. */
#define FIRST_ADDRESS (UINT64_C(1) << 56)

struct lw_memo {
    lw_request request;
    lw_request_cost cost;
};

struct lw_memo *lw_memo_create(lw_work *work) {
    return LW_NEW(work, struct lw_memo, MEMO_ENTRIES);
}

static double count_lines(const lw_pattern *pattern) {
    lw_stride stride = pattern->strides[0];
    double lines = 0;
    for (uint64_t turn = 0; turn < stride.count; turn++) {
        uint64_t moved[32];
        for (uint32_t lane = 0; lane < 32; lane++) {
            moved[lane] = pattern->addresses[lane] + turn * (uint64_t)stride.step;
            lines += lw_lane_active(pattern->active, lane) &&
                     lw_opens_block(moved, pattern->active, 0, lane, LINE_BITS);
        }
    }
    return lines / (double)stride.count;
}

static lw_request_cost count(const lw_request *request) {
    lw_pattern pattern = {.bytes = (uint32_t)request->bytes,
                          .is_load = request->is_load != 0,
                          .stride_count = 1,
                          .strides = {{request->movement, (uint64_t)(128 / request->movement)}}};
    for (uint32_t lane = 0; lane < 32; lane++) {
        int64_t rest = lane;
        int64_t offset = request->offset;
        bool is_active = true;
        for (uint32_t dimension = 0; dimension < 3; dimension++) {
            offset += rest % request->block[dimension] * request->steps[dimension];
            is_active &= rest % request->block[dimension] < request->active[dimension];
            rest /= request->block[dimension];
        }
        pattern.addresses[lane] = FIRST_ADDRESS + (uint64_t)offset;
        pattern.active |= (uint32_t)(is_active && rest == 0) << lane;
    }
    double requests = lw_pattern_requests(&pattern);
    lw_request_cost cost = {.wavefronts = lw_pattern_wavefronts(&pattern) / requests};
    if (!request->is_shared) {
        cost.sectors = lw_pattern_sectors(&pattern) / requests;
        cost.lines = count_lines(&pattern);
        double filled = lw_popcount(pattern.active) * (double)request->bytes / LW_SECTOR_BYTES;
        /* A run that starts within a sector has two partial ones for the one that it adds. */
        cost.partial_sectors = fmin(cost.sectors, 2 * fmax(0, cost.sectors - filled));
    }
    return cost;
}

lw_request_cost lw_cost_of_request(const lw_model *model, const lw_request *request) {
    int64_t words[sizeof *request / sizeof(int64_t)];
    uint64_t hash = 0;
    memcpy(words, request, sizeof words);
    for (uint32_t index = 0; index < LW_LENGTH(words); index++) {
        hash = lw_hash(hash, (uint64_t)words[index]);
    }
    struct lw_memo *entry = &model->memo[hash % MEMO_ENTRIES];
    if (memcmp(&entry->request, request, sizeof *request) != 0) {
        *entry = (struct lw_memo){*request, count(request)};
    }
    return entry->cost;
}
