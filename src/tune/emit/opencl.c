/* A C file that holds OpenCL 1.2 kernels as text, builds them and launches them. */
#include "tune/emit/program.h"

#include <inttypes.h>
#include <string.h>

/* With $ for the prefix. A sub-buffer lies in its parent, and a buffer over host memory in that. */
static const char CHECKER[] =
    "struct $_span {\n"
    "    cl_mem buffer;\n"
    "    size_t bytes; /* that it must have, if that is known */\n"
    "    cl_mem parent;\n"
    "    size_t start, size;\n"
    "};\n"
    "\n"
    "static cl_int $_locate(struct $_span *span) {\n"
    "    cl_mem buffer = span->buffer;\n"
    "    void *host = NULL;\n"
    "    cl_int status = clGetMemObjectInfo(buffer, CL_MEM_SIZE, sizeof(size_t), &span->size, "
    "NULL);\n"
    "    if (!status) status = clGetMemObjectInfo(buffer, CL_MEM_OFFSET, sizeof(size_t), "
    "&span->start, NULL);\n"
    "    if (!status) status = clGetMemObjectInfo(buffer, CL_MEM_HOST_PTR, sizeof host, &host, "
    "NULL);\n"
    "    if (!status) {\n"
    "        status = clGetMemObjectInfo(buffer, CL_MEM_ASSOCIATED_MEMOBJECT, sizeof(cl_mem), "
    "&span->parent, NULL);\n"
    "    }\n"
    "    cl_mem_flags flags = 0;\n"
    "    if (span->parent == NULL) span->parent = buffer;\n"
    "    if (!status) status = clGetMemObjectInfo(span->parent, CL_MEM_FLAGS, sizeof flags, "
    "&flags, NULL);\n"
    "    if (flags & CL_MEM_USE_HOST_PTR) {\n"
    "        span->parent = NULL;\n"
    "        span->start = (size_t)host;\n"
    "    }\n"
    "    if (!status && span->start % 16 != 0) status = CL_MISALIGNED_SUB_BUFFER_OFFSET;\n"
    "    return status ? status : span->size < span->bytes ? CL_INVALID_BUFFER_SIZE : CL_SUCCESS;\n"
    "}\n"
    "\n"
    "static cl_int $_check(cl_command_queue queue, struct $_span *spans) {\n"
    "    cl_command_queue_properties properties = 0;\n"
    "    cl_int status = clGetCommandQueueInfo(queue, CL_QUEUE_PROPERTIES, sizeof properties, "
    "&properties, NULL);\n"
    "    if (properties & CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE) status = "
    "CL_INVALID_COMMAND_QUEUE;\n"
    "    for (struct $_span *span = spans; !status && span->bytes > 0; span++) {\n"
    "        status = $_locate(span);\n"
    "        for (const struct $_span *other = spans; !status && other < span; other++) {\n"
    "            if (span->parent == other->parent && span->start < other->start + other->size &&\n"
    "                other->start < span->start + span->size) {\n"
    "                status = CL_MEM_COPY_OVERLAP;\n"
    "            }\n"
    "        }\n"
    "    }\n"
    "    return status;\n"
    "}\n"
    "\n";

static void print_with_prefix(lw_printer *printer, const char *text) {
    for (size_t length = 0; *text != '\0'; text += length + (text[length] == '$')) {
        length = strcspn(text, "$");
        lw_buffer_print(printer->text, "%.*s%s", (int)length, text,
                        text[length] == '$' ? printer->prefix : "");
    }
}

/* A string for each line, which holds neither a quote nor a backslash. */
static lw_signature *print_source(lw_printer *printer, const lw_plan *plan) {
    lw_printer source = lw_printer_create(printer->work, printer->language, printer->prefix);
    lw_signature *signatures = LW_NEW(printer->work, lw_signature, plan->placements.count);
    lw_print_line(&source,
                  "#ifdef cl_khr_fp64\n#pragma OPENCL EXTENSION cl_khr_fp64 : enable\n#endif\n");
    lw_print_types(&source, plan);
    for (uint32_t index = 0; index < plan->placements.count; index++) {
        signatures[index] = lw_print_kernel(&source, lw_chosen_code(printer->work, plan, index),
                                            lw_kernel_name(printer, index));
    }
    lw_print_line(printer, "static const char *%s_source[] = {", printer->prefix);
    for (const char *line = lw_printed(&source); *line != '\0'; line = strchr(line, '\n') + 1) {
        lw_print_line(printer, "\"%.*s\\n\",", (int)strcspn(line, "\n"), line);
    }
    lw_print_line(printer, "};");
    lw_blank_line(printer);
    return signatures;
}

static void print_structs(lw_printer *printer, const lw_plan *plan, lw_pointers pointers) {
    lw_print_line(printer, "struct %s_data {", printer->prefix);
    lw_print_line(printer, "cl_kernel kernel[%u];", plan->placements.count);
    LW_EACH(pointer, pointers) {
        lw_print_line(printer, "cl_mem %s;", pointer->name);
    }
    LW_EACH(parameter, plan->program->analysis->function->parameters) {
        if (parameter->array == NULL && !parameter->is_fixed) {
            lw_print_line(printer, "cl_%s %s;", lw_type_text(printer->language, parameter->type),
                          parameter->name);
        }
    }
    lw_print_line(printer, "};");
    print_with_prefix(printer,
                      "\n/* For one host thread and one queue at a time. */\n"
                      "struct $_plan {\n    cl_program program;\n    struct $_data data;\n};\n\n");
}

static void print_argument(lw_printer *printer, uint32_t *number, const char *owner,
                           const char *name) {
    lw_print_line(printer, "if (!status) status = clSetKernelArg(kernel, %u, sizeof %s%s, &%s%s);",
                  (*number)++, owner, name, owner, name);
}

static void print_start(lw_printer *printer, const lw_plan *plan, uint32_t index,
                        const lw_signature *signature) {
    const lw_placement *placement = &plan->placements.items[index];
    const uint32_t *block = placement->chosen->choice.block;
    uint32_t number = 0;
    lw_print_line(printer,
                  "static cl_int %s_start(const struct %s_data *data, cl_command_queue queue%s) {",
                  lw_kernel_name(printer, index), printer->prefix,
                  lw_counter_parameters(printer, placement->kernel));
    lw_print_line(printer,
                  "const size_t global[] = {%" PRId64 ", %" PRId64 ", %" PRId64
                  "}, local[] = {%u, %u, %u};",
                  signature->grid[0] * block[0], signature->grid[1] * block[1],
                  signature->grid[2] * block[2], block[0], block[1], block[2]);
    lw_print_line(printer, "cl_kernel kernel = data->kernel[%u];", index);
    lw_print_line(printer, "cl_int status = CL_SUCCESS;");
    LW_EACH(pointer, signature->pointers) {
        print_argument(printer, &number, "data->", pointer->name);
    }
    LW_EACH(scalar, signature->scalars) {
        print_argument(printer, &number, "data->", (*scalar)->name);
    }
    LW_EACH(counter, signature->counters) {
        print_argument(printer, &number, "", *counter);
    }
    lw_print_line(printer, "return status ? status : clEnqueueNDRangeKernel(queue, kernel, 3, "
                           "NULL, global, local, 0, NULL, NULL);");
    lw_print_line(printer, "}");
    lw_blank_line(printer);
}

static void print_destroy(lw_printer *printer, const lw_plan *plan, lw_pointers pointers) {
    lw_print_line(printer, "void %s_destroy(struct %s_plan *plan) {", printer->prefix,
                  printer->prefix);
    lw_print_line(printer, "if (plan == NULL) return;");
    lw_print_line(printer, "for (int at = 0; at < %u; at++) {", plan->placements.count);
    lw_print_line(printer,
                  "if (plan->data.kernel[at] != NULL) clReleaseKernel(plan->data.kernel[at]);");
    lw_print_line(printer, "}");
    LW_EACH(pointer, pointers) {
        if (pointer->is_own) {
            lw_print_line(printer, "if (plan->data.%s != NULL) clReleaseMemObject(plan->data.%s);",
                          pointer->name, pointer->name);
        }
    }
    lw_print_line(printer, "if (plan->program != NULL) clReleaseProgram(plan->program);");
    lw_print_line(printer, "free(plan);");
    lw_print_line(printer, "}");
    lw_blank_line(printer);
}

static void print_create(lw_printer *printer, const lw_plan *plan, lw_pointers pointers) {
    print_with_prefix(
        printer,
        "/* Builds the kernels, and allocates what they need beside the caller's arrays. */\n"
        "cl_int $_create(cl_context context, cl_device_id device, struct $_plan **created) {\n"
        "    struct $_plan *plan = (struct $_plan *)calloc(1, sizeof *plan);\n"
        "    cl_int status = plan != NULL ? CL_SUCCESS : CL_OUT_OF_HOST_MEMORY;\n"
        "    const cl_uint lines = sizeof $_source / sizeof *$_source;\n"
        "    if (!status) plan->program = clCreateProgramWithSource(context, lines, $_source, "
        "NULL, &status);\n"
        "    if (!status) status = clBuildProgram(plan->program, 1, &device, \"-cl-std=CL1.2\", "
        "NULL, NULL);\n");
    printer->depth++;
    for (uint32_t index = 0; index < plan->placements.count; index++) {
        lw_print_line(
            printer,
            "if (!status) plan->data.kernel[%u] = clCreateKernel(plan->program, \"%s\", &status);",
            index, lw_kernel_name(printer, index));
    }
    LW_EACH(pointer, pointers) {
        if (pointer->is_own) {
            lw_print_line(
                printer,
                "if (!status) plan->data.%s = clCreateBuffer(context, CL_MEM_READ_WRITE, %" PRId64
                ", NULL, &status);",
                pointer->name, pointer->bytes);
        }
    }
    lw_print_line(printer, "if (status) %s_destroy(plan);", printer->prefix);
    lw_print_line(printer, "*created = status ? NULL : plan;");
    lw_print_line(printer, "return status;");
    lw_print_line(printer, "}");
    lw_blank_line(printer);
}

static void print_launcher(lw_printer *printer, const lw_plan *plan, lw_pointers pointers) {
    const lw_function *function = plan->program->analysis->function;
    const char *prefix = printer->prefix;
    const char *parameters = lw_parameters_text(printer, function, true);
    lw_print_line(
        printer,
        "/* `stages` adds up: 1 converts arrays into the plan, 2 runs, and 4 converts them back.");
    lw_print_line(printer,
                  "   It does not wait, and refuses other sizes and buffers that overlap. */");
    lw_print_line(printer,
                  "cl_int %s_launch_stages(\n    %sstruct %s_plan *plan, int stages, "
                  "cl_command_queue queue) {",
                  prefix, parameters, prefix);
    lw_print_size_checks(printer, function, "CL_INVALID_VALUE");
    lw_print_line(printer, "struct %s_data data = plan->data;", prefix);
    lw_print_data(printer, plan);
    lw_print_line(printer, "struct %s_span spans[] = {", prefix);
    LW_EACH(pointer, pointers) {
        if (!pointer->is_own) {
            lw_print_line(printer, "{data.%s, %" PRId64 ", NULL, 0, 0},", pointer->name,
                          pointer->array->is_sized ? pointer->bytes : 1);
        }
    }
    lw_print_line(printer, "{NULL, 0, NULL, 0, 0},");
    lw_print_line(printer, "};");
    lw_print_line(printer, "cl_int status = %s_check(queue, spans);", prefix);
    lw_print_stages(printer, plan, "&data, queue");
    lw_print_line(printer, "return status;");
    lw_print_line(printer, "}");
    lw_blank_line(printer);
    lw_print_line(printer,
                  "cl_int %s_launch(\n    %sstruct %s_plan *plan, cl_command_queue queue) {",
                  prefix, parameters, prefix);
    lw_print_line(printer, "return %s_launch_stages(%splan, 7, queue);", prefix,
                  lw_parameters_text(printer, function, false));
    lw_print_line(printer, "}");
}

void lw_print_opencl(lw_printer *printer, const lw_plan *plan) {
    lw_pointers pointers = lw_all_pointers(printer, plan);
    lw_print_line(printer,
                  "#ifndef CL_TARGET_OPENCL_VERSION\n#define CL_TARGET_OPENCL_VERSION 120\n#endif\n"
                  "#include <CL/cl.h>\n#include <stdlib.h>\n");
    const lw_signature *signatures = print_source(printer, plan);
    print_structs(printer, plan, pointers);
    for (uint32_t index = 0; index < plan->placements.count; index++) {
        print_start(printer, plan, index, &signatures[index]);
    }
    print_with_prefix(printer, CHECKER);
    print_destroy(printer, plan, pointers);
    print_create(printer, plan, pointers);
    print_launcher(printer, plan, pointers);
}
