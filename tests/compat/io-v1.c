/* A program written against version 1 of libtrackmesh-io, which calls every public function and
 * reads version 1 of each stored format. Later versions must run it, and its samples, unchanged:
 * never edit them. */
#include <trackmesh/io.h>

#include "support/test.h"

#define TRACK SOURCE_DIR "/tests/compat/track-v1.track.json"
#define PROFILE SOURCE_DIR "/tests/compat/profile-v1.profile.json"

static void assert_sample(const trk_track *track) {
    trk_track_info info = trk_track_describe(track);
    require(info.path_count == 2 && info.notice_count == 0 && info.origin);
    assert_near(info.origin->latitude_deg, 47.25, 0);
    assert_near(info.origin->longitude_deg, -11.5, 0);

    trk_path_desc bend = trk_path_describe(trk_track_path(track, 0));
    trk_path_details details = trk_track_details(track, 0);
    assert_string_equal(details.name, "bend \"ü\"");
    assert_true(!bend.closed && bend.curve == TRK_CURVE_SPLINE && bend.frame == TRK_FRAME_FIXED);
    assert_int_equal(details.profile.kind, TRK_PROFILE_ROAD);
    assert_vec3_near(bend.knots[0].out, 5, 0, 0, 0);
    assert_vec3_near(bend.knots[1].in, 0, -5, 0, 0);
    assert_near(bend.knots[0].width_right, 2, 0);
    assert_near(bend.knots[1].width_right, 3, 0);
    assert_near(bend.knots[1].bank, PI / 18, 1e-15);
    assert_string_equal(details.channels[0].name, TRK_CHANNEL_TIME);
    assert_near(details.channels[0].values[1], 1.5, 0);
    assert_true(isnan(details.channels[1].values[0]));

    trk_path_desc square = trk_path_describe(trk_track_path(track, 1));
    assert_true(square.closed && square.curve == TRK_CURVE_POLYLINE);
    assert_int_equal(square.frame, TRK_FRAME_TRANSPORT);
    assert_int_equal(square.knots[0].flags, TRK_KNOT_UP);
    assert_vec3_near(square.knots[2].position, 120, 20, 2, 0);
    const trk_profile_point *points = trk_track_details(track, 1).profile.outlines[0].points;
    assert_true(points[1].smooth && points[2].anchor == TRK_ANCHOR_RIGHT);
    assert_near(points[2].across, -0.5, 0);
}

static bool write_word(FILE *stream, void *word, trk_error *error) {
    (void)error;
    return fputs(word, stream) >= 0;
}

static void the_track_file_is_read_and_saved(void **state) {
    (void)state;
    trk_track *track = trk_track_read(TRACK, NULL, NULL);
    require(track);
    assert_sample(track);
    assert_true(trk_write_file("io-v1.tmp", write_word, "old", NULL));
    assert_true(
        trk_track_write(track, "io-v1.tmp", &(trk_write_desc){.format = "track.json"}, NULL));
    trk_track_destroy(track);
    track = trk_track_read("io-v1.tmp", NULL, NULL);
    require(track);
    assert_sample(track);
    trk_track_destroy(track);
    remove("io-v1.tmp");
}

static void the_profile_file_is_read(void **state) {
    (void)state;
    trk_profile *profile = trk_profile_read(PROFILE, NULL);
    require(profile && profile->kind == TRK_PROFILE_CUSTOM && profile->outline_count == 2);
    assert_true(!profile->outlines[0].closed && profile->outlines[1].closed);
    assert_int_equal(profile->outlines[0].points[0].anchor, TRK_ANCHOR_LEFT);
    assert_true(profile->outlines[0].points[1].smooth);
    assert_near(profile->outlines[1].points[2].up, -1, 0);
    trk_profile_destroy(profile);
}

static void a_track_grows_from_rows_and_is_checked(void **state) {
    (void)state;
    static const char corner[] = "x,y,width\n0,0,2\n10,0,2\n10,10,2\n";
    static const char lap[] = "x,y\n2,0\n5,3\n";
    trk_track *track = trk_track_create(NULL, NULL);
    trk_track *line = trk_track_read_memory(lap, sizeof lap - 1, "lap", NULL, NULL);
    trk_rows *rows = trk_rows_create(NULL, NULL);
    require(track && line && rows && trk_rows_feed(rows, corner, sizeof corner - 1, NULL));
    assert_true(
        trk_track_insert_path(track, 0, &(trk_path_desc){.curve = TRK_CURVE_POLYLINE}, NULL, NULL));
    trk_row row;
    while (trk_rows_next(rows, &row, NULL) == TRK_ROW_READY)
        assert_true(trk_track_splice(track, 0, trk_rows_describe(rows).row_count - 1, 0, &row.knot,
                                     1, NULL, NULL));

    trk_mesh *mesh = trk_mesh_create(trk_track_path(track, 0), NULL, NULL);
    trk_report *report = trk_check_track(track, &mesh, NULL);
    require(report && report->problem_count == 1);
    assert_int_equal(report->problems[0].kind, TRK_PROBLEM_KINK);
    trk_report_destroy(report);
    report = trk_check_line(&mesh, 1, trk_track_path(line, 0), 1, NULL);
    require(report && report->outside_count == 1);
    assert_near(report->min_margin, -2.5, 1e-6);
    trk_report_destroy(report);

    trk_mesh_destroy(mesh);
    trk_track_remove_path(track, 0);
    assert_int_equal(trk_track_describe(track).path_count, 0);
    trk_rows_destroy(rows);
    trk_track_destroy(line);
    trk_track_destroy(track);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_track_file_is_read_and_saved),
        cmocka_unit_test(the_profile_file_is_read),
        cmocka_unit_test(a_track_grows_from_rows_and_is_checked),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
