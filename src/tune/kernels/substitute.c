#include "tune/kernels/substitute.h"

lw_substitution lw_identity(void) {
    lw_substitution identity;
    for (uint32_t slot = 0; slot < LW_MOST_DEPTH; slot++) {
        identity.of[slot] = lw_affine_variable(slot);
    }
    return identity;
}

lw_affine lw_substitute_affine(const lw_substitution *with, const lw_affine *affine) {
    lw_affine result = lw_affine_constant(affine->constant);
    for (uint32_t slot = 0; slot < LW_MOST_DEPTH; slot++) {
        if (affine->of[slot] != 0) {
            result = lw_affine_add(result, affine->of[slot], &with->of[slot]);
        }
    }
    return result;
}

static lw_ref substitute_ref(lw_work *work, const lw_substitution *with, lw_ref ref) {
    for (uint32_t dimension = 0; dimension < ref.column->array->rank; dimension++) {
        ref.subscripts[dimension] = lw_substitute_affine(with, &ref.subscripts[dimension]);
        if (ref.computed[dimension] != NULL) {
            ref.computed[dimension] = lw_substitute_expr(work, with, ref.computed[dimension]);
        }
    }
    return ref;
}

lw_expr *lw_substitute_expr(lw_work *work, const lw_substitution *with, const lw_expr *expr) {
    if (expr->ref != NULL) {
        return lw_expr_of_ref(work, substitute_ref(work, with, *expr->ref));
    }
    lw_expr copy = *expr;
    copy.index = lw_substitute_affine(with, &expr->index);
    for (uint32_t index = 0; index < expr->operand_count; index++) {
        copy.operands[index] = lw_substitute_expr(work, with, expr->operands[index]);
    }
    return lw_expr_create(work, copy);
}

lw_node *lw_substitute_node(lw_work *work, const lw_substitution *with, const lw_node *node) {
    if (node->kind == LW_NODE_ASSIGN) {
        return lw_assignment(work, substitute_ref(work, with, *node->target),
                             lw_substitute_expr(work, with, node->value));
    }
    return lw_node_create(work,
                          (lw_node){LW_NODE_BRANCH, node->line,
                                    .condition = lw_substitute_expr(work, with, node->condition)});
}
