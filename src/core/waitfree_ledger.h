/* Deciding rounds, by either consensus, and finding the latest decision. Each call that returns a
   decision has a fence on both sides, and most of the objects' order rests on those. */
#ifndef LW_CORE_WAITFREE_LEDGER_H
#define LW_CORE_WAITFREE_LEDGER_H

#include <lanewise/core/waitfree_agree.h>
#include <lanewise/core/waitfree_record.h>

/* At least the latest decision when the scan began. */
/*@ requires sound_process(self);
    assigns steps;
    ensures steps_bounded: \old(steps) <= steps <= \old(steps) + 1; */
LW_CORE uint64_t lw_scan_ledger(lw_process self) {
    uint32_t entries = self.coalesced ? self.deciders : 1;
    uint64_t latest = 0;
    /*@ loop invariant (first == 0 || first == LW_LANES) &&
            steps == \at(steps, Pre) + first / LW_LANES;
        loop assigns first, latest, steps;
        loop variant LW_LANES - first; */
    for (uint32_t first = 0; first < entries; first += LW_LANES) {
        uint32_t count = lw_row_length(entries, first);
        uint64_t found = lw_warp_load_max(self.scope, self.ledger + first, count);
        latest = found > latest ? found : latest;
    }
    return latest;
}

/*@ requires sound_process(self);
    assigns steps;
    ensures steps_bounded: \old(steps) <= steps <= \old(steps) + 1; */
LW_CORE uint64_t lw_latest(lw_process self) {
    lw_warp_fence(self.scope); /* what came before, such as a copy that this is to validate */
    uint64_t latest = lw_scan_ledger(self);
    lw_warp_fence(self.scope); /* the reading of the decided record */
    return latest;
}

/* Proposes `buffer` for the round after `latest`. Returns that round's decision or a later one. */
/*@ requires sound_process(self) && self.number < self.deciders;
    assigns steps;
    ensures steps_bounded: \old(steps) <= steps <= \old(steps) + decide_steps(self); */
LW_CORE uint64_t lw_decide(lw_process self, uint64_t latest, uint32_t buffer) {
    uint64_t round = lw_round_of(latest) + 1;
    uint64_t decision = round * LW_DECISION_UNIT + buffer;
    lw_warp_fence(self.scope); /* the writing of the proposed record */
    if (self.coalesced) {
        uint32_t winner = lw_agree(self, round, buffer);
        if (winner == LW_ROUND_PASSED) {
            return lw_latest(self);
        }
        decision = round * LW_DECISION_UNIT + winner;
        /* Losers too: the winner may have stopped. */
        lw_warp_store64(self.scope, self.ledger + self.number, decision);
    } else {
        uint64_t found = lw_warp_compare_swap64(self.scope, self.ledger, latest, decision);
        decision = found == latest ? decision : found;
    }
    lw_warp_fence(self.scope);
    return decision;
}

#endif
