/* The choices that are worth timing in the model. */
#ifndef LW_TUNE_CANDIDATES_H
#define LW_TUNE_CANDIDATES_H

#include "tune/search/rules.h"

typedef LW_LIST(const lw_array *) lw_arrays;
typedef LW_LIST(lw_choice) lw_choices;

typedef enum lw_preset {
    LW_PRESET_NONE,
    LW_PRESET_NAIVE,        /* the outermost parallel loop along x, in blocks of 256 */
    LW_PRESET_CONVENTIONAL, /* the innermost, in blocks of 32 x 8 */
} lw_preset;

lw_choice lw_preset_choice(const lw_kernel *kernel, lw_preset preset);

/* Each follows the kernel's `rules`. There may be none, and lowering may find a flaw in one. */
lw_choices lw_candidates(lw_work *work, const lw_kernel *kernel, const lw_layouts *layouts,
                         lw_rules rules, lw_preset preset);

/* Those in memory that the kernel uses, each once. */
lw_arrays lw_arrays_of(lw_work *work, const lw_kernel *kernel);

/* The layouts one move away from `from`, which leave the arrays that are forced alone. */
typedef LW_LIST(lw_layouts) lw_layouts_list;
lw_layouts_list lw_layout_moves(lw_work *work, const lw_program *program, const lw_layouts *from,
                                const bool *is_forced);

#endif
