/* Assignments that fold a value into their target, so that their order matters to rounding only. */
#ifndef LW_TUNE_REDUCTIONS_H
#define LW_TUNE_REDUCTIONS_H

#include "tune/nest/nest.h"

typedef enum lw_fold {
    LW_FOLD_NONE,
    LW_FOLD_SUM,
    LW_FOLD_PRODUCT,
    LW_FOLD_LEAST,
    LW_FOLD_GREATEST,
    LW_FOLD_FMIN, /* as fmin, which also replaces a NaN */
    LW_FOLD_FMAX,
} lw_fold;

/* Looks at the text alone: the value may also read the target's element by other subscripts. */
lw_fold lw_fold_of(const lw_node *statement);

#endif
