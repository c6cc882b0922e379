/* Writing a file so that it appears whole or not at all. */
#ifndef LW_RUNTIME_OUTPUT_H
#define LW_RUNTIME_OUTPUT_H

#include "runtime/status.h"

#include <stddef.h>
#include <stdio.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Writes the whole content. It need not check its writes: the stream remembers a failure. */
typedef lw_status lw_file_writer(FILE *file, const void *context, lw_error *error);

/* Has `writer` fill a temporary file, which then takes the place of `path`. A file that was there
   passes on its permissions, and a symbolic link to one is followed. */
lw_status lw_write_file(const char *path, lw_file_writer *writer, const void *context,
                        lw_error *error);
lw_status lw_write_text(const char *path, const char *text, lw_error *error);

#ifdef __cplusplus
}
#endif
#endif
