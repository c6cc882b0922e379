#include "formats/ncu_csv.h"

#include "formats/text.h"

#include <ctype.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define ABSENT SIZE_MAX

typedef struct table {
    lw_text text;
    const char *const *metrics;
    size_t count;
    size_t id, kernel, grid, block, metric, unit, value; /* columns */
    size_t columns[LW_NCU_MAX_METRICS];                  /* of the raw page */
    double scales[LW_NCU_MAX_METRICS];
    uint64_t launch_id;
    bool has_launch;
    lw_ncu_launch launch;
} table;

static lw_span field_at(const table *csv, size_t column) {
    return column < csv->text.field_count ? csv->text.fields[column]
                                          : (lw_span){(const unsigned char *)"", 0};
}

static size_t column_named(const table *csv, const char *title) {
    for (size_t column = 0; column < csv->text.field_count; column++) {
        if (lw_is_word(csv->text.fields[column], title)) {
            return column;
        }
    }
    return ABSENT;
}

/* The profiler's own messages, and the program's output, come before the titles. */
static lw_status read_titles(table *csv, lw_error *error) {
    do {
        LW_TRY(lw_text_next_row(&csv->text, error));
        csv->kernel = column_named(csv, "Kernel Name");
    } while (csv->kernel == ABSENT && !csv->text.ended);
    csv->id = column_named(csv, "ID");
    csv->grid = column_named(csv, "Grid Size");
    csv->block = column_named(csv, "Block Size");
    csv->metric = column_named(csv, "Metric Name");
    csv->unit = column_named(csv, "Metric Unit");
    csv->value = column_named(csv, "Metric Value");
    if (csv->kernel == ABSENT || csv->id == ABSENT || csv->grid == ABSENT || csv->block == ABSENT) {
        return LW_FAIL(
            error, LW_ERROR_INPUT,
            "%s: no row has the titles ID, Kernel Name, Block Size and Grid Size, as ncu "
            "--csv prints them when it has profiled a kernel",
            lw_path_tail(csv->text.input->path));
    }
    for (size_t index = 0; index < csv->count; index++) {
        csv->columns[index] = column_named(csv, csv->metrics[index]);
        csv->scales[index] = 1;
    }
    csv->text.is_table = true;
    return LW_OK;
}

static lw_status read_scale(const table *csv, lw_span unit, double *scale, lw_error *error) {
    static const struct {
        const char *unit;
        double scale;
    } UNITS[] = {{"", 1},        {"request", 1},   {"sector", 1},  {"byte", 1},
                 {"Kbyte", 1e3}, {"Mbyte", 1e6},   {"Gbyte", 1e9}, {"Tbyte", 1e12},
                 {"ns", 1},      {"nsecond", 1},   {"us", 1e3},    {"usecond", 1e3},
                 {"ms", 1e6},    {"msecond", 1e6}, {"s", 1e9},     {"second", 1e9}};
    for (size_t index = 0; index < sizeof UNITS / sizeof *UNITS; index++) {
        if (lw_is_word(unit, UNITS[index].unit)) {
            *scale = UNITS[index].scale;
            return LW_OK;
        }
    }
    return LW_FAIL_AT_LINE(error, &csv->text, "the unit '%.*s' is unknown", LW_SHOWN(unit));
}

/* ncu writes numbers in the user's locale, with two decimals if any. So a mark before three digits
   groups them, and one before fewer is the decimal point. */
static lw_status read_value(const table *csv, lw_span field, double scale, double *value,
                            lw_error *error) {
    double digits = 0;
    size_t run = 0;
    bool has_mark = false;
    bool is_valid = field.size > 0 && field.size < 40 && isdigit(field.data[0]);
    for (size_t at = 0; is_valid && at < field.size; at++) {
        unsigned char byte = field.data[at];
        if (isdigit(byte)) {
            digits = 10 * digits + (byte - '0');
            run++;
        } else {
            is_valid = (strchr(",.' ", byte) != NULL || byte >= 0x80) &&
                       (!has_mark || run == 3 || run == 0);
            has_mark = true;
            run = 0;
        }
    }
    if (field.size == 0 || lw_is_word(field, "n/a")) {
        return LW_OK;
    }
    if (!is_valid || run == 0 || (has_mark && run > 3)) {
        return LW_FAIL_AT_LINE(
            error, &csv->text,
            "'%.*s' is no number as ncu writes them; a spreadsheet may have changed it",
            LW_SHOWN(field));
    }
    *value = scale * digits / (has_mark && run < 3 ? pow(10, (double)run) : 1);
    return LW_OK;
}

static lw_status read_shape(const table *csv, size_t column, uint64_t *shape, lw_error *error) {
    char text[80];
    (void)snprintf(text, sizeof text, "%.*s", LW_SHOWN(field_at(csv, column)));
    char *at = text;
    for (uint32_t axis = 0; axis < 3; axis++) {
        at += strspn(at, "(, ");
        shape[axis] = strtoull(at, &at, 10);
        if (shape[axis] == 0) {
            return LW_FAIL_AT_LINE(error, &csv->text, "'%s' is no size such as (256, 1, 1)", text);
        }
    }
    return LW_OK;
}

static lw_status begin_launch(table *csv, uint64_t id, lw_error *error) {
    lw_span name = field_at(csv, csv->kernel);
    csv->launch_id = id;
    csv->has_launch = true;
    (void)snprintf(csv->launch.kernel, sizeof csv->launch.kernel, "%.*s", (int)name.size,
                   name.data);
    for (size_t index = 0; index < csv->count; index++) {
        csv->launch.values[index] = NAN;
    }
    LW_TRY(read_shape(csv, csv->grid, csv->launch.grid, error));
    return read_shape(csv, csv->block, csv->launch.block, error);
}

static lw_status read_metrics(table *csv, lw_error *error) {
    for (size_t index = 0; index < csv->count; index++) {
        size_t column = csv->columns[index];
        if (lw_is_word(field_at(csv, csv->metric), csv->metrics[index])) {
            column = csv->value;
            LW_TRY(read_scale(csv, field_at(csv, csv->unit), &csv->scales[index], error));
        }
        LW_TRY(read_value(csv, field_at(csv, column), csv->scales[index],
                          &csv->launch.values[index], error));
    }
    return LW_OK;
}

static lw_status read_rows(table *csv, lw_ncu_visitor *visit, void *context, lw_error *error) {
    LW_TRY(read_titles(csv, error));
    for (;;) {
        LW_TRY(lw_text_next_row(&csv->text, error));
        uint64_t id = 0;
        bool is_row = field_at(csv, csv->kernel).size > 0 &&
                      lw_numeral_integer(field_at(csv, csv->id), &id) == NULL;
        bool ends_launch =
            csv->text.ended || (is_row && (id != csv->launch_id || csv->metric == ABSENT));
        if ((csv->has_launch && ends_launch && visit(&csv->launch, context)) || csv->text.ended) {
            return LW_OK;
        }
        if (is_row) {
            LW_TRY(ends_launch || !csv->has_launch ? begin_launch(csv, id, error) : LW_OK);
            LW_TRY(read_metrics(csv, error));
        }
        for (size_t index = 0; field_at(csv, csv->id).size == 0 && index < csv->count; index++) {
            LW_TRY(read_scale(csv, field_at(csv, csv->columns[index]), &csv->scales[index], error));
        }
    }
}

lw_status lw_ncu_read(lw_input *input, const char *const *metrics, size_t count,
                      lw_ncu_visitor *visit, void *context, lw_error *error) {
    table csv = {.text = {.input = input}, .metrics = metrics, .count = count};
    return read_rows(&csv, visit, context, error);
}
