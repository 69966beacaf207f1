/* The camera, and picks under the cursor. */
#include "base/random.h"
#include "render/car.h"
#include "render/tracks.h"

static const camera_mode free_modes[] = {CAMERA_ORBIT, CAMERA_TOP};

static void assert_shown_at(const camera *cam, trk_vec3 point, screen_point place) {
    assert_near(on_screen(cam, point).x, place.x, 1e-4);
    assert_near(on_screen(cam, point).y, place.y, 1e-4);
}

static trk_vec3 ground_under(const camera *cam, screen_point cursor) {
    trk_vec3 point;
    require(camera_point_on_plane(cam, cursor, 0, &point));
    return point;
}

static void the_top_view_has_x_to_the_right_and_y_up_at_any_height(void **state) {
    (void)state;
    camera cam = camera_make(CAMERA_TOP, WINDOW);
    camera_fit(&cam, (box3){{0, 0, 0}, {100, 10, 0}});
    double units = 0.9 * WINDOW_WIDTH / 100;
    assert_shown_at(&cam, (trk_vec3){50, 5, 0}, (screen_point){160, 120});
    assert_shown_at(&cam, (trk_vec3){60, 5, 0}, (screen_point){160 + 10 * units, 120});
    assert_shown_at(&cam, (trk_vec3){50, 8, 9000}, (screen_point){160, 120 - 3 * units});
}

static void a_cursor_comes_back_from_the_ground_far_from_the_origin(void **state) {
    (void)state;
    uint64_t random = 1;
    for (size_t i = 0; i < 200; i++) {
        camera cam = camera_at(free_modes[i % 2], UTM, random_between(&random, 1, 1000));
        cam.yaw = random_between(&random, -PI, PI);
        cam.viewport.left = random_between(&random, 0, 100);
        screen_point cursor = {random_between(&random, 0, WINDOW_WIDTH),
                               random_between(&random, 0, WINDOW_HEIGHT)};
        assert_shown_at(&cam, ground_under(&cam, cursor), cursor);
    }
}

static void zooming_and_panning_keep_the_ground_under_the_cursor(void **state) {
    (void)state;
    const screen_point from = {40, 200};
    const screen_point to = {250, 90};
    for (size_t i = 0; i < COUNT_OF(free_modes); i++) {
        camera cam = camera_at(free_modes[i], UTM, 100);
        trk_vec3 held = ground_under(&cam, from);
        double scale = camera_scale_at(&cam, held);
        camera_zoom(&cam, from, 4);
        assert_shown_at(&cam, held, from);
        assert_near(camera_scale_at(&cam, held), scale / 4, 1e-9);
        camera_pan(&cam, from, to);
        assert_shown_at(&cam, held, to);
    }
}

static void orbiting_keeps_the_target_and_stays_above_it(void **state) {
    (void)state;
    camera cam = camera_at(CAMERA_ORBIT, (trk_vec3){5, 6, 7}, 100);
    camera_orbit(&cam, (screen_point){0, 0}, (screen_point){123, -5000});
    assert_shown_at(&cam, cam.target, (screen_point){160, 120});
    assert_true(camera_resolve(&cam).eye.z > 7);
    camera_orbit(&cam, (screen_point){0, 0}, (screen_point){0, 5000});
    assert_vec3_near(camera_resolve(&cam).eye, 5, 6, 107, 1e-9);
}

static void a_fitted_box_fills_what_the_panels_leave(void **state) {
    (void)state;
    uint64_t random = 2;
    for (size_t i = 0; i < 200; i++) {
        camera cam = camera_make(free_modes[i % 2], WINDOW);
        cam.viewport.left = 100;
        cam.yaw = random_between(&random, -PI, PI);
        cam.pitch = random_between(&random, 0.02, PI / 2);
        double scale = pow(10, random_between(&random, -2, 5));
        trk_vec3 size = {random_between(&random, 0, scale), random_between(&random, 0, scale),
                         random_between(&random, 0, scale)};
        camera_fit(&cam, (box3){UTM, v3_add(UTM, size)});
        double furthest = 0;
        for (int corner = 0; corner < 8; corner++) {
            trk_vec3 offset = {corner & 1 ? size.x : 0, corner & 2 ? size.y : 0,
                               corner & 4 ? size.z : 0};
            screen_point place = on_screen(&cam, v3_add(UTM, offset));
            furthest = fmax(furthest, fmax(fabs(place.x - 210) / 110, fabs(place.y - 120) / 120));
        }
        assert_near(furthest, 0.9, 1e-3);
    }
}

static void a_framebuffer_twice_the_window_picks_the_same_place(void **state) {
    (void)state;
    sample_track sample = {0};
    add_straight(&sample, (trk_vec3){0, 0, 0}, (trk_vec3){100, 0, 0}, 10);
    for (size_t i = 0; i < COUNT_OF(free_modes); i++) {
        camera cam = camera_at(free_modes[i], (trk_vec3){50, 0, 0}, 150);
        screen_point cursor = on_screen(&cam, (trk_vec3){20, 3, 0});
        cam.viewport.pixel_width *= 2;
        cam.viewport.pixel_height *= 2;
        track_pick pick = camera_pick(&cam, sample.meshed, cursor, 0);
        assert_true(pick.location.hit);
        assert_near(pick.location.s, 20, 1e-3);
        assert_near(pick.location.d, 3, 1e-3);
    }
    free_sample(&sample);
}

static void a_window_of_no_size_leaves_the_camera_finite(void **state) {
    (void)state;
    for (size_t i = 0; i < COUNT_OF(free_modes); i++) {
        camera cam = camera_make(free_modes[i], (viewport){0});
        camera_fit(&cam, (box3){{0, 0, 0}, {10, 10, 0}});
        camera_zoom(&cam, (screen_point){3, 4}, 2);
        camera_pan(&cam, (screen_point){0, 0}, (screen_point){3, -40});
        ray sight = camera_ray(&cam, (screen_point){0, 0});
        assert_true(isfinite(v3_length(sight.origin)));
        assert_near(v3_length(sight.direction), 1, 1e-12);
        assert_true(camera_scale_at(&cam, cam.target) > 0);
    }
}

static void a_tilted_view_picks_the_raised_track_under_the_cursor(void **state) {
    (void)state;
    sample_track sample = {0};
    add_straight(&sample, (trk_vec3){0, -50, 0}, (trk_vec3){0, 50, 0}, 8);
    add_straight(&sample, (trk_vec3){-50, 0, 12}, (trk_vec3){50, 0, 12}, 8);
    camera cam = camera_at(CAMERA_ORBIT, (trk_vec3){0, 0, 0}, 150);
    cam.yaw = 0;

    /* The bridge hides part of the lower road, which is further along the ray. */
    screen_point cursor = on_screen(&cam, (trk_vec3){1, 2, 12});
    assert_true(camera_pick(&cam, sample.meshed, cursor, 0).location.hit);
    track_pick pick = camera_pick(&cam, sample.meshed, cursor, 0);
    assert_int_equal(pick.path, 1);
    assert_vec3_near(pick.hit.point, 1, 2, 12, 1e-3);

    /* The road under the bridge is in plain view, though from above it is covered. */
    pick = camera_pick(&cam, sample.meshed, on_screen(&cam, (trk_vec3){1, 2, 0}), 0);
    assert_true(pick.location.hit);
    assert_int_equal(pick.path, 0);
    assert_int_equal(track_pick_at(sample.meshed, 1, 2).path, 1);
    free_sample(&sample);
}

static void a_miss_gives_the_nearest_path_and_the_sky_gives_none(void **state) {
    (void)state;
    sample_track sample = {0};
    add_straight(&sample, (trk_vec3){0, 0, 0}, (trk_vec3){100, 0, 0}, 4);
    add_path(&sample, NULL, 0, 4);
    add_straight(&sample, (trk_vec3){0, 20, 0}, (trk_vec3){100, 20, 0}, 4);
    camera cam = camera_at(CAMERA_ORBIT, (trk_vec3){50, 0, 0}, 150);
    screen_point cursor = on_screen(&cam, (trk_vec3){30, 15, 0});
    track_pick pick = camera_pick(&cam, sample.meshed, cursor, 0);
    assert_false(pick.location.hit);
    assert_int_equal(pick.path, 2);
    assert_near(pick.location.margin, -3, 1e-3);
    cam.pitch = 0.05;
    assert_true(isnan(camera_pick(&cam, sample.meshed, (screen_point){9, 0}, 0).location.s));
    free_sample(&sample);
}

static void the_ride_turns_upside_down_in_a_loop_without_a_jump(void **state) {
    (void)state;
    trk_vec3 points[33];
    for (size_t i = 0; i < COUNT_OF(points); i++) {
        double angle = 2 * PI * (double)i / 32;
        points[i] = (trk_vec3){10 * sin(angle), 0, 10 - 10 * cos(angle)};
    }
    sample_track sample = {0};
    add_path(&sample, points, COUNT_OF(points), 2);
    camera cam = camera_make(CAMERA_ORBIT, WINDOW);
    for (int i = 5; i <= 95; i++) {
        double angle = 2 * PI * i / 100;
        camera_ride(&cam, trk_meshed_mesh(sample.meshed, 0), TRK_PROFILE_RIBBON, 10 * angle);
        camera_view view = camera_resolve(&cam);
        assert_vec3_near(view.right, 0, -1, 0, 1e-3);
        assert_true(v3_dot(view.up, (trk_vec3){-sin(angle), 0, cos(angle)}) > 0.98);
        assert_true(v3_distance(view.eye, (trk_vec3){0, 0, 10}) < 9.9);
    }
    free_sample(&sample);
}

static void a_car_leans_with_a_banked_road_and_shrinks_on_a_narrow_one(void **state) {
    (void)state;
    sample_track sample = {0};
    add_straight(&sample, (trk_vec3){0, 0, 0}, (trk_vec3){100, 0, 0}, 2);
    trk_knot knots[] = {knot_at((trk_vec3){0, 0, 0}, 2), knot_at((trk_vec3){100, 0, 0}, 2)};
    knots[0].bank = knots[1].bank = 0.3;
    require(trk_track_splice(sample.track, 0, 0, 2, knots, 2, NULL, NULL));
    require(trk_meshed_update(sample.meshed, NULL));
    trk_vec3 place = {50, 0, 0};
    scene_car car = car_on_track(sample.meshed, 0, 50, place, (trk_vec3){0}, (colour){0});
    assert_vec3_near(car.forward, 1, 0, 0, 1e-6);
    assert_vec3_near(car.up, 0, -sin(0.3), cos(0.3), 1e-6); /* the left edge is the higher */
    assert_near(car.scale, 0.25, 1e-6);
    car = car_on_track(sample.meshed, 0, 50, place, (trk_vec3){0, 5, 0}, (colour){0});
    assert_vec3_near(car.forward, 0, cos(0.3), sin(0.3), 1e-6);
    car = car_on_track(sample.meshed, 7, NAN, place, (trk_vec3){0, 5, 1}, (colour){0});
    assert_vec3_near(car.forward, 0, 1, 0, 1e-9);
    free_sample(&sample);
}

static void the_chase_camera_swings_round_after_a_car_and_keeps_it_in_view(void **state) {
    (void)state;
    scene_car car = {UTM, {1, 0, 0}, {0, 0, 1}, .scale = 1};
    camera cam = camera_make(CAMERA_ORBIT, WINDOW);
    camera_chase(&cam, &car, 0);
    assert_true(cam.mode == CAMERA_RIDE && cam.ride.eye.x < UTM.x - 4 && cam.ride.eye.y == UTM.y);
    car.forward = (trk_vec3){0, 1, 0};
    for (int frame = 0; frame < 120; frame++) {
        camera_chase(&cam, &car, 1.0 / 60);
        assert_true(frame > 2 || cam.ride.forward.x > cam.ride.forward.y);
        screen_point seen = on_screen(&cam, car.position);
        assert_near(seen.x, WINDOW_WIDTH / 2.0, 1e-3);
        assert_in_range(seen.y, WINDOW_HEIGHT / 2, WINDOW_HEIGHT - 40);
    }
    assert_near(cam.ride.eye.x, UTM.x, 0.01);
}

static void the_side_view_is_level_and_picks_on_both_sides_of_the_eye(void **state) {
    (void)state;
    sample_track sample = {0};
    add_straight(&sample, (trk_vec3){0, -900, 0}, (trk_vec3){0, -800, 20}, 10);
    camera cam = camera_make(CAMERA_SIDE, WINDOW);
    cam.yaw = 0;
    camera_fit(&cam, (box3){{-50, 0, 0}, {50, 10, 20}});
    double units = 0.9 * WINDOW_WIDTH / 100;
    screen_point place = {160 + 2 * units, 120 - 5 * units};
    assert_shown_at(&cam, (trk_vec3){2, 777, 15}, place);
    track_pick pick = camera_pick(&cam, sample.meshed, place, 0);
    assert_true(pick.location.hit);
    assert_vec3_near(pick.hit.point, 2, -825, 15, 0.01);

    camera_zoom(&cam, place, 3);
    assert_shown_at(&cam, (trk_vec3){2, 0, 15}, place);
    camera_pan(&cam, place, (screen_point){10, 20});
    assert_shown_at(&cam, (trk_vec3){2, 0, 15}, (screen_point){10, 20});
    free_sample(&sample);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_top_view_has_x_to_the_right_and_y_up_at_any_height),
        cmocka_unit_test(a_cursor_comes_back_from_the_ground_far_from_the_origin),
        cmocka_unit_test(zooming_and_panning_keep_the_ground_under_the_cursor),
        cmocka_unit_test(orbiting_keeps_the_target_and_stays_above_it),
        cmocka_unit_test(a_fitted_box_fills_what_the_panels_leave),
        cmocka_unit_test(a_framebuffer_twice_the_window_picks_the_same_place),
        cmocka_unit_test(a_window_of_no_size_leaves_the_camera_finite),
        cmocka_unit_test(a_tilted_view_picks_the_raised_track_under_the_cursor),
        cmocka_unit_test(a_miss_gives_the_nearest_path_and_the_sky_gives_none),
        cmocka_unit_test(the_side_view_is_level_and_picks_on_both_sides_of_the_eye),
        cmocka_unit_test(a_car_leans_with_a_banked_road_and_shrinks_on_a_narrow_one),
        cmocka_unit_test(the_chase_camera_swings_round_after_a_car_and_keeps_it_in_view),
        cmocka_unit_test(the_ride_turns_upside_down_in_a_loop_without_a_jump),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
