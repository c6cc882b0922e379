/* Changes of layout that could pay. */
#include "tune/search/candidates.h"

#include <string.h>

#define VECTOR_ELEMENTS INT64_C(4)

typedef lw_layout mover(const lw_program *program, const lw_layouts *from, const lw_array *array);

static lw_layout split(const lw_program *program, const lw_layouts *from, const lw_array *array) {
    (void)program;
    lw_layout layout = from->of[array->number];
    layout.is_split = true;
    return layout;
}

/* Where a kernel's innermost axis runs down the array's columns. */
static lw_layout transposed(const lw_program *program, const lw_layouts *from,
                            const lw_array *array) {
    lw_layout layout = from->of[array->number];
    LW_EACH(kernel, program->kernels) {
        uint32_t slot = lw_inner_slot(*kernel) - 1;
        LW_EACH(use, (*kernel)->uses) {
            const lw_affine *subscripts = use->ref->subscripts;
            layout.is_transposed |= use->ref->column->array == array && array->rank > 1 &&
                                    (*kernel)->axis_count > 0 &&
                                    subscripts[array->rank - 2].of[slot] != 0 &&
                                    subscripts[array->rank - 1].of[slot] == 0;
        }
    }
    return layout;
}

/* Where rows do not start at a vector. */
static lw_layout padded(const lw_program *program, const lw_layouts *from, const lw_array *array) {
    (void)program;
    lw_layout layout = from->of[array->number];
    if (array->rank > 1 && (array->struct_name == NULL || layout.is_split)) {
        int64_t row = array->extents[lw_storage_of(from, array).order[array->rank - 1]];
        layout.is_padded |= row % VECTOR_ELEMENTS != 0 && row > 4 * VECTOR_ELEMENTS;
    }
    return layout;
}

static lw_layout padded_if_read(const lw_program *program, const lw_layouts *from,
                                const lw_array *array) {
    return lw_array_is_written(array) ? from->of[array->number] : padded(program, from, array);
}

/* Where every reference is the same distance from a vector's start. */
static lw_layout shifted(const lw_program *program, const lw_layouts *from, const lw_array *array) {
    lw_layout layout = padded(program, from, array);
    uint32_t last = array->rank > 0 ? lw_storage_of(from, array).order[array->rank - 1] : 0;
    uint32_t remainders = 0;
    LW_EACH(kernel, program->kernels) {
        LW_EACH(use, (*kernel)->uses) {
            const lw_affine *subscript = &use->ref->subscripts[last];
            if (use->ref->column->array == array && lw_affine_slots(subscript) != 0) {
                remainders |= 1U << lw_remainder(-subscript->constant, VECTOR_ELEMENTS);
            }
        }
    }
    layout.shift = (uint8_t)(__builtin_popcount(remainders) == 1 ? __builtin_ctz(remainders) : 0);
    return layout;
}

static void add_new(lw_work *work, lw_layouts_list *moves, const lw_layouts *from,
                    const lw_layouts *to) {
    bool is_new = memcmp(from, to, sizeof *to) != 0;
    LW_EACH(known, *moves) {
        is_new &= memcmp(known, to, sizeof *to) != 0;
    }
    if (is_new) {
        LW_PUSH(work, *moves, *to);
    }
}

/* Vectors need all of a kernel's arrays aligned, so padding and shifting move them together. */
lw_layouts_list lw_layout_moves(lw_work *work, const lw_program *program, const lw_layouts *from,
                                const bool *is_forced) {
    static mover *const MOVERS[] = {split, transposed, padded, padded_if_read, shifted};
    lw_layouts_list moves = {0};
    for (uint32_t kind = 0; kind < LW_LENGTH(MOVERS); kind++) {
        lw_layouts together = *from;
        lw_layouts_list singles = {0};
        LW_EACH(array, program->analysis->function->arrays) {
            uint32_t number = (*array)->number;
            lw_layout layout = MOVERS[kind](program, from, *array);
            if (is_forced[number] || lw_layout_flaw(program, *array, layout) != NULL) {
                continue;
            }
            lw_layouts alone = *from;
            alone.of[number] = together.of[number] = layout;
            if (MOVERS[kind] == split || MOVERS[kind] == transposed) {
                add_new(work, &singles, from, &alone);
            }
        }
        add_new(work, &moves, from, &together);
        LW_EACH(alone, singles) {
            add_new(work, &moves, from, alone);
        }
    }
    return moves;
}
