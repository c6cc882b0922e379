/* Ordering the blocks. Lanes always run the earliest block that any of them is at, so this order
   decides where they meet again: as soon as they can, and after a loop only when all have left it. */
#include "predict/program/graph.h"

#include <stdlib.h>

typedef struct placing {
    uint32_t size;  /* in blocks, of the loop that the node heads */
    uint32_t block; /* LW_NONE if it is unreachable */
    uint32_t filled;
    uint32_t loop; /* that it heads */
} placing;

typedef struct ordering {
    lw_program *program;
    lw_flow_graph graph;
    placing *places;
} ordering;

static bool heads_loop(const ordering *order, uint32_t node) {
    return order->graph.nodes[node].latch != LW_NONE;
}

/* Each loop takes consecutive blocks, at its header's place in reverse postorder. */
static uint32_t place_nodes(ordering *order) {
    const lw_flow_graph *graph = &order->graph;
    placing *places = order->places;
    uint32_t exit = graph->count - 1;
    for (uint32_t index = 0; index < graph->reached; index++) {
        uint32_t node = graph->finished[index];
        places[node].size += heads_loop(order, node) ? 2 : 1;
        if (graph->nodes[node].header != LW_NONE) {
            places[graph->nodes[node].header].size += places[node].size;
        }
    }
    uint32_t count = 0;
    for (uint32_t index = graph->reached; index-- > 0;) {
        uint32_t node = graph->finished[index];
        uint32_t header = graph->nodes[node].header;
        uint32_t *filled = header != LW_NONE ? &places[header].filled : &count;
        places[node].block = *filled;
        places[node].filled = *filled + 1;
        *filled += node != exit ? places[node].size : 0;
    }
    places[exit].block = count;
    return count + 1;
}

static uint32_t block_of_edge(const ordering *order, uint32_t from, uint32_t side) {
    const lw_node *nodes = order->graph.nodes;
    uint32_t to = nodes[from].successors[side];
    if (to == LW_NONE) {
        return LW_NONE;
    }
    bool goes_back = heads_loop(order, to) && lw_descends_from(&nodes[from], &nodes[to]);
    return order->places[to].block + (goes_back ? order->places[to].size - 1 : 0);
}

static lw_status add_loop(ordering *order, uint32_t header, uint32_t parent, lw_error *error) {
    lw_program *program = order->program;
    const lw_node *latch = &order->graph.nodes[order->graph.nodes[header].latch];
    placing *place = &order->places[header];
    lw_loop loop = {.origin = LW_ITEMS(program->steps, lw_step)[latch->end_step - 1].origin,
                    .first_block = place->block,
                    .last_block = place->block + place->size - 1,
                    .parent = parent,
                    .depth = parent != LW_NONE ? LW_ITEMS(program->loops, lw_loop)[parent].depth + 1
                                               : 1};
    if (loop.depth > LW_MAX_LOOP_DEPTH) {
        lw_set_input_error(error, program->module->path, "line", loop.origin->line,
                           "loops nest past the limit of %u", LW_MAX_LOOP_DEPTH);
        return LW_ERROR_INPUT;
    }
    place->loop = LW_COUNT(program->loops, lw_loop);
    LW_ITEMS(program->blocks, lw_block)
    [loop.last_block] = (lw_block){
        .taken = LW_NONE, .next = loop.first_block, .loop = place->loop, .dominator = LW_NONE};
    return lw_buffer_append(&program->loops, &loop, sizeof loop) ? LW_OK
                                                                 : LW_FAIL_PROGRAM_MEMORY(error);
}

static lw_status add_block(ordering *order, uint32_t number, lw_error *error) {
    const lw_node *node = &order->graph.nodes[number];
    lw_block block = {.first_step = node->first_step,
                      .end_step = node->end_step,
                      .taken = block_of_edge(order, number, 0),
                      .next = block_of_edge(order, number, 1),
                      .loop = node->header != LW_NONE ? order->places[node->header].loop : LW_NONE,
                      .dominator = LW_NONE};
    if (heads_loop(order, number)) {
        LW_TRY(add_loop(order, number, block.loop, error));
        block.loop = order->places[number].loop;
    }
    for (uint32_t index = block.first_step; index < block.end_step; index++) {
        block.instructions += lw_machine_instructions(order->program, index);
    }
    LW_ITEMS(order->program->blocks, lw_block)[order->places[number].block] = block;
    return LW_OK;
}

uint32_t lw_dominator_up_to(const lw_block *blocks, uint32_t block, uint32_t limit) {
    while (block > limit) {
        block = blocks[block].far_dominator > limit ? blocks[block].far_dominator
                                                    : blocks[block].dominator;
    }
    return block;
}

/* Two short cuts of equal length join into one, as the digits of a skew-binary number do. */
static void settle_dominator(lw_block *blocks, lw_block *own) {
    own->dominator = own->dominator != LW_NONE ? own->dominator : 0;
    const lw_block *near = &blocks[own->dominator];
    const lw_block *far = &blocks[near->far_dominator];
    bool joins = near->depth - far->depth == far->depth - blocks[far->far_dominator].depth;
    own->far_dominator = joins ? far->far_dominator : own->dominator;
    own->depth = near->depth + (own != blocks);
}

static void find_dominators(lw_block *blocks, uint32_t count) {
    for (uint32_t from = 0; from < count; from++) {
        settle_dominator(blocks, &blocks[from]);
        for (uint32_t side = 0; side < 2; side++) {
            uint32_t to = side == 0 ? blocks[from].taken : blocks[from].next;
            if (to == LW_NONE || to <= from) {
                continue;
            }
            uint32_t mine = from;
            uint32_t other = blocks[to].dominator != LW_NONE ? blocks[to].dominator : from;
            while (mine != other) {
                mine = lw_dominator_up_to(blocks, mine, other);
                other = lw_dominator_up_to(blocks, other, mine);
            }
            blocks[to].dominator = mine;
        }
    }
}

static lw_status order_blocks(ordering *order, lw_error *error) {
    lw_buffer *blocks = &order->program->blocks;
    uint32_t count = place_nodes(order);
    if (lw_buffer_extend(blocks, count * sizeof(lw_block)) == NULL) {
        return LW_FAIL_PROGRAM_MEMORY(error);
    }
    LW_TRY(add_block(order, order->graph.count - 1, error));
    for (uint32_t index = order->graph.reached; index-- > 0;) {
        LW_TRY(add_block(order, order->graph.finished[index], error));
    }
    find_dominators(LW_ITEMS(*blocks, lw_block), count);
    return LW_OK;
}

lw_status lw_find_flow(lw_program *program, lw_error *error) {
    ordering order = {.program = program};
    if (lw_flow_graph_build(program, &order.graph)) {
        order.places = lw_new_array(order.graph.count, sizeof *order.places);
    }
    lw_status status =
        order.places != NULL ? order_blocks(&order, error) : LW_FAIL_PROGRAM_MEMORY(error);
    free(order.places);
    free(order.graph.nodes);
    free(order.graph.finished);
    return status;
}
