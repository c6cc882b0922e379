/* What kernels ask of a card's memory, and how long that takes. */
#ifndef LW_COST_LOAD_H
#define LW_COST_LOAD_H

#include "cost/card.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef struct lw_load {
    double launches;
    double streamed_bytes; /* to and from memory, in order */
    double fetches;        /* from memory, at random */
    double sectors;        /* from the L2, at random */
    double wavefronts;     /* of shared memory and the L1 */
} lw_load;

static inline double lw_load_memory_bytes(lw_load load) {
    return load.streamed_bytes + load.fetches * LW_FETCH_BYTES;
}

double lw_load_memory_ns(const lw_card *card, lw_load load);
/* Summed over the multiprocessors. */
double lw_load_l2_cycles(const lw_card *card, lw_load load);
double lw_load_ns(const lw_card *card, lw_load load);

#ifdef __cplusplus
}
#endif
#endif
