#include "cli/kernel_job.h"
#include "cli/terminal.h"
#include "predict/launch/names.h"

#include <math.h>

#define OBJECT_OF(members) object_of(members, sizeof(members) / sizeof *(members))

static json_t *count_to_json(double count) {
    return count < 0x1p63 ? json_integer((json_int_t)count) : json_null();
}

static json_t *text_to_json(const char *text) {
    return text != NULL ? path_to_json(text) : json_null();
}

/* The figure if it is exact. Otherwise null, and its bounds go into `ranges`. */
static json_t *range_to_json(lw_range range, const char *key, json_t **ranges) {
    if (lw_is_exact(range)) {
        return count_to_json(range.low);
    }
    *ranges = with_member(*ranges, key,
                          json_pack("[oo]", count_to_json(range.low), count_to_json(range.high)));
    return json_null();
}

static json_t *finding_to_json(const lw_finding *finding, bool is_line) {
    json_t *ranges = json_object();
    const json_member members[] = {
        {"file", path_to_json(finding->place.path)},
        {"line", json_integer(finding->place.line)},
        {"column", json_integer(finding->place.column)},
        {is_line ? "instructions" : "ptx_line",
         json_integer(is_line ? finding->instructions : finding->access->origin->line)},
        {"space", json_string(lw_space_name(finding->space))},
        {"operation", json_string(lw_operation_name(finding->access))},
        {"array", text_to_json(finding->array_name)},
        {"bytes", json_integer(finding->access->bytes)},
        {"form", text_to_json(finding->form)},
        {"class", json_string(lw_class_name(finding->kind))},
        {"unit", json_string(lw_cost_name(finding->space))},
        {"requests", range_to_json(finding->requests, "requests", &ranges)},
        {"actual", range_to_json(finding->cost, "actual", &ranges)},
        {"ideal", range_to_json(finding->ideal, "ideal", &ranges)},
        {"excess", json_real(lw_excess(finding))},
        {"depends_on", text_to_json(finding->doubt)},
        {"fix", text_to_json(finding->fix)},
    };
    return with_member(OBJECT_OF(members), "ranges", ranges);
}

static json_t *findings_to_json(const lw_buffer *findings, bool are_lines) {
    json_t *list = json_array();
    for (uint32_t index = 0; index < LW_COUNT(*findings, lw_finding); index++) {
        list = with_item(list, finding_to_json(&LW_ITEMS(*findings, lw_finding)[index], are_lines));
    }
    return list;
}

static json_t *notes_to_json(const lw_prediction *prediction) {
    json_t *list = json_array();
    for (uint32_t index = 0; index < LW_COUNT(prediction->notes, lw_note); index++) {
        const lw_note *note = &LW_ITEMS(prediction->notes, lw_note)[index];
        const json_member members[] = {
            {"kind", json_string(note->kind)},
            {"file", text_to_json(note->place.path)},
            {"line", note->place.path != NULL ? json_integer(note->place.line) : json_null()},
            {"message", path_to_json(note->text)},
        };
        list = with_item(list, OBJECT_OF(members));
    }
    return list;
}

static json_t *method_to_json(const lw_census *census) {
    const json_member members[] = {
        {"boxes", count_to_json((double)census->boxes)},
        {"leaps", count_to_json((double)census->leaps)},
        {"evaluated_blocks", count_to_json((double)census->evaluated_blocks)},
        {"skipped_blocks", count_to_json((double)census->skipped_blocks)},
        {"sampling_error", json_real(census->sampling_error)},
    };
    return OBJECT_OF(members);
}

static json_t *limits_to_json(const lw_kernel_time *time) {
    json_t *limits = json_object();
    for (lw_limit limit = 0; limit < LW_LIMITS; limit++) {
        limits =
            with_member(limits, lw_limit_name(limit), count_to_json(round(time->alone_ns[limit])));
    }
    return limits;
}

json_t *prediction_to_json(const kernel_job *job) {
    const lw_prediction *prediction = &job->prediction;
    const lw_launch *launch = &job->launch;
    lw_span name = job->source.kernel->name;
    json_t *totals = json_object();
    json_t *ranges = json_object();
    for (lw_total total = 0; total < LW_TOTALS; total++) {
        const char *key = LW_TOTAL_NAMES[total].key;
        totals = with_member(totals, key, range_to_json(prediction->totals[total], key, &ranges));
    }
    const json_member members[] = {
        {"file", path_to_json(job->request.path)},
        {"kernel", path_to_json(lw_full_name(name).text)},
        {"symbol", json_stringn((const char *)name.data, name.size)},
        {"grid", json_pack("[iii]", launch->grid[0], launch->grid[1], launch->grid[2])},
        {"block", json_pack("[iii]", launch->block[0], launch->block[1], launch->block[2])},
        {"shared_bytes",
         count_to_json((double)(prediction->program.shared_bytes + launch->shared_bytes))},
        {"card", path_to_json(job->card.name)},
        {"totals", totals},
        {"ranges", ranges},
        {"sampled", json_boolean(prediction->census.skipped_blocks > 0)},
        {"bound", json_string(lw_limit_name(prediction->time.tightest))},
        {"limits_ns", limits_to_json(&prediction->time)},
        {"notes", notes_to_json(prediction)},
        {"method", method_to_json(&prediction->census)},
        {"lines", findings_to_json(&prediction->lines, true)},
        {"accesses", findings_to_json(&prediction->accesses, false)},
    };
    return OBJECT_OF(members);
}
