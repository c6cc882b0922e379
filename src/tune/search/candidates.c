/* Every mapping is tried. One that coalesces some access is tried in many shapes, and any other in few. */
#include "tune/search/candidates.h"

#include <stdlib.h>
#include <string.h>

/* The constant cache's size. A larger array is only put there on request. */
#define CACHED_CONSTANT_BYTES 2048
/* A thread's points times their statements. More would overflow the instruction cache. */
#define MOST_STATEMENTS 400U
/* Turns that go together fill a sector, or else share most of a sliding window. */
#define SECTOR_TURNS 8U
#define WINDOW_TURNS 16U
/* With more points than this, a kernel fills a card without lanes. */
#define MANY_POINTS 0x1p20

typedef struct pair {
    uint32_t first, second;
} pair;

/* Block shapes, a thread's points and rows, and the turns in a tile; each list ends in zero. */
typedef struct family {
    pair shapes[9];
    pair copies[9];
    uint32_t tiles[4];
} family;

static const family PLAIN = {{{32, 8}, {256, 1}}, {{1, 1}}, {0}};
static const family LINE = {{{64, 1}, {128, 1}, {256, 1}, {512, 1}}, {{1, 1}, {2, 1}, {4, 1}}, {0}};
static const family PLANE = {{{32, 4}, {32, 8}, {64, 4}, {128, 1}, {256, 1}, {16, 16}},
                             {{1, 1}, {1, 2}, {1, 4}, {1, 8}, {4, 1}, {4, 2}, {4, 4}, {4, 8}},
                             {0}};
static const family NARROW = {
    {{16, 8}, {8, 32}, {4, 64}}, {{1, 1}, {1, 4}, {4, 1}, {4, 4}, {4, 8}}, {0}};
static const family TILED_LINE = {
    {{64, 1}, {128, 1}, {256, 1}}, {{1, 1}, {2, 1}, {4, 1}}, {128, 512}};
static const family TILED_PLANE = {
    {{16, 8}, {16, 16}, {32, 4}, {32, 8}},
    {{1, 1}, {1, 4}, {1, 8}, {4, 2}, {4, 4}, {4, 8}, {4, 16}, {8, 8}},
    {16, 32}};
static const family LANES_ALONG_X = {
    {{8, 32}, {32, 4}, {32, 8}, {64, 4}, {128, 1}, {256, 1}, {512, 1}, {1024, 1}},
    {{1, 1}, {1, 2}, {4, 1}, {4, 2}, {4, 4}},
    {0}};
static const family LANES_ALONG_Y = {
    {{32, 8}, {32, 16}, {32, 32}, {16, 32}, {16, 64}, {8, 64}, {8, 128}},
    {{1, 1}, {2, 1}, {4, 1}},
    {0}};

typedef struct enumeration {
    lw_work *work;
    const lw_kernel *kernel;
    const lw_layouts *layouts;
    lw_rules rules;
    lw_arrays arrays;
    lw_choices found;
    uint32_t widest_bytes;
    bool has_structs, has_loops;
} enumeration;

lw_arrays lw_arrays_of(lw_work *work, const lw_kernel *kernel) {
    lw_arrays arrays = {0};
    LW_EACH(use, kernel->uses) {
        bool is_new = !lw_is_private(kernel, use->ref->column);
        LW_EACH(known, arrays) {
            is_new &= *known != use->ref->column->array;
        }
        if (is_new) {
            LW_PUSH(work, arrays, use->ref->column->array);
        }
    }
    return arrays;
}

/* Gives the dimensions that are still free the innermost axes that are. */
static lw_choice mapped(const lw_kernel *kernel, uint32_t x, uint32_t y, uint32_t z) {
    lw_choice choice = {{x, y, z}, {1, 1, 1}, 1, 1, 1, .vector = 1};
    uint32_t *across = choice.across;
    for (uint32_t dimension = 0, axis = kernel->axis_count; dimension < 3 && axis-- > 0;) {
        while (dimension < 3 && across[dimension] != LW_NOTHING) {
            dimension++;
        }
        if (dimension < 3 && axis != across[0] && axis != across[1] && axis != across[2]) {
            across[dimension] = axis;
        }
    }
    LW_EACH(use, kernel->uses) {
        const lw_array *array = use->ref->column->array;
        if (!lw_is_private(kernel, use->ref->column) && !lw_kernel_touches(kernel, array, true)) {
            choice.memories[array->number] =
                array->origin == LW_ORIGIN_TABLE ? LW_MEMORY_CONSTANT : LW_MEMORY_READ_ONLY;
        }
    }
    return choice;
}

lw_choice lw_preset_choice(const lw_kernel *kernel, lw_preset preset) {
    bool has_axes = kernel->axis_count > 0;
    bool is_naive = preset == LW_PRESET_NAIVE;
    uint32_t x = has_axes             ? (is_naive ? 0 : LW_NOTHING)
                 : kernel->can_spread ? LW_LANES
                                      : LW_NOTHING;
    lw_choice choice =
        mapped(kernel, x, is_naive && kernel->axis_count > 1 ? 1 : LW_NOTHING, LW_NOTHING);
    choice.block[1] = !is_naive && kernel->axis_count > 1 ? 8 : 1;
    choice.block[0] = has_axes || kernel->can_spread ? 256 / choice.block[1] : 1;
    return choice;
}

static bool is_possible(const lw_choice *choice) {
    bool is_right = choice->points == 1 || choice->across[0] != LW_NOTHING;
    bool has_rows = false;
    for (uint32_t dimension = 0; dimension < 3; dimension++) {
        uint32_t size = choice->block[dimension];
        uint32_t axis = choice->across[dimension];
        is_right &= axis == LW_NOTHING ? size == 1
                                       : axis != LW_LANES || (size > 1 && (size & (size - 1)) == 0);
        has_rows |= dimension > 0 && axis < LW_LANES;
    }
    return is_right && (has_rows || choice->rows == 1);
}

static void offer(enumeration *job, lw_choice choice) {
    lw_apply_rules(job->kernel, job->rules, &choice);
    bool is_new = is_possible(&choice);
    for (uint32_t index = job->found.count; is_new && index-- > 0;) {
        is_new = memcmp(&job->found.items[index], &choice, sizeof choice) != 0;
    }
    if (is_new) {
        LW_PUSH(job->work, job->found, choice);
    }
}

static uint32_t slot_across(const enumeration *job, uint32_t axis) {
    return axis < LW_LANES ? lw_axis_slot(job->kernel, axis) : lw_inner_slot(job->kernel);
}

/* In elements, from one value of the slot to the next. */
static int64_t step_of(const enumeration *job, const lw_ref *ref, uint32_t slot) {
    lw_storage storage = lw_storage_of(job->layouts, ref->column->array);
    return llabs(lw_storage_index(&storage, ref->column->array->rank, ref->subscripts).of[slot]);
}

static bool coalesces(const enumeration *job, uint32_t axis) {
    bool found = false;
    LW_EACH(use, job->kernel->uses) {
        int64_t step = step_of(job, use->ref, slot_across(job, axis));
        found |= step > 0 && step <= 4;
    }
    return found;
}

/* Whether a block has neither idle warps nor, along a loop's bounds, points that differ. */
static bool is_sensible(const enumeration *job, const lw_choice *choice) {
    const lw_kernel *kernel = job->kernel;
    uint32_t statements = 0;
    uint32_t bounded = 0;
    LW_EACH(use, kernel->uses) {
        statements += use->is_write;
        for (const lw_scope *scope = use->scope; scope != NULL; scope = scope->outer) {
            bounded |= scope->loop != NULL ? lw_bounds_slots(scope->loop->bounds) : 0;
        }
    }
    uint32_t all_copies = choice->points * choice->rows * choice->turns;
    bool is_fine = all_copies == 1 || statements * all_copies <= MOST_STATEMENTS;
    for (uint32_t dimension = 0; dimension < 2; dimension++) {
        uint32_t axis = choice->across[dimension];
        int64_t copies = dimension == 0 ? choice->points : choice->rows;
        if (axis < LW_LANES && copies > 1) {
            is_fine &=
                (bounded >> lw_axis_slot(kernel, axis) & 1) == 0 &&
                copies * choice->block[dimension] < 2 * lw_interval_size(kernel->axes[axis].range);
        }
    }
    return is_fine;
}

/* Turns go together if a thread's own loop runs along an array, which the warp's points do too, or
   which each point has a row of. */
static uint32_t turns_for(const enumeration *job, const lw_choice *choice) {
    uint32_t turns = 1;
    uint32_t along_x = slot_across(job, choice->across[0]);
    LW_EACH(use, job->kernel->uses) {
        const lw_loop *loop = use->scope != NULL ? use->scope->loop : NULL;
        if (loop != NULL && step_of(job, use->ref, loop->slot) == 1 &&
            use->ref->column->member == NULL) {
            int64_t step = step_of(job, use->ref, along_x);
            bool is_tiled = choice->memories[use->ref->column->array->number] == LW_MEMORY_SHARED;
            bool gains = !is_tiled && (step > 1 || choice->rows * choice->points > 1);
            turns = (uint32_t)lw_greatest(turns, step == 1 && choice->points > 1 ? WINDOW_TURNS
                                                 : gains                         ? SECTOR_TURNS
                                                                                 : 1);
        }
    }
    bool has_lanes = choice->across[0] == LW_LANES || choice->across[1] == LW_LANES ||
                     choice->across[2] == LW_LANES;
    return has_lanes ? 1 : turns;
}

/* The choice itself, and with vectors across its members or its turns. */
static void offer_with_vectors(enumeration *job, lw_choice choice) {
    offer(job, choice);
    bool merges_members = job->has_structs && choice.vector == 1;
    choice.vector = 4;
    if (merges_members) {
        offer(job, choice);
    }
    choice.turns = turns_for(job, &choice);
    if (choice.turns > 1 && is_sensible(job, &choice)) {
        offer(job, choice);
    }
}

static void offer_family(enumeration *job, lw_choice choice, const family *kinds) {
    uint32_t vector_points = LW_VECTOR_BYTES / job->widest_bytes < 4 && !job->has_loops ? 2 : 4;
    for (const pair *shape = kinds->shapes; shape->first > 0; shape++) {
        for (const pair *copies = kinds->copies; copies->first > 0; copies++) {
            choice.block[0] = shape->first;
            choice.block[1] = shape->second;
            choice.points = copies->first == 4 ? vector_points : copies->first;
            choice.rows = copies->second;
            choice.vector = choice.points > 1 ? 4 : 1;
            for (uint32_t index = 0; is_sensible(job, &choice) &&
                                     (index == 0 || (job->has_loops && kinds->tiles[index] > 0));
                 index++) {
                choice.tile = job->has_loops ? kinds->tiles[index] : 0;
                (kinds == &PLAIN ? offer : offer_with_vectors)(job, choice);
            }
        }
    }
}

/* An array goes into a tile if threads of a block share its elements, or if a warp strides through it. */
static bool gains_from_tile(const enumeration *job, const lw_choice *choice,
                            const lw_array *array) {
    uint32_t across = 1U << slot_across(job, choice->across[0]);
    across |= choice->across[1] < LW_LANES ? 1U << slot_across(job, choice->across[1]) : 0;
    const lw_ref *first = NULL;
    bool gains = false;
    LW_EACH(use, job->kernel->uses) {
        const lw_ref *ref = use->ref;
        if (ref->column->array == array) {
            uint32_t slots = lw_ref_slots(ref) >> job->kernel->host_depth;
            first = first != NULL ? first : ref;
            gains |= step_of(job, ref, slot_across(job, choice->across[0])) > 4 ||
                     (slots != 0 && ref->column == first->column && !lw_refs_equal(ref, first)) ||
                     (slots >> job->kernel->axis_count != 0 &&
                      ((lw_ref_slots(ref) & across) != across ||
                       __builtin_popcount(slots) > (int)array->rank));
        }
    }
    return gains && lw_memory_flaw(job->kernel, array, LW_MEMORY_SHARED) == NULL;
}

static bool gains_from_constant(const enumeration *job, const lw_choice *choice,
                                const lw_array *array) {
    bool gains = array->origin != LW_ORIGIN_TABLE &&
                 array->elements * array->element_bytes <= CACHED_CONSTANT_BYTES;
    LW_EACH(use, job->kernel->uses) {
        gains &= use->ref->column->array != array ||
                 (lw_ref_is_affine(use->ref) &&
                  step_of(job, use->ref, slot_across(job, choice->across[0])) == 0);
    }
    return gains && lw_memory_flaw(job->kernel, array, LW_MEMORY_CONSTANT) == NULL;
}

static void offer_with_tiles(enumeration *job, lw_choice choice) {
    bool has_tiles = false;
    LW_EACH(array, job->arrays) {
        if (choice.memories[(*array)->number] != LW_MEMORY_CONSTANT &&
            gains_from_tile(job, &choice, *array)) {
            choice.memories[(*array)->number] = LW_MEMORY_SHARED;
            has_tiles = true;
        }
    }
    LW_EACH(rule, job->rules) {
        has_tiles |= rule->memory == LW_MEMORY_SHARED;
    }
    if (has_tiles) {
        offer_family(job, choice, choice.across[1] == LW_NOTHING ? &TILED_LINE : &TILED_PLANE);
    }
}

static void offer_for_axes(enumeration *job, lw_choice choice) {
    bool is_line = choice.across[1] == LW_NOTHING;
    offer_family(job, choice, is_line ? &LINE : &PLANE);
    if (!is_line && lw_interval_size(job->kernel->axes[choice.across[0]].range) <= 64) {
        offer_family(job, choice, &NARROW);
    }
    offer_with_tiles(job, choice);
}

static void offer_mapping(enumeration *job, lw_choice choice) {
    if (choice.across[0] == LW_LANES || choice.across[1] == LW_LANES ||
        choice.across[2] == LW_LANES) {
        choice.block[2] = choice.across[2] == LW_LANES ? 4 : 1;
        offer_family(job, choice,
                     choice.across[0] == LW_LANES   ? &LANES_ALONG_X
                     : choice.across[1] == LW_LANES ? &LANES_ALONG_Y
                                                    : &PLAIN);
        return;
    }
    offer_for_axes(job, choice);
    bool has_constants = false;
    LW_EACH(array, job->arrays) {
        if (gains_from_constant(job, &choice, *array)) {
            choice.memories[(*array)->number] = LW_MEMORY_CONSTANT;
            has_constants = true;
        }
    }
    if (has_constants) {
        offer_for_axes(job, choice);
    }
}

static void offer_mappings(enumeration *job) {
    const lw_kernel *kernel = job->kernel;
    double points = 1;
    bool any_coalesces = false;
    for (uint32_t axis = 0; axis < kernel->axis_count; axis++) {
        points *= (double)lw_interval_size(kernel->axes[axis].range);
        any_coalesces |= coalesces(job, axis);
    }
    for (uint32_t x = kernel->axis_count; x-- > 0;) {
        lw_choice choice = mapped(kernel, x, LW_NOTHING, LW_NOTHING);
        offer_family(job, choice, &PLAIN);
        if (!coalesces(job, x) && (any_coalesces || x + 1 < kernel->axis_count) &&
            job->rules.count == 0) {
            /* Tiles coalesce what a loop reads, whichever axis is along x. */
            if (job->has_loops && kernel->axis_count == 2) {
                offer_with_tiles(job, choice);
            }
            continue;
        }
        offer_mapping(job, choice);
        for (uint32_t y = 0; y < kernel->axis_count; y++) {
            if (y != x && y != choice.across[1]) {
                offer_mapping(job, mapped(kernel, x, y, LW_NOTHING));
            }
        }
        if (kernel->can_spread && (points < MANY_POINTS || job->rules.count > 0)) {
            offer_mapping(job, mapped(kernel, x, LW_LANES, LW_NOTHING));
        }
    }
    if (kernel->can_spread &&
        (kernel->axis_count == 0 ||
         (coalesces(job, LW_LANES) && (points < MANY_POINTS || !any_coalesces)))) {
        offer_mapping(job, mapped(kernel, LW_LANES, LW_NOTHING, LW_NOTHING));
    }
}

lw_choices lw_candidates(lw_work *work, const lw_kernel *kernel, const lw_layouts *layouts,
                         lw_rules rules, lw_preset preset) {
    enumeration job = {work, kernel, layouts, rules, lw_arrays_of(work, kernel), .widest_bytes = 1};
    LW_EACH(use, kernel->uses) {
        const lw_column *column = use->ref->column;
        job.has_loops |= use->top->loop != NULL;
        job.has_structs |= column->member != NULL && !layouts->of[column->array->number].is_split;
        if (column->array->rank > 0 && lw_type_bytes(column->type) > job.widest_bytes) {
            job.widest_bytes = lw_type_bytes(column->type);
        }
    }
    const lw_rule *map = NULL;
    LW_EACH(rule, rules) {
        map = rule->kind == LW_RULE_MAP ? rule : map;
    }
    if (map != NULL) {
        uint32_t across[3];
        lw_resolve_map(kernel, map, across);
        offer_mapping(&job, mapped(kernel, across[0], across[1], across[2]));
    } else if (preset != LW_PRESET_NONE || (kernel->axis_count == 0 && !kernel->can_spread)) {
        offer(&job, lw_preset_choice(kernel, preset));
    } else {
        offer_mappings(&job);
    }
    return job.found;
}
