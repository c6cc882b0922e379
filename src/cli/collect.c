#include "cli/collect.h"

#include "cli/commands.h"
#include "cli/options.h"
#include "cli/terminal.h"

#include <getopt.h>
#include <limits.h>
#include <stdlib.h>

static const char HELP[] =
    "Usage: lanewise collect FILE [OPTION]...\n"
    "Builds FILE's objects in a heap, collects the garbage, and checks the survivors\n"
    "against a sequential traversal.\n"
    "\n"
    "FILE is a .lwheap snapshot, a JVM heap dump (HPROF), a Matrix Market file or an\n"
    "edge list, plain or gzipped. Its content tells which.\n"
    "\n"
    "Options:\n"
    "      --root ID          start from this object instead of the file's own roots;\n"
    "                         repeat it for more. ID is a vertex, a row, an HPROF id\n"
    "                         (0x...), or a position from 1 in a snapshot\n"
    "      --why ID           show a shortest path from a root to this object, or that\n"
    "                         none keeps it alive; repeat it for more\n"
    "      --save OUT.lwheap  write the heap, after the collection, as a snapshot\n"
    "      --keep-garbage     with --save: write all of FILE's objects, in its order\n"
    "      --heap-size BYTES  such as 512M; K, M and G are powers of 1024\n"
    "                         (default: enough for FILE)\n"
    "      --device DEVICE    auto, gpu or host (default: auto, the GPU if it is usable)\n"
    "      --json             print one JSON object instead of the report\n"
    "  -h, --help             show this help\n"
    "\n"
    "Exit status: 0 done, 1 a check failed, 2 bad usage or input, 3 no usable GPU.\n"
    "\n"
    "Example:\n"
    "  jcmd PID GC.heap_dump -all \"$PWD/app.hprof\"\n"
    "  lanewise collect app.hprof --save live.lwheap\n";

enum {
    OPTION_ROOT = UCHAR_MAX + 1,
    OPTION_WHY,
    OPTION_SAVE,
    OPTION_KEEP_GARBAGE,
    OPTION_HEAP_SIZE,
    OPTION_DEVICE,
    OPTION_JSON,
    OPTION_HELP,
};

static const struct option OPTIONS[] = {
    {"root", required_argument, NULL, OPTION_ROOT},
    {"why", required_argument, NULL, OPTION_WHY},
    {"save", required_argument, NULL, OPTION_SAVE},
    {"keep-garbage", no_argument, NULL, OPTION_KEEP_GARBAGE},
    {"heap-size", required_argument, NULL, OPTION_HEAP_SIZE},
    {"device", required_argument, NULL, OPTION_DEVICE},
    {"json", no_argument, NULL, OPTION_JSON},
    {"help", no_argument, NULL, OPTION_HELP},
    {0},
};

static lw_status parse_heap_size(const char *text, uint64_t *bytes, lw_error *error) {
    LW_TRY(lw_parse_bytes("--heap-size", text, bytes, error));
    /* The largest heap is one region short of a round number, which is what people type. */
    if (*bytes < LW_HEAP_MIN_BYTES || *bytes > LW_HEAP_MAX_BYTES + LW_REGION_BYTES) {
        return LW_FAIL(error, LW_ERROR_ARGUMENT, "--heap-size must be from %s to %s, not '%s'",
                       bytes_figure(LW_HEAP_MIN_BYTES).text, bytes_figure(LW_HEAP_MAX_BYTES).text,
                       text);
    }
    *bytes = *bytes < LW_HEAP_MAX_BYTES ? *bytes : LW_HEAP_MAX_BYTES;
    return LW_OK;
}

static lw_status take_option(int code, char **argv, collect_request *request, lw_error *error) {
    switch (code) {
    case OPTION_ROOT:
        request->root_ids[request->root_count++] = optarg;
        /* A typing error should not have to wait until the file is read. */
        return lw_parse_count("--root", optarg, &(uint64_t){0}, error);
    case OPTION_WHY:
        request->why_ids[request->why_count++] = optarg;
        return lw_parse_count("--why", optarg, &(uint64_t){0}, error);
    case OPTION_SAVE:
        request->save_path = optarg;
        return LW_OK;
    case OPTION_KEEP_GARBAGE:
        request->keep_garbage = true;
        return LW_OK;
    case OPTION_HEAP_SIZE:
        return parse_heap_size(optarg, &request->heap_bytes, error);
    case OPTION_DEVICE:
        return parse_device(optarg, &request->device, error);
    case OPTION_JSON:
        request->json = true;
        return LW_OK;
    case OPTION_HELP:
    case 'h':
        request->help = true;
        return LW_OK;
    default:
        return refuse_option(code, argv, error);
    }
}

static lw_status parse(int argc, char **argv, collect_request *request, lw_error *error) {
    for (int code; (code = getopt_long(argc, argv, ":h", OPTIONS, NULL)) != -1;) {
        LW_TRY(take_option(code, argv, request, error));
    }
    if (request->help) {
        return LW_OK;
    }
    if (argc - optind != 1) {
        return LW_FAIL(error, LW_ERROR_ARGUMENT,
                       "collect takes one FILE, not %d; try 'lanewise collect --help'",
                       argc - optind);
    }
    if (request->keep_garbage && request->save_path == NULL) {
        return LW_FAIL(error, LW_ERROR_ARGUMENT, "--keep-garbage needs --save OUT.lwheap");
    }
    request->path = argv[optind];
    return LW_OK;
}

static lw_status run(int argc, char **argv, collect_request *request, collect_result *result,
                     lw_error *error) {
    if (request->root_ids == NULL || request->why_ids == NULL) {
        return LW_FAIL(error, LW_ERROR_MEMORY, "out of memory for the options");
    }
    LW_TRY(parse(argc, argv, request, error));
    if (request->help) {
        fputs(HELP, stdout);
        return LW_OK;
    }
    LW_TRY(collect_run(request, result, error));
    show_progress(NULL);
    if (request->json) {
        return collect_print_json(request, result, error);
    }
    collect_print_text(request, result);
    return LW_OK;
}

int collect_command(int argc, char **argv) {
    collect_request request = {.root_ids = calloc((size_t)argc, sizeof *request.root_ids),
                               .why_ids = calloc((size_t)argc, sizeof *request.why_ids)};
    collect_result result = {0};
    lw_error error;
    lw_status status = run(argc, argv, &request, &result, &error);
    collect_result_free(&result);
    free(request.root_ids);
    free(request.why_ids);
    return status == LW_OK ? EXIT_DONE : report_failure(&error);
}
