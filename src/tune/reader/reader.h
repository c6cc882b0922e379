/* What the parts of the reader share. */
#ifndef LW_TUNE_READER_H
#define LW_TUNE_READER_H

#include "tune/reader/read.h"

#include <clang-c/Index.h>

/* An element of an array, a row of it, or a member of an element. */
typedef struct lw_place {
    lw_array *array;
    uint32_t subscript_count;
    lw_expr *subscripts[LW_MOST_RANK];
    const char *member; /* NULL outside a struct */
    int64_t offset;
} lw_place;

/* What a declaration stands for. */
typedef struct lw_variable {
    CXCursor declaration;
    bool is_assigned; /* after its declaration */
    bool is_counter;  /* of some loop */
    lw_expr *value;   /* if it is known, or is a counter whose loop is being read */
    lw_place place;   /* of a scalar; or where an array starts or a pointer points */
    lw_expr *latest;  /* of a scalar, while it surely holds an affine value */
    uint32_t latest_statement;
    bool is_parameter;
    const char *unknown_size; /* the parameter without a value that it is computed from */
} lw_variable;

typedef struct lw_reader {
    lw_work *work;
    const lw_source *source;
    lw_function *function;
    LW_LIST(lw_variable *) variables;
    uint32_t depth; /* of loops */
    lw_interval box[LW_SLOTS];
    uint32_t nesting; /* of statements and expressions */
    uint32_t statements, operations;
    const char *unknown_size; /* an integer parameter without a value, if one was just read */
} lw_reader;

typedef LW_LIST(CXCursor) lw_cursors;

/* cursors.c */
lw_cursors lw_children(lw_work *work, CXCursor cursor);
/* The last child, of which there must be one. */
CXCursor lw_operand(lw_reader *reader, CXCursor cursor);
/* Without parentheses and implicit conversions. */
CXCursor lw_stripped(lw_reader *reader, CXCursor cursor);
const char *lw_string(lw_work *work, CXString string);
const char *lw_spelling(lw_reader *reader, CXCursor cursor);
uint32_t lw_line(CXCursor cursor);
CXType lw_type_of(CXCursor cursor);
/* A pointer or an array. */
bool lw_is_address(CXType type);
CXType lw_element_of(CXType type);
/* Refuses what is no number. */
lw_type lw_number_type(lw_reader *reader, CXCursor where, CXType type);
_Noreturn void lw_unsupported(lw_reader *reader, CXCursor where, const char *what);
/* Counts a level of recursion, which the caller takes off `nesting` again. */
void lw_descend(lw_reader *reader, CXCursor cursor);

/* values.c: these fold what is affine or constant. */
lw_expr *lw_index(lw_reader *reader, lw_type type, lw_affine index);
lw_expr *lw_binary(lw_reader *reader, lw_type type, const char *text, lw_expr *left,
                   lw_expr *right);
lw_expr *lw_converted(lw_reader *reader, lw_expr *value, CXCursor where, CXType type);
/* NULL if the cursor is no constant. */
lw_expr *lw_evaluated(lw_reader *reader, CXCursor cursor);
const char *lw_literal_text(lw_work *work, const lw_expr *constant);

/* expressions.c */
lw_expr *lw_read_expr(lw_reader *reader, CXCursor cursor);
/* Refuses `what`, which is not affine; or else the size that is missing for it to be. */
_Noreturn void lw_refuse_unknown(lw_reader *reader, CXCursor where, const char *what);

/* places.c */
lw_ref lw_read_ref(lw_reader *reader, CXCursor cursor);
lw_place lw_read_pointer(lw_reader *reader, CXCursor cursor);

/* variables.c */
lw_variable *lw_variable_of(lw_reader *reader, CXCursor declaration);
/* The variable that an expression names, or NULL. */
lw_variable *lw_named_variable(lw_reader *reader, CXCursor cursor);
/* Notes which variables the body assigns, and forgets their latest values. */
void lw_note_assignments(lw_reader *reader, CXCursor body);
/* What to call a variable in emitted code, if that is free. */
const char *lw_wanted_name(const lw_reader *reader, const char *spelling);
void lw_read_parameter(lw_reader *reader, CXCursor declaration);
void lw_read_declaration(lw_reader *reader, CXCursor declaration, lw_body *body);

/* indices.c */
void lw_note_value(lw_reader *reader, const lw_array *assigned, lw_expr *value);
/* Reads a statement that may not run, so that what it assigns is not known after it. */
void lw_read_nested(lw_reader *reader, CXCursor cursor, lw_body *body);
void lw_drop_unread_indices(lw_work *work, lw_function *function);

/* arrays.c */
lw_array *lw_read_array(lw_reader *reader, CXCursor declaration, lw_origin origin);

/* statements.c and loops.c */
void lw_read_statement(lw_reader *reader, CXCursor cursor, lw_body *body);
void lw_add_assignment(lw_reader *reader, lw_ref target, lw_expr *value, lw_body *body);
void lw_read_loop(lw_reader *reader, CXCursor cursor, lw_body *body);

#endif
