#include "waitfree/litmus.h"

#include "runtime/status.h"

#define SHARED true
#define GLOBAL false
#define AT_ONCE false
#define CONTROL true

const lw_litmus_case lw_litmus_cases[LW_LITMUS_CASES] = {
    {SHARED, LW_SETS_WITHIN, 16, 4, 1, AT_ONCE, "no conflict"},
    {SHARED, LW_SETS_ACROSS, 17, 4, 1, AT_ONCE, "no conflict"},
    {SHARED, LW_SETS_WITHIN, 16, 4, 2, AT_ONCE, "every other bank"},
    {SHARED, LW_SETS_ACROSS, 17, 4, 2, AT_ONCE, "every other bank"},
    {SHARED, LW_SETS_WITHIN, 16, 8, 1, AT_ONCE, "pairs of banks"},
    {SHARED, LW_SETS_ACROSS, 17, 8, 1, AT_ONCE, "pairs of banks"},
    {SHARED, LW_SETS_WITHIN, 16, 4, 1, CONTROL, "no conflict"},
    {SHARED, LW_SETS_ACROSS, 17, 4, 1, CONTROL, "no conflict"},
    {SHARED, LW_SETS_SAME, 32, 4, 1, AT_ONCE, "one row"},
    {SHARED, LW_SETS_SAME, 32, 4, 33, AT_ONCE, "32 rows, no conflict"},
    {SHARED, LW_SETS_SAME, 32, 4, 2, AT_ONCE, "2-way conflict"},
    {SHARED, LW_SETS_SAME, 32, 4, 32, AT_ONCE, "32-way conflict"},
    {SHARED, LW_SETS_SAME, 16, 8, 1, AT_ONCE, "one row"},
    {SHARED, LW_SETS_SAME, 32, 8, 1, AT_ONCE, "two rows"},
    {SHARED, LW_SETS_SAME, 32, 4, 1, CONTROL, "one row"},
    {GLOBAL, LW_SETS_WITHIN, 16, 4, 1, AT_ONCE, "many lines"},
    {GLOBAL, LW_SETS_ACROSS, 17, 4, 1, AT_ONCE, "many lines"},
    {GLOBAL, LW_SETS_WITHIN, 16, 8, 1, AT_ONCE, "many lines"},
    {GLOBAL, LW_SETS_ACROSS, 17, 8, 1, AT_ONCE, "many lines"},
    {GLOBAL, LW_SETS_ACROSS, 17, 4, 1, CONTROL, "many lines"},
    {GLOBAL, LW_SETS_SAME, 8, 4, 1, AT_ONCE, "one sector"},
    {GLOBAL, LW_SETS_SAME, 32, 4, 1, AT_ONCE, "one line"},
    {GLOBAL, LW_SETS_SAME, 32, 4, 2, AT_ONCE, "two lines"},
    {GLOBAL, LW_SETS_SAME, 32, 4, 32, AT_ONCE, "32 lines"},
    {GLOBAL, LW_SETS_SAME, 16, 8, 1, AT_ONCE, "one line"},
    {GLOBAL, LW_SETS_SAME, 32, 8, 1, AT_ONCE, "two lines"},
    {GLOBAL, LW_SETS_SAME, 32, 4, 1, CONTROL, "one line"},
};

bool lw_litmus_is_needed(const lw_litmus_case *experiment) {
    return experiment->in_shared && experiment->sets != LW_SETS_SAME &&
           experiment->bytes == sizeof(uint32_t) && experiment->stride == 1 &&
           !experiment->is_control;
}

lw_litmus_verdict lw_litmus_judge(const lw_litmus_counts *counts) {
    lw_litmus_verdict verdict = LW_LITMUS_WHOLE;
    for (size_t index = 0; index < LW_LITMUS_CASES; index++) {
        bool needed = lw_litmus_is_needed(&lw_litmus_cases[index]);
        if (needed && counts[index].torn > 0) {
            return LW_LITMUS_TORN;
        }
        if ((needed && counts[index].raced == 0) ||
            (lw_litmus_cases[index].is_control && counts[index].torn == 0)) {
            verdict = LW_LITMUS_INCONCLUSIVE;
        }
    }
    return verdict;
}

#ifndef LW_HAVE_CUDA
lw_status lw_litmus_measure(const lw_litmus_case *experiment, uint32_t trials,
                            lw_litmus_counts *counts, lw_error *error) {
    (void)experiment, (void)trials, (void)counts;
    return LW_FAIL(error, LW_ERROR_NO_GPU, "this build has no GPU back end");
}
#endif
