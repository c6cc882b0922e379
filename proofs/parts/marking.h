/* Marking, for the prover. */
#ifndef LW_PROOFS_PARTS_MARKING_H
#define LW_PROOFS_PARTS_MARKING_H

#include "../theory/window.h"
#include "allocation.h"

#include <lanewise/core/claim.h>

#endif
