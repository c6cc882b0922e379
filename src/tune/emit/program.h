/* What a CUDA file and an OpenCL file have in common, around their kernels' bodies. */
#ifndef LW_TUNE_EMIT_PROGRAM_H
#define LW_TUNE_EMIT_PROGRAM_H

#include "tune/emit/emit.h"

/* An array in memory, or one column of an array that is split. */
typedef struct lw_pointer {
    const lw_array *array;
    const char *name;
    const char *type; /* of an element */
    int64_t elements, bytes;
    bool is_own; /* the launcher provides it, and not the caller */
} lw_pointer;
typedef LW_LIST(lw_pointer) lw_pointers;

/* What a kernel is called with. */
typedef struct lw_signature {
    lw_pointers pointers;
    LW_LIST(const lw_parameter *) scalars;
    lw_texts counters;
    int64_t grid[3];
} lw_signature;

/* kernels.c */
lw_signature lw_print_kernel(lw_printer *file, const lw_code *code, const char *name);

/* program.c */
void lw_add_pointers(const lw_printer *printer, const lw_layouts *layouts, const lw_array *array,
                     lw_pointers *pointers);
lw_pointers lw_all_pointers(const lw_printer *printer, const lw_plan *plan);
void lw_print_title(lw_printer *printer, const lw_plan *plan);
/* The structs and the tables. */
void lw_print_types(lw_printer *printer, const lw_plan *plan);
const char *lw_kernel_name(const lw_printer *printer, uint32_t placement);
const lw_code *lw_chosen_code(lw_work *work, const lw_plan *plan, uint32_t placement);
/* ", int t" for each loop of the host around the kernel. */
const char *lw_counter_parameters(const lw_printer *printer, const lw_kernel *kernel);
/* What a launcher is given, with their types or without. */
const char *lw_parameters_text(const lw_printer *printer, const lw_function *function,
                               bool has_types);
/* Returns `failure` from the launcher unless each size is the one that was tuned for. */
void lw_print_size_checks(lw_printer *printer, const lw_function *function, const char *failure);
/* Fills in `data` from the launcher's parameters. */
void lw_print_data(lw_printer *printer, const lw_plan *plan);
/* The launches, while `status` stays 0. Each start function gets `arguments` and the counters. */
void lw_print_stages(lw_printer *printer, const lw_plan *plan, const char *arguments);

void lw_print_cuda(lw_printer *printer, const lw_plan *plan);
void lw_print_opencl(lw_printer *printer, const lw_plan *plan);

#endif
