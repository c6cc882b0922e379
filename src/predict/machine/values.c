/* Copying, forgetting and comparing values. */
#include "predict/machine/machine.h"

#include <string.h>

void lw_clear_value(lw_value *value) {
    value->dimensions = value->unknown = 0;
    value->is_from_data = false;
    value->cause = NULL;
}

static void copy_plane(uint64_t *to, const uint64_t *from, uint32_t lanes) {
    if (lanes == UINT32_MAX) {
        memcpy(to, from, 32 * sizeof *to);
        return;
    }
    LW_EACH_BIT(lane, lanes) {
        to[lane] = from[lane];
    }
}

void lw_copy_lanes(lw_value *to, const lw_value *from, uint32_t lanes) {
    static const uint64_t FLAT[32];
    if (lanes == UINT32_MAX) {
        lw_clear_value(to);
    }
    copy_plane(to->base, from->base, lanes);
    LW_EACH_BIT(dimension, to->dimensions | from->dimensions) {
        if ((to->dimensions >> dimension & 1) == 0) {
            copy_plane(to->slope[dimension], FLAT, UINT32_MAX);
        }
        copy_plane(to->slope[dimension],
                   (from->dimensions >> dimension & 1) != 0 ? from->slope[dimension] : FLAT, lanes);
    }
    LW_EACH_BIT(lane, lanes & from->unknown) {
        to->tag[lane] = from->tag[lane];
        to->zeros[lane] = from->zeros[lane];
    }
    to->dimensions |= from->dimensions;
    to->unknown = (to->unknown & ~lanes) | (from->unknown & lanes);
    to->is_from_data |= from->is_from_data;
    to->cause = (from->unknown & lanes) != 0 ? from->cause : to->cause;
}

void lw_forget(lw_machine *machine, lw_value *value, uint32_t lanes, const lw_step *cause) {
    LW_EACH_BIT(lane, lanes) {
        value->tag[lane] = lw_hash(0, ++machine->serial);
        value->zeros[lane] = 0;
        LW_EACH_BIT(dimension, value->dimensions) {
            value->slope[dimension][lane] = 0;
        }
    }
    value->unknown |= lanes;
    value->cause = lanes != 0 && value->cause == NULL ? cause : value->cause;
}

void lw_write_result(lw_machine *machine, uint32_t number, uint32_t lanes, uint32_t unsure) {
    const lw_warp *warp = machine->warp;
    if (number == LW_NONE) {
        return;
    }
    /* A lane has one register for both of its paths. If the other still needs it, neither knows it. */
    for (uint32_t index = 0; (machine->uncertain & lanes) != 0 && index + 1 < warp->path_count;
         index++) {
        if (lw_is_live(machine->program, warp->paths[index].block, number)) {
            unsure |= warp->paths[index].lanes & lanes;
        }
    }
    lw_value *to = &warp->registers[number];
    lw_copy_lanes(to, &machine->result, lanes | ~warp->lanes);
    if (unsure != 0) {
        lw_forget(machine, to, unsure, machine->fork);
    }
}

uint64_t lw_identity(const lw_machine *machine, const lw_value *value, uint32_t lane,
                     uint32_t bits) {
    uint64_t identity = lw_hash((value->unknown >> lane & 1) != 0 ? value->tag[lane] : 0,
                                lw_low_bits(value->base[lane], bits));
    LW_EACH_BIT(dimension, lw_dimensions_of(machine, value)) {
        identity = lw_hash(identity, lw_low_bits(value->slope[dimension][lane], bits));
    }
    return identity;
}

uint32_t lw_varying(const lw_machine *machine, const lw_value *value, uint32_t lanes,
                    uint32_t bits) {
    uint32_t varying = 0;
    LW_EACH_BIT(dimension, lw_dimensions_of(machine, value)) {
        uint64_t slopes = 0;
        LW_EACH_BIT(lane, lanes) {
            slopes |= value->slope[dimension][lane];
        }
        varying |= (uint32_t)(lw_low_bits(slopes, bits) != 0) << dimension;
    }
    return varying;
}

uint32_t lw_true_lanes(const lw_value *predicate) {
    uint32_t lanes = 0;
    for (uint32_t lane = 0; lane < 32; lane++) {
        lanes |= (uint32_t)(predicate->base[lane] & 1) << lane;
    }
    return lanes & ~predicate->unknown;
}

bool lw_halt(lw_machine *machine, lw_stop stop, uint32_t dimension, uint64_t amount) {
    if (machine->stop == LW_RUNNING) {
        machine->stop = stop;
        machine->dimension = dimension;
        machine->amount = amount;
    }
    return false;
}

bool lw_demand_fixed(lw_machine *machine, uint32_t dimensions) {
    if ((dimensions & LW_LOOP_DIMENSIONS) != 0) {
        return lw_halt(machine, LW_STOP_LEAP, lw_trailing_zeros(dimensions & LW_LOOP_DIMENSIONS),
                       1);
    }
    return dimensions == 0 || lw_halt(machine, LW_STOP_EACH, lw_trailing_zeros(dimensions), 0);
}
