/* What isl proves about a function: the shapes of its arrays, and its dependences. */
#ifndef LW_TUNE_ANALYSIS_H
#define LW_TUNE_ANALYSIS_H

#include "tune/nest/uses.h"

/* What is never split between kernels: an assignment, or a branch on data that the function writes. */
typedef struct lw_unit {
    const lw_node *node;
    uint32_t depth;
    const lw_loop *loops[LW_MOST_DEPTH];
    lw_uses uses;
} lw_unit;

/* The level of a dependence within one turn of every shared loop. */
#define LW_NOT_CARRIED LW_MOST_DEPTH

/* Some instances of unit `to` must follow instances of unit `from`. */
typedef struct lw_dependence {
    uint32_t from, to;
    uint32_t level; /* the depth of the loop that carries it */
    const lw_use *source, *sink;
    /* Bit b of entry a: the source's counter a always equals the sink's counter b. */
    uint8_t aligned[LW_MOST_DEPTH];
} lw_dependence;

typedef struct lw_analysis {
    lw_function *function;
    lw_uses uses;
    LW_LIST(lw_unit) units; /* in the order of the text */
    LW_LIST(lw_dependence) dependences;
} lw_analysis;

/* Also gives each scalar its narrowest scope, and each flat array a shape. */
lw_analysis lw_analyse(lw_work *work, lw_function *function);

/* The loop that carries it, or NULL. */
const lw_loop *lw_carrier(const lw_analysis *analysis, const lw_dependence *dependence);
/* "loop i carries a dependence on 'a': ..." */
const char *lw_dependence_text(lw_work *work, const lw_analysis *analysis,
                               const lw_dependence *dependence);

/* Its stages. */
struct isl_ctx;
void lw_narrow_scalars(lw_work *work, lw_function *function);
void lw_find_shapes(lw_work *work, struct isl_ctx *isl, const lw_analysis *analysis);
void lw_find_dependences(lw_work *work, struct isl_ctx *isl, lw_analysis *analysis);

#endif
