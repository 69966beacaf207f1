/* Reading CSV as it arrives. */
#include "io/tracks.h"

static trk_rows *start(const trk_rows_desc *desc, const char *text) {
    trk_rows *rows = trk_rows_create(desc, NULL);
    require(rows && trk_rows_feed(rows, text, strlen(text), NULL));
    return rows;
}

static trk_row next_row(trk_rows *rows) {
    trk_row row;
    require(trk_rows_next(rows, &row, NULL) == TRK_ROW_READY);
    return row;
}

static void assert_next(trk_rows *rows, trk_row_result result, const char *part) {
    trk_row row;
    trk_error error;
    assert_int_equal(trk_rows_next(rows, &row, &error), result);
    if (part)
        assert_message(&error, TRK_ERROR_INPUT, part);
}

static void half_a_row_waits_for_its_end(void **state) {
    (void)state;
    trk_rows *rows = start(NULL, "x,y,speed\r\n1,2");
    assert_next(rows, TRK_ROW_NONE, NULL);
    assert_int_equal(trk_rows_describe(rows).channel_count, 0);
    assert_true(trk_rows_feed(rows, "5,30\r", 5, NULL));
    trk_row row = next_row(rows);
    assert_vec3_near(row.knot.position, 1, 25, 0, 0);
    assert_near(row.values[0], 30, 0);
    assert_false(row.has_width);
    assert_string_equal(trk_rows_describe(rows).channel_names[0], "speed");

    assert_true(trk_rows_feed(rows, "\n3,4,5", 6, NULL));
    assert_next(rows, TRK_ROW_NONE, NULL);
    assert_true(trk_rows_feed(rows, NULL, 0, NULL));
    assert_int_equal(next_row(rows).line, 3);
    assert_next(rows, TRK_ROW_NONE, NULL);
    trk_rows_destroy(rows);
    trk_rows_destroy(NULL);
}

static void bad_rows_are_counted_and_skipped(void **state) {
    (void)state;
    trk_rows *rows = start(&(trk_rows_desc){.name = "car"}, "x;y\n1,5;oops\n1.5;2\n");
    assert_true(trk_rows_feed(rows, "3\0;4\n5;6\n", 9, NULL));
    assert_next(rows, TRK_ROW_BAD, "car: line 2, column 2 (y)");
    assert_near(next_row(rows).knot.position.x, 1.5, 0);
    assert_next(rows, TRK_ROW_BAD, "car: line 4 is not text");
    assert_near(next_row(rows).knot.position.x, 5, 0);
    assert_int_equal(trk_rows_describe(rows).bad_row_count, 2);
    assert_int_equal(trk_rows_describe(rows).row_count, 2);
    trk_rows_destroy(rows);
}

static void a_stray_quote_does_not_swallow_the_stream(void **state) {
    (void)state;
    char *text = repeat("x,y\n0,0\n\"1,1\n", "2,2\n", 40, "");
    trk_rows *rows = start(NULL, text);
    next_row(rows);
    assert_next(rows, TRK_ROW_BAD, "line 3");
    for (size_t line = 4; line < 44; line++)
        assert_int_equal(next_row(rows).line, line);
    trk_rows_destroy(rows);
    free(text);
}

static void a_gap_keeps_the_value_of_the_row_before(void **state) {
    (void)state;
    trk_rows *rows = start(NULL, "x,y,z,width_left\n0,0,7,2\n1,0,,\n");
    next_row(rows);
    trk_row row = next_row(rows);
    assert_true(row.has_width);
    assert_near(row.knot.position.z, 7, 0);
    assert_near(row.knot.width_right, 2, 0);
    trk_rows_destroy(rows);

    rows = start(&(trk_rows_desc){.read.width = 10}, "x,y,width\n0,0,2\n");
    assert_near(next_row(rows).knot.width_left, 5, 0);
    trk_rows_destroy(rows);
}

static void latitudes_land_in_the_given_frame(void **state) {
    (void)state;
    trk_rows *rows =
        start(&(trk_rows_desc){.read.origin = &(trk_origin){0, 0}}, "lat,lon\n0,0.001\n");
    assert_vec3_near(next_row(rows).knot.position, 6378137 * 0.001 * DEGREES, 0, 0, 1e-6);
    assert_non_null(trk_rows_describe(rows).origin);
    trk_rows_destroy(rows);
}

static void track_coordinates_are_found_by_name_or_place(void **state) {
    (void)state;
    static const char *const texts[] = {"x,y,s,d\n1,2,3,4\n", "3,4\n"};
    const trk_rows_desc desc = {.track_coordinates = true};
    for (size_t i = 0; i < COUNT_OF(texts); i++) {
        trk_rows *rows = start(&desc, texts[i]);
        assert_vec3_near(next_row(rows).knot.position, 3, 4, 0, 0);
        trk_rows_destroy(rows);
    }
    trk_rows *rows = start(&desc, "x,y\n1,2\n");
    assert_next(rows, TRK_ROW_FAILED, "s and d");
    assert_true(trk_rows_feed(rows, "3,4\n", 4, NULL));
    assert_next(rows, TRK_ROW_FAILED, "s and d");
    trk_rows_destroy(rows);
}

static void bad_options_are_refused(void **state) {
    (void)state;
    const trk_read_desc options[] = {{.width = -1},
                                     {.width = INFINITY},
                                     {.closure = (trk_closure)3},
                                     {.up = (trk_up_axis)3},
                                     {.origin = &(trk_origin){0, 400}},
                                     {.origin = &(trk_origin){0, -181}}};
    for (size_t i = 0; i < COUNT_OF(options); i++) {
        assert_null(trk_rows_create(&(trk_rows_desc){.read = options[i]}, NULL));
        assert_refused("0,0\n1,1\n", &options[i], TRK_ERROR_INPUT, "");
    }
}

static void a_row_has_its_path_its_car_and_its_own_fields(void **state) {
    (void)state;
    trk_rows *rows = start(NULL, "car;x;y;path;Speed (mph)\n44;1,5;2;\"pit; lane\";10\n");
    trk_row row = next_row(rows);
    trk_rows_info info = trk_rows_describe(rows);
    assert_string_equal(row.car, "44");
    assert_string_equal(row.path, "pit; lane");
    assert_int_equal(info.column_count, 5);
    assert_string_equal(info.column_names[1], "x");
    assert_string_equal(row.fields[1], "1,5");
    assert_int_equal(info.meanings[2].role, TRK_ROLE_SPEED);
    assert_near(row.values[2] * info.meanings[2].to_si, 4.4704, 1e-12);
    trk_rows_destroy(rows);
}

static void rows_without_a_position_keep_their_place_if_asked(void **state) {
    (void)state;
    static const char *const texts[] = {"x,y\n,\n1,2\nnan,nan\n\n,\n3,\n5,6\n",
                                        ",\n1,2\nnan,nan\n\n,\n3,\n5,6\n",
                                        "lat,lon\n0,0\n1,2\n0,0\n\n,\n3,\n5,6\n"};
    for (size_t i = 0; i < COUNT_OF(texts); i++) {
        trk_rows *rows = start(&(trk_rows_desc){.flags = TRK_ROWS_KEEP_EMPTY}, texts[i]);
        assert_next(rows, TRK_ROW_EMPTY, NULL);
        assert_string_equal(next_row(rows).fields[1], "2");
        for (int empty = 0; empty < 3; empty++)
            assert_next(rows, TRK_ROW_EMPTY, NULL);
        assert_string_equal(next_row(rows).fields[0], "5");
        assert_next(rows, TRK_ROW_NONE, NULL);
        trk_rows_destroy(rows);
    }
}

static void a_stream_does_not_start_at_a_missing_fix(void **state) {
    (void)state;
    trk_rows *rows = start(NULL, "lat,lon\n0,0\n,\n47,11\n");
    assert_next(rows, TRK_ROW_BAD, "line 2 has no position");
    assert_vec3_near(next_row(rows).knot.position, 0, 0, 0, 1e-9);
    assert_near(trk_rows_describe(rows).origin->latitude_deg, 47, 0);
    assert_int_equal(trk_rows_describe(rows).row_count, 1);
    trk_rows_destroy(rows);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(half_a_row_waits_for_its_end),
        cmocka_unit_test(bad_rows_are_counted_and_skipped),
        cmocka_unit_test(a_stray_quote_does_not_swallow_the_stream),
        cmocka_unit_test(a_gap_keeps_the_value_of_the_row_before),
        cmocka_unit_test(latitudes_land_in_the_given_frame),
        cmocka_unit_test(track_coordinates_are_found_by_name_or_place),
        cmocka_unit_test(bad_options_are_refused),
        cmocka_unit_test(a_row_has_its_path_its_car_and_its_own_fields),
        cmocka_unit_test(rows_without_a_position_keep_their_place_if_asked),
        cmocka_unit_test(a_stream_does_not_start_at_a_missing_fix),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
