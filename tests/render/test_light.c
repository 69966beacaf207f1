/* The pixels of light, shadows, land, props and cars. Each test runs at both qualities. */
#include "render/detail/sunlight.h"
#include "render/studio.h"

static const colour GREY = {0.5F, 0.5F, 0.5F};
static const colour VIOLET = {0.5F, 0.1F, 0.8F};

static rgb seen(const studio *room, trk_vec3 point) {
    return seen_at(room, point.x, point.y, point.z);
}

static bool is_grass(rgb c) {
    return c.g > c.r + 4 && c.g > c.b + 12;
}

static bool is_violet(rgb c) {
    return c.b > c.g + 70 && c.r > c.g + 30;
}

/* From now on, the sample's paths are of one plain colour. */
static void paint_roads(studio *room, colour ink) {
    static trk_material paint;
    static const trk_path_details details = {.profile = {.materials = &paint, .material_count = 1}};
    paint = (trk_material){"asphalt", .colour = {ink.r, ink.g, ink.b}, .metal = false};
    room->sample.details = &details;
}

static void level_ground_in_the_sun_has_its_own_colour(void **state) {
    studio *room = *state;
    const colour inks[] = {{0.2F, 0.3F, 0.4F}, GREY, {0.9F, 0.7F, 0.55F}};
    for (size_t i = 0; i < COUNT_OF(inks); i++) {
        paint_roads(room, inks[i]);
        add_straight(&room->sample, (trk_vec3){-900, 200.0 * (double)i, 0},
                     (trk_vec3){900, 200.0 * (double)i, 0}, 190);
    }
    show(room, camera_at(CAMERA_TOP, (trk_vec3){0, 200, 0}, 700));
    for (size_t i = 0; i < COUNT_OF(inks); i++) {
        rgb c = seen_at(room, 0, 200.0 * (double)i, 0);
        assert_near(c.r, 255 * inks[i].r, 5);
        assert_near(c.g, 255 * inks[i].g, 5);
        assert_near(c.b, 255 * inks[i].b, 5);
    }
}

/* The sky alone gives 0.32 of the green light, which takes 128 in sRGB to 74. */
static void a_bridge_casts_a_sharp_shadow_on_the_road_under_it(void **state) {
    studio *room = *state;
    paint_roads(room, GREY);
    add_straight(&room->sample, (trk_vec3){-60, 0, 0}, (trk_vec3){900, 0, 0}, 16);
    add_straight(&room->sample, (trk_vec3){0, -60, 12}, (trk_vec3){0, 60, 12}, 6);
    double middle = shadow_on_level((trk_vec3){0, 0, 12}, 0).x;
    for (int mode = CAMERA_ORBIT; mode <= CAMERA_RIDE; mode++) {
        camera cam = camera_at((camera_mode)mode, (trk_vec3){middle, 0, 0}, 30);
        if (mode == CAMERA_RIDE) /* with the bridge behind it */
            camera_ride(&cam, trk_meshed_mesh(room->sample.meshed, 0), TRK_PROFILE_RIBBON,
                        60 + middle - 12);
        show(room, cam);
        for (int side = -1; side <= 1; side += 2) {
            assert_near(seen_at(room, middle + side * 2.2, 1, 0).g, 74, 14);
            assert_near(seen_at(room, middle + side * 3.8, 1, 0).g, 128, 14);
        }
    }
}

static void a_house_is_drawn_casts_a_shadow_and_hides_what_is_behind_it(void **state) {
    studio *room = *state;
    trk_prop_row row = {"house",
                        .from = 20,
                        .anchor = TRK_ANCHOR_LEFT,
                        .across = 14,
                        .model = TRK_MODEL_HOUSE,
                        .turn = -PI / 2};
    add_road(room, 0);
    add_landscape(room);
    show(room, camera_at(CAMERA_TOP, (trk_vec3){0, 20, 0}, 45));
    trk_vec3 roof = {1, 22, 4};
    trk_vec3 shadow = shadow_on_level((trk_vec3){4, 22, 2.5}, 0);
    rgb sunny = seen(room, shadow);
    assert_true(is_grass(seen(room, roof)));
    trk_track_remove_path(room->sample.track, 0);
    room->sample.count = 0;
    room->sample.details = &(trk_path_details){.props = &row, .prop_count = 1};
    add_road(room, 0);
    redraw(room);
    assert_false(is_grass(seen(room, roof)));
    assert_true(is_grass(seen(room, shadow)) && seen(room, shadow).g < 0.7 * sunny.g);
    room->cam = camera_at(CAMERA_ORBIT, (trk_vec3){0, 20, 0}, 45);
    room->cam.yaw = 0;
    redraw(room);
    assert_true(scene_hides(room->world, &room->cam, (trk_vec3){0, 31, 0}));
    assert_false(scene_hides(room->world, &room->cam, (trk_vec3){0, 15, 0}));
    assert_false(scene_hides(room->world, &room->cam, (trk_vec3){14, 31, 0}));
}

static void the_land_meets_the_road_and_never_covers_it_from_any_distance(void **state) {
    studio *room = *state;
    room->sample.shift = UTM;
    paint_roads(room, VIOLET);
    add_hill(&room->sample);
    add_landscape(room);
    const trk_mesh *mesh = trk_meshed_mesh(room->sample.meshed, 0);
    for (int view = 0; view < 4; view++) {
        camera cam = camera_at(view == 3 ? CAMERA_TOP : CAMERA_ORBIT,
                               trk_mesh_place(mesh, 100 + 450.0 * view, 0), 15 * pow(3, view));
        cam.pitch = 0.9;
        show(room, cam);
        for (int step = -20; step <= 20; step++) {
            double s = 100 + 450.0 * view + step * cam.distance / 80;
            for (int d = -3; d <= 3; d += 3)
                assert_true(is_violet(seen(room, v3_sub(trk_mesh_place(mesh, s, d), UTM))));
        }
        assert_true(count_pixels(room, is_grass) > WINDOW_WIDTH * WINDOW_HEIGHT / 8);
    }
}

static void a_thin_track_is_unbroken_on_land_that_fades_into_the_sky(void **state) {
    studio *room = *state;
    paint_roads(room, VIOLET);
    add_circle(&room->sample, 5000, 4);
    add_landscape(room);
    camera cam = camera_at(CAMERA_ORBIT, (trk_vec3){0}, 14000);
    cam.pitch = 0.45;
    show(room, cam);
    for (int i = 0; i < 360; i++)
        assert_false(is_grass(seen_at(room, 5000 * cos(i), 5000 * sin(i), 0)));
    assert_true(is_grass(pixel(room, 3, WINDOW_HEIGHT - 3)) && pixel(room, 3, 0).b > 200);
    for (int y = 1; y < WINDOW_HEIGHT; y++)
        assert_near(pixel(room, 3, y).b, pixel(room, 3, y - 1).b, 40);
}

/* So small that it is always a disc. */
static scene_car marker_at(double x, double y, double z) {
    return (scene_car){{x, y, z}, .forward.x = 1, .up.z = 1, .scale = 0.01, VIOLET};
}

/* A ridge across the road, 30 high at x = 0. */
static void a_hill_hides_a_marker_and_the_road_behind_it(void **state) {
    studio *room = *state;
    add_path(&room->sample,
             (trk_vec3[]){{-400, 0, 0}, {-200, 0, 0}, {0, 0, 30}, {200, 0, 0}, {400, 0, 0}}, 5, 8);
    paint_roads(room, VIOLET);
    add_straight(&room->sample, (trk_vec3){220, 15, 0}, (trk_vec3){220, 45, 0}, 20);
    add_landscape(room);
    scene_car marker = marker_at(220, 30, 0);
    room->look.cars = &marker;
    room->look.car_count = 1;
    for (int hidden = 0; hidden < 2; hidden++) {
        camera cam = camera_at(CAMERA_ORBIT, (trk_vec3){100, 15, 5}, 300);
        cam.yaw = -PI / 2;
        cam.pitch = hidden ? 0.02 : 0.5;
        show(room, cam);
        assert_int_equal(scene_hides(room->world, &cam, marker.position), hidden);
        assert_int_equal(count_pixels(room, is_violet) == 0, hidden);
    }
}

static void a_bridge_hides_a_marker_under_it(void **state) {
    studio *room = *state;
    add_road(room, 0);
    add_straight(&room->sample, (trk_vec3){0, -30, 6}, (trk_vec3){0, 30, 6}, 10);
    scene_car markers[] = {marker_at(0, 0, 0), marker_at(12, 0, 0), marker_at(0, 12, 6)};
    room->look.cars = markers;
    room->look.car_count = COUNT_OF(markers);
    show(room, over_road(CAMERA_TOP));
    for (size_t i = 0; i < COUNT_OF(markers); i++)
        assert_int_equal(is_violet(seen(room, markers[i].position)), i > 0);
}

static void a_car_is_a_model_in_its_colour_nearby_and_a_disc_from_afar(void **state) {
    studio *room = *state;
    add_road(room, 0);
    scene_car car = {{0, 0, 0}, {0, 1, 0}, {0, 0, 1}, .scale = 1, VIOLET};
    room->look.cars = &car;
    room->look.car_count = 1;
    show(room, camera_at(CAMERA_TOP, car.position, 12));
    assert_true(is_violet(seen_at(room, 0.6, 1.5, 0)) && !is_violet(seen_at(room, 1.5, 0.6, 0)));
    car.forward = (trk_vec3){1, 0, 0};
    track_pick pick = track_pick_at(room->sample.meshed, 1.5, 0.6);
    room->look.highlight = &pick.hit; /* it lies under the car */
    redraw(room);
    assert_true(!is_violet(seen_at(room, 0.6, 1.5, 0)) && is_violet(seen_at(room, 1.5, 0.6, 0)));
    for (int power = 3; power <= 4; power++) {
        room->cam.distance = pow(10, power);
        redraw(room);
        assert_near(count_pixels(room, is_violet), PI * 5.5 * 5.5, 20);
    }
}

static int greatest_change(const studio *room, const uint8_t *before, int top, int bottom) {
    int most = 0;
    image old = {WINDOW_WIDTH, WINDOW_HEIGHT, (uint8_t *)before};
    for (int y = top; y < bottom; y++)
        for (int x = 0; x < WINDOW_WIDTH; x++)
            most = (int)greater(most, abs(image_pixel(&old, x, y)[1] - pixel(room, x, y).g));
    return most;
}

/* Half a metre on, the nearest grit is all different, and far grit is all the same. */
static void grit_shows_close_up_at_full_quality_and_never_shimmers_far_away(void **state) {
    studio *room = *state;
    add_straight(&room->sample, (trk_vec3){-2000, 0, 0}, (trk_vec3){2000, 0, 0}, 4000);
    camera cam = camera_at(CAMERA_TOP, (trk_vec3){0, 700, 0}, 1);
    for (int is_far = 0; is_far < 2; is_far++) {
        cam.distance = is_far ? 500 : 2;
        show(room, cam);
        uint8_t *before = room->picture.pixels;
        room->picture.pixels = NULL;
        room->cam.target.x += 0.5;
        redraw(room);
        int change = greatest_change(room, before, 0, WINDOW_HEIGHT);
        free(before);
        assert_true(!is_far && room->look.quality == QUALITY_FULL ? change > 12 : change <= 3);
    }
}

static void a_map_has_one_calm_colour_round_the_track(void **state) {
    studio *room = *state;
    add_road(room, 5);
    add_landscape(room);
    room->look.is_map = true;
    show(room, over_road(CAMERA_TOP));
    rgb corner = pixel(room, 0, 0);
    assert_true(corner.r > 180 && corner.b > 180);
    for (int y = 0; y < 80; y++)
        for (int x = 0; x < WINDOW_WIDTH; x++)
            assert_near(pixel(room, x, y).g, corner.g, 1);
}

static int at_full_quality(void **state) {
    ((studio *)*state)->look.quality = QUALITY_FULL;
    return 0;
}

#define AT_BOTH_QUALITIES(name)                                                                    \
    STUDIO_TEST(name), {                                                                           \
#name "_in_full", name, at_full_quality, clear_studio, NULL                                \
    }

int main(void) {
    const struct CMUnitTest tests[] = {
        AT_BOTH_QUALITIES(level_ground_in_the_sun_has_its_own_colour),
        AT_BOTH_QUALITIES(a_bridge_casts_a_sharp_shadow_on_the_road_under_it),
        AT_BOTH_QUALITIES(a_house_is_drawn_casts_a_shadow_and_hides_what_is_behind_it),
        AT_BOTH_QUALITIES(the_land_meets_the_road_and_never_covers_it_from_any_distance),
        AT_BOTH_QUALITIES(a_thin_track_is_unbroken_on_land_that_fades_into_the_sky),
        AT_BOTH_QUALITIES(a_hill_hides_a_marker_and_the_road_behind_it),
        AT_BOTH_QUALITIES(a_bridge_hides_a_marker_under_it),
        AT_BOTH_QUALITIES(a_car_is_a_model_in_its_colour_nearby_and_a_disc_from_afar),
        AT_BOTH_QUALITIES(grit_shows_close_up_at_full_quality_and_never_shimmers_far_away),
        AT_BOTH_QUALITIES(a_map_has_one_calm_colour_round_the_track),
    };
    return cmocka_run_group_tests(tests, open_studio, close_studio);
}
