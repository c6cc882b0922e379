/* The scheduler's thorough planner. Link liblanewise_metis.a and -lmetis. METIS itself may print, and
   ends the process if memory runs out, which is why it is not in liblanewise. */
#ifndef LANEWISE_METIS_H
#define LANEWISE_METIS_H

#include <lanewise/schedule.h>

#ifdef __cplusplus
extern "C" {
#endif

/* For lw_schedule_options.planner. Refuses 2^30 touches or more. */
lw_status lw_plan_by_metis(const lw_tasks *tasks, uint32_t *order, lw_error *error);

#ifdef __cplusplus
}
#endif
#endif
