/* The padding that takes most conflicts out of a shared array. Each candidate is tried on the worst
   request of each of the array's accesses, so that it does not mend one and spoil another. */
#include "predict/report/stages.h"

#include <lanewise/core/traffic.h>

#include <inttypes.h>
#include <stdlib.h>

#define ROW_BYTES 128U
#define MOST_PITCHES 24U
#define MOST_TRIED_ACCESSES 256U

typedef struct padding {
    uint64_t pitch; /* `added` bytes follow each run of so many */
    uint64_t added;
} padding;

typedef struct padded_array {
    uint64_t start;
    uint32_t alignment; /* that its widest access needs */
    lw_finding *tried[MOST_TRIED_ACCESSES];
    uint32_t count;
    uint64_t pitches[MOST_PITCHES];
    uint32_t pitch_count;
} padded_array;

static uint32_t wavefronts_with(const padded_array *array, const lw_pattern *request,
                                padding choice) {
    uint64_t moved[32];
    for (uint32_t lane = 0; lane < 32; lane++) {
        moved[lane] = request->addresses[lane] +
                      (request->addresses[lane] - array->start) / choice.pitch * choice.added;
    }
    return lw_count_wavefronts(moved, request->active, request->bytes, request->is_load);
}

static double total_with(const padded_array *array, padding choice) {
    double total = 0;
    for (uint32_t index = 0; index < array->count; index++) {
        const lw_finding *finding = array->tried[index];
        total +=
            (1 + finding->requests.low) * wavefronts_with(array, &finding->tally->example, choice);
    }
    return total;
}

static void add_pitch(padded_array *array, int64_t step) {
    uint64_t pitch = step < 0 ? 0 - (uint64_t)step : (uint64_t)step;
    bool is_new = pitch > array->alignment && pitch % array->alignment == 0 &&
                  array->pitch_count < MOST_PITCHES;
    for (uint32_t index = 0; index < array->pitch_count; index++) {
        is_new &= array->pitches[index] != pitch;
    }
    if (is_new) {
        array->pitches[array->pitch_count++] = pitch;
    }
}

/* The rows that the source declared show as the steps of its threads, so those come first. */
static void list_pitches(padded_array *array) {
    for (uint32_t index = 0; index < array->count; index++) {
        int64_t factors[LW_TERMS];
        bool is_affine = lw_excess(array->tried[index]) > 1 &&
                         lw_fit_factors(&array->tried[index]->tally->fit, factors);
        for (uint32_t axis = 0; is_affine && axis < 3; axis++) {
            add_pitch(array, factors[LW_TERM_THREAD + axis]);
        }
    }
    for (int64_t pitch = ROW_BYTES; pitch <= (int64_t)ROW_BYTES * 32; pitch *= 2) {
        add_pitch(array, pitch);
    }
}

static padding best_padding(const padded_array *array) {
    padding best = {1, 0};
    double least = total_with(array, best);
    for (uint32_t index = 0; index < array->pitch_count; index++) {
        for (padding choice = {array->pitches[index], array->alignment};
             choice.added < ROW_BYTES && choice.added <= choice.pitch / 2;
             choice.added += array->alignment) {
            double total = total_with(array, choice);
            best = total < least ? choice : best;
            least = total < least ? total : least;
        }
    }
    return best;
}

static void write_fix(const padded_array *array, const lw_finding *finding, padding choice,
                      lw_buffer *text) {
    const lw_pattern *request = &finding->tally->example;
    uint32_t before = wavefronts_with(array, request, (padding){1, 0});
    uint32_t after = wavefronts_with(array, request, choice);
    uint64_t element = finding->access->element_bytes;
    if (after >= before && finding->access->mode >= LW_ASYNC) {
        lw_buffer_print(text, "a copy also pays for each piece of a line that it reads; have "
                              "neighbouring lanes copy whole, aligned lines of 128 bytes");
        return;
    }
    if (after >= before) {
        lw_buffer_print(
            text,
            "no padding helps; reorder the elements so that a warp's fall in different banks, as "
            "a plan for lw_permute_block does");
        return;
    }
    lw_buffer_print(text,
                    "pad each row of %s from %" PRIu64 " to %" PRIu64 " elements of %" PRIu64
                    " bytes (index i becomes i + i / %" PRIu64,
                    finding->array_name, choice.pitch / element,
                    (choice.pitch + choice.added) / element, element, choice.pitch / element);
    if (choice.added > element) {
        lw_buffer_print(text, " * %" PRIu64, choice.added / element);
    }
    lw_buffer_print(text, "): the worst request drops from %u wavefronts to %u", before, after);
}

static bool belongs(const lw_finding *finding, uint32_t array) {
    return finding->space == LW_SPACE_SHARED && finding->array == array &&
           finding->tally->example_rank > 0;
}

/* The conflicted accesses are listed first, in case there are more than are tried. */
static void list_accesses(const lw_prediction *prediction, uint32_t number, padded_array *array) {
    uint32_t count = LW_COUNT(prediction->accesses, lw_finding);
    for (uint32_t turn = 0; turn < 2 * count; turn++) {
        lw_finding *finding = &LW_ITEMS(prediction->accesses, lw_finding)[turn % count];
        if (belongs(finding, number) && (lw_excess(finding) > 1) == (turn < count)) {
            uint32_t needed = finding->access->bytes;
            array->alignment = needed > array->alignment ? needed : array->alignment;
            if (array->count < MOST_TRIED_ACCESSES) {
                array->tried[array->count++] = finding;
            }
        }
    }
}

static bool pad_array(lw_prediction *prediction, uint32_t number) {
    padded_array array = {.start =
                              LW_ITEMS(prediction->program.variables, lw_variable)[number].offset,
                          .alignment = 4};
    list_accesses(prediction, number, &array);
    list_pitches(&array);
    padding choice = best_padding(&array);
    bool has_memory = true;
    for (uint32_t index = 0; index < LW_COUNT(prediction->accesses, lw_finding); index++) {
        lw_finding *finding = &LW_ITEMS(prediction->accesses, lw_finding)[index];
        if (belongs(finding, number) && lw_excess(finding) > 1) {
            lw_buffer text = {0};
            write_fix(&array, finding, choice, &text);
            has_memory &= lw_keep_text(&text, &finding->fix);
        }
    }
    return has_memory;
}

bool lw_suggest_padding(lw_prediction *prediction) {
    for (uint32_t index = 0; index < LW_COUNT(prediction->accesses, lw_finding); index++) {
        const lw_finding *finding = &LW_ITEMS(prediction->accesses, lw_finding)[index];
        if (finding->array != LW_NONE && belongs(finding, finding->array) &&
            lw_excess(finding) > 1 && finding->fix == NULL &&
            !pad_array(prediction, finding->array)) {
            return false;
        }
    }
    return true;
}
