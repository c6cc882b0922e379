/* Bounds come from the environment, so that one verifier serves every search of a model. */
#include "harness/bounds.h"

#include "harness/model.h"

#include <stdio.h>
#include <stdlib.h>

#define VALUES 256U

static const char *text_of(const char *name) {
    char variable[64];
    snprintf(variable, sizeof variable, "MODEL_%s", name);
    return getenv(variable);
}

static uint32_t parse_number(const char *name, const char **text) {
    char *end = NULL;
    unsigned long value = strtoul(*text, &end, 10);
    if (end == *text || value >= VALUES) {
        model_give_up("%s must be numbers below %u, written like 0-2,5", name, VALUES);
    }
    *text = end;
    return (uint32_t)value;
}

/* Returns how many values the bound has, which is at least one. */
static uint32_t parse_bound(const char *name, uint32_t values[VALUES]) {
    const char *text = text_of(name);
    if (text == NULL) {
        model_give_up("the search does not set %s", name);
    }
    for (uint32_t count = 0;; text++) {
        uint32_t low = parse_number(name, &text);
        uint32_t high = low;
        if (*text == '-') {
            text++;
            high = parse_number(name, &text);
        }
        if (high < low || count + high - low >= VALUES || (*text != ',' && *text != '\0')) {
            model_give_up("%s must be numbers below %u, written like 0-2,5", name, VALUES);
        }
        for (uint32_t value = low; value <= high; value++) {
            values[count++] = value;
        }
        if (*text == '\0') {
            return count;
        }
    }
}

uint32_t model_bound_count(const char *name) {
    uint32_t values[VALUES];
    return parse_bound(name, values);
}

uint32_t model_bound_at(const char *name, uint32_t index) {
    uint32_t values[VALUES] = {0};
    if (index >= parse_bound(name, values)) {
        model_give_up("%s has no value number %u", name, index);
    }
    return values[index];
}

uint32_t model_bound(const char *name) {
    if (model_bound_count(name) != 1) {
        model_give_up("%s must be a single number", name);
    }
    return model_bound_at(name, 0);
}

uint32_t model_bound_or_zero(const char *name) {
    return text_of(name) != NULL ? model_bound(name) : 0;
}

uint32_t model_lanes(void) {
    uint32_t lanes = model_bound("LANES");
    if (lanes == 0 || lanes > MODEL_MAX_LANES) {
        model_give_up("LANES must be from 1 to %u", MODEL_MAX_LANES);
    }
    return lanes;
}

uint32_t bounds_setting(const char *name) {
    if (text_of(name) == NULL) {
        model_give_up("the search does not set %s", name);
    }
    return (uint32_t)strtoul(text_of(name), NULL, 10);
}
