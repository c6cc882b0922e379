#include "tune/nest/work.h"

#include "runtime/input.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* Holds a typical candidate's code, so that the search seldom calls malloc. */
#define BLOCK_BYTES ((size_t)120 * 1024)

struct lw_block {
    struct lw_block *older;
    size_t size;
    max_align_t bytes[];
};

struct lw_cleanup {
    struct lw_cleanup *older;
    void (*release)(void *thing);
    void *thing;
};

lw_status lw_attempt(lw_work *work, void (*job)(void *context), void *context, lw_error *error) {
    jmp_buf escape;
    work->escape = &escape;
    work->error = error;
    if (setjmp(escape) != 0) {
        work->escape = NULL;
        return error->status;
    }
    job(context);
    work->escape = NULL;
    return LW_OK;
}

void lw_abandon(lw_work *work, lw_error failure) {
    *work->error = failure;
    longjmp(*work->escape, 1);
}

void lw_refuse(lw_work *work, uint32_t line, const char *format, ...) {
    lw_error failure;
    char cause[sizeof failure.message];
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(cause, sizeof cause, format, arguments);
    va_end(arguments);
    if (line > 0) {
        lw_set_input_error(&failure, work->path, "line", line, "%s", cause);
    } else {
        lw_set_error(&failure, LW_ERROR_INPUT, "%s: %s", lw_path_tail(work->path), cause);
    }
    lw_abandon(work, failure);
}

void lw_defer(lw_work *work, void (*release)(void *thing), void *thing) {
    struct lw_cleanup *cleanup = LW_NEW(work, struct lw_cleanup, 1);
    *cleanup = (struct lw_cleanup){work->cleanups, release, thing};
    work->cleanups = cleanup;
}

void lw_work_free(lw_work *work) {
    for (; work->cleanups != NULL; work->cleanups = work->cleanups->older) {
        work->cleanups->release(work->cleanups->thing);
    }
    lw_rewind_work(work, (lw_work_mark){0});
}

void *lw_take(lw_work *work, size_t bytes) {
    bytes = (bytes + _Alignof(max_align_t) - 1) & ~(_Alignof(max_align_t) - 1);
    if (work->blocks == NULL || bytes > work->blocks->size - work->used) {
        size_t size = bytes > BLOCK_BYTES ? bytes : BLOCK_BYTES;
        struct lw_block *block = malloc(sizeof *block + size);
        if (block == NULL) {
            lw_abandon(work, (lw_error){LW_ERROR_MEMORY, "out of memory for the tuning"});
        }
        block->older = work->blocks;
        block->size = size;
        work->blocks = block;
        work->used = 0;
    }
    work->used += bytes;
    return memset((char *)work->blocks->bytes + work->used - bytes, 0, bytes);
}

const char *lw_text(lw_work *work, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    size_t size = (size_t)vsnprintf(NULL, 0, format, arguments) + 1;
    va_end(arguments);
    char *text = lw_take(work, size);
    va_start(arguments, format);
    (void)vsnprintf(text, size, format, arguments);
    va_end(arguments);
    return text;
}

lw_work_mark lw_mark_work(const lw_work *work) {
    return (lw_work_mark){work->blocks, work->used};
}

void lw_rewind_work(lw_work *work, lw_work_mark mark) {
    while (work->blocks != mark.block) {
        struct lw_block *older = work->blocks->older;
        free(work->blocks);
        work->blocks = older;
    }
    work->used = mark.used;
}

/* The capacity is the count rounded up to a power of two. */
void *lw_grow(lw_work *work, void *items, uint32_t count, size_t item_bytes) {
    if (count == 0) {
        return lw_take(work, item_bytes);
    }
    if ((count & (count - 1)) != 0) {
        return items;
    }
    return memcpy(lw_take(work, item_bytes * 2 * count), items, item_bytes * count);
}
