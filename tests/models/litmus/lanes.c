#include "litmus.h"

static uint32_t perform(const litmus_step *step) {
    uint32_t *word = &litmus->words[step->word];
    if (!step->plain) {
        return (uint32_t)lane_access(step->action, step->order, word, sizeof *word, step->operand,
                                     step->expected);
    }
    return step->action == LANE_STORE ? (*word = step->operand) : *word;
}

void litmus_run(uint32_t lane) {
    const litmus_lane *own = &litmus_programs[litmus_number][lane];
    for (uint32_t index = 0; index < own->count; index++) {
        const litmus_step *step = &own->steps[index];
        if (step->action == LANE_BARRIER) {
            lane_barrier();
        } else if (step->action == LANE_FENCE) {
            lane_fence();
        } else if (step->action == LANE_STORE) {
            perform(step);
        } else {
            litmus->results[lane][index] = perform(step);
        }
    }
}
