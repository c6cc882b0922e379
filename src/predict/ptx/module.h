/* A PTX file as its syntax has it, with names resolved. Spans point into its text. */
#ifndef LW_PREDICT_PTX_MODULE_H
#define LW_PREDICT_PTX_MODULE_H

#include "predict/ptx/lexer.h"

#define LW_PTX_MAX_BYTES ((size_t)64 << 20)
/* Of braces and of parentheses. */
#define LW_PTX_MAX_NESTING 64U
/* The widest matrix instruction has under 300. */
#define LW_PTX_MAX_OPERANDS 1024U
#define LW_NONE UINT32_MAX

typedef enum lw_space {
    LW_SPACE_GLOBAL,
    LW_SPACE_SHARED,
    LW_SPACE_LOCAL,
    LW_SPACE_CONST,
    LW_SPACE_PARAM,
    LW_SPACE_GENERIC,
    LW_SPACE_REGISTER,
} lw_space;

typedef struct lw_ptx_type {
    char kind; /* u, s, b, f (32 or 64 bits), p (a predicate), x (any other), or 0 for none */
    uint8_t bits;
} lw_ptx_type;

typedef enum lw_symbol_kind {
    LW_SYMBOL_VARIABLE, /* registers too */
    LW_SYMBOL_FAMILY,   /* %r<N>, whose members become variables when they are used */
    LW_SYMBOL_LABEL,
    LW_SYMBOL_FUNCTION,
} lw_symbol_kind;

typedef struct lw_ptx_symbol {
    lw_span name;
    lw_symbol_kind kind;
    lw_space space;
    lw_ptx_type type;
    bool is_array;
    bool is_extern;
    bool is_in_function;
    bool is_initialised; /* with numbers alone; zeros follow `initial` */
    uint64_t alignment;
    uint64_t bytes; /* for a family, its members */
    uint32_t index; /* a label's instruction, or a defined function; otherwise LW_NONE */
    lw_buffer initial;
    lw_span initial_name; /* the first name in its initialiser */
} lw_ptx_symbol;

typedef enum lw_operand_kind {
    LW_OPERAND_INTEGER,
    LW_OPERAND_REAL,
    LW_OPERAND_SINGLE,
    LW_OPERAND_SYMBOL,
    LW_OPERAND_SPECIAL, /* such as %tid.x */
    LW_OPERAND_SINK,
} lw_operand_kind;

/* Vectors, lists and pairs are flat: their members share a position. */
typedef struct lw_ptx_operand {
    lw_operand_kind kind;
    lw_span name;
    uint32_t symbol;
    uint32_t position;
    uint64_t value; /* for a symbol, what is added to it */
    bool is_address;
    bool in_list; /* of a call */
    bool is_negated;
    bool is_part; /* of a vector register, as in %v.x */
} lw_ptx_operand;

typedef struct lw_place {
    uint32_t file; /* by its .file directive; LW_NONE for the PTX itself */
    uint32_t line;
    uint32_t column;
} lw_place;

typedef struct lw_ptx_instruction {
    lw_span opcode; /* ".branchtargets" is kept as one */
    uint32_t line;
    uint32_t scope;
    lw_place source;
    bool is_guarded;        /* the guard precedes the first operand */
    bool forbids_unrolling; /* of the loop that it is in */
    uint32_t first_operand;
    uint32_t operands;
} lw_ptx_instruction;

/* Its symbols are consecutive: results, parameters, and then the rest. */
typedef struct lw_ptx_function {
    lw_span name;
    bool is_kernel;
    uint32_t first_symbol;
    uint32_t results;
    uint32_t parameters;
    uint32_t symbols;
    uint32_t first_instruction;
    uint32_t instructions;
    uint64_t required_threads[3]; /* zeros if it has no .reqntid */
    uint64_t most_threads[3];     /* likewise .maxntid */
} lw_ptx_function;

typedef struct lw_ptx_file {
    uint32_t number;
    char *path;
} lw_ptx_file;

typedef struct lw_ptx_module {
    const char *path; /* the caller's, for messages */
    lw_buffer text;
    lw_buffer symbols, operands, instructions, functions, files;
} lw_ptx_module;

/* A buffer as an array. */
#define LW_ITEMS(buffer, type) ((type *)(buffer).data)
#define LW_COUNT(buffer, type) ((uint32_t)((buffer).size / sizeof(type)))

/* Call lw_ptx_free whether this succeeds or not. Messages name the file `shown_as`. */
lw_status lw_ptx_read(const char *path, const char *shown_as, lw_ptx_module *module,
                      lw_error *error);
/* The same for `module->text`, which must be filled in, as must `module->path`. */
lw_status lw_ptx_parse(lw_ptx_module *module, lw_error *error);
void lw_ptx_free(lw_ptx_module *module);

/* Each takes a word without its dot. One that is no space gives LW_SPACE_GENERIC. */
lw_ptx_type lw_ptx_type_named(lw_span word);
lw_space lw_ptx_space_named(lw_span word);

/* The bits of a constant, with a real number in the precision of `type`. */
uint64_t lw_ptx_number_as(const lw_ptx_operand *number, lw_ptx_type type);

typedef struct lw_location {
    const char *path;
    uint32_t line;
    uint32_t column; /* 0 if it is not known */
} lw_location;

/* In the source if the PTX says where, and otherwise in the PTX. NULL gives its first line. */
lw_location lw_ptx_location(const lw_ptx_module *module, const lw_ptx_instruction *instruction);

#endif
