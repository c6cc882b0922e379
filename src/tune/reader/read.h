/* Reading a C function with libclang. docs/tune.md says which C that may be. */
#ifndef LW_TUNE_READ_H
#define LW_TUNE_READ_H

#include "tune/nest/nest.h"

typedef struct lw_source {
    const char *function;
    const char *prefix;   /* of the emitted file's own names, which no variable may hide */
    lw_texts definitions; /* NAME=VALUE: a macro, or the value of a parameter */
    lw_texts folders;     /* of headers */
} lw_source;

/* Reads `work->path`. */
lw_function *lw_read_function(lw_work *work, const lw_source *source);

#endif
