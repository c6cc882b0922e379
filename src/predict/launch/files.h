/* The JSON files that describe a launch and a card. */
#ifndef LW_PREDICT_LAUNCH_FILES_H
#define LW_PREDICT_LAUNCH_FILES_H

#include "cost/card.h"
#include "runtime/status.h"

#include <jansson.h>

/* Release the object whether these succeed or not. */
lw_status lw_json_object_read(const char *path, json_t **object, lw_error *error);
/* Also makes the paths in it relative to the working directory. */
lw_status lw_launch_file_read(const char *path, json_t **description, lw_error *error);
/* Makes them absolute. */
lw_status lw_anchor_paths(json_t *description, lw_error *error);

/* `name` is a part of a built-in card's name, or a file. What a file leaves out is the reference card's. */
lw_status lw_card_choose(const char *name, lw_card *card, lw_error *error);

#endif
