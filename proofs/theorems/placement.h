/* Objects lie within the memory that they are given, and no two are given the same. */
#ifndef LW_PROOFS_THEOREMS_PLACEMENT_H
#define LW_PROOFS_THEOREMS_PLACEMENT_H

#include "../theory/extents.h"
#include "../theory/requests.h"

/*@ requires allocator_tables(heap) && is_shard_count(heap.shards);
    requires two_classes: size_class < other_class < LW_CLASS_COUNT;
    assigns \nothing;
    ensures never_shared: \result == 0; */
bool theorem_cursors_apart(lw_heap_view heap, uint32_t size_class, uint32_t shard,
                           uint32_t other_class, uint32_t other_shard) {
    return lw_cursor_at(heap, size_class, shard) == lw_cursor_at(heap, other_class, other_shard);
}

/* Returns the granules from one cell to the other. */
/*@ requires is_granted(heap, left) && is_granted(heap, right);
    requires different_ranks(left, right) || different_regions(left, right);
    assigns \nothing;
    ensures no_overlap:
        \result >= class_granules(left.size_class) ||
        -\result >= class_granules(right.size_class); */
int64_t theorem_cells_apart(lw_heap_view heap, cell_request left, cell_request right) {
    uint32_t left_cell =
        lw_grant_cell(heap, left.size_class, lw_cursor_grant(left.seen, left.wanted), left.rank);
    uint32_t right_cell = lw_grant_cell(heap, right.size_class,
                                        lw_cursor_grant(right.seen, right.wanted), right.rank);
    /*@ assert different_ranks(left, right) ==> left_cell != right_cell; */
    return (int64_t)right_cell - left_cell;
}

/* Where the accessors find the parts of an object. `slot` is null past the last slot. */
typedef struct object_parts {
    uint32_t *header;
    lw_ref *slot;
    uint32_t *payload;
} object_parts;

/*@ requires valid_arena(heap) && lies_within(granule, shape, 0, heap_granules(heap));
    assigns \nothing;
    ensures header_first: \result.header == heap.arena + LW_GRANULE_WORDS * granule;
    ensures slots_between: slot < shape.slots ==>
        \result.slot == \result.header + (LW_HEADER_WORDS + slot) && \result.slot < \result.payload;
    ensures payload_last: \result.header + LW_HEADER_WORDS <= \result.payload &&
        4 * (\result.payload - \result.header) + shape.bytes == shape_bytes(shape);
    ensures in_bounds: \valid(\result.header + (0 .. (shape_bytes(shape) - 1) / 4)); */
object_parts theorem_parts_apart(lw_heap_view heap, uint32_t granule, lw_shape shape,
                                 uint32_t slot) {
    uint32_t *header = lw_object_words(heap, granule);
    object_parts parts = {header, 0, header + lw_payload_word(shape.slots)};
    if (slot < shape.slots) {
        parts.slot = lw_object_slot(heap, granule, slot);
    }
    return parts;
}

/* A warp formats the whole cell, and a lone lane a part of it. */
/*@ requires valid_arena(heap) && is_small(shape) && region < heap.regions;
    requires its_class: is_class_of(size_class, shape);
    requires is_cell: cell_of_region(class_granules(size_class), region, cell);
    assigns GRANULES(heap, cell, class_granules(size_class));
    ensures class_found: \result == size_class;
    ensures within_cell: lies_within(cell, shape, cell, class_granules(size_class));
    ensures within_heap: lies_within(cell, shape, 0, heap_granules(heap)); */
uint32_t theorem_small_object(lw_heap_view heap, lw_shape shape, uint32_t size_class,
                              uint32_t region, uint32_t cell) {
    uint32_t found = lw_size_class((uint32_t)lw_shape_granules(shape));
    /*@ assert found == size_class; */
    uint32_t granules = lw_class_granules(found);
    /*@ loop invariant index <= granules;
        loop assigns index, GRANULES(heap, cell, granules);
        loop variant granules - index; */
    for (uint32_t index = 0; index < granules; index++) {
        lw_object_format(heap, cell, index, shape.tag, lw_small_sizes(shape));
    }
    return found;
}

/* A theorem of its own, to keep the sizes of shapes out of the loop's goals. */
/*@ requires in_arena(heap, granule + granules - 1) && labels_apart(heap);
    assigns GRANULES(heap, granule, granules),
        heap.region_use[granule / 1024 .. (granule + granules - 1) / 1024];
    ensures labelled: labels_large(heap, granule, granules); */
void theorem_large_formatted(lw_heap_view heap, uint32_t granule, uint32_t granules, uint32_t tag) {
    /*@ loop invariant index <= granules;
        loop invariant labelled: labels_large(heap, granule, index);
        loop assigns index, GRANULES(heap, granule, granules),
            heap.region_use[granule / 1024 .. (granule + granules - 1) / 1024];
        loop variant granules - index; */
    for (uint32_t index = 0; index < granules; index++) {
        lw_large_format(heap, granule, index, tag);
    }
}

/*@ requires valid_arena(heap) && labels_apart(heap);
    requires in_heap: first + large_regions(shape) <= heap.regions;
    assigns GRANULES(heap, LW_REGION_GRANULES * first, LW_REGION_GRANULES * large_regions(shape)),
        heap.region_use[first .. first + large_regions(shape) - 1];
    ensures regions_found: \result == large_regions(shape);
    ensures within_regions: lies_within(LW_REGION_GRANULES * first + 1, shape,
                                        LW_REGION_GRANULES * first, LW_REGION_GRANULES * \result);
    ensures large_objects_whole: \forall integer region; first < region < first + \result ==>
        heap.region_use[region] == LW_USE_LARGE + first; */
uint64_t theorem_large_object(lw_heap_view heap, lw_shape shape, uint32_t first) {
    uint64_t granules = lw_shape_granules(shape);
    uint64_t regions = lw_large_regions(granules);
    /*@ assert regions == large_regions(shape); */
    uint32_t granule = first * LW_REGION_GRANULES + 1;
    /*@ assert granule == LW_REGION_GRANULES * first + 1; */
    lw_object_format_large(heap, granule, shape);
    theorem_large_formatted(heap, granule, (uint32_t)granules, shape.tag);
    return regions;
}

#endif
