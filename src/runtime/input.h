/* Reading a file once, from front to back, whether it is plain or gzipped. Pipes work too.
   Offsets count the bytes after decompression. */
#ifndef LW_RUNTIME_INPUT_H
#define LW_RUNTIME_INPUT_H

#include "runtime/buffer.h"
#include "runtime/status.h"

#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

/* The most that can be looked at in one piece. It stays in the second-level cache. */
#define LW_INPUT_WINDOW ((size_t)256 * 1024)

typedef struct lw_span {
    const unsigned char *data;
    size_t size;
} lw_span;

typedef struct lw_input {
    const char *path; /* the caller's, for messages */
    uint64_t offset;  /* of the next byte */
    struct gzFile_s *file;
    unsigned char *window;
    lw_span ahead; /* the part of the window that is not consumed yet */
    bool ended;    /* nothing follows `ahead` */
} lw_input;

/* Close the input whether this succeeds or not. */
lw_status lw_input_open(lw_input *input, const char *path, lw_error *error);
void lw_input_close(lw_input *input);

/* Makes `input->ahead` hold at least `size` bytes, which is at most LW_INPUT_WINDOW, or else all
   that remains of the file. Earlier pointers into the window become invalid. */
lw_status lw_input_look(lw_input *input, size_t size, lw_error *error);

/* Whether the input goes on with `magic`, or ends partway through it. Consumes nothing. */
lw_status lw_input_starts_with(lw_input *input, const char *magic, bool *found, lw_error *error);

/* Consumes `size` bytes of `input->ahead` and returns them. */
static inline const unsigned char *lw_input_advance(lw_input *input, size_t size) {
    const unsigned char *data = input->ahead.data;
    input->ahead.data += size;
    input->ahead.size -= size;
    input->offset += size;
    return data;
}

/* Consumes exactly `size` bytes, at most LW_INPUT_WINDOW. `what` names them if they are missing. */
lw_status lw_input_take(lw_input *input, size_t size, const char *what, const unsigned char **data,
                        lw_error *error);

/* Consumes any number of bytes and appends them to `sink`, unless that is NULL. The sink grows
   only as the bytes arrive, so a false `size` costs nothing. */
lw_status lw_input_copy(lw_input *input, uint64_t size, const char *what, lw_buffer *sink,
                        lw_error *error);

/* Appends all of a file to `sink`, or refuses one of more than `most_bytes`. */
lw_status lw_read_whole(const char *path, size_t most_bytes, lw_buffer *sink, lw_error *error);

/* Words a fault as "PATH: UNIT PLACE: cause". */
__attribute__((format(printf, 5, 6))) void lw_set_input_error(lw_error *error, const char *path,
                                                              const char *unit, uint64_t place,
                                                              const char *format, ...);

#define LW_FAIL_AT_BYTE(error, input, offset, ...)                                                 \
    (lw_set_input_error(error, (input)->path, "byte", offset, __VA_ARGS__), LW_ERROR_INPUT)

#define LW_FAIL_FILE_MEMORY(error, path)                                                           \
    LW_FAIL(error, LW_ERROR_MEMORY, "%s: out of memory", lw_path_tail(path))

/* The end of a path, short enough to leave a message room for its cause. */
const char *lw_path_tail(const char *path);

/* Returns `status`. If that is a failure, puts the path in front of its message. */
static inline lw_status lw_name_file(const char *path, lw_status status, lw_error *error) {
    if (status != LW_OK && error != NULL) {
        lw_error cause = *error;
        lw_set_error(error, status, "%s: %s", lw_path_tail(path), cause.message);
    }
    return status;
}

#ifdef __cplusplus
}
#endif
#endif
