#include "tune/emit/program.h"

#include <inttypes.h>
#include <string.h>

#define VALUES_IN_A_LINE 6U

void lw_add_pointers(const lw_printer *printer, const lw_layouts *layouts, const lw_array *array,
                     lw_pointers *pointers) {
    lw_storage storage = lw_storage_of(layouts, array);
    uint32_t count = array->origin == LW_ORIGIN_TABLE ? 0
                     : storage.is_split               ? array->columns.count
                                                      : 1;
    for (uint32_t index = 0; index < count; index++) {
        const lw_column *column = array->columns.items[index];
        bool is_struct = column->member != NULL && !storage.is_split;
        LW_PUSH(printer->work, *pointers,
                {array, storage.is_split ? column->name : array->name,
                 is_struct ? lw_struct_text(printer, array)
                           : lw_type_text(printer->language, column->type),
                 storage.elements, storage.elements * lw_element_bytes(&storage, column),
                 array->origin == LW_ORIGIN_LOCAL || lw_is_converted(layouts, array)});
    }
}

static bool is_used(const lw_plan *plan, const lw_array *array) {
    bool found = false;
    LW_EACH(kernel, plan->program->kernels) {
        found |= lw_kernel_touches(*kernel, array, false);
    }
    return found;
}

lw_pointers lw_all_pointers(const lw_printer *printer, const lw_plan *plan) {
    lw_pointers pointers = {0};
    LW_EACH(array, plan->program->analysis->function->arrays) {
        if (is_used(plan, *array)) {
            lw_add_pointers(printer, &plan->layouts, *array, &pointers);
        }
        if (lw_is_converted(&plan->layouts, *array)) {
            lw_add_pointers(printer, &plan->layouts, (*array)->given, &pointers);
        }
    }
    return pointers;
}

void lw_print_title(lw_printer *printer, const lw_plan *plan) {
    lw_print_line(printer, "/* %s, as `lanewise tune` mapped it. It is for these sizes alone:",
                  printer->prefix);
    LW_EACH(parameter, plan->program->analysis->function->parameters) {
        const lw_array *array = parameter->array;
        if (parameter->is_fixed) {
            lw_print_line(printer, "     %s = %" PRId64, parameter->name, parameter->value);
        } else if (array != NULL && is_used(plan, array)) {
            lw_print_line(printer, "     %s has %s%" PRId64 " elements", parameter->name,
                          array->is_sized ? "" : "about, and is checked for, ", array->elements);
        }
    }
    lw_print_line(
        printer,
        "   The arrays are in the device's memory, laid out as in C, and must not overlap. */");
}

/* The members that the function does not use are left as padding. */
static void print_struct(lw_printer *printer, const lw_array *array) {
    const char *bytes = lw_type_text(printer->language, LW_U8);
    lw_print_line(printer, "%s {", lw_struct_text(printer, array));
    for (int64_t offset = 0; offset < array->element_bytes;) {
        const lw_column *next = NULL;
        LW_EACH(column, array->columns) {
            next = (*column)->offset >= offset && (next == NULL || (*column)->offset < next->offset)
                       ? *column
                       : next;
        }
        int64_t start = next != NULL ? next->offset : array->element_bytes;
        if (start > offset) {
            lw_print_line(printer, "%s _unused_%" PRId64 "[%" PRId64 "];", bytes, offset,
                          start - offset);
        }
        if (next != NULL) {
            lw_print_line(printer, "%s %s;", lw_type_text(printer->language, next->type),
                          next->member);
        }
        offset = start + (next != NULL ? lw_type_bytes(next->type) : 0);
    }
    lw_print_line(printer, "};");
    lw_blank_line(printer);
}

static void print_table(lw_printer *printer, const lw_array *table) {
    const char *type = lw_type_text(printer->language, table->columns.items[0]->type);
    const char *line = NULL;
    lw_print_line(printer, "%s %s %s_table_%s[%" PRId64 "] = {",
                  printer->language == LW_LANGUAGE_CUDA ? "static __device__ const" : "__constant",
                  type, printer->prefix, table->name, table->elements);
    for (uint32_t index = 0; index < table->values.count; index++) {
        line = lw_joined(printer->work, line, " ",
                         lw_text(printer->work, "(%s)%s,", type, table->values.items[index]));
        if ((index + 1) % VALUES_IN_A_LINE == 0 || index + 1 == table->values.count) {
            lw_print_line(printer, "%s", line);
            line = NULL;
        }
    }
    lw_print_line(printer, "};");
    lw_blank_line(printer);
}

void lw_print_types(lw_printer *printer, const lw_plan *plan) {
    LW_EACH(array, plan->program->analysis->function->arrays) {
        if ((*array)->struct_name != NULL) {
            print_struct(printer, *array);
        } else if ((*array)->origin == LW_ORIGIN_TABLE && is_used(plan, *array)) {
            print_table(printer, *array);
        }
    }
}

const char *lw_kernel_name(const lw_printer *printer, uint32_t placement) {
    return lw_text(printer->work, "%s_kernel_%u", printer->prefix, placement + 1);
}

const lw_code *lw_chosen_code(lw_work *work, const lw_plan *plan, uint32_t placement) {
    const lw_placement *own = &plan->placements.items[placement];
    return lw_lower(work, own->kernel, &plan->layouts, &own->chosen->choice);
}

const char *lw_counter_parameters(const lw_printer *printer, const lw_kernel *kernel) {
    const char *text = "";
    for (uint32_t slot = 0; slot < kernel->host_depth; slot++) {
        text = lw_text(printer->work, "%s, int %s", text, kernel->host_loops[slot]->name);
    }
    return text;
}

static const char *parameter_type(const lw_printer *printer, const lw_parameter *parameter) {
    const lw_array *array = parameter->array;
    if (printer->language == LW_LANGUAGE_OPENCL) {
        return lw_text(printer->work, "cl_%s ",
                       array != NULL ? "mem" : lw_type_text(printer->language, parameter->type));
    }
    return array == NULL
               ? lw_text(printer->work, "%s ", lw_type_text(printer->language, parameter->type))
               : lw_text(printer->work, "%s%s *", lw_array_is_written(array) ? "" : "const ",
                         array->struct_name != NULL
                             ? "void"
                             : lw_type_text(printer->language, array->columns.items[0]->type));
}

const char *lw_parameters_text(const lw_printer *printer, const lw_function *function,
                               bool has_types) {
    const char *text = "";
    LW_EACH(parameter, function->parameters) {
        text = lw_text(printer->work, "%s%s%s, ", text,
                       has_types ? parameter_type(printer, parameter) : "", parameter->name);
    }
    return text;
}

void lw_print_size_checks(lw_printer *printer, const lw_function *function, const char *failure) {
    LW_EACH(parameter, function->parameters) {
        if (parameter->is_fixed) {
            lw_print_line(printer, "if (%s != %" PRId64 ") return %s;", parameter->name,
                          parameter->value, failure);
        }
    }
}

void lw_print_data(lw_printer *printer, const lw_plan *plan) {
    LW_EACH(parameter, plan->program->analysis->function->parameters) {
        const lw_array *array = parameter->array;
        if (array == NULL ? parameter->is_fixed : !is_used(plan, array)) {
            if (array != NULL) {
                lw_print_line(printer, "(void)%s;", parameter->name);
            }
            continue;
        }
        const char *member = array != NULL && lw_is_converted(&plan->layouts, array)
                                 ? array->given->name
                                 : parameter->name;
        lw_print_line(
            printer, "data.%s = %s%s;", member,
            array != NULL && printer->language == LW_LANGUAGE_CUDA
                ? lw_text(printer->work, "(%s *)",
                          array->struct_name != NULL
                              ? lw_struct_text(printer, array)
                              : lw_type_text(printer->language, array->columns.items[0]->type))
                : "",
            parameter->name);
    }
}

static void print_start(lw_printer *printer, uint32_t placement, const char *arguments) {
    lw_print_line(printer, "if (!status) status = %s_start(%s);",
                  lw_kernel_name(printer, placement), arguments);
}

static void print_host_loops(lw_printer *printer, lw_stages stages, const char *arguments) {
    LW_EACH(stage, stages) {
        const lw_loop *loop = stage->loop;
        if (loop == NULL) {
            print_start(printer, stage->kernel, arguments);
            continue;
        }
        printer->counters[loop->slot] = loop->name;
        printer->box[loop->slot] = (lw_interval){loop->range.low, loop->range.high + 1};
        lw_print_line(printer, "for (int %s = %s; !status && %s; %s++) {", loop->name,
                      lw_loop_start(printer, loop), lw_loop_test(printer, loop, 1), loop->name);
        print_host_loops(printer, *stage->body,
                         lw_text(printer->work, "%s, %s", arguments, loop->name));
        lw_print_line(printer, "}");
    }
}

void lw_print_stages(lw_printer *printer, const lw_plan *plan, const char *arguments) {
    for (lw_launch_phase phase = LW_PHASE_CONVERT_IN; phase <= LW_PHASE_CONVERT_OUT; phase *= 2) {
        for (uint32_t index = 0; index < plan->placements.count; index++) {
            if (plan->placements.items[index].phase != phase) {
                continue;
            }
            if (printer->depth == 1) {
                lw_print_line(printer, "if (stages & %d) {", phase);
            }
            if (phase != LW_PHASE_RUN) {
                print_start(printer, index, arguments);
            } else if (index == 0) {
                print_host_loops(printer, plan->program->stages, arguments);
            }
        }
        if (printer->depth > 1) {
            lw_print_line(printer, "}");
        }
    }
}

const char *lw_emit(lw_work *work, const lw_plan *plan, lw_language language, const char *prefix) {
    lw_printer printer = lw_printer_create(work, language, prefix);
    lw_print_title(&printer, plan);
    (language == LW_LANGUAGE_CUDA ? lw_print_cuda : lw_print_opencl)(&printer, plan);
    return lw_printed(&printer);
}
