/* KML and KMZ. */
#include <unistd.h>
#include <zip.h>

#include "io/tracks.h"

#define MILLIDEGREE (6378137 * 0.001 * DEGREES) /* of longitude, on the equator */
#define LINE(text) "<LineString><coordinates>" text "</coordinates></LineString>"
#define KML(inside)                                                                                \
    "<kml><Document><Folder><Placemark>" inside "</Placemark></Folder></Document></kml>"

static void coordinates_are_read_however_they_are_spaced(void **state) {
    (void)state;
    static const char *const texts[] = {
        KML(LINE("1,0,7 1.001,0,7")), KML(LINE("\n\t1, 0, 7\n\t1.001 ,0 ,7\n")),
        KML(LINE("1,0,7, 1.001,0<!-- a comment -->,<![CDATA[7]]>")),
        "\n<?xml version='1.0'?><!-- <gpx> --><k:kml xmlns:k='k'><MultiGeometry>" LINE(
            "1,0 1.001,0,7") "</MultiGeometry></k:kml>"};
    for (size_t i = 0; i < COUNT_OF(texts); i++) {
        trk_track *track = read_text(texts[i], NULL);
        assert_int_equal(path_of(track, 0).knot_count, 2);
        assert_vec3_near(path_of(track, 0).knots[1].position, MILLIDEGREE, 0, 7, 1e-6);
        trk_track_destroy(track);
    }
}

static void rings_are_loops_and_tracks_have_channels(void **state) {
    (void)state;
    trk_track *track = read_file(SEEDS "kml/places.kml", NULL);
    assert_int_equal(trk_track_describe(track).path_count, 3);
    assert_string_equal(trk_track_details(track, 0).name, "lap");
    const double *times = channel_of(track, 0, TRK_CHANNEL_TIME);
    assert_near(times[1] - times[0], 2.5, 0);
    assert_near(channel_of(track, 0, "heartrate")[1], 130, 0);
    assert_true(path_of(track, 1).closed);
    assert_int_equal(path_of(track, 1).knot_count, 3);
    assert_true(has_notice(track, "1 point skipped") && has_notice(track, "1 row without a fix"));
    trk_track_destroy(track);
}

enum { PAIRS = 40000 }; /* their text is longer than the limit of any other */

static char *long_line(void) {
    return repeat("<kml><LineString><coordinates>", "1.0000000,0.00000 1.0010000,0.00000\n", PAIRS,
                  "</coordinates></LineString></kml>");
}

static void store_archive(const char *file, const char *member, const char *text) {
    zip_t *archive = zip_open(file, ZIP_CREATE | ZIP_TRUNCATE, NULL);
    require(archive);
    assert_true(
        zip_file_add(archive, "files/icon.png", zip_source_buffer(archive, "png", 3, 0), 0) >= 0);
    assert_true(
        zip_file_add(archive, member, zip_source_buffer(archive, text, strlen(text), 0), 0) >= 0);
    assert_int_equal(zip_close(archive), 0);
}

static void an_archive_is_read_from_a_file_memory_or_a_pipe(void **state) {
    (void)state;
    char *text = long_line();
    store_archive("a.kmz", "Route.KML", text);
    size_t size;
    char *bytes = load("a.kmz", &size);
    int ends[2];
    require(pipe(ends) == 0 && size < 16384 && write(ends[1], bytes, size) == (ssize_t)size);
    close(ends[1]);
    char piped[32];
    snprintf(piped, sizeof piped, "/dev/fd/%d", ends[0]);
    trk_track *tracks[] = {read_file("a.kmz", NULL), read_file(piped, NULL),
                           trk_track_read_memory(bytes, size, "a", NULL, NULL)};
    for (size_t i = 0; i < COUNT_OF(tracks); i++) {
        require(tracks[i]);
        assert_int_equal(path_of(tracks[i], 0).knot_count, 2 * PAIRS);
        assert_near(polyline_length(tracks[i], false), 2 * PAIRS * MILLIDEGREE, 0.01);
        trk_track_destroy(tracks[i]);
    }
    close(ends[0]);
    free(bytes);
    free(text);
}

/* Reads an archive in which one byte of the last member's entry in the directory is changed. */
static void assert_spoilt_entry_refused(size_t offset, char bits, const char *message) {
    store_archive("c.kmz", "doc.kml", KML(LINE("1,2 1,3")));
    size_t size;
    char *bytes = load("c.kmz", &size), *entry = bytes + size - 4;
    while (memcmp(entry, "PK\1\2", 4) != 0)
        entry--;
    char *header = entry;
    while (memcmp(header, "PK\3\4", 4) != 0)
        header--;
    entry[offset] = (char)(entry[offset] ^ bits);
    header[offset - 2] = entry[offset]; /* the member's own header has the same fields */
    trk_error error;
    assert_null(trk_track_read_memory(bytes, size, "c.kmz", NULL, &error));
    assert_message(&error, TRK_ERROR_INPUT, message);
    free(bytes);
}

static void a_spoilt_archive_is_refused(void **state) {
    (void)state;
    assert_spoilt_entry_refused(8, 1, "needs a password");
    assert_spoilt_entry_refused(10, 4, "another method");
    assert_spoilt_entry_refused(16, 1, "a checksum is wrong");
    assert_spoilt_entry_refused(25, 1, "damaged");
}

static void faults_are_named(void **state) {
    (void)state;
    static const refusal cases[] = {
        {KML("<Point><coordinates>1,2</coordinates></Point>"),
         "no line, ring or track, only points"},
        {KML(LINE("1,2\n3 4")), "line 2: \"3\" is not longitude,latitude"},
        {KML(LINE("1,2,3,4,5,6")), "with spaces between places"},
        {KML(LINE("1,95")), "off the globe"},
        {KML("<Track>" LINE("1,2") "</Track>"), "<LineString> lies inside another line"},
        {"PK\3\4 and no more", "cannot read the ZIP archive"},
    };
    assert_all_refused(cases, COUNT_OF(cases));
    trk_error error;
    store_archive("a.xlsx", "xl/workbook.xml", "<workbook/>");
    assert_null(trk_track_read("a.xlsx", NULL, &error));
    assert_message(&error, TRK_ERROR_INPUT, "no KML file in it");
    store_archive("b.kmz", "doc.kml", "<kml>\n</km>");
    assert_null(trk_track_read("b.kmz", NULL, &error));
    assert_message(&error, TRK_ERROR_INPUT, "b.kmz: doc.kml: line 2");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(coordinates_are_read_however_they_are_spaced),
        cmocka_unit_test(rings_are_loops_and_tracks_have_channels),
        cmocka_unit_test(an_archive_is_read_from_a_file_memory_or_a_pipe),
        cmocka_unit_test(a_spoilt_archive_is_refused),
        cmocka_unit_test(faults_are_named),
    };
    return cmocka_run_group_tests(tests, enter_scratch, leave_scratch);
}
