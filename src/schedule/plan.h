/* From tasks and a policy to an order, its batches and their groups. */
#ifndef LW_SCHEDULE_PLAN_H
#define LW_SCHEDULE_PLAN_H

#include "cost/card.h"
#include "schedule/batches.h"

#define LW_BLOCK_WARPS (LW_SCHEDULE_BLOCK_THREADS / 32U)

typedef struct lw_task_plan {
    lw_batches batches;
    uint32_t group_batches; /* 0 without queues */
    bool balances;
} lw_task_plan;

/* `options` has its device, lanes and queues filled in. Sets the info's choices and predictions. The
   caller frees the plan's arrays, on failure too. */
lw_status lw_plan_tasks(const lw_tasks *tasks, const lw_schedule_options *options,
                        const lw_card *card, lw_task_plan *plan, lw_schedule_info *info,
                        lw_error *error);

#endif
