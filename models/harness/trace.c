#include "harness/trace.h"

#include "harness/memory.h"
#include "harness/verdict.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define TEXT_BYTES 512

bool trace_enabled;
uint32_t trace_observed = TRACE_NO_LANE;

/* Prints the innermost place outside the harness, which addr2line finds among inlined calls. */
static void print_place(const void *caller) {
    char text[TEXT_BYTES];
    snprintf(text, sizeof text, "addr2line -f -i -p -e /proc/%d/exe %p", (int)getpid(),
             (const void *)((const char *)caller - 1));
    FILE *places = popen(text, "r");
    bool printed = false;
    while (places != NULL && fgets(text, sizeof text, places) != NULL) {
        char *path = strstr(text, " at ");
        if (!printed && path != NULL && strstr(path, "harness/") == NULL) {
            *path = '\0';
            const char *function = strrchr(text, ' ');
            const char *file = strrchr(path + 1, '/');
            file = file != NULL ? file + 1 : path + strlen(" at ");
            printf(" %.*s %s", (int)strcspn(file, " \n"), file,
                   function != NULL ? function + 1 : text);
            printed = true;
        }
    }
    if (places != NULL) {
        pclose(places);
    }
}

void trace_line(uint32_t lane, const void *caller, const char *format, ...) {
    if (!trace_enabled || verdict_failed) {
        return;
    }
    char text[TEXT_BYTES];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    printf("| lane %u  %-56s", lane, text);
    print_place(caller);
    printf("\n");
}

bool trace_watches(const void *start, size_t bytes) {
    const char *watched = getenv("MODEL_WATCH");
    size_t offset = (size_t)((const unsigned char *)start - memory_area);
    return watched != NULL && strtoul(watched, NULL, 10) - offset < bytes;
}

void model_note(const char *format, ...) {
    if (!trace_enabled || verdict_failed) {
        return;
    }
    va_list arguments;
    va_start(arguments, format);
    if (trace_observed == TRACE_NO_LANE) {
        printf("| -- ");
    } else {
        printf("| lane %u  -- ", trace_observed);
    }
    vprintf(format, arguments);
    printf("\n");
    va_end(arguments);
}
