/* Rows that arrive while a real window is open. */
#include <stdio.h>

#include "viewer/routines.h"

static void piped_rows_grow_a_track_that_stays_fitted_until_the_view_is_moved(void **state) {
    (void)state;
    open_viewer(SMALL "--live -");
    ui_point centre = scene_centre();
    send_input("x,y\n0,0\n100,0\n2");
    WAIT_FOR(title_has("live: 2 rows, 0 skipped"));
    assert_near(pick(centre).x, 50, 1);
    send_input("00,0\nabc,1\n");
    WAIT_FOR(title_has("live: 3 rows, 1 skipped"));
    assert_near(pick(centre).x, 100, 1);

    drag(AWAY, (ui_point){AWAY.x - 50, AWAY.y});
    double held = pick(centre).x;
    send_input("900,0");
    end_input();
    WAIT_FOR(title_has("ended: 4 rows"));
    assert_near(pick(centre).x, held, 1e-6);
    xdotool("key f");
    assert_near(pick(centre).x, 450, 2);
    quit();
}

static void a_hidden_window_draws_nothing_and_goes_on_reading(void **state) {
    (void)state;
    open_viewer("--size 640x480"); /* the demo, which would take a whole core */
    set_window_mapped(false);
    WAIT_FOR(processor_share() < 0.03);
    press_close_button();
    expect_exit(0);

    enum { ROWS = 12000 }; /* more than a pipe holds */
    open_viewer(SMALL "--live -");
    set_window_mapped(false);
    for (int i = 0; i < ROWS; i++) {
        char row[32];
        snprintf(row, sizeof row, "%d,0\n", i);
        send_input(row);
    }
    WAIT_FOR(title_has("live: 12000 rows"));
    set_window_mapped(true);
    assert_near(pick(scene_centre()).x, ROWS / 2.0, 50);
    press_close_button();
    expect_exit(0);
}

static void a_file_that_is_appended_to_is_followed(void **state) {
    (void)state;
    write_text("log.csv", "0,0\n10,0\n");
    open_viewer(SMALL "--live log.csv");
    WAIT_FOR(title_has("live: 2 rows"));
    append_text("log.csv", "20,0\n");
    WAIT_FOR(title_has("live: 3 rows"));
    WAIT_FOR(processor_share() < 0.02);
    quit();
}

static void cars_move_on_a_track_that_stays_as_it_is(void **state) {
    (void)state;
    enum { FIRST_CAR = 0xffd23f, SECOND_CAR = 0x4dd2ff };
    ground_map map = open_straight(SMALL "straight.csv --line - --live");
    send_input("car,time,x,y\nann,0,20,5\nbo,0,30,-5\nann,1,120,5\nbo,1,80,-5\n");
    WAIT_FOR(title_has("live: 4 rows"));
    WAIT_FOR(shows(place_of(map, 100, 5), 1, FIRST_CAR)); /* its trail */
    assert_true(shows(place_of(map, 82.5, -5), 1, SECOND_CAR));
    assert_false(shows(place_of(map, 170, -5), 8, SECOND_CAR));
    send_input("bo,2,170,-5\n");
    WAIT_FOR(shows(place_of(map, 170, -5), 8, SECOND_CAR));
    assert_near(pick(place_of(map, 50, 0)).margin, 10, map.metres_per_point);
    quit();
}

static void a_live_car_is_chased_from_behind(void **state) {
    (void)state;
    open_straight(ROOMY "straight.csv --line - --live");
    send_input("car,time,x,y\nann,0,20,5\nbo,0,30,-5\nann,1,120,5\nbo,1,80,-5\n");
    press("bo");
    ui_rect scene = control_place("scene");
    ui_point behind = {scene_centre().x, scene.y + 0.9 * scene.height};
    trk_location at;
    WAIT_FOR((at = pick(behind)).hit && fabs(at.d + 5) < 0.1 && at.s > 70 && at.s < 80);
    send_input("bo,2,150,-5\n");
    WAIT_FOR((at = pick(behind)).s > 140 && at.s < 150);
    quit();
}

int main(int argc, char **argv) {
    const struct CMUnitTest tests[] = {
        desktop_test(piped_rows_grow_a_track_that_stays_fitted_until_the_view_is_moved),
        desktop_test(a_hidden_window_draws_nothing_and_goes_on_reading),
        desktop_test(a_file_that_is_appended_to_is_followed),
        desktop_test(a_live_car_is_chased_from_behind),
        desktop_test(cars_move_on_a_track_that_stays_as_it_is),
    };
    if (argc > 1)
        cmocka_set_test_filter(argv[1]);
    return cmocka_run_group_tests(tests, desktop_connect, desktop_disconnect);
}
