#include "cli/options.h"
#include "cli/permute.h"
#include "cli/terminal.h"

static void print_path(const char *label, const char *path) {
    printf("%-9s", label);
    print_escaped(stdout, path);
}

static void print_setting(const permute_request *request, const permute_result *result) {
    const lw_npy *array = &result->array;
    print_path("Array", request->in_path);
    printf(" (%s, ", array->type.name);
    for (uint32_t axis = 0; axis < array->shape.axes; axis++) {
        printf("%s%s", axis > 0 ? " x " : "", count_figure(array->shape.lengths[axis]).text);
    }
    printf("%s, %s)\n", array->fortran_order ? ", Fortran order" : "",
           bytes_figure(array->data_bytes).text);
    print_path("Order", request->permutation_path);
    printf(" (%s%s)\n", result->from_plan ? "a saved plan" : "indices",
           request->inverse ? ", inverted" : "");
    print_device(&result->device);
}

static void print_plan(const permute_result *result) {
    const lw_permute_info *plan = &result->plan;
    printf("Plan     %s", lw_permute_method_name(plan->method));
    if (plan->tile_length > 0) {
        printf(" (tiles of %s)", count_figure(plan->tile_length).text);
    }
    printf(", for %s element%s of %s; applied to %s array%s\n", count_figure(plan->length).text,
           plural(plan->length), bytes_figure(plan->element_bytes).text,
           count_figure(result->arrays).text, plural(result->arrays));
    printf("Memory   %s of tables, %s of scratch\n", bytes_figure(plan->table_bytes).text,
           bytes_figure(plan->scratch_bytes).text);
}

static void print_prediction(const lw_permute_info *plan) {
    bool on_host = plan->device == LW_DEVICE_HOST;
    printf("Model    for one array on %s%s\n", plan->card,
           on_host ? ", not on the host that ran" : "");
    printf("Traffic  %s in %s, where a gather takes %s\n", bytes_figure(plan->traffic_bytes).text,
           time_figure(plan->predicted_ms).text, time_figure(plan->predicted_gather_ms).text);
    if (plan->payoff_uses > 0) {
        printf("Payoff   after %s use%s%s\n", count_figure(plan->payoff_uses).text,
               plural(plan->payoff_uses), on_host ? " on that card, for planning on the host" : "");
    } else {
        printf("Payoff   none: the plan gains nothing on a gather\n");
    }
}

void permute_print_text(const permute_request *request, const permute_result *result) {
    print_setting(request, result);
    print_plan(result);
    putchar('\n');
    print_prediction(&result->plan);
    printf("\nTimes    planning %s, permuting %s\n", time_figure(result->plan.planning_ms).text,
           time_figure(result->permute_ms).text);
    printf("Other    reading %s, ", time_figure(result->read_ms).text);
    if (result->device.device == LW_DEVICE_GPU) {
        printf("to the GPU and back %s, ", time_figure(result->transfer_ms).text);
    }
    printf("writing %s\n", time_figure(result->write_ms).text);
    print_path("Wrote", request->out_path);
    if (request->plan_path != NULL) {
        printf(", and the plan to ");
        print_escaped(stdout, request->plan_path);
    }
    putchar('\n');
}

static json_t *count_to_json(uint64_t count) {
    return json_integer((json_int_t)count);
}

/* NULL if memory ran out. */
static json_t *shape_to_json(const lw_npy_shape *shape) {
    json_t *lengths = json_array();
    for (uint32_t axis = 0; axis < shape->axes; axis++) {
        lengths = with_item(lengths, count_to_json(shape->lengths[axis]));
    }
    return lengths;
}

lw_status permute_print_json(const permute_request *request, const permute_result *result,
                             lw_error *error) {
    const lw_permute_info *plan = &result->plan;
    const char *why = result->device.why;
    const json_member members[] = {
        {"permutation", path_to_json(request->permutation_path)},
        {"format", json_string(result->from_plan ? "lwplan" : "npy")},
        {"input", path_to_json(request->in_path)},
        {"output", path_to_json(request->out_path)},
        {"saved_plan", request->plan_path != NULL ? path_to_json(request->plan_path) : json_null()},
        {"inverse", json_boolean(request->inverse)},
        {"dtype", json_string(result->array.type.name)},
        {"shape", shape_to_json(&result->array.shape)},
        {"fortran_order", json_boolean(result->array.fortran_order)},
        {"device", json_string(device_name(result->device.device))},
        {"device_name", json_string(result->device.name)},
        {"device_reason", why[0] != '\0' ? json_string(why) : json_null()},
        {"length", count_to_json(plan->length)},
        {"element_bytes", count_to_json(plan->element_bytes)},
        {"arrays", count_to_json(result->arrays)},
        {"method", json_string(lw_permute_method_name(plan->method))},
        {"tile_length", count_to_json(plan->tile_length)},
        {"table_bytes", count_to_json(plan->table_bytes)},
        {"scratch_bytes", count_to_json(plan->scratch_bytes)},
        {"card", json_string(plan->card)},
        {"traffic_bytes", count_to_json(plan->traffic_bytes)},
        {"predicted_ms", json_real(plan->predicted_ms)},
        {"predicted_gather_ms", json_real(plan->predicted_gather_ms)},
        {"payoff_uses", plan->payoff_uses > 0 ? count_to_json(plan->payoff_uses) : json_null()},
        {"read_ms", json_real(result->read_ms)},
        {"plan_ms", json_real(plan->planning_ms)},
        {"transfer_ms", json_real(result->transfer_ms)},
        {"permute_ms", json_real(result->permute_ms)},
        {"write_ms", json_real(result->write_ms)},
    };
    return print_json(object_of(members, sizeof members / sizeof *members), error);
}
