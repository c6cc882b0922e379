#include "formats/numeral.h"

#include <string.h>
#include <strings.h>

/* R writes 100000 as 1e+05. From 1E+11 on, a spreadsheet writes that for numbers near it too. */
#define MAX_IMPLIED_ZEROS 10U

/* The parts of [sign] whole [point fraction] [E exponent]. */
typedef struct numeral {
    lw_span whole;
    lw_span fraction;
    lw_span exponent; /* its digits */
    bool negative;    /* the number or its exponent */
    size_t end;       /* where it began, if there is no number */
} numeral;

static lw_span take_digits(lw_span text, size_t *at) {
    lw_span digits = {text.data + *at, 0};
    for (; *at < text.size && text.data[*at] >= '0' && text.data[*at] <= '9'; ++*at) {
        digits.size++;
    }
    return digits;
}

/* Returns the byte that it took, or zero. */
static unsigned char take_one_of(lw_span text, size_t *at, const char *bytes) {
    for (; *at < text.size && *bytes != '\0'; bytes++) {
        if (text.data[*at] == (unsigned char)*bytes) {
            return text.data[(*at)++];
        }
    }
    return 0;
}

static numeral scan(lw_span text, size_t at, const char *points) {
    numeral parts = {.end = at};
    parts.negative = take_one_of(text, &at, "+-") == '-';
    parts.whole = take_digits(text, &at);
    if (take_one_of(text, &at, points)) {
        parts.fraction = take_digits(text, &at);
    }
    if (parts.whole.size + parts.fraction.size == 0) {
        return parts;
    }
    parts.end = at;
    if (take_one_of(text, &at, "eEdD")) { /* Fortran may write a D */
        parts.negative |= take_one_of(text, &at, "+-") == '-';
        parts.exponent = take_digits(text, &at);
        parts.end = parts.exponent.size > 0 ? at : parts.end;
    }
    return parts;
}

size_t lw_numeral_end(lw_span line, size_t at) {
    return scan(line, at, ".").end;
}

bool lw_is_word(lw_span field, const char *word) {
    return field.size == strlen(word) &&
           strncasecmp((const char *)field.data, word, field.size) == 0;
}

bool lw_is_numeral(lw_span field) {
    if (field.size > 0 && scan(field, 0, ".,").end == field.size) {
        return true;
    }
    size_t at = 0;
    (void)take_one_of(field, &at, "+-");
    lw_span word = {field.data + at, field.size - at};
    return lw_is_word(word, "inf") || lw_is_word(word, "infinity") || lw_is_word(word, "nan");
}

/* Appends `count` digits to `number`, zeros once `digits` runs out. False if it overflows. */
static bool append_digits(lw_span digits, size_t count, uint64_t *number) {
    for (size_t at = 0; at < count; at++) {
        int digit = at < digits.size ? digits.data[at] - '0' : 0;
        if (__builtin_mul_overflow(*number, 10, number) ||
            __builtin_add_overflow(*number, digit, number)) {
            return false;
        }
    }
    return true;
}

/* Data frames write 7 as 7.0, and NumPy as 7.000000000000000000e+00. */
const char *lw_numeral_integer(lw_span field, uint64_t *number) {
    const char *not_whole = "is not a whole number of 0 or more";
    numeral parts = scan(field, 0, ".");
    uint64_t shift = 0;
    if (parts.end != field.size || parts.whole.size == 0 || parts.negative ||
        !append_digits(parts.exponent, parts.exponent.size, &shift)) {
        return not_whole;
    }
    if (parts.exponent.size == 0 && parts.fraction.size == 3) {
        return "has a point that may separate thousands; write it in plain digits";
    }
    if (shift > (parts.fraction.size > 0 ? parts.fraction.size : MAX_IMPLIED_ZEROS)) {
        return "may have been rounded; write it in plain digits";
    }
    for (size_t at = shift; at < parts.fraction.size; at++) {
        if (parts.fraction.data[at] != '0') {
            return not_whole;
        }
    }
    *number = 0;
    bool fits = append_digits(parts.whole, parts.whole.size, number) &&
                append_digits(parts.fraction, shift, number);
    return fits ? NULL : "exceeds 64 bits";
}
