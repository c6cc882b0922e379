/* The Promela side of the harness. A driver picks a scenario, and then calls
   explore(a C call that sets it up). SPIN decides which lane moves, and with which option. */
c_decl {
\#include "harness/search.h"
}
c_track "&search_state" "sizeof(search_state)"
c_track "&search_depth" "sizeof(search_depth)" "UnMatched"

#define MAX_LANES 4 /* as in model.h */

byte lanes, picked, last_index;

#define no_violation assert(c_expr { !search_state.violated })

#define option(n) \
    d_step { \
        c_expr { search_state.options[Plane->number] > n } -> \
        c_code { search_step(Plane->number, n); }; \
        no_violation \
    }

/* The harness tells a deadlock from the end, so a lane may rest here. */
proctype lane(byte number) {
end:
    do
    :: option(0) :: option(1) :: option(2) :: option(3) :: option(4)  :: option(5)
    :: option(6) :: option(7) :: option(8) :: option(9) :: option(10) :: option(11)
    od
}

/* Any value from `low` to `high`. */
inline pick(variable, low, high) {
    variable = low;
    do
    :: variable < high -> variable++
    :: break
    od
}

/* Any value that the bound `name` allows. */
#define pick_bound(variable, name) \
    c_code { now.last_index = model_bound_count(name) - 1; }; \
    pick(picked, 0, last_index); \
    c_code { now.picked = model_bound_at(name, now.picked); }; \
    variable = picked

#define explore(set_up) \
    atomic { \
        c_code { if (search_begin(readtrail)) { set_up; } }; \
        no_violation; \
        do \
        :: c_expr { now.lanes < search_lanes } -> run lane(lanes); lanes++ \
        :: else -> break \
        od \
    }
