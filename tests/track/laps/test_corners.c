/* Finding corners, how laps take them, and motion from positions. */
#include "track/laps/logs.h"

#define RADIUS 30.0
#define QUARTER (RADIUS * PI / 2)

/* A loop of straights and quarter circles, anticlockwise from the origin, with a chicane. */
static const struct piece {
    double length;
    int side; /* 1 turns left, and -1 right */
} pieces[] = {{200, 0},      {QUARTER, 1}, {100, 0},     {QUARTER, 1}, {140, 0},     {QUARTER, 1},
              {QUARTER, -1}, {200, 0},     {QUARTER, 1}, {40, 0},      {QUARTER, 1}, {200, 0}};

static trk_vec3 on_loop(double s) {
    trk_vec3 at = {0}, ahead = {1, 0, 0};
    for (const struct piece *piece = pieces; piece < pieces + COUNT_OF(pieces) && s > 0; piece++) {
        double length = lesser(s, piece->length), angle = piece->side ? length / RADIUS : 0;
        trk_vec3 inward = {-piece->side * ahead.y, piece->side * ahead.x, 0};
        at = v3_add_scaled(at, ahead, piece->side ? RADIUS * sin(angle) : length);
        at = v3_add_scaled(at, inward, RADIUS * (1 - cos(angle)));
        ahead = v3_add_scaled(v3_scale(ahead, cos(angle)), inward, sin(angle));
        s -= length;
    }
    return at;
}

static const route loop = {on_loop, 880 + 6 * QUARTER};

/* At 30 m/s, but for the first corner: it brakes evenly from `brake_s` down to `least`. */
static void drive_lap(logger *car, double brake_s, double least) {
    drive(car, brake_s, 30);
    for (int s = (int)brake_s; s < 200; s++)
        drive(car, 1, 30 + (least - 30) * (s + 0.5 - brake_s) / (200 - brake_s));
    drive(car, QUARTER + 20, least);
    drive(car, loop.length - 220 - QUARTER, 30);
}

static trk_comparison *compare_two_laps(double noise) {
    logger car = {.way = &loop, .s = -50, .noise = noise, .rate = noise > 0 ? 10 : 100};
    drive(&car, 50, 30);
    drive_lap(&car, 150, 20);
    drive_lap(&car, 120, 15);
    drive(&car, 50, 30);
    trk_track *log = finish_log(&car);
    trk_laps *laps = laps_of(log, &(trk_vec3){0});
    trk_comparison *table = trk_laps_compare(laps, (size_t[]){0, 1}, 2, 0, NULL);
    require(table);
    trk_laps_destroy(laps);
    trk_track_destroy(log);
    return table;
}

static void each_bend_is_a_corner_and_noise_is_none(void **state) {
    (void)state;
    for (int noisy = 0; noisy < 2; noisy++) {
        trk_comparison *table = compare_two_laps(0.15 * noisy);
        assert_int_equal(table->corner_count, 6);
        const trk_corner *corner = table->corners;
        double s = 0;
        for (size_t i = 0; i < COUNT_OF(pieces); s += pieces[i++].length) {
            if (!pieces[i].side)
                continue;
            assert_near(corner->s, s + QUARTER / 2, 6);
            assert_near(corner++->turn, pieces[i].side * PI / 2, 0.2);
        }
        trk_comparison_destroy(table);
    }
}

static void a_corner_tells_where_the_time_went(void **state) {
    (void)state;
    trk_comparison *table = compare_two_laps(0);
    const trk_corner_pass *a = table->traces[0].passes, *b = table->traces[1].passes;
    assert_near(a->brake_s, 150, 1.5);
    assert_near(b->brake_s, 120, 1.5);
    assert_near(a->min_speed, 20, 0.01);
    assert_near(b->exit_speed, 15, 0.01);
    double first = 150 / 30.0 + 50 / 10.0 * log(30 / 20.0) + (QUARTER + 20) / 20;
    double second = 120 / 30.0 + 80 / 15.0 * log(30 / 15.0) + (QUARTER + 20) / 15;
    assert_near(b->time - a->time, second - first, 0.01);
    double total = a->time;
    for (size_t i = 1; i < table->corner_count; i++) {
        assert_near(b[i].time - a[i].time, 0, 0.01);
        assert_true(isnan(a[i].brake_s));
        total += a[i].time;
    }
    assert_near(total, table->traces->time[table->row_count - 1], 1e-9);
    trk_comparison_destroy(table);
}

/* Round the circle, gaining 2 m/s each second. */
static void motion_follows_from_positions(void **state) {
    (void)state;
    enum { COUNT = 12 };
    static const double intervals[] = {0.04, 0.2, 1};
    for (size_t k = 0; k < COUNT_OF(intervals); k++) {
        double times[COUNT];
        trk_vec3 positions[COUNT];
        trk_motion motions[COUNT];
        for (int i = 0; i < COUNT; i++) {
            times[i] = intervals[k] * (i + 0.2 * (i % 2));
            positions[i] = route_at(&circle, (10 + times[i]) * times[i], 0);
        }
        trk_derive_motion(times, positions, COUNT, motions);
        for (int i = 0; i < COUNT; i++) {
            double speed = 10 + 2 * times[i];
            assert_near(motions[i].speed, speed, 0.05);
            assert_near(motions[i].along, 2, 0.06);
            assert_near(motions[i].across, speed * speed / 100, 0.2 * speed * speed / 100);
        }
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_bend_is_a_corner_and_noise_is_none),
        cmocka_unit_test(a_corner_tells_where_the_time_went),
        cmocka_unit_test(motion_follows_from_positions),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
