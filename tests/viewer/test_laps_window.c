/* Studying laps in a real window. */
#include "viewer/routines.h"

enum { FIRST_LAP = 0x1f80ff, SECOND_LAP = 0xff850a, THIRD_LAP = 0x1ab36b };

static double plot_x(ui_rect plot, double s) {
    return plot.x + plot.width * s / 200;
}

static void a_lap_is_charted_replayed_reloaded_and_ridden(void **state) {
    (void)state;
    write_text("lap.csv", "time,x,y,speed\n0,0,0,10\n100,50,0,20\n200,100,0,30\n"
                          "201,140,14,40\n202,160,14,50\n203,200,0,60\n");
    ground_map map = open_straight(SMALL "straight.csv --line lap.csv");
    assert_true(shows(place_of(map, 150, 14), 6, MAGENTA));
    ui_rect plot = control_place("plot");
    ui_rect scrubber = control_place("scrubber");
    ui_rect floor = {plot.x, plot.y + plot.height - 10, plot.width, 1};
    double y = plot.y + plot.height / 2;

    hover((ui_point){plot_x(plot, 170), y});
    WAIT_FOR(shows(place_of(map, 170, 0), 14, AMBER));
    hover(place_of(map, 75, -5));
    WAIT_FOR(fabs(find_colour(floor, AMBER).centre.x - plot_x(plot, 75)) < 3);

    click((ui_point){plot_x(plot, 90), y});
    WAIT_FOR(shows(place_of(map, 90, 0), 2, FIRST_LAP));
    /* By distance, a tenth of the way would be over 20 m along. */
    click((ui_point){scrubber.x + scrubber.width / 10, scrubber.y + scrubber.height / 2});
    WAIT_FOR(shows(place_of(map, 10, 0), 2, FIRST_LAP));
    xdotool("key space");
    WAIT_FOR(find_colour(floor, FIRST_LAP).centre.x > plot_x(plot, 10.5));

    write_text("lap.csv", "time,x,y\n0,0,0\n100,50,0\n203,200,0\n");
    WAIT_FOR(!shows(place_of(map, 150, 14), 6, MAGENTA));

    xdotool("key r space");
    trk_location ahead = pick((ui_point){scene_centre().x, scene_centre().y + 55});
    assert_true(ahead.hit);
    assert_near(ahead.d, 0, 0.1);
    assert_in_range(ahead.s, 12, 60);
    quit();
}

/* Whether the map is centred on this stretch, and shows little more. */
static bool map_runs_from(double start, double length) {
    ui_point centre = scene_centre();
    double middle = pick(centre).s, right = pick((ui_point){centre.x + 300, centre.y}).s;
    return fabs(middle - start - length / 2) < 2 && right > start + length &&
           right < start + 1.3 * length;
}

static void the_chart_zooms_at_the_cursor_and_pans_and_the_map_follows(void **state) {
    (void)state;
    write_text("lap.csv", "time,x,y\n0,0,0\n10,200,0\n");
    open_straight(SMALL "straight.csv --line lap.csv");
    ui_rect plot = control_place("plot");
    double y = plot.y + plot.height / 2;
    double zoom = pow(1.3, 3);
    xdotool("mousemove %.0f %.0f click --repeat 3 --delay 1 4", plot_x(plot, 100), y);
    WAIT_FOR(map_runs_from(100 - 100 / zoom, 200 / zoom));
    xdotool("mousemove %.0f %.0f mousedown 3 mousemove %.0f %.0f mouseup 3", plot_x(plot, 50), y,
            plot_x(plot, 150), y);
    WAIT_FOR(map_runs_from(100 - 200 / zoom, 200 / zoom));
    quit();
}

static void a_log_alone_compares_two_laps_and_the_list_chooses_others(void **state) {
    (void)state;

    open_viewer(ROOMY SOURCE_DIR "/examples/circuit-session.csv");
    const ui_rect scene = control_place("scene");
    const ui_rect plots = control_place("plots");
    WAIT_FOR(find_colour(plots, SECOND_LAP).count > 100 && find_colour(scene, FIRST_LAP).count > 0);
    assert_int_equal(find_colour(plots, THIRD_LAP).count, 0);
    press("circuit-session.csv"); /* the file as a whole */
    WAIT_FOR(find_colour(plots, THIRD_LAP).count > 100);
    press("circuit-session.csv");
    WAIT_FOR(find_colour(plots, THIRD_LAP).count == 0);
    drag(scene_centre(), AWAY);
    pick(AWAY);
    assert_false(title_has("*"));
    quit();
}

static void what_was_guessed_of_a_line_is_told_and_a_wrong_channel_is_refused(void **state) {
    (void)state;
    write_text("lap.csv", "x,y,speed\n0,0,1\n,,5\n100,0,1\n200,0,1\n");
    open_straight(SMALL "straight.csv --line lap.csv");
    assert_true(file_contains("err", "skipped"));
    quit();
    launch("\"$trackmesh\" straight.csv --line lap.csv --channel rpm");
    expect_exit(2);
    assert_true(file_contains("err", "no channel 'rpm'"));
}

int main(int argc, char **argv) {
    const struct CMUnitTest tests[] = {
        desktop_test(a_lap_is_charted_replayed_reloaded_and_ridden),
        desktop_test(the_chart_zooms_at_the_cursor_and_pans_and_the_map_follows),
        desktop_test(a_log_alone_compares_two_laps_and_the_list_chooses_others),
        desktop_test(what_was_guessed_of_a_line_is_told_and_a_wrong_channel_is_refused),
    };
    if (argc > 1)
        cmocka_set_test_filter(argv[1]);
    return cmocka_run_group_tests(tests, desktop_connect, desktop_disconnect);
}
