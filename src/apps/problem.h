/* The scheduler's three applications: what each computes, and its serial reference. */
#ifndef LW_APPS_PROBLEM_H
#define LW_APPS_PROBLEM_H

#include "apps/sparse.h"

#ifdef __cplusplus
extern "C" {
#endif

#define LW_DAMPING 0.85

typedef enum lw_app {
    LW_APP_SPMM,
    LW_APP_PAGERANK,
    LW_APP_TRIANGLES,
    LW_APPS,
} lw_app;

/* "spmm", "pagerank" or "triangles". */
const char *lw_app_name(lw_app app);

typedef struct lw_problem {
    /* The caller sets these. */
    lw_app app;
    const lw_sparse *matrix; /* square, but for spmm */
    uint32_t width;          /* spmm's dense columns, a multiple of 4 */
    uint32_t iterations;     /* of PageRank */

    lw_sparse derived; /* PageRank's transpose, or the oriented graph */
    float *values;     /* spmm's, one for each entry */
    float *operand;    /* spmm's dense matrix, or each vertex's first share; then a row of zeros */
} lw_problem;

/* The caller frees the problem, on failure too. */
lw_status lw_problem_prepare(lw_problem *problem, lw_error *error);
void lw_problem_free(lw_problem *problem);

typedef struct lw_answer {
    float *values; /* the product, or the ranks, which add up to 1; for free() */
    uint64_t triangles;
} lw_answer;

/* In doubles, on one thread. The caller frees the values, on failure too. */
lw_status lw_solve_serially(const lw_problem *problem, lw_answer *answer, lw_error *error);

/* LW_ERROR_INVARIANT, naming the first difference, unless they agree to within rounding. */
lw_status lw_check_answer(const lw_problem *problem, const lw_answer *expected,
                          const lw_answer *found, lw_error *error);

#ifdef __cplusplus
}
#endif
#endif
