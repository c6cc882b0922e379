/* Numbers byte strings. Two get the same number only if all their bytes are equal. */
#ifndef MODELS_HARNESS_INTERN_H
#define MODELS_HARNESS_INTERN_H

#include <stddef.h>
#include <stdint.h>

/* Forgets every string. */
void intern_reset(void);

/* The empty string is number 0. */
uint32_t intern(const void *bytes, size_t size);

/* Aligned to 8 bytes, and valid until the next reset. */
const void *intern_bytes(uint32_t number);
size_t intern_size(uint32_t number);

#endif
