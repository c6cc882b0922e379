/* A worker's phases. A back end runs each crew like this:

     lw_crew_start                      one lane, before any of the crew's workers rests
     do, for each worker, until REST:
         lw_worker_step, and its duty
     while lw_crew_rest                 one lane, between two barriers of the crew
     lw_board_leave, lw_board_clear     if lw_board_is_used */
#ifndef LW_CORE_TASK_WORKER_H
#define LW_CORE_TASK_WORKER_H

#include <lanewise/core/task_pool.h>
#include <lanewise/core/task_queue.h>

#define LW_DUTY_BATCH 0U   /* run batch `first` */
#define LW_DUTY_SCAN 1U    /* give the next step the least of lw_queue_scan */
#define LW_DUTY_SPAWNED 2U /* lw_pool_read and run `count` tickets from `first` */
#define LW_DUTY_REST 3U

typedef struct lw_duty {
    uint32_t kind, first, count;
} lw_duty;

typedef struct lw_worker {
    uint32_t last_kind; /* LW_DUTY_BATCH at the start */
    uint32_t queue;
    uint32_t fixed;   /* without queues, its next batch; at the start, its number */
    uint32_t workers; /* of the launch */
    uint32_t teams;   /* the tasks that it can run side by side */
} lw_worker;

/*@ predicate sound_worker(lw_board board, lw_worker worker) =
        worker.queue < board.queues && worker.workers <= INT32_MAX && worker.teams > 0; */

/*@ requires sound_board(board) && \valid(worker) && sound_worker(board, *worker);
    requires sound_victim(board, victim);
    terminates \false;
    assigns worker->fixed;
    ensures in_bounds: sound_draw(board, \result) &&
        (\result == LW_MUST_STEAL ==> board.is_queued); */
LW_CORE uint32_t lw_worker_batch(lw_board board, lw_worker *worker, uint64_t victim) {
    if (board.is_queued) {
        return worker->last_kind == LW_DUTY_SCAN ? lw_queue_steal(board, worker->queue, victim)
                                                 : lw_queue_draw(board, worker->queue);
    }
    uint32_t batch = worker->fixed;
    if (batch >= board.batches) {
        return LW_NO_BATCH;
    }
    worker->fixed += worker->workers;
    return batch;
}

/*@ requires sound_board(board) && \valid(worker) && sound_worker(board, *worker);
    requires sound_victim(board, victim) && at_work;
    terminates \false;
    assigns worker->fixed, worker->last_kind, own;
    ensures at_work && (\result.kind == LW_DUTY_SCAN ==> board.is_queued);
    ensures in_bounds: \result.kind == LW_DUTY_BATCH ==> \result.first < board.batches;
    ensures tickets_in_pool: \result.kind == LW_DUTY_SPAWNED ==>
        0 < \result.count <= worker->teams && \result.first + \result.count <= board.slot_count; */
LW_CORE lw_duty lw_worker_step(lw_board board, lw_worker *worker, uint64_t victim) {
    lw_duty duty = {LW_DUTY_BATCH, LW_NO_BATCH, 0};
    if (worker->last_kind <= LW_DUTY_SCAN) {
        duty.first = lw_worker_batch(board, worker, victim);
    }
    if (duty.first == LW_MUST_STEAL) {
        duty.kind = LW_DUTY_SCAN;
    } else if (duty.first == LW_NO_BATCH) {
        lw_tickets tickets = lw_pool_claim(board, worker->teams);
        duty.kind = tickets.count > 0 ? LW_DUTY_SPAWNED : LW_DUTY_REST;
        duty.first = tickets.first;
        duty.count = tickets.count;
    }
    worker->last_kind = duty.kind;
    return duty;
}

#endif
