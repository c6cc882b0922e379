/* An empty list, in a heap whose free memory still holds what dead objects left there. */
#include "publishing/publishing.h"

#include <string.h>

#define LEFT_OVER 0x5a
/* Enough for all small nodes, and for a large one's sizes, header and slots. */
#define LEFT_OVER_BYTES ((size_t)MAX_NODES * 2 * LW_GRANULE_BYTES)

scenario world;
ghost_state *ghost;

/* The values of the bound SIZES: two granules, and a large object. */
static const uint32_t payload_words[] = {1, LW_REGION_BYTES / 2 / sizeof(uint64_t)};

static void read_bounds(uint32_t size) {
    world = (scenario){.turns = model_bound("TURNS"), .move_count = model_bound_count("MOVES")};
    if (size >= sizeof payload_words / sizeof *payload_words || world.turns > MAX_TURNS) {
        model_give_up("SIZES are 0 and 1, and TURNS is at most %u", MAX_TURNS);
    }
    world.payload_words = payload_words[size];
    for (uint32_t index = 0; index < world.move_count; index++) {
        uint32_t chosen = model_bound_at("MOVES", index);
        if (chosen >= MOVE_COUNT || index >= MOVE_COUNT) {
            model_give_up("MOVES are different numbers below %u", MOVE_COUNT);
        }
        world.moves[index] = (move)chosen;
    }
}

void publishing_start(unsigned size) {
    read_bounds(size);
    /* One for the list, and room for every node, so that no allocation fails. */
    uint32_t regions = 1 + (size == 0 ? 1 : model_lanes() * world.turns);
    lw_collector collector =
        small_heap_create((small_heap_options){regions, 1, 0, 0, MODEL_SHARED});
    world.heap = collector.heap;
    for (uint32_t region = 0; region < regions; region++) {
        memset(lw_object_words(world.heap, region * LW_REGION_GRANULES), LEFT_OVER,
               LEFT_OVER_BYTES);
    }
    small_heap_sweep(collector);
    world.list = lw_alloc(world.heap, 0, 1, 0);
    model_label(lw_object_slot(world.heap, lw_ref_granule(world.list), 0), "head", 1,
                sizeof(lw_ref));
    small_heap_keep_for_port(world.heap);
    ghost = model_allocate(MODEL_GHOST, "ghost", 1, sizeof *ghost);
    model_start((model_program){.lane = publishing_lane, .at_end = check_no_lost_node});
}
