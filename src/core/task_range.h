/* A queue is one word: a range of batches, with the next one in the high half and the end in the
   low. One addition thus takes batches and tells whether there were any.

   Whoever's addition carries the next past the end holds the queue, until it stores another range.
   Additions to a held queue take nothing, and that store wipes them out. */
#ifndef LW_CORE_TASK_RANGE_H
#define LW_CORE_TASK_RANGE_H

#include <lanewise/core/task_board.h>

#define LW_RANGE_STEP ((uint64_t)0x100000000U)
/* The next of a queue that gets no more batches in this launch. */
#define LW_RANGE_CLOSED 0x80000000U

/*@ logic integer range_next(integer range) = range / LW_RANGE_STEP;
    logic integer range_end(integer range) = range % LW_RANGE_STEP; */

/*@ assigns \nothing;
    ensures reads_back: range_next(\result) == next && range_end(\result) == end; */
LW_CORE uint64_t lw_range_of(uint32_t next, uint32_t end) {
    return next * LW_RANGE_STEP + end;
}

/*@ assigns \nothing;
    ensures exact: \result == range_next(range); */
LW_CORE uint32_t lw_range_next(uint64_t range) {
    return (uint32_t)(range / LW_RANGE_STEP);
}

/*@ assigns \nothing;
    ensures exact: \result == range_end(range); */
LW_CORE uint32_t lw_range_end(uint64_t range) {
    return (uint32_t)(range % LW_RANGE_STEP);
}

/*@ assigns \nothing;
    ensures exact: \result == \max(0, range_end(range) - range_next(range)); */
LW_CORE uint32_t lw_range_length(uint64_t range) {
    uint32_t next = lw_range_next(range);
    uint32_t end = lw_range_end(range);
    return next < end ? end - next : 0;
}

/*@ assigns \nothing;
    ensures exact: \result <==> range_next(range) >= LW_RANGE_CLOSED; */
LW_CORE bool lw_range_is_closed(uint64_t range) {
    return lw_range_next(range) >= LW_RANGE_CLOSED;
}

/*@ assigns \nothing;
    ensures exact: \result <==> range_end(range) < range_next(range) < LW_RANGE_CLOSED; */
LW_CORE bool lw_range_is_held(uint64_t range) {
    return lw_range_next(range) > lw_range_end(range) && !lw_range_is_closed(range);
}

#endif
