/* One lane's affine value, as a whole number that does not wrap. */
#ifndef LW_PREDICT_FORM_H
#define LW_PREDICT_FORM_H

#include "predict/machine/machine.h"

typedef __int128 lw_wide;

/* Past every form's range, and safe to add to it. */
#define LW_WIDE_LIMIT ((lw_wide)1 << 120)

typedef struct lw_form {
    uint32_t dimensions; /* whose slopes are not 0; the others are not stored */
    lw_wide base;
    lw_wide slope[LW_DIMENSIONS];
} lw_form;

/* Adds `times` the other form, modulo 2^128. */
void lw_form_add(lw_form *form, const lw_form *other, lw_wide times);

/* Whether the form, whose base is within the bounds, stays there. A leap is shortened to make it so.
   If a box must be cut or a leap given up, the machine stops. */
bool lw_form_stays(lw_machine *machine, const lw_form *form, lw_wide low, lw_wide high);

/* Rounds down. The machine stops if the quotient is not affine. */
bool lw_form_divide(lw_machine *machine, const lw_form *form, lw_wide divisor, lw_form *quotient);

#endif
