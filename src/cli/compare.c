#include "cli/compare.h"

#include "cli/card_option.h"
#include "cli/commands.h"
#include "cli/terminal.h"
#include "predict/launch/files.h"
#include "predict/measure/launcher.h"

#include <math.h>

static const char HELP[] =
    "Usage: lanewise compare FILE.cu|FILE.ptx --kernel NAME --grid X[,Y,Z] --block X[,Y,Z]\n"
    "                        [--arg VALUE]... [OPTION]...\n"
    "Predicts a launch, runs it on the GPU under Nsight Compute, and shows both with the\n"
    "error. Buffers need sizes, and those of unknown contents hold zeros. Without ncu, or\n"
    "permission to read the counters, it compares the time alone.\n"
    "\n"
    "Options:\n"
    "      --counters NCU.csv  read what ncu recorded from your own program; needs no GPU.\n"
    "                          Without a GPU or this file, it prints the command for that\n"
    "      --save-counters OUT.csv  keep what ncu printed, for --counters\n"
    "      --launch-only       only launch the kernel, once, as for compute-sanitizer\n" LAUNCH_HELP
    "\n"
    "Exit status: 0 done, 1 the launch failed, 2 bad usage or input, 3 no usable GPU.\n"
    "\n"
    "Example:\n"
    "  lanewise compare bench/predict/kernels/streams.cu --kernel saxpy --grid 65536 \\\n"
    "      --block 256 --arg 16777216 --arg 2.0 --arg ptr:64M --arg ptr:64M\n";

/* Relative to the measured figure, from the nearer end of a range. NaN if there is none. */
static double error_of(lw_range predicted, double measured) {
    double miss = fmin(fmax(measured, predicted.low), predicted.high) - measured;
    return isnan(measured) || (measured == 0 && miss != 0) ? NAN : miss / fmax(measured, 1);
}

static void print_row(lw_total total, lw_range predicted, double measured) {
    double error = error_of(predicted, measured);
    printf("%-24s %17s %17s  ", LW_TOTAL_NAMES[total].label, figure_of_range(predicted).text,
           isnan(measured) ? "not measured" : figure_of_range((lw_range){measured, measured}).text);
    if (error == 0 || isnan(error)) {
        printf("%8s\n", error != 0 ? "-" : lw_is_exact(predicted) ? "exact" : "in range");
    } else {
        printf("%+7.*f%%\n", fabs(error) < 1e-3 ? 4 : 1, 100 * error);
    }
}

static void print_comparison(const kernel_job *job, const measurement *measured,
                             const char *command) {
    print_launch(job);
    printf("Measured %s", job->request.counters_path != NULL ? "in " : "on ");
    print_escaped(stdout,
                  job->request.counters_path != NULL ? job->request.counters_path : measured->gpu);
    if (measured->why_no_count != NULL) {
        printf("\n         Only the time, by events, since %s.", measured->why_no_count);
    }
    putchar('\n');
    print_notes(&job->prediction);
    printf("\n%-24s %17s %17s  %8s\n", "", "Predicted", "Measured", "Error");
    for (lw_total total = 0; total < LW_TOTALS; total++) {
        print_row(total, job->prediction.totals[total], measured->values[total]);
    }
    printf("\nTo record these counters from your own program, for --counters:\n  %s\n", command);
}

static json_t *comparison_to_json(const kernel_job *job, const measurement *measured,
                                  const char *command) {
    json_t *values = json_object();
    json_t *errors = json_object();
    for (lw_total total = 0; total < LW_TOTALS; total++) {
        double value = measured->values[total];
        double error = error_of(job->prediction.totals[total], value);
        values = with_member(values, LW_TOTAL_NAMES[total].key,
                             value < 0x1p63 ? json_integer((json_int_t)value) : json_null());
        errors = with_member(errors, LW_TOTAL_NAMES[total].key,
                             isnan(error) ? json_null() : json_real(error));
    }
    json_t *report =
        with_member(with_member(prediction_to_json(job), "measured", values), "errors", errors);
    report = with_member(report, "measured_by", json_string(measured->by));
    report = with_member(report, "measured_on",
                         measured->gpu[0] != '\0' ? path_to_json(measured->gpu) : json_null());
    report = with_member(report, "no_counters_reason",
                         measured->why_no_count != NULL ? json_string(measured->why_no_count)
                                                        : json_null());
    return with_member(report, "ncu_command", json_string(command));
}

/* Without --card, a GPU that has a description is predicted as itself. */
static void choose_own_card(kernel_job *job) {
    lw_card own;
    char name[sizeof own.name] = "";
    if (job->request.card_name == NULL && job->request.counters_path == NULL &&
        lw_name_gpu(name, sizeof name, NULL) == LW_OK && choose_card(name, &own, NULL) == LW_OK) {
        job->card = own;
    }
}

static lw_status compare(kernel_job *job, const char *command) {
    measurement measured = {0};
    choose_own_card(job);
    /* A kernel that is known never to end is not launched. */
    LW_TRY(predict_kernel_job(job));
    lw_status status = measure_job(job, &measured);
    show_progress(NULL);
    if (status != LW_OK) {
        if (status != LW_ERROR_GPU) {
            lw_buffer_print(&job->details,
                            "To record counters from your own program, for --counters:\n  %s\n",
                            command);
        }
        return status;
    }
    if (job->request.json) {
        return print_json(comparison_to_json(job, &measured, command), &job->error);
    }
    print_comparison(job, &measured, command);
    return LW_OK;
}

static lw_status run(int argc, char **argv, kernel_job *job, lw_buffer *command) {
    const kernel_request *request = &job->request;
    LW_TRY(parse_kernel_request(argc, argv, &job->request, &job->error));
    if (request->help) {
        fputs(HELP, stdout);
        return LW_OK;
    }
    if ((request->counters_path != NULL) + (request->saved_path != NULL) + request->launches_only >
        1) {
        return LW_FAIL(&job->error, LW_ERROR_ARGUMENT,
                       "give only one of --counters, --save-counters and --launch-only");
    }
    LW_TRY(load_kernel_job(job));
    if (request->launches_only) {
        LW_TRY(lw_check_launchable(&job->launch, &job->error));
        return lw_launch_on_gpu(&job->source.module, job->source.kernel, &job->launch, NULL,
                                &job->error);
    }
    write_recording_command(job, command);
    if (command->failed) {
        return LW_FAIL(&job->error, LW_ERROR_MEMORY, "out of memory for the report");
    }
    return compare(job, command->data);
}

int compare_command(int argc, char **argv) {
    kernel_job job = {0};
    lw_buffer command = {0};
    lw_status status = run(argc, argv, &job, &command);
    lw_buffer_free(&command);
    return end_kernel_job(&job, status, EXIT_DONE);
}
