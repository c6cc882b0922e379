/* LANES lanes each enter a ticket lock ROUNDS times. */
#include "harness/harness.pml"
c_decl {
    void ticket_lock_start(unsigned rounds);
}

byte rounds;

init {
    pick_bound(rounds, "ROUNDS");
    explore(ticket_lock_start(now.rounds))
}
