#include "predict/measure/counters.h"

#include "formats/ncu_csv.h"
#include "predict/launch/names.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <string.h>

#define GLOBAL_METRIC(what, op) "l1tex__t_" what "_pipe_lsu_mem_global_op_" op ".sum"
#define SHARED_METRIC(op) "smsp__sass_l1tex_data_pipe_lsu_wavefronts_mem_shared_op_" op ".sum"
#define NOISY_SHARED_METRIC(op) "l1tex__data_pipe_lsu_wavefronts_mem_shared_op_" op ".sum"

/* A total is the sum of its metrics. The noisy ones also count a wavefront that lost its turn to a
   fill of the L1, so they serve only a recording that has no others. */
static const struct {
    const char *name;
    lw_total total;
    bool is_noisy;
} METRICS[] = {
    {GLOBAL_METRIC("requests", "ld"), LW_GLOBAL_LOAD_REQUESTS, false},
    {GLOBAL_METRIC("sectors", "ld"), LW_GLOBAL_LOAD_SECTORS, false},
    {GLOBAL_METRIC("requests", "st"), LW_GLOBAL_STORE_REQUESTS, false},
    {GLOBAL_METRIC("sectors", "st"), LW_GLOBAL_STORE_SECTORS, false},
    {SHARED_METRIC("ld"), LW_SHARED_LOAD_WAVEFRONTS, false},
    {SHARED_METRIC("ldsm"), LW_SHARED_LOAD_WAVEFRONTS, false},
    {SHARED_METRIC("st"), LW_SHARED_STORE_WAVEFRONTS, false},
    {SHARED_METRIC("stsm"), LW_SHARED_STORE_WAVEFRONTS, false},
    {SHARED_METRIC("ldgsts"), LW_SHARED_STORE_WAVEFRONTS, false},
    {"lts__t_sectors_srcunit_tex_op_read.sum", LW_L2_READ_SECTORS, false},
    {"dram__bytes_read.sum", LW_DRAM_READ_BYTES, false},
    {"gpu__time_duration.sum", LW_TIME_NS, false},
    {NOISY_SHARED_METRIC("ld"), LW_SHARED_LOAD_WAVEFRONTS, true},
    {NOISY_SHARED_METRIC("st"), LW_SHARED_STORE_WAVEFRONTS, true},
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
    for (size_t index = 0; !METRICS[index].is_noisy; index++) {
        lw_buffer_print(text, "%s%s", index > 0 ? "," : "", METRICS[index].name);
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

static double sum_of(const lw_ncu_launch *recorded, lw_total total) {
    double sum = NAN;
    for (size_t index = 0; index < METRIC_COUNT; index++) {
        double value = round(recorded->values[index]);
        if (METRICS[index].total == total && isnan(sum)) {
            sum = value;
        } else if (METRICS[index].total == total && !METRICS[index].is_noisy && !isnan(value)) {
            sum += value;
        }
    }
    return sum;
}

lw_status lw_read_counters(const char *path, const lw_ptx_function *kernel, const lw_launch *launch,
                           double values[LW_TOTALS], lw_error *error) {
    search at = {.kernel = kernel, .launch = launch};
    const char *names[METRIC_COUNT];
    for (size_t index = 0; index < METRIC_COUNT; index++) {
        names[index] = METRICS[index].name;
    }
    lw_input input;
    lw_status status = lw_input_open(&input, path, error);
    status = status == LW_OK ? lw_ncu_read(&input, names, METRIC_COUNT, visit, &at, error) : status;
    lw_input_close(&input);
    LW_TRY(status == LW_OK && at.outcome != FOUND ? refuse(&at, path, error) : status);
    bool has_any = false;
    for (lw_total total = 0; total < LW_TOTALS; total++) {
        values[total] = sum_of(&at.nearest, total);
        has_any |= !isnan(values[total]);
    }
    return has_any ? LW_OK
                   : LW_FAIL(error, LW_ERROR_INPUT,
                             "%s: the launch has none of the metrics that are compared",
                             lw_path_tail(path));
}
