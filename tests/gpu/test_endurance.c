/* A long run of random edits, through the mesh, every strategy and the driver. */
#include <malloc.h>

#include "base/random.h"
#include "gpu/fixture.h"

enum {
    LAPS = 10, /* each through every strategy */
    FRAMES_PER_STRATEGY = 10000 / GPU_STRATEGY_COUNT,
    PLACES = 24, /* along the track, each of which may have a knot */
    /* Far less than the smallest allocation, leaked in each frame, would come to. */
    SLACK_BYTES = 64 << 10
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
    STAND_IN(real.gen_buffers, glGenBuffers, count_gen_buffers);
    STAND_IN(real.delete_buffers, glDeleteBuffers, count_delete_buffers);
    STAND_IN(real.fence, glFenceSync, count_fence);
    STAND_IN(real.delete_fence, glDeleteSync, count_delete_fence);
    STAND_IN(real.create_program, glCreateProgram, count_create_program);
    return 0;
}

/* A sanitizer replaces malloc, and keeps its own count. */
// NOLINTNEXTLINE(*-reserved-identifier)
__attribute__((weak)) size_t __sanitizer_get_current_allocated_bytes(void);

static size_t heap_bytes(void) {
    if (__sanitizer_get_current_allocated_bytes)
        return __sanitizer_get_current_allocated_bytes();
    struct mallinfo2 heap = mallinfo2();
    return heap.uordblks + heap.hblkhd;
}

/* Inserts, moves or deletes a knot. */
static void edit_at_random(rig *test, bool taken[PLACES], uint64_t *random) {
    size_t place = random_below(random, PLACES), index = 0;
    for (size_t i = 0; i < place; i++)
        index += taken[i];
    trk_knot knot = winding_knot(place);
    knot.position.y += random_between(random, -2, 2);
    bool was_taken = taken[place];
    taken[place] = random_below(random, 3) > 0;
    succeed(trk_path_splice(test->path, index, was_taken, &knot, taken[place], &last_error));
}

static void play_lap(rig *test, trk_layout layout, bool taken[PLACES], uint64_t *random) {
    for (size_t i = 0; i < GPU_STRATEGY_COUNT; i++) {
        rig_stream(test, gpu_strategy_at(i), layout);
        for (int frame = 0; frame < FRAMES_PER_STRATEGY; frame++) {
            edit_at_random(test, taken, random);
            succeed(gpu_stream_update(test->stream, &last_error));
            succeed(gpu_probe_draw(test->probe, test->stream, &last_error));
        }
        assert_draws_the_mesh(test);
    }
}

/* The driver frees some memory late, so each half of the run counts by its lowest reading. */
static void memory_and_gl_objects_do_not_grow(void **state) {
    (void)state;
    enum { WARM_LAPS = 2 };
    uint64_t random = 1;
    bool taken[PLACES] = {0};
    /* A fine lattice keeps chunks short, so that a mesh of few vertices has several. A longer
     * track comes first, so that the slots have all the room that they should ever need. */
    rig test = rig_create(3 * PLACES, &(trk_mesh_desc){.subdivisions = 2, .typical_width = 0.5});
    rig_replace(&test, 0);
    long warm_objects = 0;
    size_t lowest[2] = {SIZE_MAX, SIZE_MAX};
    for (int lap = 1; lap <= LAPS; lap++) {
        play_lap(&test, (trk_layout)(lap % 2), taken, &random);
        if (lap <= WARM_LAPS) {
            warm_objects = objects;
            continue;
        }
        assert_int_equal(objects, warm_objects);
        size_t *half = &lowest[2 * lap > LAPS + WARM_LAPS], bytes = heap_bytes();
        *half = bytes < *half ? bytes : *half;
    }
    assert_true(trk_mesh_describe(test.mesh).chunk_count > 2);
    rig_free(&test);
    assert_true(warm_objects > 0 && lowest[0] > 0);
    assert_in_range(lowest[1], 0, lowest[0] + SLACK_BYTES);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(memory_and_gl_objects_do_not_grow)};
    return cmocka_run_group_tests(tests, start_counting, close_context);
}
