/* The pixels of headless frames. */
#include "render/studio.h"

static void a_road_has_asphalt_lines_kerbs_and_a_start_line_but_no_red(void **state) {
    studio *room = *state;
    add_road(room, 0);
    show(room, camera_at(CAMERA_TOP, (trk_vec3){-12, 0, 0}, 20));
    assert_true(is_asphalt(seen_at(room, -10, 2, 0)));
    assert_true(is_ground(seen_at(room, -10.5, 6.5, 0)));
    assert_true(is_white(seen_at(room, -10, 4.23, 0)));
    assert_true(is_white(seen_at(room, -10, -4.23, 0)));
    assert_true(is_white(seen_at(room, -11, 0, 0)));
    assert_true(is_asphalt(seen_at(room, -6, 0, 0)));
    assert_true(is_blue(seen_at(room, -15, 4.75, 0)));
    assert_true(is_white(seen_at(room, -13, 4.75, 0)));
    assert_true(is_white(seen_at(room, -19.6, 2.1, 0)) != is_white(seen_at(room, -18.7, 2.1, 0)));
    assert_int_equal(count_pixels(room, is_red), 0);
}

static void a_slanting_edge_is_smooth(void **state) {
    studio *room = *state;
    room->sample.profile = TRK_PROFILE_TUBE;
    add_straight(&room->sample, (trk_vec3){-30, -3, 0}, (trk_vec3){30, 3, 0}, 10);
    show(room, over_road(CAMERA_TOP));
    int blended = 0;
    for (int x = 0; x < WINDOW_WIDTH; x++) {
        int y = 0;
        while (pixel(room, x, y).r > 125)
            y++;
        blended += pixel(room, x, y).r > pixel(room, x, y + 2).r + 25;
    }
    assert_true(blended > WINDOW_WIDTH / 4);
}

static void the_red_triangle_is_under_the_cursor_on_a_raised_track(void **state) {
    studio *room = *state;
    room->sample.subdivisions = 8;
    add_road(room, 6);
    show(room, over_road(CAMERA_ORBIT));
    for (int i = 0; i < 6; i++) {
        screen_point cursor = on_screen(&room->cam, (trk_vec3){-12.5 + 5 * i, i % 2 ? 3 : -3, 6});
        track_pick pick = camera_pick(&room->cam, room->sample.meshed, cursor, 0);
        require(pick.location.hit);
        room->look.highlight = &pick.hit;
        redraw(room);
        assert_true(is_red(pixel(room, cursor.x, cursor.y)));
        assert_true(count_pixels(room, is_red) < count_pixels(room, is_asphalt) / 5);
    }
}

static void the_underside_and_the_sky_have_their_colours(void **state) {
    studio *room = *state;
    add_road(room, 10);
    show(room, camera_at(CAMERA_ORBIT, (trk_vec3){0, 0, 3}, 60));
    assert_true(is_asphalt(seen_at(room, 3, 2, 10)));
    room->cam.pitch = 0.02;
    room->cam.distance = 25;
    redraw(room);
    assert_true(is_amber(seen_at(room, 3, 2, 10)));
    assert_true(is_blue(pixel(room, WINDOW_WIDTH / 2.0, 90)));
}

static void a_thin_track_is_unbroken_from_far_away(void **state) {
    studio *room = *state;
    add_circle(&room->sample, 50000, 1);
    for (int mode = CAMERA_ORBIT; mode <= CAMERA_TOP; mode++) {
        show(room, camera_at((camera_mode)mode, (trk_vec3){0, 0, 0}, 200000));
        for (int i = 0; i < 360; i++)
            assert_true(seen_at(room, 50000 * cos(i), 50000 * sin(i), 0).g < 140);
    }
}

static void the_picture_far_from_the_origin_is_the_same(void **state) {
    studio *room = *state;
    uint8_t(*at_origin)[IMAGE_CHANNELS] = NULL;
    for (int far = 0; far < 2; far++) {
        clear_studio(state);
        room->sample = (sample_track){.subdivisions = 40, .shift = v3_scale(UTM, far)};
        add_circle(&room->sample, 10, 2);
        trk_vec3 target = v3_add(room->sample.shift, (trk_vec3){10.013, 0.377, 0});
        show(room, camera_at(CAMERA_ORBIT, target, 2));
        if (!far) {
            at_origin = (void *)room->picture.pixels;
            room->picture.pixels = NULL;
        }
    }
    require(room->picture.pixels);
    int different = 0;
    for (int i = 0; i < WINDOW_WIDTH * WINDOW_HEIGHT; i++)
        different += abs(at_origin[i][1] - room->picture.pixels[i * IMAGE_CHANNELS + 1]) > 20;
    free(at_origin);
    assert_true(count_pixels(room, is_asphalt) > 10000);
    assert_in_range(different, 0, 40);
}

static void no_ground_shows_through_the_joins_between_chunks(void **state) {
    studio *room = *state;
    room->sample = (sample_track){.subdivisions = 20000, .shift = UTM};
    add_straight(&room->sample, (trk_vec3){-20, -1, 0}, (trk_vec3){20, 1, 0}, 100);
    for (int i = 0; i < 4; i++) {
        camera cam = camera_at(CAMERA_ORBIT, v3_add(UTM, (trk_vec3){10.0 + i / 7.0, 25, 0}), 5);
        cam.pitch = 1.2;
        cam.yaw = i;
        show(room, cam);
        assert_true(scene_statistics(room->world).chunks_drawn > 5);
        rgb first = pixel(room, 0, 0);
        for (int y = 0; y < WINDOW_HEIGHT; y++)
            for (int x = 0; x < WINDOW_WIDTH; x++)
                assert_true(is_asphalt(first) && abs(pixel(room, x, y).g - first.g) < 16);
    }
}

static void at_a_level_crossing_the_later_pass_wins_at_every_scale(void **state) {
    studio *room = *state;
    for (int power = -2; power <= 4; power += 2) {
        double k = pow(10, power);
        clear_studio(state);
        add_straight(&room->sample, (trk_vec3){-40 * k, 0, 0}, (trk_vec3){40 * k, 0, 0}, 6 * k);
        add_straight(&room->sample, (trk_vec3){0, -40 * k, 0}, (trk_vec3){0, 40 * k, 0}, 20 * k);
        for (int view = 0; view < 3; view++) {
            camera cam = camera_at(view ? CAMERA_ORBIT : CAMERA_TOP, (trk_vec3){0}, 30 * k);
            cam.pitch = view == 1 ? 0.25 : 1.3;
            show(room, cam);
            for (int x = 20; x < 70; x++)
                for (int y = -30; y <= 30; y += 2)
                    assert_true(is_asphalt(seen_at(room, x * k / 10, y * k / 10, 0)));
        }
    }
}

static void an_edit_moves_the_track_and_tints_only_what_was_rebuilt(void **state) {
    studio *room = *state;
    room->sample.subdivisions = 100;
    add_circle(&room->sample, 100, 20);
    room->look.tint_rebuilt = true;
    show(room, camera_at(CAMERA_TOP, (trk_vec3){0, 0, 0}, 400));
    assert_true(is_amber(seen_at(room, 0, -104, 0)));
    trk_knot moved = knot_at((trk_vec3){0, 103, 0}, 50);
    require(trk_track_splice(room->sample.track, 0, 16, 1, &moved, 1, NULL, NULL));
    require(trk_meshed_update(room->sample.meshed, NULL));
    assert_true(is_ground(seen_at(room, 0.5, 118, 0)));
    redraw(room);
    assert_true(is_amber(seen_at(room, 0.5, 118, 0)));
    assert_true(is_asphalt(seen_at(room, 0, -104, 0)));
    redraw(room);
    assert_true(is_asphalt(seen_at(room, 0.5, 118, 0)));
    assert_int_equal(scene_statistics(room->world).chunks_rebuilt, 0);
}

static void colouring_by_height_matches_the_colour_map(void **state) {
    studio *room = *state;
    add_straight(&room->sample, (trk_vec3){-20, 0, 2}, (trk_vec3){20, 0, 3}, 10);
    room->look.colour_by = QUANTITY_HEIGHT;
    show(room, over_road(CAMERA_TOP));
    assert_near(scene_statistics(room->world).colour_range.low, 2, 1e-4);
    assert_near(scene_statistics(room->world).colour_range.high, 3, 1e-4);
    for (int x = -15; x < 20; x += 5)
        assert_true(is_close(seen_at(room, x, 2, 0), colour_map((x + 20) / 40.0)));
}

static void a_lap_is_coloured_by_its_channel_and_marked_off_the_track(void **state) {
    studio *room = *state;
    add_road(room, 3);
    const char csv[] = "x,y,speed\n-15,2,0\n-5,2,0\n0,7,5\n5,2,10\n15,2,10\n";
    trk_track *source = trk_track_read_memory(csv, strlen(csv), "lap.csv", NULL, NULL);
    require(source);
    lap *line = lap_create(source, room->sample.meshed, NULL);
    require(line);
    const lap_channel *speed = &line->channels[line->default_channel];
    shown_line shown = {line, .channel = speed, .range = speed->range, .marks_off_track = true};
    require(scene_set_laps(room->world, &(shown_laps){&shown, .line_count = 1}, NULL));
    lap_destroy(line);
    trk_track_destroy(source);
    for (int mode = CAMERA_ORBIT; mode <= CAMERA_TOP; mode++) {
        show(room, over_road((camera_mode)mode));
        assert_true(is_close(seen_at(room, -10, 2, 3), colour_map(0)));
        assert_true(is_close(seen_at(room, 10, 2, 3), colour_map(1)));
        screen_point out = on_screen(&room->cam, (trk_vec3){0, 7, 3});
        assert_true(is_close(pixel(room, out.x + 3, out.y - 3), OFF_TRACK_COLOUR));
    }
}

static void wireframe_normals_and_sections_each_add_their_lines(void **state) {
    studio *room = *state;
    room->sample.subdivisions = 4;
    add_road(room, 0);
    show(room, over_road(CAMERA_ORBIT));
    assert_true(is_asphalt(seen_at(room, 10, 2, 0)));
    assert_int_equal(count_pixels(room, is_amber) + count_pixels(room, is_green), 0);
    room->look = (scene_look){.sections = true};
    redraw(room);
    assert_false(is_asphalt(seen_at(room, 10, 2, 0)));
    assert_true(is_asphalt(seen_at(room, 5, 2, 0)));
    room->look = (scene_look){.wireframe = true};
    redraw(room);
    assert_true(count_pixels(room, is_amber) > 200);
    room->look = (scene_look){.normals = true};
    redraw(room);
    assert_true(count_pixels(room, is_green) > 30);
}

static void an_open_tube_is_capped(void **state) {
    studio *room = *state;
    room->sample = (sample_track){.profile = TRK_PROFILE_TUBE, .subdivisions = 600};
    add_road(room, 0);
    for (int end = -1; end <= 1; end += 2) {
        camera cam = over_road(CAMERA_ORBIT);
        cam.yaw = end * PI / 2;
        cam.pitch = 0.02;
        show(room, cam);
        assert_true(seen_at(room, end * 20, 1, 1).r < 60);
    }
}

static void a_flat_track_lies_on_the_ground_whatever_its_profile(void **state) {
    studio *room = *state;
    room->sample.profile = TRK_PROFILE_ROAD;
    add_circle(&room->sample, 20, 6);
    show(room, over_road(CAMERA_TOP));
    assert_near(scene_ground(room->world), 0, 0);
    assert_vec3_near(scene_bounds(room->world).max, 23, 23, 0, 0.01);
}

static void every_strategy_gives_the_same_picture(void **state) {
    studio *room = *state;
    add_circle(&room->sample, 20, 6);
    show(room, camera_at(CAMERA_ORBIT, (trk_vec3){0, 0, 0}, 70));
    int asphalt = count_pixels(room, is_asphalt);
    assert_true(asphalt > 1000);
    for (size_t i = 0; i < GPU_STRATEGY_COUNT; i++) {
        bool supported = !gpu_strategy_lacks(gpu_strategy_at(i), &room->context.driver);
        assert_int_equal(scene_set_strategy(room->world, gpu_strategy_at(i), NULL), supported);
        redraw(room);
        assert_int_equal(count_pixels(room, is_asphalt), asphalt);
    }
    require(scene_set_strategy(room->world, NULL, NULL));
}

static void a_framebuffer_twice_the_window_shows_the_pick_at_twice_the_cursor(void **state) {
    studio *room = *state;
    room->sample.subdivisions = 8;
    add_road(room, 0);
    camera cam = over_road(CAMERA_ORBIT);
    cam.viewport.width /= 2;
    cam.viewport.height /= 2;
    cam.viewport.left = 30;
    screen_point cursor = on_screen(&cam, (trk_vec3){7.5, -3, 0});
    track_pick pick = camera_pick(&cam, room->sample.meshed, cursor, 0);
    require(pick.location.hit);
    room->look.highlight = &pick.hit;
    show(room, cam);
    assert_true(is_red(pixel(room, 2 * cursor.x, 2 * cursor.y)));
    assert_false(is_red(pixel(room, cursor.x, cursor.y)));
}

static void an_empty_path_and_an_empty_framebuffer_draw_without_error(void **state) {
    studio *room = *state;
    add_path(&room->sample, NULL, 0, 4);
    room->look.colour_by = QUANTITY_BANK;
    show(room, over_road(CAMERA_TOP));
    scene_fit(room->world, &room->cam);
    redraw(room);
    assert_int_equal(count_pixels(room, is_ground), WINDOW_WIDTH * WINDOW_HEIGHT);
    room->cam.viewport = (viewport){0};
    assert_true(scene_draw(room->world, &room->cam, &room->look, NULL));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        STUDIO_TEST(a_road_has_asphalt_lines_kerbs_and_a_start_line_but_no_red),
        STUDIO_TEST(a_slanting_edge_is_smooth),
        STUDIO_TEST(the_red_triangle_is_under_the_cursor_on_a_raised_track),
        STUDIO_TEST(the_underside_and_the_sky_have_their_colours),
        STUDIO_TEST(a_thin_track_is_unbroken_from_far_away),
        STUDIO_TEST(the_picture_far_from_the_origin_is_the_same),
        STUDIO_TEST(no_ground_shows_through_the_joins_between_chunks),
        STUDIO_TEST(at_a_level_crossing_the_later_pass_wins_at_every_scale),
        STUDIO_TEST(an_edit_moves_the_track_and_tints_only_what_was_rebuilt),
        STUDIO_TEST(colouring_by_height_matches_the_colour_map),
        STUDIO_TEST(a_lap_is_coloured_by_its_channel_and_marked_off_the_track),
        STUDIO_TEST(wireframe_normals_and_sections_each_add_their_lines),
        STUDIO_TEST(an_open_tube_is_capped),
        STUDIO_TEST(a_flat_track_lies_on_the_ground_whatever_its_profile),
        STUDIO_TEST(every_strategy_gives_the_same_picture),
        STUDIO_TEST(a_framebuffer_twice_the_window_shows_the_pick_at_twice_the_cursor),
        STUDIO_TEST(an_empty_path_and_an_empty_framebuffer_draw_without_error),
    };
    return cmocka_run_group_tests(tests, open_studio, close_studio);
}
