/* What gets past the caches, and how long the kernel takes. A cache misses as fast as the footprint
   grows once that has reached its size, so further censuses take the footprints of parts of the grid. */
#include "predict/report/stages.h"

#include <math.h>

#define LINE_BYTES 128.0
/* A store takes the L2 this many times as long as a load. */
#define STORE_WEIGHT 2.0
/* A sector that is fetched, merged and written back alone takes as long as so many fetches. */
#define FETCHES_PER_MERGE 2.0

/* Of a set of blocks. All but `unplaced` counts the requests that are certain. */
typedef struct traffic {
    double blocks;
    double read_bytes, written_bytes; /* distinct */
    double loaded, stored;            /* sectors */
    double blind_share;               /* of those stored, that go to arrays which are not read */
    double stored_bytes;
    double far; /* sectors of irregular loads whose lanes lie further apart than the L2 reaches */
    double lines[2]; /* loaded, and stored */
    double load_requests;
    double unplaced[2];
    double wavefronts[2]; /* of shared memory: at least, and at most */
    double batches;
} traffic;

static bool is_read(const lw_prediction *prediction, uint32_t array) {
    return array != LW_NONE &&
           lw_region_at(prediction->machine, lw_region_address(array))->is_loaded;
}

static traffic traffic_of(const lw_prediction *prediction, const lw_census *census,
                          uint64_t blocks) {
    traffic sum = {.blocks = (double)blocks,
                   .read_bytes = census->read_bytes,
                   .written_bytes = census->written_bytes};
    for (uint32_t index = 0; index < LW_COUNT(prediction->accesses, lw_finding); index++) {
        const lw_finding *finding = &LW_ITEMS(prediction->accesses, lw_finding)[index];
        const lw_sums *sums = &census->tallies[finding->tally - prediction->census.tallies].sums;
        bool is_store = finding->access->op != LW_OP_LOAD;
        if (finding->space != LW_SPACE_GLOBAL) {
            sum.wavefronts[0] +=
                finding->space == LW_SPACE_SHARED ? sums->cost.low : sums->requests.low;
            sum.wavefronts[1] +=
                finding->space == LW_SPACE_SHARED ? sums->cost.high : sums->requests.high;
            continue;
        }
        *(is_store ? &sum.stored : &sum.loaded) += sums->placed_cost;
        sum.blind_share += is_store && !is_read(prediction, finding->array) ? sums->placed_cost : 0;
        sum.stored_bytes += is_store ? sums->bytes : 0;
        sum.far += !is_store && finding->form == NULL ? sums->far_cost : 0;
        sum.load_requests += is_store ? 0 : sums->requests.low;
        sum.lines[is_store] += sums->lines;
        sum.unplaced[is_store] += fmax(0, sums->cost.high - sums->placed_cost);
        sum.batches += finding->access->opens_batch ? sums->requests.low : 0;
    }
    sum.blind_share /= fmax(1, sum.stored);
    return sum;
}

static lw_status survey(const lw_prediction *prediction, lw_selection blocks, uint32_t granule,
                        traffic *found, lw_error *error) {
    lw_census census;
    lw_status status = lw_take_survey(prediction->machine, blocks, granule, &census, error);
    if (status == LW_OK) {
        *found = traffic_of(prediction, &census, blocks.count);
    }
    lw_census_free(&census);
    return status;
}

static lw_kernel_shape shape_of(const lw_prediction *prediction) {
    const lw_launch *launch = prediction->launch;
    return (lw_kernel_shape){
        (double)lw_launch_blocks(launch), (lw_launch_threads(launch) + 31) / 32,
        .shared_bytes = prediction->program.shared_bytes + launch->shared_bytes};
}

/* The blocks that share a multiprocessor's L1 lie a whole card apart. */
static lw_status miss_l1(const lw_prediction *prediction, const traffic *all, double *sectors,
                         lw_error *error) {
    const lw_card *card = prediction->card;
    uint64_t blocks = lw_launch_blocks(prediction->launch);
    uint64_t together = (uint64_t)fmin(lw_resident_blocks(card, shape_of(prediction)),
                                       ceil(all->blocks / card->multiprocessors));
    lw_selection sharing = {(blocks - (together - 1) * card->multiprocessors) / 2,
                            card->multiprocessors + (card->multiprocessors == 1), together};
    sharing.count = card->multiprocessors == 1 ? 1 : together;
    traffic own;
    LW_TRY(survey(prediction, sharing, LW_SECTOR_BYTES, &own, error));
    double missing = own.loaded > 0 ? own.read_bytes / LW_SECTOR_BYTES / own.loaded : 1;
    *sectors = all->loaded * fmin(1, missing);
    return LW_OK;
}

typedef struct misses {
    double read_bytes;
    double written_bytes;
    double scattered_share;
    double merged_bytes; /* read so as to complete sectors that are written in part */
} misses;

/* Of what is written, when the kernel ends. Sectors that are far apart each take a line's room. */
static double left_in_l2(const lw_card *card, const traffic *all) {
    return lw_card_kept_bytes(card) *
           fmin(1, all->stored * LW_SECTOR_BYTES / fmax(1, all->lines[1] * LINE_BYTES));
}

static lw_status miss_l2(const lw_prediction *prediction, const traffic *all, misses *found,
                         lw_error *error) {
    const lw_card *card = prediction->card;
    double kept = lw_card_kept_bytes(card);
    double wave = (double)card->multiprocessors * lw_resident_blocks(card, shape_of(prediction));
    *found = (misses){.read_bytes = all->read_bytes, .written_bytes = all->written_bytes};
    traffic window = *all;
    double count =
        fmax(wave / 2, all->blocks * kept / ((all->loaded + all->stored) * LW_FETCH_BYTES + 1) / 2);
    traffic before = {0};
    while (all->read_bytes + all->written_bytes > kept && count < all->blocks) {
        LW_TRY(survey(prediction, (lw_selection){0, 1, (uint64_t)ceil(count)}, LW_FETCH_BYTES,
                      &window, error));
        if (before.blocks > 0 && window.read_bytes + window.written_bytes > kept) {
            double rest = (all->blocks - window.blocks) / (window.blocks - before.blocks);
            double cap = all->loaded * LW_FETCH_BYTES;
            found->read_bytes =
                fmax(all->read_bytes,
                     fmin(cap, window.read_bytes + rest * (window.read_bytes - before.read_bytes)));
            found->written_bytes =
                fmax(all->written_bytes,
                     window.written_bytes + rest * (window.written_bytes - before.written_bytes));
            break;
        }
        before = window;
        count *= 2;
    }
    if (all->blocks <= wave) {
        found->read_bytes = fmax(found->read_bytes, all->far * LW_FETCH_BYTES);
    }
    found->scattered_share = fmin(1, all->far * LW_FETCH_BYTES / fmax(1, found->read_bytes));
    /* A sector that leaves the L2 written in part is read first. */
    double unwritten = 1 - window.stored_bytes / fmax(1, window.written_bytes);
    found->merged_bytes = fmax(0, found->written_bytes - left_in_l2(card, all)) * all->blind_share *
                          fmax(0, fmin(1, 2 * unwritten));
    return LW_OK;
}

static lw_kernel_load load_of(const lw_prediction *prediction, const traffic *all,
                              double l2_sectors, misses missed) {
    double scattered = missed.read_bytes * missed.scattered_share;
    double written = fmax(0, missed.written_bytes - left_in_l2(prediction->card, all));
    /* Merges are streamed as far as a request's sectors share their lines. */
    double lone_merges =
        missed.merged_bytes * fmax(0, 2 * all->lines[1] / fmax(1, all->stored) - 1);
    double streamed =
        missed.read_bytes - scattered + written + missed.merged_bytes - 2 * lone_merges;
    /* The lines that streams pass through are paid for as bytes. */
    double read_lines = all->lines[0] * l2_sectors / fmax(1, all->loaded) -
                        (missed.read_bytes - scattered) / LINE_BYTES;
    double written_lines = all->lines[1] - written / LINE_BYTES;
    lw_kernel_load load = {
        .load = {.streamed_bytes = fmax(0, streamed),
                 .fetches =
                     scattered / LW_FETCH_BYTES + FETCHES_PER_MERGE * lone_merges / LW_SECTOR_BYTES,
                 .sectors = fmax(0, read_lines) + STORE_WEIGHT * fmax(0, written_lines),
                 .wavefronts = all->wavefronts[0] + all->lines[0] + all->lines[1]},
        .instructions = prediction->census.instructions};
    /* A request's sectors tend to miss together, and a batch waits for the slowest of its requests. */
    double requests_per_sector = all->load_requests / fmax(1, all->loaded);
    load.memory_waits =
        fmin(all->batches, missed.read_bytes / LW_SECTOR_BYTES * requests_per_sector);
    load.l2_waits = fmin(all->batches, l2_sectors * requests_per_sector);
    load.l2_waits = fmax(0, load.l2_waits - load.memory_waits);
    return load;
}

lw_status lw_estimate(lw_prediction *prediction, lw_error *error) {
    traffic all = traffic_of(prediction, &prediction->census, lw_launch_blocks(prediction->launch));
    double sectors = 0;
    misses missed;
    LW_TRY(miss_l1(prediction, &all, &sectors, error));
    LW_TRY(miss_l2(prediction, &all, &missed, error));
    sectors = fmax(sectors, fmin(all.loaded, all.read_bytes / LW_FETCH_BYTES));
    lw_kernel_load load = load_of(prediction, &all, sectors, missed);
    prediction->time = lw_time_kernel(prediction->card, shape_of(prediction), load);
    double unplaced = all.unplaced[0] + all.unplaced[1];
    load.load.fetches += all.unplaced[0] + FETCHES_PER_MERGE * all.unplaced[1];
    load.load.sectors += all.unplaced[0] + STORE_WEIGHT * all.unplaced[1];
    load.load.wavefronts += unplaced + all.wavefronts[1] - all.wavefronts[0];
    double read_bytes = missed.read_bytes + missed.merged_bytes;
    lw_range *totals = prediction->totals;
    totals[LW_L2_READ_SECTORS] = (lw_range){round(sectors), round(sectors + all.unplaced[0])};
    totals[LW_DRAM_READ_BYTES] =
        (lw_range){round(read_bytes), round(read_bytes + unplaced * LW_FETCH_BYTES)};
    totals[LW_TIME_NS] =
        (lw_range){round(prediction->time.ns),
                   round(lw_time_kernel(prediction->card, shape_of(prediction), load).ns)};
    return LW_OK;
}
