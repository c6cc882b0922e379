/* Covering the grid: by boxes where closed forms hold, then block by block, and past the work limit
   by a sample of those. */
#include "cost/card.h"
#include "predict/machine/boxes.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

/* A side whose blocks need their own values is cut into slices if each has this many blocks. */
#define WORTHY_SLICE 8U
/* After so many thin cuts in a row, the rest is evaluated block by block. */
#define MOST_THIN_CUTS 32U
#define FEWEST_SAMPLES 8U
/* A prediction takes about so many, and they should not cost more than its census may. */
#define SURVEYS_PER_CENSUS 8U
#define INVERSE_GOLDEN_RATIO 0.6180339887498949

typedef struct search {
    lw_machine *machine;
    lw_census *census;
    uint32_t tally_count;
    uint64_t budget;    /* of work */
    lw_buffer waiting;  /* boxes */
    lw_buffer deferred; /* boxes, for their blocks to be evaluated */
    lw_buffer ends;     /* for each of those, the blocks up to its end */
    uint64_t deferred_blocks;
    lw_sums *before; /* of each tally, when the boxes were done */
    double boxes_cost;
} search;

static void defer(search *at, const lw_box *box) {
    at->deferred_blocks += lw_box_blocks(box);
    lw_buffer_append(&at->deferred, box, sizeof *box);
    lw_buffer_append(&at->ends, &at->deferred_blocks, sizeof at->deferred_blocks);
}

static void refine(search *at, const lw_box *box) {
    lw_machine *machine = at->machine;
    uint32_t side = machine->dimension;
    if (machine->stop == LW_STOP_FOLD && box->side_count < LW_BOX_SIDES) {
        lw_add_folded(&at->waiting, *box, side, (uint32_t)machine->amount);
    } else if (machine->stop == LW_STOP_CUT && box->thin_cuts < MOST_THIN_CUTS) {
        lw_add_cut(&at->waiting, *box, side, (uint32_t)machine->amount);
    } else if (machine->stop != LW_STOP_CUT &&
               lw_box_blocks(box) / box->sides[side].extent >= WORTHY_SLICE) {
        lw_add_cut(&at->waiting, *box, side, 1);
    } else {
        defer(at, box);
    }
    machine->stop = LW_RUNNING;
}

static void count_boxes(search *at) {
    lw_machine *machine = at->machine;
    while (at->waiting.size > 0 && machine->stop == LW_RUNNING) {
        at->waiting.size -= sizeof(lw_box);
        lw_box box = LW_ITEMS(at->waiting, lw_box)[LW_COUNT(at->waiting, lw_box)];
        if (machine->options.enumerates || machine->work > at->budget / 2) {
            defer(at, &box);
            continue;
        }
        if (box.side_count > 0) {
            lw_run_box(machine, &box, false);
        }
        if (machine->stop == LW_RUNNING) {
            lw_run_box(machine, &box, true);
            at->boxes_cost += machine->block_cost;
            *(box.side_count > 0 ? &at->census->boxes : &at->census->evaluated_blocks) += 1;
        } else if (machine->stop >= LW_STOP_CUT && machine->stop <= LW_STOP_EACH) {
            refine(at, &box);
        } else if (machine->stop == LW_STOP_LIMIT) {
            defer(at, &box);
            machine->stop = LW_RUNNING;
        }
    }
}

static lw_box deferred_block(const search *at, uint64_t index) {
    const uint64_t *ends = LW_ITEMS(at->ends, uint64_t);
    uint32_t low = 0;
    for (uint32_t high = LW_COUNT(at->ends, uint64_t) - 1; low < high;) {
        uint32_t middle = (low + high) / 2;
        low = ends[middle] <= index ? middle + 1 : low;
        high = ends[middle] <= index ? high : middle;
    }
    return lw_box_member(&LW_ITEMS(at->deferred, lw_box)[low],
                         index - (low > 0 ? ends[low - 1] : 0));
}

/* Steps of this size visit every block once, and at any time have spread evenly over them. */
static uint64_t even_step(uint64_t count) {
    for (uint64_t step = (uint64_t)((double)count * INVERSE_GOLDEN_RATIO) + 1;; step++) {
        uint64_t divisor = count;
        for (uint64_t rest = step, next = 0; rest != 0; divisor = rest, rest = next) {
            next = divisor % rest;
        }
        if (divisor == 1) {
            return step;
        }
    }
}

static double scaled(double before, double after, double weight) {
    return isinf(after) ? after : before + round((after - before) * weight);
}

static void scale_sample(const search *at, double weight) {
    _Static_assert(sizeof(lw_sums) % sizeof(double) == 0, "sums are doubles alone");
    for (uint32_t index = 0; index < at->tally_count; index++) {
        double before[sizeof(lw_sums) / sizeof(double)];
        double after[sizeof before / sizeof(double)];
        memcpy(before, &at->before[index], sizeof before);
        memcpy(after, &at->census->tallies[index].sums, sizeof after);
        for (size_t figure = 0; figure < sizeof after / sizeof *after; figure++) {
            after[figure] = scaled(before[figure], after[figure], weight);
        }
        memcpy(&at->census->tallies[index].sums, after, sizeof after);
    }
}

/* Returns how many blocks each evaluated one stands for. */
static double count_blocks(search *at) {
    lw_machine *machine = at->machine;
    lw_census *census = at->census;
    uint64_t total = at->deferred_blocks;
    uint64_t step = even_step(total);
    double instructions = census->instructions;
    double sum = 0;
    double squares = 0;
    uint64_t done = 0;
    for (uint64_t index = 0; done < total && machine->stop == LW_RUNNING &&
                             (done < FEWEST_SAMPLES || machine->work < at->budget);
         done++) {
        index = (index + step) % total;
        lw_box block = deferred_block(at, index);
        lw_run_box(machine, &block, true);
        sum += machine->block_cost;
        squares += machine->block_cost * machine->block_cost;
    }
    census->evaluated_blocks += done;
    census->skipped_blocks = total - done;
    double weight = (double)total / (double)done;
    if (done < total && done > 1) {
        double variance = fmax(0, squares - sum * sum / (double)done) / (double)(done - 1);
        census->sampling_error = weight * sqrt(variance * (double)done * (1 - 1 / weight)) /
                                 fmax(1, at->boxes_cost + weight * sum);
        census->instructions = scaled(instructions, census->instructions, weight);
        scale_sample(at, weight);
    }
    return weight;
}

static void cover_grid(search *at, lw_selection blocks) {
    lw_machine *machine = at->machine;
    lw_add_selection(&at->waiting, machine->launch->grid, blocks);
    count_boxes(at);
    if (at->waiting.failed || at->deferred.failed || at->ends.failed) {
        lw_halt(machine, LW_STOP_MEMORY, 0, 0);
    }
    double weight = 1;
    if (machine->stop == LW_RUNNING && at->deferred_blocks > 0) {
        for (uint32_t index = 0; index < at->tally_count; index++) {
            at->before[index] = at->census->tallies[index].sums;
        }
        lw_footprint_begin_sample(machine->read);
        lw_footprint_begin_sample(machine->written);
        weight = count_blocks(at);
    }
    if (machine->stop == LW_RUNNING) {
        at->census->read_bytes = lw_footprint_bytes(machine->read, weight);
        at->census->written_bytes = lw_footprint_bytes(machine->written, weight);
    }
    if (at->census->read_bytes < 0 || at->census->written_bytes < 0) {
        lw_halt(machine, LW_STOP_MEMORY, 0, 0);
    }
}

static void attempt(lw_machine *machine, lw_selection blocks, uint32_t granule_bytes,
                    uint64_t budget, lw_census *census) {
    const lw_program *program = machine->program;
    search at = {.machine = machine, .census = census, .budget = budget};
    census->tally_count = at.tally_count =
        LW_COUNT(program->accesses, lw_access) * LW_COUNTED_SPACES;
    census->tallies = lw_new_array(at.tally_count, sizeof *census->tallies);
    census->reached = lw_new_array(LW_COUNT(program->steps, lw_step), sizeof *census->reached);
    at.before = lw_new_array(at.tally_count, sizeof *at.before);
    machine->census = census;
    machine->read = lw_footprint_create(granule_bytes);
    machine->written = lw_footprint_create(LW_SECTOR_BYTES);
    machine->work = 0;
    machine->stop = LW_RUNNING;
    for (uint32_t number = 0; number < machine->region_count; number++) {
        if (machine->watches[number].owners != NULL) {
            memset(machine->watches[number].owners, 0,
                   machine->regions[number].bytes * sizeof(uint32_t));
        }
    }
    if (census->tallies != NULL && census->reached != NULL && at.before != NULL &&
        machine->read != NULL && machine->written != NULL) {
        cover_grid(&at, blocks);
    } else {
        machine->stop = LW_STOP_MEMORY;
    }
    lw_footprint_destroy(machine->read);
    lw_footprint_destroy(machine->written);
    lw_buffer_free(&at.waiting);
    lw_buffer_free(&at.deferred);
    lw_buffer_free(&at.ends);
    free(at.before);
}

static lw_status explain_stop(const lw_machine *machine, lw_error *error) {
    const lw_program *program = machine->program;
    if (machine->stop == LW_STOP_MEMORY) {
        return LW_FAIL(error, LW_ERROR_MEMORY, "out of memory for the analysis");
    }
    uint32_t loop = LW_ITEMS(program->blocks, lw_block)[machine->block].loop;
    const lw_ptx_instruction *origin =
        loop != LW_NONE ? LW_ITEMS(program->loops, lw_loop)[loop].origin
                        : &LW_ITEMS(program->module->instructions,
                                    lw_ptx_instruction)[program->kernel->first_instruction];
    lw_location place =
        lw_ptx_location(program->module, program->kernel->instructions > 0 ? origin : NULL);
    const uint32_t *block = machine->box.origin;
    if (machine->stop == LW_STOP_ENDLESS) {
        lw_set_input_error(
            error, place.path, "line", place.line,
            "this loop never ends in block (%u,%u,%u), or not within the limit of 2^40 iterations",
            block[0], block[1], block[2]);
    } else {
        lw_set_input_error(error, place.path, "line", place.line,
                           "block (%u,%u,%u) is still running at the limit of %" PRIu64
                           " steps; if it does end, raise --work-limit",
                           block[0], block[1], block[2], machine->options.work_limit);
    }
    return LW_ERROR_INPUT;
}

static lw_status take(lw_machine *machine, lw_selection blocks, uint32_t granule_bytes,
                      uint64_t budget, lw_census *census, lw_error *error) {
    *census = (lw_census){0};
    /* Each restart gives up an assumption for good, so there are few. */
    do {
        lw_census_free(census);
        attempt(machine, blocks, granule_bytes, budget, census);
    } while (machine->stop == LW_STOP_RESTART);
    return machine->stop == LW_RUNNING ? LW_OK : explain_stop(machine, error);
}

lw_status lw_take_census(lw_machine *machine, lw_selection blocks, uint32_t granule_bytes,
                         lw_census *census, lw_error *error) {
    return take(machine, blocks, granule_bytes, machine->options.work_limit, census, error);
}

lw_status lw_take_survey(lw_machine *machine, lw_selection blocks, uint32_t granule_bytes,
                         lw_census *census, lw_error *error) {
    return take(machine, blocks, granule_bytes, machine->options.work_limit / SURVEYS_PER_CENSUS,
                census, error);
}

void lw_census_free(lw_census *census) {
    for (uint32_t index = 0; census->tallies != NULL && index < census->tally_count; index++) {
        lw_fit_free(&census->tallies[index].fit);
    }
    free(census->tallies);
    free(census->reached);
    *census = (lw_census){0};
}
