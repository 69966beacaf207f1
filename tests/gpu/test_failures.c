/* A GL call that fails gives a clear error and no hang, and the stream recovers. Each kind of call
 * is made to fail at each place where any strategy makes it. */
#include "gpu/fixture.h"

typedef enum fault { NO_FAULT, MAP, UNMAP, ALLOCATE, FENCE, TIME_OUT, WAIT } fault;

static fault planned;
static int countdown; /* the planned kind of call fails when this reaches zero */
static GLenum pending_error;

static struct {
    PFNGLMAPBUFFERRANGEPROC map;
    PFNGLUNMAPBUFFERPROC unmap;
    PFNGLBUFFERDATAPROC data;
    PFNGLBUFFERSTORAGEPROC storage;
    PFNGLFENCESYNCPROC fence;
    PFNGLCLIENTWAITSYNCPROC wait;
    PFNGLGETERRORPROC error;
} real;

static bool strikes(fault kind) {
    return planned == kind && --countdown == 0;
}

static void *GLAD_API_PTR faulty_map(GLenum target, GLintptr offset, GLsizeiptr size,
                                     GLbitfield access) {
    return strikes(MAP) ? NULL : real.map(target, offset, size, access);
}

static GLboolean GLAD_API_PTR faulty_unmap(GLenum target) {
    return real.unmap(target) && !strikes(UNMAP);
}

static void GLAD_API_PTR faulty_data(GLenum target, GLsizeiptr size, const void *data,
                                     GLenum usage) {
    if (strikes(ALLOCATE))
        pending_error = GL_OUT_OF_MEMORY;
    else
        real.data(target, size, data, usage);
}

static void GLAD_API_PTR faulty_storage(GLenum target, GLsizeiptr size, const void *data,
                                        GLbitfield flags) {
    if (strikes(ALLOCATE))
        pending_error = GL_OUT_OF_MEMORY;
    else
        real.storage(target, size, data, flags);
}

static GLsync GLAD_API_PTR faulty_fence(GLenum condition, GLbitfield flags) {
    return strikes(FENCE) ? NULL : real.fence(condition, flags);
}

static GLenum GLAD_API_PTR faulty_wait(GLsync fence, GLbitfield flags, GLuint64 timeout) {
    assert_true(timeout <= 60000000000U);
    if (timeout == 0 || strikes(TIME_OUT))
        return GL_TIMEOUT_EXPIRED;
    return strikes(WAIT) ? GL_WAIT_FAILED : real.wait(fence, flags, timeout);
}

static GLenum GLAD_API_PTR faulty_error(void) {
    GLenum code = pending_error ? pending_error : real.error();
    pending_error = GL_NO_ERROR;
    return code;
}

static int become_faulty(void **state) {
    open_context(state);
    STAND_IN(real.map, glMapBufferRange, faulty_map);
    STAND_IN(real.unmap, glUnmapBuffer, faulty_unmap);
    STAND_IN(real.data, glBufferData, faulty_data);
    STAND_IN(real.storage, glBufferStorage, faulty_storage);
    STAND_IN(real.fence, glFenceSync, faulty_fence);
    STAND_IN(real.wait, glClientWaitSync, faulty_wait);
    STAND_IN(real.error, glGetError, faulty_error);
    return 0;
}

/* Streams a few frames with the n-th call of the kind failing. Returns whether there was one. */
static bool fail_once(const gpu_strategy *strategy, fault kind, int n, const char *message) {
    rig test = rig_create(0, &(trk_mesh_desc){.subdivisions = 32});
    rig_stream(&test, strategy, TRK_LAYOUT_STANDARD);
    rig_replace(&test, 12);
    planned = kind;
    countdown = n;
    bool streamed = true;
    for (int frame = 0; streamed && frame < 10; frame++) {
        rig_lift(&test, 0);
        streamed = gpu_stream_update(test.stream, &last_error);
    }
    planned = NO_FAULT;
    assert_int_equal(streamed, countdown > 0);
    if (!streamed) {
        assert_contains(last_error.message, message);
        assert_int_equal(last_error.status, kind == ALLOCATE ? TRK_ERROR_MEMORY : TRK_ERROR_SYSTEM);
        succeed(gpu_stream_update(test.stream, &last_error));
        assert_draws_the_mesh(&test);
    }
    rig_free(&test);
    return !streamed;
}

/* Returns the number of strategies that make this kind of call. */
static size_t fail_everywhere(fault kind, const char *message) {
    size_t strategies = 0;
    for (size_t i = 0; i < GPU_STRATEGY_COUNT; i++) {
        int n = 1;
        while (fail_once(gpu_strategy_at(i), kind, n, message))
            n++;
        strategies += n > 1;
    }
    return strategies;
}

static void a_failed_map_is_an_error(void **state) {
    (void)state;
    assert_int_equal(fail_everywhere(MAP, "while mapping a vertex buffer"), 8);
}

static void a_failed_unmap_is_an_error(void **state) {
    (void)state;
    assert_int_equal(fail_everywhere(UNMAP, "its contents were lost"), 6);
}

static void running_out_of_gl_memory_is_an_error(void **state) {
    (void)state;
    assert_int_equal(fail_everywhere(ALLOCATE, "GL_OUT_OF_MEMORY"), GPU_STRATEGY_COUNT);
}

static void a_fence_that_fails_or_times_out_is_an_error(void **state) {
    (void)state;
    assert_int_equal(fail_everywhere(FENCE, "while placing a fence"), 5);
    assert_int_equal(fail_everywhere(TIME_OUT, "did not reach a fence within"), 5);
    assert_int_equal(fail_everywhere(WAIT, "while waiting for a fence"), 5);
}

static void verify_fails_the_strategy_and_names_the_frame(void **state) {
    (void)state;
    planned = TIME_OUT;
    countdown = 1;
    gpu_verdict verdict = verify_briefly(strategy_named("persistent"), "drag");
    assert_int_equal(verdict.outcome, GPU_FAIL);
    assert_contains(verdict.reason, "ribbon, frame 3: the GPU did not reach a fence");
}

static void an_error_waits_while_the_driver_is_quiet(void **state) {
    (void)state;
    rig test = rig_create(12, NULL);
    rig_stream(&test, strategy_named("orphan"), TRK_LAYOUT_STANDARD);
    planned = ALLOCATE;
    countdown = 1;
    gpu_driver_set_quiet(&context.driver, true);
    rig_lift(&test, 0);
    succeed(gpu_stream_update(test.stream, &last_error));
    gpu_driver_set_quiet(&context.driver, false);
    assert_false(gpu_driver_check(&context.driver, "testing", &last_error));
    assert_int_equal(last_error.status, TRK_ERROR_MEMORY);
    rig_free(&test);
}

static GLenum GLAD_API_PTR lost_context_error(void) {
    return GL_CONTEXT_LOST;
}

static void an_error_that_never_clears_does_not_hang(void **state) {
    (void)state;
    glGetError = lost_context_error;
    assert_false(gpu_driver_check(&context.driver, "testing", &last_error));
    glGetError = faulty_error;
    assert_contains(last_error.message, "GL_CONTEXT_LOST");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_failed_map_is_an_error),
        cmocka_unit_test(a_failed_unmap_is_an_error),
        cmocka_unit_test(running_out_of_gl_memory_is_an_error),
        cmocka_unit_test(a_fence_that_fails_or_times_out_is_an_error),
        cmocka_unit_test(verify_fails_the_strategy_and_names_the_frame),
        cmocka_unit_test(an_error_waits_while_the_driver_is_quiet),
        cmocka_unit_test(an_error_that_never_clears_does_not_hang),
    };
    return cmocka_run_group_tests(tests, become_faulty, close_context);
}
