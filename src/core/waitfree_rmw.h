/* The wait-free read-modify-write object.

   A process announces its operation, and finds the latest round. Proposals for the next may be
   older than the announcement, but those for the one after are not. So once two more rounds are
   decided, by whomever, the operation has been applied. */
#ifndef LW_CORE_WAITFREE_RMW_H
#define LW_CORE_WAITFREE_RMW_H

#include <lanewise/core/waitfree_help.h>

#define LW_RMW_PASSES 2U

/* Whether the record of `latest` is sure to have applied the operation with this toggle. */
/*@ requires sound_process(self);
    assigns steps;
    ensures steps_bounded: \old(steps) <= steps <= \old(steps) + 2; */
LW_CORE bool lw_is_applied(lw_process self, uint64_t latest, uint32_t toggle) {
    const uint32_t *record = lw_record_in(self, lw_buffer_of(self, latest));
    uint32_t toggles = lw_applied_toggles(self, record, self.number);
    return (toggles >> self.number % LW_LANES) % 2 == toggle && lw_latest(self) == latest;
}

/* This needs no validation. If the buffer is reused, it is for a later record, and those repeat
   the result until this process announces again. */
/*@ requires sound_process(self) && \valid(result + (0 .. self.result_words - 1));
    assigns steps, result[0 .. self.result_words - 1];
    ensures steps == \old(steps) + self.result_words; */
LW_CORE void lw_load_result(lw_process self, uint64_t latest, uint32_t *result) {
    const uint32_t *record = lw_record_in(self, lw_buffer_of(self, latest));
    /*@ loop invariant word <= self.result_words && steps == \at(steps, Pre) + word;
        loop assigns word, steps, result[0 .. self.result_words - 1];
        loop variant self.result_words - word; */
    LW_UNROLL
    for (uint32_t word = 0; word < self.result_words; word++) {
        result[word] = lw_warp_load(self.scope, record + lw_result_place(self, word, self.number));
    }
}

/* Only one proposal wins, so a process gives whoever has begun on the round some time to end it.
   Returns whether that happened. Nothing but speed depends on the claim. */
/*@ requires sound_process(self);
    assigns steps;
    ensures steps_bounded: \old(steps) <= steps <= \old(steps) + 2 + self.patience; */
LW_CORE bool lw_stand_back(lw_process self, uint64_t latest) {
    uint32_t round = (uint32_t)lw_round_of(latest) + 1;
    if (self.patience == 0) {
        return false;
    }
    if (lw_warp_load(self.scope, self.claim) - round > (uint32_t)INT32_MAX) {
        lw_warp_store(self.scope, self.claim, round);
        return false;
    }
    /*@ loop invariant poll <= self.patience;
        loop invariant \at(steps, Pre) <= steps <= \at(steps, Pre) + 1 + poll;
        loop assigns poll, steps;
        loop variant self.patience - poll; */
    LW_KEEP_LOOP
    for (uint32_t poll = 0; poll < self.patience; poll++) {
        lw_warp_nap();
        if (lw_scan_ledger(self) != latest) {
            return true;
        }
    }
    return false;
}

/* Returns the decision of a round after `latest`. */
/*@ requires sound_process(self) && self.number < self.deciders;
    assigns steps;
    ensures steps_bounded: \old(steps) <= steps <= \old(steps) + advance_steps(self); */
LW_CORE uint64_t lw_advance(lw_process self, lw_rmw_function *function, uint64_t latest) {
    return lw_stand_back(self, latest) ? lw_latest(self) : lw_help(self, function, latest);
}

/*@ requires sound_process(self) && self.number < self.deciders;
    requires \valid_read(argument + (0 .. self.argument_words - 1));
    requires \valid(result + (0 .. self.result_words - 1));
    assigns steps, result[0 .. self.result_words - 1];
    ensures steps_bounded: steps <= \old(steps) + rmw_steps(self); */
LW_CORE void lw_rmw_as_decider(lw_process self, lw_rmw_function *function, const uint32_t *argument,
                               uint32_t *result) {
    uint32_t toggle = lw_announce(self, argument);
    uint64_t latest = lw_latest(self);
    /*@ loop invariant pass <= LW_RMW_PASSES;
        loop invariant steps <= \at(steps, Pre) + self.argument_words + 3 +
            (pass > 0 ? pass_steps(self) : 0) + (pass > 1 ? pass_steps(self) : 0);
        loop assigns pass, latest, steps;
        loop variant LW_RMW_PASSES - pass; */
    LW_KEEP_LOOP
    for (uint32_t pass = 0; pass < LW_RMW_PASSES && !lw_is_applied(self, latest, toggle); pass++) {
        latest = lw_advance(self, function, latest);
    }
    lw_load_result(self, latest, result);
}

#endif
