/* misstep STEP ITEM CALLS SHIFT [TECHNIQUES_OFF]: collects a heap that has every kind of item,
   with that misstep, and prints how many objects survive. */
#include "misstep.h"

#include "support/heap_fixture.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

/* Several chunks, and more objects than the queue holds. */
#define LEAVES 300U
#define WORK_SPACE_BYTES 512U

/* The leaves are granules 0 to 299, in region 0. Their array is in region 1. */
static lw_heap *build_heap(uint32_t techniques_off) {
    lw_heap *heap = test_heap_create((lw_heap_options){
        .bytes = MIB, .work_space_bytes = WORK_SPACE_BYTES, .techniques_off = techniques_off});
    lw_ref leaves[LEAVES];
    for (uint32_t leaf = 0; leaf < LEAVES; leaf++) {
        leaves[leaf] = test_new(heap, 0, 0, 0);
    }
    lw_ref array = test_new(heap, 0, LEAVES, 0);
    assert_ok(lw_heap_write_slots(heap, array, 0, LEAVES, leaves, NULL, &error));
    assert_ok(lw_heap_pin(heap, &array, 1, NULL, NULL, &error));
    assert_ok(lw_heap_pin(heap, leaves, LEAVES / 2, NULL, NULL, &error));
    return heap;
}

static uint32_t number(const char *text) {
    return (uint32_t)strtoul(text, NULL, 0);
}

int main(int count, char **arguments) {
    if (count < 5) {
        return 2;
    }
    misstep planned = {"", number(arguments[2]), number(arguments[3]), number(arguments[4])};
    (void)snprintf(planned.step, sizeof planned.step, "%s", arguments[1]);
    lw_heap *heap = build_heap(count > 5 ? number(arguments[5]) : 0);
    plan_on_host(planned);
#ifdef LW_HAVE_CUDA
    if (test_device() == LW_DEVICE_GPU) {
        plan_on_gpu(planned);
    }
#endif
    printf("%" PRIu64 " live\n", test_collect(heap).live_objects);
    lw_heap_destroy(heap);
    return 0;
}
