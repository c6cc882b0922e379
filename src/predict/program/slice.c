#include "predict/program/passes.h"

#include <stdlib.h>
#include <string.h>

/* Each takes 3 KiB in the machine. */
#define MAX_REGISTERS (1U << 17)
/* The product of blocks and registers, which is a bit each. */
#define MAX_LIVE_BITS (UINT64_C(1) << 30)

static bool is_kept(const lw_program *program, const lw_step *step, const bool *matters) {
    bool is_read = false;
    for (uint32_t index = 0; index < step->results; index++) {
        is_read |= matters[lw_results(program, step)[index]];
    }
    return is_read || (step->op > LW_OP_OPAQUE && (step->op != LW_OP_LOAD || step->accesses > 0));
}

/* An operand that does not matter becomes LW_NONE. */
static bool keep_what_matters(lw_program *program, const bool *matters, uint32_t *numbers) {
    lw_register *registers = LW_ITEMS(program->registers, lw_register);
    uint32_t kept = 0;
    for (uint32_t old = 0; old < LW_COUNT(program->registers, lw_register); old++) {
        numbers[old] = matters[old] || old < LW_LAUNCH_REGISTERS ? kept : LW_NONE;
        if (numbers[old] != LW_NONE) {
            registers[kept++] = registers[old];
        }
    }
    program->registers.size = kept * sizeof *registers;
    lw_buffer steps = {0};
    lw_buffer_extend(&steps, 0);
    for (uint32_t number = 0; number < LW_COUNT(program->blocks, lw_block); number++) {
        lw_block *block = &LW_ITEMS(program->blocks, lw_block)[number];
        uint32_t first = LW_COUNT(steps, lw_step);
        for (uint32_t index = block->first_step; index < block->end_step; index++) {
            lw_step step = LW_ITEMS(program->steps, lw_step)[index];
            if (is_kept(program, &step, matters)) {
                step.guard = step.guard != LW_NONE ? numbers[step.guard] : LW_NONE;
                for (uint32_t at = 0; at < step.results + step.sources; at++) {
                    lw_results(program, &step)[at] = numbers[lw_results(program, &step)[at]];
                }
                lw_buffer_append(&steps, &step, sizeof step);
            }
        }
        block->first_step = first;
        block->end_step = LW_COUNT(steps, lw_step);
    }
    lw_buffer_free(&program->steps);
    program->steps = steps;
    return steps.data != NULL && !steps.failed;
}

static void set_bit(uint64_t *bits, uint32_t number, bool value) {
    if (number != LW_NONE) {
        uint64_t bit = UINT64_C(1) << number % 64;
        bits[number / 64] = value ? bits[number / 64] | bit : bits[number / 64] & ~bit;
    }
}

static uint64_t *live_at(const lw_program *program, uint32_t block) {
    return program->live + (size_t)block * program->live_words;
}

static bool update_live(const lw_program *program, uint32_t number, uint64_t *live) {
    const lw_block *block = &LW_ITEMS(program->blocks, lw_block)[number];
    for (uint32_t word = 0; word < program->live_words; word++) {
        live[word] = (block->taken != LW_NONE ? live_at(program, block->taken)[word] : 0) |
                     (block->next != LW_NONE ? live_at(program, block->next)[word] : 0);
    }
    for (uint32_t index = block->end_step; index-- > block->first_step;) {
        const lw_step *step = &LW_ITEMS(program->steps, lw_step)[index];
        for (uint32_t at = step->guard == LW_NONE ? 0 : step->results;
             at < step->results + step->sources; at++) {
            set_bit(live, lw_results(program, step)[at], at >= step->results);
        }
        set_bit(live, step->guard, true);
    }
    size_t bytes = program->live_words * sizeof *live;
    bool has_changed = memcmp(live_at(program, number), live, bytes) != 0;
    memcpy(live_at(program, number), live, bytes);
    return has_changed;
}

static void list_carried(lw_program *program, lw_loop *loop, uint64_t *unlisted) {
    const lw_block *blocks = LW_ITEMS(program->blocks, lw_block);
    memcpy(unlisted, live_at(program, loop->first_block), program->live_words * sizeof *unlisted);
    loop->first_carried = LW_COUNT(program->carried, uint32_t);
    for (uint32_t index = blocks[loop->first_block].first_step;
         index < blocks[loop->last_block].end_step; index++) {
        const lw_step *step = &LW_ITEMS(program->steps, lw_step)[index];
        for (uint32_t at = 0; at < step->results; at++) {
            uint32_t number = lw_results(program, step)[at];
            if (number != LW_NONE && (unlisted[number / 64] >> number % 64 & 1) != 0) {
                set_bit(unlisted, number, false);
                lw_buffer_append(&program->carried, &number, sizeof number);
                loop->carried++;
            }
        }
    }
}

static lw_status find_live(lw_program *program, lw_error *error) {
    uint32_t registers = LW_COUNT(program->registers, lw_register);
    uint32_t blocks = LW_COUNT(program->blocks, lw_block);
    if (registers > MAX_REGISTERS || (uint64_t)registers * blocks > MAX_LIVE_BITS) {
        return LW_FAIL(error, LW_ERROR_INPUT,
                       "%s: the kernel's addresses and branches take %u values in %u basic blocks, "
                       "past the limit of %u values or 2^30 for their product",
                       lw_path_tail(program->module->path), registers, blocks, MAX_REGISTERS);
    }
    program->live_words = (registers + 63) / 64;
    program->live = lw_new_array(((size_t)blocks + 1) * program->live_words, sizeof *program->live);
    if (program->live == NULL) {
        return LW_FAIL_PROGRAM_MEMORY(error);
    }
    uint64_t *scratch = live_at(program, blocks);
    for (bool has_changed = true; has_changed;) {
        has_changed = false;
        for (uint32_t number = blocks; number-- > 0;) {
            has_changed |= update_live(program, number, scratch);
        }
    }
    for (uint32_t number = 0; number < LW_COUNT(program->loops, lw_loop); number++) {
        list_carried(program, &LW_ITEMS(program->loops, lw_loop)[number], scratch);
    }
    return program->carried.failed ? LW_FAIL_PROGRAM_MEMORY(error) : LW_OK;
}

lw_status lw_slice(lw_program *program, lw_error *error) {
    uint32_t registers = LW_COUNT(program->registers, lw_register);
    bool *matters = lw_new_array(registers, sizeof *matters);
    uint32_t *numbers = lw_new_array(registers, sizeof *numbers);
    bool has_memory = matters != NULL && numbers != NULL &&
                      lw_mark_sources(program, false, matters) &&
                      keep_what_matters(program, matters, numbers);
    free(matters);
    free(numbers);
    return has_memory ? find_live(program, error) : LW_FAIL_PROGRAM_MEMORY(error);
}
