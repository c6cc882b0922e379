/* From tallies to findings: where each access is, what it touches, and its affine form in words. */
#include "predict/launch/names.h"
#include "predict/report/stages.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

/* Returns the address at which the array starts. */
static uint64_t find_array(const lw_prediction *prediction, lw_finding *finding, lw_buffer *name) {
    const lw_program *program = &prediction->program;
    uint64_t address = finding->tally->somewhere;
    if (finding->space == LW_SPACE_GLOBAL) {
        const lw_region *region = lw_region_at(prediction->machine, address);
        if (region == NULL) {
            return 0;
        }
        finding->array = (uint32_t)(address >> LW_WINDOW_BITS) - LW_FIRST_REGION_WINDOW;
        lw_buffer_print(name, "%s", lw_plain_name(lw_span_of(region->name)).text);
        return lw_region_address(finding->array);
    }
    const lw_variable *variables = LW_ITEMS(program->variables, lw_variable);
    for (uint32_t index = 0; index < LW_COUNT(program->variables, lw_variable); index++) {
        bool holds =
            variables[index].symbol->space == finding->space && variables[index].offset <= address;
        finding->array = holds ? index : finding->array;
    }
    if (finding->array == LW_NONE) {
        return 0;
    }
    lw_buffer_print(name, "%.80s",
                    finding->space == LW_SPACE_LOCAL
                        ? "stack"
                        : lw_plain_name(variables[finding->array].symbol->name).text);
    return variables[finding->array].offset;
}

static void add_term(lw_buffer *text, int64_t factor, const char *name) {
    if (factor != 0) {
        lw_buffer_print(text, " %c %" PRIu64 "%s%s", factor < 0 ? '-' : '+',
                        factor < 0 ? 0 - (uint64_t)factor : (uint64_t)factor,
                        *name != '\0' ? "*" : "", name);
    }
}

static void write_form(const lw_finding *finding, uint64_t start, lw_buffer *text) {
    static const char *const NAMES[LW_TERMS] = {
        "",   "threadIdx.x", "threadIdx.y", "threadIdx.z", "blockIdx.x", "blockIdx.y", "blockIdx.z",
        "i1", "i2",          "i3",          "i4",          "i5",         "i6"};
    int64_t factors[LW_TERMS];
    if (!lw_fit_factors(&finding->tally->fit, factors)) {
        return;
    }
    lw_buffer_print(text, "%s", finding->array_name != NULL ? finding->array_name : "0");
    for (uint32_t term = LW_TERM_THREAD; term < LW_TERMS; term++) {
        add_term(text, factors[term], NAMES[term]);
    }
    add_term(text, (int64_t)((uint64_t)factors[LW_TERM_ONE] - start), "");
}

static void write_doubt(const lw_prediction *prediction, const lw_finding *finding,
                        lw_buffer *text) {
    const lw_step *cause = finding->tally->cause;
    if (lw_is_exact(finding->cost) && lw_is_exact(finding->requests)) {
        return;
    }
    if (cause == NULL) {
        lw_buffer_print(text, "%s",
                        finding->access->mode == LW_RETRIED || finding->access->op == LW_OP_ATOMIC
                            ? "how the card serialises atomics"
                        : finding->access->mode >= LW_ASYNC
                            ? "how the card splits a copy whose sectors do not stay whole"
                            : "a value that is not known");
        return;
    }
    lw_location place = lw_ptx_location(prediction->program.module, cause->origin);
    lw_buffer_print(text, "the result of %.*s at %s:%u", LW_SPAN_SHOWN(cause->origin->opcode),
                    place.path, place.line);
}

/* That of most requests; but one that depends on data at all is called so. */
static lw_class commonest_class(const lw_sums *sums) {
    lw_class kind = LW_CLASS_DATA_DEPENDENT;
    for (lw_class other = 0; other < LW_CLASSES && sums->classes[LW_CLASS_DATA_DEPENDENT] == 0;
         other++) {
        kind = sums->classes[other] >= sums->classes[kind] ? other : kind;
    }
    return kind;
}

static bool describe(const lw_prediction *prediction, lw_finding *finding) {
    lw_buffer text = {0};
    uint64_t start = find_array(prediction, finding, &text);
    bool has_memory = lw_keep_text(&text, &finding->array_name);
    write_form(finding, start, &text);
    has_memory &= lw_keep_text(&text, &finding->form);
    write_doubt(prediction, finding, &text);
    return lw_keep_text(&text, &finding->doubt) && has_memory;
}

static int order_of(uint64_t left, uint64_t right) {
    return (left > right) - (left < right);
}

static int compare_lines(const lw_finding *left, const lw_finding *right) {
    const int orders[] = {strcmp(left->place.path, right->place.path),
                          order_of(left->place.line, right->place.line),
                          order_of(left->access->op, right->access->op),
                          order_of(left->space, right->space), order_of(left->array, right->array)};
    int order = 0;
    for (size_t index = 0; order == 0 && index < sizeof orders / sizeof *orders; index++) {
        order = orders[index];
    }
    return order;
}

static int compare_findings(const void *left_item, const void *right_item) {
    const lw_finding *left = left_item;
    const lw_finding *right = right_item;
    int order = compare_lines(left, right);
    return order != 0 ? order : (left->tally > right->tally) * 2 - 1;
}

bool lw_list_findings(lw_prediction *prediction) {
    const lw_program *program = &prediction->program;
    for (uint32_t index = 0; index < prediction->census.tally_count; index++) {
        const lw_tally *tally = &prediction->census.tallies[index];
        const lw_access *access =
            &LW_ITEMS(program->accesses, lw_access)[index / LW_COUNTED_SPACES];
        if (tally->sums.requests.high == 0) {
            continue;
        }
        lw_finding *finding = lw_buffer_extend(&prediction->accesses, sizeof *finding);
        if (finding == NULL) {
            return false;
        }
        *finding = (lw_finding){.place = lw_ptx_location(program->module, access->origin),
                                .access = access,
                                .tally = tally,
                                .space = (lw_space)(index % LW_COUNTED_SPACES),
                                .array = LW_NONE,
                                .instructions = 1,
                                .kind = commonest_class(&tally->sums),
                                .requests = tally->sums.requests,
                                .cost = tally->sums.cost,
                                .ideal = tally->sums.ideal};
        if (!describe(prediction, finding)) {
            return false;
        }
    }
    if (prediction->accesses.size > 0) {
        qsort(prediction->accesses.data, LW_COUNT(prediction->accesses, lw_finding),
              sizeof(lw_finding), compare_findings);
    }
    return true;
}

static bool is_worse(const lw_finding *one, const lw_finding *other) {
    double waste = one->cost.low - one->ideal.low;
    double other_waste = other->cost.low - other->ideal.low;
    return waste != other_waste ? waste > other_waste : one->requests.high > other->requests.high;
}

bool lw_gather_lines(lw_prediction *prediction) {
    const lw_finding *findings = LW_ITEMS(prediction->accesses, lw_finding);
    uint32_t count = LW_COUNT(prediction->accesses, lw_finding);
    for (uint32_t first = 0, end = 0; first < count; first = end) {
        const lw_finding *worst = &findings[first];
        for (; end < count && compare_lines(&findings[first], &findings[end]) == 0; end++) {
            worst = is_worse(&findings[end], worst) ? &findings[end] : worst;
        }
        lw_finding line = *worst;
        line.instructions = end - first;
        line.requests = line.cost = line.ideal = (lw_range){0, 0};
        for (const lw_finding *own = findings + first; own < findings + end; own++) {
            line.requests = lw_range_sum(line.requests, own->requests);
            line.cost = lw_range_sum(line.cost, own->cost);
            line.ideal = lw_range_sum(line.ideal, own->ideal);
            line.doubt = line.doubt != NULL ? line.doubt : own->doubt;
        }
        lw_buffer_append(&prediction->lines, &line, sizeof line);
    }
    return !prediction->lines.failed;
}
