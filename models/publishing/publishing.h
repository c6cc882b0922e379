/* What the publishing model's set-up, lanes and properties share. */
#ifndef MODELS_PUBLISHING_PUBLISHING_H
#define MODELS_PUBLISHING_PUBLISHING_H

#include "support/small_heap.h"

#include <lanewise/heap.h>

#define MAX_TURNS 3U
#define MAX_NODES (MODEL_MAX_LANES * MAX_TURNS)

/* A node's slots. Its maker leaves the spare one as the allocator zeroed it. */
enum {
    SLOT_NEXT,
    SLOT_SPARE,
    NODE_SLOTS
};

/* The values of the bound MOVES. */
typedef enum move {
    MOVE_READ,    /* acquires the head, and reads the whole list */
    MOVE_RELEASE, /* puts a new node before the head that it saw, by a release */
    MOVE_PUSH,    /* the same by a compare-and-swap, and reads each head that beat it */
    MOVE_POP,     /* takes the head off by a compare-and-swap */
    MOVE_COUNT,
} move;

/* All that a lane wrote to a node, or read from it. Its tag is its number. */
typedef struct node {
    lw_shape shape;
    uint64_t last_word; /* of the payload */
    lw_ref ref;
    lw_ref slots[NODE_SLOTS];
} node;

/* Fixed once the lanes start. */
typedef struct scenario {
    lw_heap_view heap;
    lw_ref list; /* its only slot is the head */
    uint32_t payload_words;
    uint32_t turns;
    uint32_t move_count;
    move moves[MOVE_COUNT];
} scenario;

typedef struct ghost_state {
    node offered[MAX_NODES];
    uint8_t pops[MAX_NODES];
    bool head_overwritten;
} ghost_state;

extern scenario world;
extern ghost_state *ghost;

void publishing_lane(uint32_t number);

/* Observers, each with the type of its subject. */
void observe_offer(void *written);
void observe_reading(void *read);
void observe_overwrite(void *unused);
void observe_pop(void *ref);

void check_no_lost_node(void);

#endif
