/* The sweep frees exactly the unmarked. */
#ifndef LW_PROOFS_THEOREMS_SWEEP_H
#define LW_PROOFS_THEOREMS_SWEEP_H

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

#endif
