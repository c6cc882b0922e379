/* From a text file's edges, in any order, to a graph with one object for each vertex. */
#ifndef LW_FORMATS_EDGES_H
#define LW_FORMATS_EDGES_H

#include "formats/text.h"
#include "runtime/graph.h"

/* So that no vertex can have more slots than an object. */
#define LW_MAX_EDGES UINT32_MAX

/* Adds an edge between two vertex indices to `edges`, for the line that `text` is on. */
lw_status lw_edges_add(lw_buffer *edges, uint32_t source, uint32_t target, const lw_text *text,
                       lw_error *error);

/* Each vertex gets its edges as slots, in the file's order. `root` counts if there is a vertex. */
lw_status lw_edges_to_graph(const lw_buffer *edges, uint32_t vertices, uint32_t root,
                            const char *path, lw_graph *graph, lw_error *error);

#endif
