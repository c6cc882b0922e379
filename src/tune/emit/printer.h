/* What the emitters share: a text that grows, and how things are spelt in each language. */
#ifndef LW_TUNE_PRINTER_H
#define LW_TUNE_PRINTER_H

#include "runtime/buffer.h"
#include "tune/lower/code.h"

typedef enum lw_language {
    LW_LANGUAGE_CUDA,
    LW_LANGUAGE_OPENCL,
} lw_language;

typedef struct lw_printer {
    lw_work *work;
    lw_language language;
    const char *prefix; /* of every name outside a function */
    lw_buffer *text;
    int depth; /* of indentation */

    /* Within a kernel: */
    const lw_code *code;
    const char *kernel_name;
    lw_texts names;
    const char *counters[LW_SLOTS];
    lw_interval box[LW_SLOTS];
    const char **tile_names;
    const lw_run *run;
    lw_copy copy;
    bool is_at_edge;
} lw_printer;

/* A buffer that lw_work_free frees. */
lw_printer lw_printer_create(lw_work *work, lw_language language, const char *prefix);
/* What has been printed. */
const char *lw_printed(const lw_printer *printer);

/* Indents the line by the braces that are open. */
__attribute__((format(printf, 2, 3))) void lw_print_line(lw_printer *printer, const char *format,
                                                         ...);
void lw_blank_line(lw_printer *printer);
/* `list`, which may be NULL, with one more item. */
const char *lw_joined(lw_work *work, const char *list, const char *separator, const char *item);

/* text.c */
const char *lw_type_text(lw_language language, lw_type type);
const char *lw_vector_text(const lw_printer *printer, lw_type type, uint32_t width);
const char *lw_struct_text(const lw_printer *printer, const lw_array *array);
const char *lw_affine_text(const lw_printer *printer, lw_affine affine);
const char *lw_bounds_text(const lw_printer *printer, lw_bounds bounds);
/* The greatest of its lower bounds. */
const char *lw_loop_start(const lw_printer *printer, const lw_loop *loop);
/* Its upper bounds, for the last of `turns` turns in a row. */
const char *lw_loop_test(const lw_printer *printer, const lw_loop *loop, int64_t turns);

/* expressions.c */
const char *lw_expr_text(const lw_printer *printer, const lw_expr *expr);
const char *lw_assignment_text(const lw_printer *printer, const char *target, const lw_node *node);
/* The variable that holds the element, if there is one; or else its place in memory. */
const char *lw_ref_text(const lw_printer *printer, const lw_ref *ref);
const char *lw_place_text(const lw_printer *printer, const lw_ref *ref);
const char *lw_array_place_text(const lw_printer *printer, const lw_column *column,
                                const char *index);
const char *lw_tile_place_text(const lw_printer *printer, const lw_tile *tile,
                               const lw_affine *cell);
const char *lw_private_text(const lw_printer *printer, const lw_column *scalar);
/* `width` elements from `place`, as something to read or assign. */
const char *lw_vector_place_text(const lw_printer *printer, const char *place, lw_type type,
                                 uint32_t width, lw_memory memory, bool is_read);

/* steps.c and reductions.c */
void lw_print_steps(lw_printer *printer, lw_steps steps);
const char *lw_barrier_text(const lw_printer *printer);
void lw_print_combiners(lw_printer *printer);
void lw_print_partials(lw_printer *printer);
void lw_print_reduction(lw_printer *printer, const lw_step *step);

/* fills.c */
void lw_print_tiles(lw_printer *printer);
void lw_print_fill(lw_printer *printer, const lw_tile *tile);

#endif
