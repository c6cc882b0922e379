/* Lines, types, affine values and bounds. */
#include "tune/emit/printer.h"

#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static void release_text(void *text) {
    lw_buffer_free(text);
}

lw_printer lw_printer_create(lw_work *work, lw_language language, const char *prefix) {
    lw_printer printer = {work, language, prefix, .text = LW_NEW(work, lw_buffer, 1)};
    lw_defer(work, release_text, printer.text);
    return printer;
}

const char *lw_printed(const lw_printer *printer) {
    if (printer->text->failed) {
        lw_abandon(printer->work,
                   (lw_error){LW_ERROR_MEMORY, "out of memory for the emitted code"});
    }
    return printer->text->data;
}

void lw_print_line(lw_printer *printer, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    size_t length = (size_t)vsnprintf(NULL, 0, format, arguments);
    va_end(arguments);
    char *line = lw_take(printer->work, length + 1);
    va_start(arguments, format);
    (void)vsnprintf(line, length + 1, format, arguments);
    va_end(arguments);
    printer->depth -= *line == '}';
    lw_buffer_print(printer->text, "%*s%s\n", 4 * printer->depth, "", line);
    printer->depth += line[length - 1] == '{';
}

void lw_blank_line(lw_printer *printer) {
    lw_buffer_print(printer->text, "\n");
}

const char *lw_joined(lw_work *work, const char *list, const char *separator, const char *item) {
    return list == NULL ? item : lw_text(work, "%s%s%s", list, separator, item);
}

const char *lw_type_text(lw_language language, lw_type type) {
    static const char *const NAMES[][LW_F64 + 1] = {
        [LW_LANGUAGE_CUDA] = {"int8_t", "uint8_t", "int16_t", "uint16_t", "int", "unsigned",
                              "int64_t", "uint64_t", "float", "double"},
        [LW_LANGUAGE_OPENCL] = {"char", "uchar", "short", "ushort", "int", "uint", "long", "ulong",
                                "float", "double"}};
    return NAMES[language][type];
}

const char *lw_vector_text(const lw_printer *printer, lw_type type, uint32_t width) {
    return width == 1
               ? lw_type_text(printer->language, type)
               : lw_text(printer->work, "%s%u", lw_type_text(LW_LANGUAGE_OPENCL, type), width);
}

const char *lw_struct_text(const lw_printer *printer, const lw_array *array) {
    return lw_text(printer->work, "struct %s_%s", printer->prefix, array->struct_name);
}

/* Whether a sum of its terms could leave an int. */
static bool is_wide(const lw_printer *printer, const lw_affine *affine) {
    double most = (double)llabs(affine->constant);
    for (uint32_t slot = 0; slot < LW_SLOTS; slot++) {
        lw_interval range = printer->box[slot];
        most += (double)llabs(affine->of[slot]) *
                (double)lw_greatest(1, lw_greatest(llabs(range.low), llabs(range.high)));
    }
    return most > INT32_MAX;
}

static const char *add_term(const lw_printer *printer, const char *sum, int64_t factor,
                            const char *name, const char *suffix) {
    const char *number = lw_text(printer->work, "%" PRId64 "%s", imaxabs(factor), suffix);
    const char *term = name == NULL ? number
                       : imaxabs(factor) == 1 && *suffix == '\0'
                           ? name
                           : lw_text(printer->work, "%s * %s", name, number);
    return sum == NULL ? lw_text(printer->work, "%s%s", factor < 0 ? "-" : "", term)
                       : lw_text(printer->work, "%s %c %s", sum, factor < 0 ? '-' : '+', term);
}

/* Positive terms come first, and of those the largest, as a subscript is usually written. */
static const char *sum_text(const lw_printer *printer, lw_affine affine, bool needs_long) {
    const char *suffix = needs_long ? "L" : "";
    const char *sum = NULL;
    while (lw_affine_slots(&affine) != 0) {
        uint32_t next = (uint32_t)__builtin_ctz(lw_affine_slots(&affine));
        for (uint32_t slot = next; slot < LW_SLOTS; slot++) {
            next = affine.of[slot] != 0 && affine.of[slot] > affine.of[next] ? slot : next;
        }
        if (sum == NULL && affine.of[next] < 0 && affine.constant > 0) {
            sum = add_term(printer, sum, affine.constant, NULL, suffix);
            affine.constant = 0;
        }
        sum = add_term(printer, sum, affine.of[next], printer->counters[next], suffix);
        affine.of[next] = 0;
    }
    return sum == NULL || affine.constant != 0
               ? add_term(printer, sum, affine.constant, NULL, suffix)
               : sum;
}

static lw_affine for_copy(const lw_printer *printer, lw_affine affine) {
    return printer->code != NULL
               ? lw_affine_plus(affine, lw_copy_shift(printer->code, &affine, printer->copy))
               : affine;
}

const char *lw_affine_text(const lw_printer *printer, lw_affine affine) {
    affine = for_copy(printer, affine);
    return sum_text(printer, affine, is_wide(printer, &affine));
}

/* With the innermost counter on the left, and no negative term on either side. */
static const char *bound_text(const lw_printer *printer, lw_affine bound) {
    lw_affine sides[2] = {{0}, {0}};
    bool is_upper = false;
    for (uint32_t slot = 0; slot < LW_SLOTS; slot++) {
        sides[bound.of[slot] < 0].of[slot] = llabs(bound.of[slot]);
        bool is_inner =
            slot < LW_MOST_DEPTH || (lw_affine_slots(&bound) & ((1U << LW_MOST_DEPTH) - 1)) == 0;
        is_upper = bound.of[slot] != 0 && is_inner ? bound.of[slot] < 0 : is_upper;
    }
    bool is_strict =
        is_upper ? bound.constant != 0 : bound.constant == -1 && lw_affine_slots(&sides[1]) != 0;
    sides[!is_upper].constant = (is_upper ? 1 : -1) * (bound.constant + is_strict);
    bool needs_long = is_wide(printer, &bound);
    return lw_text(printer->work, "%s %s%s %s", sum_text(printer, sides[is_upper], needs_long),
                   is_upper ? "<" : ">", is_strict ? "" : "=",
                   sum_text(printer, sides[!is_upper], needs_long));
}

const char *lw_bounds_text(const lw_printer *printer, lw_bounds bounds) {
    const char *text = NULL;
    LW_EACH(bound, bounds) {
        text =
            lw_joined(printer->work, text, " && ", bound_text(printer, for_copy(printer, *bound)));
    }
    return text;
}

const char *lw_loop_start(const lw_printer *printer, const lw_loop *loop) {
    const char *start = NULL;
    LW_EACH(bound, loop->bounds) {
        if (bound->of[loop->slot] > 0) {
            const char *own =
                lw_affine_text(printer, lw_affine_add(lw_affine_variable(loop->slot), -1, bound));
            start = start == NULL
                        ? own
                        : lw_text(printer->work, "(%s > %s ? %s : %s)", start, own, start, own);
        }
    }
    return start;
}

const char *lw_loop_test(const lw_printer *printer, const lw_loop *loop, int64_t turns) {
    lw_bounds upper = {0};
    LW_EACH(bound, loop->bounds) {
        if (bound->of[loop->slot] < 0) {
            LW_PUSH(printer->work, upper,
                    lw_affine_plus(*bound, bound->of[loop->slot] * (turns - 1)));
        }
    }
    return lw_bounds_text(printer, upper);
}
