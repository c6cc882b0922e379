/* A file that holds one JSON object. A program that calls this links Jansson. */
#ifndef LW_FORMATS_JSON_FILE_H
#define LW_FORMATS_JSON_FILE_H

#include "runtime/status.h"

#include <jansson.h>

/* Release the object whether this succeeds or not. */
lw_status lw_json_object_read(const char *path, json_t **object, lw_error *error);

#endif
