#include "cli/kernel_job.h"

#include "cli/card_option.h"
#include "cli/options.h"
#include "cli/terminal.h"
#include "predict/launch/files.h"

#include <string.h>

static lw_status check_output(const kernel_request *request, lw_error *error) {
    const char *option = request->html_path != NULL ? "--html" : "--save-counters";
    const char *path = request->html_path != NULL ? request->html_path : request->saved_path;
    LW_TRY(check_apart(option, path, "the kernel's file", request->path, error));
    LW_TRY(check_apart(option, path, "the launch file", request->launch_path, error));
    return check_apart(option, path, "the card's file", request->card_name, error);
}

lw_status load_kernel_job(kernel_job *job) {
    const kernel_request *request = &job->request;
    lw_error *error = &job->error;
    LW_TRY(check_output(request, error));
    LW_TRY(choose_card(request->card_name, &job->card, error));
    if (request->launch_path != NULL) {
        LW_TRY(lw_launch_file_read(request->launch_path, &job->description, error));
    } else {
        job->description = json_object();
    }
    if (json_object_update(job->description, request->given) != 0) {
        return LW_FAIL(error, LW_ERROR_MEMORY, "out of memory for the launch");
    }
    job->source.path = request->path;
    job->source.kernel_name = json_string_value(json_object_get(job->description, "kernel"));
    job->source.flags = request->flags.data;
    show_progress("Reading the kernel");
    LW_TRY(lw_source_load(&job->source, &job->details, error));
    return lw_launch_bind(job->description, &job->source.module, job->source.kernel, &job->launch,
                          error);
}

lw_status predict_kernel_job(kernel_job *job) {
    show_progress("Counting");
    lw_status status =
        lw_predict_launch(&job->source.module, job->source.kernel, &job->launch, &job->card,
                          job->request.census, &job->prediction, &job->error);
    show_progress(NULL);
    return status;
}

static void print_details(lw_buffer *details) {
    if (!lw_buffer_append(details, "", 1)) {
        return;
    }
    char *rest = NULL;
    for (char *line = strtok_r(details->data, "\n", &rest); line != NULL;
         line = strtok_r(NULL, "\n", &rest)) {
        print_escaped(stderr, line);
        fputc('\n', stderr);
    }
}

int end_kernel_job(kernel_job *job, lw_status status, int exit_status) {
    if (status != LW_OK) {
        exit_status = report_failure(&job->error);
        print_details(&job->details);
    }
    lw_prediction_free(&job->prediction);
    lw_launch_free(&job->launch);
    lw_source_free(&job->source);
    json_decref(job->description);
    json_decref(job->request.given);
    lw_buffer_free(&job->request.flags);
    lw_buffer_free(&job->details);
    return exit_status;
}

bool is_failing(const kernel_request *request, const lw_finding *line) {
    return request->fail_above > 0 && lw_excess(line) > request->fail_above;
}
