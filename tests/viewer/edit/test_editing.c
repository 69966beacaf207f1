/* Editing and saving in a real window. */
#include <glob.h>
#include <signal.h>
#include <stdio.h>
#include <unistd.h>

#include "base/array.h"
#include "viewer/routines.h"

static void a_panel_takes_its_clicks_and_its_slider_remeshes_as_it_moves(void **state) {
    (void)state;
    write_text("straight.csv", STRAIGHT);
    open_viewer(ROOMY "--show wireframe straight.csv");
    press("View");
    ui_point slider = hover_control("Subdivisions");
    ui_rect track = {0, 200, 600, 130};
    uint64_t adaptive = fingerprint(track);
    xdotool("key d mousemove %.0f %.0f mousedown 1", slider.x - 60, slider.y);
    WAIT_FOR(fingerprint(track) != adaptive);
    uint64_t coarse = fingerprint(track);
    hover((ui_point){slider.x + 40, slider.y});
    WAIT_FOR(fingerprint(track) != coarse);
    xdotool("mousemove 300 100 mouseup 1");
    press("Knots");
    quit();
    write_text("header", "x,y,hit,path,s,d,z,margin,triangle\n");
    assert_true(files_match("out", "header"));
}

static void a_circuit_is_drawn_shaped_saved_and_exported(void **state) {
    (void)state;
    static const ui_point corners[] = {{230, 350}, {410, 350}, {410, 200}, {230, 200}};
    open_viewer(SMALL);
    press("New");
    WAIT_FOR(title_has("untitled"));
    for (size_t i = 0; i < COUNT_OF(corners); i++)
        pick(corners[i]);
    pick(corners[0]); /* closes the loop */
    xdotool("key Escape");
    ground_map map = map_ground();

    ui_point moved = {200, 180};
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
    assert_near(path.knots[1].position.x, midway.x, map.metres_per_point);
    assert_near(path.knots[1].position.y, midway.y, map.metres_per_point);

    enter_name("ctrl+e", "circuit.obj");
    WAIT_FOR(file_contains("circuit.obj", "\nf "));
    xdotool("key ctrl+e");
    press("GLB");
    xdotool("key Return");
    WAIT_FOR(file_contains("five.glb", "glTF"));
    quit();
    trk_mesh_destroy(mesh);
    trk_track_destroy(saved);
    trk_track_destroy(five);
}

static void unsaved_work_survives_closing_opening_and_a_failed_save(void **state) {
    (void)state;
    write_text("other.csv", "0,0\n0,50\n");
    ground_map map = open_straight(SMALL "straight.csv");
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
    WAIT_FOR(panel_says("has changes that are not saved"));
    enter_name("Return", "bend");
    WAIT_FOR(title_has("other.csv"));
    assert_true(file_contains("bend.track.json", "knots"));
    assert_true(files_match("straight.csv", "copy.csv"));
    quit();
}

static void saving_over_the_work_of_another_editor_asks_first(void **state) {
    (void)state;
    ground_map map = open_straight(SMALL "straight.csv");
    enter_name("ctrl+s", "shared");
    WAIT_FOR(title_has("shared.track.json"));
    drag(place_of(map, 100, 0), place_of(map, 100, 30));
    WAIT_FOR(title_has("*"));
    write_text("shared.track.json", "someone's work");
    xdotool("key ctrl+s");
    WAIT_FOR(file_contains("err", "would replace those changes"));
    xdotool("key Escape");
    assert_true(pick(place_of(map, 100, 36)).hit);
    assert_true(file_contains("shared.track.json", "someone's work"));
    xdotool("key ctrl+q Return a");
    expect_exit(0);
    assert_true(file_contains("shared.track.json", "knots"));
}

static void neither_a_rewrite_nor_a_name_in_use_costs_any_work(void **state) {
    (void)state;
    write_text("taken.track.json", "someone's work");
    ground_map map = open_straight(SMALL "straight.csv");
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

static trk_path_desc path_of(const trk_track *track, size_t index) {
    require(index < trk_track_describe(track).path_count);
    return trk_path_describe(trk_track_path(track, index));
}

static void drawing_crosses_itself_and_meets_other_paths_without_changing_them(void **state) {
    (void)state;
    static const double points[][2] = {{50, 1}, {50, 45}, {110, 25}, {47, 25}, {150, 6}};
    ground_map map = open_straight(SMALL "straight.csv");
    xdotool("key shift+d");
    for (size_t i = 0; i < COUNT_OF(points); i++)
        pick(place_of(map, points[i][0], points[i][1]));
    enter_name("ctrl+s", "two");
    trk_track *saved = read_saved("two.track.json");
    assert_int_equal(path_of(saved, 0).knot_count, 3);
    trk_path_desc drawn = path_of(saved, 1);
    require(drawn.knot_count == COUNT_OF(points));
    assert_near(drawn.knots[0].position.y, 0, 1e-6); /* it has snapped to the centre line */
    assert_near(drawn.knots[3].position.y, 25, map.metres_per_point);
    assert_near(drawn.knots[4].position.x, 150, map.metres_per_point);
    assert_int_equal(drawn.heights, TRK_HEIGHTS_MONOTONE);
    trk_track_destroy(saved);
    quit();
}

static void crowded_knots_move_only_once_they_are_selected(void **state) {
    (void)state;
    write_text("dense.csv", "x,y,width\n");
    for (int x = 0; x <= 200; x++) {
        char row[32];
        snprintf(row, sizeof row, "%d,0,4\n", x);
        append_text("dense.csv", row);
    }
    open_viewer(SMALL "dense.csv");
    ground_map map = map_ground();
    drag(place_of(map, 100, 0), place_of(map, 100, -10));
    map = map_ground();
    assert_false(title_has("*"));

    xdotool("keydown shift");
    drag(place_of(map, 89.5, 10), place_of(map, 110.5, -10));
    xdotool("keyup shift key i key y");
    drag(place_of(map, 100, 0), place_of(map, 130, 20));
    xdotool("key Up ctrl+z");
    enter_name("ctrl+s", "bent");
    trk_track *saved = read_saved("bent.track.json");
    const trk_knot *knots = path_of(saved, 0).knots;
    double moved = knots[100].position.y;
    assert_near(moved, 20, map.metres_per_point);
    assert_vec3_near(knots[90].position, 90, moved, 0, 0);
    assert_vec3_near(knots[134].position, 134, moved / 2, 0, 1e-9); /* a falloff of 12 widths */
    assert_vec3_near(knots[158].position, 158, 0, 0, 0);
    assert_near(knots[100].width_left, 2, 0);

    xdotool("key ctrl+a shift+f Return");
    enter_name("ctrl+shift+s", "fitted");
    trk_track *fitted = read_saved("fitted.track.json");
    assert_in_range(path_of(fitted, 0).knot_count, 4, 30);
    trk_track_destroy(fitted);
    trk_track_destroy(saved);
    quit();
}

static void a_picture_is_scaled_traced_and_named_in_the_file(void **state) {
    (void)state;
    static const ui_point a = {200, 300}, b = {400, 300};
    assert_int_equal(symlink(SOURCE_DIR "/docs/images/viewer-laps.png", "plan.png"), 0);
    open_straight(SMALL "straight.csv");
    xdotool("key ctrl+n");
    WAIT_FOR(title_has("untitled"));
    enter_name("ctrl+o", "plan.png");
    WAIT_FOR(title_has("*"));
    pick(a);
    pick(b);
    xdotool("type --delay 0 '1,5 km\r'");
    pick(a);
    pick(b);
    enter_name("ctrl+s", "traced");
    trk_track *saved = read_saved("traced.track.json");
    trk_path_desc path = path_of(saved, 0);
    require(path.knot_count == 2);
    assert_near(v3_distance(path.knots[0].position, path.knots[1].position), 1500, 1e-6);
    trk_track_settings settings = trk_track_get_settings(saved);
    require(settings.picture);
    assert_true(settings.junctions && files_match(settings.picture->file, "plan.png"));
    trk_track_destroy(saved);
    quit();
}

static size_t recovery_file_count(void) {
    glob_t found;
    size_t count = glob("trackmesh/*.track.json", 0, NULL, &found) == 0 ? found.gl_pathc : 0;
    globfree(&found);
    return count;
}

static void work_that_a_signal_ends_is_offered_at_the_next_start(void **state) {
    (void)state;
    ground_map map = open_straight(SMALL "straight.csv");
    drag(place_of(map, 100, 0), place_of(map, 100, 30));
    WAIT_FOR(recovery_file_count() == 1);
    xdotool("key Up");
    pick(AWAY);
    end_by_signal(SIGHUP);

    open_viewer(SMALL "straight.csv");
    WAIT_FOR(file_contains("err", "unsaved work on straight.csv"));
    xdotool("key ctrl+r");
    WAIT_FOR(title_has("straight.csv *"));
    enter_name("ctrl+s", "rescued");
    trk_track *saved = read_saved("rescued.track.json");
    assert_near(path_of(saved, 0).knots[1].position.y, 30, map.metres_per_point);
    assert_near(path_of(saved, 0).knots[1].width_left, 11, 1e-9);
    trk_track_destroy(saved);
    WAIT_FOR(recovery_file_count() == 0);

    xdotool("key l");
    WAIT_FOR(recovery_file_count() == 1);
    xdotool("key ctrl+q d");
    expect_exit(0);
    assert_int_equal(recovery_file_count(), 0);
}

int main(int argc, char **argv) {
    const struct CMUnitTest tests[] = {
        desktop_test(a_panel_takes_its_clicks_and_its_slider_remeshes_as_it_moves),
        desktop_test(a_circuit_is_drawn_shaped_saved_and_exported),
        desktop_test(unsaved_work_survives_closing_opening_and_a_failed_save),
        desktop_test(neither_a_rewrite_nor_a_name_in_use_costs_any_work),
        desktop_test(saving_over_the_work_of_another_editor_asks_first),
        desktop_test(drawing_crosses_itself_and_meets_other_paths_without_changing_them),
        desktop_test(crowded_knots_move_only_once_they_are_selected),
        desktop_test(a_picture_is_scaled_traced_and_named_in_the_file),
        desktop_test(work_that_a_signal_ends_is_offered_at_the_next_start),
    };
    if (argc > 1)
        cmocka_set_test_filter(argv[1]);
    return cmocka_run_group_tests(tests, desktop_connect, desktop_disconnect);
}
