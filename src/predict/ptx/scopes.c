/* Declaring names and finding them. */
#include "predict/ptx/parser.h"

#include <ctype.h>
#include <string.h>

bool lw_parser_add(lw_parser *parser, lw_buffer *array, const void *item, size_t size) {
    if (!lw_buffer_append(array, item, size)) {
        lw_lexer_fail(&parser->lexer, parser->lexer.line, "out of memory");
    }
    return !array->failed;
}

void lw_scope_open(lw_parser *parser) {
    lw_scope scope = {parser->scope, NULL};
    if (lw_parser_add(parser, &parser->scopes, &scope, sizeof scope)) {
        parser->scope = LW_COUNT(parser->scopes, lw_scope) - 1;
    }
}

void lw_scope_close(lw_parser *parser) {
    if (parser->lexer.status == LW_OK) {
        parser->scope = LW_ITEMS(parser->scopes, lw_scope)[parser->scope].parent;
    }
}

static lw_ptx_symbol *symbol_at(const lw_parser *parser, uint32_t number) {
    return &LW_ITEMS(parser->module->symbols, lw_ptx_symbol)[number];
}

/* A family and a register may share a name, so each name has a pair of symbols. */
static uint32_t find(const lw_parser *parser, uint32_t scope, lw_span name, bool is_family) {
    json_t *names = LW_ITEMS(parser->scopes, lw_scope)[scope].names;
    json_t *pair = json_object_getn(names, (const char *)name.data, name.size);
    return (uint32_t)((uint64_t)json_integer_value(pair) >> (is_family ? 32 : 0)) - 1;
}

static uint32_t add_symbol(lw_parser *parser, uint32_t scope, lw_ptx_symbol symbol) {
    uint32_t number = LW_COUNT(parser->module->symbols, lw_ptx_symbol);
    if (!lw_parser_add(parser, &parser->module->symbols, &symbol, sizeof symbol)) {
        return LW_NONE;
    }
    bool is_family = symbol.kind == LW_SYMBOL_FAMILY;
    uint64_t family = (is_family ? number : find(parser, scope, symbol.name, true)) + 1U;
    uint64_t single = (is_family ? find(parser, scope, symbol.name, false) : number) + 1U;
    json_t **names = &LW_ITEMS(parser->scopes, lw_scope)[scope].names;
    *names = *names != NULL ? *names : json_object();
    if (json_object_setn_new_nocheck(*names, (const char *)symbol.name.data, symbol.name.size,
                                     json_integer((json_int_t)(family << 32 | single))) != 0) {
        lw_lexer_fail(&parser->lexer, parser->lexer.line, "out of memory");
        return LW_NONE;
    }
    return number;
}

uint32_t lw_declare(lw_parser *parser, lw_ptx_symbol symbol) {
    if (parser->lexer.status != LW_OK) {
        return LW_NONE;
    }
    uint32_t earlier = find(parser, parser->scope, symbol.name, symbol.kind == LW_SYMBOL_FAMILY);
    if (earlier == LW_NONE) {
        return add_symbol(parser, parser->scope, symbol);
    }
    const lw_ptx_symbol *other = symbol_at(parser, earlier);
    if (other->kind == LW_SYMBOL_FUNCTION && symbol.kind == other->kind &&
        other->index == LW_NONE) {
        return earlier;
    }
    if (other->is_extern || symbol.is_extern) {
        return add_symbol(parser, parser->scope, symbol);
    }
    lw_lexer_fail(&parser->lexer, parser->lexer.taken_line, "'%.*s' is declared twice",
                  LW_SPAN_SHOWN(symbol.name));
    return LW_NONE;
}

/* The family's own name may end in digits, so each split is tried. */
static uint32_t find_member(lw_parser *parser, uint32_t scope, lw_span name) {
    uint64_t member = 0;
    lw_span stem = name;
    for (uint64_t unit = 1; stem.size > 1 && isdigit(stem.data[stem.size - 1]) && unit < 1ULL << 40;
         unit *= 10) {
        member += unit * (uint64_t)(stem.data[--stem.size] - '0');
        uint32_t family = find(parser, scope, stem, true);
        if (family != LW_NONE && member < symbol_at(parser, family)->bytes) {
            lw_ptx_symbol symbol = *symbol_at(parser, family);
            symbol.name = name;
            symbol.kind = LW_SYMBOL_VARIABLE;
            symbol.bytes = symbol.type.bits / 8U;
            return add_symbol(parser, scope, symbol);
        }
    }
    return LW_NONE;
}

/* Without the number or the dimension that some end in. */
static bool is_special(lw_span name) {
    static const char *const STEMS[] = {"%tid",
                                        "%ntid",
                                        "%laneid",
                                        "%warpid",
                                        "%nwarpid",
                                        "%ctaid",
                                        "%nctaid",
                                        "%smid",
                                        "%nsmid",
                                        "%gridid",
                                        "%is_explicit_cluster",
                                        "%cluster",
                                        "%nclusterid",
                                        "%lanemask_",
                                        "%clock",
                                        "%pm",
                                        "%envreg",
                                        "%globaltimer",
                                        "%reserved_smem_offset",
                                        "%total_smem_size",
                                        "%aggr_smem_size",
                                        "%dynamic_smem_size",
                                        "%current_graph_exec"};
    for (size_t index = 0; index < sizeof STEMS / sizeof *STEMS; index++) {
        size_t size = strlen(STEMS[index]);
        if (name.size >= size && memcmp(name.data, STEMS[index], size) == 0) {
            return true;
        }
    }
    return false;
}

static void resolve(lw_parser *parser, const lw_ptx_instruction *within, lw_ptx_operand *operand) {
    lw_span name = operand->name;
    const unsigned char *dot = memchr(name.data, '.', name.size);
    name.size = dot != NULL ? (size_t)(dot - name.data) : name.size;
    operand->is_part = dot != NULL;
    for (uint32_t scope = within->scope; scope != LW_NONE;
         scope = LW_ITEMS(parser->scopes, lw_scope)[scope].parent) {
        operand->symbol = find(parser, scope, name, false);
        if (operand->symbol == LW_NONE && scope != 0) {
            operand->symbol = find_member(parser, scope, name);
        }
        if (operand->symbol != LW_NONE) {
            return;
        }
    }
    operand->kind = LW_OPERAND_SPECIAL;
    operand->is_part = false;
    if (!is_special(name)) {
        lw_lexer_fail(&parser->lexer, within->line, "'%.*s' is not declared", LW_SPAN_SHOWN(name));
    }
}

void lw_resolve_names(lw_parser *parser, uint32_t first_instruction) {
    const lw_ptx_module *module = parser->module;
    uint32_t end = LW_COUNT(module->instructions, lw_ptx_instruction);
    for (uint32_t index = first_instruction; index < end && parser->lexer.status == LW_OK;
         index++) {
        const lw_ptx_instruction *within =
            &LW_ITEMS(module->instructions, lw_ptx_instruction)[index];
        for (uint32_t at = within->first_operand - within->is_guarded;
             at < within->first_operand + within->operands; at++) {
            lw_ptx_operand *operand = &LW_ITEMS(module->operands, lw_ptx_operand)[at];
            if (operand->kind == LW_OPERAND_SYMBOL) {
                resolve(parser, within, operand);
            }
        }
    }
}
