#include "ticket_lock.h"

/* The port only waits on 64 bits, so this asks the harness directly. */
static uint32_t await_change(const uint32_t *word, uint32_t seen) {
    return (uint32_t)lane_access(LANE_AWAIT_CHANGE, LANE_RELAXED, word, sizeof *word, 0, seen);
}

static uint32_t enter(void) {
    uint32_t ticket = lw_fetch_add_relaxed_device(&lock->next, 1);
    for (uint32_t seen; (seen = lw_load_acquire_device(&lock->serving)) != ticket;) {
        await_change(&lock->serving, seen);
    }
    lane_observe(observe_entry, 0);
    return ticket;
}

static void leave(uint32_t ticket) {
    lane_observe(observe_exit, 0);
    lw_store_release_device(&lock->serving, ticket + 1);
}

void ticket_lock_lane(uint32_t number) {
    (void)number;
    for (uint32_t round = 0; round < rounds; round++) {
        uint32_t ticket = enter();
        lock->counter++;
        lw_load_relaxed_device(&lock->next); /* lets other lanes run while this one is inside */
        leave(ticket);
    }
}
