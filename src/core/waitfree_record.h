/* The buffers that hold records. Only its decider writes a buffer, and not while it holds the
   latest record. So what a process has copied is whole if the ledger has not moved since. */
#ifndef LW_CORE_WAITFREE_RECORD_H
#define LW_CORE_WAITFREE_RECORD_H

#include <lanewise/core/waitfree_process.h>

/* How many of `total` items the row of lanes that starts at `first` takes. */
/*@ requires first < total;
    assigns \nothing;
    ensures \result == \min(total - first, LW_LANES); */
LW_CORE uint32_t lw_row_length(uint32_t total, uint32_t first) {
    return total - first < LW_LANES ? total - first : LW_LANES;
}

/*@ assigns \nothing; */
LW_CORE uint64_t lw_round_of(uint64_t decision) {
    return decision / LW_DECISION_UNIT;
}

/* Clamped, so that a card that tears assignments cannot send a process outside the object. */
/*@ requires sound_shape(self);
    assigns \nothing;
    ensures in_bounds: \result < LW_BUFFERS(self.deciders); */
LW_CORE uint32_t lw_buffer_of(lw_process self, uint64_t decision) {
    uint32_t buffer = (uint32_t)(decision % LW_DECISION_UNIT);
    return buffer < LW_BUFFERS(self.deciders) ? buffer : 0;
}

/*@ requires sound_process(self) && buffer < LW_BUFFERS(self.deciders);
    assigns \result \from self, buffer;
    ensures in_bounds: whole_record(self, \result); */
LW_CORE uint32_t *lw_record_in(lw_process self, uint32_t buffer) {
    uint32_t start = buffer * LW_RECORD_WORDS(self.processes, self.state_words, self.result_words);
    /*@ assert start + record_words(self) <= LW_BUFFERS(self.deciders) * record_words(self); */
    return self.records + start;
}

/*@ requires sound_shape(self) && self.number < self.deciders;
    assigns \nothing;
    ensures in_bounds: \result < LW_BUFFERS(self.deciders);
    ensures own_buffer: \result / 2 == self.number; */
LW_CORE uint32_t lw_spare_buffer(lw_process self, uint64_t latest) {
    uint32_t first = 2 * self.number;
    return lw_buffer_of(self, latest) == first ? first + 1 : first;
}

/* The word of a record with the toggle of `process`, and those of its row. */
/*@ requires sound_shape(self) && process < self.processes;
    assigns \nothing;
    ensures in_bounds: \result < record_words(self); */
LW_CORE uint32_t lw_applied_place(lw_process self, uint32_t process) {
    return self.state_words + process / LW_LANES;
}

/*@ requires sound_shape(self) && word < self.result_words && process < self.processes;
    assigns \nothing;
    ensures in_bounds: \result + (self.processes - process) <= record_words(self); */
LW_CORE uint32_t lw_result_place(lw_process self, uint32_t word, uint32_t process) {
    /*@ assert (word + 1) * self.processes <= self.result_words * self.processes; */
    return self.state_words + LW_ROWS_OF(self.processes) + word * self.processes + process;
}

/*@ requires sound_process(self) && whole_record(self, record);
    requires \valid(state + (0 .. self.state_words - 1));
    assigns steps, state[0 .. self.state_words - 1];
    ensures steps_bounded: \old(steps) <= steps <= \old(steps) + state_steps(self); */
LW_CORE void lw_load_state(lw_process self, const uint32_t *record, uint32_t *state) {
    lw_lanes row = {{0}};
    /*@ loop invariant word <= self.state_words && steps == \at(steps, Pre) + LW_ROWS_OF(word);
        loop assigns word, row, steps, state[0 .. self.state_words - 1];
        loop variant self.state_words - word; */
    LW_UNROLL
    for (uint32_t word = 0; word < self.state_words; word++) {
        if (word % LW_LANES == 0) {
            uint32_t count = lw_row_length(self.state_words, word);
            row = lw_warp_load_row(self.scope, record + word, count);
        }
        state[word] = lw_lanes_get(row, word % LW_LANES);
    }
}

/*@ requires sound_process(self) && whole_record(self, record);
    requires \valid_read(state + (0 .. self.state_words - 1));
    assigns steps;
    ensures steps_bounded: \old(steps) <= steps <= \old(steps) + state_steps(self); */
LW_CORE void lw_store_state(lw_process self, uint32_t *record, const uint32_t *state) {
    lw_lanes row = {{0}};
    /*@ loop invariant word <= self.state_words && \at(steps, Pre) <= steps;
        loop invariant steps <= \at(steps, Pre) +
            (word < self.state_words ? word / LW_LANES : LW_ROWS_OF(word));
        loop assigns word, row, steps;
        loop variant self.state_words - word; */
    LW_UNROLL
    for (uint32_t word = 0; word < self.state_words; word++) {
        uint32_t lane = word % LW_LANES;
        row = lw_lanes_set(row, lane, state[word]);
        if (lane + 1 == LW_LANES || word + 1 == self.state_words) {
            lw_warp_store_row(self.scope, record + (word - lane), row, lane + 1);
        }
    }
}

#endif
