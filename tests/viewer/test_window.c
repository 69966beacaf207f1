/* The program in a real window, used as a person uses it. */
#include <string.h>
#include <sys/stat.h>
#include <trackmesh/io.h>
#include <unistd.h>

#include "base/array.h"
#include "viewer/desktop.h"

#define SMALL "--size 640x480 --view top " /* too narrow to start with the side panel */
#define ROOMY "--size 900x520 --view top "

enum { RED = 0xff0000, AMBER = 0xffc24d, ORANGE = 0xff7a1a, MAGENTA = 0xff26cc, PANEL = 0x1b1f26 };

/* Places in a SMALL window. The banner, the read-out and the legends keep clear of MIDDLE. */
static const ui_rect MIDDLE = {0, 190, 640, 130};
static const ui_rect TOP_RIGHT = {200, 70, 440, 60};
static const ui_rect PLOT = {68, 315, 562, 108};
static const ui_point AWAY = {600, 110};

enum { SCRUBBER_LEFT = 332, SCRUBBER_WIDTH = 298, SCRUBBER_Y = 298 };
enum { STRATEGIES = 11 }; /* llvmpipe has them all */
enum { SLIDER_Y = 300 };  /* of the subdivisions, in a ROOMY window */

static const char STRAIGHT[] = "x,y,width\n0,0,20\n100,0,20\n200,0,20\n";

/* How the top view lies on the ground, as two clicks find it. */
typedef struct survey {
    trk_location corner; /* at AWAY */
    double metres_per_point;
} survey;

static survey take_survey(void) {
    enum { BASE = 500 };
    survey map = {.corner = pick(AWAY)};
    map.metres_per_point = (map.corner.x - pick((ui_point){AWAY.x - BASE, AWAY.y}).x) / BASE;
    return map;
}

static ui_point place_of(survey map, double x, double y) {
    return (ui_point){AWAY.x + (x - map.corner.x) / map.metres_per_point,
                      AWAY.y - (y - map.corner.y) / map.metres_per_point};
}

static ui_rect around(ui_point place, double reach) {
    return (ui_rect){round(place.x) - reach, round(place.y) - reach, 2 * reach + 1, 2 * reach + 1};
}

static bool shows(ui_point place, double reach, uint32_t rgb) {
    return find_colour(around(place, reach), rgb).count > 0;
}

static survey open_straight(const char *arguments) {
    write_text("straight.csv", STRAIGHT);
    open_viewer(arguments);
    return take_survey();
}

static void quit(void) {
    xdotool("key ctrl+q");
    expect_exit(0);
}

static void enter_name(const char *keys, const char *name) {
    xdotool("key %s", keys);
    xdotool("type --delay 0 '%s\r'", name);
}

static trk_track *read_saved(const char *file) {
    WAIT_FOR(access(file, F_OK) == 0);
    trk_track *track = trk_track_read(file, NULL, NULL);
    require(track);
    return track;
}

static void without_a_display_it_points_to_render(void **state) {
    (void)state;
    launch("-u DISPLAY \"$trackmesh\"");
    expect_exit(3);
    assert_true(file_contains("err", "no display"));
    assert_true(file_contains("err", "trackmesh render"));
}

static void the_demo_moves_until_it_is_paused_and_then_costs_nothing(void **state) {
    (void)state;
    open_viewer("--size 640x480");
    uint64_t first = fingerprint(MIDDLE);
    WAIT_FOR(fingerprint(MIDDLE) != first);
    xdotool("key space");
    WAIT_FOR(processor_share() < 0.01);
    press_close_button();
    expect_exit(0);
}

static void a_count_of_frames_ends_it_and_a_missing_strategy_is_refused(void **state) {
    (void)state;
    launch("MESA_GL_VERSION_OVERRIDE=3.3 MESA_EXTENSION_OVERRIDE=-GL_ARB_buffer_storage "
           "\"$trackmesh\" view --size 200x150 --frames 3");
    expect_exit(0);
    launch("MESA_GL_VERSION_OVERRIDE=3.3 MESA_EXTENSION_OVERRIDE=-GL_ARB_buffer_storage "
           "\"$trackmesh\" view --size 200x150 --frames 3 --strategy persistent");
    expect_exit(3);
    assert_true(file_contains("err", "GL_ARB_buffer_storage"));
}

static void the_triangle_under_the_mouse_is_red_and_a_click_prints_it(void **state) {
    (void)state;
    survey map = open_straight(SMALL "straight.csv");
    assert_false(map.corner.hit);
    assert_int_equal(find_colour(MIDDLE, RED).count, 0);
    ui_point left_half = place_of(map, 25, -5);
    ui_point right_half = place_of(map, 175, 5);
    hover(left_half);
    WAIT_FOR(shows(left_half, 0, RED));
    assert_false(shows(right_half, 0, RED));

    trk_location at = pick(right_half);
    assert_true(at.hit);
    assert_near(at.s, 175, map.metres_per_point);
    assert_near(at.d, 5, map.metres_per_point);
    assert_near(at.margin, 5, map.metres_per_point);
    WAIT_FOR(shows(right_half, 0, RED) && !shows(left_half, 0, RED));
    assert_false(title_has("*"));
    quit();
}

static void a_dense_display_doubles_the_panels_and_picks_the_same(void **state) {
    (void)state;
    desktop_set_dpi(192);
    write_text("straight.csv", STRAIGHT);
    open_viewer("--size 1280x600 --view top straight.csv");
    enum { TOOL_BAR = 2 * 67, STATUS_BAR = 2 * 31 };
    WAIT_FOR(shows((ui_point){4, TOOL_BAR - 6}, 0, PANEL));
    assert_false(shows((ui_point){4, TOOL_BAR + 6}, 0, PANEL));
    trk_location centre = pick((ui_point){640, (600 + TOOL_BAR - STATUS_BAR) / 2.0});
    assert_near(centre.x, 100, 0.5);
    assert_near(centre.y, 0, 0.5);
    ui_point aside = {900, 320};
    hover(aside);
    WAIT_FOR(shows(aside, 0, RED));
    quit();
}

static void a_dragged_knot_reshapes_the_track_as_it_moves_under_every_strategy(void **state) {
    (void)state;

    survey map = open_straight(SMALL "straight.csv");
    ui_point low = place_of(map, 100, 0);
    ui_point high = place_of(map, 100, 20);
    ui_rect edge = around(place_of(map, 80, 17), 2); /* on the track only while the knot is high */
    uint64_t bare = fingerprint(edge);
    for (int i = 0; i < STRATEGIES; i++) {
        xdotool("key u mousemove %.0f %.0f mousedown 1 mousemove %.0f %.0f", low.x, low.y, high.x,
                high.y);
        WAIT_FOR(fingerprint(edge) != bare);
        xdotool("mouseup 1 key ctrl+z");
        WAIT_FOR(fingerprint(edge) == bare);
    }
    WAIT_FOR(!title_has("*"));
    quit();
    assert_false(file_contains("err", "OpenGL"));
}

static void the_view_pans_zooms_to_the_cursor_and_fits(void **state) {
    (void)state;
    survey map = open_straight(SMALL "straight.csv");
    xdotool("mousemove %.0f %.0f mousedown 4 mouseup 4 mousedown 4 mouseup 4", AWAY.x, AWAY.y);
    survey zoomed = take_survey();
    assert_near(zoomed.corner.x, map.corner.x, 1e-3);
    assert_near(zoomed.corner.y, map.corner.y, 1e-3);
    assert_true(zoomed.metres_per_point < 0.8 * map.metres_per_point);

    drag(AWAY, (ui_point){AWAY.x - 100, AWAY.y});
    assert_near(pick(AWAY).x, map.corner.x + 100 * zoomed.metres_per_point, 1e-2);
    xdotool("key f");
    assert_near(pick(AWAY).x, map.corner.x, 1e-3);

    xdotool("key o");
    ui_point beside = {500, 300};
    trk_location before = pick(beside);
    drag(AWAY, (ui_point){AWAY.x - 150, AWAY.y});
    assert_true(fabs(pick(beside).y - before.y) > 10);
    quit();
}

static void keys_switch_the_wireframe_normals_and_sections(void **state) {
    (void)state;
    write_text("straight.csv", STRAIGHT);
    open_viewer("--size 640x480 --subdivisions 8 straight.csv");
    ui_rect track = {180, 200, 280, 100};
    uint64_t plain = fingerprint(track);
    for (const char *key = "wns"; *key; key++) {
        xdotool("key %c", *key);
        WAIT_FOR(fingerprint(track) != plain);
        xdotool("key %c", *key);
        WAIT_FOR(fingerprint(track) == plain);
    }
    quit();
}

static void a_panel_takes_its_clicks_and_its_slider_remeshes_as_it_moves(void **state) {
    (void)state;
    write_text("straight.csv", STRAIGHT);
    open_viewer(ROOMY "--show wireframe straight.csv");
    ui_rect track = {0, 200, 600, 130};
    uint64_t adaptive = fingerprint(track);
    xdotool("key d mousemove 760 %d mousedown 1", SLIDER_Y);
    WAIT_FOR(fingerprint(track) != adaptive);
    uint64_t coarse = fingerprint(track);
    hover((ui_point){850, SLIDER_Y});
    WAIT_FOR(fingerprint(track) != coarse);
    xdotool("mousemove 300 100 mouseup 1");
    click((ui_point){870, 55});
    quit();
    write_text("header", "x,y,hit,path,s,d,z,margin,triangle\n");
    assert_true(files_match("out", "header"));
}

static void the_panel_names_each_strategy_that_is_switched_to(void **state) {
    (void)state;
    write_text("straight.csv", STRAIGHT);
    open_viewer(ROOMY "--strategy orphan straight.csv");
    ui_rect name = {720, 348, 130, 20};
    uint64_t first = fingerprint(name);
    xdotool("key u");
    WAIT_FOR(fingerprint(name) != first);
    xdotool("key --repeat %d u", STRATEGIES - 1);
    WAIT_FOR(fingerprint(name) == first);
    quit();
}

static void a_circuit_is_drawn_shaped_saved_and_exported(void **state) {
    (void)state;
    static const ui_point corners[] = {{150, 380}, {490, 380}, {490, 200}, {150, 200}};
    open_viewer(SMALL);
    click((ui_point){30, 19}); /* New */
    WAIT_FOR(title_has("untitled"));
    for (size_t i = 0; i < COUNT_OF(corners); i++)
        pick(corners[i]);
    pick(corners[0]); /* closes the loop */
    xdotool("key Escape");
    survey map = take_survey();

    ui_point moved = {120, 180};
    drag(corners[3], moved);
    xdotool("key Up Right keydown shift");
    drag(moved, (ui_point){moved.x, moved.y - 20});
    xdotool("keyup shift");
    pick(corners[2]);
    xdotool("key Delete ctrl+z");
    enter_name("ctrl+s", "circuit");
    trk_track *saved = read_saved("circuit.track.json");
    trk_path_desc path = trk_path_describe(trk_track_path(saved, 0));
    assert_true(path.closed);
    require(path.knot_count == 4);
    ui_point shown = place_of(map, path.knots[3].position.x, path.knots[3].position.y);
    assert_near(shown.x, moved.x, 0.1);
    assert_near(shown.y, moved.y, 0.1);
    assert_near(path.knots[3].position.z, 20 * map.metres_per_point, 0.01);
    assert_near(path.knots[3].width_left, 5.5, 1e-9);
    assert_near(path.knots[3].bank, 5 * PI / 180, 1e-9);

    trk_mesh *mesh = trk_mesh_create(trk_track_path(saved, 0), NULL, NULL);
    require(mesh);
    trk_vec3 midway = trk_mesh_sample_span(mesh, 0, 0.5).position;
    xdotool("key d");
    assert_true(pick(place_of(map, midway.x, midway.y + 2)).hit);
    enter_name("ctrl+shift+s", "five");
    trk_track *five = read_saved("five.track.json");
    path = trk_path_describe(trk_track_path(five, 0));
    require(path.knot_count == 5);
    assert_near(v3_distance(path.knots[1].position, midway), 0, map.metres_per_point);

    enter_name("ctrl+e", "circuit.obj");
    WAIT_FOR(file_contains("circuit.obj", "\nf "));
    xdotool("key ctrl+e Return");
    WAIT_FOR(file_contains("five.glb", "glTF"));
    quit();
    trk_mesh_destroy(mesh);
    trk_track_destroy(saved);
    trk_track_destroy(five);
}

static void unsaved_work_survives_closing_opening_and_a_failed_save(void **state) {
    (void)state;
    write_text("other.csv", "0,0\n0,50\n");
    survey map = open_straight(SMALL "straight.csv");
    write_text("copy.csv", STRAIGHT);
    drag(place_of(map, 100, 0), place_of(map, 100, 30));
    WAIT_FOR(title_has("straight.csv *"));
    ui_point on_the_bend = place_of(map, 100, 36);

    press_close_button();
    xdotool("key Escape");
    assert_true(pick(on_the_bend).hit);
    enter_name("ctrl+o", "other.csv");
    xdotool("key Escape");
    enter_name("ctrl+s", "missing/bend");
    WAIT_FOR(file_contains("err", "missing/bend.track.json"));
    enter_name("Escape ctrl+e", "straight.csv");
    WAIT_FOR(file_contains("err", "never overwritten"));
    xdotool("key Escape");
    assert_true(pick(on_the_bend).hit);
    assert_true(title_has("straight.csv *"));

    drop_file("other.csv");
    WAIT_FOR(shows((ui_point){120, 240}, 0, PANEL)); /* the question */
    enter_name("Return", "bend");
    WAIT_FOR(title_has("other.csv"));
    assert_true(file_contains("bend.track.json", "knots"));
    assert_true(files_match("straight.csv", "copy.csv"));
    quit();
}

static void neither_a_rewrite_nor_a_name_in_use_costs_any_work(void **state) {
    (void)state;
    write_text("taken.track.json", "someone's work");
    survey map = open_straight(SMALL "straight.csv");
    drag(place_of(map, 100, 0), place_of(map, 100, 30));
    WAIT_FOR(title_has("*"));
    write_text("straight.csv", "0,0\n0,50\n");
    WAIT_FOR(file_contains("err", "changed on disk"));

    enter_name("ctrl+s", "taken");
    xdotool("key Escape");
    assert_true(pick(place_of(map, 100, 36)).hit);
    assert_true(file_contains("taken.track.json", "someone's work"));
    enter_name("ctrl+s", "taken");
    xdotool("key r");
    WAIT_FOR(title_has("taken.track.json") && !title_has("*"));
    assert_true(file_contains("taken.track.json", "knots"));

    xdotool("key l ctrl+q d");
    expect_exit(0);
    assert_true(file_contains("taken.track.json", "\"closed\": false"));
}

static double plot_x(double s) {
    return PLOT.x + PLOT.width * s / 200;
}

static void a_lap_is_charted_replayed_reloaded_and_ridden(void **state) {
    (void)state;
    write_text("lap.csv", "time,x,y,speed\n0,0,0,10\n100,50,0,20\n200,100,0,30\n"
                          "201,140,14,40\n202,160,14,50\n203,200,0,60\n");
    survey map = open_straight(SMALL "straight.csv --line lap.csv");
    assert_true(shows(place_of(map, 150, 14), 6, MAGENTA));
    ui_rect floor = {PLOT.x, PLOT.y + PLOT.height - 10, PLOT.width, 1};
    double y = PLOT.y + PLOT.height / 2;

    hover((ui_point){plot_x(170), y});
    WAIT_FOR(shows(place_of(map, 170, 0), 14, AMBER));
    hover(place_of(map, 75, -5));
    WAIT_FOR(fabs(find_colour(floor, AMBER).centre.x - plot_x(75)) < 3);

    click((ui_point){plot_x(90), y});
    WAIT_FOR(shows(place_of(map, 90, 0), 2, ORANGE));
    /* By distance, a tenth of the way would be over 20 m along. */
    click((ui_point){SCRUBBER_LEFT + SCRUBBER_WIDTH / 10.0, SCRUBBER_Y});
    WAIT_FOR(shows(place_of(map, 10, 0), 2, ORANGE));
    xdotool("key space");
    WAIT_FOR(find_colour(floor, ORANGE).centre.x > plot_x(10.5));

    write_text("lap.csv", "time,x,y\n0,0,0\n100,50,0\n203,200,0\n");
    WAIT_FOR(!shows(place_of(map, 150, 14), 6, MAGENTA));

    xdotool("key r space");
    trk_location ahead = pick((ui_point){320, 230});
    assert_true(ahead.hit);
    assert_near(ahead.d, 0, 0.1);
    assert_in_range(ahead.s, 12, 60);
    quit();
}

static void piped_rows_grow_a_track_that_stays_fitted_until_the_view_is_moved(void **state) {
    (void)state;
    open_viewer(SMALL "--live -");
    ui_point centre = {320, 258};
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

static void a_rewritten_file_is_reloaded_and_a_broken_one_is_not(void **state) {
    (void)state;
    survey map = open_straight(SMALL "straight.csv");
    ui_point above = place_of(map, 50, 20);
    hover(above);
    write_text("straight.csv", "x,y,width\n0,20,10\n900,20,10\n");
    WAIT_FOR(shows(above, 0, RED));
    assert_near(pick(AWAY).x, map.corner.x, 1e-6);

    write_text("straight.csv", "x,y\n0,0\n3,abc\n");
    WAIT_FOR(file_contains("err", "last good track") && find_colour(TOP_RIGHT, AMBER).count > 0);
    assert_true(pick(above).hit);
    quit();
}

int main(int argc, char **argv) {
    const struct CMUnitTest tests[] = {
        desktop_test(without_a_display_it_points_to_render),
        desktop_test(the_demo_moves_until_it_is_paused_and_then_costs_nothing),
        desktop_test(a_count_of_frames_ends_it_and_a_missing_strategy_is_refused),
        desktop_test(the_triangle_under_the_mouse_is_red_and_a_click_prints_it),
        desktop_test(a_dense_display_doubles_the_panels_and_picks_the_same),
        desktop_test(a_dragged_knot_reshapes_the_track_as_it_moves_under_every_strategy),
        desktop_test(the_view_pans_zooms_to_the_cursor_and_fits),
        desktop_test(keys_switch_the_wireframe_normals_and_sections),
        desktop_test(a_panel_takes_its_clicks_and_its_slider_remeshes_as_it_moves),
        desktop_test(the_panel_names_each_strategy_that_is_switched_to),
        desktop_test(a_circuit_is_drawn_shaped_saved_and_exported),
        desktop_test(unsaved_work_survives_closing_opening_and_a_failed_save),
        desktop_test(neither_a_rewrite_nor_a_name_in_use_costs_any_work),
        desktop_test(a_lap_is_charted_replayed_reloaded_and_ridden),
        desktop_test(piped_rows_grow_a_track_that_stays_fitted_until_the_view_is_moved),
        desktop_test(a_file_that_is_appended_to_is_followed),
        desktop_test(a_rewritten_file_is_reloaded_and_a_broken_one_is_not),
    };
    if (argc > 1)
        cmocka_set_test_filter(argv[1]);
    return cmocka_run_group_tests(tests, desktop_connect, desktop_disconnect);
}
