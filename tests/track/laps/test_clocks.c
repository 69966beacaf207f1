/* Logs as loggers and games write them: their clocks, flags, drivers and receivers. All are of a
 * car that takes 30 s for each lap of the circle, with a row every 0.1 s from 5 s before the line.
 */
#include <unistd.h>

#include "track/laps/logs.h"

enum { ROWS = 1000, ROW_SIZE = 160 };

typedef int row_printer(char *text, int row, trk_vec3 at);

static trk_vec3 place_at(int row) {
    return route_at(&circle, circle.length * (row - 50) / 300, 0);
}

static int lap_at(int row) {
    return (row + 250) / 300;
}

static trk_track *read_rows(const char *header, row_printer *print, const trk_read_desc *desc) {
    static char text[ROWS * ROW_SIZE];
    char *end = text + sprintf(text, "%s\n", header);
    for (int row = 0; row < ROWS; row++) {
        end += print(end, row, place_at(row));
        end += sprintf(end, "\n");
    }
    return read_text(text, desc);
}

/* Returns how many are valid. */
static size_t assert_laps(const char *header, row_printer *print, size_t count) {
    trk_track *log = read_rows(header, print, NULL);
    trk_laps *laps = laps_of(log, &(trk_vec3){100, 0, 0});
    trk_laps_info info = trk_laps_describe(laps);
    assert_int_equal(info.lap_count, count);
    for (size_t i = 0; i < count; i++) {
        assert_near(info.laps[i].time, 30, 0.002);
        assert_false(info.laps[i].reversed);
    }
    assert_true(info.gate.forward_y > 0.99);
    trk_laps_destroy(laps);
    trk_track_destroy(log);
    return info.valid_count;
}

static int with_three_clocks(char *text, int row, trk_vec3 at) {
    return sprintf(text, "%f,%f,%.1f,%d,%d", at.x, at.y, (row + 250) % 300 / 10.0,
                   100 * row - (row % 7 == 0 ? 108 : 0), 5000 + 100 * row);
}

static int with_a_host_clock(char *text, int row, trk_vec3 at) {
    return sprintf(text, "%f,%f,%.3f,%.1f", at.x, at.y, (row - row % 7) / 10.0 + row % 7 * 0.001,
                   row / 10.0);
}

static void the_clock_that_agrees_with_the_motion_is_taken(void **state) {
    (void)state;
    assert_laps("x,y,time,utc (ms),interval", with_three_clocks, 3);
    assert_laps("x,y,time,gps time", with_a_host_clock, 3);
}

static int past_the_hour(char *text, int row, trk_vec3 at) {
    int tenths = (35500 + row) % 36000;
    return sprintf(text, "%02d:%04.1f,%f,%f", tenths / 600, tenths % 600 / 10.0, at.x, at.y);
}

static int with_a_lap_clock(char *text, int row, trk_vec3 at) {
    return sprintf(text, "%.2f,%f,%f", (row + 120) % 300 / 10.0 + lap_at(row + 170) * 0.03, at.x,
                   at.y);
}

static void a_clock_that_starts_again_runs_on_with_the_car(void **state) {
    (void)state;
    assert_laps("time,x,y", past_the_hour, 3);
    assert_laps("time,x,y", with_a_lap_clock, 3);
}

static int newest_first(char *text, int row, trk_vec3 at) {
    at = place_at(ROWS - 1 - row);
    return sprintf(text, "%.1f,%f,%f", (ROWS - 1 - row) / 10.0, at.x, at.y);
}

static int in_milliseconds(char *text, int row, trk_vec3 at) {
    return sprintf(text, "%d,%f,%f,%f", 100 * row, at.x, at.y, 3.6 * circle.length / 30);
}

static void the_order_of_the_rows_and_the_unit_of_time_are_found(void **state) {
    (void)state;
    assert_laps("time,x,y", newest_first, 3);
    assert_laps("time,x,y,other", in_milliseconds, 3);
    assert_laps("time,x,y,speed", in_milliseconds, 3);
    trk_track *log = read_rows("time_s,x,y,other", in_milliseconds, NULL);
    assert_near(channel_of(log, 0, TRK_CHANNEL_TIME)[1], 100, 0);
    trk_track_destroy(log);
}

/* The flag is raised in the second lap, and falls a little after its end. */
static int with_a_flag(char *text, int row, trk_vec3 at) {
    bool raised = row > 500 && row < 654;
    return sprintf(text, "%.1f,%f,%f,%d,%s", row / 10.0, at.x, at.y, raised,
                   raised ? "False" : "True");
}

static void a_lap_that_its_log_disowns_is_not_valid(void **state) {
    (void)state;
    assert_int_equal(assert_laps("time,x,y,Lap Invalid,other", with_a_flag, 3), 2);
    assert_int_equal(assert_laps("time,x,y,other,isValidLap", with_a_flag, 3), 2);
    assert_int_equal(assert_laps("time,x,y,other,another", with_a_flag, 3), 3);
}

static int of_two_drivers(char *text, int row, trk_vec3 at) {
    trk_vec3 other = place_at(row + 200);
    return sprintf(text, "Ann,%.1f,%f,%f\nBob,%.1f,%f,%f", row / 10.0, at.x, at.y, row / 10.0,
                   other.x, other.y);
}

static void each_driver_has_their_own_laps(void **state) {
    (void)state;
    trk_track *log = read_rows("driver,time,x,y", of_two_drivers, NULL);
    trk_laps *laps = laps_of(log, &(trk_vec3){100, 0, 0});
    trk_laps_info info = trk_laps_describe(laps);
    assert_int_equal(info.driver_count, 2);
    assert_string_equal(info.drivers[1].name, "Bob");
    assert_int_equal(info.drivers[1].first_lap, 3);
    assert_int_equal(info.drivers[1].lap_count, 2);
    assert_near(info.drivers[1].ideal, 30, 0.01);
    assert_int_equal(info.laps[4].number, 2);
    trk_laps_destroy(laps);
    trk_track_destroy(log);
}

static int plainly(char *text, int row, trk_vec3 at) {
    return sprintf(text, "%.1f,%f,%f", row / 10.0, at.x, at.y);
}

static void a_beacon_marker_is_the_gate(void **state) {
    (void)state;
    static const char *const headers[] = {"Beacon Markers,12.5,42.5\ntime,x,y",
                                          "\"Beacon Markers\",\"12.5 42.5\"\ntime,x,y"};
    for (size_t i = 0; i < COUNT_OF(headers); i++) {
        trk_track *log = read_rows(headers[i], plainly, NULL);
        const trk_vec3 *gate = trk_track_get_settings(log).gate;
        require(gate);
        assert_vec3_near(*gate, 0, 100, 0, 1e-3);
        trk_track_destroy(log);
    }
}

/* In minutes of arc, with west positive. */
static int as_vbo(char *text, int row, trk_vec3 at) {
    return sprintf(text, "12%02d%04.1f %.7f %.7f", row / 600, row % 600 / 10.0, 60 + at.y / 1842.9,
                   -60 - at.x / 1855.0);
}

static void the_splits_of_a_vbo_file_end_its_sectors_and_are_saved(void **state) {
    (void)state;
    trk_track *log = read_rows("[laptiming]\nStart -60.053908 60\nSplit -60 60.054262\n"
                               "[column names]\ntime lat long\n[data]",
                               as_vbo, NULL);
    char file[] = "splits-XXXXXX.json";
    require(close(mkstemps(file, strlen(".json"))) == 0 && trk_track_write(log, file, NULL, NULL));
    trk_track *saved = trk_track_read(file, NULL, NULL);
    unlink(file);
    require(saved);
    trk_laps *laps = laps_of(saved, NULL);
    trk_laps_info info = trk_laps_describe(laps);
    assert_int_equal(info.sector_count, 2);
    assert_near(info.laps->sectors[0], 7.5, 0.01);
    trk_laps_destroy(laps);
    trk_track_destroy(saved);
    trk_track_destroy(log);
}

static int in_degrees(char *text, int row, trk_vec3 at, double north, double speed) {
    return sprintf(text, "%.1f,%.9f,%.9f,%f", row / 10.0, 1 + (at.y + north) / 110574,
                   1 + at.x / 111302, speed * circle.length / 30);
}

static int from_one_receiver(char *text, int row, trk_vec3 at) {
    return in_degrees(text, row, at, 0, 3.6);
}

static int from_another(char *text, int row, trk_vec3 at) {
    return in_degrees(text, row, at, 2, 3600 / 1609.344);
}

static int with_a_drift(char *text, int row, trk_vec3 at) {
    return in_degrees(text, row, at, 2 * clamp((row - 400) / 200.0, 0, 1), 3.6);
}

static void a_drift_between_two_laps_wins_no_time(void **state) {
    (void)state;
    trk_track *log = read_rows("time,lat,lon,speed", with_a_drift, NULL);
    trk_laps *laps = laps_of(log, &(trk_vec3){1, 1 + 100.0 / 111302, 0});
    trk_comparison *table = trk_laps_compare(laps, (size_t[]){0, 2}, 2, 0, NULL);
    for (size_t row = 0; row < table->row_count; row++)
        assert_near(table->traces[1].delta[row], 0, 0.005);
    trk_comparison_destroy(table);
    trk_laps_destroy(laps);
    trk_track_destroy(log);
}

/* Unaligned, the delta swings by the shift over the speed, to either side. */
static void two_loggers_are_compared_in_one_place_and_one_unit(void **state) {
    (void)state;
    trk_track *one = read_rows("time,lat,lon,speed (km/h)", from_one_receiver, NULL);
    trk_track *other = read_rows("time,lat,lon,Speed (MPH)", from_another,
                                 &(trk_read_desc){.origin = trk_track_describe(one).origin});
    for (int no_align = 0; no_align < 2; no_align++) {
        trk_laps *laps = trk_laps_find(&(trk_laps_desc){.logs = (const trk_track *[]){one, other},
                                                        .log_count = 2,
                                                        .gate = (double[]){1, 1 + 100.0 / 111302},
                                                        .no_align = no_align},
                                       NULL);
        assert_int_equal(trk_laps_describe(laps).notice_count, !no_align);
        trk_comparison *table = trk_laps_compare(laps, (size_t[]){0, 3}, 2, 0, NULL);
        const trk_lap_trace *trace = &table->traces[1];
        assert_near(trace->delta[table->row_count / 2], no_align ? 4 * 30 / circle.length : 0,
                    0.005);
        assert_string_equal(trace->channels->name, "speed (km/h)");
        assert_near(trace->channels->values[5], 3.6 * circle.length / 30, 1e-4);
        trk_comparison_destroy(table);
        trk_laps_destroy(laps);
    }
    trk_track_destroy(one);
    trk_track_destroy(other);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_clock_that_agrees_with_the_motion_is_taken),
        cmocka_unit_test(a_clock_that_starts_again_runs_on_with_the_car),
        cmocka_unit_test(the_order_of_the_rows_and_the_unit_of_time_are_found),
        cmocka_unit_test(a_lap_that_its_log_disowns_is_not_valid),
        cmocka_unit_test(each_driver_has_their_own_laps),
        cmocka_unit_test(a_beacon_marker_is_the_gate),
        cmocka_unit_test(the_splits_of_a_vbo_file_end_its_sectors_and_are_saved),
        cmocka_unit_test(a_drift_between_two_laps_wins_no_time),
        cmocka_unit_test(two_loggers_are_compared_in_one_place_and_one_unit),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
