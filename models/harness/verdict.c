#include "harness/verdict.h"

#include "harness/model.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define MAX_NAMES 64U

typedef struct name_set {
    const char *name[MAX_NAMES];
    uint32_t count;
} name_set;

bool verdict_failed;

/* Prints each name once. Names are literals, so addresses tell them apart well enough. */
static void announce(name_set *seen, const char *heading, const char *name) {
    for (uint32_t index = 0; index < seen->count; index++) {
        if (seen->name[index] == name) {
            return;
        }
    }
    if (seen->count == MAX_NAMES) {
        model_give_up("more than %u properties or cases", MAX_NAMES);
    }
    seen->name[seen->count++] = name;
    printf("harness: %s %s\n", heading, name);
}

void verdict_declare(const char *property) {
    static name_set properties;
    announce(&properties, "checks", property);
}

void model_cover(const char *name, bool visited) {
    static name_set cases;
    if (visited) {
        announce(&cases, "covers", name);
    }
}

void verdict_cover_reordering(const char *label, bool writes) {
    static name_set stale;
    static name_set delayed;
    announce(writes ? &delayed : &stale, writes ? "covers delayed" : "covers stale", label);
}

static void fail(const char *property, const char *format, va_list arguments) {
    if (!verdict_failed) {
        printf("harness: violates %s: ", property);
        vprintf(format, arguments);
        printf("\n");
    }
    verdict_failed = true;
}

void verdict_fail(const char *property, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    fail(property, format, arguments);
    va_end(arguments);
}

/* A fault often breaks several properties. MODEL_ONLY lets a twin show that a given one fails. */
void model_require(const char *property, bool holds, const char *format, ...) {
    verdict_declare(property);
    if (holds) {
        return;
    }
    const char *only = getenv("MODEL_ONLY");
    if (only == NULL || strcmp(only, property) == 0) {
        va_list arguments;
        va_start(arguments, format);
        fail(property, format, arguments);
        va_end(arguments);
    }
}

void verdict_resume_at(uint32_t scenario) {
    printf("harness: resume %u\n", scenario);
}

void verdict_watch(uint32_t offset) {
    if (verdict_failed) {
        printf("harness: watch %u\n", offset);
    }
}

void model_give_up(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    printf("harness: incomplete ");
    vprintf(format, arguments);
    printf("\n");
    va_end(arguments);
    exit(EXIT_FAILURE);
}
