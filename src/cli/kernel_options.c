#include "cli/kernel_job.h"
#include "cli/options.h"

#include <getopt.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>

enum {
    OPTION_KERNEL = UCHAR_MAX + 1,
    OPTION_GRID,
    OPTION_BLOCK,
    OPTION_SHARED,
    OPTION_ARG,
    OPTION_LAUNCH,
    OPTION_CARD,
    OPTION_WORK_LIMIT,
    OPTION_ENUMERATE,
    OPTION_JSON,
    OPTION_HELP,
    OPTION_HTML,
    OPTION_FAIL_ABOVE,
    OPTION_COUNTERS,
    OPTION_SAVE_COUNTERS,
    OPTION_LAUNCH_ONLY,
};

#define SHARED_OPTIONS                                                                             \
    {"kernel", required_argument, NULL, OPTION_KERNEL},                                            \
        {"grid", required_argument, NULL, OPTION_GRID},                                            \
        {"block", required_argument, NULL, OPTION_BLOCK},                                          \
        {"shared", required_argument, NULL, OPTION_SHARED},                                        \
        {"arg", required_argument, NULL, OPTION_ARG},                                              \
        {"launch", required_argument, NULL, OPTION_LAUNCH},                                        \
        {"card", required_argument, NULL, OPTION_CARD},                                            \
        {"work-limit", required_argument, NULL, OPTION_WORK_LIMIT},                                \
        {"enumerate", no_argument, NULL, OPTION_ENUMERATE},                                        \
        {"json", no_argument, NULL, OPTION_JSON}, {                                                \
        "help", no_argument, NULL, OPTION_HELP                                                     \
    }

static const struct option PREDICT_OPTIONS[] = {
    SHARED_OPTIONS,
    {"html", required_argument, NULL, OPTION_HTML},
    {"fail-above", required_argument, NULL, OPTION_FAIL_ABOVE},
    {0},
};

static const struct option COMPARE_OPTIONS[] = {
    SHARED_OPTIONS,
    {"counters", required_argument, NULL, OPTION_COUNTERS},
    {"save-counters", required_argument, NULL, OPTION_SAVE_COUNTERS},
    {"launch-only", no_argument, NULL, OPTION_LAUNCH_ONLY},
    {0},
};

/* Spaces surround each. */
static const char NVCC_FLAGS_WITH_VALUES[] =
    " -I -D -U -include -isystem -arch -gencode -std -ccbin -maxrregcount -Xcompiler -Xptxas"
    " --std --gpu-architecture --generate-code --define-macro --include-path --pre-include"
    " --maxrregcount --fmad --ftz --prec-div --prec-sqrt ";
static const char NVCC_LONG_SWITCHES[] = " --use_fast_math --restrict --extended-lambda "
                                         "--expt-extended-lambda --expt-relaxed-constexpr ";

static bool is_among(const char *list, const char *word, size_t size) {
    char spaced[64];
    (void)snprintf(spaced, sizeof spaced, " %.*s ", (int)(size < 60 ? size : 60), word);
    return strstr(list, spaced) != NULL;
}

/* How many words, from this one, are a flag for nvcc. */
static int nvcc_words(const char *word) {
    size_t name = strcspn(word, "=");
    if (is_among(NVCC_FLAGS_WITH_VALUES, word, name)) {
        return word[name] == '=' ? 1 : 2;
    }
    bool is_short = word[0] == '-' && word[1] != '-' && word[1] != '\0' && strcmp(word, "-h") != 0;
    return is_short || is_among(NVCC_LONG_SWITCHES, word, name);
}

/* As in 32,8 or (32, 8) or 32x8. */
static json_t *shape_to_json(const char *text) {
    json_t *sizes = json_array();
    const char *separators = strncmp(text, "0x", 2) == 0 ? "," : ",xX";
    for (text += *text == '(';; text++) {
        text += strspn(text, " ");
        size_t size = strcspn(text, separators);
        size_t kept = size;
        while (kept > 0 && strchr(") ", text[kept - 1]) != NULL) {
            kept--;
        }
        (void)json_array_append_new(sizes, json_stringn_nocheck(text, kept));
        text += size;
        if (*text == '\0') {
            return sizes;
        }
    }
}

static lw_status add_argument(kernel_request *request, const char *text, lw_error *error) {
    json_error_t fault;
    bool is_json = *text == '[' || *text == '{';
    json_t *value =
        is_json ? json_loads(text, JSON_REJECT_DUPLICATES, &fault) : json_string_nocheck(text);
    if (is_json && value == NULL) {
        return LW_FAIL(error, LW_ERROR_ARGUMENT, "--arg '%.60s' is no JSON: %s", text, fault.text);
    }
    if (json_object_get(request->given, "args") == NULL) {
        (void)json_object_set_new(request->given, "args", json_array());
    }
    (void)json_array_append_new(json_object_get(request->given, "args"), value);
    return LW_OK;
}

static lw_status parse_threshold(const char *text, double *ratio, lw_error *error) {
    char *end = NULL;
    *ratio = strtod(text, &end);
    return *end == '\0' && *ratio >= 1 && *ratio <= UINT32_MAX
               ? LW_OK
               : LW_FAIL(error, LW_ERROR_ARGUMENT,
                         "--fail-above takes a ratio to the ideal cost from 1 up, such as 1.5, not "
                         "'%.60s'",
                         text);
}

static lw_status parse_work_limit(const char *text, uint64_t *limit, lw_error *error) {
    return lw_parse_bytes("", text, limit, NULL) == LW_OK && *limit > 0 && *limit >> 50 == 0
               ? LW_OK
               : LW_FAIL(error, LW_ERROR_ARGUMENT,
                         "--work-limit takes a number of steps from 1 to 2^50, such as 500M, not "
                         "'%.60s'",
                         text);
}

static const char **path_of(kernel_request *request, int code) {
    return code == OPTION_LAUNCH          ? &request->launch_path
           : code == OPTION_CARD          ? &request->card_name
           : code == OPTION_HTML          ? &request->html_path
           : code == OPTION_COUNTERS      ? &request->counters_path
           : code == OPTION_SAVE_COUNTERS ? &request->saved_path
                                          : NULL;
}

static bool *switch_of(kernel_request *request, int code) {
    return code == OPTION_ENUMERATE             ? &request->census.enumerates
           : code == OPTION_JSON                ? &request->json
           : code == OPTION_LAUNCH_ONLY         ? &request->launches_only
           : code == OPTION_HELP || code == 'h' ? &request->help
                                                : NULL;
}

static lw_status take_option(int code, char **argv, kernel_request *request, lw_error *error) {
    switch (code) {
    case OPTION_KERNEL:
    case OPTION_SHARED:
        (void)json_object_set_new(request->given, code == OPTION_KERNEL ? "kernel" : "shared",
                                  json_string_nocheck(optarg));
        return LW_OK;
    case OPTION_GRID:
    case OPTION_BLOCK:
        (void)json_object_set_new(request->given, code == OPTION_GRID ? "grid" : "block",
                                  shape_to_json(optarg));
        return LW_OK;
    case OPTION_ARG:
        return add_argument(request, optarg, error);
    case OPTION_WORK_LIMIT:
        return parse_work_limit(optarg, &request->census.work_limit, error);
    case OPTION_FAIL_ABOVE:
        return parse_threshold(optarg, &request->fail_above, error);
    default:
        break;
    }
    if (path_of(request, code) != NULL) {
        *path_of(request, code) = optarg;
    } else if (switch_of(request, code) != NULL) {
        *switch_of(request, code) = true;
    } else {
        return refuse_option(code, argv, error);
    }
    return LW_OK;
}

lw_status parse_kernel_request(int argc, char **argv, kernel_request *request, lw_error *error) {
    const struct option *options =
        strcmp(argv[0], "predict") == 0 ? PREDICT_OPTIONS : COMPARE_OPTIONS;
    *request = (kernel_request){.given = json_object(), .census.work_limit = LW_DEFAULT_WORK_LIMIT};
    int files = 0;
    while (optind < argc) {
        bool ends_options = strcmp(argv[optind], "--") == 0;
        optind += ends_options;
        int passed = ends_options ? argc - optind : nvcc_words(argv[optind]);
        if (passed > argc - optind) {
            return LW_FAIL(error, LW_ERROR_ARGUMENT, "nvcc's option '%s' needs a value",
                           argv[optind]);
        }
        if (ends_options || passed > 0) {
            lw_buffer_append(&request->flags, argv + optind, (size_t)passed * sizeof *argv);
            optind += passed;
        } else if (argv[optind][0] != '-' || argv[optind][1] == '\0') {
            request->path = argv[optind++];
            files++;
        } else {
            LW_TRY(
                take_option(getopt_long(argc, argv, "+:h", options, NULL), argv, request, error));
        }
    }
    if (!lw_buffer_append(&request->flags, argv + argc, sizeof *argv) || request->given == NULL) {
        return LW_FAIL(error, LW_ERROR_MEMORY, "out of memory for the options");
    }
    return files == 1 || request->help
               ? LW_OK
               : LW_FAIL(error, LW_ERROR_ARGUMENT,
                         "%s takes one .cu or .ptx file, not %d; try 'lanewise %s --help'", argv[0],
                         files, argv[0]);
}
