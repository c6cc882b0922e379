#include "tune/lower/layout.h"

#define WARP_ELEMENTS 32
/* A row that is shorter than a warp is only padded for vectors. */
#define VECTOR_ELEMENTS 4

lw_storage lw_storage_of(const lw_layouts *layouts, const lw_array *array) {
    lw_layout layout = layouts->of[array->number];
    lw_storage storage = {.shift = layout.shift, .is_split = layout.is_split};
    int64_t stride = 1;
    for (uint32_t place = array->rank; place-- > 0;) {
        bool is_swapped = layout.is_transposed && place + 2 >= array->rank;
        uint32_t dimension = is_swapped ? 2 * array->rank - 3 - place : place;
        int64_t extent = array->extents[dimension];
        storage.order[place] = dimension;
        storage.strides[dimension] = stride;
        stride *=
            layout.is_padded && place + 1 == array->rank
                ? lw_round_up(extent, extent < WARP_ELEMENTS ? VECTOR_ELEMENTS : WARP_ELEMENTS)
                : extent;
    }
    storage.elements =
        layout.shift + (layout.is_transposed || layout.is_padded ? stride : array->elements);
    return storage;
}

lw_affine lw_storage_index(const lw_storage *storage, uint32_t rank, const lw_affine *subscripts) {
    lw_affine index = lw_affine_constant(storage->shift);
    for (uint32_t dimension = 0; dimension < rank; dimension++) {
        index = lw_affine_add(index, storage->strides[dimension], &subscripts[dimension]);
    }
    return index;
}

lw_affine lw_storage_address(const lw_storage *storage, const lw_column *column,
                             const lw_affine *subscripts) {
    lw_affine index = lw_storage_index(storage, column->array->rank, subscripts);
    return lw_affine_add(lw_affine_constant(storage->is_split ? 0 : column->offset),
                         lw_element_bytes(storage, column), &index);
}

const char *lw_layout_text(lw_work *work, lw_layout layout) {
    const char *text =
        lw_text(work, "%s%s%s%s", layout.is_split ? "+soa" : "",
                layout.is_transposed ? "+transposed" : "", layout.is_padded ? "+padded" : "",
                layout.shift > 0 ? lw_text(work, "+shifted%u", layout.shift) : "");
    return lw_is_given(layout) ? "given" : text + 1;
}
