/* Size classes: every size up to 8 granules, then four to each doubling, up to half a region. */
#ifndef LW_CORE_SIZE_CLASS_H
#define LW_CORE_SIZE_CLASS_H

#include <lanewise/core/heap_view.h>

#define LW_SMALL_GRANULES 512U

/* The smallest class whose cells hold `granules`, which is 1 to LW_SMALL_GRANULES. */
LW_CORE uint32_t lw_size_class(uint32_t granules) {
    uint32_t shift = lw_highest_bit((granules - 1) | 4) - 2;
    return 4 * shift + ((granules - 1) >> shift);
}

LW_CORE uint32_t lw_class_granules(uint32_t size_class) {
    return size_class < 8 ? size_class + 1 : (size_class % 4 + 5) << (size_class / 4 - 1);
}

LW_CORE uint32_t lw_class_cells(uint32_t size_class) {
    return LW_REGION_GRANULES / lw_class_granules(size_class);
}

/* Word `word` of the bitmap that has a bit at the start of each cell of a region. */
LW_CORE uint32_t lw_class_starts(uint32_t size_class, uint32_t word) {
    uint32_t stride = lw_class_granules(size_class);
    uint32_t first = (stride - word * 32 % stride) % stride;
    uint32_t room = LW_REGION_GRANULES - word * 32;
    if (first >= 32 || first + stride > room) {
        return 0;
    }
    uint32_t starts = 1U << first;
    for (uint32_t span = stride; span < 32; span *= 2) {
        starts |= starts << span;
    }
    uint32_t last = room - stride; /* a cell that started later would leave the region */
    return last < 31 ? starts & ((2U << last) - 1) : starts;
}

LW_CORE bool lw_use_is_class(uint32_t use) {
    return use >= LW_USE_CLASS && use < LW_USE_LARGE;
}

#endif
