/* All that is predicted of one launch. */
#ifndef LW_PREDICT_PREDICTION_H
#define LW_PREDICT_PREDICTION_H

#include "cost/kernel_time.h"
#include "predict/machine/census.h"

typedef enum lw_total {
    LW_GLOBAL_LOAD_REQUESTS,
    LW_GLOBAL_LOAD_SECTORS,
    LW_GLOBAL_STORE_REQUESTS,
    LW_GLOBAL_STORE_SECTORS,
    LW_SHARED_LOAD_WAVEFRONTS,
    LW_SHARED_STORE_WAVEFRONTS,
    /* The rest are estimates. */
    LW_L2_READ_SECTORS,
    LW_DRAM_READ_BYTES,
    LW_TIME_NS,
    LW_TOTALS,
} lw_total;

typedef struct lw_total_names {
    const char *key;
    const char *label;
} lw_total_names;

extern const lw_total_names LW_TOTAL_NAMES[LW_TOTALS];

/* An access in one space, or those of one kind that a source line makes to one array. Its texts
   are NULL where there is nothing to say. Those of a line belong to its worst access. */
typedef struct lw_finding {
    lw_location place;
    const lw_access *access;
    const lw_tally *tally;
    lw_space space;
    uint32_t array;        /* its region, or among the program's variables; or LW_NONE */
    uint32_t instructions; /* of the machine */
    lw_class kind;
    lw_range requests, cost, ideal;
    char *array_name;
    char *form;
    char *fix;
    char *doubt; /* what its range is due to */
} lw_finding;

typedef struct lw_note {
    lw_location place; /* without a path if it is about the whole launch */
    const char *kind;
    bool is_warning;
    char text[256];
} lw_note;

typedef struct lw_prediction {
    const lw_launch *launch;
    const lw_card *card;
    lw_program program;
    lw_machine *machine;
    lw_census census;
    lw_buffer accesses, lines; /* of findings, in the order of the source */
    lw_buffer notes;
    lw_buffer unsupported; /* of pointers to the instructions that a lane may reach */
    lw_range totals[LW_TOTALS];
    lw_kernel_time time; /* at the low end */
} lw_prediction;

/* What it is given must outlive it. Free it whether this succeeds or not. */
lw_status lw_predict_launch(const lw_ptx_module *module, const lw_ptx_function *kernel,
                            const lw_launch *launch, const lw_card *card, lw_census_options options,
                            lw_prediction *prediction, lw_error *error);
void lw_prediction_free(lw_prediction *prediction);

const char *lw_space_name(lw_space space);
const char *lw_operation_name(const lw_access *access);
/* "sectors" or "wavefronts". */
const char *lw_cost_name(lw_space space);

static inline bool lw_is_exact(lw_range range) {
    return range.low == range.high;
}

static inline lw_range lw_range_sum(lw_range left, lw_range right) {
    return (lw_range){left.low + right.low, left.high + right.high};
}

/* How many times the ideal it costs, as far as that is certain. */
static inline double lw_excess(const lw_finding *finding) {
    return finding->ideal.low > 0 ? finding->cost.low / finding->ideal.low : 1;
}

#endif
