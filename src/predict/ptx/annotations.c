/* Which source line an instruction comes from. */
#include "predict/ptx/parser.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static uint32_t parse_small(lw_lexer *lexer, const char *what) {
    if (lexer->token.value > INT32_MAX) {
        lw_lexer_refuse(lexer, what);
    }
    return (uint32_t)lw_lexer_demand(lexer, LW_TOKEN_INTEGER, what).value;
}

static lw_place parse_place(lw_lexer *lexer) {
    lw_place place = {.file = parse_small(lexer, "a file's number")};
    place.line = parse_small(lexer, "a line");
    place.column = parse_small(lexer, "a column");
    return place;
}

typedef struct place_key {
    char text[40];
} place_key;

static place_key key_of(lw_place place) {
    place_key key;
    (void)snprintf(key.text, sizeof key.text, "%u %u %u", place.file, place.line, place.column);
    return key;
}

/* Code inlined from another file, such as atomicAdd, counts for the line that called it. */
static lw_place own_place(lw_parser *parser, lw_place place, lw_place caller) {
    if (place.file == parser->own_file) {
        return place;
    }
    json_t *known = json_object_get(parser->callers, key_of(caller).text);
    if (known != NULL) {
        uint64_t packed = (uint64_t)json_integer_value(known);
        caller = (lw_place){parser->own_file, (uint32_t)(packed >> 32), (uint32_t)packed};
    }
    if (caller.file == parser->own_file) {
        json_int_t packed = (json_int_t)caller.line << 32 | caller.column;
        (void)json_object_set_new(parser->callers, key_of(place).text, json_integer(packed));
    }
    return caller;
}

static void parse_location(lw_parser *parser) {
    lw_lexer *lexer = &parser->lexer;
    lw_place place = parse_place(lexer);
    parser->own_file = parser->own_file != LW_NONE ? parser->own_file : place.file;
    if (lw_lexer_accept(lexer, ",")) {
        lw_lexer_expect(lexer, "function_name");
        lw_lexer_take(lexer);
        if (lw_lexer_accept(lexer, "+")) {
            parse_small(lexer, "an offset");
        }
        lw_lexer_expect(lexer, ",");
        lw_lexer_expect(lexer, "inlined_at");
        place = own_place(parser, place, parse_place(lexer));
    }
    /* Line 0 marks code that the compiler has moved. */
    parser->source = place.line != 0 ? place : parser->source;
}

static void parse_file(lw_parser *parser) {
    lw_lexer *lexer = &parser->lexer;
    lw_ptx_file file = {.number = parse_small(lexer, "a file's number")};
    lw_span path = lw_lexer_demand(lexer, LW_TOKEN_STRING, "a path in quotes").text;
    if (lexer->token.kind == LW_TOKEN_STRING) {
        path = lw_lexer_take(lexer).text;
    }
    while (lw_lexer_accept(lexer, ",")) {
        lw_lexer_demand(lexer, LW_TOKEN_INTEGER, "a time or a size");
    }
    if (lexer->status == LW_OK) {
        file.path = strndup((const char *)path.data, path.size);
        if (!lw_parser_add(parser, &parser->module->files, &file, sizeof file)) {
            free(file.path);
        }
    }
}

bool lw_parse_annotation(lw_parser *parser) {
    lw_lexer *lexer = &parser->lexer;
    if (lw_lexer_accept(lexer, ".loc")) {
        parse_location(parser);
    } else if (lw_lexer_accept(lexer, ".file")) {
        parse_file(parser);
    } else if (lw_lexer_accept(lexer, ".pragma")) {
        do {
            lw_token word = lw_lexer_demand(lexer, LW_TOKEN_STRING, "a string");
            parser->forbids_unrolling |= lw_span_is(word.text, "nounroll");
        } while (lw_lexer_accept(lexer, ","));
        lw_lexer_expect(lexer, ";");
    } else {
        return false;
    }
    return true;
}

lw_location lw_ptx_location(const lw_ptx_module *module, const lw_ptx_instruction *instruction) {
    if (instruction == NULL) {
        return (lw_location){module->path, 1, 0};
    }
    const lw_ptx_file *files = LW_ITEMS(module->files, lw_ptx_file);
    lw_place source = instruction->source;
    for (uint32_t index = 0; index < LW_COUNT(module->files, lw_ptx_file); index++) {
        if (files[index].number == source.file && files[index].path != NULL) {
            return (lw_location){files[index].path, source.line, source.column};
        }
    }
    return (lw_location){module->path, instruction->line, 0};
}
