/* Short innermost loops, as over a filter's taps, are written out. Their loads can then be shared
   between neighbouring points, and merged into vectors. */
#include "tune/kernels/kernel.h"
#include "tune/kernels/substitute.h"

#define MOST_TURNS 9
/* A 7 x 7 filter. Past that, a thread with several points would have too much code. */
#define MOST_STATEMENTS 49

static bool is_short(const lw_node *node) {
    if (node->kind != LW_NODE_LOOP) {
        return false;
    }
    int64_t turns = lw_interval_size(node->loop->range);
    bool is_plain = lw_bounds_slots(node->loop->bounds) == 1U << node->loop->slot;
    LW_EACH(member, node->body) {
        is_plain &= (*member)->kind == LW_NODE_ASSIGN;
    }
    return is_plain && turns <= MOST_TURNS && turns * node->body.count <= MOST_STATEMENTS;
}

static lw_body unroll(lw_work *work, lw_body body) {
    lw_body result = {0};
    LW_EACH(member, body) {
        lw_node *node = *member;
        node->body = unroll(work, node->body);
        node->otherwise = unroll(work, node->otherwise);
        if (!is_short(node)) {
            LW_PUSH(work, result, node);
            continue;
        }
        lw_substitution with = lw_identity();
        for (int64_t turn = node->loop->range.low; turn <= node->loop->range.high; turn++) {
            with.of[node->loop->slot] = lw_affine_constant(turn);
            LW_EACH(statement, node->body) {
                LW_PUSH(work, result, lw_substitute_node(work, &with, *statement));
            }
        }
    }
    return result;
}

void lw_unroll_short_loops(lw_work *work, lw_kernel *kernel) {
    kernel->body = unroll(work, kernel->body);
}
