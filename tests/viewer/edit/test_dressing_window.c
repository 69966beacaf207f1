/* Dressing, driving and exporting a track in a real window. */
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "base/array.h"
#include "base/vec3.h"
#include "viewer/routines.h"

#define TALL "--size 900x760 --view top "

static void select_middle_to_end(ground_map map) {
    pick(place_of(map, 100, 0));
    xdotool("keydown shift");
    pick(place_of(map, 200, 0));
    xdotool("keyup shift");
    WAIT_FOR(panel_says("2 knots"));
}

static void a_track_is_dressed_by_its_controls_and_each_step_is_undone(void **state) {
    (void)state;
    assert_int_equal(symlink(SOURCE_DIR "/docs/images/viewer-laps.png", "paving.png"), 0);
    select_middle_to_end(open_straight(TALL "straight.csv"));
    press("Raised on supports");
    press("Dress");
    choose("Profile", "circuit");
    choose("Material", "kerb");
    type_into("Colour", "#0000ff");
    choose("Material", "asphalt");
    choose("Texture", "Open a PNG or JPEG");
    WAIT_FOR(find_control("Open a texture/Name").found);
    xdotool("type --delay 0 'paving.png\r'");
    WAIT_FOR(control_shows("Texture", ".png"));
    choose("Ground", "none");
    press("Props");
    choose("Add a row", "lamp");
    type_into("Spacing", "25");
    press("Copy to other side");
    enter_name("ctrl+s", "dressed");

    trk_track *saved = read_saved("dressed.track.json");
    trk_path_details details = trk_track_details(saved, 0);
    const trk_knot *knots = trk_path_describe(trk_track_path(saved, 0)).knots;
    assert_true(knots[1].flags & TRK_KNOT_RAISED && !(knots[0].flags & TRK_KNOT_RAISED));
    assert_int_equal(details.profile.kind, TRK_PROFILE_CIRCUIT);
    const double *kerb = trk_profile_material(&details.profile, TRK_MATERIAL_KERB)->colour;
    assert_vec3_near(((trk_vec3){kerb[0], kerb[1], kerb[2]}), 0, 0, 1, 0);
    assert_true(files_match(trk_profile_material(&details.profile, 0)->texture, "paving.png"));
    assert_int_equal(trk_track_get_settings(saved).ground, TRK_GROUND_OFF);
    require(details.prop_count == 2);
    for (const trk_prop_row *row = details.props; row < details.props + 2; row++) {
        assert_int_equal(row->model, TRK_MODEL_LAMP);
        assert_near(row->spacing, 25, 0);
        assert_near(row->from, 100, 1e-6);
    }
    assert_int_equal(details.props[0].anchor + details.props[1].anchor,
                     TRK_ANCHOR_LEFT + TRK_ANCHOR_RIGHT);
    trk_track_destroy(saved);

    xdotool("key --repeat 7 ctrl+z"); /* all but the first of eight steps */
    enter_name("ctrl+shift+s", "bare");
    WAIT_FOR(file_contains("bare.track.json", "raised"));
    assert_false(file_contains("bare.track.json", "circuit") ||
                 file_contains("bare.track.json", "lamp"));
    quit();
}

static void a_copy_is_pasted_at_the_cursor(void **state) {
    (void)state;
    ground_map map = open_straight(TALL "straight.csv");
    select_middle_to_end(map);
    hover(place_of(map, 70, -60));
    xdotool("key ctrl+c ctrl+v");
    trk_location at = pick(place_of(map, 45, -55));
    assert_true(at.hit);
    assert_near(at.s, 25, 2 * map.metres_per_point);
    xdotool("key ctrl+z");
    quit();
}

static void controls_stay_in_place_as_the_selection_changes(void **state) {
    (void)state;
    static const char *const names[] = {
        "Soft", "Smooth", "Split", "Height", "Up", "up z", "Raised on supports", "right kerb"};
    ui_rect places[COUNT_OF(names)];
    ground_map map = open_straight(TALL "--profile road straight.csv");
    for (size_t i = 0; i < COUNT_OF(names); i++)
        places[i] = control_place(names[i]);
    select_middle_to_end(map);
    xdotool("key i g");
    choose("Up", "upright");
    WAIT_FOR(control_shows("Up", "pinned"));
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        ui_rect now = control_place(names[i]);
        assert_memory_equal(&now, &places[i], sizeof now);
    }
}

/* Once the control is in sight. */
static void assert_nothing_is_clipped(const char *name) {
    hover_control(name);
    char *listed = read_text("controls");
    if (strstr(listed, "clipped"))
        fail_msg("a control is clipped:\n%s", listed);
    free(listed);
}

static void no_control_is_clipped_in_any_tab(void **state) {
    (void)state;
    static const char *const tabs[][2] = {{"Knots", "Height"},    {"Path", "Curve"},
                                          {"Dress", "Profile"},   {"Props", "Side"},
                                          {"Laps", "Remove all"}, {"View", "Quality"}};
    open_viewer(TALL SOURCE_DIR "/examples/pit-lane.track.json --line " SOURCE_DIR
                                "/examples/circuit-lap.csv");
    xdotool("key ctrl+a i g");
    for (size_t i = 0; i < COUNT_OF(tabs); i++) {
        press(tabs[i][0]);
        assert_nothing_is_clipped(tabs[i][1]);
    }
    assert_false(find_control("Wireframe").found);
    press("Debugging");
    assert_nothing_is_clipped("Wireframe");
    press("Export");
    assert_nothing_is_clipped("Collider");
}

static void the_export_dialog_writes_what_the_command_does(void **state) {
    (void)state;
    write_text("line.csv", "x,y\n0,2\n100,-2\n200,2\n");
    open_straight(TALL "straight.csv --line line.csv");
    press("Export");
    press("Collider");
    press("Open lines");
    press("Z up");
    type_into("Tile", "7");
    press("Export/Export");
    WAIT_FOR(panel_says("straight.glb"));
    press("Export");
    press("TUM");
    type_into("Step", "12.5");
    press("Export/Export");
    WAIT_FOR(panel_says("straight.tum"));
    quit();

    launch("\"$trackmesh\" export straight.csv -o same.glb --collider --line line.csv --axes z-up "
           "--tile 7");
    expect_exit(0);
    assert_true(files_match("straight.glb", "same.glb"));
    launch("\"$trackmesh\" export straight.csv -o same.tum --step 12.5");
    expect_exit(0);
    assert_true(files_match("straight.tum", "same.tum"));
}

static double speed_shown(void) {
    return strtod(find_control("speed/text").value, NULL);
}

/* The place on the road just behind the car. */
static trk_location behind_car(void) {
    ui_rect scene = control_place("scene");
    return pick((ui_point){scene.x + 0.4 * scene.width, scene.y + 0.8 * scene.height});
}

static void the_arrow_keys_drive_a_car_that_goes_up_with_the_road(void **state) {
    (void)state;
    write_text("long.csv", "x,y,width\n0,0,20\n100,0,20\n3000,0,20\n");
    open_viewer("--size 640x480 long.csv");
    xdotool("key ctrl+a shift+r keydown Up");
    WAIT_FOR(speed_shown() > 40);
    xdotool("keyup Up keydown Down");
    WAIT_FOR(speed_shown() < 15);
    xdotool("keyup Down key Return");
    WAIT_FOR(speed_shown() == 0);
    assert_false(title_has("*")); /* the keys have changed no width */

    xdotool("key --repeat 10 Prior"); /* a metre each */
    WAIT_FOR(title_has("*"));
    trk_location at;
    WAIT_FOR((at = behind_car()).hit && fabs(at.z - 10) < 1e-3 && at.s > 5);
    xdotool("key Escape");
    WAIT_FOR(!find_control("speed/text").found);
    xdotool("key ctrl+q d");
    expect_exit(0);
}

int main(int argc, char **argv) {
    const struct CMUnitTest tests[] = {
        desktop_test(a_track_is_dressed_by_its_controls_and_each_step_is_undone),
        desktop_test(a_copy_is_pasted_at_the_cursor),
        desktop_test(controls_stay_in_place_as_the_selection_changes),
        desktop_test(no_control_is_clipped_in_any_tab),
        desktop_test(the_export_dialog_writes_what_the_command_does),
        desktop_test(the_arrow_keys_drive_a_car_that_goes_up_with_the_road),
    };
    if (argc > 1)
        cmocka_set_test_filter(argv[1]);
    return cmocka_run_group_tests(tests, desktop_connect, desktop_disconnect);
}
