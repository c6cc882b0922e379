/* How long a kernel's code takes on a card. docs/tune-model.md explains the steps. */
#ifndef LW_TUNE_MODEL_H
#define LW_TUNE_MODEL_H

#include "cost/kernel_time.h"
#include "tune/lower/code.h"

/* What one warp's request costs, on average over its alignments. */
typedef struct lw_request_cost {
    double sectors, lines, wavefronts;
    double partial_sectors; /* that the lanes do not fill */
} lw_request_cost;

typedef struct lw_model {
    lw_work *work;
    const lw_card *card;
    double kept_bytes; /* of all arrays, if they stay in the L2 from launch to launch; or else 0 */
    struct lw_memo *memo;
} lw_model;

typedef struct lw_estimate {
    double ns; /* of one launch */
    lw_limit limit;
    uint32_t registers;
    double occupancy;
} lw_estimate;

lw_model lw_model_create(lw_work *work, const lw_card *card, const lw_function *function);
lw_estimate lw_estimate_code(const lw_model *model, const lw_code *code);

/* The rest is shared by the model's parts. */

/* Where a kernel's threads are, on average. */
typedef struct lw_spread {
    double share; /* of the axes' box that is in the domain */
    double means[LW_SLOTS];
} lw_spread;

/* Of one warp that has work. */
typedef struct lw_tally {
    double instructions, serial_instructions, wavefronts;
    double load_requests, load_sectors, load_lines;
    double store_sectors, store_lines, partial_sectors;
    double batches; /* of loads, for each of which it waits once */
    double barriers;
    double edge_batches; /* of the slowest warp, at the domain's edge */
    double live_words;
} lw_tally;

/* Of a launch. */
typedef struct lw_traffic {
    double l2_bytes, l2_lines;        /* that loads take from the L2 */
    double read_bytes, written_bytes; /* of memory */
    double scattered_share;
} lw_traffic;

/* requests.c: the lanes' addresses are `steps` apart along x, y and z of the block. */
typedef struct lw_request {
    int64_t steps[3];
    int64_t block[3], active[3];
    int64_t offset;   /* of the first lane, within a line */
    int64_t movement; /* the greatest power of two that divides all its other offsets */
    int64_t bytes;
    int64_t is_load, is_shared;
} lw_request;
struct lw_memo *lw_memo_create(lw_work *work);
lw_request_cost lw_cost_of_request(const lw_model *model, const lw_request *request);

/* spread.c */
lw_spread lw_spread_of(const lw_kernel *kernel);
/* How many turns the loop takes. Also sets its counter's mean. */
double lw_mean_turns(const lw_loop *loop, double *means);

/* Along which an earlier point or turn of the thread lies, as bits. */
static inline uint32_t lw_repeated_slots(const lw_code *code, lw_copy copy) {
    return (uint32_t)(copy.row > 0) << code->row_slot |
           (uint32_t)(copy.item > 0) << code->item_slot |
           (uint32_t)(copy.turn > 0) << copy.turn_slot;
}

/* operations.c: divisions and functions are serial, since branches keep them from overlapping. */
typedef struct lw_operations {
    double all, serial;
} lw_operations;
lw_operations lw_operations_of(const lw_code *code, const lw_expr *expr, lw_copy copy);
lw_tally lw_tally_warp(const lw_model *model, const lw_code *code, lw_spread spread);
lw_traffic lw_traffic_of(const lw_model *model, const lw_code *code, lw_spread spread,
                         uint32_t resident_blocks);

#endif
