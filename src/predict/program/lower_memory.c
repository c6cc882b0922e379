/* Loads, stores, atomics, copies and addresses. */
#include "predict/program/lowering.h"

#include <inttypes.h>
#include <stdio.h>

#define MAX_ELEMENTS 8U

static uint64_t window_of(lw_space space) {
    return space == LW_SPACE_SHARED  ? LW_SHARED_WINDOW
           : space == LW_SPACE_LOCAL ? LW_LOCAL_WINDOW
                                     : 0;
}

/* Fills in the step's space, offset and address type, and returns the address's register. */
static uint32_t address_at(lw_lowering *lowering, uint32_t position, lw_space space,
                           lw_step *step) {
    const lw_ptx_operand *operand = lw_operand_at(lowering, position, NULL);
    const lw_ptx_symbol *symbol = lw_symbol_of(lowering, operand);
    if (!operand->is_address) {
        lw_lowering_fail(lowering, "needs an address in brackets as operand %u", position + 1);
    }
    bool is_variable = symbol != NULL && symbol->space != LW_SPACE_REGISTER;
    uint32_t address = lw_read(lowering, operand, LW_U64);
    step->space = is_variable && space == LW_SPACE_GENERIC ? symbol->space : space;
    step->amount = symbol != NULL ? operand->value : 0;
    step->from = (lw_ptx_type){'u', window_of(step->space) != 0 ? 32 : 64};
    return address;
}

/* What a call passes through parameters, it passes here through a register for each part. */
static void pass_parameter(lw_lowering *lowering, const lw_ptx_operand *parameter,
                           const lw_ptx_operand *elements, uint32_t count, bool is_load) {
    lw_ptx_type type = lowering->now.type;
    for (uint32_t index = 0; index < count; index++) {
        char key[48];
        (void)snprintf(key, sizeof key, "%u+%" PRIu64, lw_own_register(lowering, parameter->symbol),
                       parameter->value + index * type.bits / 8U);
        uint32_t part = (uint32_t)json_integer_value(json_object_get(lowering->named, key));
        if (!is_load) {
            part = part != 0 ? part : lw_new_register(lowering, type.bits);
            (void)json_object_set_new(lowering->named, key, json_integer(part));
            lw_assign_result(lowering, part, lw_read(lowering, &elements[index], type));
        } else if (part == 0 || lw_register_at(lowering, part).bits < type.bits) {
            lw_give_up(lowering, LW_OP_OPAQUE);
            return;
        } else {
            uint32_t result = lw_written(lowering, &elements[index]);
            lw_ptx_type wide = {'b', lw_register_at(lowering, result).bits};
            lw_assign_result(lowering, result, lw_resize(lowering, wide, type, part));
        }
    }
}

static uint8_t mode_of(const lw_lowering *lowering) {
    if (lw_is_named(lowering, "ldmatrix stmatrix")) {
        return LW_MATRIX;
    }
    return lw_has_modifier(lowering, "volatile relaxed acquire release mmio") ? LW_ORDERED
           : lw_has_modifier(lowering, "nc")                                  ? LW_READ_ONLY
                                                                              : LW_PLAIN;
}

/* Each matrix has eight rows of 16 bytes, whose addresses eight lanes give. */
static void keep_to_row_lanes(lw_lowering *lowering, uint32_t matrices) {
    lw_decoded *now = &lowering->now;
    uint32_t guard = lw_compare(lowering, LW_LESS, LW_U32, LW_REGISTER_LANE,
                                lw_constant(lowering, (uint64_t)8 * matrices));
    if (now->guard != LW_NONE) {
        uint32_t never = lw_constant(lowering, 0);
        guard = lw_select(lowering, LW_PREDICATE, now->guard_negated ? never : guard,
                          now->guard_negated ? guard : never, now->guard);
    }
    now->guard = guard;
    now->guard_negated = false;
}

static void lower_transfer(lw_lowering *lowering, bool is_load) {
    lw_ptx_type type = lowering->now.type;
    uint32_t count = 0;
    const lw_ptx_operand *elements = lw_operand_at(lowering, is_load ? 0 : 1, &count);
    const lw_ptx_operand *place = lw_operand_at(lowering, is_load ? 1 : 0, NULL);
    lw_step step = {
        .op = is_load ? LW_OP_LOAD : LW_OP_STORE, .type = type, .mode = mode_of(lowering)};
    uint32_t length = 1U << (lw_which_modifier(lowering, "v2 v4 v8") + 1);
    step.bytes = step.mode == LW_MATRIX ? 16 : length * type.bits / 8;
    if (type.bits < 8 || count > MAX_ELEMENTS ||
        (step.mode != LW_MATRIX && count != length && count != 1)) {
        lw_lowering_fail(lowering, "needs a type, and as many elements as it names");
        return;
    }
    if (step.bytes > 16 || (count != length && step.mode != LW_MATRIX)) {
        lw_give_up(lowering, LW_OP_UNSUPPORTED);
        return;
    }
    if (lw_is_call_parameter(lowering, place) && type.bits <= 64) {
        pass_parameter(lowering, place, elements, count, is_load);
        return;
    }
    uint32_t operands[MAX_ELEMENTS + 1];
    operands[is_load ? count : 0] = address_at(lowering, is_load, lowering->now.space, &step);
    for (uint32_t index = 0; index < count; index++) {
        operands[index + !is_load] = is_load ? lw_written(lowering, &elements[index])
                                             : lw_read(lowering, &elements[index], type);
    }
    step.results = is_load ? count : 0;
    step.sources = is_load ? 1 : count + 1;
    if (step.mode == LW_MATRIX) {
        if (is_load) {
            lw_give_up(lowering, LW_OP_OPAQUE);
        }
        keep_to_row_lanes(lowering, count);
    }
    lw_emit(lowering, step, operands);
}

static void lower_atomic(lw_lowering *lowering) {
    lw_ptx_type type = lowering->now.type;
    uint32_t has_result = lw_is_named(lowering, "atom");
    uint32_t length = 1U << (lw_which_modifier(lowering, "v2 v4 v8") + 1);
    lw_step step = {.op = LW_OP_ATOMIC, .type = type, .mode = LW_ORDERED};
    step.bytes = length * type.bits / 8;
    if (step.bytes == 0 || step.bytes > 16) {
        lw_lowering_fail(lowering, "needs a type of 2 to 16 bytes");
        return;
    }
    uint32_t operands[LW_PTX_MAX_OPERANDS];
    const lw_ptx_operand *given = lowering->now.operands;
    for (; has_result && given[step.results].position == 0; step.results++) {
        operands[step.results] = lw_written(lowering, &given[step.results]);
    }
    operands[step.results] = address_at(lowering, has_result, lowering->now.space, &step);
    for (step.sources = 1; step.results + step.sources < lowering->now.origin->operands;
         step.sources++) {
        uint32_t index = step.results + step.sources;
        operands[index] = lw_read(lowering, &given[index], type);
    }
    /* Shared memory has no such operation, so ptxas makes a loop of a load and a swap. */
    if (step.space == LW_SPACE_SHARED && !lw_has_modifier(lowering, "cas exch") &&
        (type.bits != 32 || type.kind == 'f' || type.kind == 'x')) {
        lw_step load = step;
        load.op = LW_OP_LOAD;
        load.mode = LW_RETRIED;
        load.results = 0;
        load.sources = 1;
        lw_emit(lowering, load, &operands[step.results]);
    }
    lw_emit(lowering, step, operands);
}

/* A lane whose source is ignored, or has no bytes, reads nothing and writes zeros. */
static uint32_t reads_source(lw_lowering *lowering) {
    const lw_decoded *now = &lowering->now;
    uint32_t reads = now->guard == LW_NONE
                         ? lw_constant(lowering, 1)
                         : lw_binary(lowering, LW_OP_XOR, LW_PREDICATE, now->guard,
                                     lw_constant(lowering, now->guard_negated));
    if (now->positions > (lw_has_modifier(lowering, "L2::cache_hint") ? 4U : 3U)) {
        uint32_t given = lw_source(lowering, 3, LW_U32);
        bool ignores = lw_register_at(lowering, given).bits == 1;
        reads =
            lw_binary(lowering, LW_OP_AND, LW_PREDICATE, reads,
                      lw_compare(lowering, ignores ? LW_EQUAL : LW_GREATER,
                                 ignores ? LW_PREDICATE : LW_U32, given, lw_constant(lowering, 0)));
    }
    return reads;
}

static void lower_copy(lw_lowering *lowering) {
    lw_decoded *now = &lowering->now;
    uint64_t bytes = lw_operand_at(lowering, 2, NULL)->value;
    if (bytes != 4 && bytes != 8 && bytes != 16) {
        lw_lowering_fail(lowering, "copies 4, 8 or 16 bytes");
        return;
    }
    lw_step store = {.op = LW_OP_STORE, .type = LW_U32, .sources = 1};
    store.bytes = (uint32_t)bytes;
    store.mode = bytes == 16 && lw_has_modifier(lowering, "cg") ? LW_ASYNC_PAST_L1 : LW_ASYNC;
    lw_step load = store;
    load.op = LW_OP_LOAD;
    uint32_t to = address_at(lowering, 0, LW_SPACE_SHARED, &store);
    uint32_t from = address_at(lowering, 1, LW_SPACE_GLOBAL, &load);
    uint32_t reads = reads_source(lowering);
    lw_emit(lowering, store, &to);
    now->guard = reads;
    now->guard_negated = false;
    lw_emit(lowering, load, &from);
}

static uint32_t converted_address(lw_lowering *lowering) {
    uint64_t window = window_of(lowering->now.space);
    uint32_t address = lw_source(lowering, 1, LW_U64);
    bool leaves_generic = lw_has_modifier(lowering, "to");
    lowering->program->has_generic_shared |= window == LW_SHARED_WINDOW && !leaves_generic;
    return window == 0 ? address
                       : lw_binary(lowering, leaves_generic ? LW_OP_SUBTRACT : LW_OP_ADD, LW_U64,
                                   address, lw_constant(lowering, window));
}

static uint32_t is_in_space(lw_lowering *lowering) {
    uint32_t window = lw_binary(lowering, LW_OP_SHIFT_RIGHT, LW_U64, lw_source(lowering, 1, LW_U64),
                                lw_constant(lowering, LW_WINDOW_BITS));
    uint64_t own = window_of(lowering->now.space) >> LW_WINDOW_BITS;
    return lw_compare(lowering, own != 0 ? LW_EQUAL : LW_EQUAL | LW_GREATER, LW_U64, window,
                      lw_constant(lowering, own != 0 ? own : LW_FIRST_REGION_WINDOW));
}

bool lw_lower_memory(lw_lowering *lowering) {
    lw_space space = lowering->now.space;
    bool is_matrix =
        lw_is_named(lowering, "ldmatrix stmatrix") && lw_has_modifier(lowering, "m8n8");
    if (space == LW_SPACE_REGISTER || lw_has_modifier(lowering, "shared::cluster bulk") ||
        (lw_has_modifier(lowering, "async") && !lw_is_named(lowering, "cp"))) {
        return false;
    }
    if (lw_is_named(lowering, "cp")) {
        if (lw_has_modifier(lowering, "commit_group wait_group wait_all")) {
            lw_emit(lowering, (lw_step){.op = LW_OP_OPAQUE, .parts_accesses = true}, NULL);
        } else if (!lw_has_modifier(lowering, "ca cg")) {
            return false;
        } else if (lw_expect_operands(lowering, 3, 5)) {
            lower_copy(lowering);
        }
    } else if ((is_matrix || lw_is_named(lowering, "ld ldu st")) &&
               lw_expect_operands(lowering, 2, 3)) {
        lower_transfer(lowering, lw_is_named(lowering, "ld ldu ldmatrix"));
    } else if (lw_is_named(lowering, "atom red") &&
               lw_expect_operands(lowering, lw_is_named(lowering, "atom") ? 3 : 2, 5)) {
        lower_atomic(lowering);
    } else if (lw_is_named(lowering, "cvta") && lw_expect_operands(lowering, 2, 2)) {
        uint32_t result = lw_result(lowering);
        lw_assign_result(lowering, result, converted_address(lowering));
    } else if (lw_is_named(lowering, "isspacep") && space <= LW_SPACE_LOCAL &&
               lw_expect_operands(lowering, 2, 2)) {
        uint32_t result = lw_result(lowering);
        lw_assign_result(lowering, result, is_in_space(lowering));
    } else {
        return false;
    }
    return true;
}
