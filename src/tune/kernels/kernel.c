#include "tune/kernels/kernel.h"

#include "tune/nest/names.h"

void lw_kernel_box(const lw_kernel *kernel, lw_interval *box) {
    for (uint32_t slot = 0; slot < lw_inner_slot(kernel); slot++) {
        box[slot] = slot < kernel->host_depth ? kernel->host_loops[slot]->range
                                              : kernel->axes[slot - kernel->host_depth].range;
    }
}

bool lw_kernel_touches(const lw_kernel *kernel, const lw_array *array, bool only_writes) {
    LW_EACH(use, kernel->uses) {
        if (use->ref->column->array == array && (use->is_write || !only_writes)) {
            return !lw_is_private(kernel, use->ref->column);
        }
    }
    return false;
}

void lw_list_uses(lw_work *work, lw_kernel *kernel) {
    kernel->uses = lw_uses_of(work, kernel->body, NULL);
    for (uint32_t index = 0; index < kernel->uses.count; index++) {
        lw_ref *ref = kernel->uses.items[index].ref;
        bool is_new = lw_is_private(kernel, ref->column);
        ref->number = index;
        LW_EACH(known, kernel->privates) {
            is_new &= *known != ref->column;
        }
        if (is_new) {
            LW_PUSH(work, kernel->privates, ref->column);
        }
    }
}

static lw_array *given_copy(lw_work *work, lw_function *function, const lw_array *array) {
    lw_array *given = LW_NEW(work, lw_array, 1);
    *given = *array;
    given->name = lw_take_name(work, &function->names, lw_text(work, "%s_given", array->name));
    given->number += LW_MOST_ARRAYS;
    given->columns.count = 0;
    LW_EACH(column, array->columns) {
        lw_column *copy = LW_NEW(work, lw_column, 1);
        *copy = **column;
        copy->array = given;
        LW_PUSH(work, given->columns, copy);
    }
    return given;
}

lw_kernel *lw_conversion(lw_work *work, lw_function *function, lw_array *array, bool is_inward) {
    static const char *const NAMES[LW_MOST_RANK] = {"i", "j", "k", "l", "m"};
    array->given = array->given != NULL ? array->given : given_copy(work, function, array);
    lw_kernel *kernel = LW_NEW(work, lw_kernel, 1);
    *kernel = (lw_kernel){function, array->line, .launches = 1, .axis_count = array->rank,
                          .converted = array};
    LW_EACH(name, function->names) {
        LW_PUSH(work, kernel->names, *name);
    }
    lw_ref own = {array->columns.items[0], .line = array->line};
    for (uint32_t axis = 0; axis < array->rank; axis++) {
        lw_affine counter = own.subscripts[axis] = lw_affine_variable(axis);
        kernel->axes[axis] = (lw_axis){lw_take_name(work, &kernel->names, NAMES[axis]),
                                       .range = {0, array->extents[axis] - 1}};
        LW_PUSH(work, kernel->domain, counter);
        LW_PUSH(work, kernel->domain,
                lw_affine_plus(lw_affine_scaled(&counter, -1), array->extents[axis] - 1));
    }
    lw_interval box[LW_SLOTS];
    lw_kernel_box(kernel, box);
    lw_affine index = lw_ref_flattened(&own);
    if (lw_affine_range(&index, box).high >= array->elements) {
        LW_PUSH(work, kernel->domain,
                lw_affine_plus(lw_affine_scaled(&index, -1), array->elements - 1));
    }
    for (uint32_t number = 0; number < array->columns.count; number++) {
        lw_ref given = own;
        own.column = array->columns.items[number];
        given.column = array->given->columns.items[number];
        if (is_inward || own.column->is_written) {
            LW_PUSH(work, kernel->body,
                    lw_assignment(work, is_inward ? own : given,
                                  lw_expr_of_ref(work, is_inward ? given : own)));
        }
    }
    lw_list_uses(work, kernel);
    return kernel;
}
