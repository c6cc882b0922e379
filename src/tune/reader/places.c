/* Expressions that name memory: subscripts, members and pointer arithmetic. */
#include "tune/nest/names.h"
#include "tune/reader/reader.h"

#include <inttypes.h>

static lw_place read_place(lw_reader *reader, CXCursor cursor);

/* Moves a pointer of `type` by the value of `steps`. */
static lw_place moved(lw_reader *reader, lw_place place, CXType type, const char *sign,
                      CXCursor steps) {
    reader->unknown_size = NULL;
    lw_expr *index = lw_read_expr(reader, steps);
    if (index->kind != LW_EXPR_INDEX && reader->unknown_size != NULL) {
        lw_refuse_unknown(reader, steps, "");
    }
    if (place.member != NULL) {
        if (!lw_is_constant(index) || index->index.constant < 0 || *sign == '-') {
            lw_unsupported(reader, steps, "a subscript of a struct's member that is no constant");
        }
        place.member = lw_text(reader->work, "%s_%" PRId64, place.member, index->index.constant);
        place.offset += index->index.constant * clang_Type_getSizeOf(lw_element_of(type));
        return place;
    }
    /* An unsigned subscript that goes below 0 lies outside its array, which the analysis refuses. */
    if (index->may_wrap && lw_affine_range(&index->index, reader->box).high > UINT32_MAX) {
        index = lw_expr_create(reader->work, (lw_expr){LW_EXPR_CAST, LW_I64, .operands = {index}});
    }
    lw_expr **last = &place.subscripts[place.subscript_count - 1];
    bool is_first = lw_is_constant(*last) && (*last)->index.constant == 0 && *sign == '+';
    *last = is_first ? index : lw_binary(reader, LW_I64, sign, *last, index);
    return place;
}

static lw_place first_element(lw_reader *reader, CXCursor cursor, lw_place place) {
    if (place.member == NULL && place.subscript_count == place.array->rank) {
        lw_unsupported(reader, cursor, "an array of pointers");
    }
    if (place.member == NULL) {
        place.subscripts[place.subscript_count++] = lw_index(reader, LW_I32, (lw_affine){0});
    }
    return place;
}

static lw_place read_named(lw_reader *reader, CXCursor cursor) {
    lw_variable *variable = lw_named_variable(reader, cursor);
    if (variable == NULL) {
        lw_unsupported(reader, cursor, "this name");
    }
    if (variable->place.array == NULL && lw_is_address(lw_type_of(cursor))) {
        variable->place.array = lw_read_array(reader, variable->declaration, LW_ORIGIN_TABLE);
    }
    if (variable->place.array == NULL) {
        lw_unsupported(reader, cursor,
                       lw_text(reader->work, "changing the %s '%s', or taking its address,",
                               variable->is_counter     ? "loop's counter"
                               : variable->is_parameter ? "parameter"
                                                        : "variable",
                               lw_spelling(reader, cursor)));
    }
    return variable->place;
}

static lw_place read_sum(lw_reader *reader, CXCursor cursor, const char *sign) {
    lw_cursors operands = lw_children(reader->work, cursor);
    bool is_swapped = !lw_is_address(lw_type_of(operands.items[0]));
    CXCursor pointer = operands.items[is_swapped];
    return moved(reader, lw_read_pointer(reader, pointer), lw_type_of(pointer), sign,
                 operands.items[!is_swapped]);
}

static bool points_alike(CXType one, CXType other) {
    if (!lw_is_address(other)) {
        return false;
    }
    one = lw_element_of(one);
    other = lw_element_of(other);
    return one.kind == other.kind && clang_Type_getSizeOf(one) == clang_Type_getSizeOf(other);
}

static lw_place read_pointer_kind(lw_reader *reader, CXCursor cursor) {
    enum CXBinaryOperatorKind binary = clang_getCursorBinaryOperatorKind(cursor);
    if (cursor.kind == CXCursor_ParenExpr || cursor.kind == CXCursor_UnexposedExpr ||
        cursor.kind == CXCursor_CStyleCastExpr) {
        CXCursor operand = lw_operand(reader, cursor);
        if (!points_alike(lw_type_of(cursor), lw_type_of(operand))) {
            lw_unsupported(reader, cursor, "converting a pointer to another type");
        }
        return lw_read_pointer(reader, operand);
    }
    if (binary == CXBinaryOperator_Add || binary == CXBinaryOperator_Sub) {
        return read_sum(reader, cursor, binary == CXBinaryOperator_Add ? "+" : "-");
    }
    if (clang_getCursorUnaryOperatorKind(cursor) == CXUnaryOperator_AddrOf) {
        lw_place place = read_place(reader, lw_operand(reader, cursor));
        if (place.member != NULL || place.subscript_count == 0) {
            lw_unsupported(reader, cursor, "the address of a variable or of a member");
        }
        return place;
    }
    lw_place place = read_place(reader, cursor);
    if (cursor.kind == CXCursor_DeclRefExpr && place.subscript_count > 0) {
        return place;
    }
    if (place.member != NULL && lw_type_of(cursor).kind == CXType_Pointer) {
        lw_unsupported(reader, cursor, "a pointer in a struct");
    }
    return first_element(reader, cursor, place);
}

lw_place lw_read_pointer(lw_reader *reader, CXCursor cursor) {
    lw_descend(reader, cursor);
    lw_place place = read_pointer_kind(reader, cursor);
    reader->nesting--;
    return place;
}

static lw_place read_member(lw_reader *reader, CXCursor cursor) {
    CXCursor base = lw_operand(reader, cursor);
    CXCursor field = clang_getCursorReferenced(cursor);
    if (clang_Cursor_isBitField(field) ||
        clang_getCursorSemanticParent(field).kind != CXCursor_StructDecl ||
        clang_Cursor_isAnonymousRecordDecl(clang_getCursorSemanticParent(field))) {
        lw_unsupported(reader, cursor, "a bit-field, or a member of a union or a nameless struct,");
    }
    lw_place place =
        lw_is_address(lw_type_of(base)) ? lw_read_pointer(reader, base) : read_place(reader, base);
    const char *spelling = lw_spelling(reader, field);
    place.member =
        place.member != NULL ? lw_text(reader->work, "%s_%s", place.member, spelling) : spelling;
    place.offset += clang_Cursor_getOffsetOfField(field) / 8;
    return place;
}

static lw_place read_place(lw_reader *reader, CXCursor cursor) {
    cursor = lw_stripped(reader, cursor);
    lw_descend(reader, cursor);
    lw_place place;
    if (cursor.kind == CXCursor_DeclRefExpr) {
        place = read_named(reader, cursor);
    } else if (cursor.kind == CXCursor_ArraySubscriptExpr) {
        place = read_sum(reader, cursor, "+");
    } else if (cursor.kind == CXCursor_MemberRefExpr) {
        place = read_member(reader, cursor);
    } else if (clang_getCursorUnaryOperatorKind(cursor) == CXUnaryOperator_Deref) {
        place = lw_read_pointer(reader, lw_operand(reader, cursor));
    } else {
        lw_unsupported(reader, cursor, "this way of naming an element");
    }
    reader->nesting--;
    return place;
}

static lw_column *column_at(lw_reader *reader, CXCursor cursor, lw_place place, lw_type type) {
    lw_array *array = place.array;
    int64_t bytes = lw_type_bytes(type);
    lw_texts members = {0};
    if (place.offset % bytes != 0 || array->element_bytes % bytes != 0 ||
        place.offset >= array->element_bytes) {
        lw_unsupported(reader, cursor, "a member that is packed, or lies outside its struct,");
    }
    LW_EACH(other, array->columns) {
        if ((*other)->offset == place.offset && (*other)->type == type) {
            return *other;
        }
        if (place.member == NULL ||
            (place.offset < (*other)->offset + lw_type_bytes((*other)->type) &&
             (*other)->offset < place.offset + bytes)) {
            lw_unsupported(reader, cursor, "reading memory as two types");
        }
        LW_PUSH(reader->work, members, (*other)->member);
    }
    lw_column *column = LW_NEW(reader->work, lw_column, 1);
    *column =
        (lw_column){array, lw_free_name(reader->work, members, place.member ? place.member : ""),
                    .type = type, .offset = place.offset};
    column->name = lw_take_name(reader->work, &reader->function->names,
                                lw_text(reader->work, "%s_%s", array->name, column->member));
    LW_PUSH(reader->work, array->columns, column);
    return column;
}

lw_ref lw_read_ref(lw_reader *reader, CXCursor cursor) {
    lw_type type = lw_number_type(reader, cursor, lw_type_of(cursor));
    lw_place place = read_place(reader, cursor);
    lw_ref ref = {.column = column_at(reader, cursor, place, type), .line = lw_line(cursor)};
    for (uint32_t dimension = 0; dimension < place.subscript_count; dimension++) {
        if (place.subscripts[dimension]->kind == LW_EXPR_INDEX) {
            ref.subscripts[dimension] = place.subscripts[dimension]->index;
        } else {
            ref.computed[dimension] = place.subscripts[dimension];
        }
    }
    return ref;
}
