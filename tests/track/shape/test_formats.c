/* Circuits as maps and the racing-line optimisers have them. */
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

static void the_pieces_of_a_road_are_joined_whichever_way_they_run(void **state) {
    (void)state;
    /* A square of 100 in three pieces, one of them backwards; and three roads from one place. */
    trk_track *track = read_text("path,x,y,width_left,width_right\n"
                                 "a,0,0,1,2\na,100,0,1,2\n"
                                 "b,0,100,2,1\nb,100,100,2,1\nb,100,0,2,1\n"
                                 "c,0,100,1,2\nc,0,0,1,2\n"
                                 "d,500,0,1,2\nd,600,0,1,2\ne,500,0,1,2\ne,400,0,1,2\n"
                                 "f,500,0,1,2\nf,500,100,1,2\ng,500,200,1,2\ng,500,100,1,2\n",
                                 &(trk_read_desc){.closure = TRK_CLOSURE_OPEN});
    trk_track_info info = trk_track_describe(track);
    require(info.notice_count == 1);
    assert_non_null(strstr(info.notices[0], "the option `join`"));
    require(trk_track_shape(track, &(trk_shape_desc){.join = true}, NULL));
    info = trk_track_describe(track);
    assert_true(info.path_count == 4 && info.notice_count == 0);
    trk_path_desc square = trk_path_describe(trk_track_path(track, 0));
    require(square.closed && square.knot_count == 4);
    for (size_t i = 0; i < 4; i++) {
        assert_near(square.knots[i].position.x, i == 1 || i == 2 ? 100 : 0, 0);
        assert_near(square.knots[i].position.y, i >= 2 ? 100 : 0, 0);
        assert_near(square.knots[i].width_left, 1, 0);
    }
    trk_path_desc north = trk_path_describe(trk_track_path(track, 3));
    require(!north.closed && north.knot_count == 3);
    assert_near(north.knots[2].position.y, 200, 0);
    trk_track_destroy(track);
}

static void a_join_that_would_lose_a_channel_is_refused(void **state) {
    (void)state;
    trk_error error;
    trk_track *track = read_text("path,x,y,grip\na,0,0,1\na,9,0,1\nb,9,0,2\nb,19,0,2\n", NULL);
    assert_false(trk_track_shape(track, &(trk_shape_desc){.join = true}, &error));
    assert_message(&error, TRK_ERROR_INPUT, "would lose its channels");
    trk_track_destroy(track);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(tum_has_even_rows_with_the_right_width_first),
        cmocka_unit_test(geojson_has_the_centre_line_and_an_outline_that_winds_rightly),
        cmocka_unit_test(the_pieces_of_a_road_are_joined_whichever_way_they_run),
        cmocka_unit_test(a_join_that_would_lose_a_channel_is_refused),
        cmocka_unit_test(geojson_needs_a_place_on_the_earth),
    };
    return cmocka_run_group_tests(tests, enter_scratch, leave_scratch);
}
