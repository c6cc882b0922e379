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

typedef struct effort {
    double operations;
    uint32_t slots; /* that the value depends on */
} effort;

/* `repeats` has the slots along which an earlier point or turn of the thread lies. The compiler reuses
   what does not depend on one of those, as `alpha * A[i][k]`. */
static effort effort_of(const lw_kernel *kernel, const lw_expr *expr, uint32_t repeats) {
    if (expr->operand_count == 0) {
        bool is_own = expr->ref != NULL && lw_is_private(kernel, expr->ref->column);
        return (effort){0, is_own ? UINT32_MAX : lw_expr_slots(expr)};
    }
    effort all = {own_operations(expr) * (expr->type == LW_F64 ? DOUBLE_WEIGHT : 1), 0};
    for (uint32_t index = 0; index < expr->operand_count; index++) {
        effort operand = effort_of(kernel, expr->operands[index], repeats);
        all.operations += operand.operations;
        all.slots |= operand.slots;
    }
    all.operations *= (repeats & ~all.slots) == 0;
    return all;
}

double lw_operations_of(const lw_code *code, const lw_expr *expr, lw_copy copy) {
    uint32_t repeats = (uint32_t)(copy.row > 0) << code->row_slot |
                       (uint32_t)(copy.item > 0) << code->item_slot |
                       (uint32_t)(copy.turn > 0) << copy.turn_slot;
    return effort_of(code->kernel, expr, repeats).operations;
}
