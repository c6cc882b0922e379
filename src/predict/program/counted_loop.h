/* Recognising the loops that ptxas unrolls: straight code, and a counter that steps to a bound. */
#ifndef LW_PREDICT_PROGRAM_COUNTED_LOOP_H
#define LW_PREDICT_PROGRAM_COUNTED_LOOP_H

#include "predict/program/program.h"

/* In ptxas's units, which are about an instruction, and one more for an address's offset. */
#define LW_MOST_UNROLLED_SIZE 400U

typedef struct lw_counted_loop {
    uint32_t first_step;
    uint32_t branch_step;
    uint32_t size;
    bool is_plain; /* it has no barrier, atomic, call, guard or exchange between lanes */
    bool uses_shared;
    uint32_t counter;
    uint32_t bound;
    lw_ptx_type type;
    int64_t stride;
    uint8_t outcomes; /* of comparing the counter with the bound, on which it goes on */
} lw_counted_loop;

/* Whether the branch at `index` closes such a loop, with an access in it. `entries` has, for each
   step, the number of branches to it. */
bool lw_find_counted_loop(const lw_program *program, const uint32_t *entries, uint32_t index,
                          lw_counted_loop *loop);

/* 0 unless they are constant, and no more than `most`. */
uint32_t lw_constant_trips(const lw_program *program, const uint32_t *entries,
                           const lw_counted_loop *loop, uint32_t most);

#endif
