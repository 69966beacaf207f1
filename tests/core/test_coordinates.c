/* Track coordinates: there and back, misses, journeys and samples. */
#include "core/reference.h"

static void assert_location(trk_location location, bool hit, double s, double d, double margin) {
    assert_int_equal(location.hit, hit);
    assert_near(location.s, s, 1e-6);
    assert_near(location.d, d, 1e-6);
    assert_near(location.margin, margin, 1e-6);
}

static void polylines_have_exact_coordinates(void **state) {
    (void)state;
    const double bend[][2] = {{0, 0}, {10, 0}, {18, 6}},
                 hook[][2] = {{0, 0}, {50, 0}, {50, 10}, {0, 10}};
    for (uint32_t steps = 0; steps < 600; steps = 8 * steps + 1) {
        trk_mesh_desc desc = {.subdivisions = steps};
        struct track track = track_in_plan(bend, 3, 2, TRK_CURVE_POLYLINE, desc);
        assert_location(trk_mesh_locate(track.mesh, 14, 3), true, 15, 0, 1);
        track_free(&track);
        track = track_in_plan(hook, 4, 4, TRK_CURVE_POLYLINE, desc);
        assert_location(trk_mesh_locate(track.mesh, 5, 9), true, 105, 1, 1);
        assert_location(trk_mesh_locate(track.mesh, 25, -5), false, 25, -5, -3);
        assert_location(trk_mesh_locate(track.mesh, -3, 0.5), false, 0, 0.5, -3);
        assert_location(trk_mesh_locate(track.mesh, -4, 10), false, 110, 0, -4);
        assert_location(trk_mesh_locate(track.mesh, 51.5, -1.5), true, 50, -1.5, 0.5);
        assert_location(trk_mesh_locate(track.mesh, 48.5, 1), true, 48.5, 1, 1);
        assert_location(trk_mesh_locate(track.mesh, 49, 1.5), true, 51.5, 1, 1);
        track_free(&track);
    }
}

static void outside_a_bevel_d_is_the_distance_to_the_knot(void **state) {
    (void)state;
    const double points[][2] = {{0, 0}, {10, 0}, {0, 1}};
    struct track track = track_in_plan(points, 3, 2, TRK_CURVE_POLYLINE, (trk_mesh_desc){0});
    assert_location(trk_mesh_locate(track.mesh, 14, -3), false, 10, -5, -4);
    track_free(&track);
}

static void a_sloped_banked_track_agrees_with_the_reference_both_ways(void **state) {
    (void)state;
    trk_knot knots[20];
    knots_wandering(knots, 20, 2);
    for (uint32_t steps = 0; steps < 600; steps = 8 * steps + 1) {
        struct track track = track_make((trk_path_desc){.knots = knots, .knot_count = 20},
                                        (trk_mesh_desc){.subdivisions = steps});
        uint64_t seed = steps;
        double start = 0;
        for (size_t i = 0; i < 19; i++) {
            struct reference_span span = reference_span(knots, 20, i);
            for (int k = 0; k < 10; k++) {
                double t = random_between(&seed, 0, 1), d = random_between(&seed, -7, 7);
                double s = start + reference_length(&span, 0, t, 500);
                struct reference_section section = reference_section(&span, t);
                trk_vec3 point = v3_add_scaled(section.centre, section.side, d);
                trk_location location = trk_mesh_locate(track.mesh, point.x, point.y);
                assert_near(location.s, s, 0.2 * MM);
                assert_near(location.d, d, 0.2 * MM);
                if (location.margin > 0)
                    assert_near(location.z, point.z, 0.2 * MM);
                assert_near(v3_distance(trk_mesh_place(track.mesh, s, d), point), 0, 0.2 * MM);
            }
            start += reference_length(&span, 0, 1, 2000);
        }
        track_free(&track);
    }
}

/* East along y = 0, round to the left, and south across itself at x = 0 and the given height. */
static struct track crossing(double height) {
    trk_knot knots[] = {knot_at(-50, 0, 0, 8), knot_at(40, 0, 0, 8), knot_at(40, 40, 0, 8),
                        knot_at(0, 40, height, 8), knot_at(0, -50, height, 8)};
    return track_make((trk_path_desc){.knots = knots, .knot_count = 5, .curve = TRK_CURVE_POLYLINE},
                      (trk_mesh_desc){0});
}

static void at_a_crossing_the_highest_wins_then_the_nearer_centre_line(void **state) {
    (void)state;
    struct track bridge = crossing(6), level = crossing(0);
    assert_near(trk_mesh_locate(bridge.mesh, 3, 0).z, 6, 1e-9);
    assert_location(trk_mesh_locate(level.mesh, 3, 1), true, 53, 1, 3);
    assert_location(trk_mesh_locate(level.mesh, 1, 3), true, 207, 1, 3);
    track_free(&bridge);
    track_free(&level);
}

static void a_journey_keeps_to_its_branch_on_and_off_the_track(void **state) {
    (void)state;
    struct track track = crossing(6);
    for (int off = 0; off < 2; off++) {
        double xy[41][2];
        trk_location locations[41];
        for (int i = 0; i < 41; i++) {
            xy[i][0] = i - 20;
            xy[i][1] = off ? -4.5 : -3;
        }
        trk_mesh_locate_points(track.mesh, xy[0], 20, &(trk_locate_desc){.follow = true},
                               locations);
        trk_mesh_locate_points(track.mesh, xy[20], 21,
                               &(trk_locate_desc){.follow = true, .previous = &locations[19]},
                               locations + 20);
        for (int i = 0; i < 41; i++) {
            assert_location(locations[i], !off, 30 + i, xy[i][1], 4 + xy[i][1]);
            assert_near(locations[i].z, 0, 1e-9);
        }
    }
    track_free(&track);
}

static void a_journey_that_jumps_is_found_again(void **state) {
    (void)state;
    struct track track = crossing(0);
    const double xy[] = {-30, 0, NAN, 0, 0, -30, 20, 44.5};
    trk_location locations[4];
    trk_mesh_locate_points(track.mesh, xy, 4, &(trk_locate_desc){.follow = true, .tolerance = 1},
                           locations);
    assert_true(isnan(locations[1].s) && !locations[1].hit);
    assert_location(locations[2], true, 240, 0, 4);
    assert_location(locations[3], true, 150, -4.5, -0.5);
    track_free(&track);
}

static void samples_of_a_circle_have_its_frame_and_curvature(void **state) {
    (void)state;
    trk_knot knots[200];
    for (size_t i = 0; i < 200; i++) {
        knots[i] = knot_at(50 * cos(PI * (double)i / 100), -50 * sin(PI * (double)i / 100), 3, 4);
        knots[i].width_left = 1;
        knots[i].bank = 0.25;
    }
    struct track track = track_make(
        (trk_path_desc){.knots = knots, .knot_count = 200, .closed = true}, (trk_mesh_desc){0});
    for (int s = -400; s < 700; s += 7) {
        trk_sample sample = trk_mesh_sample(track.mesh, s);
        double x = cos(s / 50.0), y = -sin(s / 50.0);
        assert_vec3_near(sample.position, 50 * x, 50 * y, 3, MM);
        assert_vec3_near(sample.tangent, y, -x, 0, 1e-4);
        assert_vec3_near(sample.side, x * cos(0.25), y * cos(0.25), sin(0.25), 1e-4);
        assert_near(sample.curvature, 0.02, 1e-4);
        assert_near(sample.plan_curvature, -0.02, 1e-4);
        assert_near(sample.width_left + 10 * sample.width_right + 100 * sample.bank, 46, 1e-9);
    }
    assert_near(trk_mesh_sample_span(track.mesh, 50, 0).s, 25 * PI, MM);
    for (int x = 44; x < 54; x++) /* on the seam */
        assert_near(trk_mesh_locate(track.mesh, x, 0).s, 0, 1e-6);
    track_free(&track);
}

static void samples_skip_repeated_knots_and_stop_at_open_ends(void **state) {
    (void)state;
    trk_knot knots[] = {knot_at(0, 0, 0, 2), knot_at(0, 0, 0, 2), knot_at(3, 0, 4, 2),
                        knot_at(3, 0, 4, 2), knot_at(6, 0, 8, 2), knot_at(6, 0, 8, 2)};
    struct track track =
        track_make((trk_path_desc){.knots = knots, .knot_count = 6}, (trk_mesh_desc){0});
    const double distances[] = {0, 0, 5, 5, 10, 10, 10}, sd[] = {-3, 1, 12, -1};
    for (size_t i = 0; i < COUNT_OF(distances); i++)
        assert_near(trk_mesh_sample_span(track.mesh, i, 0).s, distances[i], 1e-9);
    trk_vec3 points[2];
    trk_mesh_place_points(track.mesh, sd, 2, points);
    assert_vec3_near(points[0], 0, 1, 0, 1e-9);
    assert_vec3_near(points[1], 6, -1, 8, 1e-9);
    assert_near(trk_mesh_measure(track.mesh).plan_length, 6, 1e-9);
    assert_true(isnan(trk_mesh_sample(track.mesh, NAN).position.x));
    track_free(&track);
}

static void a_wall_has_coordinates_for_a_ray(void **state) {
    (void)state;
    trk_knot knots[] = {knot_at(0, 0, 0, 4), knot_at(10, 0, 0, 4)};
    knots[0].bank = knots[1].bank = PI / 2;
    struct track track =
        track_make((trk_path_desc){.knots = knots, .knot_count = 2}, (trk_mesh_desc){0});
    trk_hit hit;
    require(trk_mesh_pick_ray(track.mesh, (trk_vec3){3, -5, 1.5}, (trk_vec3){0, 1, 0}, &hit));
    assert_location(trk_mesh_locate_hit(track.mesh, &hit), true, 3, 1.5, 0.5);
    assert_near(trk_mesh_locate(track.mesh, 3, 7).s, 3, 1e-6);
    track_free(&track);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(polylines_have_exact_coordinates),
        cmocka_unit_test(outside_a_bevel_d_is_the_distance_to_the_knot),
        cmocka_unit_test(a_sloped_banked_track_agrees_with_the_reference_both_ways),
        cmocka_unit_test(at_a_crossing_the_highest_wins_then_the_nearer_centre_line),
        cmocka_unit_test(a_journey_keeps_to_its_branch_on_and_off_the_track),
        cmocka_unit_test(a_journey_that_jumps_is_found_again),
        cmocka_unit_test(samples_of_a_circle_have_its_frame_and_curvature),
        cmocka_unit_test(samples_skip_repeated_knots_and_stop_at_open_ends),
        cmocka_unit_test(a_wall_has_coordinates_for_a_ray),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
