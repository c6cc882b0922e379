/* Choices that the user forces, as the command's options spell them. */
#ifndef LW_TUNE_RULES_H
#define LW_TUNE_RULES_H

#include "tune/kernels/kernel.h"
#include "tune/lower/choice.h"

typedef enum lw_rule_kind {
    LW_RULE_MAP,
    LW_RULE_BLOCK,
    LW_RULE_POINTS,
    LW_RULE_ROWS,
    LW_RULE_TURNS,
    LW_RULE_VECTOR,
    LW_RULE_TILE,
    LW_RULE_TILE_PAD,
    LW_RULE_SPACE,
    LW_RULE_LAYOUT,
    LW_RULE_KINDS,
} lw_rule_kind;

typedef struct lw_rule {
    lw_rule_kind kind;
    const char *text;  /* the option and its value, for messages */
    uint32_t kernel;   /* from 1; or 0 for each that it suits */
    const char *array; /* likewise NULL */
    uint32_t count;
    const char *loops[3];
    uint32_t numbers[3];
    lw_memory memory;
    lw_layout layout;
} lw_rule;
typedef LW_LIST(lw_rule) lw_rules;

/* The option, without its dashes. */
const char *lw_rule_name(lw_rule_kind kind);
lw_rule lw_parse_rule(lw_work *work, lw_rule_kind kind, const char *value);

/* Refuses a rule that suits no kernel or array, and says why it does not. */
void lw_check_rules(lw_work *work, const lw_program *program, lw_rules rules);

/* Those that suit the program's kernel of this number, from 1. */
lw_rules lw_rules_for(lw_work *work, const lw_program *program, lw_rules rules, uint32_t number);
void lw_resolve_map(const lw_kernel *kernel, const lw_rule *map, uint32_t *across);
/* Of the rules for a kernel, applies all but a map. */
void lw_apply_rules(const lw_kernel *kernel, lw_rules rules, lw_choice *choice);
/* Sets `is_forced` for each array whose layout it sets. */
void lw_apply_layout_rules(const lw_program *program, lw_rules rules, lw_layouts *layouts,
                           bool *is_forced);

/* Why the kernel cannot keep the array there, or NULL. */
const char *lw_memory_flaw(const lw_kernel *kernel, const lw_array *array, lw_memory memory);
const char *lw_layout_flaw(const lw_program *program, const lw_array *array, lw_layout layout);

#endif
