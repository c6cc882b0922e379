/* The loop that a back end runs for each worker. */
#ifndef LW_PROOFS_THEOREMS_CREW_H
#define LW_PROOFS_THEOREMS_CREW_H

#include <lanewise/core/task_worker.h>

/* What the task function and the other lanes decide: any values at all. */
typedef struct choices {
    uint32_t id, parts, spawns;
    uint32_t lane, lanes;
} choices;

/*@ requires sound_board(board) && at_work;
    assigns own;
    ensures at_work; */
void run_task(lw_board board, choices any) {
    /*@ loop invariant at_work;
        loop assigns left, own;
        loop variant left; */
    for (uint32_t left = any.spawns; left > 0; left--) {
        (void)lw_pool_add(board, any.id, any.parts);
    }
}

/*@ requires sound_board(board) && at_work && duty.first + duty.count <= board.slot_count;
    terminates \false;
    assigns own;
    ensures at_work; */
void run_spawned(lw_board board, lw_duty duty, choices any) {
    /*@ loop invariant at_work;
        loop assigns team, own; */
    for (uint32_t team = 0; team < duty.count; team++) {
        (void)lw_pool_read(board, duty.first + team);
        run_task(board, any);
    }
}

/*@ requires sound_board(board) && sound_worker(board, worker) && idle;
    requires any.lane < any.lanes <= INT32_MAX;
    terminates \false;
    assigns own;
    ensures idle; */
void theorem_crew(lw_board board, lw_worker worker, uint32_t crew, uint32_t crews, choices any) {
    uint64_t victim = LW_NO_VICTIM;
    lw_crew_start(board);
    /*@ loop invariant sound_worker(board, worker) && sound_victim(board, victim) && at_work;
        loop assigns worker.fixed, worker.last_kind, victim, own; */
    for (;;) {
        lw_duty duty = lw_worker_step(board, &worker, victim);
        if (duty.kind == LW_DUTY_BATCH) {
            /*@ assert in_bounds: duty.first < board.batches; */
            run_task(board, any);
        } else if (duty.kind == LW_DUTY_SCAN) {
            victim = lw_queue_scan(board, worker.queue, any.lane, any.lanes);
        } else if (duty.kind == LW_DUTY_SPAWNED) {
            run_spawned(board, duty, any);
        } else if (!lw_crew_rest(board, crew)) {
            break;
        }
    }
    if (lw_board_is_used(board) && lw_board_leave(board, crews)) {
        lw_board_clear(board, any.lane, any.lanes);
    }
}

#endif
