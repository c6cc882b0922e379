/* Allocation. A group of lanes reserves a total, and each lane takes a cell by its rank. */
#ifndef LW_CORE_ALLOCATE_H
#define LW_CORE_ALLOCATE_H

#include <lanewise/core/cursor.h>
#include <lanewise/core/object.h>

/* Classes from here up (over 256 bytes) use a quarter of the shards, since each open region is
   withheld from the other classes, and these classes are many and rarely hot. */
#define LW_FIRST_RARE_CLASS 12U

/* Ranks `first` to `first + count - 1` of an offer. A count of zero means a full heap. */
typedef struct lw_grant {
    uint32_t offer;
    uint32_t first;
    uint32_t count;
} lw_grant;

/*@ requires is_shard_count(heap.shards);
    assigns \nothing;
    ensures exact: \result == class_shards(heap, size_class);
    ensures some_of_all: is_shard_count(\result) && 0 < \result <= heap.shards; */
LW_CORE uint32_t lw_class_shards(lw_heap_view heap, uint32_t size_class) {
    return size_class < LW_FIRST_RARE_CLASS ? heap.shards : (heap.shards + 3) / 4;
}

/* Any number will do for `shard`; lanes that differ in it tend not to contend. */
/*@ requires allocator_tables(heap) && is_shard_count(heap.shards) && size_class < LW_CLASS_COUNT;
    assigns \result \from heap, size_class, shard;
    ensures in_bounds: \valid(\result);
    ensures own_class: is_cursor(heap, size_class, \result); */
LW_CORE uint64_t *lw_cursor_at(lw_heap_view heap, uint32_t size_class, uint32_t shard) {
    uint32_t row = shard & (lw_class_shards(heap, size_class) - 1);
    /*@ assert row == shard_row(shard, class_shards(heap, size_class)); */
    return heap.cursors + (uint64_t)row * LW_CLASS_COUNT + size_class;
}

/* What a request for `wanted` cells gets from a cursor that it found as `seen`. */
/*@ assigns \nothing;
    ensures next_ranks: \result.offer == cursor_offer(seen) && \result.first == cursor_asked(seen);
    ensures all_it_can: \result.count == \min(wanted, cursor_left(seen));
    ensures on_offer:
        \result.count > 0 ==> \result.first + \result.count <= offer_vacancies(\result.offer); */
LW_CORE lw_grant lw_cursor_grant(uint64_t seen, uint32_t wanted) {
    lw_grant grant = {lw_cursor_offer(seen), lw_cursor_asked(seen),
                      lw_min(wanted, lw_cursor_left(seen))};
    return grant;
}

/* For the one lane that overdrew the cursor. It keeps what the old region had left or, if that
   was nothing, the new region's first cells, so that it cannot starve. */
LW_CORE lw_grant lw_cursor_refill(lw_heap_view heap, uint32_t size_class, uint64_t *cursor,
                                  uint64_t seen, uint32_t wanted) {
    uint64_t fresh = lw_take_offer(heap, size_class);
    lw_grant grant = lw_cursor_grant(seen, wanted);
    if (grant.count == 0) {
        grant = lw_cursor_grant(fresh, wanted);
        fresh += grant.count * LW_CURSOR_RANK;
    }
    lw_store64_relaxed_device(cursor, fresh);
    return grant;
}

/* Goes on from an addition that found `seen` and too few cells. When the pool is empty it tries
   the class's other shards, so the heap is only full for a class once all of its cells are out. */
LW_CORE lw_grant lw_reserve_slowly(lw_heap_view heap, uint32_t size_class, uint32_t shard,
                                   uint32_t wanted, uint64_t seen) {
    lw_grant nothing = {LW_OFFER_DRY, 0, 0};
    uint32_t dry_shards = 0;
    for (;;) {
        uint64_t *cursor = lw_cursor_at(heap, size_class, shard + dry_shards);
        if (lw_cursor_offer(seen) == LW_OFFER_DRY) {
            uint32_t *class_dry = &heap.pool->class_dry[size_class];
            if (++dry_shards == lw_class_shards(heap, size_class)) {
                lw_store_relaxed_device(class_dry, 1);
                return nothing;
            }
            if (lw_load_relaxed_device(class_dry) != 0) {
                return nothing;
            }
            cursor = lw_cursor_at(heap, size_class, shard + dry_shards);
        } else if (lw_cursor_overdrawn(seen)) {
            /* Waiting by loads bounds the count by the lanes in flight. */
            uint32_t spent = lw_cursor_offer(seen);
            for (seen += wanted * LW_CURSOR_RANK; lw_cursor_offer(seen) == spent;) {
                seen = lw_await_change64_relaxed_device(cursor, seen);
            }
        } else if (lw_cursor_left(seen) >= wanted) {
            return lw_cursor_grant(seen, wanted);
        } else {
            lw_grant grant = lw_cursor_refill(heap, size_class, cursor, seen, wanted);
            if (grant.count > 0) {
                return grant;
            }
        }
        seen = lw_fetch_add64_relaxed_device(cursor, wanted * LW_CURSOR_RANK);
    }
}

/* Reserves up to `wanted` cells of a class; at least one, unless the heap is full. */
LW_CORE lw_grant lw_reserve(lw_heap_view heap, uint32_t size_class, uint32_t shard,
                            uint32_t wanted) {
    uint64_t seen = lw_fetch_add64_relaxed_device(lw_cursor_at(heap, size_class, shard),
                                                  wanted * LW_CURSOR_RANK);
    if (lw_cursor_left(seen) >= wanted) {
        return lw_cursor_grant(seen, wanted);
    }
    return lw_reserve_slowly(heap, size_class, shard, wanted, seen);
}

/* The cell for the lane of rank `rank`, which is below the grant's count. */
/*@ requires offers_match_regions: true_offer(heap, size_class, grant.offer);
    requires on_offer: grant.first + grant.count <= offer_vacancies(grant.offer);
    requires granted: rank < grant.count;
    assigns \nothing;
    ensures is_cell: cell_of_region(class_granules(size_class), offer_region(grant.offer), \result);
    ensures is_vacant:
        vacancy_of_rank(heap, size_class, grant.offer, grant.first + rank, \result); */
LW_CORE uint32_t lw_grant_cell(lw_heap_view heap, uint32_t size_class, lw_grant grant,
                               uint32_t rank) {
    LW_REQUIRE(rank < grant.count);
    return lw_offer_cell(heap, size_class, grant.offer, grant.first + rank);
}

LW_CORE void lw_count_full(lw_heap_view heap, uint32_t allocations) {
    lw_fetch_add64_relaxed_device(&heap.pool->failed_full, allocations);
}

/* Takes regions for an object of over LW_SMALL_GRANULES, or counts the failure.
   lw_large_format must then cover the object's granules. */
LW_CORE lw_ref lw_reserve_large(lw_heap_view heap, lw_shape shape) {
    uint64_t regions = lw_large_regions(lw_shape_granules(shape));
    if (regions > heap.regions) {
        lw_fetch_add64_relaxed_device(&heap.pool->failed_too_large, 1);
        return 0;
    }
    uint32_t count = (uint32_t)regions;
    uint32_t first = count == 1 ? lw_take_one_region(heap) : lw_take_adjacent_regions(heap, count);
    if (first == LW_NO_REGION) {
        lw_count_full(heap, 1);
        return 0;
    }
    lw_fetch_add64_relaxed_device(&heap.pool->usage, lw_usage(1, count * LW_REGION_GRANULES));
    uint32_t granule = first * LW_REGION_GRANULES + 1;
    heap.region_use[first] = LW_USE_LARGE + first;
    lw_object_format_large(heap, granule, shape);
    return lw_granule_ref(granule);
}

/* Writes granule `index` of a new large object, and labels the region that starts there. */
/*@ requires in_arena(heap, granule + index) && labels_apart(heap);
    assigns GRANULE(heap, granule + index), heap.region_use[(granule + index) / LW_REGION_GRANULES];
    ensures header: index == 0 ==>
        word_at(heap, granule, 0) == tag && word_at(heap, granule, 1) == LW_SIZES_LARGE;
    ensures zeros: \forall integer word; 0 <= word < LW_GRANULE_WORDS ==>
        index > 0 || word >= LW_HEADER_WORDS ==> word_at(heap, granule + index, word) == 0;
    ensures labels: \let region = (granule + index) / LW_REGION_GRANULES;
        heap.region_use[region] == ((granule + index) % LW_REGION_GRANULES == 0
            ? LW_USE_LARGE + granule / LW_REGION_GRANULES : \old(heap.region_use[region])); */
LW_CORE void lw_large_format(lw_heap_view heap, uint32_t granule, uint32_t index, uint32_t tag) {
    lw_object_format(heap, granule, index, tag, LW_SIZES_LARGE);
    if ((granule + index) % LW_REGION_GRANULES == 0) {
        heap.region_use[(granule + index) / LW_REGION_GRANULES] =
            LW_USE_LARGE + granule / LW_REGION_GRANULES;
    }
}

/* A whole allocation by a lane that has no warp to share it with. */
LW_CORE lw_ref lw_alloc_alone(lw_heap_view heap, uint32_t shard, lw_shape shape) {
    uint64_t granules = lw_shape_granules(shape);
    if (granules > LW_SMALL_GRANULES) {
        lw_ref large = lw_reserve_large(heap, shape);
        for (uint32_t index = 0; large != 0 && index < granules; index++) {
            lw_large_format(heap, lw_ref_granule(large), index, shape.tag);
        }
        return large;
    }
    uint32_t size_class = lw_size_class((uint32_t)granules);
    lw_grant grant = lw_reserve(heap, size_class, shard, 1);
    if (grant.count == 0) {
        lw_count_full(heap, 1);
        return 0;
    }
    uint32_t cell = lw_grant_cell(heap, size_class, grant, 0);
    for (uint32_t index = 0; index < granules; index++) {
        lw_object_format(heap, cell, index, shape.tag, lw_small_sizes(shape));
    }
    return lw_granule_ref(cell);
}

#endif
