/* Scenes have the size that is asked for, and each kind has what makes that kind hard. */
#include "base/array.h"
#include "bench/scenes/scenes.h"
#include "bench/within.h"

TEST_WITHIN_RUN(the_circuit_has_the_size_asked_for_and_never_folds) {
    static const size_t knot_counts[] = {8, 11, 12, 13, 23, 96, 340, 1500};
    for (size_t i = 0; i < COUNT_OF(knot_counts); i++) {
        size_t size = knot_counts[i] * 2 * BENCH_SUBDIVISIONS;
        bench_scene scene = bench_sized_scene(run, size);
        const trk_mesh *mesh = trk_meshed_mesh(bench_meshed(run, &scene), 0);
        trk_mesh_info info = trk_mesh_describe(mesh);
        assert_in_range(info.vertex_count, size, size + 2);
        assert_near(info.length / (double)knot_counts[i], 21, 3);
        for (int step = 0; step < info.length / 2; step++) {
            trk_sample at = trk_mesh_sample(mesh, 2.0 * step);
            assert_true(at.curvature * greater(at.width_left, at.width_right) < 0.8);
        }
    }
}

TEST_WITHIN_RUN(a_users_track_is_sized_by_its_subdivisions) {
    static const struct {
        size_t asked, given_subdivisions, subdivisions, size;
    } cases[] = {{0, 0, 32, 640}, {2005, 0, 100, 2005}, {1, 0, 1, 20}, {2000, 5, 5, 100}};
    run->options.file = bench_drawn_scene(run, 10).track;
    run->options.scene = "ten spans";
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        run->options.mesh.subdivisions = (uint32_t)cases[i].given_subdivisions;
        bench_scene scene = bench_sized_scene(run, cases[i].asked);
        assert_int_equal(scene.mesh.subdivisions, cases[i].subdivisions);
        assert_int_equal(scene.size, cases[i].size);
    }
}

static const trk_track *create(bench_run *run, const char *workload) {
    const bench_kind *kind = bench_kinds;
    while (strcmp(kind->workload, workload) != 0)
        require((++kind)->workload);
    return bench_kind_scene(run, kind).track;
}

typedef struct summary {
    trk_path_desc path; /* the first, without its knots */
    size_t path_count, repeats;
    size_t folds; /* knots whose circle with their neighbours is tighter than the half-width */
    double least_step, greatest_step;
} summary;

static summary summarise(bench_run *run, const char *workload) {
    const trk_track *track = create(run, workload);
    summary found = {.path = trk_path_describe(trk_track_path(track, 0)),
                     .path_count = trk_track_describe(track).path_count,
                     .least_step = INFINITY};
    const trk_knot *knots = found.path.knots;
    size_t count = found.path.knot_count;
    for (size_t i = !found.path.closed; i + !found.path.closed < count; i++) {
        trk_vec3 in = v3_sub(knots[i].position, knots[(i + count - 1) % count].position);
        trk_vec3 out = v3_sub(knots[(i + 1) % count].position, knots[i].position);
        double sides = v3_length(in) * v3_length(out) * v3_length(v3_add(in, out));
        found.folds += 2 * fabs(v3_cross(in, out).z) * knots[i].width_left > sides;
        found.repeats += v3_length(out) == 0;
        found.least_step = lesser(found.least_step, v3_length(out));
        found.greatest_step = greater(found.greatest_step, v3_length(out));
    }
    found.path.knots = NULL;
    return found;
}

TEST_WITHIN_RUN(the_survey_is_an_even_loop_with_a_fold_and_fits_with_few_knots) {
    summary survey = summarise(run, "surveyed-360");
    assert_true(survey.path.closed);
    assert_near(survey.least_step, 5, 0.4);
    assert_near(survey.greatest_step, 5, 0.4);
    assert_in_range(survey.folds, 1, 2);
    assert_true(summarise(run, "fitted").path.knot_count < survey.path.knot_count / 4);
}

TEST_WITHIN_RUN(drawings_and_the_map_are_loops_of_long_spans) {
    summary drawn = summarise(run, "drawn"), map = summarise(run, "map"),
            svg = summarise(run, "svg");
    assert_true(drawn.path.closed && map.path.closed && svg.path.closed);
    assert_int_equal(drawn.path.knot_count, 25);
    assert_true(drawn.least_step > 20);
    assert_true(map.greatest_step > 20 * map.least_step);
    assert_true(svg.greatest_step > 10 * svg.least_step);
}

TEST_WITHIN_RUN(the_ride_has_segments_that_fold_and_the_log_has_stops) {
    summary ride = summarise(run, "ride"), log = summarise(run, "log");
    assert_true(ride.path_count > 1 && ride.folds > 10);
    assert_true(!log.path.closed && log.repeats > 10 && log.folds > 100);
}

TEST_WITHIN_RUN(scenes_of_points_have_the_curve_of_a_file_of_points) {
    static const char text[] = "x,y\n0,0\n50,0\n90,40\n";
    static const char *const workloads[] = {"surveyed", "drawn", "map", "ride", "log"};
    trk_track *file = trk_track_read_memory(text, strlen(text), "points.csv", NULL, NULL);
    require(file != NULL);
    for (size_t i = 0; i < COUNT_OF(workloads); i++)
        assert_int_equal(summarise(run, workloads[i]).path.curve,
                         trk_path_describe(trk_track_path(file, 0)).curve);
    trk_track_destroy(file);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_circuit_has_the_size_asked_for_and_never_folds),
        cmocka_unit_test(a_users_track_is_sized_by_its_subdivisions),
        cmocka_unit_test(the_survey_is_an_even_loop_with_a_fold_and_fits_with_few_knots),
        cmocka_unit_test(drawings_and_the_map_are_loops_of_long_spans),
        cmocka_unit_test(the_ride_has_segments_that_fold_and_the_log_has_stops),
        cmocka_unit_test(scenes_of_points_have_the_curve_of_a_file_of_points),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
