/* The scene of each kind has what makes that kind hard, whatever curve joins its knots. */
#include "base/array.h"
#include "bench/regen/kinds.h"
#include "support/test.h"

static trk_track *create(const char *workload) {
    size_t i = 0;
    while (strcmp(track_kinds[i].workload, workload) != 0)
        require(++i < track_kind_count);
    trk_track *track = track_kind_create(&track_kinds[i], NULL);
    require(track != NULL);
    return track;
}

typedef struct summary {
    trk_path_desc path; /* the first, without its knots */
    size_t path_count, repeats;
    size_t folds; /* knots whose circle with their neighbours is tighter than the half-width */
    double least_step, greatest_step;
} summary;

static summary summarise(const char *workload) {
    trk_track *track = create(workload);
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
    trk_track_destroy(track);
    return found;
}

static void the_survey_is_an_even_loop_with_a_fold_and_fits_with_few_knots(void **state) {
    (void)state;
    summary survey = summarise("surveyed-360");
    assert_true(survey.path.closed);
    assert_near(survey.least_step, 5, 0.4);
    assert_near(survey.greatest_step, 5, 0.4);
    assert_in_range(survey.folds, 1, 2);
    assert_true(summarise("fitted").path.knot_count < survey.path.knot_count / 4);
}

static void drawings_and_the_map_are_loops_of_long_spans(void **state) {
    (void)state;
    summary drawn = summarise("drawn"), map = summarise("map"), svg = summarise("svg");
    assert_true(drawn.path.closed && map.path.closed && svg.path.closed);
    assert_int_equal(drawn.path.knot_count, 25);
    assert_true(drawn.least_step > 20);
    assert_true(map.greatest_step > 20 * map.least_step);
    assert_true(svg.greatest_step > 10 * svg.least_step);
}

static void the_ride_has_segments_that_fold_and_the_log_has_stops(void **state) {
    (void)state;
    summary ride = summarise("ride"), log = summarise("log");
    assert_true(ride.path_count > 1 && ride.folds > 10);
    assert_true(!log.path.closed && log.repeats > 10 && log.folds > 100);
}

static void scenes_of_points_have_the_curve_of_a_file_of_points(void **state) {
    (void)state;
    static const char text[] = "x,y\n0,0\n50,0\n90,40\n";
    static const char *const workloads[] = {"surveyed", "drawn", "map", "ride", "log"};
    trk_track *file = trk_track_read_memory(text, strlen(text), "points.csv", NULL, NULL);
    require(file != NULL);
    for (size_t i = 0; i < COUNT_OF(workloads); i++)
        assert_int_equal(summarise(workloads[i]).path.curve,
                         trk_path_describe(trk_track_path(file, 0)).curve);
    trk_track_destroy(file);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_survey_is_an_even_loop_with_a_fold_and_fits_with_few_knots),
        cmocka_unit_test(drawings_and_the_map_are_loops_of_long_spans),
        cmocka_unit_test(the_ride_has_segments_that_fold_and_the_log_has_stops),
        cmocka_unit_test(scenes_of_points_have_the_curve_of_a_file_of_points),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
