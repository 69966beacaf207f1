/* The program in a real window, used as a person uses it. */
#include <string.h>
#include <sys/stat.h>
#include <trackmesh/io.h>
#include <unistd.h>

#include "base/array.h"
#include "viewer/routines.h"

enum { GRASS = 0x5c7838, CUT_LAND = 0xa8c49c };
enum { STRATEGIES = 12 }; /* llvmpipe has them all */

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
    ground_map map = open_straight(SMALL "straight.csv");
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

    ground_map map = open_straight(SMALL "straight.csv");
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
    ground_map map = open_straight(SMALL "straight.csv");
    xdotool("mousemove %.0f %.0f mousedown 4 mouseup 4 mousedown 4 mouseup 4", AWAY.x, AWAY.y);
    ground_map zoomed = map_ground();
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

/* Seen from the side, the land under a road that is lifted is green where there was sky. */
static void the_ground_is_shown_unless_it_is_refused_and_follows_an_edit(void **state) {
    (void)state;
    write_text("straight.csv", STRAIGHT);
    open_viewer("--size 640x480 --no-ground straight.csv");
    ui_rect scene = control_place("scene");
    assert_true((double)find_colour(scene, GRASS).count < 0.01 * scene.width * scene.height);
    quit();

    open_viewer("--size 640x480 --view side straight.csv");
    ui_rect above = around((ui_point){scene_centre().x, scene_centre().y - 40}, 3);
    assert_int_equal(find_colour(above, CUT_LAND).count, 0);
    xdotool("key ctrl+a key --repeat 30 Prior");
    WAIT_FOR(find_colour(above, CUT_LAND).count > 0);
    xdotool("key --repeat 30 ctrl+z");
    WAIT_FOR(find_colour(above, CUT_LAND).count == 0);
    quit();
}

static void the_quality_is_plain_on_a_software_renderer_and_can_be_switched(void **state) {
    (void)state;
    write_text("straight.csv", STRAIGHT);
    open_viewer(ROOMY "straight.csv");
    press("View");
    WAIT_FOR(control_shows("Quality", "plain"));
    uint64_t plain = fingerprint(around(scene_centre(), 50));
    choose("Quality", "full");
    WAIT_FOR(fingerprint(around(scene_centre(), 50)) != plain);
    quit();
    open_viewer(ROOMY "--quality full straight.csv");
    press("View");
    WAIT_FOR(control_shows("Quality", "full"));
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

static void the_panel_names_each_strategy_that_is_switched_to(void **state) {
    (void)state;
    write_text("straight.csv", STRAIGHT);
    open_viewer(ROOMY "--strategy orphan straight.csv");
    assert_string_equal(find_control("Upload").value, "orphan");
    xdotool("key u");
    WAIT_FOR(strcmp(find_control("Upload").value, "orphan") != 0);
    xdotool("key --repeat %d u", STRATEGIES - 1);
    WAIT_FOR(strcmp(find_control("Upload").value, "orphan") == 0);
    quit();
}

static void shortcuts_follow_the_letters_of_the_layout(void **state) {
    (void)state;
    enum { AT_Q = 24, AT_X = 53 }; /* X's codes for the keys in those places on a US keyboard */
    xdotool("key shift");          /* the layout is set on the keyboard that was last used */
    set_keyboard_layout("us dvorak");
    open_straight(SMALL "straight.csv");
    xdotool("key ctrl+%d", AT_Q); /* an apostrophe */
    assert_false(pick(AWAY).hit);
    xdotool("key ctrl+%d", AT_X);
    expect_exit(0);

    set_keyboard_layout("ru ''");
    open_viewer(SMALL "straight.csv");
    xdotool("key ctrl+%d", AT_Q); /* Ctrl and a Cyrillic letter */
    expect_exit(0);
    set_keyboard_layout("us ''");
}

static void a_rewritten_file_is_reloaded_and_a_broken_one_is_not(void **state) {
    (void)state;
    ground_map map = open_straight(SMALL "straight.csv");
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

/* Over the size from which files are read in the background. */
static void write_large_track(const char *file, const char *last_row) {
    FILE *stream = fopen(file, "w");
    require(stream);
    for (int i = 0; i < 3000; i++)
        fprintf(stream, "%d,0%800s\n", i, "");
    fputs(last_row, stream);
    fclose(stream);
}

static void a_large_file_opens_in_the_background_and_may_fail_there(void **state) {
    (void)state;
    write_large_track("large.csv", "");
    open_viewer(SMALL "large.csv");
    WAIT_FOR(title_has("large.csv"));
    assert_near(pick(scene_centre()).x, 1500, 10);
    quit();

    write_large_track("large.csv", "1,oops\n");
    launch("\"$trackmesh\" " SMALL "large.csv");
    expect_exit(2);
    assert_true(file_contains("err", "3001"));
}

/* The second file is a pipe, so the reading waits for the test. */
static void opening_shows_its_progress_and_can_be_cancelled(void **state) {
    (void)state;
    write_large_track("large.csv", "");
    require(mkfifo("slow.csv", S_IRUSR | S_IWUSR) == 0);
    open_viewer(SMALL "large.csv slow.csv");
    assert_true(title_has("(opening)"));
    FILE *slow = fopen("slow.csv", "w");
    require(slow);
    xdotool("key Escape");
    WAIT_FOR(!title_has("(opening)")); /* though the reading cannot stop yet */
    assert_true(title_has("untitled"));
    fputs("0,0\n0,50\n", slow);
    fclose(slow);
    quit();
}

static void paths_that_together_pass_the_vertex_limit_are_refused(void **state) {
    (void)state;
    FILE *roads = fopen("roads.csv", "w");
    require(roads);
    fputs("path,x,y\n", roads);
    for (int i = 0; i < 200 * 500; i++)
        fprintf(roads, "road%d,%d,%d\n", i / 500, i % 500, i / 500 * 20);
    fclose(roads);
    launch("\"$trackmesh\" roads.csv --subdivisions 1000 --profile road");
    expect_exit(2);
    assert_true(file_contains("err", "roads.csv") && file_contains("err", "vertices"));
}

static void the_first_screen_offers_to_draw_and_lists_recent_files(void **state) {
    (void)state;
    open_straight(SMALL "straight.csv");
    quit();
    open_viewer(SMALL);
    press("Draw a track");
    WAIT_FOR(title_has("untitled"));
    quit();
    open_viewer(SMALL);
    press("straight.csv");
    WAIT_FOR(title_has("straight.csv"));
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
        desktop_test(the_ground_is_shown_unless_it_is_refused_and_follows_an_edit),
        desktop_test(the_quality_is_plain_on_a_software_renderer_and_can_be_switched),
        desktop_test(keys_switch_the_wireframe_normals_and_sections),
        desktop_test(the_panel_names_each_strategy_that_is_switched_to),
        desktop_test(shortcuts_follow_the_letters_of_the_layout),
        desktop_test(a_rewritten_file_is_reloaded_and_a_broken_one_is_not),
        desktop_test(a_large_file_opens_in_the_background_and_may_fail_there),
        desktop_test(opening_shows_its_progress_and_can_be_cancelled),
        desktop_test(paths_that_together_pass_the_vertex_limit_are_refused),
        desktop_test(the_first_screen_offers_to_draw_and_lists_recent_files),
    };
    if (argc > 1)
        cmocka_set_test_filter(argv[1]);
    return cmocka_run_group_tests(tests, desktop_connect, desktop_disconnect);
}
