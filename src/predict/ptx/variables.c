/* Declarations of registers, parameters and variables. */
#include "predict/ptx/parser.h"

#include <string.h>

/* No card has room for a variable this large, and sums of such sizes cannot overflow. */
#define MAX_VARIABLE_BYTES (UINT64_C(1) << 38)

lw_ptx_type lw_ptx_type_named(lw_span word) {
    static const struct {
        const char *name;
        lw_ptx_type type;
    } TYPES[] = {
        {"u32", {'u', 32}},     {"s32", {'s', 32}},        {"b32", {'b', 32}},
        {"f32", {'f', 32}},     {"u64", {'u', 64}},        {"s64", {'s', 64}},
        {"b64", {'b', 64}},     {"f64", {'f', 64}},        {"u16", {'u', 16}},
        {"s16", {'s', 16}},     {"b16", {'b', 16}},        {"pred", {'p', 1}},
        {"u8", {'u', 8}},       {"s8", {'s', 8}},          {"b8", {'b', 8}},
        {"b128", {'x', 128}},   {"f16", {'x', 16}},        {"bf16", {'x', 16}},
        {"f16x2", {'x', 32}},   {"bf16x2", {'x', 32}},     {"tf32", {'x', 32}},
        {"u16x2", {'x', 32}},   {"s16x2", {'x', 32}},      {"f32x2", {'x', 64}},
        {"e4m3x2", {'x', 16}},  {"e5m2x2", {'x', 16}},     {"texref", {'x', 64}},
        {"surfref", {'x', 64}}, {"samplerref", {'x', 64}},
    };
    for (size_t index = 0; index < sizeof TYPES / sizeof *TYPES; index++) {
        if (lw_span_is(word, TYPES[index].name)) {
            return TYPES[index].type;
        }
    }
    return (lw_ptx_type){0};
}

lw_space lw_ptx_space_named(lw_span word) {
    static const char *const NAMES[] = {"global", "shared", "local", "const", "param", ".", "reg"};
    const unsigned char *qualifier = word.size > 0 ? memchr(word.data, ':', word.size) : NULL;
    word.size = qualifier != NULL ? (size_t)(qualifier - word.data) : word.size;
    for (lw_space space = LW_SPACE_GLOBAL; space <= LW_SPACE_REGISTER; space++) {
        if (lw_span_is(word, NAMES[space])) {
            return space;
        }
    }
    return LW_SPACE_GENERIC;
}

static lw_span without_dot(lw_token directive) {
    return (lw_span){directive.text.data + 1, directive.text.size - 1};
}

bool lw_sees_variable(const lw_parser *parser) {
    lw_token token = parser->lexer.token;
    return token.kind == LW_TOKEN_DIRECTIVE &&
           lw_ptx_space_named(without_dot(token)) != LW_SPACE_GENERIC;
}

static lw_ptx_symbol parse_kind(lw_lexer *lexer) {
    lw_ptx_symbol kind = {.index = LW_NONE};
    kind.space = lw_ptx_space_named(without_dot(lw_lexer_take(lexer)));
    uint64_t lanes = 1;
    bool of_pointee = false;
    while (lexer->token.kind == LW_TOKEN_DIRECTIVE) {
        lw_token token = lw_lexer_take(lexer);
        lw_span word = without_dot(token);
        if (lw_ptx_type_named(word).kind != 0) {
            kind.type = lw_ptx_type_named(word);
        } else if (lw_span_is(word, "align")) {
            uint64_t bytes = lw_lexer_demand(lexer, LW_TOKEN_INTEGER, "an alignment").value;
            if (bytes == 0 || (bytes & (bytes - 1)) != 0 || bytes > MAX_VARIABLE_BYTES) {
                lw_lexer_fail(lexer, token.line, "an alignment must be a power of two");
            }
            kind.alignment = of_pointee ? kind.alignment : bytes;
        } else if (lw_span_is(word, "v2") || lw_span_is(word, "v4") || lw_span_is(word, "v8")) {
            lanes = (uint64_t)(word.data[1] - '0');
        } else if (lw_span_is(word, "attribute")) {
            lw_lexer_skip_past(lexer, ")");
        } else if (lw_span_is(word, "ptr")) {
            of_pointee = true;
        } else if (!of_pointee || lw_ptx_space_named(word) == LW_SPACE_GENERIC) {
            lw_lexer_fail(lexer, token.line, "'.%.*s' is no type", LW_SPAN_SHOWN(word));
        }
    }
    if (kind.type.kind == 0) {
        lw_lexer_refuse(lexer, "a type");
    }
    kind.bytes = lanes * ((kind.type.bits + 7U) / 8);
    kind.is_array = lanes > 1;
    kind.alignment = kind.alignment != 0 ? kind.alignment : kind.bytes;
    return kind;
}

static void parse_extents(lw_parser *parser, lw_ptx_symbol *symbol) {
    lw_lexer *lexer = &parser->lexer;
    if (lw_lexer_accept(lexer, "<")) {
        symbol->kind = LW_SYMBOL_FAMILY;
        symbol->bytes = lw_lexer_demand(lexer, LW_TOKEN_INTEGER, "a number of registers").value;
        lw_lexer_expect(lexer, ">");
        return;
    }
    while (lw_lexer_accept(lexer, "[")) {
        uint64_t extent = lw_lexer_sees(lexer, "]") ? 0 : lw_parse_expression(parser);
        symbol->is_array = true;
        if (__builtin_mul_overflow(symbol->bytes, extent, &symbol->bytes) ||
            symbol->bytes > MAX_VARIABLE_BYTES) {
            lw_lexer_fail(lexer, lexer->taken_line, "'%.*s' is past the limit of 256 GiB",
                          LW_SPAN_SHOWN(symbol->name));
        }
        lw_lexer_expect(lexer, "]");
    }
}

/* Addresses are not known before loading, and nested braces may leave gaps: either makes the whole
   contents unknown. */
static void parse_initialiser(lw_parser *parser, lw_ptx_symbol *symbol) {
    lw_lexer *lexer = &parser->lexer;
    symbol->is_initialised = symbol->type.bits <= 64;
    bool in_braces = lw_lexer_accept(lexer, "{");
    while (symbol->is_initialised && lexer->status == LW_OK) {
        if (lexer->token.kind == LW_TOKEN_WORD || lw_lexer_sees(lexer, "{")) {
            symbol->is_initialised = false;
            break;
        }
        lw_ptx_operand number = lw_parse_constant(parser);
        uint64_t bits = lw_ptx_number_as(&number, symbol->type);
        lw_parser_add(parser, &symbol->initial, &bits, symbol->type.bits / 8U);
        symbol->is_initialised = !lw_lexer_sees(lexer, "(");
        if (symbol->is_initialised && !(in_braces && lw_lexer_accept(lexer, ","))) {
            if (in_braces) {
                lw_lexer_expect(lexer, "}");
            }
            symbol->bytes = symbol->bytes != 0 ? symbol->bytes : symbol->initial.size;
            return;
        }
    }
    while (lexer->token.kind != LW_TOKEN_END && !lw_lexer_sees(lexer, ";")) {
        lw_token token = lw_lexer_take(lexer);
        if (token.kind == LW_TOKEN_WORD && symbol->initial_name.size == 0 &&
            !lw_span_is(token.text, "generic")) {
            symbol->initial_name = token.text;
        }
    }
}

void lw_parse_variables(lw_parser *parser, bool is_extern, bool just_one) {
    lw_lexer *lexer = &parser->lexer;
    lw_ptx_symbol kind = parse_kind(lexer);
    do {
        lw_ptx_symbol symbol = kind;
        symbol.is_extern = is_extern;
        symbol.is_in_function = parser->scope != 0;
        symbol.name = lw_lexer_demand(lexer, LW_TOKEN_WORD, "a name").text;
        parse_extents(parser, &symbol);
        if (symbol.kind == LW_SYMBOL_FAMILY && just_one) {
            lw_lexer_fail(lexer, lexer->taken_line, "a parameter cannot be several registers");
        }
        uint32_t number = lw_declare(parser, symbol);
        if (number != LW_NONE && !just_one && lw_lexer_accept(lexer, "=")) {
            parse_initialiser(parser, &LW_ITEMS(parser->module->symbols, lw_ptx_symbol)[number]);
        }
    } while (!just_one && lw_lexer_accept(lexer, ","));
}
