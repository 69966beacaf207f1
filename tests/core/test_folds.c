/* Fold repair keeps the surface. Each mesh is painted on a grid, and compared with the union of its
 * sections as the plain reference sweeps them. */
#include "core/reference.h"

#ifndef SEEDS
#define SEEDS 24
#endif

enum { GRID = 320, MOST_KNOTS = 200, REFERENCE_STEPS = 48 };

struct grid {
    trk_vec3 min;
    double cell;
    bool painted[GRID][GRID];
};

static void paint_triangle(struct grid *grid, trk_vec3 a, trk_vec3 b, trk_vec3 c) {
    const trk_vec3 corners[3] = {a, b, c};
    trk_vec3 low = v3_sub(v3_min(a, v3_min(b, c)), grid->min),
             high = v3_sub(v3_max(a, v3_max(b, c)), grid->min);
    for (int row = (int)ceil(low.y / grid->cell); row * grid->cell < high.y && row < GRID; row++) {
        double y = grid->min.y + row * grid->cell, from = INFINITY, to = -INFINITY;
        for (int i = 0; i < 3; i++) {
            trk_vec3 p = corners[i], q = corners[(i + 1) % 3];
            if ((p.y > y) == (q.y > y))
                continue;
            double x = (p.x + (y - p.y) / (q.y - p.y) * (q.x - p.x) - grid->min.x) / grid->cell;
            from = lesser(from, x);
            to = greater(to, x);
        }
        for (int column = (int)ceil(clamp(from, 0, GRID)); row >= 0 && column < to && column < GRID;
             column++)
            grid->painted[row][column] = true;
    }
}

/* Two sections that cross sweep a bow tie, and not the four triangles of its corners. */
static void paint_between(struct grid *grid, struct reference_section a,
                          struct reference_section b) {
    trk_vec3 along_a = v3_sub(a.right, a.left), along_b = v3_sub(b.right, b.left),
             gap = v3_sub(b.left, a.left);
    double on_a = v3_cross(gap, along_b).z / v3_cross(along_a, along_b).z;
    double on_b = v3_cross(gap, along_a).z / v3_cross(along_a, along_b).z;
    if (on_a > 0 && on_a < 1 && on_b > 0 && on_b < 1) {
        paint_triangle(grid, v3_lerp(a.left, a.right, on_a), a.left, b.left);
        paint_triangle(grid, v3_lerp(a.left, a.right, on_a), a.right, b.right);
    } else if (v3_dot(a.side, b.side) > 0) {
        paint_triangle(grid, a.left, a.right, b.left);
        paint_triangle(grid, a.right, b.right, b.left);
    }
}

static void paint_sweep(struct grid *grid, const trk_knot *knots, size_t count, trk_curve curve,
                        int steps) {
    for (size_t i = 0; i + 1 < count; i++) {
        struct reference_span span = reference_span(knots, count, i);
        for (int k = 1; k < 3 && curve == TRK_CURVE_POLYLINE; k++)
            span.control[k] = v3_lerp(span.control[0], span.control[3], k / 3.0);
        for (int k = 0; k < steps; k++)
            paint_between(grid, reference_section(&span, (double)k / steps),
                          reference_section(&span, (k + 1.0) / steps));
    }
}

struct coverage {
    double area;  /* of the mesh, seen from above */
    double share; /* of what the sections sweep */
};

static struct coverage coverage_of(const struct track *track) {
    static struct grid swept, meshed;
    trk_path_desc path = trk_path_describe(track->path);
    trk_vec3 min = path.knots->position, max = min;
    double width = 0;
    for (const trk_knot *knot = path.knots; knot < path.knots + path.knot_count; knot++) {
        min = v3_min(min, knot->position);
        max = v3_max(max, knot->position);
        width = greater(width, knot->width_left + knot->width_right);
    }
    swept = (struct grid){.min = {min.x - width, min.y - 1.001 * width, 0},
                          .cell = (greater(max.x - min.x, max.y - min.y) + 2 * width) / GRID};
    meshed = swept;
    size_t steps = track->surface.info.max_error > 0
                       ? REFERENCE_STEPS
                       : (track->surface.info.section_count - 1) / (path.knot_count - 1);
    paint_sweep(&swept, path.knots, path.knot_count, path.curve, (int)steps);
    for (size_t i = 0; i < track->surface.info.triangle_count; i++) {
        trk_vec3 at[3];
        surface_corners(&track->surface, i, at);
        paint_triangle(&meshed, at[0], at[1], at[2]);
    }
    double cells = 0, wanted = 0, kept = 0;
    for (int row = 0; row < GRID; row++) {
        for (int column = 0; column < GRID; column++) {
            cells += meshed.painted[row][column];
            wanted += swept.painted[row][column];
            kept += swept.painted[row][column] && meshed.painted[row][column];
        }
    }
    return (struct coverage){cells * swept.cell * swept.cell, kept / wanted};
}

/* Returns the area that it covers. */
static double assert_keeps_its_surface(const struct track *track) {
    trk_path_desc path = trk_path_describe(track->path);
    trk_mesh_info info = track->surface.info;
    struct coverage coverage = coverage_of(track);
    assert_int_equal(count_turned_over(&track->surface), 0);
    assert_near(coverage.share, 1, 0.01);
    trk_hit hit;
    for (size_t i = 1; i + 1 < path.knot_count; i++)
        assert_true(trk_mesh_pick(track->mesh, path.knots[i].position.x, path.knots[i].position.y,
                                  2 * info.lattice_step, &hit));
    for (int i = 0; i < 100 && info.max_error > 0; i++) {
        trk_vec3 point = trk_mesh_place(track->mesh, info.length * (i + 0.5) / 100, 0);
        assert_true(trk_mesh_pick(track->mesh, point.x, point.y, 2 * info.lattice_step, &hit));
    }
    return coverage.area;
}

static double gaussian(uint64_t *seed, double sigma) {
    double radius = sqrt(-2 * log(random_between(seed, 1e-12, 1)));
    return sigma * radius * cos(random_between(seed, 0, 2 * PI));
}

static void a_wiggle_narrower_than_the_track_keeps_all_of_it(void **state) {
    (void)state;
    trk_knot knots[100];
    for (size_t i = 0; i < 100; i++)
        knots[i] = knot_at(0.5 * (double)i, 2 * sin(0.5 * (double)i), 0, 10);
    struct track track =
        track_make((trk_path_desc){.knots = knots, .knot_count = 100}, (trk_mesh_desc){0});
    /* Crests of height 2 come every 2π, so the track is over 13 across nearly everywhere. */
    assert_true(assert_keeps_its_surface(&track) > 13 * 49.5);
    assert_true(trk_mesh_locate(track.mesh, 8, 2 * sin(8)).hit);
    track_free(&track);
}

static void a_noisy_line_has_no_notches(void **state) {
    (void)state;
    static const uint32_t subdivisions[] = {0, 8, 32};
    trk_knot knots[MOST_KNOTS];
    uint64_t seed = 2;
    for (size_t i = 0; i < MOST_KNOTS; i++) {
        knots[i] = knot_at(0.3 * (double)i + gaussian(&seed, 0.1), 0, 0, 6);
        knots[i].position.y = gaussian(&seed, 0.1);
    }
    for (size_t i = 0; i < COUNT_OF(subdivisions); i++) {
        struct track track = track_make((trk_path_desc){.knots = knots, .knot_count = MOST_KNOTS},
                                        (trk_mesh_desc){.subdivisions = subdivisions[i]});
        assert_keeps_its_surface(&track);
        track_free(&track);
    }
}

/* Walks with steps from a twentieth of the width to five widths, some even and some not. */
static size_t random_walk(trk_knot knots[MOST_KNOTS], uint64_t seed) {
    size_t count = 8 + random_below(&seed, 40);
    double step = 4 * pow(10, random_between(&seed, -1.3, 0.7)),
           turn = random_between(&seed, 0.2, 2.5);
    double unevenness = random_between(&seed, 0, 1), left = random_between(&seed, 1.6, 2.4),
           heading = 0;
    trk_vec3 at = {0};
    for (size_t i = 0; i < count; i++) {
        knots[i] = (trk_knot){.position = at, .width_left = left, .width_right = 4 - left};
        heading += random_between(&seed, -turn, turn);
        double length = step * pow(10, random_between(&seed, -unevenness, unevenness) / 1.5);
        /* It sets out and ends straight, as what is swept behind an open end is no part of the
         * track. */
        length = i && i + 2 < count ? length : 8;
        at = v3_add_scaled(at, (trk_vec3){cos(heading), sin(heading), 0}, length);
    }
    return count;
}

static void random_folds_keep_what_their_sections_sweep(void **state) {
    (void)state;
    for (uint64_t seed = 0; seed < SEEDS; seed++) {
        trk_knot knots[MOST_KNOTS];
        trk_path_desc path = {
            .knots = knots, .knot_count = random_walk(knots, seed), .curve = seed % 3 == 2};
        struct track track =
            track_make(path, (trk_mesh_desc){.subdivisions = seed % 4 == 3 ? 32 : 0});
        assert_keeps_its_surface(&track);
        track_free(&track);
    }
}

static void a_parked_logger_costs_a_bounded_number_of_vertices(void **state) {
    (void)state;
    enum { FIXES = 300 };
    for (int width = 2; width <= 12; width += 5) {
        trk_knot knots[FIXES];
        uint64_t seed = 5;
        for (size_t i = 0; i < FIXES; i++) {
            knots[i] = knot_at(gaussian(&seed, 0.5), 0, 0, width);
            knots[i].position.y = gaussian(&seed, 0.5);
            knots[i].position.z = gaussian(&seed, 0.5);
        }
        for (int frame = TRK_FRAME_AUTO; frame <= TRK_FRAME_FIXED; frame++) {
            struct track track = track_make(
                (trk_path_desc){.knots = knots, .knot_count = FIXES, .frame = (trk_frame)frame},
                (trk_mesh_desc){0});
            assert_in_range(track.surface.info.vertex_count, 2 * FIXES, 40 * FIXES);
            assert_int_equal(count_turned_over(&track.surface), 0);
            track_free(&track);
        }
    }
}

/* A road that climbs by 6% round a bend a little wider than its half-width, or a little tighter.
 * The true surface is a steep screw at the inner edge, but no such slope may reach across the road.
 */
static void triangles_follow_a_road_that_climbs_round_a_tight_bend(void **state) {
    (void)state;
    for (int tenths = 36; tenths <= 60; tenths += 3) {
        double radius = tenths / 10.0;
        trk_knot knots[13];
        for (int i = 0; i < 13; i++) {
            double along = 3.0 * (i - 6), angle = clamp(along / radius, -0.7, 0.7),
                   beyond = along - angle * radius;
            knots[i] = knot_at(radius * sin(angle) + beyond * cos(angle),
                               -radius * cos(angle) + beyond * sin(angle), 0.06 * along, 9);
        }
        struct track track =
            track_make((trk_path_desc){.knots = knots, .knot_count = 13}, (trk_mesh_desc){0});
        for (size_t i = 0; i < track.surface.info.triangle_count; i++) {
            trk_vec3 at[3];
            surface_corners(&track.surface, i, at);
            trk_vec3 normal = v3_unit(v3_cross(v3_sub(at[1], at[0]), v3_sub(at[2], at[0])));
            if (!is_sliver(&track.surface, i))
                assert_near(acos(normal.z) * 180 / PI, 0, 12);
        }
        track_free(&track);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_wiggle_narrower_than_the_track_keeps_all_of_it),
        cmocka_unit_test(a_noisy_line_has_no_notches),
        cmocka_unit_test(random_folds_keep_what_their_sections_sweep),
        cmocka_unit_test(a_parked_logger_costs_a_bounded_number_of_vertices),
        cmocka_unit_test(triangles_follow_a_road_that_climbs_round_a_tight_bend),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
