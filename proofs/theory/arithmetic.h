/* What the provers do not find alone about remainders, shifts and masks. */
#ifndef LW_PROOFS_THEORY_ARITHMETIC_H
#define LW_PROOFS_THEORY_ARITHMETIC_H

#include "bits.h"

/*@ predicate multiple(integer stride, integer value) = value % stride == 0;

    axiomatic Products {
        logic integer times(integer stride, integer count) = stride * count;

        lemma fewer_times: \forall integer stride, count, other; 0 < stride && count < other ==>
            times(stride, count) + stride <= times(stride, other);

        lemma once_more: \forall integer stride, count, other; 0 < stride && other <= count + 1 ==>
            times(stride, other) <= times(stride, count) + stride;

        lemma quotient_fits: \forall integer stride, value; 0 < stride && 0 <= value ==>
            0 <= value - times(stride, value / stride) < stride;

        lemma small_product: \forall integer stride, count;
            -stride < times(stride, count) < stride ==> count == 0;

        lemma multiple_is_product: \forall integer stride, value;
            0 < stride && multiple(stride, value) ==> value == times(stride, value / stride);
    }

    axiomatic Remainders {
        logic integer excess(integer stride, integer low, integer high) =
            times(stride, high / stride - low / stride - (high - low) / stride);

        lemma own_multiple: \forall integer stride; 0 < stride ==> stride % stride == 0;

        lemma excess_of_remainders: \forall integer stride, low, high;
            0 < stride && 0 <= low <= high ==>
            excess(stride, low, high) == low % stride + (high - low) % stride - high % stride;
    }

    axiomatic Magnitudes {
        predicate highest_bit(integer word, integer position) =
            0 <= position < 32 && 1 << position <= word < 2 << position;

        lemma or_four: \forall integer value; 0 <= value < 512 ==>
            (value | 4) == (value % 8 < 4 ? value + 4 : value);

        lemma small_powers: \forall integer position; 0 <= position < 32 ==>
            \let power = 1 << position;
            2 << position == 2 * power && \min(power, 512) ==
                (position == 0 ? 1 : position == 1 ? 2 : position == 2 ? 4 : position == 3 ? 8 :
                 position == 4 ? 16 : position == 5 ? 32 : position == 6 ? 64 :
                 position == 7 ? 128 : position == 8 ? 256 : 512);

        lemma small_shifts: \forall integer value; 0 <= value < 512 ==>
            value >> 2 == value / 4 && value >> 3 == value / 8 && value >> 4 == value / 16 &&
            value >> 5 == value / 32 && value >> 6 == value / 64;
    }

    axiomatic Masks {
        logic integer mask_through(integer last) = (uint32_t)((uint32_t)(2 << last) - 1);

        lemma mask_bits: \forall integer last, position; 0 <= last < 31 && 0 <= position < 32 ==>
            (((uint32_t)((uint32_t)(2 << last) - 1) & (1 << position)) != 0 <==> position <= last);

        lemma bit_of_mask: \forall integer last, position; 0 <= last < 31 && 0 <= position < 32 ==>
            (bit(mask_through(last), position) <==> position <= last);
    } */

/* Lemmas that would match their own results are ghost functions, to be called where they help. */
/*@ ghost
    /@ requires 0 < stride && multiple(stride, low);
       assigns \nothing;
       ensures \forall integer high; low <= high ==>
           (multiple(stride, high) <==> multiple(stride, high - low)); @/
    void multiples_repeat(uint32_t stride, uint32_t low) {
        /@ assert \forall integer high; low <= high ==> excess(stride, low, high) == 0; @/
    } */

/*@ ghost
    /@ requires 0 < stride <= 1024 && base <= 1024 && gap == (stride - base % stride) % stride;
       assigns \nothing;
       ensures multiple(stride, stride);
       ensures \forall integer value; base <= value ==>
           (multiple(stride, value) <==>
            base + gap <= value && multiple(stride, value - base - gap)); @/
    void multiples_from(uint32_t stride, uint32_t base, uint32_t gap) {
        uint32_t rest = base % stride;
        /@ assert rest == base % stride && rest < stride && rest <= base; @/
        /@ assert stride % stride == 0 && rest % stride == rest &&
               excess(stride, rest, base) == 0; @/
        /@ assert multiple(stride, base - rest); @/
        /@ assert rest == 0 ? gap == 0 : gap == stride - rest; @/
        /@ assert excess(stride, stride, base - rest + stride) == 0; @/
        /@ assert multiple(stride, base + gap); @/
        /@ assert \forall integer value; base <= value < base + gap ==>
               excess(stride, base - rest, value) == 0 && !multiple(stride, value); @/
        multiples_repeat(stride, base + gap);
    } */

#endif
