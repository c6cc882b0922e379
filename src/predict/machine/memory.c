/* A memory step: which space each lane is in, what it costs, and what it reads or writes. */
#include "predict/machine/machine.h"

static lw_space space_of(const lw_machine *machine, uint64_t address) {
    uint64_t window = address >> LW_WINDOW_BITS << LW_WINDOW_BITS;
    const lw_region *region = lw_region_at(machine, address);
    return window == LW_SHARED_WINDOW  ? LW_SPACE_SHARED
           : window == LW_LOCAL_WINDOW ? LW_SPACE_LOCAL
           : region != NULL            ? region->space
                                       : LW_SPACE_GLOBAL;
}

static void place_lanes(lw_request *request) {
    bool is_short = request->space == LW_SPACE_SHARED || request->space == LW_SPACE_LOCAL;
    for (uint32_t lane = 0; lane < 32; lane++) {
        uint64_t address = request->address->base[lane] + request->step->amount;
        request->addresses[lane] = is_short ? (uint64_t)lw_signed_bits(address, 32) : address;
    }
}

/* Splits a generic step's lanes by their spaces. Returns how many requests that makes. */
static uint32_t sort_lanes(const lw_machine *machine, const lw_request *whole,
                           lw_request *requests) {
    uint32_t lanes[LW_SPACE_GENERIC] = {0};
    uint32_t anywhere = 0;
    LW_EACH_BIT(lane, whole->lanes) {
        uint64_t address = whole->address->base[lane] + whole->step->amount;
        lanes[space_of(machine, address)] |= 1U << lane;
        anywhere |=
            (uint32_t)machine->program->has_generic_shared << lane & whole->address->unknown;
    }
    lanes[LW_SPACE_GLOBAL] |= anywhere;
    lanes[LW_SPACE_SHARED] |= anywhere;
    uint32_t count = 0;
    for (lw_space space = LW_SPACE_GLOBAL; space < LW_SPACE_GENERIC; space++) {
        if (lanes[space] != 0) {
            requests[count] = *whole;
            requests[count].space = space;
            requests[count].lanes = lanes[space];
            requests[count++].unsure = (whole->unsure | anywhere) & lanes[space];
        }
    }
    return count;
}

/* A result may be the address's own register, so that one is written last. */
static void load_results(lw_machine *machine, const lw_request *requests, uint32_t count,
                         const lw_request *whole) {
    const lw_step *step = whole->step;
    const uint32_t *results = lw_results(machine->program, step);
    uint32_t address = *lw_sources(machine->program, step);
    for (uint32_t turn = 0; turn < 2 * step->results && machine->stop == LW_RUNNING; turn++) {
        uint32_t element = turn < step->results ? turn : turn - step->results;
        if (results[element] == LW_NONE ||
            (results[element] == address) != (turn >= step->results)) {
            continue;
        }
        lw_clear_value(&machine->result);
        for (uint32_t index = 0; index < count; index++) {
            lw_load_element(machine, &requests[index], element);
        }
        if (machine->stop == LW_RUNNING) {
            lw_write_result(machine, results[element], whole->lanes, whole->unsure);
        }
    }
}

void lw_run_memory(lw_machine *machine, const lw_step *step, uint32_t lanes, uint32_t unsure) {
    lw_request requests[LW_SPACE_GENERIC + 1];
    lw_request *whole = &requests[LW_SPACE_GENERIC];
    whole->step = step;
    whole->address = lw_register_value(machine, *lw_sources(machine->program, step));
    whole->space = step->space;
    whole->lanes = lanes;
    whole->unsure = unsure;
    lw_request *first = step->space == LW_SPACE_GENERIC ? requests : whole;
    uint32_t count = step->space == LW_SPACE_GENERIC ? sort_lanes(machine, whole, requests) : 1;
    for (lw_request *request = first; request < first + count; request++) {
        place_lanes(request);
        for (uint32_t index = 0; index < step->accesses && request->space < LW_COUNTED_SPACES;
             index++) {
            lw_tally_request(machine, request, step->first_access + index);
        }
        if (step->op != LW_OP_LOAD && machine->stop == LW_RUNNING) {
            lw_store_elements(machine, request);
        }
    }
    load_results(machine, first, count, whole);
}
