/* What the upload benchmark times with, and what it makes of its frames. Stand-ins play the part of
 * a GPU's driver. */
#include <string.h>

#include "base/array.h"
#include "bench/bench.h"
#include "gpu/fixture.h"
#include "gpu/timer.h"
#include "gpu/verify/payload.h"
#include "platform/clock.h"

/* ---- The GPU's timer ------------------------------------------------------------------------- */

enum { FRAMES = 8, DRAW_NS = 3000, UPLOAD_NS = 1000 };

static struct {
    GLint bits; /* that it claims */
    GLuint64 now, mask;
    GLuint64 stamps[1 << 12]; /* by query */
} counter;

static void GLAD_API_PTR take_stamp(GLuint query, GLenum target) {
    (void)target;
    counter.stamps[query % COUNT_OF(counter.stamps)] = counter.now & counter.mask;
}

static void GLAD_API_PTR read_stamp(GLuint query, GLenum name, GLuint64 *value) {
    (void)name;
    *value = counter.stamps[query % COUNT_OF(counter.stamps)];
}

static void GLAD_API_PTR describe_query(GLenum target, GLenum name, GLint *value) {
    (void)target, (void)name;
    *value = counter.bits;
}

/* A `rate` of 1 is a true clock. The counter starts three frames short of 2^36. */
static gpu_timer time_bursts(GLint claimed_bits, int true_bits, bool software, const int64_t *rates,
                             size_t count) {
    glad_glQueryCounter = take_stamp;
    glad_glGetQueryObjectui64v = read_stamp;
    glad_glGetQueryiv = describe_query;
    counter.bits = claimed_bits;
    counter.mask = UINT64_MAX >> (64 - true_bits);
    counter.now = ((GLuint64)1 << 36) - 3 * (DRAW_NS + UPLOAD_NS) - 1;
    gpu_timer timer = {0};
    gpu_timer_start(&timer, &(gpu_driver){.software = software});
    for (size_t burst = 0; burst < count; burst++) {
        for (int stamp = 0; stamp < FRAMES * STAMPS_A_FRAME; stamp++) {
            gpu_timer_stamp(&timer);
            int part = stamp % STAMPS_A_FRAME;
            counter.now += (GLuint64)(rates[burst] * (part == BEFORE_DRAW     ? DRAW_NS
                                                      : part == BEFORE_UPLOAD ? UPLOAD_NS
                                                                              : 0));
        }
        gpu_timer_collect(&timer, 1e-9 * FRAMES * (DRAW_NS + UPLOAD_NS));
    }
    gpu_timer_free(&timer);
    return timer;
}

static void a_wrap_loses_nothing_whatever_size_the_counter_claims(void **state) {
    (void)state;
    static const int bits[][2] = {{64, 64}, {36, 36}, {64, 36}, {30, 30}};
    for (size_t i = 0; i < COUNT_OF(bits); i++) {
        gpu_timer timer = time_bursts(bits[i][0], bits[i][1], false, (int64_t[]){1}, 1);
        assert_null(gpu_timer_doubt(&timer));
        assert_near(timer.draw_seconds, 1e-9 * FRAMES * DRAW_NS, 1e-15);
        assert_near(timer.upload_seconds, 1e-9 * FRAMES * UPLOAD_NS, 1e-15);
    }
}

static bool is_doubted(gpu_timer timer) {
    return gpu_timer_doubt(&timer) != NULL;
}

static void a_false_clock_is_doubted_but_one_bad_burst_is_only_left_out(void **state) {
    (void)state;
    assert_true(is_doubted(time_bursts(64, 64, true, (int64_t[]){1}, 1)));
    assert_true(is_doubted(time_bursts(0, 64, false, (int64_t[]){1}, 1)));
    for (int64_t rate = -2; rate <= 2; rate += 2)
        assert_true(is_doubted(time_bursts(64, 64, false, &rate, 1)));
    gpu_timer timer = time_bursts(64, 64, false, (int64_t[]){1, 1000, 1}, 3);
    assert_false(is_doubted(timer));
    assert_near(timer.draw_seconds / (double)timer.good_frames, 1e-9 * DRAW_NS, 1e-15);
}

/* ---- Draws ----------------------------------------------------------------------------------- */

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

/* Sends the sets in turn, but for one byte that is spoilt if `spoilt` is within the size. */
static bool arrives(const gpu_strategy *strategy, size_t bytes, size_t spoilt) {
    enum { DRAWS = 5 };
    gpu_payload payload;
    gpu_probe *target = gpu_probe_create(&context.driver, &last_error); /* for its framebuffer */
    succeed(target && gpu_payload_create(&payload, bytes, &last_error));
    if (spoilt < bytes)
        ((char *)payload.words[1])[spoilt] ^= 1;
    gpu_stream *stream =
        gpu_stream_create(&context.driver, &(gpu_stream_desc){.strategy = strategy}, &last_error);
    succeed(stream);
    gpu_payload_capture(&payload, DRAWS);
    for (size_t i = 0; i < DRAWS; i++) {
        gpu_stream_offer(stream, payload.words[i % 2], payload.bytes);
        succeed(gpu_stream_deliver(stream, &last_error));
        gpu_payload_draw(&payload, stream);
    }
    bool was_read = gpu_payload_was_read(&payload, 0);
    gpu_stream_destroy(stream);
    gpu_payload_free(&payload);
    gpu_probe_destroy(target);
    succeed(gpu_driver_check(&context.driver, "sending a payload", &last_error));
    return was_read;
}

/* The larger takes two batches. */
static void every_strategy_delivers_offered_vertices_and_every_byte_counts(void **state) {
    (void)state;
    for (size_t i = 0; i < GPU_STRATEGY_COUNT; i++) {
        assert_true(arrives(gpu_strategy_at(i), 4096, SIZE_MAX));
        assert_true(arrives(gpu_strategy_at(i), (4 << 20) + 768, SIZE_MAX));
    }
    for (size_t spoilt = 0; spoilt < 512; spoilt += 17)
        assert_false(arrives(strategy_named("sub-data"), 512, spoilt));
}

/* ---- The benchmark's frames ------------------------------------------------------------------ */

enum { STALL_MS = 2 };

static struct {
    PFNGLGETERRORPROC error;
    PFNGLBUFFERDATAPROC data;
    int error_checks, orphanings;
} watched;

static GLenum GLAD_API_PTR count_check(void) {
    watched.error_checks++;
    return watched.error();
}

static void GLAD_API_PTR stall(GLenum target, GLsizeiptr size, const void *data, GLenum usage) {
    if (target == GL_ARRAY_BUFFER && usage == GL_STREAM_DRAW && ++watched.orphanings % 4 == 0)
        for (double end = clock_seconds() + 1e-3 * STALL_MS; clock_seconds() < end;)
            continue;
    watched.data(target, size, data, usage);
}

/* By now the benchmark has loaded OpenGL. */
static void stand_in(const char *title) {
    (void)title;
    STAND_IN(watched.error, glGetError, count_check);
    STAND_IN(watched.data, glBufferData, stall);
}

static void a_stall_counts_in_the_mean_and_the_upload_and_shows_in_order(void **state) {
    (void)state;
    bench_run run = {.options = {.strategy = "orphan", .size = 2048, .seconds = 1e-9},
                     .on_progress = stand_in};
    require(bench_execute(&run, bench_find_benchmark("upload")));
    const bench_result *result = &run.results.results[0];
    double upload = bench_figure_value(result, "upload_ms");
    assert_true(upload >= STALL_MS / 4.0);
    assert_near(upload + bench_figure_value(result, "draw_ms"), bench_figure_value(result, "mean"),
                1e-9);
    for (size_t i = 0; i + 4 <= result->trace_count; i += 4)
        assert_true(fmaxf(fmaxf(result->trace[i], result->trace[i + 1]),
                          fmaxf(result->trace[i + 2], result->trace[i + 3])) >= STALL_MS);
    assert_true(result->trace_count >= 64);
    /* Errors are looked for between bursts, and not after each allocation. */
    assert_in_range(watched.error_checks, 1, watched.orphanings / 3);
    bench_results_free(&run.results);
}

int main(void) {
    const struct CMUnitTest parts[] = {
        cmocka_unit_test(a_wrap_loses_nothing_whatever_size_the_counter_claims),
        cmocka_unit_test(a_false_clock_is_doubted_but_one_bad_burst_is_only_left_out),
        cmocka_unit_test(every_attribute_can_change_what_a_timed_draw_shows),
        cmocka_unit_test(every_strategy_delivers_offered_vertices_and_every_byte_counts),
    };
    const struct CMUnitTest whole[] = {
        cmocka_unit_test(a_stall_counts_in_the_mean_and_the_upload_and_shows_in_order),
    };
    int failures = cmocka_run_group_tests(parts, open_context, close_context);
    return failures + cmocka_run_group_tests(whole, NULL, NULL);
}
