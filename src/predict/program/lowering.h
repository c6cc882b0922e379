/* What the parts that turn instructions into steps share. The first fault is kept, and what is
   emitted after it is thrown away. */
#ifndef LW_PREDICT_PROGRAM_LOWERING_H
#define LW_PREDICT_PROGRAM_LOWERING_H

#include "predict/program/passes.h"

#include <jansson.h>

/* One inlined copy of a function. */
typedef struct lw_frame {
    const lw_ptx_function *function;
    const struct lw_frame *caller;
    uint32_t *registers;  /* for each of its symbols, or 0 before its first use */
    uint32_t first_label; /* one for each instruction, and one for its end */
} lw_frame;

/* An instruction, with its opcode taken apart. */
typedef struct lw_decoded {
    const lw_ptx_instruction *origin;
    lw_span name;
    lw_span modifiers; /* each after its dot */
    lw_ptx_type type;  /* the first that it names */
    lw_ptx_type from;  /* the second, or else the first */
    lw_space space;
    const lw_ptx_operand *operands;
    uint32_t positions;
    uint32_t guard;
    bool guard_negated;
} lw_decoded;

typedef struct lw_lowering {
    lw_program *program;
    const lw_frame *frame;
    lw_decoded now;
    lw_buffer labels;    /* the step of each */
    uint32_t *addresses; /* for each of the module's symbols, the register with its address, or 0 */
    json_t *named;       /* constants, and the parts of calls' parameters, to their registers */
    lw_status status;
    lw_error *error;
} lw_lowering;

#define LW_PREDICATE ((lw_ptx_type){'p', 1})
#define LW_U32 ((lw_ptx_type){'u', 32})
#define LW_U64 ((lw_ptx_type){'u', 64})

__attribute__((format(printf, 2, 3))) void lw_lowering_fail(lw_lowering *lowering,
                                                            const char *format, ...);

void lw_decode(lw_lowering *lowering, const lw_ptx_instruction *instruction);
bool lw_is_named(const lw_lowering *lowering, const char *names); /* among these, with spaces */
bool lw_has_modifier(const lw_lowering *lowering, const char *word);
/* The index of the first of these words, with spaces, that is a modifier; or -1. */
int lw_which_modifier(const lw_lowering *lowering, const char *words);
/* False, with a fault, unless the instruction has this many operands. */
bool lw_expect_operands(lw_lowering *lowering, uint32_t least, uint32_t most);
/* The members of one operand. */
const lw_ptx_operand *lw_operand_at(const lw_lowering *lowering, uint32_t position,
                                    uint32_t *members);
const lw_ptx_symbol *lw_symbol_of(const lw_lowering *lowering, const lw_ptx_operand *operand);

uint32_t lw_new_register(lw_lowering *lowering, uint32_t bits);
lw_register lw_register_at(const lw_lowering *lowering, uint32_t number);
uint32_t lw_constant(lw_lowering *lowering, uint64_t value);
/* A register's number, or for a call's parameter a number that stands for it. */
uint32_t lw_own_register(lw_lowering *lowering, uint32_t symbol);
bool lw_is_call_parameter(const lw_lowering *lowering, const lw_ptx_operand *operand);
uint32_t lw_variable_address(lw_lowering *lowering, uint32_t symbol);
uint32_t lw_read(lw_lowering *lowering, const lw_ptx_operand *operand, lw_ptx_type type);
uint32_t lw_written(lw_lowering *lowering, const lw_ptx_operand *operand);
/* Of the operand at a position. */
uint32_t lw_source(lw_lowering *lowering, uint32_t position, lw_ptx_type type);
uint32_t lw_result(lw_lowering *lowering);

/* Adds a step under the instruction's guard. `operands` has its results, then its sources. */
void lw_emit(lw_lowering *lowering, lw_step step, const uint32_t *operands);
/* Computes into a new register, without the guard. Sources end at the first that is LW_NONE. */
uint32_t lw_compute(lw_lowering *lowering, lw_step step, uint32_t first, uint32_t second,
                    uint32_t third);
uint32_t lw_binary(lw_lowering *lowering, lw_op op, lw_ptx_type type, uint32_t left,
                   uint32_t right);
uint32_t lw_compare(lw_lowering *lowering, uint8_t outcomes, lw_ptx_type type, uint32_t left,
                    uint32_t right);
uint32_t lw_select(lw_lowering *lowering, lw_ptx_type type, uint32_t if_true, uint32_t if_false,
                   uint32_t condition);
uint32_t lw_resize(lw_lowering *lowering, lw_ptx_type type, lw_ptx_type from, uint32_t value);
/* Gives `result` the value, under the guard. */
void lw_assign_result(lw_lowering *lowering, uint32_t result, uint32_t value);
/* Leaves the instruction's results unknown. `op` is LW_OP_OPAQUE or LW_OP_UNSUPPORTED. */
void lw_give_up(lw_lowering *lowering, lw_op op);

/* Each returns whether the instruction was one of its own. */
bool lw_lower_integer(lw_lowering *lowering);
bool lw_lower_real(lw_lowering *lowering);
bool lw_lower_choice(lw_lowering *lowering);
bool lw_lower_memory(lw_lowering *lowering);
bool lw_lower_collective(lw_lowering *lowering);

void lw_lay_out_variables(lw_program *program);
/* False if memory ran out. */
bool lw_unroll_loops(lw_lowering *lowering);

#endif
