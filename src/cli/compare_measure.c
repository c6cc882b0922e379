/* Getting a launch's measured figures: from a file, under Nsight Compute, or failing that by events. */
#include "cli/compare.h"
#include "cli/terminal.h"
#include "predict/launch/files.h"
#include "predict/measure/launcher.h"
#include "runtime/output.h"

#include <math.h>
#include <string.h>
#include <unistd.h>

#define MAX_LOG_BYTES ((size_t)16 << 20)
#define NCU_WORDS                                                                                  \
    "ncu", "--csv", "--print-units", "base", "--clock-control", "none", "--launch-count", "1"

void write_recording_command(const kernel_job *job, lw_buffer *text) {
    const char *const words[] = {NCU_WORDS};
    for (size_t index = 0; index < sizeof words / sizeof *words; index++) {
        lw_buffer_print(text, "%s ", words[index]);
    }
    /* A PTX name has no quote in it, but may have a dollar sign. */
    lw_span name = job->source.kernel->name;
    lw_buffer_print(text, "--kernel-name-base mangled --kernel-name '%.*s' --metrics ",
                    (int)name.size, name.data);
    lw_list_metrics(text);
    lw_buffer_print(text, " --log-file counters.csv ./YOUR-PROGRAM");
}

static lw_status write_buffer(FILE *file, const void *context, lw_error *error) {
    const lw_buffer *bytes = context;
    (void)error;
    fwrite(bytes->data, 1, bytes->size, file);
    return LW_OK;
}

static lw_status write_description(FILE *file, const void *context, lw_error *error) {
    return json_dumpf(context, file, 0) == 0
               ? LW_OK
               : LW_FAIL(error, LW_ERROR_ARGUMENT, "compare needs paths that are UTF-8");
}

/* The profiler runs this program again, on the PTX and the launch that were predicted. */
static lw_status run_profiler(kernel_job *job, const char *log, int *exit_status,
                              const char *metrics) {
    lw_error *error = &job->error;
    lw_path ptx = lw_scratch_file(&job->source.scratch, "profiled.ptx");
    lw_path launch = lw_scratch_file(&job->source.scratch, "launch.json");
    lw_path self = {""};
    if (readlink("/proc/self/exe", self.text, sizeof self.text - 1) < 0) {
        return LW_FAIL(error, LW_ERROR_IO, "cannot find this program in /proc");
    }
    lw_span name = job->source.kernel->name;
    (void)json_object_set_new(job->description, "kernel",
                              json_stringn((const char *)name.data, name.size));
    LW_TRY(lw_anchor_paths(job->description, error));
    LW_TRY(lw_write_file(ptx.text, write_buffer, &job->source.module.text, error));
    LW_TRY(lw_write_file(launch.text, write_description, job->description, error));
    const char *const arguments[] = {NCU_WORDS,       "--print-kernel-base",
                                     "mangled",       "--metrics",
                                     metrics,         self.text,
                                     "compare",       ptx.text,
                                     "--launch",      launch.text,
                                     "--launch-only", NULL};
    return lw_run_program(arguments, log, exit_status, error);
}

static lw_status count_on_gpu(kernel_job *job, measurement *measured, lw_buffer *metrics) {
    lw_error *error = &job->error;
    int exit_status = 0;
    lw_list_metrics(metrics);
    LW_TRY(lw_scratch_open(&job->source.scratch, error));
    lw_path log = lw_scratch_file(&job->source.scratch, "counters.csv");
    show_progress("Profiling");
    LW_TRY(run_profiler(job, log.text, &exit_status, metrics->data));
    if (exit_status == LW_PROGRAM_MISSING) {
        measured->why_no_count = "there is no ncu on the PATH";
        return LW_OK;
    }
    LW_TRY(lw_read_whole(log.text, MAX_LOG_BYTES, &job->details, error));
    lw_buffer_print(&job->details, "\n");
    if (!job->details.failed && strstr(job->details.data, "ERR_NVGPUCTRPERM") != NULL) {
        measured->why_no_count =
            "this user has no permission to read the GPU's counters (ERR_NVGPUCTRPERM)";
        job->details.size = 0;
        return LW_OK;
    }
    if (exit_status != 0) {
        return LW_FAIL(error, LW_ERROR_GPU, "the launch failed under ncu:");
    }
    measured->by = "ncu";
    LW_TRY(lw_read_counters(log.text, job->source.kernel, &job->launch, measured->values, error));
    job->details.size--;
    lw_status status =
        job->request.saved_path != NULL
            ? lw_write_file(job->request.saved_path, write_buffer, &job->details, error)
            : LW_OK;
    job->details.size = 0;
    return status;
}

lw_status measure_job(kernel_job *job, measurement *measured) {
    lw_error *error = &job->error;
    for (lw_total total = 0; total < LW_TOTALS; total++) {
        measured->values[total] = NAN;
    }
    if (job->request.counters_path != NULL) {
        measured->by = "file";
        return lw_read_counters(job->request.counters_path, job->source.kernel, &job->launch,
                                measured->values, error);
    }
    LW_TRY(lw_check_launchable(&job->launch, error));
    LW_TRY(lw_name_gpu(measured->gpu, sizeof measured->gpu, error));
    lw_buffer metrics = {0};
    lw_status status = count_on_gpu(job, measured, &metrics);
    lw_buffer_free(&metrics);
    if (status == LW_OK && measured->why_no_count != NULL) {
        measured->by = "events";
        show_progress("Timing");
        status = lw_launch_on_gpu(&job->source.module, job->source.kernel, &job->launch,
                                  &measured->values[LW_TIME_NS], error);
    }
    return status;
}
