/* A surface that a car can drive on: no washboard, hole, step or wall, and a check that says so. */
#include "track/surface/solids.h"

#define DOWN ((trk_vec3){0, 0, -1})

/* The greatest change of slope from one step to the next, along a line in plan. */
static double greatest_crease(const solid *whole, trk_vec3 from, trk_vec3 to, double *steepest) {
    const double step = 0.25, length = v3_distance(from, to);
    double before = NAN, slope = NAN, most = 0;
    *steepest = 0;
    for (int i = 0; i * step <= length; i++) {
        trk_vec3 at = v3_lerp(from, to, i * step / length);
        double z = NAN;
        require(layers_at(whole, TRK_MATERIAL_ASPHALT, at.x, at.y, &z) == 1);
        double now = (z - before) / step;
        most = greater(fabs(atan(now) - atan(slope)), most);
        *steepest = greater(fabs(now), *steepest);
        slope = now;
        before = z;
    }
    return most;
}

static trk_report *check(const trk_meshed *meshed) {
    trk_report *report = trk_meshed_check(meshed, &(trk_check_desc){.accepts_bridges = true}, NULL);
    require(report);
    return report;
}

static void assert_problems(const trk_meshed *meshed, size_t count, trk_problem_kind kind) {
    trk_report *report = check(meshed);
    assert_int_equal(report->problem_count, count);
    for (size_t i = 0; i < report->problem_count; i++)
        assert_int_equal(report->problems[i].kind, kind);
    trk_report_destroy(report);
}

/* Between its knots the true surface is straight along x, to within a tenth of a degree. */
static void a_change_of_bank_makes_no_washboard(void **state) {
    (void)state;
    trk_knot knots[] = {knot_at((trk_vec3){0, 0, 0}, 12), knot_at((trk_vec3){50, 0, 0}, 12),
                        knot_at((trk_vec3){90, 0, 0}, 12), knot_at((trk_vec3){140, 0, 0}, 12)};
    knots[2].bank = knots[3].bank = 15 * DEGREES;
    trk_track *track = trk_track_create(NULL, NULL);
    add_path(track, (trk_path_desc){.knots = knots, .knot_count = 4}, ROAD);
    trk_meshed *meshed = mesh_track(track);
    for (int coarse = 0; coarse < 2; coarse++) {
        solid whole = solid_within(meshed, coarse * 0.048);
        assert_true(is_watertight(&whole));
        for (int i = 0; i < 12; i++) {
            double y = i - 5.47, steepest;
            assert_true(greatest_crease(&whole, (trk_vec3){50.51, y, 0}, (trk_vec3){89.5, y, 0},
                                        &steepest) < DEGREES);
        }
        free(whole.triangles);
    }
    trk_collider *collider = trk_collider_create(meshed, NULL);
    for (int i = 0; i < 300; i++) {
        trk_contact contact;
        double x = 51 + 0.127 * i, roll = 15 * DEGREES / 40, secant = 1 / cos(roll * (x - 50));
        require(trk_collider_cast(collider, (trk_vec3){x, 1.3, 3}, DOWN, 4, &contact));
        assert_near(-contact.normal.x / contact.normal.z, 1.3 * roll * secant * secant, DEGREES);
    }
    trk_collider_destroy(collider);
    destroy_with_track(meshed);
}

/* The wedge between the two ends is a sector of the turn's angle. */
static void an_elbow_is_filled_and_its_kerb_goes_round(void **state) {
    (void)state;
    for (int degrees = 1; degrees < 170; degrees += 14) {
        double turn = degrees * DEGREES, z;
        trk_track *track = joined_track(0, NULL);
        add_straight(track, (trk_vec3){-200, 0, 0}, (trk_vec3){0, 0, 0}, 0);
        add_straight(track, (trk_vec3){0, 0, 0}, (trk_vec3){200 * cos(turn), 200 * sin(turn), 0},
                     0);
        trk_meshed *meshed = mesh_track(track);
        solid whole = solid_of(meshed);
        assert_near(plan_area(&whole, TRK_MATERIAL_ASPHALT), 4000 + 25 * (turn / 2 - tan(turn / 2)),
                    0.5);
        trk_vec3 out = {sin(turn / 2.1), -cos(turn / 2.1), 0};
        assert_int_equal(layers_at(&whole, TRK_MATERIAL_ASPHALT, 4.9 * out.x, 4.9 * out.y, &z), 1);
        assert_int_equal(layers_at(&whole, TRK_MATERIAL_KERB, 5.4 * out.x, 5.4 * out.y, &z), 1);
        assert_true(trk_meshed_locate(meshed, 4.9 * out.x, 4.9 * out.y).hit &&
                    is_watertight(&whole));
        assert_problems(meshed, 0, 0);
        free(whole.triangles);
        destroy_with_track(meshed);
    }
}

static void inner_corners_are_rounded_and_the_kerb_follows(void **state) {
    (void)state;
    trk_track *track = joined_track(6, NULL);
    add_straight(track, (trk_vec3){-50, 0, 0}, (trk_vec3){50, 0, 0}, 0);
    add_straight(track, (trk_vec3){0, -50, 0}, (trk_vec3){0, 50, 0}, 0);
    trk_meshed *meshed = mesh_track(track);
    solid whole = solid_of(meshed);
    assert_near(trk_meshed_measure(meshed).area, 1900 + 36 * (4 - PI), 0.4);
    assert_near(plan_area(&whole, TRK_MATERIAL_KERB), 0.8 * (8 * 39 + 2 * PI * 5.6), 0.3);
    double z, on_kerb = 11 - 5.6 * sqrt(0.5);
    assert_int_equal(layers_at(&whole, TRK_MATERIAL_KERB, on_kerb, on_kerb + 0.01, &z), 1);
    assert_true(trk_meshed_pick(meshed, 6.5, 6.5, 0, &(trk_hit){0}) && is_watertight(&whole));
    free(whole.triangles);
    destroy_with_track(meshed);
}

/* The line is painted from u = 0.018 to 0.036, and as far from u = 1. */
static void the_edge_line_stops_at_a_side_roads_mouth(void **state) {
    (void)state;
    trk_track *track = joined_track(0, NULL);
    add_straight(track, (trk_vec3){-50, 0, 0}, (trk_vec3){50, 0, 0}, 0);
    add_straight(track, (trk_vec3){0, -50, 0}, (trk_vec3){0, 0, 0}, 0);
    solid whole = solid_of_track(track);
    for (int i = -20; i <= 20; i++) {
        double x = i + 0.01;
        assert_near(u_at(&whole, x, 4.73), 0.027, 1e-3);
        assert_near(u_at(&whole, x, 0.001), 0.5, 1e-3);
        if (abs(i) != 5)
            assert_true(abs(i) < 5 ? u_at(&whole, x, -4.999) < 0.96
                                   : fabs(u_at(&whole, x, -4.73) - 0.973) < 0.005);
    }
    free(whole.triangles);
    trk_track_destroy(track);
}

static void a_figure_of_eight_is_covered_once_wherever_it_starts(void **state) {
    (void)state;
    const trk_vec3 places[] = {{0, 0, 0}, {100, 60, 0},  {100, -60, 0},
                               {0, 0, 0}, {-100, 60, 0}, {-100, -60, 0}};
    for (size_t start = 0; start < 3; start++) {
        trk_knot knots[6];
        for (size_t i = 0; i < 6; i++)
            knots[i] = knot_at(places[(start + i) % 6], 12);
        trk_track *track = joined_track(0, NULL);
        add_path(track, (trk_path_desc){.knots = knots, .knot_count = 6, .closed = true}, ROAD);
        trk_meshed *meshed = mesh_track(track);
        solid whole = solid_of(meshed), apart = solid_apart(track);
        for (int i = 0; i < 1600; i++) {
            int row = i / 40;
            double x = i % 40 - 19.487, y = row - 19.713, z;
            int layers = layers_at(&apart, TRK_MATERIAL_ASPHALT, x, y, &z) > 0;
            assert_int_equal(layers_at(&whole, TRK_MATERIAL_ASPHALT, x, y, &z), layers);
            assert_int_equal(trk_meshed_pick(meshed, x, y, 0, &(trk_hit){0}), layers);
        }
        assert_true(is_watertight(&whole));
        assert_problems(meshed, 0, 0);
        free(whole.triangles);
        free(apart.triangles);
        destroy_with_track(meshed);
    }
}

/* The ramp is level for the 105 m that it takes to leave the road, so it must climb in the rest. */
static void a_lift_is_spread_over_the_room_that_there_is(void **state) {
    (void)state;
    for (int is_long = 0; is_long < 2; is_long++) {
        double length = is_long ? 500 : 160, steepest;
        trk_vec3 end = {length, 0.11 * length, 0.03 * length};
        trk_track *track = joined_track(0, NULL);
        add_straight(track, (trk_vec3){-100, 0, 0}, (trk_vec3){600, 0, 0}, 0);
        add_straight(track, (trk_vec3){0, 0, 0}, end, 0);
        trk_meshed *meshed = mesh_track(track);
        solid whole = solid_of(meshed);
        assert_true(greatest_crease(&whole, (trk_vec3){1, 0.3, 0},
                                    v3_add(end, (trk_vec3){-1, 0.2, 0}), &steepest) < DEGREES);
        assert_true(steepest < (is_long ? 0.06 : 1.3 * end.z / 52));
        assert_near(trk_meshed_place(meshed, 1, 1000, 0).z, end.z, 1e-3);
        assert_problems(meshed, 1, TRK_PROBLEM_RAMP);
        free(whole.triangles);
        destroy_with_track(meshed);
    }
}

static void three_banked_roads_at_three_heights_meet_without_a_step(void **state) {
    (void)state;
    trk_track *track = joined_track(0, NULL);
    for (int i = 0; i < 3; i++)
        add_straight(track, (trk_vec3){150 * cos(2.0 * i), 150 * sin(2.0 * i), 0},
                     (trk_vec3){0, 0, 0.2 * i}, (3 * i - 3.5) * DEGREES);
    solid whole = solid_of_track(track);
    double steepest;
    for (int i = 0; i < 3; i++)
        assert_true(greatest_crease(&whole, (trk_vec3){0.3, 0.41, 0},
                                    (trk_vec3){90 * cos(2.0 * i), 90 * sin(2.0 * i) + 1, 0},
                                    &steepest) < DEGREES);
    assert_true(is_watertight(&whole));
    free(whole.triangles);
    trk_track_destroy(track);
}

/* A trochoid: it loops the loop in one upright plane, and passes through itself at the bottom. */
static void a_road_through_itself_at_another_slope_is_a_clash_and_no_junction(void **state) {
    (void)state;
    trk_knot knots[25];
    for (int i = 0; i < 25; i++) {
        double angle = (i - 12) * PI / 12;
        knots[i] = knot_at((trk_vec3){4 * angle - 30 * sin(angle), 0, 30 * cos(angle)}, 10);
    }
    trk_track *track = joined_track(0, NULL);
    add_path(track, (trk_path_desc){.knots = knots, .knot_count = 25}, (trk_profile){0});
    trk_meshed *meshed = mesh_track(track);
    assert_near(trk_meshed_measure(meshed).area, trk_mesh_measure(trk_meshed_mesh(meshed, 0)).area,
                1e-9);
    assert_problems(meshed, 1, TRK_PROBLEM_OVERLAP);
    destroy_with_track(meshed);
}

static void no_prop_stands_on_another_road(void **state) {
    (void)state;
    trk_track *track = joined_track(0, NULL);
    add_straight(track, (trk_vec3){-50, 0, 0}, (trk_vec3){50, 0, 0}, 0);
    add_straight(track, (trk_vec3){1, -50, 0}, (trk_vec3){1, 0, 0}, 0);
    add_straight(track, (trk_vec3){31, -50, 7}, (trk_vec3){31, 50, 7}, 0);
    trk_meshed *meshed = mesh_track(track);
    for (int out = 0; out < 2; out++) {
        trk_prop_row row = {"post", 2.5, .anchor = TRK_ANCHOR_RIGHT, .across = -2.0 * out};
        trk_prop props[41];
        size_t count = trk_meshed_place_props(meshed, 0, &row, props, COUNT_OF(props));
        assert_int_equal(count, 41 - 4); /* at x = -2.5, 0, 2.5 and 5 */
        for (size_t i = 0; i < count; i++)
            assert_true(fabs(props[i].position.x - 1) > 5);
    }
    assert_int_equal(
        trk_meshed_place_props(meshed, 0, &(trk_prop_row){"stud", .spacing = 2.5}, NULL, 0), 41);
    destroy_with_track(meshed);
}

static void an_end_that_just_misses_a_road_is_reported(void **state) {
    (void)state;
    const double gaps[] = {0, 0.3, 4, 8};
    for (size_t i = 0; i < COUNT_OF(gaps); i++) {
        trk_track *track = joined_track(0, NULL);
        add_straight(track, (trk_vec3){-50, 0, 0}, (trk_vec3){50, 0, 0}, 0);
        add_straight(track, (trk_vec3){0, -50, 0}, (trk_vec3){0, -5 - gaps[i], 0}, 0);
        add_straight(track, (trk_vec3){30, -50, 8}, (trk_vec3){30, 50, 8}, 0); /* a bridge */
        trk_meshed *meshed = mesh_track(track);
        assert_problems(meshed, gaps[i] > 0 && gaps[i] < 5, TRK_PROBLEM_GAP);
        double z;
        solid whole = solid_of(meshed);
        assert_int_equal(layers_at(&whole, TRK_MATERIAL_KERB, 0.1, -5.2, &z), gaps[i] > 0);
        free(whole.triangles);
        destroy_with_track(meshed);
    }
}

/* A keel, a crown and barriers. */
static void any_closed_profile_stays_closed(void **state) {
    (void)state;
    const trk_profile_point points[] = {{.anchor = TRK_ANCHOR_LEFT, .across = 0.5, .up = 1},
                                        {.anchor = TRK_ANCHOR_LEFT},
                                        {.anchor = TRK_ANCHOR_CENTRE, .up = 0.1},
                                        {.anchor = TRK_ANCHOR_RIGHT},
                                        {.anchor = TRK_ANCHOR_RIGHT, .across = -1, .up = 0.5},
                                        {.anchor = TRK_ANCHOR_RIGHT, .across = -1, .up = -0.3},
                                        {.anchor = TRK_ANCHOR_CENTRE, .up = -1.5},
                                        {.anchor = TRK_ANCHOR_LEFT, .across = 0.5, .up = -0.4}};
    const trk_outline outline = {.points = points, .point_count = COUNT_OF(points), .closed = true};
    for (int radius = 0; radius <= 4; radius += 4) {
        trk_track *track = joined_track(radius, NULL);
        const trk_knot knots[] = {
            knot_at((trk_vec3){-40, -60, 1}, 8), knot_at((trk_vec3){0, 0, 0}, 8),
            knot_at((trk_vec3){10, 60, 0}, 8), knot_at((trk_vec3){-60, 5, 0.5}, 12),
            knot_at((trk_vec3){60, 0, 0}, 12)};
        const trk_profile keeled = {
            .kind = TRK_PROFILE_CUSTOM, .outlines = &outline, .outline_count = 1};
        add_path(track, (trk_path_desc){.knots = knots, .knot_count = 3}, keeled);
        add_path(track, (trk_path_desc){.knots = knots + 3, .knot_count = 2}, keeled);
        add_straight(track, (trk_vec3){60, 0, 0}, (trk_vec3){90, 40, 0}, 0);
        solid whole = solid_of_track(track);
        assert_true(is_watertight(&whole));
        free(whole.triangles);
        trk_track_destroy(track);
    }
}

/* Its allocations stand for its work, since each chunk that it copies has some of its own. */
static void a_collider_follows_an_endless_track_at_the_cost_of_its_ends(void **state) {
    (void)state;
    enum { KNOTS = 20000 };
    counted_heap heap = {0};
    trk_host host = counted_host(&heap);
    trk_track *track = trk_track_create_with(NULL, &host, NULL);
    add_path(track, (trk_path_desc){0}, ROAD);
    trk_meshed *meshed = mesh_track(track);
    trk_collider *collider = trk_collider_create(meshed, NULL);
    long whole = 0;
    for (int i = 0; i < KNOTS + 300; i++) {
        trk_knot knot = knot_at((trk_vec3){5.0 * i, 0, 0}, 10);
        require(
            trk_track_splice(track, 0, (size_t)(i < KNOTS ? i : KNOTS), 0, &knot, 1, NULL, NULL) &&
            trk_track_splice(track, 0, 0, i >= KNOTS, NULL, 0, NULL, NULL));
        if (i < KNOTS - 1)
            continue;
        require(trk_meshed_update(meshed, NULL));
        long before = heap.calls;
        require(trk_collider_update(collider, meshed, NULL));
        assert_true(whole == 0 || 10 * (heap.calls - before) < whole);
        whole = whole ? whole : heap.calls - before;
        trk_contact contact;
        assert_true(trk_collider_cast(collider, (trk_vec3){5.0 * i - 1, 0, 1}, DOWN, 2, &contact));
        assert_false(trk_collider_cast(collider, (trk_vec3){5.0 * (i - KNOTS) + 4, 0, 1}, DOWN, 2,
                                       &contact));
    }
    trk_meshed *other = mesh_track(track);
    assert_false(trk_collider_update(collider, other, NULL));
    trk_meshed_destroy(other);
    trk_collider_destroy(collider);
    destroy_with_track(meshed);
    assert_int_equal(heap.live, 0);
}

static void nothing_moves_on_an_endless_track_that_is_told_its_start(void **state) {
    (void)state;
    const trk_knot knots[] = {knot_at((trk_vec3){0, 0, 0}, 10), knot_at((trk_vec3){33, 0, 0}, 10),
                              knot_at((trk_vec3){100, 0, 0}, 10)};
    trk_track *track = trk_track_create(NULL, NULL);
    add_path(track, (trk_path_desc){.knots = knots, .knot_count = 3}, (trk_profile){0});
    trk_meshed *meshed = mesh_track(track);
    assert_false(trk_track_set_start(track, 0, NAN, NULL));
    require(trk_track_splice(track, 0, 0, 1, NULL, 0, NULL, NULL) &&
            trk_track_set_start(track, 0, 33, NULL) && trk_meshed_update(meshed, NULL));
    assert_near(trk_meshed_locate(meshed, 70, 1).s, 70, 1e-4);
    assert_vec3_near(trk_meshed_place(meshed, 0, 70, 1), 70, 1, 0, 1e-4);
    trk_prop props[3];
    assert_int_equal(
        trk_meshed_place_props(meshed, 0, &(trk_prop_row){"post", .spacing = 24}, props, 3), 3);
    assert_near(props[0].s, 48, 1e-4);
    assert_vec3_near(props[0].position, 48, 0, 0, 1e-4);
    float uvs[4][2];
    require(trk_meshed_weld(
        meshed, NULL,
        &(trk_weld_arrays){.room = {.vertex_count = 4, .triangle_count = 2}, .uvs.first = uvs},
        NULL));
    assert_near(uvs[0][1], 33, 1e-4);
    assert_near(uvs[3][1], 100, 1e-4);
    destroy_with_track(meshed);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_change_of_bank_makes_no_washboard),
        cmocka_unit_test(an_elbow_is_filled_and_its_kerb_goes_round),
        cmocka_unit_test(inner_corners_are_rounded_and_the_kerb_follows),
        cmocka_unit_test(the_edge_line_stops_at_a_side_roads_mouth),
        cmocka_unit_test(a_figure_of_eight_is_covered_once_wherever_it_starts),
        cmocka_unit_test(a_lift_is_spread_over_the_room_that_there_is),
        cmocka_unit_test(three_banked_roads_at_three_heights_meet_without_a_step),
        cmocka_unit_test(a_road_through_itself_at_another_slope_is_a_clash_and_no_junction),
        cmocka_unit_test(no_prop_stands_on_another_road),
        cmocka_unit_test(an_end_that_just_misses_a_road_is_reported),
        cmocka_unit_test(any_closed_profile_stays_closed),
        cmocka_unit_test(a_collider_follows_an_endless_track_at_the_cost_of_its_ends),
        cmocka_unit_test(nothing_moves_on_an_endless_track_that_is_told_its_start),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
