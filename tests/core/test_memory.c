/* Allocation: each one failed in turn, and none once a mesh is warm. The linker routes the
 * library's calls through the wrappers below. */
#include "core/fixture.h"
#include "platform/thread.h"

static size_t allocations, failing = SIZE_MAX;
static bool threads_fail;

/* NOLINTBEGIN(*-reserved-identifier): the linker chooses these names */
#define WRAP(name, parameters, arguments)                                                          \
    void *__real_##name parameters, *__wrap_##name parameters;                                     \
    void *__wrap_##name parameters {                                                               \
        return allocations++ == failing ? NULL : __real_##name arguments;                          \
    }

WRAP(malloc, (size_t size), (size))
WRAP(calloc, (size_t count, size_t size), (count, size))
WRAP(realloc, (void *block, size_t size), (block, size))
#ifndef _WIN32
WRAP(aligned_alloc, (size_t alignment, size_t size), (alignment, size))
#endif

typedef bool thread_starter(struct thread *, void (*)(void *), void *);
thread_starter __real_tm_thread_start, __wrap_tm_thread_start;

bool __wrap_tm_thread_start(struct thread *thread, void (*run)(void *), void *context) {
    return !threads_fail && __real_tm_thread_start(thread, run, context);
}
/* NOLINTEND(*-reserved-identifier) */

enum { KNOTS = 60 };

/* Wide enough to fold. */
static void folded_knots(trk_knot *knots, size_t count) {
    knots_wandering(knots, count, 6);
    for (size_t i = 0; i < count; i++)
        knots[i].width_left = 40;
}

static void fail_allocation(size_t number) {
    allocations = 0;
    failing = number;
}

static void creating_survives_any_failed_allocation(void **state) {
    (void)state;
    trk_knot knots[KNOTS];
    folded_knots(knots, KNOTS);
    bool failed = true;
    size_t number = 0;
    for (; failed; number++) {
        trk_error error = {0};
        fail_allocation(number);
        trk_path *path =
            trk_path_create(&(trk_path_desc){.knots = knots, .knot_count = KNOTS}, &error);
        trk_mesh *mesh = path ? trk_mesh_create(path, NULL, &error) : NULL;
        failed = allocations > number;
        fail_allocation(SIZE_MAX);
        assert_int_equal(mesh == NULL, failed);
        assert_int_equal(error.status, failed ? TRK_ERROR_MEMORY : TRK_OK);
        trk_mesh_destroy(mesh);
        trk_path_destroy(path);
    }
    assert_true(number > 10);
}

static void a_failed_splice_or_update_changes_nothing(void **state) {
    (void)state;
    trk_knot knots[KNOTS];
    folded_knots(knots, KNOTS);
    trk_mesh_desc desc = {.subdivisions = 100, .typical_width = 40};
    struct track whole = track_make((trk_path_desc){.knots = knots, .knot_count = KNOTS}, desc);
    bool failed = true;
    for (size_t number = 0; failed; number++) {
        struct track track = track_make((trk_path_desc){.knots = knots, .knot_count = 12}, desc);
        fail_allocation(number);
        bool spliced = trk_path_splice(track.path, 12, 0, knots + 12, KNOTS - 12, NULL);
        bool updated = spliced && trk_mesh_update(track.mesh, NULL);
        failed = allocations > number;
        fail_allocation(SIZE_MAX);
        assert_int_equal(updated, !failed);
        assert_int_equal(trk_path_describe(track.path).knot_count, spliced ? KNOTS : 12);
        for (int retried = 0; retried < 2; retried++) {
            struct surface now = surface_read(track.mesh);
            assert_same_surface(&now, updated ? &whole.surface : &track.surface, 0);
            surface_free(&now);
            assert_true(trk_mesh_update(track.mesh, NULL));
            updated = spliced;
        }
        track_free(&track);
    }
    track_free(&whole);
}

static void edits_allocate_nothing_once_warm(void **state) {
    (void)state;
    trk_knot knots[KNOTS + 20];
    folded_knots(knots, KNOTS + 20);
    for (uint32_t subdivisions = 0; subdivisions <= 32; subdivisions += 32) {
        struct track track = track_make((trk_path_desc){.knots = knots, .knot_count = KNOTS},
                                        (trk_mesh_desc){.subdivisions = subdivisions});
        for (int round = 0; round < 4; round++) {
            fail_allocation(SIZE_MAX);
            for (size_t i = 0; i < KNOTS; i++) {
                trk_knot moved = knots[i];
                moved.position.z += round % 2;
                assert_true(trk_path_splice(track.path, i, 1, &moved, 1, NULL) &&
                            trk_mesh_update(track.mesh, NULL));
            }
            for (size_t i = KNOTS; i < KNOTS + 20; i++)
                assert_true(trk_path_splice(track.path, i, 0, &knots[i], 1, NULL) &&
                            trk_mesh_update(track.mesh, NULL));
            assert_true(trk_path_splice(track.path, KNOTS, 20, NULL, 0, NULL) &&
                        trk_mesh_update(track.mesh, NULL));
        }
        assert_int_equal(allocations, 0);
        track_free(&track);
    }
}

static void a_mesh_is_built_even_if_no_thread_starts(void **state) {
    (void)state;
    trk_knot knots[KNOTS];
    knots_wandering(knots, KNOTS, 6);
    threads_fail = true;
    struct track track = track_make((trk_path_desc){.knots = knots, .knot_count = KNOTS},
                                    (trk_mesh_desc){.subdivisions = 512, .threads = 4});
    threads_fail = false;
    assert_int_equal(track.surface.info.section_count, (KNOTS - 1) * 512 + 1);
    track_free(&track);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(creating_survives_any_failed_allocation),
        cmocka_unit_test(a_failed_splice_or_update_changes_nothing),
        cmocka_unit_test(edits_allocate_nothing_once_warm),
        cmocka_unit_test(a_mesh_is_built_even_if_no_thread_starts),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
