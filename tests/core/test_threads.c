/* The pool, and queries from several threads at once. CI runs this under ThreadSanitizer too. */
#include <pthread.h>
#include <string.h>

#include "core/fixture.h"
#include "platform/memory.h"

enum { KNOTS = 9000, READERS = 4, QUERIES = 2000 }; /* enough chunks for the largest batches */

static trk_knot knots[KNOTS];

static trk_path *make_path(trk_curve curve) {
    knots_wandering(knots, KNOTS, 12);
    for (size_t i = 50; i < KNOTS; i += 100) { /* corners and folds */
        knots[i].flags = TRK_KNOT_IN | TRK_KNOT_OUT;
        knots[i].in = (trk_vec3){-3, 2, 0};
        knots[i].out = (trk_vec3){1, 2, 0};
    }
    return trk_path_create(&(trk_path_desc){.knots = knots, .knot_count = KNOTS, .curve = curve},
                           NULL);
}

static void any_number_of_threads_gives_the_same_bytes(void **state) {
    (void)state;
    for (uint32_t subdivisions = 0; subdivisions <= 32; subdivisions += 32) {
        trk_path *path = make_path(subdivisions ? TRK_CURVE_SPLINE : TRK_CURVE_SMOOTH);
        trk_mesh_desc desc = {.subdivisions = subdivisions, .max_error = 0.1, .threads = 1};
        trk_mesh *single = trk_mesh_create(path, &desc, NULL);
        trk_mesh_info info = trk_mesh_describe(single);
        size_t slot_bytes = info.slot_vertices * sizeof(trk_vertex),
               bytes = info.slot_count * slot_bytes;
        char *expected = calloc(1, bytes), *vertices = tm_allocate_aligned(NULL, bytes, 1);
        require(expected && vertices);
        for (uint32_t id = 0; id < info.slot_count; id++)
            trk_mesh_emit_chunk(single, id, TRK_LAYOUT_STANDARD, expected + id * slot_bytes);
        trk_target target = {.vertices = vertices, .slot_count = info.slot_count};
        for (desc.threads = 2; desc.threads <= 7; desc.threads += 5) {
            trk_mesh *mesh = trk_mesh_create(path, &desc, NULL);
            for (int fused = 0; fused < 2; fused++) {
                memset(vertices, 0, bytes);
                assert_true(trk_path_splice(path, 0, (size_t)fused * KNOTS, knots,
                                            (size_t)fused * KNOTS, NULL));
                assert_true(trk_mesh_update_and_emit(mesh, &target, NULL));
                assert_int_equal(memcmp(vertices, expected, bytes), 0);
            }
            trk_mesh_destroy(mesh);
        }
        trk_mesh_destroy(single);
        free(expected);
        tm_release_aligned(NULL, vertices);
        trk_path_destroy(path);
    }
}

struct reader {
    const trk_mesh *mesh;
    double sum;
};

static void *read_mesh(void *argument) {
    struct reader *reader = argument;
    for (int i = 0; i < QUERIES; i++) {
        trk_vec3 point = trk_mesh_place(reader->mesh, 31.0 * i, i % 13 - 6);
        trk_hit hit;
        reader->sum += trk_mesh_locate(reader->mesh, point.x, point.y).s;
        point.z += 50;
        reader->sum += trk_mesh_pick_ray(reader->mesh, point, (trk_vec3){0, 0, -1}, &hit);
    }
    return NULL;
}

static void concurrent_queries_agree_with_one_thread(void **state) {
    (void)state;
    trk_path *path = make_path(TRK_CURVE_SMOOTH);
    trk_mesh *mesh = trk_mesh_create(path, &(trk_mesh_desc){.subdivisions = 4}, NULL);
    struct reader alone = {mesh, 0}, readers[READERS];
    pthread_t threads[READERS];
    read_mesh(&alone);
    for (int i = 0; i < READERS; i++) {
        readers[i] = (struct reader){mesh, 0};
        require(pthread_create(&threads[i], NULL, read_mesh, &readers[i]) == 0);
    }
    for (int i = 0; i < READERS; i++) {
        pthread_join(threads[i], NULL);
        assert_near(readers[i].sum, alone.sum, 0);
    }
    trk_mesh_destroy(mesh);
    trk_path_destroy(path);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(any_number_of_threads_gives_the_same_bytes),
        cmocka_unit_test(concurrent_queries_agree_with_one_thread),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
