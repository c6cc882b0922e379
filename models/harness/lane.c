/* The lane's side of a request. This runs on the lane's stack, so it leaves there nothing that
   depends on other lanes. */
#include "harness/access.h"

/* Deeper than the frames that a lane builds between two requests. */
#define SCRUBBED_BYTES 768

void lane_scrub(void) {
    unsigned char dead[SCRUBBED_BYTES] = {0};
    __asm__ volatile("" : : "r"(dead) : "memory");
}

uint64_t lane_call_access(lane_action action, lane_order order, const void *word, uint32_t bytes,
                          uint64_t operand, uint64_t expected) {
    coroutine_request = (lane_request){
        action, order, (void *)word, bytes, operand, expected, NULL, __builtin_return_address(0)};
    /* A set-up may use the core too, and has the memory to itself. */
    return coroutine_running ? coroutine_yield() : access_apply(&coroutine_request);
}

uint32_t lane_call_control(lane_action action, uint32_t count, lane_observer *observer,
                           void *subject) {
    coroutine_request = (lane_request){
        action, LANE_RELAXED, subject, 0, count, 0, observer, __builtin_return_address(0)};
    return (uint32_t)coroutine_yield();
}

static void observe_unmet(void *message) {
    const char *file = message;
    for (const char *letter = message; *letter != '`'; letter++) {
        file = *letter == '/' ? letter + 1 : file;
    }
    model_require("preconditions_hold", false, "%s is false", file);
}

void lane_call_unmet(const char *message) {
    if (coroutine_running) {
        lane_observe(observe_unmet, (void *)message);
    } else {
        observe_unmet((void *)message);
    }
}
