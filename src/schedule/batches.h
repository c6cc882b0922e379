/* Cutting an order into batches, and what their costs say about balance. */
#ifndef LW_SCHEDULE_BATCHES_H
#define LW_SCHEDULE_BATCHES_H

#include "schedule/tasks.h"

typedef struct lw_cutting {
    uint32_t teams;       /* of a worker */
    uint32_t batch_tasks; /* on average */
    uint32_t queues;
    uint32_t workers;
    uint32_t run_batches; /* that go to one queue together */
    bool uses_costs;      /* otherwise batches are equal in tasks, and none goes first */
} lw_cutting;

typedef struct lw_batches {
    uint32_t *order;
    uint32_t *starts; /* with room for one more than the tasks */
    uint32_t count;
} lw_batches;

/* Rearranges `batches->order`, and fills in the rest. False if memory runs out. */
bool lw_cut_batches(const lw_tasks *tasks, lw_cutting cutting, lw_batches *batches);

/* Each run goes to the queue that has had the least so far, or with `in_turn`, to the next. */
double lw_predict_imbalance(const lw_tasks *tasks, const lw_batches *batches, lw_cutting cutting,
                            bool in_turn);

#endif
