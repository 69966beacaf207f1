/* Replaying a lap, and charting against s. */
#include <string.h>

#include "support/test.h"
#include "viewer/study/replay.h"
#include "viewer/study/series.h"

static const char STRAIGHT[] = "x,y,width\n0,0,4\n100,0,12\n";
static const char SQUARE[] = "x,y,width\n0,0,4\n100,0,4\n100,100,4\n0,100,4\n0,0,4\n";

typedef struct study {
    model m;
    lap *line;
    replay r;
} study;

static trk_track *parse(const char *text) {
    trk_curve curve = TRK_CURVE_POLYLINE;
    trk_track *track =
        trk_track_read_memory(text, strlen(text), "rows", &(trk_read_desc){.curve = &curve}, NULL);
    require(track);
    return track;
}

static study begin(const char *track, const char *line) {
    study s = {.r.speed = 1};
    require(model_open(&s.m, parse(track), &(trk_mesh_desc){0}, NULL));
    trk_track *driven = parse(line);
    s.line = lap_create(driven, s.m.meshed, NULL);
    trk_track_destroy(driven);
    require(s.line && replay_set_lap(&s.r, s.line, NULL));
    return s;
}

static void end(study *s) {
    replay_set_lap(&s->r, NULL, NULL);
    lap_destroy(s->line);
    model_close(&s->m);
}

static double s_at(study *s, double now) {
    s->r.now = now;
    return replay_locate(&s->r, &s->m, 0).s;
}

static void a_lap_with_times_is_replayed_by_them(void **state) {
    (void)state;
    study s = begin(STRAIGHT, "time,x,y\n500,0,0\n508,20,0\n510,100,0\n");
    assert_near(replay_end(&s.r, &s.m, 0), 10, 1e-9);
    assert_near(s_at(&s, 4), 10, 1e-3);
    assert_near(s_at(&s, 9), 60, 1e-3);
    s.r.speed = 2;
    replay_advance(&s.r, &s.m, 0, 1.5);
    assert_near(s.r.now, 2, 1e-9);
    replay_seek(&s.r, &s.m, 0, 80);
    assert_near(s.r.now, 9.5, 1e-3);
    end(&s);
}

static void a_lap_without_times_is_replayed_by_distance(void **state) {
    (void)state;
    study s = begin(STRAIGHT, "x,y\n10,0\n20,0\n90,0\n");
    assert_false(s.r.timed);
    assert_near(s_at(&s, 40), 50, 1e-3);
    end(&s);
}

static void time_that_runs_backwards_takes_no_time(void **state) {
    (void)state;
    study s = begin(STRAIGHT, "time,x,y\n5,0,0\n6,10,0\n0,20,0\n2,40,0\n");
    assert_near(replay_end(&s.r, &s.m, 0), 3, 1e-9);
    assert_near(s_at(&s, 2), 30, 1e-3);
    end(&s);
}

static void the_marker_and_the_chart_cross_the_seam_of_a_loop(void **state) {
    (void)state;
    study s = begin(SQUARE, "time,x,y\n0,0,10\n1,10,0\n");
    assert_near(s_at(&s, 0.25), 395, 1e-3);
    assert_near(s_at(&s, 0.75), 5, 1e-3);
    series chart;
    series_of_lap(&chart, s.line, 0, &s.m, 0);
    assert_near(chart.columns[series_column_at(&chart, 395)].range.low, 0.25, 0.02);
    assert_near(chart.columns[series_column_at(&chart, 5)].range.low, 0.75, 0.02);
    assert_true(isinf(chart.columns[series_column_at(&chart, 200)].range.low));
    end(&s);
}

static void a_chart_of_the_track_follows_its_width(void **state) {
    (void)state;
    study s = begin(STRAIGHT, STRAIGHT);
    series chart;
    series_of_track(&chart, s.m.meshes[0], QUANTITY_WIDTH);
    assert_near(chart.range.low, 4, 0.01);
    assert_near(chart.range.high, 12, 0.01);
    assert_near(chart.columns[series_column_at(&chart, 25)].range.low, 6, 0.02);
    end(&s);
}

static void a_chart_of_a_lap_keeps_peaks_gaps_and_excursions(void **state) {
    (void)state;
    study s = begin(STRAIGHT, "x,y,speed\n10,0,10\n30,0,30\n30.01,0,99\n30.02,0,30\n"
                              "60,20,30\n70,20,30\n80,0,30\n");
    series chart;
    series_of_lap(&chart, s.line, s.line->default_channel, &s.m, 0);
    const series_column *before = &chart.columns[series_column_at(&chart, 5)];
    assert_true(before->range.low > before->range.high);
    assert_near(chart.columns[series_column_at(&chart, 20)].range.low, 20, 0.2);
    assert_near(chart.columns[series_column_at(&chart, 30.01)].range.high, 99, 0);
    assert_true(chart.columns[series_column_at(&chart, 65)].outside);
    assert_false(chart.columns[series_column_at(&chart, 20)].outside);
    end(&s);
}

static void a_leap_between_the_ends_of_an_open_track_is_not_charted(void **state) {
    (void)state;
    study s = begin("x,y,width\n0,0,4\n100,0,4\n100,20,4\n0,20,4\n",
                    "time,x,y\n0,10,20\n1,5,20\n2,5,0\n3,10,0\n");
    series chart;
    series_of_lap(&chart, s.line, 0, &s.m, 0);
    assert_near(chart.columns[series_column_at(&chart, 7.5)].range.low, 2.5, 0.1);
    assert_true(isinf(chart.columns[series_column_at(&chart, 110)].range.low));
    end(&s);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_lap_with_times_is_replayed_by_them),
        cmocka_unit_test(a_lap_without_times_is_replayed_by_distance),
        cmocka_unit_test(time_that_runs_backwards_takes_no_time),
        cmocka_unit_test(the_marker_and_the_chart_cross_the_seam_of_a_loop),
        cmocka_unit_test(a_leap_between_the_ends_of_an_open_track_is_not_charted),
        cmocka_unit_test(a_chart_of_the_track_follows_its_width),
        cmocka_unit_test(a_chart_of_a_lap_keeps_peaks_gaps_and_excursions),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
