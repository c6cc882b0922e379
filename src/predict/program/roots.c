/* What ptxas can know of an address. It follows sums and multiples exactly. Of anything else, and of
   a register that is written in several places, it knows only how many low bits are zero. */
#include "predict/program/passes.h"
#include "runtime/hash.h"

#include <stdlib.h>

/* No access is wider than 2^4 bytes. */
#define MOST_ZEROS 4U

typedef struct knowledge {
    lw_rooted value;
    uint32_t writers;
    uint32_t version; /* the writers passed so far */
    uint32_t block;   /* of the last of them */
    uint32_t nonzero; /* MOST_ZEROS less the zeros that all its values have */
} knowledge;

typedef struct rooting {
    const lw_program *program;
    knowledge *known;
    uint32_t block;
    bool has_changed;
} rooting;

static uint32_t zeros_of(lw_rooted value) {
    return lw_fewer(value.zeros, lw_trailing_zeros(value.offset));
}

static lw_rooted value_of(const rooting *pass, uint32_t number) {
    const lw_register *given = &LW_ITEMS(pass->program->registers, lw_register)[number];
    const knowledge *known = &pass->known[number];
    if (given->is_constant) {
        return (lw_rooted){0, given->value, MOST_ZEROS};
    }
    if (known->version > 0 && (known->writers == 1 || known->block == pass->block)) {
        return known->value;
    }
    uint32_t loop = LW_ITEMS(pass->program->blocks, lw_block)[pass->block].loop;
    return (lw_rooted){lw_hash(lw_hash(number, known->version), loop), 0,
                       known->writers > 0 ? MOST_ZEROS - known->nonzero : 0};
}

static lw_rooted times(lw_rooted value, uint64_t factor) {
    return (lw_rooted){value.root * factor, value.offset * factor,
                       lw_fewer(value.zeros + lw_trailing_zeros(factor), MOST_ZEROS)};
}

static lw_rooted sum(lw_rooted left, lw_rooted right) {
    return (lw_rooted){left.root + right.root, left.offset + right.offset,
                       lw_fewer(left.zeros, right.zeros)};
}

static lw_rooted result_of(const rooting *pass, const lw_step *step) {
    const uint32_t *sources = lw_sources(pass->program, step);
    lw_rooted fresh = {lw_hash(step->first_operand, UINT64_MAX), 0, 0};
    lw_rooted left = step->sources > 0 ? value_of(pass, sources[0]) : fresh;
    lw_rooted right = step->sources > 1 ? value_of(pass, sources[1]) : fresh;
    switch (step->op) {
    case LW_OP_MOVE:
        return left;
    case LW_OP_RESIZE:
        fresh.zeros = zeros_of(left);
        return step->type.bits >= 32 && step->from.bits >= 32 ? left : fresh;
    case LW_OP_ADD:
        return sum(left, right);
    case LW_OP_SUBTRACT:
        return sum(left, times(right, UINT64_MAX));
    case LW_OP_MULTIPLY:
        fresh.zeros = lw_fewer(zeros_of(left) + zeros_of(right), MOST_ZEROS);
        return right.root == 0 ? times(left, right.offset) : fresh;
    case LW_OP_SHIFT_LEFT:
        fresh.zeros = zeros_of(left);
        return right.root == 0 && right.offset < 64 ? times(left, UINT64_C(1) << right.offset)
                                                    : fresh;
    case LW_OP_AND:
        fresh.zeros = zeros_of(left) > zeros_of(right) ? zeros_of(left) : zeros_of(right);
        return fresh;
    case LW_OP_OR:
    case LW_OP_XOR:
    case LW_OP_SELECT:
        fresh.zeros = lw_fewer(zeros_of(left), zeros_of(right));
        bool adds = step->op == LW_OP_OR && right.root == 0 && right.offset >> left.zeros == 0 &&
                    (left.offset & right.offset) == 0;
        return adds ? sum(left, right) : fresh;
    default:
        return fresh;
    }
}

static void pass_step(rooting *pass, const lw_step *step, lw_rooted *address) {
    if (lw_is_memory_op(step->op)) {
        *address = value_of(pass, *lw_sources(pass->program, step));
        address->offset = (uint64_t)lw_signed_bits(address->offset + step->amount, 32);
    }
    lw_rooted value = result_of(pass, step);
    for (uint32_t index = 0; index < step->results; index++) {
        knowledge *known = &pass->known[lw_results(pass->program, step)[index]];
        known->value = value;
        known->value.root += index;
        known->version++;
        known->block = step->guard == LW_NONE ? pass->block : LW_NONE;
        if (known->nonzero < MOST_ZEROS - zeros_of(value)) {
            known->nonzero = MOST_ZEROS - zeros_of(value);
            pass->has_changed = true;
        }
    }
}

/* Each round but the last lowers some register's zeros, and a change travels through a loop in one. */
#define MOST_ROUNDS 16U

bool lw_root_addresses(const lw_program *program, lw_rooted *addresses) {
    uint32_t registers = LW_COUNT(program->registers, lw_register);
    const lw_step *steps = LW_ITEMS(program->steps, lw_step);
    rooting pass = {program, lw_new_array(registers, sizeof(knowledge)), 0, true};
    if (pass.known == NULL) {
        return false;
    }
    for (uint32_t index = 0; index < LW_COUNT(program->steps, lw_step); index++) {
        for (uint32_t result = 0; result < steps[index].results; result++) {
            pass.known[lw_results(program, &steps[index])[result]].writers++;
        }
    }
    for (uint32_t round = 0; pass.has_changed && round < MOST_ROUNDS; round++) {
        pass.has_changed = false;
        for (uint32_t number = 0; number < registers; number++) {
            pass.known[number].version = 0;
        }
        for (pass.block = 0; pass.block < LW_COUNT(program->blocks, lw_block); pass.block++) {
            const lw_block *block = &LW_ITEMS(program->blocks, lw_block)[pass.block];
            for (uint32_t index = block->first_step; index < block->end_step; index++) {
                pass_step(&pass, &steps[index], &addresses[index]);
            }
        }
    }
    free(pass.known);
    return true;
}
