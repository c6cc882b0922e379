/* `for` loops, rewritten to count up by 1. */
#include "tune/nest/names.h"
#include "tune/reader/reader.h"

#include <stdlib.h>

/* Counters are ints in emitted code, with room for a block that overhangs the end. */
#define LARGEST_COUNTER (INT64_C(0x7fffffff) - (1 << 20))
#define MOST_BOUNDS 8U

static lw_variable *read_start(lw_reader *reader, CXCursor start, CXCursor *value) {
    lw_cursors parts = lw_children(reader->work, start);
    lw_variable *counter = NULL;
    if (start.kind == CXCursor_DeclStmt && parts.count == 1) {
        counter = lw_variable_of(reader, parts.items[0]);
        *value = clang_Cursor_getVarDeclInitializer(parts.items[0]);
    } else if (clang_getCursorBinaryOperatorKind(start) == CXBinaryOperator_Assign) {
        counter = lw_named_variable(reader, parts.items[0]);
        *value = parts.items[1];
    }
    if (counter == NULL || clang_Cursor_isNull(*value) ||
        lw_is_real(lw_number_type(reader, start, lw_type_of(counter->declaration)))) {
        lw_unsupported(reader, start, "a loop that does not start by setting one integer counter");
    }
    if (counter->value != NULL || clang_Cursor_hasVarDeclGlobalStorage(counter->declaration) == 1) {
        lw_unsupported(reader, start,
                       "counting with a parameter, a global or an outer loop's counter");
    }
    counter->is_counter = true;
    return counter;
}

static int64_t read_step(lw_reader *reader, CXCursor step, lw_variable *counter, lw_type type) {
    enum CXBinaryOperatorKind binary = clang_getCursorBinaryOperatorKind(step);
    enum CXUnaryOperatorKind unary = clang_getCursorUnaryOperatorKind(step);
    lw_cursors operands = lw_children(reader->work, step);
    lw_affine own = lw_affine_variable(reader->depth - 1);
    lw_affine change = {0};
    reader->unknown_size = NULL;
    if (operands.count > 0 && lw_named_variable(reader, operands.items[0]) == counter) {
        counter->value = lw_index(reader, type, own);
        const lw_expr *operand =
            operands.count == 2 ? lw_read_expr(reader, operands.items[1]) : NULL;
        if (operand != NULL && operand->kind == LW_EXPR_INDEX) {
            change = binary == CXBinaryOperator_Assign ? lw_affine_add(operand->index, -1, &own)
                                                       : operand->index;
            change.constant *=
                binary == CXBinaryOperator_SubAssign
                    ? -1
                    : binary == CXBinaryOperator_AddAssign || binary == CXBinaryOperator_Assign;
        } else if (unary >= CXUnaryOperator_PostInc && unary <= CXUnaryOperator_PreDec) {
            change.constant =
                unary == CXUnaryOperator_PostInc || unary == CXUnaryOperator_PreInc ? 1 : -1;
        }
    }
    if (change.constant == 0 || llabs(change.constant) > LARGEST_COUNTER ||
        lw_affine_slots(&change) != 0) {
        lw_refuse_unknown(reader, step, "a loop's counter must change by a constant step");
    }
    return change.constant;
}

/* Whether `expr` is `a < b ? a : b` in any spelling, or else the greater of the two. */
static bool is_extreme(const lw_expr *expr, bool is_least) {
    if (expr->kind != LW_EXPR_CHOICE) {
        return false;
    }
    const lw_expr *test = expr->operands[0];
    bool is_below = lw_is_operator(test, "<") || lw_is_operator(test, "<=");
    if (!is_below && !lw_is_operator(test, ">") && !lw_is_operator(test, ">=")) {
        return false;
    }
    return lw_exprs_equal(test->operands[is_below != is_least], expr->operands[1]) &&
           lw_exprs_equal(test->operands[is_below == is_least], expr->operands[2]);
}

/* Adds the bounds that together say `low + gap <= high`. */
static bool add_order(lw_reader *reader, lw_loop *loop, const lw_expr *low, int64_t gap,
                      const lw_expr *high) {
    if (is_extreme(low, false)) {
        return add_order(reader, loop, low->operands[1], gap, high) &&
               add_order(reader, loop, low->operands[2], gap, high);
    }
    if (is_extreme(high, true)) {
        return add_order(reader, loop, low, gap, high->operands[1]) &&
               add_order(reader, loop, low, gap, high->operands[2]);
    }
    LW_PUSH(reader->work, loop->bounds,
            lw_affine_plus(lw_affine_add(high->index, -1, &low->index), -gap));
    return low->kind == LW_EXPR_INDEX && high->kind == LW_EXPR_INDEX && !low->may_wrap &&
           !high->may_wrap && loop->bounds.count <= MOST_BOUNDS;
}

/* `i != n` ends a loop as `i < n` does, if the counter starts at or below n and cannot step over it. */
static bool add_unequal(lw_reader *reader, lw_loop *loop, const lw_expr *test) {
    int64_t rise =
        test->operands[0]->index.of[loop->slot] - test->operands[1]->index.of[loop->slot];
    if (llabs(rise) != 1 ||
        !add_order(reader, loop, test->operands[rise < 0], 1, test->operands[rise > 0]) ||
        loop->bounds.count != 2) {
        return false;
    }
    lw_affine room = lw_affine_add(loop->bounds.items[0], 1, &loop->bounds.items[1]);
    return lw_affine_range(&room, reader->box).low >= -1;
}

static bool add_test(lw_reader *reader, lw_loop *loop, const lw_expr *test) {
    if (lw_is_operator(test, "&&")) {
        return add_test(reader, loop, test->operands[0]) &&
               add_test(reader, loop, test->operands[1]);
    }
    if (lw_is_operator(test, "!=")) {
        return add_unequal(reader, loop, test);
    }
    bool is_below = lw_is_operator(test, "<") || lw_is_operator(test, "<=");
    return (is_below || lw_is_operator(test, ">") || lw_is_operator(test, ">=")) &&
           add_order(reader, loop, test->operands[!is_below], test->text[1] == '\0',
                     test->operands[is_below]);
}

static lw_interval range_of(const lw_reader *reader, const lw_loop *loop) {
    lw_interval range = {-2 * LARGEST_COUNTER, 2 * LARGEST_COUNTER};
    LW_EACH(bound, loop->bounds) {
        lw_affine rest = *bound;
        int64_t own = rest.of[loop->slot];
        rest.of[loop->slot] = 0;
        int64_t most = lw_affine_range(&rest, reader->box).high;
        if (own > 0) {
            range.low = lw_greatest(range.low, -most);
        } else if (own < 0) {
            range.high = lw_least(range.high, lw_round_down(most, -own) / -own);
        }
    }
    return range;
}

static void read_bounds(lw_reader *reader, CXCursor cursor, CXCursor first, CXCursor test,
                        lw_variable *counter, lw_loop *loop, int64_t step) {
    lw_type type = counter->value->type;
    lw_expr *own = lw_index(reader, LW_I64, lw_affine_variable(loop->slot));
    counter->value = NULL;
    reader->unknown_size = NULL;
    const lw_expr *start = lw_read_expr(reader, first);
    lw_expr *variable = own;
    if (step != 1 && start->kind == LW_EXPR_INDEX && !start->may_wrap) {
        variable = lw_index(reader, LW_I64, lw_affine_add(start->index, step, &own->index));
        start = lw_index(reader, LW_I64, (lw_affine){0});
    }
    loop->variable = variable->index;
    bool is_affine = (step == 1 || variable != own) && add_order(reader, loop, start, 0, own);
    uint32_t lower_count = loop->bounds.count;
    /* The test is read for the counter's first values, and the type is checked for the rest. */
    reader->box[loop->slot] = (lw_interval){0, 0};
    reader->box[loop->slot].low = reader->box[loop->slot].high = range_of(reader, loop).low;
    counter->value = lw_index(reader, type, loop->variable);
    is_affine = is_affine && add_test(reader, loop, lw_read_expr(reader, test));
    for (uint32_t index = lower_count; is_affine && index < loop->bounds.count; index++) {
        is_affine = loop->bounds.items[index].of[loop->slot] < 0;
    }
    if (!is_affine) {
        lw_refuse_unknown(reader, cursor,
                          "a loop's start and end must be affine in the outer counters, must not "
                          "wrap around, and must lie in the direction of its step");
    }
    loop->range = range_of(reader, loop);
}

/* With the value that ends the loop in the box, no part of the test may have wrapped. */
static void check_range(lw_reader *reader, CXCursor cursor, CXCursor test, lw_variable *counter,
                        const lw_loop *loop) {
    lw_loop again = *loop;
    again.bounds = (lw_bounds){0};
    LW_PUSH(reader->work, again.bounds, loop->bounds.items[0]);
    reader->box[loop->slot] = (lw_interval){loop->range.low, loop->range.high + 1};
    bool is_small = loop->range.low >= -LARGEST_COUNTER && loop->range.high <= LARGEST_COUNTER;
    if (is_small) {
        counter->value = lw_converted(reader, lw_index(reader, LW_I64, loop->variable), cursor,
                                      lw_type_of(counter->declaration));
    }
    if (!is_small || !add_test(reader, &again, lw_read_expr(reader, test))) {
        lw_refuse(reader->work, loop->line, "the counter '%s' wraps around, or passes 2^31",
                  loop->spelling);
    }
}

void lw_read_loop(lw_reader *reader, CXCursor cursor, lw_body *body) {
    lw_work *work = reader->work;
    lw_cursors parts = lw_children(work, cursor);
    if (parts.count != 4) {
        lw_unsupported(reader, cursor, "a for loop without its start, its test or its step");
    }
    if (reader->depth == LW_MOST_DEPTH) {
        lw_refuse(work, lw_line(cursor), "loops are nested more than %u deep", LW_MOST_DEPTH);
    }
    uint32_t operations = reader->operations;
    lw_note_assignments(reader, cursor);
    reader->operations = operations;
    CXCursor first = clang_getNullCursor();
    lw_variable *counter = read_start(reader, parts.items[0], &first);
    lw_type type = lw_number_type(reader, cursor, lw_type_of(counter->declaration));
    lw_loop *loop = LW_NEW(work, lw_loop, 1);
    *loop = (lw_loop){.spelling = lw_spelling(reader, counter->declaration),
                      .line = lw_line(cursor),
                      .slot = reader->depth++};
    reader->box[loop->slot] = (lw_interval){1, 1};
    int64_t step = read_step(reader, parts.items[2], counter, type);
    loop->name =
        lw_wanted_name(reader, lw_text(work, "%s%s", loop->spelling, step == 1 ? "" : "_turn"));
    read_bounds(reader, cursor, first, parts.items[1], counter, loop, step);
    lw_node *node = lw_node_create(work, (lw_node){LW_NODE_LOOP, loop->line, .loop = loop});
    if (loop->range.low <= loop->range.high) {
        check_range(reader, cursor, parts.items[1], counter, loop);
        reader->box[loop->slot] = loop->range;
        counter->value = lw_index(reader, type, loop->variable);
        lw_read_nested(reader, parts.items[3], &node->body);
    }
    counter->value = NULL;
    reader->depth--;
    if (node->body.count > 0) {
        LW_PUSH(work, *body, node);
    }
}
