/* The grid, and the guards that keep its threads inside the domain. */
#include "tune/lower/lowering.h"

#include <stdlib.h>

/* The grid starts at a multiple of this along x, so that a warp starts where a line of memory does. */
#define ALIGNED_POINTS 32

static void cut_axis(lw_lowering *job, uint32_t axis, uint32_t dimension, int64_t copies) {
    lw_code *code = job->code;
    lw_cut *cut = &code->cuts[axis];
    lw_interval range = code->kernel->axes[axis].range;
    uint32_t slot = lw_axis_slot(code->kernel, axis);
    *cut = (lw_cut){dimension, range.low, copies, dimension < 3 ? code->choice.block[dimension] : 1,
                    0};
    int64_t span = lw_cut_span(cut);
    if (dimension == 0) {
        cut->origin = lw_round_down(range.low, lw_least(ALIGNED_POINTS, span & -span));
    }
    cut->blocks = (range.high - cut->origin) / span + 1;
    code->box[slot] = (lw_interval){cut->origin, cut->origin + cut->blocks * span - 1};
    code->box[LW_FIRST_SLOT(slot)] = (lw_interval){cut->origin, code->box[slot].high + 1 - span};
    job->starts[slot] = job->starts[LW_FIRST_SLOT(slot)] = cut->origin;
    job->steps[slot] = copies;
    job->steps[LW_FIRST_SLOT(slot)] = span;
    if (__builtin_mul_overflow(code->blocks, cut->blocks, &code->blocks) ||
        code->blocks > INT32_MAX) {
        code->flaw = "the grid would have more than 2^31 blocks";
    }
}

void lw_cut_axes(lw_lowering *job) {
    lw_code *code = job->code;
    const lw_choice *choice = &code->choice;
    uint32_t count = 0;
    int64_t rows = choice->rows;
    lw_kernel_box(code->kernel, code->box);
    code->threads = code->blocks = code->lanes = code->items = 1;
    for (uint32_t dimension = 0; dimension < 3; dimension++) {
        uint32_t axis = choice->across[dimension];
        if (axis == LW_LANES) {
            code->lanes = choice->block[dimension];
            code->lane_stride = code->threads;
            code->item_slot = dimension == 0 ? lw_inner_slot(code->kernel) : code->item_slot;
        } else if (axis != LW_NOTHING && dimension == 0) {
            code->items = choice->points;
            code->item_slot = lw_axis_slot(code->kernel, axis);
            cut_axis(job, code->grid_order[count++] = axis, 0, choice->points);
        } else if (axis != LW_NOTHING) {
            code->row_slot = rows > 1 ? lw_axis_slot(code->kernel, axis) : code->row_slot;
            cut_axis(job, code->grid_order[count++] = axis, dimension, rows);
            rows = 1;
        }
        code->threads *= choice->block[dimension];
    }
    for (uint32_t axis = code->kernel->axis_count; axis-- > 0;) {
        if (code->cuts[axis].blocks == 0) {
            cut_axis(job, code->grid_order[count++] = axis, 3, 1);
        }
    }
    code->box[LW_LANE_SLOT] = (lw_interval){0, code->lanes - 1};
}

bool lw_is_aligned(const lw_lowering *job, const lw_affine *address, int64_t extra, int64_t bytes) {
    uint64_t start = (uint64_t)(address->constant + extra);
    uint64_t steps = 0;
    for (uint32_t slot = 0; slot < LW_SLOTS; slot++) {
        start += (uint64_t)address->of[slot] * (uint64_t)job->starts[slot];
        steps |= (uint64_t)address->of[slot] * (uint64_t)job->steps[slot];
    }
    return ((start | steps) & (uint64_t)(bytes - 1)) == 0;
}

lw_affine lw_bound_for_block(const lw_code *code, lw_affine bound) {
    for (uint32_t axis = 0; axis < code->kernel->axis_count; axis++) {
        uint32_t slot = lw_axis_slot(code->kernel, axis);
        bound.constant += lw_greatest(0, bound.of[slot]) * (lw_cut_span(&code->cuts[axis]) - 1);
        bound.of[LW_FIRST_SLOT(slot)] = bound.of[slot];
        bound.of[slot] = 0;
    }
    return bound;
}

static bool expr_divides(const lw_expr *expr) {
    bool divides = (lw_is_operator(expr, "/") || lw_is_operator(expr, "%")) &&
                   !lw_is_real(expr->type) && !lw_is_constant(expr->operands[1]);
    for (uint32_t index = 0; index < expr->operand_count; index++) {
        divides |= expr_divides(expr->operands[index]);
    }
    return divides;
}

bool lw_divides(lw_body body) {
    bool divides = false;
    LW_EACH(node, body) {
        const lw_expr *expr = (*node)->kind == LW_NODE_ASSIGN ? (*node)->value : (*node)->condition;
        divides |= (expr != NULL && expr_divides(expr)) || lw_divides((*node)->body) ||
                   lw_divides((*node)->otherwise);
    }
    return divides;
}

/* Then the element of a point outside the domain is no other point's. */
static bool stays_in_row(const lw_code *code, const lw_ref *ref, const lw_storage *storage,
                         const lw_interval *box) {
    uint32_t rank = ref->column->array->rank;
    const lw_affine *last = &ref->subscripts[storage->order[rank - 1]];
    lw_interval range = lw_affine_range(last, box);
    return lw_affine_slots(last) == 1U << code->item_slot && range.low >= 0 &&
           (rank == 1 || range.high < storage->strides[storage->order[rank - 2]]);
}

/* A point just outside the domain along x may run the use, if its store is masked. */
static bool is_harmless(const lw_code *code, const lw_use *use, lw_interval *box) {
    const lw_kernel *kernel = code->kernel;
    const lw_column *column = use->ref->column;
    bool is_safe = lw_ref_is_affine(use->ref);
    for (const lw_scope *scope = use->scope; scope != NULL; scope = scope->outer) {
        is_safe &= scope->loop != NULL
                       ? (lw_bounds_slots(scope->loop->bounds) >> code->item_slot & 1) == 0
                       : !use->is_write;
    }
    if (lw_is_private(kernel, column) || code->locations[use->ref->number].tile != NULL) {
        return is_safe;
    }
    LW_EACH(other, kernel->uses) {
        is_safe &=
            !other->is_write || other->ref->column != column || lw_refs_equal(other->ref, use->ref);
    }
    lw_scope_box(use->scope, box);
    lw_storage storage = lw_storage_of(code->layouts, column->array);
    lw_affine index = lw_storage_index(&storage, column->array->rank, use->ref->subscripts);
    lw_interval range = lw_affine_range(&index, box);
    return is_safe && column->array->is_sized && range.low >= 0 && range.high < storage.elements &&
           (!use->is_write ||
            (column->array->rank > 0 && stays_in_row(code, use->ref, &storage, box)));
}

/* A stencil's rows start and end inside a vector. If those threads took the slow way, so would their
   warps, so they compute all their points where that reads nothing outside an array. */
static bool can_mask(const lw_code *code) {
    lw_interval box[LW_SLOTS];
    lw_kernel_box(code->kernel, box);
    bool can = code->items > 1 && !lw_divides(code->kernel->body);
    LW_EACH(bound, code->each) {
        can &= bound->of[code->item_slot] == 0 || lw_affine_slots(bound) == 1U << code->item_slot;
    }
    if (can) {
        lw_interval *along = &box[code->item_slot];
        int64_t origin = code->box[code->item_slot].low;
        *along = (lw_interval){origin + lw_round_down(along->low - origin, code->items),
                               origin + lw_round_up(along->high + 1 - origin, code->items) - 1};
    }
    LW_EACH(use, code->kernel->uses) {
        can = can && is_harmless(code, use, box);
    }
    return can;
}

/* Whether the bound can hold for some of a thread's points and not for others. */
static bool can_part(const lw_lowering *job, const lw_affine *bound, int64_t spread) {
    uint32_t slots = lw_affine_slots(bound);
    uint32_t slot = (uint32_t)__builtin_ctz(slots | 1U << 31);
    if (spread == 0 || slots != 1U << slot || llabs(bound->of[slot]) != 1) {
        return spread != 0;
    }
    int64_t first_past = bound->of[slot] > 0 ? -bound->constant : bound->constant + 1;
    return (first_past - job->starts[slot]) % job->steps[slot] != 0;
}

void lw_find_guards(lw_lowering *job) {
    lw_code *code = job->code;
    lw_work *work = job->work;
    LW_EACH(bound, code->kernel->domain) {
        if (lw_affine_range(bound, code->box).low < 0) {
            LW_PUSH(work, code->each, *bound);
        }
    }
    bool is_masked = can_mask(code);
    lw_interval firsts[LW_SLOTS];
    for (uint32_t slot = 0; slot < LW_SLOTS; slot++) {
        firsts[slot] = code->box[slot];
        firsts[slot].high -= slot < LW_MOST_DEPTH ? job->steps[slot] - 1 : 0;
    }
    LW_EACH(bound, code->each) {
        int64_t by_row = lw_copy_shift(code, bound, (lw_copy){.row = code->choice.rows - 1});
        int64_t by_item = lw_copy_shift(code, bound, (lw_copy){.item = code->items - 1});
        lw_affine best = lw_affine_plus(*bound, lw_greatest(0, by_row) + lw_greatest(0, by_item));
        lw_affine worst = lw_affine_plus(*bound, lw_least(0, by_row) + lw_least(0, by_item));
        lw_affine block = lw_bound_for_block(code, *bound);
        bool is_parted = can_part(job, bound, best.constant - worst.constant);
        if (lw_affine_range(&best, firsts).low < 0) {
            LW_PUSH(work, code->some, is_parted ? best : *bound);
        }
        if (is_parted && is_masked && by_item != 0) {
            LW_PUSH(work, code->mask, *bound);
        } else if (is_parted) {
            LW_PUSH(work, code->whole, worst);
        }
        if (lw_affine_range(&block, code->box).low < 0) {
            LW_PUSH(work, code->block, block);
        }
    }
}
