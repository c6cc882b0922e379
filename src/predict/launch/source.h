/* From the user's file to a kernel's PTX. */
#ifndef LW_PREDICT_SOURCE_H
#define LW_PREDICT_SOURCE_H

#include "predict/ptx/module.h"
#include "runtime/process.h"

/* Fill in the first three. */
typedef struct lw_source_file {
    const char *path;
    const char *kernel_name;  /* NULL if the file has only one */
    const char *const *flags; /* for nvcc, up to a NULL */
    lw_path scratch;
    char ptx_name[PATH_MAX];
    lw_ptx_module module;
    const lw_ptx_function *kernel;
} lw_source_file;

/* On failure, `details` may get lines to show after the message. Free the source in any case. */
lw_status lw_source_load(lw_source_file *source, lw_buffer *details, lw_error *error);
void lw_source_free(lw_source_file *source);

#endif
