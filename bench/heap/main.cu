/* The heap's benchmark; docs/performance.md gives the method. Run it from the repository's root. */
#include "heap/bench.h"

static constexpr uint32_t FULL_SIZE = 1 << 24;
/* At full size the large allocations, and device malloc's heap for them, need this much. */
static constexpr size_t FULL_SIZE_BYTES = (size_t)14 << 30;

heap_pointer heap_for(uint64_t object_bytes, uint32_t techniques_off) {
    lw_heap_options options = {};
    options.bytes = object_bytes + object_bytes / 2;
    options.device = LW_DEVICE_GPU;
    options.techniques_off = techniques_off;
    lw_heap *heap = nullptr;
    REQUIRE_OK(lw_heap_create(&options, &heap, &error));
    return {heap, lw_heap_destroy};
}

uint64_t cell_bytes(lw_shape shape) {
    uint64_t granules = lw_shape_granules(shape);
    return granules > LW_SMALL_GRANULES
               ? lw_large_regions(granules) * LW_REGION_BYTES
               : lw_class_granules(lw_size_class((uint32_t)granules)) * LW_GRANULE_BYTES;
}

lw_heap_stats stats_of(lw_heap *heap) {
    lw_heap_stats stats;
    REQUIRE_OK(lw_heap_get_stats(heap, &stats, nullptr, &error));
    return stats;
}

static uint32_t size_for_this_card() {
    size_t free_bytes = 0;
    size_t total_bytes = 0;
    require(cudaMemGetInfo(&free_bytes, &total_bytes));
    uint32_t size = FULL_SIZE;
    for (size_t needed = FULL_SIZE_BYTES; needed > free_bytes; needed /= 2) {
        size /= 2;
    }
    return size;
}

static void compare_with_targets(results &report, uint32_t size) {
    auto ratio = [&](const char *name, const char *slower, const char *faster) {
        return report.median_ms(name, slower) / report.median_ms(name, faster);
    };
    for (auto [name, limit] : {std::pair{"tree", 3}, {"array", 3}, {"random", 5}}) {
        report.at_most(name, "times_floor", ratio(name, "lanewise", "floor"), limit);
    }
    for (const char *name : {"tree", "random"}) {
        report.at_least(name, "times_faster_than_boehm", ratio(name, "boehm", "lanewise"), 80);
    }
    for (auto [name, rate] :
         {std::pair{"alloc16", 30}, {"alloc_mixed", 10}, {"alloc_reused", 15}}) {
        double measured = size / report.median_ms(name, "lanewise") / 1e6;
        report.at_least(name, "billions_per_second", measured, rate);
    }
}

int main(int argc, char **argv) {
    results report("heap", argc, argv);
    uint32_t size = size_for_this_card();
    for (const char *name : {"tree", "random", "array", "lists", "list", "javac", "dom"}) {
        if (report.wants(name)) {
            bench_collection(report, heap_case(name, size));
        }
    }
    bench_allocation(report, size);
    compare_with_targets(report, size);
    report.write();
    return 0;
}
