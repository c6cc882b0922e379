/* Announcing operations. A process's toggle flips with each one, so an operation is pending while
   its toggle differs from the latest record's. */
#ifndef LW_CORE_WAITFREE_ANNOUNCE_H
#define LW_CORE_WAITFREE_ANNOUNCE_H

#include <lanewise/core/waitfree_record.h>

/*@ requires sound_shape(self) && word < self.argument_words && process < self.processes;
    assigns \nothing;
    ensures in_bounds: \result + (self.processes - process) <= announcement_words(self); */
LW_CORE uint32_t lw_argument_place(lw_process self, uint32_t word, uint32_t process) {
    /*@ assert (2 + word) * self.processes <= announcement_words(self); */
    return (1 + word) * self.processes + process;
}

/* Returns the operation's toggle. */
/*@ requires sound_process(self) && \valid_read(argument + (0 .. self.argument_words - 1));
    assigns steps;
    ensures steps == \old(steps) + self.argument_words + 2; */
LW_CORE uint32_t lw_announce(lw_process self, const uint32_t *argument) {
    uint32_t toggle = 1 - lw_warp_load_own(self.scope, self.announcements + self.number);
    /*@ loop invariant word <= self.argument_words && steps == \at(steps, Pre) + 1 + word;
        loop assigns word, steps;
        loop variant self.argument_words - word; */
    LW_UNROLL
    for (uint32_t word = 0; word < self.argument_words; word++) {
        uint32_t place = lw_argument_place(self, word, self.number);
        lw_warp_store(self.scope, self.announcements + place, argument[word]);
    }
    lw_warp_fence(self.scope); /* whoever sees the toggle finds the argument */
    lw_warp_store(self.scope, self.announcements + self.number, toggle);
    return toggle;
}

/* The toggles of the row of processes that starts at `first`, as bits. */
/*@ requires sound_process(self) && first < self.processes;
    assigns steps;
    ensures steps == \old(steps) + 1; */
LW_CORE uint32_t lw_announced_toggles(lw_process self, uint32_t first) {
    uint32_t count = lw_row_length(self.processes, first);
    return lw_lanes_ballot(lw_warp_load_row(self.scope, self.announcements + first, count));
}

/*@ requires sound_process(self) && whole_record(self, record) && process < self.processes;
    assigns steps;
    ensures steps == \old(steps) + 1; */
LW_CORE uint32_t lw_applied_toggles(lw_process self, const uint32_t *record, uint32_t process) {
    return lw_warp_load(self.scope, record + lw_applied_place(self, process));
}

#endif
