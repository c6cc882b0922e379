/* Parsing the file, and finding the function in it. */
#include "runtime/input.h"
#include "tune/reader/reader.h"

#include <stdlib.h>
#include <string.h>

/* Generous for source code, and parsed in about a second. */
#define MOST_FILE_BYTES ((size_t)1 << 20)

static void release_unit(void *unit) {
    clang_disposeTranslationUnit(unit);
}

static struct CXUnsavedFile read_file(lw_work *work) {
    lw_buffer text = {0};
    lw_error failure;
    lw_status status = lw_read_whole(work->path, MOST_FILE_BYTES, &text, &failure);
    lw_defer(work, free, text.data);
    if (status != LW_OK) {
        lw_abandon(work, failure);
    }
    if (text.size >= 2 &&
        (memcmp(text.data, "\xff\xfe", 2) == 0 || memcmp(text.data, "\xfe\xff", 2) == 0)) {
        lw_refuse(work, 0, "it is in UTF-16; save it as UTF-8");
    }
    /* libclang would take a name with a dash in front for an option. */
    const char *name = lw_text(work, "%s%s", *work->path == '-' ? "./" : "", work->path);
    return (struct CXUnsavedFile){name, text.size > 0 ? text.data : "", text.size};
}

static CXTranslationUnit parse(lw_work *work, CXIndex index, struct CXUnsavedFile *file,
                               const lw_source *source, lw_texts macros, unsigned options) {
    lw_texts arguments = {0};
    LW_PUSH(work, arguments, "-xc");
    LW_PUSH(work, arguments, "-w");
    LW_PUSH(work, arguments, "-fno-spell-checking");
    LW_EACH(folder, source->folders) {
        LW_PUSH(work, arguments, "-I");
        LW_PUSH(work, arguments, *folder);
    }
    LW_EACH(macro, macros) {
        LW_PUSH(work, arguments, "-D");
        LW_PUSH(work, arguments, *macro);
    }
    CXTranslationUnit unit = clang_parseTranslationUnit(index, file->Filename, arguments.items,
                                                        (int)arguments.count, file, 1, options);
    if (unit == NULL) {
        lw_refuse(work, 0, "libclang cannot parse it");
    }
    lw_defer(work, release_unit, unit);
    return unit;
}

static lw_cursors functions_of(lw_work *work, CXTranslationUnit unit) {
    lw_cursors all = lw_children(work, clang_getTranslationUnitCursor(unit));
    lw_cursors functions = {0};
    LW_EACH(cursor, all) {
        CXFile file = NULL;
        unsigned offset = 0;
        clang_getExpansionLocation(clang_getCursorLocation(*cursor), &file, NULL, NULL, &offset);
        if (cursor->kind == CXCursor_FunctionDecl &&
            clang_Location_isFromMainFile(clang_getLocationForOffset(unit, file, offset))) {
            LW_PUSH(work, functions, *cursor);
        }
    }
    return functions;
}

/* A -D that names a parameter is that parameter's value. As a macro it would break the declaration. */
static lw_texts macros_of(lw_work *work, CXTranslationUnit unit, const lw_source *source) {
    bool *is_parameter = LW_NEW(work, bool, source->definitions.count);
    lw_cursors functions = functions_of(work, unit);
    LW_EACH(function, functions) {
        lw_cursors parts = lw_children(work, *function);
        LW_EACH(part, parts) {
            const char *name = lw_string(work, clang_getCursorSpelling(*part));
            for (uint32_t index = 0; index < source->definitions.count; index++) {
                const char *definition = source->definitions.items[index];
                is_parameter[index] |= part->kind == CXCursor_ParmDecl &&
                                       strcspn(definition, "=") == strlen(name) &&
                                       strncmp(definition, name, strlen(name)) == 0;
            }
        }
    }
    lw_texts macros = {0};
    for (uint32_t index = 0; index < source->definitions.count; index++) {
        if (!is_parameter[index]) {
            LW_PUSH(work, macros, source->definitions.items[index]);
        }
    }
    return macros;
}

static void refuse_errors(lw_work *work, CXTranslationUnit unit) {
    for (unsigned index = 0; index < clang_getNumDiagnostics(unit); index++) {
        CXDiagnostic diagnostic = clang_getDiagnostic(unit, index);
        bool is_error = clang_getDiagnosticSeverity(diagnostic) >= CXDiagnostic_Error;
        CXFile file = NULL;
        unsigned line = 0;
        clang_getExpansionLocation(clang_getDiagnosticLocation(diagnostic), &file, &line, NULL,
                                   NULL);
        const char *cause = lw_string(work, clang_getDiagnosticSpelling(diagnostic));
        clang_disposeDiagnostic(diagnostic);
        if (is_error) {
            work->path = file != NULL ? lw_string(work, clang_getFileName(file)) : work->path;
            lw_refuse(work, file != NULL ? line : 0, "%s%s", cause,
                      strstr(cause, "undeclared identifier") != NULL
                          ? "; if it is a size, give it with -D NAME=VALUE"
                      : strstr(cause, "file not found") != NULL ? "; give its folder with -I"
                      : file == NULL                            ? ", in a -D option"
                                                                : "");
        }
    }
}

static CXCursor find_function(lw_work *work, CXTranslationUnit unit, const char *wanted) {
    lw_cursors functions = functions_of(work, unit);
    const char *others = NULL;
    LW_EACH(function, functions) {
        const char *name = lw_string(work, clang_getCursorSpelling(*function));
        if (!clang_isCursorDefinition(*function)) {
            continue;
        }
        if (strcmp(name, wanted) == 0) {
            return *function;
        }
        others = others == NULL ? name : lw_text(work, "%.200s, %s", others, name);
    }
    lw_refuse(work, 0, "no function '%.60s' is defined here; there is %s", wanted,
              others != NULL ? others : "none");
}

static void read_definition(lw_reader *reader, CXCursor definition) {
    if (clang_getCanonicalType(clang_getCursorResultType(definition)).kind != CXType_Void) {
        lw_refuse(reader->work, lw_line(definition),
                  "returning a value is not supported; store it through a pointer");
    }
    for (int index = 0; index < clang_Cursor_getNumArguments(definition); index++) {
        lw_read_parameter(reader, clang_Cursor_getArgument(definition, (unsigned)index));
    }
    CXCursor block = lw_operand(reader, definition);
    lw_note_assignments(reader, block);
    reader->operations = 0;
    lw_cursors statements = lw_children(reader->work, block);
    if (statements.count > 0 &&
        statements.items[statements.count - 1].kind == CXCursor_ReturnStmt &&
        lw_children(reader->work, statements.items[statements.count - 1]).count == 0) {
        statements.count--;
    }
    LW_EACH(statement, statements) {
        lw_read_statement(reader, *statement, &reader->function->body);
    }
}

lw_function *lw_read_function(lw_work *work, const lw_source *source) {
    struct CXUnsavedFile file = read_file(work);
    CXIndex index = clang_createIndex(0, 0);
    lw_defer(work, clang_disposeIndex, index);
    CXTranslationUnit outline =
        parse(work, index, &file, source, (lw_texts){0},
              CXTranslationUnit_SkipFunctionBodies | CXTranslationUnit_KeepGoing);
    CXTranslationUnit unit = parse(work, index, &file, source, macros_of(work, outline, source), 0);
    refuse_errors(work, unit);
    CXCursor definition = find_function(work, unit, source->function);
    lw_reader reader = {work, source, .function = LW_NEW(work, lw_function, 1)};
    *reader.function = (lw_function){.spelling = source->function, .line = lw_line(definition)};
    read_definition(&reader, definition);
    lw_drop_unread_indices(work, reader.function);
    return reader.function;
}
