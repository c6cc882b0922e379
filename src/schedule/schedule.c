/* Making, measuring and destroying schedules, and checking their launches. */
#include "schedule/schedule.h"

#include "runtime/clock.h"

#include <omp.h>
#include <stdio.h>
#include <stdlib.h>

/* With eight workers each, these keep a range's overdraft far below LW_MAX_BATCHES. */
#define MOST_BLOCKS (1U << 20)
#define MOST_BATCH_TASKS (1U << 20)

const char *lw_policy_name(lw_policy policy) {
    static const char *const NAMES[] = {"lanewise", "round_robin", "locality", "balance",
                                        "grouped"};
    return (unsigned)policy <= LW_POLICY_GROUPED ? NAMES[policy] : NULL;
}

static lw_status check_options(const lw_schedule_options *options, lw_error *error) {
    const struct {
        const char *name;
        uint32_t value, most;
    } sizes[] = {{"lanes", options->lanes, 32},
                 {"max_spawned", options->max_spawned, LW_MAX_SPAWNED},
                 {"batch_tasks", options->batch_tasks, MOST_BATCH_TASKS},
                 {"group_batches", options->group_batches, LW_MAX_BATCHES},
                 {"queues", options->queues, LW_MAX_QUEUES},
                 {"blocks", options->blocks, MOST_BLOCKS}};
    for (size_t index = 0; index < sizeof sizes / sizeof *sizes; index++) {
        if (sizes[index].value > sizes[index].most) {
            return LW_FAIL(error, LW_ERROR_ARGUMENT, "%s is %u, but can be at most %u",
                           sizes[index].name, sizes[index].value, sizes[index].most);
        }
    }
    if ((options->lanes & (options->lanes - 1)) != 0) {
        return LW_FAIL(error, LW_ERROR_ARGUMENT, "lanes is %u, but must be a power of two",
                       options->lanes);
    }
    if (lw_policy_name(options->policy) == NULL) {
        return LW_FAIL(error, LW_ERROR_ARGUMENT, "policy %d is not an lw_policy",
                       (int)options->policy);
    }
    return LW_OK;
}

static lw_status fill_in(lw_schedule_options *options, lw_card *card, lw_error *error) {
    lw_device_info device;
    LW_TRY(check_options(options, error));
    LW_TRY(lw_device_choose(options->device, &device, error));
    LW_TRY(lw_card_describe(device.device, card, error));
    uint32_t places =
        device.device == LW_DEVICE_GPU ? card->multiprocessors : (uint32_t)omp_get_max_threads();
    options->device = device.device;
    options->lanes = options->lanes > 0 ? options->lanes : 32;
    if (options->queues == 0) {
        options->queues = places < LW_MAX_QUEUES ? places : LW_MAX_QUEUES;
    }
    return LW_OK;
}

static uint64_t load_bytes(const lw_schedule *schedule) {
    return (uint64_t)schedule->info.queues * LW_LOAD_STRIDE * sizeof(uint64_t);
}

static lw_status lay_out(lw_schedule *schedule, const lw_batches *batches, lw_stream stream,
                         lw_error *error) {
    const lw_device_ops *ops = schedule->ops;
    lw_board *board = &schedule->view.board;
    uint64_t board_words = (uint64_t)(LW_BOARD_RANGES + board->queues) * LW_BOARD_STRIDE;
    uint64_t zeroed = (board_words + board->slot_count) * sizeof(uint64_t) + load_bytes(schedule);
    uint64_t order_bytes = schedule->info.tasks * sizeof(uint32_t);
    uint64_t start_bytes = ((uint64_t)batches->count + 1) * sizeof(uint32_t);
    LW_TRY(ops->allocate(zeroed + order_bytes + start_bytes, &schedule->memory, error));
    board->words = schedule->memory;
    schedule->loads = board->words + board_words;
    board->slots = schedule->loads + load_bytes(schedule) / sizeof(uint64_t);
    uint32_t *order = (uint32_t *)(board->slots + board->slot_count);
    schedule->view.order = order;
    schedule->view.batch_starts = order + schedule->info.tasks;
    LW_TRY(ops->zero(schedule->memory, zeroed, stream, error));
    LW_TRY(ops->copy(order, batches->order, order_bytes, stream, error));
    return ops->copy(order + schedule->info.tasks, batches->starts, start_bytes, stream, error);
}

static lw_status build(lw_schedule *schedule, const lw_tasks *tasks, lw_schedule_options options,
                       lw_stream stream, lw_error *error) {
    lw_schedule_info *info = &schedule->info;
    LW_TRY(fill_in(&options, &schedule->card, error));
    double started = lw_now_ms();
    LW_TRY(lw_check_tasks(tasks, error));
    *info = (lw_schedule_info){tasks->count, options.policy, options.device, options.lanes,
                               .queues = options.queues};
    (void)snprintf(info->card, sizeof info->card, "%s", schedule->card.name);
    lw_task_plan plan = {0};
    lw_status status = lw_plan_tasks(tasks, &options, &schedule->card, &plan, info, error);
    schedule->ops = lw_device_ops_for(options.device);
    schedule->order = plan.batches.order;
    schedule->blocks = options.blocks;
    schedule->leaves_to_hardware =
        plan.group_batches == 0 && options.policy != LW_POLICY_ROUND_ROBIN;
    schedule->view.board = (lw_board){.slot_count = options.max_spawned,
                                      .batches = plan.batches.count,
                                      .queues = options.queues,
                                      .group = plan.group_batches,
                                      .is_queued = plan.group_batches > 0,
                                      .balances = plan.balances};
    if (status == LW_OK) {
        status = lay_out(schedule, &plan.batches, stream, error);
    }
    free(plan.batches.starts);
    info->planning_ms = lw_now_ms() - started;
    return status;
}

lw_status lw_schedule_create_for_layout(uint32_t layout, const lw_tasks *tasks,
                                        const lw_schedule_options *options, lw_schedule **schedule,
                                        lw_stream stream, lw_error *error) {
    LW_NEED(schedule, error);
    *schedule = NULL;
    if (layout != LW_SCHEDULE_LAYOUT) {
        return LW_FAIL(error, LW_ERROR_LAYOUT,
                       "the program was compiled with schedule layout %u, but the library has %u",
                       layout, LW_SCHEDULE_LAYOUT);
    }
    lw_schedule *made = calloc(1, sizeof *made);
    if (made == NULL) {
        return LW_FAIL_PLANNING(error);
    }
    lw_status status =
        build(made, tasks, options != NULL ? *options : (lw_schedule_options){0}, stream, error);
    if (status == LW_OK) {
        *schedule = made;
    } else {
        lw_schedule_destroy(made);
    }
    return status;
}

void lw_schedule_destroy(lw_schedule *schedule) {
    if (schedule != NULL) {
        if (schedule->memory != NULL) {
            schedule->ops->release(schedule->memory);
        }
        free(schedule->order);
        free(schedule);
    }
}

const lw_schedule_info *lw_schedule_get_info(const lw_schedule *schedule) {
    return &schedule->info;
}

const uint32_t *lw_schedule_order(const lw_schedule *schedule) {
    return schedule->order;
}

lw_status lw_schedule_start_measuring(lw_schedule *schedule, lw_stream stream, lw_error *error) {
    LW_NEED(schedule, error);
    LW_TRY(schedule->ops->zero(schedule->loads, load_bytes(schedule), stream, error));
    schedule->view.loads = schedule->loads;
    return LW_OK;
}

lw_status lw_schedule_stop_measuring(lw_schedule *schedule, lw_schedule_load *loads,
                                     lw_stream stream, lw_error *error) {
    LW_NEED(schedule, error);
    LW_NEED(loads, error);
    uint64_t *words = malloc(load_bytes(schedule));
    if (words == NULL) {
        return LW_FAIL(error, LW_ERROR_MEMORY, "out of memory for a schedule's loads");
    }
    double ticks_per_ms =
        1e6 * (schedule->info.device == LW_DEVICE_GPU ? schedule->card.cycles_per_ns : 1);
    schedule->view.loads = NULL;
    lw_status status =
        schedule->ops->copy(words, schedule->loads, load_bytes(schedule), stream, error);
    for (size_t queue = 0; status == LW_OK && queue < schedule->info.queues; queue++) {
        const uint64_t *load = words + queue * LW_LOAD_STRIDE;
        loads[queue] = (lw_schedule_load){load[0], (double)load[1] / ticks_per_ms};
    }
    free(words);
    return status;
}

lw_status lw_schedule_prepare(const lw_schedule *schedule, uint32_t lanes, lw_schedule_view *view,
                              uint32_t *blocks, uint32_t *multiprocessors, lw_error *error) {
    LW_NEED(schedule, error);
    if (schedule->info.device != LW_DEVICE_GPU) {
        return LW_FAIL(error, LW_ERROR_ARGUMENT,
                       "the schedule is for the host: use lw_schedule_run");
    }
    if (lanes != schedule->info.lanes) {
        return LW_FAIL(error, LW_ERROR_ARGUMENT,
                       "the launch has teams of %u lanes, but the schedule is for %u", lanes,
                       schedule->info.lanes);
    }
    LW_TRY(schedule->ops->check_current(schedule->card.gpu, error));
    *view = schedule->view;
    *multiprocessors = schedule->card.multiprocessors;
    *blocks = schedule->leaves_to_hardware
                  ? (view->board.batches + LW_BLOCK_WARPS - 1) / LW_BLOCK_WARPS
                  : schedule->blocks;
    return LW_OK;
}
