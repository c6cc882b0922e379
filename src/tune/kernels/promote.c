/* An element that a loop updates in every turn, as C[i][j] in a product, is kept in a scalar. */
#include "tune/kernels/kernel.h"
#include "tune/nest/names.h"

/* k < j and j < i show that row k is not row i, which is what LU needs. */
#define MOST_LINKS 2U

typedef struct promotion {
    lw_work *work;
    lw_kernel *kernel;
    const lw_scope *scope; /* of the body at hand */
    uint32_t free_slot;    /* the first that its own loops have */
} promotion;

static void add_bounds(lw_work *work, lw_bounds *all, lw_bounds more) {
    LW_EACH(bound, more) {
        LW_PUSH(work, *all, *bound);
    }
}

static lw_bounds bounds_around(const promotion *job, const lw_scope *scope) {
    lw_bounds all = {0};
    add_bounds(job->work, &all, job->kernel->domain);
    for (uint32_t slot = 0; slot < job->kernel->host_depth; slot++) {
        add_bounds(job->work, &all, job->kernel->host_loops[slot]->bounds);
    }
    for (; scope != NULL; scope = scope->outer) {
        add_bounds(job->work, &all, scope->loop != NULL ? scope->loop->bounds : (lw_bounds){0});
    }
    return all;
}

/* Whether a sum of at most `links` bounds shows that `value` >= 0. */
static bool is_implied(lw_bounds bounds, lw_affine value, uint32_t links) {
    if (lw_affine_slots(&value) == 0) {
        return value.constant >= 0;
    }
    bool is_shown = false;
    for (uint32_t index = 0; !is_shown && links > 0 && index < bounds.count; index++) {
        is_shown = is_implied(bounds, lw_affine_add(value, -1, &bounds.items[index]), links - 1);
    }
    return is_shown;
}

static bool is_apart(const promotion *job, const lw_use *use, const lw_ref *ref) {
    lw_work_mark mark = lw_mark_work(job->work);
    lw_bounds bounds = bounds_around(job, use->scope);
    bool is_shown = false;
    for (uint32_t dimension = 0; dimension < ref->column->array->rank; dimension++) {
        lw_affine gap =
            lw_affine_add(use->ref->subscripts[dimension], -1, &ref->subscripts[dimension]);
        lw_affine above = lw_affine_plus(gap, -1);
        lw_affine below = lw_affine_plus(lw_affine_scaled(&gap, -1), -1);
        is_shown |=
            use->ref->computed[dimension] == NULL &&
            (is_implied(bounds, above, MOST_LINKS) || is_implied(bounds, below, MOST_LINKS));
    }
    lw_rewind_work(job->work, mark);
    return is_shown;
}

/* The use happens whenever the body runs. */
static bool is_certain(const promotion *job, const lw_use *use) {
    lw_interval box[LW_SLOTS];
    lw_kernel_box(job->kernel, box);
    lw_scope_box(use->scope, box);
    for (const lw_scope *scope = use->scope; scope != job->scope; scope = scope->outer) {
        if (scope->loop == NULL || scope->loop->bounds.count != 2) {
            return false;
        }
        const lw_affine *bounds = scope->loop->bounds.items;
        lw_affine room = lw_affine_add(bounds[1], -bounds[1].of[scope->loop->slot], &bounds[0]);
        if (lw_affine_range(&room, box).low < 0) {
            return false;
        }
    }
    return true;
}

/* Some subscript tells the axis's points apart, and all of the kernel's uses agree on it. */
static bool owns_along(const lw_kernel *kernel, lw_uses uses, const lw_ref *ref, uint32_t axis) {
    bool owns = false;
    for (uint32_t dimension = 0; !owns && dimension < ref->column->array->rank; dimension++) {
        const lw_affine *subscript = &ref->subscripts[dimension];
        owns = lw_affine_slots(subscript) >> kernel->host_depth == 1U << axis;
        LW_EACH(use, uses) {
            owns &= use->ref->column != ref->column ||
                    lw_affine_equal(&use->ref->subscripts[dimension], subscript);
        }
    }
    return owns;
}

/* Then it is harmless to load the element and store it back, even where the source does neither. */
static bool is_owned(const promotion *job, const lw_ref *ref) {
    const lw_array *array = ref->column->array;
    lw_interval box[LW_SLOTS];
    lw_kernel_box(job->kernel, box);
    lw_scope_box(job->scope, box);
    lw_affine index = lw_ref_flattened(ref);
    bool owns = array->is_sized && lw_affine_range(&index, box).high < array->elements;
    for (uint32_t dimension = 0; dimension < array->rank; dimension++) {
        lw_interval range = lw_affine_range(&ref->subscripts[dimension], box);
        owns &= range.low >= 0 && range.high < array->extents[dimension];
    }
    for (uint32_t axis = 0; axis < job->kernel->axis_count; axis++) {
        owns &= owns_along(job->kernel, job->kernel->uses, ref, axis);
    }
    return owns;
}

static bool can_promote(const promotion *job, lw_uses uses, const lw_ref *ref) {
    if (lw_is_private(job->kernel, ref->column) || lw_ref_slots(ref) >> job->free_slot != 0) {
        return false;
    }
    bool is_repeated = false;
    bool is_written = false;
    LW_EACH(use, uses) {
        if (lw_refs_equal(use->ref, ref)) {
            is_repeated |= use->top->kind == LW_NODE_LOOP;
            is_written |= use->is_write && is_certain(job, use);
        } else if (use->ref->column == ref->column && !is_apart(job, use, ref)) {
            return false;
        }
    }
    return is_repeated && (is_written || is_owned(job, ref));
}

static lw_ref replace(const promotion *job, lw_uses uses, const lw_ref *element) {
    lw_work *work = job->work;
    const lw_column *column = element->column;
    const char *name =
        lw_take_name(work, &job->kernel->names, lw_text(work, "%s_value", column->name));
    lw_ref scalar = {lw_scalar_create(work, name, name, column->type, LW_MOST_DEPTH + 1),
                     .line = element->line};
    LW_EACH(use, uses) {
        if (lw_refs_equal(use->ref, element)) {
            *use->ref = scalar;
        }
    }
    return scalar;
}

/* Returns the body between the loads and the stores of what could be promoted across all of it. */
static lw_body promote_across(const promotion *job, lw_body body) {
    lw_work *work = job->work;
    lw_uses uses = lw_uses_of(work, body, job->scope);
    lw_body result = {0};
    lw_body stores = {0};
    LW_EACH(use, uses) {
        if (use->is_write && can_promote(job, uses, use->ref)) {
            lw_ref element = *use->ref;
            lw_ref scalar = replace(job, uses, &element);
            if (lw_flow_of(body, scalar.column) != LW_FLOW_KILLS) {
                LW_PUSH(work, result, lw_assignment(work, scalar, lw_expr_of_ref(work, element)));
            }
            LW_PUSH(work, stores, lw_assignment(work, element, lw_expr_of_ref(work, scalar)));
        }
    }
    LW_EACH(node, body) {
        LW_PUSH(work, result, *node);
    }
    LW_EACH(node, stores) {
        LW_PUSH(work, result, *node);
    }
    return result;
}

static lw_body promote(promotion job, lw_body body) {
    lw_body result = {0};
    body = promote_across(&job, body);
    LW_EACH(member, body) {
        lw_body own = promote_across(&job, lw_body_of(member));
        LW_EACH(node, own) {
            LW_PUSH(job.work, result, *node);
        }
        lw_node *node = *member;
        promotion inner = job;
        inner.free_slot += node->kind == LW_NODE_LOOP;
        inner.scope =
            lw_scope_create(job.work, (lw_scope){job.scope, node->loop, node->condition, true});
        node->body = promote(inner, node->body);
        inner.scope =
            lw_scope_create(job.work, (lw_scope){job.scope, NULL, node->condition, false});
        node->otherwise = promote(inner, node->otherwise);
    }
    return result;
}

void lw_promote_elements(lw_work *work, lw_kernel *kernel) {
    /* Ownership is judged on the references as they were. */
    kernel->uses = lw_uses_of(work, kernel->body, NULL);
    LW_EACH(use, kernel->uses) {
        use->ref = lw_expr_of_ref(work, *use->ref)->ref;
    }
    kernel->body = promote((promotion){work, kernel, NULL, lw_inner_slot(kernel)}, kernel->body);
}
