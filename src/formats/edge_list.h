/* Edge lists: a source id and a target id on each line. */
#ifndef LW_FORMATS_EDGE_LIST_H
#define LW_FORMATS_EDGE_LIST_H

#include "formats/graph_file.h"
#include "formats/text.h"

typedef struct lw_edge_columns {
    size_t source;
    size_t target;
} lw_edge_columns;

#define LW_FIRST_TWO_COLUMNS ((lw_edge_columns){0, 1})

/* The columns that the current line, taken as a header row, gives to sources and targets. */
lw_edge_columns lw_edge_columns_named(const lw_text *text);

/* `text` is on the first edge. The caller frees the file, after a failure too. */
lw_status lw_edge_list_read(lw_text *text, lw_edge_columns columns, lw_graph_file *file,
                            lw_error *error);

#endif
