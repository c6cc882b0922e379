/* LANES of an object's PROCESSES each propose in whichever of ROUNDS rounds they find open. */
#include "harness/harness.pml"
c_decl {
    void consensus_start(unsigned rounds);
}

byte rounds;

init {
    pick_bound(rounds, "ROUNDS");
    explore(consensus_start(now.rounds))
}
