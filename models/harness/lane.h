/* What a lane's program may ask of the harness, besides the port. */
#ifndef MODELS_HARNESS_LANE_H
#define MODELS_HARNESS_LANE_H

#include <stdbool.h>
#include <stdint.h>

/* harness.pml has one alternative for each option. */
#define LANE_MAX_OPTIONS 12U
#define LANE_NO_ITEM UINT32_MAX
#define LANE_INLINE static inline __attribute__((always_inline))

typedef enum lane_action {
    LANE_LOAD,
    LANE_STORE,
    LANE_ADD,
    LANE_OR,
    LANE_MAX,
    LANE_EXCHANGE,
    LANE_COMPARE_SWAP,
    LANE_AWAIT_CHANGE,
    LANE_FENCE,
    LANE_PAUSE,
    LANE_BARRIER,
    LANE_TAKE,
    LANE_CHOOSE,
    LANE_OBSERVE,
    LANE_FINISH,
    LANE_STRAY,   /* a plain access to memory that is not the lane's to touch */
    LANE_RUNAWAY, /* more plain accesses than one step may make */
} lane_action;

typedef enum lane_order {
    LANE_RELAXED,
    LANE_ACQUIRE,
    LANE_RELEASE,
    LANE_ACQ_REL,
    /* Relaxed, on the newest value, and within the lane's last step: no other lane comes between. */
    LANE_JOINED,
} lane_order;

typedef void lane_observer(void *subject);

uint64_t lane_call_access(lane_action action, lane_order order, const void *word, uint32_t bytes,
                          uint64_t operand, uint64_t expected);
uint32_t lane_call_control(lane_action action, uint32_t count, lane_observer *observer,
                           void *subject);

/* Violates preconditions_hold. The message is "PATH:LINE: `CONDITION`". */
void lane_call_unmet(const char *message);

/* Zeroes the dead stack, whose leftovers would otherwise tell equal states apart. */
void lane_scrub(void);

/* One indivisible access to a word of 4 or 8 bytes. Returns what the word held before. */
LANE_INLINE uint64_t lane_access(lane_action action, lane_order order, const void *word,
                                 uint32_t bytes, uint64_t operand, uint64_t expected) {
    lane_scrub();
    uint64_t before = lane_call_access(action, order, word, bytes, operand, expected);
    lane_scrub();
    return before;
}

LANE_INLINE uint32_t lane_control(lane_action action, uint32_t count, lane_observer *observer,
                                  void *subject) {
    lane_scrub();
    uint32_t answer = lane_call_control(action, count, observer, subject);
    lane_scrub();
    return answer;
}

/* Sequentially consistent: the lane hears of all that any lane knew at an earlier fence. */
LANE_INLINE void lane_fence(void) {
    lane_control(LANE_FENCE, 0, 0, 0);
}

/* For a loop that polls. Waits until some lane has written since this one's last pause. */
LANE_INLINE void lane_pause(void) {
    lane_control(LANE_PAUSE, 0, 0, 0);
}

/* Ends the lane where it stands. */
LANE_INLINE void lane_stop(void) {
    lane_control(LANE_FINISH, 0, 0, 0);
}

/* Waits for all lanes, and orders every access before it ahead of every access after it. */
LANE_INLINE void lane_barrier(void) {
    lane_control(LANE_BARRIER, 0, 0, 0);
}

/* Any of `count` items that no lane has taken since the last barrier, or LANE_NO_ITEM. */
LANE_INLINE uint32_t lane_take(uint32_t count) {
    return lane_control(LANE_TAKE, count, 0, 0);
}

/* Any number below `count`. */
LANE_INLINE uint32_t lane_choose(uint32_t count) {
    return lane_control(LANE_CHOOSE, count, 0, 0);
}

/* Runs `observer` within the current step. It may read anything, and write ghost memory and
   `subject`, without that counting as an access. */
LANE_INLINE void lane_observe(lane_observer *observer, void *subject) {
    lane_control(LANE_OBSERVE, 0, observer, subject);
}

#endif
