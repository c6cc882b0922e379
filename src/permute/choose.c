#include "permute/choose.h"

#include "permute/bit_order.h"
#include "permute/shared.h"
#include "permute/survey.h"

#include <inttypes.h>
#include <math.h>

/* The tiled passes must promise this share of a gather's time, since the model can err. */
#define TILED_MARGIN 0.85
/* Past these, a multiprocessor holds too few tiles to overlap their loads and stores. That is
   only worth it for runs that would be shorter than GOOD_RUN_BYTES. */
#define GOOD_TILE_BYTES 65536U
#define GOOD_TILE_LENGTH 16384U
#define GOOD_RUN_BYTES 64
/* For 32 elements in both passes: random picks meet about 3.5 deep in a bank. */
#define TILED_WAVEFRONTS 14.0
/* The second launch hides behind the first, but for this much of its wait. */
#define TILED_LAUNCHES 1.3
/* A run's last sector is also another's first. The L2 mostly keeps it for the neighbouring tile. */
#define FETCHES_PER_RUN 0.2
/* A read, a staging, a taking and a write. */
#define BITS_WAVEFRONTS 4.0
/* A block's steps and barrier add this to the wait for a launch, however short the array. */
#define BITS_LAUNCHES 1.05
/* What a plan may hold for an element, apart from its scratch array. */
#define MOST_TABLE_BYTES 8.0
/* From this length on, planning may take at most so many gathers. Shorter plans are cheap. */
#define LONG_LENGTH (1U << 26)
#define MOST_PLANNING_GATHERS 12
/* Planning the tiled passes takes as long as streaming this much for an element. */
#define TILED_PLANNING_BYTES 360.0

static uint32_t longest_tile(const lw_permute_plan *plan) {
    uint32_t bytes = lw_tile_size(plan->card.shared_bytes, LW_MAX_TILE_BYTES, 0);
    uint32_t elements = bytes / (uint32_t)plan->info.element_bytes;
    return 1U << lw_highest_bit(lw_tile_size(elements, LW_MAX_TILE_LENGTH, 0));
}

/* In a random permutation, a run has tile^2 / length elements. */
static bool longer_is_better(const lw_permute_plan *plan, uint64_t tile) {
    uint64_t bytes = plan->info.element_bytes;
    uint64_t length = plan->info.length;
    bool still_fills_card = 2 * tile * plan->card.multiprocessors <= length;
    return tile * tile * bytes < GOOD_RUN_BYTES * length ||
           (still_fills_card && tile < GOOD_TILE_LENGTH && tile * bytes < GOOD_TILE_BYTES);
}

static uint32_t best_tile(const lw_permute_plan *plan) {
    uint32_t tile = LW_MIN_TILE_LENGTH;
    while (tile < longest_tile(plan) && longer_is_better(plan, tile)) {
        tile *= 2;
    }
    return tile;
}

lw_status lw_check_method(const lw_permute_plan *plan, lw_error *error) {
    lw_permute_options asked = plan->asked;
    const char *name = lw_permute_method_name(asked.method);
    if (name == NULL) {
        return LW_FAIL(error, LW_ERROR_ARGUMENT, "method %d is unknown", (int)asked.method);
    }
    if (asked.method > LW_PERMUTE_GATHER && !lw_is_word(asked.element_bytes)) {
        return LW_FAIL(error, LW_ERROR_ARGUMENT,
                       "the method %s takes elements of 1, 2, 4, 8 or 16 bytes, not %" PRIu64, name,
                       asked.element_bytes);
    }
    if (asked.tile_length != 0 && asked.method != LW_PERMUTE_TILED) {
        return LW_FAIL(error, LW_ERROR_ARGUMENT, "tile_length is for the method tiled, not %s",
                       name);
    }
    if (asked.tile_length != 0 &&
        (lw_popcount(asked.tile_length) != 1 || asked.tile_length < LW_MIN_TILE_LENGTH ||
         asked.tile_length > longest_tile(plan))) {
        return LW_FAIL(error, LW_ERROR_ARGUMENT,
                       "tile_length must be a power of two from %u to %u, not %u",
                       LW_MIN_TILE_LENGTH, longest_tile(plan), asked.tile_length);
    }
    return asked.method == LW_PERMUTE_SHARED ? lw_shared_check_length(plan, error) : LW_OK;
}

static double array_bytes(const lw_permute_plan *plan) {
    return (double)plan->info.length * (double)plan->info.element_bytes;
}

static lw_load gather_load(const lw_permute_plan *plan, lw_scatter scatter) {
    double length = (double)plan->info.length;
    double in_order = (double)plan->info.element_bytes / LW_SECTOR_BYTES;
    return (lw_load){.launches = 1,
                     .streamed_bytes = 2 * array_bytes(plan) + length * sizeof(uint32_t),
                     .fetches = length * scatter.extra_fetches,
                     .sectors = length * fmax(0, scatter.block_sectors - in_order),
                     .wavefronts = length * scatter.warp_sectors};
}

static double tiled_table_bytes(lw_scatter scatter) {
    return 2 * sizeof(uint16_t) + sizeof(lw_run_group) / 32.0 + scatter.runs * sizeof(uint32_t);
}

/* The L2 keeps part of the scratch array between the passes. */
static lw_load tiled_load(const lw_permute_plan *plan, lw_scatter scatter) {
    double length = (double)plan->info.length;
    double bytes = array_bytes(plan);
    return (lw_load){.launches = TILED_LAUNCHES,
                     .streamed_bytes = 4 * bytes - fmin(bytes, lw_card_kept_bytes(&plan->card)) +
                                       length * tiled_table_bytes(scatter),
                     .fetches = length * scatter.runs * FETCHES_PER_RUN,
                     .sectors = length * scatter.runs,
                     .wavefronts = length * (TILED_WAVEFRONTS / 32 + scatter.runs)};
}

static lw_load bits_load(const lw_permute_plan *plan) {
    double words = fmax((double)plan->info.length, array_bytes(plan) / 4);
    return (lw_load){.launches = BITS_LAUNCHES,
                     .streamed_bytes = 2 * array_bytes(plan),
                     .wavefronts = words / 32 * BITS_WAVEFRONTS};
}

void lw_predict(lw_permute_plan *plan, lw_load load) {
    plan->info.traffic_bytes = (uint64_t)lw_load_memory_bytes(load);
    plan->info.predicted_ms = lw_load_ns(&plan->card, load) / 1e6;
}

static bool can_afford_tiles(const lw_permute_plan *plan, lw_scatter scatter, double gather_ns) {
    lw_load planning = {.streamed_bytes = (double)plan->info.length * TILED_PLANNING_BYTES};
    return tiled_table_bytes(scatter) < MOST_TABLE_BYTES &&
           (plan->info.length < LONG_LENGTH ||
            lw_load_ns(&plan->card, planning) < MOST_PLANNING_GATHERS * gather_ns);
}

static lw_permute_method cheapest(const lw_permute_plan *plan, bool can_route, lw_scatter scatter) {
    double gather_ns = lw_load_ns(&plan->card, gather_load(plan, scatter));
    if (can_route && lw_load_ns(&plan->card, bits_load(plan)) <= gather_ns) {
        return LW_PERMUTE_BITS;
    }
    if (lw_is_word(plan->info.element_bytes) && can_afford_tiles(plan, scatter, gather_ns) &&
        lw_load_ns(&plan->card, tiled_load(plan, scatter)) < TILED_MARGIN * gather_ns) {
        return LW_PERMUTE_TILED;
    }
    return LW_PERMUTE_GATHER;
}

lw_status lw_choose_method(lw_permute_plan *plan, bool has_order, lw_stream stream,
                           lw_error *error) {
    lw_permute_info *info = &plan->info;
    bool is_word = lw_is_word(info->element_bytes);
    uint32_t route_length = is_word ? LW_ROUTE_THREADS * LW_ROUTE_STEPS(info->element_bytes) : 0;
    bool can_route = has_order && is_word && info->length >= route_length;
    if (plan->asked.method == LW_PERMUTE_BITS && !can_route) {
        return LW_FAIL(error, LW_ERROR_ARGUMENT,
                       "the method bits needs a bit permutation of at least %u elements, and this "
                       "is %s",
                       route_length, has_order ? "shorter" : "not one");
    }
    uint32_t tile_length = plan->asked.tile_length;
    if (tile_length == 0 && is_word) {
        tile_length = best_tile(plan);
    }
    lw_scatter scatter = {0};
    if (info->length > 0) {
        LW_TRY(lw_survey_scatter(plan, tile_length, &scatter, stream, error));
    }
    info->method = plan->asked.method != LW_PERMUTE_AUTO ? plan->asked.method
                                                         : cheapest(plan, can_route, scatter);
    lw_predict(plan, gather_load(plan, scatter));
    info->predicted_gather_ms = info->predicted_ms;
    if (info->method == LW_PERMUTE_TILED) {
        info->tile_length = tile_length;
        lw_predict(plan, tiled_load(plan, scatter));
    } else if (info->method == LW_PERMUTE_BITS) {
        info->tile_length = route_length;
        lw_predict(plan, bits_load(plan));
    } else if (info->method == LW_PERMUTE_SHARED) {
        lw_predict(plan, lw_shared_load(plan));
    }
    return LW_OK;
}
