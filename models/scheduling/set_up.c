/* A clean board, and the crews: as many resident as LANES allows, and LATE workers after them. */
#include "scheduling/driver.h"
#include "scheduling/scheduling.h"

scenario world;
ghost_state *ghost;

static uint32_t at_most(const char *name, uint32_t most) {
    uint32_t value = model_bound_or_zero(name);
    if (value > most) {
        model_give_up("%s is at most %u here", name, most);
    }
    return value;
}

unsigned scheduling_workers(void) {
    return model_lanes() + at_most("LATE", MAX_WORKERS - model_lanes());
}

/* The first PAIRS pairs of lanes run crews of two. */
static uint32_t crew_size(uint32_t worker) {
    return worker % model_lanes() < 2 * at_most("PAIRS", model_lanes() / 2) ? 2 : 1;
}

static uint32_t count_crews(void) {
    uint32_t crews = 0;
    uint32_t worker = 0;
    for (; worker < scheduling_workers(); worker += crew_size(worker)) {
        crews++;
    }
    if (worker != scheduling_workers()) {
        model_give_up("LATE must not part a pair");
    }
    return crews;
}

/* A crew's number decides how many tasks wake it. Crews that are otherwise alike need one try. */
unsigned scheduling_numberings(void) {
    bool rests = model_bound_or_zero("BALANCES") > 0 && model_bound_or_zero("SLOTS") > 0;
    bool differ = model_bound_or_zero("LATE") > 0 || model_bound_or_zero("PAIRS") > 0;
    return rests && differ ? count_crews() : 1;
}

static void seat_workers(const unsigned char *queue_of, uint32_t first_crew) {
    uint32_t *batons = model_allocate(MODEL_SHARED, "batons", world.crews, sizeof *batons);
    model_port_only(batons, world.crews * sizeof *batons);
    for (uint32_t worker = 0, crew = 0; worker < world.workers; crew++) {
        uint32_t size = crew_size(worker);
        for (uint32_t rank = 0; rank < size; rank++, worker++) {
            world.seats[worker] = (seat){(first_crew + crew) % world.crews, queue_of[worker], rank,
                                         size, batons + crew};
        }
    }
}

static void lay_out(lw_board *board) {
    static const char *const names[LW_BOARD_RANGES] = {[LW_BOARD_DEALT] = "dealt",
                                                       [LW_BOARD_LEFT] = "left",
                                                       [LW_BOARD_POOL] = "pool",
                                                       [LW_BOARD_RESERVED] = "reserved",
                                                       [LW_BOARD_TAKEN] = "taken"};
    size_t line = LW_BOARD_STRIDE * sizeof *board->words;
    board->words = model_allocate(MODEL_SHARED, "board", LW_BOARD_RANGES + board->queues, line);
    board->slots = model_allocate(MODEL_SHARED, "slots", board->slot_count, sizeof *board->slots);
    model_port_only(board->words, (LW_BOARD_RANGES + board->queues) * line);
    if (board->slot_count > 0) {
        model_port_only(board->slots, board->slot_count * sizeof *board->slots);
    }
    for (uint32_t number = 0; number < LW_BOARD_RANGES; number++) {
        model_label(lw_board_word(*board, number), names[number], 1, line);
    }
    model_label(lw_queue_word(*board, 0), "queues", board->queues, line);
}

void scheduling_start(unsigned batches, unsigned group, unsigned queues,
                      const unsigned char *queue_of, unsigned first_crew) {
    if (batches > MAX_BATCHES || queues == 0) {
        model_give_up("BATCHES is at most %u, and QUEUES at least 1", MAX_BATCHES);
    }
    world = (scenario){.board = {.slot_count = model_bound_or_zero("SLOTS"),
                                 .batches = batches,
                                 .queues = queues,
                                 .group = group,
                                 .is_queued = group > 0,
                                 .balances = at_most("BALANCES", 1) == 1},
                       .lanes = model_lanes(),
                       .workers = scheduling_workers(),
                       .crews = count_crews(),
                       .teams = at_most("TEAMS", MAX_TEAMS) > 1 ? MAX_TEAMS : 1,
                       .scan = (scan_kind)at_most("SCAN", SCAN_KINDS - 1)};
    world.scans_may_be_stale = world.scan == SCAN_MADE_UP || model_bound_or_zero("WEAK") == 1;
    world.parts[FAMILY_FIRST] = batches > FAMILY_FIRST ? at_most("FIRST", MAX_PARTS) : 0;
    world.parts[FAMILY_SECOND] = batches > FAMILY_SECOND ? at_most("SECOND", MAX_PARTS) : 0;
    world.parts[FAMILY_NESTED] = world.parts[FAMILY_FIRST] > 0 ? at_most("NESTED", MAX_PARTS) : 0;
    lay_out(&world.board);
    seat_workers(queue_of, first_crew);
    world.letters = model_allocate(MODEL_SHARED, "letters", FAMILIES, sizeof *world.letters);
    ghost = model_allocate(MODEL_GHOST, "ghost", 1, sizeof *ghost);
    model_start((model_program){.lane = scheduling_lane, .at_end = check_launch});
}
