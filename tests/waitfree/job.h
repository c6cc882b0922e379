/* Runs of processes on wait-free objects, which record what each call returned and when. */
#ifndef TESTS_WAITFREE_JOB_H
#define TESTS_WAITFREE_JOB_H

#include <stdbool.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

/* An object in a block has this many processes. */
#define BLOCK_PROCESSES 32U
/* The resilient object has 2 * 3 - 2 deciders. */
#define RESILIENT_WIDTH 3U
#define RESILIENT_DECIDERS 4U
#define ENTRY_WORDS 3U

/* On the host, the processes of a block take turns by a seeded schedule. */
typedef enum job_form {
    IN_GRID,
    BLOCK_BY_COMPARE_SWAP,
    BLOCK_BY_STORES,
    BLOCK_RESILIENT,
} job_form;

typedef enum job_work {
    WORK_TALLY,     /* tally_function */
    WORK_WORD,      /* word_operation_of */
    WORK_WORD_ADDS, /* WORD_STRIDE each time */
    WORK_CONSENSUS,
} job_work;

typedef struct job {
    job_form form;
    job_work work;
    uint32_t objects; /* a block each; 1 in a grid */
    uint32_t processes;
    uint32_t idle;  /* the first processes, which make no call */
    uint32_t calls; /* by each */
    uint32_t stops; /* a bit for each of the first 32 processes that stops for good, in a call */
    uint32_t seed;
    uint64_t first_round; /* of an object in a block */
} job;

/* A call. Its times are ticks of its object's clock, and 0 if it never began or ended. */
typedef struct entry {
    uint32_t began;
    uint32_t ended;
    uint32_t steps;
    uint32_t result[ENTRY_WORDS];
} entry;

/* By object, process and call. For free(). */
entry *run_job(job plan);

/* The back ends. `entries` is zeroed, and `view` is the grid's object. */
void run_on_host(job plan, const void *view, entry *entries);
bool run_on_gpu(job plan, const void *view, entry *entries);

#ifdef __cplusplus
}
#endif
#endif
