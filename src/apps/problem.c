#include "apps/problem.h"

#include "runtime/buffer.h"
#include "runtime/hash.h"

#include <stdlib.h>

const char *lw_app_name(lw_app app) {
    static const char *const NAMES[] = {"spmm", "pagerank", "triangles"};
    return NAMES[app];
}

/* From 0.5 up to 1.5. No sum cancels, so a term that is lost or doubled shows. */
static float *seeded(uint64_t count, uint64_t zeros, uint64_t seed) {
    float *values = lw_new_array(count + zeros, sizeof *values);
    for (uint64_t at = 0; values != NULL && at < count; at++) {
        values[at] = 0.5F + (float)(lw_hash(at, seed) >> 41) * 0x1p-23F;
    }
    return values;
}

static lw_entry transposed(lw_entry entry, const void *context) {
    (void)context;
    return (lw_entry){entry.column, entry.row};
}

static lw_status prepare_ranks(lw_problem *problem, lw_error *error) {
    const lw_sparse *matrix = problem->matrix;
    problem->width = 1;
    problem->operand = lw_new_array((size_t)matrix->rows + 1, sizeof *problem->operand);
    if (problem->operand == NULL) {
        return LW_FAIL_APP_MEMORY(error);
    }
    for (uint32_t vertex = 0; vertex < matrix->rows; vertex++) {
        uint64_t degree = matrix->starts[vertex + 1] - matrix->starts[vertex];
        problem->operand[vertex] = 1 / (float)(degree > 0 ? degree : 1);
    }
    return lw_sparse_map(matrix, transposed, NULL, &problem->derived, error);
}

lw_status lw_problem_prepare(lw_problem *problem, lw_error *error) {
    const lw_sparse *matrix = problem->matrix;
    problem->derived = (lw_sparse){matrix->rows, .columns = matrix->rows};
    if (problem->app == LW_APP_PAGERANK) {
        return prepare_ranks(problem, error);
    }
    problem->iterations = 1;
    if (problem->app == LW_APP_TRIANGLES) {
        problem->width = 0;
        return lw_sparse_orient(matrix, &problem->derived, error);
    }
    problem->values = seeded(lw_sparse_entries(matrix), 0, 1);
    problem->operand = seeded((uint64_t)matrix->columns * problem->width, problem->width, 2);
    return problem->values != NULL && problem->operand != NULL ? LW_OK : LW_FAIL_APP_MEMORY(error);
}

void lw_problem_free(lw_problem *problem) {
    lw_sparse_free(&problem->derived);
    free(problem->values);
    free(problem->operand);
    problem->values = problem->operand = NULL;
}
