/* Sets of blocks, and cutting them up. A list of boxes is a buffer. */
#ifndef LW_PREDICT_BOXES_H
#define LW_PREDICT_BOXES_H

#include "predict/machine/machine.h"

uint64_t lw_box_blocks(const lw_box *box);
/* The box of that one of its blocks. */
lw_box lw_box_member(const lw_box *box, uint64_t index);

void lw_add_selection(lw_buffer *boxes, const uint32_t *grid, lw_selection blocks);
/* Adds the box in two pieces, of which the first has `count` blocks along the side. */
void lw_add_cut(lw_buffer *boxes, lw_box box, uint32_t side, uint32_t count);
/* Adds the box with the side folded into rows of `period`, and what is left over. */
void lw_add_folded(lw_buffer *boxes, lw_box box, uint32_t side, uint32_t period);

#endif
