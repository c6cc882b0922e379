/* Straight-line programs on a few words, whose outcomes are compared with the axioms. */
#ifndef LITMUS_H
#define LITMUS_H

#include "harness/lane.h"
#include "harness/model.h"

#define LITMUS_WORDS 3U
#define LITMUS_MAX_STEPS 4U

typedef struct litmus_step {
    lane_action action;
    lane_order order;
    bool plain;
    uint32_t word;
    uint32_t operand;
    uint32_t expected;
} litmus_step;

typedef struct litmus_lane {
    uint32_t count;
    litmus_step steps[LITMUS_MAX_STEPS];
} litmus_lane;

typedef struct litmus_memory {
    uint32_t words[LITMUS_WORDS];
    uint32_t results[MODEL_MAX_LANES][LITMUS_MAX_STEPS];
} litmus_memory;

extern const litmus_lane litmus_programs[][MODEL_MAX_LANES];
extern uint32_t litmus_number;
extern litmus_memory *litmus;

void litmus_run(uint32_t lane);

#endif
