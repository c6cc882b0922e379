/* A function's body: labels, instructions and their operands. */
#include "predict/ptx/parser.h"

#include <string.h>

static void parse_atom(lw_parser *parser, lw_ptx_operand shape) {
    lw_lexer *lexer = &parser->lexer;
    shape.is_negated = lw_lexer_accept(lexer, "!");
    if (lexer->token.kind != LW_TOKEN_WORD || lw_lexer_sees(lexer, "WARP_SZ")) {
        lw_ptx_operand number = lw_parse_constant(parser);
        shape.kind = number.kind;
        shape.value = number.value;
    } else {
        shape.kind = lw_lexer_sees(lexer, "_") ? LW_OPERAND_SINK : LW_OPERAND_SYMBOL;
        shape.name = lw_lexer_take(lexer).text;
        if (lw_lexer_sees(lexer, "+") || lw_lexer_sees(lexer, "-")) {
            shape.value = lw_parse_expression(parser);
        }
    }
    lw_parser_add(parser, &parser->module->operands, &shape, sizeof shape);
}

static void parse_atom_or_vector(lw_parser *parser, lw_ptx_operand shape) {
    lw_lexer *lexer = &parser->lexer;
    bool is_vector = lw_lexer_accept(lexer, "{");
    do {
        parse_atom(parser, shape);
    } while (is_vector && lw_lexer_accept(lexer, ","));
    if (is_vector) {
        lw_lexer_expect(lexer, "}");
    }
}

static void parse_operand(lw_parser *parser, uint32_t position, bool of_call) {
    lw_lexer *lexer = &parser->lexer;
    lw_ptx_operand shape = {.position = position, .symbol = LW_NONE};
    shape.is_address = lw_lexer_accept(lexer, "[");
    shape.in_list = of_call && !shape.is_address && lw_lexer_accept(lexer, "(");
    if (shape.in_list && lw_lexer_accept(lexer, ")")) {
        return;
    }
    bool is_enclosed = shape.is_address || shape.in_list;
    do {
        parse_atom_or_vector(parser, shape);
    } while (lw_lexer_accept(lexer, is_enclosed ? "," : "|"));
    if (is_enclosed) {
        lw_lexer_expect(lexer, shape.is_address ? "]" : ")");
    }
    (void)lw_lexer_accept(lexer, ".unified");
}

static void parse_instruction(lw_parser *parser, lw_token opcode, bool is_guarded) {
    lw_lexer *lexer = &parser->lexer;
    lw_ptx_instruction instruction = {.opcode = opcode.text,
                                      .line = opcode.line,
                                      .scope = parser->scope,
                                      .source = parser->source,
                                      .is_guarded = is_guarded,
                                      .forbids_unrolling = parser->forbids_unrolling,
                                      .first_operand =
                                          LW_COUNT(parser->module->operands, lw_ptx_operand)};
    parser->forbids_unrolling = false;
    bool is_call = opcode.text.size >= 4 && memcmp(opcode.text.data, "call", 4) == 0;
    if (!lw_lexer_sees(lexer, ";")) {
        uint32_t position = 0;
        do {
            parse_operand(parser, position++, is_call);
        } while (lw_lexer_accept(lexer, ","));
    }
    lw_lexer_expect(lexer, ";");
    instruction.operands =
        LW_COUNT(parser->module->operands, lw_ptx_operand) - instruction.first_operand;
    if (instruction.operands > LW_PTX_MAX_OPERANDS) {
        lw_lexer_fail(lexer, opcode.line, "an instruction may have %u operands",
                      LW_PTX_MAX_OPERANDS);
    }
    lw_parser_add(parser, &parser->module->instructions, &instruction, sizeof instruction);
}

static void parse_labelled(lw_parser *parser, lw_token label) {
    lw_lexer *lexer = &parser->lexer;
    uint32_t next = LW_COUNT(parser->module->instructions, lw_ptx_instruction);
    lw_declare(parser, (lw_ptx_symbol){.name = label.text, .kind = LW_SYMBOL_LABEL, .index = next});
    if (lw_lexer_sees(lexer, ".branchtargets")) {
        parse_instruction(parser, lw_lexer_take(lexer), false);
    } else if (lw_lexer_accept(lexer, ".callprototype") || lw_lexer_accept(lexer, ".calltargets")) {
        lw_lexer_skip_past(lexer, ";");
    }
}

static void parse_statement(lw_parser *parser) {
    lw_lexer *lexer = &parser->lexer;
    bool is_extern = lw_lexer_accept(lexer, ".extern");
    if (lw_sees_variable(parser)) {
        lw_parse_variables(parser, is_extern, false);
        lw_lexer_expect(lexer, ";");
    } else if (!lw_parse_annotation(parser) && !lw_lexer_accept(lexer, ";")) {
        bool is_guarded = lw_lexer_accept(lexer, "@");
        if (is_guarded) {
            parse_atom(parser, (lw_ptx_operand){.symbol = LW_NONE});
        }
        lw_token word = lw_lexer_demand(lexer, LW_TOKEN_WORD, "an instruction or '}'");
        if (!is_guarded && lw_lexer_accept(lexer, ":")) {
            parse_labelled(parser, word);
        } else {
            parse_instruction(parser, word, is_guarded);
        }
    }
}

void lw_parse_body(lw_parser *parser) {
    lw_lexer *lexer = &parser->lexer;
    lw_lexer_expect(lexer, "{");
    for (uint32_t depth = 0; lexer->status == LW_OK;) {
        if (lw_lexer_accept(lexer, "{")) {
            lw_scope_open(parser);
            if (++depth > LW_PTX_MAX_NESTING) {
                lw_lexer_fail(lexer, lexer->taken_line, "braces nest past the limit of %u",
                              LW_PTX_MAX_NESTING);
            }
        } else if (lw_lexer_accept(lexer, "}")) {
            if (depth-- == 0) {
                return;
            }
            lw_scope_close(parser);
        } else {
            parse_statement(parser);
        }
    }
}
