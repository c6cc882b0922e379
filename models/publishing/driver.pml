/* LANES lanes share a list of objects through one slot, by the public API. Each makes TURNS
   moves, of any of the MOVES, with objects of any one of the SIZES. */
#include "harness/harness.pml"
c_decl {
    void publishing_start(unsigned size);
}

byte size;

init {
    pick_bound(size, "SIZES");
    explore(publishing_start(now.size))
}
