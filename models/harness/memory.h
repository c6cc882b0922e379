/* The memory that lanes share: its blocks and their names, and its contents as one number. */
#ifndef MODELS_HARNESS_MEMORY_H
#define MODELS_HARNESS_MEMORY_H

#include "harness/model.h"

#define MEMORY_BYTES ((size_t)1 << 20)
/* Contents are saved by the line, and only for lines that some step of the scenario wrote. */
#define MEMORY_LINE_BYTES ((size_t)128)

extern unsigned char memory_area[MEMORY_BYTES];

void memory_reset(void);

/* Ends the set-up. The present contents become number 0. */
void memory_freeze(void);

/* The kind of the block that holds all these bytes. Bytes in no block count as MODEL_GHOST,
   since lanes may touch neither. */
model_memory memory_kind(const void *start, size_t bytes);

/* Whether model_port_only covers any of these bytes. */
bool memory_port_only(const void *start, size_t bytes);

/* Such as "marks", for a byte in a block. */
const char *memory_label(const void *start);

/* Such as "marks[3]". Valid until the next call. */
const char *memory_name(const void *start);

/* Every write after the set-up must be announced by one of these before the next save. */
void memory_written(const void *start, size_t bytes);
void memory_ghosts_written(void);

uint32_t memory_save(void);
void memory_restore(uint32_t number);

/* Where the last save or restore has this byte, and the rest of its line. */
const unsigned char *memory_as_saved(const void *byte);
/* Up to 8 bytes from there. */
uint64_t memory_word_as_saved(const void *start, size_t bytes);

/* A word of 4 or 8 bytes, as it is now. */
static inline uint64_t memory_word(const void *word, size_t bytes) {
    return bytes == sizeof(uint32_t) ? *(const uint32_t *)word : *(const uint64_t *)word;
}

#endif
