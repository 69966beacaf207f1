/* The pixels of materials, parts, junctions, props, pictures and laps. */
#include <stdio.h>
#include <unistd.h>

#include <jpeglib.h>

#include "render/studio.h"

static const colour ORANGE = {0.9F, 0.5F, 0.1F};
static const colour VIOLET = {0.5F, 0.1F, 0.8F};

enum { SIDE = 32 };

typedef struct temporary {
    char name[32];
} temporary;

/* Orange in its top left quarter, and violet elsewhere. */
static temporary write_picture(bool jpeg) {
    temporary file = {"pictureXXXXXX"};
    FILE *stream = fdopen(mkstemp(file.name), "wb");
    require(stream);
    image picture = {SIDE, SIDE, (uint8_t[SIDE * SIDE * IMAGE_CHANNELS]){0}};
    for (int i = 0; i < SIDE * SIDE; i++) {
        colour ink = i % SIDE < SIDE / 2 && i / SIDE < SIDE / 2 ? ORANGE : VIOLET;
        memcpy(image_pixel(&picture, i % SIDE, i / SIDE),
               (uint8_t[]){to_byte(ink.r), to_byte(ink.g), to_byte(ink.b)}, IMAGE_CHANNELS);
    }
    if (jpeg) {
        struct jpeg_compress_struct encoder = {.err = jpeg_std_error(&(struct jpeg_error_mgr){0})};
        jpeg_create_compress(&encoder);
        jpeg_stdio_dest(&encoder, stream);
        encoder.image_width = encoder.image_height = SIDE;
        encoder.input_components = IMAGE_CHANNELS;
        encoder.in_color_space = JCS_RGB;
        jpeg_set_defaults(&encoder);
        jpeg_start_compress(&encoder, TRUE);
        for (int y = 0; y < SIDE; y++)
            jpeg_write_scanlines(&encoder, &(JSAMPROW){image_pixel(&picture, 0, y)}, 1);
        jpeg_finish_compress(&encoder);
        jpeg_destroy_compress(&encoder);
    }
    fclose(stream);
    require(jpeg || image_write_png(&picture, file.name, NULL));
    return file;
}

/* A road between two level verges, 3 m wide, of which the left is of `verge`. */
static void add_verged_road(studio *room, trk_material verge) {
    const trk_profile_point points[] = {{TRK_ANCHOR_LEFT, .across = 3},
                                        {.anchor = TRK_ANCHOR_LEFT},
                                        {.anchor = TRK_ANCHOR_RIGHT},
                                        {TRK_ANCHOR_RIGHT, .across = -3}};
    const trk_edge edges[] = {{.material = "verge"}, {.material = "asphalt"}, {.material = "kerb"}};
    trk_outline outline = {points, COUNT_OF(points), .edges = edges};
    verge.name = "verge";
    trk_path_details details = {
        .profile = {TRK_PROFILE_CUSTOM, &outline, 1, .materials = &verge, .material_count = 1}};
    room->sample.details = &details;
    add_road(room, 0);
    room->sample.details = NULL;
    show(room, over_road(CAMERA_TOP));
}

static void a_custom_profile_has_its_own_colours_and_the_built_in_markings(void **state) {
    studio *room = *state;
    add_verged_road(room, (trk_material){.colour = {ORANGE.r, ORANGE.g, ORANGE.b}});
    assert_true(is_close(seen_at(room, 0, 6.5, 0), ORANGE));
    assert_true(is_asphalt(seen_at(room, 0, 2, 0)));
    assert_true(seen_at(room, -11, 0, 0).r > 150);
    assert_true(is_blue(seen_at(room, -15, -6.5, 0)));
    assert_true(is_white(seen_at(room, -13, -6.5, 0)));
}

static void a_texture_is_drawn_and_a_missing_one_gives_a_notice_and_the_colour(void **state) {
    studio *room = *state;
    temporary file = write_picture(false);
    trk_material verge = {.texture = file.name, .colour = {0.1, 0.9, 0.2}};
    add_verged_road(room, verge);
    unlink(file.name);
    assert_null(scene_take_notice(room->world));
    int orange = 0;
    for (int x = -12; x < 12; x++) {
        orange += is_close(seen_at(room, x + 0.5, 7.2, 0), ORANGE);
        assert_true(is_close(seen_at(room, x + 0.5, 5.8, 0), VIOLET));
    }
    assert_in_range(orange, 9, 15);

    show(room, room->cam);
    assert_non_null(strstr(scene_take_notice(room->world), file.name));
    assert_null(scene_take_notice(room->world));
    assert_true(is_green(seen_at(room, 0, 6.5, 0)));
}

static bool has_kerb(const studio *room, double x, double y, double along_x, double along_y) {
    bool found = false;
    for (int i = -4; i <= 4; i++)
        found = found || is_blue(seen_at(room, x + along_x * i / 2, y + along_y * i / 2, 0));
    return found;
}

static void a_kerb_goes_and_comes_back_where_a_knot_leaves_it_out(void **state) {
    studio *room = *state;
    room->sample.profile = TRK_PROFILE_ROAD;
    add_path(&room->sample, (trk_vec3[]){{-20, 0, 0}, {0, 0, 0}, {20, 0, 0}}, 3, 10);
    show(room, over_road(CAMERA_TOP));
    for (int absent = 1; absent >= 0; absent--) {
        trk_knot middle = knot_at((trk_vec3){0, 0, 0}, 10);
        middle.absent_parts = (uint32_t)absent; /* part 0 is the left kerb */
        require(trk_track_splice(room->sample.track, 0, 1, 1, &middle, 1, NULL, NULL));
        require(trk_meshed_update(room->sample.meshed, NULL));
        redraw(room);
        assert_int_equal(has_kerb(room, 10, 5.4, 1, 0), !absent);
        assert_true(has_kerb(room, -10, 5.4, 1, 0) && has_kerb(room, 10, -5.4, 1, 0));
        assert_true(is_asphalt(seen_at(room, 10, 2, 0)));
    }
}

/* Even in part: all of a road is grey or blue. */
static bool shows_ground(rgb c) {
    return c.g > c.b + 5;
}

static void kerbs_open_at_a_crossroads_and_close_when_the_other_road_goes(void **state) {
    studio *room = *state;
    room->sample.profile = TRK_PROFILE_ROAD;
    room->sample.track =
        trk_track_create_with(&(trk_track_settings){.junctions = true}, NULL, NULL);
    add_road(room, 0);
    show(room, over_road(CAMERA_TOP));
    add_straight(&room->sample, (trk_vec3){0, -30, 0}, (trk_vec3){0, 30, 0}, 10);
    redraw(room);
    assert_false(has_kerb(room, 0, 5.4, 1, 0) || has_kerb(room, 5.4, 0, 0, 1));
    assert_true(has_kerb(room, 12, 5.4, 1, 0) && has_kerb(room, 5.4, 12, 0, 1));
    for (int x = -45; x <= 45; x++)
        for (int y = -70; y <= 70; y++)
            assert_false(shows_ground(seen_at(room, x / 10.0, y / 10.0, 0)));

    trk_track_remove_path(room->sample.track, 1);
    require(trk_meshed_update(room->sample.meshed, NULL));
    redraw(room);
    assert_true(has_kerb(room, 0, 5.4, 1, 0));
}

static void props_stand_where_their_row_puts_them(void **state) {
    studio *room = *state;
    trk_prop_row row = {"lamp", .spacing = 10, .from = 5, .anchor = TRK_ANCHOR_LEFT, .across = 4};
    room->sample.details = &(trk_path_details){.props = &row, .prop_count = 1};
    add_road(room, 0);
    show(room, over_road(CAMERA_ORBIT));
    for (int x = -15; x <= 15; x += 5)
        assert_int_equal(is_ground(seen_at(room, x, 9, 3)), x % 10 == 0);
}

static void a_picture_lies_on_the_ground_the_right_way_up_and_under_the_track(void **state) {
    studio *room = *state;
    add_road(room, 0);
    for (int jpeg = 0; jpeg < 2; jpeg++) {
        temporary file = write_picture(jpeg);
        trk_picture place = {.centre = {2, 1, 0}, .width = 36, .opacity = 1};
        require(scene_set_picture(room->world, &place, file.name, NULL));
        unlink(file.name);
        show(room, over_road(jpeg ? CAMERA_ORBIT : CAMERA_TOP));
        assert_true(is_close(seen_at(room, -7, 10, 0), ORANGE));
        assert_true(is_close(seen_at(room, 11, 10, 0), VIOLET));
        assert_true(is_close(seen_at(room, -7, -8, 0), VIOLET));
        assert_true(is_ground(seen_at(room, -18.5, 10.5, 0)) && is_asphalt(seen_at(room, 9, 2, 0)));
        place.angle = PI / 2;
        require(scene_set_picture(room->world, &place, file.name, NULL));
        room->look.see_through = true;
        redraw(room);
        room->look.see_through = false;
        assert_true(is_close(seen_at(room, -7, -8, 0), ORANGE) && seen_at(room, 9, 2, 0).b > 130);
    }
}

static void a_damaged_picture_is_an_error_that_names_its_file(void **state) {
    studio *room = *state;
    for (int jpeg = 0; jpeg < 2; jpeg++) {
        temporary file = write_picture(jpeg);
        require(truncate(file.name, 60) == 0);
        trk_error error;
        assert_false(scene_set_picture(room->world, &(trk_picture){.width = 1}, file.name, &error));
        unlink(file.name);
        assert_int_equal(error.status, TRK_ERROR_INPUT);
        assert_non_null(strstr(error.message, file.name));
    }
}

static bool is_orange(rgb c) {
    return is_close(c, ORANGE);
}

static void a_band_colours_a_wide_track_and_a_thin_one_and_a_marker_lies_over_it(void **state) {
    studio *room = *state;
    add_road(room, 0);
    show(room, over_road(CAMERA_TOP));
    const scene_car dot = {.forward.x = 1, .up.z = 1, .scale = 0.01, .ink.g = 1};
    const colour band[] = {ORANGE, ORANGE, VIOLET, VIOLET};
    require(scene_set_laps(room->world, &(shown_laps){.band = band, .band_count = 4}, NULL));
    for (int far = 0; far < 2; far++) {
        room->cam.distance = far ? 200 : 45;
        room->look = (scene_look){.cars = &dot, .car_count = 1};
        redraw(room);
        assert_true(is_orange(seen_at(room, -12, far ? 5.7 : 3, 0)));
        assert_true(is_close(seen_at(room, 12, -3, 0), VIOLET) && is_green(seen_at(room, 0, 0, 0)));
    }
}

static void lines_are_twice_as_many_pixels_wide_on_a_display_twice_as_dense(void **state) {
    studio *room = *state;
    add_straight(&room->sample, (trk_vec3){-2000, 0, 0}, (trk_vec3){2000, 0, 0}, 1);
    lap *line = lap_create(room->sample.track, room->sample.meshed, NULL);
    show(room, camera_at(CAMERA_TOP, (trk_vec3){0}, 2000));
    shown_line shown = {line, ORANGE, .is_bold = true};
    require(line && scene_set_laps(room->world, &(shown_laps){&shown, .line_count = 1}, NULL));
    lap_destroy(line);
    int rows[3];
    for (int i = 0; i < 3; i++) {
        room->cam.viewport.line_scale = i == 1 ? 2 : 0;
        room->cam.viewport.width /= i == 2 ? 2 : 1;
        room->cam.viewport.height /= i == 2 ? 2 : 1;
        redraw(room);
        rows[i] = count_pixels(room, is_orange) / WINDOW_WIDTH;
    }
    assert_in_range(rows[0], 5, 8);
    assert_in_range(rows[1], 2 * rows[0] - 1, 2 * rows[0] + 2);
    assert_int_equal(rows[2], rows[1]);
}

static void the_side_view_shows_even_a_ribbon_seen_edge_on(void **state) {
    studio *room = *state;
    add_straight(&room->sample, (trk_vec3){-20, 500, 4}, (trk_vec3){20, 500, 14}, 10);
    camera cam = over_road(CAMERA_SIDE);
    cam.yaw = 0;
    show(room, cam);
    assert_true(is_asphalt(seen_at(room, 11, 0, 11.75)));
    assert_true(seen_at(room, -11.5, 0, 12.5).r > 190 && is_ground(seen_at(room, 3.5, 0, -5.5)));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        STUDIO_TEST(a_custom_profile_has_its_own_colours_and_the_built_in_markings),
        STUDIO_TEST(a_texture_is_drawn_and_a_missing_one_gives_a_notice_and_the_colour),
        STUDIO_TEST(a_kerb_goes_and_comes_back_where_a_knot_leaves_it_out),
        STUDIO_TEST(kerbs_open_at_a_crossroads_and_close_when_the_other_road_goes),
        STUDIO_TEST(props_stand_where_their_row_puts_them),
        STUDIO_TEST(a_picture_lies_on_the_ground_the_right_way_up_and_under_the_track),
        STUDIO_TEST(a_damaged_picture_is_an_error_that_names_its_file),
        STUDIO_TEST(a_band_colours_a_wide_track_and_a_thin_one_and_a_marker_lies_over_it),
        STUDIO_TEST(lines_are_twice_as_many_pixels_wide_on_a_display_twice_as_dense),
        STUDIO_TEST(the_side_view_shows_even_a_ribbon_seen_edge_on),
    };
    return cmocka_run_group_tests(tests, open_studio, close_studio);
}
