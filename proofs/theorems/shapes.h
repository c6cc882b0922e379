/* A formatted object's tag and sizes read back. */
#ifndef LW_PROOFS_THEOREMS_SHAPES_H
#define LW_PROOFS_THEOREMS_SHAPES_H

/*@ requires in_arena(heap, granule) && is_small(shape);
    assigns GRANULE(heap, granule);
    ensures reads_back: same_shape(\result, shape); */
lw_shape theorem_small_shape(lw_heap_view heap, uint32_t granule, lw_shape shape) {
    lw_object_format(heap, granule, 0, shape.tag, lw_small_sizes(shape));
    return lw_object_shape(heap, granule);
}

/*@ requires in_arena(heap, granule) && granule % LW_REGION_GRANULES == 1;
    assigns GRANULE(heap, granule - 1), GRANULE(heap, granule);
    ensures reads_back: same_shape(\result, shape); */
lw_shape theorem_large_shape(lw_heap_view heap, uint32_t granule, lw_shape shape) {
    lw_object_format_large(heap, granule, shape);
    lw_object_format(heap, granule, 0, shape.tag, LW_SIZES_LARGE);
    return lw_object_shape(heap, granule);
}

#endif
