/* Adding steps. */
#include "predict/program/lowering.h"

static void append(lw_lowering *lowering, lw_step step, const uint32_t *operands) {
    lw_program *program = lowering->program;
    step.origin = lowering->now.origin;
    step.from = step.from.kind != 0 ? step.from : step.type;
    step.first_operand = LW_COUNT(program->operands, uint32_t);
    if (step.results + step.sources > 0) {
        lw_buffer_append(&program->operands, operands,
                         (step.results + step.sources) * sizeof *operands);
    }
    lw_buffer_append(&program->steps, &step, sizeof step);
}

void lw_emit(lw_lowering *lowering, lw_step step, const uint32_t *operands) {
    step.guard = lowering->now.guard;
    step.guard_negated = lowering->now.guard_negated;
    append(lowering, step, operands);
}

uint32_t lw_compute(lw_lowering *lowering, lw_step step, uint32_t first, uint32_t second,
                    uint32_t third) {
    uint32_t operands[] = {lw_new_register(lowering, step.type.bits), first, second, third};
    step.guard = LW_NONE;
    step.results = 1;
    step.sources = first == LW_NONE ? 0 : second == LW_NONE ? 1 : third == LW_NONE ? 2 : 3;
    append(lowering, step, operands);
    return operands[0];
}

uint32_t lw_binary(lw_lowering *lowering, lw_op op, lw_ptx_type type, uint32_t left,
                   uint32_t right) {
    return lw_compute(lowering, (lw_step){.op = op, .type = type}, left, right, LW_NONE);
}

uint32_t lw_compare(lw_lowering *lowering, uint8_t outcomes, lw_ptx_type type, uint32_t left,
                    uint32_t right) {
    lw_step step = {.op = type.kind == 'f' ? LW_OP_REAL_COMPARE : LW_OP_COMPARE,
                    .type = LW_PREDICATE,
                    .from = type,
                    .mode = outcomes};
    return lw_compute(lowering, step, left, right, LW_NONE);
}

uint32_t lw_select(lw_lowering *lowering, lw_ptx_type type, uint32_t if_true, uint32_t if_false,
                   uint32_t condition) {
    return lw_compute(lowering, (lw_step){.op = LW_OP_SELECT, .type = type}, if_true, if_false,
                      condition);
}

uint32_t lw_resize(lw_lowering *lowering, lw_ptx_type type, lw_ptx_type from, uint32_t value) {
    return lw_compute(lowering, (lw_step){.op = LW_OP_RESIZE, .type = type, .from = from}, value,
                      LW_NONE, LW_NONE);
}

void lw_assign_result(lw_lowering *lowering, uint32_t result, uint32_t value) {
    lw_program *program = lowering->program;
    uint32_t count = LW_COUNT(program->steps, lw_step);
    bool is_newest = value + 1 == LW_COUNT(program->registers, lw_register) && count > 0 &&
                     !program->steps.failed && !program->operands.failed;
    lw_step *last = is_newest ? &LW_ITEMS(program->steps, lw_step)[count - 1] : NULL;
    /* The step that has just made the value can as well write it to its place. */
    if (last != NULL && last->origin == lowering->now.origin && last->results == 1 &&
        *lw_results(program, last) == value && last->op < LW_OP_SHUFFLE) {
        *lw_results(program, last) = result;
        last->guard = lowering->now.guard;
        last->guard_negated = lowering->now.guard_negated;
        return;
    }
    lw_ptx_type type = {'b', lw_register_at(lowering, result).bits};
    lw_emit(lowering, (lw_step){.op = LW_OP_MOVE, .type = type, .results = 1, .sources = 1},
            (uint32_t[]){result, value});
}

static bool is_register(const lw_lowering *lowering, const lw_ptx_operand *operand) {
    const lw_ptx_symbol *symbol = lw_symbol_of(lowering, operand);
    return symbol != NULL && symbol->kind == LW_SYMBOL_VARIABLE &&
           symbol->space == LW_SPACE_REGISTER;
}

void lw_give_up(lw_lowering *lowering, lw_op op) {
    const lw_decoded *now = &lowering->now;
    uint32_t operands[LW_PTX_MAX_OPERANDS];
    lw_step step = {.op = op, .type = LW_U64, .parts_accesses = op == LW_OP_UNSUPPORTED};
    for (uint32_t index = 0; index < now->origin->operands; index++) {
        const lw_ptx_operand *operand = &now->operands[index];
        if (is_register(lowering, operand)) {
            bool is_result = operand->position == 0 && !operand->is_address;
            operands[step.results + step.sources] = lw_own_register(lowering, operand->symbol);
            step.results += is_result && step.sources == 0;
            step.sources += !is_result || step.sources > 0;
        }
    }
    lw_emit(lowering, step, operands);
}
