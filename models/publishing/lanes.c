/* A user's kernel: it allocates nodes, fills them with plain stores, and shares them. */
#include "publishing/publishing.h"

static uint64_t *last_word(lw_ref ref) {
    return (uint64_t *)lw_payload(world.heap, ref) + world.payload_words - 1;
}

/* Returns the next node. The header is judged before it is trusted to locate the payload. */
static lw_ref read_node(lw_ref ref) {
    node read = {.ref = ref, .shape = lw_shape_of(world.heap, ref)};
    for (uint32_t slot = 0; slot < NODE_SLOTS; slot++) {
        read.slots[slot] = lw_slot_get(world.heap, ref, slot);
    }
    read.last_word = read.shape.slots == NODE_SLOTS ? *last_word(ref) : 0;
    lane_observe(observe_reading, &read);
    return read.slots[SLOT_NEXT];
}

static void read_list(lw_ref ref) {
    while (ref != LW_NULL) {
        ref = read_node(ref);
    }
}

static lw_ref make_node(uint32_t tag) {
    return lw_alloc(world.heap, tag, NODE_SLOTS, world.payload_words * sizeof(uint64_t));
}

static void fill_node(lw_ref ref, uint32_t tag, lw_ref next) {
    node written = {{tag, NODE_SLOTS, world.payload_words * sizeof(uint64_t)},
                    UINT64_MAX - tag,
                    ref,
                    {next, LW_NULL}};
    lw_slot_set(world.heap, ref, SLOT_NEXT, next);
    *last_word(ref) = written.last_word;
    lane_observe(observe_offer, &written);
}

static lw_ref head(void) {
    return lw_slot_acquire(world.heap, world.list, 0);
}

static void release(uint32_t tag) {
    lw_ref ref = make_node(tag);
    fill_node(ref, tag, head());
    lane_observe(observe_overwrite, 0);
    lw_slot_release(world.heap, world.list, 0, ref);
}

/* It guesses that the list is empty, so that only the swap itself acquires. */
static void push(uint32_t tag) {
    lw_ref ref = make_node(tag);
    for (lw_ref expected = LW_NULL;;) {
        fill_node(ref, tag, expected);
        lw_ref found = lw_slot_cas(world.heap, world.list, 0, expected, ref);
        if (found == expected) {
            return;
        }
        read_list(found);
        expected = found;
    }
}

/* No cell is reused before a collection, so an equal head is the same node. */
static void pop(void) {
    for (lw_ref expected = head(); expected != LW_NULL;) {
        lw_ref found = lw_slot_cas(world.heap, world.list, 0, expected, read_node(expected));
        if (found == expected) {
            lane_observe(observe_pop, &found);
            return;
        }
        expected = found;
    }
}

static void make_move(uint32_t tag) {
    move chosen = world.moves[lane_choose(world.move_count)];
    if (chosen == MOVE_READ) {
        read_list(head());
    } else if (chosen == MOVE_RELEASE) {
        release(tag);
    } else if (chosen == MOVE_PUSH) {
        push(tag);
    } else {
        pop();
    }
}

void publishing_lane(uint32_t number) {
    for (uint32_t turn = 0; turn < world.turns; turn++) {
        make_move(number * world.turns + turn);
    }
}
