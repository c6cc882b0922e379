/* Recorded histories of every form, with processes that stall and that stop for good. */
#include "history.h"
#include "support/fixture.h"
#include "work.h"

#include <inttypes.h>
#include <stdlib.h>

/* Batches start a little before these: an era's middle, its end, the tags' end, and 32 bits'. */
static const uint64_t LANDMARKS[] = {0, LW_ERA_ROUNDS / 2, LW_ERA_ROUNDS,
                                     2 * (uint64_t)LW_ERA_ROUNDS, UINT64_C(1) << 32};
#define ROUNDS_BEFORE_LANDMARK 9U

static bool on_gpu(void) {
    return test_device() == LW_DEVICE_GPU;
}

/* The bound that the proofs give; docs/waitfree.md has it too. */
static uint32_t most_steps(job plan, uint32_t deciders) {
    uint32_t rows = LW_ROWS_OF(plan.processes);
    bool by_stores = plan.form == BLOCK_BY_STORES || plan.form == BLOCK_RESILIENT;
    uint32_t deciding = by_stores ? 8 * LW_GROUP_SIZE(deciders) + 7 : 1;
    uint32_t pass = 6 + rows * (36 + TALLY_ARGUMENT_WORDS + 2 * ENTRY_WORDS) + deciding;
    return 3 + TALLY_ARGUMENT_WORDS + ENTRY_WORDS + 2 * pass;
}

static void check_batch(job plan, history_counts *counts) {
    entry *entries = run_job(plan);
    uint32_t deciders = plan.form == BLOCK_RESILIENT ? RESILIENT_DECIDERS : plan.processes;
    uint32_t limit = most_steps(plan, deciders);
    for (uint32_t object = 0; object < plan.objects; object++) {
        const entry *own = entries + (size_t)object * plan.processes * plan.calls;
        const char *fault = history_fault(plan, own, counts);
        if (fault != NULL) {
            fail_msg("object %u of the batch with seed %u: %s", object, plan.seed, fault);
        }
        for (size_t index = 0; index < (size_t)deciders * plan.calls; index++) {
            assert_in_range(own[index].steps, 0, limit);
        }
        /* A process that does not stop gets through all its calls. */
        for (uint32_t process = 0; process < plan.processes; process++) {
            bool stops = process < 32 && (plan.stops >> process & 1) != 0;
            assert_true(stops || own[(process + 1) * plan.calls - 1].ended != 0);
        }
    }
    free(entries);
}

/* Of every three batches, one loses nobody, one a quarter, and one all but one decider. */
static uint32_t choose_stops(job plan, uint32_t batch, uint64_t *seed) {
    uint32_t chance = test_random(seed, UINT32_MAX);
    uint32_t stops = batch % 3 == 0 ? 0 : batch % 3 == 1 ? chance & mixed(chance, 0) : UINT32_MAX;
    uint32_t deciders = plan.form == BLOCK_RESILIENT ? RESILIENT_DECIDERS : plan.processes;
    stops &= plan.form == BLOCK_RESILIENT ? chance | ((1U << RESILIENT_DECIDERS) - 1) : stops;
    return stops & ~(1U << test_random(seed, deciders < 32 ? deciders : 32));
}

static void check_histories(job plan, uint64_t calls_wanted) {
    uint64_t seed = test_seed();
    history_counts counts = {0};
    for (uint32_t batch = 0; batch < 6 || counts.returned < calls_wanted; batch++) {
        uint64_t landmark = LANDMARKS[batch % (sizeof LANDMARKS / sizeof *LANDMARKS)];
        bool starts_late = landmark > 0 && plan.form != IN_GRID;
        plan.first_round = starts_late ? landmark - ROUNDS_BEFORE_LANDMARK : 0;
        plan.seed = test_random(&seed, UINT32_MAX / 2) * 2 + batch % 2;
        plan.stops = choose_stops(plan, batch, &seed);
        check_batch(plan, &counts);
    }
    print_message("# %" PRIu64 " calls returned, %" PRIu64 " overlapped the one before; %" PRIu64
                  " stopped, of which %" PRIu64 " took effect\n",
                  counts.returned, counts.overlapping, counts.stopped, counts.stopped_and_applied);
    assert_true(counts.stopped > 0);
    assert_true(plan.form == IN_GRID || (counts.overlapping > 0 && counts.stopped_and_applied > 0));
}

static void check_blocks(job_form form, uint64_t calls_on_gpu) {
    job plan = {.form = form, .objects = 2, .processes = BLOCK_PROCESSES, .calls = 12};
    if (on_gpu() && !test_is_light()) {
        plan.objects = 128;
        plan.calls = 1024;
    }
    check_histories(plan, test_is_light() ? 0 : on_gpu() ? calls_on_gpu : 10000);
}

static void a_block_by_coalesced_stores(void **state) {
    (void)state;
    check_blocks(BLOCK_BY_STORES, 100000000);
}

static void a_block_by_compare_and_swap(void **state) {
    (void)state;
    check_blocks(BLOCK_BY_COMPARE_SWAP, 100000000);
}

static void a_resilient_block(void **state) {
    (void)state;
    check_blocks(BLOCK_RESILIENT, 10000000);
}

/* Odd numbers leave a seat of the second group empty. */
static void blocks_of_each_smaller_size(void **state) {
    (void)state;
    if (on_gpu()) {
        skip();
    }
    for (uint32_t processes = 2; processes < BLOCK_PROCESSES; processes += 1 + processes / 4) {
        job plan = {.form = BLOCK_BY_STORES, .objects = 4, .processes = processes, .calls = 8};
        history_counts counts = {0};
        plan.seed = (uint32_t)test_seed() + processes;
        check_batch(plan, &counts);
        assert_int_equal(counts.returned, plan.objects * processes * plan.calls);
    }
}

static void grids_of_one_row_and_of_several(void **state) {
    (void)state;
    job plan = {.form = IN_GRID, .objects = 1, .processes = 4, .calls = test_amount(2000, 20)};
    check_histories(plan, 0);
    plan.processes = on_gpu() && !test_is_light() ? 1000 : 70;
    plan.calls = test_amount(20, 3);
    check_histories(plan, 0);
}

static void expect_fault(job plan, entry *entries, entry *changed, entry wrong, const char *text) {
    history_counts counts = {0};
    entry right = *changed;
    *changed = wrong;
    const char *fault = history_fault(plan, entries, &counts);
    *changed = right;
    assert_non_null(fault);
    assert_string_equal(fault, text);
}

static void the_checker_refuses_each_kind_of_fault(void **state) {
    (void)state;
    job plan = {.form = IN_GRID, .objects = 1, .processes = 2, .calls = 9};
    entry *entries = run_job(plan);
    history_counts counts = {0};
    assert_null(history_fault(plan, entries, &counts));
    entry *call = &entries[4];
    entry wrong = *call;
    wrong.result[TALLY_COUNT] = entries[3].result[TALLY_COUNT];
    expect_fault(plan, entries, call, wrong,
                 "two results have one place in the order, or one has none");
    wrong = *call;
    wrong.result[TALLY_SUM] ^= 1;
    expect_fault(plan, entries, call, wrong,
                 "a result is not the state that the calls before it leave");
    wrong = *call;
    wrong.result[TALLY_LAST_CALLS] = 2;
    expect_fault(plan, entries, call, wrong, "a result shows a call that never began");
    wrong = *call;
    wrong.began = entries[5].ended + 1;
    wrong.ended = wrong.began + 1;
    expect_fault(plan, entries, call, wrong, "a call comes after one that began once it had ended");
    wrong = *call;
    wrong.ended = 0;
    expect_fault(plan, entries, call, wrong,
                 "a call did not return, though its process did not stop");
    free(entries);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_checker_refuses_each_kind_of_fault),
        cmocka_unit_test(a_block_by_coalesced_stores),
        cmocka_unit_test(a_block_by_compare_and_swap),
        cmocka_unit_test(a_resilient_block),
        cmocka_unit_test(blocks_of_each_smaller_size),
        cmocka_unit_test(grids_of_one_row_and_of_several),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
