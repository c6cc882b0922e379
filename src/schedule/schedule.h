/* A schedule's handle. */
#ifndef LW_SCHEDULE_SCHEDULE_H
#define LW_SCHEDULE_SCHEDULE_H

#include "runtime/device.h"
#include "schedule/plan.h"

struct lw_schedule {
    lw_schedule_info info;
    lw_schedule_view view;
    lw_card card;
    const lw_device_ops *ops;
    uint32_t *order; /* in host memory */
    void *memory;    /* on the device: all that the view points to */
    uint64_t *loads;
    uint32_t blocks;         /* as the options gave them */
    bool leaves_to_hardware; /* a block for every few batches, and not persistent ones */
};

#endif
