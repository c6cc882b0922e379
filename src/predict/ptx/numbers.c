/* Constants, which PTX lets be expressions as in C. */
#include "predict/ptx/parser.h"

#include <string.h>

static int precedence(const lw_lexer *lexer) {
    static const char *const LEVELS[] = {"|", "^", "&", "<<>>", "+-", "*/%"};
    lw_token token = lexer->token;
    for (int level = 0; token.kind == LW_TOKEN_MARK && level < 6; level++) {
        if (strchr(LEVELS[level], *token.text.data) != NULL &&
            (level != 3 || token.text.size == 2)) {
            return level;
        }
    }
    return -1;
}

static uint64_t apply(lw_lexer *lexer, lw_token mark, uint64_t left, uint64_t right) {
    switch (*mark.text.data) {
    case '|':
        return left | right;
    case '^':
        return left ^ right;
    case '&':
        return left & right;
    case '<':
        return left << right % 64;
    case '>':
        return (uint64_t)((int64_t)left >> right % 64);
    case '+':
        return left + right;
    case '-':
        return left - right;
    case '*':
        return left * right;
    default:
        if (right == 0) {
            lw_lexer_fail(lexer, mark.line, "this constant divides by zero");
            return 0;
        }
        return *mark.text.data == '%' ? left % right
                                      : (uint64_t)((__int128)(int64_t)left / (int64_t)right);
    }
}

/* A level of 6 takes one term. NOLINTNEXTLINE(misc-no-recursion): `depth` bounds it. */
static uint64_t parse_level(lw_lexer *lexer, int level, uint32_t depth) {
    uint64_t value = 0;
    if (depth > LW_PTX_MAX_NESTING) {
        lw_lexer_fail(lexer, lexer->token.line, "a constant nests past the limit of %u",
                      LW_PTX_MAX_NESTING);
    } else if (lw_lexer_accept(lexer, "-")) {
        value = 0 - parse_level(lexer, 6, depth + 1);
    } else if (lw_lexer_accept(lexer, "~")) {
        value = ~parse_level(lexer, 6, depth + 1);
    } else if (lw_lexer_accept(lexer, "+")) {
        value = parse_level(lexer, 6, depth + 1);
    } else if (lw_lexer_accept(lexer, "(")) {
        value = parse_level(lexer, 0, depth + 1);
        lw_lexer_expect(lexer, ")");
    } else if (lw_lexer_accept(lexer, "WARP_SZ")) {
        value = 32;
    } else {
        value = lw_lexer_demand(lexer, LW_TOKEN_INTEGER, "a name or a number").value;
    }
    for (int next; (next = precedence(lexer)) >= level;) {
        lw_token mark = lw_lexer_take(lexer);
        value = apply(lexer, mark, value, parse_level(lexer, next + 1, depth + 1));
    }
    return value;
}

uint64_t lw_parse_expression(lw_parser *parser) {
    return parse_level(&parser->lexer, 0, 0);
}

lw_ptx_operand lw_parse_constant(lw_parser *parser) {
    lw_lexer ahead = parser->lexer;
    uint64_t sign = lw_lexer_accept(&ahead, "-");
    if (ahead.token.kind != LW_TOKEN_REAL && ahead.token.kind != LW_TOKEN_SINGLE) {
        return (lw_ptx_operand){.kind = LW_OPERAND_INTEGER, .value = lw_parse_expression(parser)};
    }
    parser->lexer = ahead;
    lw_token token = lw_lexer_take(&parser->lexer);
    bool is_single = token.kind == LW_TOKEN_SINGLE;
    return (lw_ptx_operand){.kind = is_single ? LW_OPERAND_SINGLE : LW_OPERAND_REAL,
                            .value = token.value ^ sign << (is_single ? 31 : 63)};
}

uint64_t lw_ptx_number_as(const lw_ptx_operand *number, lw_ptx_type type) {
    float single = 0;
    double real = 0;
    uint64_t bits = 0;
    if (type.bits == 32 && number->kind == LW_OPERAND_REAL) {
        memcpy(&real, &number->value, sizeof real);
        single = (float)real;
        memcpy(&bits, &single, sizeof single);
        return bits;
    }
    if (type.bits == 64 && number->kind == LW_OPERAND_SINGLE) {
        memcpy(&single, &number->value, sizeof single);
        real = single;
        memcpy(&bits, &real, sizeof real);
        return bits;
    }
    return number->value;
}
