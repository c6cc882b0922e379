/* Which loads a warp has under way together, and so how often it waits for memory. */
#include "predict/program/passes.h"

#include <stdlib.h>

typedef struct batching {
    lw_program *program;
    uint32_t *awaited; /* for each register, the last batch that it depends on */
    uint32_t batch;
    bool is_open;
    bool has_stored; /* what the batch loaded; only read-only loads can move before that */
} batching;

static void pass_step(batching *pass, const lw_step *step) {
    const lw_program *program = pass->program;
    uint32_t awaited = step->guard != LW_NONE ? pass->awaited[step->guard] : 0;
    for (uint32_t index = 0; index < step->sources; index++) {
        uint32_t own = pass->awaited[lw_sources(program, step)[index]];
        awaited = own > awaited ? own : awaited;
    }
    bool is_far = step->space == LW_SPACE_GLOBAL || step->space == LW_SPACE_GENERIC;
    if (step->accesses > 0 && is_far && (step->op == LW_OP_LOAD || step->results > 0)) {
        bool opens = !pass->is_open || awaited == pass->batch ||
                     (pass->has_stored && step->mode != LW_READ_ONLY);
        pass->has_stored &= !opens;
        LW_ITEMS(program->accesses, lw_access)[step->first_access].opens_batch = opens;
        pass->batch += opens;
        pass->is_open = true;
        awaited = pass->batch;
    } else {
        pass->is_open &= !step->parts_accesses;
        pass->has_stored |=
            awaited == pass->batch && step->op >= LW_OP_STORE && step->space == LW_SPACE_GLOBAL;
    }
    for (uint32_t index = 0; index < step->results; index++) {
        pass->awaited[lw_results(program, step)[index]] = awaited;
    }
}

bool lw_find_batches(lw_program *program) {
    uint32_t registers = LW_COUNT(program->registers, lw_register);
    batching pass = {.program = program, .awaited = lw_new_array(registers, sizeof(uint32_t))};
    const lw_block *blocks = LW_ITEMS(program->blocks, lw_block);
    for (uint32_t number = 0; pass.awaited != NULL && number < LW_COUNT(program->blocks, lw_block);
         number++) {
        pass.is_open &= number > 0 && blocks[number].loop == blocks[number - 1].loop;
        for (uint32_t index = blocks[number].first_step; index < blocks[number].end_step; index++) {
            pass_step(&pass, &LW_ITEMS(program->steps, lw_step)[index]);
        }
    }
    bool has_memory = pass.awaited != NULL;
    free(pass.awaited);
    return has_memory;
}
