#include "waitfree/litmus.h"

#include "cli/commands.h"
#include "cli/options.h"
#include "cli/terminal.h"

#include <getopt.h>
#include <limits.h>

static const char HELP[] =
    "Usage: lanewise litmus [OPTION]...\n"
    "Measures whether this card carries out a warp's store as one indivisible assignment.\n"
    "\n"
    "PTX does not promise that. The wait-free objects' form LW_BY_COALESCED_STORES needs\n"
    "it; their default form does not.\n"
    "\n"
    "Options:\n"
    "      --trials N  stores by each writing warp, up to 1000000 (default: 100000);\n"
    "                  a sixteenth as many in global memory\n"
    "      --json      print one JSON object instead of the report\n"
    "  -h, --help      show this help\n"
    "\n"
    "Exit status: 0 no needed store tore, 1 one did or the run is inconclusive,\n"
    "2 bad usage, 3 no usable GPU.\n"
    "\n"
    "Example:\n"
    "  lanewise litmus --trials 20000\n";

/* Enough to see the rarest tears of an H100, in a few seconds. */
#define USUAL_TRIALS 100000U

enum {
    OPTION_TRIALS = UCHAR_MAX + 1,
    OPTION_JSON,
    OPTION_HELP,
};

static const struct option OPTIONS[] = {
    {"trials", required_argument, NULL, OPTION_TRIALS},
    {"json", no_argument, NULL, OPTION_JSON},
    {"help", no_argument, NULL, OPTION_HELP},
    {0},
};

static const char *const SETS[] = {
    [LW_SETS_SAME] = "same",      [LW_SETS_SETTLED] = "settled", [LW_SETS_WITHIN] = "phase 0",
    [LW_SETS_ACROSS] = "phase 1", [LW_SETS_ROUND] = "round",
};

static const char *const STRESSES[] = {
    [LW_STRESS_SHARED] = "shared",   [LW_STRESS_STORES] = "stores",
    [LW_STRESS_ATOMICS] = "atomics", [LW_STRESS_L2_LOADS] = "L2 loads",
    [LW_STRESS_LOADS] = "loads",     [LW_STRESS_COPIES] = "copies",
    [LW_STRESS_MIXED] = "mixed",
};

static const struct {
    const char *name;
    const char *meaning;
} VERDICTS[] = {
    [LW_LITMUS_WHOLE] = {"whole", "no store that the objects need was seen to tear. That is an\n"
                                  "         observation about this card, and no promise"},
    [LW_LITMUS_TORN] = {"torn", "do not rely on LW_BY_COALESCED_STORES on this card"},
    [LW_LITMUS_INCONCLUSIVE] = {"inconclusive", "a control did not tear, or a needed case met no "
                                                "race.\n         Try more --trials"},
};

typedef struct litmus_run {
    uint64_t trials;
    bool json;
    bool help;
    lw_device_info device;
    lw_litmus_counts counts[LW_LITMUS_CASES];
    lw_litmus_verdict verdict;
    lw_litmus_verdict quiet_verdict; /* without the cases that have global traffic */
} litmus_run;

static lw_status parse(int argc, char **argv, litmus_run *run, lw_error *error) {
    for (int code; (code = getopt_long(argc, argv, ":h", OPTIONS, NULL)) != -1;) {
        if (code == OPTION_JSON) {
            run->json = true;
        } else if (code == OPTION_HELP || code == 'h') {
            run->help = true;
        } else if (code == OPTION_TRIALS) {
            LW_TRY(lw_parse_count("--trials", optarg, &run->trials, error));
        } else {
            return refuse_option(code, argv, error);
        }
    }
    if (run->trials == 0 || run->trials > LW_LITMUS_MAX_TRIALS) {
        return LW_FAIL(error, LW_ERROR_ARGUMENT, "--trials takes 1 to %u", LW_LITMUS_MAX_TRIALS);
    }
    if (optind < argc && !run->help) {
        return LW_FAIL(error, LW_ERROR_ARGUMENT,
                       "litmus takes no file, but got '%s'; try 'lanewise litmus --help'",
                       argv[optind]);
    }
    return LW_OK;
}

static const char *memory_of(const lw_litmus_case *experiment) {
    return experiment->in_shared ? "shared" : "global";
}

static const char *role_of(const lw_litmus_case *experiment) {
    return experiment->is_control            ? "control"
           : lw_litmus_is_needed(experiment) ? "needed"
                                             : "other";
}

static void print_text(const litmus_run *run) {
    print_device(&run->device);
    printf("\n%-8s%-10s%-9s%-10s%-22s%-7s%14s%14s%14s\n", "memory", "stress", "sets", "registers",
           "spread", "role", "checks", "raced", "torn");
    for (size_t index = 0; index < LW_LITMUS_CASES; index++) {
        const lw_litmus_case *experiment = &lw_litmus_cases[index];
        const lw_litmus_counts *counts = &run->counts[index];
        printf("%-8s%-10s%-9s%2u x %u B  %-22s%-7s%14s%14s%14s\n", memory_of(experiment),
               STRESSES[experiment->stress], SETS[experiment->sets], experiment->registers,
               experiment->bytes, experiment->spread, role_of(experiment),
               count_figure(counts->checks).text, count_figure(counts->raced).text,
               count_figure(counts->torn).text);
    }
    printf("\nWhile the multiprocessor keeps to shared memory: %s.\n",
           VERDICTS[run->quiet_verdict].name);
    printf("Verdict  %s: %s.\n", VERDICTS[run->verdict].name, VERDICTS[run->verdict].meaning);
}

static json_t *case_to_json(const lw_litmus_case *experiment, lw_litmus_counts counts) {
    const json_member members[] = {
        {"memory", json_string(memory_of(experiment))},
        {"stress", json_string(STRESSES[experiment->stress])},
        {"sets", json_string(SETS[experiment->sets])},
        {"registers", json_integer(experiment->registers)},
        {"register_bytes", json_integer(experiment->bytes)},
        {"spread", json_string(experiment->spread)},
        {"role", json_string(role_of(experiment))},
        {"checks", json_integer((json_int_t)counts.checks)},
        {"raced", json_integer((json_int_t)counts.raced)},
        {"torn", json_integer((json_int_t)counts.torn)},
    };
    return object_of(members, sizeof members / sizeof *members);
}

static lw_status print_as_json(const litmus_run *run, lw_error *error) {
    json_t *cases = json_array();
    for (size_t index = 0; index < LW_LITMUS_CASES; index++) {
        cases = with_item(cases, case_to_json(&lw_litmus_cases[index], run->counts[index]));
    }
    const json_member members[] = {
        {"device", json_string(device_name(run->device.device))},
        {"device_name", json_string(run->device.name)},
        {"trials", json_integer((json_int_t)run->trials)},
        {"verdict", json_string(VERDICTS[run->verdict].name)},
        {"quiet_verdict", json_string(VERDICTS[run->quiet_verdict].name)},
        {"cases", cases},
    };
    return print_json(object_of(members, sizeof members / sizeof *members), error);
}

static lw_status run_litmus(int argc, char **argv, litmus_run *run, lw_error *error) {
    LW_TRY(parse(argc, argv, run, error));
    if (run->help) {
        fputs(HELP, stdout);
        return LW_OK;
    }
    LW_TRY(lw_device_choose(LW_DEVICE_GPU, &run->device, error));
    for (size_t index = 0; index < LW_LITMUS_CASES; index++) {
        char step[32];
        (void)snprintf(step, sizeof step, "case %zu of %u", index + 1, LW_LITMUS_CASES);
        show_progress(step);
        LW_TRY(lw_litmus_measure(&lw_litmus_cases[index], (uint32_t)run->trials,
                                 &run->counts[index], error));
    }
    show_progress(NULL);
    run->verdict = lw_litmus_judge(run->counts, LW_STRESS_MIXED);
    run->quiet_verdict = lw_litmus_judge(run->counts, LW_STRESS_SHARED);
    if (run->json) {
        return print_as_json(run, error);
    }
    print_text(run);
    return LW_OK;
}

int litmus_command(int argc, char **argv) {
    litmus_run run = {.trials = USUAL_TRIALS};
    lw_error error;
    if (run_litmus(argc, argv, &run, &error) != LW_OK) {
        return report_failure(&error);
    }
    return run.verdict == LW_LITMUS_WHOLE ? EXIT_DONE : EXIT_CHECK_FAILED;
}
