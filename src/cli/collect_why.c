/* The answers to --why, as text and as JSON. */
#include "cli/collect.h"
#include "cli/terminal.h"

#include <inttypes.h>

/* The text shows this many steps at each end of a longer path, which then fits a screen. */
#define STEPS_AT_EACH_END ((size_t)12)

figure collect_id_figure(const lw_graph_file *file, size_t object) {
    figure result;
    (void)snprintf(result.text, sizeof result.text, file->hex_ids ? "0x%" PRIx64 : "%" PRIu64,
                   lw_graph_file_id(file, object));
    return result;
}

static void print_steps(const lw_graph_file *file, const lw_graph_path *path, size_t first,
                        size_t end) {
    for (size_t index = first; index < end; index++) {
        lw_graph_step step = path->steps[index];
        printf("         %s (tag %" PRIu32 ")", collect_id_figure(file, step.object).text,
               file->graph.shapes[step.object].tag);
        if (index + 1 < path->length) {
            printf(", whose slot %" PRIu32 " holds", step.slot);
        }
        printf("\n");
    }
}

void collect_print_why(const lw_graph_file *file, const collect_answer *answer) {
    const lw_graph_path *path = &answer->path;
    printf("\nWhy      %s ", collect_id_figure(file, answer->object).text);
    if (path->length == 0) {
        printf("was freed: no root keeps it alive\n");
        return;
    }
    printf("is live, at depth %s: root %" PRIu64 " holds\n", count_figure(path->length - 1).text,
           path->root);
    size_t rest = 0;
    if (path->length > 2 * STEPS_AT_EACH_END + 1) {
        rest = path->length - STEPS_AT_EACH_END;
        print_steps(file, path, 0, STEPS_AT_EACH_END);
        printf("         ... %s more, which --json lists\n",
               count_figure(rest - STEPS_AT_EACH_END).text);
    }
    print_steps(file, path, rest, path->length);
}

/* A list for each column, which takes Jansson a fraction of the memory of an object a step. */
static json_t *answer_to_json(const lw_graph_file *file, const collect_answer *answer) {
    const lw_graph_path *path = &answer->path;
    bool live = path->length > 0;
    json_t *object = json_pack("{s:s, s:b, s:o, s:[], s:[], s:[]}", "id",
                               collect_id_figure(file, answer->object).text, "live", live, "root",
                               live ? json_integer((json_int_t)path->root) : json_null(), "path",
                               "tags", "slots");
    json_t *ids = json_object_get(object, "path");
    json_t *tags = json_object_get(object, "tags");
    json_t *slots = json_object_get(object, "slots");
    int failed = 0;
    for (size_t index = 0; index < path->length && failed == 0; index++) {
        lw_graph_step step = path->steps[index];
        failed |=
            json_array_append_new(ids, json_string(collect_id_figure(file, step.object).text));
        failed |= json_array_append_new(tags, json_integer(file->graph.shapes[step.object].tag));
        if (index + 1 < path->length) {
            failed |= json_array_append_new(slots, json_integer(step.slot));
        }
    }
    if (failed != 0) {
        json_decref(object);
        return NULL;
    }
    return object;
}

json_t *collect_why_to_json(const collect_result *result) {
    json_t *answers = json_array();
    for (size_t index = 0; index < result->answer_count; index++) {
        answers = with_item(answers, answer_to_json(&result->file, &result->answers[index]));
    }
    return answers;
}
