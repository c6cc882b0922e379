/* Parameters and local variables. */
#include "tune/nest/names.h"
#include "tune/reader/reader.h"

#include <inttypes.h>
#include <string.h>
#include <strings.h>

#define MOST_VARIABLES 1024U

lw_variable *lw_variable_of(lw_reader *reader, CXCursor declaration) {
    LW_EACH(variable, reader->variables) {
        if (clang_equalCursors((*variable)->declaration, declaration)) {
            return *variable;
        }
    }
    if (reader->variables.count == MOST_VARIABLES) {
        lw_refuse(reader->work, lw_line(declaration), "more than %u variables", MOST_VARIABLES);
    }
    lw_variable *variable = LW_NEW(reader->work, lw_variable, 1);
    variable->declaration = declaration;
    LW_PUSH(reader->work, reader->variables, variable);
    return variable;
}

lw_variable *lw_named_variable(lw_reader *reader, CXCursor cursor) {
    cursor = lw_stripped(reader, cursor);
    CXCursor declaration = clang_getCursorReferenced(cursor);
    return cursor.kind == CXCursor_DeclRefExpr &&
                   (declaration.kind == CXCursor_VarDecl || declaration.kind == CXCursor_ParmDecl)
               ? lw_variable_of(reader, declaration)
               : NULL;
}

static lw_variable *assigned_by(lw_reader *reader, CXCursor cursor) {
    enum CXBinaryOperatorKind binary = clang_getCursorBinaryOperatorKind(cursor);
    enum CXUnaryOperatorKind unary = clang_getCursorUnaryOperatorKind(cursor);
    bool assigns = (binary >= CXBinaryOperator_Assign && binary < CXBinaryOperator_Comma) ||
                   (unary >= CXUnaryOperator_PostInc && unary <= CXUnaryOperator_PreDec);
    return assigns ? lw_named_variable(reader, lw_children(reader->work, cursor).items[0]) : NULL;
}

void lw_note_assignments(lw_reader *reader, CXCursor body) {
    lw_descend(reader, body);
    lw_cursors children = lw_children(reader->work, body);
    lw_variable *assigned = assigned_by(reader, body);
    lw_variable *counter =
        body.kind == CXCursor_ForStmt ? assigned_by(reader, children.items[0]) : NULL;
    if (assigned != NULL) {
        assigned->is_assigned = true;
        assigned->latest = NULL;
    }
    if (counter != NULL) {
        counter->is_counter = true;
    }
    LW_EACH(child, children) {
        lw_note_assignments(reader, *child);
    }
    reader->nesting--;
}

/* The last -D of the parameter's name; or, failing that, of the name in another letter case. */
static const char *definition_of(const lw_reader *reader, const char *spelling) {
    size_t length = strlen(spelling);
    const char *found[2] = {NULL, NULL};
    LW_EACH(definition, reader->source->definitions) {
        if (strcspn(*definition, "=") == length &&
            strncasecmp(*definition, spelling, length) == 0) {
            found[strncmp(*definition, spelling, length) != 0] = *definition;
        }
    }
    return found[found[0] == NULL];
}

static lw_expr *read_size(lw_reader *reader, CXCursor declaration, lw_parameter *parameter) {
    const char *definition = definition_of(reader, parameter->spelling);
    int length = (int)strlen(parameter->spelling);
    if (definition == NULL) {
        return NULL;
    }
    bool is_own = strncmp(definition, parameter->spelling, (size_t)length) == 0;
    const char *text = definition + length + (definition[length] == '=');
    char *end = NULL;
    intmax_t number = strtoimax(text, &end, strpbrk(text, "xX") != NULL ? 16 : 10);
    bool is_whole =
        end != text && end[strspn(end, "uUlL ")] == '\0' && imaxabs(number / 2) < INT64_C(1) << 42;
    lw_expr *value =
        is_whole ? lw_converted(reader, lw_index(reader, LW_I64, lw_affine_constant(number)),
                                declaration, lw_type_of(declaration))
                 : NULL;
    if (value != NULL && lw_is_constant(value)) {
        parameter->is_fixed = true;
        parameter->value = value->index.constant;
        return value;
    }
    if (is_own) {
        lw_refuse(reader->work, lw_line(declaration), "-D %.60s: %s", definition,
                  lw_is_real(parameter->type)
                      ? "only integer parameters are sizes; the launcher takes the others"
                      : "a parameter's value must be a whole number that fits its type");
    }
    return NULL;
}

const char *lw_wanted_name(const lw_reader *reader, const char *spelling) {
    const char *reserved = lw_text(reader->work, "%s_", reader->source->prefix);
    bool is_reserved = strncmp(spelling, reserved, strlen(reserved)) == 0;
    return is_reserved ? lw_text(reader->work, "v%s", spelling) : spelling;
}

void lw_read_parameter(lw_reader *reader, CXCursor declaration) {
    lw_work *work = reader->work;
    lw_variable *variable = lw_variable_of(reader, declaration);
    lw_parameter parameter = {.spelling = lw_spelling(reader, declaration)};
    variable->is_parameter = true;
    if (lw_is_address(lw_type_of(declaration))) {
        parameter.array = lw_read_array(reader, declaration, LW_ORIGIN_PARAMETER);
        parameter.name = parameter.array->name;
        variable->place.array = parameter.array;
    } else {
        parameter.type = lw_number_type(reader, declaration, lw_type_of(declaration));
        parameter.name = lw_take_name(work, &reader->function->names,
                                      lw_wanted_name(reader, parameter.spelling));
        variable->value = read_size(reader, declaration, &parameter);
        if (variable->value == NULL) {
            variable->value = lw_expr_create(
                work, (lw_expr){LW_EXPR_PARAMETER, parameter.type, .text = parameter.name});
        }
    }
    LW_PUSH(work, reader->function->parameters, parameter);
}

/* A pointer is another name for the place where it starts, so that must not change. */
static lw_place read_alias(lw_reader *reader, const lw_variable *variable, CXCursor initialiser) {
    if (variable->is_assigned || clang_Cursor_isNull(initialiser)) {
        lw_unsupported(reader, variable->declaration,
                       "a pointer that changes after its declaration");
    }
    lw_place place = lw_read_pointer(reader, initialiser);
    for (uint32_t dimension = 0; dimension < place.subscript_count; dimension++) {
        if (place.subscripts[dimension]->kind != LW_EXPR_INDEX || place.member != NULL) {
            lw_unsupported(reader, initialiser, "a pointer to a member, or to a non-affine place,");
        }
    }
    return place;
}

static void read_scalar(lw_reader *reader, lw_variable *variable, CXCursor initialiser,
                        lw_body *body) {
    CXCursor declaration = variable->declaration;
    lw_type type = lw_number_type(reader, declaration, lw_type_of(declaration));
    reader->unknown_size = NULL;
    lw_expr *value = clang_Cursor_isNull(initialiser) ? NULL : lw_read_expr(reader, initialiser);
    variable->unknown_size =
        lw_is_real(type) || variable->is_assigned ? NULL : reader->unknown_size;
    if (value != NULL && !variable->is_assigned && value->operand_count == 0 &&
        value->ref == NULL) {
        variable->value = value;
        return;
    }
    const char *spelling = lw_spelling(reader, declaration);
    const char *name =
        lw_take_name(reader->work, &reader->function->names, lw_wanted_name(reader, spelling));
    lw_column *scalar = lw_scalar_create(reader->work, spelling, name, type, reader->depth);
    scalar->array->line = lw_line(declaration);
    lw_array_add(reader->work, reader->function, scalar->array);
    variable->place.array = scalar->array;
    if (value != NULL) {
        lw_add_assignment(reader, (lw_ref){scalar, .line = scalar->array->line}, value, body);
    }
}

void lw_read_declaration(lw_reader *reader, CXCursor declaration, lw_body *body) {
    lw_variable *variable = lw_variable_of(reader, declaration);
    CXCursor initialiser = clang_Cursor_getVarDeclInitializer(declaration);
    CXType type = lw_type_of(declaration);
    bool has_value = !clang_Cursor_isNull(initialiser);
    bool is_array = lw_is_address(type) && type.kind != CXType_Pointer;
    if (clang_Cursor_hasVarDeclGlobalStorage(declaration) == 1 &&
        (variable->is_assigned || !has_value)) {
        lw_unsupported(reader, declaration, "a static variable");
    }
    if (type.kind == CXType_Pointer) {
        variable->place = read_alias(reader, variable, initialiser);
    } else if (is_array && !has_value && reader->depth > 0) {
        lw_unsupported(reader, declaration, "an array that is declared inside a loop");
    } else if (is_array) {
        variable->place.array =
            lw_read_array(reader, declaration, has_value ? LW_ORIGIN_TABLE : LW_ORIGIN_LOCAL);
    } else if (!variable->is_counter) {
        read_scalar(reader, variable, initialiser, body);
    } else if (has_value) {
        /* For its refusals: the loops give the counter every value that is read. */
        lw_read_expr(reader, initialiser);
    }
}
