#include "cli/options.h"

#include <ctype.h>
#include <errno.h>
#include <getopt.h>
#include <limits.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

const char *device_name(lw_device device) {
    return device == LW_DEVICE_GPU ? "gpu" : device == LW_DEVICE_HOST ? "host" : "auto";
}

lw_status parse_device(const char *text, lw_device *device, lw_error *error) {
    for (lw_device candidate = LW_DEVICE_AUTO; candidate <= LW_DEVICE_HOST; candidate++) {
        if (strcasecmp(text, device_name(candidate)) == 0) {
            *device = candidate;
            return LW_OK;
        }
    }
    return LW_FAIL(error, LW_ERROR_ARGUMENT, "--device takes auto, gpu or host, not '%s'", text);
}

/* strtoull alone would take a sign, and wrap a negative number round. */
static bool read_digits(const char *text, int base, uint64_t *number, char **rest) {
    errno = 0;
    *number = strtoull(text, rest, base);
    return isdigit((unsigned char)text[0]) && errno == 0;
}

lw_status parse_number(const char *option, const char *text, uint64_t *number, lw_error *error) {
    char *rest = NULL;
    if (!read_digits(text, strncasecmp(text, "0x", 2) == 0 ? 16 : 10, number, &rest) ||
        *rest != '\0') {
        return LW_FAIL(error, LW_ERROR_ARGUMENT,
                       "%s takes a whole number of up to 64 bits, such as 42 or 0x2a, not '%s'",
                       option, text);
    }
    return LW_OK;
}

lw_status parse_bytes(const char *option, const char *text, uint64_t *bytes, lw_error *error) {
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

lw_status refuse_option(int code, char *const *argv, lw_error *error) {
    /* Within a cluster of letters, optind has not moved on yet. */
    char letter[] = {'-', (char)optopt, '\0'};
    const char *option = optopt != 0 && optopt <= UCHAR_MAX ? letter : argv[optind - 1];
    const char *fault = code == ':'          ? "needs a value"
                        : optopt > UCHAR_MAX ? "takes no value"
                                             : "is unknown";
    return LW_FAIL(error, LW_ERROR_ARGUMENT, "option '%s' %s; try 'lanewise %s --help'", option,
                   fault, argv[0]);
}
