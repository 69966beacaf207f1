/* The track file and the profile file. */
#include <sys/stat.h>

#include "base/random.h"
#include "io/tracks.h"

#define TWO_KNOTS "\"knots\": [{\"position\": [0, 0]}, {\"position\": [9, 0]}]"
#define PATH(keys) "{\"paths\": [{" keys ", " TWO_KNOTS "}]}"
#define KNOT(keys) "{\"paths\": [{\"knots\": [{\"position\": [1, 1]}, {" keys "}]}]}"
#define MATERIAL(keys) PATH("\"profile\": {\"base\": \"road\", \"materials\": {\"a\": {" keys "}}}")
#define OUTLINE(keys) PATH("\"profile\": {\"outlines\": [{" keys "}]}")

static void only_paths_knots_and_positions_are_required(void **state) {
    (void)state;
    trk_track *track =
        read_text("\xef\xbb\xbf\n{\"paths\": [{\"name\": null, " TWO_KNOTS "}]}", NULL);
    trk_path_desc path = path_of(track, 0);
    assert_false(path.closed);
    assert_vec3_near(path.knots[1].position, 9, 0, 0, 0);
    assert_true(path.knots[1].width_left > 0);
    assert_true(has_notice(track, "no width is given"));
    assert_null(trk_track_describe(track).origin);
    trk_track_destroy(track);
}

static void options_override_the_file(void **state) {
    (void)state;
    trk_read_desc desc = {.width = 8,
                          .closure = TRK_CLOSURE_OPEN,
                          .up = TRK_UP_Y,
                          .curve = &(trk_curve){TRK_CURVE_SPLINE},
                          .frame = &(trk_frame){TRK_FRAME_FIXED},
                          .profile = &(trk_profile){.kind = TRK_PROFILE_TUBE}};
    trk_track *track = read_file(SEEDS "json/track.json", &desc);
    trk_path_desc path = path_of(track, 0);
    assert_true(!path.closed && path.curve == TRK_CURVE_SPLINE && path.frame == TRK_FRAME_FIXED);
    assert_vec3_near(path.knots[1].position, 10, -1, 10, 0);
    assert_vec3_near(path.knots[1].in, 0, 0, -5, 0);
    assert_near(path.knots[1].width_right, 4, 0);
    assert_int_equal(trk_track_details(track, 1).profile.kind, TRK_PROFILE_TUBE);
    trk_track_destroy(track);
}

static void a_misspelt_key_is_noticed_once(void **state) {
    (void)state;
    trk_track *track = read_text("{\"paths\": [{\"knots\": [{\"position\": [0, 0], \"Width\": 2}, "
                                 "{\"position\": [1, 0], \"Width\": 2}]}]}",
                                 &(trk_read_desc){.width = 1});
    assert_int_equal(trk_track_describe(track).notice_count, 1);
    assert_true(has_notice(track, "unknown key \"Width\""));
    trk_track_destroy(track);
}

static void a_fault_is_named_by_its_key(void **state) {
    (void)state;
    static const refusal cases[] = {
        {"{\"version\": 2, \"paths\": 7}", "version 2 of the format, which is later"},
        {"{\"version\": 0}", "\"version\" must be 1"},
        {"{\"version\": \"1\"}", "\"version\" must be a number"},
        {"{\"format\": \"other\"}", "\"format\" must be \"trackmesh\""},
        {"{\"format\": 1}", "\"format\" must be"},
        {"[[0, 0]]", "a list of \"paths\""},
        {"{\"paths\": [],\n}", "line 2, column 1: not valid JSON"},
        {"{\"paths\": [], \"paths\": []}", "duplicate"},
        {"{\"paths\": []}", "there are no points"},
        {"{\"paths\": [7]}", "paths[0]: it must be an object"},
        {"{\"paths\": [{}]}", "a list of \"knots\""},
        {"{\"origin\": {\"lat\": 1}, \"paths\": []}", "\"origin\" needs"},
        {"{\"origin\": {\"lat\": \"1\"}, \"paths\": []}", "\"origin\" needs"},
        {"{\"origin\": {\"lon\": \"1\"}, \"paths\": []}", "\"origin\" needs"},
        {PATH("\"name\": 7"), "\"name\" must be a text"},
        {PATH("\"closed\": 1"), "\"closed\" must be true or false"},
        {PATH("\"curve\": \"arc\""), "\"curve\" must be one of \"spline\", \"polyline\""},
        {PATH("\"frame\": 1"), "\"frame\" must be one of"},
        {PATH("\"channels\": []"), "\"channels\" must be an object"},
        {PATH("\"channels\": {\"v\": 1}"), "for each of the 2 knots"},
        {PATH("\"channels\": {\"v\": [1]}"), "for each of the 2 knots"},
        {PATH("\"channels\": {\"v\": [1, \"2\"]}"), "the channel \"v\""},
        {PATH("\"profile\": \"wall.json\""), "cannot name a profile file"},
        {KNOT(""), "paths[0]: knots[1]: \"position\" must be [x, y] or [x, y, z]"},
        {KNOT("\"position\": [0, 0, 0, 0]"), "\"position\" must be"},
        {KNOT("\"position\": [0, 0], \"in\": [\"1\", 0]"), "\"in\" must be"},
        {KNOT("\"position\": [0, 0], \"out\": 1"), "\"out\" must be"},
        {KNOT("\"position\": [0, 0], \"up\": [1]"), "\"up\" must be"},
        {KNOT("\"position\": [0, 0], \"width\": [1]"), "\"width\" must be"},
        {KNOT("\"position\": [0, 0], \"width\": [1, -1]"), "knots[1]: a width cannot be negative"},
        {KNOT("\"position\": [0, 0], \"bank_deg\": true"), "\"bank_deg\" must be a number"},
        {KNOT("\"position\": [1e999, 0]"), "overflow"},
        {PATH("\"profile\": {}"), "profile: a profile needs a list of \"outlines\""},
        {PATH("\"profile\": {\"version\": 3}"), "version 3"},
        {OUTLINE("\"points\": [{}]"), "outlines[0]: an outline needs 2 points"},
        {OUTLINE("\"closed\": true, \"points\": [{}, {}]"), "3 if it is closed"},
        {OUTLINE("\"closed\": 1"), "\"closed\" must be"},
        {OUTLINE("\"pionts\": []"), "unknown key \"pionts\""},
        {OUTLINE("\"points\": [{}, [0, 1]]"), "points[1]: it must be an object"},
        {OUTLINE("\"points\": [{\"anchor\": \"top\"}]"), "\"anchor\" must be one of"},
        {OUTLINE("\"points\": [{\"across\": []}]"), "\"across\" must be"},
        {OUTLINE("\"points\": [{\"up\": []}]"), "\"up\" must be"},
        {OUTLINE("\"points\": [{\"smooth\": 0}]"), "\"smooth\" must be"},
        {OUTLINE("\"points\": [{\"anchor\": \"center\"}, {\"up\": 1e300}]"), "must be within"},
        {OUTLINE("\"points\": [{}, {\"across\": 1e300}]"), "must be within"},
    };
    assert_all_refused(cases, COUNT_OF(cases));
}

static void assert_rewritten_alike(trk_track *track) {
    char *first = written(track, "first.track.json", NULL, NULL);
    trk_track *again = read_text(first, NULL);
    char *second = written(again, "second.track.json", NULL, NULL);
    assert_string_equal(first, second);
    free(first);
    free(second);
    trk_track_destroy(again);
}

static void reading_and_writing_again_changes_no_byte(void **state) {
    (void)state;
    static const char *const files[] = {SEEDS "json/track.json",     SEEDS "json/features.geojson",
                                        SEEDS "gpx/ride.gpx",        SEEDS "csv/coaster.csv",
                                        SEEDS "csv/spreadsheet.csv", SEEDS "csv/centre-line.csv"};
    for (size_t i = 0; i < COUNT_OF(files); i++) {
        trk_track *track = read_file(files[i], NULL);
        assert_rewritten_alike(track);
        trk_track_destroy(track);
    }
}

static void saved_knots_are_the_same_doubles(void **state) {
    (void)state;
    enum { COUNT = 2000 };
    static trk_knot knots[COUNT] = {{.position.x = 5412345.678}};
    uint64_t seed = 6;
    for (size_t i = 1; i < COUNT; i++) {
        double size = pow(10, random_between(&seed, -9, 8));
        knots[i] = (trk_knot){.position = {random_between(&seed, -size, size), 0.1, 1.0 / 3},
                              .width_left = size,
                              .width_right = i % 2 ? size : 0,
                              .bank = random_between(&seed, -7, 7)};
    }
    trk_track *track = trk_track_create(NULL, NULL);
    assert_true(trk_track_insert_path(
        track, 0, &(trk_path_desc){.knots = knots, .knot_count = COUNT}, NULL, NULL));
    assert_rewritten_alike(track);
    trk_track *again = read_file("first.track.json", NULL);
    for (size_t i = 0; i < COUNT; i++) {
        const trk_knot *knot = &path_of(again, 0).knots[i];
        assert_near(v3_distance(knot->position, knots[i].position), 0, 0);
        assert_near(knot->width_left, knots[i].width_left, 0);
        assert_near(knot->width_right, knots[i].width_right, 0);
        assert_near(knot->bank, knots[i].bank, 1e-13);
    }
    trk_track_destroy(track);
    trk_track_destroy(again);
}

static void a_profile_file_is_found_beside_its_track(void **state) {
    (void)state;
    assert_int_equal(mkdir("folder", 0700), 0);
    store("folder/wall.json", "{\"outlines\": [{\"points\": [{}, {\"up\": 2}]}]}");
    store("folder/a.json", PATH("\"profile\": \"wall.json\""));
    store("b.json", PATH("\"profile\": \"folder/wall.json\""));
    store("c.json", PATH("\"profile\": \"" EXAMPLES "barriers.profile.json\""));
    static const char *const files[] = {"folder/a.json", "b.json", "c.json"};
    for (size_t i = 0; i < COUNT_OF(files); i++) {
        trk_track *track = read_file(files[i], &(trk_read_desc){.textures_from = EXAMPLES});
        assert_near(trk_track_details(track, 0).profile.outlines[0].points[1].up, i < 2 ? 2 : 0.9,
                    0);
        trk_track_destroy(track);
    }
}

static void a_file_named_as_json_is_read_as_json(void **state) {
    (void)state;
    const char *text = "// a comment\n{}";
    trk_error error;
    assert_null(trk_track_read_memory(text, strlen(text), "a.track.json", NULL, &error));
    assert_message(&error, TRK_ERROR_INPUT, "line 1, column 1: not valid JSON");
}

static void a_profile_is_a_name_or_a_file(void **state) {
    (void)state;
    trk_profile *profile = trk_profile_read("Rails", NULL);
    require(profile);
    assert_int_equal(profile->kind, TRK_PROFILE_RAILS);
    trk_profile_destroy(profile);

    trk_error error;
    assert_null(trk_profile_read("raod", &error));
    assert_message(&error, TRK_ERROR_INPUT, "\"raod\" is not ribbon, road, tube");
    store("broken.json", "{");
    assert_null(trk_profile_read("broken.json", &error));
    assert_message(&error, TRK_ERROR_INPUT, "broken.json: line 1");
    assert_null(trk_profile_read(".", &error));
    assert_message(&error, TRK_ERROR_INPUT, ".: cannot read it");
}

static void a_stored_row_may_have_its_own_model_and_scale(void **state) {
    (void)state;
    trk_track *track = read_text(
        PATH("\"props\": [{\"name\": \"a\", \"model\": \"a.glb\", \"scale\": [1, 2]}]"), NULL);
    assert_true(trk_track_details(track, 0).props->model == TRK_MODEL_NONE);
    assert_true(has_notice(track, "\"model\" has no effect"));
    char *text = written(track, "own.track.json", NULL, NULL);
    assert_non_null(strstr(text, "\"model\": \"a.glb\", \"scale\": [1, 2]"));
    free(text);
    trk_track_destroy(track);
}

static void a_row_keeps_its_model_and_is_named_after_it(void **state) {
    (void)state;
    trk_track *track =
        read_text(PATH("\"props\": [{\"model\": \"pine\", \"scale\": 2, \"scatter\": 30}]"), NULL);
    size_t size;
    free(written(track, "pines.track.json", NULL, &size));
    trk_track_destroy(track);
    track = read_file("pines.track.json", NULL);
    const trk_prop_row *row = trk_track_details(track, 0).props;
    assert_string_equal(row->name, "pine");
    assert_true(row->model == TRK_MODEL_PINE && row->scale == 2 && row->scatter == 30);
    assert_int_equal(trk_track_describe(track).notice_count, 0);
    trk_track_destroy(track);
}

static void a_fault_in_a_material_part_or_prop_is_named(void **state) {
    (void)state;
    static const refusal cases[] = {
        {MATERIAL("\"colour\": \"red\""), "materials: \"a\": \"colour\" must be"},
        {MATERIAL("\"colour\": [255, 0, 0]"), "must be from 0 to 1"},
        {MATERIAL("\"pattern\": \"dots\""), "\"pattern\" must be one of"},
        {PATH("\"profile\": {\"base\": \"custom\"}"), "must be ribbon, road, tube"},
        {OUTLINE("\"points\": [{\"material\": \"tar\"}, {}]"),
         "points[0]: a profile point names a material"},
        {OUTLINE("\"points\": [{}, {\"part\": \"wall\"}]"), "no edge starts at the last point"},
        {OUTLINE("\"points\": [{\"u\": [0, 3]}, {}]"), "from -2 to 2"},
        {KNOT("\"position\": [0, 0], \"absent\": [\"kerb\"]"),
         "knots[1]: \"absent\": the profile has no part \"kerb\""},
        {KNOT("\"position\": [0, 0], \"absent\": \"kerb\""), "must list the names"},
        {PATH("\"props\": [{\"spacing\": 1}]"), "props[0]: a row of props needs a name"},
        {PATH("\"props\": [{\"name\": \"a\", \"spacing\": -1}]"), "negative spacing"},
        {PATH("\"props\": [{\"model\": \"oak\"}]"), "\"house\", \"car\""},

        {PATH("\"units\": {\"speed\": \"mph\"}"), "\"speed\" must be a channel"},
        {PATH("\"heights\": \"flat\""), "\"heights\" must be one of"},
        {"{\"paths\": [], \"picture\": {\"file\": \"a.png\"}}", "picture: it needs"},
        {"{\"paths\": [], \"junctions\": 1}", "\"junctions\" must be"}};
    assert_all_refused(cases, COUNT_OF(cases));
}

static void the_later_keys_are_saved_and_files_stay_linked(void **state) {
    (void)state;
    char *sample = load(SOURCE_DIR "/tests/compat/games-v1.track.json", NULL);
    require(mkdir("maps", 0700) == 0 && mkdir("other", 0700) == 0);
    store("maps/a.json", sample);
    trk_track *track = read_file("maps/a.json", NULL);
    char *text = written(track, "maps/b.json", NULL, NULL);
    assert_string_equal(text, sample);
    free(text);
    text = written(track, "other/c.json", NULL, NULL);
    assert_non_null(strstr(text, "\"texture\": \"../maps/textures/grass.png\""));
    assert_non_null(strstr(text, "\"file\": \"../maps/plan.png\""));
    free(text);
    free(sample);
    trk_track_destroy(track);
}

static void a_number_for_u_serves_the_edges_on_both_sides(void **state) {
    (void)state;
    trk_track *track = read_text(OUTLINE("\"material\": \"steel\", \"points\": [{\"u\": 0.25}, "
                                         "{\"up\": 1, \"u\": 0.5}, {\"up\": 2, \"u\": 1}]"),
                                 NULL);
    const trk_edge *edges = trk_track_details(track, 0).profile.outlines[0].edges;
    assert_true(edges[0].u[0] == 0.25 && edges[0].u[1] == 0.5 && edges[1].u[0] == 0.5 &&
                edges[1].u[1] == 1);
    assert_string_equal(edges[1].material, "steel");
    trk_track_destroy(track);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(only_paths_knots_and_positions_are_required),
        cmocka_unit_test(options_override_the_file),
        cmocka_unit_test(a_misspelt_key_is_noticed_once),
        cmocka_unit_test(a_fault_is_named_by_its_key),
        cmocka_unit_test(reading_and_writing_again_changes_no_byte),
        cmocka_unit_test(saved_knots_are_the_same_doubles),
        cmocka_unit_test(a_profile_file_is_found_beside_its_track),
        cmocka_unit_test(a_file_named_as_json_is_read_as_json),
        cmocka_unit_test(a_profile_is_a_name_or_a_file),
        cmocka_unit_test(a_stored_row_may_have_its_own_model_and_scale),
        cmocka_unit_test(a_row_keeps_its_model_and_is_named_after_it),
        cmocka_unit_test(a_fault_in_a_material_part_or_prop_is_named),
        cmocka_unit_test(the_later_keys_are_saved_and_files_stay_linked),
        cmocka_unit_test(a_number_for_u_serves_the_edges_on_both_sides),
    };
    return cmocka_run_group_tests(tests, enter_scratch, leave_scratch);
}
