/* The user's own keys in a track file, and saving a track file over itself. */
#include "io/tracks.h"

/* As it is written, so that every byte must come back. */
static const char EVERY_LEVEL[] =
    "{\n  \"format\": \"trackmesh\",\n  \"version\": 1,\n"
    "  \"by\": {\"name\": \"Zoë \\\"7\\\" \\\\\", \"ids\": [18446744073709551615, 1.0, -1E3]}, "
    "\"none\": null,\n"
    "  \"origin\": {\"lat\": 47, \"lon\": 11, \"datum\": \"survey\"},\n"
    "  \"picture\": {\"file\": \"a.png\", \"centre\": [0, 0, 0], \"width\": 9, \"opacity\": 1, "
    "\"licence\": []},\n"
    "  \"paths\": [\n    {\n      \"name\": \"\",\n      \"lanes\": 2,\n      \"closed\": true,\n"
    "      \"curve\": \"spline\",\n      \"frame\": \"auto\",\n"
    "      \"profile\": {\"base\": \"road\", \"materials\": {\n"
    "        \"kerb\": {\"colour\": \"#ff0000\", \"pattern\": \"plain\", \"metal\": false, "
    "\"grip\": 0.80}\n      }, \"cost\": {}},\n"
    "      \"props\": [\n        {\"name\": \"post\", \"anchor\": \"left\", \"asset\": true}\n"
    "      ],\n      \"knots\": [\n"
    "        {\"position\": [0, 0, 0], \"width\": 4},\n"
    "        {\"position\": [20, 0, 0], \"width\": 4, \"id\": 9007199254740993},\n"
    "        {\"position\": [40, 0, 0], \"width\": 4, \"apex\": true},\n"
    "        {\"position\": [40, 30, 0], \"width\": 4},\n"
    "        {\"position\": [0, 30, 0], \"width\": 4}\n"
    "      ]\n    }\n  ]\n}\n";

static trk_track *open_every_level(const trk_read_desc *desc) {
    store("a.track.json", EVERY_LEVEL);
    return read_file("a.track.json", desc);
}

static void assert_file_is(const char *file, const char *expected) {
    char *text = load(file, NULL);
    assert_string_equal(text, expected);
    free(text);
}

static void keys_at_every_level_are_written_back_exactly(void **state) {
    (void)state;
    trk_track *track = open_every_level(NULL);
    assert_true(has_notice(track, "unknown key \"grip\"") && has_notice(track, "\"asset\""));
    assert_true(trk_track_write(track, "b.track.json", NULL, NULL));
    assert_file_is("b.track.json", EVERY_LEVEL);
    trk_track_destroy(track);
}

static void keys_stay_on_their_knots_through_reshaping(void **state) {
    (void)state;
    const struct {
        trk_shape_desc shape;
        const char *apex;
    } cases[] = {{{.reverse = true}, "[40, 0, 0]"},
                 {{.start = 10}, "[40, 0, 0]"},
                 {{.fit = &(double){0}}, "[40, 0, 0]"},
                 {{.scale = 2, .reverse = true}, "[80, 0, 0]"}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        trk_track *track = open_every_level(NULL);
        require(trk_track_shape(track, &cases[i].shape, NULL));
        char *text = written(track, "b.track.json", NULL, NULL);
        const char *knot = strstr(text, cases[i].apex), *key = strstr(text, "\"apex\"");
        require(knot && key);
        assert_true(knot < key && key < strchr(knot, '\n'));
        assert_true(strstr(text, "grip") && strstr(text, "asset") && strstr(text, "lanes"));
        /* Scaling drops the origin, which has keys. */
        assert_int_equal(trk_track_keeps_user_keys(track, NULL), cases[i].shape.scale == 0);
        free(text);
        trk_track_destroy(track);
    }
}

static void a_file_is_not_saved_over_with_fewer_keys_unless_forced(void **state) {
    (void)state;
    trk_error error;
    trk_track *track = open_every_level(&(trk_read_desc){.profile = &(trk_profile){0}});
    assert_false(trk_track_write(track, "a.track.json", NULL, &error));
    assert_message(&error, TRK_ERROR_INPUT, "{\"cost\": {}} cannot be kept");
    trk_track_destroy(track);

    track = open_every_level(NULL);
    require(trk_track_splice(track, 0, 1, 2, NULL, 0, NULL, NULL));
    assert_false(trk_track_write(track, "a.track.json", NULL, &error));
    assert_message(&error, TRK_ERROR_INPUT, "and 1 more cannot be kept");
    assert_file_is("a.track.json", EVERY_LEVEL);
    assert_true(trk_track_write(track, "a.track.json", &(trk_write_desc){.force = true}, NULL));
    trk_track_destroy(track);
}

static void the_second_of_two_programs_does_not_save_over_the_first(void **state) {
    (void)state;
    trk_track *first = open_every_level(NULL), *second = read_file("a.track.json", NULL);
    require(trk_track_rename_path(first, 0, "first", NULL));
    assert_true(trk_track_write(first, "a.track.json", NULL, NULL));
    char *saved = written(first, "./a.track.json", NULL, NULL);
    trk_error error;
    assert_false(trk_track_write(second, "a.track.json", NULL, &error));
    assert_message(&error, TRK_ERROR_INPUT, "has changed since it was read");
    trk_write_desc forced_csv = {.format = "csv", .force = true};
    assert_false(trk_track_write(second, "a.track.json", &forced_csv, NULL));
    assert_file_is("a.track.json", saved);
    free(saved);
    trk_track_destroy(first);
    trk_track_destroy(second);
}

static void keys_from_a_program_cannot_spoil_the_file(void **state) {
    (void)state;
    static const char *const texts[] = {"{\"paths\": 1}", "[1]", "{\"a\": "};
    trk_track *track = open_every_level(NULL);
    for (size_t i = 0; i < COUNT_OF(texts); i++) {
        trk_error error;
        require(trk_track_set_settings(track, &(trk_track_settings){.user_keys = texts[i]}, NULL));
        assert_false(trk_track_write(track, "b.track.json", NULL, &error));
        assert_message(&error, TRK_ERROR_INPUT, "must be a JSON object");
    }
    trk_track_destroy(track);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(keys_at_every_level_are_written_back_exactly),
        cmocka_unit_test(keys_stay_on_their_knots_through_reshaping),
        cmocka_unit_test(a_file_is_not_saved_over_with_fewer_keys_unless_forced),
        cmocka_unit_test(the_second_of_two_programs_does_not_save_over_the_first),
        cmocka_unit_test(keys_from_a_program_cannot_spoil_the_file),
    };
    return cmocka_run_group_tests(tests, enter_scratch, leave_scratch);
}
