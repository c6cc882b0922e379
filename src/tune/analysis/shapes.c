/* How long a flat array is, and whether it is one of rows. Also that no subscript leaves its array. */
#include "tune/analysis/analysis.h"
#include "tune/analysis/sets.h"

#include <inttypes.h>
#include <isl/ilp.h>
#include <isl/val.h>
#include <stdlib.h>
#include <string.h>

/* A use that is reached. */
typedef struct reach {
    lw_ref *ref;
    isl_set *domain;
    bool is_exact;
} reach;

typedef struct shaping {
    lw_work *work;
    isl_ctx *isl;
    lw_array *array;
    LW_LIST(reach) uses;
    LW_LIST(lw_ref *) refs; /* reached or not, each once */
} shaping;

static void release_set(void *set) {
    isl_set_free(set);
}

static lw_interval range_of(const shaping *job, const reach *use, const lw_affine *value) {
    isl_aff *aff = lw_aff_on(use->domain, value);
    isl_val *low = isl_set_min_val(use->domain, aff);
    isl_val *high = isl_set_max_val(use->domain, aff);
    lw_interval range = {isl_val_get_num_si(low), isl_val_get_num_si(high)};
    isl_val_free(low);
    isl_val_free(high);
    isl_aff_free(aff);
    lw_check_isl(job->work, job->isl, use->ref->line);
    return range;
}

static void check_bounds(const shaping *job, const reach *use) {
    const lw_array *array = job->array;
    for (uint32_t dimension = 0; use->is_exact && dimension < array->rank; dimension++) {
        int64_t extent = array->extents[dimension];
        lw_interval range = range_of(job, use, &use->ref->subscripts[dimension]);
        if (range.low < 0) {
            lw_refuse(job->work, use->ref->line,
                      "subscript %u of '%s' goes down to %" PRId64 ", before the array's start",
                      dimension + 1, array->spelling, range.low);
        }
        if (extent > 0 && range.high >= extent) {
            lw_refuse(job->work, use->ref->line,
                      "subscript %u of '%s' goes up to %" PRId64 ", but its extent is %" PRId64,
                      dimension + 1, array->spelling, range.high, extent);
        }
    }
}

/* Only an access that is sure to happen shows that the array reaches so far. */
static void measure(const shaping *job) {
    lw_array *array = job->array;
    int64_t sure = 0;
    bool is_affine = true;
    LW_EACH(use, job->uses) {
        lw_affine index = lw_ref_flattened(use->ref);
        int64_t end = lw_ref_is_affine(use->ref) ? range_of(job, use, &index).high + 1 : 1;
        is_affine &= lw_ref_is_affine(use->ref);
        array->elements = lw_greatest(array->elements, end);
        sure = lw_greatest(sure, use->is_exact ? end : 0);
    }
    array->is_sized = is_affine && sure == array->elements;
}

/* Makes `index` into row * width + column, where the column takes the smaller part of each term. */
static void split(const lw_affine *index, int64_t width, lw_affine *row, lw_affine *column) {
    *column = *index;
    *row = (lw_affine){0};
    for (uint32_t slot = 0; slot < LW_MOST_DEPTH; slot++) {
        int64_t factor = index->of[slot];
        row->of[slot] = (factor + (factor < 0 ? -1 : 1) * ((width - 1) / 2)) / width;
        column->of[slot] -= row->of[slot] * width;
    }
}

static bool try_rows(const shaping *job, int64_t width) {
    int64_t *first_rows = LW_NEW(job->work, int64_t, job->uses.count);
    bool has_columns = false;
    lw_affine row;
    lw_affine column;
    for (uint32_t index = 0; index < job->uses.count; index++) {
        const reach *use = &job->uses.items[index];
        split(&use->ref->subscripts[0], width, &row, &column);
        lw_interval range = range_of(job, use, &column);
        if (lw_round_down(range.low, width) != lw_round_down(range.high, width)) {
            return false;
        }
        first_rows[index] = lw_round_down(range.low, width) / width;
        has_columns |= lw_affine_slots(&column) != 0;
    }
    if (!has_columns) {
        return false;
    }
    LW_EACH(ref, job->refs) {
        lw_affine *subscripts = (*ref)->subscripts;
        split(&subscripts[0], width, &row, &column);
        for (uint32_t index = 0; index < job->uses.count; index++) {
            row.constant = job->uses.items[index].ref == *ref ? first_rows[index] : row.constant;
        }
        memmove(subscripts + 2, subscripts + 1, (LW_MOST_RANK - 2) * sizeof *subscripts);
        subscripts[0] = row;
        subscripts[1] = lw_affine_plus(column, -row.constant * width);
    }
    int64_t *extents = job->array->extents;
    memmove(extents + 2, extents + 1, (LW_MOST_RANK - 2) * sizeof *extents);
    extents[1] = width;
    job->array->rank++;
    return true;
}

/* The least factor of a counter in a first subscript that is above `floor`; or 0. */
static int64_t next_factor(const shaping *job, int64_t floor) {
    int64_t least = 0;
    LW_EACH(use, job->uses) {
        for (uint32_t slot = 0; slot < LW_MOST_DEPTH; slot++) {
            int64_t factor = llabs(use->ref->subscripts[0].of[slot]);
            least = factor > floor && (least == 0 || factor < least) ? factor : least;
        }
    }
    return least;
}

static void find_rows(const shaping *job) {
    for (int64_t width = next_factor(job, 1); width > 0 && job->array->rank < LW_MOST_RANK;) {
        width = next_factor(job, try_rows(job, width) ? 1 : width);
    }
}

static void add_use(shaping *job, const lw_use *use) {
    reach found = {use->ref, .is_exact = true};
    found.domain = lw_set_of_scope(job->isl, use->scope, &found.is_exact);
    lw_defer(job->work, release_set, found.domain);
    bool is_new = true;
    LW_EACH(ref, job->refs) {
        is_new &= *ref != use->ref;
    }
    if (is_new) {
        LW_PUSH(job->work, job->refs, use->ref);
    }
    if (isl_set_is_empty(found.domain) != isl_bool_true) {
        LW_PUSH(job->work, job->uses, found);
        check_bounds(job, &found);
    }
}

static void shape(shaping *job, lw_uses uses) {
    lw_array *array = job->array;
    bool is_affine = true;
    LW_EACH(use, uses) {
        if (use->ref->column->array == array) {
            add_use(job, use);
            is_affine &= lw_ref_is_affine(use->ref);
        }
    }
    if (!array->is_sized) {
        measure(job);
    }
    if (array->rank == 1 && array->is_sized && is_affine && array->origin != LW_ORIGIN_TABLE) {
        find_rows(job);
    }
    int64_t row = 1;
    for (uint32_t dimension = 1; dimension < array->rank; dimension++) {
        row *= array->extents[dimension];
    }
    array->extents[0] = lw_greatest(1, lw_round_up(array->elements, row) / row);
}

void lw_find_shapes(lw_work *work, isl_ctx *isl, const lw_analysis *analysis) {
    LW_EACH(array, analysis->function->arrays) {
        if ((*array)->rank > 0) {
            shape(&(shaping){work, isl, .array = *array}, analysis->uses);
        }
    }
}
