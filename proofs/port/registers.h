/* A lane keeps the result of lw_sweep_region in registers. The driver logs one for each region. */
#ifndef LW_PROOFS_PORT_REGISTERS_H
#define LW_PROOFS_PORT_REGISTERS_H

#include "../theory/listing.h"

/* C cannot read a ghost, so these do. */
/*@ requires region < LW_MAX_REGIONS;
    assigns \nothing;
    ensures \result == region_offer[region]; */
uint32_t kept_offer(uint32_t region);

/*@ requires region < LW_MAX_REGIONS;
    assigns \nothing;
    ensures \result == region_is_free[region]; */
bool kept_is_free(uint32_t region);

#endif
