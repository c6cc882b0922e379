/* Copies of code in which each counter is replaced. */
#ifndef LW_TUNE_SUBSTITUTE_H
#define LW_TUNE_SUBSTITUTE_H

#include "tune/nest/nest.h"

typedef struct lw_substitution {
    lw_affine of[LW_MOST_DEPTH];
} lw_substitution;

/* Replaces each counter by itself. */
lw_substitution lw_identity(void);

lw_affine lw_substitute_affine(const lw_substitution *with, const lw_affine *affine);
lw_expr *lw_substitute_expr(lw_work *work, const lw_substitution *with, const lw_expr *expr);
/* Of an assignment, or of a branch without its bodies. */
lw_node *lw_substitute_node(lw_work *work, const lw_substitution *with, const lw_node *node);

#endif
