/* The layout of the coalesced consensus, for groups of any size that a block allows. */
#ifndef LW_PROOFS_THEOREMS_REGISTERS_H
#define LW_PROOFS_THEOREMS_REGISTERS_H

#include "../theory/waitfree.h"

/*@ predicate has_lane(lw_contest contest, lw_seat seat, integer lane) = sound_contest(contest) &&
        sound_seat(contest, seat) && 0 <= lane < contest.group_size + contest.phase;

    predicate same_seat(lw_seat one, lw_seat other) =
        one.group == other.group && one.index == other.index;

    predicate is_rival(lw_contest contest, lw_seat seat, integer lane, lw_seat rival) =
        lane != own_lane(contest, seat) && rival.index == lane &&
        (contest.phase == 0 <==> rival.group == seat.group); */

/* This covers an assignment, and the reading of a seat's pair registers. */
/*@ requires has_lane(contest, seat, lane) && has_lane(contest, seat, other) && lane != other;
    assigns \nothing;
    ensures conflict_free: \result != 0; */
bool theorem_assignment_apart(lw_contest contest, lw_seat seat, uint32_t lane, uint32_t other) {
    return lw_assigned_place(contest, seat, lane) % LW_REGISTER_BANKS !=
           lw_assigned_place(contest, seat, other) % LW_REGISTER_BANKS;
}

/* This covers the reading and the clearing of a group's own registers. */
/*@ requires sound_contest(contest) && sound_seat(contest, seat) && sound_seat(contest, other);
    requires seat.index != other.index;
    assigns \nothing;
    ensures conflict_free: \result != 0; */
bool theorem_owns_apart(lw_contest contest, lw_seat seat, lw_seat other) {
    return lw_own_place(contest, seat) % LW_REGISTER_BANKS !=
           lw_own_place(contest, other) % LW_REGISTER_BANKS;
}

/* Two lanes of any two assignments write one register exactly if they are meant to: it is the same
   seat's own register in the same phase and era, or the same two rivals' pair register. */
/*@ requires has_lane(contest, seat, lane) && has_lane(second, other, other_lane);
    requires contest.group_size == second.group_size;
    assigns \nothing;
    ensures registers_distinct: \result != 0 <==> contest.phase == second.phase &&
        ((same_seat(seat, other) && lane == other_lane &&
          (lane != own_lane(contest, seat) || contest.era == second.era)) ||
         (is_rival(contest, seat, lane, other) && is_rival(second, other, other_lane, seat))); */
bool theorem_registers_distinct(lw_contest contest, lw_seat seat, uint32_t lane, lw_contest second,
                                lw_seat other, uint32_t other_lane) {
    return lw_assigned_place(contest, seat, lane) == lw_assigned_place(second, other, other_lane);
}

/* A store of M registers serves up to 2M - 2 deciders. */
/*@ requires contest_of(self, contest) && self.deciders <= 2 * width - 2;
    assigns \nothing;
    ensures contest.group_size + contest.phase <= width; */
void theorem_width_suffices(lw_process self, lw_contest contest, uint32_t width) {
    (void)self, (void)contest, (void)width;
}

#endif
