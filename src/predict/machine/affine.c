/* Steps on affine values. Each gives an affine value, or stops the machine. */
#include "predict/machine/form.h"

#include <string.h>

/* A factor up to this keeps a product with a 64-bit reciprocal within a form's range. */
#define LARGEST_SCALED ((lw_wide)1 << 50)
#define LONGEST_SHIFT 118U

typedef struct lane_step {
    lw_machine *machine;
    const lw_step *step;
    const lw_value *const *sources;
    uint32_t lane;
    bool is_loose;
} lane_step;

static void set_constant(lw_form *form, lw_wide value) {
    form->dimensions = 0;
    form->base = value;
}

/* Picks, among the forms that are equal in the type's bits, the one with its base in the type's
   range and the gentlest slopes. */
static void wrap(lw_form *form, lw_ptx_type type) {
    uint64_t base = lw_extend((uint64_t)form->base, type);
    form->base = type.kind == 's' ? (lw_wide)(int64_t)base : (lw_wide)base;
    LW_EACH_BIT(dimension, form->dimensions) {
        form->slope[dimension] = lw_signed_bits((uint64_t)form->slope[dimension], type.bits);
        form->dimensions &= ~((uint32_t)(form->slope[dimension] == 0) << dimension);
    }
}

static void read_wrapped(const lane_step *at, uint32_t index, lw_ptx_type type, lw_form *form) {
    const lw_value *value = at->sources[index];
    form->base = value->base[at->lane];
    form->dimensions = lw_dimensions_of(at->machine, value);
    LW_EACH_BIT(dimension, form->dimensions) {
        form->slope[dimension] = value->slope[dimension][at->lane];
    }
    type.kind = (char)(at->is_loose ? 's' : type.kind);
    wrap(form, type);
}

static bool never_wraps(const lane_step *at, const lw_form *form, lw_ptx_type type) {
    lw_wide count = (lw_wide)1 << type.bits;
    lw_wide low = type.kind == 's' ? -count / 2 : 0;
    return form->dimensions == 0 || at->is_loose ||
           lw_form_stays(at->machine, form, low, low + count - 1);
}

static bool read_exact(const lane_step *at, uint32_t index, lw_ptx_type type, lw_form *form) {
    read_wrapped(at, index, type, form);
    return never_wraps(at, form, type);
}

static bool read_fixed(const lane_step *at, uint32_t index, lw_ptx_type type, lw_wide *value) {
    lw_form form;
    read_wrapped(at, index, type, &form);
    *value = form.base;
    return lw_demand_fixed(at->machine, form.dimensions);
}

/* Swaps two forms so that the second is the constant one. */
static bool order_operands(const lane_step *at, lw_form **varying, lw_form **fixed) {
    if ((*fixed)->dimensions != 0) {
        lw_form *other = *varying;
        *varying = *fixed;
        *fixed = other;
    }
    uint32_t both = (*fixed)->dimensions != 0 ? (*fixed)->dimensions | (*varying)->dimensions : 0;
    return lw_demand_fixed(at->machine, both);
}

static void multiply(const lane_step *at, lw_form *result) {
    lw_ptx_type from = at->step->from;
    lw_form forms[2];
    lw_form *varying = &forms[0];
    lw_form *fixed = &forms[1];
    read_wrapped(at, 0, from, varying);
    read_wrapped(at, 1, from, fixed);
    if (order_operands(at, &varying, &fixed) &&
        (from.bits >= at->step->type.bits || never_wraps(at, varying, from))) {
        lw_form_add(result, varying, fixed->base);
    }
}

static void scale(const lane_step *at, lw_form *result) {
    const lw_step *step = at->step;
    lw_ptx_type of_factor = {(char)(step->mode != 0 ? 'u' : step->from.kind), step->from.bits};
    lw_form value;
    lw_wide factor = 0;
    if (!read_fixed(at, 1, of_factor, &factor) || !read_exact(at, 0, step->from, &value)) {
        return;
    }
    if (value.base < -LARGEST_SCALED || value.base > LARGEST_SCALED) {
        lw_demand_fixed(at->machine, value.dimensions);
        result->base = lw_evaluate(step, (uint64_t)value.base, (uint64_t)factor, 0);
    } else if (lw_form_stays(at->machine, &value, -LARGEST_SCALED, LARGEST_SCALED)) {
        lw_form product;
        set_constant(&product, 0);
        lw_form_add(&product, &value, factor);
        lw_wide divisor = (lw_wide)1 << lw_fewer((uint32_t)step->amount, LONGEST_SHIFT);
        if (lw_form_divide(at->machine, &product, divisor, result)) {
            wrap(result, step->type);
            never_wraps(at, result, step->type);
        }
    }
}

/* Division rounds towards zero, so the dividend must keep its sign. */
static void divide(const lane_step *at, lw_form *result) {
    lw_form value;
    lw_form size;
    lw_form quotient;
    lw_wide divisor = 0;
    if (!read_fixed(at, 1, at->step->type, &divisor) ||
        !read_exact(at, 0, at->step->type, &value)) {
        return;
    }
    lw_wide sign = value.base < 0 ? -1 : 1;
    set_constant(&size, 0);
    lw_form_add(&size, &value, sign);
    if (divisor == 0) {
        result->base = -1;
    } else if (lw_form_stays(at->machine, &size, 0, LW_WIDE_LIMIT) &&
               lw_form_divide(at->machine, &size, divisor < 0 ? -divisor : divisor, &quotient)) {
        lw_form_add(result, &quotient, divisor < 0 ? -sign : sign);
    }
}

static void shift(const lane_step *at, lw_form *result) {
    lw_form value;
    lw_wide amount = 0;
    if (!read_fixed(at, 1, (lw_ptx_type){'u', 32}, &amount)) {
        return;
    }
    lw_wide power = (lw_wide)1 << lw_fewer((uint32_t)amount, 64);
    read_wrapped(at, 0, at->step->type, &value);
    if (at->step->op == LW_OP_SHIFT_LEFT) {
        lw_form_add(result, &value, power);
    } else if (never_wraps(at, &value, at->step->type)) {
        lw_form_divide(at->machine, &value, power, result);
    }
}

/* The bits from `edge` up are a quotient times 2^edge, and a run of a mask is the difference of two. */
static void mask_bits(const lane_step *at, const lw_form *value, uint64_t mask, lw_form *masked) {
    uint64_t edges = lw_low_bits(mask ^ mask << 1, at->step->type.bits);
    set_constant(masked, 0);
    for (lw_form quotient; edges != 0; edges &= edges - 1) {
        uint32_t edge = lw_trailing_zeros(edges);
        lw_wide power = (lw_wide)1 << edge;
        if (!lw_form_divide(at->machine, value, power, &quotient)) {
            return;
        }
        lw_form_add(masked, &quotient, (mask >> edge & 1) != 0 ? power : -power);
    }
}

/* A bit for each place in which the form can have a 1, or all of them if it can be negative. */
static uint64_t possible_bits(const lw_machine *machine, const lw_form *form) {
    lw_wide highest = form->base;
    uint64_t steps = 0;
    LW_EACH_BIT(dimension, form->dimensions) {
        if (form->slope[dimension] < 0) {
            return UINT64_MAX;
        }
        highest += form->slope[dimension] * (machine->dimensions[dimension].extent - 1);
        steps |= (uint64_t)form->slope[dimension];
    }
    uint32_t width =
        highest >> 63 != 0 ? 64 : 64 - (uint32_t)__builtin_clzll((uint64_t)highest | 1);
    return lw_low_bits((uint64_t)form->base | steps | (0 - steps), width);
}

static void combine_bits(const lane_step *at, lw_form *result) {
    lw_op op = at->step->op;
    lw_ptx_type type = {'u', at->step->type.bits};
    lw_form forms[2];
    lw_form *varying = &forms[0];
    lw_form *fixed = &forms[1];
    lw_form common;
    read_wrapped(at, 0, type, varying);
    read_wrapped(at, 1, type, fixed);
    set_constant(&common, 0);
    if ((possible_bits(at->machine, varying) & possible_bits(at->machine, fixed)) != 0) {
        if (!order_operands(at, &varying, &fixed)) {
            return;
        }
        mask_bits(at, varying, (uint64_t)fixed->base, &common);
    }
    lw_form_add(result, &common, op == LW_OP_AND ? 1 : op == LW_OP_OR ? -1 : -2);
    lw_form_add(result, varying, op != LW_OP_AND);
    lw_form_add(result, fixed, op != LW_OP_AND);
}

/* Gives -1, 0 or 1, with the sign that the `or` of its operands has. */
static void combine_signs(const lane_step *at, lw_form *result) {
    lw_ptx_type type = {'s', at->step->type.bits};
    for (uint32_t index = 0; index < 2 && at->machine->stop == LW_RUNNING; index++) {
        lw_form form;
        if (read_exact(at, index, type, &form)) {
            lw_wide sign = (form.base > 0) - (form.base < 0);
            lw_form_stays(at->machine, &form, sign < 0 ? -LW_WIDE_LIMIT : sign,
                          sign > 0 ? LW_WIDE_LIMIT : sign);
            result->base |= sign;
        }
    }
}

static bool skips_zero(const lw_form *form) {
    uint64_t steps = 0;
    LW_EACH_BIT(dimension, form->dimensions) {
        steps |= (uint64_t)form->slope[dimension];
    }
    return lw_trailing_zeros((uint64_t)form->base) < lw_trailing_zeros(steps);
}

static void compare(const lane_step *at, lw_form *result) {
    uint32_t wanted = at->step->mode & (LW_LESS | LW_EQUAL | LW_GREATER);
    lw_ptx_type type = at->step->from;
    bool is_ordering = ((wanted & LW_LESS) != 0) != ((wanted & LW_GREATER) != 0);
    lw_form difference;
    lw_form right;
    read_wrapped(at, 0, type, &difference);
    read_wrapped(at, 1, type, &right);
    if (is_ordering && !(never_wraps(at, &difference, type) && never_wraps(at, &right, type))) {
        return;
    }
    lw_form_add(&difference, &right, -1);
    /* Equality is that of the low bits, so there the difference must not come round to zero. */
    lw_wide reach = is_ordering ? LW_WIDE_LIMIT : ((lw_wide)1 << type.bits) - 1;
    if (!is_ordering) {
        wrap(&difference, (lw_ptx_type){'s', type.bits});
    }
    uint32_t outcome = difference.base < 0 ? LW_LESS : difference.base == 0 ? LW_EQUAL : LW_GREATER;
    result->base = (wanted & outcome) != 0;
    uint32_t alike = result->base != 0 ? wanted : ~wanted;
    alike = is_ordering ? alike : outcome;
    if (is_ordering || !skips_zero(&difference)) {
        lw_form_stays(at->machine, &difference,
                      (alike & LW_LESS) != 0 ? -reach : (alike & LW_EQUAL) == 0,
                      (alike & LW_GREATER) != 0 ? reach : -((alike & LW_EQUAL) == 0));
    }
}

static void evaluate_lane(const lane_step *at, lw_form *result) {
    const lw_step *step = at->step;
    lw_form right;
    set_constant(result, 0);
    switch (step->op) {
    case LW_OP_MULTIPLY:
        multiply(at, result);
        break;
    case LW_OP_SCALE:
        scale(at, result);
        break;
    case LW_OP_DIVIDE:
        divide(at, result);
        break;
    case LW_OP_SHIFT_LEFT:
    case LW_OP_SHIFT_RIGHT:
        shift(at, result);
        break;
    case LW_OP_AND:
    case LW_OP_OR:
    case LW_OP_XOR:
        (step->op == LW_OP_OR && step->mode != 0 && !at->is_loose ? combine_signs
                                                                  : combine_bits)(at, result);
        break;
    case LW_OP_COMPARE:
        compare(at, result);
        break;
    case LW_OP_SELECT:
        read_wrapped(at, (at->sources[2]->base[at->lane] & 1) == 0, step->type, result);
        break;
    default:
        read_wrapped(at, 0, step->from, result);
        /* A field that is widened may well wrap, as i % 256 does. That is a remainder. */
        if (step->from.bits < step->type.bits && step->from.bits < 32 && step->from.kind != 's') {
            right = *result;
            mask_bits(at, &right, lw_low_bits(UINT64_MAX, step->from.bits), result);
        } else if (step->from.bits < step->type.bits) {
            never_wraps(at, result, step->from);
        }
    }
}

/* The same operation gives the slopes. */
static void evaluate_sum(lw_machine *machine, const lw_step *step, const lw_value *const *sources) {
    lw_value *result = &machine->result;
    uint64_t sign = step->op == LW_OP_ADD ? 1 : step->op == LW_OP_SUBTRACT ? UINT64_MAX : 0;
    lw_evaluate_lanes(step, sources, result->base);
    LW_EACH_BIT(dimension, result->dimensions) {
        for (uint32_t lane = 0; lane < 32; lane++) {
            result->slope[dimension][lane] = lw_slope(sources[0], dimension, lane) +
                                             sign * lw_slope(sources[1], dimension, lane);
        }
    }
}

void lw_evaluate_affine(lw_machine *machine, const lw_step *step, const lw_value *const *sources,
                        uint32_t lanes, uint32_t loose) {
    lw_value *result = &machine->result;
    result->dimensions =
        lw_dimensions_of(machine, sources[0]) | lw_dimensions_of(machine, sources[1]);
    if (step->op <= LW_OP_SUBTRACT) {
        evaluate_sum(machine, step, sources);
        return;
    }
    memset(result->base, 0, sizeof result->base);
    LW_EACH_BIT(dimension, result->dimensions) {
        memset(result->slope[dimension], 0, sizeof result->slope[dimension]);
    }
    LW_EACH_BIT(lane, lanes) {
        lane_step at = {machine, step, sources, lane, (loose >> lane & 1) != 0};
        lw_form form;
        evaluate_lane(&at, &form);
        if (machine->stop != LW_RUNNING) {
            return;
        }
        result->base[lane] = (uint64_t)form.base;
        LW_EACH_BIT(dimension, form.dimensions) {
            result->slope[dimension][lane] = (uint64_t)form.slope[dimension];
        }
    }
}
