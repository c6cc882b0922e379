/* Unrolling loops as ptxas does; docs/predict-model.md has the rules. It matters because lanes with
   different trip counts then run different copies, and because accesses merge across copies. */
#include "predict/program/counted_loop.h"
#include "predict/program/lowering.h"

#include <stdlib.h>

/* ptxas unrolls a loop up to this size even if it does not know the trip count. */
#define MOST_OPEN_SIZE 49U
/* Up to this size it unrolls a constant trip count about four times. Unrolling that whole merges the
   same accesses, and is simpler. */
#define MOST_PARTLY_SIZE 70U
#define MOST_PARTLY_TRIPS 64U

typedef struct unrolling {
    lw_lowering *lowering;
    lw_program old; /* with the steps as they were */
    uint32_t *entries;
    uint32_t *places; /* of the old steps among the new */
    lw_buffer moved;  /* the new branches that still aim at old steps */
} unrolling;

static uint32_t next_place(const unrolling *pass) {
    return LW_COUNT(pass->lowering->program->steps, lw_step);
}

/* The arrays that both share may have moved. */
static const lw_program *old_program(unrolling *pass) {
    pass->old.operands = pass->lowering->program->operands;
    pass->old.registers = pass->lowering->program->registers;
    return &pass->old;
}

static void copy_steps(unrolling *pass, uint32_t first, uint32_t end) {
    lw_program *program = pass->lowering->program;
    for (uint32_t index = first; index < end; index++) {
        lw_step step = LW_ITEMS(pass->old.steps, lw_step)[index];
        uint32_t operands = step.results + step.sources;
        uint32_t own = LW_COUNT(program->operands, uint32_t);
        uint32_t *copied = lw_buffer_extend(&program->operands, operands * sizeof *copied);
        for (uint32_t at = 0; copied != NULL && at < operands; at++) {
            copied[at] = lw_results(program, &step)[at];
        }
        step.first_operand = own;
        if (step.op == LW_OP_BRANCH) {
            uint32_t place = next_place(pass);
            lw_buffer_append(&pass->moved, &place, sizeof place);
        }
        lw_buffer_append(&program->steps, &step, sizeof step);
    }
}

static void copy_body(unrolling *pass, const lw_counted_loop *loop, uint32_t times) {
    for (uint32_t copy = 0; copy < times; copy++) {
        copy_steps(pass, loop->first_step, loop->branch_step);
    }
}

/* Returns the branch's place, so that it can be aimed later. */
static uint32_t branch_if(unrolling *pass, uint32_t guard, bool negated, uint32_t target) {
    pass->lowering->now.guard = guard;
    pass->lowering->now.guard_negated = negated;
    lw_emit(pass->lowering, (lw_step){.op = LW_OP_BRANCH, .amount = target}, NULL);
    return next_place(pass) - 1;
}

static void aim_here(unrolling *pass, uint32_t branch) {
    lw_buffer *steps = &pass->lowering->program->steps;
    if (!steps->failed) {
        LW_ITEMS(*steps, lw_step)[branch].amount = next_place(pass);
    }
}

/* Whether so many iterations are certainly left. */
static uint32_t has_trips(unrolling *pass, const lw_counted_loop *loop, uint32_t trips) {
    lw_lowering *lowering = pass->lowering;
    uint32_t low = loop->stride > 0 ? loop->counter : loop->bound;
    uint32_t high = loop->stride > 0 ? loop->bound : loop->counter;
    lw_ptx_type distances = {'u', loop->type.bits};
    uint32_t is_before = lw_compare(lowering, LW_LESS, loop->type, low, high);
    uint32_t distance = lw_binary(lowering, LW_OP_SUBTRACT, distances, high, low);
    uint32_t needed = lw_constant(lowering, (trips - 1) * (uint64_t)llabs(loop->stride));
    return lw_binary(lowering, LW_OP_AND, LW_PREDICATE, is_before,
                     lw_compare(lowering, LW_GREATER | (loop->outcomes & LW_EQUAL), distances,
                                distance, needed));
}

/* Four iterations at a time, then two, then the rest. */
static void unroll_open(unrolling *pass, const lw_counted_loop *loop) {
    const lw_step *branch = &LW_ITEMS(pass->old.steps, lw_step)[loop->branch_step];
    uint32_t exits[2];
    pass->lowering->now.origin = branch->origin;
    for (uint32_t times = 4; times > 1; times /= 2) {
        uint32_t skip = branch_if(pass, has_trips(pass, loop, times), true, 0);
        uint32_t top = next_place(pass);
        copy_body(pass, loop, times);
        if (times == 4) {
            branch_if(pass, has_trips(pass, loop, times), false, top);
        }
        exits[times / 4] = branch_if(pass, branch->guard, !branch->guard_negated, 0);
        aim_here(pass, skip);
    }
    uint32_t top = next_place(pass);
    copy_body(pass, loop, 1);
    branch_if(pass, branch->guard, branch->guard_negated, top);
    aim_here(pass, exits[0]);
    aim_here(pass, exits[1]);
}

static bool unroll(unrolling *pass, const lw_counted_loop *loop) {
    bool may_merge = loop->is_plain && loop->uses_shared && loop->size <= MOST_PARTLY_SIZE;
    uint32_t most = LW_MOST_UNROLLED_SIZE / loop->size;
    most = may_merge && most < MOST_PARTLY_TRIPS ? MOST_PARTLY_TRIPS : most;
    uint32_t trips = lw_constant_trips(old_program(pass), pass->entries, loop, most);
    bool is_open = trips == 0 && loop->is_plain && loop->size <= MOST_OPEN_SIZE;
    copy_body(pass, loop, trips);
    if (is_open) {
        unroll_open(pass, loop);
    }
    return trips > 0 || is_open;
}

static bool has_failed(const lw_program *program) {
    return program->steps.failed || program->operands.failed || program->registers.failed;
}

static void copy_program(unrolling *pass) {
    const lw_program *program = pass->lowering->program;
    uint32_t count = LW_COUNT(pass->old.steps, lw_step);
    for (uint32_t first = 0, index = 0; index <= count && !has_failed(program); index++) {
        lw_counted_loop loop;
        bool closes = index < count && next_place(pass) < LW_MAX_INSTRUCTIONS &&
                      lw_find_counted_loop(old_program(pass), pass->entries, index, &loop);
        for (; (closes && first < loop.first_step) || (index == count && first < count); first++) {
            pass->places[first] = next_place(pass);
            copy_steps(pass, first, first + 1);
        }
        pass->places[first] = next_place(pass);
        first = closes && unroll(pass, &loop) ? index + 1 : first;
    }
}

static void aim_moved(const unrolling *pass) {
    lw_step *steps = LW_ITEMS(pass->lowering->program->steps, lw_step);
    for (uint32_t index = 0; steps != NULL && index < LW_COUNT(pass->moved, uint32_t); index++) {
        lw_step *branch = &steps[LW_ITEMS(pass->moved, uint32_t)[index]];
        branch->amount = pass->places[branch->amount];
    }
}

bool lw_unroll_loops(lw_lowering *lowering) {
    lw_program *program = lowering->program;
    uint32_t count = LW_COUNT(program->steps, lw_step);
    unrolling pass = {.lowering = lowering,
                      .old = *program,
                      .entries = lw_new_array(count + 1, sizeof(uint32_t)),
                      .places = lw_new_array(count + 1, sizeof(uint32_t))};
    bool has_memory = pass.entries != NULL && pass.places != NULL;
    program->steps = (lw_buffer){0};
    for (uint32_t index = 0; has_memory && index < count; index++) {
        const lw_step *step = &LW_ITEMS(pass.old.steps, lw_step)[index];
        if (step->op == LW_OP_BRANCH) {
            pass.entries[step->amount]++;
        }
    }
    if (has_memory) {
        copy_program(&pass);
    }
    has_memory = has_memory && !has_failed(program) && !pass.moved.failed;
    if (has_memory) {
        aim_moved(&pass);
    }
    lw_buffer_free(&pass.old.steps);
    lw_buffer_free(&pass.moved);
    free(pass.entries);
    free(pass.places);
    return has_memory;
}
