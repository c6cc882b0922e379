#include "predict/machine/boxes.h"

/* A piece this thin gains nothing from its closed form. */
#define THIN_EXTENT 2U

uint64_t lw_box_blocks(const lw_box *box) {
    uint64_t blocks = 1;
    for (uint32_t side = 0; side < box->side_count; side++) {
        blocks *= box->sides[side].extent;
    }
    return blocks;
}

lw_box lw_box_member(const lw_box *box, uint64_t index) {
    lw_box member = *box;
    member.side_count = 0;
    for (const lw_side *side = box->sides; side < box->sides + box->side_count; side++) {
        member.origin[side->axis] += (uint32_t)(index % side->extent) * side->stride;
        index /= side->extent;
    }
    return member;
}

/* Drops the sides of one block, and the whole box if it has none. */
static void add_box(lw_buffer *boxes, lw_box box) {
    uint32_t kept = 0;
    for (uint32_t side = 0; side < box.side_count; side++) {
        if (box.sides[side].extent == 0) {
            return;
        }
        box.sides[kept] = box.sides[side];
        kept += box.sides[side].extent > 1;
    }
    box.side_count = kept;
    lw_buffer_append(boxes, &box, sizeof box);
}

void lw_add_selection(lw_buffer *boxes, const uint32_t *grid, lw_selection blocks) {
    lw_box whole = {.side_count = 3, .sides = {{0, 1, grid[0]}, {1, 1, grid[1]}, {2, 1, grid[2]}}};
    if (blocks.step != 1) {
        for (uint64_t index = 0; index < blocks.count; index++) {
            add_box(boxes, lw_box_member(&whole, blocks.first + index * blocks.step));
        }
        return;
    }
    /* Whole planes, then whole rows, then single blocks. */
    for (uint32_t axis = 3; axis-- > 0;) {
        whole.side_count = axis;
        uint64_t each = lw_box_blocks(&whole);
        whole.side_count = axis + 1;
        whole.sides[axis].extent = (uint32_t)(blocks.count / each);
        add_box(boxes, whole);
        whole.origin[axis] = whole.sides[axis].extent;
        blocks.count %= each;
    }
}

static lw_box without_first(lw_box box, uint32_t side, uint32_t count) {
    box.origin[box.sides[side].axis] += count * box.sides[side].stride;
    box.sides[side].extent -= count;
    return box;
}

void lw_add_cut(lw_buffer *boxes, lw_box box, uint32_t side, uint32_t count) {
    lw_box rest = without_first(box, side, count);
    uint64_t across = lw_box_blocks(&box) / box.sides[side].extent;
    rest.thin_cuts = count * across <= THIN_EXTENT ? box.thin_cuts + 1 : 0;
    add_box(boxes, rest);
    box.sides[side].extent = count;
    box.thin_cuts = 0;
    add_box(boxes, box);
}

void lw_add_folded(lw_buffer *boxes, lw_box box, uint32_t side, uint32_t period) {
    lw_side old = box.sides[side];
    add_box(boxes, without_first(box, side, old.extent / period * period));
    box.sides[side].extent = period;
    box.sides[box.side_count++] = (lw_side){old.axis, old.stride * period, old.extent / period};
    add_box(boxes, box);
}
