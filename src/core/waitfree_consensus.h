/* Long-lived consensus on values of several words. The registers choose a buffer, and the value
   travels in it. */
#ifndef LW_CORE_WAITFREE_CONSENSUS_H
#define LW_CORE_WAITFREE_CONSENSUS_H

#include <lanewise/core/waitfree_ledger.h>

/* Returns the latest round that it found decided. If that is `round`, `decision` has its value. */
/*@ requires sound_process(self) && self.number < self.deciders;
    requires \valid_read(proposal + (0 .. self.state_words - 1));
    requires \valid(decision + (0 .. self.state_words - 1));
    assigns steps, decision[0 .. self.state_words - 1];
    ensures steps_bounded: steps <= \old(steps) + propose_steps(self); */
LW_CORE uint64_t lw_propose(lw_process self, uint64_t round, const uint32_t *proposal,
                            uint32_t *decision) {
    uint64_t latest = lw_latest(self);
    if (lw_round_of(latest) + 1 == round) {
        uint32_t buffer = lw_spare_buffer(self, latest);
        lw_store_state(self, lw_record_in(self, buffer), proposal);
        latest = lw_decide(self, latest, buffer);
    }
    if (lw_round_of(latest) == round) {
        lw_load_state(self, lw_record_in(self, lw_buffer_of(self, latest)), decision);
        latest = lw_latest(self);
    }
    return lw_round_of(latest);
}

#endif
