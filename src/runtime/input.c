#include "runtime/input.h"

#include <errno.h>
#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <zlib.h>

/* With zlib's default of 8 KiB, system calls show in the time to read a large file. */
#define ZLIB_BUFFER_BYTES (64U * 1024)

const char *lw_path_tail(const char *path) {
    size_t room = sizeof((lw_error *)NULL)->message / 2;
    size_t length = strlen(path);
    return length > room ? path + (length - room) : path;
}

void lw_set_input_error(lw_error *error, const char *path, const char *unit, uint64_t place,
                        const char *format, ...) {
    char cause[sizeof error->message];
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(cause, sizeof cause, format, arguments);
    va_end(arguments);
    lw_set_error(error, LW_ERROR_INPUT, "%s: %s %" PRIu64 ": %s", lw_path_tail(path), unit, place,
                 cause);
}

lw_status lw_input_open(lw_input *input, const char *path, lw_error *error) {
    *input = (lw_input){.path = path, .window = malloc(LW_INPUT_WINDOW)};
    if (input->window == NULL) {
        return LW_FAIL_FILE_MEMORY(error, path);
    }
    input->ahead.data = input->window;
    input->file = gzopen(path, "rbe");
    if (input->file == NULL) {
        return LW_FAIL(error, LW_ERROR_IO, "%s: cannot open: %s", lw_path_tail(path),
                       strerror(errno));
    }
    (void)gzbuffer(input->file, ZLIB_BUFFER_BYTES);
    return LW_OK;
}

void lw_input_close(lw_input *input) {
    if (input->file != NULL) {
        (void)gzclose(input->file);
    }
    free(input->window);
    *input = (lw_input){0};
}

/* Reads as much as fits behind `ahead`, which must start the window. */
static lw_status read_more(lw_input *input, lw_error *error) {
    size_t held = input->ahead.size;
    /* Once zlib has seen the end of the file, it reports a member that is cut short only if the
       cut falls inside a read. Making it forget the end has it look at the member again. */
    gzclearerr(input->file);
    int count = gzread(input->file, input->window + held, (unsigned)(LW_INPUT_WINDOW - held));
    int cause = errno;
    int code = Z_OK;
    (void)gzerror(input->file, &code);
    input->ahead.size += count > 0 ? (size_t)count : 0;
    input->ended = count <= 0;
    uint64_t reached = input->offset + input->ahead.size;
    switch (code) {
    case Z_OK:
        return LW_OK;
    case Z_ERRNO:
        return LW_FAIL(error, LW_ERROR_IO, "%s: cannot read: %s", lw_path_tail(input->path),
                       strerror(cause));
    case Z_MEM_ERROR:
        return LW_FAIL_FILE_MEMORY(error, input->path);
    case Z_BUF_ERROR:
        return LW_FAIL_AT_BYTE(error, input, reached, "truncated: the gzip stream stops early");
    default:
        return LW_FAIL_AT_BYTE(error, input, reached,
                               "the gzip stream is corrupt after this point (near byte %jd of "
                               "the compressed file)",
                               (intmax_t)gzoffset(input->file));
    }
}

lw_status lw_input_look(lw_input *input, size_t size, lw_error *error) {
    while (input->ahead.size < size && !input->ended) {
        memmove(input->window, input->ahead.data, input->ahead.size);
        input->ahead.data = input->window;
        LW_TRY(read_more(input, error));
    }
    return LW_OK;
}

lw_status lw_input_starts_with(lw_input *input, const char *magic, bool *found, lw_error *error) {
    size_t length = strlen(magic);
    LW_TRY(lw_input_look(input, length, error));
    size_t size = input->ahead.size < length ? input->ahead.size : length;
    *found = size > 0 && memcmp(input->ahead.data, magic, size) == 0;
    return LW_OK;
}

lw_status lw_input_take(lw_input *input, size_t size, const char *what, const unsigned char **data,
                        lw_error *error) {
    LW_TRY(lw_input_look(input, size, error));
    if (input->ahead.size < size) {
        return LW_FAIL_AT_BYTE(error, input, input->offset + input->ahead.size,
                               "truncated: the file ends inside %s", what);
    }
    *data = lw_input_advance(input, size);
    return LW_OK;
}

lw_status lw_input_copy(lw_input *input, uint64_t size, const char *what, lw_buffer *sink,
                        lw_error *error) {
    while (size > 0) {
        size_t piece = size < LW_INPUT_WINDOW ? (size_t)size : LW_INPUT_WINDOW;
        const unsigned char *data = NULL;
        LW_TRY(lw_input_take(input, piece, what, &data, error));
        if (sink != NULL && !lw_buffer_append(sink, data, piece)) {
            return LW_FAIL_FILE_MEMORY(error, input->path);
        }
        size -= piece;
    }
    return LW_OK;
}

static lw_status copy_rest(lw_input *input, size_t most_bytes, lw_buffer *sink, lw_error *error) {
    do {
        LW_TRY(lw_input_copy(input, input->ahead.size, "its contents", sink, error));
        LW_TRY(lw_input_look(input, 1, error));
        if (input->offset + input->ahead.size > most_bytes) {
            return LW_FAIL(error, LW_ERROR_INPUT, "%s: the file is past the limit of %zu MiB",
                           lw_path_tail(input->path), most_bytes >> 20);
        }
    } while (input->ahead.size > 0);
    return LW_OK;
}

lw_status lw_read_whole(const char *path, size_t most_bytes, lw_buffer *sink, lw_error *error) {
    lw_input input;
    lw_status status = lw_input_open(&input, path, error);
    if (status == LW_OK) {
        status = copy_rest(&input, most_bytes, sink, error);
    }
    lw_input_close(&input);
    return status;
}
