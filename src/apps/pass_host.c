#include "apps/tasks.h"

static void multiply(lw_task task, void *pass) {
    lw_multiply_piece(task, pass);
}

static void rank(lw_task task, void *pass) {
    lw_rank_piece(task, pass);
}

static void count(lw_task task, void *pass) {
    lw_count_piece(task, pass);
}

lw_status lw_launch_pass_on_host(lw_app app, const lw_schedule *schedule, lw_pass pass,
                                 lw_error *error) {
    static lw_task_function *const FUNCTIONS[] = {multiply, rank, count};
    return lw_schedule_run(schedule, FUNCTIONS[app], &pass, error);
}
