#include "tune/analysis/summary.h"

#include "tune/analysis/reductions.h"

#include <stdlib.h>

const char *lw_verdict_name(lw_verdict verdict) {
    static const char *const NAMES[] = {"parallel", "reduction", "sequential"};
    return NAMES[verdict];
}

/* Within the loop, the column is only ever one element that one kind of fold updates. */
static bool is_reduction(lw_work *work, const lw_node *loop, const lw_dependence *dependence) {
    const lw_node *statement = dependence->source->statement;
    lw_fold fold = lw_fold_of(statement);
    lw_work_mark mark = lw_mark_work(work);
    lw_uses uses = lw_uses_of(work, loop->body, NULL);
    bool is_folded =
        fold != LW_FOLD_NONE && (lw_ref_slots(statement->target) >> loop->loop->slot & 1) == 0;
    LW_EACH(use, uses) {
        if (is_folded && use->ref->column == dependence->source->ref->column) {
            is_folded = lw_fold_of(use->statement) == fold &&
                        lw_refs_equal(use->statement->target, statement->target) &&
                        lw_refs_equal(use->ref, statement->target);
        }
    }
    lw_rewind_work(work, mark);
    return is_folded;
}

static lw_loop_summary judge(lw_work *work, const lw_analysis *analysis, const lw_node *node) {
    lw_loop_summary summary = {node->loop, .verdict = LW_VERDICT_SEQUENTIAL};
    LW_EACH(unit, analysis->units) {
        if (unit->loops[node->loop->slot] == node->loop) {
            summary.verdict = LW_VERDICT_PARALLEL;
        }
    }
    LW_EACH(dependence, analysis->dependences) {
        if (summary.verdict != LW_VERDICT_SEQUENTIAL &&
            lw_carrier(analysis, dependence) == node->loop) {
            summary.dependence = dependence;
            summary.verdict =
                is_reduction(work, node, dependence) ? LW_VERDICT_REDUCTION : LW_VERDICT_SEQUENTIAL;
        }
    }
    return summary;
}

static void add_loops(lw_work *work, const lw_analysis *analysis, lw_body body,
                      lw_summary *summary) {
    LW_EACH(node, body) {
        if ((*node)->kind == LW_NODE_LOOP) {
            LW_PUSH(work, summary->loops, judge(work, analysis, *node));
        }
        add_loops(work, analysis, (*node)->body, summary);
        add_loops(work, analysis, (*node)->otherwise, summary);
    }
}

/* A counter only enters a subscript through its loop's variable, so each division is exact. */
static lw_affine in_variables(const lw_access_summary *access, lw_affine rest) {
    lw_affine result = {0};
    for (uint32_t slot = access->depth; slot-- > 0;) {
        const lw_affine *variable = &access->loops[slot]->variable;
        result.of[slot] = rest.of[slot] / variable->of[slot];
        rest = lw_affine_add(rest, -result.of[slot], variable);
    }
    return lw_affine_plus(result, rest.constant);
}

static lw_class class_of(const lw_access_summary *access) {
    const lw_ref *ref = access->ref;
    const lw_array *array = ref->column->array;
    if (!lw_ref_is_affine(ref)) {
        return LW_CLASS_DATA_DEPENDENT;
    }
    int64_t step = access->depth > 0 ? lw_ref_flattened(ref).of[access->depth - 1] : 0;
    const lw_affine *last = &access->subscripts[array->rank - 1];
    uint32_t slots = lw_affine_slots(last);
    return step == 0 ? LW_CLASS_UNIFORM
           : llabs(step) > 1 || array->element_bytes > lw_type_bytes(ref->column->type)
               ? LW_CLASS_STRIDED
           : step < 0                   ? LW_CLASS_REVERSED
           : (slots & (slots - 1)) != 0 ? LW_CLASS_OVERLAPPING
           : last->constant != 0        ? LW_CLASS_SHIFTED
                                        : LW_CLASS_LINEAR;
}

static void add_access(lw_work *work, const lw_use *use, lw_summary *summary) {
    lw_access_summary access = {use->ref, !use->is_write, .is_written = use->is_write};
    for (const lw_scope *scope = use->scope; scope != NULL; scope = scope->outer) {
        if (scope->loop != NULL) {
            access.loops[scope->loop->slot] = scope->loop;
            access.depth++;
        }
    }
    LW_EACH(known, summary->accesses) {
        if (known->ref->line == use->ref->line && known->depth == access.depth &&
            (access.depth == 0 ||
             known->loops[access.depth - 1] == access.loops[access.depth - 1]) &&
            lw_refs_equal(known->ref, use->ref)) {
            *(use->is_write ? &known->is_written : &known->is_read) = true;
            return;
        }
    }
    for (uint32_t dimension = 0; dimension < use->ref->column->array->rank; dimension++) {
        access.subscripts[dimension] = in_variables(&access, use->ref->subscripts[dimension]);
    }
    access.kind = class_of(&access);
    LW_PUSH(work, summary->accesses, access);
}

lw_summary lw_summarise(lw_work *work, const lw_analysis *analysis) {
    lw_summary summary = {0};
    add_loops(work, analysis, analysis->function->body, &summary);
    LW_EACH(use, analysis->uses) {
        if (use->ref->column->array->rank > 0) {
            add_access(work, use, &summary);
        }
    }
    return summary;
}
