/* Roads that meet at one level. */
#include "base/random.h"
#include "track/surface/solids.h"

#define KERB_WIDTH 0.8 /* on a road of width 10 */
#define KERB_HEIGHT 0.12

static trk_track *crossroads(double height) {
    trk_track *track = joined_track(0, NULL);
    add_straight(track, (trk_vec3){-50, 0, 0}, (trk_vec3){50, 0, 0}, 0);
    add_straight(track, (trk_vec3){0, -50, height}, (trk_vec3){0, 50, height}, 0);
    return track;
}

static uint64_t patch_revision(const trk_meshed *meshed, size_t index) {
    trk_patch own = {0};
    trk_meshed_patch(meshed, trk_meshed_id(meshed, index),
                     trk_mesh_describe(trk_meshed_mesh(meshed, index)).first_chunk, &own);
    return own.revision;
}

static void a_crossroads_is_covered_once_and_has_no_kerb_on_either_road(void **state) {
    (void)state;
    trk_track *track = crossroads(0);
    solid whole = solid_of_track(track);
    assert_near(plan_area(&whole, TRK_MATERIAL_ASPHALT), 1900, 1e-3);
    assert_near(plan_area(&whole, TRK_MATERIAL_KERB), 4 * KERB_WIDTH * (90 - KERB_WIDTH), 0.5);
    double wall_area = 0;
    for (const triangle *own = whole.triangles; own < whole.triangles + whole.count; own++) {
        trk_vec3 middle =
            v3_lerp(v3_lerp(own->corners[0], own->corners[1], 0.5), own->corners[2], 1.0 / 3);
        if (own->material != TRK_MATERIAL_KERB)
            continue;
        assert_true(fabs(middle.x) > 4.999 && fabs(middle.y) > 4.999);
        if (fabs(fabs(middle.x) - 5) < 1e-3)
            wall_area += fabs(area_vector(own).x);
    }
    /* The inner faces of the second road's kerbs reach the corners, where they are mitred. */
    assert_near(wall_area, 4 * 45 * KERB_HEIGHT, 0.05);
    assert_true(is_watertight(&whole));
    free(whole.triangles);
    trk_track_destroy(track);
}

static void a_bridge_is_left_alone(void **state) {
    (void)state;
    trk_meshed *meshed = mesh_track(crossroads(7));
    solid whole = solid_of(meshed);
    assert_near(plan_area(&whole, TRK_MATERIAL_ASPHALT), 2000, 1e-3);
    assert_near(plan_area(&whole, TRK_MATERIAL_KERB), 400 * KERB_WIDTH, 0.5);
    assert_true(patch_revision(meshed, 0) == 0 && patch_revision(meshed, 1) == 0);
    free(whole.triangles);
    destroy_with_track(meshed);
}

/* Walks along y in small steps: one layer exactly where the roads were, and never a step. */
static void assert_smooth_across(const solid *joined, const solid *apart, double x, double from,
                                 double to) {
    const double step = 0.02;
    double before = NAN;
    for (int i = 0; from + i * step < to; i++) {
        double y = from + i * step + 1e-3 * PI, z = NAN, unused;
        int layers = layers_at(joined, TRK_MATERIAL_ASPHALT, x, y, &z);
        assert_int_equal(layers, layers_at(apart, TRK_MATERIAL_ASPHALT, x, y, &unused) > 0);
        assert_false(fabs(z - before) > step / 2);
        before = z;
    }
}

static void a_pit_lane_takes_the_height_and_bank_of_the_track(void **state) {
    (void)state;
    const double bank = 12 * DEGREES, out = 100 * tan(10 * DEGREES);
    trk_track *track = joined_track(0, NULL);
    trk_knot knots[] = {knot_at((trk_vec3){-200, 0, 0}, 8), knot_at((trk_vec3){-100, out, 0}, 8),
                        knot_at((trk_vec3){100, out, 0}, 8), knot_at((trk_vec3){200, 0, 0}, 8)};
    add_path(track, (trk_path_desc){.knots = knots, .knot_count = 4, .curve = TRK_CURVE_POLYLINE},
             ROAD);
    add_straight(track, (trk_vec3){-300, 0, 0}, (trk_vec3){300, 0, 0}, bank);
    solid joined = solid_of_track(track);
    set_junctions(track, false);
    solid apart = solid_of_track(track);
    for (int i = 0; i < 8; i++) {
        assert_smooth_across(&joined, &apart, -196.1 + 7 * i, 2, 12);
        assert_smooth_across(&joined, &apart, 196.1 - 7 * i, 2, 12);
    }
    /* Half way along, the lane is nearly back at its own height. */
    const double places[][4] = {
        {-180.1, 3, 3 * tan(bank), 0.01}, {-170.1, 8, 8 * tan(bank), 0.01}, {0.1, out, 0, 0.2}};
    for (size_t i = 0; i < COUNT_OF(places); i++) {
        double z = NAN;
        assert_int_equal(layers_at(&joined, TRK_MATERIAL_ASPHALT, places[i][0], places[i][1], &z),
                         1);
        assert_near(z, places[i][2], places[i][3]);
    }
    free(joined.triangles);
    free(apart.triangles);
    trk_track_destroy(track);
}

static void a_path_may_end_further_above_another_than_it_may_cross_it(void **state) {
    (void)state;
    for (int crosses = 0; crosses < 2; crosses++) {
        trk_track *track = joined_track(0, NULL);
        add_straight(track, (trk_vec3){0, -50, 2.5}, (trk_vec3){0, 50.0 * crosses, 2.5}, 0);
        add_straight(track, (trk_vec3){-50, 0, 0}, (trk_vec3){50, 0, 0}, 0);
        solid whole = solid_of_track(track);
        double z = NAN;
        assert_near(plan_area(&whole, TRK_MATERIAL_ASPHALT), crosses ? 2000 : 1450, 1e-3);
        assert_int_equal(layers_at(&whole, TRK_MATERIAL_ASPHALT, 1.1, -5.01, &z), 1);
        assert_near(z, crosses ? 2.5 : 0, 1e-3);
        free(whole.triangles);
        trk_track_destroy(track);
    }
}

static void a_path_joins_itself(void **state) {
    (void)state;
    trk_knot knots[12];
    for (int i = 0; i < 12; i++) {
        double angle = 0.1 + i * PI / 6;
        knots[i] = knot_at((trk_vec3){100 * cos(angle), 40 * sin(2 * angle), 0.4 * sin(angle)}, 10);
    }
    trk_track *track = joined_track(0, NULL);
    add_path(track, (trk_path_desc){.knots = knots, .knot_count = 12, .closed = true},
             (trk_profile){0});
    solid joined = solid_of_track(track);
    set_junctions(track, false);
    solid apart = solid_of_track(track);
    for (int i = -3; i <= 3; i++)
        assert_smooth_across(&joined, &apart, 2.1 * i + 0.05, -10, 10);
    free(joined.triangles);
    free(apart.triangles);
    trk_track_destroy(track);
}

static void move_road(trk_track *track, size_t index, trk_vec3 by) {
    trk_knot knots[] = {path_of(track, index).knots[0], path_of(track, index).knots[1]};
    knots[0].position = v3_add(knots[0].position, by);
    knots[1].position = v3_add(knots[1].position, by);
    require(trk_track_splice(track, index, 0, 2, knots, 2, NULL, NULL));
}

static void an_edit_redoes_only_the_junctions_that_it_touches(void **state) {
    (void)state;
    trk_track *track = crossroads(0);
    add_straight(track, (trk_vec3){950, 0, 0}, (trk_vec3){1050, 0, 0}, 0);
    add_straight(track, (trk_vec3){1000, -50, 0}, (trk_vec3){1000, 50, 0}, 0);
    trk_meshed *meshed = mesh_track(track);
    uint64_t since = trk_meshed_describe(meshed).revision;
    uint64_t near = patch_revision(meshed, 0), far = patch_revision(meshed, 2);
    move_road(track, 1, (trk_vec3){10, 0, 0});
    require(trk_meshed_update(meshed, NULL));
    assert_int_equal(trk_meshed_changes(meshed, since, NULL, 0), 2);
    assert_true(patch_revision(meshed, 0) > near && far > 0 && patch_revision(meshed, 2) == far);

    trk_track_remove_path(track, 1);
    require(trk_meshed_update(meshed, NULL));
    assert_int_equal(patch_revision(meshed, 0), 0);
    since = trk_meshed_describe(meshed).revision;
    set_junctions(track, false);
    require(trk_meshed_update(meshed, NULL));
    assert_int_equal(trk_meshed_changes(meshed, since, NULL, 0), 2);
    assert_int_equal(patch_revision(meshed, 1), 0);
    destroy_with_track(meshed);
}

static trk_vec3 random_place(uint64_t *seed, double reach) {
    double x = random_between(seed, -reach, reach), y = random_between(seed, -reach, reach);
    return (trk_vec3){x, y, random_between(seed, -0.2, 0.2)};
}

static void edits_give_what_a_fresh_mesh_does(void **state) {
    (void)state;
    uint64_t seed = 3;
    trk_track *track = joined_track(0, NULL);
    trk_meshed *meshed = mesh_track(track);
    for (int step = 0; step < 12; step++) {
        size_t count = trk_track_describe(track).path_count;
        trk_vec3 from = random_place(&seed, step % 2 ? 5 : 40);
        if (count < 4)
            add_straight(track, from, v3_add(from, v3_scale(v3_unit(random_place(&seed, 50)), 60)),
                         0.02 * step);
        else if (step % 3 == 0)
            trk_track_remove_path(track, random_below(&seed, count));
        else
            move_road(track, random_below(&seed, count), random_place(&seed, 10));
        require(trk_meshed_update(meshed, NULL));
        solid edited = solid_of(meshed), fresh = solid_of_track(track);
        for (int i = 0; i < 150; i++) {
            trk_vec3 at = random_place(&seed, 40);
            double z = 0, fresh_z = 0;
            int layers = layers_at(&edited, TRK_MATERIAL_ASPHALT, at.x, at.y, &z);
            assert_int_equal(layers, layers_at(&fresh, TRK_MATERIAL_ASPHALT, at.x, at.y, &fresh_z));
            assert_true(layers <= 1);
            assert_near(z, fresh_z, 0.005);
        }
        assert_near(plan_area(&edited, TRK_MATERIAL_KERB), plan_area(&fresh, TRK_MATERIAL_KERB),
                    0.1);
        free(edited.triangles);
        free(fresh.triangles);
    }
    destroy_with_track(meshed);
}

static void too_many_roads_at_one_place_are_refused(void **state) {
    (void)state;
    trk_track *track = joined_track(0, NULL);
    for (int i = 0; i < 17; i++)
        add_straight(track, (trk_vec3){0, 0.01 * i, 0}, (trk_vec3){100, 0, 0}, 0);
    trk_error error;
    assert_null(trk_meshed_create(track, NULL, &error));
    assert_message(&error, TRK_ERROR_LIMIT, "at most 16 roads");
    trk_track_destroy(track);
}

static void an_update_that_runs_out_of_memory_can_be_tried_again(void **state) {
    (void)state;
    for (long failing = 1, calls = 1; failing <= calls; failing++) {
        counted_heap heap = {0};
        trk_host host = counted_host(&heap);
        trk_track *track = joined_track(0, &host);
        add_straight(track, (trk_vec3){-50, 0, 0}, (trk_vec3){50, 0, 0}, 0);
        trk_meshed *meshed = mesh_track(track);
        add_straight(track, (trk_vec3){0, -50, 0}, (trk_vec3){0, 50, 0}, 0);
        long before = heap.calls;
        heap.failing_call = before + failing;
        trk_error error;
        if (!trk_meshed_update(meshed, &error))
            assert_int_equal(error.status, TRK_ERROR_MEMORY);
        calls = heap.calls - before + 1;
        calls -= heap.calls < heap.failing_call;
        heap.failing_call = 0;
        require(trk_meshed_update(meshed, NULL));
        solid whole = solid_of(meshed);
        assert_near(plan_area(&whole, TRK_MATERIAL_ASPHALT), 1900, 1e-3);
        free(whole.triangles);
        destroy_with_track(meshed);
        assert_int_equal(heap.live, 0);
    }
}

static void the_measured_area_counts_a_junction_once(void **state) {
    (void)state;
    trk_track *track = crossroads(0);
    trk_meshed *meshed = mesh_track(track);
    assert_near(trk_meshed_measure(meshed).area, 1900, 1e-3);
    add_straight(track, (trk_vec3){30, 0, 0}, (trk_vec3){30, 40, 0}, 0);
    require(trk_meshed_update(meshed, NULL));
    assert_near(trk_meshed_measure(meshed).area, 1900 + 350, 1e-3);
    trk_track_remove_path(track, 0);
    require(trk_meshed_update(meshed, NULL));
    assert_near(trk_meshed_measure(meshed).area, 1000 + 400, 1e-3);
    destroy_with_track(meshed);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_crossroads_is_covered_once_and_has_no_kerb_on_either_road),
        cmocka_unit_test(a_bridge_is_left_alone),
        cmocka_unit_test(a_pit_lane_takes_the_height_and_bank_of_the_track),
        cmocka_unit_test(a_path_may_end_further_above_another_than_it_may_cross_it),
        cmocka_unit_test(a_path_joins_itself),
        cmocka_unit_test(an_edit_redoes_only_the_junctions_that_it_touches),
        cmocka_unit_test(edits_give_what_a_fresh_mesh_does),
        cmocka_unit_test(too_many_roads_at_one_place_are_refused),
        cmocka_unit_test(an_update_that_runs_out_of_memory_can_be_tried_again),
        cmocka_unit_test(the_measured_area_counts_a_junction_once),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
