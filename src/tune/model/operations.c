/* The arithmetic instructions of a statement, for one of a thread's points. */
#include "tune/model/model.h"
#include "tune/nest/names.h"

#include <string.h>

#define DIVISION_INSTRUCTIONS 10.0
#define FUNCTION_INSTRUCTIONS 20.0
/* Doubles issue at half the rate. */
#define DOUBLE_WEIGHT 2.0

static double own_operations(const lw_expr *expr) {
    if (expr->kind == LW_EXPR_REF || expr->kind == LW_EXPR_LITERAL ||
        expr->kind == LW_EXPR_PARAMETER || expr->kind == LW_EXPR_UNARY || lw_is_constant(expr)) {
        return 0;
    }
    if (lw_is_operator(expr, "/") || lw_is_operator(expr, "%")) {
        return DIVISION_INSTRUCTIONS;
    }
    if (expr->kind == LW_EXPR_CALL && !lw_is_listed(" abs fabs fma fmax fmin ", expr->text)) {
        return strcmp(expr->text, "sqrt") == 0 ? DIVISION_INSTRUCTIONS : FUNCTION_INSTRUCTIONS;
    }
    bool is_fused =
        (lw_is_operator(expr, "+") || lw_is_operator(expr, "-")) &&
        (lw_is_operator(expr->operands[0], "*") || lw_is_operator(expr->operands[1], "*"));
    return !is_fused;
}

static bool reads_private(const lw_kernel *kernel, const lw_expr *expr) {
    bool found = expr->ref != NULL && lw_is_private(kernel, expr->ref->column);
    for (uint32_t index = 0; !found && index < expr->operand_count; index++) {
        found = reads_private(kernel, expr->operands[index]);
    }
    return found;
}

/* The compiler reuses what an earlier point or turn of the thread has computed, as `alpha * A[i][k]`. */
static bool is_computed_before(const lw_code *code, const lw_expr *expr, lw_copy copy) {
    uint32_t repeats = (uint32_t)(copy.row > 0) << code->row_slot |
                       (uint32_t)(copy.item > 0) << code->item_slot |
                       (uint32_t)(copy.turn > 0) << copy.turn_slot;
    return (repeats & ~lw_expr_slots(expr)) != 0 && !reads_private(code->kernel, expr);
}

double lw_operations_of(const lw_code *code, const lw_expr *expr, lw_copy copy) {
    if (expr->operand_count == 0 || is_computed_before(code, expr, copy)) {
        return 0;
    }
    double count = own_operations(expr) * (expr->type == LW_F64 ? DOUBLE_WEIGHT : 1);
    for (uint32_t index = 0; index < expr->operand_count; index++) {
        count += lw_operations_of(code, expr->operands[index], copy);
    }
    return count;
}
