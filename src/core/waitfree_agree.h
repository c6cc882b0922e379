/* Consensus among up to 2M - 2 processes from assignments to M registers, without atomics.

   In each phase a process assigns its own register and all its pair registers at once. Pair
   registers then tell which of two rivals came first. Phase 0 gives each group the proposal of its
   first member. Phase 1 finds a process that came before the whole of the other group, which only
   one group can hold. No read needs to be indivisible. */
#ifndef LW_CORE_WAITFREE_AGREE_H
#define LW_CORE_WAITFREE_AGREE_H

#include <lanewise/core/waitfree_registers.h>

/* In place of a proposal: a later round has begun, so the ledger has this one's decision. */
#define LW_ROUND_PASSED LW_TAG_UNIT

/* A rival that came before a candidate, and its proposal. Without one, `index` is the group's
   size. */
typedef struct lw_challenger {
    uint32_t index;
    uint32_t proposal;
} lw_challenger;

/*@ requires coalesced_decider(self) && contest_of(self, contest) && sound_seat(contest, seat);
    assigns steps;
    ensures steps == \old(steps) + 1; */
LW_CORE void lw_publish(lw_process self, lw_contest contest, lw_seat seat, uint32_t proposal) {
    lw_lanes places = lw_assigned_places(contest, seat);
    lw_lanes values;
    /*@ loop invariant slot <= LW_LANE_SLOTS;
        loop assigns slot, values;
        loop variant LW_LANE_SLOTS - slot; */
    for (uint32_t slot = 0; slot < LW_LANE_SLOTS; slot++) {
        bool own = lw_lane_at(slot) == lw_own_lane(contest, seat);
        values.of[slot] = contest.tag * LW_TAG_UNIT + (own ? proposal : self.number);
    }
    uint32_t width = contest.group_size + contest.phase;
    lw_warp_assign(self.scope, self.registers, places, values, width);
}

/*@ requires coalesced_decider(self) && contest_of(self, contest) && group < 2;
    assigns steps;
    ensures steps == \old(steps) + 1; */
LW_CORE lw_lanes lw_read_owns(lw_process self, lw_contest contest, uint32_t group) {
    lw_warp_fence(self.scope);
    lw_lanes places = lw_own_places(contest, group);
    return lw_warp_gather(self.scope, self.registers, places, contest.group_size);
}

/* In phase 0, the seat's own lane reads its own register. */
/*@ requires coalesced_decider(self) && contest_of(self, contest) && sound_seat(contest, seat);
    assigns steps;
    ensures steps == \old(steps) + 1; */
LW_CORE lw_lanes lw_read_pairs(lw_process self, lw_contest contest, lw_seat seat) {
    lw_warp_fence(self.scope);
    lw_lanes places = lw_assigned_places(contest, seat);
    return lw_warp_gather(self.scope, self.registers, places, contest.group_size);
}

/* The first of the candidate's rivals, from the index `from` on, that came before it. One whose
   own register is older has yet to come. */
/*@ requires coalesced_decider(self) && contest_of(self, contest);
    requires sound_seat(contest, candidate);
    assigns steps;
    ensures \result.index == contest.group_size || from <= \result.index < contest.group_size;
    ensures steps == \old(steps) + 2; */
LW_CORE lw_challenger lw_challenge(lw_process self, lw_contest contest, lw_seat candidate,
                                   uint32_t from) {
    uint32_t rivals = contest.phase == 0 ? candidate.group : 1 - candidate.group;
    uint32_t writer = candidate.group * contest.group_size + candidate.index;
    lw_lanes owns = lw_read_owns(self, contest, rivals);
    lw_lanes pairs = lw_read_pairs(self, contest, candidate);
    lw_lanes passed;
    lw_lanes earlier;
    /*@ loop invariant slot <= LW_LANE_SLOTS;
        loop invariant \forall integer lane; 0 <= lane < slot && earlier.of[lane] != 0 ==>
            from <= lane < contest.group_size;
        loop assigns slot, passed, earlier;
        loop variant LW_LANE_SLOTS - slot; */
    for (uint32_t slot = 0; slot < LW_LANE_SLOTS; slot++) {
        uint32_t lane = lw_lane_at(slot);
        uint32_t own_lane = lw_own_lane(contest, candidate);
        bool is_rival = from <= lane && lane < contest.group_size && lane != own_lane;
        bool present = is_rival && owns.of[slot] / LW_TAG_UNIT == contest.tag;
        bool own_passed = owns.of[slot] / LW_TAG_UNIT > contest.tag;
        bool pair_passed = present && pairs.of[slot] / LW_TAG_UNIT != contest.tag;
        passed.of[slot] = own_passed || pair_passed;
        earlier.of[slot] = present && pairs.of[slot] % LW_TAG_UNIT == writer;
    }
    lw_challenger challenger = {contest.group_size, 0};
    uint32_t first = lw_lanes_first(earlier);
    if (lw_lanes_ballot(passed) != 0) {
        challenger.proposal = LW_ROUND_PASSED;
    } else if (first < LW_LANES) {
        challenger.index = first;
        challenger.proposal = lw_lanes_get(owns, first) % LW_TAG_UNIT;
    }
    return challenger;
}

/* The candidate only ever moves to an earlier process, so no rival needs a second look. */
/*@ requires coalesced_decider(self) && contest_of(self, contest);
    assigns steps;
    ensures steps_bounded: \old(steps) <= steps <= \old(steps) + phase_steps(self); */
LW_CORE uint32_t lw_agree_in_phase(lw_process self, lw_contest contest, uint32_t proposal) {
    uint32_t size = contest.group_size;
    lw_seat candidate = {self.number / size, self.number % size};
    uint32_t from = 0;       /* among the candidate's rivals */
    uint32_t other_from = 0; /* in the other group */
    lw_publish(self, contest, candidate, proposal);
    /*@ loop invariant sound_seat(contest, candidate) && from <= size && other_from <= size;
        loop invariant \at(steps, Pre) <= steps <= \at(steps, Pre) + 1 + 2 * (from + other_from);
        loop assigns steps, candidate, from, other_from, proposal;
        loop variant 2 * size - from - other_from; */
    while (from < size) {
        lw_challenger challenger = lw_challenge(self, contest, candidate, from);
        if (challenger.index == size) {
            return challenger.proposal == LW_ROUND_PASSED ? LW_ROUND_PASSED : proposal;
        }
        proposal = challenger.proposal;
        candidate.index = challenger.index;
        from = challenger.index + 1;
        if (contest.phase == 1) {
            candidate.group = 1 - candidate.group;
            from = other_from;
            other_from = challenger.index + 1;
        }
    }
    return proposal;
}

/* An idle or stopped process leaves its own registers as they are, and the tags come round again.
   So they are kept apart by era, and the middle round of one era clears those of the next. */
/*@ requires coalesced_decider(self) && contest_of(self, contest);
    assigns steps;
    ensures steps == \old(steps) + 4; */
LW_CORE void lw_clear_next_era(lw_process self, lw_contest contest) {
    lw_lanes blank = {{0}};
    /*@ loop invariant row <= 4 && steps == \at(steps, Pre) + row;
        loop assigns row, steps;
        loop variant 4 - row; */
    for (uint32_t row = 0; row < 4; row++) {
        lw_contest next = {contest.group_size, row / 2, 1 - contest.era, 0};
        lw_lanes places = lw_own_places(next, row % 2);
        lw_warp_assign(self.scope, self.registers, places, blank, next.group_size);
    }
    lw_warp_fence(self.scope);
}

/* Returns the proposal that wins `round`, or LW_ROUND_PASSED. The round before must be decided.
   The call takes no step once era_rounds / 2 - 1 later rounds are (`no_long_pause`). */
/*@ requires coalesced_decider(self);
    assigns steps;
    ensures steps_bounded: \old(steps) <= steps <= \old(steps) + agree_steps(self); */
LW_CORE uint32_t lw_agree(lw_process self, uint64_t round, uint32_t proposal) {
    uint32_t wrapped = (uint32_t)(round % (2 * (uint64_t)self.era_rounds));
    uint32_t era = wrapped < self.era_rounds ? 0 : 1;
    lw_contest contest = {LW_GROUP_SIZE(self.deciders), 0, era, wrapped + 1};
    if (wrapped % self.era_rounds == self.era_rounds / 2) {
        lw_clear_next_era(self, contest);
    }
    proposal = lw_agree_in_phase(self, contest, proposal);
    contest.phase = 1;
    return proposal == LW_ROUND_PASSED ? proposal : lw_agree_in_phase(self, contest, proposal);
}

#endif
