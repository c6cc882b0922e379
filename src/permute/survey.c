#include "permute/survey.h"

#include "permute/bit_order.h"

#include <lanewise/core/traffic.h>

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* The sample: windows of consecutive positions, evenly spread. It takes up to two milliseconds. */
#define WINDOWS 8U
#define WINDOW LW_MAX_TILE_LENGTH
/* What a block of the gather covers, and so what shares sectors in one L1. */
#define BLOCK_ELEMENTS 1024U
/* Blocks and warps are alike within a window, so only its first few are looked at. */
#define BLOCKS_LOOKED_AT 4U
#define WARPS_LOOKED_AT 8U
#define SET_SLOTS (4 * WINDOW)

typedef struct window {
    uint32_t size;
    uint32_t range; /* from the lowest source to the highest */
    uint32_t sources[WINDOW];
    uint32_t set[SET_SLOTS]; /* open addressing; a key is stored plus one */
} window;

/* The distinct pieces of `piece` elements that `count` sources from `first` on lie in. */
static double distinct_pieces(window *sample, uint32_t first, uint32_t count, uint32_t piece) {
    uint32_t most = sample->range / piece < count ? sample->range / piece + 2 : count;
    uint32_t slot_bits = lw_highest_bit(most) + 2;
    memset(sample->set, 0, sizeof *sample->set << slot_bits);
    uint32_t distinct = 0;
    uint32_t key = 0;
    for (uint32_t index = first; index < first + count; index++) {
        bool same_as_last = key != 0 && sample->sources[index] - (key - 1) * piece < piece;
        if (same_as_last) {
            continue;
        }
        key = sample->sources[index] / piece + 1;
        uint32_t slot = key * 0x9e3779b1U >> (32 - slot_bits);
        while (sample->set[slot] != 0 && sample->set[slot] != key) {
            slot = (slot + 1) & ((1U << slot_bits) - 1);
        }
        distinct += sample->set[slot] == 0;
        sample->set[slot] = key;
    }
    return distinct;
}

/* The same for an element, over the first `most` stretches of `stretch` positions. */
static double pieces_per_element(window *sample, uint32_t stretch, uint32_t most, uint32_t piece) {
    double pieces = 0;
    uint32_t end = lw_tile_size(sample->size, stretch * most, 0);
    for (uint32_t first = 0; first < end; first += stretch) {
        pieces += distinct_pieces(sample, first, lw_tile_size(end, stretch, first), piece);
    }
    return pieces / end;
}

static double warp_sectors(const window *sample, uint32_t element_bytes) {
    double sectors = 0;
    uint32_t end = lw_tile_size(sample->size, 32 * WARPS_LOOKED_AT, 0);
    for (uint32_t first = 0; first < end; first += 32) {
        uint64_t addresses[32] = {0};
        uint32_t lanes = lw_tile_size(end, 32, first);
        for (uint32_t lane = 0; lane < lanes; lane++) {
            addresses[lane] = (uint64_t)sample->sources[first + lane] * element_bytes;
        }
        sectors += lw_count_sectors(addresses, UINT32_MAX >> (32 - lanes));
    }
    return sectors / end;
}

static uint32_t range_of(const window *sample) {
    uint32_t lowest = UINT32_MAX;
    uint32_t highest = 0;
    for (uint32_t index = 0; index < sample->size; index++) {
        lowest = sample->sources[index] < lowest ? sample->sources[index] : lowest;
        highest = sample->sources[index] > highest ? sample->sources[index] : highest;
    }
    return highest - lowest;
}

static void add_window(window *sample, const lw_permute_plan *plan, uint32_t tile_length,
                       double weight, lw_scatter *scatter) {
    uint64_t bytes = plan->info.element_bytes;
    /* A row that is longer than a fetch shares none worth counting. */
    if (bytes > LW_FETCH_BYTES) {
        return;
    }
    uint32_t in_fetch = LW_FETCH_BYTES / (uint32_t)bytes;
    uint32_t in_sector = (in_fetch + 1) / 2;
    sample->range = range_of(sample);
    double miss_rate =
        1 - lw_card_kept_bytes(&plan->card) / ((sample->range + 1.0) * (double)bytes);
    if (miss_rate > 0) {
        double fetches = pieces_per_element(sample, WINDOW, 1, in_fetch);
        scatter->extra_fetches += weight * fmax(0, fetches - 1.0 / in_fetch) * miss_rate;
    }
    double sectors = pieces_per_element(sample, BLOCK_ELEMENTS, BLOCKS_LOOKED_AT, in_sector);
    scatter->block_sectors += weight * sectors;
    scatter->warp_sectors +=
        weight * (lw_is_word(bytes) ? warp_sectors(sample, (uint32_t)bytes) : sectors);
    if (tile_length != 0) {
        scatter->runs += weight * pieces_per_element(sample, tile_length, 1, tile_length);
    }
}

static lw_status add_windows(window *sample, const lw_permute_plan *plan, uint32_t tile_length,
                             lw_scatter *scatter, lw_stream stream, lw_error *error) {
    uint32_t length = (uint32_t)plan->info.length;
    uint32_t whole = length < WINDOW ? 1 : length / WINDOW;
    uint32_t count = whole < WINDOWS ? whole : WINDOWS;
    sample->size = lw_tile_size(length, WINDOW, 0);
    for (uint32_t index = 0; index < count; index++) {
        uint32_t first = (2 * index + 1) * whole / (2 * count) * WINDOW;
        if (plan->sources != NULL) {
            LW_TRY(plan->ops->copy(sample->sources, plan->sources + first,
                                   sample->size * sizeof *plan->sources, stream, error));
        } else {
            for (uint32_t offset = 0; offset < sample->size; offset++) {
                sample->sources[offset] = lw_order_source(&plan->order, first + offset);
            }
        }
        add_window(sample, plan, tile_length, 1.0 / count, scatter);
    }
    return LW_OK;
}

lw_status lw_survey_scatter(const lw_permute_plan *plan, uint32_t tile_length, lw_scatter *scatter,
                            lw_stream stream, lw_error *error) {
    *scatter = (lw_scatter){0};
    window *sample = malloc(sizeof *sample);
    if (sample == NULL) {
        return LW_FAIL(error, LW_ERROR_MEMORY, "out of memory for a sample of the indices");
    }
    lw_status status = add_windows(sample, plan, tile_length, scatter, stream, error);
    free(sample);
    return status;
}
