/* The reads and writes in a piece of code, each with what encloses it. */
#ifndef LW_TUNE_USES_H
#define LW_TUNE_USES_H

#include "tune/nest/nest.h"

/* A loop, or else a condition that `holds` or does not. */
typedef struct lw_scope {
    const struct lw_scope *outer;
    const lw_loop *loop;
    const lw_expr *condition;
    bool holds;
} lw_scope;

typedef struct lw_use {
    lw_ref *ref;
    bool is_write;
    const lw_scope *scope;
    const lw_node *top;       /* the member of the body that it is in */
    const lw_node *statement; /* the assignment, or the branch whose condition it is in */
} lw_use;
typedef LW_LIST(lw_use) lw_uses;

/* In the order in which they run. `outer` encloses the body. */
lw_uses lw_uses_of(lw_work *work, lw_body body, const lw_scope *outer);
const lw_scope *lw_scope_create(lw_work *work, lw_scope fields);

static inline lw_body lw_body_of(lw_node **node) {
    return (lw_body){node, 1};
}

/* Fills in the slots of the enclosing loops, and returns how many there are. */
uint32_t lw_scope_box(const lw_scope *scope, lw_interval *box);

/* How often `expr` reads the column. */
uint32_t lw_count_reads(const lw_expr *expr, const lw_column *column);

/* What a body does first with a scalar. */
typedef enum lw_flow {
    LW_FLOW_PASSES, /* the old value may be left */
    LW_FLOW_READS,  /* it may be read */
    LW_FLOW_KILLS,  /* it is surely overwritten */
} lw_flow;
lw_flow lw_flow_of(lw_body body, const lw_column *scalar);

#endif
