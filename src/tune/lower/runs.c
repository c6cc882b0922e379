/* A run of assignments, for all of a thread's points: each element is loaded once, before them, and
   stored once, after them. Neighbours that are aligned go as a vector. */
#include "tune/lower/lowering.h"

#include <stdlib.h>
#include <string.h>

lw_step *lw_add_step(lw_work *work, lw_steps *steps, lw_step fields) {
    lw_step *step = memcpy(LW_NEW(work, lw_step, 1), &fields, sizeof fields);
    LW_PUSH(work, *steps, step);
    return step;
}

lw_uses lw_uses_in(const lw_kernel *kernel, const lw_node *statement) {
    lw_use *all = kernel->uses.items;
    uint32_t end =
        statement->kind == LW_NODE_ASSIGN ? statement->target->number + 1 : kernel->uses.count;
    while (end > 0 && all[end - 1].statement != statement) {
        end--;
    }
    uint32_t first = end;
    while (first > 0 && all[first - 1].statement == statement) {
        first--;
    }
    return (lw_uses){all + first, end - first};
}

/* Two addresses of one family are surely equal or surely not. Of others, a run cannot tell. */
static bool may_meet(const lw_code *code, const lw_node *writer, const lw_node *statement) {
    const lw_ref *target = writer->target;
    lw_uses uses = lw_uses_in(code->kernel, statement);
    bool found = false;
    LW_EACH(use, uses) {
        found |= use->ref->column == target->column &&
                 code->locations[use->ref->number].family != code->locations[target->number].family;
    }
    return found;
}

uint32_t lw_run_length(const lw_code *code, lw_body body) {
    for (uint32_t length = 0; length < body.count; length++) {
        if (body.items[length]->kind != LW_NODE_ASSIGN) {
            return length;
        }
        for (uint32_t earlier = 0; earlier < length; earlier++) {
            if (may_meet(code, body.items[earlier], body.items[length])) {
                return length;
            }
        }
    }
    return body.count;
}

bool lw_runs_on(const lw_code *code, lw_body body) {
    bool runs_on = lw_run_length(code, body) == body.count;
    for (uint32_t writer = 0; runs_on && writer < body.count; writer++) {
        for (uint32_t earlier = 0; earlier <= writer; earlier++) {
            runs_on &= !may_meet(code, body.items[writer], body.items[earlier]);
        }
    }
    return runs_on;
}

lw_element *lw_element_for(const lw_code *code, const lw_run *run, const lw_ref *ref,
                           lw_copy copy) {
    const lw_location *location = &code->locations[ref->number];
    int64_t offset = location->address.constant + lw_copy_shift(code, &location->address, copy);
    for (uint32_t index = run->elements.count; index-- > 0;) {
        lw_element *element = run->elements.items[index];
        if (element->offset == offset && element->family == location->family) {
            return element;
        }
    }
    return NULL;
}

/* A read under ?: or && may be of no element at all, so it stays where it is. */
static void note_uses(lw_lowering *job, lw_run *run, lw_uses uses, lw_copy copy) {
    const lw_code *code = job->code;
    LW_EACH(use, uses) {
        const lw_location *location = &code->locations[use->ref->number];
        if (lw_is_private(code->kernel, use->ref->column) || !lw_ref_is_affine(use->ref) ||
            location->memory == LW_MEMORY_CONSTANT ||
            use->scope != uses.items[uses.count - 1].scope) {
            continue;
        }
        lw_element *element = lw_element_for(code, run, use->ref, copy);
        if (element == NULL) {
            element = LW_NEW(job->work, lw_element, 1);
            *element = (lw_element){use->ref, copy, location->family,
                                    location->address.constant +
                                        lw_copy_shift(code, &location->address, copy),
                                    .is_loaded = !use->is_write};
            LW_PUSH(job->work, run->elements, element);
        }
        element->is_stored |= use->is_write;
    }
}

static int compare_elements(const void *one, const void *other) {
    const lw_element *left = *(lw_element *const *)one;
    const lw_element *right = *(lw_element *const *)other;
    return left->family != right->family
               ? (left->family > right->family) - (left->family < right->family)
               : (left->offset > right->offset) - (left->offset < right->offset);
}

static bool is_vector(const lw_lowering *job, lw_element *const *elements, uint32_t width) {
    const lw_element *first = elements[0];
    const lw_affine *address = &job->code->locations[first->ref->number].address;
    int64_t bytes = lw_type_bytes(first->ref->column->type);
    bool is_whole = bytes * width <= LW_VECTOR_BYTES;
    for (uint32_t index = 1; index < width; index++) {
        is_whole &= elements[index]->family == first->family &&
                    elements[index]->ref->column->type == first->ref->column->type &&
                    elements[index]->offset == first->offset + bytes * index;
    }
    return is_whole &&
           lw_is_aligned(job, address, first->offset - address->constant, bytes * width);
}

static void add_accesses(lw_lowering *job, lw_run *run, lw_step_kind kind, lw_steps *steps) {
    LW_LIST(lw_element *) wanted = {0};
    LW_EACH(element, run->elements) {
        if (kind == LW_STEP_LOAD ? (*element)->is_loaded : (*element)->is_stored) {
            LW_PUSH(job->work, wanted, *element);
        }
    }
    if (wanted.count > 0) {
        qsort(wanted.items, wanted.count, sizeof(lw_element *), compare_elements);
    }
    for (uint32_t index = 0, width = 0; index < wanted.count; index += width) {
        width = job->code->choice.vector;
        while (width > 1 &&
               (index + width > wanted.count || !is_vector(job, wanted.items + index, width))) {
            width /= 2;
        }
        lw_step *step =
            lw_add_step(job->work, steps,
                        (lw_step){kind, .run = run, .width = width,
                                  .is_masked = job->is_masked && kind == LW_STEP_STORE});
        memcpy(step->elements, wanted.items + index, width * sizeof(lw_element *));
        run->is_plain &= width == 1;
        job->code->has_vectors |= width > 1;
    }
}

uint32_t lw_lower_run(lw_lowering *job, lw_body body, lw_copies copies, lw_steps *steps) {
    uint32_t length = lw_run_length(job->code, body);
    lw_run *run = LW_NEW(job->work, lw_run, 1);
    lw_steps assignments = {0};
    int64_t points = copies.rows * copies.items;
    run->is_plain = points * copies.turns == 1 && !job->is_masked;
    for (int64_t number = 0; number < points * copies.turns; number++) {
        lw_copy copy = {copies.first.row + number % points / copies.items,
                        copies.first.item + number % copies.items, number / points,
                        copies.first.turn_slot};
        for (uint32_t index = 0; index < length; index++) {
            note_uses(job, run, lw_uses_in(job->code->kernel, body.items[index]), copy);
            lw_add_step(
                job->work, &assignments,
                (lw_step){LW_STEP_ASSIGN, .copy = copy, .node = body.items[index], .run = run});
        }
    }
    add_accesses(job, run, LW_STEP_LOAD, steps);
    LW_EACH(assignment, assignments) {
        LW_PUSH(job->work, *steps, *assignment);
    }
    add_accesses(job, run, LW_STEP_STORE, steps);
    return length;
}
