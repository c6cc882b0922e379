/* A PTX file's outermost level. */
#include "predict/ptx/parser.h"

#include <stdlib.h>
#include <string.h>

static uint32_t parse_parameters(lw_parser *parser) {
    lw_lexer *lexer = &parser->lexer;
    uint32_t count = 0;
    if (lw_lexer_accept(lexer, "(") && !lw_lexer_accept(lexer, ")")) {
        do {
            if (lw_lexer_sees(lexer, ".param") || lw_lexer_sees(lexer, ".reg")) {
                lw_parse_variables(parser, false, true);
                count++;
            } else {
                lw_lexer_refuse(lexer, "'.param'");
            }
        } while (lw_lexer_accept(lexer, ","));
        lw_lexer_expect(lexer, ")");
    }
    return count;
}

/* Such as .maxntid 256, 1, 1. */
static void parse_tuning(lw_parser *parser, lw_ptx_function *function) {
    lw_lexer *lexer = &parser->lexer;
    while (lexer->token.kind == LW_TOKEN_DIRECTIVE) {
        if (lw_parse_annotation(parser)) {
            continue;
        }
        lw_span name = lw_lexer_take(lexer).text;
        uint64_t values[3] = {1, 1, 1};
        for (uint32_t axis = 0; axis < 3 && lexer->token.kind == LW_TOKEN_INTEGER; axis++) {
            values[axis] = lw_lexer_take(lexer).value;
            (void)lw_lexer_accept(lexer, ",");
        }
        if (lw_span_is(name, ".reqntid")) {
            memcpy(function->required_threads, values, sizeof values);
        } else if (lw_span_is(name, ".maxntid")) {
            memcpy(function->most_threads, values, sizeof values);
        }
    }
}

/* The name follows the results, but its symbol must not come among the function's own. */
static uint32_t declare_function(lw_parser *parser) {
    lw_lexer ahead = parser->lexer;
    if (lw_lexer_sees(&ahead, "(")) {
        lw_lexer_skip_past(&ahead, ")");
    }
    lw_span name = lw_lexer_demand(&ahead, LW_TOKEN_WORD, "the function's name").text;
    if (ahead.status != LW_OK) {
        parser->lexer = ahead;
    }
    return lw_declare(parser,
                      (lw_ptx_symbol){.name = name, .kind = LW_SYMBOL_FUNCTION, .index = LW_NONE});
}

static void parse_function(lw_parser *parser, bool is_kernel) {
    lw_lexer *lexer = &parser->lexer;
    lw_ptx_module *module = parser->module;
    uint32_t symbol = declare_function(parser);
    lw_ptx_function function = {.is_kernel = is_kernel,
                                .first_symbol = LW_COUNT(module->symbols, lw_ptx_symbol),
                                .first_instruction =
                                    LW_COUNT(module->instructions, lw_ptx_instruction)};
    parser->source = (lw_place){.file = LW_NONE};
    parser->own_file = LW_NONE;
    json_object_clear(parser->callers);
    lw_scope_open(parser);
    function.results = is_kernel ? 0 : parse_parameters(parser);
    function.name = lw_lexer_demand(lexer, LW_TOKEN_WORD, "the function's name").text;
    function.parameters = parse_parameters(parser);
    parse_tuning(parser, &function);
    if (!lw_lexer_accept(lexer, ";")) {
        lw_parse_body(parser);
        lw_resolve_names(parser, function.first_instruction);
        function.symbols = LW_COUNT(module->symbols, lw_ptx_symbol) - function.first_symbol;
        function.instructions =
            LW_COUNT(module->instructions, lw_ptx_instruction) - function.first_instruction;
        uint32_t number = LW_COUNT(module->functions, lw_ptx_function);
        if (lexer->status == LW_OK &&
            lw_parser_add(parser, &module->functions, &function, sizeof function)) {
            LW_ITEMS(module->symbols, lw_ptx_symbol)[symbol].index = number;
        }
    }
    lw_scope_close(parser);
}

static void parse_definition(lw_parser *parser) {
    lw_lexer *lexer = &parser->lexer;
    bool is_extern = lw_lexer_accept(lexer, ".extern");
    (void)(lw_lexer_accept(lexer, ".visible") || lw_lexer_accept(lexer, ".weak") ||
           lw_lexer_accept(lexer, ".common"));
    if (lw_lexer_sees(lexer, ".entry") || lw_lexer_sees(lexer, ".func")) {
        parse_function(parser, lw_span_is(lw_lexer_take(lexer).text, ".entry"));
    } else if (lw_sees_variable(parser) && !lw_lexer_sees(lexer, ".reg")) {
        lw_parse_variables(parser, is_extern, false);
        lw_lexer_expect(lexer, ";");
    } else if (lw_lexer_accept(lexer, ".section")) {
        lw_lexer_skip_past(lexer, "}");
    } else if (lw_lexer_accept(lexer, ".alias")) {
        lw_lexer_skip_past(lexer, ";");
    } else if (!lw_parse_annotation(parser)) {
        lw_lexer_refuse(lexer, "a function, a variable or a directive");
    }
}

static void parse_heading(lw_lexer *lexer) {
    if (!lw_lexer_accept(lexer, ".version")) {
        lw_lexer_refuse(lexer, "'.version', with which PTX begins");
    }
    lw_lexer_demand(lexer, LW_TOKEN_REAL, "a version such as 8.0");
    lw_lexer_expect(lexer, ".target");
    do {
        lw_lexer_demand(lexer, LW_TOKEN_WORD, "a target such as sm_90");
    } while (lw_lexer_accept(lexer, ","));
    if (!lw_lexer_accept(lexer, ".address_size") || !lw_lexer_accept(lexer, "64")) {
        lw_lexer_refuse(lexer, "'.address_size 64'");
    }
}

lw_status lw_ptx_parse(lw_ptx_module *module, lw_error *error) {
    if (!lw_buffer_append(&module->text, "", 1)) {
        return LW_FAIL_FILE_MEMORY(error, module->path);
    }
    const char *text = module->text.data;
    lw_parser parser = {.module = module, .scope = LW_NONE, .callers = json_object()};
    parser.lexer = (lw_lexer){.path = module->path,
                              .at = text + (strncmp(text, "\xef\xbb\xbf", 3) == 0 ? 3 : 0),
                              .end = text + module->text.size - 1,
                              .line = 1,
                              .token = {.line = 1},
                              .error = error};
    /* A compiler's library hands PTX over with the zero that ends it. */
    while (parser.lexer.end > parser.lexer.at && parser.lexer.end[-1] == '\0') {
        parser.lexer.end--;
    }
    lw_lexer_take(&parser.lexer);
    lw_scope_open(&parser);
    parse_heading(&parser.lexer);
    while (parser.lexer.token.kind != LW_TOKEN_END) {
        parse_definition(&parser);
    }
    for (uint32_t scope = 0; scope < LW_COUNT(parser.scopes, lw_scope); scope++) {
        json_decref(LW_ITEMS(parser.scopes, lw_scope)[scope].names);
    }
    lw_buffer_free(&parser.scopes);
    json_decref(parser.callers);
    return parser.lexer.status;
}

lw_status lw_ptx_read(const char *path, const char *shown_as, lw_ptx_module *module,
                      lw_error *error) {
    *module = (lw_ptx_module){.path = shown_as};
    LW_TRY(lw_read_whole(path, LW_PTX_MAX_BYTES, &module->text, error));
    return lw_ptx_parse(module, error);
}

void lw_ptx_free(lw_ptx_module *module) {
    for (uint32_t index = 0; index < LW_COUNT(module->symbols, lw_ptx_symbol); index++) {
        lw_buffer_free(&LW_ITEMS(module->symbols, lw_ptx_symbol)[index].initial);
    }
    for (uint32_t index = 0; index < LW_COUNT(module->files, lw_ptx_file); index++) {
        free(LW_ITEMS(module->files, lw_ptx_file)[index].path);
    }
    lw_buffer *arrays[] = {&module->text,         &module->symbols,   &module->operands,
                           &module->instructions, &module->functions, &module->files};
    for (size_t index = 0; index < sizeof arrays / sizeof arrays[0]; index++) {
        lw_buffer_free(arrays[index]);
    }
}
