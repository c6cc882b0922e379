/* A CUDA file, whose launcher C can call. */
#include "tune/emit/program.h"

#include <inttypes.h>

/* As cudaMalloc aligns. */
#define WORKSPACE_ALIGNMENT 256

void lw_print_cuda_head(lw_printer *printer, const lw_plan *plan) {
    lw_print_line(printer, "#include <cuda_runtime.h>\n#include <math.h>\n#include <stdint.h>");
    lw_blank_line(printer);
    lw_print_types(printer, plan);
    lw_print_line(printer, "struct %s_data {", printer->prefix);
    lw_pointers pointers = lw_all_pointers(printer, plan);
    LW_EACH(pointer, pointers) {
        lw_print_line(printer, "%s *%s;", pointer->type, pointer->name);
    }
    LW_EACH(parameter, plan->program->analysis->function->parameters) {
        if (parameter->array == NULL && !parameter->is_fixed) {
            lw_print_line(printer, "%s %s;", lw_type_text(printer->language, parameter->type),
                          parameter->name);
        }
    }
    lw_print_line(printer, "};");
    lw_blank_line(printer);
}

void lw_print_cuda_kernel(lw_printer *printer, const lw_code *code, const char *name) {
    lw_work *work = printer->work;
    lw_signature signature = lw_print_kernel(printer, code, name);
    const char *arguments = NULL;
    lw_print_line(printer,
                  "static cudaError_t %s_start(const %s_data &data, cudaStream_t stream%s) {", name,
                  printer->prefix, lw_counter_parameters(printer, code->kernel));
    LW_EACH(pointer, signature.pointers) {
        if (code->choice.memories[pointer->array->number] != LW_MEMORY_CONSTANT) {
            arguments = lw_joined(work, arguments, ", ", lw_text(work, "data.%s", pointer->name));
            continue;
        }
        lw_print_line(printer,
                      "/* There is one such symbol, so two streams must not run this at once. */");
        lw_print_line(
            printer,
            "if (cudaError_t status = cudaMemcpyToSymbolAsync(%s_table_%s, data.%s, %" PRId64
            ", 0,",
            name, pointer->name, pointer->name, pointer->bytes);
        lw_print_line(printer, "        cudaMemcpyDeviceToDevice, stream)) return status;");
    }
    LW_EACH(scalar, signature.scalars) {
        arguments = lw_joined(work, arguments, ", ", lw_text(work, "data.%s", (*scalar)->name));
    }
    LW_EACH(counter, signature.counters) {
        arguments = lw_joined(work, arguments, ", ", *counter);
    }
    const uint32_t *block = code->choice.block;
    lw_print_line(printer,
                  "%s<<<dim3(%" PRId64 ", %" PRId64 ", %" PRId64
                  "), dim3(%u, %u, %u), 0, stream>>>(%s);",
                  name, signature.grid[0], signature.grid[1], signature.grid[2], block[0], block[1],
                  block[2], arguments != NULL ? arguments : "");
    lw_print_line(printer, "return cudaGetLastError();");
    lw_print_line(printer, "}");
    lw_blank_line(printer);
}

static int64_t workspace_bytes(lw_pointers pointers, const lw_pointer *end) {
    int64_t bytes = 0;
    for (const lw_pointer *pointer = pointers.items; pointer != end; pointer++) {
        bytes += pointer->is_own ? lw_round_up(pointer->bytes, WORKSPACE_ALIGNMENT) : 0;
    }
    return bytes;
}

/* Only an array that some kernel may reach by vectors has to be aligned for them. */
static int64_t alignment_of(const lw_plan *plan, const lw_array *array) {
    int64_t alignment = 1;
    LW_EACH(column, array->columns) {
        alignment = lw_greatest(alignment, lw_type_bytes((*column)->type));
    }
    LW_EACH(placement, plan->placements) {
        if (placement->chosen->choice.vector > 1 &&
            lw_kernel_touches(placement->kernel, array, false)) {
            alignment = LW_VECTOR_BYTES;
        }
    }
    return alignment;
}

static void print_checks(lw_printer *printer, const lw_plan *plan, lw_pointers pointers,
                         int64_t own_bytes) {
    uint32_t count = own_bytes > 0;
    lw_print_line(printer,
                  "const struct { const void *start; size_t bytes, alignment; } spans[] = {");
    LW_EACH(pointer, pointers) {
        if (!pointer->is_own) {
            lw_print_line(printer, "{data.%s, %" PRId64 ", %" PRId64 "},", pointer->name,
                          pointer->bytes, alignment_of(plan, pointer->array));
            count++;
        }
    }
    if (own_bytes > 0) {
        lw_print_line(printer, "{workspace, %" PRId64 ", %d},", own_bytes, LW_VECTOR_BYTES);
    }
    lw_print_line(printer, "};");
    lw_print_line(printer, "for (int at = 0; at < %u; at++) {", count);
    lw_print_line(printer, "const uintptr_t start = (uintptr_t)spans[at].start;");
    lw_print_line(printer, "if (start == 0) return cudaErrorInvalidValue;");
    lw_print_line(printer, "for (int before = 0; before < at; before++) {");
    lw_print_line(printer, "const uintptr_t other = (uintptr_t)spans[before].start;");
    lw_print_line(printer,
                  "if (start < other + spans[before].bytes && other < start + spans[at].bytes) {");
    lw_print_line(printer, "return cudaErrorInvalidValue;");
    lw_print_line(printer, "}");
    lw_print_line(printer, "}");
    lw_print_line(printer,
                  "if (start %% spans[at].alignment != 0) return cudaErrorMisalignedAddress;");
    lw_print_line(printer, "}");
}

static void print_whole_launch(lw_printer *printer, const lw_function *function,
                               int64_t own_bytes) {
    const char *call =
        lw_text(printer->work, "%s_launch_stages(%s%s, 7, stream);", printer->prefix,
                lw_parameters_text(printer, function, false), own_bytes > 0 ? "workspace" : "NULL");
    lw_print_line(printer, "/* All three stages, with a workspace of its own. */");
    lw_print_line(printer, "extern \"C\" cudaError_t %s_launch(\n    %scudaStream_t stream) {",
                  printer->prefix, lw_parameters_text(printer, function, true));
    if (own_bytes == 0) {
        lw_print_line(printer, "return %s", call);
    } else {
        lw_print_line(printer, "void *workspace = NULL;");
        lw_print_line(printer,
                      "cudaError_t status = cudaMallocAsync(&workspace, %" PRId64 ", stream);",
                      own_bytes);
        lw_print_line(printer, "if (status) return status;");
        lw_print_line(printer, "status = %s", call);
        lw_print_line(printer, "cudaFreeAsync(workspace, stream);");
        lw_print_line(printer, "return status;");
    }
    lw_print_line(printer, "}");
}

void lw_print_cuda_launcher(lw_printer *printer, const lw_plan *plan) {
    const lw_function *function = plan->program->analysis->function;
    lw_pointers pointers = lw_all_pointers(printer, plan);
    int64_t own_bytes = workspace_bytes(pointers, pointers.items + pointers.count);
    lw_print_line(printer, "extern \"C\" size_t %s_workspace_bytes(void) {", printer->prefix);
    lw_print_line(printer, "return %" PRId64 ";", own_bytes);
    lw_print_line(printer, "}");
    lw_blank_line(printer);
    lw_print_line(printer, "/* `stages` adds up: 1 converts arrays into the workspace, 2 runs, and "
                           "4 converts them back.");
    lw_print_line(
        printer,
        "   It neither allocates nor waits, and refuses other sizes and arrays that overlap. */");
    lw_print_line(printer,
                  "extern \"C\" cudaError_t %s_launch_stages(\n    %svoid *workspace, int stages, "
                  "cudaStream_t stream) {",
                  printer->prefix, lw_parameters_text(printer, function, true));
    lw_print_size_checks(printer, function, "cudaErrorInvalidValue");
    lw_print_line(printer, "%s_data data;", printer->prefix);
    lw_print_data(printer, plan);
    LW_EACH(pointer, pointers) {
        if (pointer->is_own) {
            lw_print_line(printer, "data.%s = (%s *)((char *)workspace + %" PRId64 ");",
                          pointer->name, pointer->type, workspace_bytes(pointers, pointer));
        }
    }
    if (own_bytes == 0) {
        lw_print_line(printer, "(void)workspace;");
    }
    if (pointers.count > 0) {
        print_checks(printer, plan, pointers, own_bytes);
    }
    lw_print_line(printer, "cudaError_t status = cudaSuccess;");
    lw_print_stages(printer, plan, "data, stream");
    lw_print_line(printer, "return status;");
    lw_print_line(printer, "}");
    lw_blank_line(printer);
    print_whole_launch(printer, function, own_bytes);
}

void lw_print_cuda(lw_printer *printer, const lw_plan *plan) {
    lw_print_cuda_head(printer, plan);
    for (uint32_t index = 0; index < plan->placements.count; index++) {
        lw_print_cuda_kernel(printer, lw_chosen_code(printer->work, plan, index),
                             lw_kernel_name(printer, index));
    }
    lw_print_cuda_launcher(printer, plan);
}
