/* What one warp does: its instructions, its requests, and how often it waits for them. */
#include "tune/model/model.h"

#include <math.h>
#include <string.h>

/* Instructions, beside those that the code spells out. */
#define START_INSTRUCTIONS 24.0
#define ADDRESS_INSTRUCTIONS 2.0
#define LOOP_INSTRUCTIONS 3.0
#define FILL_INSTRUCTIONS 6.0 /* for each dimension of the tile */
#define GUARD_INSTRUCTIONS 3.0
/* Uniform loads of constants have a path of their own, and neighbours are merged. */
#define CONSTANT_INSTRUCTIONS 0.5
#define CONSTANT_WAVEFRONTS 0.1
/* What nvcc unrolls a short loop by, if it is not told. */
#define USUAL_UNROLLING 8.0
/* The words that ptxas loads ahead of their use: what 32 registers leave, but more to fill a tile. */
#define WORDS_IN_FLIGHT 12.0
#define FILL_WORDS_IN_FLIGHT 64.0
#define GUARDED_WORDS_IN_FLIGHT 5.0
/* The turns whose loads it moves ahead of a loop's stores. */
#define STORING_TURNS 2.0
/* A warp often takes both sides of a branch. */
#define SHARE_OF_EACH_SIDE 0.6

typedef struct walk {
    const lw_model *model;
    const lw_code *code;
    lw_tally *tally;
    double means[LW_SLOTS];
    int64_t starts[LW_SLOTS], steps[LW_SLOTS];
    double weight;      /* how often the warp gets here */
    double unrolling;   /* of the loop that this is in */
    int64_t lane_turns; /* of the enclosing loop that lanes share */
    bool is_leaders;
} walk;

/* Of a stretch of code without control flow. */
typedef struct stretch {
    double loaded_words;
    double depth; /* of loads whose addresses other loads give */
    uint32_t family;
    bool fills, is_guarded, stores;
} stretch;

static void count_request(const walk *at, lw_request request, lw_memory memory, double times) {
    lw_tally *tally = at->tally;
    request.is_shared = memory == LW_MEMORY_SHARED;
    lw_request_cost cost = lw_cost_of_request(at->model, &request);
    times *= at->weight;
    tally->instructions += times * (memory == LW_MEMORY_CONSTANT ? CONSTANT_INSTRUCTIONS : 1);
    if (memory == LW_MEMORY_CONSTANT) {
        /* It serves one address at a time. */
        tally->wavefronts += times * (cost.sectors > 1 ? 32 : CONSTANT_WAVEFRONTS);
        return;
    }
    tally->wavefronts += times * fmax(cost.wavefronts, cost.lines);
    tally->load_requests += request.is_load && !request.is_shared ? times : 0;
    *(request.is_load ? &tally->load_sectors : &tally->store_sectors) += times * cost.sectors;
    tally->partial_sectors += request.is_load ? 0 : times * cost.partial_sectors;
    *(request.is_load ? &tally->load_lines : &tally->store_lines) += times * cost.lines;
}

/* All but the lanes' own steps. */
static lw_request request_at(const walk *at, const lw_affine *address, int64_t offset,
                             int64_t bytes, bool is_load) {
    uint64_t start = (uint64_t)offset;
    uint64_t moves = 128;
    for (uint32_t slot = 0; slot < LW_CELL_SLOT(0); slot++) {
        start += (uint64_t)address->of[slot] * (uint64_t)at->starts[slot];
        moves |= (uint64_t)address->of[slot] * (uint64_t)at->steps[slot];
    }
    moves &= -moves;
    return (lw_request){.offset = (int64_t)(start % moves),
                        .movement = (int64_t)moves,
                        .bytes = bytes,
                        .is_load = is_load};
}

static void count_access(const walk *at, const lw_ref *ref, lw_copy copy, uint32_t width,
                         bool is_load, stretch *here) {
    const lw_code *code = at->code;
    const lw_location *location = &code->locations[ref->number];
    const lw_affine *address = &location->address;
    int64_t bytes = (int64_t)width * lw_type_bytes(ref->column->type);
    if (location->memory == LW_MEMORY_CONSTANT &&
        (lw_ref_slots(ref) == 0 || (lw_repeated_slots(code, copy) & ~lw_ref_slots(ref)) != 0)) {
        return; /* It is an operand of its instruction, or an earlier point has loaded it. */
    }
    lw_request request = request_at(
        at, address, address->constant + lw_copy_shift(code, address, copy), bytes, is_load);
    for (uint32_t dimension = 0; dimension < 3; dimension++) {
        uint32_t axis = code->choice.across[dimension];
        uint32_t slot =
            axis < LW_LANES ? lw_axis_slot(code->kernel, axis) : lw_inner_slot(code->kernel);
        int64_t points = axis < LW_LANES    ? code->cuts[axis].copies
                         : axis == LW_LANES ? at->lane_turns
                                            : 0;
        bool is_gathered = !lw_ref_is_affine(ref) && (lw_ref_slots(ref) >> slot & 1) != 0;
        request.block[dimension] = code->choice.block[dimension];
        request.steps[dimension] = is_gathered && address->of[slot] == 0
                                       ? (INT64_C(132) << (6 * dimension)) * bytes
                                       : address->of[slot] * points;
        request.active[dimension] =
            axis < LW_LANES
                ? lw_least(32, (lw_interval_size(code->kernel->axes[axis].range) - 1) / points + 1)
            : at->is_leaders ? 1
                             : 32;
    }
    count_request(at, request, location->memory, 1);
    bool is_far = location->memory <= LW_MEMORY_READ_ONLY;
    at->tally->instructions += is_far && location->family != here->family
                                   ? at->weight * ADDRESS_INSTRUCTIONS / sqrt(at->unrolling)
                                   : 0;
    here->family = location->family;
    here->stores |= is_far && !is_load;
    here->loaded_words += is_far && is_load ? ceil((double)bytes / 4) : 0;
    here->depth = fmax(here->depth, is_far && is_load ? 1 + !lw_ref_is_affine(ref) : 0);
}

static void count_statement(const walk *at, const lw_step *step, stretch *here) {
    const lw_code *code = at->code;
    const lw_node *node = step->node;
    lw_operations operations =
        lw_operations_of(code, node->value != NULL ? node->value : node->condition, step->copy);
    at->tally->instructions += at->weight * operations.all;
    at->tally->serial_instructions += at->weight * operations.serial;
    lw_uses uses = lw_uses_in(code->kernel, node);
    LW_EACH(use, uses) {
        bool is_in_run = step->run != NULL && use->scope == uses.items[uses.count - 1].scope &&
                         lw_ref_is_affine(use->ref) &&
                         code->locations[use->ref->number].memory != LW_MEMORY_CONSTANT;
        if (!is_in_run && !lw_is_private(code->kernel, use->ref->column)) {
            count_access(at, use->ref, step->copy, 1, true, here);
        }
    }
}

/* Threads go along the array's rows, and so fold into the tile as a block of its shape would. */
static void count_fill(const walk *at, const lw_tile *tile, stretch *here) {
    uint32_t rank = tile->column->array->rank;
    lw_storage storage = lw_storage_of(at->code->layouts, tile->column->array);
    int64_t bytes = lw_type_bytes(tile->column->type);
    lw_request load =
        request_at(at, &tile->from, tile->from.constant, bytes * tile->load_width, true);
    lw_request store = {.movement = 128, .bytes = bytes * tile->store_width};
    for (uint32_t dimension = 0, place = rank; dimension < 3; dimension++) {
        while (place > 1 && tile->sizes[storage.order[place - 1]] == 1) {
            place--;
        }
        uint32_t own = place > 0 ? storage.order[--place] : LW_MOST_RANK;
        int64_t width = dimension == 0 ? tile->load_width : 1;
        load.block[dimension] = store.block[dimension] =
            own < rank ? lw_least(32, tile->sizes[own] / width) : 1;
        load.active[dimension] = store.active[dimension] = 32;
        load.steps[dimension] = own < rank ? tile->from.of[LW_CELL_SLOT(own)] * width : 0;
        store.steps[dimension] = own < rank ? tile->to.of[LW_CELL_SLOT(own)] * width : 0;
    }
    double dimensions = 0;
    for (uint32_t dimension = 0; dimension < rank; dimension++) {
        dimensions += tile->sizes[dimension] > 1;
    }
    double passes = (double)tile->pieces / (double)at->code->threads;
    count_request(at, load, LW_MEMORY_GLOBAL, passes);
    count_request(at, store, LW_MEMORY_SHARED, passes * tile->load_width / tile->store_width);
    at->tally->instructions +=
        at->weight * ceil(passes) *
        (FILL_INSTRUCTIONS * dimensions + GUARD_INSTRUCTIONS * tile->inside.count);
    here->loaded_words += ceil(passes) * ceil((double)load.bytes / 4);
    here->depth = 1;
    here->fills = true;
    /* ptxas moves few loads out of their guards. */
    here->is_guarded |= tile->inside.count > 0;
}

static void end_stretch(const walk *at, stretch *here) {
    double in_flight = fmin(
        here->is_guarded ? GUARDED_WORDS_IN_FLIGHT
        : here->fills    ? FILL_WORDS_IN_FLIGHT
                         : WORDS_IN_FLIGHT,
        here->loaded_words * (here->stores ? fmin(STORING_TURNS, at->unrolling) : at->unrolling));
    at->tally->batches +=
        here->depth > 0 ? at->weight * here->depth * here->loaded_words / in_flight : 0;
    at->tally->live_words = fmax(at->tally->live_words, in_flight);
    *here = (stretch){.family = UINT32_MAX};
}

static void count_steps(const walk *at, lw_steps steps);

static void count_loop(walk at, const lw_step *step) {
    const lw_loop *loop = step->loop;
    double turns = lw_mean_turns(loop, at.means) / (double)step->stride;
    turns = step->stride > 1 ? ceil(turns) : turns;
    at.lane_turns = step->lane_turns > 0 ? step->lane_turns : at.lane_turns;
    at.starts[loop->slot] =
        lw_bounds_slots(loop->bounds) >> LW_MOST_DEPTH != 0 && loop->slot < LW_MOST_DEPTH
            ? 0
            : loop->range.low;
    at.steps[loop->slot] =
        step->lane_turns > 0
            ? step->lane_turns * lw_least(at.code->lanes, lw_greatest(1, 32 / at.code->lane_stride))
            : step->stride;
    at.unrolling = 1;
    count_steps(&at, step->otherwise);
    at.unrolling = fmin(turns, step->unroll > 0 ? step->unroll : USUAL_UNROLLING);
    at.weight *= turns;
    at.tally->instructions += at.weight * LOOP_INSTRUCTIONS / at.unrolling;
    count_steps(&at, step->body);
}

/* The share of the warps that have a thread on one of the bounds. */
static double edge_share(const walk *at, lw_bounds bounds) {
    const lw_code *code = at->code;
    double share = 0;
    LW_EACH(bound, bounds) {
        double own = 0;
        for (uint32_t axis = 0; axis < code->kernel->axis_count; axis++) {
            const lw_cut *cut = &code->cuts[axis];
            double warp_points =
                (double)(cut->copies * (cut->dimension == 0 ? lw_least(32, cut->threads) : 1));
            double warps =
                ceil((double)lw_interval_size(code->kernel->axes[axis].range) / warp_points);
            own += bound->of[lw_axis_slot(code->kernel, axis)] != 0 ? 1 / warps : 0;
        }
        share += own;
    }
    return fmin(1, share);
}

static void count_edge(walk at, const lw_step *guard) {
    double share = edge_share(&at, guard->bounds);
    double before = at.tally->batches;
    at.weight *= share * (double)(at.code->choice.rows * at.code->items);
    at.tally->instructions += at.weight * (LOOP_INSTRUCTIONS + guard->bounds.count);
    count_steps(&at, guard->otherwise.items[0]->body);
    at.tally->edge_batches += (at.tally->batches - before) / share;
}

static void count_control(walk at, const lw_step *step) {
    const lw_code *code = at.code;
    double copies = (double)(code->choice.rows * code->items);
    double levels = log2((double)code->lanes);
    double shuffled = lw_can_shuffle(code) ? fmin(5, levels) : 0;
    at.tally->instructions += at.weight * (1 + step->bounds.count);
    if (step->kind == LW_STEP_LOOP) {
        count_loop(at, step);
    } else if (step->kind == LW_STEP_BARRIER) {
        at.tally->barriers += at.weight;
    } else if (step->kind == LW_STEP_COMBINE) {
        at.tally->instructions += at.weight * copies * (2 * shuffled + 6 * (levels - shuffled));
        at.tally->wavefronts += at.weight * copies * (shuffled + (levels > shuffled ? 4 : 0));
        at.tally->barriers +=
            at.weight * copies * (levels > shuffled ? levels + 2 - shuffled / 2 : shuffled / 2);
    } else if (step->kind == LW_STEP_GUARD && step->otherwise.count > 0) {
        count_edge(at, step);
        count_steps(&at, step->body);
    } else {
        if (step->kind == LW_STEP_GUARD && step->bounds.items[0].of[LW_LANE_SLOT] != 0) {
            at.is_leaders = true;
            at.weight /= fmax(1, (double)code->lanes / fmax(1, 32 / (double)code->lane_stride));
        }
        at.weight *= step->otherwise.count > 0 ? SHARE_OF_EACH_SIDE : 1;
        count_steps(&at, step->body);
        count_steps(&at, step->otherwise);
    }
}

static void count_steps(const walk *at, lw_steps steps) {
    stretch here = {.family = UINT32_MAX};
    LW_EACH(member, steps) {
        const lw_step *step = *member;
        if (step->kind == LW_STEP_ASSIGN || step->kind == LW_STEP_BRANCH) {
            count_statement(at, step, &here);
        }
        if (step->width > 0) {
            count_access(at, step->elements[0]->ref, step->elements[0]->copy, step->width,
                         step->kind == LW_STEP_LOAD, &here);
        } else if (step->kind == LW_STEP_FILL) {
            count_fill(at, step->tile, &here);
        } else if (step->kind != LW_STEP_ASSIGN) {
            end_stretch(at, &here);
            count_control(*at, step);
        }
    }
    end_stretch(at, &here);
}

lw_tally lw_tally_warp(const lw_model *model, const lw_code *code, lw_spread spread) {
    lw_tally tally = {.instructions = START_INSTRUCTIONS};
    walk at = {model, code, &tally, .weight = 1, .unrolling = 1};
    memcpy(at.means, spread.means, sizeof at.means);
    for (uint32_t slot = 0; slot < LW_SLOTS; slot++) {
        at.steps[slot] = 1;
    }
    /* From one warp to the next. */
    for (uint32_t axis = 0; axis < code->kernel->axis_count; axis++) {
        const lw_cut *cut = &code->cuts[axis];
        uint32_t slot = lw_axis_slot(code->kernel, axis);
        at.starts[slot] = at.starts[LW_FIRST_SLOT(slot)] = cut->origin;
        at.steps[slot] = cut->copies * (cut->dimension == 0 ? lw_least(32, cut->threads) : 1);
        at.steps[LW_FIRST_SLOT(slot)] = lw_cut_span(cut);
    }
    count_steps(&at, code->steps);
    return tally;
}
