/* How every subcommand speaks: failures, progress, figures and JSON. */
#ifndef LW_CLI_TERMINAL_H
#define LW_CLI_TERMINAL_H

#include "runtime/status.h"

#include <jansson.h>
#include <stdint.h>
#include <stdio.h>

enum {
    EXIT_DONE = 0,
    EXIT_CHECK_FAILED = 1,
    EXIT_BAD_INPUT = 2,
    EXIT_NO_GPU = 3,
};

/* Returned by value, so that several can be the arguments of one printf. */
typedef struct figure {
    char text[32];
} figure;

figure count_figure(uint64_t count);     /* 1,234,567 */
figure bytes_figure(uint64_t bytes);     /* 1.2 MiB */
figure time_figure(double milliseconds); /* 12.3 ms */

/* "s", or for one of a thing "". */
const char *plural(uint64_t count);

/* For text that came from outside: what is not printable UTF-8 appears as \xNN. */
void print_escaped(FILE *stream, const char *text);

/* A report's line on the device that ran. */
void print_device(const lw_device_info *device);

/* Prints the message and returns the exit status that goes with it. */
int report_failure(const lw_error *error);

/* Replaces the line of progress, if standard error is a terminal. NULL erases it. */
void show_progress(const char *step);

/* The path itself if it is UTF-8, as JSON demands, and otherwise its escaped form. */
json_t *path_to_json(const char *path);

typedef struct json_member {
    const char *key;
    json_t *value;
} json_member;

/* These return the whole; or NULL, having released both, if either is NULL or memory runs out. */
json_t *with_member(json_t *object, const char *key, json_t *value);
json_t *with_item(json_t *array, json_t *value);
json_t *object_of(const json_member *members, size_t count);

/* Prints and releases `object`, which is NULL if there was no memory to build it. */
lw_status print_json(json_t *object, lw_error *error);

/* What main does: sets the process up, runs `program`, and checks that its output was written. */
int run_program(int (*program)(int argc, char **argv), int argc, char **argv);

#endif
