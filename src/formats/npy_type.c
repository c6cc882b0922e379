/* The dtypes that one string describes: a byte order, a kind, a size and perhaps a unit of time. */
#include "formats/npy_header.h"
#include "formats/text.h"

#include <endian.h>
#include <stdio.h>
#include <string.h>

#define DIGITS "0123456789"
#define CHARACTER_BYTES 4U

static bool is_listed(const char *text, const char *const *list) {
    while (*list != NULL && strcmp(text, *list) != 0) {
        list++;
    }
    return *list != NULL;
}

/* f12 and c24 are the long doubles of 32-bit x86. */
static bool is_number(const char *code) {
    static const char *const codes[] = {"b1", "i1",  "i2",  "i4",  "i8", "u1",  "u2",
                                        "u4", "u8",  "f2",  "f4",  "f8", "f12", "f16",
                                        "c8", "c16", "c24", "c32", "m8", "M8",  NULL};
    return is_listed(code, codes);
}

static bool is_time_with_unit(const char *code) {
    static const char *const units[] = {"Y]",  "M]",  "W]",  "D]",  "h]",  "m]",  "s]",
                                        "ms]", "us]", "ns]", "ps]", "fs]", "as]", NULL};
    return (strncmp(code, "m8[", 3) == 0 || strncmp(code, "M8[", 3) == 0) &&
           is_listed(code + 3 + strspn(code + 3, DIGITS), units);
}

static bool is_string(const char *code) {
    return strspn(code, "SUV") == 1 && code[1] != '\0' &&
           code[1 + strspn(code + 1, DIGITS)] == '\0';
}

lw_status lw_npy_parse_plain_type(lw_literal *header, lw_npy_type *type, lw_error *error) {
    (void)lw_literal_peek(header);
    lw_literal start = *header;
    lw_span text;
    LW_TRY(lw_literal_string(header, &text, error));
    *type = (lw_npy_type){0};
    (void)snprintf(type->name, sizeof type->name, "%.*s", LW_SHOWN(text));
    const char *code = type->name + (strspn(type->name, "<>|=") > 0);
    if (code[0] == 'O') {
        return LW_FAIL_IN_LITERAL(error, &start,
                                  "the dtype '%s' holds Python objects, which NumPy pickles; "
                                  "convert them to a dtype of fixed size",
                                  type->name);
    }
    if (strlen(type->name) != text.size ||
        !(is_number(code) || is_time_with_unit(code) || is_string(code))) {
        return LW_FAIL_IN_LITERAL(
            error, &start, "unknown dtype '%s'; NumPy writes such as '<f4' or '|S10'", type->name);
    }
    type->kind = code[0];
    type->swapped = type->name[0] == (BYTE_ORDER == LITTLE_ENDIAN ? '>' : '<');
    uint64_t scale = type->kind == 'U' ? CHARACTER_BYTES : 1;
    lw_span size = {(const unsigned char *)code + 1, strspn(code + 1, DIGITS)};
    if (lw_numeral_integer(size, &type->bytes) != NULL || type->bytes > INT64_MAX / scale) {
        return LW_FAIL_IN_LITERAL(error, &start, "the size of the dtype '%s' overflows 63 bits",
                                  type->name);
    }
    type->bytes *= scale;
    return LW_OK;
}

void lw_npy_make_native(lw_npy *array) {
    lw_npy_type type = array->type;
    uint64_t unit = type.kind == 'U'   ? CHARACTER_BYTES
                    : type.kind == 'c' ? type.bytes / 2
                                       : type.bytes;
    unsigned char *data = array->data.data;
    bool has_order = type.swapped && type.kind != 'S' && type.kind != 'V';
    for (uint64_t start = 0; has_order && start < array->data.size; start += unit) {
        for (uint64_t low = start, high = start + unit - 1; low < high; low++, high--) {
            unsigned char byte = data[low];
            data[low] = data[high];
            data[high] = byte;
        }
    }
    array->type.swapped = false;
}
