/* Reachability, and why marks that leave nothing out are exactly the reachable objects. */
#ifndef LW_PROOFS_THEORY_REACHABLE_H
#define LW_PROOFS_THEORY_REACHABLE_H

#include "logs.h"
#include "roots.h"

/*@ predicate closed(ghost_log members) =
        (\forall integer number, index;
            is_root(number, index) ==> members.at[root_value(root_range(number), index)] != 0) &&
        (\forall integer ref, word;
            members.at[ref] != 0 && is_slot(ref, word) && is_ref(slot_value(word)) ==>
            members.at[slot_value(word)] != 0);

    axiomatic Paths {
        inductive path(integer steps, integer ref) {
            case from_root: \forall integer number, index;
                is_root(number, index) ==> path(0, root_value(root_range(number), index));
            case by_slot: \forall integer steps, ref, word;
                0 <= steps && path(steps, ref) && is_slot(ref, word) && is_ref(slot_value(word)) ==>
                path(steps + 1, slot_value(word));
        }

        predicate reachable(integer ref) = \exists integer steps; 0 <= steps && path(steps, ref);

        lemma reachable_is_ref: \forall integer ref; reachable(ref) ==> is_ref(ref);

        lemma reachable_root: \forall integer number, index;
            is_root(number, index) ==> reachable(root_value(root_range(number), index));

        lemma reachable_child: \forall integer ref, word;
            reachable(ref) && is_slot(ref, word) && is_ref(slot_value(word)) ==>
            reachable(slot_value(word));

        lemma reachable_word: \forall integer ref, word;
            reachable(ref) && 0 <= word + 2 - 2 * ref < slot_count(ref) &&
            is_ref(slot_value(word)) ==>
            is_slot(ref, first_slot(ref) + word + 2 - 2 * ref) && reachable(slot_value(word));

        lemma reachable_value: \forall integer number, index;
            \let value = root_value(root_range(number), index);
            0 <= number < graph_range_count && 0 <= index < root_count(root_range(number)) &&
            is_ref(value) ==> is_root(number, index) && reachable(value);

        predicate holds_level(ghost_log members, integer steps) =
            \forall integer ref; path(steps, ref) ==> members.at[ref] != 0;

        lemma next_level: \forall ghost_log members, integer steps;
            closed(members) && 0 < steps && holds_level(members, steps - 1) ==>
                holds_level(members, steps);

        lemma every_level: \forall ghost_log members, integer steps;
            closed(members) && 0 <= steps ==> holds_level(members, steps);

        lemma level_of_path: \forall ghost_log members, integer steps, ref;
            closed(members) && 0 <= steps && path(steps, ref) ==> holds_level(members, steps);

        lemma closed_holds_reachable: \forall ghost_log members, integer ref;
            closed(members) && reachable(ref) ==> members.at[ref] != 0;

        predicate live_means_reachable = \forall integer ref; live(ref) <==> reachable(ref);
    }

    predicate live_is_least = \forall ghost_log members, integer ref;
        closed(members) && live(ref) ==> members.at[ref] != 0; */

/*@ ghost
    /@ requires live_means_reachable;
       assigns \nothing;
       ensures least: live_is_least;
       ensures closed: live_closed;
       ensures roots: \forall integer number;
           0 <= number < graph_range_count ==> live_roots(root_range(number)); @/
    void live_is_reachable(void) {
        /@ assert \forall integer ref; live(ref) ==> reachable(ref) && is_ref(ref); @/
    } */

#endif
