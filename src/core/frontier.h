/* Where claimed objects wait for the next round: in the queue, in the list of large arrays or,
   when those are full, in the deferred bitmap, which has room for everything. */
#ifndef LW_CORE_FRONTIER_H
#define LW_CORE_FRONTIER_H

#include <lanewise/core/claim.h>

/* A chunk of a large array gives each lane of a warp one window. */
#define LW_CHUNK_WINDOWS 32U
#define LW_CHUNK_SLOTS (LW_CHUNK_WINDOWS * LW_WINDOW)
#define LW_ONE_ARRAY ((uint64_t)0x100000000U)

/* A tally over its room tells the next phase to look for what was deferred. */
LW_CORE void lw_defer(lw_collector collector, lw_ref ref) {
    LW_REQUIRE(lw_points_into(collector.heap, ref));
    uint32_t granule = lw_ref_granule(ref);
    lw_fetch_or_relaxed_device(&collector.deferred[granule / 32], lw_bit_mask(granule));
}

/* The objects deferred in bitmap word `word`, which this lane must now scan. */
LW_CORE uint32_t lw_take_deferred(lw_collector collector, uint32_t word) {
    LW_REQUIRE(word < lw_bitmap_words(collector));
    if (lw_load_relaxed_device(&collector.deferred[word]) == 0) {
        return 0;
    }
    return lw_exchange_relaxed_device(&collector.deferred[word], 0);
}

/* Rounds fill the queue from alternate ends, so one may use all that the last left. */
LW_CORE lw_ref *lw_queue_entry(lw_collector collector, uint32_t side, uint32_t index) {
    LW_REQUIRE(side < 2);
    LW_REQUIRE(index < collector.queue_capacity);
    return &collector.queue[side == 0 ? index : collector.queue_capacity - 1 - index];
}

LW_CORE uint32_t lw_queue_room(lw_collector collector, lw_phase phase) {
    return collector.queue_capacity - phase.frontier;
}

/* Returns the first of `total` places, each of which lw_frontier_place must get. */
LW_CORE uint32_t lw_frontier_reserve(lw_collector collector, lw_phase phase, uint32_t total) {
    return lw_fetch_add_relaxed_device(&collector.control->tallies[phase.tally].found, total);
}

LW_CORE void lw_frontier_place(lw_collector collector, lw_phase phase, uint32_t place, lw_ref ref) {
    LW_REQUIRE(lw_points_into(collector.heap, ref));
    if (place < lw_queue_room(collector, phase)) {
        *lw_queue_entry(collector, phase.side, place) = ref;
    } else {
        lw_defer(collector, ref);
    }
}

LW_CORE lw_ref lw_frontier_item(lw_collector collector, lw_phase phase, uint32_t item) {
    LW_REQUIRE(item < phase.frontier);
    return *lw_queue_entry(collector, 1 - phase.side, item);
}

LW_CORE lw_array_entry *lw_array_list(lw_collector collector, uint32_t side) {
    return collector.arrays + (uint64_t)side * collector.array_capacity;
}

/* One addition numbers both the array and its chunks, so the list is sorted by chunk. */
LW_CORE void lw_array_set_aside(lw_collector collector, lw_phase phase, lw_ref array,
                                uint32_t slots) {
    uint32_t chunks = (slots - 1) / LW_CHUNK_SLOTS + 1;
    uint64_t before = lw_fetch_add64_relaxed_device(&collector.control->tallies[phase.tally].arrays,
                                                    LW_ONE_ARRAY + chunks);
    if (before / LW_ONE_ARRAY < collector.array_capacity) {
        lw_array_entry entry = {array, (uint32_t)(before % LW_ONE_ARRAY)};
        lw_array_list(collector, phase.side)[before / LW_ONE_ARRAY] = entry;
    } else {
        lw_defer(collector, array);
    }
}

/* The entry that holds `chunk`. Chunks of deferred arrays fall past the end of the last entry. */
LW_CORE lw_array_entry lw_array_of_chunk(lw_collector collector, lw_phase phase, uint32_t chunk) {
    LW_REQUIRE(phase.arrays > 0);
    LW_REQUIRE(chunk < phase.chunks);
    const lw_array_entry *list = lw_array_list(collector, 1 - phase.side);
    uint32_t low = 0;
    uint32_t high = lw_min(phase.arrays, chunk + 1); /* every array has a chunk */
    uint32_t spare = phase.chunks - phase.arrays;
    if (chunk > spare) {
        low = lw_min(chunk - spare, high - 1);
    }
    while (high - low > 1) {
        uint32_t middle = low + (high - low) / 2;
        if (list[middle].chunks_before <= chunk) {
            low = middle;
        } else {
            high = middle;
        }
    }
    return list[low];
}

#endif
