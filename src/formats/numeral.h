/* Numbers as text files spell them. Unlike strtod, this ignores the locale and never rounds. */
#ifndef LW_FORMATS_NUMERAL_H
#define LW_FORMATS_NUMERAL_H

#include "runtime/input.h"

/* Where the number that starts at `at` ends, or `at` if none does. A comma is no part of it. */
size_t lw_numeral_end(lw_span line, size_t at);

/* Whether the field is a real number in any usual spelling, a decimal comma included. */
bool lw_is_numeral(lw_span field);

/* Reads a whole number. Returns NULL, or else what is wrong with the field, as a predicate. */
const char *lw_numeral_integer(lw_span field, uint64_t *number);

/* Compares without regard to case. */
bool lw_is_word(lw_span field, const char *word);

#endif
