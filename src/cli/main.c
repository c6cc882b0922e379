#include "cli/commands.h"
#include "cli/terminal.h"

#include <string.h>

static const struct {
    const char *name;
    int (*run)(int argc, char **argv);
    const char *summary;
} COMMANDS[] = {
    {"collect", collect_command, "build a file's objects in a heap, collect, and check the result"},
    {"permute", permute_command, "reorder a .npy array along its first axis, by a planned route"},
    {"predict", predict_command, "count a CUDA kernel's sectors and bank conflicts without a GPU"},
    {"compare", compare_command, "show a prediction beside the profiler's counters"},
    {"tune", tune_command, "turn a C loop nest into the kernels that the model finds fastest"},
    {"schedule", schedule_command, "run a graph application under each scheduling policy"},
    {"litmus", litmus_command, "measure whether a warp's store is one indivisible assignment"},
};

#define COMMAND_COUNT (sizeof COMMANDS / sizeof COMMANDS[0])

static void print_help(FILE *stream) {
    fputs("Usage: lanewise COMMAND [OPTION]...\n"
          "Irregular data on a GPU.\n\n"
          "Commands:\n",
          stream);
    for (size_t index = 0; index < COMMAND_COUNT; index++) {
        fprintf(stream, "  %-10s%s\n", COMMANDS[index].name, COMMANDS[index].summary);
    }
    fputs("\nOptions:\n"
          "  -h, --help     show this help; after a command, show that command's\n"
          "      --version  show the version\n\n"
          "Example:\n"
          "  lanewise collect examples/heaps/javac.lwheap\n",
          stream);
}

static int dispatch(int argc, char **argv) {
    if (argc < 2) {
        print_help(stderr);
        return EXIT_BAD_INPUT;
    }
    if (strcmp(argv[1], "--help") == 0 || strcmp(argv[1], "-h") == 0) {
        print_help(stdout);
        return EXIT_DONE;
    }
    if (strcmp(argv[1], "--version") == 0) {
        puts("lanewise " LW_VERSION);
        return EXIT_DONE;
    }
    for (size_t index = 0; index < COMMAND_COUNT; index++) {
        if (strcmp(argv[1], COMMANDS[index].name) == 0) {
            return COMMANDS[index].run(argc - 1, argv + 1);
        }
    }
    lw_error error;
    lw_set_error(&error, LW_ERROR_ARGUMENT, "unknown command '%s'; try 'lanewise --help'", argv[1]);
    return report_failure(&error);
}

int main(int argc, char **argv) {
    return run_program(dispatch, argc, argv);
}
