/* What main.c, a target's driver and the table of cases that targets.py writes share. */
#ifndef LW_TEST_TUNE_DRIVER_H
#define LW_TEST_TUNE_DRIVER_H

#include <stddef.h>

#ifdef __cplusplus
extern "C" {
#endif

#define MOST_ARRAYS 128

typedef struct host_arrays {
    int count;
    void *data[MOST_ARRAYS];
    size_t bytes[MOST_ARRAYS];
} host_arrays;

/* Calls the function under test on the target's arrays, and returns its status. */
typedef int case_function(void **arrays, void *queue);
extern case_function *const CASES[];

/* The target's: runs a case on copies of the arrays, and copies them back. */
int run_on_target(case_function *function, host_arrays *arrays);

#ifdef __cplusplus
}
#endif

#endif
