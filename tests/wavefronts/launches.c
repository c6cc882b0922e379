/* Launches the kernels whose bank conflicts count_wavefronts.sh counts. For each launch, in order,
   prints the kernel, "none" or "some" for the excess that it must show, and a description. */
#include "permute/permute_fixture.h"

#include <stdio.h>

enum {
    BITS = 14,
    LENGTH = 1 << BITS,
    SHARED_BITS = 10,
    SHARED_LENGTH = 1 << SHARED_BITS,
    SHARED_PRIME = 1021
};

static void launch_bits(uint32_t bytes, uint32_t *order, const char *name) {
    printf("bits_kernel none %u-byte elements, %s\n", bytes, name);
    lw_permute_options options = {.element_bytes = bytes, .method = LW_PERMUTE_BITS};
    test_permute(order, LENGTH, options, (placement){0});
    free(order);
}

static void launch_shared(uint32_t bytes, uint32_t *order, uint32_t length, const char *name) {
    printf("conflict_free_batch_kernel none %u-byte elements, %s of %u\n", bytes, name, length);
    lw_permute_options options = {.element_bytes = bytes, .method = LW_PERMUTE_SHARED};
    test_permute(order, length, options, (placement){.count = 3});
    free(order);
}

static void launch_users(uint32_t bytes, block_form form, const char *name, uint64_t *seed) {
    printf("users_kernel none %u-byte elements, %s\n", bytes, name);
    uint32_t *order = random_order(REGISTER_LENGTH, seed);
    block_job job = {.form = form, .shape = {MANY_THREADS, 1, 1}, .count = 3};
    job.is_full = form == REGISTERS_IN_PLACE;
    test_permute_in_blocks(order, REGISTER_LENGTH, bytes, job);
    free(order);
}

/* The picks of a random order meet in banks, which shows that the counters can tell. */
static void launch_control(uint64_t *seed) {
    printf("tile_kernel some the control, first pass\n");
    printf("tile_kernel some the control, second pass\n");
    uint32_t *order = random_order(LENGTH, seed);
    lw_permute_options options = {.method = LW_PERMUTE_TILED, .tile_length = SHORTEST_TILE};
    test_permute(order, LENGTH, options, (placement){0});
    free(order);
}

int main(void) {
    lw_device_info found;
    if (lw_device_choose(LW_DEVICE_GPU, &found, NULL) != LW_OK) {
        return 3;
    }
    uint64_t seed = test_seed();
    launch_control(&seed);
    for (uint32_t bytes = 1; bytes <= 16; bytes *= 2) {
        launch_bits(bytes, bit_reversal(BITS), "bit reversal");
        launch_bits(bytes, random_bit_order(BITS, true, &seed), "a random order of bits");
        launch_shared(bytes, bit_reversal(SHARED_BITS), SHARED_LENGTH, "bit reversal");
        launch_shared(bytes, random_order(SHARED_PRIME, &seed), SHARED_PRIME, "a random order");
        launch_users(bytes, TABLE_IN_SHARED, "the table in shared memory", &seed);
        launch_users(bytes, REGISTERS, "the table in registers", &seed);
    }
    return 0;
}
