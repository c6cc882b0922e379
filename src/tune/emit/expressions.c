/* Expressions, and the places of their elements. */
#include "tune/emit/printer.h"

#include <inttypes.h>
#include <string.h>

/* How tightly an operator binds. Below a sum, each has a level of its own and so gets parentheses. */
enum {
    CHOICE = 1,
    LOGIC,
    BITS,
    COMPARISON,
    SUM,
    PRODUCT,
    PREFIX,
    ATOM
};

static const char *operand_text(const lw_printer *printer, const lw_expr *expr, int least);

const char *lw_array_place_text(const lw_printer *printer, const lw_column *column,
                                const char *index) {
    const lw_code *code = printer->code;
    const lw_array *array = column->array;
    bool is_split = code->layouts->of[array->number].is_split;
    bool is_symbol = printer->language == LW_LANGUAGE_CUDA &&
                     code->choice.memories[array->number] == LW_MEMORY_CONSTANT;
    const char *name = is_split ? column->name : array->name;
    if (array->origin == LW_ORIGIN_TABLE || is_symbol) {
        name = lw_text(printer->work, "%s_table_%s",
                       array->origin == LW_ORIGIN_TABLE ? printer->prefix : printer->kernel_name,
                       name);
    }
    bool has_member = column->member != NULL && !is_split;
    return lw_text(printer->work, "%s[%s]%s%s", name, index, has_member ? "." : "",
                   has_member ? column->member : "");
}

const char *lw_tile_place_text(const lw_printer *printer, const lw_tile *tile,
                               const lw_affine *cell) {
    uint32_t number = 0;
    while (printer->code->tiles.items[number] != tile) {
        number++;
    }
    const char *text = printer->tile_names[number];
    uint32_t rank = tile->column->array->rank;
    for (uint32_t place = 0; place < rank; place++) {
        uint32_t dimension = tile->order[place];
        if (tile->sizes[dimension] > 1 || place + 1 == rank) {
            text = lw_text(printer->work, "%s[%s]", text,
                           tile->sizes[dimension] > 1 ? lw_affine_text(printer, cell[dimension])
                                                      : "0");
        }
    }
    return text;
}

const char *lw_private_text(const lw_printer *printer, const lw_column *scalar) {
    const lw_code *code = printer->code;
    lw_work *work = printer->work;
    if (printer->is_at_edge && !code->is_divided) {
        return scalar->name;
    }
    const char *row =
        printer->is_at_edge ? "[row]" : lw_text(work, "[%" PRId64 "]", printer->copy.row);
    const char *item =
        printer->is_at_edge ? "[item]" : lw_text(work, "[%" PRId64 "]", printer->copy.item);
    return lw_text(work, "%s%s%s", scalar->name, code->choice.rows > 1 ? row : "",
                   code->items > 1 ? item : "");
}

const char *lw_place_text(const lw_printer *printer, const lw_ref *ref) {
    const lw_array *array = ref->column->array;
    const lw_tile *tile = printer->code->locations[ref->number].tile;
    if (tile != NULL) {
        lw_affine cell[LW_MOST_RANK];
        for (uint32_t dimension = 0; dimension < array->rank; dimension++) {
            cell[dimension] = lw_affine_add(ref->subscripts[dimension], -1, &tile->base[dimension]);
        }
        return lw_tile_place_text(printer, tile, cell);
    }
    lw_storage storage = lw_storage_of(printer->code->layouts, array);
    lw_affine affine = lw_storage_index(&storage, array->rank, ref->subscripts);
    const char *index = NULL;
    for (uint32_t dimension = 0; dimension < array->rank; dimension++) {
        if (ref->computed[dimension] != NULL) {
            const char *term =
                operand_text(printer, ref->computed[dimension], array->rank > 1 ? PRODUCT : SUM);
            index = lw_joined(printer->work, index, " + ",
                              storage.strides[dimension] == 1
                                  ? term
                                  : lw_text(printer->work, "%s * %" PRId64 "L", term,
                                            storage.strides[dimension]));
        }
    }
    if (index == NULL || affine.constant != 0 || lw_affine_slots(&affine) != 0) {
        index = lw_joined(printer->work, index, " + ", lw_affine_text(printer, affine));
    }
    return lw_array_place_text(printer, ref->column, index);
}

const char *lw_ref_text(const lw_printer *printer, const lw_ref *ref) {
    if (lw_is_private(printer->code->kernel, ref->column)) {
        return lw_private_text(printer, ref->column);
    }
    const lw_element *element =
        printer->run != NULL && lw_ref_is_affine(ref)
            ? lw_element_for(printer->code, printer->run, ref, printer->copy)
            : NULL;
    return element != NULL && element->name != NULL ? element->name : lw_place_text(printer, ref);
}

const char *lw_vector_place_text(const lw_printer *printer, const char *place, lw_type type,
                                 uint32_t width, lw_memory memory, bool is_read) {
    const char *space = printer->language == LW_LANGUAGE_CUDA ? ""
                        : memory == LW_MEMORY_SHARED          ? "__local "
                                                              : "__global ";
    return width == 1 ? place
                      : lw_text(printer->work, "*(%s%s%s *)&%s", space, is_read ? "const " : "",
                                lw_vector_text(printer, type, width), place);
}

static int level_of(const lw_expr *expr) {
    return strchr("*/%", *expr->text) != NULL                         ? PRODUCT
           : strchr("+-", *expr->text) != NULL                        ? SUM
           : lw_is_operator(expr, "&&") || lw_is_operator(expr, "||") ? LOGIC
           : strchr("&|^", *expr->text) != NULL || lw_is_operator(expr, "<<") ||
                   lw_is_operator(expr, ">>")
               ? BITS
               : COMPARISON;
}

static const char *index_text(const lw_printer *printer, const lw_expr *expr, int *level) {
    const char *text = lw_affine_text(printer, expr->index);
    *level = strchr(text, ' ') != NULL ? SUM : *text == '-' ? PREFIX : ATOM;
    if (expr->type <= LW_I32) {
        return text;
    }
    bool is_sum = *level == SUM;
    *level = PREFIX;
    return lw_text(printer->work, is_sum ? "(%s)(%s)" : "(%s)%s",
                   lw_type_text(printer->language, expr->type), text);
}

/* OpenCL's abs is unsigned, and its functions are overloaded in place of C's suffix. */
static const char *call_text(const lw_printer *printer, const lw_expr *call, int *level) {
    const char *type = lw_type_text(printer->language, call->type);
    const char *arguments = NULL;
    for (uint32_t index = 0; index < call->operand_count; index++) {
        arguments =
            lw_joined(printer->work, arguments, ", ", lw_expr_text(printer, call->operands[index]));
    }
    bool has_suffix = call->type == LW_F32 && printer->language == LW_LANGUAGE_CUDA;
    *level = lw_is_real(call->type) ? ATOM : PREFIX;
    return lw_is_real(call->type)
               ? lw_text(printer->work, "%s%s(%s)", call->text, has_suffix ? "f" : "", arguments)
               : lw_text(printer->work, "(%s)abs(%s)", type, arguments);
}

static const char *text_of(const lw_printer *printer, const lw_expr *expr, int *level) {
    lw_work *work = printer->work;
    lw_expr *const *operands = expr->operands;
    lw_affine bound = expr->index;
    switch (expr->kind) {
    case LW_EXPR_INDEX:
        return index_text(printer, expr, level);
    case LW_EXPR_HOLDS:
        *level = COMPARISON;
        return lw_bounds_text(printer, (lw_bounds){&bound, 1});
    case LW_EXPR_REF:
        return lw_ref_text(printer, expr->ref);
    case LW_EXPR_UNARY:
        *level = PREFIX;
        return lw_text(work, "%s%s", expr->text, operand_text(printer, operands[0], ATOM));
    case LW_EXPR_BINARY: {
        *level = level_of(expr);
        int least = *level == LOGIC ? COMPARISON : *level == BITS ? PREFIX : *level + 1;
        bool chains = *level >= SUM || (*level == LOGIC && lw_is_operator(operands[0], expr->text));
        return lw_text(work, "%s %s %s",
                       operand_text(printer, operands[0], chains ? *level : least), expr->text,
                       operand_text(printer, operands[1], least));
    }
    case LW_EXPR_CALL:
        return call_text(printer, expr, level);
    case LW_EXPR_CHOICE:
        /* OpenCL takes no real number for a condition. */
        *level = CHOICE;
        return lw_text(
            work, "%s%s ? %s : %s",
            operand_text(printer, operands[0], lw_is_real(operands[0]->type) ? SUM : LOGIC),
            lw_is_real(operands[0]->type) ? " != 0" : "", operand_text(printer, operands[1], SUM),
            operand_text(printer, operands[2], CHOICE));
    case LW_EXPR_CAST:
        *level = PREFIX;
        return lw_text(work, "(%s)%s", lw_type_text(printer->language, expr->type),
                       operand_text(printer, operands[0], PREFIX));
    default:
        *level = *expr->text == '-' ? PREFIX : ATOM;
        return expr->text;
    }
}

static const char *operand_text(const lw_printer *printer, const lw_expr *expr, int least) {
    int level = ATOM;
    const char *text = text_of(printer, expr, &level);
    return level >= least ? text : lw_text(printer->work, "(%s)", text);
}

const char *lw_expr_text(const lw_printer *printer, const lw_expr *expr) {
    return operand_text(printer, expr, CHOICE);
}

const char *lw_assignment_text(const lw_printer *printer, const char *target, const lw_node *node) {
    const lw_expr *value = node->value;
    const lw_ref *first = value->kind == LW_EXPR_BINARY ? value->operands[0]->ref : NULL;
    if (first != NULL && level_of(value) >= SUM && lw_refs_equal(first, node->target)) {
        return lw_text(printer->work, "%s %s= %s;", target, value->text,
                       lw_expr_text(printer, value->operands[1]));
    }
    return lw_text(printer->work, "%s = %s;", target, lw_expr_text(printer, value));
}
