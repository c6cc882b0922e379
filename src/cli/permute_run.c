#include "cli/options.h"
#include "cli/permute.h"
#include "cli/terminal.h"
#include "permute/plan.h"
#include "runtime/clock.h"
#include "runtime/device.h"

#include <string.h>
#include <unistd.h>

typedef struct permute_job {
    const permute_request *request;
    permute_result *result;
    permutation order;
    lw_permute_plan *plan;
    const lw_device_ops *ops;
    /* In device memory. The host reads the file's data where it lies. */
    void *uploaded;
    void *out;
    const void *permuted; /* in host memory */
} permute_job;

static lw_status check_outputs(const permute_request *request, lw_error *error) {
    LW_TRY(check_apart("-o", request->out_path, "PERM", request->permutation_path, error));
    LW_TRY(check_apart("-o", request->out_path, "IN", request->in_path, error));
    LW_TRY(
        check_apart("--save-plan", request->plan_path, "PERM", request->permutation_path, error));
    LW_TRY(check_apart("--save-plan", request->plan_path, "IN", request->in_path, error));
    return check_apart("--save-plan", request->plan_path, "OUT", request->out_path, error);
}

/* In C order an element is a whole row. In Fortran order each column is an array of its own.
   Without data there is nothing to move, but the permutation is still checked. */
static uint64_t element_bytes_of(const lw_npy *array) {
    if (array->data_bytes == 0) {
        return 0;
    }
    return array->fortran_order ? array->type.bytes : array->data_bytes / array->shape.lengths[0];
}

/* The file to name if planning fails. Only a gather takes rows. */
static const char *culprit(const permute_request *request, const lw_permute_options *options) {
    bool has_rows = options->element_bytes > 0 && !lw_is_word(options->element_bytes);
    return has_rows && options->method > LW_PERMUTE_GATHER ? request->in_path
                                                           : request->permutation_path;
}

static lw_status make_plan(permute_job *work, lw_error *error) {
    permute_result *result = work->result;
    const permutation *order = &work->order;
    lw_permute_options options = {.element_bytes = element_bytes_of(&result->array),
                                  .index_type = order->index_type,
                                  .device = result->device.device,
                                  .method = work->request->method,
                                  .inverse = work->request->inverse};
    lw_status status = order->is_plan
                           ? lw_plan_file_plan(&order->plan, &options, &work->plan, NULL, error)
                           : lw_permute_plan_create(order->indices.data, order->length, &options,
                                                    &work->plan, NULL, error);
    LW_TRY(lw_name_file(culprit(work->request, &options), status, error));
    result->plan = *lw_permute_plan_info(work->plan);
    result->from_plan = order->is_plan;
    if (options.element_bytes > 0) {
        result->arrays = result->array.data_bytes / options.element_bytes / order->length;
    }
    return LW_OK;
}

static lw_status apply_plan(permute_job *work, const void *in, lw_error *error) {
    permute_result *result = work->result;
    LW_TRY(work->ops->allocate(result->array.data_bytes, &work->out, error));
    double started = lw_now_ms();
    lw_permute_batch batch = {.count = result->arrays};
    LW_TRY(lw_permute_many(work->plan, in, work->out, batch, NULL, error));
    /* A copy waits for the stream. */
    LW_TRY(work->ops->copy(&(char){0}, work->out, 1, NULL, error));
    result->permute_ms = lw_now_ms() - started;
    return LW_OK;
}

static lw_status move_data(permute_job *work, lw_error *error) {
    permute_result *result = work->result;
    lw_buffer *data = &result->array.data;
    if (result->device.device == LW_DEVICE_HOST) {
        LW_TRY(apply_plan(work, data->data, error));
        work->permuted = work->out;
        return LW_OK;
    }
    double started = lw_now_ms();
    LW_TRY(lw_device_upload(work->ops, data->data, data->size, &work->uploaded, NULL, error));
    LW_TRY(apply_plan(work, work->uploaded, error));
    LW_TRY(work->ops->copy(data->data, work->out, data->size, NULL, error));
    result->transfer_ms = lw_now_ms() - started - result->permute_ms;
    work->permuted = data->data;
    return LW_OK;
}

/* OUT comes last, so that a run that fails leaves it as it was. */
static lw_status write_files(const permute_job *work, lw_error *error) {
    const permute_request *request = work->request;
    if (request->plan_path != NULL) {
        LW_TRY(lw_permute_plan_save(work->plan, request->plan_path, NULL, error));
        /* Two names of a file that is new can be seen to be one only now. */
        if (check_outputs(request, error) != LW_OK) {
            (void)unlink(request->plan_path);
            return error->status;
        }
    }
    return lw_npy_write_like(request->out_path, &work->result->array, work->permuted, error);
}

static lw_status run_steps(permute_job *work, lw_error *error) {
    permute_result *result = work->result;
    LW_TRY(check_outputs(work->request, error));
    LW_TRY(lw_device_choose(work->request->device, &result->device, error));
    work->ops = lw_device_ops_for(result->device.device);

    show_progress("Reading");
    double started = lw_now_ms();
    LW_TRY(permute_read(work->request, &work->order, &result->array, error));
    result->read_ms = lw_now_ms() - started;

    show_progress("Planning");
    LW_TRY(make_plan(work, error));
    permutation_free(&work->order);

    show_progress("Permuting");
    if (result->arrays > 0) {
        LW_TRY(lw_name_file(work->request->in_path, move_data(work, error), error));
    }

    show_progress("Writing");
    started = lw_now_ms();
    LW_TRY(write_files(work, error));
    result->write_ms = lw_now_ms() - started;
    return LW_OK;
}

lw_status permute_run(const permute_request *request, permute_result *result, lw_error *error) {
    permute_job work = {.request = request, .result = result};
    lw_status status = run_steps(&work, error);
    if (work.ops != NULL) {
        work.ops->release(work.uploaded);
        work.ops->release(work.out);
    }
    lw_permute_plan_destroy(work.plan);
    permutation_free(&work.order);
    return status;
}
