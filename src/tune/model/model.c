#include "tune/model/model.h"

#include <math.h>

#define LINE_BYTES 128.0
#define MOST_REGISTERS 255.0
/* For addresses, counters and the like. */
#define BASE_REGISTERS 16.0
/* The card's rates are for PTX as `predict` counts it. These scale the tally's loads to them. */
#define ISSUE_WEIGHT 0.88
#define L1_WEIGHT 0.9
#define L2_WEIGHT 0.83
#define MEMORY_WEIGHT 0.92
#define WAIT_WEIGHT 0.88
/* In the L2's random loads: a line that is stored, and a sector of which a part is. */
#define STORE_WEIGHT 1.6
#define PARTIAL_WEIGHT 0.45
/* Such a sector may leave the L2 before it is full, which costs memory this much on average. */
#define PARTIAL_BYTES 4.0
/* A warp on its own issues an instruction about this often, and a serial one this much later. */
#define CYCLES_PER_INSTRUCTION 1.8
#define SERIAL_CYCLES 4.0
/* It waits so long for the L1, and for its block at a barrier. */
#define L1_CYCLES 40.0
#define BARRIER_CYCLES 110.0
/* While the last blocks end, the card stands idle for this share of a block's life. */
#define TAIL_SHARE 0.2
/* Memory streams this much slower for each further row that a thread is reading. */
#define ROW_SHARE 0.006

lw_model lw_model_create(lw_work *work, const lw_card *card, const lw_function *function) {
    double bytes = 0;
    LW_EACH(array, function->arrays) {
        bytes += (double)(*array)->elements * (double)(*array)->element_bytes;
    }
    return (lw_model){work, card, bytes <= lw_card_kept_bytes(card) ? bytes : 0,
                      lw_memo_create(work)};
}

static double registers_of(const lw_code *code, const lw_tally *tally) {
    double words = 0;
    LW_EACH(scalar, code->kernel->privates) {
        words += ceil(lw_type_bytes((*scalar)->type) / 4.0);
    }
    return BASE_REGISTERS + words * (double)(code->choice.rows * code->items) + tally->live_words;
}

/* Of the warps of the blocks that have work, the share that has some too. */
static double busy_share(const lw_code *code) {
    double share = 1;
    for (uint32_t axis = 0; axis < code->kernel->axis_count; axis++) {
        const lw_cut *cut = &code->cuts[axis];
        int64_t warp_points = cut->copies * (cut->dimension == 0 ? lw_least(32, cut->threads) : 1);
        share *= (double)lw_round_up(code->kernel->axes[axis].range.high + 1 - cut->origin,
                                     warp_points) /
                 (double)(cut->blocks * lw_cut_span(cut));
    }
    return code->tiles.count > 0 ? 1 : fmin(1, share);
}

static lw_kernel_load load_of(const lw_code *code, const lw_tally *tally, const lw_traffic *traffic,
                              double warps) {
    double bytes = traffic->read_bytes + traffic->written_bytes;
    double l2_bytes = fmin(traffic->l2_bytes, warps * tally->load_sectors * LW_SECTOR_BYTES);
    double l2_lines = fmin(traffic->l2_lines, warps * tally->load_lines);
    double streamed = 1 - traffic->scattered_share;
    double weight = MEMORY_WEIGHT * (1 + ROW_SHARE * (code->choice.rows - 1));
    lw_kernel_load load = {
        .load = {.streamed_bytes =
                     weight * bytes * streamed + PARTIAL_BYTES * warps * tally->partial_sectors,
                 .fetches = bytes * traffic->scattered_share / LW_FETCH_BYTES,
                 /* The lines that streams pass through are paid for as bytes. */
                 .sectors =
                     L2_WEIGHT * fmax(0, l2_lines - streamed * traffic->read_bytes / LINE_BYTES) +
                     PARTIAL_WEIGHT * warps * tally->partial_sectors +
                     STORE_WEIGHT * fmax(0, warps * tally->store_lines -
                                                streamed * traffic->written_bytes / LINE_BYTES),
                 .wavefronts = L1_WEIGHT * warps * tally->wavefronts},
        .instructions = ISSUE_WEIGHT * warps * tally->instructions};
    /* A request's sectors tend to miss together, and a batch waits for the slowest of its requests. */
    double requests_per_byte =
        tally->load_requests / fmax(1, tally->load_sectors * LW_SECTOR_BYTES);
    double batches = warps * tally->batches;
    load.memory_waits = fmin(batches, traffic->read_bytes * requests_per_byte);
    load.l2_waits = fmax(0, fmin(batches, l2_bytes * requests_per_byte) - load.memory_waits);
    load.stalled_cycles =
        (batches - load.memory_waits - load.l2_waits) * L1_CYCLES +
        warps * (tally->instructions * CYCLES_PER_INSTRUCTION +
                 tally->serial_instructions * SERIAL_CYCLES + tally->barriers * BARRIER_CYCLES);
    load.memory_waits *= WAIT_WEIGHT;
    load.l2_waits *= WAIT_WEIGHT;
    return load;
}

lw_estimate lw_estimate_code(const lw_model *model, const lw_code *code) {
    const lw_card *card = model->card;
    lw_spread spread = lw_spread_of(code->kernel);
    lw_tally tally = lw_tally_warp(model, code, spread);
    lw_kernel_shape shape = {ceil((double)code->blocks * spread.share),
                             (uint32_t)(code->threads + 31) / 32,
                             .shared_bytes = (uint64_t)code->shared_bytes};
    double wanted = registers_of(code, &tally);
    double allowed = fmin(MOST_REGISTERS, LW_REGISTERS / (32.0 * shape.warps));
    shape.registers = (uint32_t)lw_round_up((int64_t)fmin(wanted, allowed), 8);
    /* What is spilled goes through the L1 at each use. */
    tally.wavefronts += tally.instructions * fmax(0, 1 - allowed / wanted);
    uint32_t resident = lw_resident_blocks(card, shape);
    lw_traffic traffic = lw_traffic_of(model, code, spread, resident);
    lw_kernel_time time = lw_time_kernel(
        card, shape,
        load_of(code, &tally, &traffic, shape.blocks * shape.warps * busy_share(code)));
    double empty_ns =
        ((double)code->blocks - shape.blocks) / card->multiprocessors * card->block_start_ns;
    double waves = shape.blocks / card->multiprocessors / resident;
    double tail_ns = TAIL_SHARE * time.alone_ns[LW_LIMIT_LATENCY] / fmax(1, waves);
    double ns = fmax(time.ns + tail_ns + empty_ns / 2, tally.edge_batches * card->l2_latency_ns);
    for (uint32_t number = 0; number < LW_ARRAY_NUMBERS; number++) {
        ns += code->choice.memories[number] == LW_MEMORY_CONSTANT ? card->kernel_ns : 0;
    }
    return (lw_estimate){ns, time.tightest, shape.registers,
                         fmin(resident, ceil(shape.blocks / card->multiprocessors)) * shape.warps /
                             card->resident_warps};
}
