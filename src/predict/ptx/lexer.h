/* PTX as tokens. The first fault is kept, and every token after it is LW_TOKEN_END, so a parser
   needs no check but at its end. */
#ifndef LW_PREDICT_PTX_LEXER_H
#define LW_PREDICT_PTX_LEXER_H

#include "runtime/input.h"

typedef enum lw_token_kind {
    LW_TOKEN_END,
    LW_TOKEN_WORD,      /* a name, or an opcode with its modifiers */
    LW_TOKEN_DIRECTIVE, /* with its dot */
    LW_TOKEN_INTEGER,
    LW_TOKEN_REAL,   /* its value is a double's bits */
    LW_TOKEN_SINGLE, /* 0f and eight digits: its value is a float's bits */
    LW_TOKEN_STRING, /* without its quotes */
    LW_TOKEN_MARK,
} lw_token_kind;

typedef struct lw_token {
    lw_token_kind kind;
    lw_span text;
    uint64_t value;
    uint32_t line;
} lw_token;

typedef struct lw_lexer {
    const char *path;
    const char *at; /* the text ends with a zero byte at `end` */
    const char *end;
    uint32_t line;
    uint32_t taken_line; /* of the token before this one */
    lw_token token;
    lw_status status;
    lw_error *error;
} lw_lexer;

bool lw_span_is(lw_span span, const char *text);

/* Returns the current token and moves on. */
lw_token lw_lexer_take(lw_lexer *lexer);
bool lw_lexer_sees(const lw_lexer *lexer, const char *text);
bool lw_lexer_accept(lw_lexer *lexer, const char *text);
void lw_lexer_expect(lw_lexer *lexer, const char *text);
void lw_lexer_skip_past(lw_lexer *lexer, const char *mark);
/* `what` names the token in the message if it is of another kind. */
lw_token lw_lexer_demand(lw_lexer *lexer, lw_token_kind kind, const char *what);
/* Fails with "expected WHAT, not" and the current token. */
void lw_lexer_refuse(lw_lexer *lexer, const char *what);

__attribute__((format(printf, 3, 4))) void lw_lexer_fail(lw_lexer *lexer, uint32_t line,
                                                         const char *format, ...);

/* The arguments of a "%.*s" that shows a span, or the start of a long one. */
#define LW_SPAN_SHOWN(span) (int)((span).size < 80 ? (span).size : 80), (const char *)(span).data

#endif
