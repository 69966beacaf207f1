/* What the upload benchmark does in its timed frames, and what it makes of them. Stand-ins play the
 * part of a GPU's driver. */
#include <string.h>
#include <time.h>

#include "base/array.h"
#include "bench/upload/notes.h"
#include "bench/upload/runner.h"
#include "gpu/fixture.h"

enum { FRAMES = 8, STALL_MS = 8, DRAW_NS = 3000, UPLOAD_NS = 1000 };

static struct {
    PFNGLGETERRORPROC error;
    PFNGLMULTIDRAWELEMENTSBASEVERTEXPROC draw;
    PFNGLBUFFERDATAPROC data;
    PFNGLQUERYCOUNTERPROC stamp;
    PFNGLGETQUERYOBJECTUI64VPROC read_stamp;
    PFNGLGETQUERYIVPROC describe_query;
} real;

static struct {
    _Atomic int error_checks;
    int draws, checks_by_first_draw, checks_by_last_draw, draws_with_debug_output;
    bool stalls; /* in every fourth glBufferData */
    int allocations;
    GLint counter_bits;
    int64_t clock_rate; /* 1 is a true clock */
    int64_t now;
    GLuint64 stamps[1 << 12]; /* by query */
} driver;

static GLenum GLAD_API_PTR count_check(void) {
    driver.error_checks++;
    return real.error();
}

static void GLAD_API_PTR watch_draw(GLenum mode, const GLsizei *counts, GLenum type,
                                    const void *const *offsets, GLsizei draws, const GLint *bases) {
    if (driver.draws++ == 0)
        driver.checks_by_first_draw = driver.error_checks;
    driver.checks_by_last_draw = driver.error_checks;
    driver.draws_with_debug_output += glIsEnabled(GL_DEBUG_OUTPUT_SYNCHRONOUS);
    driver.now += DRAW_NS * driver.clock_rate;
    real.draw(mode, counts, type, offsets, draws, bases);
}

static void GLAD_API_PTR stall_data(GLenum target, GLsizeiptr size, const void *data,
                                    GLenum usage) {
    if (target == GL_ARRAY_BUFFER && driver.stalls && ++driver.allocations % 4 == 0)
        nanosleep(&(struct timespec){.tv_nsec = STALL_MS * 1000000L}, NULL);
    driver.now += target == GL_ARRAY_BUFFER ? UPLOAD_NS * driver.clock_rate : 0;
    real.data(target, size, data, usage);
}

static void GLAD_API_PTR take_stamp(GLuint query, GLenum target) {
    (void)target;
    driver.stamps[query % COUNT_OF(driver.stamps)] = (GLuint64)driver.now;
}

static void GLAD_API_PTR read_stamp(GLuint query, GLenum name, GLuint64 *value) {
    (void)name;
    *value = driver.stamps[query % COUNT_OF(driver.stamps)];
}

static void GLAD_API_PTR describe_query(GLenum target, GLenum name, GLint *value) {
    (void)target, (void)name;
    *value = driver.counter_bits;
}

static int stand_in(void **state) {
    open_context(state);
    STAND_IN(real.error, glGetError, count_check);
    STAND_IN(real.draw, glMultiDrawElementsBaseVertex, watch_draw);
    STAND_IN(real.data, glBufferData, stall_data);
    STAND_IN(real.stamp, glQueryCounter, take_stamp);
    STAND_IN(real.read_stamp, glGetQueryObjectui64v, read_stamp);
    STAND_IN(real.describe_query, glGetQueryiv, describe_query);
    return 0;
}

static bench_result time_one_burst(upload_method method, const char *workload) {
    bench_scene scene;
    upload_runner runner;
    bench_result result = {0};
    bool wrong;
    succeed(bench_scene_create(&scene, &(bench_options){0}, 8192, &last_error));
    succeed(upload_runner_start(&runner, method, &context.driver, &scene,
                                gpu_workload_find(workload, NULL), &last_error));
    driver.draws = driver.allocations = driver.draws_with_debug_output = 0;
    succeed(upload_runner_burst(&runner, FRAMES, &last_error));
    assert_int_equal(driver.checks_by_last_draw, driver.checks_by_first_draw);
    assert_int_equal(driver.draws_with_debug_output, 0);
    upload_runner_report(&runner, &result);
    succeed(upload_runner_check(&runner, &wrong, &last_error));
    upload_runner_free(&runner);
    bench_scene_free(&scene);
    return result;
}

static bench_result time_orphaning(void) {
    return time_one_burst((upload_method){.name = "orphan", .strategy = strategy_named("orphan")},
                          "all");
}

/* time_one_burst has the assertions. Growing replaces the storage among the timed frames. */
static void no_timed_frame_checks_for_errors_or_has_debug_output(void **state) {
    (void)state;
    for (size_t i = 0; i < GPU_STRATEGY_COUNT; i++) {
        time_one_burst((upload_method){.name = "any", .strategy = gpu_strategy_at(i)}, "grow");
        assert_true(driver.draws >= FRAMES && driver.error_checks > driver.checks_by_first_draw);
    }
}

static void a_stall_counts_in_the_mean_and_the_upload_and_shows_in_order(void **state) {
    (void)state;
    driver.stalls = true;
    bench_result result = time_orphaning();
    driver.stalls = false;
    double mean = bench_figure_value(&result, "mean"),
           upload = bench_figure_value(&result, "upload_ms");
    assert_true(upload >= STALL_MS / 4.0);
    assert_near(upload + bench_figure_value(&result, "draw_ms"), mean, 1e-9);
    assert_int_equal(result.trace_count, FRAMES);
    assert_true(result.trace[3] >= STALL_MS && result.trace[7] >= STALL_MS);
}

static bench_result time_on_a_gpu(GLint counter_bits, int64_t clock_rate) {
    context.driver.software = false;
    driver.counter_bits = counter_bits;
    driver.clock_rate = clock_rate;
    driver.now = (int64_t)1 << 50;
    bench_result result = time_orphaning();
    context.driver.software = true;
    return result;
}

static bool has_gpu_times(bench_result result) {
    return !isnan(bench_figure_value(&result, "gpu_draw_ms"));
}

static void timer_queries_are_used_only_where_they_can_be_trusted(void **state) {
    (void)state;
    bench_result result = time_on_a_gpu(64, 1);
    assert_near(bench_figure_value(&result, "gpu_draw_ms"), 1e-6 * DRAW_NS, 1e-12);
    assert_near(bench_figure_value(&result, "gpu_upload_ms"), 1e-6 * UPLOAD_NS, 1e-12);
    assert_false(has_gpu_times(time_orphaning())); /* the same clock, on a software renderer */
    assert_false(has_gpu_times(time_on_a_gpu(0, 1)));
    assert_false(has_gpu_times(time_on_a_gpu(64, 0)));
    assert_false(has_gpu_times(time_on_a_gpu(64, -1)));
    assert_false(has_gpu_times(time_on_a_gpu(64, 100000000)));
}

static void every_plain_transfer_delivers_its_bytes(void **state) {
    (void)state;
    for (size_t i = 0; i < PLAIN_METHOD_COUNT; i++) {
        plain_transfer transfer;
        succeed(plain_start(&transfer, &plain_methods[i], &context.driver, 4096, &last_error));
        assert_false(plain_has_arrived(&transfer));
        assert_true(plain_methods[i].send(&transfer));
        assert_true(plain_has_arrived(&transfer));
        plain_free(&transfer);
    }
}

static GLubyte draw_and_read_pixel(rig *test) {
    GLubyte pixel[4];
    glClear(GL_COLOR_BUFFER_BIT);
    succeed(gpu_probe_draw(test->probe, test->stream, &last_error));
    glReadPixels(0, 0, 1, 1, GL_RGBA, GL_UNSIGNED_BYTE, pixel);
    return pixel[0];
}

/* Values of thousands of millions bring the first triangle into view. Each attribute has a turn. */
static void every_attribute_can_change_what_a_timed_draw_shows(void **state) {
    (void)state;
    static const struct {
        size_t across, up; /* the floats of a vertex that move it each way */
    } turns[] = {{0, 1}, {2, 3}, {4, 5}, {6, 7}};
    rig test = rig_create(4, &(trk_mesh_desc){.subdivisions = 2});
    rig_stream(&test, strategy_named("sub-data"), TRK_LAYOUT_STANDARD);
    assert_int_equal(draw_and_read_pixel(&test), 0);
    for (size_t i = 0; i < COUNT_OF(turns); i++) {
        float vertices[3][GPU_FETCH_VALUES] = {0};
        vertices[0][turns[i].across] = -9e9F;
        vertices[1][turns[i].up] = 9e9F;
        vertices[2][turns[i].up] = -9e9F;
        glBufferSubData(GL_ARRAY_BUFFER, 0, sizeof vertices, vertices);
        assert_int_equal(draw_and_read_pixel(&test), 255);
    }
    rig_free(&test);
}

static bench_result row(const char *method, double p50, double mean, double upload_ms) {
    return (bench_result){.benchmark = "upload",
                          .method = method,
                          .workload = "all",
                          .peer = !gpu_strategy_find(method, NULL),
                          .timing.p50 = p50,
                          .figures = {{"mean", mean},
                                      {"upload_ms", upload_ms},
                                      {"generate_ms", upload_ms / 2},
                                      {"gl_ms", upload_ms / 2},
                                      {"wait_ms", 0},
                                      {"bytes", 1e6}}};
}

static void strategies_rank_by_their_mean_and_against_the_best_plain_transfer(void **state) {
    (void)state;
    bench_result rows[] = {row("orphan", 1, 3, 2), row("plain-map", 0.4, 0.4, 0.4),
                           row("persistent", 2, 2, 1), row("memcpy", 0.1, 0.1, 0.1),
                           row("plain-sub-data", 0.2, 0.2, 0.2)};
    upload_rank(rows, COUNT_OF(rows));
    assert_string_equal(rows[0].method, "persistent");
    assert_near(bench_figure_value(&rows[0], "percent_of_plain"), 20, 1e-9);
    assert_near(bench_figure_value(&rows[1], "percent_of_plain"), 10, 1e-9);

    bench_results results = {.results = rows, .result_count = COUNT_OF(rows)};
    upload_recommend(&results, "all");
    require(results.note_count == 1);
    assert_contains(results.notes[0].text, "on this driver: persistent,");
    free(results.notes);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(no_timed_frame_checks_for_errors_or_has_debug_output),
        cmocka_unit_test(a_stall_counts_in_the_mean_and_the_upload_and_shows_in_order),
        cmocka_unit_test(timer_queries_are_used_only_where_they_can_be_trusted),
        cmocka_unit_test(every_plain_transfer_delivers_its_bytes),
        cmocka_unit_test(every_attribute_can_change_what_a_timed_draw_shows),
        cmocka_unit_test(strategies_rank_by_their_mean_and_against_the_best_plain_transfer),
    };
    return cmocka_run_group_tests(tests, stand_in, close_context);
}
