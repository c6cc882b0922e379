#include "predict/report/stages.h"

#include <math.h>
#include <stdlib.h>

/* Counts are doubles, which hold every whole number up to here. */
#define MOST_COUNTED 0x1p53

const lw_total_names LW_TOTAL_NAMES[LW_TOTALS] = {
    {"global_load_requests", "Global load requests"},
    {"global_load_sectors", "Global load sectors"},
    {"global_store_requests", "Global store requests"},
    {"global_store_sectors", "Global store sectors"},
    {"shared_load_wavefronts", "Shared load wavefronts"},
    {"shared_store_wavefronts", "Shared store wavefronts"},
    {"l2_read_sectors", "L2 read sectors"},
    {"dram_read_bytes", "DRAM read bytes"},
    {"time_ns", "Time in ns"},
};

const char *lw_space_name(lw_space space) {
    return space == LW_SPACE_GLOBAL ? "global" : space == LW_SPACE_SHARED ? "shared" : "local";
}

const char *lw_operation_name(const lw_access *access) {
    return access->op == LW_OP_LOAD ? "load" : access->op == LW_OP_STORE ? "store" : "atomic";
}

const char *lw_cost_name(lw_space space) {
    return space == LW_SPACE_SHARED ? "wavefronts" : "sectors";
}

static void add_to_totals(const lw_finding *finding, lw_range *totals) {
    if (finding->access->op == LW_OP_ATOMIC || finding->space == LW_SPACE_LOCAL) {
        return;
    }
    bool is_load = finding->access->op == LW_OP_LOAD;
    lw_total cost = is_load ? LW_SHARED_LOAD_WAVEFRONTS : LW_SHARED_STORE_WAVEFRONTS;
    if (finding->space == LW_SPACE_GLOBAL) {
        lw_total requests = is_load ? LW_GLOBAL_LOAD_REQUESTS : LW_GLOBAL_STORE_REQUESTS;
        totals[requests] = lw_range_sum(totals[requests], finding->requests);
        cost = is_load ? LW_GLOBAL_LOAD_SECTORS : LW_GLOBAL_STORE_SECTORS;
    }
    totals[cost] = lw_range_sum(totals[cost], finding->cost);
}

static lw_status add_up(lw_prediction *prediction, lw_error *error) {
    double counted = 0;
    for (uint32_t index = 0; index < LW_COUNT(prediction->accesses, lw_finding); index++) {
        const lw_finding *finding = &LW_ITEMS(prediction->accesses, lw_finding)[index];
        add_to_totals(finding, prediction->totals);
        counted += isinf(finding->cost.high) ? finding->cost.low : finding->cost.high;
    }
    if (counted > MOST_COUNTED) {
        return LW_FAIL(error, LW_ERROR_INPUT,
                       "the launch makes %.3g sectors and wavefronts, past the limit of 2^53",
                       counted);
    }
    LW_TRY(lw_estimate(prediction, error));
    for (lw_total total = 0; total < LW_TOTALS && prediction->unsupported.size > 0; total++) {
        prediction->totals[total].high = INFINITY;
    }
    return LW_OK;
}

lw_status lw_predict_launch(const lw_ptx_module *module, const lw_ptx_function *kernel,
                            const lw_launch *launch, const lw_card *card, lw_census_options options,
                            lw_prediction *prediction, lw_error *error) {
    *prediction = (lw_prediction){.launch = launch, .card = card};
    options.kept_bytes = lw_card_kept_bytes(card);
    LW_TRY(lw_program_build(module, kernel, &prediction->program, error));
    LW_TRY(lw_machine_create(&prediction->program, launch, options, &prediction->machine, error));
    LW_TRY(lw_take_census(prediction->machine, (lw_selection){0, 1, lw_launch_blocks(launch)},
                          LW_FETCH_BYTES, &prediction->census, error));
    if (!lw_list_findings(prediction) || !lw_suggest_padding(prediction) ||
        !lw_suggest_layouts(prediction) || !lw_gather_lines(prediction) ||
        !lw_list_notes(prediction)) {
        return LW_FAIL(error, LW_ERROR_MEMORY, "out of memory for the report");
    }
    return add_up(prediction, error);
}

void lw_prediction_free(lw_prediction *prediction) {
    for (uint32_t index = 0; index < LW_COUNT(prediction->accesses, lw_finding); index++) {
        lw_finding *finding = &LW_ITEMS(prediction->accesses, lw_finding)[index];
        free(finding->array_name);
        free(finding->form);
        free(finding->fix);
        free(finding->doubt);
    }
    lw_buffer_free(&prediction->accesses);
    lw_buffer_free(&prediction->lines);
    lw_buffer_free(&prediction->notes);
    lw_buffer_free(&prediction->unsupported);
    lw_census_free(&prediction->census);
    lw_machine_destroy(prediction->machine);
    lw_program_free(&prediction->program);
}
