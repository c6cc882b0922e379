#include "cli/options.h"
#include "cli/schedule.h"
#include "cli/terminal.h"

#include <inttypes.h>
#include <math.h>

#define TOP_RANKS 5U
/* Of a line of loads. */
#define LOAD_DIGITS 66U

typedef struct leaders {
    uint32_t vertices[TOP_RANKS];
    uint32_t count;
} leaders;

static leaders highest_ranks(const schedule_result *result) {
    const float *ranks = result->answer.values;
    leaders top = {{0}, 0};
    for (uint32_t vertex = 0; vertex < result->matrix.rows; vertex++) {
        uint32_t place = top.count;
        top.count += top.count < TOP_RANKS;
        for (; place > 0 && ranks[top.vertices[place - 1]] < ranks[vertex]; place--) {
            if (place < TOP_RANKS) {
                top.vertices[place] = top.vertices[place - 1];
            }
        }
        if (place < TOP_RANKS) {
            top.vertices[place] = vertex;
        }
    }
    return top;
}

static double busiest_ms(const policy_result *policy) {
    double most = 0;
    for (uint32_t queue = 0; queue < policy->plan.queues; queue++) {
        most = fmax(most, policy->loads[queue].busy_ms);
    }
    return most;
}

static double measured_imbalance(const policy_result *policy) {
    double total = 0;
    for (uint32_t queue = 0; queue < policy->plan.queues; queue++) {
        total += policy->loads[queue].busy_ms;
    }
    return total > 0 ? busiest_ms(policy) * policy->plan.queues / total : 1;
}

static void print_answer(const schedule_result *result) {
    const lw_problem *problem = &result->problem;
    if (problem->app == LW_APP_TRIANGLES) {
        printf("Result   %s triangle%s\n", count_figure(result->answer.triangles).text,
               plural(result->answer.triangles));
    } else if (problem->app == LW_APP_SPMM) {
        printf("Result   a product of %s by %u\n", count_figure(result->matrix.rows).text,
               problem->width);
    } else {
        leaders top = highest_ranks(result);
        printf("Result   the highest ranks after %u iteration%s:\n", problem->iterations,
               plural(problem->iterations));
        for (uint32_t place = 0; place < top.count; place++) {
            printf("%20" PRIu64 "  %.6g\n", lw_graph_file_id(&result->file, top.vertices[place]),
                   (double)result->answer.values[top.vertices[place]]);
        }
    }
}

static void print_loads(const policy_result *policy) {
    double most = busiest_ms(policy);
    printf("%-12s ", lw_policy_name(policy->plan.policy));
    for (uint32_t queue = 0; queue < policy->plan.queues; queue++) {
        double share = most > 0 ? policy->loads[queue].busy_ms / most : 0;
        printf("%s%d", queue > 0 && queue % LOAD_DIGITS == 0 ? "\n             " : "",
               (int)fmin(9, 10 * share));
    }
    printf("\n");
}

void schedule_print_text(const schedule_request *request, const schedule_result *result) {
    const lw_sparse *matrix = &result->matrix;
    printf("File     ");
    print_escaped(stdout, request->path);
    printf(" (%s)\nMatrix   %s by %s, with %s entr%s\n", result->file.format,
           count_figure(matrix->rows).text, count_figure(matrix->columns).text,
           count_figure(lw_sparse_entries(matrix)).text,
           lw_sparse_entries(matrix) == 1 ? "y" : "ies");
    print_device(&result->device);
    print_answer(result);
    printf("Check    passed: every policy agrees with a serial run, which took %s\n\n",
           time_figure(result->serial_ms).text);
    printf("%-44s%20s%22s\n%-12s%11s%11s  %-8s%10s%10s%12s%10s\n", "", "predicted reuse",
           "imbalance", "policy", "run", "planning", "order", "L1", "L1 or L2", "predicted",
           "measured");
    for (uint32_t index = 0; index < request->policy_count; index++) {
        const policy_result *policy = &result->policies[index];
        const lw_schedule_info *plan = &policy->plan;
        printf("%-12s%11s%11s  %-8s%9.0f%%%9.0f%%%12.2f%10.2f\n", lw_policy_name(plan->policy),
               time_figure(policy->run_ms).text, time_figure(plan->planning_ms).text,
               plan->is_reordered ? "planned" : "given", 100 * plan->l1_reuse, 100 * plan->l2_reuse,
               plan->imbalance, measured_imbalance(policy));
    }
    printf("\nEach %s's busy time, in tenths of the busiest one's:\n",
           result->device.device == LW_DEVICE_GPU ? "multiprocessor" : "thread");
    for (uint32_t index = 0; index < request->policy_count; index++) {
        print_loads(&result->policies[index]);
    }
}

static json_t *policy_to_json(const policy_result *policy) {
    const lw_schedule_info *plan = &policy->plan;
    json_t *loads = json_array();
    for (uint32_t queue = 0; queue < plan->queues; queue++) {
        lw_schedule_load load = policy->loads[queue];
        loads = with_item(
            loads, json_pack("{sIsf}", "tasks", (json_int_t)load.tasks, "busy_ms", load.busy_ms));
    }
    const json_member members[] = {
        {"policy", json_string(lw_policy_name(plan->policy))},
        {"run_ms", json_real(policy->run_ms)},
        {"planning_ms", json_real(plan->planning_ms)},
        {"reordered", json_boolean(plan->is_reordered)},
        {"batches", json_integer(plan->batches)},
        {"group_batches", json_integer(plan->group_batches)},
        {"predicted_l1_reuse", json_real(plan->l1_reuse)},
        {"predicted_l2_reuse", json_real(plan->l2_reuse)},
        {"predicted_imbalance", json_real(plan->imbalance)},
        {"measured_imbalance", json_real(measured_imbalance(policy))},
        {"loads", loads},
    };
    return object_of(members, sizeof members / sizeof *members);
}

/* An id may be past JSON's signed integers, and so is a string. */
static json_t *ranks_to_json(const schedule_result *result) {
    leaders top = highest_ranks(result);
    json_t *ranks = json_array();
    for (uint32_t place = 0; place < top.count; place++) {
        uint32_t vertex = top.vertices[place];
        ranks = with_item(
            ranks, json_pack("{sosf}", "id",
                             json_sprintf("%" PRIu64, lw_graph_file_id(&result->file, vertex)),
                             "rank", (double)result->answer.values[vertex]));
    }
    return ranks;
}

static json_t *with_answer(json_t *object, const schedule_result *result) {
    const lw_problem *problem = &result->problem;
    if (problem->app == LW_APP_SPMM) {
        return with_member(object, "dense_columns", json_integer(problem->width));
    }
    if (problem->app == LW_APP_TRIANGLES) {
        return with_member(object, "triangles", json_integer((json_int_t)result->answer.triangles));
    }
    object = with_member(object, "iterations", json_integer(problem->iterations));
    return with_member(object, "top_ranks", ranks_to_json(result));
}

lw_status schedule_print_json(const schedule_request *request, const schedule_result *result,
                              lw_error *error) {
    json_t *policies = json_array();
    for (uint32_t index = 0; index < request->policy_count; index++) {
        policies = with_item(policies, policy_to_json(&result->policies[index]));
    }
    const json_member members[] = {
        {"file", path_to_json(request->path)},
        {"format", json_string(result->file.format)},
        {"app", json_string(lw_app_name(request->app))},
        {"planner", json_string(request->planner_name)},
        {"device", json_string(device_name(result->device.device))},
        {"device_name", json_string(result->device.name)},
        {"rows", json_integer(result->matrix.rows)},
        {"columns", json_integer(result->matrix.columns)},
        {"entries", json_integer((json_int_t)lw_sparse_entries(&result->matrix))},
        {"tasks", json_integer((json_int_t)result->policies[0].plan.tasks)},
        {"serial_ms", json_real(result->serial_ms)},
        {"policies", policies},
    };
    return print_json(with_answer(object_of(members, sizeof members / sizeof *members), result),
                      error);
}
