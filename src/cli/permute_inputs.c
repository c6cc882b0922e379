#include "cli/permute.h"
#include "cli/terminal.h"
#include "runtime/container.h"

#include <byteswap.h>

#define REFUSE(error, input, format, ...)                                                          \
    LW_FAIL(error, LW_ERROR_INPUT, "%s: " format, lw_path_tail((input)->path), __VA_ARGS__)

/* Ends the refusals that files in the wrong order lead to. */
#define ORDER_HINT "; PERM comes first, then IN"

static const char *kind_name(char kind) {
    switch (kind) {
    case 'b':
        return "bools";
    case 'f':
        return "floats";
    case 'c':
        return "complex numbers";
    case 'm':
    case 'M':
        return "times";
    case 'V':
        return "records";
    default:
        return "strings";
    }
}

static lw_status check_indices(const lw_input *input, const lw_npy *indices, lw_error *error) {
    if (indices->type.kind != 'i' && indices->type.kind != 'u') {
        return REFUSE(error, input, "the permutation must hold integers, not %s ('%s')" ORDER_HINT,
                      kind_name(indices->type.kind), indices->type.name);
    }
    if (indices->shape.axes != 1) {
        return REFUSE(error, input, "the permutation must be a 1-d array, not %u-d" ORDER_HINT,
                      indices->shape.axes);
    }
    if (indices->shape.lengths[0] > LW_PERMUTE_MAX_LENGTH) {
        return REFUSE(error, input, "%s indices are past the limit of %s",
                      count_figure(indices->shape.lengths[0]).text,
                      count_figure(LW_PERMUTE_MAX_LENGTH).text);
    }
    return LW_OK;
}

static int32_t narrow_index(const lw_npy *indices, uint64_t position) {
    const void *items = indices->data.data;
    bool is_signed = indices->type.kind == 'i';
    if (indices->type.bytes == 1) {
        return is_signed ? ((const int8_t *)items)[position] : ((const uint8_t *)items)[position];
    }
    return is_signed ? ((const int16_t *)items)[position] : ((const uint16_t *)items)[position];
}

/* Keeps each value, so that the planner's message about a bad one is true of the file.
   Returns false if memory ran out. */
static bool take_indices(lw_npy *indices, permutation *order) {
    order->length = indices->shape.lengths[0];
    lw_npy_make_native(indices);
    if (indices->type.bytes >= sizeof(int32_t)) {
        bool is_signed = indices->type.kind == 'i';
        order->index_type = indices->type.bytes == sizeof(int32_t)
                                ? (is_signed ? LW_INDEX_INT32 : LW_INDEX_UINT32)
                                : (is_signed ? LW_INDEX_INT64 : LW_INDEX_UINT64);
        order->indices = indices->data;
        indices->data = (lw_buffer){0};
        return true;
    }
    order->index_type = LW_INDEX_INT32;
    int32_t *wide = lw_buffer_extend(&order->indices, order->length * sizeof *wide);
    for (uint64_t position = 0; wide != NULL && position < order->length; position++) {
        wide[position] = narrow_index(indices, position);
    }
    return wide != NULL;
}

/* `indices` is scratch space. */
static lw_status read_permutation(lw_input *input, lw_npy *indices, permutation *order,
                                  lw_error *error) {
    LW_TRY(lw_container_detect(input, &order->is_plan, error));
    if (order->is_plan) {
        LW_TRY(lw_plan_file_read(input, &order->plan, error));
        order->length = order->plan.length;
        return LW_OK;
    }
    LW_TRY(lw_npy_read_header(input, indices, error));
    LW_TRY(check_indices(input, indices, error));
    LW_TRY(lw_npy_read_data(input, indices, error));
    return take_indices(indices, order) ? LW_OK : LW_FAIL_FILE_MEMORY(error, input->path);
}

static lw_status read_array(lw_input *input, uint64_t length, lw_npy *array, lw_error *error) {
    bool is_container = false;
    LW_TRY(lw_container_detect(input, &is_container, error));
    if (is_container) {
        return REFUSE(error, input, "%s", "a Lanewise file, not a .npy array" ORDER_HINT);
    }
    LW_TRY(lw_npy_read_header(input, array, error));
    if (array->shape.axes == 0) {
        return REFUSE(error, input, "%s", "a 0-d array has no axis to permute");
    }
    if (array->shape.lengths[0] != length) {
        return REFUSE(error, input, "the first axis has length %s, but the permutation has %s",
                      count_figure(array->shape.lengths[0]).text, count_figure(length).text);
    }
    return lw_npy_read_data(input, array, error);
}

lw_status permute_read(const permute_request *request, permutation *order, lw_npy *array,
                       lw_error *error) {
    lw_input input;
    lw_npy indices = {0};
    lw_status status = lw_input_open(&input, request->permutation_path, error);
    if (status == LW_OK) {
        status = read_permutation(&input, &indices, order, error);
    }
    lw_npy_free(&indices);
    lw_input_close(&input);
    if (status == LW_OK) {
        status = lw_input_open(&input, request->in_path, error);
    }
    if (status == LW_OK) {
        status = read_array(&input, order->length, array, error);
    }
    lw_input_close(&input);
    return status;
}

void permutation_free(permutation *order) {
    lw_plan_file_free(&order->plan);
    lw_buffer_free(&order->indices);
}
