/* What `predict` and `compare` share: the options that name a launch, and predicting it. */
#ifndef LW_CLI_KERNEL_JOB_H
#define LW_CLI_KERNEL_JOB_H

#include "predict/launch/source.h"
#include "predict/report/prediction.h"

#include <stdio.h>

#define LAUNCH_HELP                                                                                \
    "      --kernel NAME       plain or mangled; 'ns::k<float,32>' instantiates a template\n"      \
    "                          (default: the file's only kernel)\n"                                \
    "      --grid X[,Y,Z]      blocks\n"                                                           \
    "      --block X[,Y,Z]     threads of a block\n"                                               \
    "      --shared BYTES      dynamic shared memory (default: 0)\n"                               \
    "      --arg VALUE         once for each parameter: a number; ptr or ptr:BYTES, a buffer\n"    \
    "                          of unknown contents; FILE.npy, a buffer with those contents;\n"     \
    "                          or JSON, as in a launch file\n"                                     \
    "      --launch FILE.json  all of the above, and struct fields, offsets, aliasing and\n"       \
    "                          constant memory; options take precedence\n"                         \
    "      --card CARD         a card's name or .json description (default: H100)\n"               \
    "      --work-limit STEPS  sample blocks past this much work (default: 64M)\n"                 \
    "      --enumerate         use no closed form, as a check on them\n"                           \
    "      --json              print one JSON object instead of the report\n"                      \
    "  -h, --help              show this help\n"                                                   \
    "Options such as -I, -D and -std, and all that follow --, go to nvcc.\n"

typedef struct kernel_request {
    const char *path;
    const char *launch_path;
    const char *card_name;
    json_t *given;   /* the keys of a launch file that options gave */
    lw_buffer flags; /* for nvcc */
    lw_census_options census;
    bool json;
    bool help;
    /* Of predict alone. */
    const char *html_path;
    double fail_above; /* 0 for no threshold */
    /* Of compare alone. */
    const char *counters_path;
    const char *saved_path;
    bool launches_only;
} kernel_request;

typedef struct kernel_job {
    kernel_request request;
    json_t *description;
    lw_source_file source;
    lw_launch launch;
    lw_card card;
    lw_prediction prediction;
    lw_buffer details; /* lines that follow a failure's message */
    lw_error error;
} kernel_job;

/* argv[0] is the command, which decides the options that it takes. */
lw_status parse_kernel_request(int argc, char **argv, kernel_request *request, lw_error *error);

/* Reads the files, and binds the launch to the kernel. */
lw_status load_kernel_job(kernel_job *job);
lw_status predict_kernel_job(kernel_job *job);
/* Reports a failure, if `status` is one, frees the job, and returns the exit status. */
int end_kernel_job(kernel_job *job, lw_status status, int exit_status);

typedef struct range_figure {
    char text[72];
} range_figure;

/* "12", "4 to 32" or "4 or more". */
range_figure figure_of_range(lw_range range);
/* The line in words, without its place: "global load of x, strided: 32 sectors a request...". */
void describe_line(const lw_finding *line, lw_buffer *text);
/* Whether it costs more than the request's threshold allows. */
bool is_failing(const kernel_request *request, const lw_finding *line);

void print_launch(const kernel_job *job);
void print_notes(const lw_prediction *prediction);
void print_prediction_text(const kernel_job *job);
/* NULL if memory ran out. */
json_t *prediction_to_json(const kernel_job *job);
/* An lw_file_writer, for a job. */
lw_status write_prediction_page(FILE *file, const void *context, lw_error *error);
/* The finding's worst request, as SVG. */
void draw_request(FILE *file, const lw_finding *finding);

#endif
