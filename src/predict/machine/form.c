#include "predict/machine/form.h"

/* A longer period costs more iterations than it is likely to save. */
#define LONGEST_LOOP_PERIOD 4096
/* A quotient that stays the same for this many iterations is leapt over piece by piece. */
#define LONG_STAY 64

static lw_wide magnitude(lw_wide value) {
    return value < 0 ? -value : value;
}

static lw_wide plus_multiple(lw_wide value, lw_wide added, lw_wide times) {
    return (lw_wide)((unsigned __int128)value +
                     (unsigned __int128)added * (unsigned __int128)times);
}

void lw_form_add(lw_form *form, const lw_form *other, lw_wide times) {
    form->base = plus_multiple(form->base, other->base, times);
    LW_EACH_BIT(dimension, other->dimensions) {
        uint32_t bit = 1U << dimension;
        form->slope[dimension] =
            plus_multiple((form->dimensions & bit) != 0 ? form->slope[dimension] : 0,
                          other->slope[dimension], times);
        form->dimensions =
            form->slope[dimension] != 0 ? form->dimensions | bit : form->dimensions & ~bit;
    }
}

static lw_wide reach_of(const lw_machine *machine, const lw_form *form, uint32_t dimension) {
    return form->slope[dimension] * (machine->dimensions[dimension].extent - 1);
}

/* What is left between the form and each bound. */
typedef struct slack {
    lw_wide below;
    lw_wide above;
} slack;

static slack less_reach(slack room, lw_wide reach) {
    return reach < 0 ? (slack){room.below + reach, room.above}
                     : (slack){room.below, room.above - reach};
}

static bool holds(slack room) {
    return room.below >= 0 && room.above >= 0;
}

static slack slack_in(const lw_machine *machine, const lw_form *form, uint32_t dimensions,
                      slack room) {
    LW_EACH_BIT(dimension, dimensions & form->dimensions) {
        room = less_reach(room, reach_of(machine, form, dimension));
    }
    return room;
}

/* How many positions along the dimension, from the first, keep within the room. */
static uint64_t positions_within(slack room, lw_wide slope) {
    /* NOLINTNEXTLINE(clang-analyzer-core.DivideZero): a form keeps no slope of 0. */
    return holds(room) ? (uint64_t)((slope < 0 ? room.below : room.above) / magnitude(slope)) + 1
                       : 1;
}

static bool cut_box(lw_machine *machine, const lw_form *form, slack room) {
    uint32_t sides = form->dimensions & ~LW_LOOP_DIMENSIONS;
    slack left = slack_in(machine, form, sides, room);
    uint32_t chosen = 0;
    lw_wide steepest = 0; /* of the sides at fault, of which there is one at least */
    LW_EACH_BIT(side, sides) {
        bool is_at_fault = (form->slope[side] < 0 ? left.below : left.above) < 0;
        if (is_at_fault && magnitude(form->slope[side]) > magnitude(steepest)) {
            steepest = form->slope[side];
            chosen = side;
        }
    }
    room = slack_in(machine, form, sides & ~(1U << chosen), room);
    return lw_halt(machine, LW_STOP_CUT, chosen, positions_within(room, steepest));
}

bool lw_form_stays(lw_machine *machine, const lw_form *form, lw_wide low, lw_wide high) {
    slack whole = {form->base - low, high - form->base};
    slack room = slack_in(machine, form, ~LW_LOOP_DIMENSIONS, whole);
    if (!holds(room)) {
        return cut_box(machine, form, whole);
    }
    LW_EACH_BIT(dimension, form->dimensions & LW_LOOP_DIMENSIONS) {
        lw_dimension *leap = &machine->dimensions[dimension];
        if (!holds(less_reach(room, reach_of(machine, form, dimension)))) {
            uint64_t extent = positions_within(room, form->slope[dimension]);
            if (extent < 2 || leap->is_fixed) {
                return lw_halt(machine, LW_STOP_LEAP, dimension, 1);
            }
            leap->extent = extent;
        }
        room = less_reach(room, reach_of(machine, form, dimension));
    }
    return true;
}

static lw_wide floor_quotient(lw_wide value, lw_wide divisor) {
    if ((divisor & (divisor - 1)) == 0) {
        uint64_t low = (uint64_t)divisor;
        return value >> (low != 0 ? lw_trailing_zeros(low)
                                  : 64 + lw_trailing_zeros((uint64_t)(divisor >> 64)));
    }
    lw_wide quotient = value / divisor;
    return quotient - (quotient * divisor > value);
}

/* After how many steps the remainder is back, or so nearly that it drifts by less than the divisor
   over the extent: a compiler's reciprocal is never exact. These are a continued fraction's terms. */
static uint64_t period_of(lw_wide step, lw_wide divisor, uint64_t extent) {
    lw_wide drift = magnitude(step);
    lw_wide drift_before = divisor;
    lw_wide period = 1;
    for (lw_wide period_before = 0; drift > divisor / extent && period <= extent;) {
        lw_wide times = drift_before / drift;
        lw_wide next_drift = drift_before - times * drift;
        lw_wide next_period = period_before + times * period;
        drift_before = drift;
        period_before = period;
        drift = next_drift;
        period = next_period;
    }
    return period <= extent / 2 ? (uint64_t)period : 1;
}

/* Stops the machine if a dimension along which the remainder wraps is better cut into periods. */
static bool has_no_period(lw_machine *machine, const lw_form *remainder, lw_wide divisor) {
    slack room = {remainder->base, divisor - 1 - remainder->base};
    if (holds(slack_in(machine, remainder, UINT32_MAX, room))) {
        return true;
    }
    bool box_holds = holds(slack_in(machine, remainder, ~LW_LOOP_DIMENSIONS, room));
    LW_EACH_BIT(dimension,
                remainder->dimensions & (box_holds ? LW_LOOP_DIMENSIONS : ~LW_LOOP_DIMENSIONS)) {
        const lw_dimension *along = &machine->dimensions[dimension];
        lw_wide step = remainder->slope[dimension];
        uint64_t period = period_of(step, divisor, along->extent);
        if (period > 1 && !box_holds) {
            return lw_halt(machine, LW_STOP_FOLD, dimension, period);
        }
        if (period > 1 && period * along->period <= LONGEST_LOOP_PERIOD &&
            (along->prefers_period || magnitude(step) > divisor / LONG_STAY)) {
            return lw_halt(machine, LW_STOP_LEAP, dimension, period);
        }
    }
    return true;
}

bool lw_form_divide(lw_machine *machine, const lw_form *form, lw_wide divisor, lw_form *quotient) {
    quotient->base = floor_quotient(form->base, divisor);
    quotient->dimensions = 0;
    lw_form remainder;
    remainder.base = form->base - quotient->base * divisor;
    remainder.dimensions = 0;
    LW_EACH_BIT(dimension, form->dimensions) {
        lw_wide nearest = floor_quotient(form->slope[dimension] + (divisor - 1) / 2, divisor);
        quotient->slope[dimension] = nearest;
        quotient->dimensions |= (uint32_t)(nearest != 0) << dimension;
        remainder.slope[dimension] = form->slope[dimension] - nearest * divisor;
        remainder.dimensions |= (uint32_t)(remainder.slope[dimension] != 0) << dimension;
    }
    return has_no_period(machine, &remainder, divisor) &&
           lw_form_stays(machine, &remainder, 0, divisor - 1);
}
