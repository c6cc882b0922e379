#include "predict/measure/counters.h"

#include "formats/ncu_csv.h"
#include "predict/launch/names.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <string.h>

/* First one for each total, in their order. */
static const char *const METRICS[] = {
    "l1tex__t_requests_pipe_lsu_mem_global_op_ld.sum",
    "l1tex__t_sectors_pipe_lsu_mem_global_op_ld.sum",
    "l1tex__t_requests_pipe_lsu_mem_global_op_st.sum",
    "l1tex__t_sectors_pipe_lsu_mem_global_op_st.sum",
    "l1tex__data_pipe_lsu_wavefronts_mem_shared_op_ld.sum",
    "l1tex__data_pipe_lsu_wavefronts_mem_shared_op_st.sum",
    "lts__t_sectors_srcunit_tex_op_read.sum",
    "dram__bytes_read.sum",
    "gpu__time_duration.sum",
};

#define METRIC_COUNT (sizeof METRICS / sizeof *METRICS)

typedef struct search {
    const lw_ptx_function *kernel;
    const lw_launch *launch;
    lw_ncu_launch nearest;
    enum {
        NONE,
        OTHER_KERNEL,
        OTHER_SHAPE,
        FOUND
    } outcome;
} search;

void lw_list_metrics(lw_buffer *text) {
    for (size_t index = 0; index < METRIC_COUNT; index++) {
        lw_buffer_print(text, "%s%s", index > 0 ? "," : "", METRICS[index]);
    }
}

static bool visit(const lw_ncu_launch *recorded, void *context) {
    search *at = context;
    bool has_shape = true;
    for (uint32_t axis = 0; axis < 3; axis++) {
        has_shape &= recorded->grid[axis] == at->launch->grid[axis] &&
                     recorded->block[axis] == at->launch->block[axis];
    }
    bool has_name = lw_is_profiled_name(at->kernel->name, recorded->kernel);
    uint32_t outcome = !has_name ? OTHER_KERNEL : !has_shape ? OTHER_SHAPE : FOUND;
    if (outcome > at->outcome) {
        at->outcome = outcome;
        at->nearest = *recorded;
    }
    return outcome == FOUND;
}

static lw_status refuse(const search *at, const char *path, lw_error *error) {
    const lw_ncu_launch *recorded = &at->nearest;
    const lw_launch *launch = at->launch;
    if (at->outcome == NONE) {
        return LW_FAIL(error, LW_ERROR_INPUT, "%s: it has titles, but no launch",
                       lw_path_tail(path));
    }
    if (at->outcome == OTHER_KERNEL) {
        return LW_FAIL(error, LW_ERROR_INPUT,
                       "%s: it has no launch of the kernel %.150s; its first is of %.150s",
                       lw_path_tail(path), lw_full_name(at->kernel->name).text,
                       lw_full_name(lw_span_of(recorded->kernel)).text);
    }
    return LW_FAIL(
        error, LW_ERROR_INPUT,
        "%s: the kernel ran with grid %" PRIu64 ",%" PRIu64 ",%" PRIu64 " and block %" PRIu64
        ",%" PRIu64 ",%" PRIu64 ", not with grid %u,%u,%u and block %u,%u,%u",
        lw_path_tail(path), recorded->grid[0], recorded->grid[1], recorded->grid[2],
        recorded->block[0], recorded->block[1], recorded->block[2], launch->grid[0],
        launch->grid[1], launch->grid[2], launch->block[0], launch->block[1], launch->block[2]);
}

lw_status lw_read_counters(const char *path, const lw_ptx_function *kernel, const lw_launch *launch,
                           double values[LW_TOTALS], lw_error *error) {
    search at = {.kernel = kernel, .launch = launch};
    lw_input input;
    lw_status status = lw_input_open(&input, path, error);
    status =
        status == LW_OK ? lw_ncu_read(&input, METRICS, METRIC_COUNT, visit, &at, error) : status;
    lw_input_close(&input);
    LW_TRY(status == LW_OK && at.outcome != FOUND ? refuse(&at, path, error) : status);
    bool has_any = false;
    for (lw_total total = 0; total < LW_TOTALS; total++) {
        values[total] = round(at.nearest.values[total]);
        has_any |= !isnan(values[total]);
    }
    return has_any ? LW_OK
                   : LW_FAIL(error, LW_ERROR_INPUT,
                             "%s: the launch has none of the metrics that are compared",
                             lw_path_tail(path));
}
