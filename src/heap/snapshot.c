/* The public calls that save and load heaps. */
#include "heap/snapshot.h"

#include "heap/transfer.h"

#include <stdlib.h>

lw_status lw_heap_save(lw_heap *heap, const char *path, lw_stream stream, lw_error *error) {
    if (heap == NULL || path == NULL) {
        return LW_FAIL(error, LW_ERROR_ARGUMENT, "lw_heap_save: heap and path must not be NULL");
    }
    lw_graph graph = {0};
    lw_status status = lw_heap_export(heap, &graph, stream, error);
    if (status == LW_OK) {
        status = lw_snapshot_write(path, &graph, error);
    }
    lw_graph_free(&graph);
    return status;
}

lw_status lw_heap_load(lw_heap *heap, const char *path, lw_ref **roots, size_t *root_count,
                       lw_stream stream, lw_error *error) {
    if (heap == NULL || path == NULL || roots == NULL || root_count == NULL) {
        return LW_FAIL(error, LW_ERROR_ARGUMENT,
                       "lw_heap_load: heap, path, roots and root_count must not be NULL");
    }
    *roots = NULL;
    *root_count = 0;
    lw_graph graph;
    LW_TRY(lw_snapshot_read_path(path, &graph, error));
    lw_ref *objects = lw_new_array(graph.object_count, sizeof *objects);
    lw_ref *loaded = lw_new_array(graph.root_count, sizeof *loaded);
    lw_status status = LW_OK;
    if (objects == NULL || loaded == NULL) {
        status = LW_FAIL_FILE_MEMORY(error, path);
    } else {
        status = lw_heap_import(heap, &graph, objects, loaded, stream, error);
        status = lw_name_file(path, status, error);
    }
    if (status == LW_OK) {
        *roots = loaded;
        *root_count = graph.root_count;
        loaded = NULL;
    }
    free(loaded);
    free(objects);
    lw_graph_free(&graph);
    return status;
}

lw_status lw_snapshot_heap_bytes(const char *path, uint64_t *bytes, lw_error *error) {
    if (path == NULL || bytes == NULL) {
        return LW_FAIL(error, LW_ERROR_ARGUMENT,
                       "lw_snapshot_heap_bytes: path and bytes must not be NULL");
    }
    lw_graph graph;
    LW_TRY(lw_snapshot_read_path(path, &graph, error));
    lw_status status = lw_name_file(path, lw_graph_heap_bytes(&graph, bytes, error), error);
    lw_graph_free(&graph);
    return status;
}
