/* What the parts of the PTX parser share. */
#ifndef LW_PREDICT_PTX_PARSER_H
#define LW_PREDICT_PTX_PARSER_H

#include "predict/ptx/module.h"

#include <jansson.h>

typedef struct lw_scope {
    uint32_t parent;
    json_t *names; /* to symbols; NULL while there are none */
} lw_scope;

typedef struct lw_parser {
    lw_lexer lexer;
    lw_ptx_module *module;
    lw_buffer scopes;
    uint32_t scope;
    lw_place source;        /* of the instructions that follow */
    bool forbids_unrolling; /* for the next instruction */
    uint32_t own_file;      /* the function's, which is the first that it names */
    json_t *callers; /* from an inlined place to the place in that file which it counts for */
} lw_parser;

/* Appends to one of the module's arrays. False, with a fault, if memory ran out. */
bool lw_parser_add(lw_parser *parser, lw_buffer *array, const void *item, size_t size);

void lw_scope_open(lw_parser *parser);
void lw_scope_close(lw_parser *parser);
/* Adds a symbol to the current scope and returns its number, or LW_NONE after a fault. */
uint32_t lw_declare(lw_parser *parser, lw_ptx_symbol symbol);
/* Gives the operands of these instructions their symbols. */
void lw_resolve_names(lw_parser *parser, uint32_t first_instruction);

uint64_t lw_parse_expression(lw_parser *parser);
/* An integer expression or a real number. */
lw_ptx_operand lw_parse_constant(lw_parser *parser);
/* From the space to the last name. A parameter list has commas of its own, so it takes `just_one`. */
void lw_parse_variables(lw_parser *parser, bool is_extern, bool just_one);
bool lw_sees_variable(const lw_parser *parser);
/* Takes .loc, .file or .pragma if that comes next. */
bool lw_parse_annotation(lw_parser *parser);
/* From the opening brace to the closing one. */
void lw_parse_body(lw_parser *parser);

#endif
