/* The pattern of a sparse matrix, or a graph, by rows. */
#ifndef LW_APPS_SPARSE_H
#define LW_APPS_SPARSE_H

#include "runtime/graph.h"
#include "runtime/status.h"

#ifdef __cplusplus
extern "C" {
#endif

#define LW_FAIL_APP_MEMORY(error)                                                                  \
    ((lw_status)LW_FAIL(error, LW_ERROR_MEMORY, "out of memory for the matrix"))

/* Each row's indices rise, and none repeats. */
typedef struct lw_sparse {
    uint32_t rows, columns;
    uint64_t *starts;
    uint32_t *indices;
} lw_sparse;

/* One whose row is not below the matrix's rows is left out. */
typedef struct lw_entry {
    uint32_t row, column;
} lw_entry;

static inline uint64_t lw_sparse_entries(const lw_sparse *matrix) {
    return matrix->starts[matrix->rows];
}

/* The caller sets the sizes of each `result`, and frees it, on failure too. */
lw_status lw_sparse_build(const lw_entry *entries, uint64_t count, lw_sparse *result,
                          lw_error *error);
/* An entry for each reference. */
lw_status lw_sparse_of_graph(const lw_graph *graph, lw_sparse *result, lw_error *error);

typedef lw_entry lw_entry_map(lw_entry entry, const void *context);
lw_status lw_sparse_map(const lw_sparse *matrix, lw_entry_map *map, const void *context,
                        lw_sparse *result, lw_error *error);

/* The simple undirected graph, with each edge in the row of its end of lower degree. Every triangle
   then has one corner whose row holds the other two, and a hub has a short row. */
lw_status lw_sparse_orient(const lw_sparse *matrix, lw_sparse *result, lw_error *error);

void lw_sparse_free(lw_sparse *matrix);

#ifdef __cplusplus
}
#endif
#endif
