/* Counting a launch's accesses. docs/predict-model.md explains the method. */
#ifndef LW_PREDICT_CENSUS_H
#define LW_PREDICT_CENSUS_H

#include "cost/footprint.h"
#include "predict/launch/launch.h"
#include "predict/machine/fit.h"
#include "predict/program/program.h"

/* In units of one step of one warp. It takes a few seconds. */
#define LW_DEFAULT_WORK_LIMIT (UINT64_C(1) << 26)
#define LW_COUNTED_SPACES 3U

/* `high` is infinite if nothing bounds it. */
typedef struct lw_range {
    double low;
    double high;
} lw_range;

/* The figures that add up over blocks. A cost is sectors or, in shared memory, wavefronts. */
typedef struct lw_sums {
    lw_range requests;
    lw_range cost;
    lw_range ideal;
    double placed_cost; /* of the requests whose addresses are all known and certain */
    double bytes;       /* that the lanes of those ask for */
    double lines;       /* of 128 bytes, that those touch */
    double far_cost;    /* their cost, times the share of their lanes' span that is past the L2 */
    double classes[LW_CLASSES];
} lw_sums;

/* Of one access in one space. */
typedef struct lw_tally {
    lw_sums sums;
    lw_fit fit;
    lw_pattern example;   /* a request with the most excess, and among those the most lanes */
    double example_rank;  /* 0 if no request had all its addresses known */
    uint64_t somewhere;   /* that its first request was, as far as that is known */
    const lw_step *cause; /* of the first unknown that it depended on */
    bool is_outside;      /* of its buffer or of shared memory, for certain */
    bool is_misaligned;
} lw_tally;

typedef struct lw_region {
    char name[64];
    lw_space space;
    bool has_size;
    uint64_t bytes;
    const unsigned char *contents; /* NULL if they are unknown; zeros follow them */
    uint64_t content_bytes;
    bool is_loaded;
    bool is_raced; /* its contents were given, but depend on timing */
} lw_region;

typedef struct lw_census {
    lw_tally *tallies; /* [access][space] */
    uint32_t tally_count;
    bool *reached; /* for each step that is unsupported or a trap: a lane may, or does, reach it */
    double instructions;
    double read_bytes; /* distinct, in granules */
    double written_bytes;
    uint64_t boxes; /* sets of blocks that were each counted at once */
    uint64_t leaps; /* likewise, runs of iterations */
    uint64_t evaluated_blocks;
    uint64_t skipped_blocks; /* for which evaluated ones stand as a sample */
    double sampling_error;   /* one standard error of the sampled blocks' cost, over the whole */
} lw_census;

typedef struct lw_census_options {
    uint64_t work_limit;
    bool enumerates;   /* uses no closed form */
    double kept_bytes; /* by the L2 */
} lw_census_options;

/* The blocks whose place in launch order is `first`, `first + step`, and so on. */
typedef struct lw_selection {
    uint64_t first;
    uint64_t step;
    uint64_t count;
} lw_selection;

typedef struct lw_machine lw_machine;

/* The program and the launch must outlive it. Destroy it whether this succeeds or not. */
lw_status lw_machine_create(const lw_program *program, const lw_launch *launch,
                            lw_census_options options, lw_machine **created, lw_error *error);
void lw_machine_destroy(lw_machine *machine);

/* The region that a generic address belongs to, or NULL. */
const lw_region *lw_region_at(const lw_machine *machine, uint64_t address);

/* A selection with a step of 1 must begin at 0. Free the census whether this succeeds or not. */
lw_status lw_take_census(lw_machine *machine, lw_selection blocks, uint32_t granule_bytes,
                         lw_census *census, lw_error *error);
/* The same with a fraction of the work limit, for an estimate after a census that succeeded. */
lw_status lw_take_survey(lw_machine *machine, lw_selection blocks, uint32_t granule_bytes,
                         lw_census *census, lw_error *error);
void lw_census_free(lw_census *census);

#endif
