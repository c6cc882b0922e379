#include "tune/analysis/analysis.h"

#include <isl/ctx.h>
#include <isl/options.h>

/* About a second. The nests of the benchmark need less than a tenth of it. */
#define MOST_ISL_OPERATIONS 6000000UL

static bool reads_written_data(lw_work *work, const lw_node *branch) {
    lw_node bare = {LW_NODE_BRANCH, .condition = branch->condition};
    lw_uses uses = lw_uses_of(work, lw_body_of(&(lw_node *){&bare}), NULL);
    bool is_written = false;
    LW_EACH(use, uses) {
        is_written |= use->ref->column->is_written;
    }
    return is_written;
}

static void find_units(lw_work *work, lw_analysis *analysis, lw_body body, lw_unit unit,
                       const lw_scope *scope) {
    LW_EACH(member, body) {
        const lw_node *node = *member;
        if (node->kind == LW_NODE_LOOP) {
            lw_unit inner = unit;
            inner.loops[inner.depth++] = node->loop;
            find_units(work, analysis, node->body, inner,
                       lw_scope_create(work, (lw_scope){scope, .loop = node->loop}));
        } else if (node->kind == LW_NODE_BRANCH && !reads_written_data(work, node)) {
            find_units(work, analysis, node->body, unit,
                       lw_scope_create(work, (lw_scope){scope, NULL, node->condition, true}));
            find_units(work, analysis, node->otherwise, unit,
                       lw_scope_create(work, (lw_scope){scope, NULL, node->condition, false}));
        } else {
            unit.node = node;
            unit.uses = lw_uses_of(work, lw_body_of(member), scope);
            LW_PUSH(work, analysis->units, unit);
        }
    }
}

static void release_isl(void *isl) {
    isl_ctx_free(isl);
}

lw_analysis lw_analyse(lw_work *work, lw_function *function) {
    isl_ctx *isl = isl_ctx_alloc();
    lw_defer(work, release_isl, isl);
    isl_options_set_on_error(isl, ISL_ON_ERROR_CONTINUE);
    isl_ctx_set_max_operations(isl, MOST_ISL_OPERATIONS);
    lw_narrow_scalars(work, function);
    lw_analysis analysis = {function, .uses = lw_uses_of(work, function->body, NULL)};
    find_units(work, &analysis, function->body, (lw_unit){0}, NULL);
    lw_find_shapes(work, isl, &analysis);
    lw_find_dependences(work, isl, &analysis);
    return analysis;
}

const lw_loop *lw_carrier(const lw_analysis *analysis, const lw_dependence *dependence) {
    return dependence->level == LW_NOT_CARRIED
               ? NULL
               : analysis->units.items[dependence->from].loops[dependence->level];
}

const char *lw_dependence_text(lw_work *work, const lw_analysis *analysis,
                               const lw_dependence *dependence) {
    const lw_use *source = dependence->source;
    const lw_use *sink = dependence->sink;
    return lw_text(work,
                   "loop '%s' carries a dependence on '%s': line %u %s what line %u %s in an "
                   "earlier iteration",
                   lw_carrier(analysis, dependence)->spelling, source->ref->column->array->spelling,
                   sink->ref->line, sink->is_write ? "overwrites" : "reads", source->ref->line,
                   source->is_write ? "wrote" : "read");
}
