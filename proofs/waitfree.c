/* What Frama-C reads for the wait-free objects. */
#include "theory/waitfree.h"

#include <lanewise/core/waitfree_consensus.h>
#include <lanewise/core/waitfree_resilient.h>
#include <lanewise/core/waitfree_word.h>

#include "theorems/registers.h"
#include "theorems/steps.h"
