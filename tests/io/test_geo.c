/* GPX, GeoJSON, and latitude and longitude as metres. */
#include "io/tracks.h"
#include "track/geo.h"

#define EQUATOR_MILLIDEGREE (6378137 * 0.001 * DEGREES)
#define POINT(lat, lon, inside) "<trkpt lat='" #lat "' lon='" #lon "'>" inside "</trkpt>"
#define SEGMENT(points) "<trkseg>" points "</trkseg>"
#define TRACK(inside) "<gpx><trk>" inside "</trk></gpx>"
#define ROUTE "<rte><name>plan</name><rtept lat='0' lon='0'/><rtept lat='0' lon='0.003'/></rte>"
#define LINE "{\"type\": \"LineString\", \"coordinates\": [[0, 0], [0.001, 0, 5]]}"

static void the_gap_between_segments_is_not_bridged(void **state) {
    (void)state;
    trk_track *track =
        read_text(TRACK(SEGMENT(POINT(0, 0, "") POINT(0, 0.001, "")) SEGMENT(
                      POINT(0, 0.01, "") POINT(0, 0.011, "")) "<name> a &lt;ride&gt; </name>"),
                  NULL);
    assert_int_equal(trk_track_describe(track).path_count, 2);
    assert_near(polyline_length(track, false), 2 * EQUATOR_MILLIDEGREE, 1e-4);
    assert_string_equal(trk_track_details(track, 1).name, "a <ride>");
    assert_int_equal(path_of(track, 0).frame, TRK_FRAME_FIXED);
    trk_track_destroy(track);
}

static void the_date_line_is_no_seam(void **state) {
    (void)state;
    trk_track *track =
        read_text(TRACK(SEGMENT(POINT(0, 179.999, "") POINT(0, -179.999, ""))), NULL);
    assert_vec3_near(path_of(track, 0).knots[1].position, 2 * EQUATOR_MILLIDEGREE, 0, 0, 1e-4);
    trk_track_destroy(track);
}

static void lengths_are_true_on_the_ellipsoid_up_to_the_poles(void **state) {
    (void)state;
    const double a = 6378137, flattening = 1 / 298.257223563, e2 = flattening * (2 - flattening);
    for (int latitude = -90; latitude < 90; latitude += 15) {
        char text[128];
        snprintf(text, sizeof text, "lat,lon\n%d,7\n%.3f,7\n%d,7.001\n", latitude, latitude + 0.001,
                 latitude);
        trk_track *track = read_text(text, &(trk_read_desc){.closure = TRK_CLOSURE_OPEN});
        double w = sqrt(1 - e2 * pow(sin(latitude * DEGREES), 2));
        const trk_knot *knots = path_of(track, 0).knots;
        assert_vec3_near(knots[1].position, 0, a * (1 - e2) / pow(w, 3) * 0.001 * DEGREES, 0, 1e-4);
        assert_near(knots[2].position.x, a / w * cos(latitude * DEGREES) * 0.001 * DEGREES, 1e-4);
        trk_track_destroy(track);
    }
}

static void a_place_comes_back_from_the_map_at_any_latitude(void **state) {
    (void)state;
    for (int degrees = -89; degrees < 90; degrees++) {
        projection map = tm_geo_start(&(trk_origin){degrees, 10});
        trk_vec3 point = {0};
        tm_geo_project(&map, (trk_origin){degrees + 0.9, 10.5}, &point);
        trk_origin place = tm_geo_unproject(&map, point);
        assert_near(place.latitude_deg, degrees + 0.9, 1e-12);
        assert_near(place.longitude_deg, 10.5, 1e-10);
    }
}

static void a_missing_elevation_lies_between_its_neighbours(void **state) {
    (void)state;
    trk_track *track =
        read_text(TRACK(SEGMENT(POINT(0, 0, "<ele>100</ele>") POINT(0, 0.001, "<ele> </ele>")
                                    POINT(0, 0.002, "<ele>102,0</ele>"))),
                  NULL);
    assert_near(path_of(track, 0).knots[1].position.z, 101, 1e-6);
    trk_track_destroy(track);
}

static void a_route_is_used_only_without_a_track(void **state) {
    (void)state;
    trk_track *track = read_text(
        "<gpx>" ROUTE "<trk>" SEGMENT(POINT(0, 0, "") POINT(0, 0.001, "")) "</trk></gpx>", NULL);
    assert_near(polyline_length(track, false), EQUATOR_MILLIDEGREE, 1e-4);
    assert_true(has_notice(track, "1 route skipped"));
    trk_track_destroy(track);

    track = read_text(
        "<g:gpx xmlns:g='urn:g'><wpt lat='1' lon='1'/>" ROUTE "<trk><trkseg/></trk></g:gpx>", NULL);
    assert_near(polyline_length(track, false), 3 * EQUATOR_MILLIDEGREE, 1e-4);
    assert_string_equal(trk_track_details(track, 0).name, "plan");
    assert_true(has_notice(track, "1 waypoint skipped"));
    trk_track_destroy(track);
}

static void geojson_times_may_be_numbers(void **state) {
    (void)state;
    trk_track *track =
        read_text("{\"type\":\"Feature\",\"properties\":{\"coordTimes\":[5,7.5]},\"geometry\":"
                  "{\"type\":\"LineString\",\"coordinates\":[[0,0],[0.001,0]]}}",
                  NULL);
    assert_near(channel_of(track, 0, TRK_CHANNEL_TIME)[1], 7.5, 0);
    trk_track_destroy(track);
}

static void times_and_extensions_are_channels(void **state) {
    (void)state;
    trk_track *track = read_file(SEEDS "gpx/ride.gpx", NULL);
    const double *times = channel_of(track, 0, TRK_CHANNEL_TIME);
    assert_near(times[2] - times[0], 20.25, 0);
    assert_true(isnan(times[1]));
    assert_near(channel_of(track, 0, "speed")[0], 3, 0);
    assert_near(channel_of(track, 0, "hr")[1], 120, 0);
    trk_track_destroy(track);
}

static void a_declared_windows_encoding_is_read(void **state) {
    (void)state;
    trk_track *track =
        read_text("<?xml version='1.0' encoding='windows-1252'?>" TRACK(
                      "<name>\x80\xfc</name>" SEGMENT(POINT(0, 0, "") POINT(0, 1, ""))),
                  NULL);
    assert_string_equal(trk_track_details(track, 0).name, "€ü");
    trk_track_destroy(track);
}

static void faults_in_gpx_are_named(void **state) {
    (void)state;
    static const refusal cases[] = {
        {"<gpx><wpt lat='1' lon='2'/></gpx>", "no points of a track or a route, only waypoints"},
        {TRACK(SEGMENT("")), "no points of a track or a route"},
        {TRACK(SEGMENT(POINT(1, 2, ""))), "two distinct points"},
        {"<html/>", "line 1: it is XML but not GPX, KML or SVG: it starts with <html>"},
        {TRACK(SEGMENT("\n<trkpt lat='1' lon='e'/>")), "line 2: lon is"},
        {TRACK(SEGMENT(POINT(north, 2, ""))), "lat is \"north\", which is not a number"},
        {TRACK(SEGMENT(POINT(95, 2, ""))), "off the globe"},
        {TRACK(SEGMENT(POINT(1, 2, "<ele>high</ele>"))), "<ele> is \"high\""},
        {"<gpx>\n<trk></gpx>", "line 2, column 8: not valid XML"},
        {"<gpx><trk>", "it ends too soon"},
        {"<?xml version='1.0' encoding='none'?><gpx/>", "unknown encoding"},
        {"<!DOCTYPE gpx [<!ENTITY a 'aa'><!ENTITY b '&a;&a;'>]><gpx>&b;</gpx>", "entities"},
    };
    assert_all_refused(cases, COUNT_OF(cases));
}

static void geojson_lines_are_found_at_any_level(void **state) {
    (void)state;
    static const char *const texts[] = {
        LINE,
        "{\"type\": \"Feature\", \"properties\": null, \"geometry\": " LINE "}",
        "{\"type\": \"GeometryCollection\", \"geometries\": [{\"type\": \"MultiPoint\"}, " LINE
        "]}",
        "{\"type\": \"MultiLineString\", \"coordinates\": [[[0, 0], [0.001, 0, null]], []]}",
        "{\"type\": \"FeatureCollection\", \"features\": [{\"type\": \"Feature\", \"geometry\": "
        "null}, " LINE "]}",
    };
    for (size_t i = 0; i < COUNT_OF(texts); i++) {
        trk_track *track = read_text(texts[i], NULL);
        assert_near(polyline_length(track, false), EQUATOR_MILLIDEGREE, 1e-4);
        trk_track_destroy(track);
    }
}

static void geojson_rings_are_loops_and_features_have_names_and_times(void **state) {
    (void)state;
    trk_track *track = read_file(SEEDS "json/features.geojson", NULL);
    assert_string_equal(trk_track_details(track, 0).name, "a");
    const double *times = channel_of(track, 0, TRK_CHANNEL_TIME);
    assert_near(times[1] - times[0], 9.5, 0);
    assert_true(path_of(track, 1).closed);
    assert_int_equal(path_of(track, 1).knot_count, 3);
    assert_true(has_notice(track, "1 point feature skipped"));
    trk_track_destroy(track);
}

static void faults_in_geojson_are_named(void **state) {
    (void)state;
    static const refusal cases[] = {
        {"{\"type\": \"Point\"}", "no line or polygon, only points"},
        {"{\"type\": \"FeatureCollection\", \"features\": []}", "no line or polygon"},
        {"{\"type\": \"FeatureCollection\"}", "a list of \"features\""},
        {"{\"type\": \"FeatureCollection\", \"features\": [{}]}",
         "features[0]: a GeoJSON object needs a \"type\""},
        {"{\"type\": \"Topology\"}", "\"Topology\" is not a type"},
        {"{\"type\": \"Polygon\", \"coordinates\": [7]}",
         "part 0: \"coordinates\" must hold lists"},
        {"{\"type\": \"LineString\", \"coordinates\": [[0, 0], [1]]}",
         "position 1: a position must be"},
        {"{\"type\": \"LineString\", \"coordinates\": [[\"0\", 0]]}", "position 0"},
        {"{\"type\": \"LineString\", \"coordinates\": [[0, 0, \"high\"]]}", "position 0"},
        {"{\"type\": \"LineString\", \"coordinates\": [[500000, 5400000]]}", "off the globe"},
    };
    assert_all_refused(cases, COUNT_OF(cases));
}

static void files_opened_together_share_one_frame(void **state) {
    (void)state;
    trk_track *circuit = read_text("lat,lon\n47,11\n47.01,11.02\n", NULL);
    trk_vec3 end = path_of(circuit, 0).knots[1].position;
    const trk_read_desc shared = {.origin = trk_track_describe(circuit).origin};
    static const char *const laps[] = {
        TRACK(SEGMENT(POINT(47.01, 11.02, "") POINT(47, 11, ""))),
        "{\"origin\": {\"lat\": 47.01, \"lon\": 11.02}, \"paths\": [{\"knots\": [{\"position\": "
        "[0, 0], \"out\": [0, 10]}, {\"position\": [0, 50]}]}]}"};
    for (size_t i = 0; i < COUNT_OF(laps); i++) {
        trk_track *lap = read_text(laps[i], &shared);
        const trk_knot *start = path_of(lap, 0).knots;
        assert_near(v3_distance(start->position, end), 0, 1e-6);
        assert_near(trk_track_describe(lap).origin->latitude_deg, 47, 0);
        /* Meridians converge by the difference in longitude times the sine of the latitude. */
        if (start->flags)
            assert_vec3_near(start->out, -10 * 0.02 * DEGREES * sin(47 * DEGREES), 10, 0, 1e-5);
        trk_track_destroy(lap);
    }
    trk_track_destroy(circuit);
}

static void a_file_too_wide_for_one_scale_is_noticed(void **state) {
    (void)state;
    trk_track *track = read_text("lat,lon\n0,0\n0,3.5\n", NULL);
    assert_false(has_notice(track, "scale"));
    trk_track_destroy(track);
    track = read_text("lat,lon\n0,0\n0,3.8\n", NULL);
    assert_true(has_notice(track, "off by 0.11%"));
    trk_track_destroy(track);
    assert_refused("lat,lon\n0,0\n0,180\n", NULL, TRK_ERROR_LIMIT, "far side of the Earth");
}

#define FEATURE(properties, geometry)                                                              \
    "{\"type\":\"Feature\",\"properties\":{" properties "},\"geometry\":" geometry "}"
#define AT(x) "{\"type\":\"Point\",\"coordinates\":[" #x ",0]}"
#define IN_SYSTEM(name, coordinates)                                                               \
    "{\"type\":\"LineString\",\"crs\":{\"type\":\"name\",\"properties\":{\"name\":\"" name         \
    "\"}},\"coordinates\":" coordinates "}"

static void geojson_of_points_alone_is_one_path(void **state) {
    (void)state;
    trk_track *track = read_text(
        "[" FEATURE("\"time\":5,\"speed_kmh\":36", AT(1)) "," FEATURE("", "null") "," FEATURE(
            "\"time\":6", AT(1.002)) "," FEATURE("", AT(1.001)) "]",
        NULL);
    assert_near(polyline_length(track, false), 3 * EQUATOR_MILLIDEGREE, 1e-4);
    assert_near(channel_of(track, 0, TRK_CHANNEL_TIME)[1], 6, 0);
    assert_near(top_speed(track), 10, 1e-12);
    assert_true(has_notice(track, "only points") && has_notice(track, "1 row without a fix"));
    trk_track_destroy(track);
}

static void geojson_may_have_a_feature_on_each_line(void **state) {
    (void)state;
    static const char *const texts[] = {
        FEATURE("\"name\":\"}\"", LINE) "\n" FEATURE("\"width\":1,\"width\":6.5", LINE) "\n",
        "\x1e" LINE "\r\n\x1e" FEATURE("\"width\":\"650 cm\"", LINE)};
    for (size_t i = 0; i < COUNT_OF(texts); i++) {
        trk_track *track = read_text(texts[i], NULL);
        assert_int_equal(trk_track_describe(track).path_count, 2);
        assert_near(path_of(track, 1).knots[1].width_left, 3.25, 0);
        trk_track_destroy(track);
    }
    assert_refused(LINE "\n{\"type\":", NULL, TRK_ERROR_INPUT, "object 2 of the sequence");
}

static void an_outline_gives_way_to_its_centre_line(void **state) {
    (void)state;
    trk_track *track = read_text(
        FEATURE("", LINE) FEATURE("\"role\":\"outline\"",
                                  "{\"type\":\"Polygon\",\"coordinates\":[[[0,0],[1,0],[0,1]]]}"),
        NULL);
    assert_int_equal(trk_track_describe(track).path_count, 1);
    assert_true(has_notice(track, "1 ring of outlines skipped"));
    trk_track_destroy(track);
}

static void geojson_may_name_its_coordinate_system(void **state) {
    (void)state;
    trk_track *track = read_text(
        IN_SYSTEM("urn:ogc:def:crs:EPSG::25832", "[[500000,5400000],[500030,5400040]]"), NULL);
    assert_vec3_near(path_of(track, 0).knots[1].position, 500030, 5400040, 0, 0);
    assert_null(trk_track_describe(track).origin);
    assert_true(has_notice(track, "EPSG:25832"));
    trk_track_destroy(track);
    static const char *const on_earth[] = {
        IN_SYSTEM("urn:ogc:def:crs:OGC:1.3:CRS84", "[[0,0],[0.001,0]]"),
        IN_SYSTEM("EPSG:4326", "[[0,0],[0.001,0]]"),
        IN_SYSTEM("EPSG:3857", "[[0,0],[111.319491,0]]")};
    for (size_t i = 0; i < COUNT_OF(on_earth); i++) {
        track = read_text(on_earth[i], NULL);
        assert_non_null(trk_track_describe(track).origin);
        assert_near(polyline_length(track, false), EQUATOR_MILLIDEGREE, 1e-4);
        trk_track_destroy(track);
    }
}

static void a_route_has_the_shape_that_garmin_gives_it(void **state) {
    (void)state;
    trk_track *track = read_text(
        "\r\n<?xml version='1.0'?><gpx xmlns:gpxx='g'><rte><rtept lat='0' lon='1'><extensions>"
        "<gpxx:RoutePointExtension><gpxx:Subclass>0000</gpxx:Subclass><gpxx:rpt lat='0' "
        "lon='1.002'/>"
        "</gpxx:RoutePointExtension></extensions></rtept><rtept lat='0' lon='1.001'/></rte></gpx>",
        NULL);
    assert_near(polyline_length(track, false), 3 * EQUATOR_MILLIDEGREE, 1e-4);
    assert_int_equal(trk_track_details(track, 0).channel_count, 0);
    trk_track_destroy(track);
    assert_refused("\n\n<gpx><trk></gpx>", NULL, TRK_ERROR_INPUT, "line 3");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_gap_between_segments_is_not_bridged),
        cmocka_unit_test(the_date_line_is_no_seam),
        cmocka_unit_test(lengths_are_true_on_the_ellipsoid_up_to_the_poles),
        cmocka_unit_test(a_place_comes_back_from_the_map_at_any_latitude),
        cmocka_unit_test(a_missing_elevation_lies_between_its_neighbours),
        cmocka_unit_test(a_route_is_used_only_without_a_track),
        cmocka_unit_test(geojson_times_may_be_numbers),
        cmocka_unit_test(times_and_extensions_are_channels),
        cmocka_unit_test(a_declared_windows_encoding_is_read),
        cmocka_unit_test(faults_in_gpx_are_named),
        cmocka_unit_test(geojson_lines_are_found_at_any_level),
        cmocka_unit_test(geojson_rings_are_loops_and_features_have_names_and_times),
        cmocka_unit_test(faults_in_geojson_are_named),
        cmocka_unit_test(files_opened_together_share_one_frame),
        cmocka_unit_test(a_file_too_wide_for_one_scale_is_noticed),
        cmocka_unit_test(geojson_of_points_alone_is_one_path),
        cmocka_unit_test(geojson_may_have_a_feature_on_each_line),
        cmocka_unit_test(an_outline_gives_way_to_its_centre_line),
        cmocka_unit_test(geojson_may_name_its_coordinate_system),
        cmocka_unit_test(a_route_has_the_shape_that_garmin_gives_it),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
