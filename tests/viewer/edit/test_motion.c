/* What the cursor's motion means in the scene, and where knots come to rest. */
#include "viewer/edit/fixture.h"
#include "viewer/edit/snap.h"

static const snapping TO_PATHS = {.to_paths = true};

static camera look(camera_mode mode, double pitch) {
    camera cam = camera_make(mode, (viewport){.width = 1000, .height = 700});
    cam.pitch = pitch;
    cam.yaw = 0;
    return cam;
}

static screen_point shown_at(const camera *cam, trk_vec3 point) {
    screen_point place;
    require(camera_project(cam, point, &place));
    return place;
}

static void a_knot_follows_the_cursor_where_the_ground_is_in_good_view(void **state) {
    (void)state;
    trk_vec3 knot = {20, -10, 4};
    for (camera_mode mode = CAMERA_ORBIT; mode <= CAMERA_TOP; mode++) {
        camera cam = look(mode, 0.6);
        screen_point from = shown_at(&cam, knot);
        screen_point to = {from.x - 70, from.y - 45};
        trk_vec3 shift = motion_shift(&cam, knot, from, to, LOCK_NONE);
        screen_point now = shown_at(&cam, v3_add(knot, shift));
        assert_near(hypot(now.x - to.x, now.y - to.y), 0, 1e-6);
        assert_near(shift.z, 0, 0);
    }
}

static void a_knot_stays_under_control_in_a_level_view(void **state) {
    (void)state;
    for (int hundredths = 2; hundredths < 30; hundredths += 3) {
        camera cam = look(CAMERA_ORBIT, hundredths / 100.0);
        trk_vec3 knot = {30, 0, 0};
        screen_point from = shown_at(&cam, knot);
        double scale = camera_scale_at(&cam, knot);
        for (int up = -60; up <= 60; up += 5) {
            screen_point to = {from.x + 10, from.y - up};
            trk_vec3 shift = motion_shift(&cam, knot, from, to, LOCK_NONE);
            assert_true(v3_length(shift) <= (hundredths < 6 ? 1.1 : 4.2) * scale * hypot(10, up));
            assert_true(shift.y * up >= 0);
            assert_near(shown_at(&cam, v3_add(knot, shift)).x, to.x, 1e-6);
        }
    }
}

static void locks_and_the_side_view_choose_what_moves(void **state) {
    (void)state;
    screen_point from = {500, 350};
    screen_point to = {530, 310};
    trk_vec3 knot = {0, 0, 0};
    camera top = look(CAMERA_TOP, 0.5);
    camera side = look(CAMERA_SIDE, 0.5);
    double k = camera_scale_at(&top, knot);
    assert_vec3_near(motion_shift(&top, knot, from, to, LOCK_X), 30 * k, 0, 0, 1e-6);
    assert_vec3_near(motion_shift(&top, knot, from, to, LOCK_Y), 0, 40 * k, 0, 1e-6);
    assert_vec3_near(motion_shift(&top, knot, from, to, LOCK_Z), 0, 0, 40 * k, 1e-6);
    assert_vec3_near(motion_shift(&side, knot, from, to, LOCK_NONE), 30 * k, 0, 40 * k, 1e-6);
    assert_vec3_near(motion_axis(&side, LOCK_NONE), 0, -1, 0, 1e-12);
}

static void a_motion_round_a_pivot_turns_and_one_away_from_it_scales(void **state) {
    (void)state;
    camera top = look(CAMERA_TOP, 0.5);
    trk_vec3 pivot = {0, 0, 0};
    screen_point east = {600, 350};
    screen_point north = {500, 100};
    assert_near(motion_angle(&top, pivot, motion_axis(&top, LOCK_NONE), east, north), PI / 2, 1e-9);
    assert_near(motion_factor(&top, pivot, east, north), 2.5, 1e-9);
}

static snapped new_knot(const editor *ed, trk_vec3 aim, double ground, snapping to) {
    camera cam = look(CAMERA_TOP, 0.5);
    snapped result;
    require(snap_new_knot(ed, &cam, shown_at(&cam, aim), ground, to, &result));
    return result;
}

static void a_new_path_starts_level_with_the_centre_line_beside_it(void **state) {
    (void)state;
    double lowest_edge = -10 * sin(20 * PI / 180);
    editor ed = open_rows("x,y,z,width,bank_deg\n0,0,0,20,20\n200,0,0,20,20\n", NULL);
    editor_select(&ed, 1, NO_KNOT);
    assert_vec3_near(new_knot(&ed, (trk_vec3){90, 30, 0}, lowest_edge, TO_PATHS).place, 90, 30, 0,
                     1e-6);
    editor_close(&ed);

    ed = open_rows("x,y,z,width\n0,0,400,20\n200,0,420,20\n", NULL);
    editor_select(&ed, 1, NO_KNOT);
    assert_near(new_knot(&ed, (trk_vec3){100, 130, 0}, 400, TO_PATHS).place.z, 410, 0.1);
    editor_close(&ed);
}

static void a_knot_snaps_to_another_paths_knot_centre_or_surface_or_to_the_grid(void **state) {
    (void)state;
    editor ed = open_rows("x,y,z,width\n0,0,2,30\n100,0,2,30\n200,0,2,30\n", NULL);
    assert_int_equal(new_knot(&ed, (trk_vec3){101, 1, 0}, 0, TO_PATHS).kind, SNAP_NONE);
    editor_select(&ed, 1, NO_KNOT);
    add_knot(&ed, 0, 80, 9);
    assert_vec3_near(new_knot(&ed, (trk_vec3){101, 1, 0}, 0, TO_PATHS).place, 100, 0, 2, 1e-4);
    assert_vec3_near(new_knot(&ed, (trk_vec3){50, 2, 0}, 0, TO_PATHS).place, 50, 0, 2, 1e-4);
    assert_vec3_near(new_knot(&ed, (trk_vec3){50, 12, 0}, 0, TO_PATHS).place, 50, 12, 2, 1e-4);
    assert_vec3_near(new_knot(&ed, (trk_vec3){50, 2, 0}, 0, (snapping){0}).place, 50, 2, 9, 1e-6);
    assert_vec3_near(
        new_knot(&ed, (trk_vec3){53, 47, 0}, 0, (snapping){.grid = 10, .to_paths = true}).place, 50,
        50, 9, 1e-9);

    /* The middle of a bridge keeps its height over another road, and a lock holds on the grid. */
    add_knot(&ed, 50, 40, 9);
    add_knot(&ed, 50, -80, 9);
    editor_select(&ed, 1, 1);
    camera cam = look(CAMERA_TOP, 0.5);
    trk_vec3 wanted = {53, 12, 9};
    assert_int_equal(snap_dragged(&ed, &cam, wanted, LOCK_NONE, TO_PATHS).kind, SNAP_NONE);
    assert_vec3_near(
        snap_dragged(&ed, &cam, wanted, LOCK_Y, (snapping){.grid = 10, .to_paths = true}).place, 53,
        10, 9, 0);
    editor_close(&ed);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_knot_follows_the_cursor_where_the_ground_is_in_good_view),
        cmocka_unit_test(a_knot_stays_under_control_in_a_level_view),
        cmocka_unit_test(locks_and_the_side_view_choose_what_moves),
        cmocka_unit_test(a_motion_round_a_pivot_turns_and_one_away_from_it_scales),
        cmocka_unit_test(a_new_path_starts_level_with_the_centre_line_beside_it),
        cmocka_unit_test(a_knot_snaps_to_another_paths_knot_centre_or_surface_or_to_the_grid),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
