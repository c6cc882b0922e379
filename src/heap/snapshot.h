/* .lwheap files to and from graphs. docs/snapshots.md gives the format. */
#ifndef LW_HEAP_SNAPSHOT_H
#define LW_HEAP_SNAPSHOT_H

#include "runtime/graph.h"
#include "runtime/input.h"

#ifdef __cplusplus
extern "C" {
#endif

/* Checks the whole file, so the graph is fit for lw_heap_import. On failure it is left zeroed. */
lw_status lw_snapshot_read(lw_input *input, lw_graph *graph, lw_error *error);
lw_status lw_snapshot_read_path(const char *path, lw_graph *graph, lw_error *error);

lw_status lw_snapshot_write(const char *path, const lw_graph *graph, lw_error *error);

#ifdef __cplusplus
}
#endif
#endif
