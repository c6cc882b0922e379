/* Blocks, branches and assignments. */
#include "tune/nest/uses.h"
#include "tune/reader/reader.h"

#include <string.h>

void lw_add_assignment(lw_reader *reader, lw_ref target, lw_expr *value, lw_body *body) {
    const lw_array *array = target.column->array;
    if (++reader->statements > LW_MOST_STATEMENTS) {
        lw_refuse(reader->work, target.line, "more than %u assignments", LW_MOST_STATEMENTS);
    }
    if (!lw_ref_is_affine(&target)) {
        lw_refuse(reader->work, target.line,
                  "non-affine write to '%s': two iterations may store to one element",
                  array->spelling);
    }
    if (array->origin == LW_ORIGIN_TABLE) {
        lw_refuse(reader->work, target.line,
                  "writing to '%s', which has an initialiser, is not supported", array->spelling);
    }
    target.column->is_written = true;
    lw_note_value(reader, array, value);
    LW_PUSH(reader->work, *body, lw_assignment(reader->work, target, value));
}

static lw_expr *as_type(lw_work *work, lw_expr *value, lw_type type) {
    return value->type == type
               ? value
               : lw_expr_create(work, (lw_expr){LW_EXPR_CAST, type, .operands = {value}});
}

/* `target = target OPERATOR operand`, in the type that C computes it in. */
static void add_update(lw_reader *reader, CXCursor target, const char *text, lw_expr *operand,
                       lw_body *body) {
    lw_ref ref = lw_read_ref(reader, target);
    lw_type type = ref.column->type > LW_I32 ? ref.column->type : LW_I32;
    type = operand->type > type && *text != '<' && *text != '>' ? operand->type : type;
    lw_expr *old = as_type(reader->work, lw_read_expr(reader, target), type);
    lw_expr *value = lw_binary(reader, type, text, old, operand);
    lw_add_assignment(reader, ref, lw_converted(reader, value, target, lw_type_of(target)), body);
}

/* In `a = b = 0`, the outer assignment takes what the inner one has stored. */
static void read_assignment(lw_reader *reader, CXCursor target, CXCursor source, lw_body *body) {
    CXCursor inner = lw_stripped(reader, source);
    lw_expr *value = NULL;
    if (clang_getCursorBinaryOperatorKind(inner) == CXBinaryOperator_Assign) {
        lw_read_statement(reader, inner, body);
        value = lw_expr_of_ref(reader->work, *body->items[body->count - 1]->target);
        value = lw_converted(reader, value, target, lw_type_of(target));
    } else {
        value = lw_read_expr(reader, source);
    }
    lw_add_assignment(reader, lw_read_ref(reader, target), value, body);
}

/* `(void)unused`, or the `(void)0` that NDEBUG leaves of an assertion. */
static bool is_idle(lw_reader *reader, CXCursor cursor) {
    if (cursor.kind != CXCursor_CStyleCastExpr) {
        return false;
    }
    CXCursor operand = lw_stripped(reader, lw_operand(reader, cursor));
    return operand.kind == CXCursor_DeclRefExpr || operand.kind == CXCursor_IntegerLiteral;
}

static void read_effect(lw_reader *reader, CXCursor cursor, lw_body *body) {
    enum CXBinaryOperatorKind binary = clang_getCursorBinaryOperatorKind(cursor);
    enum CXUnaryOperatorKind unary = clang_getCursorUnaryOperatorKind(cursor);
    lw_cursors operands = lw_children(reader->work, cursor);
    if (binary == CXBinaryOperator_Comma || cursor.kind == CXCursor_ParenExpr) {
        LW_EACH(operand, operands) {
            lw_read_statement(reader, *operand, body);
        }
    } else if (binary == CXBinaryOperator_Assign) {
        read_assignment(reader, operands.items[0], operands.items[1], body);
    } else if (binary > CXBinaryOperator_Assign) {
        const char *text = lw_string(reader->work, clang_getBinaryOperatorKindSpelling(binary));
        add_update(reader, operands.items[0],
                   lw_text(reader->work, "%.*s", (int)strlen(text) - 1, text),
                   lw_read_expr(reader, operands.items[1]), body);
    } else if (unary >= CXUnaryOperator_PostInc && unary <= CXUnaryOperator_PreDec) {
        bool goes_up = unary == CXUnaryOperator_PostInc || unary == CXUnaryOperator_PreInc;
        add_update(reader, operands.items[0], goes_up ? "+" : "-",
                   lw_index(reader, LW_I32, lw_affine_constant(1)), body);
    } else if (cursor.kind == CXCursor_CallExpr) {
        lw_unsupported(reader, cursor,
                       lw_text(reader->work, "a call of '%s'", lw_spelling(reader, cursor)));
    } else if (!is_idle(reader, cursor)) {
        lw_refuse(reader->work, lw_line(cursor),
                  "a statement that assigns nothing is not supported; -D NDEBUG removes an assert");
    }
}

/* `if (x > most) most = x;` becomes one assignment, in which a reduction can be seen. */
static lw_node *as_choice(lw_work *work, lw_node *branch) {
    const lw_node *only = branch->body.count == 1 ? branch->body.items[0] : NULL;
    if (only == NULL || only->kind != LW_NODE_ASSIGN || branch->otherwise.count > 0) {
        return branch;
    }
    lw_expr *old = lw_expr_of_ref(work, *only->target);
    lw_expr *condition = branch->condition;
    if (condition->kind != LW_EXPR_BINARY || strchr("<>", *condition->text) == NULL ||
        (!lw_exprs_equal(condition->operands[0], old) &&
         !lw_exprs_equal(condition->operands[1], old))) {
        return branch;
    }
    lw_expr choice = {LW_EXPR_CHOICE, old->type, .operands = {condition, only->value, old}};
    return lw_assignment(work, *only->target, lw_expr_create(work, choice));
}

static void read_branch(lw_reader *reader, CXCursor cursor, lw_body *body) {
    lw_cursors parts = lw_children(reader->work, cursor);
    lw_expr *condition = lw_read_expr(reader, parts.items[0]);
    if (lw_is_constant(condition)) {
        uint32_t taken = condition->index.constant != 0 ? 1 : 2;
        if (taken < parts.count) {
            lw_read_statement(reader, parts.items[taken], body);
        }
        return;
    }
    lw_node *node = lw_node_create(
        reader->work, (lw_node){LW_NODE_BRANCH, lw_line(cursor), .condition = condition});
    lw_read_nested(reader, parts.items[1], &node->body);
    if (parts.count > 2) {
        lw_read_nested(reader, parts.items[2], &node->otherwise);
    }
    if (node->body.count + node->otherwise.count > 0) {
        LW_PUSH(reader->work, *body, as_choice(reader->work, node));
    }
}

static const char *statement_name(enum CXCursorKind kind) {
    switch (kind) {
    case CXCursor_WhileStmt:
    case CXCursor_DoStmt:
        return "a while loop";
    case CXCursor_BreakStmt:
        return "'break'";
    case CXCursor_ContinueStmt:
        return "'continue'";
    case CXCursor_GotoStmt:
    case CXCursor_LabelStmt:
        return "'goto', or a label,";
    case CXCursor_SwitchStmt:
        return "'switch'";
    case CXCursor_ReturnStmt:
        return "'return' before the function's end";
    default:
        return "this statement";
    }
}

void lw_read_statement(lw_reader *reader, CXCursor cursor, lw_body *body) {
    lw_descend(reader, cursor);
    lw_cursors children = lw_children(reader->work, cursor);
    /* A loop after #pragma unroll is wrapped in a statement that libclang does not expose. */
    bool is_hinted = cursor.kind == CXCursor_UnexposedStmt && children.count == 1;
    if (cursor.kind == CXCursor_CompoundStmt || is_hinted) {
        LW_EACH(child, children) {
            lw_read_statement(reader, *child, body);
        }
    } else if (cursor.kind == CXCursor_DeclStmt) {
        LW_EACH(child, children) {
            if (child->kind == CXCursor_VarDecl) {
                lw_read_declaration(reader, *child, body);
            }
        }
    } else if (cursor.kind == CXCursor_ForStmt) {
        lw_read_loop(reader, cursor, body);
    } else if (cursor.kind == CXCursor_IfStmt) {
        read_branch(reader, cursor, body);
    } else if (clang_isExpression(cursor.kind)) {
        read_effect(reader, cursor, body);
    } else if (cursor.kind != CXCursor_NullStmt) {
        lw_unsupported(reader, cursor, statement_name(cursor.kind));
    }
    reader->nesting--;
}
