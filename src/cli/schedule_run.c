#include "cli/schedule.h"
#include "cli/terminal.h"
#include "runtime/clock.h"

#include <math.h>
#include <stdlib.h>

/* A time is the least mean of so many rounds, each of as many runs as take about so long. */
#define ROUNDS 3U
#define ROUND_MS 5.0
#define MOST_ROUND_RUNS 100U

static lw_status read_matrix(const schedule_request *request, schedule_result *result,
                             lw_error *error) {
    lw_input input = {0};
    lw_graph_file *file = &result->file;
    lw_status status = lw_input_open(&input, request->path, error);
    if (status == LW_OK) {
        status = request->app == LW_APP_SPMM ? lw_matrix_file_read(&input, file, error)
                                             : lw_graph_file_read(&input, file, error);
    }
    lw_input_close(&input);
    LW_TRY(status);
    uint32_t vertices = (uint32_t)file->graph.object_count;
    result->matrix =
        (lw_sparse){vertices - file->missing_rows, .columns = vertices - file->missing_columns};
    status = lw_sparse_of_graph(&file->graph, &result->matrix, error);
    lw_graph_free(&file->graph);
    return status;
}

static lw_status run_and_wait(const lw_solver *solver, uint32_t runs, double *mean_ms,
                              lw_error *error) {
    double started = lw_now_ms();
    for (uint32_t run = 0; run < runs; run++) {
        LW_TRY(lw_solver_run(solver, error));
    }
    /* A copy waits for the stream. */
    LW_TRY(solver->ops->copy(&(char){0}, solver->arrays[0], 1, NULL, error));
    *mean_ms = (lw_now_ms() - started) / runs;
    return LW_OK;
}

static lw_status measure(const lw_solver *solver, policy_result *result, lw_error *error) {
    lw_schedule *schedule = solver->stages[0].schedule;
    result->plan = *lw_schedule_get_info(schedule);
    result->loads = lw_new_array(result->plan.queues, sizeof *result->loads);
    if (result->loads == NULL) {
        return LW_FAIL_APP_MEMORY(error);
    }
    LW_TRY(run_and_wait(solver, 1, &result->run_ms, error));
    double ms = 0;
    for (uint32_t round = 0; round < ROUNDS; round++) {
        LW_TRY(run_and_wait(solver, (uint32_t)fmin(MOST_ROUND_RUNS, 1 + ROUND_MS / result->run_ms),
                            &ms, error));
        result->run_ms = fmin(result->run_ms, ms);
    }
    LW_TRY(lw_schedule_start_measuring(schedule, NULL, error));
    LW_TRY(run_and_wait(solver, 1, &ms, error));
    return lw_schedule_stop_measuring(schedule, result->loads, NULL, error);
}

static lw_status try_policy(const schedule_request *request, uint32_t index,
                            const lw_answer *expected, schedule_result *result, lw_error *error) {
    lw_schedule_options options = {request->policies[index], result->device.device,
                                   .planner = request->planner};
    lw_solver solver;
    show_progress(lw_policy_name(options.policy));
    lw_status status = lw_solver_create(&result->problem, options, &solver, error);
    if (status == LW_OK) {
        status = measure(&solver, &result->policies[index], error);
    }
    if (status == LW_OK) {
        free(result->answer.values);
        status = lw_solver_read(&solver, &result->answer, error);
    }
    lw_solver_free(&solver);
    LW_TRY(lw_name_file(request->path, status, error));
    return lw_name_file(lw_policy_name(options.policy),
                        lw_check_answer(&result->problem, expected, &result->answer, error), error);
}

lw_status schedule_run(const schedule_request *request, schedule_result *result, lw_error *error) {
    LW_TRY(lw_device_choose(request->device, &result->device, error));
    show_progress("Reading");
    LW_TRY(read_matrix(request, result, error));
    result->problem = (lw_problem){request->app, &result->matrix, request->columns,
                                   .iterations = request->iterations};
    LW_TRY(lw_problem_prepare(&result->problem, error));

    show_progress("Running serially");
    lw_answer expected;
    double started = lw_now_ms();
    lw_status status = lw_solve_serially(&result->problem, &expected, error);
    result->serial_ms = lw_now_ms() - started;
    for (uint32_t index = 0; status == LW_OK && index < request->policy_count; index++) {
        status = try_policy(request, index, &expected, result, error);
    }
    free(expected.values);
    return status;
}

void schedule_result_free(schedule_result *result) {
    lw_graph_file_free(&result->file);
    lw_problem_free(&result->problem);
    lw_sparse_free(&result->matrix);
    free(result->answer.values);
    for (uint32_t index = 0; index < POLICIES; index++) {
        free(result->policies[index].loads);
    }
}
