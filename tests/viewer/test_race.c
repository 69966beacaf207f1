/* Cars on a fixed track. It is a circle, so times and gaps follow from the cars' speeds. */
#include "viewer/live/race.h"

#include <malloc.h>
#include <string.h>

#include "viewer/scratch.h"

enum { RADIUS = 100, KNOTS = 64 };
static const double LAP = 2 * PI * RADIUS;

typedef struct meeting {
    trk_path *path;
    trk_mesh *circuit;
    FILE *rows;
    feed from;
    race cars;
} meeting;

static meeting *start_meeting(const char *header) {
    trk_knot knots[KNOTS];
    for (int i = 0; i < KNOTS; i++)
        knots[i] = (trk_knot){
            .position = {RADIUS * cos(2 * PI * i / KNOTS), RADIUS * sin(2 * PI * i / KNOTS), 0},
            .width_left = 5,
            .width_right = 5};
    meeting *m = calloc(1, sizeof *m);
    require(m && (m->rows = fopen("cars.csv", "w")));
    m->path = trk_path_create(&(trk_path_desc){.knots = knots, .knot_count = KNOTS, .closed = true},
                              NULL);
    require((m->circuit = trk_mesh_create(m->path, NULL, NULL)));
    require(feed_open(&m->from, "cars.csv", &(trk_read_desc){0}, NULL));
    fprintf(m->rows, "%s\n", header);
    return m;
}

static void end_meeting(meeting *m) {
    race_clear(&m->cars);
    feed_stop(&m->from);
    fclose(m->rows);
    trk_mesh_destroy(m->circuit);
    trk_path_destroy(m->path);
    free(m);
}

static bool catch_up(meeting *m, trk_error *error) {
    fflush(m->rows);
    bool read;
    do
        read = race_poll(&m->cars, &m->from, m->circuit, true, 0, error);
    while (m->from.behind);
    return read;
}

/* `rest` ends the row. */
static void report(meeting *m, const char *name, double time, double s, const char *rest) {
    fprintf(m->rows, "%s,%.2f,%.3f,%.3f%s\n", name, time, RADIUS * cos(s / RADIUS),
            RADIUS * sin(s / RADIUS), rest);
}

static void assert_order(const race *r, const char *names) {
    require(r->car_count == strlen(names));
    for (size_t i = 0; i < r->car_count; i++)
        assert_int_equal(r->cars[i]->name[0], names[i]);
}

static void cars_are_timed_and_ordered_from_a_grid_that_straddles_the_line(void **state) {
    (void)state;
    meeting *m = start_meeting("car,time,x,y");
    for (int tick = 0; tick <= 1500; tick++) {
        double time = tick / 10.0;
        report(m, "a", time, 5 + 24 * time, "");
        report(m, "b", time, -10 + 25 * time, "");
        report(m, "c", time, -20 + 20 * time, "");
        if (tick == 0 || tick == 140 || tick == 160) { /* b passes a at 15 s */
            assert_true(catch_up(m, NULL));
            assert_order(&m->cars, tick < 150 ? "abc" : "bac");
        }
    }
    assert_true(catch_up(m, NULL));
    assert_order(&m->cars, "bac");
    car *const *cars = m->cars.cars;
    assert_near(trk_lap_timer_describe(cars[0]->timer).last_time, LAP / 25, 0.005);
    assert_near(trk_lap_timer_describe(cars[2]->timer).best_time, LAP / 20, 0.005);
    assert_near(car_lap_time(cars[0]), fmod(3740, LAP) / 25, 0.005);
    assert_near(cars[1]->gap, (3740 - 3605) / 25.0, 0.01);
    assert_int_equal(cars[1]->laps_down, 0);
    assert_int_equal(cars[2]->laps_down, 1);
    assert_false(m->cars.runs_backwards);
    end_meeting(m);
}

static void a_car_has_its_speed_and_its_delta_to_its_best_lap(void **state) {
    (void)state;
    meeting *m = start_meeting("car,time,x,y");
    double s = -10;
    for (int tick = 0; s < 2.5 * LAP; tick++) {
        report(m, "a", tick / 10.0, s, "");
        s += s < LAP ? 2.5 : 2; /* the first lap is the best */
    }
    require(catch_up(m, NULL));
    assert_near(m->cars.cars[0]->speed, 20, 0.05);
    assert_near(m->cars.cars[0]->delta, LAP / 2 / 20 - LAP / 2 / 25, 0.05);
    end_meeting(m);
}

static void a_lap_column_orders_a_race_that_is_joined_late(void **state) {
    (void)state;
    meeting *m = start_meeting("car,time,x,y,lap");
    report(m, "a", 0, 400, ",11");
    report(m, "b", 0, 100, ",12");
    report(m, "c", 0, 550, ",12");
    assert_true(catch_up(m, NULL));
    assert_order(&m->cars, "cba");
    end_meeting(m);
}

static void a_car_that_falls_silent_keeps_its_distance(void **state) {
    (void)state;
    meeting *m = start_meeting("car,time,x,y");
    for (int time = 0; time <= 20; time++)
        report(m, "a", time, 10 * time, "");
    report(m, "b", 0, 0, "");
    report(m, "a", 21, 210, "");
    assert_true(catch_up(m, NULL));
    assert_true(car_is_silent(&m->cars, m->cars.cars[1]));
    report(m, "b", 21, 420, ""); /* more than half a lap on */
    assert_true(catch_up(m, NULL));
    assert_order(&m->cars, "ba");
    end_meeting(m);
}

static void rows_that_cannot_be_raced_are_explained(void **state) {
    (void)state;
    trk_error error;
    meeting *m = start_meeting("car,time,x,y");
    for (int time = 0; time < 20; time++)
        report(m, "0", time, -20 * time, "");
    for (int i = 1; i <= MAX_CARS; i++)
        fprintf(m->rows, "%d,20,100,0\n", i);
    assert_true(catch_up(m, NULL));
    assert_true(m->cars.runs_backwards);
    assert_int_equal(m->cars.car_count, MAX_CARS);
    assert_int_equal(m->from.bad_row_count, 1);
    assert_non_null(strstr(m->from.last_bad_row.message, "256 cars"));
    end_meeting(m);

    m = start_meeting("lat,lon\n47.1,8.5");
    assert_false(catch_up(m, &error));
    assert_non_null(strstr(error.message, "not placed on the Earth"));
    end_meeting(m);
}

static void a_long_race_takes_no_more_memory_than_a_short_one(void **state) {
    (void)state;
    meeting *m = start_meeting("car,time,x,y");
    size_t early = 0;
    for (int time = 0; time <= 10000; time++) {
        report(m, "a", time, 30 * time, "");
        report(m, "b", time, 29 * time, "");
        if (time % 1000 == 0)
            assert_true(catch_up(m, NULL));
        if (time == 2000)
            early = mallinfo2().uordblks;
    }
    assert_in_range(mallinfo2().uordblks, 0, early + 4096);
    assert_int_equal(m->cars.cars[1]->laps_down, (long)(10000 / LAP));
    trk_vec3 trail[TRAIL_POINTS + 1];
    require(car_trail(m->cars.cars[0], trail) == TRAIL_POINTS);
    assert_near(trail[0].x, RADIUS * cos(30.0 * (10001 - TRAIL_POINTS) / RADIUS), 1e-2);
    end_meeting(m);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        scratch_test(cars_are_timed_and_ordered_from_a_grid_that_straddles_the_line),
        scratch_test(a_car_has_its_speed_and_its_delta_to_its_best_lap),
        scratch_test(a_lap_column_orders_a_race_that_is_joined_late),
        scratch_test(a_car_that_falls_silent_keeps_its_distance),
        scratch_test(rows_that_cannot_be_raced_are_explained),
        scratch_test(a_long_race_takes_no_more_memory_than_a_short_one),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
