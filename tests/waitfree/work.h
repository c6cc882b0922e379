/* What a job's processes do, on either back end. */
#ifndef TESTS_WAITFREE_WORK_H
#define TESTS_WAITFREE_WORK_H

#include "job.h"

#include <lanewise/waitfree.h>

#define TALLY_ARGUMENT_WORDS 2U
/* It carries from the low half to the high one at nearly every addition. */
#define WORD_STRIDE UINT64_C(0x1fffffff1)
/* About an announcement and a first look at the ledger. Half of all stops come within them. */
#define EARLY_STEPS 8U

/* The words of the tally's state, which is also each operation's result. */
enum {
    TALLY_COUNT,
    TALLY_SUM,
    TALLY_LAST_CALLS, /* a bit for each process whose last call before stopping was applied */
};

LW_PORTABLE uint32_t mixed(uint32_t first, uint32_t second) {
    uint32_t value = first * 0x9e3779b1U + second;
    value = (value ^ (value >> 15)) * 0x85ebca77U;
    value = (value ^ (value >> 13)) * 0xc2b2ae3dU;
    return value ^ (value >> 16);
}

LW_PORTABLE uint32_t call_number(job plan, uint32_t process, uint32_t call) {
    return mixed(mixed(plan.seed, process), call);
}

LW_PORTABLE bool is_last_call(job plan, uint32_t process, uint32_t call) {
    return process < 32 && (plan.stops >> process & 1) != 0 &&
           call == mixed(~plan.seed, process) % plan.calls;
}

/* The step of that call before which its process stops. If the call is shorter, it stops without
   recording a result. */
LW_PORTABLE uint32_t last_step(job plan, uint32_t object, uint32_t process) {
    uint32_t chance = mixed(plan.seed + object, ~process);
    return 1 + chance / 2 % (chance % 2 == 0 ? EARLY_STEPS : 12 * EARLY_STEPS);
}

LW_PORTABLE void tally_argument(job plan, uint32_t process, uint32_t call, uint32_t *argument) {
    argument[0] = call_number(plan, process, call);
    argument[1] = is_last_call(plan, process, call) ? 1U << process : 0;
}

LW_PORTABLE void tally_function(uint32_t *state, const uint32_t *argument, uint32_t *result) {
    for (uint32_t word = 0; word < ENTRY_WORDS; word++) {
        result[word] = state[word];
    }
    state[TALLY_COUNT]++;
    state[TALLY_SUM] += argument[0];
    state[TALLY_LAST_CALLS] |= argument[1];
}

typedef struct word_operation {
    uint32_t kind; /* add, swap or compare-and-swap; and then the same of 32 bits */
    uint64_t operand;
    uint64_t expected;
} word_operation;

/* A compare-and-swap expects the last operand, or that with a bit of either half flipped. */
LW_PORTABLE word_operation word_operation_of(job plan, uint32_t process, uint32_t call) {
    uint32_t chance = call_number(plan, process, call);
    uint32_t last = call_number(plan, process, call - 1);
    word_operation made = {chance % 6, (uint64_t)mixed(chance, 1) << 32 | mixed(chance, 2),
                           (uint64_t)mixed(last, 1) << 32 | mixed(last, 2)};
    made.expected ^= chance / 6 % 2 == 0 ? 0 : UINT64_C(1) << chance / 12 % 64;
    return made;
}

LW_PORTABLE uint64_t apply_to_word(lw_process self, word_operation made) {
    switch (made.kind) {
    case 0:
        return lw_word_fetch_add64(self, made.operand);
    case 1:
        return lw_word_swap64(self, made.operand);
    case 2:
        return lw_word_compare_swap64(self, made.expected, made.operand);
    case 3:
        return lw_word_fetch_add32(self, (uint32_t)made.operand);
    case 4:
        return lw_word_swap32(self, (uint32_t)made.operand);
    default:
        return lw_word_compare_swap32(self, (uint32_t)made.expected, (uint32_t)made.operand);
    }
}

/* A proposal is its round, its process and a number made of both. A call's result is the decision,
   or zeros if the round was over. */
LW_PORTABLE void propose_next(lw_process self, job plan, uint64_t *latest, uint32_t *result) {
    uint64_t round = *latest + 1;
    uint32_t counted = (uint32_t)(round - plan.first_round);
    uint32_t value[ENTRY_WORDS] = {counted, self.number, call_number(plan, self.number, counted)};
    *latest = lw_consensus_propose(self, round, value, value);
    for (uint32_t word = 0; word < ENTRY_WORDS; word++) {
        result[word] = *latest == round ? value[word] : 0;
    }
}

LW_PORTABLE void make_call(lw_process self, job plan, uint32_t call, uint64_t *latest,
                           uint32_t *result) {
    if (plan.work == WORK_TALLY) {
        uint32_t argument[TALLY_ARGUMENT_WORDS];
        tally_argument(plan, self.number, call, argument);
        lw_rmw_apply(self, tally_function, argument, result);
    } else if (plan.work == WORK_CONSENSUS) {
        propose_next(self, plan, latest, result);
    } else {
        uint64_t before = plan.work == WORK_WORD
                              ? apply_to_word(self, word_operation_of(plan, self.number, call))
                              : lw_word_fetch_add64(self, WORD_STRIDE);
        result[0] = (uint32_t)before;
        result[1] = (uint32_t)(before >> 32);
    }
}

LW_PORTABLE bool serve(lw_process self, job plan) {
    return plan.work == WORK_TALLY ? lw_rmw_serve(self, tally_function) : lw_word_serve(self);
}

#endif
