/* Results as a table, a page and JSON, and comparing them. */
#include <string.h>
#include <unistd.h>

#include "bench/report/compare.h"
#include "bench/report/page.h"
#include "bench/report/stored.h"
#include "bench/report/table.h"
#include "support/test.h"

#define AWKWARD_NAME "<script>\"a\" & \xe9.csv"

static bench_result regen_result(const char *method, size_t size, uint32_t threads, double p50) {
    return (bench_result){.benchmark = "regen",
                          .method = method,
                          .scene = AWKWARD_NAME,
                          .size = size,
                          .threads = threads,
                          .unit = "ns/vertex",
                          .peer = strcmp(method, "memset") == 0,
                          .timing = {.p50 = p50, .p99 = 2 * p50, .spread = 0.05, .samples = 9}};
}

static int set_up(void **state) {
    static bench_results results;
    results = (bench_results){.machine = {.cpu = "Test CPU", .cores = 2, .isa = "avx2"}};
    for (size_t size = 1000; size <= 10000; size *= 10) {
        bench_result rows[] = {regen_result("trackmesh", size, 1, 2.5),
                               regen_result("trackmesh", size, 2, 1.25),
                               regen_result("memset", size, 1, 0.5)};
        rows[1].figures[0] = (bench_figure){"gb_per_s", 25.6};
        bench_add_repeat(&rows[2].repeats, (bench_repeat){.time = 0.75, .reference_us = 120});
        for (int i = 0; i < 3; i++)
            bench_add_result(&results, &rows[i]);
    }
    bench_add_ratio(&results, "regen", 7, BENCH_AT_LEAST, 6, "gain");
    bench_add_ratio(&results, "regen", 2.5, BENCH_AT_MOST, 1.7, "cost");
    bench_add_ratio(&results, "regen", NAN, BENCH_AT_MOST, 1, "absent");
    bench_add_note(&results, "pick", "Skipped: a < b");
    *state = &results;
    return 0;
}

static int tear_down(void **state) {
    bench_results_free(*state);
    return 0;
}

static char *written_by(void (*write)(FILE *, const bench_results *),
                        const bench_results *results) {
    static char *text; /* gcc 12 would take its value for a pointer to the stack */
    size_t size;
    FILE *stream = open_memstream(&text, &size);
    require(stream);
    write(stream, results);
    fclose(stream);
    return text;
}

static void the_table_lines_up_and_says_which_targets_are_met(void **state) {
    char *text = written_by(bench_print, *state);
    assert_non_null(
        strstr(text, "  method      size  threads    p50   p99  spread  samples  gb_per_s\n"
                     "  trackmesh   1000        1   2.50     5      5%        9\n"
                     "  trackmesh   1000        2   1.25  2.50      5%        9      25.6\n"));
    assert_non_null(strstr(text, "gain        7  at least 6: met\n"));
    assert_non_null(strstr(text, "cost     2.50  at most 1.7: MISSED\n"));
    assert_non_null(strstr(text, "pick: Skipped: a < b\n"));
    assert_null(strstr(text, "absent"));
    free(text);
}

static void the_page_has_its_plots_and_keeps_text_as_text(void **state) {
    char *text = written_by(bench_write_page, *state);
    assert_non_null(strstr(text, "Time against size"));
    assert_non_null(strstr(text, "Latency at 10000 vertices"));
    assert_non_null(strstr(text, "<title>1000 vertices: 2 at 2</title>"));
    assert_non_null(strstr(text, "<title>trackmesh, 1 thread: 5 at 1000</title>"));
    assert_non_null(strstr(text, "&#60;script&#62;&#34;a&#34; &#38; "));
    assert_non_null(strstr(text, "Skipped: a &#60; b"));
    assert_null(strstr(text, "<script"));
    assert_null(strstr(text, "nan"));
    free(text);
}

static void json_reads_back_even_if_a_name_is_not_utf8(void **state) {
    char file[] = "bench-XXXXXX";
    FILE *stream = fdopen(mkstemp(file), "w");
    require(stream);
    assert_true(bench_write_json(stream, *state, NULL));
    fclose(stream);
    bench_stored stored;
    require(bench_read_json(file, &stored, NULL));
    unlink(file);
    assert_null(
        bench_machine_difference(&stored.results.machine, &((bench_results *)*state)->machine));
    require(stored.results.result_count == 6);
    const bench_result *last = &stored.results.results[5];
    assert_string_equal(last->scene, "<script>\"a\" & ?.csv");
    assert_true(last->peer && last->size == 10000 && last->timing.samples == 9);
    assert_near(last->timing.p99, 1, 0);
    assert_int_equal(last->repeats.count, 1);
    assert_near(last->repeats.items[0].time, 0.75, 0);
    assert_near(last->repeats.items[0].reference_us, 120, 0);
    bench_stored_free(&stored);
}

static void only_results_of_one_size_are_compared(void **state) {
    bench_result rows[] = {regen_result("trackmesh", 1000, 1, 2.5),
                           regen_result("trackmesh", 2000, 1, 50)};
    FILE *stream = tmpfile();
    require(stream);
    bench_comparison counts =
        bench_compare(stream, *state, &(bench_results){.results = rows, .result_count = 2});
    fclose(stream);
    assert_true(counts.shared == 1 && counts.only_new == 1 && counts.only_old == 5);
    assert_int_equal(counts.verdicts[BENCH_SLOWER], 0);
}

static void samples_in_order_are_drawn_to_scale(void **state) {
    (void)state;
    bench_result row = regen_result("stalling", 1000, 1, 1);
    memcpy(row.trace, (float[]){1, 1, 4, 2}, 4 * sizeof(float));
    row.trace_count = 4;
    bench_results results = {.results = &row, .result_count = 1};
    char *text = written_by(bench_print, &results), *page = written_by(bench_write_page, &results);
    assert_non_null(strstr(text, " ▂▂█▄  up to 4\n"));
    assert_non_null(strstr(page, "Times in order at 1000 vertices"));
    const char *first = strstr(page, "v-6.5M"), *third = strstr(page, "v-26.0M");
    assert_true(first && third && first < third && third < strstr(page, "v-13.0'"));
    free(text);
    free(page);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_table_lines_up_and_says_which_targets_are_met),
        cmocka_unit_test(the_page_has_its_plots_and_keeps_text_as_text),
        cmocka_unit_test(json_reads_back_even_if_a_name_is_not_utf8),
        cmocka_unit_test(only_results_of_one_size_are_compared),
        cmocka_unit_test(samples_in_order_are_drawn_to_scale),
    };
    return cmocka_run_group_tests(tests, set_up, tear_down);
}
