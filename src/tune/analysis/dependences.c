/* Every pair of instances that touch one element, of which one writes it. Nothing is assumed about
   data: an access that may happen counts, and a subscript that is not affine may be anything. */
#include "tune/analysis/analysis.h"
#include "tune/analysis/sets.h"

#include <isl/map.h>
#include <string.h>

typedef struct pairing {
    lw_work *work;
    isl_ctx *isl;
    lw_analysis *analysis;
    uint32_t first_record; /* of this pair of units */
    lw_dependence found;
} pairing;

/* From a use's instances to its element. A scalar has one for each turn of the loops that own it. */
static isl_map *elements_of(isl_ctx *isl, const lw_use *use, uint32_t unit_depth) {
    const lw_array *array = use->ref->column->array;
    bool is_exact = true;
    isl_set *domain = lw_set_of_scope(isl, use->scope, &is_exact);
    isl_map *map = isl_map_from_domain(isl_set_copy(domain));
    for (uint32_t dimension = 0; dimension < array->rank + array->scope_depth; dimension++) {
        lw_affine subscript =
            array->rank > 0 ? use->ref->subscripts[dimension] : lw_affine_variable(dimension);
        map =
            array->rank > 0 && use->ref->computed[dimension] != NULL
                ? isl_map_add_dims(map, isl_dim_out, 1)
                : isl_map_flat_range_product(map, isl_map_from_aff(lw_aff_on(domain, &subscript)));
    }
    unsigned depth = (unsigned)isl_set_dim(domain, isl_dim_set);
    isl_set_free(domain);
    return isl_map_project_out(map, isl_dim_in, unit_depth, depth - unit_depth);
}

static lw_dependence *record_for(pairing *job, uint32_t level) {
    lw_analysis *analysis = job->analysis;
    for (uint32_t index = job->first_record; index < analysis->dependences.count; index++) {
        lw_dependence *record = &analysis->dependences.items[index];
        if (record->level == level &&
            record->source->ref->column == job->found.source->ref->column) {
            /* A value that flows explains the dependence best. */
            if (job->found.source->is_write && !job->found.sink->is_write &&
                record->sink->is_write) {
                record->source = job->found.source;
                record->sink = job->found.sink;
            }
            return record;
        }
    }
    job->found.level = level;
    memset(job->found.aligned, 0xff, sizeof job->found.aligned);
    LW_PUSH(job->work, analysis->dependences, job->found);
    return &analysis->dependences.items[analysis->dependences.count - 1];
}

static void record(pairing *job, uint32_t level, __isl_take isl_map *pairs) {
    if (isl_map_is_empty(pairs) == isl_bool_false) {
        uint8_t *aligned = record_for(job, level)->aligned;
        for (int from = 0; from < isl_map_dim(pairs, isl_dim_in); from++) {
            for (int to = 0; to < isl_map_dim(pairs, isl_dim_out); to++) {
                if ((aligned[from] >> to & 1) == 0) {
                    continue;
                }
                isl_map *equal = isl_map_equate(isl_map_universe(isl_map_get_space(pairs)),
                                                isl_dim_in, from, isl_dim_out, to);
                if (isl_map_is_subset(pairs, equal) != isl_bool_true) {
                    aligned[from] &= (uint8_t) ~(1U << to);
                }
                isl_map_free(equal);
            }
        }
    }
    isl_map_free(pairs);
}

static void pair_uses(pairing *job, const lw_unit *from, const lw_unit *to) {
    isl_map *pairs =
        isl_map_apply_range(elements_of(job->isl, job->found.source, from->depth),
                            isl_map_reverse(elements_of(job->isl, job->found.sink, to->depth)));
    for (int level = 0; (uint32_t)level < from->depth && from->loops[level] == to->loops[level];
         level++) {
        record(job, (uint32_t)level,
               isl_map_order_lt(isl_map_copy(pairs), isl_dim_in, level, isl_dim_out, level));
        pairs = isl_map_equate(pairs, isl_dim_in, level, isl_dim_out, level);
    }
    if (from < to) {
        record(job, LW_NOT_CARRIED, isl_map_copy(pairs));
    }
    isl_map_free(pairs);
    lw_check_isl(job->work, job->isl, job->found.sink->ref->line);
}

void lw_find_dependences(lw_work *work, isl_ctx *isl, lw_analysis *analysis) {
    const lw_unit *units = analysis->units.items;
    for (uint32_t from = 0; from < analysis->units.count; from++) {
        for (uint32_t to = 0; to < analysis->units.count; to++) {
            if (from >= to &&
                (units[from].depth == 0 || units[from].loops[0] != units[to].loops[0])) {
                continue;
            }
            pairing job = {work, isl, analysis, analysis->dependences.count, {from, .to = to}};
            LW_EACH(source, units[from].uses) {
                LW_EACH(sink, units[to].uses) {
                    if (source->ref->column == sink->ref->column &&
                        (source->is_write || sink->is_write)) {
                        job.found.source = source;
                        job.found.sink = sink;
                        pair_uses(&job, &units[from], &units[to]);
                    }
                }
            }
        }
    }
}
