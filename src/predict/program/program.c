#include "predict/program/passes.h"

#include <stdlib.h>

lw_status lw_program_build(const lw_ptx_module *module, const lw_ptx_function *kernel,
                           lw_program *program, lw_error *error) {
    *program = (lw_program){.module = module, .kernel = kernel};
    LW_TRY(lw_lower(program, error));
    LW_TRY(lw_find_flow(program, error));
    if (!lw_find_accesses(program) || !lw_find_batches(program) || !lw_fuse_divisions(program)) {
        return LW_FAIL_PROGRAM_MEMORY(error);
    }
    return lw_slice(program, error);
}

void lw_program_free(lw_program *program) {
    lw_buffer *arrays[] = {&program->steps,   &program->operands, &program->registers,
                           &program->blocks,  &program->loops,    &program->accesses,
                           &program->carried, &program->regions,  &program->variables};
    for (size_t index = 0; index < sizeof arrays / sizeof arrays[0]; index++) {
        lw_buffer_free(arrays[index]);
    }
    free(program->live);
    program->live = NULL;
}
