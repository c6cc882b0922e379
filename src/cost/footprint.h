/* How much distinct memory a set of patterns touches, in aligned granules. It is exact for single
   requests and for strides that fill a range; other strides are taken to be spread evenly. */
#ifndef LW_COST_FOOTPRINT_H
#define LW_COST_FOOTPRINT_H

#include "cost/pattern.h"

#include <stddef.h>

typedef struct lw_footprint lw_footprint;

/* `granule_bytes` is a power of two. NULL if memory ran out. */
lw_footprint *lw_footprint_create(uint32_t granule_bytes);
void lw_footprint_destroy(lw_footprint *footprint);

void lw_footprint_add(lw_footprint *footprint, const lw_pattern *pattern);

/* What is added from now on is a sample, which lw_footprint_bytes counts `sample_weight` times. */
void lw_footprint_begin_sample(lw_footprint *footprint);

/* Negative if memory ran out at any time. Nothing may be added afterwards. */
double lw_footprint_bytes(lw_footprint *footprint, double sample_weight);

#endif
