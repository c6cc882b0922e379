/* Wait-free objects in global memory or the host's: making, reading and destroying them. */
#include <lanewise/waitfree.h>

#include "runtime/device.h"
#include "runtime/status.h"

#include <stdlib.h>

/* The ledger and the claim are polled, so each has a cache line to itself. */
#define LINE_WORDS 32U

struct lw_waitfree {
    lw_waitfree_view view;
    lw_device device;
    const lw_device_ops *ops;
    void *memory;
};

static lw_status take_size(const char *name, uint32_t given, bool used, uint32_t most,
                           uint32_t *size, lw_error *error) {
    if (!used && given != 0) {
        return LW_FAIL(error, LW_ERROR_ARGUMENT, "%s must be 0 for this kind of object", name);
    }
    if (given > most) {
        return LW_FAIL(error, LW_ERROR_ARGUMENT, "%s is %u, but can be at most %u", name, given,
                       most);
    }
    *size = used && given == 0 ? 1 : given;
    return LW_OK;
}

static lw_status take_shape(const lw_waitfree_options *options, lw_process *shape,
                            lw_error *error) {
    lw_waitfree_kind kind = options->kind;
    if (options->processes == 0 || options->processes > LW_MAX_PROCESSES) {
        return LW_FAIL(error, LW_ERROR_ARGUMENT, "processes is %u, but must be 1 to %u",
                       options->processes, LW_MAX_PROCESSES);
    }
    if ((unsigned)kind > LW_WAITFREE_CONSENSUS) {
        return LW_FAIL(error, LW_ERROR_ARGUMENT, "kind %d is not an lw_waitfree_kind", (int)kind);
    }
    shape->processes = shape->deciders = options->processes;
    shape->era_rounds = LW_ERA_ROUNDS;
    shape->patience = LW_PATIENCE(options->processes);
    LW_TRY(take_size("state_words", options->state_words, kind != LW_WAITFREE_WORD,
                     LW_MAX_STATE_WORDS, &shape->state_words, error));
    LW_TRY(take_size("argument_words", options->argument_words, kind == LW_WAITFREE_RMW,
                     LW_MAX_ARGUMENT_WORDS, &shape->argument_words, error));
    LW_TRY(take_size("result_words", options->result_words, kind == LW_WAITFREE_RMW,
                     LW_MAX_RESULT_WORDS, &shape->result_words, error));
    if (kind == LW_WAITFREE_WORD) {
        shape->state_words = LW_WORD_STATE_WORDS;
        shape->argument_words = LW_WORD_ARGUMENT_WORDS;
        shape->result_words = LW_WORD_RESULT_WORDS;
    }
    return LW_OK;
}

static lw_status lay_out(lw_waitfree *object, const void *initial, lw_stream stream,
                         lw_error *error) {
    lw_process *any = &object->view.any;
    uint64_t announced = LW_ANNOUNCEMENT_WORDS((uint64_t)any->processes, any->argument_words);
    uint64_t record =
        LW_RECORD_WORDS((uint64_t)any->processes, any->state_words, any->result_words);
    uint64_t words = LINE_WORDS + LINE_WORDS + announced + LW_BUFFERS(record) * any->deciders;
    LW_TRY(object->ops->allocate(words * sizeof(uint32_t), &object->memory, error));
    any->ledger = object->memory;
    any->claim = (uint32_t *)object->memory + LINE_WORDS;
    any->announcements = any->claim + LINE_WORDS;
    any->records = any->announcements + announced;
    LW_TRY(object->ops->zero(object->memory, words * sizeof(uint32_t), stream, error));
    if (initial == NULL) {
        return LW_OK;
    }
    return object->ops->copy(any->records, initial, any->state_words * sizeof(uint32_t), stream,
                             error);
}

lw_status lw_waitfree_create_for_layout(uint32_t layout, const lw_waitfree_options *options,
                                        lw_waitfree **object, lw_stream stream, lw_error *error) {
    LW_NEED(object, error);
    *object = NULL;
    if (layout != LW_WAITFREE_LAYOUT) {
        return LW_FAIL(error, LW_ERROR_LAYOUT,
                       "the program was compiled with wait-free layout %u, but the library has %u",
                       layout, LW_WAITFREE_LAYOUT);
    }
    LW_NEED(options, error);
    lw_process shape = {0};
    lw_device_info device;
    LW_TRY(take_shape(options, &shape, error));
    LW_TRY(lw_device_choose(options->device, &device, error));
    lw_waitfree *made = malloc(sizeof *made);
    if (made == NULL) {
        return LW_FAIL(error, LW_ERROR_MEMORY, "out of memory for a wait-free object");
    }
    *made = (lw_waitfree){{shape}, device.device, lw_device_ops_for(device.device), NULL};
    lw_status status = lay_out(made, options->initial, stream, error);
    if (status == LW_OK) {
        *object = made;
    } else {
        lw_waitfree_destroy(made);
    }
    return status;
}

void lw_waitfree_destroy(lw_waitfree *object) {
    if (object != NULL) {
        object->ops->release(object->memory);
        free(object);
    }
}

lw_waitfree_view lw_waitfree_get_view(const lw_waitfree *object) {
    return object->view;
}

lw_device lw_waitfree_get_device(const lw_waitfree *object) {
    return object->device;
}

lw_status lw_waitfree_read(const lw_waitfree *object, void *state, lw_stream stream,
                           lw_error *error) {
    LW_NEED(object, error);
    LW_NEED(state, error);
    lw_process any = object->view.any;
    uint64_t latest = 0;
    LW_TRY(object->ops->copy(&latest, any.ledger, sizeof latest, stream, error));
    return object->ops->copy(state, lw_record_in(any, lw_buffer_of(any, latest)),
                             any.state_words * sizeof(uint32_t), stream, error);
}
