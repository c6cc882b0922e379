/* The read-modify-write object for more processes than one consensus can take.

   The first 2M - 2 are its deciders, and stay wait-free. The others are clients: they announce,
   and wait for the deciders' rounds. A client returns as long as one decider keeps applying
   operations or calling lw_serve. A decider that does neither counts as crashed, so the object
   outlasts 2M - 3 crashes. Clients may be idle, or crash, in any number. */
#ifndef LW_CORE_WAITFREE_RESILIENT_H
#define LW_CORE_WAITFREE_RESILIENT_H

#include <lanewise/core/waitfree_rmw.h>

/*@ requires sound_process(self);
    terminates \false;
    assigns steps; */
LW_CORE uint64_t lw_await_round(lw_process self, uint64_t latest) {
    /*@ loop assigns steps; */
    while (lw_scan_ledger(self) == latest) {
        lw_warp_await();
    }
    return lw_latest(self);
}

/*@ requires sound_process(self);
    requires \valid_read(argument + (0 .. self.argument_words - 1));
    requires \valid(result + (0 .. self.result_words - 1));
    terminates \false;
    assigns steps, result[0 .. self.result_words - 1]; */
LW_CORE void lw_rmw_as_client(lw_process self, const uint32_t *argument, uint32_t *result) {
    uint32_t toggle = lw_announce(self, argument);
    uint64_t latest = lw_latest(self);
    /*@ loop assigns seen, latest, steps;
        loop variant LW_RMW_PASSES - seen; */
    for (uint32_t seen = 0; seen < LW_RMW_PASSES && !lw_is_applied(self, latest, toggle); seen++) {
        latest = lw_await_round(self, latest);
    }
    lw_load_result(self, latest, result);
}

/* Ends a round if some operation seems to be pending, and returns whether one did. */
/*@ requires sound_process(self) && self.number < self.deciders;
    assigns steps;
    ensures steps_bounded: steps <= \old(steps) + serve_steps(self); */
LW_CORE bool lw_serve(lw_process self, lw_rmw_function *function) {
    uint64_t latest = lw_latest(self);
    const uint32_t *record = lw_record_in(self, lw_buffer_of(self, latest));
    /*@ loop invariant index <= LW_ROWS_OF(self.processes);
        loop invariant steps <= \at(steps, Pre) + 1 + 2 * index;
        loop assigns index, steps;
        loop variant LW_ROWS_OF(self.processes) - index; */
    for (uint32_t index = 0; index < LW_ROWS_OF(self.processes); index++) {
        uint32_t toggles = lw_announced_toggles(self, index * LW_LANES);
        if (toggles != lw_applied_toggles(self, record, index * LW_LANES)) {
            (void)lw_advance(self, function, latest);
            return true;
        }
    }
    return false;
}

#endif
