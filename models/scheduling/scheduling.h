/* What the scheduling model's set-up, lanes and properties share. */
#ifndef MODELS_SCHEDULING_SCHEDULING_H
#define MODELS_SCHEDULING_SCHEDULING_H

#include "harness/model.h"

#include <lanewise/core/task_worker.h>

#define MAX_WORKERS 8U
#define MAX_BATCHES 16U
#define MAX_PARTS 4U
#define MAX_TEAMS 2U
/* A made-up victim is asked for one batch or two. */
#define MADE_UP_BATCHES 2U

/* A family is the parts of one spawn, and its number is their id. */
enum {
    FAMILY_FIRST,  /* of batch 0 */
    FAMILY_SECOND, /* of batch 1 */
    FAMILY_NESTED, /* of the first family's part 0 */
    FAMILIES
};

/* The values of the bound SCAN. */
typedef enum scan_kind {
    SCAN_WHOLE,
    SCAN_PARTIAL, /* of any one queue, which gives each victim that any split over lanes could */
    SCAN_MADE_UP, /* the same, but a worker's first victim is any other queue, whatever it holds */
    SCAN_KINDS
} scan_kind;

/* A worker's place in the launch. Lane n runs workers n, n + LANES and so on, one after another. */
typedef struct seat {
    uint32_t crew, queue;
    uint32_t rank, crew_size; /* rank 0 leads */
    uint32_t *baton;          /* stands for the barriers of a crew of two */
} seat;

/* Fixed once the lanes start. */
typedef struct scenario {
    lw_board board;
    seat seats[MAX_WORKERS];
    uint32_t lanes, workers, crews, teams;
    uint32_t parts[FAMILIES];
    uint32_t *letters; /* what each family's parent writes plainly, and its parts read */
    scan_kind scan;
    bool scans_may_be_stale;
} scenario;

typedef struct ghost_state {
    uint8_t batch_runs[MAX_BATCHES];
    uint8_t part_runs[FAMILIES][MAX_PARTS];
    uint8_t slots_asked;
} ghost_state;

typedef struct addition {
    const uint64_t *word;
    uint64_t before, amount;
} addition;

typedef struct part_run {
    lw_spawned task;
    uint32_t letter;
} part_run;

extern scenario world;
extern ghost_state *ghost;

static inline uint32_t letter_of(uint32_t family) {
    return 'a' + family;
}

void scheduling_lane(uint32_t number);

/* Observers, each with the type of its subject. */
void observe_addition(void *made);
void observe_batch(void *batch);
void observe_part(void *run);
void observe_spawn(void *family);
void observe_refusal(void *family);
void observe_waking(void *unused);

void check_launch(void);

#endif
