/* The text of a rule: [KERNEL:][ARRAY=]VALUE[,VALUE]... */
#include "tune/search/rules.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

static const struct {
    const char *name;
    const char *takes;
    uint32_t least, most;
} KINDS[LW_RULE_KINDS] = {
    {"map", "one to three loops, such as j,i", 0, 0},
    {"block", "X[,Y[,Z]], with at most 1024 threads and Z at most 64", 1, LW_MOST_THREADS},
    {"points", "a number from 1 to 16", 1, 16},
    {"rows", "a number from 1 to 16", 1, 16},
    {"turns", "a number from 1 to 16", 1, 16},
    {"vector", "1, 2 or 4", 1, 4},
    {"tile", "a number from 0 to 4096", 0, 4096},
    {"tile-pad", "a number from 0 to 32", 0, 32},
    {"space", "[ARRAY=] and one of global, read-only, constant and shared", 0, 0},
    {"layout",
     "[ARRAY=] and given, or any of soa, transposed, padded and shifted1 to shifted31, joined by +",
     0, 0},
};

const char *lw_rule_name(lw_rule_kind kind) {
    return KINDS[kind].name;
}

static bool parse_number(const char *text, uint32_t least, uint32_t most, uint32_t *number) {
    char *end = NULL;
    unsigned long value = strtoul(text, &end, 10);
    *number = (uint32_t)value;
    return isdigit((unsigned char)*text) && *end == '\0' && value >= least && value <= most;
}

static bool parse_layout(const char *word, lw_layout *layout) {
    uint32_t shift = 0;
    bool *flag = strcasecmp(word, "soa") == 0          ? &layout->is_split
                 : strcasecmp(word, "transposed") == 0 ? &layout->is_transposed
                 : strcasecmp(word, "padded") == 0     ? &layout->is_padded
                                                       : NULL;
    if (flag != NULL) {
        return *flag = true;
    }
    if (strncasecmp(word, "shifted", strlen("shifted")) == 0 &&
        parse_number(word + strlen("shifted"), 1, 31, &shift)) {
        layout->shift = (uint8_t)shift;
    }
    return shift == layout->shift && (shift > 0 || strcasecmp(word, "given") == 0);
}

static bool parse_memory(const char *word, lw_memory *memory) {
    word =
        strcasecmp(word, "texture") == 0 || strcasecmp(word, "readonly") == 0 ? "read-only" : word;
    for (*memory = 0; *memory < LW_MEMORIES; ++*memory) {
        if (strcasecmp(word, lw_memory_name(*memory)) == 0) {
            return true;
        }
    }
    return false;
}

static bool parse_word(lw_rule *rule, const char *word) {
    uint32_t index = rule->count++;
    if (rule->kind == LW_RULE_LAYOUT) {
        return parse_layout(word, &rule->layout);
    }
    if (index == (rule->kind <= LW_RULE_BLOCK ? 3 : 1)) {
        return false;
    }
    rule->loops[index] = word;
    return rule->kind == LW_RULE_MAP ||
           (rule->kind == LW_RULE_SPACE
                ? parse_memory(word, &rule->memory)
                : parse_number(word, KINDS[rule->kind].least, KINDS[rule->kind].most,
                               &rule->numbers[index]));
}

lw_rule lw_parse_rule(lw_work *work, lw_rule_kind kind, const char *value) {
    lw_rule rule = {kind, lw_text(work, "--%s %.80s", KINDS[kind].name, value),
                    .numbers = {1, 1, 1}};
    char *rest = (char *)lw_text(work, "%s", value);
    bool is_valid = true;
    if (strchr(rest, ':') != NULL) {
        is_valid =
            kind != LW_RULE_LAYOUT && parse_number(strsep(&rest, ":"), 1, UINT16_MAX, &rule.kernel);
    }
    if (kind >= LW_RULE_SPACE && strchr(rest, '=') != NULL) {
        rule.array = strsep(&rest, "=");
    }
    const char *separators = kind == LW_RULE_BLOCK ? ", xX" : ", +";
    for (char *next = NULL, *word = strtok_r(rest, separators, &next); is_valid && word != NULL;
         word = strtok_r(NULL, separators, &next)) {
        is_valid = parse_word(&rule, word);
    }
    const uint32_t *numbers = rule.numbers;
    if (!is_valid || rule.count == 0 || (kind == LW_RULE_VECTOR && numbers[0] == 3) ||
        (kind == LW_RULE_BLOCK &&
         (numbers[0] * numbers[1] * numbers[2] > LW_MOST_THREADS || numbers[2] > 64))) {
        lw_error failure;
        lw_set_error(&failure, LW_ERROR_ARGUMENT, "--%s takes %s%s, not '%.80s'", KINDS[kind].name,
                     kind == LW_RULE_LAYOUT ? "" : "[KERNEL:] and ", KINDS[kind].takes, value);
        lw_abandon(work, failure);
    }
    return rule;
}
