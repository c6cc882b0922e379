/* A scheduler for your own task function: plan once, then launch many times. Tasks that share data
   run near each other, and idle workers take over from busy ones. docs/schedule.md is the manual.
   <lanewise/device/schedule.h> launches on a GPU. */
#ifndef LANEWISE_SCHEDULE_H
#define LANEWISE_SCHEDULE_H

#include <lanewise/core/task_worker.h>
#include <lanewise/device/team.h>
#include <lanewise/runtime.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Changes when a struct of this header, or what a user's kernel inlines, does. */
#define LW_SCHEDULE_LAYOUT 1U

#define LW_SCHEDULE_MAX_TASKS LW_MAX_BATCHES
#define LW_SCHEDULE_MAX_DATA 0x80000000U
#define LW_SCHEDULE_BLOCK_THREADS 256U

/* Declares a function of your own that serves kernels and host threads. */
#define LW_PORTABLE LW_CORE

typedef struct lw_schedule lw_schedule;

typedef enum lw_policy {
    LW_POLICY_LANEWISE = 0, /* the planned order, in queues that are refilled and stolen from */
    LW_POLICY_ROUND_ROBIN,  /* the given order, dealt out in turn */
    LW_POLICY_LOCALITY,     /* the planned order, in one equal share for each multiprocessor */
    LW_POLICY_BALANCE,      /* the given order, in queues that are refilled and stolen from */
    LW_POLICY_GROUPED,      /* the planned order, left to the hardware's scheduler */
} lw_policy;

/* All in host memory. Task t touches data[starts[t]] up to data[starts[t + 1]], each below
   `data_count`. They only guide the plan: a task may touch anything. */
typedef struct lw_tasks {
    uint64_t count;
    const uint64_t *starts; /* NULL if nothing is known */
    const uint32_t *data;
    uint64_t data_count;
    uint32_t data_bytes; /* of one datum, in an array of them; default 128 */
    const float *costs;  /* in any unit; default, the data that a task touches, plus one */
} lw_tasks;

/* Writes every task's number once, with those that share data near each other at every scale. */
typedef lw_status lw_planner(const lw_tasks *tasks, uint32_t *order, lw_error *error);

/* Zero is the default of each field. */
typedef struct lw_schedule_options {
    lw_policy policy;
    lw_device device;
    uint32_t lanes;       /* of a GPU's that share one task: a power of two; default 32 */
    uint32_t max_spawned; /* in one launch; default, none */
    lw_planner *planner;  /* default, the fast one; <lanewise/metis.h> has the thorough one */
    /* By default the plan chooses these. */
    uint32_t batch_tasks;   /* that a warp takes at once, on average */
    uint32_t group_batches; /* that a queue is dealt at once */
    uint32_t queues;        /* one for each multiprocessor or host thread */
    uint32_t blocks;        /* as many as fit; LW_POLICY_GROUPED has as many as it needs */
} lw_schedule_options;

typedef struct lw_schedule_info {
    uint64_t tasks;
    lw_policy policy;
    lw_device device;
    uint32_t lanes;
    uint32_t batches;
    uint32_t queues;
    uint32_t group_batches; /* 0 if no queues are used */
    bool is_reordered;      /* the planner's order was taken, and not the given one */
    double planning_ms;     /* measured */
    /* Predicted for the caches of `card`. */
    char card[256];
    double l1_reuse;  /* the share of touches that find their datum in the L1 */
    double l2_reuse;  /* the share that find it in the L1 or the L2 */
    double imbalance; /* the busiest queue's costs over the mean, before any stealing */
} lw_schedule_info;

#define LW_TASK_SPAWNED UINT32_MAX

/* What the task function gets. On a GPU a team of `lanes` lanes calls it together. */
typedef struct lw_task {
    uint32_t id;
    uint32_t part;     /* of a spawned task; otherwise 0 */
    uint32_t position; /* in lw_schedule_order, or LW_TASK_SPAWNED */
    uint32_t lane;
    uint32_t lanes;        /* 1 on the host */
    const lw_board *board; /* private */
} lw_task;

typedef void lw_task_function(lw_task task, void *context);

/* What one queue's workers did. */
typedef struct lw_schedule_load {
    uint64_t tasks;
    double busy_ms; /* summed over the workers */
} lw_schedule_load;

/* Call it through lw_schedule_create. */
lw_status lw_schedule_create_for_layout(uint32_t layout, const lw_tasks *tasks,
                                        const lw_schedule_options *options, lw_schedule **schedule,
                                        lw_stream stream, lw_error *error);

/* Plans on the host's threads, keeps no pointer to `tasks`, and waits for the stream. `options` may
   be NULL. A schedule on a GPU lives on the current CUDA device. */
static inline lw_status lw_schedule_create(const lw_tasks *tasks,
                                           const lw_schedule_options *options,
                                           lw_schedule **schedule, lw_stream stream,
                                           lw_error *error) {
    return lw_schedule_create_for_layout(LW_SCHEDULE_LAYOUT, tasks, options, schedule, stream,
                                         error);
}

/* Takes NULL too. */
void lw_schedule_destroy(lw_schedule *schedule);

/* Both are valid while the schedule is. The order is in host memory, and has each position's task:
   what only one task reads is read fastest if it is stored in this order. */
const lw_schedule_info *lw_schedule_get_info(const lw_schedule *schedule);
const uint32_t *lw_schedule_order(const lw_schedule *schedule);

/* "lanewise", "round_robin", "locality", "balance" or "grouped"; NULL for any other value. */
const char *lw_policy_name(lw_policy policy);

/* Runs each task, and each that is spawned, once, on the host's threads. A schedule serves one
   launch at a time. */
lw_status lw_schedule_run(const lw_schedule *schedule, lw_task_function *function, void *context,
                          lw_error *error);

/* Makes later launches add up each queue's load, which slows them a little. */
lw_status lw_schedule_start_measuring(lw_schedule *schedule, lw_stream stream, lw_error *error);
/* Ends that, and writes the info's `queues` loads to host memory. Both wait for the stream. */
lw_status lw_schedule_stop_measuring(lw_schedule *schedule, lw_schedule_load *loads,
                                     lw_stream stream, lw_error *error);

/* The next four are for a task function. All lanes of its team make each call together. */

/* Adds `parts` tasks with this id, which see all that the team has written so far. Once a launch has
   asked for more than `max_spawned`, it adds none and returns false: the work stays with the caller. */
LW_PORTABLE bool lw_spawn(lw_task task, uint32_t id, uint32_t parts) {
    lw_team_meet(task.lanes);
    bool is_added = task.lane == 0 && lw_pool_add(*task.board, id, parts);
    return lw_team_share(task.lanes, is_added, 0) != 0;
}

/* Every lane gets the value of that one. */
LW_PORTABLE uint32_t lw_task_share(lw_task task, uint32_t value, uint32_t lane) {
    return lw_team_share(task.lanes, value, lane);
}

/* Every lane gets the sum over the team. */
LW_PORTABLE float lw_task_sum(lw_task task, float value) {
    return lw_team_sum(task.lanes, value);
}

LW_PORTABLE uint32_t lw_task_count(lw_task task, uint32_t value) {
    return lw_team_count(task.lanes, value);
}

/* The rest is private, and serves lw_schedule_launch. */

/* Of each queue's measured load, in words. */
#define LW_LOAD_STRIDE LW_BOARD_STRIDE

typedef struct lw_schedule_view {
    lw_board board;
    const uint32_t *order;
    const uint32_t *batch_starts; /* positions, with the end after the last */
    uint64_t *loads;              /* tasks, then clock ticks; NULL unless they are measured */
} lw_schedule_view;

/* Checks a launch, and gives its view, and its blocks or else 0 for as many as fit. */
lw_status lw_schedule_prepare(const lw_schedule *schedule, uint32_t lanes, lw_schedule_view *view,
                              uint32_t *blocks, uint32_t *multiprocessors, lw_error *error);
lw_status lw_schedule_launch_status(int cuda_error, lw_error *error);

#ifdef __cplusplus
}
#endif
#endif
