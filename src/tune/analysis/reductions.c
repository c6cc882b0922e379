#include "tune/analysis/reductions.h"

#include <string.h>

/* Without the conversions that only round. */
static const lw_expr *unrounded(const lw_expr *expr) {
    while (expr->kind == LW_EXPR_CAST && lw_is_real(expr->type) &&
           lw_is_real(expr->operands[0]->type)) {
        expr = expr->operands[0];
    }
    return expr;
}

static bool is_target(const lw_expr *expr, const lw_ref *target) {
    expr = unrounded(expr);
    return expr->ref != NULL && lw_refs_equal(expr->ref, target);
}

static bool mentions(const lw_expr *expr, const lw_ref *target) {
    bool found = is_target(expr, target);
    for (uint32_t index = 0; !found && index < expr->operand_count; index++) {
        found = mentions(expr->operands[index], target);
    }
    for (uint32_t dimension = 0; expr->ref != NULL && dimension < LW_MOST_RANK; dimension++) {
        found |= expr->ref->computed[dimension] != NULL &&
                 mentions(expr->ref->computed[dimension], target);
    }
    return found;
}

/* The target is one operand of a chain of `text`, or stands to the left of its `inverse`. */
static bool is_chain(const lw_expr *expr, const lw_ref *target, const char *text,
                     const char *inverse) {
    expr = unrounded(expr);
    bool commutes = (expr->kind == LW_EXPR_BINARY || expr->kind == LW_EXPR_CALL) &&
                    strcmp(expr->text, text) == 0;
    if (expr->kind == LW_EXPR_CALL && strcmp(expr->text, "fma") == 0 && *text == '+') {
        return !mentions(expr->operands[0], target) && !mentions(expr->operands[1], target) &&
               is_chain(expr->operands[2], target, text, inverse);
    }
    if (!commutes && !lw_is_operator(expr, inverse)) {
        return is_target(expr, target);
    }
    bool is_right = commutes && mentions(expr->operands[1], target);
    return !mentions(expr->operands[!is_right], target) &&
           is_chain(expr->operands[is_right], target, text, inverse);
}

/* `x > most ? x : most`. With the branches the other way round, a NaN would restart the search. */
static lw_fold fold_of_choice(const lw_expr *choice, const lw_ref *target) {
    const lw_expr *test = choice->operands[0];
    bool is_below = lw_is_operator(test, "<") || lw_is_operator(test, "<=");
    if (!is_below && !lw_is_operator(test, ">") && !lw_is_operator(test, ">=")) {
        return LW_FOLD_NONE;
    }
    bool keeps_if_true = is_target(choice->operands[1], target);
    bool target_is_left = is_target(test->operands[0], target);
    const lw_expr *rival = choice->operands[1 + keeps_if_true];
    if ((keeps_if_true && lw_is_real(choice->type)) || mentions(rival, target) ||
        !is_target(choice->operands[2 - keeps_if_true], target) ||
        !is_target(test->operands[!target_is_left], target) ||
        !lw_exprs_equal(test->operands[target_is_left], rival)) {
        return LW_FOLD_NONE;
    }
    return (is_below == target_is_left) != keeps_if_true ? LW_FOLD_GREATEST : LW_FOLD_LEAST;
}

lw_fold lw_fold_of(const lw_node *statement) {
    if (statement->kind != LW_NODE_ASSIGN) {
        return LW_FOLD_NONE;
    }
    const lw_ref *target = statement->target;
    const lw_expr *value = statement->value;
    return value->kind == LW_EXPR_CHOICE         ? fold_of_choice(value, target)
           : is_chain(value, target, "+", "-")   ? LW_FOLD_SUM
           : is_chain(value, target, "*", "")    ? LW_FOLD_PRODUCT
           : is_chain(value, target, "fmin", "") ? LW_FOLD_FMIN
           : is_chain(value, target, "fmax", "") ? LW_FOLD_FMAX
                                                 : LW_FOLD_NONE;
}
