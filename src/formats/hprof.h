/* JVM heap dumps: sizes and references are kept, contents are not. */
#ifndef LW_FORMATS_HPROF_H
#define LW_FORMATS_HPROF_H

#include "formats/graph_file.h"

/* Whether the input goes on with a dump, or with the stump of one. Consumes nothing. */
lw_status lw_hprof_detect(lw_input *input, bool *found, lw_error *error);

/* The caller frees the file, after a failure too. */
lw_status lw_hprof_read(lw_input *input, lw_graph_file *file, lw_error *error);

#endif
