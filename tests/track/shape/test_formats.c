/* Writing a circuit for the racing-line optimisers and for maps. */
#include <jansson.h>

#include "track/shape/shapes.h"

#define METRES_PER_DEGREE_EAST 111319.49 /* on the equator of WGS 84 */
#define METRES_PER_DEGREE_NORTH 110574.28

/* A circle of radius 100, or half of one, that is 3 wide on the left and 5 on the right. */
static trk_track *ring(bool closed, double bank) {
    trk_knot knots[200];
    for (int i = 0; i < 200; i++)
        knots[i] = (trk_knot){.position = route_at(&circle, PI * i, 0),
                              .width_left = 3,
                              .width_right = 5,
                              .bank = bank};
    return track_of(knots, closed ? 200 : 101, closed);
}

static void tum_has_even_rows_with_the_right_width_first(void **state) {
    (void)state;
    for (int closed = 0; closed < 2; closed++) {
        trk_track *track = ring(closed, PI / 3);
        char *text =
            written(track, "ring.csv", &(trk_write_desc){.format = "tum", .step = 5}, NULL);
        static const char header[] = "# x_m,y_m,w_tr_right_m,w_tr_left_m\n";
        assert_memory_equal(text, header, sizeof header - 1);
        int rows = 0;
        for (char *at = text + sizeof header - 1; *at; rows++) {
            trk_vec3 place = route_at(&circle, rows * circle.length / 126, 0);
            double expected[] = {place.x, place.y, 2.5, 1.5}; /* as seen from above */
            for (int column = 0; column < 4; column++, at++)
                assert_near(strtod(at, &at), expected[column], 0.01);
        }
        assert_int_equal(rows, closed ? 126 : 64);
        free(text);
        trk_track_destroy(track);
    }
}

/* In square metres, and positive if it runs anticlockwise. */
static double ring_area(const json_t *points) {
    size_t count = json_array_size(points);
    assert_true(json_equal(json_array_get(points, 0), json_array_get(points, count - 1)));
    double area = 0;
    trk_vec3 last = {0};
    for (size_t i = 0; i < count; i++) {
        trk_vec3 at = {0};
        assert_int_equal(json_unpack(json_array_get(points, i), "[FF!]", &at.x, &at.y), 0);
        at.x -= 10;
        area += v3_cross(last, at).z / 2;
        last = at;
    }
    return area * METRES_PER_DEGREE_EAST * METRES_PER_DEGREE_NORTH;
}

static void geojson_has_the_centre_line_and_an_outline_that_winds_rightly(void **state) {
    (void)state;
    for (int trial = 0; trial < 3; trial++) {
        trk_track *track = ring(trial > 0, 0);
        assert_true(trk_track_set_settings(
            track, &(trk_track_settings){.origin = &(trk_origin){0, 10}}, NULL));
        assert_true(trk_track_rename_path(track, 0, "a \"name\"", NULL));
        reshape(track, (trk_shape_desc){.reverse = trial == 2});
        char *text = written(track, "ring.geojson", NULL, NULL);
        json_t *root = json_loads(text, 0, NULL);
        json_t *centre;
        json_t *rings;
        const char *name;
        require(json_unpack(root, "{s[{s{ss} s{so}} {s{so}} !]}", "features", "properties", "name",
                            &name, "geometry", "coordinates", &centre, "geometry", "coordinates",
                            &rings) == 0);
        assert_string_equal(name, "a \"name\"");
        assert_int_equal(json_array_size(rings), trial ? 2 : 1);
        assert_near(ring_area(json_array_get(rings, 0)),
                    trial ? PI * 105 * 105 : PI * (105 * 105 - 97 * 97) / 2, 10);
        if (trial > 0) {
            assert_near(ring_area(json_array_get(rings, 1)), -PI * 97 * 97, 10);
            assert_near(ring_area(centre), (trial == 2 ? -PI : PI) * 1e4, 10);
        }
        json_decref(root);
        free(text);
        trk_track_destroy(track);
    }
}

static void geojson_needs_a_place_on_the_earth(void **state) {
    (void)state;
    trk_error error;
    trk_track *track = ring(true, 0);
    assert_false(trk_track_write(track, "nowhere.geojson", NULL, &error));
    assert_message(&error, TRK_ERROR_INPUT, "has an origin");
    trk_track_destroy(track);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(tum_has_even_rows_with_the_right_width_first),
        cmocka_unit_test(geojson_has_the_centre_line_and_an_outline_that_winds_rightly),
        cmocka_unit_test(geojson_needs_a_place_on_the_earth),
    };
    return cmocka_run_group_tests(tests, enter_scratch, leave_scratch);
}
