/* A bounded queue of items of three words. One operation moves an item and the queue's ends
   together, which no hardware atomic can, and no worker can hold another up within one. */
#ifndef EXAMPLES_WIDE_QUEUE_H
#define EXAMPLES_WIDE_QUEUE_H

#include <lanewise/waitfree.h>

#ifdef __cplusplus
extern "C" {
#endif

#define WORKERS 16U
#define ITEMS_EACH 500U
#define CAPACITY 8U
/* An item is its sender, its serial number, and a word that depends on both. */
#define ITEM_WORDS 3U

/* The state is the counts of items put and taken, and the items. An argument is PUT or TAKE, and
   an item; a result is whether that could be done, and an item. */
#define STATE_WORDS (2 + CAPACITY * ITEM_WORDS)
#define MESSAGE_WORDS (1 + ITEM_WORDS)
enum {
    PUT,
    TAKE
};

LW_PORTABLE void queue_function(uint32_t *state, const uint32_t *argument, uint32_t *result) {
    bool puts = argument[0] == PUT;
    if (state[PUT] - state[TAKE] == (puts ? CAPACITY : 0)) {
        return;
    }
    uint32_t start = 2 + state[argument[0]]++ % CAPACITY * ITEM_WORDS;
    result[0] = true;
    for (uint32_t word = 0; word < ITEM_WORDS; word++) {
        if (puts) {
            state[start + word] = argument[1 + word];
        } else {
            result[1 + word] = state[start + word];
        }
    }
}

typedef struct item {
    uint32_t sender;
    uint32_t serial;
    uint32_t seal;
} item;

LW_PORTABLE uint32_t seal_of(uint32_t sender, uint32_t serial) {
    return (sender * ITEMS_EACH + serial) * 0x9e3779b1U;
}

/* Puts ITEMS_EACH items and takes as many, and turns to the other job when one cannot be done.
   Of a warp, only one lane `keeps` what it takes. */
LW_PORTABLE void trade_items(lw_process self, uint32_t worker, bool keeps, item *taken) {
    uint32_t done[2] = {0, 0};
    for (uint32_t job = PUT; done[PUT] < ITEMS_EACH || done[TAKE] < ITEMS_EACH;) {
        uint32_t argument[MESSAGE_WORDS] = {job, worker, done[PUT], seal_of(worker, done[PUT])};
        uint32_t result[MESSAGE_WORDS] = {0};
        if (done[job] < ITEMS_EACH) {
            lw_rmw_apply(self, queue_function, argument, result);
        }
        if (result[0] && job == TAKE && keeps) {
            item received = {result[1], result[2], result[3]};
            taken[worker * ITEMS_EACH + done[TAKE]] = received;
        }
        done[job] += result[0];
        job = result[0] ? job : PUT + TAKE - job;
    }
}

/* The workers are the warps of a block, and the queue is in its shared memory. */
bool trade_on_gpu(item *taken);

#ifdef __cplusplus
}
#endif
#endif
