/* A problem under one policy: planned and on its device, to be run any number of times. */
#ifndef LW_APPS_SOLVER_H
#define LW_APPS_SOLVER_H

#include "apps/tasks.h"
#include "runtime/device.h"

#ifdef __cplusplus
extern "C" {
#endif

/* Pieces of 64 entries add up any row in six stages. */
#define LW_MOST_STAGES 6U
#define LW_STAGE_ARRAYS 4U

typedef struct lw_app_stage {
    lw_schedule *schedule;
    lw_pass pass;
} lw_app_stage;

/* Zero is the empty solver. */
typedef struct lw_solver {
    const lw_problem *problem;
    lw_device device;
    const lw_device_ops *ops;
    /* The first has the matrix's rows. Each later one adds up the pieces of the long rows before. */
    lw_app_stage stages[LW_MOST_STAGES];
    uint32_t stage_count;
    const float *operand;
    float *results[2]; /* iterations write them in turn */
    void *arrays[LW_MOST_STAGES * LW_STAGE_ARRAYS + 3];
    uint32_t array_count;
} lw_solver;

/* `options.device` is what lw_device_choose chose. The caller frees the solver, on failure too. */
lw_status lw_solver_create(const lw_problem *problem, lw_schedule_options options,
                           lw_solver *solver, lw_error *error);
void lw_solver_free(lw_solver *solver);

/* In the default stream, without waiting. */
lw_status lw_solver_run(const lw_solver *solver, lw_error *error);
/* The caller frees the values, on failure too. */
lw_status lw_solver_read(const lw_solver *solver, lw_answer *answer, lw_error *error);

/* The rest is for the files that make stages. */

/* Device memory that the solver owns: a copy of `data`, or zeros. `array` points to a pointer. */
lw_status lw_solver_keep(lw_solver *solver, const void *data, uint64_t bytes, void *array,
                         lw_error *error);
lw_status lw_stage_sums(lw_solver *solver, lw_schedule_options options, lw_error *error);
lw_status lw_stage_triangles(lw_solver *solver, lw_schedule_options options, lw_error *error);

#ifdef __cplusplus
}
#endif
#endif
