#include "tune/nest/affine.h"

#include <string.h>

#define SATURATED (INT64_C(1) << 62)

lw_affine lw_affine_constant(int64_t constant) {
    return (lw_affine){.constant = constant};
}

lw_affine lw_affine_variable(uint32_t slot) {
    lw_affine affine = {0};
    affine.of[slot] = 1;
    return affine;
}

lw_affine lw_affine_add(lw_affine left, int64_t factor, const lw_affine *right) {
    left.constant += factor * right->constant;
    for (uint32_t slot = 0; slot < LW_SLOTS; slot++) {
        left.of[slot] += factor * right->of[slot];
    }
    return left;
}

lw_affine lw_affine_scaled(const lw_affine *affine, int64_t factor) {
    return lw_affine_add(lw_affine_constant(0), factor, affine);
}

lw_affine lw_affine_plus(lw_affine affine, int64_t constant) {
    affine.constant += constant;
    return affine;
}

uint32_t lw_affine_slots(const lw_affine *affine) {
    uint32_t slots = 0;
    for (uint32_t slot = 0; slot < LW_SLOTS; slot++) {
        slots |= (uint32_t)(affine->of[slot] != 0) << slot;
    }
    return slots;
}

bool lw_affine_parallel(const lw_affine *left, const lw_affine *right) {
    return memcmp(left->of, right->of, sizeof left->of) == 0;
}

bool lw_affine_equal(const lw_affine *left, const lw_affine *right) {
    return left->constant == right->constant && lw_affine_parallel(left, right);
}

static int64_t saturate(__int128 value) {
    return value > SATURATED ? SATURATED : value < -SATURATED ? -SATURATED : (int64_t)value;
}

lw_interval lw_affine_range(const lw_affine *affine, const lw_interval *box) {
    __int128 low = affine->constant;
    __int128 high = low;
    for (uint32_t slot = 0; slot < LW_SLOTS; slot++) {
        __int128 factor = affine->of[slot];
        if (factor != 0) {
            low += factor * (factor > 0 ? box[slot].low : box[slot].high);
            high += factor * (factor > 0 ? box[slot].high : box[slot].low);
        }
    }
    return (lw_interval){saturate(low), saturate(high)};
}
