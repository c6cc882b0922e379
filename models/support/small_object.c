#include "support/small_object.h"

lw_process small_processes[MODEL_MAX_LANES];
uint32_t warp_lanes;
bool warp_rows_tear;

static uint32_t most_steps;
static uint8_t *steps;
static bool records_are_quiet;
static uint32_t *decided_buffers;

static void *port_words(const char *name, size_t count, size_t bytes) {
    void *words = model_allocate(MODEL_SHARED, name, count, bytes);
    model_port_only(words, count * bytes);
    return words;
}

static lw_process shape_from_bounds(bool with_operations) {
    uint32_t processes = model_bound("PROCESSES");
    uint32_t words = model_bound("WORDS");
    uint32_t era = model_bound_or_zero("ERA");
    bool coalesced = model_bound("COALESCED") != 0;
    uint32_t most_deciders = coalesced ? 2 * warp_lanes - 2 : processes;
    return (lw_process){.processes = processes,
                        .deciders = processes < most_deciders ? processes : most_deciders,
                        .state_words = words,
                        .argument_words = with_operations ? words : 0,
                        .result_words = with_operations ? words : 0,
                        .era_rounds = era != 0 ? era : LW_ERA_ROUNDS,
                        .patience = model_bound_or_zero("PATIENCE"),
                        .coalesced = coalesced};
}

static void check_bounds(lw_process shape) {
    if (warp_lanes < 2 || warp_lanes > LW_LANE_SLOTS) {
        model_give_up("WIDTH must be 2 to %u", LW_LANE_SLOTS);
    }
    if (shape.processes < model_lanes() || shape.state_words < 1 || shape.state_words > 4) {
        model_give_up("PROCESSES must be at least LANES, and WORDS 1 to 4");
    }
    if (shape.era_rounds < 4 || shape.era_rounds % 2 != 0) {
        model_give_up("ERA must be even, and at least 4");
    }
    if (model_bound_or_zero("WEAK") != 0 &&
        (shape.coalesced || !warp_rows_tear || model_bound_or_zero("QUIET") != 0)) {
        model_give_up("WEAK=1 joins no accesses, so it needs COALESCED=0, TEAR=1 and QUIET=0");
    }
}

void small_object_make(bool with_operations) {
    warp_lanes = model_bound("WIDTH");
    warp_rows_tear = model_bound("TEAR") != 0;
    lw_process self = shape_from_bounds(with_operations);
    check_bounds(self);
    size_t word = sizeof(uint32_t);
    size_t record = LW_RECORD_WORDS(self.processes, self.state_words, self.result_words);
    size_t announced = LW_ANNOUNCEMENT_WORDS((size_t)self.processes, self.argument_words);
    self.ledger = port_words("ledger", self.coalesced ? self.deciders : 1, sizeof *self.ledger);
    self.registers = port_words("registers", LW_REGISTER_WORDS((size_t)self.deciders), word);
    self.claim = port_words("claim", 1, word);
    self.announcements = port_words("announcements", announced, word);
    self.records = port_words("records", LW_BUFFERS((size_t)self.deciders), record * word);
    /* With fewer lanes than processes, they are spread over both groups, or fill the first. */
    uint32_t spread = model_bound_or_zero("TOGETHER") != 0 ? model_lanes() : self.processes;
    for (uint32_t lane = 0; lane < model_lanes(); lane++) {
        small_processes[lane] = self;
        small_processes[lane].number = lane * spread / model_lanes();
    }
    most_steps = model_bound_or_zero("STEPS");
    steps = model_allocate(MODEL_GHOST, "steps", MODEL_MAX_LANES, sizeof *steps);
    records_are_quiet = model_bound_or_zero("QUIET") != 0;
    /* The first record lies in buffer 1 then, since process 0 would soon reuse buffer 0. */
    self.ledger[0] = records_are_quiet;
    decided_buffers = model_allocate(MODEL_GHOST, "decided", 1, sizeof *decided_buffers);
}

bool small_object_has_register(const void *word) {
    lw_process self = small_processes[0];
    return (uintptr_t)word - (uintptr_t)self.registers <
           LW_REGISTER_WORDS((size_t)self.deciders) * sizeof *self.registers;
}

uint64_t small_object_latest(void) {
    lw_process self = small_processes[0];
    uint64_t latest = 0;
    for (uint32_t entry = 0; entry < (self.coalesced ? self.deciders : 1); entry++) {
        latest = self.ledger[entry] > latest ? self.ledger[entry] : latest;
    }
    return latest;
}

static size_t buffer_holding(const void *word) {
    lw_process self = small_processes[0];
    return ((uintptr_t)word - (uintptr_t)self.records) / sizeof *self.records /
           LW_RECORD_WORDS(self.processes, self.state_words, self.result_words);
}

bool warp_word_is_quiet(const void *word) {
    return records_are_quiet &&
           buffer_holding(word) < LW_BUFFERS((size_t)small_processes[0].deciders);
}

void small_object_check_quiet(const warp_step *step) {
    if (records_are_quiet) {
        *decided_buffers |= 1U << lw_buffer_of(small_processes[0], small_object_latest());
    }
    if (warp_word_is_quiet(step->word) &&
        (*decided_buffers >> buffer_holding(step->word) & 1) == step->writes) {
        model_give_up("QUIET=1 does not hold: a buffer is reused, or read before it is decided");
    }
}

void small_object_count_step(void) {
    uint32_t lane = model_observed_lane();
    if (most_steps != 0 && small_processes[lane].number < small_processes[lane].deciders) {
        steps[lane]++;
        model_require("steps_bounded", steps[lane] <= most_steps,
                      "lane %u takes step %u of one call", lane, steps[lane]);
        model_cover("the bound is tight", steps[lane] == most_steps);
    }
}

void small_object_end_call(void) {
    steps[model_observed_lane()] = 0;
}
