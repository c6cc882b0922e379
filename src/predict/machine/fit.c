#include "predict/machine/fit.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* Addresses are whole, and the factors are fractions with small denominators. */
#define TOLERANCE 1e-2
#define NEGLIGIBLE 1e-7

bool lw_fit_begin(lw_fit *fit, uint64_t origin, uint32_t varying) {
    *fit = (lw_fit){.has_begun = true, .origin = origin};
    fit->freedom = calloc((size_t)__builtin_popcount(varying), sizeof *fit->freedom);
    for (uint32_t term = 0; fit->freedom != NULL && term < LW_TERMS; term++) {
        if ((varying >> term & 1) != 0) {
            fit->freedom[fit->freedoms++][term] = 1;
        }
    }
    fit->has_failed = fit->freedom == NULL;
    return !fit->has_failed;
}

static double dot(const double *left, const double *right) {
    double sum = 0;
    for (uint32_t term = 0; term < LW_TERMS; term++) {
        sum += left[term] * right[term];
    }
    return sum;
}

static void add_multiple(double *to, const double *added, double times) {
    for (uint32_t term = 0; term < LW_TERMS; term++) {
        to[term] += times * added[term];
    }
}

void lw_fit_observe(lw_fit *fit, const double *terms, int64_t distance) {
    double miss = (double)distance - dot(fit->factors, terms);
    uint32_t used = 0;
    while (used < fit->freedoms && fabs(dot(fit->freedom[used], terms)) < NEGLIGIBLE) {
        used++;
    }
    if (used == fit->freedoms) {
        fit->has_failed |= fabs(miss) > TOLERANCE;
        return;
    }
    double effect = dot(fit->freedom[used], terms);
    add_multiple(fit->factors, fit->freedom[used], miss / effect);
    for (uint32_t other = used + 1; other < fit->freedoms; other++) {
        add_multiple(fit->freedom[other], fit->freedom[used],
                     -dot(fit->freedom[other], terms) / effect);
    }
    fit->freedoms--;
    memmove(fit->freedom + used, fit->freedom + used + 1,
            (fit->freedoms - used) * sizeof *fit->freedom);
}

bool lw_fit_factors(const lw_fit *fit, int64_t *factors) {
    if (!fit->has_begun || fit->has_failed) {
        return false;
    }
    for (uint32_t term = 0; term < LW_TERMS; term++) {
        double whole = round(fit->factors[term]);
        if (!(fabs(whole) < 0x1p53 && fabs(fit->factors[term] - whole) < TOLERANCE * TOLERANCE)) {
            return false;
        }
        factors[term] =
            (int64_t)((uint64_t)(int64_t)whole + (term == LW_TERM_ONE ? fit->origin : 0));
    }
    return true;
}

void lw_fit_free(lw_fit *fit) {
    free(fit->freedom);
    *fit = (lw_fit){0};
}
