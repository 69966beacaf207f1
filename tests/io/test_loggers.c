/* CSV as loggers write it, and rows without a fix in any format. */
#include "base/random.h"
#include "io/tracks.h"

enum { ELLIPSE_POINTS = 200 };
#define ELLIPSE_LENGTH 1586.5 /* of half-axes 300 and 200 */

/* Metres to a degree at 47 N, on the WGS 84 ellipsoid. */
#define NORTH 111170.85
#define EAST 76056.0

static trk_origin on_ellipse(int index) {
    double angle = 2 * PI * index / ELLIPSE_POINTS;
    return (trk_origin){47 + 200 * sin(angle) / NORTH, 11 + 300 * cos(angle) / EAST};
}

/* A point is `before`, its two numbers with `between` them, and `after`. `lost` is put before the
 * first point and in the middle. */
typedef struct ellipse_file {
    const char *head, *before, *between, *after, *lost, *tail;
    bool longitude_first;
} ellipse_file;

static trk_track *read_ellipse(const ellipse_file *file, const trk_read_desc *desc) {
    growing_text text = {0};
    append(&text, "%s", file->head);
    for (int i = 0; i < ELLIPSE_POINTS; i++) {
        trk_origin at = on_ellipse(i);
        append(&text, "%s%s%.8f%s%.8f%s", i % (ELLIPSE_POINTS / 2) ? "" : file->lost, file->before,
               file->longitude_first ? at.longitude_deg : at.latitude_deg, file->between,
               file->longitude_first ? at.latitude_deg : at.longitude_deg, file->after);
    }
    text.size -= *file->tail == ']'; /* JSON's last comma */
    append(&text, "%s", file->tail);
    trk_track *track = read_text(text.bytes, desc);
    free(text.bytes);
    return track;
}

#define CSV(head, before, lost)                                                                    \
    { head, before, ",", "\n", lost, "", false }
#define GPX(lost)                                                                                  \
    { "<gpx><trk><trkseg>", "<trkpt lat='", "' lon='", "'/>", lost, "</trkseg></trk></gpx>", false }
#define GEOJSON(lost)                                                                              \
    { "{\"type\":\"LineString\",\"coordinates\":[", "[", ",", "],", lost, "]}", true }

static void a_rate_gives_times_in_which_a_lost_row_counts(void **state) {
    (void)state;
    static const char *const logs[] = {"x,y\n0,0\n1,0\nnan,nan\n3,0\n",
                                       "lat,lon\n50,7\n50,7.0001\n0,0\n50,7.0003\n"};
    for (size_t i = 0; i < COUNT_OF(logs); i++) {
        trk_track *track = read_text(logs[i], &(trk_read_desc){.rate = 20});
        assert_near(channel_of(track, 0, "time")[1], 0.05, 1e-12);
        assert_near(channel_of(track, 0, "time")[2], 0.15, 1e-12);
        trk_track_destroy(track);
    }
    trk_track *timed = read_text("t,x,y\n5,0,0\n6,1,0\n", &(trk_read_desc){.rate = 20});
    assert_true(channel_of(timed, 0, "time")[1] == 6 && has_notice(timed, "`rate` is ignored"));
    trk_track_destroy(timed);
}

static void rows_without_a_fix_are_skipped_and_counted(void **state) {
    (void)state;
    static const ellipse_file files[] = {
        CSV("lat,lon\n", "", "0,0\n"),
        CSV("lat,lon\n", "", ",\n"),
        CSV("lat,lon\n", "", "NaN,nan\n"),
        CSV("sats,lat,lon\n", "9,", "0,,\n"),
        CSV("time,lat,lon\n", "12:00:01,", "12:00:00,-,-\n"),
        GPX("<trkpt lat='0.0' lon='0.0'><ele>0</ele></trkpt>"),
        GPX("<trkpt lat='' lon=''><ele>1</ele><time>2024-01-31</time></trkpt>"),
        GPX("<trkpt lon='11'/>"),
        GEOJSON("[0,0],"),
        GEOJSON("[null,null],"),
        {"<kml><LineString><coordinates>", "", ",", " ", "0,0,0 ",
         "</coordinates></LineString></kml>", true},
        {"<kml><Track>", "<coord>", " ", "</coord>", "<coord/>", "</Track></kml>", true},
    };
    for (size_t i = 0; i < COUNT_OF(files); i++) {
        trk_track *track = read_ellipse(&files[i], NULL);
        assert_near(polyline_length(track, false), ELLIPSE_LENGTH, 0.1);
        assert_near(trk_track_describe(track).origin->latitude_deg, 47, 0);
        if (!has_notice(track, "2 rows without a fix skipped"))
            fail_msg("no notice of %s", files[i].lost);
        trk_track_destroy(track);
    }
}

static void a_track_that_passes_zero_zero_keeps_it(void **state) {
    (void)state;
    trk_track *track = read_text("lat,lon\n0,-0.0002\n0,-0.0001\n0,0\n0,0.0001\n", NULL);
    assert_int_equal(path_of(track, 0).knot_count, 4);
    assert_false(has_notice(track, "fix"));
    trk_track_destroy(track);
}

static void a_log_cut_in_its_last_position_loses_that_row(void **state) {
    (void)state;
    trk_track *track = read_text("lat,lon,speed\n47,11,5\n47.001,11,5\n47.002,1", NULL);
    assert_near(polyline_length(track, false), 0.001 * NORTH, 0.01);
    trk_track_destroy(track);
}

#define ROWS "0,47,11,36\n1,47.001,11,72\n"

static void position_time_and_speed_are_found_in_any_dialect(void **state) {
    (void)state;
    static const struct {
        const char *text, *speed;
    } cases[] = {
        {"Format,A logger\nMarkers,62.7,117.7\n\nLap,Time\n1,62.7\n2,55.0\n3,54.1\n,,,\n"
         "Time,GPS Latitude,GPS Longitude,GPS Speed\ns,deg,deg,km/h\n,,,\n" ROWS,
         "GPS Speed"},
        {"Run 3\n1,62.7\n2,55.0\nTime,GPS Latitude,GPS Longitude,GPS Speed\ns,deg,deg,km/h\n" ROWS,
         "GPS Speed"},
        {"Beacon,Latitude,Longitude\nStart,46,10\n\ntime,lat,lon,speed_kmh\n" ROWS, "speed_kmh"},
        {"\"Time\",\"GPS_Latitude\",\"GPS_Longitude\",\"Ground Speed\"\n\"Time\",\"GPS_Latitude\","
         "\"GPS_Longitude\",\"Ground "
         "Speed\"\n\"sec\",\"°\",\"°\",\"kph\"\n\"\",\"1\",\"2\",\"3\"\n\n" ROWS,
         "Ground Speed"},
        {"timestamp,latitude,longitude,speed,speed\nunix time,deg,deg,km/h,m/s\n,1: gps,1: gps,1: "
         "gps,calc\n" ROWS,
         "speed"},
        {"Timestamp (s),Latitude (deg),Longitude (deg),Speed (kph),X-position (m),Y-position "
         "(m)\n" ROWS,
         "Speed (kph)"},
        {"\"Elapsed\"|\"s\"|0|1,\"Latitude\"|\"Degrees\"|-90|90,\"Longitude\"|\"Degrees\"|-180|180,"
         "\"Speed\"|\"kph\"|0|150\n" ROWS,
         "Speed"},
        {"t_s,gpsLat,gpsLon,Tempo [km/h],GPS SpdAccuracy [km/h]\n" ROWS, "Tempo [km/h]"},
        {"Time,Lat.,Lon.,Vehicle Speed (km/h) *OBD,GPS LatAcc,Engine Speed (RPM)\n" ROWS,
         "Vehicle Speed (km/h) *OBD"},
        {"t,locationLatitude(WGS84),locationLongitude(WGS84),locationSpeed(km/h)\n" ROWS,
         "locationSpeed(km/h)"},
        {"t,lat,lon,engine_speed,speed_2d\n0,47,11,900,10\n1,47.001,11,900,20\n", "speed_2d"},
        {"millis,lat,lng,kmph\n0,47,11,36\n1000,47.001,11,72\n", "kmph"},
        {"millis,lat,lng,kmh\n0,47,11,36\n1000,47.001,11,72\n", "kmh"},
        {"GPS Time, Device Time, Longitude, Latitude,GPS Speed (Meters/second),Speed (OBD)(km/h)\n"
         "Sat Jan 31 10:00:01 GMT+01:00 2026,31-Jan-2026 10:00:01.500,11,47,10,-\n"
         "GPS Time, Device Time, Longitude, Latitude,Load(%),GPS Speed (Meters/second)\n"
         "Sat Jan 31 10:00:01 GMT+01:00 2026,31-Jan-2026 10:00:02.500,11,47.001,55,20\n",
         "GPS Speed (Meters/second)"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        trk_track *track = read_text(cases[i].text, NULL);
        const double *times = channel_of(track, 0, TRK_CHANNEL_TIME);
        assert_int_equal(path_of(track, 0).knot_count, 2);
        assert_near(polyline_length(track, false), 0.001 * NORTH, 0.01);
        assert_near(times[1] - times[0], 1, 0);
        assert_string_equal(channel_with_role(track, TRK_ROLE_SPEED), cases[i].speed);
        assert_near(top_speed(track), 20, 1e-12);
        trk_track_destroy(track);
    }
}

static void lengths_become_metres_and_channels_keep_their_units(void **state) {
    (void)state;
    trk_track *track =
        read_text("x (ft),y (ft),Altitude (ft),Speed (MPH),Lap #,Oil (F),Flow(g/s),brake_f\n"
                  "0,0,0,0,1,1,1,1\n100,200,10,50,1,1,1,1\n",
                  NULL);
    assert_vec3_near(path_of(track, 0).knots[1].position, 30.48, 60.96, 3.048, 1e-12);
    assert_near(channel_of(track, 0, "Speed (MPH)")[1], 50, 0);
    assert_near(top_speed(track), 22.352, 1e-12);
    assert_string_equal(channel_with_role(track, TRK_ROLE_LAP), "Lap #");
    assert_string_equal(meaning_of(track, "Speed (MPH)").unit, "mph");
    assert_string_equal(meaning_of(track, "Oil (F)").unit, "°F");
    assert_string_equal(meaning_of(track, "Flow(g/s)").unit, "g/s");
    assert_string_equal(meaning_of(track, "brake_f").unit, "");
    trk_track_destroy(track);

    static const char *const spellings[] = {
        "x_cm,y_cm\n0,0\n300,400\n",         "x,y\nmm,mm\n0,0\n3000,4000\n",
        "x_ref_m;y_ref_m\n0;0\n3;4\n",       ",0,1\n0,0,0\n1,3,4\n",
        "x_in,y_in,x,y\n1,1,0,0\n2,2,3,4\n", "x,y,east,north\ng,g,m,m\n1,1,0,0\n2,2,3,4\n"};
    for (size_t i = 0; i < COUNT_OF(spellings); i++) {
        track = read_text(spellings[i], NULL);
        assert_int_equal(path_of(track, 0).knot_count, 2);
        assert_vec3_near(path_of(track, 0).knots[1].position, 3, 4, 0, 1e-12);
        trk_track_destroy(track);
    }
    track = read_text("x,y\nm,furlong\n0,0\n3,4\n", NULL);
    assert_true(has_notice(track, "the unit \"furlong\" of \"y\" is not known"));
    trk_track_destroy(track);
}

static void times_are_seconds_however_they_are_kept(void **state) {
    (void)state;
    static const struct {
        const char *text;
        double first, second;
    } cases[] = {
        {"x,y,Time\n0,0,0 days 00:00:01.5\n1,0,1 days 00:00:00\n", 1.5, 86400},
        {"x,y,time\n0,0,1767225600500\n1,0,1767225601000000\n", 1767225600.5, 1767225601},
        /* date -u -d '2026-01-31 10:00:01' +%s */
        {"x,y,Device Time\n0,0,31-Jan-2026 10:00:01.500\n1,0,Sat Jan 31 11:00:02 GMT+01:00 2026\n",
         1769853601.5, 1769853602},
        {"x,y,date\n0,0,2024-02-29T00:00:00Z\n1,0,2100-03-01\n", 1709164800, 4107542400},
        {"x,y,time\n0,0,23:59:59\n1,0,00:00:01\n", 86399, 86401},
        {"x,y,utc\n0,0,143059.5\n1,0,143100.0\n", 52259.5, 52260},
        {"x,y,Time,Absolute Time\n0,0,55,55\n1,0,0,56\n", 55, 56},
        {"x,y,Time (µs)\n0,0,500000\n1,0,2000000\n", 0.5, 2},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        trk_track *track = read_text(cases[i].text, NULL);
        assert_near(channel_of(track, 0, TRK_CHANNEL_TIME)[0], cases[i].first, 1e-9);
        assert_near(channel_of(track, 0, TRK_CHANNEL_TIME)[1], cases[i].second, 1e-9);
        trk_track_destroy(track);
    }
}

/* A straight at 20 m/s, in the given units. */
static trk_track *read_straight(double per_metre, double per_second, double speed) {
    growing_text text = {0};
    append(&text, ",Time,Speed,X,Y\n");
    for (int i = 0; i < 50; i++)
        append(&text, "%d,%g,%g,%g,0\n", i, i * per_second, speed, 20 * i * per_metre);
    trk_track *track = read_text(text.bytes, NULL);
    free(text.bytes);
    return track;
}

static void the_unit_of_a_speed_follows_from_positions_and_times(void **state) {
    (void)state;
    static const struct {
        double per_metre, per_second, speed;
        const char *unit, *notice;
    } cases[] = {{1, 1, 20, "m/s", "width"},
                 {1, 1, 72, "km/h", "taken as km/h"},
                 {1, 1, 44.74, "mph", "as mph"},
                 {1, 1, 38.88, "kn", "as kn"},
                 {10, 1, 72, "km/h", "the option `scale=0.1`"},
                 {1, 1000, 20, "m/s", "as milliseconds"}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        trk_track *track = read_straight(cases[i].per_metre, cases[i].per_second, cases[i].speed);
        assert_string_equal(meaning_of(track, "Speed").unit, cases[i].unit);
        assert_near(top_speed(track), 20, 0.01);
        assert_true(has_notice(track, cases[i].notice));
        trk_track_destroy(track);
    }
    trk_track *track = read_straight(1, 1, 11);
    assert_string_equal(meaning_of(track, "Speed").unit, "");
    assert_string_equal(channel_with_role(track, TRK_ROLE_SPEED), "");
    assert_true(has_notice(track, "\"Speed\" has no unit"));
    trk_track_destroy(track);
}

static bool has_kind(const trk_track *track, trk_notice_kind kind) {
    trk_track_info info = trk_track_describe(track);
    for (size_t i = 0; i < info.notice_count; i++)
        if (info.notice_kinds[i] == kind)
            return true;
    return false;
}

static void what_is_probably_degrees_or_on_its_side_is_noticed(void **state) {
    (void)state;
    static const ellipse_file files[] = {CSV("", "", ""), CSV("X,Y\n", "", "")};
    for (size_t i = 0; i < COUNT_OF(files); i++) {
        trk_track *track = read_ellipse(&files[i], NULL);
        assert_true(
            has_notice(track, "the option `columns=lat,lon` or the option `columns=lon,lat`"));
        trk_track_destroy(track);
        track = read_ellipse(&files[i], &(trk_read_desc){.columns = "lat,lon"});
        assert_near(polyline_length(track, false), ELLIPSE_LENGTH, 0.1);
        assert_false(has_kind(track, TRK_NOTICE_SUSPECT));
        trk_track_destroy(track);
    }
    static const char *const cases[][2] = {
        {"x,y\n139.5,35.1\n139.51,35.1\n", "with the option `columns=lon,lat`"},
        {"x,y,z\n0,0,0\n600,5,400\n", "the option `up=y`"},
        {"x,y,z\n0,0,0\n600,0,40\n", NULL},
        {"x,y\n0,0\n0.5,0.3\n", NULL}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        trk_track *track = read_text(cases[i][0], NULL);
        assert_int_equal(has_kind(track, TRK_NOTICE_SUSPECT), cases[i][1] != NULL);
        assert_true(!cases[i][1] || has_notice(track, cases[i][1]));
        trk_track_destroy(track);
    }
}

static void an_option_that_cannot_apply_is_noticed(void **state) {
    (void)state;
    trk_track *track =
        read_file(SEEDS "gpx/ride.gpx", &(trk_read_desc){.columns = "x,y", .up = TRK_UP_Y});
    assert_true(has_notice(track, "the option `columns` is ignored") &&
                has_notice(track, "the option `up=y` is ignored"));
    assert_true(has_kind(track, TRK_NOTICE_IGNORED) && has_kind(track, TRK_NOTICE_GUESSED_WIDTH));
    trk_track_destroy(track);
}

static void rows_with_one_name_are_one_path(void **state) {
    (void)state;
    static const char *const columns[] = {"path", "car"};
    for (size_t i = 0; i < COUNT_OF(columns); i++) {
        growing_text text = {0};
        append(&text, "x,y,%s\n0,0,main\n0,5,pit\n7,0,main\n2,5,pit\n", columns[i]);
        for (int row = 0; row < 200; row++)
            append(&text, "%d,9,road \xff%d\n", row, row % 100);
        trk_track *track = read_text(text.bytes, NULL);
        assert_int_equal(trk_track_describe(track).path_count, 102);
        assert_string_equal(trk_track_details(track, 0).name, "main");
        assert_string_equal(trk_track_details(track, 1).name, "pit");
        assert_near(polyline_length(track, false), 7 + 2 + 100 * 100, 0);
        trk_track_destroy(track);
        free(text.bytes);
    }
}

static void a_comment_may_state_the_origin_or_the_gate(void **state) {
    (void)state;
    static const char *const texts[] = {"# origin: 47.001, 11\nx,y\n0,0\n0,50\n",
                                        "x,y\n0,0\n0,50\n# origin: 47.001, 11\n"};
    for (size_t i = 0; i < COUNT_OF(texts); i++) {
        trk_track *track = read_text(texts[i], NULL);
        assert_near(trk_track_describe(track).origin->latitude_deg, 47.001, 0);
        assert_vec3_near(path_of(track, 0).knots[1].position, 0, 50, 0, 0);
        trk_track_destroy(track);
        track = read_text(texts[i], &(trk_read_desc){.origin = &(trk_origin){47, 11}});
        assert_vec3_near(path_of(track, 0).knots[1].position, 0, 50 + 0.001 * NORTH, 0, 0.001);
        trk_track_destroy(track);
    }
    trk_track *track =
        read_text("# End Point: 47.0005, 11.0  @ -1.00 deg\ntime,lat,lon,v\n" ROWS, NULL);
    const trk_vec3 *gate = trk_track_get_settings(track).gate;
    require(gate);
    assert_vec3_near(*gate, 0, 0.0005 * NORTH, 0, 0.001);
    trk_track_destroy(track);
}

static void a_place_may_have_letters_for_signs_or_be_a_count(void **state) {
    (void)state;
    static const char *const texts[] = {
        "lat,N/S,lon,E/W\n47.5,S,11.25,W\n47.501,S,11.25,W\n",
        "lat,ns,lon,ew\n-47.5,S,-11.25,W\n-47.501,S,-11.25,W\n",
        "t,lat,a,lon,b\n0,4730.000,S,01115.000,W\n1,4730.060,S,01115.000,W\n",
        "TAG,LATITUDE N/S,LONGITUDE E/W\nT,47.5S,011.25W\nT,47.501S,011.25W\n",
        "lat;lon\nS 47,5°;11,25° W\n-47,501°;W11,25\n",
        "lat,lon,heading\n-47.5,-11.25,E\n-47.501,-11.25,E\n",
        "latitudeE7,lon_e7\n-475000000,-112500000\n-475010000,-112500000\n",
    };
    for (size_t i = 0; i < COUNT_OF(texts); i++) {
        trk_track *track = read_text(texts[i], NULL);
        assert_near(trk_track_describe(track).origin->latitude_deg, -47.5, 1e-9);
        assert_near(trk_track_describe(track).origin->longitude_deg, -11.25, 1e-9);
        assert_vec3_near(path_of(track, 0).knots[1].position, 0, -0.001 * NORTH, 0, 0.02);
        trk_track_destroy(track);
    }
    assert_refused("lat,lon\n47N,11E\n47E,11N\n", NULL, TRK_ERROR_INPUT, "\"47E\" is not");
    assert_refused("lat,lon\n475000000,112500000\n", NULL, TRK_ERROR_INPUT, "lat_e7");
}

static void a_robot_s_pose_is_a_position(void **state) {
    (void)state;
    trk_track *track =
        read_text("%time,field.target.position.x,field.pose.position.x,"
                  "field.pose.position.y,field.pose.position.z,field.pose.orientation.x\n"
                  "1767225600000000000,9,1,2,3,0\n1767225601000000000,9,4,5,6,0\n",
                  NULL);
    assert_vec3_near(path_of(track, 0).knots[1].position, 4, 5, 6, 0);
    assert_near(channel_of(track, 0, TRK_CHANNEL_TIME)[1], 1767225601, 1e-6);
    trk_track_destroy(track);
}

static void a_packed_clock_passes_midnight_beside_a_date(void **state) {
    (void)state;
    trk_track *track = read_text("DATE,TIME,x,y\n260131,235859,0,0\n260131,235900,1,0\n"
                                 "260131,235959,60,0\n260201,000000,61,0\n",
                                 NULL);
    const double *times = channel_of(track, 0, TRK_CHANNEL_TIME);
    assert_near(times[3] - times[0], 61, 0);
    trk_track_destroy(track);
}

static void the_road_after_a_parked_logger_is_the_right_way_up(void **state) {
    (void)state;
    for (uint64_t first_seed = 1; first_seed <= 8; first_seed++) {
        uint64_t seed = first_seed;
        growing_text text = {0};
        append(&text, "x,y,z,width\n-20,0,0,8\n-10,0,0,8\n");
        for (int i = 0; i < 3 * 300; i++)
            append(&text, i % 3 < 2 ? "%.3f," : "%.3f,8\n", random_between(&seed, -1, 1));
        append(&text, "10,0,0,8\n20,0,0,8\n30,0,0,8\n");
        trk_track *track = read_text(text.bytes, NULL);
        trk_mesh *mesh = trk_mesh_create(trk_track_path(track, 0), NULL, NULL);
        require(mesh);
        assert_near(trk_mesh_sample(mesh, trk_mesh_describe(mesh).length).normal.z, 1, 0.01);
        assert_true(has_notice(track, "the option `frame=auto`"));
        trk_mesh_destroy(mesh);
        trk_track_destroy(track);
        free(text.bytes);
    }
}

/* Points 4 m apart round a circle, with as much noise in each coordinate as a poor receiver has. */
static void a_noisy_circuit_is_upright_and_a_loop_still_turns_over(void **state) {
    (void)state;
    for (uint64_t each = 0; each < 12; each++) {
        uint64_t seed = each;
        bool is_loop = each % 4 == 0;
        growing_text text = {0};
        append(&text, "x,y,z\n");
        for (int i = 0; i < 300; i++) {
            double angle = PI * i / 150, noise = is_loop ? 0.05 : 2.5;
            trk_vec3 at = {200 * sin(angle), 200 - 200 * cos(angle), 0};
            at = is_loop ? (trk_vec3){at.x, angle, at.y} : at;
            append(&text, "%.3f,", at.x + random_between(&seed, -noise, noise));
            append(&text, "%.3f,", at.y + random_between(&seed, -noise, noise));
            append(&text, "%.3f\n", at.z + random_between(&seed, -noise, noise));
        }
        trk_track *track = read_text(text.bytes, NULL);
        assert_int_equal(trk_path_describe(trk_track_path(track, 0)).curve, TRK_CURVE_SMOOTH);
        trk_mesh *mesh = trk_mesh_create(trk_track_path(track, 0), NULL, NULL);
        require(mesh);
        for (size_t span = 0; span < 299 && !is_loop; span++)
            assert_true(trk_mesh_sample_span(mesh, span, 0.5).normal.z > 0);
        assert_true(!is_loop || trk_mesh_sample_span(mesh, 150, 0).normal.z < -0.9);
        trk_mesh_destroy(mesh);
        trk_track_destroy(track);
        free(text.bytes);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_rate_gives_times_in_which_a_lost_row_counts),
        cmocka_unit_test(rows_without_a_fix_are_skipped_and_counted),
        cmocka_unit_test(a_track_that_passes_zero_zero_keeps_it),
        cmocka_unit_test(a_log_cut_in_its_last_position_loses_that_row),
        cmocka_unit_test(position_time_and_speed_are_found_in_any_dialect),
        cmocka_unit_test(lengths_become_metres_and_channels_keep_their_units),
        cmocka_unit_test(times_are_seconds_however_they_are_kept),
        cmocka_unit_test(the_unit_of_a_speed_follows_from_positions_and_times),
        cmocka_unit_test(what_is_probably_degrees_or_on_its_side_is_noticed),
        cmocka_unit_test(an_option_that_cannot_apply_is_noticed),
        cmocka_unit_test(rows_with_one_name_are_one_path),
        cmocka_unit_test(a_comment_may_state_the_origin_or_the_gate),
        cmocka_unit_test(a_place_may_have_letters_for_signs_or_be_a_count),
        cmocka_unit_test(a_robot_s_pose_is_a_position),
        cmocka_unit_test(a_packed_clock_passes_midnight_beside_a_date),
        cmocka_unit_test(a_noisy_circuit_is_upright_and_a_loop_still_turns_over),
        cmocka_unit_test(the_road_after_a_parked_logger_is_the_right_way_up),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
