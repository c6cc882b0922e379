/* Spawned tasks. Each has a slot, used once in a launch, and one word counts those that wait.

   No task depends on a helper: a worker that has spawned looks here before it ends. Crews that wait
   for work only make the end come sooner. */
#ifndef LW_CORE_TASK_POOL_H
#define LW_CORE_TASK_POOL_H

#include <lanewise/core/task_board.h>

/* The pool's word has the waiting tasks in its high half, and the crews at work in its low one. */
#define LW_POOL_TASK ((uint64_t)0x100000000U)
/* A slot has the task's id in its high half, and its part plus one in its low one. */
#define LW_SLOT_ID ((uint64_t)0x100000000U)

typedef struct lw_tickets {
    uint32_t first, count;
} lw_tickets;

typedef struct lw_spawned {
    uint32_t id, part;
} lw_spawned;

/* The count is negative while claims that came too late are being undone. */
/*@ assigns \nothing;
    ensures exact: \result == tasks_waiting(pool); */
LW_CORE uint32_t lw_pool_waiting(uint64_t pool) {
    uint32_t count = (uint32_t)(pool / LW_POOL_TASK);
    return count <= LW_MAX_SPAWNED ? count : 0;
}

/* All parts or none. Once a reservation has failed all do, so the filled slots have no gap. */
/*@ requires sound_board(board) && at_work;
    assigns own;
    ensures at_work; */
LW_CORE bool lw_pool_add(lw_board board, uint32_t id, uint32_t parts) {
    if (parts == 0 || parts > board.slot_count) {
        return parts == 0;
    }
    uint64_t first = lw_fetch_add64_relaxed_device(lw_board_word(board, LW_BOARD_RESERVED), parts);
    if (first > board.slot_count - parts) {
        return false;
    }
    lw_fence_device(); /* child_sees_parent, with the fence of lw_pool_read */
    /*@ loop invariant part <= parts && own.slot == first + part;
        loop assigns part, own.slot;
        loop variant parts - part; */
    for (uint32_t part = 0; part < parts; part++) {
        lw_store64_relaxed_device(board.slots + first + part, id * LW_SLOT_ID + part + 1);
    }
    lw_fetch_add64_relaxed_device(lw_board_word(board, LW_BOARD_POOL), parts * LW_POOL_TASK);
    return true;
}

/* Up to `most` tasks. A claim that failed may have hidden a new task from its spawner, so whoever
   undoes one looks again (runs_once). The count is kept modulo LW_POOL_TASK. */
/*@ requires sound_board(board) && at_work && most > 0;
    terminates \false;
    assigns own;
    ensures at_work && \result.count <= most;
    ensures tickets_in_pool: \result.first + \result.count <= board.slot_count; */
LW_CORE lw_tickets lw_pool_claim(lw_board board, uint32_t most) {
    uint64_t *word = lw_board_word(board, LW_BOARD_POOL);
    lw_tickets tickets = {0, 0};
    uint32_t waiting = board.slot_count > 0 ? lw_pool_waiting(lw_load64_relaxed_device(word)) : 0;
    /*@ loop invariant own.due == 0 && own.claimed == tickets.count <= most &&
            own.slot == own.end && (own.is_counted <==> has_helpers(board)) &&
            waiting <= LW_MAX_SPAWNED;
        loop assigns waiting, tickets.count, own; */
    while (waiting > 0 && tickets.count == 0) {
        uint32_t wanted = waiting < most ? waiting : most;
        uint32_t found = lw_pool_waiting(
            lw_fetch_add64_relaxed_device(word, (LW_POOL_TASK - wanted) * LW_POOL_TASK));
        tickets.count = found < wanted ? found : wanted;
        if (tickets.count < wanted) {
            uint32_t undone = wanted - tickets.count;
            uint64_t pool = lw_fetch_add64_relaxed_device(word, undone * LW_POOL_TASK);
            waiting = lw_pool_waiting((pool / LW_POOL_TASK + undone) % LW_POOL_TASK * LW_POOL_TASK);
        }
    }
    if (tickets.count > 0) {
        tickets.first = (uint32_t)lw_fetch_add64_relaxed_device(
            lw_board_word(board, LW_BOARD_TAKEN), tickets.count);
    }
    return tickets;
}

/* The slot may belong to a spawner that is slower than the one whose task was claimed. */
/*@ requires sound_board(board);
    requires tickets_in_pool: ticket < board.slot_count;
    terminates \false;
    assigns own.slot;
    ensures own.slot == \old(own.slot); */
LW_CORE lw_spawned lw_pool_read(lw_board board, uint32_t ticket) {
    LW_REQUIRE(ticket < board.slot_count);
    uint64_t slot = lw_load64_relaxed_device(board.slots + ticket);
    if (slot == 0) {
        slot = lw_await_change64_relaxed_device(board.slots + ticket, 0);
    }
    lw_fence_device();
    lw_store64_relaxed_device(board.slots + ticket, 0);
    lw_spawned task = {(uint32_t)(slot / LW_SLOT_ID), (uint32_t)(slot % LW_SLOT_ID) - 1};
    return task;
}

/*@ assigns \nothing;
    ensures exact: \result <==> has_helpers(board); */
LW_CORE bool lw_pool_has_helpers(lw_board board) {
    return board.balances && board.slot_count > 0;
}

/* Only a crew that has started counts as at work, so none waits for one that is not resident. */
/*@ requires sound_board(board) && idle;
    assigns own;
    ensures crews_counted: at_work; */
LW_CORE void lw_crew_start(lw_board board) {
    if (lw_pool_has_helpers(board)) {
        lw_fetch_add64_relaxed_device(lw_board_word(board, LW_BOARD_POOL), 1);
    }
}

/* For a crew whose workers have all found nothing. Returns whether they should look again. It takes
   more waiting tasks than the crew's number to wake it, so that a few do not wake a thousand. */
/*@ requires sound_board(board) && at_work;
    terminates \false;
    assigns own;
    ensures crews_counted: \result ? at_work : idle; */
LW_CORE bool lw_crew_rest(lw_board board, uint32_t crew) {
    if (!lw_pool_has_helpers(board)) {
        return false;
    }
    uint64_t *word = lw_board_word(board, LW_BOARD_POOL);
    uint64_t pool = lw_fetch_add64_relaxed_device(word, UINT64_MAX) - 1;
    /*@ loop assigns pool; */
    while (lw_pool_waiting(pool) <= crew) {
        if (pool % LW_POOL_TASK == 0) {
            return false;
        }
        pool = lw_await_change64_relaxed_device(word, pool);
    }
    lw_crew_start(board);
    return true;
}

#endif
