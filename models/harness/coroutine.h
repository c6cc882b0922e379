/* Suspended lanes as values. All lanes run on one stack, which is copied in and out, so a
   lane's whole private state is a byte string that the search can store and compare. */
#ifndef MODELS_HARNESS_COROUTINE_H
#define MODELS_HARNESS_COROUTINE_H

#include "harness/lane.h"

#define COROUTINE_STACK_BYTES 8192U

/* Why a lane stopped. It has no padding, since its bytes are compared. */
typedef struct lane_request {
    lane_action action;
    lane_order order;
    void *address; /* the word, or the observer's subject */
    uint64_t bytes;
    uint64_t operand; /* or the count of items or options */
    uint64_t expected;
    lane_observer *observer;
    const void *caller;
} lane_request;

/* The loaded lane's request, and the lowest address of the stack. */
extern lane_request coroutine_request;
extern unsigned char *coroutine_stack;
extern bool coroutine_running;

/* Loads a lane that will call `body` with the first answer that it gets. */
void coroutine_create(void (*body)(uint32_t));

/* Runs the loaded lane until its next request. */
void coroutine_resume(uint64_t answer);

/* For the lane, once it has filled in coroutine_request. Returns the answer. */
uint64_t coroutine_yield(void);

uint32_t coroutine_save(void);
void coroutine_load(uint32_t number);
const lane_request *coroutine_saved_request(uint32_t number);

#endif
