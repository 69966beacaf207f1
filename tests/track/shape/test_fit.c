/* Fitting and smoothing. */

#include "base/random.h"
#include "track/shape/knots.h"
#include "track/shape/shapes.h"

#define SPA TEST_DATA "/tum/tracks/Spa.csv"

enum { MAX_POINTS = 3000, TRIALS = 40 };

static trk_knot points[MAX_POINTS];

static trk_track *fitted(size_t count, bool closed, double max_error) {
    trk_track *track = track_of(points, count, closed);
    reshape(track, (trk_shape_desc){.fit = &max_error});
    return track;
}

static void lay_ellipse(size_t count, double a, double b, double noise) {
    uint64_t random = 1;
    for (size_t i = 0; i < count; i++) {
        double turn = 2 * PI * (double)i / (double)count;
        points[i] = knot_at(a * cos(turn) + noise * gaussian(&random),
                            b * sin(turn) + noise * gaussian(&random), 0);
    }
}

/* By brute force over chords of the curve, each 1/64 of a span. */
static double distance_to_curve(trk_path_desc path, trk_vec3 point) {
    double least = INFINITY;
    for (size_t span = 0; span + !path.closed < path.knot_count; span++) {
        const trk_knot *from = &path.knots[span];
        const trk_knot *to = &path.knots[(span + 1) % path.knot_count];
        double reach =
            v3_distance(from->position, to->position) + v3_length(from->out) + v3_length(to->in);
        bezier curve = bezier_between(from, to);
        trk_vec3 start = from->position;
        for (int step = 1; step <= 64 && v3_distance(from->position, point) < reach + least;
             step++) {
            trk_vec3 end = cut_bezier(&curve, step / 64.0).point;
            trk_vec3 way = v3_sub(end, start);
            double share = clamp(v3_dot(way, v3_sub(point, start)) / v3_dot(way, way), 0, 1);
            least = lesser(v3_distance(point, v3_lerp(start, end, share)), least);
            start = end;
        }
    }
    return least;
}

static double greatest_distance(const trk_track *track, const trk_knot *old, size_t count) {
    double greatest = 0;
    for (size_t i = 0; i < count; i++)
        greatest = greater(greatest, distance_to_curve(path_of(track, 0), old[i].position));
    return greatest;
}

/* Returns the number of knots at which the direction breaks. At the others, not even the curvature
 * may. */
static size_t count_corners(const trk_track *track) {
    trk_path_desc path = path_of(track, 0);
    trk_mesh *mesh = mesh_of(track);
    size_t corners = 0;
    for (size_t span = !path.closed; span + !path.closed < path.knot_count; span++) {
        trk_sample in =
            trk_mesh_sample_span(mesh, (span + path.knot_count - 1) % path.knot_count, 1);
        trk_sample out = trk_mesh_sample_span(mesh, span, 0);
        if (v3_distance(in.tangent, out.tangent) > 1e-6)
            corners++;
        else
            assert_near(out.plan_curvature, in.plan_curvature,
                        1e-6 + 1e-5 * fabs(in.plan_curvature));
    }
    trk_mesh_destroy(mesh);
    return corners;
}

static void assert_curvature(const trk_track *track, double curvature, double tolerance) {
    trk_mesh *mesh = mesh_of(track);
    for (int i = 0; i <= 500; i++)
        assert_near(trk_mesh_sample(mesh, trk_mesh_describe(mesh).length * i / 500).plan_curvature,
                    curvature, tolerance);
    trk_mesh_destroy(mesh);
}

static void a_fit_to_zero_passes_through_every_point(void **state) {
    (void)state;
    lay_ellipse(16, 50, 50, 0);
    trk_track *track = fitted(16, true, 0);
    assert_int_equal(path_of(track, 0).knot_count, 16);
    for (size_t i = 0; i < 16; i++)
        assert_near(v3_distance(path_of(track, 0).knots[i].position, points[i].position), 0, 0);
    assert_curvature(track, 0.02, 0.02 * 0.02);
    assert_int_equal(count_corners(track), 0);
    trk_track_destroy(track);

    track = fitted(9, false, 0); /* a free end goes on bending */
    assert_curvature(track, 0.02, 0.02 * 0.15);
    trk_track_destroy(track);
}

/* SciPy's splprep needs 172 knots. */
static void a_real_circuit_needs_few_knots(void **state) {
    (void)state;
    trk_track *old = read_file(SPA, NULL);
    trk_track *track = read_file(SPA, NULL);
    reshape(track, (trk_shape_desc){.fit = &(double){0.25}});
    assert_in_range(path_of(track, 0).knot_count, 100, 300);
    assert_int_equal(count_corners(track), 0);
    assert_true(greatest_distance(track, path_of(old, 0).knots, path_of(old, 0).knot_count) <
                0.252);
    trk_track_destroy(track);
    trk_track_destroy(old);
}

static void noise_is_not_followed(void **state) {
    (void)state;
    static const size_t counts[] = {300, 3000}; /* steps of 20 and 2 standard deviations */
    for (size_t i = 0; i < COUNT_OF(counts); i++) {
        lay_ellipse(counts[i], 100, 100, 0.1);
        trk_track *track = fitted(counts[i], true, 0.5);
        assert_in_range(path_of(track, 0).knot_count, 6, 16);
        assert_curvature(track, 0.01, 0.0015);
        assert_int_equal(count_corners(track), 0);
        trk_track_destroy(track);
    }
}

static void a_lone_wild_fix_is_ignored(void **state) {
    (void)state;
    static const double jumps[] = {2.5, -10, 5000};
    for (size_t i = 0; i < 2 * COUNT_OF(jumps); i++) {
        lay_ellipse(300, 100, 100, i % 2 ? 0.1 : 0);
        points[75].position.y += jumps[i / 2];
        points[0].position.x += jumps[i / 2];
        trk_track *track = fitted(300, true, 0.5);
        assert_curvature(track, 0.01, 0.0015);
        assert_true(has_notice(track, "ignores 2 points"));
        trk_track_destroy(track);
    }
}

static void a_parked_logger_leaves_no_tangle(void **state) {
    (void)state;
    uint64_t random = 3;
    for (size_t i = 0; i < 1200; i++) {
        double noise = i >= 100 && i < 1100 ? 0.5 : 0;
        double x = 2 * (lesser((double)i, 100) + greater((double)i - 1100, 0));
        points[i] = knot_at(x + noise * gaussian(&random), noise * gaussian(&random),
                            noise * gaussian(&random));
    }
    trk_track *track = fitted(1200, false, 0.5);
    trk_mesh *mesh = mesh_of(track);
    assert_near(trk_mesh_describe(mesh).length, 398, 1);
    assert_in_range(path_of(track, 0).knot_count, 2, 10);
    trk_mesh_destroy(mesh);
    trk_track_destroy(track);
}

static void real_corners_stay_sharp(void **state) {
    (void)state;
    static const trk_vec3 corners[] = {
        {0, 0, 0}, {100, 0, 0}, {100, 100, 0}, {0, 100, 0}, {0, 0, 0}};
    uint64_t random = 2;
    for (int trial = 0; trial < 8; trial++) {
        double noise = trial % 4 == 3 ? 0.05 : 0;
        size_t per_side = trial % 4 ? 100 : 4;
        for (size_t i = 0; i < 4 * per_side; i++) {
            size_t place = (i + (trial < 4 ? 0 : per_side / 2)) % (4 * per_side);
            trk_vec3 at = v3_lerp(corners[place / per_side], corners[place / per_side + 1],
                                  (double)(place % per_side) / (double)per_side);
            points[i] =
                knot_at(at.x + noise * gaussian(&random), at.y + noise * gaussian(&random), 0);
        }
        trk_track *track = fitted(4 * per_side, true, trial % 4 == 2 ? 0 : 0.25);
        trk_mesh *mesh = mesh_of(track);
        assert_int_equal(count_corners(track), 4);
        assert_near(trk_mesh_describe(mesh).length, 400, 1e-6 + 4 * noise);
        if (trial % 4 != 2)
            assert_in_range(path_of(track, 0).knot_count, 4, noise > 0 ? 8 : 5);
        trk_mesh_destroy(mesh);
        trk_track_destroy(track);
    }
}

static void a_long_straight_between_dense_bends_stays_straight(void **state) {
    (void)state;
    for (size_t i = 0; i < 26; i++) {
        double turn = PI * (double)(i % 13) / 12;
        double side = i < 13 ? 1 : -1;
        points[i] = knot_at(side * (300 + 20 * sin(turn)), -side * 20 * cos(turn), 0);
    }
    for (int exact = 0; exact < 2; exact++) {
        trk_track *track = fitted(26, true, exact ? 0 : 0.25);
        trk_mesh *mesh = mesh_of(track);
        assert_near(fabs(trk_mesh_locate(mesh, 0, 20).d), 0, 8); /* unguided, it swings by 20 */
        assert_int_equal(count_corners(track), 0);
        trk_mesh_destroy(mesh);
        trk_track_destroy(track);
    }
}

static void drawn_curves_are_fitted_between_their_knots_too(void **state) {
    (void)state;
    points[0] = knot_at(0, 0, 0);
    points[1] = knot_at(100, 0, 0);
    points[0].out = (trk_vec3){50, 80, 0};
    points[1].in = (trk_vec3){-50, -80, 0};
    points[0].flags = TRK_KNOT_OUT;
    points[1].flags = TRK_KNOT_IN;
    trk_track *track = track_of(points, 2, false);
    trk_mesh *old = mesh_of(track);
    for (int i = 0; i <= 100; i++)
        points[i].position = trk_mesh_sample_span(old, 0, i / 100.0).position;
    reshape(track, (trk_shape_desc){.fit = &(double){0.1}});
    assert_true(greatest_distance(track, points, 101) < 0.15);
    trk_mesh_destroy(old);
    trk_track_destroy(track);
}

/* A centre line that wanders by nearly the tolerance, between widths that wander with it. */
static void the_edges_are_within_the_tolerance_too(void **state) {
    (void)state;
    for (trk_curve curve = TRK_CURVE_SPLINE; curve <= TRK_CURVE_SMOOTH; curve += 2) {
        for (size_t i = 0; i <= 200; i++) {
            points[i] = knot_at(5.0 * (double)i, 0.4 * sin((double)i / 2), 0);
            points[i].width_left = 6 + 0.4 * sin((double)i / 2.1) + sin((double)i / 20);
        }
        trk_track *track = trk_track_create(NULL, NULL);
        assert_true(trk_track_insert_path(
            track, 0, &(trk_path_desc){.knots = points, .knot_count = 201, .curve = curve}, NULL,
            NULL));
        reshape(track, (trk_shape_desc){.fit = &(double){0.5}});
        assert_in_range(path_of(track, 0).knot_count, 2, 100);
        trk_mesh *mesh = mesh_of(track);
        for (size_t i = 1; i < 200; i++) {
            trk_vec3 at = points[i].position;
            assert_near(trk_mesh_locate(mesh, at.x, at.y + points[i].width_left).margin, 0, 0.5);
        }
        trk_mesh_destroy(mesh);
        trk_track_destroy(track);
    }
}

static void widths_bank_parts_and_channels_follow(void **state) {
    (void)state;
    double values[201];
    for (size_t i = 0; i <= 200; i++) {
        values[i] = (double)i;
        points[i] = knot_at((double)i, 0, 0);
        points[i].width_left += greater(3 - fabs((double)i - 50) / 10, 0);
        points[i].bank = clamp((double)i - 120, 0, 20) / 100;
        points[i].absent_parts = i >= 177;
    }
    trk_track *track = trk_track_create(NULL, NULL);
    assert_true(trk_track_insert_path(
        track, 0, &(trk_path_desc){.knots = points, .knot_count = 201},
        &(trk_path_details){.channels = &(trk_channel){"x", values}, .channel_count = 1}, NULL));
    reshape(track, (trk_shape_desc){.fit = &(double){0.05}});
    trk_path_desc path = path_of(track, 0);
    trk_mesh *mesh = mesh_of(track);
    assert_in_range(path.knot_count, 8, 12);
    for (int i = 0; i <= 200; i++) {
        assert_near(trk_mesh_sample(mesh, i).width_left, points[i].width_left, 0.05);
        assert_near(trk_mesh_sample(mesh, i).bank, points[i].bank, 0.05 / 4);
        assert_int_equal(path.knots[trk_mesh_sample(mesh, i + 0.5).span].absent_parts, i >= 177);
    }
    for (size_t i = 0; i < path.knot_count; i++)
        assert_near(channel_of(track, 0, "x")[i], path.knots[i].position.x, 1e-6);
    trk_mesh_destroy(mesh);
    trk_track_destroy(track);
}

/* Walks that wander, turn sharply, repeat points and take uneven steps, far from the origin. */
static void any_path_is_fitted_within_the_distance(void **state) {
    (void)state;
    for (uint64_t seed = 0; seed < TRIALS; seed++) {
        uint64_t random = seed;
        size_t count = 2 + random_below(&random, seed % 2 ? 8 : 60);
        double unevenness = random_between(&random, 0, 3);
        double heading = 0;
        trk_vec3 at = {5e5, 4e6, 0};
        for (size_t i = 0; i < count; i++) {
            double step =
                random_below(&random, 12) ? exp(unevenness * random_between(&random, 0, 1)) : 0;
            heading += gaussian(&random) * (random_below(&random, 10) ? 0.2 : 2);
            at = v3_add_scaled(at, (trk_vec3){cos(heading), sin(heading), 0.05 * gaussian(&random)},
                               step);
            points[i] = knot_at(at.x, at.y, at.z);
        }
        double max_error = (double[]){0, 0.01, 0.3, 5}[random_below(&random, 4)];
        trk_track *track = fitted(count, random_below(&random, 2), max_error);
        if (trk_track_describe(track).notice_count > 0)
            assert_true(has_notice(track, "ignores") && !has_notice(track, "misses"));
        else if (v3_distance(at, points->position) > 0)
            assert_near(greatest_distance(track, points, count), 0, max_error * 1.01 + 0.01);
        trk_track_destroy(track);
    }
}

/* Splices in a replacement for the knots from 250 to 49 of a loop of 300. */
static void splice_round_the_start(trk_track *track, const trk_replacement *new) {
    assert_true(
        trk_track_splice(track, 0, 250, 50, new->knots, new->knot_count, new->values, NULL));
    assert_true(trk_track_splice(track, 0, 0, 50, NULL, 0, NULL, NULL));
}

static void a_range_leaves_the_rest_of_its_path_alone(void **state) {
    (void)state;
    lay_ellipse(300, 100, 100, 0.05);
    for (int smooth = 0; smooth < 2; smooth++) {
        trk_track *track = track_of(points, 300, true);
        trk_mesh *old = mesh_of(track);
        trk_replacement *new = smooth ? trk_track_smooth(track, 0, 250, 100, 40, NULL)
                                      : trk_track_fit(track, 0, 250, 100, 0.3, NULL);
        require(new);
        assert_in_range(new->knot_count, smooth ? 100 : 3, smooth ? 100 : 15);
        assert_in_range(1000 * new->greatest_error, 50, smooth ? 600 : 300);
        splice_round_the_start(track, new);
        trk_mesh *mesh = mesh_of(track);
        size_t last = path_of(track, 0).knot_count - 1;
        assert_near(v3_distance(trk_mesh_sample_span(mesh, last, 0.5).position,
                                trk_mesh_sample_span(old, 49, 0.5).position),
                    0, 1e-9);
        assert_near(v3_distance(trk_mesh_sample_span(mesh, 199, 0.5).position,
                                trk_mesh_sample_span(old, 249, 0.5).position),
                    0, 1e-9);
        assert_near(v3_distance(trk_mesh_sample_span(mesh, 200, 0).tangent,
                                trk_mesh_sample_span(old, 250, 0).tangent),
                    0, 1e-6);
        assert_near(v3_distance(trk_mesh_sample_span(mesh, last - 1, 1).tangent,
                                trk_mesh_sample_span(old, 49, 0).tangent),
                    0, 1e-6);
        trk_replacement_destroy(new);
        trk_mesh_destroy(mesh);
        trk_mesh_destroy(old);
        trk_track_destroy(track);
    }
}

static void smoothing_takes_out_wiggles_and_keeps_the_radius(void **state) {
    (void)state;
    for (size_t i = 0; i < 600; i++) {
        double turn = 2 * PI * (double)i / 600;
        double wiggle = 0.3 * sin(40 * turn); /* 16 m long */
        points[i] = knot_at((100 + wiggle) * cos(turn), (100 + wiggle) * sin(turn), 0);
        points[i].width_left += wiggle;
    }
    trk_track *track = track_of(points, 600, true);
    trk_replacement *new = trk_track_smooth(track, 0, 0, 600, 30, NULL);
    require(new &&new->knot_count == 600);
    for (size_t i = 0; i < 600; i++) {
        assert_near(v3_length(new->knots[i].position), 100, 0.03);
        assert_near(new->knots[i].width_left, 4, 0.03);
        assert_int_equal(new->knots[i].flags, 0);
    }
    trk_error error;
    assert_null(trk_track_smooth(track, 0, 0, 601, 30, &error));
    assert_message(&error, TRK_ERROR_INPUT, "the path has 600");
    assert_null(trk_track_fit(track, 0, 0, 600, NAN, &error));
    trk_replacement_destroy(new);
    trk_track_destroy(track);
}

static int run_real_tests(void) {
    if (!*TEST_DATA)
        return skip_for_lack_of_data();
    const struct CMUnitTest tests[] = {cmocka_unit_test(a_real_circuit_needs_few_knots)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}

int main(int argc, char **argv) {
    if (argc > 1 && strcmp(argv[1], "real") == 0)
        return run_real_tests();
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_fit_to_zero_passes_through_every_point),
        cmocka_unit_test(noise_is_not_followed),
        cmocka_unit_test(a_lone_wild_fix_is_ignored),
        cmocka_unit_test(a_parked_logger_leaves_no_tangle),
        cmocka_unit_test(real_corners_stay_sharp),
        cmocka_unit_test(a_long_straight_between_dense_bends_stays_straight),
        cmocka_unit_test(drawn_curves_are_fitted_between_their_knots_too),
        cmocka_unit_test(the_edges_are_within_the_tolerance_too),
        cmocka_unit_test(widths_bank_parts_and_channels_follow),
        cmocka_unit_test(any_path_is_fitted_within_the_distance),
        cmocka_unit_test(a_range_leaves_the_rest_of_its_path_alone),
        cmocka_unit_test(smoothing_takes_out_wiggles_and_keeps_the_radius),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
