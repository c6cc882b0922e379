/* A scalar that carries no value into a loop's turn, or out of it, becomes that turn's own. So one
   `sum` at the top of a function does not order the loops that reuse it. */
#include "tune/analysis/analysis.h"

#include "tune/nest/names.h"

typedef struct narrowing {
    lw_work *work;
    lw_function *function;
    lw_uses all;
} narrowing;

static uint32_t count_uses(lw_uses uses, const lw_column *scalar) {
    uint32_t count = 0;
    LW_EACH(use, uses) {
        count += use->ref->column == scalar;
    }
    return count;
}

static lw_column *give_to_loop(narrowing *job, lw_uses inside, lw_column *scalar, uint32_t depth) {
    if (count_uses(inside, scalar) == count_uses(job->all, scalar)) {
        scalar->array->scope_depth = depth;
        return scalar;
    }
    const char *name = lw_take_name(job->work, &job->function->names, scalar->array->name);
    lw_column *own =
        lw_scalar_create(job->work, scalar->array->spelling, name, scalar->type, depth);
    own->array->line = scalar->array->line;
    lw_array_add(job->work, job->function, own->array);
    LW_EACH(use, inside) {
        use->ref->column = use->ref->column == scalar ? own : use->ref->column;
    }
    return own;
}

/* `is_needed`: its value may be read after the body. */
static void narrow(narrowing *job, lw_body body, lw_column *scalar, bool is_needed) {
    for (uint32_t index = 0; index < body.count; index++) {
        const lw_node *node = body.items[index];
        lw_work_mark mark = lw_mark_work(job->work);
        uint32_t count =
            count_uses(lw_uses_of(job->work, lw_body_of(&body.items[index]), NULL), scalar);
        lw_rewind_work(job->work, mark);
        if (node->kind == LW_NODE_ASSIGN || count == 0) {
            continue;
        }
        lw_flow later =
            lw_flow_of((lw_body){body.items + index + 1, body.count - index - 1}, scalar);
        bool is_live = later == LW_FLOW_READS || (later == LW_FLOW_PASSES && is_needed);
        lw_column *inner = scalar;
        if (node->kind == LW_NODE_LOOP && node->loop->slot < scalar->array->scope_depth) {
            is_live = false;
        } else if (node->kind == LW_NODE_LOOP) {
            is_live |= lw_flow_of(node->body, scalar) == LW_FLOW_READS;
            inner = is_live ? scalar
                            : give_to_loop(job, lw_uses_of(job->work, node->body, NULL), scalar,
                                           node->loop->slot + 1);
        }
        narrow(job, node->body, inner, is_live);
        narrow(job, node->otherwise, inner, is_live);
    }
}

void lw_narrow_scalars(lw_work *work, lw_function *function) {
    narrowing job = {work, function, lw_uses_of(work, function->body, NULL)};
    for (uint32_t index = 0, declared = function->arrays.count; index < declared; index++) {
        const lw_array *array = function->arrays.items[index];
        if (array->rank == 0) {
            narrow(&job, function->body, array->columns.items[0], false);
        }
    }
}
