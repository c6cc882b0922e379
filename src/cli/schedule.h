/* `lanewise schedule`: what it is asked, and what it finds. */
#ifndef LW_CLI_SCHEDULE_H
#define LW_CLI_SCHEDULE_H

#include "apps/solver.h"
#include "formats/graph_file.h"

#define POLICIES 5U

typedef struct schedule_request {
    const char *path;
    lw_app app;
    lw_policy policies[POLICIES];
    uint32_t policy_count;
    const char *planner_name;
    lw_planner *planner;
    lw_device device;
    uint32_t columns, iterations;
    bool json;
} schedule_request;

typedef struct policy_result {
    lw_schedule_info plan;
    double run_ms;
    lw_schedule_load *loads; /* of the plan's queues */
} policy_result;

typedef struct schedule_result {
    lw_device_info device;
    lw_graph_file file; /* without its graph */
    lw_sparse matrix;
    lw_problem problem;
    lw_answer answer; /* the last policy's */
    double serial_ms;
    policy_result policies[POLICIES];
} schedule_result;

/* The caller frees the result, on failure too. */
lw_status schedule_run(const schedule_request *request, schedule_result *result, lw_error *error);
void schedule_result_free(schedule_result *result);

void schedule_print_text(const schedule_request *request, const schedule_result *result);
lw_status schedule_print_json(const schedule_request *request, const schedule_result *result,
                              lw_error *error);

#endif
