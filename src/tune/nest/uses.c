#include "tune/nest/uses.h"

#include <string.h>

typedef struct collector {
    lw_work *work;
    lw_uses uses;
    const lw_node *top;
    const lw_node *statement;
} collector;

const lw_scope *lw_scope_create(lw_work *work, lw_scope fields) {
    return memcpy(LW_NEW(work, lw_scope, 1), &fields, sizeof fields);
}

static const lw_scope *under(collector *found, const lw_scope *outer, const lw_expr *condition,
                             bool holds) {
    return lw_scope_create(found->work, (lw_scope){outer, NULL, condition, holds});
}

static void collect_expr(collector *found, const lw_expr *expr, const lw_scope *scope);

static void collect_ref(collector *found, lw_ref *ref, bool is_write, const lw_scope *scope) {
    for (uint32_t dimension = 0; dimension < LW_MOST_RANK; dimension++) {
        if (ref->computed[dimension] != NULL) {
            collect_expr(found, ref->computed[dimension], scope);
        }
    }
    LW_PUSH(found->work, found->uses, {ref, is_write, scope, found->top, found->statement});
}

static void collect_expr(collector *found, const lw_expr *expr, const lw_scope *scope) {
    bool is_or = lw_is_operator(expr, "||");
    bool is_lazy = is_or || lw_is_operator(expr, "&&") || expr->kind == LW_EXPR_CHOICE;
    if (expr->ref != NULL) {
        collect_ref(found, expr->ref, false, scope);
    }
    for (uint32_t index = 0; index < expr->operand_count; index++) {
        collect_expr(found, expr->operands[index],
                     is_lazy && index > 0
                         ? under(found, scope, expr->operands[0], index == 1 && !is_or)
                         : scope);
    }
}

static void collect_body(collector *found, lw_body body, const lw_scope *scope) {
    LW_EACH(member, body) {
        const lw_node *node = *member;
        found->statement = node;
        if (node->kind == LW_NODE_ASSIGN) {
            collect_expr(found, node->value, scope);
            collect_ref(found, node->target, true, scope);
        } else if (node->kind == LW_NODE_LOOP) {
            collect_body(found, node->body,
                         lw_scope_create(found->work, (lw_scope){scope, .loop = node->loop}));
        } else {
            collect_expr(found, node->condition, scope);
            collect_body(found, node->body, under(found, scope, node->condition, true));
            collect_body(found, node->otherwise, under(found, scope, node->condition, false));
        }
    }
}

lw_uses lw_uses_of(lw_work *work, lw_body body, const lw_scope *outer) {
    collector found = {.work = work};
    LW_EACH(member, body) {
        found.top = *member;
        collect_body(&found, lw_body_of(member), outer);
    }
    return found.uses;
}

uint32_t lw_scope_box(const lw_scope *scope, lw_interval *box) {
    uint32_t loops = 0;
    for (; scope != NULL; scope = scope->outer) {
        if (scope->loop != NULL) {
            box[scope->loop->slot] = scope->loop->range;
            loops++;
        }
    }
    return loops;
}

uint32_t lw_count_reads(const lw_expr *expr, const lw_column *column) {
    uint32_t reads = expr->ref != NULL && expr->ref->column == column;
    for (uint32_t dimension = 0; expr->ref != NULL && dimension < LW_MOST_RANK; dimension++) {
        const lw_expr *computed = expr->ref->computed[dimension];
        reads += computed != NULL ? lw_count_reads(computed, column) : 0;
    }
    for (uint32_t index = 0; index < expr->operand_count; index++) {
        reads += lw_count_reads(expr->operands[index], column);
    }
    return reads;
}

static lw_flow flow_of_node(const lw_node *node, const lw_column *scalar) {
    const lw_expr *read = node->kind == LW_NODE_ASSIGN ? node->value : node->condition;
    if (read != NULL && lw_count_reads(read, scalar) > 0) {
        return LW_FLOW_READS;
    }
    if (node->kind == LW_NODE_ASSIGN) {
        return node->target->column == scalar ? LW_FLOW_KILLS : LW_FLOW_PASSES;
    }
    /* A loop may run no turn, which its empty `otherwise` stands for. */
    lw_flow one = lw_flow_of(node->body, scalar);
    lw_flow other = lw_flow_of(node->otherwise, scalar);
    return one == LW_FLOW_READS || other == LW_FLOW_READS ? LW_FLOW_READS
           : one == other                                 ? one
                                                          : LW_FLOW_PASSES;
}

lw_flow lw_flow_of(lw_body body, const lw_column *scalar) {
    lw_flow flow = LW_FLOW_PASSES;
    for (uint32_t index = 0; flow == LW_FLOW_PASSES && index < body.count; index++) {
        flow = flow_of_node(body.items[index], scalar);
    }
    return flow;
}
