/* Building expressions, folded where C's arithmetic agrees with that of whole numbers. */
#include "tune/reader/reader.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

/* No term of a folded value is larger, so that addresses made of them cannot overflow. */
#define LARGEST_TERM (INT64_C(1) << 44)

static bool fits(lw_interval values, lw_type type) {
    int64_t half = INT64_C(1) << lw_least(8 * (int64_t)lw_type_bytes(type) - 1, 60);
    return type % 2 == 0 ? values.low >= -half && values.high < half
                         : values.low >= 0 && values.high < 2 * half;
}

lw_expr *lw_index(lw_reader *reader, lw_type type, lw_affine index) {
    /* Signed arithmetic that overflows is undefined, and so taken not to happen. */
    bool may_wrap = type % 2 == 1 && !fits(lw_affine_range(&index, reader->box), type);
    return lw_expr_create(reader->work,
                          (lw_expr){LW_EXPR_INDEX, type, .index = index, .may_wrap = may_wrap});
}

static double largest_term(const lw_reader *reader, const lw_affine *index) {
    double largest = fabs((double)index->constant);
    for (uint32_t slot = 0; slot < reader->depth; slot++) {
        lw_interval range = reader->box[slot];
        largest = fmax(largest, fabs((double)index->of[slot]) *
                                    (double)lw_greatest(1, lw_greatest(-range.low, range.high)));
    }
    return largest;
}

static bool fold_constants(const char *text, int64_t left, int64_t right, int64_t *result) {
    bool is_shift = right >= 0 && right < 63;
    const struct {
        const char *text;
        bool is_defined;
        int64_t value;
    } results[] = {
        {"/", right != 0, right != 0 ? left / right : 0},
        {"%", right != 0, right != 0 ? left % right : 0},
        {">>", is_shift, is_shift ? left >> right : 0},
        {"&", true, left & right},
        {"|", true, left | right},
        {"^", true, left ^ right},
        {"<", true, left < right},
        {"<=", true, left <= right},
        {">", true, left > right},
        {">=", true, left >= right},
        {"==", true, left == right},
        {"!=", true, left != right},
        {"&&", true, left && right},
        {"||", true, left || right},
    };
    for (uint32_t index = 0; index < LW_LENGTH(results); index++) {
        if (strcmp(text, results[index].text) == 0) {
            *result = results[index].value;
            return results[index].is_defined;
        }
    }
    return false;
}

static bool fold(const lw_reader *reader, const char *text, const lw_expr *left,
                 const lw_expr *right, lw_affine *result) {
    if (left->kind != LW_EXPR_INDEX || right->kind != LW_EXPR_INDEX) {
        return false;
    }
    double sizes[] = {largest_term(reader, &left->index), largest_term(reader, &right->index)};
    if (strcmp(text, "+") == 0 || strcmp(text, "-") == 0) {
        *result = lw_affine_add(left->index, *text == '+' ? 1 : -1, &right->index);
        return sizes[0] + sizes[1] <= (double)LARGEST_TERM;
    }
    int64_t factor = right->index.constant;
    if (strcmp(text, "*") == 0 && (lw_is_constant(left) || lw_is_constant(right)) &&
        sizes[0] * sizes[1] <= (double)LARGEST_TERM) {
        *result = lw_is_constant(right) ? lw_affine_scaled(&left->index, factor)
                                        : lw_affine_scaled(&right->index, left->index.constant);
        return true;
    }
    if (strcmp(text, "<<") == 0 && lw_is_constant(right) && factor >= 0 && factor < 44 &&
        ldexp(sizes[0], (int)factor) <= (double)LARGEST_TERM) {
        *result = lw_affine_scaled(&left->index, INT64_C(1) << factor);
        return true;
    }
    *result = lw_affine_constant(0);
    return lw_is_constant(left) && lw_is_constant(right) &&
           fold_constants(text, left->index.constant, factor, &result->constant);
}

lw_expr *lw_binary(lw_reader *reader, lw_type type, const char *text, lw_expr *left,
                   lw_expr *right) {
    lw_affine folded;
    return fold(reader, text, left, right, &folded)
               ? lw_index(reader, type, folded)
               : lw_expr_create(reader->work,
                                (lw_expr){LW_EXPR_BINARY, type, text, .operands = {left, right}});
}

/* With the fewest digits that read back as the same number. */
static lw_expr *real_literal(lw_work *work, lw_type type, double value) {
    value = type == LW_F32 ? (double)(float)value : value;
    const char *text = isnan(value) ? "NAN" : value > 0 ? "INFINITY" : "-INFINITY";
    for (int digits = 6; isfinite(value); digits++) {
        text = lw_text(work, "%.*g", digits, value);
        if ((type == LW_F32 ? (double)strtof(text, NULL) : strtod(text, NULL)) == value) {
            text = lw_text(work, "%s%s%s", text, strpbrk(text, ".e") != NULL ? "" : ".0",
                           type == LW_F32 ? "f" : "");
            break;
        }
    }
    lw_expr *literal = lw_expr_create(work, (lw_expr){LW_EXPR_LITERAL, type, text, .real = value});
    return isfinite(value) || type == LW_F32
               ? literal
               : lw_expr_create(work, (lw_expr){LW_EXPR_CAST, type, .operands = {literal}});
}

lw_expr *lw_converted(lw_reader *reader, lw_expr *value, CXCursor where, CXType type) {
    lw_type wanted = lw_number_type(reader, where, type);
    if (type.kind == CXType_Bool) {
        value = lw_binary(reader, LW_I32, "!=", value, lw_index(reader, LW_I32, (lw_affine){0}));
    }
    if (value->type == wanted) {
        return value;
    }
    if (lw_is_real(wanted) && lw_is_constant(value)) {
        return real_literal(reader->work, wanted, (double)value->index.constant);
    }
    if (lw_is_real(wanted) && value->kind == LW_EXPR_LITERAL && lw_is_real(value->type)) {
        return real_literal(reader->work, wanted, value->real);
    }
    if (!lw_is_real(wanted) && value->kind == LW_EXPR_INDEX && !value->may_wrap &&
        ((wanted % 2 == 1 && wanted >= LW_U32) ||
         fits(lw_affine_range(&value->index, reader->box), wanted))) {
        return lw_index(reader, wanted, value->index);
    }
    return lw_expr_create(reader->work, (lw_expr){LW_EXPR_CAST, wanted, .operands = {value}});
}

lw_expr *lw_evaluated(lw_reader *reader, CXCursor cursor) {
    lw_type type = lw_number_type(reader, cursor, lw_type_of(cursor));
    CXEvalResult result = clang_Cursor_Evaluate(cursor);
    CXEvalResultKind kind = result != NULL ? clang_EvalResult_getKind(result) : CXEval_UnExposed;
    double real = kind == CXEval_Float ? clang_EvalResult_getAsDouble(result) : 0;
    int64_t whole = kind == CXEval_Int ? clang_EvalResult_getAsLongLong(result) : 0;
    clang_EvalResult_dispose(result);
    if (kind == CXEval_Float && lw_is_real(type)) {
        return real_literal(reader->work, type, real);
    }
    if (kind != CXEval_Int || lw_is_real(type)) {
        return NULL;
    }
    if (whole >= (type == LW_U64 ? 0 : -LARGEST_TERM) && whole <= LARGEST_TERM) {
        return lw_index(reader, type, lw_affine_constant(whole));
    }
    const char *text = lw_text(reader->work, "0x%" PRIx64 "UL", (uint64_t)whole);
    lw_expr *bits = lw_expr_create(reader->work, (lw_expr){LW_EXPR_LITERAL, LW_U64, .text = text});
    return lw_expr_create(reader->work, (lw_expr){LW_EXPR_CAST, type, .operands = {bits}});
}

const char *lw_literal_text(lw_work *work, const lw_expr *constant) {
    return constant->kind == LW_EXPR_INDEX  ? lw_text(work, "%" PRId64, constant->index.constant)
           : constant->kind == LW_EXPR_CAST ? constant->operands[0]->text
                                            : constant->text;
}
