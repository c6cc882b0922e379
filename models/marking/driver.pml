/* A whole collection, under every interleaving of LANES lanes, of every heap of OBJECTS objects
   with two slots each. With OBJECTS=0, of the larger heaps in chosen.c that HEAP names. */
#include "harness/harness.pml"
c_decl {
\#include "marking/driver.h"
}

#define MAX_OBJECTS 4

byte objects, heap, second_root, queue, arrays, strategy;
byte slot, target[2 * MAX_OBJECTS]; /* 0 is null, 1 is object A, and so on */

inline pick_every_heap() {
    for (slot : 0 .. 2 * objects - 1) {
        pick(target[slot], 0, objects)
    }
    /* The first root is A. Up to renaming, the second is null, A again, or B. */
    if
    :: second_root = 0
    :: second_root = 1
    :: objects > 1 -> second_root = 2
    fi
}

init {
    pick_bound(objects, "OBJECTS");
    pick_bound(queue, "QUEUE");
    pick_bound(strategy, "STRATEGY");
    if
    :: objects == 0 ->
        pick_bound(heap, "HEAP");
        pick_bound(arrays, "ARRAYS");
        explore(marking_start_chosen(now.heap, now.queue, now.arrays, now.strategy))
    :: objects > MAX_OBJECTS ->
        c_code { model_give_up("OBJECTS is at most 4"); }
    :: else ->
        pick_every_heap();
        explore(marking_start_pairs(now.objects, now.target, now.second_root, now.queue,
                                    now.strategy))
    fi
}
