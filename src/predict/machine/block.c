/* Running the warps of one block, on behalf of a box. */
#include "predict/machine/machine.h"

#include <stdlib.h>
#include <string.h>

/* In units of a step on known values. */
#define START_WORK 8U
/* Warps that keep step each need registers of their own, and these take 3 KiB each. */
#define MOST_REGISTERS_IN_STEP (1U << 18)

static void fill(lw_value *value, uint64_t base) {
    lw_clear_value(value);
    for (uint32_t lane = 0; lane < 32; lane++) {
        value->base[lane] = base;
    }
}

static bool equip_warp(const lw_machine *machine, lw_warp *warp) {
    const lw_program *program = machine->program;
    uint32_t registers = LW_COUNT(program->registers, lw_register);
    warp->registers = lw_new_array(registers, sizeof *warp->registers);
    warp->paths = lw_new_array(LW_COUNT(program->blocks, lw_block), sizeof *warp->paths);
    warp->loops = lw_new_array(LW_COUNT(program->loops, lw_loop), sizeof *warp->loops);
    bool has_local = program->reads_local && program->local_bytes > 0;
    warp->local = has_local ? lw_new_array(32 * program->local_bytes, sizeof *warp->local) : NULL;
    if (warp->registers == NULL || warp->paths == NULL || warp->loops == NULL ||
        (has_local && warp->local == NULL)) {
        return false;
    }
    for (uint32_t number = 0; number < registers; number++) {
        const lw_register *given = &LW_ITEMS(program->registers, lw_register)[number];
        if (given->is_constant) {
            fill(&warp->registers[number], given->value);
        }
    }
    for (uint32_t axis = 0; axis < 3; axis++) {
        fill(&warp->registers[LW_REGISTER_BLOCK_SHAPE + axis], machine->launch->block[axis]);
        fill(&warp->registers[LW_REGISTER_GRID_SHAPE + axis], machine->launch->grid[axis]);
    }
    fill(&warp->registers[LW_REGISTER_DYNAMIC_BYTES], machine->launch->shared_bytes);
    for (uint32_t lane = 0; lane < 32; lane++) {
        warp->registers[LW_REGISTER_LANE].base[lane] = lane;
    }
    return true;
}

static void set_indices(const lw_machine *machine, lw_warp *warp) {
    const uint32_t *shape = machine->launch->block;
    uint32_t first = 32 * warp->number;
    uint32_t index[3] = {first % shape[0], first / shape[0] % shape[1],
                         first / shape[0] / shape[1]};
    for (uint32_t lane = 0; lane < 32; lane++) {
        for (uint32_t axis = 0; axis < 3; axis++) {
            warp->registers[LW_REGISTER_THREAD + axis].base[lane] = index[axis];
        }
        for (uint32_t axis = 0; axis < 3 && ++index[axis] == shape[axis]; axis++) {
            index[axis] = 0;
        }
    }
    for (uint32_t axis = 0; axis < 3; axis++) {
        fill(&warp->registers[LW_REGISTER_BLOCK + axis], machine->box.origin[axis]);
    }
    for (uint32_t side = 0; side < machine->box.side_count; side++) {
        lw_value *value = &warp->registers[LW_REGISTER_BLOCK + machine->box.sides[side].axis];
        value->dimensions |= 1U << side;
        for (uint32_t lane = 0; lane < 32; lane++) {
            value->slope[side][lane] = machine->box.sides[side].stride;
        }
    }
}

static void start_warp(lw_machine *machine, lw_warp *warp, uint32_t number) {
    const lw_program *program = machine->program;
    if (warp->registers == NULL && !equip_warp(machine, warp)) {
        lw_halt(machine, LW_STOP_MEMORY, 0, 0);
        return;
    }
    uint32_t threads = lw_fewer(lw_launch_threads(machine->launch) - 32 * number, 32);
    warp->number = number;
    warp->lanes = UINT32_MAX >> (32 - threads);
    warp->paths[0] = (lw_path){0, warp->lanes};
    warp->path_count = 1;
    warp->barrier = NULL;
    set_indices(machine, warp);
    for (uint32_t word = 0; word < program->live_words; word++) {
        for (uint64_t live = program->live[word]; live != 0; live &= live - 1) {
            uint32_t unset = 64 * word + lw_trailing_zeros(live);
            if (unset >= LW_LAUNCH_REGISTERS &&
                !LW_ITEMS(program->registers, lw_register)[unset].is_constant) {
                fill(&warp->registers[unset], 0);
                lw_forget(machine, &warp->registers[unset], warp->lanes, NULL);
            }
            machine->work += unset % 8 == 0;
        }
    }
    if (warp->local != NULL) {
        memset(warp->local, 0, 32 * program->local_bytes * sizeof *warp->local);
        machine->work += program->local_bytes / 8;
    }
    machine->work += START_WORK;
}

/* Returns whether the warp waits at a barrier. */
static bool run_warp(lw_machine *machine, lw_warp *warp) {
    machine->warp = warp;
    lw_run_until(machine, LW_COUNT(machine->program->blocks, lw_block) - 1);
    bool waits = machine->stop == LW_STOP_BARRIER;
    machine->stop = waits ? LW_RUNNING : machine->stop;
    return waits;
}

static void run_in_step(lw_machine *machine, uint32_t warps) {
    if (machine->shared == NULL) {
        machine->shared = lw_new_array(machine->shared_bytes, sizeof *machine->shared);
    }
    if (machine->shared == NULL) {
        lw_halt(machine, LW_STOP_MEMORY, 0, 0);
        return;
    }
    memset(machine->shared, 0, machine->shared_bytes * sizeof *machine->shared);
    machine->work += machine->shared_bytes / 256;
    machine->arrivals[1] = 0;
    for (uint32_t number = 0; number < warps && machine->stop == LW_RUNNING; number++) {
        start_warp(machine, &machine->warps[number], number);
    }
    for (bool waits = true; waits && machine->stop == LW_RUNNING;) {
        waits = false;
        machine->arrivals[0] = machine->arrivals[1];
        machine->arrivals[1] = 0;
        for (uint32_t number = 0; number < warps && machine->stop == LW_RUNNING; number++) {
            waits |= run_warp(machine, &machine->warps[number]);
        }
    }
}

void lw_run_box(lw_machine *machine, const lw_box *box, bool counts) {
    const lw_program *program = machine->program;
    uint32_t warps = (lw_launch_threads(machine->launch) + 31) / 32;
    machine->box = *box;
    machine->open = (1U << box->side_count) - 1;
    machine->repeats = 1;
    for (uint32_t side = 0; side < box->side_count; side++) {
        machine->dimensions[side] = (lw_dimension){.extent = box->sides[side].extent};
        machine->repeats *= box->sides[side].extent;
    }
    machine->counts = counts;
    machine->stop = LW_RUNNING;
    machine->shared_is_lost = false;
    machine->block_cost = 0;
    machine->work_limit = machine->work + machine->options.work_limit;
    if (machine->keeps_step) {
        run_in_step(machine, warps);
        return;
    }
    for (uint32_t number = 0; number < warps && machine->stop == LW_RUNNING; number++) {
        start_warp(machine, machine->warps, number);
        run_warp(machine, machine->warps);
    }
    /* Until known values are seen to pass between warps, each runs by itself, and can leap. */
    if ((program->counts_at_barriers || (machine->shared_was_read && machine->shared_got_known)) &&
        warps * LW_COUNT(program->registers, lw_register) <= MOST_REGISTERS_IN_STEP) {
        machine->keeps_step = true;
        machine->stop = machine->stop != LW_STOP_MEMORY ? LW_STOP_RESTART : machine->stop;
    }
}
