/* Expressions without side effects. */
#include "tune/nest/names.h"
#include "tune/reader/reader.h"

#include <string.h>

/* Those that C, CUDA and OpenCL all have. */
static const char FUNCTIONS[] =
    " acos acosh asin asinh atan atan2 atanh cbrt ceil copysign cos cosh erf erfc exp exp2 expm1"
    " fabs floor fma fmax fmin fmod hypot log log10 log1p log2 pow rint round sin sinh sqrt tan"
    " tanh trunc ";

void lw_refuse_unknown(lw_reader *reader, CXCursor where, const char *what) {
    if (reader->unknown_size != NULL) {
        lw_refuse(reader->work, lw_line(where), "'%s' has no value; give its size with -D %s=VALUE",
                  reader->unknown_size, reader->unknown_size);
    }
    lw_refuse(reader->work, lw_line(where), "%s", what);
}

static lw_expr *read_name(lw_reader *reader, CXCursor cursor) {
    const char *spelling = lw_spelling(reader, cursor);
    const lw_variable *variable = lw_named_variable(reader, cursor);
    if (variable != NULL && variable->value != NULL) {
        if (variable->value->kind == LW_EXPR_PARAMETER && !lw_is_real(variable->value->type)) {
            reader->unknown_size = variable->is_parameter ? spelling : variable->unknown_size;
        }
        return variable->value;
    }
    if (variable != NULL && variable->latest != NULL) {
        return variable->latest;
    }
    if (variable != NULL && variable->is_counter) {
        lw_unsupported(
            reader, cursor,
            lw_text(reader->work, "reading '%s' outside the loop that it counts", spelling));
    }
    if (variable != NULL && variable->place.array != NULL) {
        if (variable->unknown_size != NULL) {
            reader->unknown_size = variable->unknown_size;
        }
        return lw_expr_of_ref(reader->work, lw_read_ref(reader, cursor));
    }
    lw_expr *constant = lw_evaluated(reader, cursor);
    if (constant == NULL) {
        lw_refuse(reader->work, lw_line(cursor),
                  "the global variable '%s' is not supported; pass it as a parameter", spelling);
    }
    return constant;
}

static lw_expr *read_unary(lw_reader *reader, CXCursor cursor, lw_type type) {
    enum CXUnaryOperatorKind kind = clang_getCursorUnaryOperatorKind(cursor);
    const char *text = lw_string(reader->work, clang_getUnaryOperatorKindSpelling(kind));
    if (kind == CXUnaryOperator_Deref) {
        return lw_expr_of_ref(reader->work, lw_read_ref(reader, cursor));
    }
    if (kind < CXUnaryOperator_Plus || kind > CXUnaryOperator_LNot) {
        lw_unsupported(reader, cursor, lw_text(reader->work, "'%s' inside an expression", text));
    }
    lw_expr *operand = lw_read_expr(reader, lw_operand(reader, cursor));
    if (kind == CXUnaryOperator_Minus && operand->kind == LW_EXPR_INDEX) {
        return lw_index(reader, type, lw_affine_scaled(&operand->index, -1));
    }
    return kind == CXUnaryOperator_Plus
               ? operand
               : lw_expr_create(reader->work,
                                (lw_expr){LW_EXPR_UNARY, type, text, .operands = {operand}});
}

static lw_expr *read_binary(lw_reader *reader, CXCursor cursor, lw_type type) {
    enum CXBinaryOperatorKind kind = clang_getCursorBinaryOperatorKind(cursor);
    const char *text = lw_string(reader->work, clang_getBinaryOperatorKindSpelling(kind));
    if (kind >= CXBinaryOperator_Assign) {
        lw_unsupported(reader, cursor, lw_text(reader->work, "'%s' inside an expression", text));
    }
    lw_cursors operands = lw_children(reader->work, cursor);
    lw_expr *left = lw_read_expr(reader, operands.items[0]);
    return lw_binary(reader, type, text, left, lw_read_expr(reader, operands.items[1]));
}

static lw_expr *read_choice(lw_reader *reader, CXCursor cursor, lw_type type) {
    lw_cursors operands = lw_children(reader->work, cursor);
    lw_expr choice = {LW_EXPR_CHOICE, type, .operands = {lw_read_expr(reader, operands.items[0])}};
    if (lw_is_constant(choice.operands[0])) {
        return lw_read_expr(reader, operands.items[choice.operands[0]->index.constant ? 1 : 2]);
    }
    choice.operands[1] = lw_read_expr(reader, operands.items[1]);
    choice.operands[2] = lw_read_expr(reader, operands.items[2]);
    return lw_expr_create(reader->work, choice);
}

/* The call gets the function's name for double, whatever its type. */
static lw_expr *read_call(lw_reader *reader, CXCursor cursor, lw_type type) {
    const char *spelling = lw_spelling(reader, cursor);
    int length = (int)strlen(spelling);
    bool is_single = type == LW_F32 && length > 0 && spelling[length - 1] == 'f';
    lw_expr call = {LW_EXPR_CALL, type,
                    .text = lw_text(reader->work, "%.*s", length - is_single, spelling)};
    bool is_known = lw_is_real(type) ? lw_is_listed(FUNCTIONS, call.text)
                                     : lw_is_listed(" abs labs llabs ", spelling);
    int count = clang_Cursor_getNumArguments(cursor);
    if (!is_known && strncmp(spelling, "__builtin_", strlen("__builtin_")) == 0) {
        lw_expr *constant = lw_evaluated(reader, cursor);
        if (constant != NULL) {
            return constant;
        }
    }
    if (!is_known || count < 1 || count > 3 ||
        !clang_Cursor_isNull(clang_getCursorDefinition(clang_getCursorReferenced(cursor)))) {
        lw_refuse(
            reader->work, lw_line(cursor),
            "a call of '%s' is not supported; only abs and the common functions of <math.h> are",
            spelling);
    }
    call.text = lw_is_real(type) ? call.text : "abs";
    for (int index = 0; index < count; index++) {
        call.operands[index] =
            lw_read_expr(reader, clang_Cursor_getArgument(cursor, (unsigned)index));
    }
    return lw_expr_create(reader->work, call);
}

static lw_expr *read_kind(lw_reader *reader, CXCursor cursor) {
    lw_type type = lw_number_type(reader, cursor, lw_type_of(cursor));
    lw_expr *constant = NULL;
    switch (cursor.kind) {
    case CXCursor_UnexposedExpr:
        if (lw_children(reader->work, cursor).count != 1) {
            break;
        }
        /* fall through */
    case CXCursor_CStyleCastExpr:
        return lw_converted(reader, lw_read_expr(reader, lw_operand(reader, cursor)), cursor,
                            lw_type_of(cursor));
    case CXCursor_ParenExpr:
        return lw_read_expr(reader, lw_operand(reader, cursor));
    case CXCursor_DeclRefExpr:
        return read_name(reader, cursor);
    case CXCursor_ArraySubscriptExpr:
    case CXCursor_MemberRefExpr:
        return lw_expr_of_ref(reader->work, lw_read_ref(reader, cursor));
    case CXCursor_UnaryOperator:
        return read_unary(reader, cursor, type);
    case CXCursor_BinaryOperator:
    case CXCursor_CompoundAssignOperator:
        return read_binary(reader, cursor, type);
    case CXCursor_ConditionalOperator:
        return read_choice(reader, cursor, type);
    case CXCursor_CallExpr:
        return read_call(reader, cursor, type);
    case CXCursor_IntegerLiteral:
    case CXCursor_FloatingLiteral:
    case CXCursor_CharacterLiteral:
    case CXCursor_UnaryExpr: /* sizeof */
        constant = lw_evaluated(reader, cursor);
        break;
    default:
        break;
    }
    if (constant == NULL) {
        lw_unsupported(reader, cursor, "this expression");
    }
    return constant;
}

lw_expr *lw_read_expr(lw_reader *reader, CXCursor cursor) {
    lw_descend(reader, cursor);
    lw_expr *expr = read_kind(reader, cursor);
    reader->nesting--;
    return expr;
}
