/* Triangle counting's tasks. A piece of a vertex's row touches the rows of its neighbours there. */
#include "apps/solver.h"
#include "runtime/buffer.h"

#include <stdlib.h>

/* A piece ends after about this many searches, which take a team some tens of microseconds. */
#define PIECE_SEARCHES 256U

typedef struct pieces {
    lw_buffer described, starts, costs;
    uint64_t count;
} pieces;

static void cut_row(const lw_sparse *graph, uint32_t row, pieces *cut) {
    uint32_t first = (uint32_t)graph->starts[row];
    uint32_t end = (uint32_t)graph->starts[row + 1];
    uint32_t search_steps = lw_highest_bit((end - first) | 1) + 2;
    for (uint64_t at = first; at < end; cut->count++) {
        lw_words piece = {{(uint32_t)at, 0, first, end}};
        uint64_t searches = 0;
        while (at < end && searches < PIECE_SEARCHES) {
            const uint64_t *ends = graph->starts + graph->indices[at++];
            searches += ends[1] - ends[0] + LW_TRIANGLES_LANES;
        }
        piece.at[LW_PIECE_END] = (uint32_t)at;
        lw_buffer_append(&cut->described, &piece, sizeof piece);
        lw_buffer_append(&cut->starts, &at, sizeof at);
        lw_buffer_append(&cut->costs, &(float){(float)(searches * search_steps)}, sizeof(float));
    }
}

static lw_status store(lw_solver *solver, const pieces *cut, lw_words *ordered, uint32_t *starts,
                       lw_error *error) {
    const lw_sparse *graph = &solver->problem->derived;
    const uint32_t *order = lw_schedule_order(solver->stages[0].schedule);
    lw_pass *pass = &solver->stages[0].pass;
    for (uint64_t position = 0; position < cut->count; position++) {
        ordered[position] = ((const lw_words *)cut->described.data)[order[position]];
    }
    for (uint32_t row = 0; row <= graph->rows; row++) {
        starts[row] = (uint32_t)graph->starts[row];
    }
    LW_TRY(lw_solver_keep(solver, ordered, cut->count * sizeof *ordered, &pass->pieces, error));
    LW_TRY(lw_solver_keep(solver, starts, (graph->rows + UINT64_C(1)) * sizeof *starts,
                          &pass->starts, error));
    LW_TRY(lw_solver_keep(solver, graph->indices, lw_sparse_entries(graph) * sizeof(uint32_t),
                          &pass->neighbours, error));
    return lw_solver_keep(solver, NULL, cut->count * sizeof(uint32_t), &pass->counts, error);
}

lw_status lw_stage_triangles(lw_solver *solver, lw_schedule_options options, lw_error *error) {
    const lw_sparse *graph = &solver->problem->derived;
    pieces cut = {0};
    lw_buffer_append(&cut.starts, &(uint64_t){0}, sizeof(uint64_t));
    for (uint32_t row = 0; row < graph->rows; row++) {
        cut_row(graph, row, &cut);
    }
    lw_words *ordered = lw_new_array(cut.count, sizeof *ordered);
    uint32_t *starts = lw_new_array((size_t)graph->rows + 1, sizeof *starts);
    /* A mean row, and its start. */
    uint64_t row_bytes = (lw_sparse_entries(graph) / (graph->rows + 1) + 2) * sizeof(uint32_t);
    lw_tasks tasks = {cut.count,   cut.starts.data,     graph->indices,
                      graph->rows, (uint32_t)row_bytes, cut.costs.data};
    bool has_room = !cut.described.failed && !cut.starts.failed && !cut.costs.failed &&
                    ordered != NULL && starts != NULL;
    solver->stage_count = 1;
    lw_status status =
        has_room ? lw_schedule_create(&tasks, &options, &solver->stages[0].schedule, NULL, error)
                 : LW_FAIL_APP_MEMORY(error);
    if (status == LW_OK) {
        status = store(solver, &cut, ordered, starts, error);
    }
    lw_buffer_free(&cut.described);
    lw_buffer_free(&cut.starts);
    lw_buffer_free(&cut.costs);
    free(ordered);
    free(starts);
    return status;
}
