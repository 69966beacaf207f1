/* Laps side by side, and one lap on its own. */
#include "track/laps/logs.h"

static trk_comparison *compare(const trk_track *log, const route *way, bool on_track,
                               double gate_s) {
    trk_track *track = route_as_track(way);
    trk_mesh *mesh = trk_mesh_create(trk_track_path(track, 0), NULL, NULL);
    trk_vec3 gate = route_at(way, gate_s, 0);
    trk_laps *laps = trk_laps_find(&(trk_laps_desc){.logs = &log,
                                                    .log_count = 1,
                                                    .track = on_track ? mesh : NULL,
                                                    .gate = (double[]){gate.x, gate.y}},
                                   NULL);
    trk_mesh_destroy(mesh);
    trk_track_destroy(track);
    require(laps);
    trk_comparison *table = trk_laps_compare(laps, (size_t[]){0, 1}, 2, 0, NULL);
    trk_laps_destroy(laps);
    require(table);
    return table;
}

static void the_delta_falls_evenly_between_two_steady_laps(void **state) {
    (void)state;
    const route *routes[] = {&circle, &hairpins, &eight};
    for (size_t i = 0; i < 2 * COUNT_OF(routes); i++) {
        const route *way = routes[i / 2];
        trk_track *log = two_laps((logger){.way = way});
        trk_comparison *table = compare(log, way, i % 2, 0);
        trk_track_destroy(log);
        double length = table->s[table->row_count - 1];
        assert_near(length, way->length, 0.003 * way->length);
        for (size_t row = 0; row < table->row_count; row++) {
            double s = table->s[row] / length * way->length;
            assert_near(table->traces[0].time[row], s / 20, 0.03);
            assert_near(table->traces[1].delta[row], s / 25 - s / 20, 0.015);
        }
        const trk_lap_trace *fast = &table->traces[1];
        assert_int_equal(fast->channel_count, 1);
        assert_string_equal(fast->channels->name, "Speed");
        assert_string_equal(fast->meanings->unit, "km/h");
        assert_near(fast->channels->values[table->row_count / 2], 90, 1e-9);
        trk_comparison_destroy(table);
    }
}

/* The outer line is 5% longer, so by distance the laps would drift apart. */
static void laps_on_different_lines_meet_at_equal_places(void **state) {
    (void)state;
    logger car = {.way = &circle, .s = 50};
    drive(&car, 100 + circle.length, 20);
    car.offset = -5;
    drive(&car, 50 + circle.length, 20);
    trk_track *log = finish_log(&car);
    for (int on_track = 0; on_track < 2; on_track++) {
        trk_comparison *table = compare(log, &circle, on_track, 140);
        for (size_t row = 0; row < table->row_count; row++) {
            assert_near(table->traces[1].delta[row], 0, 0.01);
            assert_near(v3_distance(table->traces[0].positions[row],
                                    route_at(&circle, 140 + table->s[row], 0)),
                        0, 0.2);
        }
        trk_comparison_destroy(table);
    }
    trk_track_destroy(log);
}

static void time_is_lost_where_the_car_stopped_or_spun(void **state) {
    (void)state;
    logger car = {.way = &hairpins, .s = -50};
    drive(&car, 50 + hairpins.length + 100, 20);
    stand(&car, 10, 0.3);
    drive(&car, 200, 20);
    spin(&car, 6, 4); /* on the other leg */
    car.is_off = true;
    drive(&car, 250, 20); /* round the hairpin */
    car.is_off = false;
    drive(&car, 150, 20);
    trk_track *log = finish_log(&car);
    trk_comparison *table = compare(log, &hairpins, false, 0);
    for (size_t row = 0; row < table->row_count; row++) {
        double s = table->s[row];
        if (fabs(s - 100) > 3 && fabs(s - 303) > 8)
            assert_near(table->traces[1].delta[row], s < 100 ? 0 : s < 300 ? 10 : 14, 0.2);
    }
    trk_comparison_destroy(table);
    trk_track_destroy(log);
}

static void a_log_may_run_against_its_track(void **state) {
    (void)state;
    trk_track *log = two_laps((logger){.way = &eight});
    trk_track *track = route_as_track(&eight);
    assert_true(trk_track_shape(track, &(trk_shape_desc){.reverse = true, .start = 20}, NULL));
    trk_mesh *mesh = trk_mesh_create(trk_track_path(track, 0), NULL, NULL);
    trk_laps *laps = trk_laps_find(
        &(trk_laps_desc){.logs = (const trk_track *[]){log}, .log_count = 1, .track = mesh}, NULL);
    trk_laps_info info = trk_laps_describe(laps);
    assert_int_equal(info.lap_count, 2);
    for (int sector = 0; sector < 3; sector++)
        assert_near(info.laps[0].sectors[sector], eight.length / 60, 0.01);
    trk_laps_destroy(laps);
    trk_mesh_destroy(mesh);
    trk_track_destroy(track);
    trk_track_destroy(log);
}

static void an_extracted_lap_moves_evenly_through_repeated_fixes(void **state) {
    (void)state;
    trk_track *log = two_laps((logger){.way = &circle, .rate = 20, .repeats = 19});
    trk_laps *laps = laps_of(log, &(trk_vec3){0, 100, 0});
    trk_error error;
    assert_null(trk_laps_extract(laps, 1, &error));
    assert_message(&error, TRK_ERROR_INPUT, "there is no lap 2");
    trk_track *lap = trk_laps_extract(laps, 0, NULL);
    trk_path_desc path = path_of(lap, 0);
    const double *times = channel_of(lap, 0, TRK_CHANNEL_TIME);
    assert_near(times[0], 0, 0);
    assert_near(times[path.knot_count - 1], trk_laps_describe(laps).laps->time, 1e-9);
    assert_near(path.knots->position.x, 0, 0.05);
    for (size_t i = 1; times[i] < 20; i++)
        assert_near(v3_distance(path.knots[i - 1].position, path.knots[i].position) /
                        (times[i] - times[i - 1]),
                    20, 0.1);
    trk_track_destroy(lap);
    trk_laps_destroy(laps);
    trk_track_destroy(log);
}

static void a_lap_as_a_loop_has_no_kink_at_the_line(void **state) {
    (void)state;
    logger car = {.way = &circle, .s = -50, .rate = 20, .repeats = 9};
    while (car.s < circle.length + 50) {
        car.offset = 2 * car.s / circle.length - 1;
        drive(&car, 0.1, 20);
        if (fabs(car.s - 300) < 0.05)
            stand(&car, 20, 0.3);
    }
    trk_track *log = finish_log(&car);
    assert_true(trk_track_shape(
        log,
        &(trk_shape_desc){.lap = TRK_BEST_LAP, .gate = (double[]){100, 0}, .fit = &(double){0.5}},
        NULL));
    assert_true(path_of(log, 0).closed);
    trk_mesh *mesh = trk_mesh_create(trk_track_path(log, 0), NULL, NULL);
    assert_near(trk_mesh_describe(mesh).length, circle.length, 2);
    assert_vec3_near(trk_mesh_sample(mesh, 0).position, 100, 0, 0, 0.5);
    for (int s = 0; s < 628; s++)
        assert_near(trk_mesh_sample(mesh, s).plan_curvature, 0.01, 0.004);
    trk_mesh_destroy(mesh);
    trk_track_destroy(log);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_delta_falls_evenly_between_two_steady_laps),
        cmocka_unit_test(laps_on_different_lines_meet_at_equal_places),
        cmocka_unit_test(time_is_lost_where_the_car_stopped_or_spun),
        cmocka_unit_test(a_log_may_run_against_its_track),
        cmocka_unit_test(an_extracted_lap_moves_evenly_through_repeated_fixes),
        cmocka_unit_test(a_lap_as_a_loop_has_no_kink_at_the_line),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
