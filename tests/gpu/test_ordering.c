/* The order of fences, barriers and draws, from a record of the GL calls. */
#include "base/array.h"
#include "gpu/fixture.h"

typedef enum call_kind { DRAW, FENCE, WAIT, DISPATCH, BARRIER } call_kind;

typedef struct call {
    call_kind kind;
    uintptr_t value; /* a draw's offset in the vertex buffer, a fence, or a barrier's bits */
} call;

static call calls[256];
static size_t call_count;

static struct {
    PFNGLMULTIDRAWELEMENTSBASEVERTEXPROC draw;
    PFNGLFENCESYNCPROC fence;
    PFNGLCLIENTWAITSYNCPROC wait;
    PFNGLDISPATCHCOMPUTEPROC dispatch;
    PFNGLMEMORYBARRIERPROC barrier;
} real;

static void record(call_kind kind, uintptr_t value) {
    require(call_count < COUNT_OF(calls));
    calls[call_count++] = (call){kind, value};
}

static void GLAD_API_PTR record_draw(GLenum mode, const GLsizei *counts, GLenum type,
                                     const void *const *offsets, GLsizei draws,
                                     const GLint *bases) {
    void *offset;
    glGetVertexAttribPointerv(GPU_ATTRIBUTE_POSITION, GL_VERTEX_ATTRIB_ARRAY_POINTER, &offset);
    record(DRAW, (uintptr_t)offset);
    real.draw(mode, counts, type, offsets, draws, bases);
}

static GLsync GLAD_API_PTR record_fence(GLenum condition, GLbitfield flags) {
    GLsync fence = real.fence(condition, flags);
    record(FENCE, (uintptr_t)fence);
    return fence;
}

static GLenum GLAD_API_PTR record_wait(GLsync fence, GLbitfield flags, GLuint64 timeout) {
    assert_true(flags & GL_SYNC_FLUSH_COMMANDS_BIT);
    if (timeout == 0)
        return GL_TIMEOUT_EXPIRED; /* as on a GPU that is behind */
    record(WAIT, (uintptr_t)fence);
    return real.wait(fence, flags, timeout);
}

static void GLAD_API_PTR record_dispatch(GLuint x, GLuint y, GLuint z) {
    record(DISPATCH, 0);
    real.dispatch(x, y, z);
}

static void GLAD_API_PTR record_barrier(GLbitfield bits) {
    record(BARRIER, bits);
    real.barrier(bits);
}

static int start_recording(void **state) {
    open_context(state);
    STAND_IN(real.draw, glMultiDrawElementsBaseVertex, record_draw);
    STAND_IN(real.fence, glFenceSync, record_fence);
    STAND_IN(real.wait, glClientWaitSync, record_wait);
    STAND_IN(real.dispatch, glDispatchCompute, record_dispatch);
    STAND_IN(real.barrier, glMemoryBarrier, record_barrier);
    return 0;
}

enum { EDITS = 9 };

/* Each edit is followed by a still frame. Returns the waits that the stream counted. */
static unsigned record_frames(const gpu_strategy *strategy) {
    unsigned waits = 0;
    call_count = 0;
    rig test = rig_create(20, &(trk_mesh_desc){.subdivisions = 32});
    rig_stream(&test, strategy, TRK_LAYOUT_STANDARD);
    for (int frame = 0; frame <= 2 * EDITS; frame++) {
        if (frame % 2)
            rig_lift(&test, 10);
        succeed((frame % 2 ? gpu_stream_update : gpu_stream_sync)(test.stream, &last_error));
        waits += gpu_stream_stats(test.stream).waits;
        succeed(gpu_probe_draw(test.probe, test.stream, &last_error));
    }
    rig_free(&test);
    return waits;
}

/* The latest call of that kind and value before `end`, or `end`. */
static size_t find_last(size_t end, call_kind kind, uintptr_t value) {
    for (size_t i = end; i-- > 0;)
        if (calls[i].kind == kind && calls[i].value == value)
            return i;
    return end;
}

/* Counts the turns of a ring to a region whose last draw was not yet known to be complete. */
static size_t count_unsafe_turns(void) {
    size_t unsafe = 0, complete = 0; /* the calls before this one */
    uintptr_t region = 0;
    for (size_t i = 0; i < call_count; i++) {
        if (calls[i].kind == WAIT)
            complete = find_last(i, FENCE, calls[i].value);
        if (calls[i].kind == DRAW && calls[i].value != region) {
            region = calls[i].value;
            size_t last_use = find_last(i, DRAW, region);
            unsafe += last_use < i && last_use >= complete;
        }
    }
    return unsafe;
}

static void a_ring_waits_for_a_regions_last_draw_before_it_reuses_it(void **state) {
    (void)state;
    const char *const rings[] = {"map-ring", "persistent", "persistent-flush", "pinned"};
    for (size_t i = 0; i < COUNT_OF(rings); i++) {
        /* The first two edits go to regions that have not been drawn. */
        assert_int_equal(record_frames(strategy_named(rings[i])), EDITS - 2);
        assert_int_equal(count_unsafe_turns(), 0);
    }
    record_frames(&gpu_control);
    assert_int_equal(count_unsafe_turns(), EDITS - 2);
}

static void pinned_memory_is_freed_only_after_its_last_draw(void **state) {
    (void)state;
    record_frames(strategy_named("pinned"));
    const call *last = &calls[call_count - 1];
    assert_true(last[-2].kind == DRAW && last[-1].kind == FENCE && last->kind == WAIT);
    assert_int_equal(last->value, last[-1].value);
}

static void barriers_stand_between_compute_and_the_draws_on_both_sides(void **state) {
    (void)state;
    record_frames(strategy_named("compute"));
    bool unseen_writes = false, unfinished_reads = false;
    size_t dispatches = 0;
    for (const call *next = calls; next < calls + call_count; next++) {
        if (next->kind == DISPATCH) {
            assert_false(unfinished_reads);
            unseen_writes = true;
            dispatches++;
        } else if (next->kind == DRAW) {
            assert_false(unseen_writes);
            unfinished_reads = true;
        } else if (next->kind == BARRIER) {
            unseen_writes &= !(next->value & GL_VERTEX_ATTRIB_ARRAY_BARRIER_BIT);
            unfinished_reads &= !(next->value & GL_SHADER_STORAGE_BARRIER_BIT);
        }
    }
    assert_int_equal(dispatches, 1 + EDITS);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_ring_waits_for_a_regions_last_draw_before_it_reuses_it),
        cmocka_unit_test(pinned_memory_is_freed_only_after_its_last_draw),
        cmocka_unit_test(barriers_stand_between_compute_and_the_draws_on_both_sides),
    };
    return cmocka_run_group_tests(tests, start_recording, close_context);
}
