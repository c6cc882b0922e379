#include "formats/id_table.h"
#include "formats/numeral.h"
#include "support/heap_fixture.h"

#include <string.h>

#define ID_COUNT 50000U

static size_t longest_run(const lw_id_table *table) {
    size_t longest = 0;
    for (size_t at = 0, run = 0; at < table->bucket_count; at++) {
        run = table->buckets[at] != 0 ? run + 1 : 0;
        longest = run > longest ? run : longest;
    }
    return longest;
}

static void regular_ids_keep_their_order_and_do_not_cluster(void **state) {
    (void)state;
    for (unsigned shift = 0; shift <= 48; shift += 8) {
        lw_id_table table = {0};
        assert_int_equal(lw_id_table_find(&table, 0), LW_NO_INDEX);
        for (uint64_t step = 0; step < (uint64_t)2 * ID_COUNT; step++) {
            assert_int_equal(lw_id_table_add(&table, step % ID_COUNT << shift), step % ID_COUNT);
        }
        assert_int_equal(lw_id_table_find(&table, (uint64_t)123 << shift), 123);
        assert_int_equal(lw_id_table_find(&table, (uint64_t)ID_COUNT << shift), LW_NO_INDEX);
        /* Random buckets give runs of about 25 here, and of 200 less than once in 10^20. */
        assert_in_range(longest_run(&table), 1, 200);
        lw_id_table_free(&table);
    }
}

static void indexing_finds_the_first_repeat(void **state) {
    (void)state;
    lw_id_table table = {0};
    uint32_t repeated = 0;
    for (uint64_t id = 0; id < 100; id++) {
        assert_true(lw_id_table_append(&table, UINT64_MAX - id));
    }
    assert_true(lw_id_table_index(&table, &repeated));
    assert_int_equal(repeated, LW_NO_INDEX);
    assert_int_equal(lw_id_table_find(&table, UINT64_MAX - 99), 99);
    assert_true(lw_id_table_append(&table, UINT64_MAX - 7));
    assert_true(lw_id_table_append(&table, UINT64_MAX));
    assert_true(lw_id_table_index(&table, &repeated));
    assert_int_equal(repeated, 100);
    lw_id_table_free(&table);
}

static lw_span span_of(const char *text) {
    return (lw_span){(const unsigned char *)text, strlen(text)};
}

static void whole_numbers_are_read_exactly(void **state) {
    (void)state;
    const struct {
        const char *text;
        uint64_t number;
    } cases[] = {{"0", 0},
                 {"007", 7},
                 {"+7", 7},
                 {"7.0", 7},
                 {"7.", 7},
                 {"1e+05", 100000},
                 {"1.25E2", 125},
                 {"1.2500000e+02", 125},
                 {"18446744073709551615", UINT64_MAX},
                 {"9.007199254740993000e+15", 9007199254740993U}};
    for (size_t index = 0; index < sizeof cases / sizeof *cases; index++) {
        uint64_t number = 1;
        assert_null(lw_numeral_integer(span_of(cases[index].text), &number));
        assert_int_equal(number, cases[index].number);
    }
}

static void other_numbers_are_refused_with_the_reason(void **state) {
    (void)state;
    const char *const cases[][2] = {{"", "whole"},
                                    {"-1", "whole"},
                                    {"1.5", "whole"},
                                    {"1e", "whole"},
                                    {"10e-1", "whole"},
                                    {"0x10", "whole"},
                                    {"1,000", "whole"},
                                    {"1.25e1", "whole"},
                                    {"1e99999999999999999999", "whole"},
                                    {"1.000", "thousands"},
                                    {"1.23E+11", "rounded"},
                                    {"1E+11", "rounded"},
                                    {"18446744073709551616", "64 bits"}};
    for (size_t index = 0; index < sizeof cases / sizeof *cases; index++) {
        const char *fault = lw_numeral_integer(span_of(cases[index][0]), &(uint64_t){0});
        assert_true(fault != NULL && strstr(fault, cases[index][1]) != NULL);
    }
}

static void values_are_told_from_words(void **state) {
    (void)state;
    const char *const values[] = {"1", "-.5", "12.", "1,5", "+1.5E-3", "1D0", "NaN", "-inf"};
    const char *const words[] = {"", "-", ".", "e5", "1e", "1e+", "1.2.3", "1x"};
    for (size_t index = 0; index < sizeof values / sizeof *values; index++) {
        assert_true(lw_is_numeral(span_of(values[index])));
        assert_false(lw_is_numeral(span_of(words[index])));
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(regular_ids_keep_their_order_and_do_not_cluster),
        cmocka_unit_test(indexing_finds_the_first_repeat),
        cmocka_unit_test(whole_numbers_are_read_exactly),
        cmocka_unit_test(other_numbers_are_refused_with_the_reason),
        cmocka_unit_test(values_are_told_from_words),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
