/* A kernel's body is the function's, without the other units and without the loops that its host and
   its axes stand for. So each point runs its statements in the order of the source. */
#include "tune/kernels/kernel.h"
#include "tune/kernels/substitute.h"
#include "tune/nest/names.h"

typedef struct extraction {
    lw_work *work;
    const lw_analysis *analysis;
    const lw_members *members;
    lw_kernel *kernel;
} extraction;

/* Where the copying has got to. */
typedef struct position {
    lw_substitution with;
    uint32_t next_slot;
    lw_texts names; /* with those of the enclosing loops */
} position;

static bool axis_of(const lw_kernel *kernel, const lw_loop *loop, uint32_t *axis) {
    for (*axis = 0; *axis < kernel->axis_count; ++*axis) {
        LW_EACH(other, kernel->axes[*axis].loops) {
            if (*other == loop) {
                return true;
            }
        }
    }
    return false;
}

static bool has_bound(lw_bounds bounds, const lw_affine *bound) {
    LW_EACH(other, bounds) {
        if (lw_affine_equal(other, bound)) {
            return true;
        }
    }
    return false;
}

/* Those bounds of a unit's axes that no loop of the body has a part in. */
static lw_bounds domain_of(const extraction *job, const lw_unit *unit) {
    lw_substitution with = lw_identity();
    lw_bounds domain = {0};
    for (uint32_t depth = job->kernel->host_depth; depth < unit->depth; depth++) {
        uint32_t axis = 0;
        bool is_axis = axis_of(job->kernel, unit->loops[depth], &axis);
        with.of[depth] =
            lw_affine_variable(is_axis ? lw_axis_slot(job->kernel, axis) : LW_FIRST_SLOT(depth));
        LW_EACH(bound, unit->loops[depth]->bounds) {
            lw_affine own = lw_substitute_affine(&with, bound);
            if (is_axis && lw_affine_slots(&own) >> LW_MOST_DEPTH == 0) {
                LW_PUSH(job->work, domain, own);
            }
        }
    }
    return domain;
}

static void find_domain(const extraction *job) {
    bool is_first = true;
    for (uint32_t number = 0; number < job->analysis->units.count; number++) {
        if (job->members->has[number]) {
            lw_bounds own = domain_of(job, &job->analysis->units.items[number]);
            lw_bounds shared = {0};
            LW_EACH(bound, own) {
                if (is_first || has_bound(job->kernel->domain, bound)) {
                    LW_PUSH(job->work, shared, *bound);
                }
            }
            job->kernel->domain = shared;
            is_first = false;
        }
    }
}

/* Whether a bound of the domain keeps the axis from going past `end`, in the direction of `sign`. */
static bool stops_at(const lw_kernel *kernel, uint32_t slot, int64_t end, int64_t sign) {
    lw_interval box[LW_SLOTS];
    lw_kernel_box(kernel, box);
    box[slot] = (lw_interval){end + sign, end + sign};
    bool stops = false;
    LW_EACH(bound, kernel->domain) {
        stops |= lw_affine_slots(bound) >> slot == 1 && bound->of[slot] * sign < 0 &&
                 lw_affine_range(bound, box).high < 0;
    }
    return stops;
}

/* A grid overhangs the axes' ranges, and later stages take it that no point of the domain does. */
static void close_domain(lw_work *work, lw_kernel *kernel) {
    for (uint32_t axis = 0; axis < kernel->axis_count; axis++) {
        uint32_t slot = lw_axis_slot(kernel, axis);
        lw_affine counter = lw_affine_variable(slot);
        for (int64_t sign = -1; sign <= 1; sign += 2) {
            int64_t end = sign < 0 ? kernel->axes[axis].range.low : kernel->axes[axis].range.high;
            if (!stops_at(kernel, slot, end, sign)) {
                LW_PUSH(work, kernel->domain,
                        lw_affine_add(lw_affine_constant(sign * end), -sign, &counter));
            }
        }
    }
}

static void copy_body(const extraction *job, lw_body from, const position *at, lw_body *to);

/* The bounds that the kernel's domain does not hold become a branch where the loop stood. */
static void copy_axis(const extraction *job, const lw_node *node, position at, uint32_t axis,
                      lw_body *to) {
    lw_expr *guard = NULL;
    at.with.of[node->loop->slot] = lw_affine_variable(lw_axis_slot(job->kernel, axis));
    LW_EACH(bound, node->loop->bounds) {
        lw_expr test = {LW_EXPR_HOLDS, LW_I32, .index = lw_substitute_affine(&at.with, bound)};
        if (!has_bound(job->kernel->domain, &test.index)) {
            lw_expr *own = lw_expr_create(job->work, test);
            guard = guard == NULL
                        ? own
                        : lw_expr_create(job->work, (lw_expr){LW_EXPR_BINARY, LW_I32, "&&",
                                                              .operands = {guard, own}});
        }
    }
    lw_node branch = {LW_NODE_BRANCH, node->line, .condition = guard};
    copy_body(job, node->body, &at, guard != NULL ? &branch.body : to);
    if (branch.body.count > 0) {
        LW_PUSH(job->work, *to, lw_node_create(job->work, branch));
    }
}

static lw_texts copy_names(lw_work *work, lw_texts names) {
    lw_texts copy = {0};
    LW_EACH(name, names) {
        LW_PUSH(work, copy, *name);
    }
    return copy;
}

static void copy_loop(const extraction *job, const lw_node *node, position at, lw_body *to) {
    /* Only a loop around no member can find the slots used up. */
    if (at.next_slot == LW_MOST_DEPTH) {
        return;
    }
    lw_loop *loop = LW_NEW(job->work, lw_loop, 1);
    *loop = *node->loop;
    loop->source = node->loop;
    loop->slot = at.next_slot++;
    loop->bounds = (lw_bounds){0};
    at.with.of[node->loop->slot] = lw_affine_variable(loop->slot);
    at.names = copy_names(job->work, at.names);
    loop->name = lw_take_name(job->work, &at.names, loop->name);
    LW_EACH(bound, node->loop->bounds) {
        LW_PUSH(job->work, loop->bounds, lw_substitute_affine(&at.with, bound));
    }
    lw_node copy = {LW_NODE_LOOP, node->line, .loop = loop};
    copy_body(job, node->body, &at, &copy.body);
    if (copy.body.count > 0) {
        LW_PUSH(job->work, job->kernel->names, loop->name);
        LW_PUSH(job->work, *to, lw_node_create(job->work, copy));
    }
}

static void copy_node(const extraction *job, const lw_node *node, position at, lw_body *to) {
    for (uint32_t number = 0; number < job->analysis->units.count; number++) {
        if (job->analysis->units.items[number].node == node && !job->members->has[number]) {
            return;
        }
    }
    uint32_t axis = 0;
    if (node->kind != LW_NODE_LOOP) {
        lw_node *copy = lw_substitute_node(job->work, &at.with, node);
        copy_body(job, node->body, &at, &copy->body);
        copy_body(job, node->otherwise, &at, &copy->otherwise);
        if (node->kind == LW_NODE_ASSIGN || copy->body.count + copy->otherwise.count > 0) {
            LW_PUSH(job->work, *to, copy);
        }
    } else if (node->loop->slot < job->kernel->host_depth) {
        copy_body(job, node->body, &at, to);
    } else if (axis_of(job->kernel, node->loop, &axis)) {
        copy_axis(job, node, at, axis, to);
    } else {
        copy_loop(job, node, at, to);
    }
}

static void copy_body(const extraction *job, lw_body from, const position *at, lw_body *to) {
    LW_EACH(node, from) {
        copy_node(job, *node, *at, to);
    }
}

void lw_extract_body(lw_work *work, const lw_analysis *analysis, const lw_members *members,
                     lw_kernel *kernel) {
    extraction job = {work, analysis, members, kernel};
    kernel->names = copy_names(work, analysis->function->names);
    for (uint32_t depth = 0; depth < kernel->host_depth; depth++) {
        LW_PUSH(work, kernel->names, kernel->host_loops[depth]->name);
    }
    for (uint32_t axis = 0; axis < kernel->axis_count; axis++) {
        kernel->axes[axis].name =
            lw_take_name(work, &kernel->names, kernel->axes[axis].loops.items[0]->name);
    }
    find_domain(&job);
    close_domain(work, kernel);
    position start = {lw_identity(), lw_inner_slot(kernel), copy_names(work, kernel->names)};
    copy_body(&job, analysis->function->body, &start, &kernel->body);
}
