/* What memory holds, as far as addresses and branches depend on it. */
#include "predict/machine/machine.h"

#include <stdlib.h>
#include <string.h>

/* An owner is a warp's number in the launch, plus one, times two, plus whether it wrote. */
#define MANY_READERS (UINT32_MAX - 1)

static uint32_t element_bytes(const lw_step *step) {
    return step->type.bits / 8U;
}

static bool has_fixed_addresses(lw_machine *machine, const lw_request *request, uint32_t lanes) {
    return lw_demand_fixed(machine,
                           lw_varying(machine, request->address, lanes, request->step->from.bits));
}

/* NULL if the lane has no such bytes, or their contents are not kept. */
static lw_cell *cells_at(const lw_machine *machine, const lw_request *request, uint32_t lane,
                         uint64_t offset, uint32_t bytes) {
    bool is_shared = request->space == LW_SPACE_SHARED;
    uint64_t size = is_shared ? machine->shared_bytes : machine->program->local_bytes;
    uint64_t address = request->addresses[lane] + offset;
    lw_cell *cells = is_shared ? machine->shared : machine->warp->local;
    return cells != NULL && address < size && bytes <= size - address
               ? cells + (is_shared ? 0 : lane * size) + address
               : NULL;
}

static uint32_t load_cells(lw_machine *machine, const lw_request *request, uint32_t lanes,
                           uint64_t offset) {
    uint32_t bytes = element_bytes(request->step);
    uint32_t loaded = 0;
    if (request->space == LW_SPACE_SHARED) {
        machine->shared_was_read = true;
        lanes = machine->keeps_step && !machine->shared_is_lost ? lanes : 0;
    }
    if (lw_is_unbounded(machine) || !has_fixed_addresses(machine, request, lanes)) {
        return 0;
    }
    LW_EACH_BIT(lane, lanes) {
        const lw_cell *cells = cells_at(machine, request, lane, offset, bytes);
        uint32_t states = cells != NULL ? 0 : 1U << LW_CELL_UNKNOWN;
        uint64_t value = 0;
        for (uint32_t byte = 0; cells != NULL && byte < bytes; byte++) {
            states |= 1U << cells[byte].state;
            value |= (uint64_t)cells[byte].value << 8 * byte;
        }
        if ((states >> LW_CELL_UNKNOWN & 1) == 0) {
            lw_demand_fixed(machine, (states >> LW_CELL_VARYING & 1) != 0 ? machine->open : 0);
            machine->result.base[lane] = lw_extend(value, request->step->type);
            loaded |= 1U << lane;
        }
    }
    return loaded;
}

static void give_up_contents(lw_machine *machine, uint32_t region) {
    machine->regions[region].contents = NULL;
    machine->regions[region].is_raced = true;
    lw_halt(machine, LW_STOP_RESTART, 0, 0);
}

/* Notes that this warp reads or writes the bytes. Returns whether they are still as given. */
static bool claim(lw_machine *machine, uint32_t region, uint64_t offset, uint32_t bytes,
                  bool writes) {
    lw_watch *watch = &machine->watches[region];
    *(writes ? &watch->was_written : &watch->was_read) = true;
    if (!watch->was_read || !watch->was_written) {
        return true;
    }
    if (watch->owners == NULL) {
        watch->owners = lw_new_array(machine->regions[region].bytes, sizeof *watch->owners);
        return lw_halt(machine, watch->owners != NULL ? LW_STOP_RESTART : LW_STOP_MEMORY, 0, 0);
    }
    if (!lw_demand_fixed(machine, machine->open)) {
        return false;
    }
    const uint32_t *block = machine->box.origin;
    const uint32_t *grid = machine->launch->grid;
    uint32_t own =
        (((block[2] * grid[1] + block[1]) * grid[0] + block[0]) * 32 + machine->warp->number + 1) *
        2;
    bool is_as_given = true;
    for (uint32_t *owner = watch->owners + offset; bytes-- > 0; owner++) {
        bool is_other = *owner != 0 && (*owner & ~1U) != own;
        if (is_other && writes != (*owner & 1)) {
            give_up_contents(machine, region);
        }
        is_as_given &= (*owner & 1) == 0;
        *owner = is_other ? MANY_READERS | writes : own | writes | (*owner & 1);
    }
    return is_as_given;
}

/* The number of the region, if the bytes are in one with contents. */
static uint32_t given_region(const lw_machine *machine, uint64_t address, uint32_t bytes,
                             uint64_t *offset) {
    const lw_region *region = lw_region_at(machine, address);
    if (region == NULL || region->contents == NULL) {
        return LW_NONE;
    }
    uint32_t number = (uint32_t)(region - machine->regions);
    *offset = address - lw_region_address(number);
    return *offset < region->bytes && bytes <= region->bytes - *offset ? number : LW_NONE;
}

static uint32_t load_given(lw_machine *machine, const lw_request *request, uint32_t lanes,
                           uint64_t within) {
    uint32_t bytes = element_bytes(request->step);
    uint64_t *values = machine->result.base;
    uint32_t loaded = 0;
    uint32_t last = LW_NONE;
    LW_EACH_BIT(lane, lanes) {
        uint64_t offset = 0;
        if (last != LW_NONE && request->addresses[lane] == request->addresses[last]) {
            values[lane] = values[last];
            loaded |= 1U << lane;
            continue;
        }
        const lw_region *meant = lw_region_at(machine, request->addresses[lane]);
        if (meant == NULL || meant->contents == NULL ||
            (last == LW_NONE && !has_fixed_addresses(machine, request, lanes))) {
            continue;
        }
        uint32_t number = given_region(machine, request->addresses[lane] + within, bytes, &offset);
        if (number != LW_NONE && claim(machine, number, offset, bytes, false)) {
            uint64_t value = 0;
            uint64_t left = offset < meant->content_bytes ? meant->content_bytes - offset : 0;
            memcpy(&value, meant->contents + (left > 0 ? offset : 0), left < bytes ? left : bytes);
            values[lane] = lw_extend(value, request->step->type);
            loaded |= 1U << lane;
            last = lane;
        }
    }
    return loaded;
}

void lw_load_element(lw_machine *machine, const lw_request *request, uint32_t element) {
    const lw_step *step = request->step;
    lw_value *result = &machine->result;
    uint64_t offset = (uint64_t)element * element_bytes(step);
    bool is_plain = step->op == LW_OP_LOAD && step->mode != LW_MATRIX && step->type.bits <= 64;
    uint32_t readable = is_plain ? request->lanes & ~request->address->unknown : 0;
    uint32_t loaded = request->space == LW_SPACE_SHARED || request->space == LW_SPACE_LOCAL
                          ? load_cells(machine, request, readable, offset)
                          : load_given(machine, request, readable, offset);
    result->is_from_data |= request->space <= LW_SPACE_SHARED || request->address->is_from_data;
    machine->serial++;
    /* Lanes that load the same bytes get the same value. */
    bool is_private = !is_plain || request->space == LW_SPACE_LOCAL;
    LW_EACH_BIT(lane, request->lanes & ~loaded) {
        result->base[lane] = 0;
        result->zeros[lane] = 0;
        result->tag[lane] = lw_hash(
            machine->serial,
            is_private ? lane : lw_identity(machine, request->address, lane, step->from.bits));
        result->unknown |= 1U << lane;
        result->cause =
            (request->address->unknown >> lane & 1) != 0 ? request->address->cause : step;
    }
}

static const lw_value *stored_value(const lw_machine *machine, const lw_step *step,
                                    uint32_t element) {
    bool is_plain = step->op == LW_OP_STORE && step->mode <= LW_ORDERED && step->type.bits <= 64;
    uint32_t number = is_plain ? lw_sources(machine->program, step)[element + 1] : LW_NONE;
    return number != LW_NONE ? lw_register_value(machine, number) : NULL;
}

static void store_cell_element(lw_machine *machine, const lw_request *request, uint32_t element) {
    const lw_value *value = stored_value(machine, request->step, element);
    uint32_t bytes = element_bytes(request->step);
    uint32_t known = value != NULL ? ~(value->unknown | request->unsure | machine->uncertain) : 0;
    LW_EACH_BIT(lane, request->lanes) {
        lw_cell *cells = cells_at(machine, request, lane, (uint64_t)element * bytes, bytes);
        lw_cell_state state = (known >> lane & 1) == 0 ? LW_CELL_UNKNOWN
                              : lw_varying(machine, value, 1U << lane, 8 * bytes) != 0
                                  ? LW_CELL_VARYING
                                  : LW_CELL_KNOWN;
        for (uint32_t byte = 0; cells != NULL && byte < bytes; byte++) {
            cells[byte] =
                (lw_cell){(uint8_t)(state == LW_CELL_KNOWN ? value->base[lane] >> 8 * byte : 0),
                          (uint8_t)state};
        }
    }
}

static void store_cells(lw_machine *machine, const lw_request *request) {
    bool is_shared = request->space == LW_SPACE_SHARED;
    uint32_t elements = request->step->bytes / element_bytes(request->step);
    lw_cell *cells = is_shared ? machine->shared : machine->warp->local;
    for (uint32_t element = 0; is_shared && !machine->keeps_step && element < elements; element++) {
        const lw_value *value = stored_value(machine, request->step, element);
        machine->shared_got_known |= value != NULL && (request->lanes & ~value->unknown) != 0;
    }
    if (cells == NULL || (is_shared && machine->shared_is_lost) ||
        !lw_demand_fixed(machine, machine->open & LW_LOOP_DIMENSIONS)) {
        return;
    }
    if ((request->address->unknown & request->lanes) != 0) {
        uint64_t size = is_shared ? machine->shared_bytes : 32 * machine->program->local_bytes;
        memset(cells, 0, size * sizeof *cells);
        machine->work += size / 256;
    } else if (has_fixed_addresses(machine, request, request->lanes)) {
        for (uint32_t element = 0; element < elements; element++) {
            store_cell_element(machine, request, element);
        }
    }
}

/* A write to an unknown place in a region, or in any if `meant` is NULL. */
static void write_anywhere(lw_machine *machine, const lw_region *meant) {
    uint32_t first = meant != NULL ? (uint32_t)(meant - machine->regions) : 0;
    for (uint32_t number = first; number < (meant != NULL ? first + 1 : machine->region_count);
         number++) {
        const lw_region *region = &machine->regions[number];
        machine->watches[number].was_written |= region->space == LW_SPACE_GLOBAL;
        if (region->space == LW_SPACE_GLOBAL && region->contents != NULL &&
            machine->watches[number].was_read) {
            give_up_contents(machine, number);
        }
    }
}

static void store_given(lw_machine *machine, const lw_request *request) {
    LW_EACH_BIT(lane, request->lanes) {
        uint64_t offset = 0;
        uint32_t number =
            given_region(machine, request->addresses[lane], request->step->bytes, &offset);
        if ((request->address->unknown >> lane & 1) != 0) {
            write_anywhere(machine, lw_region_at(machine, request->addresses[lane]));
        } else if (number != LW_NONE) {
            claim(machine, number, offset, request->step->bytes, true);
        }
    }
}

void lw_store_elements(lw_machine *machine, const lw_request *request) {
    if (request->space == LW_SPACE_GLOBAL) {
        store_given(machine, request);
    } else if (request->space <= LW_SPACE_LOCAL) {
        store_cells(machine, request);
    }
}
