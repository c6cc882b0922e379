/* The search: the layouts, and for each kernel the choice, that the model finds fastest. */
#ifndef LW_TUNE_PLAN_H
#define LW_TUNE_PLAN_H

#include "tune/model/model.h"
#include "tune/search/candidates.h"

typedef struct lw_scored {
    lw_choice choice;
    lw_estimate estimate;
} lw_scored;

typedef enum lw_launch_phase {
    LW_PHASE_CONVERT_IN = 1,
    LW_PHASE_RUN = 2,
    LW_PHASE_CONVERT_OUT = 4,
} lw_launch_phase;

typedef struct lw_placement {
    const lw_kernel *kernel;
    lw_launch_phase phase;
    LW_LIST(lw_scored) candidates;
    const lw_scored *chosen;
} lw_placement;

typedef struct lw_plan {
    const lw_program *program;
    lw_layouts layouts;
    LW_LIST(lw_placement) placements; /* of the program's kernels, and then of conversions */
    double run_ns, conversion_ns;
    double ns; /* for each run, with its share of the conversions */
} lw_plan;

typedef struct lw_search {
    lw_work *work;
    const lw_program *program;
    lw_model model;
    lw_rules rules;
    lw_preset preset;
    double runs;              /* between one conversion in and one out */
    LW_LIST(lw_plan *) plans; /* one for each of the layouts that were tried */
} lw_search;

const lw_plan *lw_find_plan(lw_search *search);

/* The best plan with these layouts. It need not follow the rules about layouts. */
const lw_plan *lw_plan_for(lw_search *search, const lw_layouts *layouts);
/* Infinitely slow if the choice is impossible. */
lw_estimate lw_estimate_choice(lw_search *search, const lw_kernel *kernel,
                               const lw_layouts *layouts, const lw_choice *choice);

#endif
