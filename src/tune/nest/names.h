/* Identifiers that are safe in C, CUDA and OpenCL. */
#ifndef LW_TUNE_NAMES_H
#define LW_TUNE_NAMES_H

#include "tune/nest/nest.h"

/* `wanted`, or something like it, that is neither reserved nor in `taken`. */
const char *lw_free_name(lw_work *work, lw_texts taken, const char *wanted);
/* Also adds it to `taken`. */
const char *lw_take_name(lw_work *work, lw_texts *taken, const char *wanted);

/* Whether `word` is in a list that has a space before and after each. */
bool lw_is_listed(const char *list, const char *word);

#endif
