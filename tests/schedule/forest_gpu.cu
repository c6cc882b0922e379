#include "schedule/forest.h"

#include <lanewise/device/schedule.h>

struct forest_function {
    forest all;

    __device__ void operator()(lw_task task) const {
        forest_task(task, &all);
    }
};

lw_status forest_launch_on_gpu(const lw_schedule *schedule, uint32_t lanes, forest all,
                               lw_stream stream, lw_error *error) {
    const auto launch = lanes == 1   ? lw_schedule_launch<1, 0, forest_function>
                        : lanes == 8 ? lw_schedule_launch<8, 0, forest_function>
                                     : lw_schedule_launch<32, 0, forest_function>;
    return launch(schedule, {all}, stream, error);
}
