#include "schedule/tasks.h"

#include "runtime/buffer.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

static lw_status check_data(const lw_tasks *tasks, lw_error *error) {
    for (uint64_t task = 0; task < tasks->count; task++) {
        if (tasks->starts[task + 1] < tasks->starts[task]) {
            return LW_FAIL(error, LW_ERROR_ARGUMENT,
                           "starts[%" PRIu64 "] is less than the one before", task + 1);
        }
    }
    if (lw_all_touches(tasks) > 0) {
        LW_NEED(tasks->data, error);
    }
    uint64_t fault = UINT64_MAX;
#pragma omp parallel for reduction(min : fault) if (tasks->count >= LW_PARALLEL_TASKS)
    for (uint64_t at = tasks->starts[0]; at < tasks->starts[tasks->count]; at++) {
        fault = tasks->data[at] >= tasks->data_count && at < fault ? at : fault;
    }
    if (fault != UINT64_MAX) {
        return LW_FAIL(error, LW_ERROR_ARGUMENT,
                       "data[%" PRIu64 "] is %u, but data_count is %" PRIu64, fault,
                       tasks->data[fault], tasks->data_count);
    }
    return LW_OK;
}

lw_status lw_check_tasks(const lw_tasks *tasks, lw_error *error) {
    LW_NEED(tasks, error);
    if (tasks->count > LW_SCHEDULE_MAX_TASKS || tasks->data_count > LW_SCHEDULE_MAX_DATA) {
        return LW_FAIL(error, LW_ERROR_ARGUMENT,
                       "%" PRIu64 " tasks and %" PRIu64 " data exceed the limits of %u and %u",
                       tasks->count, tasks->data_count, LW_SCHEDULE_MAX_TASKS,
                       LW_SCHEDULE_MAX_DATA);
    }
    for (uint64_t task = 0; tasks->costs != NULL && task < tasks->count; task++) {
        if (!isfinite(tasks->costs[task]) || tasks->costs[task] < 0) {
            return LW_FAIL(error, LW_ERROR_ARGUMENT,
                           "costs[%" PRIu64 "] is %g, but must be finite and not negative", task,
                           (double)tasks->costs[task]);
        }
    }
    return tasks->starts != NULL ? check_data(tasks, error) : LW_OK;
}

lw_status lw_check_order(const uint32_t *order, uint32_t count, lw_error *error) {
    bool *is_seen = lw_new_array(count, sizeof *is_seen);
    if (is_seen == NULL) {
        return LW_FAIL_PLANNING(error);
    }
    uint32_t position = 0;
    while (position < count && order[position] < count && !is_seen[order[position]]) {
        is_seen[order[position++]] = true;
    }
    free(is_seen);
    if (position < count) {
        return LW_FAIL(error, LW_ERROR_ARGUMENT,
                       "the planner put %u at position %u, which is no task or came before",
                       order[position], position);
    }
    return LW_OK;
}
