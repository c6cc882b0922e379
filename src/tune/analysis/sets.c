#include "tune/analysis/sets.h"

#include <isl/local_space.h>
#include <isl/space.h>
#include <isl/val.h>
#include <string.h>

isl_aff *lw_aff_on(isl_set *set, const lw_affine *affine) {
    isl_ctx *isl = isl_set_get_ctx(set);
    isl_aff *aff = isl_aff_zero_on_domain(isl_local_space_from_space(isl_set_get_space(set)));
    for (int slot = 0; slot < isl_set_dim(set, isl_dim_set); slot++) {
        aff = isl_aff_set_coefficient_val(aff, isl_dim_in, slot,
                                          isl_val_int_from_si(isl, affine->of[slot]));
    }
    return aff != NULL ? isl_aff_set_constant_val(aff, isl_val_int_from_si(isl, affine->constant))
                       : NULL;
}

static isl_set *where_bound(__isl_take isl_set *set, lw_affine bound, bool holds) {
    bound = holds ? bound : lw_affine_plus(lw_affine_scaled(&bound, -1), -1);
    return isl_set_intersect(set,
                             isl_pw_aff_nonneg_set(isl_pw_aff_from_aff(lw_aff_on(set, &bound))));
}

static isl_set *where_zero(__isl_take isl_set *set, const lw_affine *value, bool is_zero) {
    isl_pw_aff *function = isl_pw_aff_from_aff(lw_aff_on(set, value));
    return isl_set_intersect(set, is_zero ? isl_pw_aff_zero_set(function)
                                          : isl_pw_aff_non_zero_set(function));
}

static bool is_affine(const lw_expr *expr) {
    return expr->kind == LW_EXPR_INDEX && !expr->may_wrap;
}

static isl_set *where(__isl_take isl_set *set, const lw_expr *test, bool holds, bool *is_exact) {
    lw_expr *const *operands = test->operands;
    lw_affine bound;
    if (test->kind == LW_EXPR_UNARY && strcmp(test->text, "!") == 0) {
        return where(set, operands[0], !holds, is_exact);
    }
    if (lw_is_operator(test, holds ? "&&" : "||")) {
        return where(where(set, operands[0], holds, is_exact), operands[1], holds, is_exact);
    }
    if (lw_is_operator(test, holds ? "||" : "&&")) {
        isl_set *first = where(isl_set_copy(set), operands[0], holds, is_exact);
        return isl_set_coalesce(isl_set_union(first, where(set, operands[1], holds, is_exact)));
    }
    if (lw_comparison_bound(test, &bound)) {
        return where_bound(set, bound, holds);
    }
    if ((lw_is_operator(test, "==") || lw_is_operator(test, "!=")) && is_affine(operands[0]) &&
        is_affine(operands[1])) {
        bound = lw_affine_add(operands[0]->index, -1, &operands[1]->index);
        return where_zero(set, &bound, lw_is_operator(test, "==") == holds);
    }
    if (is_affine(test)) {
        return where_zero(set, &test->index, !holds);
    }
    *is_exact = false;
    return set;
}

isl_set *lw_set_of_scope(isl_ctx *isl, const lw_scope *scope, bool *is_exact) {
    lw_interval box[LW_SLOTS];
    isl_set *set = isl_set_universe(isl_space_set_alloc(isl, 0, lw_scope_box(scope, box)));
    for (; scope != NULL; scope = scope->outer) {
        if (scope->loop == NULL) {
            set = where(set, scope->condition, scope->holds, is_exact);
            continue;
        }
        LW_EACH(bound, scope->loop->bounds) {
            set = where_bound(set, *bound, true);
        }
    }
    return set;
}

void lw_check_isl(lw_work *work, isl_ctx *isl, uint32_t line) {
    if (isl_ctx_last_error(isl) != isl_error_none) {
        lw_refuse(work, line, "the function is too intricate to analyse; tune its nests apart");
    }
}
