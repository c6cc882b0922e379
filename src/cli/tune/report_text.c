#include "cli/terminal.h"
#include "cli/tune/report.h"

#include <string.h>

static const char *text_at(const json_t *object, const char *key) {
    return json_string_value(json_object_get(object, key));
}

static double number_at(const json_t *object, const char *key) {
    return json_number_value(json_object_get(object, key));
}

static bool flag_at(const json_t *object, const char *key) {
    return json_is_true(json_object_get(object, key));
}

#define EACH(member, object, key)                                                                  \
    for (size_t index = 0;                                                                         \
         ((member) = json_array_get(json_object_get(object, key), index)) != NULL; index++)

static int print_word(const char *separator, const json_t *word) {
    return json_is_integer(word)
               ? printf("%s%lld", separator, json_integer_value(word))
               : printf("%s%s", separator, json_is_string(word) ? json_string_value(word) : "?");
}

/* Returns the columns that it took. Spaces part the numbers in a row of a matrix. */
static int print_list(const json_t *list, const char *separator) {
    int width = 0;
    for (size_t index = 0; index < json_array_size(list); index++) {
        const json_t *member = json_array_get(list, index);
        width += printf("%s", index > 0 ? separator : "");
        width += json_is_array(member) ? 0 : print_word("", member);
        for (size_t place = 0; place < json_array_size(member); place++) {
            width += print_word(place > 0 ? " " : "", json_array_get(member, place));
        }
    }
    return width;
}

static void print_column(const json_t *list, const char *separator, int width) {
    int used = printf("[") + 1;
    used += print_list(list, separator);
    printf("]%*s", used < width ? width - used : 1, "");
}

static void print_loops(const json_t *report) {
    const json_t *loop = NULL;
    printf("\nLine  Loop\n");
    EACH(loop, report, "loops") {
        const json_t *dependence = json_object_get(loop, "dependence");
        int indent = 2 * (int)number_at(loop, "depth");
        printf("%4.0f  %*s%-*s %s", number_at(loop, "line"), indent, "", 14 - indent,
               text_at(loop, "name"), text_at(loop, "verdict"));
        if (strcmp(text_at(loop, "verdict"), "reduction") == 0) {
            printf(" into '%s'", text_at(dependence, "array"));
        } else if (json_is_object(dependence)) {
            printf(": it %s", strstr(text_at(dependence, "text"), " carries a") + 1);
        } else if (!flag_at(loop, "parallel")) {
            printf(": it is under a branch on data that the function writes");
        }
        putchar('\n');
    }
}

static void print_accesses(const json_t *report) {
    const json_t *access = NULL;
    int width = (int)strlen("Access");
    EACH(access, report, "accesses") {
        int own = (int)strlen(text_at(access, "text"));
        width = own > width ? own : width;
    }
    printf("\nLine  %-*s  Use     %-12s%-28s%-12sClass\n", width, "Access", "Loops", "Matrix",
           "Offset");
    EACH(access, report, "accesses") {
        printf("%4.0f  %-*s  %-8s", number_at(access, "line"), width, text_at(access, "text"),
               !flag_at(access, "written") ? "read"
               : flag_at(access, "read")   ? "update"
                                           : "write");
        print_column(json_object_get(access, "loops"), " ", 12);
        print_column(json_object_get(access, "matrix"), "; ", 28);
        print_column(json_object_get(access, "offset"), " ", 12);
        puts(text_at(access, "class"));
    }
}

static void print_space(const json_t *space) {
    const json_t *tile = NULL;
    printf("  %6.2fx  %s: %s", number_at(space, "gain"), text_at(space, "array"),
           text_at(space, "space"));
    EACH(tile, space, "tiles") {
        printf(", a tile of ");
        print_list(json_object_get(tile, "shape"), " x ");
        if (number_at(tile, "padding") > 0) {
            printf(" padded by %.0f", number_at(tile, "padding"));
        }
    }
    putchar('\n');
}

static void print_kernel(const json_t *kernel) {
    const json_t *space = NULL;
    printf("\nKernel %.0f, line %.0f: %s", number_at(kernel, "number"), number_at(kernel, "line"),
           time_figure(number_at(kernel, "predicted_ms")).text);
    if (json_array_size(json_object_get(kernel, "host_loops")) > 0) {
        printf(" for each ");
        print_list(json_object_get(kernel, "host_loops"), ", ");
    }
    if (json_array_size(json_object_get(kernel, "map")) == 0) {
        puts(", on one thread");
        return;
    }
    printf(", limited by %s; the best of %.0f\n", text_at(kernel, "limit"),
           number_at(kernel, "candidates"));
    printf("  %6.2fx  map ", number_at(kernel, "mapping_gain"));
    print_list(json_object_get(kernel, "map"), ",");
    printf(" on blocks of ");
    print_list(json_object_get(kernel, "block"), " x ");
    printf(", %.0f x %.0f points a thread, %.0f%% occupancy\n", number_at(kernel, "points"),
           number_at(kernel, "rows"), 100 * number_at(kernel, "occupancy"));
    if (number_at(kernel, "lanes") > 1) {
        printf("           %.0f lanes share a point's loop%s\n", number_at(kernel, "lanes"),
               flag_at(kernel, "reorders") ? ", which changes rounding; --keep-order forbids that"
                                           : "");
    }
    if (number_at(kernel, "turns") > 1) {
        printf("           %.0f turns of a loop share their loads\n", number_at(kernel, "turns"));
    }
    EACH(space, kernel, "spaces") {
        print_space(space);
    }
    if (number_at(kernel, "vector") > 1) {
        printf("  %6.2fx  vectors of up to %.0f elements\n", number_at(kernel, "vector_gain"),
               number_at(kernel, "vector"));
    }
}

static void print_layouts(const json_t *report) {
    const json_t *array = NULL;
    printf("\nLayouts");
    if (number_at(report, "conversion_ms") > 0) {
        printf(": converting takes %s, for %.0f run%s",
               time_figure(number_at(report, "conversion_ms")).text, number_at(report, "runs"),
               plural((uint64_t)number_at(report, "runs")));
    }
    putchar('\n');
    EACH(array, report, "arrays") {
        printf("  %6.2fx  %s[", number_at(array, "layout_gain"), text_at(array, "name"));
        print_list(json_object_get(array, "shape"), "][");
        printf("]: %s%s\n", text_at(array, "layout"),
               flag_at(array, "shape_known")
                   ? ""
                   : "; data decides its extent, so overlap past that goes unseen");
    }
}

void print_tuning(const json_t *report) {
    const char *name = NULL;
    const json_t *member = NULL;
    printf("Function %s", text_at(report, "function"));
    json_object_foreach(json_object_get(report, "sizes"), name, member) {
        printf(", %s = %lld", name, json_integer_value(member));
    }
    printf("\nCard     ");
    print_escaped(stdout, text_at(report, "card"));
    putchar('\n');
    print_loops(report);
    print_accesses(report);
    EACH(member, report, "kernels") {
        print_kernel(member);
    }
    print_layouts(report);
    printf("\nPredicted %s a run: %.2fx as fast as naive, %.2fx as conventional\n",
           time_figure(number_at(report, "predicted_ms")).text,
           number_at(report, "gain_over_naive"), number_at(report, "gain_over_conventional"));
    if (text_at(report, "output") != NULL) {
        printf("Wrote ");
        print_escaped(stdout, text_at(report, "output"));
        putchar('\n');
    }
}
