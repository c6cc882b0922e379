/* Compilers divide by a constant with a product's high half and a shift. The half alone has a far
   longer period than the quotient, so the two become one step. */
#include "predict/program/passes.h"

#include <stdlib.h>

typedef struct fusing {
    lw_program *program;
    uint32_t *written_at; /* for each register, its latest step so far, plus one */
    uint32_t first_step;  /* of the block */
} fusing;

static const lw_register *register_at(const fusing *pass, uint32_t number) {
    return &LW_ITEMS(pass->program->registers, lw_register)[number];
}

/* The step of this block that made the register with `op`, if its sources still hold. */
static const lw_step *maker(const fusing *pass, uint32_t number, lw_op op) {
    uint32_t after = pass->written_at[number];
    const lw_step *step =
        after > pass->first_step ? &LW_ITEMS(pass->program->steps, lw_step)[after - 1] : NULL;
    if (step == NULL || step->op != op || step->guard != LW_NONE) {
        return NULL;
    }
    const uint32_t *sources = lw_sources(pass->program, step);
    return pass->written_at[sources[0]] < after && pass->written_at[sources[1]] < after ? step
                                                                                        : NULL;
}

/* A signed product with a factor too large for its type is the product with that factor less
   2^bits, plus the other factor. */
static const lw_step *product_in(const fusing *pass, uint32_t number, bool *has_unsigned_factor) {
    const lw_step *sum = maker(pass, number, LW_OP_ADD);
    *has_unsigned_factor = sum != NULL;
    if (sum == NULL) {
        return maker(pass, number, LW_OP_SCALE);
    }
    const uint32_t *terms = lw_sources(pass->program, sum);
    const lw_step *product = maker(pass, terms[0], LW_OP_SCALE);
    if (product == NULL || product->from.kind != 's' || sum->type.bits != product->type.bits) {
        return NULL;
    }
    const uint32_t *factors = lw_sources(pass->program, product);
    const lw_register *factor = register_at(pass, factors[1]);
    return factors[0] == terms[1] && factor->is_constant &&
                   lw_signed_bits(factor->value, product->from.bits) < 0
               ? product
               : NULL;
}

static void fuse(const fusing *pass, lw_step *shift) {
    uint32_t *sources = lw_sources(pass->program, shift);
    const lw_register *amount = register_at(pass, sources[1]);
    bool has_unsigned_factor = false;
    const lw_step *product = product_in(pass, sources[0], &has_unsigned_factor);
    if (product != NULL && amount->is_constant && amount->value < shift->type.bits &&
        product->amount == shift->type.bits && product->from.bits == shift->type.bits &&
        (product->from.kind == 's' || shift->type.kind != 's')) {
        shift->op = LW_OP_SCALE;
        shift->from = product->from;
        shift->mode = has_unsigned_factor;
        shift->amount = product->amount + amount->value;
        shift->type.bits = (uint8_t)(shift->type.bits - amount->value);
        sources[0] = lw_sources(pass->program, product)[0];
        sources[1] = lw_sources(pass->program, product)[1];
    }
}

bool lw_fuse_divisions(lw_program *program) {
    fusing pass = {program,
                   lw_new_array(LW_COUNT(program->registers, lw_register), sizeof(uint32_t)), 0};
    lw_step *steps = LW_ITEMS(program->steps, lw_step);
    for (uint32_t number = 0;
         pass.written_at != NULL && number < LW_COUNT(program->blocks, lw_block); number++) {
        const lw_block *block = &LW_ITEMS(program->blocks, lw_block)[number];
        pass.first_step = block->first_step;
        for (uint32_t index = block->first_step; index < block->end_step; index++) {
            if (steps[index].op == LW_OP_SHIFT_RIGHT) {
                fuse(&pass, &steps[index]);
            }
            for (uint32_t result = 0; result < steps[index].results; result++) {
                pass.written_at[lw_results(program, &steps[index])[result]] = index + 1;
            }
        }
        /* Blocks do not come in the order of their steps. */
        for (uint32_t index = block->first_step; index < block->end_step; index++) {
            for (uint32_t result = 0; result < steps[index].results; result++) {
                pass.written_at[lw_results(program, &steps[index])[result]] = 0;
            }
        }
    }
    bool had_memory = pass.written_at != NULL;
    free(pass.written_at);
    return had_memory;
}
