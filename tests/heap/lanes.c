#include "lanes.h"

#include "support/heap_fixture.h"

/* More threads than a small machine has cores, so that some are preempted in mid-step. */
#define HOST_LANES 4

static bool host_launch(launch job, lw_stream stream) {
    (void)stream;
#pragma omp parallel for schedule(static, 8) num_threads(HOST_LANES)
    for (uint32_t index = 0; index < job.count; index++) {
        op_run(job, index);
    }
    return true;
}

static bool host_stream_create(lw_stream *stream) {
    *stream = NULL;
    return true;
}

static bool host_ignore(lw_stream stream) {
    return stream == NULL;
}

static bool host_wait_for_all(void) {
    return true;
}

const lanes_driver *driver(void) {
    static const lanes_driver host_driver = {host_launch, host_stream_create, host_ignore,
                                             host_ignore, host_wait_for_all,  NULL};
#ifdef LW_HAVE_CUDA
    if (test_device() == LW_DEVICE_GPU) {
        return &gpu_driver;
    }
#endif
    return &host_driver;
}

launch launch_create(const lw_heap *heap, const op *ops, uint32_t count) {
    lw_heap_view view = lw_heap_get_view(heap);
    launch job = {.heap = view, .other_heap = view, .count = count};
    job.ops = test_device_alloc((count + 1) * sizeof *ops);
    test_copy(job.ops, ops, count * sizeof *ops);
    return job;
}

uint64_t launch_read(launch job, op *ops) {
    assert_true(driver()->wait_for_all());
    test_copy(ops, job.ops, job.count * sizeof *ops);
    uint64_t nulls = 0;
    for (uint32_t index = 0; index < job.count; index++) {
        assert_int_equal(ops[index].faults, 0);
        nulls += ops[index].nulls;
    }
    return nulls;
}

lw_root_range launch_results(launch job) {
    return (lw_root_range){.base = &job.ops->result, .capacity = job.count, .stride = sizeof(op)};
}

uint64_t run_ops(const lw_heap *heap, op *ops, uint32_t count) {
    launch job = launch_create(heap, ops, count);
    assert_true(driver()->launch(job, NULL));
    uint64_t nulls = launch_read(job, ops);
    test_device_free(job.ops);
    return nulls;
}
