#include "example.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

void check_status(lw_status status, const lw_error *error) {
    if (status != LW_OK) {
        (void)fprintf(stderr, "error: %s\n", error->message);
        exit(status == LW_ERROR_NO_GPU ? 3 : 1);
    }
}

void expect(bool holds, const char *what) {
    if (!holds) {
        (void)fprintf(stderr, "error: expected %s\n", what);
        exit(1);
    }
}

void *zeros(size_t count, size_t size) {
    void *memory = calloc(count, size);
    expect(memory != NULL, "enough host memory");
    return memory;
}

lw_device wanted_device(int argc, char **argv) {
    const char *names[] = {
        [LW_DEVICE_AUTO] = "auto", [LW_DEVICE_GPU] = "gpu", [LW_DEVICE_HOST] = "host"};
    for (int device = 0; device < 3; device++) {
        if (argc == 1 || (argc == 2 && strcmp(argv[1], names[device]) == 0)) {
            return (lw_device)device;
        }
    }
    (void)fprintf(stderr, "usage: %s [auto|gpu|host]\n", argv[0]);
    exit(2);
}

lw_heap *open_heap(int argc, char **argv, uint64_t bytes) {
    lw_heap *heap = NULL;
    lw_heap_options options = {.bytes = bytes, .device = wanted_device(argc, argv)};
    CHECK(lw_heap_create(&options, &heap, &error));
    return heap;
}

void close_heap(lw_heap *heap) {
    lw_heap_stats stats;
    CHECK(lw_heap_verify(heap, NULL, &error));
    CHECK(lw_heap_get_stats(heap, &stats, NULL, &error));
    printf("%" PRIu64 " MiB of objects in a heap of %" PRIu64 " MiB on the %s, with %" PRIu64
           " collections\n",
           stats.all_allocated_bytes >> 20, stats.capacity_bytes >> 20,
           lw_heap_get_device(heap) == LW_DEVICE_GPU ? "GPU" : "host", stats.collections);
    lw_heap_destroy(heap);
}

lw_ref new_root(lw_heap *heap, uint32_t slots, uint32_t weak_slots, uint64_t bytes,
                lw_roots_id *pin) {
    lw_ref object = LW_NULL;
    lw_shape shape = {0, slots, bytes};
    CHECK(lw_heap_alloc_weak(heap, &shape, &weak_slots, 1, &object, NULL, &error));
    CHECK(lw_heap_pin(heap, &object, 1, pin, NULL, &error));
    return object;
}

void *copy_payload(lw_heap *heap, lw_ref object) {
    lw_shape shape;
    CHECK(lw_heap_read_shape(heap, object, &shape, NULL, &error));
    void *copy = zeros(shape.bytes, 1);
    CHECK(lw_heap_read_payload(heap, object, 0, shape.bytes, copy, NULL, &error));
    return copy;
}

lw_ref *copy_slots(lw_heap *heap, lw_ref object) {
    lw_shape shape;
    CHECK(lw_heap_read_shape(heap, object, &shape, NULL, &error));
    lw_ref *copy = zeros(shape.slots, sizeof *copy);
    CHECK(lw_heap_read_slots(heap, object, 0, shape.slots, copy, NULL, &error));
    return copy;
}

void launch_crew(const crew *team, lw_stream stream) {
    if (lw_heap_get_device(team->heap) == LW_DEVICE_GPU) {
        team->work_on_gpu(team->job, team->workers, stream);
        return;
    }
#pragma omp parallel for
    for (uint32_t worker = 0; worker < team->workers; worker++) {
        team->work(team->job, worker);
    }
}

static lw_status resume(void *team, lw_stream stream, lw_error *error) {
    (void)error;
    launch_crew(team, stream);
    return LW_OK;
}

void run_crew(crew team) {
    CHECK(lw_heap_run(team.heap, resume, &team, NULL, &error));
}
