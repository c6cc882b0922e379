/* The JSON file that describes a launch. */
#ifndef LW_PREDICT_LAUNCH_FILES_H
#define LW_PREDICT_LAUNCH_FILES_H

#include "runtime/status.h"

#include <jansson.h>

/* Makes the paths in it relative to the working directory. Release the object even on failure. */
lw_status lw_launch_file_read(const char *path, json_t **description, lw_error *error);
/* Makes them absolute. */
lw_status lw_anchor_paths(json_t *description, lw_error *error);

#endif
