/* The ready-made function: fetch-and-add, swap and compare-and-swap on a word of 64 bits, or on
   its low 32. */
#ifndef LW_CORE_WAITFREE_WORD_H
#define LW_CORE_WAITFREE_WORD_H

#include <lanewise/core/port.h>

/* The state and the result are the word's low and high half. An argument is a kind, an operand's
   two halves, and those of the value to compare with. */
#define LW_WORD_STATE_WORDS 2U
#define LW_WORD_ARGUMENT_WORDS 5U
#define LW_WORD_RESULT_WORDS 2U

#define LW_WORD_ADD 0U
#define LW_WORD_SWAP 1U
#define LW_WORD_COMPARE_SWAP 2U
/* Added to a kind. */
#define LW_WORD_NARROW 4U

/*@ requires \valid_read(halves + (0 .. 1));
    assigns \nothing;
    ensures \result == halves[1] * 0x100000000 + halves[0]; */
LW_CORE uint64_t lw_join_halves(const uint32_t *halves) {
    return halves[1] * UINT64_C(0x100000000) + halves[0];
}

/*@ requires \valid(state + (0 .. 1)) && \valid(result + (0 .. 1));
    requires \valid_read(argument + (0 .. 4));
    assigns state[0 .. 1], result[0 .. 1]; */
LW_CORE void lw_word_function(uint32_t *state, const uint32_t *argument, uint32_t *result) {
    bool narrow = argument[0] >= LW_WORD_NARROW;
    uint32_t kind = argument[0] % LW_WORD_NARROW;
    uint64_t before = narrow ? state[0] : lw_join_halves(state);
    uint64_t after = lw_join_halves(argument + 1);
    if (kind == LW_WORD_ADD) {
        after += before;
    } else if (kind == LW_WORD_COMPARE_SWAP && before != lw_join_halves(argument + 3)) {
        after = before;
    }
    result[0] = state[0];
    result[1] = state[1];
    state[0] = (uint32_t)after;
    state[1] = narrow ? state[1] : (uint32_t)(after >> 32);
}

#endif
