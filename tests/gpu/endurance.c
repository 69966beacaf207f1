/* A long run of random edits, through the mesh, every strategy and the driver. */
#include <malloc.h>

#include "base/random.h"
#include "gpu/fixture.h"

enum {
    FRAMES = 100000,
    WARM_FRAMES = 20000,
    FRAMES_PER_SWITCH = 100,
    MAX_KNOTS = 40,
    /* Far less than the smallest allocation, leaked in each frame, would come to. */
    SLACK_BYTES = 256 << 10
};

static struct {
    PFNGLGENBUFFERSPROC gen_buffers;
    PFNGLDELETEBUFFERSPROC delete_buffers;
    PFNGLFENCESYNCPROC fence;
    PFNGLDELETESYNCPROC delete_fence;
    PFNGLCREATEPROGRAMPROC create_program;
} real;

static long objects; /* buffers, fences and programs that are alive */

static void GLAD_API_PTR count_gen_buffers(GLsizei count, GLuint *buffers) {
    objects += count;
    real.gen_buffers(count, buffers);
}

static void GLAD_API_PTR count_delete_buffers(GLsizei count, const GLuint *buffers) {
    for (GLsizei i = 0; i < count; i++)
        objects -= buffers[i] != 0;
    real.delete_buffers(count, buffers);
}

static GLsync GLAD_API_PTR count_fence(GLenum condition, GLbitfield flags) {
    objects++;
    return real.fence(condition, flags);
}

static void GLAD_API_PTR count_delete_fence(GLsync fence) {
    objects -= fence != NULL;
    real.delete_fence(fence);
}

static GLuint GLAD_API_PTR count_create_program(void) {
    objects++;
    return real.create_program();
}

static int start_counting(void **state) {
    open_context(state);
    real.gen_buffers = glGenBuffers;
    real.delete_buffers = glDeleteBuffers;
    real.fence = glFenceSync;
    real.delete_fence = glDeleteSync;
    real.create_program = glCreateProgram;
    glGenBuffers = count_gen_buffers;
    glDeleteBuffers = count_delete_buffers;
    glFenceSync = count_fence;
    glDeleteSync = count_delete_fence;
    glCreateProgram = count_create_program;
    return 0;
}

/* A sanitizer replaces malloc, and keeps its own count. */
// NOLINTNEXTLINE(bugprone-reserved-identifier)
__attribute__((weak)) size_t __sanitizer_get_current_allocated_bytes(void);

static size_t heap_bytes(void) {
    if (__sanitizer_get_current_allocated_bytes)
        return __sanitizer_get_current_allocated_bytes();
    struct mallinfo2 heap = mallinfo2();
    return heap.uordblks + heap.hblkhd;
}

static void edit_at_random(rig *test, uint64_t *random) {
    size_t count = trk_path_describe(test->path).knot_count;
    size_t first = random_below(random, count + 1);
    size_t removed = first < count ? random_below(random, 2) : 0;
    size_t added = count < MAX_KNOTS ? random_below(random, 2) : 0;
    trk_knot knot = winding_knot(first);
    knot.position.y += random_between(random, -5, 5);
    succeed(trk_path_splice(test->path, first, removed, &knot, added, &last_error));
}

static void play(rig *test, int from, int to, uint64_t *random) {
    for (int frame = from; frame < to; frame++) {
        if (frame % FRAMES_PER_SWITCH == 0)
            rig_stream(test, gpu_strategy_at(random_below(random, GPU_STRATEGY_COUNT)),
                       (trk_layout)random_below(random, 2));
        edit_at_random(test, random);
        succeed(gpu_stream_update(test->stream, &last_error));
        succeed(gpu_probe_draw(test->probe, test->stream, &last_error));
    }
    assert_draws_the_mesh(test);
    /* The same state at each reading. */
    rig_replace(test, MAX_KNOTS);
    succeed(trk_mesh_update(test->mesh, &last_error));
    rig_stream(test, NULL, TRK_LAYOUT_STANDARD);
    assert_draws_the_mesh(test);
}

static void memory_and_gl_objects_do_not_grow(void **state) {
    (void)state;
    uint64_t random = 1;
    rig test = rig_create(MAX_KNOTS, &(trk_mesh_desc){.subdivisions = 2});
    play(&test, 0, WARM_FRAMES, &random);
    long warm_objects = objects;
    size_t warm_bytes = heap_bytes();
    assert_true(warm_objects > 0 && warm_bytes > 0);

    play(&test, WARM_FRAMES, FRAMES, &random);
    assert_int_equal(objects, warm_objects);
    assert_in_range(heap_bytes(), 0, warm_bytes + SLACK_BYTES);
    rig_free(&test);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(memory_and_gl_objects_do_not_grow)};
    return cmocka_run_group_tests(tests, start_counting, close_context);
}
