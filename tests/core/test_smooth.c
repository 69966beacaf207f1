/* The smooth curve: circles, straights, noise, and the widths and bank along it. */
#include "core/fixture.h"

enum { MOST_KNOTS = 400, SAMPLES = 16 };

static struct track smooth_track(const trk_knot *knots, size_t count, bool closed) {
    return track_make(
        (trk_path_desc){
            .knots = knots, .knot_count = count, .closed = closed, .curve = TRK_CURVE_SMOOTH},
        (trk_mesh_desc){0});
}

static trk_sample sample(const struct track *track, size_t index) {
    return trk_mesh_sample_span(track->mesh, index / SAMPLES, (double)(index % SAMPLES) / SAMPLES);
}

/* Round a circle about the origin, in the plane of two axes, in steps that differ up to 30-fold. */
static void knots_on_circle(trk_knot *knots, size_t count, double radius, const trk_vec3 axes[2],
                            uint64_t seed) {
    double angles[MOST_KNOTS + 1] = {0};
    for (size_t i = 0; i < count; i++)
        angles[i + 1] = angles[i] + pow(30, random_between(&seed, 0, 1));
    for (size_t i = 0; i < count; i++) {
        double angle = 2 * PI * angles[i] / angles[count];
        trk_vec3 at = v3_add_scaled(v3_scale(axes[0], cos(angle)), axes[1], sin(angle));
        knots[i] = knot_at(radius * at.x, radius * at.y, radius * at.z, 3);
    }
}

static void points_on_a_circle_give_that_circle_in_any_plane(void **state) {
    (void)state;
    const trk_vec3 planes[][2] = {
        {{1, 0, 0}, {0, 1, 0}}, {{0.8, 0, 0.6}, {0, 1, 0}}, {{0, 0, -1}, {0.6, 0.8, 0}}};
    for (uint64_t seed = 0; seed < 24; seed++) {
        trk_knot knots[60];
        size_t count = seed % 4 < 2 ? 60 : 24;
        bool closed = seed % 2;
        knots_on_circle(knots, count, 9, planes[seed % 3], seed);
        struct track track = smooth_track(knots, count, closed);
        for (size_t i = 0; i < (count - !closed) * SAMPLES; i++) {
            assert_near(v3_length(sample(&track, i).position), 9, MM);
            assert_near(sample(&track, i).curvature * 9, 1, 0.01);
        }
        track_free(&track);
    }
}

static void a_vertical_loop_is_upside_down_at_its_top(void **state) {
    (void)state;
    trk_knot knots[17];
    for (size_t i = 0; i < COUNT_OF(knots); i++) {
        double angle = PI * (double)i / 8;
        knots[i] = knot_at(10 * sin(angle), angle / 2, 10 - 10 * cos(angle), 2);
    }
    struct track track = smooth_track(knots, COUNT_OF(knots), false);
    assert_near(trk_mesh_sample_span(track.mesh, 8, 0).normal.z, -1, 0.02);
    assert_near(trk_mesh_sample_span(track.mesh, 15, 1).normal.z, 1, 0.02);
    assert_int_equal(count_turned_over(&track.surface), 0);
    track_free(&track);
}

/* The greatest jump of the curvature at a knot, as a share of the greatest curvature. */
static double greatest_jump(const struct track *track, size_t first, size_t end) {
    double jump = 0, peak = 0;
    for (size_t i = first; i < end; i++) {
        double after = trk_mesh_sample_span(track->mesh, i, 0).plan_curvature;
        jump =
            greater(jump, fabs(after - trk_mesh_sample_span(track->mesh, i - 1, 1).plan_curvature));
        peak = greater(peak, fabs(after));
    }
    return jump / peak;
}

/* A knot every 5 m of straights and arcs, whose true curvature jumps. */
static size_t surveyed_knots(trk_knot knots[MOST_KNOTS]) {
    trk_vec3 at = {0};
    double heading = 0;
    for (size_t i = 0; i < 120; i++) {
        knots[i] = knot_at(at.x, at.y, 0, 10);
        heading += i % 12 < 7 ? 0 : 0.35 * sin((double)(i - i % 12));
        at = v3_add_scaled(at, (trk_vec3){cos(heading), sin(heading), 0}, 5);
    }
    return 120;
}

static void curvature_hardly_jumps_at_a_knot(void **state) {
    (void)state;
    trk_knot knots[MOST_KNOTS];
    size_t count = surveyed_knots(knots);
    struct track track = smooth_track(knots, count, false);
    assert_near(greatest_jump(&track, 1, count - 1), 0, 0.04);
    track_free(&track);
}

static void the_curve_follows_a_given_handle_and_is_smooth_beside_it(void **state) {
    (void)state;
    trk_knot knots[11];
    for (size_t i = 0; i < COUNT_OF(knots); i++)
        knots[i] = knot_at(30 * (double)i, 0, 0, 4);
    knots[5].out = (trk_vec3){9.8, 2, 0};
    knots[5].flags = TRK_KNOT_OUT;
    struct track track = smooth_track(knots, COUNT_OF(knots), false);
    trk_vec3 way = v3_unit(knots[5].out);
    assert_vec3_near(trk_mesh_sample_span(track.mesh, 5, 0).tangent, way.x, way.y, 0, 1e-9);
    assert_vec3_near(trk_mesh_sample_span(track.mesh, 4, 1).tangent, way.x, way.y, 0, 1e-9);
    assert_near(greatest_jump(&track, 1, 5), 0, 0.1);
    assert_near(greatest_jump(&track, 6, 10), 0, 0.1);
    track_free(&track);
}

/* As a map has them: one span for each straight, and a few short ones for each bend. */
static void a_long_straight_is_no_more_bent_than_with_the_spline(void **state) {
    (void)state;
    for (uint64_t seed = 0; seed < 12; seed++) {
        trk_knot knots[41];
        trk_vec3 at = {0};
        uint64_t random = seed;
        double heading = 0, bend = 0, bulges[2] = {0};
        for (size_t i = 0; i < COUNT_OF(knots); i++) {
            knots[i] = knot_at(at.x, at.y, 0, 10);
            bend = i % 4 == 1 ? random_between(&random, -0.4, 0.4) : bend;
            heading += bend * random_between(&random, 0.5, 1);
            double length = random_between(&random, 8, 20) * (i % 4 ? 1 : 40);
            at = v3_add_scaled(at, (trk_vec3){cos(heading), sin(heading), 0}, length);
        }
        for (int smooth = 0; smooth < 2; smooth++) {
            struct track track =
                track_make((trk_path_desc){.knots = knots,
                                           .knot_count = COUNT_OF(knots) - 3,
                                           .curve = smooth ? TRK_CURVE_SMOOTH : TRK_CURVE_SPLINE},
                           (trk_mesh_desc){0});
            for (size_t i = 0; i < 37 * SAMPLES; i++) {
                const trk_knot *from = &knots[i / SAMPLES];
                trk_vec3 chord = v3_unit(v3_sub(from[1].position, from->position));
                trk_vec3 off = v3_cross(chord, v3_sub(sample(&track, i).position, from->position));
                bulges[smooth] = greater(bulges[smooth], i / SAMPLES % 4 ? 0 : fabs(off.z));
            }
            track_free(&track);
        }
        assert_true(bulges[1] < bulges[0]);
    }
}

/* How often the centre line crosses itself within a few spans. */
static size_t count_loops(const trk_knot *knots, size_t count, trk_curve curve) {
    static trk_vec3 line[MOST_KNOTS * SAMPLES];
    struct track track =
        track_make((trk_path_desc){.knots = knots, .knot_count = count, .curve = curve},
                   (trk_mesh_desc){.subdivisions = 1});
    size_t points = (count - 1) * SAMPLES, loops = 0;
    for (size_t i = 0; i < points; i++)
        line[i] = sample(&track, i).position;
    for (size_t i = 0; i + 1 < points; i++) {
        for (size_t k = i + 2; k + 1 < points && k < i + 2 * SAMPLES; k++) {
            trk_vec3 a = v3_sub(line[i + 1], line[i]), b = v3_sub(line[k + 1], line[k]);
            trk_vec3 gap = v3_sub(line[k], line[i]);
            double on_a = v3_cross(gap, b).z / v3_cross(a, b).z;
            double on_b = v3_cross(gap, a).z / v3_cross(a, b).z;
            loops += lesser(on_a, on_b) >= 0 && greater(on_a, on_b) < 1;
        }
    }
    track_free(&track);
    return loops;
}

static void noise_makes_no_more_loops_than_with_the_spline(void **state) {
    (void)state;
    for (uint64_t tenths = 3; tenths <= 12; tenths += 3) {
        trk_knot knots[MOST_KNOTS];
        uint64_t seed = tenths;
        double noise = (double)tenths / 10;
        for (size_t i = 0; i < MOST_KNOTS; i++) {
            knots[i] = knot_at((double)i + random_between(&seed, -noise, noise), 0, 0, 0.1);
            knots[i].position.y = random_between(&seed, -noise, noise);
        }
        assert_in_range(count_loops(knots, MOST_KNOTS, TRK_CURVE_SMOOTH), 0,
                        count_loops(knots, MOST_KNOTS, TRK_CURVE_SPLINE));
    }
}

static trk_vec3 left_edge(const struct track *track, double s) {
    trk_sample at = trk_mesh_sample(track->mesh, s);
    return v3_add_scaled(at.position, at.side, at.width_left);
}

static void widths_and_bank_have_no_kink_and_no_overshoot(void **state) {
    (void)state;
    static const double places[] = {0, 30, 45, 100, 120, 190}, shares[] = {0, 0, 1, 1, 0.7, 0.1};
    trk_knot knots[COUNT_OF(places)];
    for (size_t i = 0; i < COUNT_OF(knots); i++) {
        knots[i] = knot_at(places[i], 0, 0, 8 + 4 * shares[i]);
        knots[i].bank = shares[i] * PI / 12;
    }
    struct track track = smooth_track(knots, COUNT_OF(knots), false);
    for (size_t i = 1; i + 1 < COUNT_OF(knots); i++) {
        trk_vec3 at = left_edge(&track, places[i]);
        trk_vec3 in = v3_unit(v3_sub(at, left_edge(&track, places[i] - MM)));
        assert_near(v3_distance(in, v3_unit(v3_sub(left_edge(&track, places[i] + MM), at))), 0,
                    1e-3);
    }
    for (size_t i = 0; i + 1 < (COUNT_OF(knots) - 1) * SAMPLES; i++) {
        double way = shares[i / SAMPLES + 1] - shares[i / SAMPLES];
        trk_sample from = sample(&track, i), to = sample(&track, i + 1);
        assert_true(way != 0 ? (to.bank - from.bank) * way > 0 : to.bank == from.bank);
        assert_near(from.width_left, 4 + 2 * from.bank / (PI / 12), 1e-3);
    }
    track_free(&track);
}

static void an_even_change_of_width_stays_even_over_uneven_knots(void **state) {
    (void)state;
    static const double places[] = {0, 7, 50, 58, 100};
    trk_knot knots[COUNT_OF(places)];
    for (size_t i = 0; i < COUNT_OF(knots); i++)
        knots[i] = knot_at(places[i], 0, 0, 4 + places[i] / 10);
    struct track track = smooth_track(knots, COUNT_OF(knots), false);
    assert_int_equal(track.surface.info.section_count, COUNT_OF(knots));
    assert_near(trk_mesh_measure(track.mesh).area, 900, 0.02);
    track_free(&track);
}

static void monotone_heights_stay_between_their_knots(void **state) {
    (void)state;
    for (uint64_t seed = 0; seed < 8; seed++) {
        trk_knot knots[40];
        knots_wandering(knots, COUNT_OF(knots), seed);
        for (size_t i = 1; i < COUNT_OF(knots); i += 5)
            knots[i].position.z = knots[i - 1].position.z + (i % 2 ? 0 : 15);
        struct track track = track_make((trk_path_desc){.knots = knots,
                                                        .knot_count = COUNT_OF(knots),
                                                        .curve = TRK_CURVE_SMOOTH,
                                                        .heights = TRK_HEIGHTS_MONOTONE},
                                        (trk_mesh_desc){0});
        for (size_t i = 0; i < (COUNT_OF(knots) - 1) * SAMPLES; i++) {
            double from = knots[i / SAMPLES].position.z, to = knots[i / SAMPLES + 1].position.z;
            assert_near(sample(&track, i).position.z, (from + to) / 2, fabs(to - from) / 2 + 1e-5);
        }
        track_free(&track);
    }
}

/* Resolved handles are the curve's own, and the sections lie on it. */
static void a_knot_resolves_to_the_handles_that_are_swept(void **state) {
    (void)state;
    trk_knot knots[30];
    knots_wandering(knots, COUNT_OF(knots), 2);
    knots[12] = knots[11];
    for (int closed = 0; closed < 2; closed++) {
        const trk_path_desc desc = {.knots = knots,
                                    .knot_count = COUNT_OF(knots),
                                    .closed = closed,
                                    .curve = TRK_CURVE_SMOOTH};
        struct track track = track_make(desc, (trk_mesh_desc){.subdivisions = 2});
        for (size_t i = 0; i + 1 < COUNT_OF(knots); i += i == 10 ? 2 : 1) {
            trk_knot from = trk_path_resolve_knot(track.path, i);
            trk_knot to = trk_path_resolve_knot(track.path, i + 1);
            trk_vec3 middle = v3_add_scaled(v3_lerp(from.position, to.position, 0.5),
                                            v3_add(from.out, to.in), 3.0 / 8);
            trk_sample at = trk_mesh_sample_span(track.mesh, i, 0.5);
            trk_vec3 left = left_at(&track.surface, 2 * (i - (i > 11)) + 1);
            assert_near(v3_distance(at.position, middle), 0, 1e-5);
            assert_near(v3_distance(left, v3_add_scaled(middle, at.side, at.width_left)), 0, MM);
        }
        track_free(&track);
    }
}

static void moving_a_knot_reshapes_seven_spans_on_either_side(void **state) {
    (void)state;
    trk_knot knots[60];
    knots_wandering(knots, COUNT_OF(knots), 5);
    struct track before = smooth_track(knots, COUNT_OF(knots), false);
    knots[30].position.y += 25;
    struct track after = smooth_track(knots, COUNT_OF(knots), false);
    for (size_t span = 0; span + 1 < COUNT_OF(knots); span++) {
        double moved = v3_distance(trk_mesh_sample_span(before.mesh, span, 0.4).position,
                                   trk_mesh_sample_span(after.mesh, span, 0.4).position);
        assert_true(span < 23 || span >= 37 ? moved == 0 : moved > 0 || span < 26 || span > 33);
    }
    track_free(&before);
    track_free(&after);
}

/* A logger at walking pace, whose altitude jumps by more than it moves. */
static void noise_in_the_height_turns_no_triangle_face_down(void **state) {
    (void)state;
    for (uint64_t each = 0; each < 6; each++) {
        trk_knot knots[150];
        uint64_t seed = each;
        double step = each % 3 ? 0.5 : 6;
        for (size_t i = 0; i < COUNT_OF(knots); i++) {
            knots[i] = knot_at(step * ((double)i + random_between(&seed, -0.8, 0.8)), 0, 0, 5);
            knots[i].position.y = step * random_between(&seed, -0.5, 0.5);
            knots[i].position.z = random_between(&seed, -3, 3);
        }
        struct track track =
            track_make((trk_path_desc){.knots = knots,
                                       .knot_count = COUNT_OF(knots),
                                       .curve = each < 3 ? TRK_CURVE_SMOOTH : TRK_CURVE_SPLINE,
                                       .frame = TRK_FRAME_FIXED},
                       (trk_mesh_desc){0});
        for (size_t i = 0; i < track.surface.info.triangle_count; i++) {
            trk_vec3 at[3];
            surface_corners(&track.surface, i, at);
            trk_vec3 a = v3_sub(at[1], at[0]), b = v3_sub(at[2], at[0]);
            double longest = greater(v3_distance(a, b), greater(v3_length(a), v3_length(b)));
            assert_true(v3_cross(a, b).z > -3 * track.surface.info.lattice_step * longest);
        }
        assert_int_equal(count_turned_over(&track.surface), 0);
        track_free(&track);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(points_on_a_circle_give_that_circle_in_any_plane),
        cmocka_unit_test(a_vertical_loop_is_upside_down_at_its_top),
        cmocka_unit_test(curvature_hardly_jumps_at_a_knot),
        cmocka_unit_test(the_curve_follows_a_given_handle_and_is_smooth_beside_it),
        cmocka_unit_test(a_long_straight_is_no_more_bent_than_with_the_spline),
        cmocka_unit_test(noise_makes_no_more_loops_than_with_the_spline),
        cmocka_unit_test(widths_and_bank_have_no_kink_and_no_overshoot),
        cmocka_unit_test(an_even_change_of_width_stays_even_over_uneven_knots),
        cmocka_unit_test(monotone_heights_stay_between_their_knots),
        cmocka_unit_test(a_knot_resolves_to_the_handles_that_are_swept),
        cmocka_unit_test(moving_a_knot_reshapes_seven_spans_on_either_side),
        cmocka_unit_test(noise_in_the_height_turns_no_triangle_face_down),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
