/* What Frama-C reads: the shipped headers, after the theories that their contracts speak of. */
#include "theory/layout.h"
#include "theory/survivors.h"
#include "theory/window.h"

#include <lanewise/core/claim.h>
#include <lanewise/core/object.h>
#include <lanewise/core/sweep.h>

/* Theorems: nothing runs these. They show that each contract gives what the next one needs. */

/*@ requires sweeping(collector) && region < collector.heap.regions;
    requires \valid(collector.heap.region_use + region);
    requires is_class_use(collector.heap.region_use[region]);
    requires \separated(collector.heap.region_use + region,
                        collector.heap.vacant + (32 * region .. 32 * region + 31));
    assigns REGION_WORDS(collector.heap.vacant, region), collector.heap.region_use[region];
    ensures frees_exactly: collector.heap.region_use[region] == LW_USE_FREE <==>
        !\old(has_survivor(collector.marks, region, collector.heap.region_use[region])); */
void theorem_region_swept(lw_collector collector, uint32_t region) {
    uint32_t use = collector.heap.region_use[region];
    uint32_t survivors = lw_sweep_words(collector, region, use);
    /*@ assert has_survivor(collector.marks, region, use) <==>
               has_survivor{Pre}(collector.marks, region, use); */
    lw_sweep_region(collector, region, use, survivors);
}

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
