/* LANES lanes make REQUESTS requests each, of any of the KINDS, under every interleaving. The
   heap is any that a sweep can leave of REGIONS regions, each in one of the FILLS. After each of
   the COLLECTIONS, which any of the objects survive, the lanes make their requests anew. */
#include "harness/harness.pml"
c_decl {
\#include "allocation/driver.h"
}

#define MAX_REGIONS 8

byte regions, region, fill[MAX_REGIONS];
byte lane_count, kind_count, index, first[MAX_LANES];

/* Lanes are alike, so their first requests may as well be in order. They choose the later ones
   as they go. */
inline pick_first_requests() {
    c_code { now.lane_count = model_lanes(); now.kind_count = model_bound_count("KINDS"); };
    pick(first[0], 0, kind_count - 1);
    for (index : 1 .. lane_count - 1) {
        pick(first[index], first[index - 1], kind_count - 1)
    }
}

init {
    pick_bound(regions, "REGIONS");
    if
    :: regions > MAX_REGIONS -> c_code { model_give_up("REGIONS is at most 8"); }
    :: else
    fi;
    for (region : 0 .. regions - 1) {
        pick_bound(fill[region], "FILLS")
    }
    pick_first_requests();
    explore(allocation_start(now.regions, now.fill, now.first))
}
