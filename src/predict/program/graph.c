#include "predict/program/graph.h"

#include <stdlib.h>

/* Numbers the node of each step that begins one, and returns how many there are. */
static uint32_t number_nodes(const lw_program *program, uint32_t *node_at) {
    const lw_step *steps = LW_ITEMS(program->steps, lw_step);
    uint32_t count = LW_COUNT(program->steps, lw_step);
    node_at[0] = node_at[count] = 1;
    for (uint32_t index = 0; index < count; index++) {
        if (steps[index].op == LW_OP_BRANCH) {
            node_at[index + 1] = node_at[steps[index].amount] = 1;
        }
    }
    /* Node 0 is empty, so that no loop begins at the entry. */
    uint32_t nodes = 1;
    for (uint32_t index = 0; index <= count; index++) {
        node_at[index] = node_at[index] != 0 ? nodes++ : 0;
    }
    return nodes;
}

static void connect(const lw_program *program, const uint32_t *node_at, lw_flow_graph *graph) {
    const lw_step *steps = LW_ITEMS(program->steps, lw_step);
    uint32_t count = LW_COUNT(program->steps, lw_step);
    for (uint32_t number = 0, end = 0; number < graph->count; number++) {
        lw_node node = {
            .first_step = end, .first_entering = LW_NONE, .header = LW_NONE, .latch = LW_NONE};
        while (number > 0 && end < count && (end == node.first_step || node_at[end] == 0)) {
            end++;
        }
        const lw_step *last = end > node.first_step ? &steps[end - 1] : NULL;
        bool branches = last != NULL && last->op == LW_OP_BRANCH;
        bool goes_on = number + 1 < graph->count && !(branches && last->guard == LW_NONE);
        node.end_step = end;
        node.successors[0] = branches ? node_at[last->amount] : LW_NONE;
        node.successors[1] = goes_on ? number + 1 : LW_NONE;
        graph->nodes[number] = node;
    }
}

static void search(lw_flow_graph *graph, uint32_t *stack) {
    lw_node *nodes = graph->nodes;
    uint32_t clock = 1;
    uint32_t depth = 1;
    stack[0] = 0;
    nodes[0].entered = clock++;
    while (depth > 0) {
        lw_node *node = &nodes[stack[depth - 1]];
        uint32_t fresh = LW_NONE;
        for (uint32_t side = 2; side-- > 0;) {
            uint32_t next = node->successors[side];
            fresh = next != LW_NONE && nodes[next].entered == 0 ? next : fresh;
        }
        if (fresh != LW_NONE) {
            nodes[fresh].entered = clock++;
            stack[depth++] = fresh;
            continue;
        }
        node->left = clock++;
        graph->finished[graph->reached++] = stack[--depth];
        for (uint32_t side = 0; side < 2; side++) {
            if (node->successors[side] != LW_NONE) {
                node->next_entering[side] = nodes[node->successors[side]].first_entering;
                nodes[node->successors[side]].first_entering = 2 * stack[depth] + side;
            }
        }
    }
}

static uint32_t next_edge(const lw_node *nodes, uint32_t edge) {
    return nodes[edge / 2].next_entering[edge % 2];
}

static uint32_t outermost(const lw_node *nodes, uint32_t node) {
    for (uint32_t depth = 0; nodes[node].header != LW_NONE && depth <= LW_MAX_LOOP_DEPTH; depth++) {
        node = nodes[node].header;
    }
    return node;
}

/* Walks back from the latches. A cycle with a second way in is left as plain jumps. Returns the
   number of `members`. */
static uint32_t gather_loop(lw_node *nodes, uint32_t header, uint32_t *members) {
    uint32_t count = 1;
    members[0] = header;
    bool has_side_entry = false;
    for (uint32_t index = 0; index < count && !has_side_entry; index++) {
        for (uint32_t edge = nodes[members[index]].first_entering; edge != LW_NONE;
             edge = next_edge(nodes, edge)) {
            uint32_t from = outermost(nodes, edge / 2);
            if (!lw_descends_from(&nodes[edge / 2], &nodes[header])) {
                has_side_entry |= index > 0;
                continue;
            }
            nodes[header].latch = index == 0 ? edge / 2 : nodes[header].latch;
            if (from != header && nodes[from].header == LW_NONE) {
                nodes[from].header = header;
                members[count++] = from;
            }
        }
    }
    for (; has_side_entry && count > 0; count--) {
        nodes[members[count - 1]].header = nodes[header].latch = LW_NONE;
    }
    return nodes[header].latch != LW_NONE ? count : 0;
}

/* Lanes that break out of a loop run the code that only their own exit leads to at once. They wait
   for the others where the exits meet. So that code counts as part of the loop. */
static void adopt_side_exits(const lw_flow_graph *graph, uint32_t header, uint32_t *members,
                             uint32_t count) {
    lw_node *nodes = graph->nodes;
    const lw_node *latch = &nodes[nodes[header].latch];
    if (latch->successors[0] == LW_NONE || latch->successors[1] == LW_NONE) {
        latch = &nodes[latch->first_entering / 2];
    }
    bool latch_exits = false;
    for (uint32_t side = 0; side < 2; side++) {
        uint32_t next = latch->successors[side];
        latch_exits |= next != LW_NONE && outermost(nodes, next) != header;
    }
    for (uint32_t index = 0; latch_exits && index < count; index++) {
        for (uint32_t side = 0; side < 2 && &nodes[members[index]] != latch; side++) {
            uint32_t next = nodes[members[index]].successors[side];
            if (next < graph->count - 1 && next != header && nodes[next].header == LW_NONE &&
                next_edge(nodes, nodes[next].first_entering) == LW_NONE) {
                nodes[next].header = header;
                members[count++] = next;
            }
        }
    }
}

bool lw_flow_graph_build(const lw_program *program, lw_flow_graph *graph) {
    uint32_t *scratch = lw_new_array(LW_COUNT(program->steps, lw_step) + 2, sizeof *scratch);
    *graph = (lw_flow_graph){.count = scratch != NULL ? number_nodes(program, scratch) : 0};
    graph->nodes = lw_new_array(graph->count, sizeof *graph->nodes);
    graph->finished = lw_new_array(graph->count, sizeof *graph->finished);
    bool has_memory = scratch != NULL && graph->nodes != NULL && graph->finished != NULL;
    if (has_memory) {
        connect(program, scratch, graph);
        search(graph, scratch);
        /* Inner loops are left first. */
        for (uint32_t index = 0; index < graph->reached; index++) {
            uint32_t members = gather_loop(graph->nodes, graph->finished[index], scratch);
            if (members > 0) {
                adopt_side_exits(graph, graph->finished[index], scratch, members);
            }
        }
    }
    free(scratch);
    return has_memory;
}
