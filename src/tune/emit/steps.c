/* A kernel's statements. */
#include "tune/emit/printer.h"
#include "tune/nest/names.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

const char *lw_barrier_text(const lw_printer *printer) {
    return printer->language == LW_LANGUAGE_CUDA
               ? "__syncthreads();"
               : "barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);";
}

/* Numbered by a count of the kernel's names, which no two variables share. */
static const char *new_variable(lw_printer *printer, const lw_element *element) {
    const char *stem = element->ref->column->name;
    size_t length = strlen(stem);
    unsigned long number = 0;
    for (uint32_t index = printer->names.count; number == 0 && index-- > 0;) {
        const char *name = printer->names.items[index];
        if (strncmp(name, stem, length) == 0 && name[length] == '_') {
            number = strtoul(name + length + 1, NULL, 10);
        }
    }
    return lw_take_name(printer->work, &printer->names,
                        lw_text(printer->work, "%s_%lu", stem, number + 1));
}

static const char *place_of(lw_printer *printer, const lw_element *element, uint32_t width,
                            bool is_read) {
    const lw_ref *ref = element->ref;
    printer->copy = element->copy;
    return lw_vector_place_text(printer, lw_place_text(printer, ref), ref->column->type, width,
                                printer->code->locations[ref->number].memory, is_read);
}

static void print_load(lw_printer *printer, const lw_step *step) {
    const char *name = new_variable(printer, step->elements[0]);
    bool is_changed = false;
    for (uint32_t index = 0; index < step->width; index++) {
        is_changed |= step->elements[index]->is_stored;
        step->elements[index]->name =
            step->width > 1 ? lw_text(printer->work, "%s.%c", name, "xyzw"[index]) : name;
    }
    lw_print_line(printer, "%s%s %s = %s;", is_changed ? "" : "const ",
                  lw_vector_text(printer, step->elements[0]->ref->column->type, step->width), name,
                  place_of(printer, step->elements[0], step->width, true));
}

static void print_assignment(lw_printer *printer, const lw_step *step) {
    const lw_ref *target = step->node->target;
    printer->run = step->run;
    lw_element *element =
        step->run->is_plain || lw_is_private(printer->code->kernel, target->column)
            ? NULL
            : lw_element_for(printer->code, step->run, target, step->copy);
    if (element != NULL && element->name == NULL) {
        const char *value = lw_expr_text(printer, step->node->value);
        element->name = new_variable(printer, element);
        lw_print_line(printer, "%s %s = %s;", lw_type_text(printer->language, target->column->type),
                      element->name, value);
    } else {
        lw_print_line(printer, "%s",
                      lw_assignment_text(printer, lw_ref_text(printer, target), step->node));
    }
    printer->run = NULL;
}

/* Adds to `needed` the bounds that the element's point can break in a thread that has any point. */
static void add_mask(lw_printer *printer, const lw_element *element, lw_bounds *needed) {
    const lw_code *code = printer->code;
    lw_interval axis = code->kernel->axes[code->choice.across[0]].range;
    int64_t origin = code->box[code->item_slot].low;
    LW_EACH(bound, code->mask) {
        int64_t end = bound->of[code->item_slot] > 0 ? axis.low : axis.high;
        int64_t point = origin + lw_round_down(end - origin, code->items) + element->copy.item;
        if (bound->of[code->item_slot] * point + bound->constant < 0) {
            LW_PUSH(printer->work, *needed,
                    lw_affine_plus(*bound, lw_copy_shift(code, bound, element->copy)));
        }
    }
}

static const char *mask_text(lw_printer *printer, lw_element *const *elements, uint32_t width) {
    lw_bounds all = {0};
    lw_bounds tightest = {0};
    for (uint32_t index = 0; index < width; index++) {
        add_mask(printer, elements[index], &all);
    }
    LW_EACH(bound, all) {
        bool is_tightest = true;
        LW_EACH(other, all) {
            is_tightest &= !lw_affine_parallel(bound, other) || other->constant > bound->constant ||
                           (other->constant == bound->constant && other >= bound);
        }
        if (is_tightest) {
            LW_PUSH(printer->work, tightest, *bound);
        }
    }
    printer->copy = (lw_copy){0};
    return lw_bounds_text(printer, tightest);
}

static void print_store(lw_printer *printer, lw_element *const *elements, uint32_t width,
                        bool is_masked) {
    const char *mask = is_masked ? mask_text(printer, elements, width) : NULL;
    const char *value = elements[0]->name;
    for (uint32_t index = 1; index < width; index++) {
        value = lw_joined(printer->work, value, ", ", elements[index]->name);
    }
    if (width > 1) {
        value = lw_text(printer->work,
                        printer->language == LW_LANGUAGE_CUDA ? "make_%s(%s)" : "(%s)(%s)",
                        lw_vector_text(printer, elements[0]->ref->column->type, width), value);
    }
    const char *store =
        lw_text(printer->work, "%s = %s;", place_of(printer, elements[0], width, false), value);
    if (mask == NULL || width == 1) {
        lw_print_line(printer, "%s%s", mask != NULL ? lw_text(printer->work, "if (%s) ", mask) : "",
                      store);
        return;
    }
    lw_print_line(printer, "if (%s) {", mask);
    lw_print_line(printer, "%s", store);
    lw_print_line(printer, "} else {");
    for (uint32_t index = 0; index < width; index++) {
        print_store(printer, elements + index, 1, true);
    }
    lw_print_line(printer, "}");
}

static void print_loop(lw_printer *printer, const lw_step *step) {
    lw_work *work = printer->work;
    const lw_loop *loop = step->loop;
    const char *name =
        loop->slot < LW_MOST_DEPTH
            ? loop->name
            : lw_free_name(work, printer->names, lw_text(work, "%s_first", loop->name));
    printer->counters[loop->slot] = name;
    printer->box[loop->slot] = (lw_interval){loop->range.low, loop->range.high + step->stride};
    const char *start = lw_loop_start(printer, loop);
    if (step->lane_turns > 0) {
        const char *own =
            lw_affine_text(printer, (lw_affine){.of[LW_LANE_SLOT] = step->lane_turns});
        start = strcmp(start, "0") == 0 ? own : lw_text(work, "%s + %s", start, own);
    }
    start = lw_text(work, "int %s = %s", name, start);
    bool has_rest = step->otherwise.count > 0;
    const char *rest = lw_loop_test(printer, loop, 1);
    const char *test =
        has_rest
            ? lw_loop_test(printer, loop, step->lane_turns > 0 ? step->lane_turns : step->stride)
            : rest;
    if (has_rest) {
        lw_print_line(printer, "{");
        lw_print_line(printer, "%s;", start);
    }
    if (step->unroll > 0) {
        lw_print_line(printer, "#pragma unroll %u", step->unroll);
    }
    lw_print_line(printer, "for (%s; %s; %s%s) {", has_rest ? "" : start, test, name,
                  step->stride == 1 ? "++" : lw_text(work, " += %" PRId64, step->stride));
    lw_print_steps(printer, step->body);
    lw_print_line(printer, "}");
    if (has_rest) {
        lw_print_line(printer, "#pragma unroll 1");
        lw_print_line(printer, "for (; %s; %s++) {", rest, name);
        lw_print_steps(printer, step->otherwise);
        lw_print_line(printer, "}");
        lw_print_line(printer, "}");
    }
}

static void print_branch(lw_printer *printer, const lw_step *step, const char *condition) {
    lw_print_line(printer, "if (%s) {", condition);
    lw_print_steps(printer, step->body);
    if (step->otherwise.count > 0) {
        lw_print_line(printer, "} else {");
        lw_print_steps(printer, step->otherwise);
    }
    lw_print_line(printer, "}");
}

/* Scalars that outlive the loop stay in registers only if it is unrolled. */
static void open_edge_loop(lw_printer *printer, const char *counter, uint32_t slot, int64_t count) {
    const char *first = printer->counters[slot];
    printer->counters[slot] =
        lw_free_name(printer->work, printer->names, lw_text(printer->work, "%s_own", first));
    lw_print_line(printer, "#pragma unroll%s", printer->code->is_divided ? "" : " 1");
    lw_print_line(printer, "for (int %s = 0; %s < %" PRId64 "; %s++) {", counter, counter, count,
                  counter);
    lw_print_line(printer, "const int %s = %s + %s;", printer->counters[slot], first, counter);
}

static void print_edge(lw_printer *printer, const lw_step *step) {
    const lw_code *code = printer->code;
    lw_printer edge = *printer;
    edge.is_at_edge = true;
    lw_print_line(&edge, "/* At the domain's edge, a point at a time. */");
    if (code->choice.rows > 1) {
        open_edge_loop(&edge, "row", code->row_slot, code->choice.rows);
    }
    if (code->items > 1) {
        open_edge_loop(&edge, "item", code->item_slot, code->items);
    }
    for (uint32_t index = 0; !code->is_divided && index < code->kernel->privates.count; index++) {
        const lw_column *scalar = code->kernel->privates.items[index];
        lw_print_line(&edge, "%s %s = 0;", lw_type_text(printer->language, scalar->type),
                      scalar->name);
    }
    print_branch(&edge, step, lw_bounds_text(&edge, step->bounds));
    while (edge.depth > printer->depth) {
        lw_print_line(&edge, "}");
    }
    printer->names = edge.names;
}

static void print_step(lw_printer *printer, const lw_step *step) {
    printer->copy = step->copy;
    switch (step->kind) {
    case LW_STEP_LOOP:
        print_loop(printer, step);
        break;
    case LW_STEP_BRANCH:
        print_branch(printer, step, lw_expr_text(printer, step->node->condition));
        break;
    case LW_STEP_GUARD:
        print_branch(printer, step,
                     step->bounds.items[0].of[LW_LANE_SLOT] != 0
                         ? "lane == 0"
                         : lw_bounds_text(printer, step->bounds));
        break;
    case LW_STEP_EXIT:
        lw_print_line(printer, "if (!(%s)) return;", lw_bounds_text(printer, step->bounds));
        break;
    case LW_STEP_EDGE:
        print_edge(printer, step);
        break;
    case LW_STEP_LOAD:
        print_load(printer, step);
        break;
    case LW_STEP_ASSIGN:
        print_assignment(printer, step);
        break;
    case LW_STEP_STORE:
        print_store(printer, step->elements, step->width, step->is_masked);
        break;
    case LW_STEP_FILL:
        lw_print_fill(printer, step->tile);
        break;
    case LW_STEP_BARRIER:
        lw_print_line(printer, "%s", lw_barrier_text(printer));
        break;
    default:
        lw_print_reduction(printer, step);
    }
}

void lw_print_steps(lw_printer *printer, lw_steps steps) {
    LW_EACH(step, steps) {
        if ((*step)->width == 0 || !(*step)->run->is_plain) {
            print_step(printer, *step);
        }
    }
}
