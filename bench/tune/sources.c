/* Takes the options of `lanewise tune`, and writes every candidate of the search into the folder that
   -o names: a launcher for each set of layouts, and files of kernels that can be put into it. */
#include "cli/terminal.h"
#include "cli/tune/request.h"
#include "runtime/output.h"
#include "tune/emit/program.h"
#include "tune/search/gains.h"

/* nvcc takes about as long to start as to compile this many. */
#define KERNELS_IN_A_FILE 16U

typedef struct writer {
    lw_work work;
    int argc;
    char **argv;
    tune_request request;
    const lw_plan *plan;
    const char *prefix, *layouts;
    lw_printer listing;
} writer;

static void save(writer *job, const lw_printer *printer, const char *name) {
    lw_error error;
    const char *path = lw_text(&job->work, "%s/%s", job->request.output_path, name);
    insist(&job->work, lw_write_text(path, lw_printed(printer), &error), &error);
}

static const char *layouts_text(writer *job) {
    const char *text = "layouts";
    LW_EACH(array, job->plan->program->analysis->function->arrays) {
        lw_layout layout = job->plan->layouts.of[(*array)->number];
        if (!lw_is_given(layout)) {
            text = lw_text(&job->work, "%s %s=%s", text, (*array)->spelling,
                           lw_layout_text(&job->work, layout));
        }
    }
    return text;
}

static const char *options_text(writer *job, const lw_kernel *kernel, const lw_choice *choice) {
    lw_work *work = &job->work;
    const char *text =
        lw_text(work, "map %s block %ux%ux%u points %u rows %u turns %u vector %u tile %u",
                lw_map_text(work, kernel, choice, "+"), choice->block[0], choice->block[1],
                choice->block[2], choice->points, choice->rows, choice->turns, choice->vector,
                choice->tile);
    lw_arrays arrays = lw_arrays_of(work, kernel);
    LW_EACH(array, arrays) {
        lw_memory memory = choice->memories[(*array)->number];
        text = memory >= LW_MEMORY_CONSTANT
                   ? lw_text(work, "%s %s=%s", text, (*array)->spelling, lw_memory_name(memory))
                   : text;
    }
    return text;
}

/* Declares where the launcher finds each of the program's kernels. */
static lw_printer open_file(writer *job, const char *linkage) {
    lw_printer printer = lw_printer_create(&job->work, LW_LANGUAGE_CUDA, job->prefix);
    lw_print_line(&printer, "#include \"nest.h\"");
    lw_print_cuda_head(&printer, job->plan);
    for (uint32_t index = 0; index < job->plan->program->kernels.count; index++) {
        lw_print_line(&printer, "%scudaError_t (*%s_start)(const %s_data &, cudaStream_t%s);",
                      linkage, lw_kernel_name(&printer, index), job->prefix,
                      lw_counter_parameters(&printer, job->plan->placements.items[index].kernel));
    }
    return printer;
}

static void add_candidate(writer *job, lw_printer *printer, uint32_t index, uint32_t number) {
    const lw_placement *placement = &job->plan->placements.items[index];
    const lw_scored *candidate = &placement->candidates.items[number];
    const char *slot = lw_kernel_name(printer, index);
    const char *name = lw_text(&job->work, "%s_%u", slot, number);
    const char *options = options_text(job, placement->kernel, &candidate->choice);
    double extra_ns =
        placement->kernel->launches * (candidate->estimate.ns - placement->chosen->estimate.ns);
    double ms = (job->plan->ns + extra_ns) * (double)job->request.tuning.runs / 1e6;
    lw_print_cuda_kernel(
        printer, lw_lower(&job->work, placement->kernel, &job->plan->layouts, &candidate->choice),
        name);
    lw_print_line(printer,
                  "static const bool %s_is_enrolled = enrol(tune_candidate{NEST_NAME, \"%s\", %u, "
                  "\"%s\", %f, %d, "
                  "[] { %s_start = %s_start; }});",
                  name, job->layouts, index, options, ms, candidate == placement->chosen, slot,
                  name);
    lw_print_line(&job->listing, "%s,%u,%s,%f,%s", job->layouts, index + 1, options, ms,
                  lw_limit_name(candidate->estimate.limit));
}

static void write_plan(writer *job) {
    const lw_plan *plan = job->plan;
    lw_printer launcher = open_file(job, "");
    for (uint32_t index = 0; index < plan->placements.count; index++) {
        const lw_placement *placement = &plan->placements.items[index];
        if (placement->phase != LW_PHASE_RUN) {
            lw_print_cuda_kernel(&launcher, lw_chosen_code(&job->work, plan, index),
                                 lw_kernel_name(&launcher, index));
            continue;
        }
        for (uint32_t first = 0; first < placement->candidates.count; first += KERNELS_IN_A_FILE) {
            lw_printer file = open_file(job, "extern ");
            for (uint32_t number = first;
                 number < first + KERNELS_IN_A_FILE && number < placement->candidates.count;
                 number++) {
                add_candidate(job, &file, index, number);
            }
            save(job, &file, lw_text(&job->work, "%s_%u.cu", lw_kernel_name(&file, index), first));
        }
    }
    lw_print_cuda_launcher(&launcher, plan);
    lw_print_line(&launcher, "ENROL_LAUNCHER(%s, \"%s\", 0)", job->prefix, job->layouts);
    save(job, &launcher, lw_text(&job->work, "%s.cu", job->prefix));
}

static void run(void *context) {
    writer *job = context;
    parse_tune_request(&job->work, job->argc, job->argv, &job->request);
    const lw_search *search = &lw_tune(&job->work, &job->request.tuning)->search;
    job->listing = lw_printer_create(&job->work, LW_LANGUAGE_CUDA, "");
    for (uint32_t number = 0; number < search->plans.count; number++) {
        job->plan = search->plans.items[number];
        job->prefix = lw_text(&job->work, "%s_layouts_%u", job->request.prefix, number);
        job->layouts = layouts_text(job);
        write_plan(job);
    }
    save(job, &job->listing, "predictions.csv");
}

int main(int argc, char **argv) {
    writer job = {.argc = argc, .argv = argv};
    lw_error error;
    lw_status status = lw_attempt(&job.work, run, &job, &error);
    lw_work_free(&job.work);
    return status == LW_OK ? EXIT_DONE : report_failure(&error);
}
