/* Which kernels and arrays a rule suits, and what it makes of a choice. */
#include "tune/search/rules.h"

#include <string.h>

static bool has_computed_use(lw_uses uses, const lw_array *array) {
    bool found = false;
    LW_EACH(use, uses) {
        found |= use->ref->column->array == array && !lw_ref_is_affine(use->ref);
    }
    return found;
}

const char *lw_memory_flaw(const lw_kernel *kernel, const lw_array *array, lw_memory memory) {
    if (!lw_kernel_touches(kernel, array, false)) {
        return "the kernel does not use it";
    }
    if (array->origin == LW_ORIGIN_TABLE) {
        return memory == LW_MEMORY_CONSTANT ? NULL : "a table is always constant";
    }
    if (memory != LW_MEMORY_GLOBAL && lw_kernel_touches(kernel, array, true)) {
        return "the kernel writes it";
    }
    if (memory >= LW_MEMORY_CONSTANT && (!array->is_sized || array->rank == 0)) {
        return "its extent is not known";
    }
    if (memory == LW_MEMORY_SHARED &&
        (has_computed_use(kernel->uses, array) || kernel->axis_count == 0)) {
        return "a tile needs affine subscripts, and a parallel loop";
    }
    return memory == LW_MEMORY_CONSTANT &&
                   array->elements * array->element_bytes > LW_MOST_CONSTANT_BYTES
               ? "it is larger than 64 KiB"
               : NULL;
}

const char *lw_layout_flaw(const lw_program *program, const lw_array *array, lw_layout layout) {
    bool is_used = false;
    LW_EACH(kernel, program->kernels) {
        is_used |= lw_kernel_touches(*kernel, array, false);
    }
    return lw_is_given(layout) ? NULL
           : !is_used || array->rank == 0 || array->origin == LW_ORIGIN_TABLE
               ? "it is a scalar or a table, or is not used"
           : !array->is_sized                              ? "its extent is not known"
           : layout.is_split && array->struct_name == NULL ? "its elements are no structs"
           : (layout.is_transposed || layout.is_padded) && array->rank < 2 ? "it has one dimension"
                                                                           : NULL;
}

static uint32_t axis_named(const lw_kernel *kernel, const char *name) {
    for (uint32_t axis = 0; axis < kernel->axis_count; axis++) {
        if (strcmp(kernel->axes[axis].name, name) == 0) {
            return axis;
        }
    }
    LW_EACH(node, kernel->body) {
        const lw_loop *loop = (*node)->loop;
        if (kernel->can_spread && loop != NULL &&
            (strcmp(loop->name, name) == 0 || strcmp(loop->spelling, name) == 0)) {
            return LW_LANES;
        }
    }
    for (uint32_t axis = 0; axis < kernel->axis_count; axis++) {
        LW_EACH(loop, kernel->axes[axis].loops) {
            if (strcmp((*loop)->spelling, name) == 0) {
                return axis;
            }
        }
    }
    return LW_NOTHING;
}

void lw_resolve_map(const lw_kernel *kernel, const lw_rule *map, uint32_t *across) {
    for (uint32_t dimension = 0; dimension < 3; dimension++) {
        across[dimension] =
            dimension < map->count ? axis_named(kernel, map->loops[dimension]) : LW_NOTHING;
    }
}

static const char *map_flaw(lw_work *work, const lw_program *program, const lw_kernel *kernel,
                            const lw_rule *map) {
    uint32_t across[3];
    lw_resolve_map(kernel, map, across);
    for (uint32_t dimension = 0; dimension < 3 && dimension < map->count; dimension++) {
        if (across[dimension] != LW_NOTHING) {
            if (across[dimension] == across[(dimension + 1) % 3]) {
                return "it names a loop twice";
            }
            continue;
        }
        LW_EACH(dependence, program->analysis->dependences) {
            const lw_loop *loop = lw_carrier(program->analysis, dependence);
            if (loop != NULL && strcmp(loop->spelling, map->loops[dimension]) == 0) {
                return lw_dependence_text(work, program->analysis, dependence);
            }
        }
        return lw_text(work, "it has no loop '%.60s' that threads can share",
                       map->loops[dimension]);
    }
    return NULL;
}

static bool names(const lw_rule *rule, const lw_array *array) {
    return rule->array == NULL || strcmp(rule->array, array->spelling) == 0;
}

/* NULL if the rule suits any array that it names. Without a kernel, it is about layouts. */
static const char *array_flaw(const lw_program *program, const lw_kernel *kernel,
                              const lw_rule *rule) {
    const char *flaw = "there is no such array";
    LW_EACH(array, program->analysis->function->arrays) {
        if (flaw != NULL && names(rule, *array)) {
            flaw = kernel != NULL ? lw_memory_flaw(kernel, *array, rule->memory)
                                  : lw_layout_flaw(program, *array, rule->layout);
        }
    }
    return flaw;
}

static const char *kernel_flaw(lw_work *work, const lw_program *program, const lw_kernel *kernel,
                               const lw_rule *rule) {
    const uint32_t *numbers = rule->numbers;
    uint32_t dimensions = kernel->axis_count + kernel->can_spread;
    uint32_t needed = rule->kind == LW_RULE_BLOCK    ? (numbers[2] > 1   ? 3
                                                        : numbers[1] > 1 ? 2
                                                                         : numbers[0] > 1)
                      : rule->kind == LW_RULE_ROWS   ? 2 * (numbers[0] > 1)
                      : rule->kind == LW_RULE_POINTS ? numbers[0] > 1
                                                     : 0;
    return rule->kind == LW_RULE_MAP ? map_flaw(work, program, kernel, rule)
           : rule->kind == LW_RULE_SPACE &&
                   (rule->array != NULL || rule->memory > LW_MEMORY_READ_ONLY)
               ? array_flaw(program, kernel, rule)
           : needed > dimensions ? "it has too few loops that threads can share"
                                 : NULL;
}

void lw_check_rules(lw_work *work, const lw_program *program, lw_rules rules) {
    LW_EACH(rule, rules) {
        const char *flaw = rule->kind == LW_RULE_LAYOUT ? array_flaw(program, NULL, rule)
                                                        : "there is no such kernel";
        uint32_t line = 0;
        for (uint32_t number = 1; rule->kind != LW_RULE_LAYOUT && number <= program->kernels.count;
             number++) {
            const lw_kernel *kernel = program->kernels.items[number - 1];
            if (flaw != NULL && (rule->kernel == 0 || rule->kernel == number)) {
                flaw = kernel_flaw(work, program, kernel, rule);
                line = kernel->line;
            }
        }
        if (flaw != NULL) {
            lw_refuse(work, line, "cannot follow %s: %s", rule->text, flaw);
        }
    }
}

lw_rules lw_rules_for(lw_work *work, const lw_program *program, lw_rules rules, uint32_t number) {
    lw_rules own = {0};
    LW_EACH(rule, rules) {
        if (rule->kind != LW_RULE_LAYOUT && (rule->kernel == 0 || rule->kernel == number) &&
            kernel_flaw(work, program, program->kernels.items[number - 1], rule) == NULL) {
            LW_PUSH(work, own, *rule);
        }
    }
    return own;
}

void lw_apply_rules(const lw_kernel *kernel, lw_rules rules, lw_choice *choice) {
    uint32_t *const fields[LW_RULE_KINDS] = {
        [LW_RULE_BLOCK] = choice->block,       [LW_RULE_POINTS] = &choice->points,
        [LW_RULE_ROWS] = &choice->rows,        [LW_RULE_VECTOR] = &choice->vector,
        [LW_RULE_TURNS] = &choice->turns,      [LW_RULE_TILE] = &choice->tile,
        [LW_RULE_TILE_PAD] = &choice->tile_pad};
    LW_EACH(rule, rules) {
        if (fields[rule->kind] != NULL) {
            memcpy(fields[rule->kind], rule->numbers,
                   (rule->kind == LW_RULE_BLOCK ? 3 : 1) * sizeof(uint32_t));
        }
        for (uint32_t index = 0; rule->kind == LW_RULE_SPACE && index < kernel->uses.count;
             index++) {
            const lw_array *array = kernel->uses.items[index].ref->column->array;
            if (names(rule, array) && lw_memory_flaw(kernel, array, rule->memory) == NULL) {
                choice->memories[array->number] = (uint8_t)rule->memory;
            }
        }
    }
}

void lw_apply_layout_rules(const lw_program *program, lw_rules rules, lw_layouts *layouts,
                           bool *is_forced) {
    LW_EACH(rule, rules) {
        LW_EACH(array, program->analysis->function->arrays) {
            if (rule->kind == LW_RULE_LAYOUT && names(rule, *array) &&
                lw_layout_flaw(program, *array, rule->layout) == NULL) {
                layouts->of[(*array)->number] = rule->layout;
                is_forced[(*array)->number] = true;
            }
        }
    }
}
