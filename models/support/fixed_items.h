/* A lane's share of the items that cannot affect each other: all of a collection's but the roots
   and the marking. Each goes to a fixed lane. For a model's lanes.c. */
#ifndef MODELS_SUPPORT_FIXED_ITEMS_H
#define MODELS_SUPPORT_FIXED_ITEMS_H

#include "support/ballot.h"
#include "support/small_heap.h"

typedef struct seat {
    uint32_t number;
    uint32_t lanes;
} seat;

static inline uint32_t first_item(seat own, uint32_t items) {
    return items * own.number / own.lanes;
}

static inline uint32_t end_item(seat own, uint32_t items) {
    return items * (own.number + 1) / own.lanes;
}

static inline uint64_t survey_cursors(const lw_collector *collector, seat own) {
    uint32_t cursors = lw_cursor_count(collector->heap);
    uint64_t usage = 0;
    for (uint32_t item = first_item(own, cursors); item < end_item(own, cursors); item++) {
        usage += lw_cursor_correction(collector->heap, item);
    }
    return usage;
}

static inline void reset_cursors(const lw_collector *collector, seat own) {
    uint32_t cursors = lw_cursor_count(collector->heap);
    for (uint32_t item = first_item(own, cursors); item < end_item(own, cursors); item++) {
        lw_cursor_reset(collector->heap, item);
    }
}

static inline uint64_t sweep_region(const lw_collector *collector, uint32_t region) {
    lw_swept swept = lw_sweep_alone(*collector, region);
    ballot vote = {region, swept.is_free ? lw_bit_mask(region) : 0, false};
    lane_observe(observe_ballot, &vote);
    if (vote.is_last) {
        lw_sweep_group(*collector, region / 32, vote.free_bits);
    }
    return swept.usage;
}

/* Neighbouring regions go to different lanes. */
static inline uint64_t sweep_regions(const lw_collector *collector, seat own) {
    uint64_t usage = 0;
    for (uint32_t region = own.number; region < collector->heap.regions; region += own.lanes) {
        usage += sweep_region(collector, region);
    }
    return usage;
}

/* Groups are dealt from the last lane down, since the first one leads. */
static inline void rebuild(const lw_collector *collector, seat own) {
    for (uint32_t group = own.lanes - 1 - own.number; group < lw_region_groups(*collector);
         group += own.lanes) {
        small_heap_rebuild_group(*collector, group);
    }
    uint32_t granules = lw_mark_granules(*collector);
    for (uint32_t item = first_item(own, granules); item < end_item(own, granules); item++) {
        lw_marks_clear(*collector, item);
    }
}

static inline void cover_fixed_items(const lw_collector *collector, const lw_phase *phase,
                                     seat own) {
    uint64_t usage = 0;
    if (phase->kind == LW_PHASE_SURVEY) {
        usage = survey_cursors(collector, own);
    } else if (phase->kind == LW_PHASE_ROOTS) {
        reset_cursors(collector, own);
    } else if (phase->kind == LW_PHASE_SWEEP) {
        usage = sweep_regions(collector, own);
    } else if (phase->kind == LW_PHASE_REBUILD) {
        rebuild(collector, own);
    }
    lw_tally_usage(*collector, *phase, usage);
}

#endif
