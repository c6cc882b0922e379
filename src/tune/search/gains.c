#include "tune/search/gains.h"

#include <math.h>

typedef struct removal {
    bool of_vectors, of_all_memories;
    const lw_array *of_memory;
} removal;

static lw_choice without(const lw_program *program, lw_choice choice, removal removed) {
    choice.vector = removed.of_vectors ? 1 : choice.vector;
    LW_EACH(array, program->analysis->function->arrays) {
        uint8_t *memory = &choice.memories[(*array)->number];
        if ((removed.of_all_memories || removed.of_memory == *array) &&
            *memory >= LW_MEMORY_CONSTANT && (*array)->origin != LW_ORIGIN_TABLE) {
            *memory = LW_MEMORY_READ_ONLY;
        }
    }
    return choice;
}

/* The best of the candidates that lack it, and of the chosen one with it taken away. */
static double best_without(lw_search *search, const lw_plan *plan, const lw_placement *placement,
                           removal removed) {
    lw_choice reduced = without(plan->program, placement->chosen->choice, removed);
    double best = lw_estimate_choice(search, placement->kernel, &plan->layouts, &reduced).ns;
    LW_EACH(candidate, placement->candidates) {
        reduced = without(plan->program, candidate->choice, removed);
        if (__builtin_memcmp(&reduced, &candidate->choice, sizeof reduced) == 0) {
            best = fmin(best, candidate->estimate.ns);
        }
    }
    return best;
}

double lw_mapping_gain(lw_search *search, const lw_plan *plan, const lw_placement *placement) {
    lw_choice naive = lw_preset_choice(placement->kernel, LW_PRESET_NAIVE);
    return lw_estimate_choice(search, placement->kernel, &plan->layouts, &naive).ns /
           best_without(search, plan, placement, (removal){true, true, NULL});
}

double lw_memory_gain(lw_search *search, const lw_plan *plan, const lw_placement *placement,
                      const lw_array *array) {
    return placement->chosen->choice.memories[array->number] < LW_MEMORY_CONSTANT
               ? 1
               : best_without(search, plan, placement, (removal){.of_memory = array}) /
                     placement->chosen->estimate.ns;
}

double lw_vector_gain(lw_search *search, const lw_plan *plan, const lw_placement *placement) {
    return best_without(search, plan, placement, (removal){.of_vectors = true}) /
           placement->chosen->estimate.ns;
}

double lw_layout_gain(lw_search *search, const lw_plan *plan, const lw_array *array) {
    lw_layouts layouts = plan->layouts;
    layouts.of[array->number] = (lw_layout){0};
    return lw_plan_for(search, &layouts)->ns / plan->ns;
}

double lw_preset_ns(lw_search *search, lw_preset preset) {
    static const lw_layouts GIVEN;
    double ns = 0;
    LW_EACH(kernel, search->program->kernels) {
        lw_choice choice = lw_preset_choice(*kernel, preset);
        ns += (*kernel)->launches * lw_estimate_choice(search, *kernel, &GIVEN, &choice).ns;
    }
    return ns;
}

const char *lw_across_name(const lw_kernel *kernel, uint32_t across) {
    LW_EACH(node, kernel->body) {
        if (across == LW_LANES && (*node)->loop != NULL) {
            return (*node)->loop->name;
        }
    }
    return across < LW_LANES ? kernel->axes[across].name : NULL;
}

const char *lw_map_text(lw_work *work, const lw_kernel *kernel, const lw_choice *choice,
                        const char *separator) {
    const char *text = "";
    for (uint32_t dimension = 0; dimension < 3 && choice->across[dimension] != LW_NOTHING;
         dimension++) {
        text = lw_text(work, "%s%s%s", text, dimension > 0 ? separator : "",
                       lw_across_name(kernel, choice->across[dimension]));
    }
    return text;
}
