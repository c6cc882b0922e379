#include "cli/terminal.h"

#include "cli/options.h"

#include <errno.h>
#include <inttypes.h>
#include <locale.h>
#include <signal.h>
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

const char *plural(uint64_t count) {
    return count == 1 ? "" : "s";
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

void print_device(const lw_device_info *device) {
    printf("Device   %s, %s", device_name(device->device), device->name);
    if (device->why[0] != '\0') {
        printf(" (no GPU: %s)", device->why);
    }
    putchar('\n');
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

json_t *with_member(json_t *object, const char *key, json_t *value) {
    if (json_object_set_new(object, key, value) != 0) {
        json_decref(object);
        return NULL;
    }
    return object;
}

json_t *with_item(json_t *array, json_t *value) {
    if (json_array_append_new(array, value) != 0) {
        json_decref(array);
        return NULL;
    }
    return array;
}

json_t *object_of(const json_member *members, size_t count) {
    json_t *object = json_object();
    for (size_t index = 0; index < count; index++) {
        object = with_member(object, members[index].key, members[index].value);
    }
    return object;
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

int run_program(int (*program)(int argc, char **argv), int argc, char **argv) {
    /* Decides which bytes of a file name are shown as they are. */
    (void)setlocale(LC_CTYPE, "C.UTF-8");
    /* A write past the file size limit then fails, and its temporary file is removed. */
    (void)signal(SIGXFSZ, SIG_IGN);
    int exit_status = program(argc, argv);
    if (fflush(stdout) != 0 || ferror(stdout)) {
        lw_error error;
        lw_set_error(&error, LW_ERROR_IO, "cannot write to standard output: %s", strerror(errno));
        return report_failure(&error);
    }
    return exit_status;
}
