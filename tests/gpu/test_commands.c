/* `trackmesh verify` and `trackmesh bench upload`, as a user runs them, on several drivers. */
#include <jansson.h>
#include <stdio.h>
#include <string.h>
#include <sys/wait.h>

#include "gpu/fixture.h"
#include "platform/clock.h"

/* llvmpipe draws as it is called. zink on lavapipe queues its draws, as a GPU's driver does. */
#define LLVMPIPE "GALLIUM_DRIVER=llvmpipe LIBGL_ALWAYS_SOFTWARE=1"
#define ZINK "GALLIUM_DRIVER=zink LIBGL_ALWAYS_SOFTWARE=1"
#define REDUCED(version)                                                                           \
    LLVMPIPE " MESA_GL_VERSION_OVERRIDE=" version " MESA_EXTENSION_OVERRIDE='"                     \
             "-GL_ARB_buffer_storage -GL_ARB_compute_shader -GL_AMD_pinned_memory -GL_KHR_debug'"

static char output[1 << 16];

/* Returns the exit status, and leaves standard output in `output`. */
static int run(const char *environment, const char *arguments) {
    char command[1024];
    snprintf(command, sizeof command, "%s '%s' %s", environment, PROGRAM, arguments);
    FILE *pipe = popen(command, "r");
    require(pipe);
    output[fread(output, 1, sizeof output - 1, pipe)] = '\0';
    int status = pclose(pipe);
    assert_true(WIFEXITED(status));
    return WEXITSTATUS(status);
}

static json_t *run_for_json(const char *environment, const char *arguments) {
    if (run(environment, arguments) != 0)
        fail_msg("%s failed: %s", arguments, output);
    json_t *root = json_loads(output, 0, NULL);
    require(root);
    return root;
}

static const char *text_of(const json_t *object, const char *key) {
    const char *text = json_string_value(json_object_get(object, key));
    require(text);
    return text;
}

static double number_of(const json_t *object, const char *key) {
    require(json_is_number(json_object_get(object, key)));
    return json_number_value(json_object_get(object, key));
}

/* Every result must be a pass, or unsupported with a reason. Returns the number of passes. */
static size_t count_passes(const json_t *root) {
    size_t passes = 0, i;
    json_t *result;
    json_array_foreach(json_object_get(root, "results"), i, result) {
        bool passed = strcmp(text_of(result, "status"), "pass") == 0;
        if (!passed) {
            assert_string_equal(text_of(result, "status"), "unsupported");
            assert_contains(text_of(result, "reason"), "needs ");
        }
        assert_int_equal(number_of(result, "frames") > 0, passed);
        assert_true(number_of(result, "mismatches") == 0);
        passes += passed;
    }
    return passes;
}

/* `staging` fails on the zink of Mesa 25.0, unless that is kept from reordering commands. */
static const char *sound_zink(void) {
    json_t *root = run_for_json(ZINK, "verify --strategy sub-data --workload drag --json");
    bool is_faulty = strstr(text_of(root, "gl_version"), "Mesa 25.0.") != NULL;
    json_decref(root);
    return is_faulty ? ZINK " ZINK_DEBUG=noreorder" : ZINK;
}

static void every_pair_passes_on_a_driver_that_catches_the_control(void **state) {
    (void)state;
    json_t *root = run_for_json(sound_zink(), "verify --json");
    assert_contains(text_of(root, "gl_renderer"), "zink");
    assert_contains(text_of(root, "gl_version"), "Mesa");
    assert_true(strlen(text_of(root, "gl_vendor")) > 0);
    assert_string_equal(text_of(root, "control"), "caught");
    assert_int_equal(json_array_size(json_object_get(root, "results")), 12 * 5);
    assert_in_range(count_passes(root), 11 * 5, 12 * 5); /* zink may lack pinned memory */
    json_decref(root);
}

static void a_failure_says_where_it_is_and_how_to_repeat_it(void **state) {
    (void)state;
    const char *verify =
        "verify --strategy control --workload drag --seed 5 --report fault.html 2>&1";
    assert_int_equal(run(ZINK " DRI_PRIME=\"<it's>\"", verify), 1);
    assert_contains(output, "control failed on 'drag' with seed 5: ribbon, frame 0, vertex ");
    assert_contains(output, "trackmesh verify --strategy control --workload drag --seed 5\n");

    FILE *page = fopen("fault.html", "r");
    require(page);
    output[fread(output, 1, sizeof output - 1, page)] = '\0';
    fclose(page);
    remove("fault.html");
    assert_contains(output, "<th>GL_RENDERER</th><td class='text'>zink");
    assert_contains(output, "ribbon, frame 0, vertex ");
    assert_contains(output, "<pre>DRI_PRIME='&#60;it&#39;\\&#39;&#39;s&#62;' GALLIUM_DRIVER='zink' "
                            "LIBGL_ALWAYS_SOFTWARE='1' "
                            "trackmesh verify --strategy control --workload drag --seed 5</pre>");
}

static void a_soak_lasts_its_time_and_starts_from_a_new_seed(void **state) {
    (void)state;
    double start = clock_seconds();
    json_t *root =
        run_for_json(LLVMPIPE, "verify --strategy orphan --workload grow --soak 1.5 --json");
    assert_true(clock_seconds() - start >= 1.5);
    assert_true(number_of(root, "seed") > 1);
    json_t *result = json_array_get(json_object_get(root, "results"), 0);
    assert_true(number_of(result, "frames") == number_of(root, "seeds") * 4 * (12 + 24));
    assert_true(number_of(result, "failed_seeds") == 0);
    json_decref(root);
}

static void a_driver_that_hides_the_control_is_said_to(void **state) {
    (void)state;
    assert_int_equal(run(LLVMPIPE, "verify --strategy pinned --workload grow"), 0);
    assert_contains(output, "a software renderer");
    assert_contains(output, "pass\n");
    assert_contains(output, "missed");
}

static void older_drivers_pass_eight_strategies_and_lack_four(void **state) {
    (void)state;
    const char *const drivers[] = {REDUCED("4.1"), REDUCED("3.3")};
    for (size_t i = 0; i < 2; i++) {
        json_t *root = run_for_json(drivers[i], "verify --workload resize --json");
        assert_int_equal(json_array_size(json_object_get(root, "results")), 12);
        assert_int_equal(count_passes(root), 8);
        json_decref(root);
    }
}

static void the_benchmark_falls_back_on_sub_data_but_replaces_no_chosen_strategy(void **state) {
    (void)state;
    assert_int_equal(run(REDUCED("3.3"), "bench upload --strategy persistent 2>&1"), 3);
    assert_contains(output, "persistent needs OpenGL 4.4 or GL_ARB_buffer_storage");

    assert_int_equal(run(REDUCED("3.3"), "bench upload --size 2048 --seconds 0.01"), 0);
    assert_contains(output, "compute is unsupported");
    assert_contains(output, "is a software renderer");
    assert_contains(output, "fastest for the workload all");
}

static void the_benchmark_counts_the_bytes_of_each_layout(void **state) {
    (void)state;
    json_t *root = run_for_json(
        LLVMPIPE, "bench upload --strategy persistent --size 8192 --seconds 0.01 --json");
    json_t *results = json_object_get(root, "results");
    const char *const methods[] = {"persistent", "packed", "memcpy"};
    const double vertex_bytes[] = {32, 20, 32};
    assert_int_equal(json_array_size(results), 3 + 3); /* and the plain transfers */
    for (size_t i = 0; i < 3; i++) {
        json_t *result = json_array_get(results, i);
        assert_string_equal(text_of(result, "method"), methods[i]);
        assert_string_equal(text_of(result, "workload"), "all");
        assert_string_equal(text_of(result, "unit"), "ms/frame");
        assert_near(number_of(result, "bytes") / 8192, vertex_bytes[i], 0.5);
        assert_true(number_of(result, "upload_ms") <= number_of(result, "mean"));
    }
    json_decref(root);
}

static void the_sweep_names_its_driver_and_the_fastest_at_each_size(void **state) {
    (void)state;
    json_t *root = run_for_json(LLVMPIPE, "bench upload --sweep --size 512 --seconds 0.01 --json");
    assert_contains(text_of(json_object_get(root, "machine"), "gl_version"), "Mesa");
    json_t *fastest = json_array_get(json_object_get(root, "fastest"), 0);
    assert_int_equal(number_of(fastest, "bytes"), 512 * 32);
    assert_in_range(json_array_size(json_object_get(fastest, "strategies")), 1, GPU_STRATEGY_COUNT);
    json_t *first = json_array_get(json_object_get(root, "results"), 0);
    assert_near(number_of(first, "gb_per_s") * 1e6 * number_of(first, "p50"), 512 * 32, 1);
    assert_true(number_of(first, "held_us") > 0);
    json_decref(root);
}

static void one_page_has_both_the_verdicts_and_the_sweep(void **state) {
    (void)state;
    assert_int_equal(
        run(LLVMPIPE,
            "verify --strategy orphan --workload drag --sweep --seconds 0.001 --report both.html "
            ">/dev/null && cat both.html && rm both.html"),
        0);
    assert_contains(output, "No fault was found");
    assert_contains(output, "GB/s against the bytes in a frame");
    assert_contains(output, "4 kB");
    assert_contains(output, "64 MB");
}

static void bad_usage_exits_with_2_and_no_driver_with_3(void **state) {
    (void)state;
    const char *const wrong[] = {"verify --strategy fast 2>&1",
                                 "verify --workload none 2>&1",
                                 "verify --seed x 2>&1",
                                 "verify --soak -1 2>&1",
                                 "verify --report - 2>&1",
                                 "verify --device 63 2>&1",
                                 "bench upload --workload none 2>&1",
                                 "bench upload --device x 2>&1"};
    for (size_t i = 0; i < sizeof wrong / sizeof *wrong; i++)
        assert_int_equal(run("", wrong[i]), 2);
    assert_int_equal(
        run("__EGL_VENDOR_LIBRARY_FILENAMES= DISPLAY= WAYLAND_DISPLAY=", "verify 2>&1"), 3);
    assert_contains(output, "EGL found no driver");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_pair_passes_on_a_driver_that_catches_the_control),
        cmocka_unit_test(a_failure_says_where_it_is_and_how_to_repeat_it),
        cmocka_unit_test(a_soak_lasts_its_time_and_starts_from_a_new_seed),
        cmocka_unit_test(a_driver_that_hides_the_control_is_said_to),
        cmocka_unit_test(older_drivers_pass_eight_strategies_and_lack_four),
        cmocka_unit_test(the_benchmark_falls_back_on_sub_data_but_replaces_no_chosen_strategy),
        cmocka_unit_test(the_benchmark_counts_the_bytes_of_each_layout),
        cmocka_unit_test(the_sweep_names_its_driver_and_the_fastest_at_each_size),
        cmocka_unit_test(one_page_has_both_the_verdicts_and_the_sweep),
        cmocka_unit_test(bad_usage_exits_with_2_and_no_driver_with_3),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
