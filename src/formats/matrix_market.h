/* Matrix Market files: each entry is a reference from its row to its column. */
#ifndef LW_FORMATS_MATRIX_MARKET_H
#define LW_FORMATS_MATRIX_MARKET_H

#include "formats/graph_file.h"
#include "formats/text.h"

/* Whether the current line is the format's banner. */
bool lw_matrix_market_detect(const lw_text *text);

/* `text` is on the banner. The caller frees the file, after a failure too. */
lw_status lw_matrix_market_read(lw_text *text, bool only_square, lw_graph_file *file,
                                lw_error *error);

#endif
