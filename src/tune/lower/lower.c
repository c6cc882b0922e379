/* A kernel's control flow: guards, loops for several points at once, lanes, tiles and barriers. */
#include "tune/lower/lowering.h"

/* Enough loads in flight to hide memory's latency, and few enough for the registers. */
#define UNROLLED_TURNS 4U
#define UNROLLED_TILE_TURNS 16U
#define UNROLLED_COPIES 32

static void lower_body(lw_lowering *job, lw_body body, lw_copies copies, lw_steps *steps);

static lw_step *add(lw_lowering *job, lw_steps *steps, lw_step fields) {
    return lw_add_step(job->work, steps, fields);
}

static bool has_loop(lw_body body) {
    bool found = false;
    LW_EACH(node, body) {
        found |= (*node)->kind == LW_NODE_LOOP || has_loop((*node)->body) ||
                 has_loop((*node)->otherwise);
    }
    return found;
}

/* The slots that the control flow in a body depends on, but for its branches. */
static uint32_t loop_slots(lw_body body) {
    uint32_t slots = 0;
    LW_EACH(node, body) {
        slots |= ((*node)->loop != NULL ? lw_bounds_slots((*node)->loop->bounds) : 0) |
                 loop_slots((*node)->body) | loop_slots((*node)->otherwise);
    }
    return slots;
}

static bool differs_among(const lw_lowering *job, const lw_node *node, lw_copies copies) {
    const lw_code *code = job->code;
    uint32_t slots =
        node->loop != NULL ? lw_bounds_slots(node->loop->bounds) : lw_expr_slots(node->condition);
    lw_uses uses = node->loop != NULL ? (lw_uses){0} : lw_uses_in(code->kernel, node);
    LW_EACH(use, uses) {
        slots |= lw_is_private(code->kernel, use->ref->column) ? ~0U : 0;
    }
    return (copies.rows > 1 && (slots >> code->row_slot & 1) != 0) ||
           (copies.items > 1 && (slots >> code->item_slot & 1) != 0);
}

/* Makes one run, for the copies `together`, of so many turns in a row. The rest go one by one. */
static void join_turns(lw_lowering *job, const lw_node *node, int64_t turns, lw_copies alone,
                       lw_copies together, lw_step *step) {
    const lw_loop *loop = node->loop;
    bool has_rest = lw_interval_size(loop->range) % turns != 0;
    bool starts_alike = true;
    LW_EACH(bound, loop->bounds) {
        uint32_t others = lw_affine_slots(bound) & ~(1U << loop->slot);
        bool is_fixed = others == 0 || (others == 1U << LW_FIRST_SLOT(loop->slot) &&
                                        job->code->choice.tile % turns == 0);
        has_rest |= !is_fixed;
        starts_alike &= is_fixed || bound->of[loop->slot] < 0;
    }
    if (has_rest) {
        lower_body(job, node->body, alone, &step->otherwise);
    }
    job->starts[loop->slot] = loop->range.low;
    job->steps[loop->slot] = starts_alike ? turns : 1;
    lower_body(job, node->body, together, &step->body);
    job->steps[loop->slot] = 1;
}

/* Each lane takes several turns in a row as one run, if the body is one. */
static void spread_loop(lw_lowering *job, const lw_node *node, lw_copies copies, lw_step *step) {
    lw_code *code = job->code;
    bool is_one_run = lw_run_length(code, node->body) == node->body.count;
    step->lane_turns = code->choice.across[0] == LW_LANES && is_one_run ? code->choice.points : 1;
    step->stride = step->lane_turns * code->lanes;
    if (step->lane_turns == 1) {
        lower_body(job, node->body, copies, &step->body);
        return;
    }
    lw_copies together = copies;
    together.items = step->lane_turns;
    join_turns(job, node, step->lane_turns, copies, together, step);
}

static void stride_loop(lw_lowering *job, const lw_node *node, lw_copies copies, lw_step *step) {
    lw_copies together = copies;
    together.first.turn_slot = node->loop->slot;
    together.turns = step->stride = job->code->choice.turns;
    step->unroll =
        (uint32_t)lw_greatest(1, UNROLLED_COPIES / (together.turns * copies.rows * copies.items));
    job->code->has_turns = true;
    join_turns(job, node, step->stride, copies, together, step);
}

static void lower_node(lw_lowering *job, const lw_node *node, lw_copies copies, lw_steps *steps) {
    const lw_code *code = job->code;
    if (differs_among(job, node, copies)) {
        for (int64_t number = 0; number < copies.rows * copies.items; number++) {
            lw_copy copy = {copies.first.row + number / copies.items,
                            .item = copies.first.item + number % copies.items};
            lower_node(job, node, (lw_copies){copy, 1, 1, 1}, steps);
        }
        return;
    }
    lw_step *step =
        add(job, steps,
            (lw_step){node->loop != NULL ? LW_STEP_LOOP : LW_STEP_BRANCH, .copy = copies.first,
                      .node = node, .loop = node->loop, .stride = 1});
    bool is_in_tile =
        node->loop != NULL && lw_bounds_slots(node->loop->bounds) >> LW_MOST_DEPTH != 0;
    if (node->loop != NULL && !has_loop(node->body)) {
        step->unroll = is_in_tile && code->choice.tile <= UNROLLED_TILE_TURNS ? code->choice.tile
                       : code->lanes * copies.rows * copies.items > 1         ? UNROLLED_TURNS
                                                                              : 0;
    }
    bool is_top = false;
    LW_EACH(member, code->kernel->body) {
        is_top |= *member == node;
    }
    if (node->loop != NULL && is_top && code->lanes > 1) {
        spread_loop(job, node, copies, step);
    } else if (node->loop != NULL && code->choice.turns > 1 && !job->is_at_edge &&
               lw_interval_size(node->loop->range) >= code->choice.turns &&
               lw_runs_on(code, node->body)) {
        stride_loop(job, node, copies, step);
    } else {
        lower_body(job, node->body, copies, &step->body);
        lower_body(job, node->otherwise, copies, &step->otherwise);
    }
}

static void lower_body(lw_lowering *job, lw_body body, lw_copies copies, lw_steps *steps) {
    for (uint32_t index = 0; index < body.count;) {
        if (body.items[index]->kind == LW_NODE_ASSIGN) {
            index +=
                lw_lower_run(job, (lw_body){body.items + index, body.count - index}, copies, steps);
        } else {
            lower_node(job, body.items[index++], copies, steps);
        }
    }
}

/* Code that only reads tiles and writes scalars may run for points outside the domain. */
static bool needs_guard(const lw_lowering *job, lw_body body) {
    const lw_code *code = job->code;
    uint32_t axes = (1U << lw_inner_slot(code->kernel)) - (1U << code->kernel->host_depth);
    bool is_needed = !code->is_divided || lw_divides(body) || (loop_slots(body) & axes) != 0;
    lw_uses uses = lw_uses_of(job->work, body, NULL);
    LW_EACH(use, uses) {
        const lw_location *location = &code->locations[use->ref->number];
        is_needed |= !lw_is_private(code->kernel, use->ref->column) && location->tile == NULL &&
                     (location->memory != LW_MEMORY_CONSTANT || use->scope != NULL ||
                      lw_ref_slots(use->ref) != 0 || !lw_ref_is_affine(use->ref));
    }
    return is_needed;
}

static void lower_edge(const lw_lowering *job, lw_body body, lw_steps *steps) {
    lw_lowering edge = *job;
    edge.is_masked = false;
    edge.is_at_edge = true;
    for (uint32_t slot = 0; slot < lw_inner_slot(job->code->kernel); slot++) {
        edge.steps[slot] = 1;
    }
    lw_step *step = add(&edge, steps, (lw_step){LW_STEP_EDGE, .bounds = job->code->each});
    lower_body(&edge, body, (lw_copies){{0}, 1, 1, 1}, &step->body);
}

/* A stretch between barriers. */
static void lower_stretch(lw_lowering *job, lw_body body, lw_steps *steps) {
    const lw_code *code = job->code;
    lw_copies all = {{0}, code->choice.rows, code->items, 1};
    if (body.count == 0 || !needs_guard(job, body)) {
        lower_body(job, body, all, steps);
        return;
    }
    if (code->some.count > 0 && code->is_divided) {
        steps = &add(job, steps, (lw_step){LW_STEP_GUARD, .bounds = code->some})->body;
    }
    if (code->whole.count > 0) {
        lw_step *guard = add(job, steps, (lw_step){LW_STEP_GUARD, .bounds = code->whole});
        lower_edge(job, body, &guard->otherwise);
        steps = &guard->body;
    }
    lower_body(job, body, all, steps);
}

static bool add_fills(lw_lowering *job, const lw_node *loop, lw_steps *steps) {
    uint32_t before = steps->count;
    LW_EACH(tile, job->code->tiles) {
        if ((*tile)->loop == loop) {
            add(job, steps, (lw_step){LW_STEP_FILL, .tile = *tile});
        }
    }
    if (steps->count > before) {
        add(job, steps, (lw_step){.kind = LW_STEP_BARRIER});
    }
    return steps->count > before;
}

/* A loop over tiles, around the turns that one holds. A block skips tiles that none of it needs. */
static void lower_tiled_loop(lw_lowering *job, const lw_node *node, lw_steps filled,
                             lw_steps *steps) {
    lw_work *work = job->work;
    lw_loop *loops = LW_NEW(work, lw_loop, 2);
    lw_loop *outer = &loops[0];
    lw_loop *inner = &loops[1];
    int64_t turns = job->code->choice.tile;
    *outer = *inner = *node->loop;
    outer->slot = LW_FIRST_SLOT(inner->slot);
    outer->bounds = inner->bounds = (lw_bounds){0};
    lw_affine first = lw_affine_variable(outer->slot);
    lw_affine within = lw_affine_add(lw_affine_variable(inner->slot), -1, &first);
    LW_PUSH(work, outer->bounds, lw_affine_plus(first, -outer->range.low));
    LW_PUSH(work, outer->bounds, lw_affine_plus(lw_affine_scaled(&first, -1), outer->range.high));
    LW_PUSH(work, inner->bounds, within);
    LW_PUSH(work, inner->bounds, lw_affine_plus(lw_affine_scaled(&within, -1), turns - 1));
    lw_bounds needed = {0};
    LW_EACH(bound, node->loop->bounds) {
        int64_t own = bound->of[inner->slot];
        if (lw_affine_slots(bound) != 1U << inner->slot) {
            lw_affine best = lw_affine_add(lw_bound_for_block(job->code, *bound), -own, &within);
            LW_PUSH(work, needed, lw_affine_plus(best, lw_greatest(0, own) * (turns - 1)));
        } else if (own > 0 || lw_interval_size(inner->range) % turns == 0) {
            continue;
        }
        LW_PUSH(work, inner->bounds, *bound);
    }
    steps = &add(job, steps, (lw_step){LW_STEP_LOOP, .loop = outer, .stride = turns, .unroll = 1})
                 ->body;
    if (needed.count > 0) {
        steps = &add(job, steps, (lw_step){LW_STEP_GUARD, .bounds = needed})->body;
    }
    *steps = filled;
    lw_node *part =
        lw_node_create(work, (lw_node){LW_NODE_LOOP, .loop = inner, .body = node->body});
    job->starts[outer->slot] = outer->range.low;
    lower_stretch(job, lw_body_of(&part), steps);
    add(job, steps, (lw_step){.kind = LW_STEP_BARRIER});
}

static void lower_with_tiles(lw_lowering *job) {
    lw_code *code = job->code;
    lw_body stretch = {code->kernel->body.items, 0};
    add_fills(job, NULL, &code->steps);
    LW_EACH(member, code->kernel->body) {
        lw_steps filled = {0};
        if (add_fills(job, *member, &filled)) {
            lower_stretch(job, stretch, &code->steps);
            lower_tiled_loop(job, *member, filled, &code->steps);
            stretch = (lw_body){member + 1, 0};
        } else {
            stretch.count++;
        }
    }
    lower_stretch(job, stretch, &code->steps);
}

/* Whether two stretches of the body touch one column, and one of them writes it. */
static bool conflict(const lw_lowering *job, lw_body one, lw_body other) {
    lw_uses early = lw_uses_of(job->work, one, NULL);
    lw_uses late = lw_uses_of(job->work, other, NULL);
    bool found = false;
    LW_EACH(first, early) {
        LW_EACH(second, late) {
            found |= first->ref->column == second->ref->column &&
                     (first->is_write || second->is_write) &&
                     !lw_is_private(job->code->kernel, first->ref->column);
        }
    }
    return found;
}

static void add_reductions(lw_lowering *job, const lw_node *loop, lw_step_kind kind) {
    LW_EACH(reduction, job->code->kernel->reductions) {
        if (reduction->loop == loop) {
            add(job, &job->code->steps, (lw_step){kind, .reduction = reduction});
        }
    }
}

static void lower_with_lanes(lw_lowering *job) {
    lw_code *code = job->code;
    lw_body body = code->kernel->body;
    lw_bounds is_leader = {0};
    LW_PUSH(job->work, is_leader, {.of[LW_LANE_SLOT] = -1});
    for (uint32_t first = 0, end = 1, synchronised = 0; first < body.count; first = end++) {
        bool is_leaders = lw_is_leaders(code->kernel, first);
        while (end < body.count && body.items[first]->loop == NULL &&
               body.items[end]->loop == NULL && lw_is_leaders(code->kernel, end) == is_leaders) {
            end++;
        }
        lw_body stretch = {body.items + first, end - first};
        if (conflict(job, (lw_body){body.items + synchronised, first - synchronised}, stretch)) {
            add(job, &code->steps, (lw_step){.kind = LW_STEP_BARRIER});
            synchronised = first;
        }
        add_reductions(job, body.items[first], LW_STEP_DIVIDE);
        lower_stretch(
            job, stretch,
            is_leaders
                ? &add(job, &code->steps, (lw_step){LW_STEP_GUARD, .bounds = is_leader})->body
                : &code->steps);
        add_reductions(job, body.items[first], LW_STEP_COMBINE);
    }
    uint32_t types = 0;
    LW_EACH(reduction, code->kernel->reductions) {
        lw_type type = reduction->scalar->type;
        code->shared_bytes += (types >> type & 1) != 0 ? 0 : code->threads * lw_type_bytes(type);
        types |= 1U << type;
    }
}

lw_code *lw_lower(lw_work *work, const lw_kernel *kernel, const lw_layouts *layouts,
                  const lw_choice *choice) {
    lw_code *code = LW_NEW(work, lw_code, 1);
    *code = (lw_code){kernel, layouts, .choice = *choice};
    lw_lowering job = {work, .code = code};
    for (uint32_t slot = 0; slot < LW_SLOTS; slot++) {
        job.steps[slot] = 1;
    }
    lw_cut_axes(&job);
    if (code->flaw == NULL) {
        lw_locate_refs(&job);
    }
    if (code->shared_bytes > LW_MOST_SHARED_BYTES) {
        code->flaw = "the tiles need more than 47 KiB of shared memory";
    } else if (code->tiles.count > 0 && code->lanes > 1) {
        code->flaw = "lanes that share a loop cannot use shared tiles";
    }
    if (code->flaw != NULL) {
        return code;
    }
    lw_find_guards(&job);
    job.is_masked = code->mask.count > 0;
    code->is_divided = code->tiles.count > 0 || code->lanes > 1;
    lw_bounds exit = code->is_divided ? code->block : code->some;
    if (exit.count > 0) {
        add(&job, &code->steps, (lw_step){LW_STEP_EXIT, .bounds = exit});
    }
    if (code->lanes > 1) {
        lower_with_lanes(&job);
    } else {
        lower_with_tiles(&job);
    }
    return code;
}
