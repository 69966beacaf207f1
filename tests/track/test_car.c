/* The car, against mechanics. */
#include "base/random.h"
#include "base/vec3.h"
#include "track/roads.h"

#define FRAME (1.0 / 60)
#define WHEELBASE 2.7

static const trk_car_controls coast = {0}, flat_out = {.throttle = 1};

typedef struct outing {
    trk_track *track;
    trk_meshed *meshed;
    trk_car *car;
    const trk_ground *ground;
} outing;

static outing start_on(trk_track *track, double s) {
    outing made = {track, mesh_track(track), NULL, NULL};
    made.car = trk_car_create(made.meshed, 0, s, NULL);
    require(made.car);
    return made;
}

/* A straight along X, 4 km long, with the car at x = 1000. */
static outing start_on_straight(double width, double bank, const trk_profile *profile) {
    trk_knot knots[] = {knot_at((trk_vec3){0, 0, 0}, width),
                        knot_at((trk_vec3){4000, 0, 0}, width)};
    knots[0].bank = knots[1].bank = bank;
    trk_track *track = trk_track_create(NULL, NULL);
    trk_path_details details = {.profile = profile ? *profile : (trk_profile){0}};
    require(trk_track_insert_path(track, 0, &(trk_path_desc){.knots = knots, .knot_count = 2},
                                  &details, NULL));
    return start_on(track, 1000);
}

static void finish(outing *on) {
    trk_car_destroy(on->car);
    destroy_with_track(on->meshed);
}

static trk_car_info drive(const outing *on, trk_car_controls controls, double seconds) {
    for (long i = 0; i < lround(seconds / FRAME); i++)
        require(trk_car_drive(on->car, controls, on->ground, FRAME, NULL));
    return trk_car_describe(on->car);
}

static trk_car_info hold_speed(const outing *on, double speed, double steer, double seconds) {
    trk_car_info car = trk_car_describe(on->car);
    for (long i = 0; i < lround(seconds / FRAME); i++)
        car = drive(on, (trk_car_controls){speed - car.speed, 0, steer}, FRAME);
    return car;
}

static void it_rests_on_the_road_and_stays_put_on_a_bank(void **state) {
    (void)state;
    for (int degrees = 0; degrees <= 30; degrees += 15) {
        double bank = degrees * PI / 180;
        outing on = start_on_straight(12, bank, NULL);
        trk_car_info settled = drive(&on, coast, 3), later = drive(&on, coast, 10);
        trk_vec3 normal = {0, -sin(bank), cos(bank)};
        assert_near(v3_dot(later.position, normal), 0, degrees ? 0.015 : 1e-3);
        assert_near(v3_distance(later.up, normal), 0, degrees ? 0.02 : 1e-6);
        assert_near(v3_distance(later.position, settled.position), 0, 1e-3);
        assert_int_equal(later.wheels_on_road, 4);
        finish(&on);
    }
}

static void at_a_crawl_it_turns_about_a_point_in_line_with_its_rear_axle(void **state) {
    (void)state;
    outing on = start_on_straight(100, 0, NULL);
    trk_car_info car = hold_speed(&on, 2, 1, 3);
    double least = INFINITY, most = -INFINITY;
    for (int i = 0; i < 200; i++) {
        car = hold_speed(&on, 2, 1, 0.1);
        least = lesser(least, car.position.y);
        most = greater(most, car.position.y);
    }
    assert_true(car.steering > 0.4 && most > 5);
    assert_near((most - least) / 2, hypot(WHEELBASE / tan(car.steering), WHEELBASE / 2), 0.05);
    finish(&on);
}

static void it_corners_and_brakes_as_tyres_can(void **state) {
    (void)state;
    outing on = start_on_straight(800, 0, NULL);
    hold_speed(&on, 25, 0, 8);
    trk_car_info before = hold_speed(&on, 25, 1, 4), after = hold_speed(&on, 25, 1, 0.1);
    double sideways = v3_dot(v3_sub(after.velocity, before.velocity), before.left) / 0.1;
    assert_near(sideways, 1.3 * 9.81, 0.25 * 9.81);
    assert_true(after.left.z > 0.005); /* it leans outwards */
    before = after = hold_speed(&on, 25, 0, 4);
    while (after.speed > 0.3)
        after = drive(&on, (trk_car_controls){.brake = 1}, FRAME);
    double braking = before.speed * before.speed / 2 / v3_distance(before.position, after.position);
    assert_near(braking, 1.2 * 9.81, 0.1 * 9.81);
    assert_true(drive(&on, (trk_car_controls){.brake = 1}, 3).speed < -5);
    finish(&on);
}

static void no_pressing_of_keys_spins_it_or_rolls_it(void **state) {
    (void)state;
    uint64_t seed = 5;
    outing on = start_on_straight(3000, 0, NULL);
    for (int press = 0; press < 120; press++) {
        if (press % 20 == 0) {
            finish(&on);
            on = start_on_straight(3000, 0, NULL);
            drive(&on, flat_out, press / 8.0);
        }
        bool brakes = random_below(&seed, 4) == 0;
        trk_car_controls keys = {!brakes, brakes, (double)random_below(&seed, 3) - 1};
        trk_car_info car = drive(&on, keys, random_between(&seed, 0.1, 1));
        assert_true(car.up.z > 0.99 && car.rescues == 0);
        assert_true(car.speed < 15 || fabs(v3_dot(car.velocity, car.left)) < 0.2 * car.speed);
    }
    finish(&on);
}

static void the_frame_rate_changes_nothing(void **state) {
    (void)state;
    trk_vec3 ends[2];
    for (int i = 0; i < 2; i++) {
        outing on = start_on_straight(200, 0, NULL);
        for (int frame = 0, rate = i ? 7 : 500; frame < 4 * rate; frame++)
            trk_car_drive(on.car, (trk_car_controls){1, NAN, 0.3}, NULL, 1.0 / rate, NULL);
        ends[i] = trk_car_describe(on.car).position;
        finish(&on);
    }
    assert_true(ends[0].y > 5);
    assert_near(v3_distance(ends[0], ends[1]), 0, 1e-6);
}

static void a_small_car_falls_as_fast_as_a_large_one_and_is_rescued(void **state) {
    (void)state;
    for (int width = 2; width <= 8; width += 6) {
        outing on = start_on_straight(width, 0, NULL);
        trk_car_info car = trk_car_describe(on.car);
        assert_near(car.scale, width / 8.0, 1e-6);
        while (car.position.z > -2 * car.scale)
            car = hold_speed(&on, 3, 0.3, FRAME);
        assert_near(drive(&on, coast, 0.1).velocity.z - car.velocity.z, -0.981, 0.05);
        car = drive(&on, coast, 4);
        assert_int_equal(car.rescues, 1);
        assert_vec3_near(car.position, car.position.x, 0, 0, 1e-2);
        finish(&on);
    }
}

static void it_rides_a_road_that_is_raised_lowered_and_banked_under_it(void **state) {
    (void)state;
    outing on = start_on_straight(30, 0, NULL);
    hold_speed(&on, 20, 0, 5);
    const double heights[] = {0.3, 25, -40, 0};
    for (size_t i = 0; i < COUNT_OF(heights); i++) {
        trk_knot knots[] = {knot_at((trk_vec3){0, 0, heights[i]}, 30),
                            knot_at((trk_vec3){4000, 0, heights[i]}, 30)};
        double bank = knots[0].bank = knots[1].bank = i == 3 ? 0.4 : 0;
        require(trk_track_splice(on.track, 0, 0, 2, knots, 2, NULL, NULL));
        require(trk_meshed_update(on.meshed, NULL));
        trk_car_info car = hold_speed(&on, 20, 0, 0.2);
        assert_near(car.position.z, heights[i] + car.position.y * tan(bank), 0.03);
        assert_near(car.up.y, -sin(bank), 0.02);
        assert_near(car.speed, 20, 0.5);
        assert_int_equal(car.wheels_on_road, 4);
    }
    trk_track_remove_path(on.track, 0);
    require(trk_meshed_update(on.meshed, NULL));
    assert_true(drive(&on, flat_out, 4).position.z < -50);
    add_road(on.track, (trk_vec3){0, 500, 7}, (trk_vec3){4000, 500, 7}, 10);
    require(trk_meshed_update(on.meshed, NULL));
    assert_near(drive(&on, coast, 1).position.z, 7, 1e-2);
    finish(&on);
}

static void a_barrier_keeps_it_on_the_road(void **state) {
    (void)state;
    const trk_profile_point points[] = {{TRK_ANCHOR_LEFT, .up = 0.9},
                                        {TRK_ANCHOR_LEFT, .up = 0},
                                        {TRK_ANCHOR_RIGHT, .up = 0},
                                        {TRK_ANCHOR_RIGHT, .up = 0.9}};
    const trk_outline outline = {points, .point_count = COUNT_OF(points)};
    outing on =
        start_on_straight(12, 0, &(trk_profile){TRK_PROFILE_CUSTOM, &outline, .outline_count = 1});
    drive(&on, flat_out, 8);
    double widest = 0;
    for (int i = 0; i < 600; i++) {
        trk_car_info car = drive(&on, (trk_car_controls){1, 0, i < 200 ? 1 : -1}, FRAME);
        widest = greater(widest, fabs(car.position.y));
        assert_int_equal(car.rescues, 0);
    }
    assert_near(widest, 6 - 1.9 / 2, 0.2);
    finish(&on);
}

/* It aims at the centre line ahead, slows for the bends in sight, and has only the arrow keys. */
static trk_car_controls autopilot(const trk_mesh *mesh, const trk_car_info *car, double s) {
    trk_vec3 aim = v3_sub(trk_mesh_place(mesh, s + 5 + 0.4 * car->speed, 0), car->position);
    double angle = atan2(v3_dot(aim, car->left), v3_dot(aim, car->forward)), speed = INFINITY;
    for (int ahead = 0; ahead < 200; ahead += 10)
        speed = lesser(
            speed, sqrt(9 / fabs(trk_mesh_sample(mesh, s + ahead).plan_curvature) + 2 * 7 * ahead));
    return (trk_car_controls){car->speed<speed, car->speed> speed + 1,
                              fabs(angle) > 0.03 ? copysign(1, angle) : 0};
}

static void an_autopilot_laps_the_pit_lane_example(void **state) {
    (void)state;
    trk_track *track = trk_track_read(SOURCE_DIR "/examples/pit-lane.track.json", NULL, NULL);
    require(track);
    outing on = start_on(track, 0);
    const trk_mesh *mesh = trk_meshed_mesh(on.meshed, 0);
    double length = trk_mesh_describe(mesh).length, s = 0, travelled = 0, seconds = 0;
    for (trk_car_info car = trk_car_describe(on.car); travelled < length; seconds += FRAME) {
        car = drive(&on, autopilot(mesh, &car, s), FRAME);
        double height;
        trk_location at = trk_mesh_locate_3d(mesh, car.position, &height);
        travelled += remainder(at.s - s, length);
        s = at.s;
        assert_true(at.margin > 2 && fabs(height) < 0.15 && seconds < length / 18);
        assert_true(v3_dot(car.up, trk_mesh_sample(mesh, s).normal) > cos(5 * PI / 180));
    }
    finish(&on);
}

static void it_leaves_a_hilly_circuit_over_the_kerbs_and_comes_back(void **state) {
    (void)state;
    trk_track *track = trk_track_read(SOURCE_DIR "/examples/parkland.track.json", NULL, NULL);
    require(track);
    outing on = start_on(track, 440);
    trk_ground *ground = trk_ground_create(on.meshed, NULL, NULL);
    on.ground = ground;
    const trk_mesh *mesh = trk_meshed_mesh(on.meshed, 0);
    trk_car_info car = trk_car_describe(on.car);
    trk_location at = {0};
    for (int leg = 0; leg < 2; leg++) {
        for (int frame = 0; leg ? at.margin < 3 : at.margin > -30; frame++) {
            trk_vec3 home = v3_sub(trk_mesh_place(mesh, at.s, 0), car.position);
            car = hold_speed(&on, 12, leg * v3_dot(home, car.left), FRAME);
            at = trk_mesh_locate(mesh, car.position.x, car.position.y);
            assert_near(car.position.z,
                        trk_ground_height(ground, car.position.x, car.position.y, NULL), 0.5);
            assert_true(frame < 30 / FRAME && car.rescues == 0);
        }
        assert_int_equal(leg ? car.wheels_on_road : car.wheels_on_ground, 4);
    }
    trk_ground_destroy(ground);
    finish(&on);
}

static void it_needs_a_road_and_memory(void **state) {
    (void)state;
    counted_heap heap = {0};
    trk_host host = counted_host(&heap);
    trk_track *track = trk_track_create_with(NULL, &host, NULL);
    trk_knot knots[] = {knot_at((trk_vec3){0, 0, 0}, 2), knot_at((trk_vec3){90, 0, 0}, 2)};
    require(trk_track_insert_path(track, 0, &(trk_path_desc){.knots = knots, .knot_count = 2},
                                  &(trk_path_details){.profile.kind = TRK_PROFILE_RAILS}, NULL));
    add_road(track, (trk_vec3){0, 50, 0}, (trk_vec3){90, 50, 0}, 10);
    trk_meshed *meshed = mesh_track(track);
    trk_error error;
    assert_null(trk_car_create(meshed, 0, 0, &error));
    assert_int_equal(error.status, TRK_ERROR_INPUT);
    assert_null(trk_car_create(meshed, 1, NAN, NULL));
    assert_null(trk_car_create(meshed, 2, 0, NULL));
    trk_car *car = NULL;
    for (long call = 1; !car; call++) {
        heap.failing_call = heap.calls + call;
        car = trk_car_create(meshed, 1, 0, &error);
        assert_true(car || error.status == TRK_ERROR_MEMORY);
    }
    trk_car_destroy(car);
    destroy_with_track(meshed);
    assert_int_equal(heap.live, 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(it_rests_on_the_road_and_stays_put_on_a_bank),
        cmocka_unit_test(at_a_crawl_it_turns_about_a_point_in_line_with_its_rear_axle),
        cmocka_unit_test(it_corners_and_brakes_as_tyres_can),
        cmocka_unit_test(no_pressing_of_keys_spins_it_or_rolls_it),
        cmocka_unit_test(the_frame_rate_changes_nothing),
        cmocka_unit_test(a_small_car_falls_as_fast_as_a_large_one_and_is_rescued),
        cmocka_unit_test(it_rides_a_road_that_is_raised_lowered_and_banked_under_it),
        cmocka_unit_test(a_barrier_keeps_it_on_the_road),
        cmocka_unit_test(an_autopilot_laps_the_pit_lane_example),
        cmocka_unit_test(it_leaves_a_hilly_circuit_over_the_kerbs_and_comes_back),
        cmocka_unit_test(it_needs_a_road_and_memory),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
