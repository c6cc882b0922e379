/* What the parts of lowering share. */
#ifndef LW_TUNE_LOWERING_H
#define LW_TUNE_LOWERING_H

#include "tune/lower/code.h"

typedef struct lw_lowering {
    lw_work *work;
    lw_code *code;
    /* Each slot's value is its start plus a multiple of its step. */
    int64_t starts[LW_SLOTS], steps[LW_SLOTS];
    bool is_masked, is_at_edge;
} lw_lowering;

/* The points that code is made for: so many rows, items and turns, from `first`. */
typedef struct lw_copies {
    lw_copy first;
    int64_t rows, items, turns;
} lw_copies;

/* geometry.c */
void lw_cut_axes(lw_lowering *job);
void lw_find_guards(lw_lowering *job);
/* The bound at whichever point of a block suits it best. */
lw_affine lw_bound_for_block(const lw_code *code, lw_affine bound);
bool lw_is_aligned(const lw_lowering *job, const lw_affine *address, int64_t extra, int64_t bytes);
/* Whether an integer division could see the values of a point outside the domain. */
bool lw_divides(lw_body body);

/* tiles.c */
void lw_locate_refs(lw_lowering *job);

/* runs.c: lowers the assignments at the start of `body`, or some of them, and returns how many. */
uint32_t lw_lower_run(lw_lowering *job, lw_body body, lw_copies copies, lw_steps *steps);
uint32_t lw_run_length(const lw_code *code, lw_body body);
/* Whether several turns of a loop with this body are one run too. */
bool lw_runs_on(const lw_code *code, lw_body body);

lw_step *lw_add_step(lw_work *work, lw_steps *steps, lw_step fields);

#endif
