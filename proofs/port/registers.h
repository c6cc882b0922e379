/* A lane keeps results in registers between the steps of a phase. A driver that stands for all
   lanes keeps them in ghost tables. */
#ifndef LW_PROOFS_PORT_REGISTERS_H
#define LW_PROOFS_PORT_REGISTERS_H

#include "../theory/listing.h"
#include "../theory/run_plan.h"

/* C cannot read a ghost, so these do. */
/*@ requires region < LW_MAX_REGIONS;
    assigns \nothing;
    ensures \result == region_offer[region]; */
uint32_t kept_offer(uint32_t region);

/*@ requires region < LW_MAX_REGIONS;
    assigns \nothing;
    ensures \result == region_is_free[region]; */
bool kept_is_free(uint32_t region);

/*@ requires 32 * group < LW_MAX_REGIONS;
    assigns \nothing;
    ensures \result == prefix_sums.before[group]; */
uint64_t kept_prefix_sum(uint32_t group);

#endif
