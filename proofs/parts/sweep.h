/* The survey, the sweep and the rebuild, for the prover. */
#ifndef LW_PROOFS_PARTS_SWEEP_H
#define LW_PROOFS_PARTS_SWEEP_H

#include "allocation.h"

#include <lanewise/core/rebuild.h>
#include <lanewise/core/survey.h>
#include <lanewise/core/sweep.h>

#include "../theorems/sweep.h"

#endif
