/* What the examples share: errors, the command line, and running workers on either back end. */
#ifndef EXAMPLES_EXAMPLE_H
#define EXAMPLES_EXAMPLE_H

#include <lanewise/heap.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Both end the program with a message if something is wrong. `call` takes `&error` last. */
#define CHECK(call)                                                                                \
    do {                                                                                           \
        lw_error error;                                                                            \
        check_status(call, &error);                                                                \
    } while (0)
void check_status(lw_status status, const lw_error *error);
void expect(bool holds, const char *what);
/* calloc, which ends the program if it fails. */
void *zeros(size_t count, size_t size);

/* The device that the command line names: [auto|gpu|host]. */
lw_device wanted_device(int argc, char **argv);
/* A heap on that device. */
lw_heap *open_heap(int argc, char **argv, uint64_t bytes);
/* Verifies the heap, prints what it has done, and destroys it. */
void close_heap(lw_heap *heap);

/* A new, pinned object. `pin` may be NULL. */
lw_ref new_root(lw_heap *heap, uint32_t slots, uint32_t weak_slots, uint64_t bytes,
                lw_roots_id *pin);
/* Copies for free(). */
void *copy_payload(lw_heap *heap, lw_ref object);
lw_ref *copy_slots(lw_heap *heap, lw_ref object);

/* `workers` threads each call work(job, their number). */
typedef struct crew {
    lw_heap *heap;
    const void *job;
    uint32_t workers;
    void (*work)(const void *job, uint32_t worker);
    void (*work_on_gpu)(const void *job, uint32_t workers, lw_stream stream); /* see kernel.h */
} crew;

#ifdef LW_HAVE_CUDA
#define ON_BOTH(work) work, work##_on_gpu
#else
#define ON_BOTH(work) work, NULL
#endif

void launch_crew(const crew *team, lw_stream stream);
/* Launches again after a collection for as long as workers run out of room. */
void run_crew(crew team);

/* Waits until the warp's other workers have called this too, or returned. Loops of atomics let
   lanes drift apart, and lanes that are apart run one after another. */
LW_PORTABLE void regroup(void) {
#ifdef __CUDA_ARCH__
    __syncwarp();
#endif
}

/* A bijection that scatters neighbours: the examples' hash, and their random numbers. */
LW_PORTABLE uint32_t mix(uint32_t value) {
    value = (value ^ (value >> 16)) * 0x7feb352dU;
    value = (value ^ (value >> 15)) * 0x846ca68bU;
    return value ^ (value >> 16);
}

#ifdef __cplusplus
}
#endif
#endif
