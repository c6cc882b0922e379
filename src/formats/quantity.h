/* Counts and sizes as people type them. `option` names the text in a message. */
#ifndef LW_FORMATS_QUANTITY_H
#define LW_FORMATS_QUANTITY_H

#include "runtime/status.h"

#include <stdint.h>

/* A whole number, in decimal or after 0x in hexadecimal. */
lw_status lw_parse_count(const char *option, const char *text, uint64_t *number, lw_error *error);

/* A whole number of bytes, or with K, M or G of KiB, MiB or GiB. */
lw_status lw_parse_bytes(const char *option, const char *text, uint64_t *bytes, lw_error *error);

#endif
