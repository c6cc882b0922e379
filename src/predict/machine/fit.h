/* Finding an access's affine form from the addresses that it makes, if one fits them all. */
#ifndef LW_PREDICT_FIT_H
#define LW_PREDICT_FIT_H

#include <stdbool.h>
#include <stdint.h>

/* A constant 1, the thread's and the block's three indices, and the iterations of the loops around
   the access, outermost first. */
enum {
    LW_TERM_ONE,
    LW_TERM_THREAD,
    LW_TERM_BLOCK = 4,
    LW_TERM_LOOP = 7,
    LW_TERMS = 13
};

/* Zero is the fit of no addresses. */
typedef struct lw_fit {
    bool has_begun;
    bool has_failed;
    uint64_t origin; /* that addresses are relative to, so that doubles hold them exactly */
    double factors[LW_TERMS];
    /* The directions in which the factors can still change without spoiling what they fit. */
    uint32_t freedoms;
    double (*freedom)[LW_TERMS];
} lw_fit;

/* `varying` has a bit for each term that can be other than 0. False if memory ran out. */
bool lw_fit_begin(lw_fit *fit, uint64_t origin, uint32_t varying);
/* Without the constant term, `terms` is a step, and `distance` what it adds to the address. */
void lw_fit_observe(lw_fit *fit, const double *terms, int64_t distance);
/* False if there is no form with whole factors. The constant is then relative to address 0. */
bool lw_fit_factors(const lw_fit *fit, int64_t *factors);
void lw_fit_free(lw_fit *fit);

#endif
