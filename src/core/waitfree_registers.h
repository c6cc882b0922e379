/* Where the registers lie. The lanes of any one access are in different banks (`conflict_free`). */
#ifndef LW_CORE_WAITFREE_REGISTERS_H
#define LW_CORE_WAITFREE_REGISTERS_H

#include <lanewise/core/waitfree_contest.h>

/*@ requires sound_contest(contest) && sound_seat(contest, seat);
    assigns \nothing;
    ensures \result == own_place(contest, seat);
    ensures in_bounds: \result < register_words(contest.group_size); */
LW_CORE uint32_t lw_own_place(lw_contest contest, lw_seat seat) {
    uint32_t row = contest.era * 4 + contest.phase * 2 + seat.group;
    uint32_t bank = seat.index + (contest.phase == 0 ? seat.index : contest.group_size);
    return row * LW_REGISTER_BANKS + bank;
}

/* Of `seat` and its rival with the index `rival`. */
/*@ requires sound_contest(contest) && sound_seat(contest, seat) && rival < contest.group_size;
    assigns \nothing;
    ensures \result == pair_place(contest, seat, rival);
    ensures in_bounds: \result < register_words(contest.group_size); */
LW_CORE uint32_t lw_pair_place(lw_contest contest, lw_seat seat, uint32_t rival) {
    uint32_t lower = seat.index < rival ? seat.index : rival;
    uint32_t within = (seat.group == 0 ? 0 : contest.group_size) + lower;
    uint32_t across = 2 * contest.group_size + (seat.group == 0 ? seat.index : rival);
    uint32_t row = LW_OWN_ROWS + (contest.phase == 0 ? within : across);
    return row * LW_REGISTER_BANKS + seat.index + rival;
}

/* The lane that writes the own register in an assignment. Each other lane has a rival. */
/*@ assigns \nothing;
    ensures \result == own_lane(contest, seat); */
LW_CORE uint32_t lw_own_lane(lw_contest contest, lw_seat seat) {
    return contest.phase == 0 ? seat.index : contest.group_size;
}

/* The register that a lane writes in an assignment. Its bank is the seat's index plus the lane. */
/*@ requires sound_contest(contest) && sound_seat(contest, seat);
    requires lane < contest.group_size + contest.phase;
    assigns \nothing;
    ensures \result == assigned_place(contest, seat, lane);
    ensures in_bounds: \result < register_words(contest.group_size); */
LW_CORE uint32_t lw_assigned_place(lw_contest contest, lw_seat seat, uint32_t lane) {
    return lane == lw_own_lane(contest, seat) ? lw_own_place(contest, seat)
                                              : lw_pair_place(contest, seat, lane);
}

/*@ requires sound_contest(contest) && sound_seat(contest, seat);
    assigns \nothing;
    ensures in_bounds: places_within(\result, contest.group_size + contest.phase, contest); */
LW_CORE lw_lanes lw_assigned_places(lw_contest contest, lw_seat seat) {
    lw_lanes places;
    /*@ loop invariant slot <= LW_LANE_SLOTS;
        loop invariant places_within(places, slot, contest);
        loop assigns slot, places;
        loop variant LW_LANE_SLOTS - slot; */
    for (uint32_t slot = 0; slot < LW_LANE_SLOTS; slot++) {
        uint32_t lane = lw_lane_at(slot);
        bool writes = lane < contest.group_size + contest.phase;
        places.of[slot] = writes ? lw_assigned_place(contest, seat, lane) : 0;
    }
    return places;
}

/* The own registers of a group, a lane each. */
/*@ requires sound_contest(contest) && group < 2;
    assigns \nothing;
    ensures in_bounds: places_within(\result, contest.group_size, contest); */
LW_CORE lw_lanes lw_own_places(lw_contest contest, uint32_t group) {
    lw_lanes places;
    /*@ loop invariant slot <= LW_LANE_SLOTS;
        loop invariant places_within(places, slot, contest);
        loop assigns slot, places;
        loop variant LW_LANE_SLOTS - slot; */
    for (uint32_t slot = 0; slot < LW_LANE_SLOTS; slot++) {
        lw_seat seat = {group, lw_lane_at(slot)};
        places.of[slot] = seat.index < contest.group_size ? lw_own_place(contest, seat) : 0;
    }
    return places;
}

#endif
