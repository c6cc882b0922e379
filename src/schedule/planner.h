/* The fast planner. docs/schedule-design.md explains its steps. */
#ifndef LW_SCHEDULE_PLANNER_H
#define LW_SCHEDULE_PLANNER_H

#include "schedule/tasks.h"

/* Its order is the same for any number of threads. The tasks have been checked, and touch data. */
lw_status lw_plan_quickly(const lw_tasks *tasks, uint32_t *order, lw_error *error);

#endif
