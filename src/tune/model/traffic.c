/* What gets past the caches. References that are a constant apart form a group, whose footprint under a
   block, or under the blocks that run together, is a box. */
#include "tune/model/model.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#define LINE_BYTES 128
/* Of the L1, beside what a block may have as shared memory. */
#define RESERVED_L1_BYTES 24576.0
/* Memory streams at its full rate from runs this long. */
#define STREAMED_RUN_BYTES 256.0
/* The turns of a loop whose loads are in flight together. */
#define TURNS_IN_FLIGHT 4.0

typedef struct group {
    const lw_ref *ref;
    lw_storage storage;
    lw_interval offsets[LW_MOST_RANK];
    double members; /* distinct or not */
    double turns[LW_MOST_DEPTH];
    const lw_node *top;
    double passes; /* loops at the top of the body that each read it */
    bool is_read, is_written, is_tiled;
} group;

typedef struct survey {
    const lw_code *code;
    LW_LIST(group) groups;
} survey;

typedef struct footprint {
    double bytes, run_bytes;
} footprint;

static bool joins(const lw_code *code, const group *known, const lw_ref *ref) {
    return code->locations[known->ref->number].family == code->locations[ref->number].family &&
           known->ref->column->array == ref->column->array;
}

static void note_turns(group *found, const lw_scope *scope, double *means) {
    if (scope != NULL) {
        note_turns(found, scope->outer, means);
    }
    if (scope != NULL && scope->loop != NULL) {
        found->turns[scope->loop->slot] =
            fmax(found->turns[scope->loop->slot], lw_mean_turns(scope->loop, means));
    }
}

static void add_use(lw_work *work, survey *all, const lw_use *use, lw_spread *spread) {
    const lw_ref *ref = use->ref;
    const lw_array *array = ref->column->array;
    uint32_t index = 0;
    while (index < all->groups.count && !joins(all->code, &all->groups.items[index], ref)) {
        index++;
    }
    if (index == all->groups.count) {
        LW_PUSH(work, all->groups, {ref, .storage = lw_storage_of(all->code->layouts, array)});
    }
    group *found = &all->groups.items[index];
    for (uint32_t dimension = 0; dimension < array->rank; dimension++) {
        lw_interval own = {ref->subscripts[dimension].constant,
                           ref->subscripts[dimension].constant};
        found->offsets[dimension] =
            found->members > 0 ? lw_interval_hull(found->offsets[dimension], own) : own;
    }
    note_turns(found, use->scope, spread->means);
    found->members++;
    found->passes += !use->is_write && use->top != found->top && use->top->loop != NULL;
    found->top = use->is_write ? found->top : use->top;
    found->is_tiled = all->code->locations[ref->number].tile != NULL;
    *(use->is_write ? &found->is_written : &found->is_read) = true;
}

/* `counts` has the values that each axis takes. A loop takes all its turns, or `most_turns`. */
static footprint footprint_of(const survey *all, const group *some, const double *counts,
                              double most_turns, double granule) {
    const lw_array *array = some->ref->column->array;
    uint32_t inner = lw_inner_slot(all->code->kernel);
    double element = (double)lw_element_bytes(&some->storage, some->ref->column);
    double run = fmin(element, granule * some->members);
    double rows = 1;
    double points = some->members;
    uint32_t slots = lw_ref_slots(some->ref);
    for (uint32_t place = array->rank; place-- > 0;) {
        uint32_t dimension = some->storage.order[place];
        const lw_expr *computed = some->ref->computed[dimension];
        double span =
            (double)(computed != NULL ? INT32_MAX : lw_interval_size(some->offsets[dimension]));
        double distinct = fmin(span, some->members);
        for (uint32_t slot = 0; slot < LW_MOST_DEPTH; slot++) {
            double count =
                slot < inner ? counts[slot] : fmax(1, fmin(most_turns, some->turns[slot]));
            double factor = (double)llabs(some->ref->subscripts[dimension].of[slot]);
            span += factor * (count - 1);
            distinct *=
                factor > 0 || (computed != NULL && (lw_expr_slots(computed) >> slot & 1) != 0)
                    ? count
                    : 1;
            points *= place == 0 && (slots >> slot & 1) != 0 ? count : 1;
        }
        span =
            dimension > 0 || array->is_sized ? fmin(span, (double)array->extents[dimension]) : span;
        distinct = fmin(distinct, span);
        double stride = (double)some->storage.strides[dimension] * element;
        if (rows == 1 && stride * span <= distinct * (run + granule)) {
            run += stride * (span - 1);
        } else {
            rows *= distinct;
        }
    }
    /* A run that starts anywhere reaches into one more granule than it fills, but for an element. */
    bool is_aligned =
        array->rank == 0 ||
        (lw_remainder(some->offsets[some->storage.order[array->rank - 1]].low + some->storage.shift,
                      8) == 0 &&
         (array->rank == 1 ||
          fmod((double)some->storage.strides[some->storage.order[array->rank - 2]] * element,
               granule) == 0));
    double bytes =
        is_aligned ? ceil(run / granule) * granule : run + granule - fmin(element, granule);
    return (footprint){fmin(rows * bytes, points * (element + granule)), run};
}

/* Of so many blocks, in the order in which they start. */
static void counts_of(const lw_code *code, double blocks, double *counts) {
    const lw_kernel *kernel = code->kernel;
    for (uint32_t slot = 0; slot < kernel->host_depth; slot++) {
        counts[slot] = 1;
    }
    for (uint32_t place = 0; place < kernel->axis_count; place++) {
        uint32_t axis = code->grid_order[place];
        double along = fmax(1, fmin(blocks, (double)code->cuts[axis].blocks));
        counts[lw_axis_slot(kernel, axis)] =
            fmin(along * (double)lw_cut_span(&code->cuts[axis]),
                 (double)lw_interval_size(kernel->axes[axis].range));
        blocks /= along;
    }
}

static double total_bytes(const survey *all, double blocks, double most_turns, double granule) {
    double counts[LW_MOST_DEPTH];
    double bytes = 0;
    counts_of(all->code, blocks, counts);
    LW_EACH(some, all->groups) {
        bytes += footprint_of(all, some, counts, most_turns, granule).bytes;
    }
    return bytes;
}

static double bytes_under(const survey *all, const group *some, double blocks, double most_turns,
                          double granule) {
    double counts[LW_MOST_DEPTH];
    counts_of(all->code, blocks, counts);
    return footprint_of(all, some, counts, most_turns, granule).bytes;
}

/* 0 while `bytes` fit easily, and 1 once they are twice the room. */
static double overflow(double bytes, double room) {
    return fmax(0, fmin(1, (bytes / room - 0.5) / 1.5));
}

static void miss_l1(const lw_card *card, const survey *all, double blocks, double together,
                    lw_traffic *traffic) {
    const lw_code *code = all->code;
    double room = card->shared_bytes + RESERVED_L1_BYTES - together * (double)code->shared_bytes;
    double in_a_row =
        (double)(code->lanes * (code->choice.across[0] == LW_LANES ? code->choice.points : 1));
    double thrashing = overflow(together * total_bytes(all, 1, in_a_row, LINE_BYTES), room);
    double forgetting = overflow(together * total_bytes(all, 1, INFINITY, LW_SECTOR_BYTES), room);
    LW_EACH(some, all->groups) {
        double step = some->is_tiled && code->choice.tile > 0 ? code->choice.tile : in_a_row;
        double turns = fmax(1, some->turns[lw_inner_slot(code->kernel) % LW_MOST_DEPTH] / step);
        double lost = some->is_tiled ? code->choice.tile > 0 : thrashing;
        double times = some->is_read * blocks * (1 + forgetting * fmax(0, some->passes - 1));
        /* The blocks of a multiprocessor share what all blocks read. */
        if (lw_ref_slots(some->ref) >> code->kernel->host_depth
                                           << (32 - code->kernel->axis_count - 1) << 1 ==
            0) {
            times /= together;
        }
        for (int is_lines = 0; is_lines < 2; is_lines++) {
            double granule = is_lines ? LINE_BYTES : LW_SECTOR_BYTES;
            double once = bytes_under(all, some, 1, INFINITY, granule);
            double anew = fmax(once, turns * bytes_under(all, some, 1, step, granule));
            /* A line that is kept is still asked for a sector at a time. */
            double bytes =
                is_lines ? fmin(anew, (double)LINE_BYTES / LW_SECTOR_BYTES *
                                          bytes_under(all, some, 1, INFINITY, LW_SECTOR_BYTES))
                         : once;
            bytes += lost * (anew - bytes);
            *(is_lines ? &traffic->l2_lines : &traffic->l2_bytes) +=
                times * bytes / (is_lines ? LINE_BYTES : 1);
        }
    }
}

/* Past the blocks that fit in the L2, the traffic grows as their footprint does. */
static void miss_l2(const lw_card *card, const survey *all, double share, double wave,
                    lw_traffic *traffic) {
    const lw_code *code = all->code;
    double blocks = (double)code->blocks;
    double room = lw_card_kept_bytes(card);
    double window = fmin(wave, blocks);
    double forgetting = overflow(total_bytes(all, window, INFINITY, LW_FETCH_BYTES), 2 * room);
    while (window < blocks &&
           total_bytes(all, fmin(blocks, 2 * window), INFINITY, LW_FETCH_BYTES) <= room) {
        window = fmin(blocks, 2 * window);
    }
    double next = fmin(blocks, 2 * window);
    double scattered = 0;
    LW_EACH(some, all->groups) {
        double first = bytes_under(all, some, window, INFINITY, LW_FETCH_BYTES);
        double growth =
            next > window
                ? (bytes_under(all, some, next, INFINITY, LW_FETCH_BYTES) - first) / (next - window)
                : 0;
        growth += forgetting * (first / window - growth);
        double bytes = share * fmax(bytes_under(all, some, blocks, INFINITY, LW_FETCH_BYTES),
                                    first + growth * (blocks - window));
        double counts[LW_MOST_DEPTH];
        counts_of(code, fmin(wave, blocks), counts);
        double run = footprint_of(all, some, counts,
                                  (double)(code->lanes * code->choice.points) * TURNS_IN_FLIGHT,
                                  LW_SECTOR_BYTES)
                         .run_bytes;
        /* A sector that is written in part is read first. */
        bool is_merged =
            some->is_written &&
            (run < LW_SECTOR_BYTES || (double)lw_element_bytes(&some->storage, some->ref->column) >
                                          some->members * lw_type_bytes(some->ref->column->type));
        double read =
            some->is_read || is_merged ? bytes * (1 + forgetting * fmax(0, some->passes - 1)) : 0;
        traffic->read_bytes += read;
        traffic->written_bytes += some->is_written * bytes;
        scattered += (read + some->is_written * bytes) * fmax(0, 1 - run / STREAMED_RUN_BYTES);
    }
    traffic->scattered_share = scattered / fmax(1, traffic->read_bytes + traffic->written_bytes);
}

lw_traffic lw_traffic_of(const lw_model *model, const lw_code *code, lw_spread spread,
                         uint32_t resident_blocks) {
    const lw_card *card = model->card;
    survey all = {.code = code};
    LW_EACH(use, code->kernel->uses) {
        if (!lw_is_private(code->kernel, use->ref->column) &&
            code->locations[use->ref->number].memory != LW_MEMORY_CONSTANT) {
            add_use(model->work, &all, use, &spread);
        }
    }
    lw_traffic traffic = {0};
    double blocks = (double)code->blocks * spread.share;
    miss_l1(card, &all, blocks, fmin(resident_blocks, ceil(blocks / card->multiprocessors)),
            &traffic);
    if (model->kept_bytes == 0 || code->kernel->launches < 2) {
        miss_l2(card, &all, spread.share, (double)resident_blocks * card->multiprocessors,
                &traffic);
    }
    return traffic;
}
