/* A growing array of bytes. */
#ifndef LW_RUNTIME_BUFFER_H
#define LW_RUNTIME_BUFFER_H

#include <stdbool.h>
#include <stddef.h>

/* Zero is the empty buffer. `data` comes from malloc, so it may hold an array of any one type. */
typedef struct lw_buffer {
    void *data;
    size_t size;
    size_t capacity;
    bool failed; /* memory ran out; it stays set, so one check serves a run of appends */
} lw_buffer;

/* Adds `size` bytes, for the caller to fill, and returns them; NULL if the buffer has failed. */
void *lw_buffer_extend(lw_buffer *buffer, size_t size);

/* Returns false if the buffer has failed. */
bool lw_buffer_append(lw_buffer *buffer, const void *data, size_t size);

/* Appends text. A zero follows it, which `size` does not count. */
__attribute__((format(printf, 2, 3))) void lw_buffer_print(lw_buffer *buffer, const char *format,
                                                           ...);

/* Hands the bytes over, for free(), and leaves the buffer empty. */
void *lw_buffer_release(lw_buffer *buffer);

void lw_buffer_free(lw_buffer *buffer);

/* A zeroed array for free(). Unlike calloc's, a NULL result means failure even for no items. */
void *lw_new_array(size_t count, size_t item_size);

#endif
