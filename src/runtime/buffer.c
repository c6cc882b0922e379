#include "runtime/buffer.h"

#include <stdarg.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static bool grow(lw_buffer *buffer, size_t extra) {
    if (extra > PTRDIFF_MAX / 2 - buffer->size) {
        return false;
    }
    /* Doubling keeps a run of appends linear; one large request gets no more than it asks. */
    size_t needed = buffer->size + extra;
    size_t doubled = 2 * buffer->size + 1;
    size_t capacity = needed > doubled ? needed : doubled;
    void *data = realloc(buffer->data, capacity);
    if (data == NULL) {
        return false;
    }
    buffer->data = data;
    buffer->capacity = capacity;
    return true;
}

void *lw_buffer_extend(lw_buffer *buffer, size_t size) {
    bool fits = buffer->data != NULL && size <= buffer->capacity - buffer->size;
    if (buffer->failed || (!fits && !grow(buffer, size))) {
        buffer->failed = true;
        return NULL;
    }
    buffer->size += size;
    return (unsigned char *)buffer->data + (buffer->size - size);
}

bool lw_buffer_append(lw_buffer *buffer, const void *data, size_t size) {
    void *room = lw_buffer_extend(buffer, size);
    if (room != NULL && size > 0) {
        memcpy(room, data, size);
    }
    return room != NULL;
}

void lw_buffer_print(lw_buffer *buffer, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    size_t room = (size_t)vsnprintf(NULL, 0, format, arguments) + 1;
    va_end(arguments);
    char *text = room > 0 ? lw_buffer_extend(buffer, room) : NULL;
    if (text != NULL) {
        va_start(arguments, format);
        (void)vsnprintf(text, room, format, arguments);
        va_end(arguments);
        buffer->size--;
    }
}

void *lw_buffer_release(lw_buffer *buffer) {
    void *data = buffer->data;
    *buffer = (lw_buffer){0};
    return data;
}

void lw_buffer_free(lw_buffer *buffer) {
    free(lw_buffer_release(buffer));
}

void *lw_new_array(size_t count, size_t item_size) {
    return calloc(count > 0 ? count : 1, item_size);
}
