/* Scopes and affine values as isl's sets and functions. */
#ifndef LW_TUNE_SETS_H
#define LW_TUNE_SETS_H

#include "tune/nest/uses.h"

#include <isl/aff.h>
#include <isl/set.h>

/* The values of the enclosing counters for which the scope may be reached. Clears `is_exact` if that
   also depends on data. */
__isl_give isl_set *lw_set_of_scope(isl_ctx *isl, const lw_scope *scope, bool *is_exact);

__isl_give isl_aff *lw_aff_on(__isl_keep isl_set *set, const lw_affine *affine);

/* Refuses the function if isl has given up. Call it while holding none of isl's objects. */
void lw_check_isl(lw_work *work, isl_ctx *isl, uint32_t line);

#endif
