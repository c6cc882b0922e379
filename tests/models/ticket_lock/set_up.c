#include "harness/model.h"
#include "ticket_lock.h"

ticket_lock *lock;
uint32_t rounds;
static uint32_t *inside;

void observe_entry(void *unused) {
    (void)unused;
    model_note("enters");
    model_cover("contended", lock->next > lock->serving + 1);
    model_require("mutual_exclusion", ++*inside == 1, "two lanes are inside");
}

void observe_exit(void *unused) {
    (void)unused;
    --*inside;
}

static void check_counter(void) {
    model_require("no_lost_update", lock->counter == rounds * model_lanes(), "the counter is %u",
                  lock->counter);
}

void ticket_lock_start(unsigned count) {
    rounds = count;
    lock = model_allocate(MODEL_SHARED, "lock", 1, sizeof *lock);
    inside = model_allocate(MODEL_GHOST, "inside", 1, sizeof *inside);
    model_label(&lock->next, "next", 1, sizeof lock->next);
    model_label(&lock->serving, "serving", 1, sizeof lock->serving);
    model_label(&lock->counter, "counter", 1, sizeof lock->counter);
    model_start((model_program){.lane = ticket_lock_lane, .at_end = check_counter});
}
