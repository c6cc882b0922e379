/* The references. They share neither the solvers' tasks nor their way of summing. */
#include "apps/problem.h"
#include "runtime/buffer.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

/* Relative. The solvers add positive floats, at most 64 in a row, and stay far within it. */
#define TOLERANCE 2e-5

static void multiply(const lw_problem *problem, double *sums, float *product) {
    const lw_sparse *matrix = problem->matrix;
    size_t width = problem->width;
    for (uint32_t row = 0; row < matrix->rows; row++) {
        memset(sums, 0, width * sizeof *sums);
        for (uint64_t at = matrix->starts[row]; at < matrix->starts[row + 1]; at++) {
            const float *dense = problem->operand + matrix->indices[at] * width;
            for (size_t column = 0; column < width; column++) {
                sums[column] += (double)problem->values[at] * dense[column];
            }
        }
        for (size_t column = 0; column < width; column++) {
            product[row * width + column] = (float)sums[column];
        }
    }
}

/* What reaches a vertex without edges is dropped. Scaling the ranks at the end gives the same limit
   as spreading it over all vertices would. */
static void rank(const lw_problem *problem, double *scratch, float *ranks) {
    const lw_sparse *matrix = problem->matrix;
    double *now = scratch;
    double *pushed = scratch + matrix->rows;
    double total = 0;
    for (uint32_t vertex = 0; vertex < matrix->rows; vertex++) {
        total += now[vertex] = 1;
    }
    for (uint32_t iteration = 0; iteration < problem->iterations; iteration++) {
        for (uint32_t vertex = 0; vertex < matrix->rows; vertex++) {
            uint64_t end = matrix->starts[vertex + 1];
            for (uint64_t at = matrix->starts[vertex]; at < end; at++) {
                pushed[matrix->indices[at]] += now[vertex] / (double)(end - matrix->starts[vertex]);
            }
        }
        total = 0;
        for (uint32_t vertex = 0; vertex < matrix->rows; vertex++) {
            total += now[vertex] = 1 - LW_DAMPING + LW_DAMPING * pushed[vertex];
            pushed[vertex] = 0;
        }
    }
    for (uint32_t vertex = 0; vertex < matrix->rows; vertex++) {
        ranks[vertex] = (float)(now[vertex] / total);
    }
}

static uint64_t count_triangles(const lw_sparse *graph, bool *is_neighbour) {
    uint64_t count = 0;
    for (uint32_t corner = 0; corner < graph->rows; corner++) {
        const uint32_t *first = graph->indices + graph->starts[corner];
        const uint32_t *end = graph->indices + graph->starts[corner + 1];
        for (const uint32_t *second = first; second < end; second++) {
            is_neighbour[*second] = true;
        }
        for (const uint32_t *second = first; second < end; second++) {
            for (uint64_t at = graph->starts[*second]; at < graph->starts[*second + 1]; at++) {
                count += is_neighbour[graph->indices[at]];
            }
        }
        for (const uint32_t *second = first; second < end; second++) {
            is_neighbour[*second] = false;
        }
    }
    return count;
}

lw_status lw_solve_serially(const lw_problem *problem, lw_answer *answer, lw_error *error) {
    size_t rows = problem->matrix->rows;
    void *scratch =
        lw_new_array(problem->app == LW_APP_SPMM ? problem->width : 2 * rows, sizeof(double));
    *answer = (lw_answer){.values = lw_new_array(rows * problem->width, sizeof(float))};
    bool has_room = scratch != NULL && answer->values != NULL;
    if (has_room && problem->app == LW_APP_SPMM) {
        multiply(problem, scratch, answer->values);
    } else if (has_room && problem->app == LW_APP_PAGERANK) {
        rank(problem, scratch, answer->values);
    } else if (has_room) {
        answer->triangles = count_triangles(&problem->derived, scratch);
    }
    free(scratch);
    return has_room ? LW_OK : LW_FAIL_APP_MEMORY(error);
}

lw_status lw_check_answer(const lw_problem *problem, const lw_answer *expected,
                          const lw_answer *found, lw_error *error) {
    if (found->triangles != expected->triangles) {
        return LW_FAIL(error, LW_ERROR_INVARIANT,
                       "%" PRIu64 " triangles were found, but the serial count is %" PRIu64,
                       found->triangles, expected->triangles);
    }
    for (uint64_t at = 0; at < (uint64_t)problem->matrix->rows * problem->width; at++) {
        double wanted = expected->values[at];
        if (!(fabs(found->values[at] - wanted) <= TOLERANCE * wanted)) {
            return LW_FAIL(error, LW_ERROR_INVARIANT,
                           "row %" PRIu64 " has %.9g, but the serial result is %.9g",
                           at / problem->width + 1, (double)found->values[at], wanted);
        }
    }
    return LW_OK;
}
