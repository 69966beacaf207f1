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

/* Two straights of 300, with a little noise, between half circles of radius 50. */
static void kerbs_go_on_the_bends_only(void **state) {
    (void)state;
    enum { STRAIGHT = 60, HALF = STRAIGHT + 31 };
    trk_knot knots[2 * HALF];
    uint64_t seed = 2;
    for (int i = 0; i < 2 * HALF; i++) {
        int k = i % HALF;
        double angle = PI * (k - STRAIGHT) / (HALF - STRAIGHT), sign = i < HALF ? 1 : -1;
        trk_vec3 at = k < STRAIGHT
                          ? (trk_vec3){5.0 * k - 150, random_between(&seed, -50.1, -49.9), 0}
                          : (trk_vec3){150 + 50 * sin(angle), -50 * cos(angle), 0};
        knots[i] = knot_at(v3_scale(at, sign), 10);
        knots[i].absent_parts = 4 | LEFT_KERB;
    }
    trk_path *path = trk_path_create(
        &(trk_path_desc){.knots = knots, .knot_count = COUNT_OF(knots), .closed = true}, NULL);
    trk_mesh *mesh = trk_mesh_create(path, NULL, NULL);
    assert_false(trk_kerbs_on_bends(mesh, &(trk_profile){.kind = TRK_PROFILE_RAILS}, 0, knots,
                                    COUNT_OF(knots)));
    assert_true(trk_kerbs_on_bends(mesh, &ROAD, 0, knots, COUNT_OF(knots)));
    for (int i = 0; i < 2 * HALF; i++)
        if (i % HALF >= STRAIGHT)
            assert_int_equal(knots[i].absent_parts, 4);
        else if (i % HALF > 2 && i % HALF < STRAIGHT - 3)
            assert_int_equal(knots[i].absent_parts, 4 | LEFT_KERB | RIGHT_KERB);
    trk_mesh_destroy(mesh);
    trk_path_destroy(path);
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
        cmocka_unit_test(kerbs_go_on_the_bends_only),
        cmocka_unit_test(a_mirrored_profile_is_the_same_solid_driven_the_other_way),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
