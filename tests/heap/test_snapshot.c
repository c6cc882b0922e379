/* Saving and loading through the public API. */
#include "support/heap_fixture.h"
#include "support/scratch.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define OBJECTS 150U
#define MOST_SLOTS 5000U
#define MOST_BYTES 40000U
/* The objects in reverse, then a null, an immediate and a repeat. */
#define ROOTS (OBJECTS + 3)

static lw_heap *heap_of(uint64_t bytes) {
    return test_heap_create((lw_heap_options){.bytes = bytes});
}

typedef struct content {
    lw_shape shape;
    lw_ref slots[MOST_SLOTS];
    unsigned char payload[MOST_BYTES];
} content;

static lw_shape shape_of(uint32_t index, uint64_t seed) {
    seed += index;
    uint32_t tag = index == 0 ? UINT32_MAX : test_random(&seed, UINT32_MAX);
    uint32_t slots = index % 50 == 1 ? MOST_SLOTS : test_random(&seed, 40);
    return (lw_shape){tag, slots, index % 30 == 1 ? MOST_BYTES - index : test_random(&seed, 50)};
}

/* What object `index` holds, in a heap where the objects are `objects`. */
static void describe(uint32_t index, uint64_t seed, const lw_ref *objects, content *wanted) {
    wanted->shape = shape_of(index, seed);
    seed += index;
    for (uint32_t slot = 0; slot < wanted->shape.slots; slot++) {
        const lw_ref choices[] = {LW_NULL,
                                  lw_immediate(LW_IMMEDIATE_MIN),
                                  lw_immediate(LW_IMMEDIATE_MAX),
                                  lw_immediate(-(int32_t)slot),
                                  objects[index],
                                  objects[test_random(&seed, OBJECTS)]};
        wanted->slots[slot] = choices[test_random(&seed, sizeof choices / sizeof *choices)];
    }
    for (uint64_t at = 0; at < wanted->shape.bytes; at++) {
        wanted->payload[at] = index % 4 == 0 ? 0 : (unsigned char)test_random(&seed, 256);
    }
}

static void list_roots(const lw_ref *objects, lw_ref *roots) {
    for (uint32_t index = 0; index < OBJECTS; index++) {
        roots[index] = objects[OBJECTS - 1 - index];
    }
    roots[OBJECTS] = LW_NULL;
    roots[OBJECTS + 1] = lw_immediate(-7);
    roots[OBJECTS + 2] = objects[3];
}

static void save_sample(const char *name, uint64_t seed) {
    static content wanted;
    lw_heap *heap = heap_of(8 * MIB);
    lw_ref objects[OBJECTS];
    for (uint32_t index = 0; index < OBJECTS; index++) {
        lw_shape shape = shape_of(index, seed);
        objects[index] = test_new(heap, shape.tag, shape.slots, shape.bytes);
    }
    for (uint32_t index = 0; index < OBJECTS; index++) {
        describe(index, seed, objects, &wanted);
        assert_ok(lw_heap_write_slots(heap, objects[index], 0, wanted.shape.slots, wanted.slots,
                                      NULL, &error));
        assert_ok(lw_heap_write_payload(heap, objects[index], 0, wanted.shape.bytes, wanted.payload,
                                        NULL, &error));
    }
    (void)test_new(heap, 1, 1, 1); /* garbage is saved too */
    lw_ref roots[ROOTS];
    list_roots(objects, roots);
    assert_ok(lw_heap_pin(heap, roots, 10, NULL, NULL, &error));
    assert_ok(lw_heap_pin(heap, roots + 10, ROOTS - 10, NULL, NULL, &error));
    assert_ok(lw_heap_save(heap, name, NULL, &error));
    lw_heap_destroy(heap);
}

static void expect_sample(lw_heap *heap, const lw_ref *roots, uint64_t seed) {
    static content wanted;
    static content found;
    lw_ref objects[OBJECTS];
    for (uint32_t index = 0; index < OBJECTS; index++) {
        objects[index] = roots[OBJECTS - 1 - index];
    }
    lw_ref wanted_roots[ROOTS];
    list_roots(objects, wanted_roots);
    assert_memory_equal(roots, wanted_roots, sizeof wanted_roots);
    for (uint32_t index = 0; index < OBJECTS; index++) {
        describe(index, seed, objects, &wanted);
        lw_shape shape = wanted.shape;
        lw_ref object = objects[index];
        assert_ok(lw_heap_read_shape(heap, object, &found.shape, NULL, &error));
        assert_memory_equal(&found.shape, &shape, sizeof shape);
        assert_ok(lw_heap_read_slots(heap, object, 0, shape.slots, found.slots, NULL, &error));
        assert_memory_equal(found.slots, wanted.slots, shape.slots * sizeof(lw_ref));
        assert_ok(lw_heap_read_payload(heap, object, 0, shape.bytes, found.payload, NULL, &error));
        assert_memory_equal(found.payload, wanted.payload, shape.bytes);
    }
}

static lw_ref *load(lw_heap *heap, const char *name, size_t wanted_roots) {
    lw_ref *roots = NULL;
    size_t count = 0;
    assert_ok(lw_heap_load(heap, name, &roots, &count, NULL, &error));
    assert_int_equal(count, wanted_roots);
    return roots;
}

static void everything_survives_a_round_trip(void **state) {
    (void)state;
    uint64_t seed = test_seed();
    save_sample("sample", seed);
    uint64_t bytes = 0;
    assert_ok(lw_snapshot_heap_bytes("sample", &bytes, &error));
    lw_heap *heap = heap_of(bytes);
    lw_ref *roots = load(heap, "sample", ROOTS);
    assert_ok(lw_heap_pin(heap, roots, ROOTS, NULL, NULL, &error));
    lw_heap_stats stats = test_collect(heap);
    assert_int_equal(stats.live_objects, OBJECTS);
    assert_int_equal(stats.freed_objects, 1);
    expect_sample(heap, roots, seed);
    free(roots);
    lw_heap_destroy(heap);
}

static void loading_adds_unrooted_objects_to_those_there(void **state) {
    (void)state;
    uint64_t seed = test_seed();
    save_sample("one", seed);
    save_sample("other", seed + OBJECTS);
    lw_heap *heap = heap_of(8 * MIB);
    lw_ref *one = load(heap, "one", ROOTS);
    lw_ref *other = load(heap, "other", ROOTS);
    expect_sample(heap, one, seed);
    assert_ok(lw_heap_pin(heap, other, ROOTS, NULL, NULL, &error));
    assert_int_equal(test_collect(heap).freed_objects, OBJECTS + 2);
    free(one);
    one = load(heap, "one", ROOTS); /* into cells that were used before */
    expect_sample(heap, one, seed);
    expect_sample(heap, other, seed + OBJECTS);
    free(one);
    free(other);
    lw_heap_destroy(heap);
}

static void a_heap_that_is_too_small_recovers(void **state) {
    (void)state;
    save_sample("sample", test_seed());
    lw_heap *heap = heap_of(LW_HEAP_MIN_BYTES);
    lw_ref stale = LW_NULL;
    lw_ref *roots = &stale;
    size_t count = 1;
    assert_status(lw_heap_load(heap, "sample", &roots, &count, NULL, &error), LW_ERROR_HEAP_FULL,
                  "sample: ");
    assert_null(roots);
    assert_int_equal(count, 0);
    assert_int_equal(test_collect(heap).used_objects, 0);
    (void)test_new(heap, 0, 0, MOST_BYTES);
    lw_heap_destroy(heap);
}

static void empty_heaps_and_zero_payloads_take_no_room(void **state) {
    (void)state;
    lw_heap *heap = heap_of(8 * MIB);
    assert_ok(lw_heap_save(heap, "empty", NULL, &error));
    (void)test_new(heap, 0, 0, 3 * MIB);
    assert_ok(lw_heap_save(heap, "zeros", NULL, &error));
    lw_buffer file = scratch_read("zeros");
    assert_in_range(file.size, 1, 256);
    free(load(heap, "empty", 0));
    free(load(heap, "zeros", 0));
    assert_int_equal(test_stats(heap).used_objects, 2);
    assert_in_range(test_stats(heap).used_bytes, 6 * MIB, 7 * MIB);
    lw_buffer_free(&file);
    lw_heap_destroy(heap);
}

static void bad_files_and_arguments_change_nothing(void **state) {
    (void)state;
    save_sample("cut", test_seed());
    assert_int_equal(truncate("cut", 1000), 0);
    lw_heap *heap = heap_of(8 * MIB);
    lw_ref *roots = NULL;
    size_t count = 0;
    uint64_t bytes = 0;
    assert_status(lw_heap_load(heap, "cut", &roots, &count, NULL, &error), LW_ERROR_INPUT,
                  "cut: byte 1000: truncated");
    assert_status(lw_heap_load(heap, "none", &roots, &count, NULL, &error), LW_ERROR_IO, "none");
    assert_status(lw_heap_load(heap, "cut", NULL, &count, NULL, &error), LW_ERROR_ARGUMENT, "NULL");
    assert_int_equal(lw_heap_load(heap, "cut", &roots, &count, NULL, NULL), LW_ERROR_INPUT);
    assert_status(lw_snapshot_heap_bytes("cut", &bytes, &error), LW_ERROR_INPUT, "truncated");
    assert_status(lw_snapshot_heap_bytes(NULL, &bytes, &error), LW_ERROR_ARGUMENT, "NULL");
    assert_status(lw_heap_save(heap, NULL, NULL, &error), LW_ERROR_ARGUMENT, "NULL");
    assert_status(lw_heap_save(heap, "no/folder", NULL, &error), LW_ERROR_IO, "cannot write");
    assert_int_equal(test_stats(heap).used_objects, 0);
    lw_heap_destroy(heap);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(everything_survives_a_round_trip),
        cmocka_unit_test(loading_adds_unrooted_objects_to_those_there),
        cmocka_unit_test(a_heap_that_is_too_small_recovers),
        cmocka_unit_test(empty_heaps_and_zero_payloads_take_no_room),
        cmocka_unit_test(bad_files_and_arguments_change_nothing),
    };
    return cmocka_run_group_tests(tests, scratch_enter, scratch_leave);
}
