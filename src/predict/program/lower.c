/* Going through a kernel's instructions, and into the functions that it calls. */
#include "predict/program/lowering.h"

#include <stdlib.h>

#define MAX_CALL_DEPTH 32U
/* The kernel's labels come first, so this is the one of its end. */
#define EXIT_LABEL(lowering) ((lowering)->program->kernel->instructions)

/* These access no memory that is counted. Their results are simply not evaluated. */
static const char HARMLESS[] =
    "add sub mul mad fma div rem abs neg min max cvt mov set setp selp slct addc subc madc sad "
    "dp4a "
    "dp2a fns szext bmsk cnot lop3 prmt testp copysign rcp sqrt rsqrt sin cos lg2 ex2 tanh mma "
    "wgmma movmatrix redux elect nanosleep pmevent prefetch prefetchu createpolicy applypriority "
    "discard "
    "griddepcontrol setmaxnreg isspacep vadd vsub vabsdiff vmin vmax vshl vshr vmad vset vadd2 "
    "vsub2 "
    "vavrg2 vabsdiff2 vmin2 vmax2 vset2 vadd4 vsub4 vavrg4 vabsdiff4 vmin4 vmax4 vset4";

static void branch(lw_lowering *lowering, uint32_t label) {
    lw_emit(lowering, (lw_step){.op = LW_OP_BRANCH, .amount = label}, NULL);
}

/* The instruction that the operand labels, within its function; or 0, with a fault. */
static uint32_t labelled(lw_lowering *lowering, const lw_ptx_operand *operand) {
    const lw_ptx_symbol *symbol = lw_symbol_of(lowering, operand);
    if (symbol == NULL || symbol->kind != LW_SYMBOL_LABEL) {
        lw_lowering_fail(lowering, "needs a label");
        return 0;
    }
    return symbol->index - lowering->frame->function->first_instruction;
}

static void lower_table_branch(lw_lowering *lowering) {
    const lw_ptx_module *module = lowering->program->module;
    const lw_frame *frame = lowering->frame;
    uint32_t choice = lw_source(lowering, 0, LW_U32);
    uint32_t place = labelled(lowering, lw_operand_at(lowering, 1, NULL));
    const lw_ptx_instruction *table = &LW_ITEMS(
        module->instructions, lw_ptx_instruction)[frame->function->first_instruction + place];
    if (place == frame->function->instructions || !lw_span_is(table->opcode, ".branchtargets")) {
        lw_lowering_fail(lowering, "needs the label of a .branchtargets");
        return;
    }
    for (uint32_t index = 0; index < table->operands; index++) {
        const lw_ptx_operand *target =
            &LW_ITEMS(module->operands, lw_ptx_operand)[table->first_operand + index];
        lowering->now.guard =
            index + 1 == table->operands
                ? LW_NONE
                : lw_compare(lowering, LW_EQUAL, LW_U32, choice, lw_constant(lowering, index));
        branch(lowering, frame->first_label + labelled(lowering, target));
    }
}

static void trap(lw_lowering *lowering) {
    lw_emit(lowering, (lw_step){.op = LW_OP_TRAP}, NULL);
    branch(lowering, EXIT_LABEL(lowering));
}

static bool can_inline(const lw_lowering *lowering, const lw_ptx_function *function) {
    uint32_t depth = 0;
    for (const lw_frame *frame = lowering->frame; frame != NULL; frame = frame->caller, depth++) {
        if (frame->function == function) {
            return false;
        }
    }
    return depth < MAX_CALL_DEPTH && !function->is_kernel;
}

/* The callee's results and parameters are the caller's own registers, or copies of them. */
static void bind_arguments(lw_lowering *lowering, lw_frame *callee) {
    const lw_decoded *now = &lowering->now;
    const lw_ptx_function *function = callee->function;
    uint32_t formal = 0;
    for (uint32_t index = 0; index < now->origin->operands; index++) {
        const lw_ptx_operand *operand = &now->operands[index];
        if (!operand->in_list || formal++ >= function->results + function->parameters) {
            continue;
        }
        uint32_t *bound = &callee->registers[formal - 1];
        if (lw_is_call_parameter(lowering, operand)) {
            *bound = lw_own_register(lowering, operand->symbol);
        } else if (formal <= function->results) {
            *bound = lw_written(lowering, operand);
        } else {
            *bound = lw_binary(lowering, LW_OP_MOVE, LW_U64, lw_read(lowering, operand, LW_U64),
                               LW_NONE);
        }
    }
    if (formal != function->results + function->parameters) {
        lw_lowering_fail(lowering, "passes %u values to '%.*s', which has %u", formal,
                         LW_SPAN_SHOWN(function->name), function->results + function->parameters);
    }
}

static void lower_function(lw_lowering *lowering, const lw_ptx_function *function);

/* NOLINTNEXTLINE(misc-no-recursion): MAX_CALL_DEPTH bounds it. */
static void lower_call(lw_lowering *lowering) {
    const lw_ptx_operand *first = lw_operand_at(lowering, 0, NULL);
    const lw_ptx_symbol *callee =
        lw_symbol_of(lowering, first->in_list ? lw_operand_at(lowering, 1, NULL) : first);
    const lw_ptx_function *functions =
        LW_ITEMS(lowering->program->module->functions, lw_ptx_function);
    bool is_direct = callee != NULL && callee->kind == LW_SYMBOL_FUNCTION;
    if (is_direct && callee->index != LW_NONE && can_inline(lowering, &functions[callee->index])) {
        lower_function(lowering, &functions[callee->index]);
    } else if (is_direct && lw_span_is(callee->name, "__assertfail")) {
        trap(lowering);
    } else {
        lw_give_up(lowering, LW_OP_UNSUPPORTED);
    }
}

/* NOLINTNEXTLINE(misc-no-recursion) */
static void lower_control(lw_lowering *lowering, uint32_t next_label) {
    lw_decoded *now = &lowering->now;
    const lw_frame *frame = lowering->frame;
    if (lw_is_named(lowering, "bra") && lw_expect_operands(lowering, 1, 1)) {
        branch(lowering, frame->first_label + labelled(lowering, now->operands));
    } else if (lw_is_named(lowering, "ret")) {
        branch(lowering, frame->first_label + frame->function->instructions);
    } else if (lw_is_named(lowering, "exit")) {
        branch(lowering, EXIT_LABEL(lowering));
    } else if (lw_is_named(lowering, "trap brkpt")) {
        trap(lowering);
    } else if (lw_expect_operands(lowering, 1, 4)) {
        now->guard_negated = !now->guard_negated;
        if (now->guard != LW_NONE) {
            branch(lowering, next_label);
        }
        now->guard = LW_NONE;
        now->guard_negated = false;
        if (lw_is_named(lowering, "brx")) {
            lower_table_branch(lowering);
        } else {
            lower_call(lowering);
        }
    }
}

/* ptxas makes these subroutines. */
static bool becomes_call(const lw_lowering *lowering) {
    lw_ptx_type type = lowering->now.type;
    return lw_is_named(lowering, "div rem rcp sqrt") &&
           (type.kind == 'f' ? !lw_has_modifier(lowering, "approx full") : type.bits == 64);
}

/* NOLINTNEXTLINE(misc-no-recursion) */
static void lower_instruction(lw_lowering *lowering, uint32_t next_label) {
    if (becomes_call(lowering)) {
        lw_emit(lowering, (lw_step){.op = LW_OP_OPAQUE, .parts_accesses = true}, NULL);
    }
    if (lw_is_named(lowering, "bra brx call ret exit trap brkpt")) {
        lower_control(lowering, next_label);
    } else if (lowering->now.name.size > 0 && !lw_lower_integer(lowering) &&
               !lw_lower_memory(lowering) && !lw_lower_real(lowering) &&
               !lw_lower_choice(lowering) && !lw_lower_collective(lowering)) {
        bool is_harmless = lw_is_named(lowering, HARMLESS) ||
                           (lw_is_named(lowering, "wmma") && lw_has_modifier(lowering, "mma"));
        lw_give_up(lowering, is_harmless ? LW_OP_OPAQUE : LW_OP_UNSUPPORTED);
    }
}

/* NOLINTNEXTLINE(misc-no-recursion) */
static void lower_body(lw_lowering *lowering, const lw_frame *frame) {
    const lw_program *program = lowering->program;
    const lw_ptx_function *function = frame->function;
    lowering->frame = frame;
    for (uint32_t index = 0; index <= function->instructions && lowering->status == LW_OK;
         index++) {
        LW_ITEMS(lowering->labels, uint32_t)
        [frame->first_label + index] = LW_COUNT(program->steps, lw_step);
        if (index < function->instructions) {
            lw_decode(lowering, &LW_ITEMS(program->module->instructions,
                                          lw_ptx_instruction)[function->first_instruction + index]);
            lower_instruction(lowering, frame->first_label + index + 1);
        }
        if (LW_COUNT(program->steps, lw_step) > 4 * LW_MAX_INSTRUCTIONS) {
            lw_lowering_fail(lowering, "takes the kernel past the limit of %u instructions",
                             LW_MAX_INSTRUCTIONS);
        }
    }
    lowering->frame = frame->caller;
}

/* NOLINTNEXTLINE(misc-no-recursion) */
static void lower_function(lw_lowering *lowering, const lw_ptx_function *function) {
    lw_frame frame = {function, lowering->frame, NULL, LW_COUNT(lowering->labels, uint32_t)};
    if (frame.first_label + function->instructions > LW_MAX_INSTRUCTIONS) {
        lowering->status =
            LW_FAIL(lowering->error, LW_ERROR_INPUT,
                    "%s: with its calls inlined, the kernel is past the limit of %u "
                    "instructions",
                    lw_path_tail(lowering->program->module->path), LW_MAX_INSTRUCTIONS);
        return;
    }
    frame.registers = lw_new_array(function->symbols, sizeof *frame.registers);
    if (frame.registers == NULL ||
        lw_buffer_extend(&lowering->labels, (function->instructions + 1) * sizeof(uint32_t)) ==
            NULL) {
        lowering->status = LW_FAIL_PROGRAM_MEMORY(lowering->error);
    } else {
        if (frame.caller != NULL) {
            bind_arguments(lowering, &frame);
        }
        lower_body(lowering, &frame);
    }
    free(frame.registers);
}

static void lower_kernel(lw_lowering *lowering) {
    lw_program *program = lowering->program;
    for (uint32_t number = 0; number < LW_LAUNCH_REGISTERS; number++) {
        lw_new_register(lowering, 32);
    }
    for (uint32_t index = 0; index < program->kernel->parameters; index++) {
        lw_variable_address(lowering, program->kernel->first_symbol + index);
    }
    lower_function(lowering, program->kernel);
    if (lowering->status == LW_OK &&
        (program->steps.failed || program->operands.failed || program->registers.failed ||
         program->regions.failed || program->variables.failed)) {
        lowering->status = LW_FAIL_PROGRAM_MEMORY(lowering->error);
    }
    if (lowering->status != LW_OK) {
        return;
    }
    for (uint32_t index = 0; index < LW_COUNT(program->steps, lw_step); index++) {
        lw_step *step = &LW_ITEMS(program->steps, lw_step)[index];
        if (step->op == LW_OP_BRANCH) {
            step->amount = LW_ITEMS(lowering->labels, uint32_t)[step->amount];
        }
    }
    lw_lay_out_variables(program);
    if (!lw_unroll_loops(lowering)) {
        lowering->status = LW_FAIL_PROGRAM_MEMORY(lowering->error);
    }
}

lw_status lw_lower(lw_program *program, lw_error *error) {
    lw_lowering lowering = {.program = program, .named = json_object(), .error = error};
    lowering.addresses =
        lw_new_array(LW_COUNT(program->module->symbols, lw_ptx_symbol), sizeof(uint32_t));
    if (lowering.addresses == NULL || lowering.named == NULL) {
        lowering.status = LW_FAIL_PROGRAM_MEMORY(error);
    } else {
        lower_kernel(&lowering);
    }
    free(lowering.addresses);
    json_decref(lowering.named);
    lw_buffer_free(&lowering.labels);
    return lowering.status;
}
