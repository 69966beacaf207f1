/* The strategy with a second thread: which thread does what, and the fences between them, from a
 * record of the GL calls of both. */
#include <pthread.h>
#include <semaphore.h>

#include "base/array.h"
#include "gpu/fixture.h"

typedef enum call_kind { DRAW, MAP, UNMAP, FENCE, FLUSH, WAIT } call_kind;

typedef struct call {
    call_kind kind;
    bool on_second_thread;
    uintptr_t value; /* a buffer or a fence */
} call;

static call calls[512];
static _Atomic size_t call_count;
static pthread_t first_thread;

static bool hold_uploads; /* in the middle, from posting `mapped` until `drawn` is posted */
static sem_t mapped, drawn;

static struct {
    PFNGLMULTIDRAWELEMENTSBASEVERTEXPROC draw;
    PFNGLMAPBUFFERRANGEPROC map;
    PFNGLUNMAPBUFFERPROC unmap;
    PFNGLFENCESYNCPROC fence;
    PFNGLFLUSHPROC flush;
    PFNGLCLIENTWAITSYNCPROC client_wait;
    PFNGLWAITSYNCPROC wait;
} real;

static void record(call_kind kind, uintptr_t value) {
    calls[call_count++ % COUNT_OF(calls)] =
        (call){kind, !pthread_equal(pthread_self(), first_thread), value};
}

static uintptr_t bound_buffer(void) {
    GLint buffer;
    glGetIntegerv(GL_ARRAY_BUFFER_BINDING, &buffer);
    return (uintptr_t)buffer;
}

static void GLAD_API_PTR record_draw(GLenum mode, const GLsizei *counts, GLenum type,
                                     const void *const *offsets, GLsizei draws,
                                     const GLint *bases) {
    record(DRAW, bound_buffer());
    real.draw(mode, counts, type, offsets, draws, bases);
}

static void *GLAD_API_PTR record_map(GLenum target, GLintptr offset, GLsizeiptr size,
                                     GLbitfield access) {
    record(MAP, bound_buffer());
    void *mapping = real.map(target, offset, size, access);
    if (hold_uploads) {
        sem_post(&mapped);
        sem_wait(&drawn);
    }
    return mapping;
}

static GLboolean GLAD_API_PTR record_unmap(GLenum target) {
    record(UNMAP, bound_buffer());
    return real.unmap(target);
}

static GLsync GLAD_API_PTR record_fence(GLenum condition, GLbitfield flags) {
    GLsync fence = real.fence(condition, flags);
    record(FENCE, (uintptr_t)fence);
    return fence;
}

static void GLAD_API_PTR record_flush(void) {
    record(FLUSH, 0);
    real.flush();
}

static GLenum GLAD_API_PTR record_client_wait(GLsync fence, GLbitfield flags, GLuint64 timeout) {
    record(WAIT, (uintptr_t)fence);
    return real.client_wait(fence, flags, timeout);
}

static void GLAD_API_PTR record_wait(GLsync fence, GLbitfield flags, GLuint64 timeout) {
    record(WAIT, (uintptr_t)fence);
    real.wait(fence, flags, timeout);
}

static int start_recording(void **state) {
    open_context(state);
    first_thread = pthread_self();
    STAND_IN(real.draw, glMultiDrawElementsBaseVertex, record_draw);
    STAND_IN(real.map, glMapBufferRange, record_map);
    STAND_IN(real.unmap, glUnmapBuffer, record_unmap);
    STAND_IN(real.fence, glFenceSync, record_fence);
    STAND_IN(real.flush, glFlush, record_flush);
    STAND_IN(real.client_wait, glClientWaitSync, record_client_wait);
    STAND_IN(real.wait, glWaitSync, record_wait);
    return sem_init(&mapped, 0, 0) || sem_init(&drawn, 0, 0);
}

static rig start_worker(void) {
    rig test = rig_create(20, &(trk_mesh_desc){.subdivisions = 32});
    rig_stream(&test, strategy_named("worker"), TRK_LAYOUT_STANDARD);
    succeed(gpu_probe_list(test.probe, test.mesh, &last_error));
    return test;
}

/* The first call in (from, to) that is like `wanted`, or `to`. */
static size_t find(size_t from, size_t to, call wanted) {
    for (size_t i = from + 1; i < to; i++)
        if (calls[i].kind == wanted.kind && calls[i].value == wanted.value &&
            calls[i].on_second_thread == wanted.on_second_thread)
            return i;
    return to;
}

/* Whether the thread of `earlier` placed a fence after it and flushed that, and the other thread
 * then waited for it, all before `later`. */
static bool is_fenced(size_t earlier, size_t later) {
    bool thread = calls[earlier].on_second_thread;
    for (size_t i = earlier + 1; i < later; i++) {
        if (calls[i].kind != FENCE || calls[i].on_second_thread != thread)
            continue;
        size_t flush = find(i, later, (call){FLUSH, thread, 0});
        if (find(flush, later, (call){WAIT, !thread, calls[i].value}) < later)
            return true;
    }
    return false;
}

/* Every call of one kind must be fenced off from the next of the other kind on that buffer. */
static size_t count_fenced_pairs(call_kind first, call_kind second) {
    size_t pairs = 0;
    for (size_t i = 0; i < call_count; i++) {
        size_t next =
            find(i, call_count, (call){second, !calls[i].on_second_thread, calls[i].value});
        if (calls[i].kind == first && next < call_count) {
            assert_true(is_fenced(i, next));
            pairs++;
        }
    }
    return pairs;
}

static void fences_go_both_ways_between_the_threads(void **state) {
    (void)state;
    enum { EDITS = 9 };
    rig test = start_worker();
    call_count = 0;
    for (int frame = 0; frame < EDITS; frame++) {
        rig_lift(&test, 10);
        if (frame % 2)
            gpu_stream_begin_update(test.stream);
        gpu_probe_submit(test.probe, test.stream);
        succeed(gpu_stream_update(test.stream, &last_error));
    }
    require(call_count < COUNT_OF(calls));
    for (size_t i = 0; i < call_count; i++)
        if (calls[i].kind == MAP || calls[i].kind == DRAW)
            assert_int_equal(calls[i].on_second_thread, calls[i].kind == MAP);
    assert_int_equal(count_fenced_pairs(DRAW, MAP), EDITS - 2);
    assert_int_equal(count_fenced_pairs(UNMAP, DRAW), EDITS - 1);
    rig_free(&test);
}

static void the_last_frame_is_drawn_while_the_next_is_meshed_and_uploaded(void **state) {
    (void)state;
    rig test = start_worker();
    gpu_reference before = {0};
    succeed(gpu_reference_add(&before, test.mesh, SIZE_MAX, &last_error));
    succeed(gpu_probe_begin(test.probe, &before, &last_error));
    uint64_t revision = trk_mesh_describe(test.mesh).revision;

    rig_lift(&test, 10);
    hold_uploads = true;
    gpu_stream_begin_update(test.stream);
    sem_wait(&mapped);
    assert_int_equal(trk_mesh_describe(test.mesh).revision, revision);
    gpu_probe_submit(test.probe, test.stream);
    size_t wrong = gpu_probe_end(test.probe, &before, strategy_named("worker"), &last_error);
    sem_post(&drawn);
    succeed(gpu_stream_update(test.stream, &last_error));
    hold_uploads = false;

    assert_int_equal(wrong, 0);
    assert_true(trk_mesh_describe(test.mesh).revision > revision);
    assert_true(gpu_stream_stats(test.stream).overlapped_seconds > 0);
    assert_draws_the_mesh(&test);
    gpu_reference_free(&before);
    rig_free(&test);
}

static void two_streams_share_the_thread_and_one_may_end_during_its_upload(void **state) {
    (void)state;
    rig first = start_worker(), second = start_worker();
    rig_lift(&first, 3);
    rig_replace(&second, 200); /* which outgrows its buffers */
    gpu_stream_begin_update(first.stream);
    gpu_stream_begin_update(second.stream);
    rig_free(&first);
    succeed(gpu_stream_update(second.stream, &last_error));
    assert_draws_the_mesh(&second);
    rig_free(&second);
}

static void *refuse_to_share(void *owner) {
    (void)owner;
    return NULL;
}

static void a_driver_that_shares_no_context_gives_an_error(void **state) {
    (void)state;
    gpu_driver driver = {.renderer = "this driver"};
    assert_contains(gpu_strategy_lacks(strategy_named("worker"), &driver), "can be shared");

    driver.sharing.create = refuse_to_share;
    rig test = rig_create(20, NULL);
    gpu_stream_desc desc = {.mesh = test.mesh, .strategy = strategy_named("worker")};
    test.stream = gpu_stream_create(&driver, &desc, &last_error);
    succeed(test.stream);
    assert_false(gpu_stream_sync(test.stream, &last_error));
    assert_contains(last_error.message, "no shared context");
    rig_free(&test);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(fences_go_both_ways_between_the_threads),
        cmocka_unit_test(the_last_frame_is_drawn_while_the_next_is_meshed_and_uploaded),
        cmocka_unit_test(two_streams_share_the_thread_and_one_may_end_during_its_upload),
        cmocka_unit_test(a_driver_that_shares_no_context_gives_an_error),
    };
    return cmocka_run_group_tests(tests, start_recording, close_context);
}
