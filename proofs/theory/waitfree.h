/* Wait-free objects: their shapes, the places of their registers, and the steps of each call. */
#ifndef LW_PROOFS_THEORY_WAITFREE_H
#define LW_PROOFS_THEORY_WAITFREE_H

#include <lanewise/core/waitfree_contest.h>

/*@ logic integer record_words(lw_process self) =
        LW_RECORD_WORDS(self.processes, self.state_words, self.result_words);

    logic integer announcement_words(lw_process self) =
        LW_ANNOUNCEMENT_WORDS(self.processes, self.argument_words);

    logic integer register_words(integer group_size) = LW_REGISTER_WORDS(2 * group_size);

    predicate sound_shape(lw_process self) =
        self.number < self.processes <= LW_MAX_PROCESSES && 0 < self.deciders <= self.processes &&
        0 < self.state_words <= LW_MAX_STATE_WORDS && self.result_words <= LW_MAX_RESULT_WORDS &&
        self.argument_words <= LW_MAX_ARGUMENT_WORDS && 0 < self.era_rounds &&
        (self.coalesced != 0 ==> self.deciders <= LW_MAX_COALESCED_DECIDERS);

    predicate sound_process{L}(lw_process self) = sound_shape(self) && \valid(self.claim) &&
        \valid(self.ledger + (0 .. (self.coalesced != 0 ? self.deciders : 1) - 1)) &&
        (self.coalesced != 0 ==>
            \valid(self.registers + (0 .. LW_REGISTER_WORDS(self.deciders) - 1))) &&
        \valid(self.announcements + (0 .. announcement_words(self) - 1)) &&
        \valid(self.records + (0 .. LW_BUFFERS(self.deciders) * record_words(self) - 1));

    predicate coalesced_decider{L}(lw_process self) =
        sound_process(self) && self.coalesced != 0 && self.number < self.deciders;

    predicate whole_record{L}(lw_process self, uint32_t *record) =
        \valid(record + (0 .. record_words(self) - 1)); */

/*@ predicate sound_contest(lw_contest contest) = contest.phase < 2 && contest.era < 2 &&
        0 < contest.group_size <= LW_GROUP_SIZE(LW_MAX_COALESCED_DECIDERS);

    predicate contest_of(lw_process self, lw_contest contest) =
        sound_contest(contest) && contest.group_size == LW_GROUP_SIZE(self.deciders);

    predicate sound_seat(lw_contest contest, lw_seat seat) =
        seat.group < 2 && seat.index < contest.group_size;

    logic integer own_lane(lw_contest contest, lw_seat seat) =
        contest.phase == 0 ? seat.index : contest.group_size;

    logic integer own_place(lw_contest contest, lw_seat seat) =
        (contest.era * 4 + contest.phase * 2 + seat.group) * LW_REGISTER_BANKS + seat.index +
        own_lane(contest, seat);

    logic integer pair_place(lw_contest contest, lw_seat seat, integer rival) =
        \let row = contest.phase == 0
            ? (seat.group == 0 ? 0 : contest.group_size) + \min(seat.index, rival)
            : 2 * contest.group_size + (seat.group == 0 ? seat.index : rival);
        (LW_OWN_ROWS + row) * LW_REGISTER_BANKS + seat.index + rival;

    logic integer assigned_place(lw_contest contest, lw_seat seat, integer lane) =
        lane == own_lane(contest, seat) ? own_place(contest, seat) : pair_place(contest, seat, lane);

    predicate places_within(lw_lanes places, integer count, lw_contest contest) =
        \forall integer lane; 0 <= lane < count ==>
            places.of[lane] < register_words(contest.group_size); */

/*@ logic integer phase_steps(lw_process self) = 4 * LW_GROUP_SIZE(self.deciders) + 1;
    logic integer agree_steps(lw_process self) = 4 + 2 * phase_steps(self);
    logic integer decide_steps(lw_process self) = 1 + (self.coalesced != 0 ? agree_steps(self) : 0);
    logic integer state_steps(lw_process self) = LW_ROWS_OF(self.state_words);
    logic integer propose_steps(lw_process self) = 2 + 2 * state_steps(self) + decide_steps(self);

    logic integer row_steps(lw_process self) = 4 + self.argument_words + 2 * self.result_words;
    logic integer prepare_steps(lw_process self) =
        2 * state_steps(self) + LW_ROWS_OF(self.processes) * row_steps(self);
    logic integer help_steps(lw_process self) = prepare_steps(self) + decide_steps(self);
    logic integer advance_steps(lw_process self) = 2 + self.patience + help_steps(self);
    logic integer pass_steps(lw_process self) = 2 + advance_steps(self);
    logic integer rmw_steps(lw_process self) =
        3 + self.argument_words + self.result_words + 2 * pass_steps(self);
    logic integer serve_steps(lw_process self) =
        1 + 2 * LW_ROWS_OF(self.processes) + advance_steps(self); */

#endif
