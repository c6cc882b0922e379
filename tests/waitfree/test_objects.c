/* The ready-made word, consensus, states of each size, and the host's calls. */
#include "support/fixture.h"
#include "work.h"

#include <stdlib.h>
#include <string.h>

static job small_job(job_form form, job_work work) {
    return (job){.form = form,
                 .work = work,
                 .objects = 1,
                 .processes = BLOCK_PROCESSES,
                 .calls = test_amount(24, 4),
                 .seed = (uint32_t)test_seed() / 2 * 2};
}

static void word_operations_match_plain_arithmetic(void **state) {
    (void)state;
    job plan = small_job(IN_GRID, WORK_WORD);
    plan.processes = 1;
    plan.calls = test_amount(4000, 400);
    entry *entries = run_job(plan);
    uint64_t word = 0;
    uint32_t swapped[2][2] = {{0}};
    for (uint32_t call = 0; call < plan.calls; call++) {
        word_operation made = word_operation_of(plan, 0, call);
        uint64_t mask = made.kind < 3 ? UINT64_MAX : UINT32_MAX;
        bool matches = ((word ^ made.expected) & mask) == 0;
        assert_int_equal(lw_join_halves(entries[call].result), word & mask);
        uint64_t after = made.kind % 3 == 0              ? word + made.operand
                         : made.kind % 3 == 1 || matches ? made.operand
                                                         : word;
        word = (word & ~mask) | (after & mask);
        swapped[made.kind / 3][matches] += made.kind % 3 == 2;
    }
    assert_true(swapped[0][0] > 0 && swapped[0][1] > 0 && swapped[1][0] > 0 && swapped[1][1] > 0);
    free(entries);
}

static void racing_additions_each_get_their_own_value(void **state) {
    (void)state;
    for (job_form form = IN_GRID; form <= BLOCK_RESILIENT; form++) {
        job plan = small_job(form, WORK_WORD_ADDS);
        uint32_t count = plan.processes * plan.calls;
        entry *entries = run_job(plan);
        bool *taken = test_host_alloc(count);
        for (uint32_t index = 0; index < count; index++) {
            uint64_t before = lw_join_halves(entries[index].result);
            assert_int_equal(before % WORD_STRIDE, 0);
            assert_in_range(before / WORD_STRIDE, 0, count - 1);
            assert_false(taken[before / WORD_STRIDE]);
            taken[before / WORD_STRIDE] = true;
        }
        free(taken);
        free(entries);
    }
}

static void clients_return_while_the_deciders_only_serve(void **state) {
    (void)state;
    job plan = small_job(BLOCK_RESILIENT, WORK_WORD_ADDS);
    plan.idle = RESILIENT_DECIDERS;
    entry *entries = run_job(plan);
    for (uint32_t index = 0; index < plan.processes * plan.calls; index++) {
        assert_int_equal(entries[index].ended != 0, index / plan.calls >= RESILIENT_DECIDERS);
    }
    free(entries);
}

/* Returns how many calls learnt of another's proposal. */
static uint32_t check_decisions(job plan, const entry *entries) {
    uint32_t count = plan.processes * plan.calls;
    uint32_t *winners = test_host_alloc((count + 1) * sizeof *winners);
    uint32_t lost = 0;
    for (uint32_t index = 0; index < count; index++) {
        uint32_t round = entries[index].result[0];
        uint32_t winner = entries[index].result[1];
        if (entries[index].ended != 0 && round != 0) {
            assert_in_range(round, 1, count);
            assert_in_range(winner, 0, plan.processes - 1);
            assert_int_equal(entries[index].result[2], call_number(plan, winner, round));
            assert_true(winners[round] == 0 || winners[round] == winner + 1);
            winners[round] = winner + 1;
            lost += winner != index / plan.calls;
        }
    }
    free(winners);
    return lost;
}

static void each_round_has_one_value_that_was_proposed(void **state) {
    (void)state;
    for (job_form form = IN_GRID; form <= BLOCK_BY_STORES; form++) {
        job plan = small_job(form, WORK_CONSENSUS);
        plan.calls = test_amount(200, 50);
        plan.stops = 0x10400821;
        plan.first_round = form == IN_GRID ? 0 : 2 * LW_ERA_ROUNDS - 5;
        entry *entries = run_job(plan);
        uint32_t lost = check_decisions(plan, entries);
        assert_true(lost > 0 || form == IN_GRID);
        free(entries);
    }
}

static lw_waitfree *host_object(lw_waitfree_options options) {
    lw_waitfree *object = NULL;
    options.device = LW_DEVICE_HOST;
    assert_ok(lw_waitfree_create(&options, &object, NULL, &error));
    return object;
}

static void a_round_is_open_decided_or_over(void **state) {
    (void)state;
    uint32_t value = 7;
    lw_waitfree *object = host_object(
        (lw_waitfree_options){.processes = 2, .kind = LW_WAITFREE_CONSENSUS, .initial = &value});
    static const struct {
        uint32_t process, round, proposal, found, decision;
    } CALLS[] = {
        {0, 0, 1, 0, 7}, {0, 2, 2, 0, 0}, {1, 1, 3, 1, 3}, {0, 1, 4, 1, 3},
        {1, 1, 5, 1, 3}, {0, 2, 6, 2, 6}, {1, 1, 8, 2, 0}, {0, 3, UINT32_MAX, 3, UINT32_MAX}};
    for (size_t index = 0; index < sizeof CALLS / sizeof *CALLS; index++) {
        lw_process self = lw_waitfree_join(lw_waitfree_get_view(object), CALLS[index].process);
        uint64_t found =
            lw_consensus_propose(self, CALLS[index].round, &CALLS[index].proposal, &value);
        assert_int_equal(found, CALLS[index].found);
        assert_true(found != CALLS[index].round || value == CALLS[index].decision);
    }
    lw_waitfree_destroy(object);
}

static lw_waitfree_options stirred;

static void stir(uint32_t *state, const uint32_t *argument, uint32_t *result) {
    for (uint32_t word = 0; word < stirred.state_words + stirred.argument_words; word++) {
        uint32_t *target = &state[word % stirred.state_words];
        *target = mixed(*target, argument[word % stirred.argument_words]);
        result[word % stirred.result_words] ^= *target;
    }
}

static void objects_of_any_size_match_a_plain_array(void **state) {
    (void)state;
    uint64_t seed = test_seed();
    for (uint32_t words = 1; words <= LW_MAX_STATE_WORDS; words++) {
        uint32_t *plain = (uint32_t *)test_random_bytes(&seed, words * sizeof *plain);
        stirred = (lw_waitfree_options){.processes = 1 + test_random(&seed, 100),
                                        .kind = LW_WAITFREE_RMW,
                                        .state_words = words,
                                        .argument_words = 1 + test_random(&seed, 8),
                                        .result_words = 1 + test_random(&seed, 8),
                                        .initial = plain};
        lw_waitfree *object = host_object(stirred);
        for (uint32_t call = 0; call < 20; call++) {
            uint32_t *argument = (uint32_t *)test_random_bytes(&seed, stirred.argument_words * 4UL);
            uint32_t results[2][LW_MAX_RESULT_WORDS] = {{0}};
            uint32_t number = test_random(&seed, stirred.processes);
            lw_rmw_apply(lw_waitfree_join(lw_waitfree_get_view(object), number), stir, argument,
                         results[0]);
            stir(plain, argument, results[1]);
            assert_memory_equal(results[0], results[1], sizeof *results);
            free(argument);
        }
        uint32_t last[LW_MAX_STATE_WORDS];
        assert_ok(lw_waitfree_read(object, last, NULL, &error));
        assert_memory_equal(last, plain, words * sizeof *plain);
        lw_waitfree_destroy(object);
        free(plain);
    }
}

static void a_new_object_holds_its_initial_state(void **state) {
    (void)state;
    uint64_t initial = UINT64_C(0x0123456789abcdef);
    uint64_t found = 0;
    lw_waitfree_options options = {.processes = 3, .initial = &initial, .device = test_device()};
    lw_waitfree *object = NULL;
    assert_ok(lw_waitfree_create(&options, &object, NULL, &error));
    assert_int_equal(lw_waitfree_get_device(object), test_device());
    assert_ok(lw_waitfree_read(object, &found, NULL, &error));
    assert_int_equal(found, initial);
    assert_status(lw_waitfree_read(object, NULL, NULL, &error), LW_ERROR_ARGUMENT, "state is NULL");
    lw_waitfree_destroy(object);
}

static void bad_options_are_refused_by_name(void **state) {
    (void)state;
    static const struct {
        lw_waitfree_options options;
        const char *text;
    } CASES[] = {
        {{.processes = 0}, "processes is 0, but must be 1 to 16384"},
        {{.processes = LW_MAX_PROCESSES + 1}, "processes is 16385"},
        {{.processes = 1, .kind = (lw_waitfree_kind)3}, "kind 3"},
        {{.processes = 1, .state_words = 2}, "state_words must be 0"},
        {{.processes = 1, .kind = LW_WAITFREE_CONSENSUS, .result_words = 1}, "result_words must"},
        {{.processes = 1, .kind = LW_WAITFREE_RMW, .state_words = 65}, "state_words is 65"},
        {{.processes = 1, .kind = LW_WAITFREE_RMW, .argument_words = 9}, "at most 8"},
        {{.processes = 1, .kind = LW_WAITFREE_RMW, .result_words = 9}, "result_words is 9"},
    };
    lw_waitfree *object = NULL;
    for (size_t index = 0; index < sizeof CASES / sizeof *CASES; index++) {
        assert_status(lw_waitfree_create(&CASES[index].options, &object, NULL, &error),
                      LW_ERROR_ARGUMENT, CASES[index].text);
        assert_null(object);
    }
    assert_status(lw_waitfree_create(NULL, &object, NULL, &error), LW_ERROR_ARGUMENT, "options");
    assert_status(lw_waitfree_create_for_layout(0, &CASES[0].options, &object, NULL, &error),
                  LW_ERROR_LAYOUT, "layout 0");
    lw_waitfree_destroy(NULL);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(word_operations_match_plain_arithmetic),
        cmocka_unit_test(racing_additions_each_get_their_own_value),
        cmocka_unit_test(clients_return_while_the_deciders_only_serve),
        cmocka_unit_test(each_round_has_one_value_that_was_proposed),
        cmocka_unit_test(a_round_is_open_decided_or_over),
        cmocka_unit_test(objects_of_any_size_match_a_plain_array),
        cmocka_unit_test(a_new_object_holds_its_initial_state),
        cmocka_unit_test(bad_options_are_refused_by_name),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
