/* The declaration of an array: its extents, its elements, and a table's values. */
#include "tune/nest/names.h"
#include "tune/reader/reader.h"

#include <string.h>

/* Far past any card's memory, and far below where addresses would overflow. */
#define MOST_BYTES 0x1p44
/* A table is part of the emitted text, and of a card's constant memory under OpenCL. */
#define MOST_TABLE_BYTES 16384

/* libclang lists the extents that a declaration spells from the last to the first. */
static int64_t read_extent(lw_reader *reader, CXCursor declaration, CXType type,
                           lw_cursors *spelt) {
    while (spelt->count > 0 && !clang_isExpression(spelt->items[spelt->count - 1].kind)) {
        spelt->count--;
    }
    if (type.kind == CXType_Pointer || type.kind == CXType_IncompleteArray) {
        return 0;
    }
    CXCursor cursor = spelt->count > 0 ? spelt->items[--spelt->count] : clang_getNullCursor();
    int64_t extent = clang_getArraySize(type);
    if (type.kind == CXType_VariableArray) {
        reader->unknown_size = NULL;
        const lw_expr *size = clang_Cursor_isNull(cursor) ? NULL : lw_read_expr(reader, cursor);
        if (size == NULL || !lw_is_constant(size)) {
            lw_refuse_unknown(reader, declaration, "an array's extent must follow from the sizes");
        }
        extent = size->index.constant;
    }
    if (extent <= 0) {
        lw_refuse(reader->work, lw_line(declaration), "'%s' has no elements with these sizes",
                  lw_spelling(reader, declaration));
    }
    return extent;
}

/* Returns where the values end. Those that a list leaves out stay zero. */
static int64_t read_values(lw_reader *reader, lw_array *table, CXCursor list, int64_t first,
                           uint32_t dimension) {
    int64_t row = 1;
    for (uint32_t inner = dimension + 1; inner < table->rank; inner++) {
        row *= table->extents[inner];
    }
    int64_t end = first + row * table->extents[dimension];
    lw_cursors members = lw_children(reader->work, list);
    LW_EACH(member, members) {
        bool is_row = member->kind == CXCursor_InitListExpr;
        if (is_row && dimension + 1 < table->rank && first % row == 0 && first < end) {
            first = read_values(reader, table, *member, first, dimension + 1);
            continue;
        }
        lw_expr *value = is_row || lw_type_of(*member).kind == CXType_Void
                             ? NULL
                             : lw_evaluated(reader, *member);
        if (value == NULL || first == end ||
            (lw_is_real(value->type) && !lw_is_real(table->columns.items[0]->type))) {
            lw_unsupported(reader, *member, "an initialiser that is not a list of constants");
        }
        table->values.items[first++] = lw_literal_text(reader->work, value);
    }
    return end;
}

static void read_table(lw_reader *reader, CXCursor declaration, lw_array *table) {
    CXCursor list = clang_Cursor_getVarDeclInitializer(declaration);
    if (list.kind != CXCursor_InitListExpr || table->columns.count == 0 || !table->is_sized) {
        lw_unsupported(reader, declaration,
                       lw_text(reader->work,
                               "'%s', which is neither a parameter nor a table of numbers,",
                               table->spelling));
    }
    if (table->elements * table->element_bytes > MOST_TABLE_BYTES) {
        lw_refuse(reader->work, table->line,
                  "a table has at most %d bytes; pass '%s' as a parameter", MOST_TABLE_BYTES,
                  table->spelling);
    }
    uint32_t count = (uint32_t)table->elements;
    table->values = (lw_texts){LW_NEW(reader->work, const char *, count), count};
    for (uint32_t index = 0; index < count; index++) {
        table->values.items[index] = "0";
    }
    read_values(reader, table, list, 0, 0);
}

static void read_element(lw_reader *reader, CXCursor declaration, CXType type, lw_array *array) {
    lw_work *work = reader->work;
    array->element_bytes = clang_Type_getSizeOf(type);
    if (type.kind == CXType_Record && array->element_bytes > 0) {
        array->struct_name = lw_text(work, "%s_element", array->name);
        return;
    }
    lw_column *column = LW_NEW(work, lw_column, 1);
    *column =
        (lw_column){array, .name = array->name, .type = lw_number_type(reader, declaration, type)};
    LW_PUSH(work, array->columns, column);
}

lw_array *lw_read_array(lw_reader *reader, CXCursor declaration, lw_origin origin) {
    lw_work *work = reader->work;
    lw_array *array = LW_NEW(work, lw_array, 1);
    *array = (lw_array){.spelling = lw_spelling(reader, declaration),
                        .line = lw_line(declaration),
                        .origin = origin};
    array->name =
        lw_take_name(work, &reader->function->names, lw_wanted_name(reader, array->spelling));
    lw_cursors spelt = lw_children(work, declaration);
    CXType type = lw_type_of(declaration);
    bool is_const = false;
    double elements = 1;
    for (; lw_is_address(type); type = lw_element_of(type)) {
        if (array->rank > 0 && type.kind == CXType_Pointer) {
            lw_unsupported(reader, declaration, "an array of pointers");
        }
        if (array->rank == LW_MOST_RANK) {
            lw_refuse(work, array->line, "an array has at most %u dimensions", LW_MOST_RANK);
        }
        int64_t extent = origin == LW_ORIGIN_TABLE ? lw_greatest(0, clang_getArraySize(type))
                                                   : read_extent(reader, declaration, type, &spelt);
        array->extents[array->rank++] = extent;
        elements *= (double)lw_greatest(1, extent);
        is_const |=
            clang_isConstQualifiedType(type) || clang_isConstQualifiedType(lw_element_of(type));
    }
    read_element(reader, declaration, type, array);
    if (elements * (double)array->element_bytes > MOST_BYTES) {
        lw_refuse(work, array->line, "'%s' is larger than 16 TiB", array->spelling);
    }
    array->is_sized = array->extents[0] > 0;
    array->elements = array->is_sized ? (int64_t)elements : 0;
    if (origin == LW_ORIGIN_TABLE && !is_const &&
        clang_Cursor_hasVarDeclGlobalStorage(declaration) == 1) {
        lw_refuse(
            work, array->line,
            "the global array '%s' is not supported; pass it as a parameter, or make it const",
            array->spelling);
    }
    if (origin == LW_ORIGIN_TABLE) {
        read_table(reader, declaration, array);
    }
    lw_array_add(work, reader->function, array);
    return array;
}
