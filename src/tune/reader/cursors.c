/* libclang's cursors and types, in the reader's terms. */
#include "tune/reader/reader.h"

/* A sum of n terms is n deep. These bound the stack, and the time that a file takes. */
#define MOST_NESTING 400U
#define MOST_OPERATIONS 20000U

static enum CXChildVisitResult note_child(CXCursor child, CXCursor parent, CXClientData data) {
    (void)parent;
    lw_cursors *children = data;
    if (children->items != NULL) {
        children->items[children->count] = child;
    }
    children->count++;
    return CXChildVisit_Continue;
}

/* Counts first, since nothing may fail while libclang is on the stack. */
lw_cursors lw_children(lw_work *work, CXCursor cursor) {
    lw_cursors children = {0};
    clang_visitChildren(cursor, note_child, &children);
    children = (lw_cursors){LW_NEW(work, CXCursor, children.count), 0};
    clang_visitChildren(cursor, note_child, &children);
    return children;
}

CXCursor lw_operand(lw_reader *reader, CXCursor cursor) {
    lw_cursors children = lw_children(reader->work, cursor);
    if (children.count == 0) {
        lw_unsupported(reader, cursor, "this expression");
    }
    return children.items[children.count - 1];
}

CXCursor lw_stripped(lw_reader *reader, CXCursor cursor) {
    while ((cursor.kind == CXCursor_ParenExpr || cursor.kind == CXCursor_UnexposedExpr) &&
           lw_children(reader->work, cursor).count == 1) {
        cursor = lw_operand(reader, cursor);
    }
    return cursor;
}

const char *lw_string(lw_work *work, CXString string) {
    const char *characters = clang_getCString(string);
    const char *text = lw_text(work, "%s", characters != NULL ? characters : "");
    clang_disposeString(string);
    return text;
}

const char *lw_spelling(lw_reader *reader, CXCursor cursor) {
    return lw_string(reader->work, clang_getCursorSpelling(cursor));
}

uint32_t lw_line(CXCursor cursor) {
    unsigned line = 0;
    clang_getExpansionLocation(clang_getCursorLocation(cursor), NULL, &line, NULL, NULL);
    return line;
}

CXType lw_type_of(CXCursor cursor) {
    CXType type = clang_getCursorType(cursor);
    /* A canonical parameter has lost its first extent. */
    return lw_is_address(type) ? type : clang_getCanonicalType(type);
}

bool lw_is_address(CXType type) {
    return type.kind == CXType_Pointer || type.kind == CXType_ConstantArray ||
           type.kind == CXType_VariableArray || type.kind == CXType_IncompleteArray;
}

CXType lw_element_of(CXType type) {
    return clang_getCanonicalType(type.kind == CXType_Pointer ? clang_getPointeeType(type)
                                                              : clang_getArrayElementType(type));
}

lw_type lw_number_type(lw_reader *reader, CXCursor where, CXType type) {
    if (type.kind == CXType_Enum) {
        type = clang_getCanonicalType(clang_getEnumDeclIntegerType(clang_getTypeDeclaration(type)));
    }
    if (type.kind == CXType_Float || type.kind == CXType_Double) {
        return type.kind == CXType_Float ? LW_F32 : LW_F64;
    }
    if (type.kind < CXType_Bool || type.kind > CXType_LongLong || type.kind == CXType_UInt128) {
        lw_unsupported(reader, where,
                       lw_text(reader->work, "a value of type '%s'",
                               lw_string(reader->work, clang_getTypeSpelling(type))));
    }
    int size_order = __builtin_ctzll((unsigned long long)clang_Type_getSizeOf(type));
    return (lw_type)(2 * size_order + (type.kind < CXType_Char_S));
}

void lw_unsupported(lw_reader *reader, CXCursor where, const char *what) {
    lw_refuse(reader->work, lw_line(where), "%s is not supported", what);
}

void lw_descend(lw_reader *reader, CXCursor cursor) {
    if (++reader->nesting > MOST_NESTING) {
        lw_refuse(reader->work, lw_line(cursor), "nested more than %u deep", MOST_NESTING);
    }
    if (++reader->operations > MOST_OPERATIONS) {
        lw_refuse(reader->work, lw_line(cursor), "the function has more than %u operations",
                  MOST_OPERATIONS);
    }
}
