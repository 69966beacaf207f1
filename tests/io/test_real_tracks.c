/* Published tracks, against values computed with NumPy, Shapely and PROJ. The files are other
 * people's, and not part of the project. */
#include <limits.h>

#include "io/tracks.h"

#define DATA TEST_DATA "/"

static trk_track *read_real(const char *folder, const char *name, trk_curve curve) {
    char file[PATH_MAX];
    snprintf(file, sizeof file, DATA "%s%s", folder, name);
    return read_file(file, &(trk_read_desc){.curve = &curve});
}

static void lengths_are_the_known_ones(void **state) {
    (void)state;
    static const struct {
        const char *file;
        double length;
    } cases[] = {
        {"tum/tracks/Monza.csv", 5790.202},
        {"tum/tracks/Spa.csv", 7000.050},
        {"tum/tracks/Suzuka.csv", 5802.884},
        {"tum/tracks/Silverstone.csv", 5886.805},
        {"tum/tracks/Catalunya.csv", 4649.844},
        {"tum/tracks/Norisring.csv", 2295.750},
        {"tum3d/LVMS_2d_centerline_banking.csv", 2471.724},
        {"tum3d/lvms_3d_smoothed.csv", 2471.761},
        {"tum3d/mount_panorama_bounds_3d.csv", 6249.898},
        {"f1tenth/Austin_centerline.csv", 421.042},
        {"f1tenth/Spielberg_centerline.csv", 343.323},
        {"f1tenth/YasMarina_centerline.csv", 398.031},
        {"f1tenth/Spielberg_raceline.csv", 338.128},
        {"geojson/az-2016.geojson", 5947.471},
        {"geojson/br-1940.geojson", 4289.884},
        {"geojson/it-1922.geojson", 5790.265},
        {"geojson/jp-1962.geojson", 5812.739},
        {"geojson/mc-1929.geojson", 3327.131},
        {"gpx/blue_hills.gpx", 51929.394},
        {"gpx/blue_hills.gpx.geojson", 51929.394},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        trk_track *track = read_real("", cases[i].file, TRK_CURVE_POLYLINE);
        bool geographic = trk_track_describe(track).origin != NULL;
        assert_near(polyline_length(track, geographic), cases[i].length,
                    geographic ? 1e-5 * cases[i].length : 1e-3);
        assert_int_equal(trk_track_describe(track).path_count,
                         strstr(cases[i].file, "gpx") ? 13 : 1);
        trk_track_destroy(track);
    }
}

static void areas_are_the_known_ones(void **state) {
    (void)state;
    static const struct {
        const char *file;
        double area;
    } cases[] = {{"tum/tracks/Monza.csv", 54272},
                 {"f1tenth/Austin_centerline.csv", 926.43},
                 {"f1tenth/Spielberg_centerline.csv", 755.35},
                 {"f1tenth/YasMarina_centerline.csv", 875.70}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        trk_track *track = read_real("", cases[i].file, TRK_CURVE_SPLINE);
        trk_mesh *mesh = trk_mesh_create(trk_track_path(track, 0), NULL, NULL);
        assert_near(trk_mesh_measure(mesh).area, cases[i].area, 1e-3 * cases[i].area);
        trk_mesh_destroy(mesh);
        trk_track_destroy(track);
    }
}

static bool has_problem(const trk_report *report, trk_problem_kind kind) {
    for (size_t i = 0; i < report->problem_count; i++)
        if (report->problems[i].kind == kind)
            return true;
    return false;
}

static void circuits_have_their_known_problems_and_margins(void **state) {
    (void)state;
    static const struct {
        const char *file;
        double margin;
        bool folds, crosses;
    } cases[] = {{"Monza.csv", 0.56, false, false},     {"Spa.csv", 0.49, true, false},
                 {"Suzuka.csv", 0.57, false, true},     {"Silverstone.csv", 0.51, false, false},
                 {"Catalunya.csv", -0.04, true, false}, {"Norisring.csv", NAN, true, false}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        trk_track *track = read_real("tum/tracks/", cases[i].file, TRK_CURVE_SPLINE);
        trk_track *line = read_real("tum/racelines/", cases[i].file, TRK_CURVE_SPLINE);
        trk_meshed *meshed = trk_meshed_create(track, NULL, NULL);
        trk_report *problems = trk_meshed_check(meshed, NULL, NULL);
        trk_report *lap = trk_meshed_check_line(meshed, trk_track_path(line, 0), 0, NULL);
        require(problems && lap);
        assert_int_equal(has_problem(problems, TRK_PROBLEM_FOLD), cases[i].folds);
        assert_int_equal(has_problem(problems, TRK_PROBLEM_CROSSING), cases[i].crosses);
        assert_false(has_problem(problems, TRK_PROBLEM_KINK) ||
                     has_problem(problems, TRK_PROBLEM_JUMP));
        assert_int_equal(lap->outside_count, cases[i].margin < 0);
        if (!isnan(cases[i].margin))
            assert_near(lap->min_margin, cases[i].margin, 0.01);
        trk_report_destroy(problems);
        trk_report_destroy(lap);
        trk_meshed_destroy(meshed);
        trk_track_destroy(track);
        trk_track_destroy(line);
    }
}

static void both_files_of_the_banked_oval_give_one_surface(void **state) {
    (void)state;
    trk_track *flat = read_real("tum3d/", "LVMS_2d_centerline_banking.csv", TRK_CURVE_SPLINE);
    trk_track *raised = read_real("tum3d/", "lvms_3d_smoothed.csv", TRK_CURVE_SPLINE);
    trk_mesh *a = trk_mesh_create(trk_track_path(flat, 0), NULL, NULL);
    trk_mesh *b = trk_mesh_create(trk_track_path(raised, 0), NULL, NULL);
    assert_near(trk_mesh_measure(a).area / trk_mesh_measure(b).area, 1, 0.005);
    assert_true(trk_mesh_place(a, 500, -5).z > trk_mesh_place(a, 500, 5).z + 1);
    assert_true(trk_mesh_place(b, 500, -5).z > trk_mesh_place(b, 500, 5).z + 1);
    trk_mesh_destroy(a);
    trk_mesh_destroy(b);
    trk_track_destroy(flat);
    trk_track_destroy(raised);
}

static void odd_gpx_files_are_read_or_explained(void **state) {
    (void)state;
    trk_track *track = read_real("gpx/", "gdal.gpx", TRK_CURVE_SPLINE);
    assert_int_equal(trk_track_describe(track).path_count, 2);
    assert_true(has_notice(track, "routes skipped") && has_notice(track, "scale"));
    trk_track_destroy(track);
    static const refusal empty[] = {{DATA "gpx/empty_ele.gpx", "two distinct points"},
                                    {DATA "gpx/empty_trk.gpx", "no points"},
                                    {DATA "gpx/wpt.gpx", "only waypoints"}};
    for (size_t i = 0; i < COUNT_OF(empty); i++) {
        trk_error error;
        assert_null(trk_track_read(empty[i].text, NULL, &error));
        assert_message(&error, TRK_ERROR_INPUT, empty[i].message);
    }
}

static void logs_have_their_known_lengths_and_speeds(void **state) {
    (void)state;
    static const struct {
        const char *file, *lap;
        double length, top_speed;
        trk_origin gate;
    } cases[] = {
        {"trackaddict-goodwood.csv", "Lap", 4232.1, 31.47, {50.857952, -0.752617}},
        {"racechrono-tianma.csv", "lap_number", 2285.7, 45.08, {0, 0}},
        {"aim-franciacorta.csv", "", 376.1, 21.33, {0, 0}},
        {"racechrono-massa.vbo", "", 4786.5, 18.87, {44.831659, 11.223826}},
        {"okc.nmea", "", 12019.3, 25.72, {0, 0}},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        trk_track *track = read_real("logs/", cases[i].file, TRK_CURVE_POLYLINE);
        assert_near(polyline_length(track, true), cases[i].length, 0.1);
        assert_near(top_speed(track), cases[i].top_speed, 0.01);
        assert_string_equal(channel_with_role(track, TRK_ROLE_TIME), TRK_CHANNEL_TIME);
        assert_string_equal(channel_with_role(track, TRK_ROLE_LAP), cases[i].lap);
        trk_track_settings settings = trk_track_get_settings(track);
        assert_int_equal(settings.gate != NULL, cases[i].gate.latitude_deg != 0);
        if (settings.gate) {
            char text[128];
            snprintf(text, sizeof text, "lat,lon\n%f,%f\n1,1\n", cases[i].gate.latitude_deg,
                     cases[i].gate.longitude_deg);
            trk_track *gate = read_text(text, &(trk_read_desc){.origin = settings.origin});
            assert_near(v3_distance(*settings.gate, path_of(gate, 0).knots->position), 0, 0.01);
            trk_track_destroy(gate);
        }
        trk_track_destroy(track);
    }
}

static void drawings_have_their_known_lengths(void **state) {
    (void)state;
    static const struct {
        const char *file;
        double length;
        size_t paths;
    } cases[] = {{"kml/linestring.kml", 89.07, 2},
                 {"kml/multigeometry.kml", 49.88, 2},
                 {"kml/polygon.kml", 615.90, 2},
                 {"svg/spa-francorchamps.svg", 1649.07, 1}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        bool svg = cases[i].paths == 1;
        trk_track *track =
            read_real("", cases[i].file, svg ? TRK_CURVE_SPLINE : TRK_CURVE_POLYLINE);
        assert_near(curve_length(track), cases[i].length, 0.01);
        assert_int_equal(trk_track_describe(track).path_count, cases[i].paths);
        assert_true(!svg || path_of(track, 0).closed);
        trk_track_destroy(track);
    }
}

int main(void) {
    if (!*TEST_DATA)
        return skip_for_lack_of_data();
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(lengths_are_the_known_ones),
        cmocka_unit_test(areas_are_the_known_ones),
        cmocka_unit_test(circuits_have_their_known_problems_and_margins),
        cmocka_unit_test(both_files_of_the_banked_oval_give_one_surface),
        cmocka_unit_test(odd_gpx_files_are_read_or_explained),
        cmocka_unit_test(logs_have_their_known_lengths_and_speeds),
        cmocka_unit_test(drawings_have_their_known_lengths),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
