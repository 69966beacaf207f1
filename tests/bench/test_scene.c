/* The built-in circuit, the sizes of scenes, and the checks of what a job wrote. */
#include "base/array.h"
#include "bench/job.h"
#include "support/test.h"

static void create_job(bench_job *job, bench_scene *scene, bench_buffer *buffer, size_t size) {
    require(bench_scene_create(scene, &(bench_options){0}, size, NULL));
    *buffer = (bench_buffer){0};
    *job = (bench_job){.scene = scene, .buffer = buffer};
    require(bench_job_create(job, &scene->path, &scene->mesh, NULL));
}

static void free_job(bench_job *job, bench_scene *scene) {
    bench_job_free(job);
    free(job->buffer->bytes);
    bench_scene_free(scene);
}

static void the_circuit_has_the_size_asked_for_and_never_folds(void **state) {
    (void)state;
    static const size_t knot_counts[] = {8, 11, 12, 13, 23, 96, 340, 1500};
    for (size_t i = 0; i < COUNT_OF(knot_counts); i++) {
        size_t size = knot_counts[i] * 2 * BENCH_SUBDIVISIONS;
        bench_scene scene;
        bench_buffer buffer;
        bench_job job;
        create_job(&job, &scene, &buffer, size);
        trk_mesh_info info = trk_mesh_describe(job.mesh);
        assert_in_range(info.vertex_count, size, size + 2);
        assert_near(info.length / (double)knot_counts[i], 21, 3);
        for (int step = 0; step < info.length / 2; step++) {
            trk_sample at = trk_mesh_sample(job.mesh, 2.0 * step);
            assert_true(at.curvature * greater(at.width_left, at.width_right) < 0.8);
        }
        free_job(&job, &scene);
    }
}

/* Each sector has a hairpin whose radius is under the half-width, though its knots alone do not. */
static void the_real_circuit_closes_evenly_and_folds_once_a_sector(void **state) {
    (void)state;
    bench_scene scene;
    require(bench_real_scene_create(&scene, &(bench_options){0}, NULL));
    bench_buffer buffer = {0};
    bench_job job = {.scene = &scene, .buffer = &buffer};
    require(bench_job_create(&job, &scene.path, &scene.mesh, NULL));
    size_t count = scene.path.knot_count, folds = 0;
    bool was_folded = false;
    for (size_t i = 0; i < count; i++) {
        const trk_knot *knot = &scene.knots[i];
        assert_near(v3_distance(knot->position, scene.knots[(i + 1) % count].position), 5, 0.02);
        assert_int_equal(knot->flags, 0);
        trk_sample at = trk_mesh_sample_span(job.mesh, i, 0);
        bool folded = at.plan_curvature * at.width_left > 1;
        folds += folded && !was_folded;
        was_folded = folded;
    }
    assert_int_equal(folds, BENCH_USUAL_SECTORS);
    assert_near((double)trk_mesh_describe(job.mesh).section_count / (double)count, 1.7, 0.4);
    free_job(&job, &scene);
}

static void a_users_track_is_sized_by_its_subdivisions(void **state) {
    (void)state;
    trk_knot knots[11];
    bench_circuit(knots, 11);
    bench_options options = {.track = &(trk_path_desc){.knots = knots, .knot_count = 11}};
    static const struct {
        size_t asked, given_subdivisions, subdivisions, size;
    } cases[] = {{0, 0, 32, 640}, {2005, 0, 100, 2005}, {1, 0, 1, 20}, {2000, 5, 5, 100}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        bench_scene scene;
        options.mesh.subdivisions = (uint32_t)cases[i].given_subdivisions;
        require(bench_scene_create(&scene, &options, cases[i].asked, NULL));
        assert_int_equal(scene.mesh.subdivisions, cases[i].subdivisions);
        assert_int_equal(scene.size, cases[i].size);
        bench_scene_free(&scene);
    }
}

static void a_scene_past_the_limit_is_refused(void **state) {
    (void)state;
    bench_scene scene;
    trk_error error;
    assert_false(bench_scene_create(&scene, &(bench_options){0}, 2UL * TRK_MAX_VERTICES, &error));
    assert_int_equal(error.status, TRK_ERROR_LIMIT);
}

static void the_check_catches_a_wrong_byte_stale_vertices_and_a_stale_mesh(void **state) {
    (void)state;
    bench_scene scene;
    bench_buffer buffer;
    bench_job job;
    create_job(&job, &scene, &buffer, 4096);
    require(bench_job_regenerate(&job, NULL));
    assert_true(bench_job_check_buffer(&job, NULL));

    trk_mesh_info info = trk_mesh_describe(job.mesh);
    ((trk_vertex *)buffer.bytes)[info.first_chunk * info.slot_vertices + 3].v += 1;
    assert_false(bench_job_check_buffer(&job, NULL));

    require(bench_job_emit(&job, NULL));
    trk_knot moved = job.lifted[5];
    moved.position.x += 1;
    require(trk_path_splice(job.path, 5, 1, &moved, 1, NULL));
    assert_false(bench_job_check_mesh(&job, NULL));
    require(trk_mesh_update(job.mesh, NULL));
    assert_true(bench_job_check_mesh(&job, NULL));
    assert_false(bench_job_check_buffer(&job, NULL));
    free_job(&job, &scene);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_circuit_has_the_size_asked_for_and_never_folds),
        cmocka_unit_test(the_real_circuit_closes_evenly_and_folds_once_a_sector),
        cmocka_unit_test(a_users_track_is_sized_by_its_subdivisions),
        cmocka_unit_test(a_scene_past_the_limit_is_refused),
        cmocka_unit_test(the_check_catches_a_wrong_byte_stale_vertices_and_a_stale_mesh),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
