/* The allocator, for the prover. */
#ifndef LW_PROOFS_PARTS_ALLOCATION_H
#define LW_PROOFS_PARTS_ALLOCATION_H

#include "../theory/layout.h"
#include "../theory/shards.h"
#include "../theory/survivors.h"
#include "../theory/tables.h"
#include "../theory/vacancies.h"

#include <lanewise/core/allocate.h>

#include "../theorems/placement.h"
#include "../theorems/shapes.h"

#endif
