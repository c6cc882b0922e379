/* Distinct references are no more than the granules. This keeps the counters from wrapping. */
#ifndef LW_PROOFS_THEORY_PIGEONHOLE_H
#define LW_PROOFS_THEORY_PIGEONHOLE_H

#include "graph.h"
#include "logs.h"

/*@ predicate numbered(ghost_log member, ghost_log number_of, integer count) =
        \forall integer number; 1 <= number <= count ==>
            is_ref(member.at[number]) && number_of.at[member.at[number]] == number;

    axiomatic Pigeonhole {
        logic integer numbered_below(ghost_log number_of, integer last, integer granules) =
            granules <= 0 ? 0 : numbered_below(number_of, last, granules - 1) +
                (1 <= number_of.at[2 * granules] <= last ? 1 : 0);
    } */

/*@ ghost
    /@ requires numbered(member, number_of, count) && granules == graph_granules < 0x80000000;
       assigns \nothing;
       ensures count <= granules; @/
    void pigeonhole(ghost_log member, ghost_log number_of, uint32_t count, uint32_t granules) {
        /@ loop invariant 0 <= last <= count + 1;
           loop invariant last > 0 ==>
               last - 1 <= numbered_below(number_of, last - 1, granules) <= granules;
           loop assigns last;
           loop variant count + 1 - last; @/
        for (uint64_t last = 0; last <= count; last++) {
            /@ loop invariant below <= granules;
               loop invariant 0 <= numbered_below(number_of, last, below) <= below;
               loop invariant last > 0 ==> numbered_below(number_of, last, below) >=
                   numbered_below(number_of, last - 1, below) + (member.at[last] <= 2 * below ?
                       1 : 0);
               loop assigns below;
               loop variant granules - below; @/
            for (uint32_t below = 0; below < granules; below++) {
            }
        }
    } */

#endif
