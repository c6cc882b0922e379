/* After `at = i * n + j`, and until it may have changed, `at` reads as that affine value. So C that
   declares its variables at the top of a function can write to `a[at]`. */
#include "tune/nest/uses.h"
#include "tune/reader/reader.h"

void lw_note_value(lw_reader *reader, const lw_array *assigned, lw_expr *value) {
    LW_EACH(variable, reader->variables) {
        if (assigned->rank == 0 && (*variable)->place.array == assigned) {
            (*variable)->latest = value->kind == LW_EXPR_INDEX ? value : NULL;
            (*variable)->latest_statement = reader->statements;
        }
    }
}

void lw_read_nested(lw_reader *reader, CXCursor cursor, lw_body *body) {
    uint32_t before = reader->statements;
    lw_read_statement(reader, cursor, body);
    LW_EACH(variable, reader->variables) {
        if ((*variable)->latest_statement > before) {
            (*variable)->latest = NULL;
        }
    }
}

static bool is_needed(lw_uses uses, const lw_node *node) {
    if (node->kind != LW_NODE_ASSIGN) {
        return node->body.count + node->otherwise.count > 0;
    }
    bool found = node->target->column->array->rank > 0 || node->value->kind != LW_EXPR_INDEX;
    LW_EACH(use, uses) {
        found |= !use->is_write && use->ref->column == node->target->column;
    }
    return found;
}

static void drop_unread(lw_uses uses, lw_body *body) {
    uint32_t kept = 0;
    LW_EACH(node, *body) {
        drop_unread(uses, &(*node)->body);
        drop_unread(uses, &(*node)->otherwise);
        if (is_needed(uses, *node)) {
            body->items[kept++] = *node;
        }
    }
    body->count = kept;
}

void lw_drop_unread_indices(lw_work *work, lw_function *function) {
    drop_unread(lw_uses_of(work, function->body, NULL), &function->body);
}
