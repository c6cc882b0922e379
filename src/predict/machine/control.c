/* Running a warp: which lanes go where, and when a loop on unknown data is given up. */
#include "predict/machine/machine.h"

#include <string.h>

/* A loop that may have ended, but also has a known test, is followed this far for that test. */
#define MOST_UNDECIDED_ITERATIONS 64U

static const lw_block *block_at(const lw_machine *machine, uint32_t number) {
    return &LW_ITEMS(machine->program->blocks, lw_block)[number];
}

static const lw_loop *loop_at(const lw_machine *machine, uint32_t number) {
    return &LW_ITEMS(machine->program->loops, lw_loop)[number];
}

static bool is_within(const lw_loop *loop, uint32_t block) {
    return loop->first_block <= block && block <= loop->last_block;
}

bool lw_is_unbounded(const lw_machine *machine) {
    uint32_t loop = block_at(machine, machine->block)->loop;
    while (loop != LW_NONE && !machine->warp->loops[loop].is_unbounded) {
        loop = loop_at(machine, loop)->parent;
    }
    return loop != LW_NONE;
}

static void join_path(lw_warp *warp, uint32_t block, uint32_t lanes) {
    uint32_t place = warp->path_count;
    while (place > 0 && warp->paths[place - 1].block < block) {
        place--;
    }
    if (place > 0 && warp->paths[place - 1].block == block) {
        warp->paths[place - 1].lanes |= lanes;
        return;
    }
    memmove(warp->paths + place + 1, warp->paths + place,
            (warp->path_count++ - place) * sizeof(lw_path));
    warp->paths[place] = (lw_path){block, lanes};
}

/* `is_known` says that the branch's condition was known for some lane. */
static void follow_edge(lw_machine *machine, uint32_t to, uint32_t lanes, bool is_known) {
    if (to == LW_NONE) {
        return;
    }
    for (uint32_t loop = block_at(machine, machine->block)->loop;
         loop != LW_NONE && !is_within(loop_at(machine, loop), to);
         loop = loop_at(machine, loop)->parent) {
        machine->warp->loops[loop].leavers |= lanes;
        machine->warp->loops[loop].was_tested |= is_known;
    }
    if (lanes == 0) {
        return;
    }
    uint32_t entered = block_at(machine, to)->loop;
    if (entered != LW_NONE && loop_at(machine, entered)->first_block == to) {
        lw_loop_state *state = &machine->warp->loops[entered];
        *state = (lw_loop_state){.noted = state->noted};
    }
    join_path(machine->warp, to, lanes);
}

/* The lanes for which the guard holds or may hold. Those for which it may are `unsure`. */
static uint32_t guarded_lanes(lw_machine *machine, const lw_step *step, uint32_t lanes,
                              uint32_t *unsure) {
    *unsure = 0;
    if (step->guard == LW_NONE) {
        return lanes;
    }
    const lw_value *guard = lw_register_value(machine, step->guard);
    uint32_t holding = lw_true_lanes(guard);
    *unsure = guard->unknown & lanes;
    machine->fork = *unsure != 0 ? guard->cause : machine->fork;
    return ((step->guard_negated ? ~holding : holding) & lanes) | *unsure;
}

static void run_unevaluated(lw_machine *machine, const lw_step *step, uint32_t lanes,
                            uint32_t unsure) {
    bool is_certain = (lanes & ~unsure & ~machine->uncertain) != 0;
    if (machine->counts &&
        (step->op == LW_OP_UNSUPPORTED || (step->op == LW_OP_TRAP && is_certain))) {
        machine->census->reached[step - LW_ITEMS(machine->program->steps, lw_step)] = true;
    }
    machine->shared_is_lost |= step->op == LW_OP_UNSUPPORTED;
    for (uint32_t index = 0; index < step->results; index++) {
        lw_clear_value(&machine->result);
        memset(machine->result.base, 0, sizeof machine->result.base);
        lw_forget(machine, &machine->result, lanes, step);
        lw_write_result(machine, lw_results(machine->program, step)[index], lanes, 0);
    }
}

static void run_step(lw_machine *machine, const lw_step *step, uint32_t lanes) {
    uint32_t unsure = 0;
    lanes = guarded_lanes(machine, step, lanes, &unsure);
    if (lanes == 0) {
        return;
    }
    if (step->op < LW_OP_SHUFFLE) {
        lw_run_computation(machine, step, lanes, unsure);
    } else if (step->op < LW_OP_OPAQUE) {
        lw_run_collective(machine, step, lanes, unsure);
    } else if (lw_is_memory_op(step->op)) {
        lw_run_memory(machine, step, lanes, unsure);
    } else if (step->op == LW_OP_BARRIER) {
        lw_reach_barrier(machine, step, lanes, unsure);
    } else {
        run_unevaluated(machine, step, lanes, unsure);
    }
}

static void run_block(lw_machine *machine, uint32_t lanes) {
    lw_warp *warp = machine->warp;
    const lw_block *block = block_at(machine, machine->block);
    const lw_step *steps = LW_ITEMS(machine->program->steps, lw_step);
    uint32_t index = block->first_step;
    uint32_t end = block->end_step - (block->taken != LW_NONE);
    if (warp->barrier != NULL) {
        index = (uint32_t)(warp->barrier - steps) + 1;
        lw_leave_barrier(machine, lanes);
    } else if (machine->counts) {
        machine->census->instructions += machine->repeats * block->instructions;
    }
    for (; index < end && machine->stop == LW_RUNNING; index++) {
        run_step(machine, &steps[index], lanes);
        machine->work++;
    }
    if (machine->stop == LW_RUNNING) {
        uint32_t unsure = 0;
        uint32_t taking =
            block->taken != LW_NONE ? guarded_lanes(machine, &steps[end], lanes, &unsure) : 0;
        bool is_known = unsure == 0 && block->taken != LW_NONE && block->next != LW_NONE;
        warp->path_count--;
        follow_edge(machine, block->taken, taking, is_known);
        follow_edge(machine, block->next, (lanes & ~taking) | unsure, is_known);
    }
}

void lw_start_iteration(lw_machine *machine, uint32_t loop) {
    lw_warp *warp = machine->warp;
    lw_loop_state *state = &warp->loops[loop];
    state->iteration++;
    state->leavers = 0;
    state->was_tested = false;
    warp->paths[warp->path_count - 1].block = loop_at(machine, loop)->first_block;
}

/* One more iteration, which knows nothing that the loop changes, covers all that can follow. */
static void unbound_loop(lw_machine *machine, uint32_t number, uint32_t lanes) {
    const lw_loop *loop = loop_at(machine, number);
    machine->warp->loops[number].is_unbounded = true;
    for (uint32_t index = 0; index < loop->carried; index++) {
        uint32_t carried =
            LW_ITEMS(machine->program->carried, uint32_t)[loop->first_carried + index];
        lw_forget(machine, lw_register_value(machine, carried), lanes, machine->fork);
    }
}

/* NOLINTNEXTLINE(misc-no-recursion): a leap runs its loop's body, and dimensions bound the depth. */
static void end_iteration(lw_machine *machine, uint32_t number, uint32_t lanes) {
    lw_loop_state *state = &machine->warp->loops[number];
    if (state->is_unbounded) {
        machine->warp->path_count--;
        return;
    }
    bool has_forked = (state->leavers & lanes) != 0;
    state->undecided |= state->leavers & lanes;
    bool is_undecided = (lanes & ~state->undecided) == 0;
    state->undecided_iterations += is_undecided;
    if (is_undecided && ((has_forked && !state->was_tested) ||
                         state->undecided_iterations > MOST_UNDECIDED_ITERATIONS)) {
        unbound_loop(machine, number, lanes);
    } else if (machine->may_leap && !lw_try_leap(machine, number)) {
        if (is_undecided) {
            unbound_loop(machine, number, lanes);
        } else {
            lw_halt(machine, LW_STOP_ENDLESS, 0, 0);
            machine->block = loop_at(machine, number)->last_block;
        }
    }
    if (machine->stop == LW_RUNNING) {
        lw_start_iteration(machine, number);
    }
}

/* NOLINTNEXTLINE(misc-no-recursion) */
void lw_run_until(lw_machine *machine, uint32_t block) {
    const lw_warp *warp = machine->warp;
    while (machine->stop == LW_RUNNING && warp->path_count > 0 &&
           warp->paths[warp->path_count - 1].block < block) {
        lw_path path = warp->paths[warp->path_count - 1];
        uint32_t loop = block_at(machine, path.block)->loop;
        machine->block = path.block;
        machine->uncertain = 0;
        for (uint32_t index = 0; index + 1 < warp->path_count; index++) {
            machine->uncertain |= warp->paths[index].lanes & path.lanes;
        }
        machine->work += 1 + warp->path_count / 32;
        if (machine->work > machine->work_limit) {
            lw_halt(machine, LW_STOP_LIMIT, 0, 0);
        } else if (loop != LW_NONE && loop_at(machine, loop)->last_block == path.block) {
            end_iteration(machine, loop, path.lanes);
        } else {
            run_block(machine, path.lanes);
        }
    }
}
