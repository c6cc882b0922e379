/* wide-queue [auto|gpu|host]: workers pass items of several words through one wait-free queue. */
#include "../common/example.h"
#include "queue.h"

#include <stdio.h>
#include <stdlib.h>

static void trade_on_host(item *taken) {
    lw_waitfree_options options = {.processes = WORKERS,
                                   .kind = LW_WAITFREE_RMW,
                                   .state_words = STATE_WORDS,
                                   .argument_words = MESSAGE_WORDS,
                                   .result_words = MESSAGE_WORDS,
                                   .device = LW_DEVICE_HOST};
    lw_waitfree *queue = NULL;
    CHECK(lw_waitfree_create(&options, &queue, NULL, &error));
#pragma omp parallel for
    for (uint32_t worker = 0; worker < WORKERS; worker++) {
        trade_items(lw_waitfree_join(lw_waitfree_get_view(queue), worker), worker, true, taken);
    }
    lw_waitfree_destroy(queue);
}

/* Each item arrives whole and once, and a worker gets those of one sender in their order. */
static void check_items(const item *taken) {
    bool *arrived = zeros((size_t)WORKERS * ITEMS_EACH, sizeof *arrived);
    for (uint32_t worker = 0; worker < WORKERS; worker++) {
        uint32_t next_serial[WORKERS] = {0};
        for (uint32_t index = 0; index < ITEMS_EACH; index++) {
            item got = taken[worker * ITEMS_EACH + index];
            expect(got.sender < WORKERS && got.serial < ITEMS_EACH &&
                       got.seal == seal_of(got.sender, got.serial),
                   "whole items");
            expect(got.serial >= next_serial[got.sender], "a sender's items in their order");
            expect(!arrived[got.sender * ITEMS_EACH + got.serial], "each item once");
            arrived[got.sender * ITEMS_EACH + got.serial] = true;
            next_serial[got.sender] = got.serial + 1;
        }
    }
    free(arrived);
}

int main(int argc, char **argv) {
    lw_device_info where;
    CHECK(lw_device_choose(wanted_device(argc, argv), &where, &error));
    item *taken = zeros((size_t)WORKERS * ITEMS_EACH, sizeof *taken);
    if (where.device == LW_DEVICE_HOST) {
        trade_on_host(taken);
    }
#ifdef LW_HAVE_CUDA
    expect(where.device == LW_DEVICE_HOST || trade_on_gpu(taken), "the kernel to run");
#endif
    check_items(taken);
    printf("%u items of %u words passed through a queue of %u, among %u workers on the %s\n",
           WORKERS * ITEMS_EACH, ITEM_WORDS, CAPACITY, WORKERS,
           where.device == LW_DEVICE_GPU ? "GPU" : "host");
    free(taken);
    return 0;
}
