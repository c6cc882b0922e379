#include "cli/terminal.h"
#include "cli/tune/report.h"
#include "tune/analysis/summary.h"
#include "tune/search/gains.h"

#include <inttypes.h>
#include <math.h>

#define NS_PER_MS 1e6

typedef struct reporter {
    lw_work *work;
    lw_search *search;
    const lw_plan *plan;
    json_t *report;
} reporter;

static void release_json(void *value) {
    json_decref(value);
}

static void insist_on(const reporter *job, int failure) {
    if (failure != 0) {
        lw_abandon(job->work, (lw_error){LW_ERROR_MEMORY, "out of memory for the report"});
    }
}

/* Adds an object to a list of the report, or of an object in it, and returns the object. */
static json_t *add(const reporter *job, json_t *owner, const char *key, json_t *member) {
    insist_on(job, json_array_append_new(json_object_get(owner, key), member));
    return member;
}

static double gain(double ratio) {
    return isfinite(ratio) ? round(ratio * 100) / 100 : 1;
}

static void add_loop(const reporter *job, const lw_loop_summary *summary) {
    const lw_dependence *dependence = summary->dependence;
    const lw_analysis *analysis = job->plan->program->analysis;
    json_t *cause =
        dependence == NULL
            ? NULL
            : json_pack("{ss si si ss}", "array", dependence->source->ref->column->array->spelling,
                        "from_line", dependence->source->ref->line, "to_line",
                        dependence->sink->ref->line, "text",
                        lw_dependence_text(job->work, analysis, dependence));
    add(job, job->report, "loops",
        json_pack("{ss si si sb ss so?}", "name", summary->loop->spelling, "line",
                  summary->loop->line, "depth", summary->loop->slot, "parallel",
                  summary->verdict == LW_VERDICT_PARALLEL, "verdict",
                  lw_verdict_name(summary->verdict), "dependence", cause));
}

static const char *access_text(const reporter *job, const lw_access_summary *access) {
    const lw_ref *ref = access->ref;
    lw_printer printer = {.work = job->work};
    const char *text = ref->column->array->spelling;
    for (uint32_t slot = 0; slot < access->depth; slot++) {
        printer.counters[slot] = access->loops[slot]->spelling;
    }
    for (uint32_t dimension = 0; dimension < ref->column->array->rank; dimension++) {
        text = lw_text(job->work, "%s[%s]", text,
                       ref->computed[dimension] != NULL
                           ? "?"
                           : lw_affine_text(&printer, access->subscripts[dimension]));
    }
    return ref->column->member != NULL ? lw_text(job->work, "%s.%s", text, ref->column->member)
                                       : text;
}

static void add_access(const reporter *job, const lw_access_summary *access) {
    const lw_ref *ref = access->ref;
    json_t *object =
        add(job, job->report, "accesses",
            json_pack("{ss ss si sb sb ss s[] s[] s[]}", "array", ref->column->array->spelling,
                      "text", access_text(job, access), "line", ref->line, "read", access->is_read,
                      "written", access->is_written, "class", lw_class_name(access->kind), "loops",
                      "matrix", "offset"));
    for (uint32_t slot = 0; slot < access->depth; slot++) {
        add(job, object, "loops", json_string(access->loops[slot]->spelling));
    }
    for (uint32_t dimension = 0; dimension < ref->column->array->rank; dimension++) {
        const lw_affine *subscript = &access->subscripts[dimension];
        bool is_affine = ref->computed[dimension] == NULL;
        json_t *row = add(job, object, "matrix", is_affine ? json_array() : json_null());
        add(job, object, "offset", is_affine ? json_integer(subscript->constant) : json_null());
        for (uint32_t slot = 0; is_affine && slot < access->depth; slot++) {
            insist_on(job, json_array_append_new(row, json_integer(subscript->of[slot])));
        }
    }
}

static const char *type_text(const reporter *job, lw_type type) {
    return lw_text(job->work, "%c%u", lw_is_real(type) ? 'f' : "iu"[type % 2],
                   8 * lw_type_bytes(type));
}

static void add_parameter(const reporter *job, const lw_parameter *parameter) {
    const lw_array *array = parameter->array;
    if (array == NULL) {
        add(job, job->report, "parameters",
            json_pack("{ss ss}", "name", parameter->spelling, "type",
                      type_text(job, parameter->type)));
        return;
    }
    json_t *object = add(job, job->report, "parameters",
                         json_pack("{ss sI sI s[]}", "name", parameter->spelling, "elements",
                                   (json_int_t)array->elements, "element_bytes",
                                   (json_int_t)array->element_bytes, "columns"));
    LW_EACH(column, array->columns) {
        add(job, object, "columns",
            json_pack("{ss? ss sI}", "member", (*column)->member, "type",
                      type_text(job, (*column)->type), "offset", (json_int_t)(*column)->offset));
    }
}

static void add_array(const reporter *job, const lw_array *array) {
    lw_layout layout = job->plan->layouts.of[array->number];
    json_t *object = add(
        job, job->report, "arrays",
        json_pack("{ss s[] sb ss sf}", "name", array->spelling, "shape", "shape_known",
                  array->is_sized, "layout", lw_layout_text(job->work, layout), "layout_gain",
                  lw_is_given(layout) ? 1 : gain(lw_layout_gain(job->search, job->plan, array))));
    for (uint32_t dimension = 0; dimension < array->rank; dimension++) {
        add(job, object, "shape", json_integer(array->extents[dimension]));
    }
}

static void add_memory(const reporter *job, json_t *kernel, const lw_placement *placement,
                       const lw_code *code, const lw_array *array) {
    json_t *object =
        add(job, kernel, "spaces",
            json_pack("{ss ss sf s[]}", "array", array->spelling, "space",
                      lw_memory_name(code->choice.memories[array->number]), "gain",
                      gain(lw_memory_gain(job->search, job->plan, placement, array)), "tiles"));
    LW_EACH(member, code->tiles) {
        const lw_tile *tile = *member;
        if (tile->column->array != array) {
            continue;
        }
        json_t *own =
            add(job, object, "tiles",
                json_pack("{s[] sI}", "shape", "padding",
                          (json_int_t)(tile->pitch - tile->sizes[tile->order[array->rank - 1]])));
        for (uint32_t place = 0; place < array->rank; place++) {
            add(job, own, "shape", json_integer(tile->sizes[tile->order[place]]));
        }
    }
}

static void add_kernel(const reporter *job, const lw_placement *placement, uint32_t number) {
    const lw_kernel *kernel = placement->kernel;
    const lw_choice *choice = &placement->chosen->choice;
    const lw_estimate *estimate = &placement->chosen->estimate;
    const lw_code *code = lw_lower(job->work, kernel, &job->plan->layouts, choice);
    json_t *object = add(
        job, job->report, "kernels",
        json_pack(
            "{si si sf s[] s[] s[iii] sI sI si si si si si si s[] sI si sf ss sf si sf sf}",
            "number", number, "line", kernel->line, "launches", kernel->launches, "host_loops",
            "map", "block", choice->block[0], choice->block[1], choice->block[2], "blocks",
            (json_int_t)code->blocks, "lanes", (json_int_t)code->lanes, "points", choice->points,
            "rows", choice->rows, "turns", choice->turns, "vector", choice->vector, "tile",
            choice->tile, "tile_pad", choice->tile_pad, "spaces", "shared_bytes",
            (json_int_t)code->shared_bytes, "registers", estimate->registers, "occupancy",
            estimate->occupancy, "limit", lw_limit_name(estimate->limit), "predicted_ms",
            estimate->ns / NS_PER_MS, "candidates", placement->candidates.count, "mapping_gain",
            gain(lw_mapping_gain(job->search, job->plan, placement)), "vector_gain",
            choice->vector > 1 ? gain(lw_vector_gain(job->search, job->plan, placement)) : 1));
    for (uint32_t slot = 0; slot < kernel->host_depth; slot++) {
        add(job, object, "host_loops", json_string(kernel->host_loops[slot]->spelling));
    }
    for (uint32_t dimension = 0; dimension < 3 && choice->across[dimension] != LW_NOTHING;
         dimension++) {
        add(job, object, "map", json_string(lw_across_name(kernel, choice->across[dimension])));
    }
    lw_arrays arrays = lw_arrays_of(job->work, kernel);
    LW_EACH(array, arrays) {
        add_memory(job, object, placement, code, *array);
    }
    bool reorders = false;
    LW_EACH(reduction, kernel->reductions) {
        reorders |= code->lanes > 1 && reduction->fold <= LW_FOLD_PRODUCT &&
                    lw_is_real(reduction->scalar->type);
    }
    insist_on(job, json_object_set_new(object, "reorders", json_boolean(reorders)));
}

json_t *tuning_to_json(lw_work *work, const tune_request *request, lw_tuning *tuning) {
    const lw_plan *plan = tuning->plan;
    const lw_function *function = tuning->analysis.function;
    double naive_ns = lw_preset_ns(&tuning->search, LW_PRESET_NAIVE);
    double conventional_ns = lw_preset_ns(&tuning->search, LW_PRESET_CONVENTIONAL);
    reporter job = {
        work, &tuning->search, plan,
        json_pack("{so ss si so s{} s[] s[] s[] s[] s[] sf sf sf sf sf so?}", "file",
                  path_to_json(work->path), "function", function->spelling, "line", function->line,
                  "card", path_to_json(request->card.name), "sizes", "parameters", "loops",
                  "accesses", "arrays", "kernels", "runs", tuning->search.runs, "predicted_ms",
                  plan->ns / NS_PER_MS, "conversion_ms", plan->conversion_ns / NS_PER_MS,
                  "gain_over_naive", gain(naive_ns / plan->ns), "gain_over_conventional",
                  gain(conventional_ns / plan->ns), "output",
                  request->output_path != NULL ? path_to_json(request->output_path) : NULL)};
    lw_defer(work, release_json, job.report);
    insist_on(&job, job.report == NULL);
    LW_EACH(parameter, function->parameters) {
        add_parameter(&job, parameter);
        if (parameter->is_fixed) {
            insist_on(&job,
                      json_object_set_new(json_object_get(job.report, "sizes"), parameter->spelling,
                                          json_integer(parameter->value)));
        }
    }
    lw_summary summary = lw_summarise(work, &tuning->analysis);
    LW_EACH(loop, summary.loops) {
        add_loop(&job, loop);
    }
    LW_EACH(access, summary.accesses) {
        add_access(&job, access);
    }
    LW_EACH(array, function->arrays) {
        if ((*array)->rank > 0) {
            add_array(&job, *array);
        }
    }
    for (uint32_t index = 0; index < tuning->program.kernels.count; index++) {
        add_kernel(&job, &plan->placements.items[index], index + 1);
    }
    return job.report;
}
