#include "apps/solver.h"

#include "runtime/buffer.h"

#include <stdlib.h>

lw_status lw_solver_keep(lw_solver *solver, const void *data, uint64_t bytes, void *array,
                         lw_error *error) {
    void **memory = &solver->arrays[solver->array_count++];
    LW_TRY(solver->ops->allocate(bytes + 1, memory, error));
    memcpy(array, memory, sizeof *memory);
    return data != NULL ? solver->ops->copy(*memory, data, bytes, NULL, error)
                        : solver->ops->zero(*memory, bytes + 1, NULL, error);
}

lw_status lw_solver_create(const lw_problem *problem, lw_schedule_options options,
                           lw_solver *solver, lw_error *error) {
    static const uint32_t LANES[] = {LW_SPMM_LANES, LW_PAGERANK_LANES, LW_TRIANGLES_LANES};
    *solver = (lw_solver){problem, options.device, .ops = lw_device_ops_for(options.device)};
    options.lanes = LANES[problem->app];
    if (problem->app == LW_APP_TRIANGLES) {
        return lw_stage_triangles(solver, options, error);
    }
    const lw_sparse *matrix = problem->matrix;
    uint64_t row_bytes = problem->width * sizeof(float);
    LW_TRY(lw_solver_keep(solver, problem->operand, (matrix->columns + UINT64_C(1)) * row_bytes,
                          &solver->operand, error));
    for (uint32_t turn = 0; turn < 2 && turn < problem->iterations; turn++) {
        LW_TRY(lw_solver_keep(solver, NULL, (matrix->rows + UINT64_C(1)) * row_bytes,
                              &solver->results[turn], error));
    }
    return lw_stage_sums(solver, options, error);
}

void lw_solver_free(lw_solver *solver) {
    for (uint32_t stage = 0; stage < solver->stage_count; stage++) {
        lw_schedule_destroy(solver->stages[stage].schedule);
    }
    for (uint32_t array = 0; array < solver->array_count; array++) {
        solver->ops->release(solver->arrays[array]);
    }
    *solver = (lw_solver){0};
}

static lw_status launch(const lw_solver *solver, const lw_schedule *schedule, lw_pass pass,
                        lw_error *error) {
#ifdef LW_HAVE_CUDA
    if (solver->device == LW_DEVICE_GPU) {
        return lw_launch_pass_on_gpu(solver->problem->app, schedule, pass, error);
    }
#endif
    return lw_launch_pass_on_host(solver->problem->app, schedule, pass, error);
}

lw_status lw_solver_run(const lw_solver *solver, lw_error *error) {
    for (uint32_t iteration = 0; iteration < solver->problem->iterations; iteration++) {
        const float *in = iteration == 0 ? solver->operand : solver->results[(iteration - 1) % 2];
        for (uint32_t stage = 0; stage < solver->stage_count; stage++) {
            lw_pass pass = solver->stages[stage].pass;
            pass.in = in;
            pass.out = solver->results[iteration % 2];
            LW_TRY(launch(solver, solver->stages[stage].schedule, pass, error));
            in = pass.partials;
        }
    }
    return LW_OK;
}

static lw_status read_triangles(const lw_solver *solver, uint64_t *triangles, lw_error *error) {
    uint64_t pieces = lw_schedule_get_info(solver->stages[0].schedule)->tasks;
    uint32_t *counts = lw_new_array(pieces, sizeof *counts);
    if (counts == NULL) {
        return LW_FAIL_APP_MEMORY(error);
    }
    lw_status status = solver->ops->copy(counts, solver->stages[0].pass.counts,
                                         pieces * sizeof *counts, NULL, error);
    for (uint64_t piece = 0; piece < pieces; piece++) {
        *triangles += counts[piece];
    }
    free(counts);
    return status;
}

static void ranks_from_shares(const lw_problem *problem, float *values) {
    double total = 0;
    for (uint32_t vertex = 0; vertex < problem->matrix->rows; vertex++) {
        total += values[vertex] /= problem->operand[vertex];
    }
    for (uint32_t vertex = 0; vertex < problem->matrix->rows; vertex++) {
        values[vertex] = (float)(values[vertex] / total);
    }
}

lw_status lw_solver_read(const lw_solver *solver, lw_answer *answer, lw_error *error) {
    const lw_problem *problem = solver->problem;
    uint64_t count = (uint64_t)problem->matrix->rows * problem->width;
    *answer = (lw_answer){.values = lw_new_array(count, sizeof(float))};
    if (answer->values == NULL) {
        return LW_FAIL_APP_MEMORY(error);
    }
    if (problem->app == LW_APP_TRIANGLES) {
        return read_triangles(solver, &answer->triangles, error);
    }
    LW_TRY(solver->ops->copy(answer->values, solver->results[(problem->iterations - 1) % 2],
                             count * sizeof(float), NULL, error));
    if (problem->app == LW_APP_PAGERANK) {
        ranks_from_shares(problem, answer->values);
    }
    return LW_OK;
}
