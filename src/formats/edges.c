#include "formats/edges.h"

#include <stdlib.h>

typedef struct edge {
    uint32_t source;
    uint32_t target;
} edge;

lw_status lw_edges_add(lw_buffer *edges, uint32_t source, uint32_t target, const lw_text *text,
                       lw_error *error) {
    if (edges->size / sizeof(edge) == LW_MAX_EDGES) {
        return LW_FAIL_AT_LINE(error, text, "more than the limit of %u references", LW_MAX_EDGES);
    }
    edge added = {source, target};
    if (!lw_buffer_append(edges, &added, sizeof added)) {
        return LW_FAIL_FILE_MEMORY(error, text->input->path);
    }
    return LW_OK;
}

/* A counting sort by source. `next_slot` is scratch space, one for each vertex. */
static void fill_slots(const edge *edges, uint32_t *next_slot, lw_graph *graph) {
    for (size_t index = 0; index < graph->slot_count; index++) {
        graph->shapes[edges[index].source].slots++;
    }
    for (size_t vertex = 1; vertex < graph->object_count; vertex++) {
        next_slot[vertex] = next_slot[vertex - 1] + graph->shapes[vertex - 1].slots;
    }
    for (size_t index = 0; index < graph->slot_count; index++) {
        graph->slots[next_slot[edges[index].source]++] = lw_granule_ref(edges[index].target);
    }
}

lw_status lw_edges_to_graph(const lw_buffer *edges, uint32_t vertices, uint32_t root,
                            const char *path, lw_graph *graph, lw_error *error) {
    size_t edge_count = edges->size / sizeof(edge);
    *graph = (lw_graph){
        .object_count = vertices,
        .shapes = lw_new_array(vertices, sizeof *graph->shapes),
        .slot_count = edge_count,
        .slots = lw_new_array(edge_count, sizeof *graph->slots),
        .root_count = vertices > 0,
        .roots = lw_new_array(1, sizeof *graph->roots),
    };
    uint32_t *next_slot = lw_new_array(vertices, sizeof *next_slot);
    lw_status status = LW_OK;
    if (graph->shapes == NULL || graph->slots == NULL || graph->roots == NULL ||
        next_slot == NULL) {
        status = LW_FAIL_FILE_MEMORY(error, path);
    } else {
        graph->roots[0] = lw_granule_ref(root);
        fill_slots(edges->data, next_slot, graph);
    }
    free(next_slot);
    return status;
}
