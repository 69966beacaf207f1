/* The containment test, and the picks that are built on it. */
#include "core/fixture.h"

static void containment_takes_either_winding_and_a_tolerance(void **state) {
    (void)state;
    const trk_vec3 windings[2][3] = {{{0, 0, 0}, {1, 0, 0}, {0, 1, 0}},
                                     {{0, 0, 0}, {0, 1, 0}, {1, 0, 0}}};
    for (int i = 0; i < 2; i++) {
        const trk_vec3 *at = windings[i];
        assert_true(trk_triangle_contains(at, 0.4, 0.01, 0.05));
        assert_true(trk_triangle_contains(at, 0.4, -0.01, 0.05));
        assert_false(trk_triangle_contains(at, 0.4, -0.06, 0.05));
        for (int k = 0; k < 3; k++)
            assert_true(trk_triangle_contains(at, at[k].x, at[k].y, 0));
        assert_true(trk_triangle_contains(at, 0.5, 0, 0));
        assert_false(trk_triangle_contains(at, 0.4, -0.01, 0));
    }
}

static void the_tolerance_is_a_distance_at_any_size(void **state) {
    (void)state;
    for (int power = -2; power <= 2; power += 4) {
        double size = pow(10, power);
        const trk_vec3 at[] = {{0, 0, 0}, {size, 0, 0}, {size, size / 20, 0}};
        assert_true(trk_triangle_contains(at, size / 2, -0.04999, 0.05));
        assert_false(trk_triangle_contains(at, size / 2, -0.05001, 0.05));
        assert_true(trk_triangle_contains(at, -0.04999, 0, 0.05));
        assert_false(trk_triangle_contains(at, -0.05001, 0, 0.05));
    }
}

static void a_triangle_of_no_area_holds_only_its_own_points(void **state) {
    (void)state;
    const trk_vec3 line[] = {{0, 0, 0}, {1, 1, 0}, {2, 2, 0}},
                   point[] = {{1, 1, 0}, {1, 1, 0}, {1, 1, 0}};
    assert_true(trk_triangle_contains(line, 1, 1, 0));
    assert_false(trk_triangle_contains(line, 100, 100, 0.05));
    assert_false(trk_triangle_contains(line, 1, 0.5, 0));
    assert_true(trk_triangle_contains(point, 1, 1, 0));
    assert_false(trk_triangle_contains(point, 1, 2, 0.5));
}

static void more_tolerance_never_loses_a_hit_and_nan_is_never_in(void **state) {
    (void)state;
    uint64_t seed = 1;
    for (int i = 0; i < 20000; i++) {
        trk_vec3 at[4] = {0};
        for (int k = 0; k < 4; k++) {
            at[k].x = round(random_between(&seed, -3, 3));
            at[k].y = round(random_between(&seed, -3, 3));
        }
        double tolerance = greater(random_between(&seed, -1, 2), 0);
        if (trk_triangle_contains(at, at[3].x, at[3].y, tolerance))
            assert_true(trk_triangle_contains(at, at[3].x, at[3].y, tolerance + 0.1));
        *(i % 2 ? &at[i / 2 % 4].x : &at[i / 2 % 4].y) = NAN;
        assert_false(trk_triangle_contains(at, at[3].x, at[3].y, INFINITY));
    }
}

static struct track wandering(uint32_t subdivisions, bool flat) {
    trk_knot knots[40];
    knots_wandering(knots, 40, 11);
    for (size_t i = 0; i < 40; i++) {
        knots[i].position = v3_add(knots[i].position, (trk_vec3){500000, 5400000, 0});
        knots[i].position.z *= !flat;
        knots[i].bank *=
            flat ? 0 : 7; /* past the vertical, so that quads cross themselves in plan */
    }
    return track_make((trk_path_desc){.knots = knots, .knot_count = 40, .closed = true},
                      (trk_mesh_desc){.subdivisions = subdivisions});
}

static void points_between_triangles_all_hit(void **state) {
    (void)state;
    struct track track = wandering(130, true);
    const struct surface *surface = &track.surface;
    uint64_t seed = 3;
    trk_hit hit;
    for (size_t i = 0; i + 1 < surface->info.section_count; i++) {
        for (size_t diagonal = 0; diagonal < 2; diagonal++) {
            trk_vec3 at = v3_lerp(right_at(surface, i), left_at(surface, i + diagonal),
                                  random_between(&seed, 0.01, 0.99));
            assert_true(trk_mesh_pick(track.mesh, at.x, at.y, 0, &hit));
        }
        assert_true(
            trk_mesh_pick(track.mesh, left_at(surface, i).x, left_at(surface, i).y, 0, &hit));
    }
    track_free(&track);
}

static trk_vec3 near_track(const struct track *track, uint64_t *seed) {
    double s = random_between(seed, 0, track->surface.info.length);
    return trk_mesh_place(track->mesh, s, random_between(seed, -8, 8));
}

static void picks_agree_with_a_scan(void **state) {
    (void)state;
    for (int each = 0; each < 4; each++) {
        struct track track = wandering(each % 2 ? 2 : 30, each / 2);
        uint64_t seed = 5;
        for (int i = 0; i < 400; i++) {
            trk_vec3 point = near_track(&track, &seed), corners[3];
            double tolerance = i % 2 ? 0.7 : 0;
            bool any = false;
            for (size_t triangle = 0; triangle < track.surface.info.triangle_count && !any;
                 triangle++) {
                surface_corners(&track.surface, triangle, corners);
                any = trk_triangle_contains(corners, point.x, point.y, tolerance);
            }
            trk_hit hit;
            assert_int_equal(trk_mesh_pick(track.mesh, point.x, point.y, tolerance, &hit), any);
            if (tolerance == 0)
                assert_int_equal(count_covering(&track.surface, point.x, point.y) > 0, any);
            if (!any)
                continue;
            surface_corners(&track.surface, hit.triangle, corners);
            assert_memory_equal(corners, hit.corners, sizeof corners);
            assert_true(trk_triangle_contains(corners, point.x, point.y, tolerance));
        }
        track_free(&track);
    }
}

/* Twenty laps of one circle, each higher than the last, so that a point is in many chunks. */
static struct track helix(void) {
    trk_knot knots[240];
    for (size_t i = 0; i < COUNT_OF(knots); i++)
        knots[i] =
            knot_at(30 * cos((double)i * PI / 6), 30 * sin((double)i * PI / 6), (double)i / 2, 8);
    return track_make((trk_path_desc){.knots = knots, .knot_count = COUNT_OF(knots)},
                      (trk_mesh_desc){.subdivisions = 64});
}

static void many_points_get_the_answers_of_single_picks(void **state) {
    (void)state;
    enum { COUNT = 1100 };
    struct track tracks[] = {wandering(2, true), wandering(400, true), wandering(30, false),
                             helix()};
    for (struct track *track = tracks; track < tracks + COUNT_OF(tracks); track++) {
        double xy[COUNT][2] = {{NAN, 0}, {0, INFINITY}, {1e300, -1e300}};
        uint64_t seed = 8;
        for (size_t i = 3; i < COUNT; i++) {
            trk_vec3 point = i % 9 ? near_track(track, &seed) : left_at(&track->surface, i / 16);
            xy[i][0] = point.x;
            xy[i][1] = point.y;
        }
        trk_point_pick picks[COUNT];
        size_t hits = trk_mesh_pick_points(track->mesh, xy[0], COUNT, picks);
        assert_in_range(hits, COUNT / 5, COUNT - 4);
        for (size_t i = 0; i < COUNT; i++) {
            trk_hit hit = {.chunk = TRK_NO_CHUNK};
            bool found = trk_mesh_pick(track->mesh, xy[i][0], xy[i][1], 0, &hit);
            hits -= found;
            assert_int_equal(picks[i].chunk, hit.chunk);
            assert_int_equal(picks[i].triangle, hit.triangle);
            assert_true(found ? picks[i].z == hit.point.z : isnan(picks[i].z));
        }
        assert_int_equal(hits, 0);
        track_free(track);
    }
}

static void on_a_helix_the_top_lap_is_picked(void **state) {
    (void)state;
    struct track track = helix();
    trk_hit hit;
    require(trk_mesh_pick(track.mesh, -30, 0, 0, &hit));
    assert_near(hit.point.z, (19 * 12 + 6) / 2.0, 5 * MM);
    track_free(&track);
}

static void a_flat_log_of_many_laps_finds_each_of_its_rows_on_its_own_lap(void **state) {
    (void)state;
    enum { ROWS = 400 };
    trk_knot knots[ROWS];
    double xy[ROWS][2];
    uint64_t seed = 3;
    for (size_t i = 0; i < ROWS; i++) {
        double radius = random_between(&seed, 99, 101), angle = 0.2 * (double)i;
        xy[i][0] = radius * cos(angle);
        xy[i][1] = radius * sin(angle);
        knots[i] = (trk_knot){{xy[i][0], xy[i][1], 0}, .width_left = 5, .width_right = 5};
    }
    trk_path *path = trk_path_create(&(trk_path_desc){.knots = knots, .knot_count = ROWS}, NULL);
    trk_mesh *mesh = trk_mesh_create(path, NULL, NULL);
    trk_location found[ROWS];
    trk_mesh_locate_points(mesh, xy[1], ROWS - 2, NULL, found + 1);
    for (size_t i = 1; i + 1 < ROWS; i++) {
        assert_near(found[i].s, trk_mesh_sample_span(mesh, i, 0).s, MM);
        assert_near(found[i].s, trk_mesh_locate(mesh, xy[i][0], xy[i][1]).s, MM);
    }
    trk_mesh_destroy(mesh);
    trk_path_destroy(path);
}

static void on_a_flat_track_a_ray_agrees_with_the_plan(void **state) {
    (void)state;
    struct track track = wandering(10, true);
    uint64_t seed = 6;
    for (int i = 0; i < 2000; i++) {
        trk_vec3 point = near_track(&track, &seed), way = {(i % 3 - 1) * 30, i % 2 * 70, -20};
        trk_hit plan, ray;
        bool hit = trk_mesh_pick(track.mesh, point.x, point.y, 0, &plan);
        assert_int_equal(trk_mesh_pick_ray(track.mesh, v3_sub(point, way), way, &ray), hit);
        if (hit)
            assert_int_equal(ray.triangle, plan.triangle);
    }
    track_free(&track);
}

static void a_ray_meets_the_first_surface_in_front_of_it(void **state) {
    (void)state;
    trk_knot knots[] = {knot_at(0, 0, 6, 4), knot_at(20, 0, 6, 4), knot_at(20, 10, 0, 4),
                        knot_at(0, 10, 0, 4)};
    struct track track =
        track_make((trk_path_desc){.knots = knots, .knot_count = 4, .curve = TRK_CURVE_POLYLINE},
                   (trk_mesh_desc){0});
    trk_hit hit;
    require(trk_mesh_pick_ray(track.mesh, (trk_vec3){5, -9, 12}, (trk_vec3){0, 10, -6}, &hit));
    assert_vec3_near(hit.point, 5, 1, 6, 1e-9);
    trk_location location = trk_mesh_locate_hit(track.mesh, &hit);
    assert_near(location.s, 5, 1e-9);
    assert_near(location.d, 1, 1e-9);
    require(trk_mesh_pick_ray(track.mesh, (trk_vec3){5, 6, 3}, (trk_vec3){0, 10, -6}, &hit));
    assert_vec3_near(hit.point, 5, 11, 0, 1e-9);
    assert_false(trk_mesh_pick_ray(track.mesh, (trk_vec3){5, 0, 7}, (trk_vec3){0, 0, 1}, &hit));
    assert_false(trk_mesh_pick_ray(track.mesh, (trk_vec3){5, 0, 7}, (trk_vec3){0}, &hit));
    assert_false(trk_mesh_pick_ray(track.mesh, (trk_vec3){NAN, 0, 7}, (trk_vec3){0, 0, -1}, &hit));
    track_free(&track);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(containment_takes_either_winding_and_a_tolerance),
        cmocka_unit_test(the_tolerance_is_a_distance_at_any_size),
        cmocka_unit_test(a_triangle_of_no_area_holds_only_its_own_points),
        cmocka_unit_test(more_tolerance_never_loses_a_hit_and_nan_is_never_in),
        cmocka_unit_test(points_between_triangles_all_hit),
        cmocka_unit_test(picks_agree_with_a_scan),
        cmocka_unit_test(many_points_get_the_answers_of_single_picks),
        cmocka_unit_test(on_a_helix_the_top_lap_is_picked),
        cmocka_unit_test(a_flat_log_of_many_laps_finds_each_of_its_rows_on_its_own_lap),
        cmocka_unit_test(on_a_flat_track_a_ray_agrees_with_the_plan),
        cmocka_unit_test(a_ray_meets_the_first_surface_in_front_of_it),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
