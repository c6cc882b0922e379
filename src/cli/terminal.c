#include "cli/terminal.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>
#include <wchar.h>
#include <wctype.h>

/* Enough for any measured time, and few enough to hide binary fractions. */
#define JSON_DIGITS 9

figure count_figure(uint64_t count) {
    char digits[sizeof "18446744073709551615"];
    int length = snprintf(digits, sizeof digits, "%" PRIu64, count);
    figure result = {{0}};
    char *next = result.text;
    for (int at = 0; at < length; at++) {
        if (at > 0 && (length - at) % 3 == 0) {
            *next++ = ',';
        }
        *next++ = digits[at];
    }
    return result;
}

figure bytes_figure(uint64_t bytes) {
    static const char *const units[] = {"B", "KiB", "MiB", "GiB"};
    double amount = (double)bytes;
    size_t unit = 0;
    for (; amount >= 1024 && unit + 1 < sizeof units / sizeof *units; unit++) {
        amount /= 1024;
    }
    figure result;
    (void)snprintf(result.text, sizeof result.text, "%.*f %s", unit > 0, amount, units[unit]);
    return result;
}

figure time_figure(double milliseconds) {
    int decimals = milliseconds < 1 ? 3 : milliseconds < 10 ? 2 : milliseconds < 100 ? 1 : 0;
    figure result;
    (void)snprintf(result.text, sizeof result.text, "%.*f ms", decimals, milliseconds);
    return result;
}

void print_escaped(FILE *stream, const char *text) {
    size_t left = strlen(text);
    while (left > 0) {
        mbstate_t state = {0};
        wchar_t character = 0;
        size_t size = mbrtowc(&character, text, left, &state);
        if (size <= left && iswprint((wint_t)character)) {
            fwrite(text, 1, size, stream);
        } else {
            size = 1;
            fprintf(stream, "\\x%02x", (unsigned char)*text);
        }
        text += size;
        left -= size;
    }
}

int report_failure(const lw_error *error) {
    show_progress(NULL);
    fputs("lanewise: ", stderr);
    print_escaped(stderr, error->message);
    fputc('\n', stderr);
    switch (error->status) {
    case LW_ERROR_NO_GPU:
        return EXIT_NO_GPU;
    case LW_ERROR_INVARIANT:
    case LW_ERROR_GPU:
        return EXIT_CHECK_FAILED;
    default:
        return EXIT_BAD_INPUT;
    }
}

void show_progress(const char *step) {
    if (isatty(STDERR_FILENO)) {
        fprintf(stderr, "\r\033[K%s%s", step != NULL ? step : "", step != NULL ? "..." : "");
    }
}

json_t *path_to_json(const char *path) {
    json_t *value = json_string(path);
    char *escaped = NULL;
    size_t size = 0;
    FILE *stream = value == NULL ? open_memstream(&escaped, &size) : NULL;
    if (stream != NULL) {
        print_escaped(stream, path);
        value = fclose(stream) == 0 ? json_string(escaped) : NULL;
    }
    free(escaped);
    return value;
}

lw_status print_json(json_t *object, lw_error *error) {
    char *text = json_dumps(object, JSON_ENSURE_ASCII | JSON_REAL_PRECISION(JSON_DIGITS));
    json_decref(object);
    if (text == NULL) {
        return LW_FAIL(error, LW_ERROR_MEMORY, "out of memory for the JSON report");
    }
    puts(text);
    free(text);
    return LW_OK;
}
