/* What a launch promises, and what the proofs rely on. */
#include "scheduling/scheduling.h"

#include <inttypes.h>

static bool is_word(const addition *made, uint32_t number) {
    return made->word == lw_board_word(world.board, number);
}

/* Each worker adds to a queue once while it is held, and once after it is closed. A theft adds
   half a group at most. If scans are fresh, only the other queues' holders can be late thieves. */
static uint32_t most_overdraft(void) {
    uint32_t theft = world.board.group > 1 ? world.board.group / 2 : 1;
    if (world.scan == SCAN_MADE_UP && theft < MADE_UP_BATCHES) {
        theft = MADE_UP_BATCHES;
    }
    return world.scans_may_be_stale ? world.workers * theft
                                    : world.workers + (world.board.queues - 1) * theft;
}

static void check_range(const addition *made) {
    uint64_t after = made->before + made->amount;
    uint32_t next = lw_range_next(after);
    uint32_t end = lw_range_end(after);
    uint32_t limit = lw_range_is_closed(made->before) ? LW_RANGE_CLOSED : end;
    model_require("ranges_in_plan", end <= world.board.batches, "a range ends at %u", end);
    model_require("overdraft_bounded", next <= limit + most_overdraft(),
                  "a queue is overdrawn by %u", next - limit);
}

static void cover_range(const addition *made) {
    uint32_t lane = model_observed_lane();
    bool is_own = false;
    for (uint32_t worker = lane; worker < world.workers; worker += world.lanes) {
        is_own = is_own || made->word == lw_queue_word(world.board, world.seats[worker].queue);
    }
    uint32_t length = lw_range_length(made->before);
    uint32_t wanted = lw_range_next(made->amount);
    bool is_held = lw_range_is_held(made->before);
    bool is_closed = lw_range_is_closed(made->before);
    model_cover("waits for a holder", is_own && is_held);
    model_cover("draws from a closed queue", is_own && is_closed);
    model_cover("steals", !is_own && length >= wanted);
    model_cover("steals several", !is_own && length >= wanted && wanted > 1);
    model_cover("steals fewer than it wanted", !is_own && length > 0 && length < wanted);
    model_cover("victim is empty", !is_own && length == 0 && !is_held && !is_closed);
    model_cover("victim is held", !is_own && is_held);
    model_cover("victim is closed", !is_own && is_closed);
}

static void check_pool(const addition *made) {
    uint64_t after = made->before + made->amount;
    uint32_t at_work = (uint32_t)(after % LW_POOL_TASK);
    int32_t waiting = (int32_t)(after / LW_POOL_TASK);
    model_require("crews_counted", at_work <= world.crews, "%u crews are at work", at_work);
    model_require("overdraft_bounded", waiting >= -(int32_t)(world.workers * world.teams),
                  "the pool is overdrawn by %d", -waiting);
    model_cover("claim comes too late", waiting < 0);
    model_cover("claim is met in part", waiting < 0 && lw_pool_waiting(made->before) > 0);
    model_cover("spawn meets a late claim", (int64_t)made->before < 0 && waiting > 0);
}

void observe_addition(void *made) {
    const addition *added = made;
    uint64_t after = added->before + added->amount;
    if (added->word >= lw_queue_word(world.board, 0)) {
        check_range(added);
        cover_range(added);
    } else if (is_word(added, LW_BOARD_POOL)) {
        check_pool(added);
    } else if (is_word(added, LW_BOARD_LEFT)) {
        model_require("crews_counted", after <= world.crews, "%" PRIu64 " crews have left", after);
    } else if (is_word(added, LW_BOARD_TAKEN)) {
        model_require("tickets_in_pool", after <= world.board.slot_count,
                      "%" PRIu64 " tickets are drawn for %u slots", after, world.board.slot_count);
        model_cover("claims two", added->amount == 2);
        model_cover("ticket is ahead of its slot",
                    after <= world.board.slot_count && world.board.slots[added->before] == 0);
    }
}

void observe_batch(void *batch) {
    uint32_t number = *(const uint32_t *)batch;
    model_note("runs batch %u", number);
    model_require("runs_once", number < world.board.batches, "there is no batch %u", number);
    if (number < world.board.batches) {
        model_require("runs_once", ghost->batch_runs[number] == 0, "batch %u runs again", number);
        ghost->batch_runs[number] = 1;
    }
}

void observe_part(void *run) {
    const part_run *seen = run;
    uint32_t family = seen->task.id;
    uint32_t part = seen->task.part;
    bool exists = family < FAMILIES && part < world.parts[family];
    model_note("runs part %u of task %u", part, family);
    model_require("runs_once", exists, "nobody spawned part %u of task %u", part, family);
    if (exists) {
        model_require("runs_once", ghost->part_runs[family][part] == 0,
                      "part %u of task %u runs again", part, family);
        model_require("child_sees_parent", seen->letter == letter_of(family),
                      "part %u of task %u reads %#x, but its parent wrote %#x", part, family,
                      seen->letter, letter_of(family));
        model_cover("grandchild runs", family == FAMILY_NESTED);
        ghost->part_runs[family][part] = 1;
    }
}

void observe_spawn(void *family) {
    uint32_t id = *(const uint32_t *)family;
    model_note("spawns %u parts of task %u", world.parts[id], id);
    ghost->slots_asked += (uint8_t)world.parts[id];
}

void observe_refusal(void *family) {
    uint32_t id = *(const uint32_t *)family;
    model_note("is refused, and runs the parts of task %u itself", id);
    model_require("refused_only_when_full", ghost->slots_asked > world.board.slot_count,
                  "only %u of %u slots were asked for", ghost->slots_asked, world.board.slot_count);
    model_cover("pool is full", world.parts[id] <= world.board.slot_count);
    model_cover("spawn exceeds the pool", world.parts[id] > world.board.slot_count);
}

void observe_waking(void *unused) {
    (void)unused;
    model_note("wakes its crew");
    model_cover("crew wakes", true);
}

static void check_all_ran(void) {
    for (uint32_t batch = 0; batch < world.board.batches; batch++) {
        model_require("runs_once", ghost->batch_runs[batch] == 1, "batch %u never ran", batch);
    }
    for (uint32_t family = 0; family < FAMILIES; family++) {
        for (uint32_t part = 0; part < world.parts[family]; part++) {
            model_require("runs_once", ghost->part_runs[family][part] == 1,
                          "part %u of task %u never ran", part, family);
        }
    }
}

static void check_board_clean(void) {
    for (uint32_t number = 0; number < LW_BOARD_RANGES + world.board.queues; number++) {
        uint64_t word = *lw_board_word(world.board, number);
        model_require("board_clean", word == 0, "word %u is left as %#" PRIx64, number, word);
    }
    for (uint32_t slot = 0; slot < world.board.slot_count; slot++) {
        model_require("board_clean", world.board.slots[slot] == 0, "slot %u is left full", slot);
    }
}

void check_launch(void) {
    check_all_ran();
    check_board_clean();
}
