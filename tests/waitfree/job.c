#include "support/fixture.h"
#include "work.h"

static lw_waitfree *grid_object(job plan) {
    lw_waitfree_options options = {.processes = plan.processes, .device = test_device()};
    if (plan.work == WORK_TALLY) {
        options.kind = LW_WAITFREE_RMW;
        options.state_words = options.result_words = ENTRY_WORDS;
        options.argument_words = TALLY_ARGUMENT_WORDS;
    } else if (plan.work == WORK_CONSENSUS) {
        options.kind = LW_WAITFREE_CONSENSUS;
        options.state_words = ENTRY_WORDS;
    }
    lw_waitfree *object = NULL;
    assert_ok(lw_waitfree_create(&options, &object, NULL, &error));
    return object;
}

entry *run_job(job plan) {
    lw_waitfree *object = grid_object(plan);
    lw_waitfree_view view = lw_waitfree_get_view(object);
    uint64_t bytes = (uint64_t)plan.objects * plan.processes * plan.calls * sizeof(entry);
    entry *entries = test_host_alloc(bytes);
    if (test_device() == LW_DEVICE_HOST) {
        run_on_host(plan, &view, entries);
    }
#ifdef LW_HAVE_CUDA
    if (test_device() == LW_DEVICE_GPU) {
        entry *on_gpu = test_device_alloc(bytes);
        assert_true(run_on_gpu(plan, &view, on_gpu));
        test_copy(entries, on_gpu, bytes);
        test_device_free(on_gpu);
    }
#endif
    lw_waitfree_destroy(object);
    return entries;
}
