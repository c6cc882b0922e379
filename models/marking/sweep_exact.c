/* After a collection, the allocator's tables offer all memory but the reachable objects'. */
#include "marking/marking.h"

#define REQUIRE(...) model_require("sweep_exact", __VA_ARGS__)

/* What the plan says of a region. */
typedef struct expectation {
    uint32_t use;
    uint32_t survivors; /* that start in it */
} expectation;

static expectation expect(uint32_t region) {
    expectation expected = {LW_USE_FREE, 0};
    for (uint32_t object = 0; object < world.plan.object_count; object++) {
        uint32_t granules = (uint32_t)lw_shape_granules(planned_shape(object));
        uint32_t first = world.granules[object] / LW_REGION_GRANULES;
        uint32_t last = (world.granules[object] + granules - 1) / LW_REGION_GRANULES;
        if (world.reachable[object] && first <= region && region <= last) {
            expected.use = granules > LW_SMALL_GRANULES ? LW_USE_LARGE + first
                                                        : LW_USE_CLASS + lw_size_class(granules);
            expected.survivors += region == first;
        }
    }
    return expected;
}

static uint32_t runs_holding(lw_heap_view heap, uint32_t region) {
    uint32_t count = 0;
    for (uint32_t run = 0; run < heap.pool->run_count; run++) {
        count += region - heap.runs[run].first_region < lw_run_length(heap, run);
    }
    return count;
}

static uint32_t vacancies_offered(lw_heap_view heap, uint32_t region) {
    uint32_t count = 0;
    for (uint32_t size_class = 0; size_class < LW_CLASS_COUNT; size_class++) {
        for (uint32_t place = 0; place < heap.pool->offer_count[size_class]; place++) {
            uint32_t offer = heap.offers[size_class * heap.regions + place];
            count += lw_offer_region(offer) == region ? lw_offer_vacancies(offer) : 0;
        }
    }
    return count;
}

static void check_vacant_bits(lw_heap_view heap, uint32_t region, uint32_t stride) {
    uint32_t starts[LW_REGION_BITMAP_WORDS] = {0};
    for (uint32_t cell = 0; cell + stride <= LW_REGION_GRANULES; cell += stride) {
        starts[cell / 32] |= 1U << cell % 32;
    }
    for (uint32_t word = 0; word < LW_REGION_BITMAP_WORDS; word++) {
        uint32_t index = region * LW_REGION_BITMAP_WORDS + word;
        uint32_t expected = starts[word] & ~world.reachable_bits[index];
        REQUIRE(heap.vacant[index] == expected, "vacant[%u] is %#x, not %#x", index,
                heap.vacant[index], expected);
    }
}

/* Returns the usage of its survivors. */
static uint64_t check_region(lw_heap_view heap, uint32_t region) {
    expectation expected = expect(region);
    uint32_t granules = expected.use == LW_USE_FREE ? 0 : LW_REGION_GRANULES;
    uint32_t vacancies = 0;
    if (lw_use_is_class(expected.use)) {
        uint32_t stride = lw_class_granules(expected.use - LW_USE_CLASS);
        granules = expected.survivors * stride;
        vacancies = LW_REGION_GRANULES / stride - expected.survivors;
        check_vacant_bits(heap, region, stride);
    }
    REQUIRE(heap.region_use[region] == expected.use, "region %u has use %u, not %u", region,
            heap.region_use[region], expected.use);
    REQUIRE(runs_holding(heap, region) == (expected.use == LW_USE_FREE),
            "region %u has use %u, and is in %u free runs", region, expected.use,
            runs_holding(heap, region));
    REQUIRE(vacancies_offered(heap, region) == vacancies, "region %u offers %u cells, not %u",
            region, vacancies_offered(heap, region), vacancies);
    return lw_usage(expected.survivors, granules);
}

void check_sweep_exact(void) {
    lw_collector collector = world.collector;
    uint64_t usage = 0;
    for (uint32_t region = 0; region < collector.heap.regions; region++) {
        usage += check_region(collector.heap, region);
    }
    REQUIRE(collector.heap.pool->usage == usage, "the pool's usage is not the survivors'");
    uint32_t left_over = 0;
    for (uint32_t word = 0; word < lw_bitmap_words(collector); word++) {
        left_over |= collector.marks[word] | collector.deferred[word];
    }
    REQUIRE(left_over == 0, "marks or deferred bits are left for the next collection");
}
