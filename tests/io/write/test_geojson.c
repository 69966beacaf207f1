/* Exported outlines, as GEOS judges them. */
#include <geos_c.h>

#include "base/random.h"
#include "base/vec3.h"
#include "io/tracks.h"

#define SQUARE_DEGREE (111319.49 * 110574.28) /* in square metres, on the equator of WGS 84 */

enum { CENTRE, OUTLINE, KNOTS = 40 };

static trk_track *track_at(double longitude, const trk_path_desc *path) {
    trk_track *track = trk_track_create(NULL, NULL);
    require(track && trk_track_insert_path(track, 0, path, NULL, NULL) &&
            trk_track_set_settings(
                track, &(trk_track_settings){.origin = &(trk_origin){0, longitude}}, NULL));
    return track;
}

/* Checks that both features are valid and on the map. It destroys the track. */
static GEOSGeometry *exported(trk_track *track) {
    char *text = written(track, "track.geojson", &(trk_write_desc){.step = 2}, NULL);
    GEOSGeoJSONReader *reader = GEOSGeoJSONReader_create();
    GEOSGeometry *features = GEOSGeoJSONReader_readGeometry(reader, text);
    require(features && GEOSGetNumGeometries(features) == 2);
    char *reason = GEOSisValidReason(features);
    assert_string_equal(reason, "Valid Geometry");
    double west, east;
    require(GEOSGeom_getXMin(features, &west) && GEOSGeom_getXMax(features, &east));
    assert_true(west >= -180 && east <= 180);
    GEOSFree(reason);
    GEOSGeoJSONReader_destroy(reader);
    free(text);
    trk_track_destroy(track);
    return features;
}

static double area_of(const GEOSGeometry *shape) {
    double area;
    require(GEOSArea(shape, &area));
    return area * SQUARE_DEGREE;
}

static void a_road_that_crosses_itself_covers_the_crossing_once(void **state) {
    (void)state;
    const double corners[][2] = {{0, 0}, {200, 0}, {200, 100}, {100, 100}, {100, -100}};
    trk_knot knots[5];
    for (size_t i = 0; i < 5; i++)
        knots[i] = (trk_knot){{corners[i][0], corners[i][1], 0}, .width_left = 5, .width_right = 5};
    GEOSGeometry *features = exported(track_at(
        10, &(trk_path_desc){.knots = knots, .knot_count = 5, .curve = TRK_CURVE_POLYLINE}));
    const GEOSGeometry *outline = GEOSGetGeometryN(features, OUTLINE);
    assert_int_equal(GEOSGetNumInteriorRings(outline), 1);
    assert_near(area_of(outline), 600 * 10 - 10 * 10, 1);
    GEOSGeom_destroy(features);
}

static void a_ring_on_the_180th_meridian_is_cut_there(void **state) {
    (void)state;
    trk_knot knots[KNOTS];
    for (size_t i = 0; i < KNOTS; i++) {
        double angle = 2 * PI * (double)i / KNOTS;
        knots[i] =
            (trk_knot){{100 * cos(angle), 100 * sin(angle), 0}, .width_left = 5, .width_right = 5};
    }
    const double longitudes[] = {180, 179.9996, -179.9996, 180.0004};
    for (size_t i = 0; i < COUNT_OF(longitudes); i++) {
        GEOSGeometry *features = exported(track_at(
            longitudes[i],
            &(trk_path_desc){
                .knots = knots, .knot_count = KNOTS, .closed = true, .curve = TRK_CURVE_SMOOTH}));
        double length;
        require(GEOSLength(GEOSGetGeometryN(features, CENTRE), &length));
        assert_near(length * sqrt(SQUARE_DEGREE), 200 * PI, 0.1);
        assert_int_equal(GEOSGetNumGeometries(GEOSGetGeometryN(features, OUTLINE)), 2);
        assert_near(area_of(GEOSGetGeometryN(features, OUTLINE)), 2000 * PI, 2);
        GEOSGeom_destroy(features);
    }
}

/* The area is held against that of a grid of picks. */
static void any_scribble_has_a_valid_outline_of_its_own_area(void **state) {
    (void)state;
    for (uint64_t seed = 0; seed < 24; seed++) {
        uint64_t random = seed;
        trk_knot knots[KNOTS];
        for (size_t i = 0; i < KNOTS; i++) {
            trk_vec3 at = {random_between(&random, -50, 50), random_between(&random, -50, 50), 0};
            at = seed % 3 ? at : (trk_vec3){10 * round(at.x / 10), 10 * round(at.y / 10), 0};
            knots[i] =
                (trk_knot){at, .width_left = random_between(&random, 0, 3), .width_right = 1};
        }
        trk_track *track =
            track_at(seed % 4 ? 10 : 180,
                     &(trk_path_desc){.knots = knots,
                                      .knot_count = KNOTS,
                                      .closed = seed % 5 == 0,
                                      .curve = seed % 2 ? TRK_CURVE_SMOOTH : TRK_CURVE_POLYLINE});
        trk_mesh *mesh = trk_mesh_create(trk_track_path(track, 0), NULL, NULL);
        require(mesh);
        double picked = 0;
        for (int row = -150; row < 150; row++)
            for (int column = -150; column < 150; column++)
                picked += 0.25 * trk_mesh_pick(mesh, 0.5 * column + 0.13, 0.5 * row + 0.21, 0,
                                               &(trk_hit){0});
        trk_mesh_destroy(mesh);
        GEOSGeometry *features = exported(track);
        assert_near(area_of(GEOSGetGeometryN(features, OUTLINE)), picked, 0.01 * picked);
        GEOSGeom_destroy(features);
    }
}

/* Most of such a road is clear of the rest, which is a quicker way through the writer. GEOS's
 * buffer of the centre line is what a road of one width should cover. */
static void a_long_road_that_crosses_itself_covers_its_buffer(void **state) {
    (void)state;
    enum { LONG_KNOTS = 200 };
    size_t holes = 0;
    for (uint64_t seed = 0; seed < 9; seed++) {
        uint64_t random = seed;
        trk_knot knots[LONG_KNOTS];
        trk_vec3 at = {0};
        double heading = 0, turn = 0;
        for (size_t i = 0; i < LONG_KNOTS; i++) {
            turn = i % 12 ? turn : random_between(&random, -0.35, 0.35);
            heading += turn;
            at = v3_add_scaled(at, (trk_vec3){cos(heading), sin(heading), 0}, 20);
            knots[i] = (trk_knot){at, .width_left = 2, .width_right = 2};
        }
        trk_path_desc path = {.knots = knots, .knot_count = LONG_KNOTS, .curve = TRK_CURVE_SMOOTH};
        GEOSGeometry *features = exported(track_at(seed % 3 ? 10 : 180, &path));
        const GEOSGeometry *outline = GEOSGetGeometryN(features, OUTLINE);
        GEOSGeometry *buffer =
            GEOSBufferWithStyle(GEOSGetGeometryN(features, CENTRE), 2 / sqrt(SQUARE_DEGREE), 4,
                                GEOSBUF_CAP_FLAT, GEOSBUF_JOIN_MITRE, 5);
        GEOSGeometry *difference = GEOSSymDifference(outline, buffer);
        assert_near(area_of(difference) / area_of(buffer), 0, 0.01);
        holes += (size_t)GEOSGetNumInteriorRings(GEOSGetGeometryN(outline, 0));
        GEOSGeom_destroy(difference);
        GEOSGeom_destroy(buffer);
        GEOSGeom_destroy(features);
    }
    assert_true(holes > 10);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_road_that_crosses_itself_covers_the_crossing_once),
        cmocka_unit_test(a_ring_on_the_180th_meridian_is_cut_there),
        cmocka_unit_test(any_scribble_has_a_valid_outline_of_its_own_area),
        cmocka_unit_test(a_long_road_that_crosses_itself_covers_its_buffer),
    };
    initGEOS(NULL, NULL);
    int failed = cmocka_run_group_tests(tests, enter_scratch, leave_scratch);
    finishGEOS();
    return failed;
}
