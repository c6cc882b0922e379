#include "tune/search/plan.h"

#include <math.h>
#include <string.h>

/* A layout must be this much faster to be taken: it costs memory, and the model is no finer. */
#define LEAST_LAYOUT_GAIN 1.03
/* Past this many plans, or this many of them times the function's accesses, the search keeps the best
   layouts so far. */
#define MOST_PLANS 24U
#define MOST_PLANNED_USES 200U

/* None, what spreads a column over the banks, and what does so and keeps vectors aligned. */
static const uint32_t TILE_PADS[] = {0, 1, 4};

typedef struct verdict {
    lw_estimate estimate;
    const char *flaw;
    bool has_vectors, has_turns, has_planes;
} verdict;

static verdict judge(lw_search *search, const lw_kernel *kernel, const lw_layouts *layouts,
                     const lw_choice *choice) {
    lw_work_mark mark = lw_mark_work(search->work);
    const lw_code *code = lw_lower(search->work, kernel, layouts, choice);
    verdict found = {{.ns = INFINITY},
                     code->flaw,
                     .has_vectors = code->has_vectors,
                     .has_turns = code->has_turns};
    if (code->flaw == NULL) {
        found.estimate = lw_estimate_code(&search->model, code);
    }
    LW_EACH(tile, code->tiles) {
        found.has_planes |= (*tile)->elements > (*tile)->pitch;
    }
    lw_rewind_work(search->work, mark);
    return found;
}

lw_estimate lw_estimate_choice(lw_search *search, const lw_kernel *kernel,
                               const lw_layouts *layouts, const lw_choice *choice) {
    return judge(search, kernel, layouts, choice).estimate;
}

static bool has_rule(lw_rules rules, lw_rule_kind kind) {
    bool found = false;
    LW_EACH(rule, rules) {
        found |= rule->kind == kind;
    }
    return found;
}

/* Returns the choice's flaw, if it has one. */
static const char *score(lw_search *search, const lw_layouts *layouts, lw_rules rules,
                         lw_choice choice, lw_placement *placement) {
    verdict first = judge(search, placement->kernel, layouts, &choice);
    lw_scored best = {choice, first.estimate};
    for (uint32_t index = 1;
         first.has_planes && !has_rule(rules, LW_RULE_TILE_PAD) && index < LW_LENGTH(TILE_PADS);
         index++) {
        choice.tile_pad = TILE_PADS[index];
        lw_estimate padded = judge(search, placement->kernel, layouts, &choice).estimate;
        best = padded.ns < best.estimate.ns ? (lw_scored){choice, padded} : best;
    }
    best.choice.vector = first.has_vectors ? best.choice.vector : 1;
    best.choice.turns = first.has_turns ? best.choice.turns : 1;
    bool is_new = first.flaw == NULL;
    LW_EACH(known, placement->candidates) {
        is_new &= memcmp(&known->choice, &best.choice, sizeof choice) != 0;
    }
    if (is_new) {
        LW_PUSH(search->work, placement->candidates, best);
    }
    return first.flaw;
}

static lw_placement place(lw_search *search, const lw_kernel *kernel, lw_launch_phase phase,
                          const lw_layouts *layouts, lw_rules rules) {
    lw_placement placement = {kernel, .phase = phase};
    lw_choices choices = lw_candidates(search->work, kernel, layouts, rules,
                                       phase == LW_PHASE_RUN ? search->preset : LW_PRESET_NONE);
    const char *flaw = "the block does not suit the loops; lanes come in powers of two";
    LW_EACH(choice, choices) {
        flaw = score(search, layouts, rules, *choice, &placement);
    }
    if (placement.candidates.count == 0) {
        lw_refuse(search->work, kernel->line, "no kernel is possible%s: %s",
                  rules.count > 0 ? " with these options" : "", flaw);
    }
    placement.chosen = placement.candidates.items;
    LW_EACH(candidate, placement.candidates) {
        placement.chosen =
            candidate->estimate.ns < placement.chosen->estimate.ns ? candidate : placement.chosen;
    }
    return placement;
}

/* An earlier plan's placement serves if the kernel's own arrays lay the same there. */
static const lw_placement *placed_before(const lw_search *search, const lw_layouts *layouts,
                                         const lw_kernel *kernel, const lw_array *converted,
                                         lw_launch_phase phase) {
    LW_EACH(plan, search->plans) {
        LW_EACH(placement, (*plan)->placements) {
            bool is_same = placement->phase == phase &&
                           (placement->kernel == kernel ||
                            (converted != NULL && placement->kernel->converted == converted));
            for (uint32_t index = 0; is_same && index < placement->kernel->uses.count; index++) {
                uint32_t number = placement->kernel->uses.items[index].ref->column->array->number;
                is_same = memcmp(&layouts->of[number], &(*plan)->layouts.of[number],
                                 sizeof(lw_layout)) == 0;
            }
            if (is_same) {
                return placement;
            }
        }
    }
    return NULL;
}

static void add_conversions(lw_search *search, lw_plan *plan, lw_launch_phase phase) {
    lw_function *function = search->program->analysis->function;
    LW_EACH(array, function->arrays) {
        if (!lw_is_converted(&plan->layouts, *array) ||
            (phase == LW_PHASE_CONVERT_OUT && !lw_array_is_written(*array))) {
            continue;
        }
        const lw_placement *before = placed_before(search, &plan->layouts, NULL, *array, phase);
        lw_placement placement =
            before != NULL
                ? *before
                : place(search,
                        lw_conversion(search->work, function, *array, phase == LW_PHASE_CONVERT_IN),
                        phase, &plan->layouts, (lw_rules){0});
        plan->conversion_ns += placement.chosen->estimate.ns;
        LW_PUSH(search->work, plan->placements, placement);
    }
}

const lw_plan *lw_plan_for(lw_search *search, const lw_layouts *layouts) {
    LW_EACH(known, search->plans) {
        if (memcmp(&(*known)->layouts, layouts, sizeof *layouts) == 0) {
            return *known;
        }
    }
    const lw_program *program = search->program;
    lw_plan *plan = LW_NEW(search->work, lw_plan, 1);
    *plan = (lw_plan){program, .layouts = *layouts};
    for (uint32_t index = 0; index < program->kernels.count; index++) {
        const lw_kernel *kernel = program->kernels.items[index];
        const lw_placement *before = placed_before(search, layouts, kernel, NULL, LW_PHASE_RUN);
        lw_placement placement =
            before != NULL ? *before
                           : place(search, kernel, LW_PHASE_RUN, &plan->layouts,
                                   lw_rules_for(search->work, program, search->rules, index + 1));
        plan->run_ns += kernel->launches * placement.chosen->estimate.ns;
        LW_PUSH(search->work, plan->placements, placement);
    }
    add_conversions(search, plan, LW_PHASE_CONVERT_IN);
    add_conversions(search, plan, LW_PHASE_CONVERT_OUT);
    plan->ns = plan->run_ns + plan->conversion_ns / search->runs;
    LW_PUSH(search->work, search->plans, plan);
    return plan;
}

/* Copying at memory's full rate alone would take as long as the kernels do now. */
static bool is_hopeless(const lw_search *search, const lw_layouts *layouts, const lw_plan *best) {
    lw_load load = {0};
    LW_EACH(array, search->program->analysis->function->arrays) {
        if (lw_is_converted(layouts, *array)) {
            load.streamed_bytes += (lw_array_is_written(*array) ? 4 : 2) *
                                   (double)(*array)->elements * (double)(*array)->columns.count *
                                   lw_type_bytes((*array)->columns.items[0]->type);
        }
    }
    return lw_load_memory_ns(search->model.card, load) / search->runs >= best->ns;
}

static bool has_time_for_more(const lw_search *search) {
    uint32_t plans = search->plans.count;
    return plans < 2 || (plans < MOST_PLANS &&
                         plans * search->program->analysis->uses.count < MOST_PLANNED_USES);
}

static void check_constants(lw_search *search, const lw_plan *plan) {
    int64_t bytes = 0;
    LW_EACH(placement, plan->placements) {
        LW_EACH(array, search->program->analysis->function->arrays) {
            bool is_constant =
                placement->chosen->choice.memories[(*array)->number] == LW_MEMORY_CONSTANT;
            bytes += is_constant * lw_round_up(lw_storage_of(&plan->layouts, *array).elements *
                                                   (*array)->element_bytes,
                                               LW_VECTOR_BYTES);
        }
    }
    if (bytes > LW_MOST_CONSTANT_BYTES) {
        lw_refuse(search->work, 0,
                  "the kernels need more than 64 KiB of constant memory in all; use --space");
    }
}

const lw_plan *lw_find_plan(lw_search *search) {
    lw_layouts start = {0};
    bool is_forced[LW_MOST_ARRAYS] = {0};
    lw_check_rules(search->work, search->program, search->rules);
    lw_apply_layout_rules(search->program, search->rules, &start, is_forced);
    const lw_plan *best = lw_plan_for(search, &start);
    for (const lw_plan *from = NULL; from != best && search->preset == LW_PRESET_NONE;) {
        from = best;
        lw_layouts_list moves =
            lw_layout_moves(search->work, search->program, &from->layouts, is_forced);
        LW_EACH(layouts, moves) {
            if (has_time_for_more(search) && !is_hopeless(search, layouts, from)) {
                const lw_plan *plan = lw_plan_for(search, layouts);
                best = plan->ns < best->ns && plan->ns * LEAST_LAYOUT_GAIN < from->ns ? plan : best;
            }
        }
    }
    check_constants(search, best);
    return best;
}
