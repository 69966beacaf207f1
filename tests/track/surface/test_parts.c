/* Parts of a profile that some spans leave out. */
#include "base/random.h"
#include "track/profile.h"
#include "track/surface/solids.h"

enum { LEFT_KERB = 1, RIGHT_KERB = 2, SPANS = 12 };

/* Areas in the cross-section of a road of width 10. A kerb goes down to its chord. */
#define SLAB_AREA (10.8 * 0.4)
#define KERB_AREA (0.8 * 0.12 + 0.8 * 0.4 / 2)

static trk_track *straight_track(trk_profile profile) {
    trk_knot knots[SPANS + 1];
    for (int i = 0; i <= SPANS; i++)
        knots[i] = knot_at((trk_vec3){10.0 * i, 0, 0}, 10);
    trk_track *track = trk_track_create(NULL, NULL);
    add_path(track, (trk_path_desc){.knots = knots, .knot_count = SPANS + 1}, profile);
    return track;
}

static void set_absent(trk_track *track, size_t span, uint32_t parts) {
    trk_knot knot = path_of(track, 0).knots[span];
    knot.absent_parts = parts;
    require(trk_track_splice(track, 0, span, 1, &knot, 1, NULL, NULL));
}

/* A cap that is missing, or faces the wrong way, would make the two volumes differ. */
static void assert_closed_with_volume(const trk_meshed *meshed, double volume, double tolerance) {
    solid whole = solid_of(meshed);
    assert_near(volume_about(&whole, (trk_vec3){0, 0, 0}), volume, tolerance);
    assert_near(volume_about(&whole, (trk_vec3){1000, 300, 200}),
                volume_about(&whole, (trk_vec3){0, 0, 0}), 1e-3);
    free(whole.triangles);
}

static void a_road_stays_closed_whichever_kerbs_edits_leave_out(void **state) {
    (void)state;
    uint64_t seed = 1;
    trk_track *track = straight_track(ROAD);
    trk_meshed *meshed =
        trk_meshed_create(track, &(trk_meshed_desc){.mesh.subdivisions = 64}, NULL);
    require(meshed && trk_meshed_describe(meshed).chunk_count > 2);
    for (int step = 0; step < 20; step++) {
        set_absent(track, random_below(&seed, SPANS), (uint32_t)random_below(&seed, 4));
        require(trk_meshed_update(meshed, NULL));
        double volume = 0;
        for (size_t i = 0; i < SPANS; i++)
            volume += 10 * (SLAB_AREA +
                            KERB_AREA *
                                (2 - __builtin_popcount(path_of(track, 0).knots[i].absent_parts)));
        assert_closed_with_volume(meshed, volume, 0.5);
    }
    destroy_with_track(meshed);
}

static void a_whole_outline_is_capped_where_it_stops(void **state) {
    (void)state;
    const double ten_sides = 5 * sin(PI / 5), rail = ten_sides * 0.6 * 0.6,
                 spine = ten_sides * 1.3 * 1.3;
    trk_track *track = straight_track((trk_profile){.kind = TRK_PROFILE_RAILS});
    set_absent(track, 0, 4);
    set_absent(track, 5, 7);
    trk_meshed *meshed = mesh_track(track);
    assert_closed_with_volume(meshed, 110 * 2 * rail + 100 * spine, 1);
    destroy_with_track(meshed);
}

static void absent_parts_stay_with_their_span_across_splices(void **state) {
    (void)state;
    trk_track *track = straight_track(ROAD);
    set_absent(track, 6, LEFT_KERB);
    trk_meshed *meshed = mesh_track(track);
    require(trk_track_splice(track, 0, 1, 2, NULL, 0, NULL, NULL) &&
            trk_meshed_update(meshed, NULL));
    solid whole = solid_of(meshed);
    for (int x = 5; x < 120; x += 10) {
        double z;
        assert_int_equal(layers_at(&whole, TRK_MATERIAL_KERB, x + 0.1, 5.3, &z), x != 65);
        assert_int_equal(layers_at(&whole, TRK_MATERIAL_KERB, x + 0.1, -5.3, &z), 1);
    }
    free(whole.triangles);
    destroy_with_track(meshed);
}

enum { STRAIGHT = 60, HALF = STRAIGHT + 31, OVAL = 2 * HALF };

/* Two straights of 300, with a little noise, between half circles of radius 50. It turns left, and
 * starts `shift` knots after the start of a straight. */
static trk_path *oval(trk_knot knots[OVAL], int shift) {
    uint64_t seed = 2;
    for (int i = 0; i < OVAL; i++) {
        int k = (i + shift) % HALF;
        double angle = PI * (k - STRAIGHT) / (HALF - STRAIGHT);
        trk_vec3 at = k < STRAIGHT
                          ? (trk_vec3){5.0 * k - 150, random_between(&seed, -50.1, -49.9), 0}
                          : (trk_vec3){150 + 50 * sin(angle), -50 * cos(angle), 0};
        knots[i] = knot_at(v3_scale(at, (i + shift) % OVAL < HALF ? 1 : -1), 10);
        knots[i].absent_parts = 4 | LEFT_KERB;
    }
    return trk_path_create(&(trk_path_desc){.knots = knots, .knot_count = OVAL, .closed = true},
                           NULL);
}

static void kerbs_go_inside_at_the_apex_and_outside_at_entry_and_exit(void **state) {
    (void)state;
    static const struct {
        int first, last;
        uint32_t kerbs;
    } stretches[] = {{9, STRAIGHT - 8, 0},
                     {STRAIGHT - 4, STRAIGHT, RIGHT_KERB},
                     {STRAIGHT + 6, HALF - 7, LEFT_KERB},
                     {HALF - 2, HALF + 4, RIGHT_KERB}};
    for (int shift = 0; shift < HALF; shift += 15) {
        trk_knot knots[OVAL];
        trk_path *path = oval(knots, shift);
        trk_mesh *mesh = trk_mesh_create(path, NULL, NULL);
        assert_false(
            trk_kerbs_on_bends(mesh, &(trk_profile){.kind = TRK_PROFILE_RAILS}, 0, knots, OVAL));
        assert_true(trk_kerbs_on_bends(mesh, &ROAD, 0, knots, OVAL));
        for (int i = 0; i < 2 * (int)COUNT_OF(stretches); i++)
            for (int k = stretches[i / 2].first; k <= stretches[i / 2].last; k++)
                assert_int_equal(knots[(k + (i % 2 + 1) * HALF - shift) % OVAL].absent_parts,
                                 7 & ~stretches[i / 2].kerbs);
        trk_mesh_destroy(mesh);
        trk_path_destroy(path);
    }
}

static void a_bend_is_banked_for_a_speed_or_up_to_a_limit(void **state) {
    (void)state;
    const struct {
        double speed, limit, bank;
    } cases[] = {{15, 1, atan(15 * 15 / 9.81 / 50)}, {60, 0.3, 0.3}, {0, 0.2, 0.2}};
    trk_knot knots[OVAL];
    trk_path *path = oval(knots, 0);
    trk_mesh *mesh = trk_mesh_create(path, NULL, NULL);
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        trk_bank_bends(mesh, cases[i].speed, cases[i].limit, knots, OVAL);
        assert_near(knots[STRAIGHT + 15].bank, -cases[i].bank, 2e-3);
        assert_near(knots[STRAIGHT / 2].bank, 0, i == 1 ? 0.2 : 0.01);
    }
    trk_mesh_destroy(mesh);
    trk_path_destroy(path);
}

static void mirrored_knots_give_the_mirrored_surface(void **state) {
    (void)state;
    trk_knot knots[] = {
        {{0, 0, 0}, .out = {9, 4, 1}, .width_left = 2, .width_right = 5, .flags = TRK_KNOT_OUT},
        {{40, 10, 3}, .width_left = 3, .bank = 0.4, .absent_parts = LEFT_KERB},
        {{60, 50, 0}, .up = {0.3, 0, 1}, .width_right = 4, .flags = TRK_KNOT_UP}};
    trk_vec3 edges[2][8];
    for (int side = 0; side < 2; side++) {
        trk_path *path = trk_path_create(&(trk_path_desc){.knots = knots, .knot_count = 3}, NULL);
        trk_mesh *mesh = trk_mesh_create(path, NULL, NULL);
        for (int i = 0; i < 8; i++) {
            trk_sample at = trk_mesh_sample(mesh, 11.0 * i);
            edges[side][i] = trk_mesh_place(mesh, at.s, side ? -at.width_right : at.width_left);
        }
        trk_knots_mirror(knots, 3, &ROAD, (trk_vec3){0, 7, 99}, (trk_vec3){2, 2, 5});
        assert_int_equal(knots[1].absent_parts, side ? LEFT_KERB : RIGHT_KERB);
        trk_mesh_destroy(mesh);
        trk_path_destroy(path);
    }
    for (int i = 0; i < 8; i++) /* in y = x + 7 */
        assert_vec3_near(edges[1][i], edges[0][i].y - 7, edges[0][i].x + 7, edges[0][i].z, 1e-4);
}

static void a_wheel_meets_no_step_on_a_circuits_kerb_from_any_side(void **state) {
    (void)state;
    const trk_profile circuit = {.kind = TRK_PROFILE_CIRCUIT};
    trk_track *track = straight_track(circuit);
    for (size_t span = 0; span < SPANS; span++)
        set_absent(track, span, span == 5 ? 0 : LEFT_KERB | RIGHT_KERB);
    trk_meshed *meshed = mesh_track(track);
    trk_collider *collider = trk_collider_create(meshed, NULL);
    double highest = 0, row[281];
    for (int i = 0; i < 400; i++)
        for (int k = 0; k < 281; k++) {
            trk_contact at;
            trk_vec3 above = {45.01 + 0.05 * i, 0.05 * k - 7, 1};
            require(trk_collider_cast(collider, above, (trk_vec3){0, 0, -1}, 2, &at));
            assert_near(at.point.z, i ? row[k] : at.point.z, 0.15 * 0.05);
            assert_near(at.point.z, k ? row[k - 1] : at.point.z, 0.3 * 0.05);
            highest = greater(highest, row[k] = at.point.z);
            if (fabs(above.y) > 5.01 && fabs(above.x - 55) > 7.5)
                assert_string_equal(trk_profile_material(&circuit, at.material)->name, "grass");
        }
    assert_near(highest, 0.05, 0.002);
    solid whole = solid_of(meshed);
    assert_true(is_watertight(&whole));
    free(whole.triangles);
    trk_collider_destroy(collider);
    destroy_with_track(meshed);
}

static void a_mirrored_profile_is_the_same_solid_driven_the_other_way(void **state) {
    (void)state;
    assert_int_equal(trk_parts_mirror(&ROAD, LEFT_KERB), RIGHT_KERB);
    const trk_profile_point points[] = {{.anchor = TRK_ANCHOR_LEFT, .across = 1, .up = 1},
                                        {.anchor = TRK_ANCHOR_LEFT},
                                        {.anchor = TRK_ANCHOR_RIGHT}};
    const trk_edge edges[] = {{.material = "kerb", .part = "slope"}, {0}};
    trk_outline outline = {.points = points, .point_count = 3, .edges = edges};
    trk_profile profile = {.kind = TRK_PROFILE_CUSTOM, .outlines = &outline, .outline_count = 1};
    uint8_t parts[TRK_MAX_PROFILE_PARTS];
    trk_profile *mirrored = tm_profile_transform(&profile, 2, true, parts, NULL, NULL);
    require(mirrored);
    trk_track *track = straight_track(*mirrored);
    solid whole = solid_of_track(track);
    double z = NAN;
    assert_int_equal(layers_at(&whole, TRK_MATERIAL_KERB, 33, -6.5, &z), 1);
    assert_near(z, 1.5, 0.01);
    assert_near(plan_area(&whole, TRK_MATERIAL_ASPHALT), 1200, 0.01);
    free(whole.triangles);
    trk_track_destroy(track);
    trk_profile_destroy(mirrored);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_road_stays_closed_whichever_kerbs_edits_leave_out),
        cmocka_unit_test(a_whole_outline_is_capped_where_it_stops),
        cmocka_unit_test(absent_parts_stay_with_their_span_across_splices),
        cmocka_unit_test(kerbs_go_inside_at_the_apex_and_outside_at_entry_and_exit),
        cmocka_unit_test(a_bend_is_banked_for_a_speed_or_up_to_a_limit),
        cmocka_unit_test(mirrored_knots_give_the_mirrored_surface),
        cmocka_unit_test(a_wheel_meets_no_step_on_a_circuits_kerb_from_any_side),
        cmocka_unit_test(a_mirrored_profile_is_the_same_solid_driven_the_other_way),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
