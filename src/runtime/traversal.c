#include "runtime/traversal.h"

#include "runtime/buffer.h"

#include <stdlib.h>

typedef struct search {
    bool *reached;
    uint32_t *queue; /* every object enters once, so it never wraps */
    size_t queued;
} search;

static void visit(search *state, const lw_ref *values, uint64_t first, uint64_t count) {
    for (uint64_t index = first; index < first + count; index++) {
        uint32_t object = lw_ref_granule(values[index]);
        if (lw_graph_names_object(values[index]) && !state->reached[object]) {
            state->reached[object] = true;
            state->queue[state->queued++] = object;
        }
    }
}

/* `first_slot` is scratch space, one for each object. */
static lw_traversal run_search(const lw_graph *graph, uint64_t *first_slot, search *state) {
    lw_traversal result = {0};
    for (size_t object = 1; object < graph->object_count; object++) {
        first_slot[object] = first_slot[object - 1] + graph->shapes[object - 1].slots;
    }
    for (uint64_t slot = 0; slot < graph->slot_count; slot++) {
        result.references += lw_graph_names_object(graph->slots[slot]);
    }
    visit(state, graph->roots, 0, graph->root_count);
    result.roots = state->queued;
    size_t level_end = state->queued;
    for (size_t next = 0; next < state->queued; next++) {
        if (next == level_end) {
            level_end = state->queued;
            result.depth++;
        }
        uint32_t object = state->queue[next];
        visit(state, graph->slots, first_slot[object], graph->shapes[object].slots);
    }
    result.reached = state->queued;
    return result;
}

lw_status lw_traverse(const lw_graph *graph, bool *reached, lw_traversal *result, lw_error *error) {
    search state = {reached, lw_new_array(graph->object_count, sizeof *state.queue), 0};
    uint64_t *first_slot = lw_new_array(graph->object_count, sizeof *first_slot);
    lw_status status = LW_OK;
    if (state.queue == NULL || first_slot == NULL) {
        status = LW_FAIL(error, LW_ERROR_MEMORY, "out of memory for the sequential traversal");
    } else {
        *result = run_search(graph, first_slot, &state);
    }
    free(state.queue);
    free(first_slot);
    return status;
}
