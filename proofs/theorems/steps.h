/* The objects' costs, as plain functions of the number of processes. */
#ifndef LW_PROOFS_THEOREMS_STEPS_H
#define LW_PROOFS_THEOREMS_STEPS_H

#include "../theory/waitfree.h"

/*@ requires sound_process(self) && self.number < self.deciders;
    requires self.patience <= LW_PATIENCE(self.processes);
    requires \valid(words + (0 .. LW_MAX_ARGUMENT_WORDS - 1));
    assigns steps, words[0 .. LW_MAX_RESULT_WORDS - 1];
    ensures steps_bounded: steps - \old(steps) <= 12 * self.processes + 174; */
void theorem_rmw_linear(lw_process self, lw_rmw_function *function, uint32_t *words) {
    /*@ assert LW_ROWS_OF(self.processes) * row_steps(self) <= LW_ROWS_OF(self.processes) * 28; */
    lw_rmw_as_decider(self, function, words, words);
}

/*@ requires sound_process(self) && self.number < self.deciders;
    requires \valid(words + (0 .. LW_MAX_STATE_WORDS - 1));
    assigns steps, words[0 .. LW_MAX_STATE_WORDS - 1];
    ensures steps_bounded: steps - \old(steps) <= 4 * self.processes + 17; */
void theorem_consensus_linear(lw_process self, uint64_t round, uint32_t *words) {
    (void)lw_propose(self, round, words, words);
}

/* `in_bounds` holds for tables of just these sizes. */
/*@ requires sound_shape(self);
    assigns \nothing;
    ensures space_bounded: LW_BUFFERS(self.deciders) * record_words(self) <=
        LW_BUFFERS(self.deciders) * (9 * self.processes + 64);
    ensures space_bounded: announcement_words(self) <= 9 * self.processes;
    ensures space_bounded: LW_REGISTER_WORDS(self.deciders) <= 48 * self.deciders + 304; */
void theorem_space_quadratic(lw_process self) {
    /*@ assert self.result_words * self.processes <= 8 * self.processes; */
    (void)self;
}

#endif
