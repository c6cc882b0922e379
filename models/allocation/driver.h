/* The set-up that driver.pml calls. */
#ifndef MODELS_ALLOCATION_DRIVER_H
#define MODELS_ALLOCATION_DRIVER_H

#include <stdint.h>

/* A fill is how many of a region's three cells survived the last collection. `first_kinds`
   has an index into KINDS for each lane. */
void allocation_start(uint32_t regions, const unsigned char *fills,
                      const unsigned char *first_kinds);

#endif
