/* The method shared: its schedules, its batched kernel, and its functions for users' kernels. */
#include "blocks.h"
#include "cost/card.h"
#include "permute/shared.h"
#include "permute_fixture.h"

#include <lanewise/core/traffic.h>

#include <string.h>

#define COUNT(array) (sizeof(array) / sizeof *(array))

static lw_permute_options shared_options(uint32_t element_bytes) {
    return (lw_permute_options){.element_bytes = element_bytes, .method = LW_PERMUTE_SHARED};
}

static void lengths_around_each_boundary(void **state) {
    (void)state;
    /* The light form takes the first few. */
    static const uint32_t LENGTHS[] = {0,  1,  1024, 1021, 2,   7,   8,  9,    31,
                                       32, 65, 127,  128,  129, 257, 33, 1025, 3001};
    uint64_t seed = test_seed();
    for (uint32_t index = 0; index < test_amount(COUNT(LENGTHS), 4); index++) {
        for (uint32_t bytes = 1; bytes <= 16; bytes *= 2) {
            uint32_t *order = any_order(LENGTHS[index], &seed);
            lw_permute_options options = shared_options(bytes);
            options.inverse = test_random(&seed, 2) == 1;
            test_permute(order, LENGTHS[index], options, any_placement(&seed));
            free(order);
        }
    }
}

static void each_element_size_at_each_alignment(void **state) {
    (void)state;
    enum {
        LENGTH = 293
    };
    uint64_t seed = test_seed();
    uint32_t *order = random_order(LENGTH, &seed);
    for (uint32_t bytes = 1; bytes <= 16; bytes *= 2) {
        lw_permute_plan *plan = test_plan(order, LENGTH, shared_options(bytes));
        test_apply_at_each_alignment(plan, order);
        lw_permute_plan_destroy(plan);
    }
    free(order);
}

/* Past half of shared memory, the batched kernel works in windows. */
static void all_that_fits_works_and_one_more_is_refused(void **state) {
    (void)state;
    uint64_t seed = test_seed();
    lw_card card;
    assert_ok(lw_card_describe(test_device(), &card, &error));
    for (uint32_t bytes = test_amount(1, 16); bytes <= 16; bytes *= 2) {
        uint32_t most = card.shared_bytes / bytes;
        const uint32_t lengths[] = {most / 2 + 1, most / 2, most};
        for (uint32_t index = 0; index < (test_is_light() ? 1 : COUNT(lengths)); index++) {
            uint32_t *order = random_order(lengths[index], &seed);
            test_permute(order, lengths[index], shared_options(bytes), (placement){.count = 2});
            free(order);
        }
        uint32_t *order = identity_order(most + 1);
        test_refused(order, most + 1, shared_options(bytes), "fill the shared memory");
        free(order);
    }
}

/* Counts with core/traffic.h, which shares no code with the checker. */
static void expect_ideal_wavefronts(lw_bank_schedule schedule, const uint32_t *moves) {
    uint32_t bytes = schedule.element_bytes;
    for (uint32_t first = 0; first < schedule.slots; first += 32) {
        uint64_t reads[32] = {0};
        uint64_t writes[32] = {0};
        uint32_t active = 0;
        for (uint32_t lane = 0; lane < 32 && first + lane < schedule.slots; lane++) {
            lw_move move = lw_move_unpack(bytes, first + lane, moves[first + lane]);
            reads[lane] = (uint64_t)move.from * bytes;
            writes[lane] = (uint64_t)move.to * bytes;
            active |= move.from < schedule.length ? 1U << lane : 0;
        }
        assert_int_equal(lw_count_wavefronts(reads, active, bytes, false),
                         lw_ideal_wavefronts(reads, active, bytes, false));
        assert_int_equal(lw_count_wavefronts(writes, active, bytes, false),
                         lw_ideal_wavefronts(writes, active, bytes, false));
    }
}

static void no_warp_needs_an_extra_wavefront(void **state) {
    (void)state;
    uint64_t seed = test_seed();
    for (uint32_t round = 0; round < test_amount(100, 2); round++) {
        uint32_t length = round % 5 == 0 ? 2048 : 1 + test_random(&seed, 3000);
        uint32_t *order =
            round % 5 == 0 ? random_bit_order(11, true, &seed) : any_order(length, &seed);
        lw_permute_plan *plan = test_plan(order, length, shared_options(any_word_bytes(&seed)));
        lw_bank_schedule schedule = lw_shared_schedule(plan);
        assert_in_range((schedule.slots - length) * schedule.element_bytes, 0, 127);
        uint32_t *moves = test_host_alloc(schedule.slots * sizeof *moves);
        test_copy(moves, schedule.moves, schedule.slots * sizeof *moves);
        expect_ideal_wavefronts(schedule, moves);
        free(moves);
        lw_permute_plan_destroy(plan);
        free(order);
    }
}

static void only_a_shared_plan_on_the_gpu_has_a_view(void **state) {
    (void)state;
    const uint32_t order[] = {2, 0, 1};
    lw_permute_view view;
    lw_permute_plan *plan = test_plan(order, 3, (lw_permute_options){0});
    assert_status(lw_permute_plan_view(plan, &view, &error), LW_ERROR_ARGUMENT, "not gather");
    lw_permute_plan_destroy(plan);

    lw_permute_options options = {.method = LW_PERMUTE_SHARED, .device = LW_DEVICE_HOST};
    assert_ok(lw_permute_plan_create(order, 3, &options, &plan, NULL, &error));
    assert_status(lw_permute_plan_view(plan, &view, &error), LW_ERROR_ARGUMENT, "on the host");
    assert_status(lw_permute_plan_view(plan, NULL, &error), LW_ERROR_ARGUMENT, "view");
    lw_permute_plan_destroy(plan);
}

static void each_form_in_blocks_of_any_shape(void **state) {
    (void)state;
    if (test_device() != LW_DEVICE_GPU) {
        skip();
    }
    /* The forms in registers take the first two. */
    static const uint32_t SHAPES[][3] = {{7, 3, 1},  {6, 4, 4},  {1, 1, 1},   {5, 5, 4},
                                         {32, 1, 1}, {16, 2, 9}, {1024, 1, 1}};
    uint64_t seed = test_seed();
    for (uint32_t bytes = 1; bytes <= 16; bytes *= 2) {
        for (block_form form = TABLE_IN_GLOBAL; form <= REGISTERS_IN_PLACE; form++) {
            uint32_t shapes = form >= REGISTERS ? 2 : test_amount(COUNT(SHAPES), 2);
            for (uint32_t shape = 0; shape < shapes; shape++) {
                uint32_t most = form >= REGISTERS ? REGISTER_LENGTH : 1152;
                uint32_t length =
                    (shape + bytes / 4) % 2 == 1 ? most : 1 + test_random(&seed, most);
                uint32_t *order = random_order(length, &seed);
                block_job job = {.form = form, .count = 3};
                memcpy(job.shape, SHAPES[shape], sizeof job.shape);
                test_permute_in_blocks(order, length, bytes, job);
                free(order);
            }
        }
    }
}

static void registers_that_a_plan_fills(void **state) {
    (void)state;
    if (test_device() != LW_DEVICE_GPU) {
        skip();
    }
    uint64_t seed = test_seed();
    for (uint32_t bytes = 1; bytes <= 16; bytes *= 2) {
        for (block_form form = REGISTERS; form <= REGISTERS_IN_PLACE; form++) {
            uint32_t *order = random_order(REGISTER_LENGTH, &seed);
            block_job job = {
                .form = form, .is_full = true, .shape = {MANY_THREADS, 1, 1}, .count = 3};
            test_permute_in_blocks(order, REGISTER_LENGTH, bytes, job);
            free(order);
        }
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(lengths_around_each_boundary),
        cmocka_unit_test(each_element_size_at_each_alignment),
        cmocka_unit_test(all_that_fits_works_and_one_more_is_refused),
        cmocka_unit_test(no_warp_needs_an_extra_wavefront),
        cmocka_unit_test(only_a_shared_plan_on_the_gpu_has_a_view),
        cmocka_unit_test(each_form_in_blocks_of_any_shape),
        cmocka_unit_test(registers_that_a_plan_fills),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
