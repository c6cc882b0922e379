/* A machine's life, and the memory that it starts with. */
#include "predict/machine/machine.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* A thread can have no more on any card. */
#define MAX_LOCAL_BYTES (512U << 10)
/* Several times any card's. */
#define MAX_SHARED_BYTES (1U << 20)

const lw_region *lw_region_at(const lw_machine *machine, uint64_t address) {
    uint64_t number = (address >> LW_WINDOW_BITS) - LW_FIRST_REGION_WINDOW;
    return number < machine->region_count ? &machine->regions[number] : NULL;
}

static const unsigned char *contents_of(const lw_buffer *bytes) {
    return bytes->data != NULL ? bytes->data : (const unsigned char *)"";
}

static bool describe_variable(lw_machine *machine, uint32_t number, const uint64_t *buffers) {
    const lw_ptx_symbol *symbol = LW_ITEMS(machine->program->regions, lw_variable)[number].symbol;
    lw_region *region = &machine->regions[number];
    (void)snprintf(region->name, sizeof region->name, "%.*s", LW_SPAN_SHOWN(symbol->name));
    region->space = symbol->space;
    region->has_size = !symbol->is_extern;
    region->bytes = symbol->bytes;
    region->contents = symbol->is_initialised ? contents_of(&symbol->initial) : NULL;
    region->content_bytes = symbol->initial.size;
    for (uint32_t index = 0; index < LW_COUNT(machine->launch->blobs, lw_blob); index++) {
        const lw_blob *blob = &LW_ITEMS(machine->launch->blobs, lw_blob)[index];
        if (blob->symbol == symbol) {
            unsigned char *patched = lw_new_array(blob->bytes.size, 1);
            if (patched == NULL) {
                return false;
            }
            memcpy(patched, contents_of(&blob->bytes), blob->bytes.size);
            lw_blob_point(blob, buffers, patched);
            region->contents = machine->watches[number].patched = patched;
            region->content_bytes = blob->bytes.size;
            break;
        }
    }
    return true;
}

static bool describe_regions(lw_machine *machine, uint64_t *addresses) {
    uint32_t variables = LW_COUNT(machine->program->regions, lw_variable);
    for (uint32_t number = variables; number < machine->region_count; number++) {
        const lw_launch_buffer *buffer =
            &LW_ITEMS(machine->launch->buffers, lw_launch_buffer)[number - variables];
        lw_region *region = &machine->regions[number];
        *region =
            (lw_region){.space = LW_SPACE_GLOBAL,
                        .has_size = buffer->has_size,
                        .bytes = buffer->bytes,
                        .contents = buffer->has_contents ? contents_of(&buffer->contents) : NULL,
                        .content_bytes = buffer->contents.size};
        (void)snprintf(region->name, sizeof region->name, "%s", buffer->name);
        addresses[number - variables] = lw_region_address(number);
    }
    bool has_memory = true;
    for (uint32_t number = 0; has_memory && number < variables; number++) {
        has_memory = describe_variable(machine, number, addresses);
    }
    return has_memory;
}

lw_status lw_machine_create(const lw_program *program, const lw_launch *launch,
                            lw_census_options options, lw_machine **created, lw_error *error) {
    *created = NULL;
    uint64_t shared_bytes = program->shared_bytes + launch->shared_bytes;
    if (program->local_bytes > MAX_LOCAL_BYTES || shared_bytes > MAX_SHARED_BYTES) {
        return LW_FAIL(
            error, LW_ERROR_INPUT,
            "the kernel is past the limit of 1 MiB of shared or 512 KiB of local memory");
    }
    lw_machine *machine = *created = calloc(1, sizeof *machine);
    uint32_t buffers = LW_COUNT(launch->buffers, lw_launch_buffer);
    uint64_t *addresses = lw_new_array(buffers, sizeof *addresses);
    bool has_memory = machine != NULL && addresses != NULL;
    if (has_memory) {
        uint32_t regions = LW_COUNT(program->regions, lw_variable) + buffers;
        machine->program = program;
        machine->launch = launch;
        machine->options = options;
        machine->may_leap = !options.enumerates;
        machine->shared_bytes = shared_bytes;
        machine->regions = lw_new_array(regions, sizeof *machine->regions);
        machine->watches = lw_new_array(regions, sizeof *machine->watches);
        has_memory = machine->regions != NULL && machine->watches != NULL;
        machine->region_count = has_memory ? regions : 0;
    }
    has_memory = has_memory && describe_regions(machine, addresses);
    free(addresses);
    return has_memory ? LW_OK : LW_FAIL(error, LW_ERROR_MEMORY, "out of memory for the analysis");
}

void lw_machine_destroy(lw_machine *machine) {
    if (machine == NULL) {
        return;
    }
    for (lw_warp *warp = machine->warps; warp < machine->warps + 32; warp++) {
        for (uint32_t loop = 0;
             warp->loops != NULL && loop < LW_COUNT(machine->program->loops, lw_loop); loop++) {
            free(warp->loops[loop].noted);
        }
        free(warp->loops);
        free(warp->registers);
        free(warp->paths);
        free(warp->local);
    }
    for (uint32_t number = 0; number < machine->region_count; number++) {
        free(machine->watches[number].owners);
        free(machine->watches[number].patched);
    }
    free(machine->watches);
    free(machine->regions);
    free(machine->shared);
    free(machine);
}
