/* The memory of one tuning, which is freed at once, and the way out of it on a refusal. */
#ifndef LW_TUNE_WORK_H
#define LW_TUNE_WORK_H

#include "runtime/status.h"

#include <setjmp.h>
#include <stdbool.h>
#include <stdint.h>

/* Zero is ready for use. */
typedef struct lw_work {
    const char *path; /* of the C file, for messages */
    struct lw_block *blocks;
    size_t used; /* of the newest block */
    struct lw_cleanup *cleanups;
    jmp_buf *escape;
    lw_error *error;
} lw_work;

/* Runs `job`. Everything that takes an lw_work is called within one, and fails by ending it. */
lw_status lw_attempt(lw_work *work, void (*job)(void *context), void *context, lw_error *error);

/* Ends the job with `failure`, or with a message that names a line of the file; 0 names none. */
_Noreturn void lw_abandon(lw_work *work, lw_error failure);
__attribute__((format(printf, 3, 4))) _Noreturn void lw_refuse(lw_work *work, uint32_t line,
                                                               const char *format, ...);

/* Has lw_work_free call `release`, in the reverse order of these calls. */
void lw_defer(lw_work *work, void (*release)(void *thing), void *thing);
void lw_work_free(lw_work *work);

/* Zeroed. */
__attribute__((returns_nonnull)) void *lw_take(lw_work *work, size_t bytes);
#define LW_NEW(work, type, count) ((type *)lw_take(work, sizeof(type) * (count)))
__attribute__((format(printf, 2, 3), returns_nonnull)) const char *lw_text(lw_work *work,
                                                                           const char *format, ...);

/* Rewinding frees what was taken since the mark. */
typedef struct lw_work_mark {
    struct lw_block *block;
    size_t used;
} lw_work_mark;
lw_work_mark lw_mark_work(const lw_work *work);
void lw_rewind_work(lw_work *work, lw_work_mark mark);

/* A growing array. Zero is empty. */
#define LW_LIST(type)                                                                              \
    struct {                                                                                       \
        __typeof__(type) *items;                                                                   \
        uint32_t count;                                                                            \
    }
__attribute__((returns_nonnull)) void *lw_grow(lw_work *work, void *items, uint32_t count,
                                               size_t item_bytes);
#define LW_PUSH(work, list, ...)                                                                   \
    do {                                                                                           \
        __typeof__(*(list).items) pushed = __VA_ARGS__;                                            \
        (list).items = lw_grow(work, (list).items, (list).count, sizeof(__typeof__(pushed)));      \
        (list).items[(list).count++] = pushed;                                                     \
    } while (0)
/* `item` points to each in turn. The list must not grow meanwhile. */
#define LW_EACH(item, list)                                                                        \
    for (__auto_type(item) = (list).items; (item) != NULL && (item) < (list).items + (list).count; \
         (item)++)

#define LW_LENGTH(array) ((uint32_t)(sizeof(array) / sizeof(__typeof__(*(array)))))

#endif
