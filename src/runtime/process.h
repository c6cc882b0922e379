/* Running another program, with a folder of its own for what passes between. */
#ifndef LW_RUNTIME_PROCESS_H
#define LW_RUNTIME_PROCESS_H

#include "runtime/status.h"

#include <limits.h>

typedef struct lw_path {
    char text[PATH_MAX];
} lw_path;

/* Makes the folder, unless `folder` already names one. Zero names none. */
lw_status lw_scratch_open(lw_path *folder, lw_error *error);
lw_path lw_scratch_file(const lw_path *folder, const char *name);
/* With the files in it. */
void lw_scratch_remove(lw_path *folder);

/* Finds the program on the PATH, and sends both its outputs to `log`. `exit_status` is
   LW_PROGRAM_MISSING if there is none, and 128 plus the signal if one ended it. */
#define LW_PROGRAM_MISSING (-1)
lw_status lw_run_program(const char *const *arguments, const char *log, int *exit_status,
                         lw_error *error);

#endif
