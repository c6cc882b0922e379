/* Where an array's elements lie while the kernels run. */
#ifndef LW_TUNE_LAYOUT_H
#define LW_TUNE_LAYOUT_H

#include "tune/nest/nest.h"

/* Zero is the layout that the caller gave. */
typedef struct lw_layout {
    bool is_transposed; /* the last two dimensions change places */
    bool is_padded;     /* rows start at a multiple of a warp's elements */
    bool is_split;      /* an array for each member, in place of one of structs */
    uint8_t shift;      /* elements that are left free at the start */
} lw_layout;

/* By arrays' numbers. The upper half is for the caller's copies, and stays zero. */
#define LW_ARRAY_NUMBERS (2 * LW_MOST_ARRAYS)
typedef struct lw_layouts {
    lw_layout of[LW_ARRAY_NUMBERS];
} lw_layouts;

typedef struct lw_storage {
    uint32_t order[LW_MOST_RANK]; /* the dimensions, from the slowest */
    int64_t strides[LW_MOST_RANK];
    int64_t shift;
    int64_t elements;
    bool is_split;
} lw_storage;

static inline bool lw_is_given(lw_layout layout) {
    return !layout.is_transposed && !layout.is_padded && !layout.is_split && layout.shift == 0;
}

/* The kernels work on a copy of it. */
static inline bool lw_is_converted(const lw_layouts *layouts, const lw_array *array) {
    return array->origin == LW_ORIGIN_PARAMETER && !lw_is_given(layouts->of[array->number]);
}

lw_storage lw_storage_of(const lw_layouts *layouts, const lw_array *array);
lw_affine lw_storage_index(const lw_storage *storage, uint32_t rank, const lw_affine *subscripts);

/* From one of a column's elements to the next. */
static inline int64_t lw_element_bytes(const lw_storage *storage, const lw_column *column) {
    return storage->is_split ? lw_type_bytes(column->type) : column->array->element_bytes;
}

/* In bytes, from the pointer that holds the column. */
lw_affine lw_storage_address(const lw_storage *storage, const lw_column *column,
                             const lw_affine *subscripts);

/* As --layout takes it. */
const char *lw_layout_text(lw_work *work, lw_layout layout);

#endif
