/* Compilers test `x >= 0 && y >= 0` and `x == 0 && y == 0` on `x | y`. That is not affine, but its
   sign is as steady as theirs, so an `or` of which only the sign is used is marked. */
#include "predict/program/passes.h"

#include <stdlib.h>

static bool tests_sign(const lw_program *program, const lw_step *step) {
    const lw_register *other =
        &LW_ITEMS(program->registers, lw_register)[lw_sources(program, step)[1]];
    int64_t value = lw_signed_bits(other->value, step->from.bits);
    uint32_t outcomes = step->mode & (LW_LESS | LW_EQUAL | LW_GREATER);
    bool splits_after = outcomes == LW_GREATER || outcomes == (LW_LESS | LW_EQUAL);
    return other->is_constant &&
           (value == 0 || (value == -1 && step->from.kind == 's' && splits_after));
}

/* Backwards, so that a chain of `or`s is settled in one pass. */
static void mark_steps(lw_program *program, bool *is_read_whole) {
    for (uint32_t index = LW_COUNT(program->steps, lw_step); index-- > 0;) {
        lw_step *step = &LW_ITEMS(program->steps, lw_step)[index];
        uint32_t sign_only = step->op == LW_OP_COMPARE && tests_sign(program, step);
        if (step->op == LW_OP_OR && step->type.bits >= 32) {
            step->mode = !is_read_whole[*lw_results(program, step)];
            sign_only = step->mode != 0 ? 2 : 0;
        }
        for (uint32_t at = 0; at < step->sources; at++) {
            uint32_t number = lw_sources(program, step)[at];
            if (number != LW_NONE) {
                is_read_whole[number] |=
                    at >= sign_only ||
                    LW_ITEMS(program->registers, lw_register)[number].bits != step->from.bits;
            }
        }
    }
}

bool lw_mark_sign_tests(lw_program *program) {
    uint32_t registers = LW_COUNT(program->registers, lw_register);
    bool *is_read_whole = lw_new_array(registers, sizeof *is_read_whole);
    if (is_read_whole == NULL) {
        return false;
    }
    /* A register that is live into an earlier block may be read before the pass gets to it. */
    for (uint32_t index = 0; index < LW_COUNT(program->carried, uint32_t); index++) {
        is_read_whole[LW_ITEMS(program->carried, uint32_t)[index]] = true;
    }
    const lw_block *blocks = LW_ITEMS(program->blocks, lw_block);
    bool has_plain_cycle = false;
    for (uint32_t number = 0; number < LW_COUNT(program->blocks, lw_block); number++) {
        bool closes_loop =
            blocks[number].loop != LW_NONE &&
            LW_ITEMS(program->loops, lw_loop)[blocks[number].loop].last_block == number;
        has_plain_cycle |=
            !closes_loop && lw_fewer(blocks[number].taken, blocks[number].next) <= number;
    }
    if (!has_plain_cycle) {
        mark_steps(program, is_read_whole);
    }
    free(is_read_whole);
    return true;
}
