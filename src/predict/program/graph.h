/* The control-flow graph while its loops are being found. */
#ifndef LW_PREDICT_PROGRAM_GRAPH_H
#define LW_PREDICT_PROGRAM_GRAPH_H

#include "predict/program/passes.h"

typedef struct lw_node {
    uint32_t first_step;
    uint32_t end_step;
    uint32_t successors[2]; /* taken, and not taken */
    /* Edge 2 * node + side. Those that enter a node are a list. */
    uint32_t first_entering;
    uint32_t next_entering[2];
    uint32_t entered; /* the times of a depth-first search; 0 if it is unreachable */
    uint32_t left;
    uint32_t header; /* of the innermost loop around it, other than one that it heads */
    uint32_t latch;  /* a node that branches back to it, if it heads a loop */
} lw_node;

/* Node 0 is the entry, and the last is the exit. */
typedef struct lw_flow_graph {
    lw_node *nodes;
    uint32_t count;
    uint32_t *finished; /* the reachable nodes, in the order that the search left them */
    uint32_t reached;
} lw_flow_graph;

/* Free both arrays whether this succeeds or not. */
bool lw_flow_graph_build(const lw_program *program, lw_flow_graph *graph);

static inline bool lw_descends_from(const lw_node *node, const lw_node *ancestor) {
    return ancestor->entered <= node->entered && node->left <= ancestor->left;
}

#endif
