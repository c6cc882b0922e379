/* Which registers a set of effects depends on. */
#include "predict/program/passes.h"

#include <stdlib.h>

typedef struct marking {
    lw_program *program;
    bool *marked;
    uint32_t *waiting; /* marked registers whose writers are still to be visited */
    uint32_t waiting_count;
    /* Each register's writers are a list of places among the operands, plus one. */
    uint32_t *first_writer;
    uint32_t *next_writer;
    uint32_t *step_at;
} marking;

static void mark(marking *pass, uint32_t number) {
    if (number != LW_NONE && !pass->marked[number]) {
        pass->marked[number] = true;
        pass->waiting[pass->waiting_count++] = number;
    }
}

static void mark_sources(marking *pass, const lw_step *step, uint32_t count) {
    mark(pass, step->guard);
    for (uint32_t index = 0; index < count; index++) {
        mark(pass, lw_sources(pass->program, step)[index]);
    }
}

static bool may_be_in(const lw_step *step, lw_space space) {
    return step->space == space || step->space == LW_SPACE_GENERIC;
}

static void mark_effect(marking *pass, const lw_step *step, bool all_effects) {
    const lw_program *program = pass->program;
    if (all_effects) {
        bool has_effect =
            step->op > LW_OP_OPAQUE && (step->op != LW_OP_LOAD || step->mode > LW_READ_ONLY);
        if (has_effect) {
            mark_sources(pass, step, step->sources);
        }
    } else if (step->op == LW_OP_STORE &&
               ((program->reads_shared && may_be_in(step, LW_SPACE_SHARED)) ||
                (program->reads_local && may_be_in(step, LW_SPACE_LOCAL)))) {
        mark_sources(pass, step, step->sources);
    } else if (step->op > LW_OP_OPAQUE && (step->op != LW_OP_LOAD || step->accesses > 0)) {
        mark_sources(pass, step, lw_is_memory_op(step->op));
    }
}

static void mark_writers(marking *pass, uint32_t number, bool all_effects) {
    lw_program *program = pass->program;
    for (uint32_t place = pass->first_writer[number]; place != 0;
         place = pass->next_writer[place]) {
        const lw_step *step = &LW_ITEMS(program->steps, lw_step)[pass->step_at[place]];
        bool is_evaluated = step->op != LW_OP_OPAQUE && step->op != LW_OP_UNSUPPORTED;
        mark_sources(pass, step,
                     step->op == LW_OP_ATOMIC || step->op == LW_OP_LOAD ? 1
                     : all_effects || is_evaluated                      ? step->sources
                                                                        : 0);
        if (!all_effects) {
            bool is_load = step->op == LW_OP_LOAD;
            program->reads_shared |= is_load && may_be_in(step, LW_SPACE_SHARED);
            program->reads_local |= is_load && may_be_in(step, LW_SPACE_LOCAL);
            program->counts_at_barriers |= step->op == LW_OP_BARRIER;
        }
    }
}

static void mark_all(marking *pass, bool all_effects) {
    const lw_program *program = pass->program;
    const lw_step *steps = LW_ITEMS(program->steps, lw_step);
    uint32_t count = LW_COUNT(program->steps, lw_step);
    for (uint32_t index = 0; index < count; index++) {
        for (uint32_t result = 0; result < steps[index].results; result++) {
            uint32_t place = steps[index].first_operand + result + 1;
            uint32_t *first = &pass->first_writer[lw_results(program, &steps[index])[result]];
            pass->step_at[place] = index;
            pass->next_writer[place] = *first;
            *first = place;
        }
    }
    /* A round may find that shared memory matters, and the next that local memory does. */
    for (uint32_t round = 0; round < 3; round++) {
        for (uint32_t index = 0; index < count; index++) {
            mark_effect(pass, &steps[index], all_effects);
        }
        while (pass->waiting_count > 0) {
            mark_writers(pass, pass->waiting[--pass->waiting_count], all_effects);
        }
    }
}

bool lw_mark_sources(lw_program *program, bool all_effects, bool *marked) {
    size_t registers = LW_COUNT(program->registers, lw_register);
    size_t places = LW_COUNT(program->operands, uint32_t) + 1;
    uint32_t *room = lw_new_array(2 * (registers + places), sizeof *room);
    if (room == NULL) {
        return false;
    }
    marking pass = {.program = program,
                    .marked = marked,
                    .waiting = room,
                    .first_writer = room + registers,
                    .next_writer = room + 2 * registers,
                    .step_at = room + 2 * registers + places};
    mark_all(&pass, all_effects);
    free(room);
    return true;
}
