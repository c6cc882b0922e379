/* Other people's files as object graphs. docs/collect.md says how each format is read. */
#ifndef LW_FORMATS_GRAPH_FILE_H
#define LW_FORMATS_GRAPH_FILE_H

#include "formats/id_table.h"
#include "runtime/graph.h"
#include "runtime/input.h"

#ifdef __cplusplus
extern "C" {
#endif

/* Zero is the empty file. */
typedef struct lw_graph_file {
    const char *format;   /* "hprof", "matrix-market" or "edge-list" */
    lw_graph graph;       /* with the format's default roots */
    lw_id_table ids;      /* empty if an object's id is its position, from 1 */
    bool hex_ids;         /* people write this format's ids in hexadecimal */
    uint32_t title_lines; /* lines above a text file's data that were passed over as titles */
    /* A matrix that is not square has an object for each row or column of its longer side. */
    uint32_t missing_rows, missing_columns;
} lw_graph_file;

/* Tells the format from the content. On failure the file is left empty. */
lw_status lw_graph_file_read(lw_input *input, lw_graph_file *file, lw_error *error);
/* The same, but a matrix need not be square. */
lw_status lw_matrix_file_read(lw_input *input, lw_graph_file *file, lw_error *error);

/* The index of the object with this id, or LW_NO_INDEX. */
uint32_t lw_graph_file_find(const lw_graph_file *file, uint64_t id);
uint64_t lw_graph_file_id(const lw_graph_file *file, size_t index);

void lw_graph_file_free(lw_graph_file *file);

#ifdef __cplusplus
}
#endif
#endif
