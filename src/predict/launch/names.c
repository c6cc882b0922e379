#include "predict/launch/names.h"

#include "predict/launch/demangle.h"

#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define MOST_LISTED 100U

static void remove_all(char *text, const char *unwanted) {
    size_t size = strlen(unwanted);
    for (char *at = text; (at = strstr(at, unwanted)) != NULL;) {
        memmove(at, at + size, strlen(at + size) + 1);
    }
}

lw_name lw_full_name(lw_span name) {
    lw_name full;
    (void)snprintf(full.text, sizeof full.text, "%.*s", (int)name.size, name.data);
    char *demangled = lw_demangle(full.text);
    if (demangled != NULL) {
        (void)snprintf(full.text, sizeof full.text, "%s", demangled);
    }
    free(demangled);
    remove_all(full.text, "(anonymous namespace)::");
    remove_all(full.text, "<unnamed>::");
    size_t result = strncmp(full.text, "void ", 5) == 0 ? 5 : 0;
    memmove(full.text, full.text + result, strlen(full.text + result) + 1);
    return full;
}

/* The first, or the last, of these marks that is outside all brackets. */
static char *find_outside(char *text, const char *marks, bool last) {
    char *found = NULL;
    for (int depth = 0; *text != '\0' && (last || found == NULL); text++) {
        found = depth == 0 && strchr(marks, *text) != NULL ? text : found;
        depth += (*text == '<' || *text == '(') - (*text == '>' || *text == ')');
    }
    return found;
}

static void drop_scopes(char *text) {
    char *colon = find_outside(text, ":", true);
    if (colon != NULL) {
        memmove(text, colon + 1, strlen(colon + 1) + 1);
    }
}

static void cut_at(char *text, const char *marks) {
    char *mark = find_outside(text, marks, false);
    if (mark != NULL) {
        *mark = '\0';
    }
}

lw_name lw_plain_name(lw_span name) {
    lw_name plain = lw_full_name(name);
    if (name.size > 3 && memcmp(name.data, "_ZZ", 3) == 0) {
        drop_scopes(plain.text);
    }
    cut_at(plain.text, "(");
    return plain;
}

static bool is_word_letter(char letter) {
    return isalnum((unsigned char)letter) || letter == '_';
}

static lw_name normalised(const char *text) {
    lw_name result = {{0}};
    char *to = result.text;
    for (const char *at = text; *at != '\0';) {
        size_t word = 0;
        while (is_word_letter(at[word])) {
            word++;
        }
        size_t cast = *at == '(' ? strcspn(at, ")") : 0;
        lw_span span = {(const unsigned char *)at, word};
        if (cast > 0 && at[cast] == ')' &&
            (isdigit((unsigned char)at[cast + 1]) || at[cast + 1] == '-')) {
            at += cast + 1;
        } else if (word == 0) {
            *to = *at++;
            to += *to != ' ';
        } else {
            bool is_truth = lw_span_is(span, "true") || lw_span_is(span, "false");
            size_t kept = isdigit((unsigned char)*at) ? strspn(at, "0123456789")
                          : is_truth                  ? 1
                                                      : word;
            to = (char *)memcpy(to, !is_truth ? at : *at == 't' ? "1" : "0", kept) + kept;
            at += word;
        }
    }
    *to = '\0';
    remove_all(result.text, "const");
    return result;
}

static bool ends_in_name(const char *text, const char *name) {
    size_t size = strlen(text);
    size_t tail = strlen(name);
    return size >= tail && strcmp(text + size - tail, name) == 0 &&
           (size == tail || text[size - tail - 1] == ':');
}

lw_likeness lw_name_likeness(lw_span symbol, const char *wanted) {
    lw_name asked = normalised(lw_full_name(lw_span_of(wanted)).text);
    lw_name own = normalised(lw_full_name(symbol).text);
    if (find_outside(asked.text, "(", false) == NULL) {
        own = normalised(lw_plain_name(symbol).text);
    }
    if (lw_span_is(symbol, wanted) || strcmp(own.text, asked.text) == 0) {
        return LW_LIKE;
    }
    bool is_alike = ends_in_name(own.text, asked.text);
    cut_at(own.text, "<");
    return is_alike || ends_in_name(own.text, asked.text) ? LW_LIKE_IN_PART : LW_UNLIKE;
}

bool lw_is_profiled_name(lw_span symbol, const char *profiled) {
    return strncmp(profiled, "_Z", 2) == 0
               ? lw_span_is(symbol, profiled)
               : lw_name_likeness(symbol, lw_plain_name(lw_span_of(profiled)).text) != LW_UNLIKE;
}

static lw_likeness kernel_likeness(const lw_ptx_function *function, const char *wanted) {
    return wanted != NULL ? lw_name_likeness(function->name, wanted) : LW_LIKE;
}

static void list_kernels(const lw_ptx_module *module, const char *wanted, lw_likeness least,
                         lw_buffer *details) {
    const lw_ptx_function *functions = LW_ITEMS(module->functions, lw_ptx_function);
    uint32_t listed = 0;
    for (uint32_t index = 0; index < LW_COUNT(module->functions, lw_ptx_function); index++) {
        const lw_ptx_function *function = &functions[index];
        if (function->is_kernel && kernel_likeness(function, wanted) >= least &&
            listed++ < MOST_LISTED) {
            lw_name full = lw_full_name(function->name);
            bool is_mangled = !lw_span_is(function->name, full.text);
            lw_buffer_print(details, "  %s%s%.*s\n", full.text, is_mangled ? "  or  " : "",
                            is_mangled ? (int)function->name.size : 0, function->name.data);
        }
    }
    if (listed > MOST_LISTED) {
        lw_buffer_print(details, "  and %u more\n", listed - MOST_LISTED);
    }
}

lw_status lw_find_kernel(const lw_ptx_module *module, const char *wanted,
                         const lw_ptx_function **kernel, lw_buffer *details, lw_error *error) {
    const lw_ptx_function *functions = LW_ITEMS(module->functions, lw_ptx_function);
    lw_likeness best = LW_UNLIKE;
    uint32_t matches = 0;
    for (uint32_t index = 0; index < LW_COUNT(module->functions, lw_ptx_function); index++) {
        lw_likeness likeness = kernel_likeness(&functions[index], wanted);
        if (functions[index].is_kernel && likeness >= best) {
            matches = likeness > best ? 1 : matches + 1;
            best = likeness;
            *kernel = &functions[index];
        }
    }
    if (matches == 1 && best != LW_UNLIKE) {
        return LW_OK;
    }
    list_kernels(module, wanted, best, details);
    if (matches == 0) {
        return LW_FAIL(
            error, LW_ERROR_ARGUMENT,
            "there is no kernel; name a template with its arguments, as in --kernel 'k<float,32>'");
    }
    return best == LW_UNLIKE
               ? LW_FAIL(error, LW_ERROR_ARGUMENT,
                         "there is no kernel '%.200s'; a template needs its arguments, as in "
                         "'k<float,32>'. These are there:",
                         wanted)
               : LW_FAIL(error, LW_ERROR_ARGUMENT, "--kernel must name one of these:");
}
