/* A plan as one self-contained file: its kernels, and a launcher. docs/tune.md has the interface. */
#ifndef LW_TUNE_EMIT_H
#define LW_TUNE_EMIT_H

#include "tune/emit/printer.h"
#include "tune/search/plan.h"

/* `prefix` is an identifier, and starts every name in the file. */
const char *lw_emit(lw_work *work, const lw_plan *plan, lw_language language, const char *prefix);

/* A CUDA file's parts, for a benchmark that puts several kernels behind one launcher. The launcher
   calls PREFIX_kernel_N_start for the placement numbered N, from 1. */
void lw_print_cuda_head(lw_printer *printer, const lw_plan *plan);
void lw_print_cuda_kernel(lw_printer *printer, const lw_code *code, const char *name);
void lw_print_cuda_launcher(lw_printer *printer, const lw_plan *plan);

#endif
