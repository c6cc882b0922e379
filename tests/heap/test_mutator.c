/* Random mutators against a reference model that shares no code with the heap. */
#include "heap/transfer.h"
#include "lanes.h"
#include "support/heap_fixture.h"

#include <stdlib.h>
#include <string.h>

enum {
    MAX_OBJECTS = 20000,
    BIRTHS = 1500,
    WRITES = 5000,
    ROOTS = 40,
    EPOCHS = 8
};

/* A slot's value: an index into `objects`, or -1 with the null or immediate in `plain`. */
typedef struct model_value {
    int target;
    lw_ref plain;
} model_value;

typedef struct model_object {
    lw_ref ref; /* LW_NULL once it has died */
    lw_shape shape;
    model_value *slots;
    bool reached;
    int written_in; /* the last epoch that wrote to it */
    uint32_t written_slot;
} model_object;

typedef struct world {
    lw_heap *heap;
    uint64_t random;
    model_object objects[MAX_OBJECTS];
    int object_count;
    int living[MAX_OBJECTS];
    uint32_t living_count;
    model_value roots[ROOTS];
    lw_ref *device_roots;
    op ops[MAX_OBJECTS];
} world;

static lw_shape random_shape(world *self) {
    uint32_t kind = test_random(&self->random, 200);
    lw_shape shape = {test_random(&self->random, UINT32_MAX), test_random(&self->random, 7),
                      test_random(&self->random, 40)};
    if (kind == 0) {
        shape.slots = test_random(&self->random, 9000);
    } else if (kind == 1) {
        shape.bytes = test_random(&self->random, 40000);
    } else if (kind < 14) {
        shape.slots = test_random(&self->random, 300);
    } else if (kind < 24) {
        shape.bytes = test_random(&self->random, 2000);
    }
    return shape;
}

static model_value random_value(world *self) {
    uint32_t kind = test_random(&self->random, 10);
    if (kind < 8) {
        return (model_value){self->living[test_random(&self->random, self->living_count)], 0};
    }
    /* An immediate that differs from a live reference in its tag bit alone must not keep it. */
    lw_ref near = self->objects[self->living[test_random(&self->random, self->living_count)]].ref;
    return (model_value){-1, kind == 8 ? LW_NULL : near + 1};
}

static lw_ref ref_of(const world *self, model_value value) {
    return value.target < 0 ? value.plain : self->objects[value.target].ref;
}

static void give_births(world *self) {
    for (int index = 0; index < BIRTHS; index++) {
        op_kind kinds[] = {OP_NEW, OP_NEW, OP_NEW_ELSEWHERE, OP_NONE};
        /* Some warps are whole and some diverge. */
        op_kind kind = index < BIRTHS / 2 ? OP_NEW : kinds[test_random(&self->random, 4)];
        self->ops[index] = (op){.kind = kind, .shape = random_shape(self)};
    }
    assert_int_equal(run_ops(self->heap, self->ops, BIRTHS), 0);
    for (int index = 0; index < BIRTHS; index++) {
        op made = self->ops[index];
        if (made.kind == OP_NONE) {
            continue;
        }
        model_object *object = &self->objects[self->object_count];
        *object = (model_object){.ref = made.result, .shape = made.shape, .written_in = -1};
        object->slots = calloc(made.shape.slots + 1, sizeof *object->slots);
        for (uint32_t slot = 0; slot < made.shape.slots; slot++) {
            object->slots[slot] = (model_value){-1, lw_immediate(-1)};
        }
        self->living[self->living_count++] = self->object_count++;
    }
}

/* An object's slots are written in turn, so that no two lanes write the same one. */
static void write_slots(world *self, int epoch) {
    uint32_t count = 0;
    for (int attempt = 0; attempt < WRITES; attempt++) {
        model_object *object =
            &self->objects[self->living[test_random(&self->random, self->living_count)]];
        if (object->written_in != epoch) {
            object->written_in = epoch;
            object->written_slot = object->shape.slots;
        }
        if (object->written_slot == 0) {
            continue;
        }
        object->written_slot -= 1 + test_random(&self->random, (object->written_slot + 1) / 2) *
                                        test_random(&self->random, 2);
        model_value value = random_value(self);
        object->slots[object->written_slot] = value;
        self->ops[count++] = (op){.kind = (op_kind)(OP_SET + test_random(&self->random, 3)),
                                  .object = object->ref,
                                  .slot = object->written_slot,
                                  .value = ref_of(self, value)};
    }
    run_ops(self->heap, self->ops, count);
}

static void move_roots(world *self) {
    lw_ref refs[ROOTS];
    for (int root = 0; root < ROOTS; root++) {
        if (test_random(&self->random, 3) == 0) {
            self->roots[root] = random_value(self);
        }
        refs[root] = ref_of(self, self->roots[root]);
    }
    test_copy(self->device_roots, refs, sizeof refs);
}

static void reach(world *self, model_value value) {
    if (value.target >= 0 && !self->objects[value.target].reached) {
        self->objects[value.target].reached = true;
        self->living[self->living_count++] = value.target;
    }
}

static void trace(world *self) {
    self->living_count = 0;
    for (int index = 0; index < self->object_count; index++) {
        self->objects[index].reached = false;
    }
    for (int root = 0; root < ROOTS; root++) {
        reach(self, self->roots[root]);
    }
    for (uint32_t next = 0; next < self->living_count; next++) {
        const model_object *object = &self->objects[self->living[next]];
        for (uint32_t slot = 0; slot < object->shape.slots; slot++) {
            reach(self, object->slots[slot]);
        }
    }
}

static void compare_survivors(world *self) {
    static lw_ref refs[MAX_OBJECTS];
    static bool allocated[MAX_OBJECTS];
    for (int index = 0; index < self->object_count; index++) {
        refs[index] = self->objects[index].ref;
    }
    assert_ok(lw_heap_find_allocated(self->heap, refs, (size_t)self->object_count, allocated, NULL,
                                     &error));
    for (int index = 0; index < self->object_count; index++) {
        assert_int_equal(allocated[index], self->objects[index].reached);
        self->objects[index].ref = allocated[index] ? refs[index] : LW_NULL;
    }
}

static void compare_contents(world *self) {
    static lw_ref slots[9000];
    for (uint32_t index = 0; index < self->living_count; index++) {
        const model_object *object = &self->objects[self->living[index]];
        self->ops[index] = (op){.kind = OP_CHECK, .object = object->ref, .shape = object->shape};
    }
    run_ops(self->heap, self->ops, self->living_count);
    /* A sample, since each read is a trip to the device. */
    for (uint32_t index = 0; index < self->living_count; index += 1 + self->living_count / 40) {
        const model_object *object = &self->objects[self->living[index]];
        assert_ok(lw_heap_read_slots(self->heap, object->ref, 0, object->shape.slots, slots, NULL,
                                     &error));
        for (uint32_t slot = 0; slot < object->shape.slots; slot++) {
            assert_int_equal(slots[slot], ref_of(self, object->slots[slot]));
        }
    }
}

/* Returns the last collection's statistics. */
static lw_heap_stats mutate(lw_heap_options options) {
    options.bytes = options.bytes != 0 ? options.bytes : 12 * MIB;
    lw_heap *heap = test_heap_create(options);
    world *self = calloc(1, sizeof *self);
    self->heap = heap;
    self->random = test_seed() + options.techniques_off + options.work_space_bytes;
    self->device_roots = test_device_alloc(ROOTS * sizeof(lw_ref));
    memset(self->roots, -1, sizeof self->roots);
    lw_root_range range = {.base = self->device_roots, .capacity = ROOTS};
    assert_ok(lw_heap_add_roots(heap, range, NULL, NULL, &error));
    lw_heap_stats stats = {0};
    for (int epoch = 0; epoch < (int)test_amount(EPOCHS, 2); epoch++) {
        give_births(self);
        write_slots(self, epoch);
        move_roots(self);
        uint32_t before = self->living_count;
        assert_ok(lw_heap_verify(heap, NULL, &error));
        assert_int_equal(test_stats(heap).used_objects, before);
        stats = test_collect(heap);
        trace(self);
        assert_int_equal(stats.live_objects, self->living_count);
        assert_int_equal(stats.freed_objects, before - self->living_count);
        compare_survivors(self);
        compare_contents(self);
    }
    assert_true(stats.live_objects > ROOTS && stats.freed_objects > ROOTS);
    for (int index = 0; index < self->object_count; index++) {
        free(self->objects[index].slots);
    }
    lw_heap_destroy(heap);
    test_device_free(self->device_roots);
    free(self);
    return stats;
}

static void matches_the_model_with_default_options(void **state) {
    (void)state;
    lw_heap_stats stats = mutate((lw_heap_options){.bytes = 64 * MIB});
    assert_int_equal(stats.region_rounds, 0);
    assert_true(stats.arrays_set_aside > 0);
}

static void matches_the_model_with_any_techniques_off(void **state) {
    (void)state;
    for (uint32_t off = 1; off < 16; off += test_amount(1, 7)) {
        lw_heap_stats stats = mutate((lw_heap_options){.techniques_off = off});
        assert_int_equal(stats.arrays_set_aside == 0, (off & LW_TECHNIQUE_PARALLEL_ARRAYS) != 0);
        assert_int_equal(stats.region_rounds > 0, (off & LW_TECHNIQUE_FRONTIER_QUEUE) != 0);
        assert_true(stats.list_rounds == 0 || !(off & LW_TECHNIQUE_LIST_STEPS));
    }
}

static void matches_the_model_when_the_work_space_overflows(void **state) {
    (void)state;
    const uint64_t work_space_bytes[] = {1, 5, 30, 200};
    for (size_t index = 0; index < 4; index += test_amount(1, 3)) {
        lw_heap_stats stats =
            mutate((lw_heap_options){.work_space_bytes = work_space_bytes[index]});
        assert_true(stats.region_rounds > 0);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(matches_the_model_with_default_options),
        cmocka_unit_test(matches_the_model_with_any_techniques_off),
        cmocka_unit_test(matches_the_model_when_the_work_space_overflows),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
