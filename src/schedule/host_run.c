/* The host back end: each crew is one worker, and OpenMP's loop stands for the block scheduler. */
#include "runtime/clock.h"
#include "schedule/schedule.h"

#include <omp.h>

typedef struct launch {
    const lw_schedule_view *view;
    lw_task_function *function;
    void *context;
    uint32_t crews;
} launch;

/* Returns the number of tasks. */
static uint32_t carry_out(const launch *job, lw_duty duty) {
    const lw_schedule_view *view = job->view;
    if (duty.kind == LW_DUTY_SPAWNED) {
        lw_spawned task = lw_pool_read(view->board, duty.first);
        job->function((lw_task){task.id, task.part, LW_TASK_SPAWNED, 0, 1, &view->board},
                      job->context);
        return 1;
    }
    const uint32_t *ends = view->batch_starts + duty.first;
    for (uint32_t at = ends[0]; at < ends[1]; at++) {
        job->function((lw_task){view->order[at], 0, at, 0, 1, &view->board}, job->context);
    }
    return ends[1] - ends[0];
}

static void work(const launch *job, lw_worker *worker) {
    lw_board board = job->view->board;
    uint64_t *loads = job->view->loads;
    uint64_t victim = LW_NO_VICTIM;
    for (lw_duty duty; (duty = lw_worker_step(board, worker, victim)).kind != LW_DUTY_REST;) {
        if (duty.kind == LW_DUTY_SCAN) {
            victim = lw_queue_scan(board, worker->queue, 0, 1);
        } else if (loads == NULL) {
            carry_out(job, duty);
        } else {
            uint64_t *load = loads + (size_t)worker->queue * LW_LOAD_STRIDE;
            double started = lw_now_ms();
            lw_fetch_add64_relaxed_device(load, carry_out(job, duty));
            lw_fetch_add64_relaxed_device(load + 1, (uint64_t)(1e6 * (lw_now_ms() - started)));
        }
    }
}

static void run_crew(const launch *job, uint32_t crew) {
    lw_board board = job->view->board;
    lw_worker worker = {LW_DUTY_BATCH, (uint32_t)omp_get_thread_num() % board.queues, crew,
                        job->crews, 1};
    lw_crew_start(board);
    do {
        work(job, &worker);
    } while (lw_crew_rest(board, crew));
    if (lw_board_is_used(board) && lw_board_leave(board, job->crews)) {
        lw_board_clear(board, 0, 1);
    }
}

lw_status lw_schedule_run(const lw_schedule *schedule, lw_task_function *function, void *context,
                          lw_error *error) {
    LW_NEED(schedule, error);
    LW_NEED(function, error);
    if (schedule->info.device != LW_DEVICE_HOST) {
        return LW_FAIL(error, LW_ERROR_ARGUMENT,
                       "the schedule is for a GPU: use lw_schedule_launch");
    }
    launch job = {&schedule->view, function, context,
                  schedule->leaves_to_hardware ? schedule->view.board.batches
                  : schedule->blocks > 0       ? schedule->blocks
                                               : (uint32_t)omp_get_max_threads()};
#pragma omp parallel for schedule(dynamic)
    for (uint32_t crew = 0; crew < job.crews; crew++) {
        run_crew(&job, crew);
    }
    return LW_OK;
}
