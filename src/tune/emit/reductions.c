/* Reductions whose turns are shared among lanes. */
#include "tune/emit/printer.h"
#include "tune/nest/names.h"

#include <inttypes.h>

static bool shuffles(const lw_printer *printer) {
    return printer->language == LW_LANGUAGE_CUDA && lw_can_shuffle(printer->code);
}

static bool needs_partials(const lw_printer *printer) {
    return printer->code->lanes > (shuffles(printer) ? 32 : 1);
}

static const char *combiner_name(const lw_printer *printer, const lw_reduction *reduction) {
    static const char *const NAMES[] = {"", "sum", "product", "least", "greatest", "fmin", "fmax"};
    return lw_text(printer->work, "%s_%s_%s", printer->kernel_name, NAMES[reduction->fold],
                   lw_type_text(LW_LANGUAGE_OPENCL, reduction->scalar->type));
}

static const char *partials_name(const lw_printer *printer, lw_type type) {
    return lw_free_name(
        printer->work, printer->code->kernel->names,
        lw_text(printer->work, "partial_%ss", lw_type_text(LW_LANGUAGE_OPENCL, type)));
}

static bool is_first(const lw_kernel *kernel, const lw_reduction *reduction, bool of_its_fold) {
    for (const lw_reduction *earlier = kernel->reductions.items; earlier < reduction; earlier++) {
        if (earlier->scalar->type == reduction->scalar->type &&
            (!of_its_fold || earlier->fold == reduction->fold)) {
            return false;
        }
    }
    return true;
}

static void print_tree(lw_printer *printer, const char *fold, const char *type) {
    const lw_code *code = printer->code;
    const char *stride =
        code->lane_stride > 1 ? lw_text(printer->work, " * %" PRId64, code->lane_stride) : "";
    const char *barrier = lw_barrier_text(printer);
    lw_print_line(printer, "partial[thread] = value;");
    lw_print_line(printer, "%s", barrier);
    lw_print_line(printer, "for (int gap = %" PRId64 "; gap >= %d; gap /= 2) {", code->lanes / 2,
                  shuffles(printer) ? 32 : 1);
    lw_print_line(printer, "if (lane < gap) {");
    lw_print_line(printer, "const %s other = partial[thread + gap%s];", type, stride);
    lw_print_line(printer, "partial[thread] = value = %s;", fold);
    lw_print_line(printer, "}");
    lw_print_line(printer, "%s", barrier);
    lw_print_line(printer, "}");
    lw_print_line(printer, "value = partial[thread - lane%s];", stride);
    lw_print_line(printer, "%s", barrier);
}

static void print_combiner(lw_printer *printer, const lw_reduction *reduction) {
    static const char *const FOLDS[] = {"",
                                        "value + other",
                                        "value * other",
                                        "other < value ? other : value",
                                        "other > value ? other : value",
                                        "fmin(value, other)",
                                        "fmax(value, other)"};
    const char *type = lw_type_text(printer->language, reduction->scalar->type);
    bool is_cuda = printer->language == LW_LANGUAGE_CUDA;
    lw_print_line(printer,
                  "/* Combines the values of a point's %" PRId64 " lanes, for each of them. */",
                  printer->code->lanes);
    lw_print_line(printer, "%s%s %s(%s value%s) {", is_cuda ? "static __device__ " : "", type,
                  combiner_name(printer, reduction), type,
                  needs_partials(printer)
                      ? lw_text(printer->work, ", %s%s *partial, int thread, int lane",
                                is_cuda ? "" : "__local ", type)
                      : "");
    if (shuffles(printer)) {
        lw_print_line(printer, "for (int gap = %" PRId64 "; gap >= 1; gap /= 2) {",
                      lw_least(printer->code->lanes, 32) / 2);
        lw_print_line(printer, "const %s other = __shfl_xor_sync(0xffffffff, value, gap);", type);
        lw_print_line(printer, "value = %s;", FOLDS[reduction->fold]);
        lw_print_line(printer, "}");
    }
    if (needs_partials(printer)) {
        print_tree(printer, FOLDS[reduction->fold], type);
    }
    lw_print_line(printer, "return value;");
    lw_print_line(printer, "}");
    lw_blank_line(printer);
}

void lw_print_combiners(lw_printer *printer) {
    LW_EACH(reduction, printer->code->kernel->reductions) {
        if (printer->code->lanes > 1 && is_first(printer->code->kernel, reduction, true)) {
            print_combiner(printer, reduction);
        }
    }
}

void lw_print_partials(lw_printer *printer) {
    LW_EACH(reduction, printer->code->kernel->reductions) {
        if (needs_partials(printer) && is_first(printer->code->kernel, reduction, false)) {
            lw_print_line(printer, "%s %s %s[%" PRId64 "];",
                          printer->language == LW_LANGUAGE_CUDA ? "__shared__" : "__local",
                          lw_type_text(printer->language, reduction->scalar->type),
                          partials_name(printer, reduction->scalar->type), printer->code->threads);
        }
    }
}

/* The value so far goes into a sum or a product once. An extreme may take it from every lane. */
void lw_print_reduction(lw_printer *printer, const lw_step *step) {
    const lw_reduction *reduction = step->reduction;
    const lw_code *code = printer->code;
    for (int64_t number = 0; number < code->choice.rows * code->items; number++) {
        printer->copy = (lw_copy){number / code->items, .item = number % code->items};
        const char *value = lw_private_text(printer, reduction->scalar);
        if (step->kind == LW_STEP_COMBINE) {
            lw_print_line(
                printer, "%s = %s(%s%s);", value, combiner_name(printer, reduction), value,
                needs_partials(printer) ? lw_text(printer->work, ", %s, thread, lane",
                                                  partials_name(printer, reduction->scalar->type))
                                        : "");
        } else if (reduction->fold <= LW_FOLD_PRODUCT) {
            lw_print_line(printer, "if (lane != 0) %s = %d;", value,
                          reduction->fold == LW_FOLD_PRODUCT);
        }
    }
}
