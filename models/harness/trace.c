#include "harness/trace.h"

#include "harness/memory.h"
#include "harness/verdict.h"

#include <inttypes.h>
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

void trace_port_access(uint32_t lane, const lane_request *request, uint64_t before,
                       const uint64_t *after, bool old) {
    static const char *const actions[] = {"load",      "store",    "fetch_add",    "fetch_or",
                                          "fetch_max", "exchange", "compare_swap", "await_change"};
    static const char *const orders[] = {"", " (acquire)", " (release)", " (acq_rel)", " (too)"};
    char written[32] = "";
    char remark[64] = "";
    if (after != NULL) {
        snprintf(written, sizeof written, " -> %#" PRIx64, *after);
    }
    if (old) {
        snprintf(remark, sizeof remark, ", %s (newest %#" PRIx64 ")",
                 after != NULL ? "ahead of a delayed store" : "stale",
                 memory_word(request->address, request->bytes));
    }
    trace_line(lane, request->caller, "%s%s %s: %#" PRIx64 "%s%s", actions[request->action],
               orders[request->order], memory_name(request->address), before, written, remark);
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
