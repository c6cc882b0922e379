#include "formats/quantity.h"

#include <ctype.h>
#include <errno.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

/* strtoull alone would take a sign, and wrap a negative number round. */
static bool read_digits(const char *text, int base, uint64_t *number, char **rest) {
    errno = 0;
    *number = strtoull(text, rest, base);
    return isdigit((unsigned char)text[0]) && errno == 0;
}

lw_status lw_parse_count(const char *option, const char *text, uint64_t *number, lw_error *error) {
    char *rest = NULL;
    if (!read_digits(text, strncasecmp(text, "0x", 2) == 0 ? 16 : 10, number, &rest) ||
        *rest != '\0') {
        return LW_FAIL(error, LW_ERROR_ARGUMENT,
                       "%s takes a whole number of up to 64 bits, such as 42 or 0x2a, not '%s'",
                       option, text);
    }
    return LW_OK;
}

lw_status lw_parse_bytes(const char *option, const char *text, uint64_t *bytes, lw_error *error) {
    static const char units[] = "KMG";
    char *rest = NULL;
    bool valid = read_digits(text, 10, bytes, &rest);
    const char *unit = *rest != '\0' ? strchr(units, toupper((unsigned char)*rest)) : NULL;
    if (unit != NULL) {
        uint64_t scale = (uint64_t)1024 << (10 * (unit - units));
        valid = valid && !__builtin_mul_overflow(*bytes, scale, bytes);
        rest += strcasecmp(rest + 1, "iB") == 0 ? 3 : 1;
    }
    if (!valid || *rest != '\0') {
        return LW_FAIL(error, LW_ERROR_ARGUMENT,
                       "%s takes a whole number of bytes, or one with K, M or G such as 512M, "
                       "not '%s'",
                       option, text);
    }
    return LW_OK;
}
