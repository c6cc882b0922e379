/* A kernel's head: its parameters, and where each of its threads stands. */
#include "tune/emit/program.h"
#include "tune/nest/names.h"
#include "tune/search/gains.h"

#include <ctype.h>
#include <inttypes.h>
#include <string.h>

/* CUDA's limit for a grid's y and z. */
#define MOST_BLOCKS_ACROSS 65535

static bool is_name_part(char letter) {
    return isalnum((unsigned char)letter) || letter == '_';
}

/* Only what the body uses is declared, so that a compiler has nothing to warn of. */
static bool mentions(const char *text, const char *name) {
    size_t length = strlen(name);
    for (const char *at = strstr(text, name); at != NULL; at = strstr(at + 1, name)) {
        if ((at == text || (!is_name_part(at[-1]) && at[-1] != '.')) && !is_name_part(at[length])) {
            return true;
        }
    }
    return false;
}

static const char *index_text(const lw_printer *printer, bool of_block, uint32_t dimension) {
    return printer->language == LW_LANGUAGE_CUDA
               ? lw_text(printer->work, "%sIdx.%c", of_block ? "block" : "thread", "xyz"[dimension])
               : lw_text(printer->work, "get_%s_id(%u)", of_block ? "group" : "local", dimension);
}

static const char *times(lw_work *work, const char *text, int64_t factor) {
    return factor == 1 ? text : lw_text(work, "%s * %" PRId64, text, factor);
}

static bool fits_grid(const lw_code *code) {
    bool fits = code->kernel->axis_count <= 3;
    for (uint32_t place = 1; place < code->kernel->axis_count; place++) {
        fits &= code->cuts[code->grid_order[place]].blocks <= MOST_BLOCKS_ACROSS;
    }
    return fits;
}

static void print_axes(lw_printer *printer, const char *body) {
    lw_work *work = printer->work;
    const lw_code *code = printer->code;
    int64_t faster = 1;
    for (uint32_t place = 0; place < code->kernel->axis_count; place++) {
        const lw_cut *cut = &code->cuts[code->grid_order[place]];
        uint32_t slot = lw_axis_slot(code->kernel, code->grid_order[place]);
        const char *value = fits_grid(code)
                                ? index_text(printer, true, place)
                                : lw_text(work, "%s / %" PRId64 " %% %" PRId64,
                                          index_text(printer, true, 0), faster, cut->blocks);
        faster *= cut->blocks;
        value = times(work, value, lw_cut_span(cut));
        /* The index is unsigned, and nvcc warns of a negative constant that is added to it. */
        value = cut->origin == 0 ? value
                                 : lw_text(work, "%s %c %" PRId64, value,
                                           cut->origin < 0 ? '-' : '+', imaxabs(cut->origin));
        if (mentions(body, printer->counters[LW_FIRST_SLOT(slot)])) {
            lw_print_line(printer, "const int %s = %s;", printer->counters[LW_FIRST_SLOT(slot)],
                          value);
            value = printer->counters[LW_FIRST_SLOT(slot)];
        }
        if (cut->threads > 1) {
            value = lw_text(work, "%s + %s", value,
                            times(work, index_text(printer, false, cut->dimension), cut->copies));
        }
        if (mentions(body, printer->counters[slot])) {
            lw_print_line(printer, "const int %s = %s;", printer->counters[slot], value);
        }
    }
}

static void print_variables(lw_printer *printer, const char *body) {
    lw_work *work = printer->work;
    const lw_code *code = printer->code;
    const char *thread = NULL;
    int64_t faster = 1;
    for (uint32_t dimension = 0; dimension < 3; faster *= code->choice.block[dimension++]) {
        const char *own = index_text(printer, false, dimension);
        if (dimension == 0 || code->choice.block[dimension] > 1) {
            thread = lw_joined(work, thread, " + ", times(work, own, faster));
        }
        if (code->choice.across[dimension] == LW_LANES) {
            lw_print_line(printer, "const int lane = %s;", own);
        }
    }
    if (mentions(body, "thread")) {
        lw_print_line(printer, "const int thread = %s;", thread);
    }
    print_axes(printer, body);
    const char *rows = code->choice.rows > 1 ? lw_text(work, "[%u]", code->choice.rows) : "";
    const char *items = code->items > 1 ? lw_text(work, "[%" PRId64 "]", code->items) : "";
    LW_EACH(scalar, code->kernel->privates) {
        lw_print_line(printer, "%s %s%s%s = %s;", lw_type_text(printer->language, (*scalar)->type),
                      (*scalar)->name, rows, items,
                      *rows != '\0' && *items != '\0'   ? "{{0}}"
                      : *rows != '\0' || *items != '\0' ? "{0}"
                                                        : "0");
    }
}

static void name_counters(lw_printer *printer) {
    const lw_kernel *kernel = printer->code->kernel;
    printer->names = (lw_texts){0};
    LW_EACH(name, kernel->names) {
        LW_PUSH(printer->work, printer->names, *name);
    }
    memcpy(printer->box, printer->code->box, sizeof printer->box);
    printer->counters[LW_LANE_SLOT] = "lane";
    for (uint32_t slot = 0; slot < lw_inner_slot(kernel); slot++) {
        const char *name = slot < kernel->host_depth ? kernel->host_loops[slot]->name
                                                     : kernel->axes[slot - kernel->host_depth].name;
        printer->counters[slot] = name;
        printer->counters[LW_FIRST_SLOT(slot)] =
            lw_take_name(printer->work, &printer->names, lw_text(printer->work, "%s_first", name));
    }
}

static void print_comment(lw_printer *printer) {
    const lw_code *code = printer->code;
    const lw_kernel *kernel = code->kernel;
    if (kernel->converted != NULL) {
        lw_print_line(printer, "/* Copies %s %s the layout of the kernels: %s. */",
                      kernel->converted->name,
                      lw_kernel_touches(kernel, kernel->converted, true) ? "into" : "out of",
                      lw_layout_text(printer->work, code->layouts->of[kernel->converted->number]));
    } else if (code->choice.across[0] == LW_NOTHING) {
        lw_print_line(printer, "/* Line %u, on one thread. */", kernel->line);
    } else {
        lw_print_line(printer, "/* Line %u. Threads go along %s, and each has %u x %u points. */",
                      kernel->line, lw_map_text(printer->work, kernel, &code->choice, ", "),
                      code->choice.points, code->choice.rows);
    }
}

/* Under CUDA, constant memory is a symbol that the start function copies into. */
static const char *pointer_parameter(lw_printer *printer, const lw_pointer *pointer) {
    lw_memory memory = printer->code->choice.memories[pointer->array->number];
    bool is_cuda = printer->language == LW_LANGUAGE_CUDA;
    bool is_plain = memory == LW_MEMORY_GLOBAL &&
                    !lw_kernel_touches(printer->code->kernel, pointer->array, true);
    if (is_cuda && memory == LW_MEMORY_CONSTANT) {
        lw_print_line(printer, "static __constant__ %s %s_table_%s[%" PRId64 "];", pointer->type,
                      printer->kernel_name, pointer->name, pointer->elements);
        return NULL;
    }
    return lw_text(printer->work, "%s%s%s *%s%s",
                   is_cuda                        ? ""
                   : memory == LW_MEMORY_CONSTANT ? "__constant "
                                                  : "__global ",
                   memory == LW_MEMORY_GLOBAL ? "" : "const ", pointer->type,
                   is_plain  ? ""
                   : is_cuda ? "__restrict__ "
                             : "restrict ",
                   pointer->name);
}

static const char *print_symbols(lw_printer *printer, const char *body, lw_signature *signature) {
    lw_work *work = printer->work;
    const lw_kernel *kernel = printer->code->kernel;
    const char *parameters = NULL;
    lw_arrays arrays = lw_arrays_of(work, kernel);
    LW_EACH(array, arrays) {
        lw_add_pointers(printer, printer->code->layouts, *array, &signature->pointers);
    }
    LW_EACH(pointer, signature->pointers) {
        const char *own = pointer_parameter(printer, pointer);
        parameters = own != NULL ? lw_joined(work, parameters, ",\n    ", own) : parameters;
    }
    LW_EACH(parameter, kernel->function->parameters) {
        if (parameter->array == NULL && !parameter->is_fixed && mentions(body, parameter->name)) {
            LW_PUSH(work, signature->scalars, parameter);
            parameters =
                lw_joined(work, parameters, ",\n    ",
                          lw_text(work, "%s %s", lw_type_text(printer->language, parameter->type),
                                  parameter->name));
        }
    }
    for (uint32_t slot = 0; slot < kernel->host_depth; slot++) {
        LW_PUSH(work, signature->counters, printer->counters[slot]);
        parameters = lw_joined(work, parameters, ",\n    ",
                               lw_text(work, "int %s", printer->counters[slot]));
    }
    return parameters != NULL ? parameters : "void";
}

lw_signature lw_print_kernel(lw_printer *file, const lw_code *code, const char *name) {
    const uint32_t *block = code->choice.block;
    lw_printer printer = lw_printer_create(file->work, file->language, file->prefix);
    lw_printer head;
    printer.code = code;
    printer.kernel_name = name;
    printer.depth = 1;
    name_counters(&printer);
    lw_print_tiles(&printer);
    lw_print_partials(&printer);
    size_t declared = printer.text->size;
    lw_print_steps(&printer, code->steps);
    /* Where a block may return before a barrier, PoCL 3.1 miscompiles branches past the last one. */
    if (file->language == LW_LANGUAGE_OPENCL && code->is_divided && code->block.count > 0) {
        lw_print_line(&printer, "%s", lw_barrier_text(&printer));
    }
    const char *text = lw_printed(&printer);
    const char *body = text + declared;

    head = printer;
    head.text = file->text;
    head.depth = 0;
    lw_signature signature = {.grid = {fits_grid(code) ? 1 : code->blocks, 1, 1}};
    for (uint32_t place = 0; fits_grid(code) && place < code->kernel->axis_count; place++) {
        signature.grid[place] = code->cuts[code->grid_order[place]].blocks;
    }
    lw_print_combiners(&head);
    const char *parameters = print_symbols(&head, body, &signature);
    print_comment(&head);
    if (file->language == LW_LANGUAGE_CUDA) {
        lw_print_line(&head, "static __global__ void __launch_bounds__(%" PRId64 ") %s(",
                      code->threads, name);
    } else {
        lw_print_line(&head, "__kernel __attribute__((reqd_work_group_size(%u, %u, %u))) void %s(",
                      block[0], block[1], block[2], name);
    }
    lw_print_line(&head, "    %s) {", parameters);
    lw_buffer_print(file->text, "%.*s", (int)declared, text);
    print_variables(&head, body);
    lw_buffer_print(file->text, "%s}\n\n", body);
    return signature;
}
