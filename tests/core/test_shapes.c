/* Small paths whose meshes are known from geometry: curves, corners and folds. */
#include "core/fixture.h"

static const uint32_t subdivisions[] = {0, 1, 2, 7, 32, 300, 1000};

#define EACH_SUBDIVISION(desc)                                                                     \
    for (size_t each = 0; each < COUNT_OF(subdivisions); each++)                                   \
        for (trk_mesh_desc desc = {.subdivisions = subdivisions[each]}, *once = &(desc); once;     \
             once = NULL)

static double area_of(const struct track *track) {
    return trk_mesh_measure(track->mesh).area;
}

static struct track bezier(trk_vec3 from, trk_vec3 out, trk_vec3 in, trk_vec3 to, double width,
                           trk_mesh_desc desc) {
    trk_knot knots[] = {knot_at(from.x, from.y, 0, width), knot_at(to.x, to.y, 0, width)};
    knots[0].out = out;
    knots[0].flags = TRK_KNOT_OUT;
    knots[1].in = in;
    knots[1].flags = TRK_KNOT_IN;
    return track_make((trk_path_desc){.knots = knots, .knot_count = 2}, desc);
}

static void end_sections_are_square_to_the_handles(void **state) {
    (void)state;
    EACH_SUBDIVISION(desc) {
        struct track track = bezier((trk_vec3){0}, (trk_vec3){5, 0, 0}, (trk_vec3){0, -5, 0},
                                    (trk_vec3){10, 10, 0}, 4, desc);
        size_t last = track.surface.info.section_count - 1;
        if (desc.subdivisions)
            assert_int_equal(last, desc.subdivisions);
        assert_vec3_near(left_at(&track.surface, 0), 0, 2, 0, 0);
        assert_vec3_near(right_at(&track.surface, 0), 0, -2, 0, 0);
        assert_vec3_near(left_at(&track.surface, last), 8, 10, 0, 0);
        assert_vec3_near(right_at(&track.surface, last), 12, 10, 0, 0);
        track_free(&track);
    }
}

static void handles_of_no_length_give_a_rectangle(void **state) {
    (void)state;
    EACH_SUBDIVISION(desc) {
        struct track track =
            bezier((trk_vec3){0}, (trk_vec3){0}, (trk_vec3){0}, (trk_vec3){10, 0, 0}, 2, desc);
        assert_near(area_of(&track), 20, 1e-9);
        for (size_t i = 0; i < track.surface.info.vertex_count; i++)
            assert_vec3_near(track.surface.vertices[i].normal, 0, 0, 1, 1e-6);
        track_free(&track);
    }
}

static void handles_make_a_loop_from_one_point(void **state) {
    (void)state;
    struct track track = bezier((trk_vec3){0}, (trk_vec3){40, 40, 0}, (trk_vec3){-40, 40, 0},
                                (trk_vec3){0}, 1, (trk_mesh_desc){0});
    assert_vec3_near(trk_mesh_sample_span(track.mesh, 0, 0.5).position, 0, 30, 0, 1e-12);
    assert_near(area_of(&track), track.surface.info.length, 0.02);
    track_free(&track);
}

static void repeated_points_change_nothing(void **state) {
    (void)state;
    const double repeated[][2] = {{0, 0}, {0, 0}, {5, 0}, {5, 0}, {5, 0}, {10, 4}, {10, 4}};
    const double plain[][2] = {{0, 0}, {5, 0}, {10, 4}};
    for (trk_curve curve = 0; curve <= TRK_CURVE_SMOOTH; curve++) {
        EACH_SUBDIVISION(desc) {
            struct track a = track_in_plan(repeated, COUNT_OF(repeated), 2, curve, desc);
            struct track b = track_in_plan(plain, COUNT_OF(plain), 2, curve, desc);
            assert_same_surface(&a.surface, &b.surface, 0);
            track_free(&a);
            track_free(&b);
        }
    }
    const double straight[][2] = {{0, 0}, {0, 0}, {5, 0}, {5, 0}, {10, 0}};
    struct track track = track_in_plan(straight, 5, 2, TRK_CURVE_SPLINE, (trk_mesh_desc){0});
    assert_near(area_of(&track), 20, 1e-9);
    track_free(&track);
}

/* If each block of it were to look for its ends, this would take minutes. */
static void a_stop_of_a_million_repeats_changes_nothing(void **state) {
    (void)state;
    enum { COUNT = 1000000 };
    trk_knot *knots = calloc(COUNT, sizeof *knots);
    require(knots);
    for (size_t i = 0; i < COUNT; i++)
        knots[i] = knot_at(!i ? 0 : i + 1 < COUNT ? 5 : 10, 0, 0, 2);
    struct track track =
        track_make((trk_path_desc){.knots = knots, .knot_count = COUNT, .curve = TRK_CURVE_SMOOTH},
                   (trk_mesh_desc){0});
    assert_int_equal(track.surface.info.section_count, 3);
    assert_near(area_of(&track), 20, 1e-9);
    track_free(&track);
    free(knots);
}

static void uneven_points_do_not_overshoot_and_v_is_the_distance(void **state) {
    (void)state;
    const double points[][2] = {{0, 0}, {100, 0}, {101, 0}, {200, 0}};
    EACH_SUBDIVISION(desc) {
        struct track track = track_in_plan(points, 4, 2, TRK_CURVE_SPLINE, desc);
        assert_near(track.surface.info.length, 200, 1e-9);
        if (!desc.subdivisions)
            assert_int_equal(track.surface.info.triangle_count, 6);
        for (size_t i = 1; i < track.surface.info.section_count; i++) {
            assert_true(left_at(&track.surface, i).x >= left_at(&track.surface, i - 1).x);
            assert_near(track.surface.vertices[2 * i].v, left_at(&track.surface, i).x, MM);
        }
        track_free(&track);
    }
}

/* Level stretches, which are swept as flat ones, lie beside climbs on a circle. */
static void monotone_heights_stay_between_their_knots(void **state) {
    (void)state;
    enum { COUNT = 40, STEPS = 8 };
    trk_knot knots[COUNT];
    for (size_t i = 0; i < COUNT; i++)
        knots[i] =
            knot_at(200 * cos((double)i / 10), 200 * sin((double)i / 10), i % 7 < 3 ? 0 : 6, 4);
    struct track track = track_make(
        (trk_path_desc){.knots = knots, .knot_count = COUNT, .heights = TRK_HEIGHTS_MONOTONE},
        (trk_mesh_desc){.subdivisions = STEPS});
    for (size_t i = 0; i < (COUNT - 1) * STEPS; i++) {
        size_t span = i / STEPS;
        trk_vec3 centre = v3_lerp(left_at(&track.surface, i), right_at(&track.surface, i), 0.5);
        double from = knots[span].position.z, to = knots[span + 1].position.z,
               t = (double)(i % STEPS) / STEPS;
        if (span > 0) /* level at both knots, a cubic is the smooth step */
            assert_near(centre.z, from + (to - from) * t * t * (3 - 2 * t), MM);
        assert_near(v3_distance(centre, trk_mesh_sample_span(track.mesh, span, t).position), 0, MM);
    }
    track_free(&track);
}

static void two_knots_take_under_four_kilobytes(void **state) {
    (void)state;
    struct track track = track_in_plan((const double[][2]){{0, 0}, {100, 0}}, 2, 10,
                                       TRK_CURVE_SPLINE, (trk_mesh_desc){0});
    assert_in_range(track.surface.info.memory, 1, 4096);
    track_free(&track);
}

static void a_long_straight_costs_two_triangles(void **state) {
    (void)state;
    const double points[][2] = {{0, 0}, {600, 800}};
    struct track track = track_in_plan(points, 2, 2, TRK_CURVE_SPLINE, (trk_mesh_desc){0});
    assert_int_equal(track.surface.info.triangle_count, 2);
    track_free(&track);
}

static void a_span_longer_than_a_chunk_keeps_its_width(void **state) {
    (void)state;
    const double points[][2] = {{0, 0}, {60000, 80000}};
    struct track track = track_in_plan(points, 2, 1, TRK_CURVE_SPLINE, (trk_mesh_desc){0});
    for (size_t i = 0; i < track.surface.info.section_count; i++)
        assert_near(v3_distance(left_at(&track.surface, i), right_at(&track.surface, i)), 1, MM);
    assert_near(area_of(&track), 100000, 20);
    track_free(&track);
}

static void a_loop_closes_and_its_v_only_rises(void **state) {
    (void)state;
    trk_knot knots[100];
    for (size_t i = 0; i < 100; i++)
        knots[i] = knot_at(50 * cos(PI * (double)i / 50), 50 * sin(PI * (double)i / 50), 0, 4);
    EACH_SUBDIVISION(desc) {
        struct track track =
            track_make((trk_path_desc){.knots = knots, .knot_count = 100, .closed = true}, desc);
        const struct surface *surface = &track.surface;
        size_t last = surface->info.section_count - 1;
        assert_near(v3_distance(left_at(surface, 0), left_at(surface, last)), 0, 0);
        assert_near(v3_distance(right_at(surface, 0), right_at(surface, last)), 0, 0);
        for (size_t i = 1; i <= last; i++)
            assert_true(surface->vertices[2 * i].v > surface->vertices[2 * i - 2].v);
        assert_near(surface->vertices[2 * last].v, 100 * PI, MM);
        track_free(&track);
    }
}

static void a_right_angle_is_mitred(void **state) {
    (void)state;
    const double points[][2] = {{0, 0}, {10, 0}, {10, 10}};
    EACH_SUBDIVISION(desc) {
        struct track track = track_in_plan(points, 3, 2, TRK_CURVE_POLYLINE, desc);
        size_t corner = track.surface.info.section_count / 2;
        assert_vec3_near(left_at(&track.surface, corner), 9, 1, 0, 0);
        assert_vec3_near(right_at(&track.surface, corner), 11, -1, 0, 0);
        assert_near(area_of(&track), 40, 1e-9);
        track_free(&track);
    }
}

static void a_closed_square_is_mitred_across_its_seam(void **state) {
    (void)state;
    trk_knot knots[4];
    knots_in_plan(knots, (const double[][2]){{0, 0}, {0, 10}, {10, 10}, {10, 0}}, 4, 2);
    EACH_SUBDIVISION(desc) {
        struct track track = track_make(
            (trk_path_desc){
                .knots = knots, .knot_count = 4, .closed = true, .curve = TRK_CURVE_POLYLINE},
            desc);
        assert_near(area_of(&track), 12 * 12 - 8 * 8, 1e-9);
        track_free(&track);
    }
}

static double distance_to_segment(trk_vec3 point, const double a[2], const double b[2]) {
    trk_vec3 from = {a[0], a[1], 0}, along = {b[0] - a[0], b[1] - a[1], 0};
    double t = clamp(v3_dot(v3_sub(point, from), along) / v3_dot(along, along), 0, 1);
    return v3_distance(point, v3_add_scaled(from, along, t));
}

static void a_reversal_is_bevelled_and_both_legs_keep_their_area(void **state) {
    (void)state;
    const double reversals[][3][2] = {{{0, 0}, {10, 0}, {0, 0.5}}, {{0, 0}, {10, 0}, {2, 0}}};
    for (size_t k = 0; k < COUNT_OF(reversals); k++) {
        const double(*at)[2] = reversals[k];
        EACH_SUBDIVISION(desc) {
            struct track track = track_in_plan(at, 3, 2, TRK_CURVE_POLYLINE, desc);
            for (size_t i = 0; i < track.surface.info.vertex_count; i++) {
                trk_vec3 point = track.surface.vertices[i].position;
                assert_true(lesser(distance_to_segment(point, at[0], at[1]),
                                   distance_to_segment(point, at[1], at[2])) < 1 + MM);
            }
            assert_int_equal(count_turned_over(&track.surface), 0);
            assert_near(area_of(&track), 2 * track.surface.info.length, 0.03);
            track_free(&track);
        }
    }
}

static void assert_covered_once_at_most(const struct track *track) {
    trk_measures measures = trk_mesh_measure(track->mesh);
    uint64_t seed = 1;
    assert_int_equal(count_turned_over(&track->surface), 0);
    for (int i = 0; i < 600; i++)
        assert_true(count_covering(&track->surface,
                                   random_between(&seed, measures.min.x, measures.max.x),
                                   random_between(&seed, measures.min.y, measures.max.y)) <= 1);
}

static void the_inside_of_a_bevel_is_trimmed(void **state) {
    (void)state;
    /* The legs are 20° apart, so their inner edges meet 1 / tan 10° before the knot. */
    double angle = PI / 9, cut = 1 / tan(angle / 2);
    const double points[][2] = {{0, 0}, {20, 0}, {20 - 20 * cos(angle), -20 * sin(angle)}};
    EACH_SUBDIVISION(desc) {
        struct track track = track_in_plan(points, 3, 2, TRK_CURVE_POLYLINE, desc);
        assert_near(area_of(&track), 80 - cut + sin(angle) / 2, 0.01);
        assert_covered_once_at_most(&track);
        track_free(&track);
    }
}

/* Straight, a quarter circle of radius 2, and straight again, 6 wide. */
static struct track tight_bend(trk_vec3 shift, trk_mesh_desc desc) {
    const double handle = 2 * 0.5522847498;
    trk_knot knots[4];
    knots_in_plan(knots, (const double[][2]){{0, 0}, {10, 0}, {12, 2}, {12, 12}}, 4, 6);
    knots[1].out.x = handle;
    knots[1].flags = TRK_KNOT_OUT;
    knots[2].in.y = -handle;
    knots[2].flags = TRK_KNOT_IN;
    for (size_t i = 0; i < 4; i++)
        knots[i].position = v3_add(knots[i].position, shift);
    return track_make((trk_path_desc){.knots = knots, .knot_count = 4}, desc);
}

static void a_tight_bend_is_trimmed_where_its_edge_crosses_itself(void **state) {
    (void)state;
    EACH_SUBDIVISION(desc) {
        struct track track = tight_bend((trk_vec3){0}, desc);
        assert_vec3_near(left_at(&track.surface, track.surface.info.section_count / 2), 9, 3, 0,
                         MM);
        if (!desc.subdivisions || desc.subdivisions >= 32)
            assert_near(area_of(&track), 138.63, 0.04);
        assert_covered_once_at_most(&track);
        track_free(&track);
    }
}

static void a_track_far_from_the_origin_is_the_same(void **state) {
    (void)state;
    trk_vec3 shift = {500000.123, 5400000.456, 0};
    EACH_SUBDIVISION(desc) {
        struct track near = tight_bend((trk_vec3){0}, desc), far = tight_bend(shift, desc);
        for (size_t i = 0; i < far.surface.info.vertex_count; i++)
            far.surface.vertices[i].position = v3_sub(far.surface.vertices[i].position, shift);
        assert_same_surface(&near.surface, &far.surface, MM);
        trk_location a = trk_mesh_locate(near.mesh, 13, 0.5);
        trk_location b = trk_mesh_locate(far.mesh, shift.x + 13, shift.y + 0.5);
        assert_int_equal(a.hit, b.hit);
        assert_near(a.s, b.s, 1e-6);
        assert_near(a.d, b.d, 1e-6);
        track_free(&near);
        track_free(&far);
    }
}

static void a_circle_tighter_than_the_half_width_turns_nothing_over(void **state) {
    (void)state;
    trk_knot knots[12];
    for (size_t i = 0; i < 12; i++)
        knots[i] = knot_at(2 * cos(PI * (double)i / 6), 2 * sin(PI * (double)i / 6), 0, 6);
    for (int closed = 0; closed < 2; closed++) {
        EACH_SUBDIVISION(desc) {
            struct track track = track_make(
                (trk_path_desc){.knots = knots, .knot_count = 12, .closed = closed}, desc);
            assert_int_equal(count_turned_over(&track.surface), 0);
            assert_true(count_covering(&track.surface, -4, 0.1) >= 1);
            track_free(&track);
        }
    }
}

static void a_curve_that_turns_right_back_keeps_its_way_home(void **state) {
    (void)state;
    EACH_SUBDIVISION(desc) {
        /* It runs out past x = 8, and back to x = -20. */
        struct track track = bezier((trk_vec3){0}, (trk_vec3){20, 0, 0}, (trk_vec3){20, 0, 0},
                                    (trk_vec3){-20, 0, 0}, 2, desc);
        assert_int_equal(count_turned_over(&track.surface), 0);
        for (int x = -19; x < 7 && (!desc.subdivisions || desc.subdivisions >= 32); x++)
            assert_true(count_covering(&track.surface, x + 0.01, 0.9) > 0);
        track_free(&track);
    }
}

static void a_real_crossing_is_left_alone(void **state) {
    (void)state;
    const double points[][2] = {{-10, 0}, {4, 0}, {4, 4}, {0, 4}, {0, -10}};
    EACH_SUBDIVISION(desc) {
        struct track track = track_in_plan(points, 5, 2, TRK_CURVE_POLYLINE, desc);
        assert_near(area_of(&track), 2 * 36, 1e-9);
        assert_int_equal(count_covering(&track.surface, 0.123, 0.456), 2);
        track_free(&track);
    }
}

static void a_jump_in_width_is_a_step(void **state) {
    (void)state;
    trk_knot knots[] = {knot_at(0, 0, 0, 2), knot_at(10, 0, 0, 2), knot_at(10, 0, 0, 4),
                        knot_at(20, 0, 0, 4)};
    struct track track =
        track_make((trk_path_desc){.knots = knots, .knot_count = 4}, (trk_mesh_desc){0});
    assert_near(area_of(&track), 60, 1e-9);
    track_free(&track);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(end_sections_are_square_to_the_handles),
        cmocka_unit_test(handles_of_no_length_give_a_rectangle),
        cmocka_unit_test(handles_make_a_loop_from_one_point),
        cmocka_unit_test(repeated_points_change_nothing),
        cmocka_unit_test(a_stop_of_a_million_repeats_changes_nothing),
        cmocka_unit_test(uneven_points_do_not_overshoot_and_v_is_the_distance),
        cmocka_unit_test(monotone_heights_stay_between_their_knots),
        cmocka_unit_test(two_knots_take_under_four_kilobytes),
        cmocka_unit_test(a_long_straight_costs_two_triangles),
        cmocka_unit_test(a_span_longer_than_a_chunk_keeps_its_width),
        cmocka_unit_test(a_loop_closes_and_its_v_only_rises),
        cmocka_unit_test(a_right_angle_is_mitred),
        cmocka_unit_test(a_closed_square_is_mitred_across_its_seam),
        cmocka_unit_test(a_reversal_is_bevelled_and_both_legs_keep_their_area),
        cmocka_unit_test(the_inside_of_a_bevel_is_trimmed),
        cmocka_unit_test(a_tight_bend_is_trimmed_where_its_edge_crosses_itself),
        cmocka_unit_test(a_track_far_from_the_origin_is_the_same),
        cmocka_unit_test(a_circle_tighter_than_the_half_width_turns_nothing_over),
        cmocka_unit_test(a_curve_that_turns_right_back_keeps_its_way_home),
        cmocka_unit_test(a_real_crossing_is_left_alone),
        cmocka_unit_test(a_jump_in_width_is_a_step),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
