/* What the model expects of each choice: how many times as long the best plan without it takes. */
#ifndef LW_TUNE_GAINS_H
#define LW_TUNE_GAINS_H

#include "tune/search/plan.h"

/* Of the best mapping that has no tile, constant or vector, over the naive one. */
double lw_mapping_gain(lw_search *search, const lw_plan *plan, const lw_placement *placement);
/* Over keeping the array in global or read-only memory. */
double lw_memory_gain(lw_search *search, const lw_plan *plan, const lw_placement *placement,
                      const lw_array *array);
double lw_vector_gain(lw_search *search, const lw_plan *plan, const lw_placement *placement);
/* Of the whole function, conversions included, over leaving the array as it was given. */
double lw_layout_gain(lw_search *search, const lw_plan *plan, const lw_array *array);

/* Of one run of the function, with the given layouts. */
double lw_preset_ns(lw_search *search, lw_preset preset);

/* As the options that force it. */
const char *lw_map_text(lw_work *work, const lw_kernel *kernel, const lw_choice *choice,
                        const char *separator);
const char *lw_across_name(const lw_kernel *kernel, uint32_t across);

#endif
