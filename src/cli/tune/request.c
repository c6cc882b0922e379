#include "cli/tune/request.h"

#include "cli/card_option.h"
#include "cli/options.h"
#include "tune/nest/names.h"

#include <getopt.h>
#include <string.h>
#include <strings.h>

const char TUNE_HELP[] =
    "Usage: lanewise tune FILE.c --function NAME [-D NAME=VALUE]... [--emit cuda|opencl -o OUT]\n"
    "Proves which loops of a C function are parallel, and chooses a thread mapping, memory\n"
    "spaces, vectors and layouts for it by a model. It runs nothing, and needs no GPU.\n"
    "\n"
    "Options:\n"
    "      --function NAME     the function to tune\n"
    "  -D NAME=VALUE           a size: a macro, or the value of an integer parameter\n"
    "  -I FOLDER               where headers are\n"
    "      --emit cuda|opencl  write the kernels and their launcher...\n"
    "  -o, --output OUT        ...to this file\n"
    "      --name PREFIX       start its names with this, and not with the function's\n"
    "      --runs N            the function runs N times for each conversion of layouts\n"
    "      --keep-order        never reorder a sum or a product of real numbers\n"
    "      --card NAME|FILE    h100 (the default), h200, or a description\n"
    "      --json              print one JSON object\n"
    "  -h, --help              show this help\n"
    "\n"
    "Forcing a choice; K: in front of a value means kernel K alone:\n"
    "      --map LOOP[,LOOP[,LOOP]]  the loops along x, y and z of a block\n"
    "      --block X[,Y[,Z]]         its shape\n"
    "      --points N, --rows N      a thread's points along x, and along the next loop\n"
    "      --turns N                 1 to 16 turns of a thread's loop share their loads\n"
    "      --space [ARRAY=]SPACE     global, read-only, constant or shared\n"
    "      --tile N, --tile-pad N    a loop's turns in a shared tile; the padding of its rows\n"
    "      --vector 1|2|4            the most elements of one load or store\n"
    "      --layout [ARRAY=]LAYOUT   given, or soa, transposed, padded, shiftedN joined by +\n"
    "      --preset NAME             naive or conventional, in place of the search\n"
    "\n"
    "Exit status: 0 done, 2 bad usage, unsupported C, or a nest without a parallel loop.\n"
    "\n"
    "Example:\n"
    "  lanewise tune bench/tune/nests/gemm.c --function gemm -D n=2048 -D m=2048 -D l=2048 \\\n"
    "      --emit cuda -o gemm.cu\n";

enum {
    OPTION_FUNCTION = 256,
    OPTION_EMIT,
    OPTION_NAME,
    OPTION_RUNS,
    OPTION_KEEP_ORDER,
    OPTION_CARD,
    OPTION_PRESET,
    OPTION_JSON,
    OPTION_FIRST_RULE,
};

typedef struct parsing {
    lw_work *work;
    tune_request *request;
    const char *card_name;
    bool emits;
    lw_error error;
} parsing;

static void demand(parsing *job, bool holds, const char *message) {
    if (!holds) {
        insist(job->work,
               LW_FAIL(&job->error, LW_ERROR_ARGUMENT, "%s; try 'lanewise tune --help'", message),
               &job->error);
    }
}

static bool is_second(parsing *job, const char *option, const char *first, const char *second) {
    demand(job, strcasecmp(optarg, first) == 0 || strcasecmp(optarg, second) == 0,
           lw_text(job->work, "%s takes %s or %s, not '%.60s'", option, first, second, optarg));
    return strcasecmp(optarg, second) == 0;
}

static void take_option(parsing *job, int code, char **argv) {
    tune_request *request = job->request;
    lw_tuning_request *tuning = &request->tuning;
    switch (code) {
    case 'D':
        demand(job, *optarg != '=' && *optarg != '\0' && strpbrk(optarg, "\r\n") == NULL,
               "-D takes NAME=VALUE");
        LW_PUSH(job->work, tuning->source.definitions, optarg);
        break;
    case 'I':
        LW_PUSH(job->work, tuning->source.folders, optarg);
        break;
    case 'o':
        request->output_path = optarg;
        break;
    case 'h':
        request->help = true;
        break;
    case OPTION_FUNCTION:
        tuning->source.function = optarg;
        break;
    case OPTION_EMIT:
        job->emits = true;
        request->language =
            is_second(job, "--emit", "cuda", "opencl") ? LW_LANGUAGE_OPENCL : LW_LANGUAGE_CUDA;
        break;
    case OPTION_NAME:
        request->prefix = optarg;
        break;
    case OPTION_RUNS:
        insist(job->work, lw_parse_count("--runs", optarg, &tuning->runs, &job->error),
               &job->error);
        demand(job, tuning->runs > 0, "--runs takes at least 1");
        break;
    case OPTION_KEEP_ORDER:
        tuning->keeps_order = true;
        break;
    case OPTION_CARD:
        job->card_name = optarg;
        break;
    case OPTION_PRESET:
        tuning->preset = is_second(job, "--preset", "naive", "conventional")
                             ? LW_PRESET_CONVENTIONAL
                             : LW_PRESET_NAIVE;
        break;
    case OPTION_JSON:
        request->json = true;
        break;
    default:
        if (code < OPTION_FIRST_RULE) {
            insist(job->work, refuse_option(code, argv, &job->error), &job->error);
        }
        LW_PUSH(job->work, tuning->rules,
                lw_parse_rule(job->work, (lw_rule_kind)(code - OPTION_FIRST_RULE), optarg));
    }
}

static void finish(parsing *job) {
    tune_request *request = job->request;
    const char *function = request->tuning.source.function;
    const char *output = request->output_path;
    demand(job, function != NULL, "tune needs --function NAME");
    demand(job, job->emits == (output != NULL), "--emit and -o go together");
    if (request->prefix != NULL) {
        const char *whole = lw_text(job->work, "%s_", request->prefix);
        demand(job, strcmp(whole, lw_free_name(job->work, (lw_texts){0}, whole)) == 0,
               "--name takes an identifier of under 60 letters that no language reserves");
    } else {
        char *whole =
            (char *)lw_free_name(job->work, (lw_texts){0}, lw_text(job->work, "%.50s_", function));
        whole[strlen(whole) - 1] = '\0';
        request->prefix = whole;
    }
    request->tuning.source.prefix = request->prefix;
    insist(job->work, check_apart("-o", output, "the C file", job->work->path, &job->error),
           &job->error);
    insist(job->work, check_apart("-o", output, "the card's file", job->card_name, &job->error),
           &job->error);
    insist(job->work, choose_card(job->card_name, &request->card, &job->error), &job->error);
    request->tuning.card = &request->card;
}

void parse_tune_request(lw_work *work, int argc, char **argv, tune_request *request) {
    struct option options[10 + LW_RULE_KINDS + 1] = {
        [LW_RULE_KINDS] = {"function", required_argument, NULL, OPTION_FUNCTION},
        {"emit", required_argument, NULL, OPTION_EMIT},
        {"output", required_argument, NULL, 'o'},
        {"name", required_argument, NULL, OPTION_NAME},
        {"runs", required_argument, NULL, OPTION_RUNS},
        {"keep-order", no_argument, NULL, OPTION_KEEP_ORDER},
        {"card", required_argument, NULL, OPTION_CARD},
        {"preset", required_argument, NULL, OPTION_PRESET},
        {"json", no_argument, NULL, OPTION_JSON},
        {"help", no_argument, NULL, 'h'},
    };
    for (lw_rule_kind kind = 0; kind < LW_RULE_KINDS; kind++) {
        options[kind] = (struct option){lw_rule_name(kind), required_argument, NULL,
                                        OPTION_FIRST_RULE + (int)kind};
    }
    parsing job = {work, .request = request};
    request->tuning.runs = 1;
    for (int code = 0; (code = getopt_long(argc, argv, ":D:I:o:h", options, NULL)) != -1;) {
        take_option(&job, code, argv);
    }
    if (!request->help) {
        demand(&job, optind + 1 == argc, "tune takes one C file");
        work->path = argv[optind];
        finish(&job);
    }
}
