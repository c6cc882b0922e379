/* LANES of an object's PROCESSES apply operations: LAST by the last, and OTHERS by each other. */
#include "harness/harness.pml"
c_decl {
    void rmw_start(unsigned last_lane, unsigned others);
}

byte last_lane, others;

init {
    pick_bound(last_lane, "LAST");
    pick_bound(others, "OTHERS");
    explore(rmw_start(now.last_lane, now.others))
}
