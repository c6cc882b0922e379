/* The machine runs one block on behalf of a whole box of blocks, and one iteration on behalf of a
   run of them. Each side of the box, and each such run, is a dimension. A lane's value is a base
   plus a slope times the position along each. What is not affine in them stops the machine, which
   then starts again on smaller pieces. */
#ifndef LW_PREDICT_MACHINE_H
#define LW_PREDICT_MACHINE_H

#include "predict/machine/census.h"
#include "runtime/hash.h"

#define LW_BOX_SIDES 6U
#define LW_DIMENSIONS LW_PATTERN_STRIDES
#define LW_LOOP_DIMENSIONS (~0U << LW_BOX_SIDES)
/* A loop that would go on for this long is taken never to end. */
#define LW_MAX_ITERATIONS (UINT64_C(1) << 40)

/* Visits each set bit, lowest first. */
#define LW_EACH_BIT(index, bits)                                                                   \
    for (uint32_t index##_left = (bits), (index) = 0;                                              \
         index##_left != 0 && ((index) = (uint32_t)__builtin_ctz(index##_left), 1);                \
         index##_left &= index##_left - 1)

typedef struct lw_side {
    uint32_t axis;
    uint32_t stride;
    uint32_t extent; /* at least 2 */
} lw_side;

typedef struct lw_box {
    uint32_t origin[3];
    uint32_t side_count;
    lw_side sides[LW_BOX_SIDES];
    uint32_t thin_cuts; /* in a row, that it is the rest of */
} lw_box;

/* Only as many low bits count as the register has. An unknown lane has something added to its affine
   value: a multiple of 2^zeros, which is the same for lanes with the same tag. */
typedef struct lw_value {
    uint32_t dimensions; /* whose slopes are stored; the others are 0 */
    uint32_t unknown;
    bool is_from_data;
    const lw_step *cause;
    uint64_t base[32];
    uint8_t zeros[32];
    uint64_t tag[32];
    uint64_t slope[LW_DIMENSIONS][32];
} lw_value;

/* A lane that branched on an unknown is on both paths, and uncertain until they meet. */
typedef struct lw_path {
    uint32_t block;
    uint32_t lanes;
} lw_path;

typedef struct lw_loop_state {
    uint64_t iteration;
    uint32_t leavers;   /* lanes that left in this iteration */
    uint32_t undecided; /* lanes that have both left and stayed */
    uint32_t undecided_iterations;
    bool was_tested;   /* in this iteration, by a known condition */
    bool is_unbounded; /* this iteration stands for any number of them */
    uint64_t next_attempt;
    uint64_t noted_at; /* the iteration of the values in `noted`, or 0 */
    uint32_t noted_lanes;
    uint32_t period;
    uint32_t failures;
    uint32_t leaps;
    lw_value *noted; /* for each carried register; kept from one entry to the next */
} lw_loop_state;

typedef enum lw_cell_state {
    LW_CELL_UNKNOWN,
    LW_CELL_KNOWN,
    LW_CELL_VARYING
} lw_cell_state;

typedef struct lw_cell {
    uint8_t value;
    uint8_t state;
} lw_cell;

typedef struct lw_warp {
    uint32_t number;
    uint32_t lanes;
    lw_value *registers;
    lw_path *paths; /* latest block first, so the last one runs */
    uint32_t path_count;
    const lw_step *barrier; /* that it waits at */
    lw_loop_state *loops;
    lw_cell *local; /* [lane][byte] */
} lw_warp;

typedef enum lw_stop {
    LW_RUNNING,
    LW_STOP_BARRIER,
    LW_STOP_CUT,     /* the box's side `dimension`, after `amount` blocks */
    LW_STOP_FOLD,    /* into rows of `amount` */
    LW_STOP_EACH,    /* its blocks need values of their own */
    LW_STOP_LEAP,    /* that of `dimension` fails; `amount` times its period might not */
    LW_STOP_RESTART, /* an assumption about the whole launch was wrong */
    LW_STOP_LIMIT,
    LW_STOP_ENDLESS,
    LW_STOP_MEMORY,
} lw_stop;

typedef struct lw_dimension {
    uint64_t extent;
    uint32_t loop;
    uint32_t period;
    bool is_fixed; /* while its iterations are counted; before that it may shrink */
    bool prefers_period;
} lw_dimension;

/* Given contents are trusted as long as nothing writes what another warp reads. */
typedef struct lw_watch {
    bool was_read;
    bool was_written;
    uint32_t *owners; /* for each byte, once both have happened */
    unsigned char *patched;
} lw_watch;

/* What a pattern costs. Most requests repeat a recent one, but for a whole number of lines. */
typedef struct lw_memo {
    uint64_t key;
    double cost;
    uint32_t first_cost; /* of its first request */
    uint32_t ideal;
    uint32_t lines;
    lw_class kind;
} lw_memo;

/* The store of the cp.async that is being counted. */
typedef struct lw_copy_half {
    lw_pattern pattern;
    bool is_known;
    lw_range cost; /* that has been added to `sums` */
    lw_sums *sums;
} lw_copy_half;

#define LW_MEMOS 4096U

struct lw_machine {
    const lw_program *program;
    const lw_launch *launch;
    lw_census_options options;
    lw_region *regions;
    lw_watch *watches;
    uint32_t region_count;
    bool may_leap;
    bool keeps_step; /* warps wait for each other, and shared memory has contents */
    bool shared_was_read, shared_got_known;

    lw_warp warps[32];
    lw_warp *warp;
    uint32_t block;      /* that it is running */
    uint32_t uncertain;  /* among its lanes */
    const lw_step *fork; /* the cause of the last unknown branch */
    lw_cell *shared;
    uint64_t shared_bytes;
    bool shared_is_lost;
    uint32_t arrivals[2]; /* counted at the last barrier and the next; LW_NONE if unknown */

    lw_box box;
    lw_dimension dimensions[LW_DIMENSIONS];
    uint32_t open;   /* a bit for each dimension in use */
    uint64_t serial; /* makes tags that nothing else has */
    lw_value result;

    lw_stop stop;
    uint32_t dimension;
    uint64_t amount;
    uint64_t work;
    uint64_t work_limit;

    bool counts;    /* only once the box and the leaps are known to hold */
    double repeats; /* the product of the extents */
    double block_cost;
    lw_census *census;
    lw_footprint *read, *written;
    lw_copy_half copy;
    lw_memo memos[LW_MEMOS];
};

static inline lw_value *lw_register_value(const lw_machine *machine, uint32_t number) {
    return &machine->warp->registers[number];
}

static inline uint32_t lw_dimensions_of(const lw_machine *machine, const lw_value *value) {
    return value->dimensions & machine->open;
}

static inline uint64_t lw_slope(const lw_value *value, uint32_t dimension, uint32_t lane) {
    return (value->dimensions >> dimension & 1) != 0 ? value->slope[dimension][lane] : 0;
}

/* values.c */
void lw_clear_value(lw_value *value);
void lw_copy_lanes(lw_value *to, const lw_value *from, uint32_t lanes);
/* Makes the lanes unknown, each by itself. The base stays, as a hint of the region. */
void lw_forget(lw_machine *machine, lw_value *value, uint32_t lanes, const lw_step *cause);
/* Writes `machine->result`. The lanes in `unsure` may have kept what they had. */
void lw_write_result(lw_machine *machine, uint32_t number, uint32_t lanes, uint32_t unsure);
/* Equal for lanes that have equal values. */
uint64_t lw_identity(const lw_machine *machine, const lw_value *value, uint32_t lane,
                     uint32_t bits);
/* The dimensions along which some of the lanes change. */
uint32_t lw_varying(const lw_machine *machine, const lw_value *value, uint32_t lanes,
                    uint32_t bits);
uint32_t lw_true_lanes(const lw_value *predicate);
/* Returns false, with the machine stopped, unless `dimensions` is empty. */
bool lw_demand_fixed(lw_machine *machine, uint32_t dimensions);
bool lw_halt(lw_machine *machine, lw_stop stop, uint32_t dimension, uint64_t amount);

/* scalar.c; `result` gets all 32 lanes */
uint64_t lw_evaluate(const lw_step *step, uint64_t first, uint64_t second, uint64_t third);
void lw_evaluate_lanes(const lw_step *step, const lw_value *const *sources, uint64_t *result);
/* reals.c */
uint64_t lw_evaluate_real(const lw_step *step, uint64_t first, uint64_t second, uint64_t third);
/* affine.c; into `machine->result`. The `loose` lanes are unknown, so they are taken not to wrap. */
void lw_evaluate_affine(lw_machine *machine, const lw_step *step, const lw_value *const *sources,
                        uint32_t lanes, uint32_t loose);
/* compute.c */
void lw_run_computation(lw_machine *machine, const lw_step *step, uint32_t lanes, uint32_t unsure);
/* collective.c */
void lw_run_collective(lw_machine *machine, const lw_step *step, uint32_t lanes, uint32_t unsure);
void lw_reach_barrier(lw_machine *machine, const lw_step *step, uint32_t lanes, uint32_t unsure);
void lw_leave_barrier(lw_machine *machine, uint32_t lanes);

/* The lanes of a memory step that are in one space. */
typedef struct lw_request {
    const lw_step *step;
    const lw_value *address;
    lw_space space;
    uint32_t lanes;
    uint32_t unsure;
    uint64_t addresses[32]; /* within the space */
} lw_request;

/* memory.c */
void lw_run_memory(lw_machine *machine, const lw_step *step, uint32_t lanes, uint32_t unsure);
/* contents.c; a load goes into `machine->result` */
void lw_load_element(lw_machine *machine, const lw_request *request, uint32_t element);
void lw_store_elements(lw_machine *machine, const lw_request *request);
/* costs.c */
const lw_memo *lw_known_cost(lw_machine *machine, const lw_pattern *pattern, bool is_shared);
/* The least and the most for one request, with `address` unknown in some of the pattern's lanes. */
lw_range lw_unknown_cost(lw_machine *machine, const lw_pattern *pattern, const lw_value *address,
                         bool is_shared);
/* copies.c; takes the load's sectors as a plain load would have them, and returns the copy's */
lw_range lw_revise_copy(lw_machine *machine, const lw_pattern *from, bool is_known, bool skips_l1,
                        lw_range sectors);
/* tally.c */
void lw_tally_request(lw_machine *machine, const lw_request *request, uint32_t number);

/* control.c; runs the warp while it has a path before that block */
void lw_run_until(lw_machine *machine, uint32_t block);
/* Whether the running block stands for any number of its executions. */
bool lw_is_unbounded(const lw_machine *machine);
void lw_start_iteration(lw_machine *machine, uint32_t loop);
/* leap.c; at the end of an iteration. Returns false if the loop turned out never to end. */
bool lw_try_leap(lw_machine *machine, uint32_t loop);
/* block.c */
void lw_run_box(lw_machine *machine, const lw_box *box, bool counts);

#endif
