#include "cli/collect_job.h"
#include "cli/options.h"
#include "cli/terminal.h"
#include "formats/graph_file.h"
#include "heap/snapshot.h"
#include "heap/transfer.h"
#include "runtime/clock.h"
#include "runtime/container.h"

#include <inttypes.h>
#include <stdlib.h>

static lw_status read_file(collect_job *work, lw_error *error) {
    lw_input input;
    bool is_snapshot = false;
    lw_status status = lw_input_open(&input, work->request->path, error);
    if (status == LW_OK) {
        status = lw_container_detect(&input, &is_snapshot, error);
    }
    if (status == LW_OK) {
        work->file->format = "lwheap";
        status = is_snapshot ? lw_snapshot_read(&input, &work->file->graph, error)
                             : lw_graph_file_read(&input, work->file, error);
    }
    lw_input_close(&input);
    return status;
}

static lw_status find_object(const collect_job *work, const char *option, const char *typed,
                             uint32_t *object, lw_error *error) {
    const lw_graph_file *file = work->file;
    uint64_t id = 0;
    LW_TRY(lw_parse_count(option, typed, &id, error));
    *object = lw_graph_file_find(file, id);
    size_t count = file->graph.object_count;
    if (*object == LW_NO_INDEX && count == 0) {
        return LW_FAIL(error, LW_ERROR_ARGUMENT, "%s: %s %s: the file has no objects",
                       work->shown_path, option, typed);
    }
    if (*object == LW_NO_INDEX) {
        return LW_FAIL(error, LW_ERROR_ARGUMENT,
                       "%s: %s %s names no object; the file's first is %s and its last is %s",
                       work->shown_path, option, typed, collect_id_figure(file, 0).text,
                       collect_id_figure(file, count - 1).text);
    }
    return LW_OK;
}

static lw_status replace_roots(collect_job *work, lw_error *error) {
    lw_graph *graph = &work->file->graph;
    free(graph->roots);
    graph->root_count = work->request->root_count;
    graph->roots = lw_new_array(graph->root_count, sizeof *graph->roots);
    if (graph->roots == NULL) {
        return LW_FAIL_FILE_MEMORY(error, work->shown_path);
    }
    for (size_t root = 0; root < graph->root_count; root++) {
        uint32_t object = 0;
        LW_TRY(find_object(work, "--root", work->request->root_ids[root], &object, error));
        graph->roots[root] = lw_granule_ref(object);
    }
    return LW_OK;
}

static lw_status find_questions(const collect_job *work, lw_error *error) {
    collect_result *result = work->result;
    result->answers = lw_new_array(work->request->why_count, sizeof *result->answers);
    if (result->answers == NULL) {
        return LW_FAIL_FILE_MEMORY(error, work->shown_path);
    }
    result->answer_count = work->request->why_count;
    for (size_t index = 0; index < result->answer_count; index++) {
        LW_TRY(find_object(work, "--why", work->request->why_ids[index],
                           &result->answers[index].object, error));
    }
    return LW_OK;
}

static lw_status add_weak_roots(collect_job *work, lw_error *error) {
    const lw_graph *graph = &work->file->graph;
    size_t count = graph->weak_root_count;
    if (count == 0) {
        return LW_OK;
    }
    work->weak_roots = lw_new_array(count, sizeof *work->weak_roots);
    if (work->weak_roots == NULL) {
        return LW_FAIL_FILE_MEMORY(error, work->shown_path);
    }
    lw_import_values(graph->weak_roots, count, work->objects, work->weak_roots);
    LW_TRY(lw_device_upload(collect_device_ops(work), work->weak_roots, count * sizeof(lw_ref),
                            &work->weak_range, NULL, error));
    lw_root_range range = {.base = work->weak_range, .capacity = count};
    return lw_heap_add_weak_roots(work->heap, range, NULL, NULL, error);
}

static lw_status build_heap(collect_job *work, lw_error *error) {
    const lw_graph *graph = &work->file->graph;
    uint64_t enough = 0;
    LW_TRY(lw_name_file(work->shown_path, lw_graph_heap_bytes(graph, &enough, error), error));
    uint64_t chosen = work->request->heap_bytes;
    lw_heap_options options = {.bytes = chosen != 0 ? chosen : enough,
                               .device = work->result->device.device};
    LW_TRY(lw_name_file(work->shown_path, lw_heap_create(&options, &work->heap, error), error));
    work->objects = lw_new_array(graph->object_count, sizeof *work->objects);
    work->roots = lw_new_array(graph->root_count, sizeof *work->roots);
    if (work->objects == NULL || work->roots == NULL) {
        return LW_FAIL_FILE_MEMORY(error, work->shown_path);
    }
    lw_status status = lw_heap_import(work->heap, graph, work->objects, work->roots, NULL, error);
    if ((status == LW_ERROR_HEAP_FULL || status == LW_ERROR_TOO_LARGE) && options.bytes < enough) {
        return LW_FAIL(error, status,
                       "%s: the objects do not fit in a heap of %s; --heap-size %" PRIu64
                       "K is enough",
                       work->shown_path, bytes_figure(chosen).text, enough / 1024);
    }
    LW_TRY(lw_name_file(work->shown_path, status, error));
    LW_TRY(lw_heap_pin(work->heap, work->roots, graph->root_count, NULL, NULL, error));
    LW_TRY(add_weak_roots(work, error));
    return lw_heap_get_stats(work->heap, &work->before, NULL, error);
}

static lw_status answer_questions(const collect_job *work, lw_error *error) {
    for (size_t index = 0; index < work->result->answer_count; index++) {
        collect_answer *answer = &work->result->answers[index];
        LW_TRY(lw_search_path(&work->search, answer->object, &answer->path, error));
    }
    return LW_OK;
}

static lw_status save(const collect_job *work, lw_error *error) {
    const char *path = work->request->save_path;
    show_progress("Saving");
    return work->request->keep_garbage ? lw_snapshot_write(path, &work->file->graph, error)
                                       : lw_heap_save(work->heap, path, NULL, error);
}

static lw_status run_steps(collect_job *work, lw_error *error) {
    collect_result *result = work->result;
    LW_TRY(lw_device_choose(work->request->device, &result->device, error));

    show_progress("Reading");
    double started = lw_now_ms();
    LW_TRY(read_file(work, error));
    if (work->request->root_count > 0) {
        LW_TRY(replace_roots(work, error));
    }
    LW_TRY(find_questions(work, error));
    result->read_ms = lw_now_ms() - started;

    show_progress("Building the heap");
    started = lw_now_ms();
    LW_TRY(build_heap(work, error));
    result->build_ms = lw_now_ms() - started;

    show_progress("Collecting");
    LW_TRY(lw_collect(work->heap, NULL, error));
    LW_TRY(lw_heap_get_stats(work->heap, &result->stats, NULL, error));

    show_progress("Checking");
    started = lw_now_ms();
    LW_TRY(lw_name_file(work->shown_path, collect_check(work, error), error));
    result->check_ms = lw_now_ms() - started;
    LW_TRY(answer_questions(work, error));
    return work->request->save_path != NULL ? save(work, error) : LW_OK;
}

lw_status collect_run(const collect_request *request, collect_result *result, lw_error *error) {
    collect_job work = {.request = request,
                        .result = result,
                        .shown_path = lw_path_tail(request->path),
                        .file = &result->file};
    lw_status status = run_steps(&work, error);
    lw_search_free(&work.search);
    lw_heap_destroy(work.heap);
    if (work.weak_range != NULL) {
        collect_device_ops(&work)->release(work.weak_range);
    }
    free(work.roots);
    free(work.weak_roots);
    free(work.objects);
    free(work.survived);
    return status;
}

void collect_result_free(collect_result *result) {
    for (size_t index = 0; index < result->answer_count; index++) {
        free(result->answers[index].path.steps);
    }
    free(result->answers);
    lw_graph_file_free(&result->file);
}
