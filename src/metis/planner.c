/* Recursive bisection of the graph of tasks and data. METIS numbers the parts as the leaves of its
   tree of cuts, so runs of parts are compact at every scale. */
#include <lanewise/metis.h>

#include "runtime/buckets.h"
#include "runtime/buffer.h"
#include "schedule/tasks.h"

#include <metis.h>
#include <stdlib.h>

/* About what one block runs. */
#define PART_TASKS 64U

typedef struct metis_graph {
    idx_t vertices; /* the tasks, and then the data */
    idx_t *starts, *neighbours, *weights, *parts;
} metis_graph;

/* Calls for each distinct touch, since METIS takes no repeated edges. `parts` serves as scratch. */
static void each_edge(const lw_tasks *tasks, metis_graph *graph, bool fills) {
    memset(graph->parts, 0xff, (size_t)graph->vertices * sizeof(idx_t));
    for (idx_t task = 0; task < (idx_t)tasks->count; task++) {
        for (uint64_t at = tasks->starts[task]; at < tasks->starts[task + 1]; at++) {
            idx_t datum = (idx_t)(tasks->count + tasks->data[at]);
            if (graph->parts[datum] != task && fills) {
                graph->neighbours[--graph->starts[task]] = datum;
                graph->neighbours[--graph->starts[datum]] = task;
            } else if (graph->parts[datum] != task) {
                graph->starts[task]++;
                graph->starts[datum]++;
            }
            graph->parts[datum] = task;
        }
    }
}

static lw_status partition(const lw_tasks *tasks, metis_graph *graph, uint32_t *order,
                           lw_error *error) {
    each_edge(tasks, graph, false);
    for (idx_t vertex = 0; vertex < graph->vertices; vertex++) {
        graph->starts[vertex + 1] += graph->starts[vertex];
        /* A datum that nothing touches would only pad a part. */
        graph->weights[vertex] =
            vertex < (idx_t)tasks->count || graph->starts[vertex] > graph->starts[vertex - 1];
    }
    each_edge(tasks, graph, true);
    idx_t parts = (idx_t)(tasks->count / PART_TASKS);
    idx_t constraints = 1;
    idx_t cut = 0;
    int result = METIS_PartGraphRecursive(&graph->vertices, &constraints, graph->starts,
                                          graph->neighbours, graph->weights, NULL, NULL, &parts,
                                          NULL, NULL, NULL, &cut, graph->parts);
    if (result != METIS_OK) {
        return LW_FAIL(error, result == METIS_ERROR_MEMORY ? LW_ERROR_MEMORY : LW_ERROR_ARGUMENT,
                       "METIS failed with status %d", result);
    }
    _Static_assert(sizeof(idx_t) == sizeof(uint32_t), "METIS is built with 32-bit indices");
    lw_sort_into_buckets((uint32_t *)graph->parts, (uint32_t)tasks->count, (uint32_t)parts,
                         (uint32_t *)graph->starts, order);
    return LW_OK;
}

lw_status lw_plan_by_metis(const lw_tasks *tasks, uint32_t *order, lw_error *error) {
    LW_TRY(lw_check_tasks(tasks, error));
    LW_NEED(order, error);
    uint64_t vertices = tasks->count + tasks->data_count;
    if (2 * lw_all_touches(tasks) > INT32_MAX || vertices >= INT32_MAX) {
        return LW_FAIL(error, LW_ERROR_ARGUMENT,
                       "METIS takes fewer than 2^30 touches, and than 2^31 tasks and data");
    }
    if (lw_all_touches(tasks) == 0 || tasks->count / PART_TASKS < 2) {
        for (uint32_t task = 0; task < tasks->count; task++) {
            order[task] = task;
        }
        return LW_OK;
    }
    idx_t *words = lw_new_array(3 * vertices + 1 + 2 * lw_all_touches(tasks), sizeof *words);
    if (words == NULL) {
        return LW_FAIL_PLANNING(error);
    }
    metis_graph graph = {(idx_t)vertices, .weights = words, .parts = words + vertices,
                         .starts = words + 2 * vertices, .neighbours = words + 3 * vertices + 1};
    lw_status status = partition(tasks, &graph, order, error);
    free(words);
    return status;
}
