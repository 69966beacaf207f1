/* VBO and NMEA 0183. */
#include "io/tracks.h"

#define MILLIMINUTE (6378137 * DEGREES / 60000) /* of longitude, on the equator */
#define KNOT (1852.0 / 3600)

#define VBO_HEAD                                                                                   \
    "File created on 31/01/2024\r\n\r\n[header]\r\nsatellites\r\ntime\r\nlatitude\r\n"             \
    "longitude\r\nvelocity mph\r\nheight\r\n\r\n"
#define VBO_NAMES "[column names]\r\nsats time lat long velocity height\r\n\r\n"
#define VBO_ROWS                                                                                   \
    "[data]\r\n000 235959.80 +0000.000 +00000.000 000.0 +0\r\n"                                    \
    "009 235959.90 +0000.000 +06000.000 010.0 +5 \r\n"                                             \
    "009 000000.00 +0000.000 +05999.990 050,0 +6\r\n"                                              \
    "009 000000.10 +0000.000 +05999.980 010.0 +7\r\n009 000000.20 +0000.000 +059"

static void vbo_is_in_minutes_with_west_positive(void **state) {
    (void)state;
    static const char *const texts[] = {
        VBO_HEAD VBO_NAMES VBO_ROWS, VBO_HEAD VBO_ROWS,
        VBO_HEAD "[Column Names]\nsats\ntime\nlat\nlong\nvelocity\nheight\n" VBO_ROWS};
    for (size_t i = 0; i < COUNT_OF(texts); i++) {
        trk_track *track = read_text(texts[i], NULL);
        assert_int_equal(path_of(track, 0).knot_count, 3);
        assert_near(trk_track_describe(track).origin->longitude_deg, -100, 0);
        assert_vec3_near(path_of(track, 0).knots[2].position, 20 * MILLIMINUTE, 0, 7, 1e-6);
        assert_near(channel_of(track, 0, TRK_CHANNEL_TIME)[2], 86400.1, 1e-9);
        assert_near(top_speed(track), 22.352, 1e-9);
        assert_true(has_notice(track, "1 row without a fix") &&
                    has_notice(track, "1 row with too few"));
        trk_track_destroy(track);
    }
}

static void the_gate_of_vbo_is_found_however_it_is_written(void **state) {
    (void)state;
    static const char *const gates[] = {
        "+5999.990 +0.000 +6000.020 +0.000 \xac Start",   /* along the track */
        "+5999.990 +0.004 +5999.990 -0.004 Start/Finish", /* across it */
        "+0.004 +5999.990 -0.004 +5999.990"};             /* with the latitude first */
    for (size_t i = 0; i < COUNT_OF(gates); i++) {
        growing_text text = {0};
        append(&text, VBO_HEAD "[laptiming]\nSplit 1 2 3 4\nStart\t%s\n" VBO_NAMES VBO_ROWS,
               gates[i]);
        trk_track *track = read_text(text.bytes, NULL);
        const trk_vec3 *gate = trk_track_get_settings(track).gate;
        require(gate);
        assert_vec3_near(*gate, 10 * MILLIMINUTE, 0, 0, 1e-6);
        trk_track_destroy(track);
        free(text.bytes);
    }
}

static void add_sentence(growing_text *text, const char *body, const char *end) {
    unsigned sum = 0;
    for (const char *c = body; *c; c++)
        sum ^= (unsigned char)*c;
    append(text, "$%s*%02X%s", body, sum, end);
}

static void sentences_of_one_fix_are_one_row(void **state) {
    (void)state;
    growing_text text = {0};
    append(&text, "0.0,M,,*47\r\n");
    add_sentence(&text, "GNRMC,235957.00,V,,,,,,,060180,,,N", "\r\n");
    add_sentence(&text, "GNGGA,235957.00,,,,,0,00,99.99,,,,,,", "\r\n");
    add_sentence(&text, "GNGGA,235959.00,0000.0000,S,10000.0000,W,1,08,0.9,5.0,M,0,M,,", "\r\n");
    add_sentence(&text, "GPVTG,90.0,T,,M,30.0,N,55.6,K", "\r\n");
    add_sentence(&text, "GPGSV,1,1,00", "\r\n$GNRMC,235959.50,A,0000.00");
    add_sentence(&text, "GNRMC,000000.00,A,0000.0000,N,09959.9900,W,40.0,90.0,010224,,,A", "");
    add_sentence(&text, "GNGGA,000000.00,0000.0000,N,09959.9900,W,1,09,0.9,6.0,M,0,M,,", "\r\n");
    append(&text, "$GNRMC,000000.50,A,4000.0000,N,09959.9850,W,40.0,90.0,010224,,,A*00\r\n");
    add_sentence(&text, "GPGLL,0000.0000,N,09959.9800,W,000001.00,A", "");
    trk_track *track = read_text(text.bytes, NULL);
    const double midnight = 1706745600; /* date -u -d 2024-02-01 +%s */
    assert_int_equal(path_of(track, 0).knot_count, 3);
    assert_near(trk_track_describe(track).origin->longitude_deg, -100, 0);
    for (int i = 0; i < 3; i++) {
        assert_vec3_near(path_of(track, 0).knots[i].position, 10 * i * MILLIMINUTE, 0, i ? 6 : 5,
                         1e-6);
        assert_near(channel_of(track, 0, TRK_CHANNEL_TIME)[i], midnight - 1 + i, 0);
    }
    assert_near(channel_of(track, 0, "speed")[0], 30, 0);
    assert_near(channel_of(track, 0, "satellites")[1], 9, 0);
    assert_near(top_speed(track), 40 * KNOT, 1e-12);
    assert_true(has_notice(track, "2 sentences skipped") &&
                has_notice(track, "1 row without a fix"));
    trk_track_destroy(track);
    free(text.bytes);
}

static void a_receiver_may_write_no_checksums(void **state) {
    (void)state;
    trk_track *track = read_text("$GPRMC,120000,A,0000.000,N,00100.000,E,1,90,310124,,\n"
                                 "$GPRMC,120001,A,0000.000,N,00100.001,E,1,90,310124,,\n"
                                 "$GPRMC,120002,A,0000.000,N,001",
                                 NULL);
    assert_near(polyline_length(track, false), MILLIMINUTE, 1e-6);
    trk_track_destroy(track);
}

static void faults_are_named(void **state) {
    (void)state;
    static const refusal cases[] = {
        {VBO_HEAD VBO_NAMES, "no rows under [data]"},
        {VBO_NAMES "[data]\n1 2 3\n", "no row has a number for each of the 6 columns"},
        {"[column names]\nsats time\n[data]\n1 2\n",
         "line 4: neither [column names] nor [header] lists a latitude"},
        {VBO_NAMES "[data]\n9 0 +9000 0 0 0\n", "line 5: latitude 150"},
        {"$GPGSV,1,1,00*79\n", "no whole RMC, GGA or GLL sentence"},
        {"$GPRMC,120000,V,,,,,,,310124,,\n", "1 of the rows have no fix"},
    };
    assert_all_refused(cases, COUNT_OF(cases));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(vbo_is_in_minutes_with_west_positive),
        cmocka_unit_test(the_gate_of_vbo_is_found_however_it_is_written),
        cmocka_unit_test(sentences_of_one_fix_are_one_row),
        cmocka_unit_test(a_receiver_may_write_no_checksums),
        cmocka_unit_test(faults_are_named),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
