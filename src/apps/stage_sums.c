/* The product's and PageRank's tasks. A long row is cut into pieces under every policy, and their sums
   are the row of a later stage, so no float is added atomically and every run gives the same bits. */
#include "apps/solver.h"
#include "runtime/buffer.h"

#include <stdlib.h>

/* A team takes some microseconds for this many, which is what a launch's end may wait for. */
#define PIECE_ENTRIES 64U
/* What a piece costs beside its entries, in entries. */
#define PIECE_COST 4U

/* The rows of a stage. Without values each is 1, and without targets each row is its own. */
typedef struct summands {
    lw_sparse rows;
    const float *values;
    uint32_t *targets;
} summands;

typedef struct pieces {
    uint64_t count;
    uint64_t *starts;
    uint32_t *targets;
    float *costs;
    summands later;
} pieces;

static void free_summands(summands *owned) {
    lw_sparse_free(&owned->rows);
    free(owned->targets);
}

static uint64_t fours_in(const pieces *cut, uint64_t piece) {
    return (cut->starts[piece + 1] - cut->starts[piece] + 3) / 4;
}

static void cut_row(uint64_t at, uint64_t end, uint32_t target, pieces *cut) {
    lw_sparse *later = &cut->later.rows;
    bool is_long = end - at > PIECE_ENTRIES;
    do {
        at = end - at > PIECE_ENTRIES ? at + PIECE_ENTRIES : end;
        cut->starts[cut->count + 1] = at;
        cut->costs[cut->count] = (float)(4 * fours_in(cut, cut->count) + PIECE_COST);
        cut->targets[cut->count++] = is_long ? LW_PARTIAL + later->columns : target;
        if (is_long) {
            later->indices[later->columns] = later->columns;
            later->columns++;
        }
    } while (at < end);
    if (is_long) {
        cut->later.targets[later->rows] = target;
        later->starts[++later->rows] = later->columns;
    }
}

static bool cut_rows(const summands *stage, pieces *cut) {
    const lw_sparse *rows = &stage->rows;
    size_t most_cuts = lw_sparse_entries(rows) / PIECE_ENTRIES;
    lw_sparse *later = &cut->later.rows;
    cut->starts = lw_new_array(rows->rows + most_cuts + 1, sizeof *cut->starts);
    cut->targets = lw_new_array(rows->rows + most_cuts, sizeof *cut->targets);
    cut->costs = lw_new_array(rows->rows + most_cuts, sizeof *cut->costs);
    cut->later.targets = lw_new_array(most_cuts, sizeof *cut->later.targets);
    later->starts = lw_new_array(most_cuts + 1, sizeof *later->starts);
    later->indices = lw_new_array(2 * most_cuts, sizeof *later->indices);
    bool has_room = cut->starts != NULL && cut->targets != NULL && cut->costs != NULL &&
                    cut->later.targets != NULL && later->starts != NULL && later->indices != NULL;
    for (uint32_t row = 0; has_room && row < rows->rows; row++) {
        cut_row(rows->starts[row], rows->starts[row + 1],
                stage->targets != NULL ? stage->targets[row] : row, cut);
    }
    return has_room;
}

/* Returns the fours in all. */
static uint64_t describe_pieces(const lw_problem *problem, const pieces *cut, const uint32_t *order,
                                lw_words *described) {
    uint64_t fours = 0;
    for (uint64_t position = 0; position < cut->count; position++) {
        uint32_t target = cut->targets[order[position]];
        uint64_t end = fours + fours_in(cut, order[position]);
        described[position] = (lw_words){{(uint32_t)fours, (uint32_t)end, target}};
        if (problem->app == LW_APP_PAGERANK && target < LW_PARTIAL) {
            memcpy(&described[position].at[LW_PIECE_SCALE], &problem->operand[target],
                   sizeof(float));
        }
        fours = end;
    }
    return fours;
}

static void copy_piece(const summands *stage, const uint64_t *ends, lw_words piece,
                       lw_words *indices, lw_floats *values) {
    uint64_t at = ends[0];
    for (uint32_t four = piece.at[LW_PIECE_FIRST]; four < piece.at[LW_PIECE_END]; four++) {
        for (int entry = 0; entry < 4; entry++, at++) {
            indices[four].at[entry] = at < ends[1] ? stage->rows.indices[at] : stage->rows.columns;
            if (values != NULL && at < ends[1]) {
                values[four].at[entry] = stage->values != NULL ? stage->values[at] : 1;
            }
        }
    }
}

/* In the plan's order, whatever the policy, so that each streams the matrix. */
static lw_status store_pieces(lw_solver *solver, const summands *stage, const pieces *cut,
                              lw_app_stage *made, lw_error *error) {
    const uint32_t *order = lw_schedule_order(made->schedule);
    bool has_values = solver->problem->app == LW_APP_SPMM;
    lw_words *described = lw_new_array(cut->count, sizeof *described);
    uint64_t fours =
        described != NULL ? describe_pieces(solver->problem, cut, order, described) : 0;
    lw_words *indices = lw_new_array(fours, sizeof *indices);
    lw_floats *values = lw_new_array(has_values * fours, sizeof *values);
    lw_status status =
        described != NULL && indices != NULL && values != NULL ? LW_OK : LW_FAIL_APP_MEMORY(error);
    if (status == LW_OK) {
#pragma omp parallel for schedule(dynamic, 1024) if (cut->count > 1024)
        for (uint64_t position = 0; position < cut->count; position++) {
            copy_piece(stage, cut->starts + order[position], described[position], indices,
                       has_values ? values : NULL);
        }
        status = lw_solver_keep(solver, described, cut->count * sizeof *described,
                                &made->pass.pieces, error);
    }
    if (status == LW_OK) {
        status =
            lw_solver_keep(solver, indices, fours * sizeof *indices, &made->pass.indices, error);
    }
    if (status == LW_OK) {
        status = lw_solver_keep(solver, values, has_values * fours * sizeof *values,
                                &made->pass.values, error);
    }
    free(described);
    free(indices);
    free(values);
    return status;
}

static lw_status add_stage(lw_solver *solver, const summands *stage,
                           const lw_schedule_options *options, pieces *cut, lw_error *error) {
    lw_app_stage *made = &solver->stages[solver->stage_count++];
    uint32_t row_bytes = solver->problem->width * (uint32_t)sizeof(float);
    if (!cut_rows(stage, cut)) {
        return LW_FAIL_APP_MEMORY(error);
    }
    lw_tasks tasks = {cut->count,          cut->starts, stage->rows.indices,
                      stage->rows.columns, row_bytes,   cut->costs};
    /* Later stages share no data. */
    tasks.starts = solver->stage_count == 1 ? tasks.starts : NULL;
    made->pass.width = solver->problem->width;
    LW_TRY(lw_schedule_create(&tasks, options, &made->schedule, NULL, error));
    LW_TRY(store_pieces(solver, stage, cut, made, error));
    return lw_solver_keep(solver, NULL, (cut->later.rows.columns + UINT64_C(1)) * row_bytes,
                          &made->pass.partials, error);
}

lw_status lw_stage_sums(lw_solver *solver, lw_schedule_options options, lw_error *error) {
    const lw_problem *problem = solver->problem;
    summands stage = {problem->app == LW_APP_SPMM ? *problem->matrix : problem->derived,
                      problem->values, NULL};
    summands owned = {0};
    lw_status status = LW_OK;
    do {
        pieces cut = {0};
        status = add_stage(solver, &stage, &options, &cut, error);
        free(cut.starts);
        free(cut.targets);
        free(cut.costs);
        free_summands(&owned);
        stage = owned = cut.later;
        /* The later stages are small, and run alike under every policy. */
        options = (lw_schedule_options){LW_POLICY_GROUPED, options.device, .lanes = options.lanes};
    } while (status == LW_OK && stage.rows.rows > 0);
    free_summands(&owned);
    return status;
}
