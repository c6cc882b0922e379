/* A kernel under one choice, down to each load and store. The model times this, and the emitters
   print it, so what is predicted is what is written. */
#ifndef LW_TUNE_CODE_H
#define LW_TUNE_CODE_H

#include "tune/kernels/kernel.h"
#include "tune/lower/choice.h"

/* How an axis is cut into blocks, threads and a thread's own points. */
typedef struct lw_cut {
    uint32_t dimension; /* of the block, or 3 */
    int64_t origin;
    int64_t copies, threads, blocks;
} lw_cut;

static inline int64_t lw_cut_span(const lw_cut *cut) {
    return cut->copies * cut->threads;
}

/* One of a thread's points, at one of the turns that a loop takes together. At the domain's edge, a
   loop goes through the points instead. */
typedef struct lw_copy {
    int64_t row, item, turn;
    uint32_t turn_slot;
} lw_copy;

/* A box of one column, in shared memory. */
typedef struct lw_tile {
    const lw_column *column;
    const lw_node *loop; /* that refills it, or NULL */
    lw_affine base[LW_MOST_RANK];
    int64_t sizes[LW_MOST_RANK];
    uint32_t order[LW_MOST_RANK]; /* the dimensions, from the slowest */
    int64_t strides[LW_MOST_RANK];
    int64_t pitch, elements;
    /* For filling it, in the slots of a cell: */
    lw_affine from, to; /* addresses */
    lw_bounds inside;   /* the array */
    uint32_t load_width, store_width;
    int64_t pieces;
} lw_tile;

typedef struct lw_location {
    lw_memory memory;
    const lw_tile *tile;
    lw_affine address; /* in bytes, if the reference is affine */
    uint32_t family;   /* the same for addresses that are a constant apart */
} lw_location;

/* A place in memory that a run of assignments keeps in a register. */
typedef struct lw_element {
    const lw_ref *ref;
    lw_copy copy;
    uint32_t family;
    int64_t offset;
    bool is_loaded, is_stored;
    const char *name; /* for the emitter */
} lw_element;

typedef struct lw_run {
    LW_LIST(lw_element *) elements;
    bool is_plain; /* one point and no vector, so that it reads best as the source does */
} lw_run;

typedef enum lw_step_kind {
    LW_STEP_LOOP,   /* `otherwise` takes the turns that a loop of vectors leaves over */
    LW_STEP_BRANCH, /* on the node's condition */
    LW_STEP_GUARD,  /* on `bounds` */
    LW_STEP_EXIT,   /* unless `bounds` hold */
    LW_STEP_EDGE,   /* for each of the thread's points for which `bounds` hold */
    LW_STEP_LOAD,
    LW_STEP_ASSIGN,
    LW_STEP_STORE,
    LW_STEP_FILL,
    LW_STEP_BARRIER,
    LW_STEP_DIVIDE, /* a reduction among the lanes */
    LW_STEP_COMBINE,
} lw_step_kind;

typedef struct lw_steps {
    struct lw_step **items;
    uint32_t count;
} lw_steps;

typedef struct lw_step {
    lw_step_kind kind;
    lw_steps body, otherwise;
    lw_copy copy;
    const lw_node *node;
    lw_bounds bounds;
    const lw_loop *loop;
    int64_t stride;     /* of its counter */
    int64_t lane_turns; /* that each lane takes in a row, or 0 if each takes all */
    uint32_t unroll;    /* 0 leaves it to the compiler */
    lw_run *run;
    lw_element *elements[4];
    uint32_t width;
    bool is_masked; /* a store of points that may lie outside the domain along x */
    const lw_tile *tile;
    const lw_reduction *reduction;
} lw_step;

typedef struct lw_code {
    const lw_kernel *kernel;
    const lw_layouts *layouts;
    lw_choice choice;
    const char *flaw; /* why this choice is impossible; then the rest is not filled in */

    lw_cut cuts[LW_MOST_DEPTH];
    uint32_t grid_order[LW_MOST_DEPTH]; /* the axes, from the one whose blocks start first */
    int64_t threads, blocks;
    int64_t lanes, lane_stride; /* the latter in threads */
    uint32_t row_slot, item_slot;
    int64_t items; /* a thread's points along x; `points` of lanes are turns of a loop instead */
    lw_interval box[LW_SLOTS]; /* over the whole grid */

    /* The domain's bounds, as far as the grid can break them: */
    lw_bounds each;  /* for a point */
    lw_bounds some;  /* for any of a thread's */
    lw_bounds whole; /* for all of those, given `some` */
    lw_bounds block; /* for any of a block's */
    lw_bounds mask;  /* for a point, of what `whole` leaves to the stores */

    LW_LIST(lw_tile *) tiles;
    lw_location *locations; /* by references' numbers */
    int64_t shared_bytes;
    bool is_divided; /* by barriers, so that no thread may leave early */
    bool has_vectors, has_turns;
    lw_steps steps;
} lw_code;

lw_code *lw_lower(lw_work *work, const lw_kernel *kernel, const lw_layouts *layouts,
                  const lw_choice *choice);

static inline int64_t lw_copy_shift(const lw_code *code, const lw_affine *affine, lw_copy copy) {
    return copy.row * affine->of[code->row_slot] + copy.item * affine->of[code->item_slot] +
           copy.turn * affine->of[copy.turn_slot];
}

/* NULL for a reference that is accessed where it stands. */
lw_element *lw_element_for(const lw_code *code, const lw_run *run, const lw_ref *ref, lw_copy copy);

/* The uses of an assignment, or of a branch's condition. */
lw_uses lw_uses_in(const lw_kernel *kernel, const lw_node *statement);

/* Whether lanes combine their reductions by shuffles, where the language has those. */
static inline bool lw_can_shuffle(const lw_code *code) {
    return code->lane_stride == 1 && code->threads % 32 == 0;
}

#endif
