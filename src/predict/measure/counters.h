/* Nsight Compute's metrics for each total. */
#ifndef LW_PREDICT_COUNTERS_H
#define LW_PREDICT_COUNTERS_H

#include "predict/report/prediction.h"

/* Appends them, with commas between, as --metrics takes them. */
void lw_list_metrics(lw_buffer *text);

/* Takes the file's first launch of this kernel in this shape, and fails if it has none. A total
   whose metric it lacks is NaN. */
lw_status lw_read_counters(const char *path, const lw_ptx_function *kernel, const lw_launch *launch,
                           double values[LW_TOTALS], lw_error *error);

#endif
