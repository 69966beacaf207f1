/* Building and editing a track. */
#include "io/tracks.h"

static const trk_knot fresh[3] = {{.position.x = 7}, {.position.x = 8}, {.position.x = 9}};

static void assert_speeds(const trk_track *track, const double *expected, size_t count) {
    assert_int_equal(path_of(track, 0).knot_count, count);
    for (size_t i = 0; i < count; i++) {
        double speed = channel_of(track, 0, "speed")[i];
        if (!isnan(speed) || !isnan(expected[i]))
            assert_near(speed, expected[i], 1e-12);
    }
}

static void channels_keep_in_step_with_splices(void **state) {
    (void)state;
    trk_track *track = read_text("x,y,speed,gear\n0,0,10,1\n1,0,40,2\n2,0,50,3\n", NULL);
    assert_true(trk_track_splice(track, 0, 1, 1, fresh, 1, NULL, NULL));
    assert_speeds(track, (double[]){10, 40, 50}, 3);
    assert_true(trk_track_splice(track, 0, 1, 0, fresh, 2, NULL, NULL));
    assert_speeds(track, (double[]){10, 20, 30, 40, 50}, 5);
    assert_true(trk_track_splice(track, 0, 0, 2, NULL, 0, NULL, NULL));
    assert_speeds(track, (double[]){30, 40, 50}, 3);
    assert_true(trk_track_splice(track, 0, 3, 0, fresh, 1, NULL, NULL));
    assert_true(trk_track_splice(track, 0, 0, 0, fresh, 1, NULL, NULL));
    assert_speeds(track, (double[]){NAN, 30, 40, 50, NAN}, 5);
    assert_true(trk_track_splice(track, 0, 3, 2, fresh, 3, (double[]){61, 4, 62, 5, 63, 6}, NULL));
    assert_speeds(track, (double[]){NAN, 30, 40, 61, 62, 63}, 6);
    assert_near(channel_of(track, 0, "gear")[5], 6, 0);
    trk_track_destroy(track);
}

static void a_refused_splice_changes_nothing(void **state) {
    (void)state;
    trk_track *track = read_text("x,y,speed\n0,0,10\n1,0,40\n", NULL);
    assert_false(trk_track_splice(track, 0, 0, 0, &(trk_knot){.bank = NAN}, 1, NULL, NULL));
    assert_false(trk_track_splice(track, 0, 1, 2, fresh, 3, NULL, NULL));
    assert_speeds(track, (double[]){10, 40}, 2);
    trk_track_destroy(track);
}

static void a_path_is_closed_by_replacing_it_with_a_copy(void **state) {
    (void)state;
    trk_track *track =
        read_file(SEEDS "json/track.json", &(trk_read_desc){.closure = TRK_CLOSURE_OPEN});
    trk_path_desc desc = path_of(track, 0);
    trk_path_details details = trk_track_details(track, 0);
    desc.closed = true;
    assert_true(trk_track_insert_path(track, 0, &desc, &details, NULL));
    trk_track_remove_path(track, 1);
    assert_int_equal(trk_track_describe(track).path_count, 2);
    assert_true(path_of(track, 0).closed);
    assert_string_equal(trk_track_details(track, 0).name, "a");
    assert_near(channel_of(track, 0, TRK_CHANNEL_TIME)[2], 2.5, 0);
    assert_int_equal(trk_track_details(track, 1).profile.kind, TRK_PROFILE_CUSTOM);
    trk_track_destroy(track);
}

static void a_bad_path_is_not_inserted(void **state) {
    (void)state;
    const trk_profile_point points[2] = {{.anchor = (trk_anchor)3}};
    const trk_outline outline = {.points = points, .point_count = 2};
    const trk_path_details faulty[] = {
        {.profile.kind = (trk_profile_kind)7},
        {.profile.kind = TRK_PROFILE_CUSTOM},
        {.profile = {.kind = TRK_PROFILE_CUSTOM, .outlines = &outline, .outline_count = 1}},
        {.channels = (trk_channel[]){{"a", NULL}, {"a", NULL}}, .channel_count = 2},
        {.channels = (trk_channel[]){{NULL, NULL}}, .channel_count = 1},
        {.channel_count = TRK_MAX_COLUMNS + 1},
    };
    const trk_path_desc desc = {.knots = fresh, .knot_count = 3};
    trk_track *track = trk_track_create(&(trk_origin){47, 11}, NULL);
    for (size_t i = 0; i < COUNT_OF(faulty); i++)
        assert_false(trk_track_insert_path(track, 0, &desc, &faulty[i], NULL));
    assert_false(trk_track_insert_path(track, 1, &desc, NULL, NULL));
    assert_int_equal(trk_track_describe(track).path_count, 0);
    trk_track_destroy(track);
    assert_null(trk_track_create(&(trk_origin){NAN, 0}, NULL));
}

static void a_custom_profile_without_its_outlines_is_an_input_error(void **state) {
    (void)state;
    const trk_path_details details = {.profile = {.kind = TRK_PROFILE_CUSTOM, .outline_count = 1}};
    trk_track *track = trk_track_create(NULL, NULL);
    trk_error error;
    assert_false(trk_track_insert_path(track, 0, &(trk_path_desc){0}, &details, &error));
    assert_int_equal(error.status, TRK_ERROR_INPUT);
    trk_track_destroy(track);
}

static void settings_are_copied_and_bad_ones_change_nothing(void **state) {
    (void)state;
    char file[] = "map.png";
    trk_picture picture = {.file = file, .width = 100, .opacity = 0.5};
    trk_track_settings settings = {
        .origin = &(trk_origin){47, 11}, .gate = &(trk_vec3){1, 2, 3}, .picture = &picture};
    trk_track *track = trk_track_create_with(&settings, NULL, NULL);
    require(track);
    file[0] = 'x';
    picture.opacity = 2;
    assert_false(trk_track_set_settings(track, &settings, NULL));

    settings = trk_track_get_settings(track);
    settings.junctions = true;
    assert_true(trk_track_set_settings(track, &settings, NULL));
    settings = trk_track_get_settings(track);
    assert_string_equal(settings.picture->file, "map.png");
    assert_vec3_near(*settings.gate, 1, 2, 3, 0);
    assert_true(settings.junctions && trk_track_describe(track).origin);

    assert_true(trk_track_set_settings(track, &(trk_track_settings){0}, NULL));
    settings = trk_track_get_settings(track);
    assert_true(!settings.origin && !settings.gate && !settings.picture && !settings.junctions);
    trk_track_destroy(track);
}

static void a_copy_of_a_path_keeps_what_its_channels_mean(void **state) {
    (void)state;
    trk_track *track = read_text("x,y,speed (km/h),gear\n0,0,10,1\n1,0,40,2\n", NULL);
    trk_path_desc desc = path_of(track, 0);
    trk_path_details details = trk_track_details(track, 0);
    assert_true(trk_track_insert_path(track, 0, &desc, &details, NULL));
    trk_track_remove_path(track, 1);
    assert_true(trk_track_rename_path(track, 0, "pit", NULL));
    details = trk_track_details(track, 0);
    assert_string_equal(details.name, "pit");
    assert_string_equal(details.meanings[0].unit, "km/h");
    assert_int_equal(details.meanings[0].role, TRK_ROLE_SPEED);
    assert_near(details.meanings[0].to_si, 1 / 3.6, 1e-12);
    assert_string_equal(details.meanings[1].unit, "");
    trk_track_destroy(track);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(channels_keep_in_step_with_splices),
        cmocka_unit_test(a_refused_splice_changes_nothing),
        cmocka_unit_test(a_path_is_closed_by_replacing_it_with_a_copy),
        cmocka_unit_test(a_bad_path_is_not_inserted),
        cmocka_unit_test(a_custom_profile_without_its_outlines_is_an_input_error),
        cmocka_unit_test(settings_are_copied_and_bad_ones_change_nothing),
        cmocka_unit_test(a_copy_of_a_path_keeps_what_its_channels_mean),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
