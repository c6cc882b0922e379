#include "tune/nest/nest.h"

#include <string.h>

lw_expr *lw_expr_create(lw_work *work, lw_expr fields) {
    lw_expr *expr = LW_NEW(work, lw_expr, 1);
    *expr = fields;
    while (expr->operand_count < 3 && expr->operands[expr->operand_count] != NULL) {
        expr->operand_count++;
    }
    return expr;
}

lw_node *lw_node_create(lw_work *work, lw_node fields) {
    return memcpy(LW_NEW(work, lw_node, 1), &fields, sizeof fields);
}

static lw_ref *ref_create(lw_work *work, lw_ref fields) {
    return memcpy(LW_NEW(work, lw_ref, 1), &fields, sizeof fields);
}

lw_expr *lw_expr_of_ref(lw_work *work, lw_ref ref) {
    return lw_expr_create(work,
                          (lw_expr){LW_EXPR_REF, ref.column->type, .ref = ref_create(work, ref)});
}

lw_node *lw_assignment(lw_work *work, lw_ref target, lw_expr *value) {
    return lw_node_create(work, (lw_node){LW_NODE_ASSIGN, target.line,
                                          .target = ref_create(work, target), .value = value});
}

lw_column *lw_scalar_create(lw_work *work, const char *spelling, const char *name, lw_type type,
                            uint32_t scope_depth) {
    lw_array *array = LW_NEW(work, lw_array, 1);
    lw_column *column = LW_NEW(work, lw_column, 1);
    *array = (lw_array){.spelling = spelling,
                        .name = name,
                        .origin = LW_ORIGIN_LOCAL,
                        .elements = 1,
                        .is_sized = true,
                        .element_bytes = lw_type_bytes(type),
                        .scope_depth = scope_depth};
    *column = (lw_column){.array = array, .name = name, .type = type, .is_written = true};
    LW_PUSH(work, array->columns, column);
    return column;
}

void lw_array_add(lw_work *work, lw_function *function, lw_array *array) {
    if (function->arrays.count == LW_MOST_ARRAYS) {
        lw_refuse(work, array->line, "more than %u arrays and variables", LW_MOST_ARRAYS);
    }
    array->number = function->arrays.count;
    LW_PUSH(work, function->arrays, array);
}

bool lw_is_operator(const lw_expr *expr, const char *text) {
    return expr->kind == LW_EXPR_BINARY && strcmp(expr->text, text) == 0;
}

bool lw_is_constant(const lw_expr *expr) {
    return expr->kind == LW_EXPR_INDEX && !expr->may_wrap && lw_affine_slots(&expr->index) == 0;
}

bool lw_ref_is_affine(const lw_ref *ref) {
    for (uint32_t dimension = 0; dimension < LW_MOST_RANK; dimension++) {
        if (ref->computed[dimension] != NULL) {
            return false;
        }
    }
    return true;
}

bool lw_refs_equal(const lw_ref *left, const lw_ref *right) {
    bool equal = left->column == right->column;
    for (uint32_t dimension = 0; equal && dimension < left->column->array->rank; dimension++) {
        const lw_expr *one = left->computed[dimension];
        const lw_expr *other = right->computed[dimension];
        equal = one != NULL && other != NULL
                    ? lw_exprs_equal(one, other)
                    : one == other && lw_affine_equal(&left->subscripts[dimension],
                                                      &right->subscripts[dimension]);
    }
    return equal;
}

bool lw_exprs_equal(const lw_expr *left, const lw_expr *right) {
    bool equal = left->kind == right->kind && left->type == right->type &&
                 left->operand_count == right->operand_count &&
                 (left->text == NULL || strcmp(left->text, right->text) == 0) &&
                 lw_affine_equal(&left->index, &right->index) &&
                 (left->ref == NULL || lw_refs_equal(left->ref, right->ref));
    for (uint32_t index = 0; equal && index < left->operand_count; index++) {
        equal = lw_exprs_equal(left->operands[index], right->operands[index]);
    }
    return equal;
}

bool lw_array_is_written(const lw_array *array) {
    bool is_written = false;
    LW_EACH(column, array->columns) {
        is_written |= (*column)->is_written;
    }
    return is_written;
}

uint32_t lw_ref_slots(const lw_ref *ref) {
    uint32_t slots = 0;
    for (uint32_t dimension = 0; dimension < ref->column->array->rank; dimension++) {
        slots |= ref->computed[dimension] != NULL ? lw_expr_slots(ref->computed[dimension])
                                                  : lw_affine_slots(&ref->subscripts[dimension]);
    }
    return slots;
}

uint32_t lw_expr_slots(const lw_expr *expr) {
    uint32_t slots = expr->ref != NULL ? lw_ref_slots(expr->ref) : lw_affine_slots(&expr->index);
    for (uint32_t index = 0; index < expr->operand_count; index++) {
        slots |= lw_expr_slots(expr->operands[index]);
    }
    return slots;
}

uint32_t lw_bounds_slots(lw_bounds bounds) {
    uint32_t slots = 0;
    LW_EACH(bound, bounds) {
        slots |= lw_affine_slots(bound);
    }
    return slots;
}

lw_affine lw_ref_flattened(const lw_ref *ref) {
    const lw_array *array = ref->column->array;
    lw_affine index = ref->subscripts[0];
    for (uint32_t dimension = 1; dimension < array->rank; dimension++) {
        index = lw_affine_add(ref->subscripts[dimension], array->extents[dimension], &index);
    }
    return index;
}

bool lw_comparison_bound(const lw_expr *expr, lw_affine *bound) {
    bool is_below = lw_is_operator(expr, "<") || lw_is_operator(expr, "<=");
    if (!is_below && !lw_is_operator(expr, ">") && !lw_is_operator(expr, ">=")) {
        return false;
    }
    const lw_expr *low = expr->operands[!is_below];
    const lw_expr *high = expr->operands[is_below];
    *bound = lw_affine_plus(lw_affine_add(high->index, -1, &low->index), -(expr->text[1] == '\0'));
    return low->kind == LW_EXPR_INDEX && high->kind == LW_EXPR_INDEX && !low->may_wrap &&
           !high->may_wrap;
}
