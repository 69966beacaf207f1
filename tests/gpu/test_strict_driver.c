/* Strategies against a driver that takes every freedom that the specification gives it: a write
 * that needs a flush is lost without one, and whatever is undefined is rubbish. Mesa takes neither,
 * so this stands between the strategies and Mesa. */
#include <string.h>

#include "gpu/fixture.h"

enum { RUBBISH = 0x7f };

static struct {
    PFNGLMAPBUFFERRANGEPROC map;
    PFNGLFLUSHMAPPEDBUFFERRANGEPROC flush;
    PFNGLBUFFERDATAPROC data;
} real;

/* Only one buffer at a time is mapped with explicit flushes. */
static char *true_mapping, *shadow;
static size_t flushes;

static enum { HONEST, DROP_FLUSHES, SHORTEN_FLUSHES, RAISE_ERRORS, RACE_WHEN_THREADED } sabotage;

static void GLAD_API_PTR strict_data(GLenum target, GLsizeiptr size, const void *data,
                                     GLenum usage) {
    char *rubbish = data ? NULL : malloc((size_t)size + 1);
    if (rubbish)
        memset(rubbish, RUBBISH, (size_t)size);
    real.data(target, size, data ? data : rubbish, usage);
    free(rubbish);
}

static void *GLAD_API_PTR strict_map(GLenum target, GLintptr offset, GLsizeiptr size,
                                     GLbitfield access) {
    if (access & GL_MAP_INVALIDATE_BUFFER_BIT) {
        GLint whole;
        glGetBufferParameteriv(target, GL_BUFFER_SIZE, &whole);
        strict_data(target, whole, NULL, GL_DYNAMIC_DRAW);
    }
    char *mapping = real.map(target, offset, size, access);
    require(mapping);
    if (access & GL_MAP_INVALIDATE_RANGE_BIT)
        memset(mapping, RUBBISH, (size_t)size);
    bool incoherent = (access & GL_MAP_PERSISTENT_BIT) && !(access & GL_MAP_COHERENT_BIT);
    if (!incoherent && !(access & GL_MAP_FLUSH_EXPLICIT_BIT))
        return mapping;

    free(shadow);
    shadow = malloc((size_t)size);
    require(shadow);
    true_mapping = mapping;
    return memcpy(shadow, mapping, (size_t)size);
}

static void GLAD_API_PTR strict_flush(GLenum target, GLintptr offset, GLsizeiptr size) {
    flushes++;
    bool loses_race = sabotage == RACE_WHEN_THREADED && !glIsEnabled(GL_DEBUG_OUTPUT_SYNCHRONOUS);
    if (sabotage != DROP_FLUSHES && !loses_race)
        memcpy(true_mapping + offset, shadow + offset,
               (size_t)size - (sabotage == SHORTEN_FLUSHES ? sizeof(float) : 0));
    real.flush(target, offset, size);
    if (sabotage == RAISE_ERRORS)
        glDebugMessageInsert(GL_DEBUG_SOURCE_THIRD_PARTY, GL_DEBUG_TYPE_ERROR, 1,
                             GL_DEBUG_SEVERITY_HIGH, -1, "a complaint");
}

static int become_strict(void **state) {
    open_context(state);
    STAND_IN(real.map, glMapBufferRange, strict_map);
    STAND_IN(real.flush, glFlushMappedBufferRange, strict_flush);
    STAND_IN(real.data, glBufferData, strict_data);
    return 0;
}

static void every_strategy_passes(void **state) {
    (void)state;
    for (size_t i = 0; i < GPU_STRATEGY_COUNT; i++) {
        for (int resize = 0; resize < 2; resize++) {
            gpu_verdict verdict = verify_briefly(gpu_strategy_at(i), resize ? "resize" : "drag");
            if (verdict.outcome == GPU_FAIL)
                fail_msg("%s: %s", gpu_strategy_name(verdict.strategy), verdict.reason);
        }
    }
    assert_true(flushes > 0);
}

static void a_flush_that_is_missing_or_short_is_caught(void **state) {
    (void)state;
    for (sabotage = DROP_FLUSHES; sabotage <= SHORTEN_FLUSHES; sabotage++) {
        for (int persistent = 0; persistent < 2; persistent++) {
            gpu_verdict verdict = verify_briefly(
                strategy_named(persistent ? "persistent-flush" : "map-ring"), "drag");
            assert_int_equal(verdict.outcome, GPU_FAIL);
            assert_true(verdict.mismatches > 0);
            assert_contains(verdict.reason, "ribbon, frame 0, vertex ");
        }
    }
}

static void a_debug_error_fails_a_strategy_whose_vertices_are_right(void **state) {
    (void)state;
    sabotage = RAISE_ERRORS;
    gpu_verdict verdict = verify_briefly(strategy_named("map-ring"), "drag");
    assert_int_equal(verdict.outcome, GPU_FAIL);
    assert_contains(verdict.reason, "a complaint");
}

static void a_fault_that_synchronous_output_hides_is_caught_without_it(void **state) {
    (void)state;
    sabotage = RACE_WHEN_THREADED;
    gpu_verdict verdict = verify_briefly(strategy_named("map-ring"), "drag");
    assert_int_equal(verdict.outcome, GPU_PASS);
    gpu_verify_desc desc = {.workload = gpu_workloads, .quiet = true, .frames = 3, .knot_count = 8};
    succeed(gpu_verify(&context.driver, &desc, &verdict, 1, &last_error));
    assert_int_equal(verdict.outcome, GPU_FAIL);
    assert_contains(verdict.reason, "(with error checks off)");
}

static void GLAD_API_PTR drop_draw(GLenum mode, const GLsizei *counts, GLenum type,
                                   const void *const *offsets, GLsizei draws, const GLint *bases) {
    (void)mode, (void)counts, (void)type, (void)offsets, (void)draws, (void)bases;
}

static void a_draw_that_never_happens_is_caught(void **state) {
    (void)state;
    glMultiDrawElementsBaseVertex = drop_draw;
    gpu_verdict verdict = verify_briefly(strategy_named("sub-data"), "drag");
    assert_int_equal(verdict.outcome, GPU_FAIL);
    assert_contains(verdict.reason, "0 triangles were drawn");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_strategy_passes),
        cmocka_unit_test(a_flush_that_is_missing_or_short_is_caught),
        cmocka_unit_test(a_debug_error_fails_a_strategy_whose_vertices_are_right),
        cmocka_unit_test(a_fault_that_synchronous_output_hides_is_caught_without_it),
        cmocka_unit_test(a_draw_that_never_happens_is_caught),
    };
    int failed = cmocka_run_group_tests(tests, become_strict, close_context);
    free(shadow);
    return failed;
}
