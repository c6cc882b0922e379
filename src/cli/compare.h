/* What the parts of `lanewise compare` share. */
#ifndef LW_CLI_COMPARE_H
#define LW_CLI_COMPARE_H

#include "cli/kernel_job.h"
#include "predict/measure/counters.h"

typedef struct measurement {
    const char *by;           /* "file", "ncu" or "events" */
    const char *why_no_count; /* for "events" */
    char gpu[256];            /* empty for "file" */
    double values[LW_TOTALS]; /* NaN for what was not measured */
} measurement;

/* From the file that the request names, or else on the GPU. */
lw_status measure_job(kernel_job *job, measurement *measured);
/* The command that records a file for --counters from the user's own program. */
void write_recording_command(const kernel_job *job, lw_buffer *text);

#endif
