/* The analysis in the source's terms: a verdict on each loop, and a matrix for each access. */
#ifndef LW_TUNE_SUMMARY_H
#define LW_TUNE_SUMMARY_H

#include "cost/pattern.h"
#include "tune/analysis/analysis.h"

typedef enum lw_verdict {
    LW_VERDICT_PARALLEL,
    LW_VERDICT_REDUCTION,
    LW_VERDICT_SEQUENTIAL,
} lw_verdict;

typedef struct lw_loop_summary {
    const lw_loop *loop;
    lw_verdict verdict;
    const lw_dependence
        *dependence; /* NULL if it is parallel, or is under a branch on written data */
} lw_loop_summary;

/* The subscripts are `matrix` times the loops' variables, plus `offset`. */
typedef struct lw_access_summary {
    const lw_ref *ref;
    bool is_read, is_written;
    uint32_t depth;
    const lw_loop *loops[LW_MOST_DEPTH];
    lw_affine
        subscripts[LW_MOST_RANK]; /* in those variables, so the matrix's rows and the offset */
    lw_class kind;                /* along the innermost loop */
} lw_access_summary;

typedef struct lw_summary {
    LW_LIST(lw_loop_summary) loops;
    LW_LIST(lw_access_summary) accesses;
} lw_summary;

lw_summary lw_summarise(lw_work *work, const lw_analysis *analysis);
const char *lw_verdict_name(lw_verdict verdict);

#endif
