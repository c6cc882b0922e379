/* binary-trees [auto|gpu|host]: allocates many times the heap's size in short-lived trees, beside
   one that lives throughout. A tree of depth d has 2^(d+1) - 1 nodes, which checks the result. */
#include "trees.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define HEAP_BYTES ((uint64_t)4 << 20)
#define LONG_LIVED_DEPTH 14
#define NODES_AT_ONCE (1U << 16)
#define MAX_WORKERS (NODES_AT_ONCE >> 5)
#define TREES_EACH 32

static lw_error error;

static void check(lw_status status) {
    if (status != LW_OK) {
        (void)fprintf(stderr, "binary-trees: %s\n", error.message);
        exit(status == LW_ERROR_NO_GPU ? 3 : 1);
    }
}

static void launch(const lw_heap *heap, forest job) {
    if (lw_heap_get_device(heap) == LW_DEVICE_HOST) {
#pragma omp parallel for
        for (uint32_t worker = 0; worker < job.workers; worker++) {
            grow_trees(job, worker);
        }
        return;
    }
#ifdef LW_HAVE_CUDA
    grow_trees_on_gpu(job);
#endif
}

/* Allocation failed: collect and resume, for as long as collecting helps. */
static void run(lw_heap *heap, forest job) {
    lw_failures failures;
    lw_heap_stats stats;
    do {
        launch(heap, job);
        check(lw_heap_get_failures(heap, &failures, NULL, &error));
        check(lw_collect_if_needed(heap, 0, NULL, &error));
        check(lw_heap_get_stats(heap, &stats, NULL, &error));
    } while (failures.full > 0 && stats.freed_objects > 0);
}

/* The stacks are made first: once nodes survive in every region, no other size finds room. */
static forest plant(lw_heap *heap, uint32_t workers, uint32_t depth, uint32_t trees,
                    lw_roots_id *pin) {
    static lw_shape shapes[MAX_WORKERS + 1];
    static lw_ref objects[MAX_WORKERS + 1];
    shapes[0] = (lw_shape){0, workers, workers * sizeof(progress)};
    for (uint32_t worker = 1; worker <= workers; worker++) {
        shapes[worker] = (lw_shape){0, depth + 1, 0};
    }
    check(lw_collect(heap, NULL, &error));
    check(lw_heap_alloc(heap, shapes, workers + 1, objects, NULL, &error));
    check(lw_heap_write_slots(heap, objects[0], 0, workers, objects + 1, NULL, &error));
    check(lw_heap_pin(heap, objects, 1, pin, NULL, &error));
    return (forest){lw_heap_get_view(heap), objects[0], workers, depth, trees};
}

/* Returns the nodes that the workers counted; exits if that is wrong. */
static uint64_t report(lw_heap *heap, forest job) {
    static progress done[MAX_WORKERS];
    check(lw_heap_read_payload(heap, job.table, 0, job.workers * sizeof *done, done, NULL, &error));
    uint64_t nodes = 0;
    for (uint32_t worker = 0; worker < job.workers; worker++) {
        nodes += done[worker].nodes;
    }
    uint64_t trees = (uint64_t)job.workers * job.trees;
    uint64_t expected = trees * ((2U << job.depth) - 1);
    printf("%6" PRIu64 " x depth %2u: %7" PRIu64 " nodes\n", trees, job.depth, nodes);
    if (nodes != expected) {
        (void)fprintf(stderr, "binary-trees: expected %" PRIu64 " nodes\n", expected);
        exit(1);
    }
    return nodes;
}

static lw_device parse_device(int argc, char **argv) {
    const char *names[] = {
        [LW_DEVICE_AUTO] = "auto", [LW_DEVICE_GPU] = "gpu", [LW_DEVICE_HOST] = "host"};
    for (int device = 0; device < 3; device++) {
        if (argc == 1 || (argc == 2 && strcmp(argv[1], names[device]) == 0)) {
            return (lw_device)device;
        }
    }
    (void)fprintf(stderr, "usage: binary-trees [auto|gpu|host]\n");
    exit(2);
}

int main(int argc, char **argv) {
    lw_heap *heap = NULL;
    lw_heap_options options = {.bytes = HEAP_BYTES, .device = parse_device(argc, argv)};
    check(lw_heap_create(&options, &heap, &error));

    forest long_lived = plant(heap, 1, LONG_LIVED_DEPTH, 1, NULL);
    run(heap, long_lived);
    uint64_t nodes = 0;
    for (uint32_t depth = 4; depth <= 10; depth += 2) {
        lw_roots_id pin = 0;
        forest job = plant(heap, NODES_AT_ONCE >> (depth + 1), depth, TREES_EACH, &pin);
        run(heap, job);
        nodes += report(heap, job);
        check(lw_heap_remove_roots(heap, pin, NULL, &error));
    }

    /* A worker that finds a finished tree on its stack counts it again. */
    progress again = {.height = 1};
    check(lw_heap_write_payload(heap, long_lived.table, 0, sizeof again, &again, NULL, &error));
    run(heap, long_lived);
    nodes += report(heap, long_lived);

    lw_heap_stats stats;
    check(lw_heap_verify(heap, NULL, &error));
    check(lw_heap_get_stats(heap, &stats, NULL, &error));
    printf("%" PRIu64 " MiB of nodes in a heap of %" PRIu64 " MiB on the %s, with %" PRIu64
           " collections\n",
           nodes * 16 >> 20, stats.capacity_bytes >> 20,
           lw_heap_get_device(heap) == LW_DEVICE_GPU ? "GPU" : "host", stats.collections);
    lw_heap_destroy(heap);
    return 0;
}
