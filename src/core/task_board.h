/* What the workers of one launch share. Every word is zero between launches (board_clean).

   A batch is what a worker takes at once of the planned tasks. A worker is a warp or a host thread,
   and a crew is the workers that start and end together: a block, or one host thread. */
#ifndef LW_CORE_TASK_BOARD_H
#define LW_CORE_TASK_BOARD_H

#include <lanewise/core/port.h>

/* These leave a range room for all that can be asked of it past its end (overdraft_bounded). */
#define LW_MAX_BATCHES 0x40000000U
#define LW_MAX_QUEUES 1024U
#define LW_MAX_SPAWNED 0x40000000U

/* Each word has a cache line to itself, so that they spread over the L2's slices. */
#define LW_BOARD_STRIDE 16U

#define LW_BOARD_DEALT 0U    /* batches that were dealt to queues, or asked for in vain */
#define LW_BOARD_LEFT 1U     /* crews that have ended */
#define LW_BOARD_POOL 2U     /* spawned tasks that wait, and crews at work */
#define LW_BOARD_RESERVED 3U /* slots that spawning asked for */
#define LW_BOARD_TAKEN 4U    /* slots that workers have claimed */
#define LW_BOARD_RANGES 5U   /* the first queue's */

typedef struct lw_board {
    uint64_t *words;
    uint64_t *slots; /* for spawned tasks */
    uint32_t slot_count;
    uint32_t batches;
    uint32_t queues;
    uint32_t group; /* the batches that a queue is dealt at once */
    bool is_queued; /* otherwise each worker has fixed batches */
    bool balances;  /* workers steal, and wait for tasks to be spawned */
} lw_board;

/*@ ghost lw_board launch; */

/*@ predicate sound_board(lw_board board) = board == launch &&
        board.batches <= LW_MAX_BATCHES && board.slot_count <= LW_MAX_SPAWNED &&
        0 < board.queues <= LW_MAX_QUEUES && (board.is_queued ==> 0 < board.group) &&
        \valid(board.words + (0 .. (LW_BOARD_RANGES + board.queues) * LW_BOARD_STRIDE - 1)) &&
        \valid(board.slots + (0 .. board.slot_count - 1));

    logic uint64_t *word_at(lw_board board, integer number) =
        board.words + number * LW_BOARD_STRIDE; */

/*@ requires sound_board(board) && number < LW_BOARD_RANGES + board.queues;
    assigns \result \from board.words, number;
    ensures in_bounds: \result == word_at(board, number) && \valid(\result); */
LW_CORE uint64_t *lw_board_word(lw_board board, uint32_t number) {
    LW_REQUIRE(number < LW_BOARD_RANGES + board.queues);
    return board.words + (uint64_t)number * LW_BOARD_STRIDE;
}

/*@ assigns \nothing;
    ensures exact: \result <==> board.is_queued || board.slot_count > 0; */
LW_CORE bool lw_board_is_used(lw_board board) {
    return board.is_queued || board.slot_count > 0;
}

/* A crew's last access. The crew that gets true is the last of all, and clears the board. */
/*@ requires sound_board(board);
    assigns \nothing; */
LW_CORE bool lw_board_leave(lw_board board, uint32_t crews) {
    lw_fence_device();
    if (lw_fetch_add64_relaxed_device(lw_board_word(board, LW_BOARD_LEFT), 1) + 1 != crews) {
        return false;
    }
    lw_fence_device();
    return true;
}

/* One lane's share. The slots were cleared as they were read. */
/*@ requires sound_board(board) && lane < lanes <= INT32_MAX;
    assigns \nothing; */
LW_CORE void lw_board_clear(lw_board board, uint32_t lane, uint32_t lanes) {
    /*@ loop assigns number;
        loop variant LW_BOARD_RANGES + board.queues + lanes - number; */
    for (uint32_t number = lane; number < LW_BOARD_RANGES + board.queues; number += lanes) {
        lw_store64_relaxed_device(lw_board_word(board, number), 0);
    }
}

#endif
