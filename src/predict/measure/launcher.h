/* Making a described launch on a real GPU. */
#ifndef LW_PREDICT_LAUNCHER_H
#define LW_PREDICT_LAUNCHER_H

#include "predict/launch/launch.h"

/* Fails if a buffer has no size. */
lw_status lw_check_launchable(const lw_launch *launch, lw_error *error);

lw_status lw_name_gpu(char *name, size_t size, lw_error *error);

/* Launches once; or, given `time_ns`, several times with cold caches, for the median of their times. */
lw_status lw_launch_on_gpu(const lw_ptx_module *module, const lw_ptx_function *kernel,
                           const lw_launch *launch, double *time_ns, lw_error *error);

#endif
