#include "litmus.h"

#include <stdio.h>

uint32_t litmus_number;
litmus_memory *litmus;

/* What each read returned, lane by lane, and then what each word ends with. */
static void print_outcome(void) {
    printf("outcome %u:", litmus_number);
    for (uint32_t lane = 0; lane < MODEL_MAX_LANES; lane++) {
        const litmus_lane *own = &litmus_programs[litmus_number][lane];
        for (uint32_t index = 0; index < own->count; index++) {
            lane_action action = own->steps[index].action;
            if (action != LANE_STORE && action != LANE_BARRIER && action != LANE_FENCE) {
                printf(" %u", litmus->results[lane][index]);
            }
        }
    }
    for (uint32_t word = 0; word < LITMUS_WORDS; word++) {
        printf(" %u", litmus->words[word]);
    }
    printf("\n");
}

void litmus_start(unsigned number) {
    litmus_number = number;
    litmus = model_allocate(MODEL_SHARED, "litmus", 1, sizeof *litmus);
    model_label(litmus->words, "words", LITMUS_WORDS, sizeof *litmus->words);
    model_start((model_program){.lane = litmus_run, .at_end = print_outcome});
}
