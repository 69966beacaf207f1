/* Finding the gate and the whole laps. */
#include "base/random.h"
#include "track/laps/logs.h"

#define SLOW (10 * PI) /* a lap of the circle at 20 m/s */
#define FAST (8 * PI)  /* and at 25 m/s */

enum { TRIALS = 4 };

static const trk_vec3 start_of_circle = {100, 0, 0};

/* Destroys the log. */
static void assert_times(trk_track *log, const trk_vec3 *gate, const double *times, size_t count,
                         double tolerance) {
    trk_laps *laps = laps_of(log, gate);
    trk_laps_info info = trk_laps_describe(laps);
    assert_int_equal(info.lap_count, count);
    for (size_t i = 0; i < count; i++)
        assert_near(info.laps[i].time, times[i], tolerance);
    trk_laps_destroy(laps);
    trk_track_destroy(log);
}

/* Destroys the log. */
static void assert_third_of_four_is_void(trk_track *log, const char *reason) {
    trk_laps *laps = laps_of(log, &start_of_circle);
    trk_laps_info info = trk_laps_describe(laps);
    assert_int_equal(info.lap_count, 4);
    for (size_t i = 0; i < 4; i++)
        assert_int_equal(info.laps[i].valid, i != 2);
    assert_non_null(strstr(info.laps[2].reason, reason));
    assert_near(info.laps[info.best].time, SLOW, 0.01);
    assert_near(info.ideal, SLOW, 0.02);
    trk_laps_destroy(laps);
    trk_track_destroy(log);
}

static logger run_up(void) {
    logger log = {.way = &circle, .s = -50};
    drive(&log, 50, 20);
    return log;
}

static void whole_laps_have_their_times_lengths_and_sectors(void **state) {
    (void)state;
    trk_track *log = two_laps((logger){.way = &circle});
    trk_laps *laps = laps_of(log, &start_of_circle);
    trk_laps_info info = trk_laps_describe(laps);
    assert_int_equal(info.lap_count, 2);
    assert_int_equal(info.best, 1);
    assert_int_equal(info.gate.source, TRK_GATE_GIVEN);
    assert_near(info.gate.forward_y, 1, 1e-4);
    assert_near(info.laps[0].start, 2.5, 1e-3);
    assert_near(info.laps[0].time, SLOW, 0.005);
    assert_near(info.laps[1].time, FAST, 0.005);
    assert_near(info.laps[0].length, 200 * PI, 0.2);
    assert_near(info.laps[0].top_speed, 20, 1e-9);
    assert_near(info.laps[1].top_speed, 25, 1e-9);
    for (size_t i = 0; i < 3; i++)
        assert_near(info.laps[0].sectors[i], SLOW / 3, 0.01);
    assert_near(info.ideal, FAST, 0.005);
    trk_laps_destroy(laps);
    trk_track_destroy(log);
}

static void the_ideal_lap_adds_the_best_sectors(void **state) {
    (void)state;
    logger car = run_up();
    static const double speeds[] = {25, 20, 20, 20, 20, 40, 20};
    for (size_t i = 0; i < COUNT_OF(speeds); i++)
        drive(&car, circle.length / 3, speeds[i]);
    trk_track *log = finish_log(&car);
    trk_laps *laps = laps_of(log, &start_of_circle);
    assert_near(trk_laps_describe(laps).ideal, circle.length / 3 * (1 / 25.0 + 1 / 20.0 + 1 / 40.0),
                0.03);
    trk_laps_destroy(laps);
    trk_track_destroy(log);
}

static void a_stop_on_the_line_adds_no_lap(void **state) {
    (void)state;
    static const double jitters[] = {0, 0.05, 0.5, 1};
    for (size_t i = 0; i < COUNT_OF(jitters); i++) {
        logger car = {.way = &circle, .s = -50};
        drive(&car, 49.99, 20);
        stand(&car, 20, jitters[i]); /* which is before the first lap */
        drive(&car, circle.length + 0.02, 20);
        stand(&car, 60, jitters[i]);
        drive(&car, circle.length + 50, 25);
        assert_times(finish_log(&car), &start_of_circle, (double[]){SLOW, FAST + 60}, 2, 0.7);
    }
}

static void a_spin_across_the_line_adds_no_lap(void **state) {
    (void)state;
    for (int radius = 3; radius <= 24; radius *= 2) {
        logger car = run_up();
        drive(&car, circle.length + 1, 20);
        spin(&car, radius, 8);
        drive(&car, circle.length + 50, 25);
        assert_times(finish_log(&car), &start_of_circle, (double[]){SLOW, FAST + 8}, 2, 0.03);
    }
}

static void a_gap_is_bridged_along_the_circuit(void **state) {
    (void)state;
    for (int metres = 40; metres <= 320; metres *= 2) {
        logger car = run_up();
        drive(&car, 2 * circle.length - metres / 4.0, 20);
        car.is_off = true;
        drive(&car, metres, 20);
        car.is_off = false;
        drive(&car, circle.length, 20);
        assert_times(finish_log(&car), &start_of_circle, (double[]){SLOW, SLOW, SLOW}, 3, 0.02);
    }
}

static void a_gap_over_the_only_middle_crossing_leaves_two_laps(void **state) {
    (void)state;
    logger car = run_up();
    drive(&car, circle.length - 50, 20);
    car.is_off = true;
    drive(&car, 100, 20);
    car.is_off = false;
    drive(&car, circle.length, 20);
    assert_times(finish_log(&car), &start_of_circle, (double[]){SLOW, SLOW}, 2, 0.05);
}

static void a_gap_that_hides_a_lap_is_no_lap(void **state) {
    (void)state;
    logger car = run_up();
    drive(&car, 1.5 * circle.length, 20);
    car.is_off = true;
    drive(&car, 1.1 * circle.length, 20);
    car.is_off = false;
    drive(&car, 1.5 * circle.length, 20);
    assert_times(finish_log(&car), &start_of_circle, (double[]){SLOW, SLOW}, 2, 0.01);
}

static void the_gate_reaches_across_the_pit_lane(void **state) {
    (void)state;
    logger car = run_up();
    drive(&car, 2 * circle.length - 100, 20);
    for (int step = 0; step < 200; step++) {
        car.offset = -25 * sin(PI * step / 200);
        drive(&car, 1, 10);
        stand(&car, step == 120 ? 30 : 0, 0.3);
    }
    drive(&car, circle.length, 20);
    assert_times(finish_log(&car), &start_of_circle, (double[]){SLOW, SLOW + 5, SLOW + 35}, 3,
                 0.03);
}

static void a_short_cut_is_listed_and_is_not_the_best(void **state) {
    (void)state;
    logger car = run_up();
    drive(&car, 2 * circle.length + 30, 20);
    car.offset = 0;
    for (int step = 0; step < 180; step++) { /* once round, but well inside */
        car.offset = 70 * sin(PI * step / 180);
        drive(&car, (circle.length - 60) / 180, 40);
    }
    drive(&car, circle.length + 60, 20);
    assert_third_of_four_is_void(finish_log(&car), "short cut");
}

static void a_lap_with_a_jump_is_listed_and_is_not_the_best(void **state) {
    (void)state;
    for (int metres = 30; metres <= 240; metres *= 2) {
        logger car = run_up();
        drive(&car, 3 * circle.length - metres - 10, 20);
        car.s += metres;
        drive(&car, circle.length + 60, 20);
        assert_third_of_four_is_void(finish_log(&car), "jumps");
    }
}

static void a_flashback_leaves_what_was_driven_last(void **state) {
    (void)state;
    logger car = run_up();
    drive(&car, circle.length - 60, 20);
    logger then = car;
    drive(&car, 100, 10); /* over the line */
    car.s = then.s;
    car.time = then.time;
    car.tick = then.tick;
    drive(&car, circle.length + 120, 20);
    assert_times(finish_log(&car), &start_of_circle, (double[]){SLOW, SLOW}, 2, 0.005);
}

static void a_car_is_timed_however_wide_it_passes(void **state) {
    (void)state;
    for (int metres = 45; metres <= 90; metres += 45) {
        logger car = run_up();
        drive(&car, 2 * circle.length - 100, 20);
        for (int step = 0; step < 200; step++) {
            car.offset = -metres * pow(sin(PI * step / 200), 2);
            drive(&car, 1, 20);
        }
        drive(&car, 2 * circle.length, 20);
        assert_times(finish_log(&car), &start_of_circle, (double[]){SLOW, SLOW, SLOW, SLOW}, 4,
                     0.01);
    }
}

static void a_slow_log_is_timed_round_a_hairpin(void **state) {
    (void)state;
    for (int s = 135; s < 185; s += 2) {
        logger car = {.way = &hairpins, .rate = 1};
        drive(&car, 4.6 * hairpins.length, 13);
        trk_vec3 gate = route_at(&hairpins, s, 0);
        double time = hairpins.length / 13;
        assert_times(finish_log(&car), &gate, (double[]){time, time, time, time}, 4, 0.6);
    }
}

static void a_log_of_just_one_lap_needs_no_gate(void **state) {
    (void)state;
    for (int missing = -2; missing <= 4; missing++) { /* rows */
        logger car = {.way = &hairpins};
        drive(&car, hairpins.length - 2 * missing, 20);
        assert_times(finish_log(&car), NULL, (double[]){hairpins.length / 20}, 1, 0.01);
    }
}

static void laps_the_other_way_are_timed_and_not_compared(void **state) {
    (void)state;
    logger car = run_up();
    drive(&car, 3 * circle.length + 100, 20);
    size_t turn = car.count;
    drive(&car, 2 * circle.length + 200, 25);
    for (size_t i = turn; i < car.count; i++) { /* mirrored in the radius where it turns round */
        trk_vec3 *at = &car.knots[i].position;
        *at = route_at(&circle, 200 - 100 * atan2(at->y, at->x), 0);
    }
    trk_track *log = finish_log(&car);
    trk_laps *laps = laps_of(log, &start_of_circle);
    trk_laps_info info = trk_laps_describe(laps);
    assert_int_equal(info.lap_count, 5);
    for (size_t i = 0; i < 5; i++) {
        assert_int_equal(info.laps[i].reversed, i > 2);
        assert_near(info.laps[i].time, i > 2 ? FAST : SLOW, 0.005);
        assert_near(info.laps[i].sectors[1], info.laps[i].time / 3, 0.01);
    }
    trk_error error;
    assert_null(trk_laps_compare(laps, (size_t[]){0, 4}, 2, 0, &error));
    assert_message(&error, TRK_ERROR_INPUT, "opposite directions");
    trk_laps_destroy(laps);
    trk_track_destroy(log);
}

/* The car goes on round the circle, which is its way back to the start. */
static void an_open_track_times_runs(void **state) {
    (void)state;
    trk_knot knots[21];
    for (size_t i = 0; i < COUNT_OF(knots); i++)
        knots[i] = (trk_knot){route_at(&circle, 15.0 * (double)i, 0), .width_left = 4};
    trk_path *path =
        trk_path_create(&(trk_path_desc){knots, COUNT_OF(knots), .curve = TRK_CURVE_SMOOTH}, NULL);
    trk_mesh *mesh = trk_mesh_create(path, NULL, NULL);
    trk_track *log = two_laps((logger){.way = &circle, .offset = 2});
    trk_laps *laps = trk_laps_find(
        &(trk_laps_desc){.logs = (const trk_track *[]){log}, .log_count = 1, .track = mesh}, NULL);
    trk_laps_info info = trk_laps_describe(laps);
    assert_int_equal(info.lap_count, 2);
    assert_near(info.laps[0].time, 300.0 / 20, 0.01);
    assert_near(info.laps[1].time, 300.0 / 25, 0.01);
    trk_laps_destroy(laps);
    trk_track_destroy(log);
    trk_mesh_destroy(mesh);
    trk_path_destroy(path);
}

static void sectors_end_at_their_splits(void **state) {
    (void)state;
    trk_track *log = two_laps((logger){.way = &circle});
    const trk_vec3 splits[] = {route_at(&circle, 500, 3), route_at(&circle, 100, -3)};
    trk_laps *laps = trk_laps_find(&(trk_laps_desc){.logs = (const trk_track *[]){log},
                                                    .log_count = 1,
                                                    .gate = (double[]){100, 0},
                                                    .splits = splits,
                                                    .split_count = 2},
                                   NULL);
    const double *sectors = trk_laps_describe(laps).laps->sectors;
    assert_near(sectors[0], 5, 0.01);
    assert_near(sectors[1], 20, 0.01);
    trk_laps_destroy(laps);
    trk_track_destroy(log);
}

static void repeated_fixes_count_from_when_they_were_new(void **state) {
    (void)state;
    logger car = {.way = &circle, .s = -53, .rate = 20, .repeats = 19};
    drive(&car, 2 * circle.length + 120, 20);
    assert_times(finish_log(&car), &start_of_circle, (double[]){SLOW, SLOW}, 2, 0.005);
}

static void wild_fixes_and_slips_of_the_clock_are_ignored(void **state) {
    (void)state;
    logger car = run_up();
    drive(&car, 2 * circle.length + 50, 20);
    car.knots[180].position = (trk_vec3){101, 30, 0}; /* from the far side, over the line */
    car.knots[339].position.x += 5000;
    car.times[400] = 0;
    car.times[500] = 1e6;
    car.times[520] = NAN;
    assert_times(finish_log(&car), &start_of_circle, (double[]){SLOW, SLOW}, 2, 0.005);
}

static void a_clock_of_whole_seconds_is_spread_over_its_rows(void **state) {
    (void)state;
    /* With little to spare, the line is crossed within the log's first and last ticks. */
    static const double spare[] = {50, 5};
    for (size_t k = 0; k < COUNT_OF(spare); k++) {
        logger car = {.way = &circle, .s = -spare[k]};
        drive(&car, 2 * (circle.length + spare[k]), 20);
        for (size_t i = 0; i < car.count; i++)
            car.times[i] = floor(car.times[i] + 0.45);
        assert_times(finish_log(&car), &start_of_circle, (double[]){SLOW, SLOW}, 2, 0.005);
    }
}

static void a_log_that_was_cut_at_the_line_holds_its_lap(void **state) {
    (void)state;
    logger car = {.way = &circle};
    drive(&car, circle.length, 20);
    assert_times(finish_log(&car), &start_of_circle, (double[]){SLOW}, 1, 0.005);
    car = (logger){.way = &circle, .s = 10};
    drive(&car, circle.length + 100, 20);
    assert_times(finish_log(&car), &start_of_circle, NULL, 0, 0);
}

/* Each lap takes another line, and some have a stop, a spin or a gap away from the gate. */
static void check_random_session(const route *way, double gate_s, bool gate_is_given,
                                 uint64_t seed) {
    enum { LAPS = 4 };
    logger car = {.way = way, .s = gate_s - 60, .noise = 0.1, .random = seed};
    double times[LAPS];
    drive(&car, 60, 15);
    for (int lap = 0; lap < LAPS; lap++) {
        double start = car.time;
        double speed = random_between(&seed, 14, 16);
        double mishap = random_between(&seed, 0.15, 0.7) * way->length;
        drive(&car, mishap, speed);
        car.offset = random_between(&seed, -1.5, 1.5);
        size_t kind = random_below(&seed, 5);
        stand(&car, kind == 0 ? 15 : 0, 0.5);
        if (kind == 1)
            spin(&car, 5, 5);
        car.is_off = kind == 2;
        drive(&car, 60, speed);
        car.is_off = false;
        drive(&car, way->length - mishap - 60, speed);
        times[lap] = car.time - start;
    }
    drive(&car, 60, 15);
    trk_track *log = finish_log(&car);
    trk_vec3 gate = route_at(way, gate_s, 0);
    if (gate_is_given) {
        assert_times(log, &gate, times, LAPS, 0.08);
        return;
    }
    trk_laps *laps = laps_of(log, NULL);
    assert_int_equal(trk_laps_describe(laps).gate.source, TRK_GATE_FOUND);
    assert_int_equal(trk_laps_describe(laps).lap_count, LAPS);
    trk_laps_destroy(laps);
    trk_track_destroy(log);
}

static void a_lap_crosses_once_wherever_the_gate_is(void **state) {
    (void)state;
    const route *routes[] = {&circle, &hairpins, &eight};
    static const double places[] = {0, 3, -8, 20, 100, 145, 160, 300};
    uint64_t seed = 0;
    for (size_t r = 0; r < COUNT_OF(routes); r++)
        for (size_t p = 0; p < COUNT_OF(places); p++)
            for (int trial = 0; trial < TRIALS; trial++)
                check_random_session(routes[r], places[p], trial % 2, ++seed);
}

static void laps_are_numbered_through_all_the_logs(void **state) {
    (void)state;
    trk_track *one = two_laps((logger){.way = &circle});
    trk_track *other = two_laps((logger){.way = &circle, .offset = 3});
    trk_laps *laps = trk_laps_find(&(trk_laps_desc){.logs = (const trk_track *[]){one, other},
                                                    .log_count = 2,
                                                    .gate = (double[]){100, 0}},
                                   NULL);
    trk_laps_info info = trk_laps_describe(laps);
    assert_int_equal(info.lap_count, 4);
    for (size_t i = 0; i < 4; i++) {
        assert_int_equal(info.laps[i].log, i / 2);
        assert_near(info.laps[i].time, i % 2 ? FAST : SLOW, 0.005);
    }
    trk_laps_destroy(laps);
    trk_track_destroy(one);
    trk_track_destroy(other);
}

static void assert_gate(const trk_laps_desc *desc, trk_gate_source source, double s) {
    trk_laps *laps = trk_laps_find(desc, NULL);
    require(laps);
    trk_gate gate = trk_laps_describe(laps).gate;
    assert_int_equal(gate.source, source);
    assert_near(v3_distance((trk_vec3){gate.x, gate.y, 0}, route_at(&circle, s, 0)), 0, 2.5);
    trk_laps_destroy(laps);
}

static void the_gate_is_the_first_that_there_is(void **state) {
    (void)state;
    enum { ROWS = 1000 };
    static char text[ROWS * 64];
    char *end = text + sprintf(text, "time,x,y,lap\n");
    for (int row = 0; row < ROWS; row++) {
        trk_vec3 at = route_at(&circle, 2.0 * row, 0);
        end += sprintf(end, "%g,%.3f,%.3f,%.0f\n", row / 10.0, at.x, at.y,
                       floor((2.0 * row + 200) / circle.length));
    }
    trk_track *log = read_text(text, NULL);
    trk_track *track = route_as_track(&circle);
    trk_mesh *mesh = trk_mesh_create(trk_track_path(track, 0), NULL, NULL);
    trk_laps_desc desc = {.logs = (const trk_track *[]){log}, .log_count = 1};
    assert_gate(&desc, TRK_GATE_LAP_NUMBER, -200);
    assert_true(
        trk_track_set_settings(log, &(trk_track_settings){.gate = &(trk_vec3){0, 100, 0}}, NULL));
    assert_gate(&desc, TRK_GATE_FILE, 50 * PI);
    desc.track = mesh;
    assert_gate(&desc, TRK_GATE_TRACK, 0);
    desc.gate = (double[]){-100, 0};
    assert_gate(&desc, TRK_GATE_GIVEN, 100 * PI);
    trk_mesh_destroy(mesh);
    trk_track_destroy(track);
    trk_track_destroy(log);
}

static void what_cannot_be_timed_is_refused_with_its_cause(void **state) {
    (void)state;
    trk_error error;
    trk_track *log = two_laps((logger){.way = &circle});
    trk_track *timeless = route_as_track(&circle);
    trk_track *geographic = read_text("time,lat,lon\n0,47,8\n1,47.001,8\n", NULL);
    trk_laps_desc desc = {.logs = (const trk_track *[]){log, timeless},
                          .log_count = 2,
                          .names = (const char *[]){"a", "b"}};
    assert_null(trk_laps_find(&desc, &error));
    assert_message(&error, TRK_ERROR_INPUT, "b: laps need times");
    desc.logs = (const trk_track *[]){log, geographic};
    assert_null(trk_laps_find(&desc, &error));
    assert_message(&error, TRK_ERROR_INPUT, "b is not in the frame");
    desc.log_count = 1;
    desc.gate = (double[]){1100, 0};
    assert_null(trk_laps_find(&desc, &error));
    assert_message(&error, TRK_ERROR_INPUT, "within 1000 m of the option `gate`");
    trk_track_destroy(geographic);
    trk_track_destroy(timeless);
    trk_track_destroy(log);
}

static void a_live_timer_counts_each_lap_once(void **state) {
    (void)state;
    const route *routes[] = {&circle, &hairpins, &eight};
    for (size_t r = 0; r < COUNT_OF(routes); r++) {
        trk_track *track = route_as_track(routes[r]);
        trk_mesh *mesh = trk_mesh_create(trk_track_path(track, 0), NULL, NULL);
        trk_gate gate = trk_gate_of_track(mesh);
        trk_lap_timer *timer = trk_lap_timer_create(&gate, NULL);
        logger car = {.way = routes[r], .s = -50, .offset = 1, .rate = 20, .repeats = 3};
        drive(&car, 51 + routes[r]->length, 20);
        spin(&car, 5, 4);
        drive(&car, 50 + routes[r]->length, 20);
        size_t crossings = 0;
        for (size_t i = 0; i < car.count; i++)
            crossings += trk_lap_timer_add(timer, car.times[i], car.knots[i].position.x,
                                           car.knots[i].position.y);
        assert_false(trk_lap_timer_add(timer, 1e3, NAN, 0));
        trk_lap_timer_info info = trk_lap_timer_describe(timer);
        assert_int_equal(crossings, 3);
        assert_int_equal(info.crossing_count, 3);
        assert_near(info.best_time, routes[r]->length / 20, 0.05);
        assert_near(info.last_time, routes[r]->length / 20 + 4, 0.05);
        trk_track_destroy(finish_log(&car));
        trk_lap_timer_destroy(timer);
        trk_mesh_destroy(mesh);
        trk_track_destroy(track);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(whole_laps_have_their_times_lengths_and_sectors),
        cmocka_unit_test(the_ideal_lap_adds_the_best_sectors),
        cmocka_unit_test(a_stop_on_the_line_adds_no_lap),
        cmocka_unit_test(a_spin_across_the_line_adds_no_lap),
        cmocka_unit_test(a_gap_is_bridged_along_the_circuit),
        cmocka_unit_test(a_gap_over_the_only_middle_crossing_leaves_two_laps),
        cmocka_unit_test(a_gap_that_hides_a_lap_is_no_lap),
        cmocka_unit_test(the_gate_reaches_across_the_pit_lane),
        cmocka_unit_test(a_short_cut_is_listed_and_is_not_the_best),
        cmocka_unit_test(a_lap_with_a_jump_is_listed_and_is_not_the_best),
        cmocka_unit_test(a_flashback_leaves_what_was_driven_last),
        cmocka_unit_test(a_car_is_timed_however_wide_it_passes),
        cmocka_unit_test(a_slow_log_is_timed_round_a_hairpin),
        cmocka_unit_test(a_log_of_just_one_lap_needs_no_gate),
        cmocka_unit_test(laps_the_other_way_are_timed_and_not_compared),
        cmocka_unit_test(an_open_track_times_runs),
        cmocka_unit_test(sectors_end_at_their_splits),
        cmocka_unit_test(repeated_fixes_count_from_when_they_were_new),
        cmocka_unit_test(wild_fixes_and_slips_of_the_clock_are_ignored),
        cmocka_unit_test(a_clock_of_whole_seconds_is_spread_over_its_rows),
        cmocka_unit_test(a_log_that_was_cut_at_the_line_holds_its_lap),
        cmocka_unit_test(a_lap_crosses_once_wherever_the_gate_is),
        cmocka_unit_test(laps_are_numbered_through_all_the_logs),
        cmocka_unit_test(the_gate_is_the_first_that_there_is),
        cmocka_unit_test(what_cannot_be_timed_is_refused_with_its_cause),
        cmocka_unit_test(a_live_timer_counts_each_lap_once),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
