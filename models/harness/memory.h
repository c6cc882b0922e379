/* The memory that lanes share: its blocks and their names, and its contents as one number. */
#ifndef MODELS_HARNESS_MEMORY_H
#define MODELS_HARNESS_MEMORY_H

#include "harness/model.h"

#define MEMORY_BYTES ((size_t)1 << 20)

extern unsigned char memory_area[MEMORY_BYTES];

void memory_reset(void);

/* Ends the set-up. The present contents become number 0. */
void memory_freeze(void);

/* The kind of the block that holds all these bytes. Bytes in no block count as MODEL_GHOST,
   since lanes may touch neither. */
model_memory memory_kind(const void *start, size_t bytes);

/* Whether model_port_only covers any of these bytes. */
bool memory_port_only(const void *start, size_t bytes);

/* Such as "marks[3]". Valid until the next call. */
const char *memory_name(const void *start);

/* Every write after the set-up must be announced by one of these before the next save. */
void memory_written(const void *start, size_t bytes);
void memory_ghosts_written(void);

uint32_t memory_save(void);
void memory_restore(uint32_t number);

#endif
