#include "cli/schedule.h"

#include "cli/commands.h"
#include "cli/options.h"
#include "cli/terminal.h"

#include <lanewise/metis.h>

#include <getopt.h>
#include <limits.h>
#include <strings.h>

static const char HELP[] =
    "Usage: lanewise schedule FILE --app spmm|pagerank|triangles [OPTION]...\n"
    "Runs an application on a Matrix Market file or an edge list under each of the\n"
    "scheduler's policies, checks it against a serial run, and shows their times and loads.\n"
    "\n"
    "Options:\n"
    "      --app NAME       spmm (sparse by dense), pagerank or triangles\n"
    "      --policy NAME    round_robin, locality, balance, grouped or lanewise; may be\n"
    "                       repeated (default: all)\n"
    "      --planner NAME   fast (the default) or metis\n"
    "      --columns N      spmm's dense columns: a multiple of 4, up to 1024 (default: 32)\n"
    "      --iterations N   of PageRank, up to 10000 (default: 50)\n"
    "      --device DEVICE  auto (the default), gpu or host\n"
    "      --json           print one JSON object instead of the report\n"
    "  -h, --help           show this help\n"
    "\n"
    "Exit status: 0 done, 1 a result differs from the serial one, 2 bad usage or input,\n"
    "3 the GPU that was asked for is missing.\n"
    "\n"
    "Example:\n"
    "  lanewise schedule soc-Slashdot0902.txt.gz --app triangles\n";

#define USUAL_COLUMNS 32U
#define MOST_COLUMNS 1024U
/* The error shrinks at least as 0.85 to this power, which is 3e-4. */
#define USUAL_ITERATIONS 50U
#define MOST_ITERATIONS 10000U

enum {
    OPTION_APP = UCHAR_MAX + 1,
    OPTION_POLICY,
    OPTION_PLANNER,
    OPTION_COLUMNS,
    OPTION_ITERATIONS,
    OPTION_DEVICE,
    OPTION_JSON,
    OPTION_HELP,
};

static const struct option OPTIONS[] = {
    {"app", required_argument, NULL, OPTION_APP},
    {"policy", required_argument, NULL, OPTION_POLICY},
    {"planner", required_argument, NULL, OPTION_PLANNER},
    {"columns", required_argument, NULL, OPTION_COLUMNS},
    {"iterations", required_argument, NULL, OPTION_ITERATIONS},
    {"device", required_argument, NULL, OPTION_DEVICE},
    {"json", no_argument, NULL, OPTION_JSON},
    {"help", no_argument, NULL, OPTION_HELP},
    {0},
};

static lw_status parse_app(const char *text, lw_app *app, lw_error *error) {
    for (*app = 0; *app < LW_APPS; ++*app) {
        if (strcasecmp(text, lw_app_name(*app)) == 0) {
            return LW_OK;
        }
    }
    return LW_FAIL(error, LW_ERROR_ARGUMENT, "--app takes spmm, pagerank or triangles, not '%.80s'",
                   text);
}

static void add_policy(schedule_request *request, lw_policy policy) {
    for (uint32_t index = 0; index < request->policy_count; index++) {
        if (request->policies[index] == policy) {
            return;
        }
    }
    request->policies[request->policy_count++] = policy;
}

static lw_status parse_policy(const char *text, schedule_request *request, lw_error *error) {
    const char *name = strcasecmp(text, "round-robin") == 0 ? "round_robin" : text;
    for (lw_policy policy = 0; policy < POLICIES; policy++) {
        if (strcasecmp(name, lw_policy_name(policy)) == 0) {
            add_policy(request, policy);
            return LW_OK;
        }
    }
    return LW_FAIL(
        error, LW_ERROR_ARGUMENT,
        "--policy takes round_robin, locality, balance, grouped or lanewise, not '%.80s'", text);
}

static lw_status parse_planner(const char *text, schedule_request *request, lw_error *error) {
    request->planner = NULL;
    request->planner_name = "fast";
    if (strcasecmp(text, "fast") == 0) {
        return LW_OK;
    }
    if (strcasecmp(text, "metis") != 0) {
        return LW_FAIL(error, LW_ERROR_ARGUMENT, "--planner takes fast or metis, not '%.80s'",
                       text);
    }
#ifdef LW_HAVE_METIS
    request->planner = lw_plan_by_metis;
    request->planner_name = "metis";
    return LW_OK;
#else
    return LW_FAIL(error, LW_ERROR_ARGUMENT, "--planner metis: Lanewise was built without METIS");
#endif
}

static lw_status parse_multiple(const char *option, uint32_t step, uint32_t most, uint32_t *value,
                                lw_error *error) {
    uint64_t count = 0;
    LW_TRY(lw_parse_count(option, optarg, &count, error));
    if (count == 0 || count > most || count % step != 0) {
        return LW_FAIL(error, LW_ERROR_ARGUMENT,
                       "%s takes %u, %u, %u and so on up to %u, not '%.80s'", option, step,
                       2 * step, 3 * step, most, optarg);
    }
    *value = (uint32_t)count;
    return LW_OK;
}

static lw_status parse_option(int code, char **argv, schedule_request *request, lw_error *error) {
    switch (code) {
    case OPTION_APP:
        return parse_app(optarg, &request->app, error);
    case OPTION_POLICY:
        return parse_policy(optarg, request, error);
    case OPTION_PLANNER:
        return parse_planner(optarg, request, error);
    case OPTION_COLUMNS:
        return parse_multiple("--columns", 4, MOST_COLUMNS, &request->columns, error);
    case OPTION_ITERATIONS:
        return parse_multiple("--iterations", 1, MOST_ITERATIONS, &request->iterations, error);
    case OPTION_DEVICE:
        return parse_device(optarg, &request->device, error);
    case OPTION_JSON:
        request->json = true;
        return LW_OK;
    default:
        return refuse_option(code, argv, error);
    }
}

static lw_status parse(int argc, char **argv, schedule_request *request, bool *wants_help,
                       lw_error *error) {
    for (int code; (code = getopt_long(argc, argv, ":h", OPTIONS, NULL)) != -1;) {
        *wants_help = code == OPTION_HELP || code == 'h';
        if (*wants_help) {
            return LW_OK;
        }
        LW_TRY(parse_option(code, argv, request, error));
    }
    if (optind + 1 != argc || request->app == LW_APPS) {
        return LW_FAIL(error, LW_ERROR_ARGUMENT,
                       "schedule needs %s; try 'lanewise schedule --help'",
                       optind + 1 != argc ? "one FILE" : "--app spmm, pagerank or triangles");
    }
    request->path = argv[optind];
    if (request->policy_count == 0) {
        for (uint32_t index = 1; index <= POLICIES; index++) {
            add_policy(request, index % POLICIES);
        }
    }
    return LW_OK;
}

int schedule_command(int argc, char **argv) {
    schedule_request request = {.app = LW_APPS,
                                .planner_name = "fast",
                                .columns = USUAL_COLUMNS,
                                .iterations = USUAL_ITERATIONS};
    schedule_result result = {0};
    lw_error error;
    bool wants_help = false;
    lw_status status = parse(argc, argv, &request, &wants_help, &error);
    if (wants_help) {
        fputs(HELP, stdout);
        return EXIT_DONE;
    }
    if (status == LW_OK) {
        status = schedule_run(&request, &result, &error);
        show_progress(NULL);
    }
    if (status == LW_OK && request.json) {
        status = schedule_print_json(&request, &result, &error);
    } else if (status == LW_OK) {
        schedule_print_text(&request, &result);
    }
    schedule_result_free(&result);
    return status == LW_OK ? EXIT_DONE : report_failure(&error);
}
