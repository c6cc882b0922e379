/* The arithmetic instructions of a statement, for one of a thread's points. */
#include "tune/model/model.h"
#include "tune/nest/names.h"

#include <string.h>

#define DIVISION_INSTRUCTIONS 9.0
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
    lw_operations operations;
    uint32_t slots; /* that the value depends on */
} effort;

/* The compiler reuses what does not depend on one of the repeated slots, as `alpha * A[i][k]`. */
static effort effort_of(const lw_kernel *kernel, const lw_expr *expr, uint32_t repeats) {
    if (expr->operand_count == 0) {
        bool is_own = expr->ref != NULL && lw_is_private(kernel, expr->ref->column);
        return (effort){{0, 0}, is_own ? UINT32_MAX : lw_expr_slots(expr)};
    }
    double own = own_operations(expr);
    double weight = expr->type == LW_F64 ? DOUBLE_WEIGHT : 1;
    effort all = {{own * weight, own > 1 ? own * weight : 0}, 0};
    for (uint32_t index = 0; index < expr->operand_count; index++) {
        effort operand = effort_of(kernel, expr->operands[index], repeats);
        all.operations.all += operand.operations.all;
        all.operations.serial += operand.operations.serial;
        all.slots |= operand.slots;
    }
    return (repeats & ~all.slots) == 0 ? all : (effort){{0, 0}, all.slots};
}

lw_operations lw_operations_of(const lw_code *code, const lw_expr *expr, lw_copy copy) {
    return effort_of(code->kernel, expr, lw_repeated_slots(code, copy)).operations;
}
