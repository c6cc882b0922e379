/* Where ptxas puts variables in shared and local memory, which decides their alignment. */
#include "predict/program/lowering.h"

#include <stdlib.h>

/* The kernel's own come first, then the file's, then those that are sized by the launch. */
static int rank_of(const lw_variable *variable) {
    return variable->symbol->is_extern ? 2 : variable->symbol->is_in_function ? 0 : 1;
}

static int compare_variables(const void *left_item, const void *right_item) {
    const lw_variable *left = left_item;
    const lw_variable *right = right_item;
    return rank_of(left) != rank_of(right) ? rank_of(left) - rank_of(right)
                                           : (left->symbol > right->symbol) * 2 - 1;
}

void lw_lay_out_variables(lw_program *program) {
    lw_variable *variables = LW_ITEMS(program->variables, lw_variable);
    uint32_t count = LW_COUNT(program->variables, lw_variable);
    if (count > 0) {
        qsort(variables, count, sizeof *variables, compare_variables);
    }
    for (lw_variable *variable = variables; count-- > 0; variable++) {
        const lw_ptx_symbol *symbol = variable->symbol;
        uint64_t *used =
            symbol->space == LW_SPACE_SHARED ? &program->shared_bytes : &program->local_bytes;
        uint64_t alignment = symbol->is_extern && symbol->alignment < 16 ? 16 : symbol->alignment;
        variable->offset = (*used + alignment - 1) / alignment * alignment;
        *used = variable->offset + (symbol->is_extern ? 0 : symbol->bytes);
        LW_ITEMS(program->registers, lw_register)
        [variable->address_register].value = variable->offset;
    }
}
