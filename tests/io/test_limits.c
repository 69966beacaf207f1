/* Input past a stated limit. */
#include <unistd.h>

#include "io/tracks.h"

static void each_limit_is_named(void **state) {
    (void)state;
    static const struct {
        const char *head, *piece;
        size_t count;
        const char *tail, *message;
    } cases[] = {
        {"x,y\n1e300,0\n", "", 0, "", "line 2: 1e+300 is too large"},
        {"{\"paths\": [{\"knots\": [{\"position\": [0, 0], \"in\": [1e300, 0]}]}]}", "", 0, "",
         "too large"},
        {"<gpx><rte><rtept lat='0' lon='0'><ele>1e300</ele>", "", 0, "", "too large"},
        {"{\"type\": \"LineString\", \"coordinates\": [[0, 0, 1e300]]}", "", 0, "", "too large"},
        {"x,y\n", "1", 2000000, "", "line 2 is over the limit"},
        {"x,y", ",c", TRK_MAX_COLUMNS, "\n", "line 1: over the limit of 1024 columns"},
        {"", "[", 1000000, "", "brackets are nested over the limit"},
        {"{\"a\": \"", "\\\",", 700000, "", "a value is over the limit"},
        {"<gpx>", "<a>", 1000000, "", "elements are nested over the limit"},
        {"<gpx a='", "a", 2000000, "", "a tag or a text is over the limit"},
        {"[column names]\n", "a ", TRK_MAX_COLUMNS + 1, "", "over the limit of 1024 columns"},
        {"[column names]\nlat long\n[data]\n", "1", 2000000, "", "line 4 is over the limit"},
        {"$GPRMC,", "1", 2000000, "", "line 1 is over the limit"},
        {"<kml>", "<Folder>", 1000, "", "elements are nested over the limit"},
        {"<kml>", "<LineString/>", TRK_MAX_PATHS + 1, "", "over the limit of 100000 paths"},
        {"<svg><path d='M0 0", "h1        ", 7000000, "'/></svg>",
         "a tag or a text is over the limit"},
        {"<svg><path d='", "M0 0h1", TRK_MAX_PATHS + 1, "'/></svg>",
         "over the limit of 100000 paths"},
        {"<gpx><trk>", "<trkseg/>", TRK_MAX_PATHS + 1, "", "over the limit of 100000 paths"},
        {"{\"paths\": [{\"knots\": [], \"profile\": {\"outlines\": [{\"points\": [{}", ",{}",
         TRK_MAX_PROFILE_POINTS, "]}]}}]}", "at most 64 points"},
        {"{\"paths\": [{\"knots\": [], \"profile\": {\"outlines\": [", "{\"points\": [{}, {}]},",
         TRK_MAX_PROFILE_POINTS, "{}]}}]}", "at most 64 points"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        char *text = repeat(cases[i].head, cases[i].piece, cases[i].count, cases[i].tail);
        assert_refused(text, NULL, TRK_ERROR_LIMIT, cases[i].message);
        free(text);
    }
}

static void a_huge_file_is_refused_unread(void **state) {
    (void)state;
    store("huge.csv", "");
    assert_int_equal(truncate("huge.csv", TRK_MAX_FILE_BYTES + 1), 0);
    trk_error error;
    assert_null(trk_track_read("huge.csv", NULL, &error));
    assert_message(&error, TRK_ERROR_LIMIT, "huge.csv: the file is over the limit of 4 GB");
}

static void endless_prose_is_refused_early(void **state) {
    (void)state;
    char *text = repeat("", "some words\n", 5000, "x,y\n0,0\n1,1\n");
    assert_refused(text, NULL, TRK_ERROR_INPUT, "no header");
    free(text);
}

static void note_share(void *context, double share) {
    double *last = context;
    assert_true(share >= *last && share <= 1);
    *last = share;
}

static void long_files_are_read_whole_and_report_progress(void **state) {
    (void)state;
    enum { PAIRS = 5000 };
    static const char *const formats[][3] = {
        {"x,y,note\n", "0,0,\"a\nb\"\r\n1,0,a longer note\r\n", ""},
        {"<gpx><rte>", "<rtept lat='0' lon='0'/><rtept lat='0' lon='1'/>", "</rte></gpx>"},
        {"{\"type\": \"MultiLineString\", \"coordinates\": [[", "[0, 0], [0, 1], ", "[0, 2]]]}"},
    };
    for (size_t i = 0; i < COUNT_OF(formats); i++) {
        char *text = repeat(formats[i][0], formats[i][1], PAIRS, formats[i][2]);
        double share = 0;
        trk_track *track = read_text(
            text, &(trk_read_desc){.closure = TRK_CLOSURE_OPEN, .progress = {note_share, &share}});
        assert_int_equal(path_of(track, 0).knot_count, 2 * PAIRS + (i == 2));
        assert_near(share, 1, 0);
        share = 0;
        free(
            written(track, "long.json", &(trk_write_desc){.progress = {note_share, &share}}, NULL));
        assert_true(share > 0.5);
        trk_track_destroy(track);
        free(text);
    }
}

static bool past_half(void *share) {
    return *(double *)share > 0.5;
}

static void a_long_read_can_be_cancelled(void **state) {
    (void)state;
    static const char *const formats[][2] = {
        {"x,y\n", "0.000000000,0.000000000\n"},
        {"[column names]\nlat long\n[data]\n", "+0001.000000 +0001.000000\n"},
        {"", "$GPGLL,0100.00,N,00100.00,E,,A\n"},
        {"<kml><LineString><coordinates>", "1.000000000,1.000000000 "},
        {"{\"type\": \"LineString\", \"coordinates\": [", "[1.00000000, 1.00000000], "},
    };
    for (size_t i = 0; i < COUNT_OF(formats); i++) {
        char *text = repeat(formats[i][0], formats[i][1], 12000, "");
        double share = 0;
        trk_read_desc desc = {.progress = {note_share, &share}, .cancelled = past_half};
        trk_error error;
        assert_null(trk_track_read_memory(text, strlen(text), "long", &desc, &error));
        assert_int_equal(error.status, TRK_ERROR_CANCELLED);
        assert_true(share < 0.8);
        free(text);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_limit_is_named),
        cmocka_unit_test(a_huge_file_is_refused_unread),
        cmocka_unit_test(endless_prose_is_refused_early),
        cmocka_unit_test(long_files_are_read_whole_and_report_progress),
        cmocka_unit_test(a_long_read_can_be_cancelled),
    };
    return cmocka_run_group_tests(tests, enter_scratch, leave_scratch);
}
