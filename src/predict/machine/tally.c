/* Adding a request to its access's figures. */
#include "cost/card.h"
#include "predict/machine/machine.h"

#include <math.h>

/* In units of a step on known values. */
#define TALLY_WORK 4U

typedef struct entry {
    lw_machine *machine;
    const lw_request *request;
    const lw_access *access;
    lw_tally *tally;
    bool is_shared;
    uint32_t sure; /* the lanes that certainly take part */
    lw_pattern pattern;
} entry;

static int64_t slope_of(const entry *at, uint32_t dimension, uint32_t lane) {
    return lw_signed_bits(lw_slope(at->request->address, dimension, lane),
                          at->request->space == LW_SPACE_GLOBAL ? 64 : 32);
}

/* A pattern moves as a whole. */
static bool find_strides(entry *at) {
    uint32_t known = at->request->lanes & ~at->request->address->unknown;
    uint32_t uneven = 0;
    at->pattern.stride_count = 0;
    LW_EACH_BIT(dimension, at->machine->open) {
        int64_t step = known != 0 ? slope_of(at, dimension, lw_trailing_zeros(known)) : 0;
        LW_EACH_BIT(lane, known) {
            uneven |= (uint32_t)(slope_of(at, dimension, lane) != step) << dimension;
        }
        at->pattern.strides[at->pattern.stride_count++] =
            (lw_stride){step, at->machine->dimensions[dimension].extent};
    }
    return lw_demand_fixed(at->machine, uneven);
}

static const lw_loop *loop_at(const entry *at, uint32_t number) {
    return &LW_ITEMS(at->machine->program->loops, lw_loop)[number];
}

/* Fills in the block's and the loops' terms. Returns the terms that can vary. */
static uint32_t common_terms(const entry *at, double *terms) {
    const lw_machine *machine = at->machine;
    uint32_t varying = 1U << LW_TERM_ONE;
    terms[LW_TERM_ONE] = 1;
    for (uint32_t axis = 0; axis < 3; axis++) {
        terms[LW_TERM_BLOCK + axis] = machine->box.origin[axis];
        varying |= (uint32_t)(machine->launch->block[axis] > 1) << (LW_TERM_THREAD + axis);
        varying |= (uint32_t)(machine->launch->grid[axis] > 1) << (LW_TERM_BLOCK + axis);
    }
    for (uint32_t loop = at->access->loop; loop != LW_NONE; loop = loop_at(at, loop)->parent) {
        uint32_t term = LW_TERM_LOOP + loop_at(at, loop)->depth - 1;
        if (term < LW_TERMS) {
            terms[term] = (double)machine->warp->loops[loop].iteration;
            varying |= 1U << term;
        }
    }
    return varying;
}

static void fit_form(const entry *at) {
    lw_machine *machine = at->machine;
    lw_fit *fit = &at->tally->fit;
    const lw_pattern *pattern = &at->pattern;
    double terms[LW_TERMS] = {0};
    uint32_t varying = common_terms(at, terms);
    if (!fit->has_begun &&
        !lw_fit_begin(fit, pattern->addresses[lw_trailing_zeros(pattern->active)], varying)) {
        lw_halt(machine, LW_STOP_MEMORY, 0, 0);
        return;
    }
    LW_EACH_BIT(lane, pattern->active) {
        for (uint32_t axis = 0; axis < 3; axis++) {
            terms[LW_TERM_THREAD + axis] =
                (uint32_t)lw_register_value(machine, LW_REGISTER_THREAD + axis)->base[lane];
        }
        lw_fit_observe(fit, terms, (int64_t)(pattern->addresses[lane] - fit->origin));
    }
    const lw_stride *stride = pattern->strides;
    LW_EACH_BIT(dimension, machine->open) {
        const lw_dimension *along = &machine->dimensions[dimension];
        double step[LW_TERMS] = {0};
        if (dimension < LW_BOX_SIDES) {
            step[LW_TERM_BLOCK + machine->box.sides[dimension].axis] =
                machine->box.sides[dimension].stride;
        } else if (LW_TERM_LOOP + loop_at(at, along->loop)->depth <= LW_TERMS) {
            step[LW_TERM_LOOP + loop_at(at, along->loop)->depth - 1] = along->period;
        }
        lw_fit_observe(fit, step, stride++->step);
    }
    machine->work += TALLY_WORK;
}

static void check_addresses(const entry *at) {
    const lw_machine *machine = at->machine;
    const lw_pattern *pattern = &at->pattern;
    uint64_t first = 0;
    uint64_t end = 0;
    uint64_t bits = 0;
    lw_pattern_bounds(pattern, &first, &end);
    LW_EACH_BIT(lane, pattern->active) {
        bits |= pattern->addresses[lane];
    }
    for (uint32_t index = 0; index < pattern->stride_count; index++) {
        bits |= (uint64_t)pattern->strides[index].step;
    }
    at->tally->is_misaligned |= bits % pattern->bytes != 0;
    /* A merged load may fetch an element that nothing asked for. */
    end -= at->access->merged > 1 ? at->access->element_bytes : 0;
    if (at->is_shared) {
        at->tally->is_outside |= first > end || end > machine->shared_bytes;
        return;
    }
    uint64_t limits[] = {first, end - 1};
    for (uint32_t side = 0; side < 2; side++) {
        const lw_region *region = lw_region_at(machine, limits[side]);
        uint64_t start =
            region != NULL ? lw_region_address((uint32_t)(region - machine->regions)) : 0;
        at->tally->is_outside |=
            region == NULL || (region->has_size && limits[side] - start >= region->bytes);
    }
}

static void keep_example(const entry *at, const lw_memo *memo) {
    lw_tally *tally = at->tally;
    double repeats = at->machine->repeats;
    double rank =
        64 * (memo->cost / repeats - memo->ideal) + __builtin_popcount(at->pattern.active) + 64;
    if (rank > tally->example_rank) {
        tally->example_rank = rank;
        tally->example = at->pattern;
    }
}

static void place_in_memory(const entry *at, const lw_memo *memo) {
    lw_machine *machine = at->machine;
    lw_sums *sums = &at->tally->sums;
    lw_pattern first = at->pattern;
    uint64_t low = 0;
    uint64_t end = 0;
    first.stride_count = 0;
    lw_pattern_bounds(&first, &low, &end);
    sums->placed_cost += memo->cost;
    sums->bytes += machine->repeats * __builtin_popcount(at->pattern.active) * at->pattern.bytes;
    sums->lines += machine->repeats * memo->lines;
    sums->far_cost += memo->cost * fmax(0, 1 - machine->options.kept_bytes / (double)(end - low));
    if (at->access->op != LW_OP_STORE) {
        lw_footprint_add(machine->read, &at->pattern);
    }
    if (at->access->op != LW_OP_LOAD) {
        lw_footprint_add(machine->written, &at->pattern);
    }
}

/* Local memory interleaves the lanes' words, so that equal offsets make one line. */
static void interleave_lanes(lw_pattern *pattern) {
    uint32_t unit = pattern->bytes < 4 ? 4 : pattern->bytes;
    for (uint32_t lane = 0; lane < 32; lane++) {
        uint64_t offset = pattern->addresses[lane];
        pattern->addresses[lane] = (offset / unit * 32 + lane) * unit + offset % unit;
    }
    for (uint32_t index = 0; index < pattern->stride_count; index++) {
        pattern->strides[index].step = 0;
    }
}

/* Of the pattern's active lanes, over all its repeats. */
static lw_range cost_of_lanes(entry *at, uint32_t lanes, double *ideal) {
    double repeats = at->machine->repeats;
    at->pattern.active = lanes;
    if ((at->request->address->unknown & lanes) == 0) {
        const lw_memo *memo = lw_known_cost(at->machine, &at->pattern, at->is_shared);
        *ideal = repeats * memo->ideal;
        return (lw_range){memo->cost, memo->cost};
    }
    uint32_t count = (uint32_t)__builtin_popcount(lanes);
    lw_range cost = lw_unknown_cost(at->machine, &at->pattern, at->request->address, at->is_shared);
    if (at->request->space == LW_SPACE_LOCAL) {
        cost = (lw_range){1, count};
    }
    uint32_t unit = at->is_shared ? 4 * LW_SECTOR_BYTES : LW_SECTOR_BYTES;
    *ideal = repeats * fmin(cost.high, ceil((double)count * at->pattern.bytes / unit));
    return (lw_range){repeats * cost.low, repeats * cost.high};
}

static void add_known(entry *at) {
    const lw_memo *memo = lw_known_cost(at->machine, &at->pattern, at->is_shared);
    bool is_from_data = at->request->address->is_from_data;
    at->tally->sums.classes[is_from_data ? LW_CLASS_DATA_DEPENDENT : memo->kind] +=
        at->machine->repeats;
    keep_example(at, memo);
    if (at->request->space == LW_SPACE_GLOBAL && at->sure == at->pattern.active) {
        place_in_memory(at, memo);
    }
}

static void add_costs(entry *at, bool is_unbounded) {
    lw_sums *sums = &at->tally->sums;
    double repeats = at->machine->repeats;
    lw_range ideal = {0, 0};
    lw_range cost = cost_of_lanes(at, at->request->lanes, &ideal.high);
    ideal.low = fmin(ideal.high, cost.low);
    if (at->sure != at->request->lanes) {
        cost.low = at->sure != 0 ? cost_of_lanes(at, at->sure, &ideal.low).low : 0;
        ideal.low = fmin(ideal.low, cost.low);
    }
    bool is_known =
        at->sure == at->request->lanes && (at->request->address->unknown & at->sure) == 0;
    at->pattern.active = at->request->lanes;
    if (at->access->mode >= LW_ASYNC && at->is_shared) {
        at->machine->copy = (lw_copy_half){at->pattern, is_known, cost, sums};
    } else if (at->access->mode >= LW_ASYNC) {
        cost = lw_revise_copy(at->machine, &at->pattern, is_known,
                              at->access->mode == LW_ASYNC_PAST_L1, cost);
    }
    double more = is_unbounded ? INFINITY : 0;
    sums->requests = (lw_range){sums->requests.low + (at->sure != 0 ? repeats : 0),
                                sums->requests.high + repeats + more};
    sums->cost = (lw_range){sums->cost.low + cost.low, sums->cost.high + cost.high + more};
    sums->ideal = (lw_range){sums->ideal.low + ideal.low, sums->ideal.high + ideal.high + more};
    at->machine->block_cost += cost.low;
}

static void note_array(const entry *at) {
    lw_machine *machine = at->machine;
    at->tally->somewhere = at->request->addresses[lw_trailing_zeros(at->request->lanes)];
    const lw_region *region = lw_region_at(machine, at->tally->somewhere);
    if (region != NULL && at->access->op != LW_OP_STORE) {
        machine->regions[region - machine->regions].is_loaded = true;
    }
}

void lw_tally_request(lw_machine *machine, const lw_request *request, uint32_t number) {
    entry at;
    at.machine = machine;
    at.request = request;
    at.access = &LW_ITEMS(machine->program->accesses, lw_access)[number];
    machine->work += TALLY_WORK;
    if (!find_strides(&at) || !machine->counts) {
        return;
    }
    at.tally = &machine->census->tallies[number * LW_COUNTED_SPACES + request->space];
    at.is_shared = request->space == LW_SPACE_SHARED;
    at.sure = request->lanes & ~request->unsure & ~machine->uncertain;
    at.pattern.active = request->lanes;
    at.pattern.bytes = at.access->bytes;
    at.pattern.is_load = at.access->op == LW_OP_LOAD && at.access->mode != LW_MATRIX;
    for (uint32_t lane = 0; lane < 32; lane++) {
        at.pattern.addresses[lane] =
            request->addresses[lane] + (uint64_t)(int64_t)at.access->offset;
    }
    if (at.tally->sums.requests.high == 0) {
        note_array(&at);
    }
    bool is_known = (request->address->unknown & request->lanes) == 0;
    at.tally->fit.has_failed |= !is_known || request->address->is_from_data;
    if (!at.tally->fit.has_failed) {
        fit_form(&at);
    }
    if (request->space == LW_SPACE_LOCAL) {
        interleave_lanes(&at.pattern);
    } else if (is_known && at.sure == request->lanes) {
        check_addresses(&at);
    }
    if (is_known) {
        add_known(&at);
    } else {
        at.tally->sums.classes[LW_CLASS_DATA_DEPENDENT] += machine->repeats;
    }
    if (at.tally->cause == NULL && (!is_known || at.sure != request->lanes)) {
        at.tally->cause = is_known ? machine->fork : request->address->cause;
    }
    add_costs(&at, at.access->mode == LW_RETRIED || lw_is_unbounded(machine));
}
