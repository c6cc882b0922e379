/* Whether lanes may share the loops at the top of a kernel's body: each of those carries nothing but
   reductions into scalars. */
#include "tune/kernels/kernel.h"

static bool writes(const lw_kernel *kernel, const lw_node *member, bool privately) {
    bool found = false;
    LW_EACH(use, kernel->uses) {
        found |= use->top == member && use->is_write &&
                 lw_is_private(kernel, use->ref->column) == privately;
    }
    return found;
}

static bool follows_loops(const lw_kernel *kernel, uint32_t member) {
    while (member < kernel->body.count && kernel->body.items[member]->kind != LW_NODE_LOOP) {
        member++;
    }
    return member == kernel->body.count;
}

bool lw_is_leaders(const lw_kernel *kernel, uint32_t member) {
    const lw_node *node = kernel->body.items[member];
    return node->kind != LW_NODE_LOOP &&
           (follows_loops(kernel, member) || writes(kernel, node, false));
}

static bool is_carried(const lw_analysis *analysis, const lw_members *members, const lw_loop *loop,
                       const lw_column *column) {
    LW_EACH(dependence, analysis->dependences) {
        if (members->has[dependence->from] && members->has[dependence->to] &&
            dependence->source->ref->column == column &&
            lw_carrier(analysis, dependence) == loop->source) {
            return true;
        }
    }
    return false;
}

/* A scalar that the loop writes is either each turn's own, or a reduction. */
static bool admits_scalar(lw_work *work, lw_kernel *kernel, const lw_node *loop,
                          const lw_use *write, bool keeps_order) {
    const lw_column *scalar = write->ref->column;
    lw_fold fold = lw_fold_of(write->statement);
    bool is_inside = true;
    LW_EACH(use, kernel->uses) {
        if (use->ref->column == scalar && use->top != loop) {
            is_inside = false;
        } else if (use->ref->column == scalar &&
                   (lw_fold_of(use->statement) != fold || use->statement->target == NULL ||
                    use->statement->target->column != scalar)) {
            fold = LW_FOLD_NONE;
        }
    }
    if (is_inside && lw_flow_of(loop->body, scalar) != LW_FLOW_READS) {
        return true;
    }
    bool is_new = true;
    LW_EACH(known, kernel->reductions) {
        is_new &= known->loop != loop || known->scalar != scalar;
    }
    if (is_new) {
        LW_PUSH(work, kernel->reductions, {loop, scalar, fold});
    }
    bool rounds = lw_is_real(scalar->type) && (fold == LW_FOLD_SUM || fold == LW_FOLD_PRODUCT);
    return fold != LW_FOLD_NONE && !(keeps_order && rounds);
}

void lw_judge_spreading(lw_work *work, const lw_analysis *analysis, const lw_members *members,
                        bool keeps_order, lw_kernel *kernel) {
    bool can_spread = !follows_loops(kernel, 0);
    LW_EACH(use, kernel->uses) {
        if (use->is_write && use->top->kind == LW_NODE_LOOP) {
            can_spread &= lw_is_private(kernel, use->ref->column)
                              ? admits_scalar(work, kernel, use->top, use, keeps_order)
                              : !is_carried(analysis, members, use->top->loop, use->ref->column);
        }
    }
    /* The other lanes would miss a scalar that the leader alone has set. */
    for (uint32_t member = 0; !follows_loops(kernel, member); member++) {
        can_spread &=
            !lw_is_leaders(kernel, member) || !writes(kernel, kernel->body.items[member], true);
    }
    kernel->can_spread = can_spread;
}
