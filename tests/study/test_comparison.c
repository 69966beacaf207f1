/* Comparisons, their charts and replays, on laps of a circle whose times are known. */
#include <stdio.h>

#include "render/chart/chart.h"
#include "render/numbers.h"
#include "render/tracks.h"

static const double RADIUS = 100;

/* The speed at an angle, which counts on from lap to lap. */
typedef double pace(double angle);

typedef struct drive {
    pace *speed;
    double from, to; /* angles */
    double row_seconds;
    int rows_per_fix;
    const char *speed_column;
    double speed_factor;
} drive;

static trk_track *make_log(drive car) {
    char *text = NULL;
    size_t size = 0;
    FILE *stream = open_memstream(&text, &size);
    require(stream);
    fprintf(stream, "time,x,y,%s\n", car.speed_column ? car.speed_column : "speed (m/s)");
    double angle = car.from;
    double fix = angle;
    for (int row = 0; angle < car.to; row++) {
        fix = car.rows_per_fix && row % car.rows_per_fix ? fix : angle;
        fprintf(stream, "%.3f,%.5f,%.5f,%.4f\n", row * car.row_seconds, RADIUS * cos(fix),
                RADIUS * sin(fix), car.speed(angle) * (car.speed_column ? car.speed_factor : 1));
        for (int step = 0; step < 20; step++)
            angle += car.speed(angle) * car.row_seconds / 20 / RADIUS;
    }
    fclose(stream);
    trk_read_desc desc = {.closure = TRK_CLOSURE_OPEN};
    trk_track *log = trk_track_read_memory(text, size, "log.csv", &desc, NULL);
    free(text);
    require(log);
    return log;
}

typedef struct study {
    sample_track circle;
    comparison *laps;
    chart graph;
} study;

static study compare(trk_track *const *logs, size_t count) {
    study made = {0};
    add_circle(&made.circle, RADIUS, 10);
    const char *const files[] = {"logs/a.csv", "b.csv"};
    comparison_desc desc = {logs, files, count, .track = made.circle.meshed};
    made.laps = comparison_create(&desc, NULL);
    require(made.laps);
    return made;
}

static void choose(study *s, const size_t *entries, size_t count) {
    require(comparison_choose(s->laps, entries, count, s->circle.meshed, NULL));
    chart_suggest_rows(&s->graph, s->laps);
    require(chart_refresh(&s->graph, s->laps, s->circle.meshed, NULL));
}

static void free_study(study *s) {
    chart_free(&s->graph);
    comparison_destroy(s->laps);
    free_sample(&s->circle);
}

static double reading(const study *s, size_t row, size_t series, chart_cursors cursors) {
    const chart_row *shown = &s->graph.rows[row];
    require(series < shown->series_count);
    return strtod(chart_read(&s->graph, shown, &shown->series[series], &cursors).text, NULL);
}

static chart_cursors hover_at(double s) {
    return (chart_cursors){.track_s = NAN, .hover_s = s};
}

static double twenty_then_twenty_five(double angle) {
    return angle < 2 * PI ? 20 : 25;
}

static void the_delta_of_two_even_laps_rises_evenly_and_the_faster_colours_the_track(void **state) {
    (void)state;
    trk_track *log = make_log((drive){twenty_then_twenty_five, -1, 4 * PI + 1, .row_seconds = 0.1});
    study s = compare(&log, 1);
    size_t entries[MAX_CHOSEN];
    assert_int_equal(comparison_suggest(s.laps, entries), 2);
    assert_string_equal(s.laps->entries[entries[0]].label, "Lap 2");
    choose(&s, entries, 2);
    assert_int_equal(s.graph.rows[0].source, ROW_DELTA);
    assert_string_equal(s.graph.rows[1].title, "speed (m/s)");
    for (int metres = 0; metres <= 628; metres += 157)
        assert_near(reading(&s, 0, 0, hover_at(metres)), metres / 20.0 - metres / 25.0, 0.02);
    assert_near(s.laps->gains.full, 100 / 20.0 - 100 / 25.0, 0.02);
    for (size_t i = 20; i < BAND_COLOURS - 20; i++)
        assert_near(s.laps->gains.colours[i].r, s.laps->chosen[0].ink.r, 0.03);
    free_study(&s);
}

static double steady(double angle) {
    (void)angle;
    return 20;
}

static double fast_then_slow(double angle) {
    return angle < PI ? 25 : 16;
}

static void two_files_that_stop_short_of_the_line_are_compared_in_one_unit(void **state) {
    (void)state;
    trk_track *logs[] = {
        make_log((drive){steady, 0.01, 2 * PI - 0.2, .row_seconds = 0.1}),
        make_log((drive){fast_then_slow, 0.01, 2 * PI - 0.2, 0.1, 0, "GPS Speed (km/h)", 3.6})};
    study s = compare(logs, 2);
    size_t entries[MAX_CHOSEN];
    choose(&s, entries, comparison_suggest(s.laps, entries));
    assert_string_equal(s.laps->entries[entries[0]].label, "a.csv");
    assert_near(reading(&s, 0, 0, hover_at(201)), 200 / 25.0 - 200 / 20.0, 0.02);
    assert_near(reading(&s, 1, 1, hover_at(100)), 25, 0.01);
    assert_near(s.laps->gains.colours[BAND_COLOURS * 3 / 4].b, s.laps->chosen[0].ink.b, 0.03);
    assert_true(s.laps->gains.colours[BAND_COLOURS / 4].b < 0.3);
    free_study(&s);
}

static void a_lap_keeps_its_colour_while_others_come_and_go(void **state) {
    (void)state;
    trk_track *log = make_log((drive){steady, -1, 20 * PI + 1, .row_seconds = 1});
    study s = compare(&log, 1);
    choose(&s, (size_t[]){0, 1, 2, 3, 4, 5, 6, 7}, MAX_CHOSEN);
    colour first = s.laps->chosen[0].ink;
    colour third = s.laps->chosen[2].ink;
    trk_error error;
    assert_false(comparison_toggle(s.laps, 8, s.circle.meshed, &error));
    assert_int_equal(error.status, TRK_ERROR_LIMIT);
    require(comparison_toggle(s.laps, 0, s.circle.meshed, NULL));
    require(comparison_toggle(s.laps, 8, s.circle.meshed, NULL));
    assert_null(comparison_find(s.laps, 0));
    assert_memory_equal(&comparison_find(s.laps, 2)->ink, &third, sizeof third);
    assert_memory_equal(&comparison_find(s.laps, 8)->ink, &first, sizeof first);
    free_study(&s);
}

static double ten_then_fifty(double angle) {
    return angle < 2 * PI ? 10 : 50;
}

static void a_replay_of_a_whole_log_reads_the_lap_that_it_is_on(void **state) {
    (void)state;
    trk_track *log = make_log((drive){ten_then_fifty, 0, 4 * PI, .row_seconds = 0.1});
    study s = compare(&log, 1);
    choose(&s, &s.laps->timing.lap_count, 1);
    lap_place place;
    chart_cursors cursors = {&place, .track_s = NAN, .hover_s = NAN};
    comparison_replay(s.laps, 30, &place);
    assert_near(place.s, 300, 0.1);
    assert_near(reading(&s, 0, 0, cursors), 10, 0);
    double again = 2 * PI * RADIUS / 10 + 300 / 50.0;
    assert_near(lap_time_at(s.laps->chosen->line, 0, 300, 60), again, 0.01);
    comparison_replay(s.laps, again, &place);
    assert_near(reading(&s, 0, 0, cursors), 50, 0);
    cursors = hover_at(300);
    assert_string_equal(chart_read(&s.graph, s.graph.rows, s.graph.rows->series, &cursors).text,
                        "10.0 to 50.0");
    free_study(&s);
}

static void fixes_that_are_repeated_in_faster_rows_replay_evenly(void **state) {
    (void)state;
    trk_track *log = make_log((drive){steady, 0, 3, .row_seconds = 0.05, .rows_per_fix = 20});
    study s = compare(&log, 1);
    choose(&s, (size_t[]){0}, 1);
    for (int i = 0; i < 100; i++)
        assert_near(lap_at(s.laps->chosen->line, 0.13 * i).s, 20 * 0.13 * i, 0.1);
    free_study(&s);
}

static void a_stop_a_pit_lane_and_a_wild_reading_leave_the_colours_to_the_lap(void **state) {
    (void)state;
    sample_track road = {0};
    add_straight(&road, (trk_vec3){0, 0, 0}, (trk_vec3){1000, 0, 0}, 10);
    char *text = NULL;
    size_t size = 0;
    FILE *stream = open_memstream(&text, &size);
    require(stream);
    fprintf(stream, "x,y,speed\n");
    for (int x = 0; x <= 1000; x++) {
        bool in_pits = x > 700 && x < 800;
        fprintf(stream, "%d,%d,%g\n", x, in_pits ? 25 : 0,
                x == 333  ? 900
                : in_pits ? 16
                          : 40 + x / 50.0);
        for (int i = 0; x == 500 && i < 3000; i++)
            fprintf(stream, "500,0,0\n");
    }
    fclose(stream);
    trk_track *log = trk_track_read_memory(text, size, "log.csv", NULL, NULL);
    lap *line = log ? lap_create(log, road.meshed, NULL) : NULL;
    require(line);
    assert_near(lap_find_channel(line, "speed")->range.low, 40, 1e-9);
    assert_near(lap_find_channel(line, "speed")->range.high, 60, 1e-9);
    lap_destroy(line);
    trk_track_destroy(log);
    free(text);
    free_sample(&road);
}

static void zooming_keeps_the_place_under_the_cursor_and_panning_stops_at_the_ends(void **state) {
    (void)state;
    sample_track ramp = {0};
    add_straight(&ramp, (trk_vec3){0, 0, 0}, (trk_vec3){800, 0, 600}, 10);
    chart graph = {0};
    chart_row *row = chart_add_quantity(&graph, QUANTITY_HEIGHT);
    require(chart_refresh(&graph, NULL, ramp.meshed, NULL));
    row->plot = (rectangle){50, 0, 500, 100};
    chart_zoom(&graph, 150, 4);
    require(chart_refresh(&graph, NULL, ramp.meshed, NULL));
    assert_near(chart_s_at(&graph, 150), 200, 1e-3);
    assert_near(row->range.low, 0.6 * 150, 0.1);
    assert_near(row->range.high, 0.6 * 400, 0.1);
    assert_near(chart_value_at(row, chart_y_of(row, 123)), 123, 1e-9);
    chart_pan(&graph, -1e6);
    assert_near(chart_span(&graph).low, 750, 1e-3);
    chart_free(&graph);
    free_sample(&ramp);
}

static study chart_of_line(const char *csv, bool on_loop) {
    trk_read_desc desc = {.closure = TRK_CLOSURE_OPEN};
    trk_track *line = trk_track_read_memory(csv, strlen(csv), "line.csv", &desc, NULL);
    require(line);
    study made = compare(&line, 1);
    if (!on_loop) {
        trk_track_remove_path(made.circle.track, --made.circle.count);
        made.circle.closed = false;
        made.circle.curve = TRK_CURVE_POLYLINE;
        add_path(&made.circle, (trk_vec3[]){{0, 0, 0}, {500, 0, 0}, {500, 24, 0}, {0, 24, 0}}, 4,
                 6);
    }
    choose(&made, (size_t[]){0}, 1);
    return made;
}

static void a_chart_keeps_peaks_gaps_and_excursions_and_draws_no_leap(void **state) {
    (void)state;
    study s = chart_of_line("x,y,speed\n5,24,1\n5,0,1\n100.2,0,1\n100.4,0,9\n100.6,0,1\n150.5,5,1\n"
                            "200,0,1\n250,0,\n300,0,1\n",
                            false);
    const chart_column *columns = s.graph.rows->series->columns; /* a metre each */
    assert_near(columns[100].range.high, 9, 0);
    assert_near(columns[101].range.high, 1, 0);
    assert_true(columns[150].outside && !columns[140].outside);
    assert_true(columns[225].range.low > columns[225].range.high);
    assert_true(columns[600].range.low > columns[600].range.high);
    free_study(&s);
}

static void a_step_over_a_loops_start_shows_at_both_ends_of_the_chart(void **state) {
    (void)state;
    study s = chart_of_line("x,y,speed\n0,-100,0\n96,-28,10\n96,28,30\n0,100,0\n", true);
    assert_near(reading(&s, 0, 0, hover_at(0)), 20, 0.3);
    assert_near(reading(&s, 0, 0, hover_at(628)), 20, 0.3);
    assert_true(s.graph.rows->series->columns[CHART_COLUMNS / 2].range.high < 0);
    free_study(&s);
}

static void no_number_shows_as_minus_zero(void **state) {
    (void)state;
    assert_string_equal(fixed_text(-0.004, 2).text, "0.00");
    assert_string_equal(fixed_text(-0.006, 2).text, "-0.01");
    assert_string_equal(signed_text(-0.0, 3).text, "0.000");
    assert_string_equal(signed_text(0.25, 1).text, "+0.2");
    assert_string_equal(fitting_text(-0.0, 0).text, "0");
    assert_string_equal(fitting_text(-0.04, 30).text, "0.0");
    assert_string_equal(lap_time_text(59.9996).text, "1:00.000");
    assert_string_equal(lap_time_text(56.49).text, "56.490");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_delta_of_two_even_laps_rises_evenly_and_the_faster_colours_the_track),
        cmocka_unit_test(two_files_that_stop_short_of_the_line_are_compared_in_one_unit),
        cmocka_unit_test(a_lap_keeps_its_colour_while_others_come_and_go),
        cmocka_unit_test(a_replay_of_a_whole_log_reads_the_lap_that_it_is_on),
        cmocka_unit_test(fixes_that_are_repeated_in_faster_rows_replay_evenly),
        cmocka_unit_test(a_stop_a_pit_lane_and_a_wild_reading_leave_the_colours_to_the_lap),
        cmocka_unit_test(zooming_keeps_the_place_under_the_cursor_and_panning_stops_at_the_ends),
        cmocka_unit_test(a_chart_keeps_peaks_gaps_and_excursions_and_draws_no_leap),
        cmocka_unit_test(a_step_over_a_loops_start_shows_at_both_ends_of_the_chart),
        cmocka_unit_test(no_number_shows_as_minus_zero),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
