/* The properties of publishing, against a ghost copy of what each node's maker wrote. */
#include "publishing/publishing.h"

#include <inttypes.h>

/* MAX_NODES if no lane has offered `ref`. */
static uint32_t number_of(lw_ref ref) {
    uint32_t number = 0;
    while (number < MAX_NODES && ghost->offered[number].ref != ref) {
        number++;
    }
    return number;
}

void observe_offer(void *written) {
    const node *filled = written;
    node *copy = &ghost->offered[filled->shape.tag];
    model_note("has filled node %u, at granule %u and reference %#x", filled->shape.tag,
               lw_ref_granule(filled->ref), filled->ref);
    /* By fields, since padding from a lane's stack would tell equal states apart. */
    copy->ref = filled->ref;
    copy->shape = filled->shape;
    copy->last_word = filled->last_word;
    copy->slots[SLOT_NEXT] = filled->slots[SLOT_NEXT];
}

static void compare(uint32_t number, const char *part, uint64_t read, uint64_t written) {
    model_require("published_whole", read == written,
                  "the %s of node %u reads as %#" PRIx64 ", not %#" PRIx64, part, number, read,
                  written);
}

void observe_reading(void *read) {
    const node *seen = read;
    uint32_t number = number_of(seen->ref);
    model_require("published_whole", number < MAX_NODES, "%#x is no node", seen->ref);
    if (number == MAX_NODES) {
        return;
    }
    const node *written = &ghost->offered[number];
    model_note("has read node %u", number);
    model_cover("node_read", true);
    model_cover("second_node_read", written->slots[SLOT_NEXT] != LW_NULL);
    compare(number, "tag", seen->shape.tag, written->shape.tag);
    compare(number, "slot count", seen->shape.slots, written->shape.slots);
    compare(number, "byte count", seen->shape.bytes, written->shape.bytes);
    compare(number, "next slot", seen->slots[SLOT_NEXT], written->slots[SLOT_NEXT]);
    compare(number, "spare slot", seen->slots[SLOT_SPARE], LW_NULL);
    compare(number, "payload", seen->last_word, written->last_word);
}

void observe_overwrite(void *unused) {
    (void)unused;
    ghost->head_overwritten = true;
}

void observe_pop(void *ref) {
    uint32_t number = number_of(*(const lw_ref *)ref);
    model_note("has popped node %u", number);
    model_cover("node_popped", true);
    if (number < MAX_NODES) {
        ghost->pops[number]++;
    }
}

static uint32_t times_listed(lw_ref wanted) {
    uint32_t times = 0;
    lw_ref ref = lw_slot_get(world.heap, world.list, 0);
    for (uint32_t length = 0; length < MAX_NODES && ref != LW_NULL; length++) {
        times += ref == wanted;
        ref = number_of(ref) < MAX_NODES ? lw_slot_get(world.heap, ref, SLOT_NEXT) : LW_NULL;
    }
    return times;
}

/* A release may overwrite another lane's move, so this speaks only of runs without one. */
void check_no_lost_node(void) {
    for (uint32_t number = 0; number < MAX_NODES && !ghost->head_overwritten; number++) {
        lw_ref ref = ghost->offered[number].ref;
        if (ref != LW_NULL) {
            model_require("no_lost_node", times_listed(ref) + ghost->pops[number] == 1,
                          "node %u is listed %u times, and was popped %u times", number,
                          times_listed(ref), ghost->pops[number]);
        }
    }
}
