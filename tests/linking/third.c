#include "half.h"

#include <lanewise/permute.h>

#include <stddef.h>

/* Counts to `wanted` on a wait-free word. */
static uint64_t count_to(uint32_t wanted) {
    lw_waitfree_options options = {1, LW_WAITFREE_WORD, 0, 0, 0, NULL, LW_DEVICE_HOST};
    lw_waitfree *word = NULL;
    uint64_t count = 0;
    if (lw_waitfree_create(&options, &word, NULL, NULL) == LW_OK) {
        lw_process self = lw_waitfree_join(lw_waitfree_get_view(word), 0);
        lw_word_fetch_add32(self, wanted);
        count = lw_word_swap64(self, 0);
    }
    lw_waitfree_destroy(word);
    return count;
}

lw_status spell(char *word, lw_error *error) {
    static const int64_t INDICES[] = {3, 2, 0, 1};
    lw_permute_options options = {1, LW_INDEX_INT64, LW_DEVICE_HOST, LW_PERMUTE_AUTO, 0, false};
    lw_permute_plan *plan = NULL;
    lw_status status = lw_permute_plan_create(INDICES, count_to(4), &options, &plan, NULL, error);
    if (status == LW_OK) {
        status = lw_permute(plan, "neal", word, NULL, error);
    }
    lw_permute_plan_destroy(plan);
    return status;
}
