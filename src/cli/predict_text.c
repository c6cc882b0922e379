/* A prediction for a terminal, with findings as a compiler would print them. */
#include "cli/kernel_job.h"
#include "cli/terminal.h"
#include "predict/launch/names.h"

#include <math.h>

/* A smaller excess is what a ragged edge costs, and gets a note rather than a warning. */
#define WARNED_EXCESS 1.1

range_figure figure_of_range(lw_range range) {
    range_figure result;
    bool is_bounded = !lw_is_exact(range) && range.high < 0x1p63;
    (void)snprintf(result.text, sizeof result.text, "%s%s%s",
                   count_figure((uint64_t)fmin(range.low, 0x1p63)).text,
                   is_bounded           ? " to "
                   : lw_is_exact(range) ? ""
                                        : " or more",
                   is_bounded ? count_figure((uint64_t)range.high).text : "");
    return result;
}

void describe_line(const lw_finding *line, lw_buffer *text) {
    lw_buffer_print(text, "%s %s%s%s, %s: %s requests of %u bytes a lane, %s %s",
                    lw_space_name(line->space), lw_operation_name(line->access),
                    line->array_name == NULL         ? ""
                    : line->access->op == LW_OP_LOAD ? " from "
                                                     : " to ",
                    line->array_name != NULL ? line->array_name : "", lw_class_name(line->kind),
                    figure_of_range(line->requests).text, line->access->bytes,
                    figure_of_range(line->cost).text, lw_cost_name(line->space));
    if (lw_excess(line) > 1) {
        lw_buffer_print(text, ", %s%.3g times the ideal %s", line->doubt != NULL ? "at least " : "",
                        lw_excess(line), figure_of_range(line->ideal).text);
    } else if (line->doubt == NULL) {
        lw_buffer_print(text, ", which is ideal");
    }
}

static void print_diagnostic(lw_location place, const char *severity, const char *text) {
    if (place.path != NULL) {
        print_escaped(stdout, place.path);
        printf(place.column > 0 ? ":%u:%u: " : ":%u: ", place.line, place.column);
    }
    printf("%s: ", severity);
    print_escaped(stdout, text != NULL ? text : "");
    putchar('\n');
}

static void print_detail(const char *label, const char *text) {
    if (text != NULL) {
        printf("    %s ", label);
        print_escaped(stdout, text);
        putchar('\n');
    }
}

static void print_line(const kernel_job *job, const lw_finding *line) {
    lw_buffer text = {0};
    describe_line(line, &text);
    print_diagnostic(line->place,
                     is_failing(&job->request, line)   ? "error"
                     : lw_excess(line) > WARNED_EXCESS ? "warning"
                                                       : "note",
                     text.data);
    lw_buffer_free(&text);
    print_detail("address:", line->form);
    print_detail("depends on", line->doubt);
    print_detail("fix:", line->fix);
}

void print_launch(const kernel_job *job) {
    const lw_launch *launch = &job->launch;
    printf("Kernel   ");
    print_escaped(stdout, lw_full_name(job->source.kernel->name).text);
    printf("\nLaunch   grid %u,%u,%u, block %u,%u,%u, %s of shared memory\nCard     ",
           launch->grid[0], launch->grid[1], launch->grid[2], launch->block[0], launch->block[1],
           launch->block[2],
           bytes_figure(job->prediction.program.shared_bytes + launch->shared_bytes).text);
    print_escaped(stdout, job->card.name);
    putchar('\n');
}

void print_notes(const lw_prediction *prediction) {
    for (uint32_t index = 0; index < LW_COUNT(prediction->notes, lw_note); index++) {
        const lw_note *note = &LW_ITEMS(prediction->notes, lw_note)[index];
        printf("%s", index == 0 ? "\n" : "");
        print_diagnostic(note->place, note->is_warning ? "warning" : "note", note->text);
    }
}

void print_prediction_text(const kernel_job *job) {
    const lw_prediction *prediction = &job->prediction;
    print_launch(job);
    for (uint32_t index = 0; index < LW_COUNT(prediction->lines, lw_finding); index++) {
        printf("%s", index == 0 ? "\n" : "");
        print_line(job, &LW_ITEMS(prediction->lines, lw_finding)[index]);
    }
    print_notes(prediction);
    printf("\n%s\n",
           prediction->census.skipped_blocks > 0 ? "Counted, in part from a sample" : "Counted");
    for (lw_total total = 0; total < LW_TOTALS; total++) {
        printf("%s  %-24s %15s", total == LW_L2_READ_SECTORS ? "Estimated, for cold caches\n" : "",
               LW_TOTAL_NAMES[total].label, figure_of_range(prediction->totals[total]).text);
        if (total == LW_TIME_NS && lw_is_exact(prediction->totals[total])) {
            printf("  (bound by %s)", lw_limit_name(prediction->time.tightest));
        }
        putchar('\n');
    }
}
