/* Results as text, a page and JSON. */
#include <jansson.h>

#include "base/array.h"
#include "bench/report/compare.h"
#include "bench/report/report.h"
#include "bench/report/stored.h"
#include "bench/within.h"
#include "platform/file.h"

#define AWKWARD_NAME "<script>\"a\" & \xe9.csv"
#define ROW(name, vertices, p50_value, ...)                                                        \
    {                                                                                              \
        .method = (name), .size = (vertices), .threads = 1,                                        \
        .timing = {.p50 = (p50_value), .spread = 0.05, .samples = 9}, __VA_ARGS__                  \
    }
#define REGEN                                                                                      \
    .benchmark = "regen", .scene = AWKWARD_NAME, .title = AWKWARD_NAME, .unit = "ns/vertex"
#define SWEEP(bytes, rate)                                                                         \
    .benchmark = "upload", .workload = BENCH_SWEEP, .unit = "ms/frame",                            \
    .figures = {{"bytes", (bytes)}, {"gb_per_s", (rate)}, {"held_us", 7}}

static bench_result rows[] = {
    ROW("trackmesh", 1000, 2.5, REGEN, .trace = {1, 1, 4, 2}, .trace_count = 4),
    ROW("trackmesh", 10000, 3, REGEN, .figures = {{"vertices", 10002}}),
    ROW("memset", 10000, 0.5, REGEN, .peer = true, .repeats = {.items = {{0.75, 120}}, .count = 1}),
    ROW("orphan", 128, 1, SWEEP(4096, 1.5), .is_fastest = true),
    ROW("staging", 128, 1, SWEEP(4096, 1.4), .is_fastest = true),
    ROW("orphan", 32768, 1, SWEEP(1048576, 6)),
    ROW("staging", 32768, 1, SWEEP(1048576, 12), .is_fastest = true)};

static bench_ratio ratios[] = {{"regen", AWKWARD_NAME, "gain", {7, 0.1}, {.at_least = 6}},
                               {"regen", AWKWARD_NAME, "cost", {2.5, 0.1}, {.at_most = 1.7}},
                               {"regen", AWKWARD_NAME, "near", {5.7, 0.1}, {.at_least = 6}}};

static bench_headline headlines[] = {
    {"Regenerate", AWKWARD_NAME, "a fast one", 30e-6, 10e-6, {1 / 3.0, 0.05}},
    {"Regenerate", AWKWARD_NAME, "a slow one", 30e-6, 120e-6, {4, 0.05}},
    {"Pick", "points", "an equal", 50e-9, 52e-9, {1.04, 0.05}},
    {"Pick", "more points", "a noisy one", 2e-3, 3e-3, {1.5, 0.7}}};

static bench_run sample(bool brief) {
    static bench_note note = {"pick", "Skipped: a < b"};
    return (bench_run){
        .options.brief = brief,
        .results = {
            {.cpu = "Test CPU", .isa = "avx2", .gl_renderer = "A GPU", .gl_version = "4.6 v7"},
            rows,
            ratios,
            headlines,
            &note,
            COUNT_OF(rows),
            COUNT_OF(ratios),
            COUNT_OF(headlines),
            .note_count = 1}};
}

static const char *written_by(void (*write)(FILE *, const bench_run *), bench_run run) {
    static char text[1 << 16];
    FILE *stream = tm_open_temporary();
    require(stream);
    write(stream, &run);
    require(fseek(stream, 0, SEEK_SET) == 0);
    text[fread(text, 1, sizeof text - 1, stream)] = '\0';
    fclose(stream);
    return text;
}

static void the_summary_gives_only_the_verdicts_that_the_noise_allows(void **state) {
    (void)state;
    const char *text = written_by(bench_print, sample(true));
    assert_contains(text, "A GPU, version 4.6 v7");
    assert_contains(text, " 30 µs   a fast one                   10 µs  3.0× slower ±5%\n");
    assert_contains(text, "         a slow one                  120 µs  4.0× faster ±5%\n");
    assert_contains(text, "tied, 1.04× ±5%");
    assert_contains(text, "3 ms  (too noisy to tell)");
    assert_null(strstr(text, "MISSED"));
}

static void details_have_targets_frames_in_order_and_the_sweeps_grid(void **state) {
    (void)state;
    const char *text = written_by(bench_print, sample(false));
    assert_contains(text,
                    "  trackmesh               10000       1       3 ns/vertex     5%    10002\n");
    assert_contains(text, "gain = 7 ±11%; at least 6: met\n");
    assert_contains(text, "cost = 2.50 ±11%; at most 1.7: MISSED\n");
    assert_contains(text, "near = 5.70 ±11%; at least 6: too close to call\n");
    assert_contains(text, " ▂▂█▄  trackmesh, up to 4\n");
    assert_contains(text, "    4 kB     1 MB\norphan                      *1.50        6\n"
                          "staging                     *1.40      *12\n");
}

static void the_page_opens_with_the_summary_and_keeps_text_as_text(void **state) {
    (void)state;
    const char *text = written_by(bench_write_page, sample(false));
    const char *bar = strstr(text, "class='bar slower'"), *heading = strstr(text, "<h2");
    assert_true(bar && heading && bar < heading);
    assert_contains(text, "ns/vertex against vertices");
    assert_contains(text, "GB/s against the bytes in a frame");
    assert_contains(text, "&#60;script&#62;&#34;a&#34; &#38; ");
    assert_contains(text, "Skipped: a &#60; b");
    assert_null(strstr(text, "<script"));
    assert_null(strstr(text, "nan"));
}

static void json_lists_the_tied_strategies_and_each_verdict(void **state) {
    (void)state;
    bench_run run = sample(false);
    json_t *root = bench_pack(&run.results);
    char *fastest = json_dumps(json_object_get(root, "fastest"), JSON_COMPACT);
    assert_string_equal(fastest, "[{\"bytes\":4096,\"strategies\":[\"orphan\",\"staging\"]},"
                                 "{\"bytes\":1048576,\"strategies\":[\"staging\"]}]");
    json_t *close = json_array_get(json_object_get(root, "ratios"), 2);
    assert_string_equal(json_string_value(json_object_get(close, "verdict")), "unclear");
    assert_true(json_is_false(json_object_get(close, "met")));
    free(fastest);
    json_decref(root);
}

static bool put_json(FILE *stream, void *results, trk_error *error) {
    return bench_write_json(stream, results, error);
}

static void json_reads_back_even_if_a_name_is_not_utf8(void **state) {
    (void)state;
    bench_run run = sample(false);
    bench_stored stored;
    require(tm_replace_file("bench-output.json", put_json, &run.results, NULL));
    require(bench_read_json("bench-output.json", &stored, NULL));
    tm_remove_file("bench-output.json");
    assert_null(bench_machine_difference(&stored.results.machine, &run.results.machine));
    run.results.machine.gl_version[5] = '8';
    assert_string_equal(bench_machine_difference(&stored.results.machine, &run.results.machine),
                        "gl_version");
    require(stored.results.result_count == COUNT_OF(rows));
    const bench_result *peer = &stored.results.results[2];
    assert_string_equal(peer->scene, "<script>\"a\" & ?.csv");
    assert_true(peer->peer && peer->size == 10000 && peer->timing.samples == 9);
    assert_int_equal(peer->repeats.count, 1);
    assert_near(peer->repeats.items[0].time, 0.75, 0);
    assert_near(peer->repeats.items[0].reference_us, 120, 0);
    bench_stored_free(&stored);
}

static void only_results_of_one_size_are_compared(void **state) {
    (void)state;
    bench_result now[] = {ROW("trackmesh", 1000, 2.5, REGEN), ROW("trackmesh", 2000, 50, REGEN)};
    bench_run old = sample(false);
    FILE *stream = tm_open_temporary();
    require(stream);
    bench_comparison counts =
        bench_compare(stream, &old.results, &(bench_results){.results = now, .result_count = 2});
    fclose(stream);
    assert_true(counts.shared == 1 && counts.only_new == 1 &&
                counts.only_old == COUNT_OF(rows) - 1);
    assert_int_equal(counts.verdicts[BENCH_SLOWER], 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_summary_gives_only_the_verdicts_that_the_noise_allows),
        cmocka_unit_test(details_have_targets_frames_in_order_and_the_sweeps_grid),
        cmocka_unit_test(the_page_opens_with_the_summary_and_keeps_text_as_text),
        cmocka_unit_test(json_lists_the_tied_strategies_and_each_verdict),
        cmocka_unit_test(json_reads_back_even_if_a_name_is_not_utf8),
        cmocka_unit_test(only_results_of_one_size_are_compared),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
