/* The survey and the reset of the cursors stay within their tables, in any order. */
#ifndef LW_PROOFS_THEOREMS_SURVEY_H
#define LW_PROOFS_THEOREMS_SURVEY_H

// clang-format off
#define CURSORS(heap) heap.cursors[0 .. LW_CLASS_COUNT * heap.shards - 1]
// clang-format on

/* A lane may add what it has gathered to the tally after any item. */
/*@ requires collector_tables(collector) && phase.tally < LW_TALLIES;
    assigns collector.control->tallies[phase.tally].usage; */
void theorem_survey(lw_collector collector, lw_phase phase) {
    uint32_t items = lw_cursor_count(collector.heap);
    uint64_t order = any_order(items);
    uint64_t usage = 0;
    /*@ loop invariant turn <= items;
        loop assigns turn, usage, collector.control->tallies[phase.tally].usage;
        loop variant items - turn; */
    for (uint32_t turn = 0; turn < items; turn++) {
        usage += lw_cursor_correction(collector.heap, (uint32_t)item_at(order, items, turn));
        if (any_choice()) {
            lw_tally_usage(collector, phase, usage);
            usage = 0;
        }
    }
    lw_tally_usage(collector, phase, usage);
}

/*@ requires collector_tables(collector);
    assigns CURSORS(collector.heap);
    ensures all_empty: \forall integer item; 0 <= item < LW_CLASS_COUNT * collector.heap.shards ==>
        collector.heap.cursors[item] == 0; */
void theorem_cursors_reset(lw_collector collector) {
    uint32_t items = lw_cursor_count(collector.heap);
    uint64_t order = any_order(items);
    /*@ loop invariant turn <= items;
        loop invariant \forall integer item; 0 <= item < items ==>
            turn_of(order, items, item) < turn ==> collector.heap.cursors[item] == 0;
        loop assigns turn, CURSORS(collector.heap);
        loop variant items - turn; */
    for (uint32_t turn = 0; turn < items; turn++) {
        lw_cursor_reset(collector.heap, (uint32_t)item_at(order, items, turn));
    }
}

#endif
