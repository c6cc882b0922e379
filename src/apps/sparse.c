#include "apps/sparse.h"

#include "runtime/buffer.h"

#include <stdlib.h>

/* Below this many entries, starting threads takes longer than a pass over them. */
#define PARALLEL_ENTRIES 65536U

static int by_index(const void *one, const void *other) {
    uint32_t left = *(const uint32_t *)one;
    uint32_t right = *(const uint32_t *)other;
    return (left > right) - (left < right);
}

static void drop_repeats(lw_sparse *matrix) {
    uint64_t kept = 0;
    for (uint32_t row = 0; row < matrix->rows; row++) {
        uint64_t first = kept;
        for (uint64_t at = matrix->starts[row]; at < matrix->starts[row + 1]; at++) {
            if (kept == first || matrix->indices[kept - 1] != matrix->indices[at]) {
                matrix->indices[kept++] = matrix->indices[at];
            }
        }
        matrix->starts[row] = first;
    }
    matrix->starts[matrix->rows] = kept;
}

lw_status lw_sparse_build(const lw_entry *entries, uint64_t count, lw_sparse *result,
                          lw_error *error) {
    uint32_t rows = result->rows;
    uint64_t *starts = result->starts = lw_new_array((size_t)rows + 1, sizeof *starts);
    uint32_t *indices = result->indices = lw_new_array(count, sizeof *indices);
    if (starts == NULL || indices == NULL) {
        return LW_FAIL_APP_MEMORY(error);
    }
#pragma omp parallel if (count >= PARALLEL_ENTRIES)
    {
#pragma omp for
        for (uint64_t at = 0; at < count; at++) {
            if (entries[at].row < rows) {
                lw_fetch_add64_relaxed_device(starts + entries[at].row, 1);
            }
        }
#pragma omp single
        for (uint32_t row = 0; row < rows; row++) {
            starts[row + 1] += starts[row];
        }
#pragma omp for
        for (uint64_t at = 0; at < count; at++) {
            if (entries[at].row < rows) {
                indices[lw_fetch_add64_relaxed_device(starts + entries[at].row, UINT64_MAX) - 1] =
                    entries[at].column;
            }
        }
#pragma omp for schedule(dynamic, 1024)
        for (uint32_t row = 0; row < rows; row++) {
            qsort(indices + starts[row], starts[row + 1] - starts[row], sizeof *indices, by_index);
        }
    }
    drop_repeats(result);
    return LW_OK;
}

lw_status lw_sparse_of_graph(const lw_graph *graph, lw_sparse *result, lw_error *error) {
    lw_entry *entries = lw_new_array(graph->slot_count, sizeof *entries);
    if (entries == NULL) {
        return LW_FAIL_APP_MEMORY(error);
    }
    uint64_t at = 0;
    for (uint32_t object = 0; object < graph->object_count; object++) {
        for (uint64_t end = at + graph->shapes[object].slots; at < end; at++) {
            entries[at] = lw_graph_names_object(graph->slots[at])
                              ? (lw_entry){object, lw_ref_granule(graph->slots[at])}
                              : (lw_entry){UINT32_MAX, 0};
        }
    }
    lw_status status = lw_sparse_build(entries, at, result, error);
    free(entries);
    return status;
}

lw_status lw_sparse_map(const lw_sparse *matrix, lw_entry_map *map, const void *context,
                        lw_sparse *result, lw_error *error) {
    uint64_t count = lw_sparse_entries(matrix);
    lw_entry *entries = lw_new_array(count, sizeof *entries);
    if (entries == NULL) {
        return LW_FAIL_APP_MEMORY(error);
    }
#pragma omp parallel for schedule(dynamic, 1024) if (count >= PARALLEL_ENTRIES)
    for (uint32_t row = 0; row < matrix->rows; row++) {
        for (uint64_t at = matrix->starts[row]; at < matrix->starts[row + 1]; at++) {
            entries[at] = map((lw_entry){row, matrix->indices[at]}, context);
        }
    }
    lw_status status = lw_sparse_build(entries, count, result, error);
    free(entries);
    return status;
}

/* Any strict order of the vertices will do, so an edge that goes both ways may count twice here. */
static lw_entry upwards(lw_entry entry, const void *context) {
    const uint32_t *degrees = context;
    uint64_t from = (uint64_t)degrees[entry.row] << 32 | entry.row;
    uint64_t to = (uint64_t)degrees[entry.column] << 32 | entry.column;
    return from < to ? entry : (lw_entry){from > to ? entry.column : UINT32_MAX, entry.row};
}

lw_status lw_sparse_orient(const lw_sparse *matrix, lw_sparse *result, lw_error *error) {
    uint32_t *degrees = lw_new_array(matrix->rows, sizeof *degrees);
    if (degrees == NULL) {
        return LW_FAIL_APP_MEMORY(error);
    }
    for (uint32_t row = 0; row < matrix->rows; row++) {
        for (uint64_t at = matrix->starts[row]; at < matrix->starts[row + 1]; at++) {
            degrees[row]++;
            degrees[matrix->indices[at]]++;
        }
    }
    lw_status status = lw_sparse_map(matrix, upwards, degrees, result, error);
    free(degrees);
    return status;
}

void lw_sparse_free(lw_sparse *matrix) {
    free(matrix->starts);
    free(matrix->indices);
    *matrix = (lw_sparse){0};
}
