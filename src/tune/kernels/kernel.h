/* A function as kernels, and the loops that the host runs around them. */
#ifndef LW_TUNE_KERNEL_H
#define LW_TUNE_KERNEL_H

#include "tune/analysis/analysis.h"
#include "tune/analysis/reductions.h"

/* Parallel loops, each point of which is independent. Fused nests give an axis a loop each. */
typedef struct lw_axis {
    const char *name;
    LW_LIST(const lw_loop *) loops;
    lw_interval range;
} lw_axis;

typedef struct lw_reduction {
    const lw_node *loop;
    const lw_column *scalar;
    lw_fold fold;
} lw_reduction;

/* Its slots are the host's loops, then its axes from the outermost, then the loops of its body. */
typedef struct lw_kernel {
    const lw_function *function;
    uint32_t line;
    uint32_t host_depth;
    const lw_loop *host_loops[LW_MOST_DEPTH];
    double launches;
    uint32_t axis_count;
    lw_axis axes[LW_MOST_DEPTH];
    lw_bounds domain; /* of the axes */
    lw_body body;     /* for one point */
    lw_uses uses;
    LW_LIST(lw_column *) privates; /* the scalars that each point has its own of */
    lw_texts names;
    /* Several threads, its lanes, may share each loop at the top of the body. */
    bool can_spread;
    LW_LIST(lw_reduction) reductions;
    /* A conversion copies this array between the caller's layout and the kernels'. */
    const lw_array *converted;
} lw_kernel;

/* A launch, or else a loop of the host. */
typedef struct lw_stage {
    uint32_t kernel;
    const lw_loop *loop;
    struct lw_stages *body;
} lw_stage;
typedef struct lw_stages {
    lw_stage *items;
    uint32_t count;
} lw_stages;

typedef struct lw_program {
    const lw_analysis *analysis;
    LW_LIST(lw_kernel *) kernels;
    lw_stages stages;
} lw_program;

/* Refuses a nest that has no parallel loop. With `keeps_order`, no reduction is spread. */
lw_program lw_partition(lw_work *work, const lw_analysis *analysis, bool keeps_order);

/* The kernel that copies an array from the caller's layout, or back to it. */
lw_kernel *lw_conversion(lw_work *work, lw_function *function, lw_array *array, bool is_inward);

static inline uint32_t lw_axis_slot(const lw_kernel *kernel, uint32_t axis) {
    return kernel->host_depth + axis;
}

static inline uint32_t lw_inner_slot(const lw_kernel *kernel) {
    return kernel->host_depth + kernel->axis_count;
}

static inline bool lw_is_private(const lw_kernel *kernel, const lw_column *column) {
    return column->array->scope_depth > kernel->host_depth;
}

/* Fills in the slots of the host's loops and of the axes. */
void lw_kernel_box(const lw_kernel *kernel, lw_interval *box);
bool lw_kernel_touches(const lw_kernel *kernel, const lw_array *array, bool only_writes);

/* The stages that make a kernel, of which `axes` and the host's loops are filled in. */
typedef struct lw_members {
    bool has[LW_MOST_STATEMENTS];
} lw_members; /* units, by their numbers */
void lw_extract_body(lw_work *work, const lw_analysis *analysis, const lw_members *members,
                     lw_kernel *kernel);
void lw_promote_elements(lw_work *work, lw_kernel *kernel);
void lw_unroll_short_loops(lw_work *work, lw_kernel *kernel);
void lw_list_uses(lw_work *work, lw_kernel *kernel);
void lw_judge_spreading(lw_work *work, const lw_analysis *analysis, const lw_members *members,
                        bool keeps_order, lw_kernel *kernel);

/* Where lanes share the loops, one of them runs what stores outside those loops. */
bool lw_is_leaders(const lw_kernel *kernel, uint32_t member);

#endif
