#include "apps/tasks.h"

#include <lanewise/device/schedule.h>

template <lw_app App> struct lw_pass_function {
    lw_pass pass;

    __device__ void operator()(lw_task task) const {
        if constexpr (App == LW_APP_SPMM) {
            lw_multiply_piece(task, &pass);
        } else if constexpr (App == LW_APP_PAGERANK) {
            lw_rank_piece(task, &pass);
        } else {
            lw_count_piece(task, &pass);
        }
    }
};

template <lw_app App, uint32_t Lanes>
static lw_status launch(const lw_schedule *schedule, lw_pass pass, lw_error *error) {
    /* With fewer registers, a product waits for two rows at a time instead of four. */
    constexpr uint32_t BLOCKS = App == LW_APP_SPMM ? 4 : 0;
    return lw_schedule_launch<Lanes, BLOCKS>(schedule, lw_pass_function<App>{pass}, nullptr, error);
}

lw_status lw_launch_pass_on_gpu(lw_app app, const lw_schedule *schedule, lw_pass pass,
                                lw_error *error) {
    const auto launcher = app == LW_APP_SPMM       ? launch<LW_APP_SPMM, LW_SPMM_LANES>
                          : app == LW_APP_PAGERANK ? launch<LW_APP_PAGERANK, LW_PAGERANK_LANES>
                                                   : launch<LW_APP_TRIANGLES, LW_TRIANGLES_LANES>;
    return launcher(schedule, pass, error);
}
