/* Turning operands into registers. */
#include "predict/program/lowering.h"

#include <inttypes.h>
#include <stdio.h>

static uint32_t add_register(lw_lowering *lowering, lw_register added) {
    lw_buffer *registers = &lowering->program->registers;
    return lw_buffer_append(registers, &added, sizeof added) ? LW_COUNT(*registers, lw_register) - 1
                                                             : 0;
}

uint32_t lw_new_register(lw_lowering *lowering, uint32_t bits) {
    return add_register(lowering, (lw_register){.bits = (uint8_t)(bits - 1 < 64 ? bits : 64)});
}

lw_register lw_register_at(const lw_lowering *lowering, uint32_t number) {
    const lw_buffer *registers = &lowering->program->registers;
    return registers->failed ? (lw_register){.bits = 64}
                             : LW_ITEMS(*registers, lw_register)[number];
}

uint32_t lw_constant(lw_lowering *lowering, uint64_t value) {
    char key[24];
    (void)snprintf(key, sizeof key, "%" PRIx64, value);
    uint32_t number = (uint32_t)json_integer_value(json_object_get(lowering->named, key));
    if (number == 0) {
        number = add_register(lowering, (lw_register){64, true, value});
        (void)json_object_set_new(lowering->named, key, json_integer(number));
    }
    return number;
}

uint32_t lw_own_register(lw_lowering *lowering, uint32_t symbol) {
    uint32_t *number =
        &lowering->frame->registers[symbol - lowering->frame->function->first_symbol];
    if (*number == 0) {
        const lw_ptx_symbol *symbols = LW_ITEMS(lowering->program->module->symbols, lw_ptx_symbol);
        *number = lw_new_register(lowering, symbols[symbol].type.bits);
    }
    return *number;
}

bool lw_is_call_parameter(const lw_lowering *lowering, const lw_ptx_operand *operand) {
    const lw_ptx_symbol *symbol = lw_symbol_of(lowering, operand);
    const lw_ptx_function *function = lowering->frame->function;
    uint32_t place = operand->symbol - function->first_symbol;
    return symbol != NULL && symbol->kind == LW_SYMBOL_VARIABLE &&
           symbol->space == LW_SPACE_PARAM && place < function->symbols &&
           !(function->is_kernel && place < function->parameters);
}

uint32_t lw_variable_address(lw_lowering *lowering, uint32_t symbol) {
    lw_program *program = lowering->program;
    if (lowering->addresses[symbol] == 0) {
        lw_variable variable = {.symbol =
                                    &LW_ITEMS(program->module->symbols, lw_ptx_symbol)[symbol]};
        lw_space space = variable.symbol->space;
        bool is_region = space != LW_SPACE_SHARED && space != LW_SPACE_LOCAL;
        uint64_t address = lw_region_address(LW_COUNT(program->regions, lw_variable));
        variable.address_register = add_register(lowering, (lw_register){64, true, address});
        lw_buffer_append(is_region ? &program->regions : &program->variables, &variable,
                         sizeof variable);
        lowering->addresses[symbol] = variable.address_register;
    }
    return lowering->addresses[symbol];
}

static uint32_t unknown(lw_lowering *lowering) {
    return lw_compute(lowering, (lw_step){.op = LW_OP_OPAQUE, .type = LW_U64}, LW_NONE, LW_NONE,
                      LW_NONE);
}

static uint32_t read_lane_mask(lw_lowering *lowering, lw_span name) {
    static const struct {
        const char *name;
        uint32_t at_lane_0;
        bool is_inverted;
    } MASKS[] = {{"%lanemask_eq", 1, false},
                 {"%lanemask_ge", UINT32_MAX, false},
                 {"%lanemask_gt", UINT32_MAX - 1, false},
                 {"%lanemask_lt", UINT32_MAX, true},
                 {"%lanemask_le", UINT32_MAX - 1, true}};
    for (size_t index = 0; index < sizeof MASKS / sizeof *MASKS; index++) {
        if (lw_span_is(name, MASKS[index].name)) {
            uint32_t mask =
                lw_binary(lowering, LW_OP_SHIFT_LEFT, LW_U32,
                          lw_constant(lowering, MASKS[index].at_lane_0), LW_REGISTER_LANE);
            uint32_t flip = lw_constant(lowering, MASKS[index].is_inverted ? UINT32_MAX : 0);
            return lw_binary(lowering, LW_OP_XOR, LW_U32, mask, flip);
        }
    }
    return unknown(lowering);
}

static uint32_t read_special(lw_lowering *lowering, lw_span name) {
    static const char *const NAMES[LW_LAUNCH_REGISTERS] = {
        "%tid.x",    "%tid.y",    "%tid.z",  "%ctaid.x",          "%ctaid.y",
        "%ctaid.z",  "%ntid.x",   "%ntid.y", "%ntid.z",           "%nctaid.x",
        "%nctaid.y", "%nctaid.z", "%laneid", "%dynamic_smem_size"};
    for (uint32_t number = 0; number < LW_LAUNCH_REGISTERS; number++) {
        if (lw_span_is(name, NAMES[number])) {
            return number;
        }
    }
    return read_lane_mask(lowering, name);
}

static uint32_t read_symbol(lw_lowering *lowering, const lw_ptx_operand *operand) {
    const lw_ptx_symbol *symbol = lw_symbol_of(lowering, operand);
    if (symbol->kind != LW_SYMBOL_VARIABLE || operand->is_part ||
        lw_is_call_parameter(lowering, operand)) {
        return unknown(lowering);
    }
    uint32_t number = symbol->space == LW_SPACE_REGISTER
                          ? lw_own_register(lowering, operand->symbol)
                          : lw_variable_address(lowering, operand->symbol);
    if (operand->value != 0 && !operand->is_address) {
        return lw_binary(lowering, LW_OP_ADD, LW_U64, number,
                         lw_constant(lowering, operand->value));
    }
    return number;
}

uint32_t lw_read(lw_lowering *lowering, const lw_ptx_operand *operand, lw_ptx_type type) {
    uint32_t number = 0;
    if (operand->kind == LW_OPERAND_SYMBOL) {
        number = read_symbol(lowering, operand);
    } else if (operand->kind == LW_OPERAND_SPECIAL) {
        number = read_special(lowering, operand->name);
    } else if (operand->kind == LW_OPERAND_SINK) {
        number = unknown(lowering);
    } else {
        uint64_t value = lw_ptx_number_as(operand, type);
        number = lw_constant(lowering, type.kind == 'p' ? value != 0 : value);
    }
    return operand->is_negated
               ? lw_binary(lowering, LW_OP_XOR, LW_PREDICATE, number, lw_constant(lowering, 1))
               : number;
}

uint32_t lw_written(lw_lowering *lowering, const lw_ptx_operand *operand) {
    const lw_ptx_symbol *symbol = lw_symbol_of(lowering, operand);
    if (symbol != NULL && symbol->kind == LW_SYMBOL_VARIABLE &&
        symbol->space == LW_SPACE_REGISTER && !operand->is_address) {
        /* Vector registers are never written, so what is read from one is unknown. */
        return symbol->is_array ? lw_new_register(lowering, 64)
                                : lw_own_register(lowering, operand->symbol);
    }
    if (operand->kind != LW_OPERAND_SINK) {
        lw_lowering_fail(lowering, "must write to a register");
    }
    return lw_new_register(lowering, 64);
}

uint32_t lw_source(lw_lowering *lowering, uint32_t position, lw_ptx_type type) {
    return lw_read(lowering, lw_operand_at(lowering, position, NULL), type);
}

uint32_t lw_result(lw_lowering *lowering) {
    return lw_written(lowering, lw_operand_at(lowering, 0, NULL));
}
