/* Roads that end on a road that is dragged. */
#include "track/roads.h"
#include "viewer/edit/reshape.h"

/* A street along y = 0, a road that ends on it at x = 30, a lane that ends on that road, an elbow
 * at the street's end, and a road that ends high above the street. */
static editor open_town(bool junctions) {
    trk_track *track =
        trk_track_create_with(&(trk_track_settings){.junctions = junctions}, NULL, NULL);
    add_road(track, (trk_vec3){0, 0, 0}, (trk_vec3){100, 0, 0}, 10);
    add_road(track, (trk_vec3){30, -80, 0}, (trk_vec3){30, 0, 0}, 10);
    add_road(track, (trk_vec3){30, -40, 0}, (trk_vec3){-50, -40, 0}, 10);
    add_road(track, (trk_vec3){100, 0, 0}, (trk_vec3){100, 70, 0}, 10);
    add_road(track, (trk_vec3){60, 80, 8}, (trk_vec3){60, 0, 8}, 10);
    editor ed = {0};
    require(editor_open(&ed, track, &(trk_mesh_desc){0}, NULL));
    return ed;
}

static trk_vec3 knot_of(const editor *ed, size_t path, size_t knot) {
    return model_path(&ed->model, path).knots[knot].position;
}

static void ends_keep_their_places_on_a_dragged_street_until_it_is_undone(void **state) {
    (void)state;
    editor ed = open_town(true);
    editor_select_path(&ed, 0);
    require(editor_reshape(&ed, 0, &(reshaping){.shift = {10, 20, 1}}, NULL));
    assert_vec3_near(knot_of(&ed, 1, 1), 40, 20, 1, 1e-4);
    assert_vec3_near(knot_of(&ed, 2, 0), 35, -30, 0.5, 1e-3);
    assert_vec3_near(knot_of(&ed, 3, 0), 110, 20, 1, 1e-4);
    assert_vec3_near(knot_of(&ed, 1, 0), 30, -80, 0, 0);
    assert_vec3_near(knot_of(&ed, 4, 1), 60, 0, 8, 0);
    history_end_step(&ed.history);
    require(editor_undo(&ed, NULL));
    assert_vec3_near(knot_of(&ed, 1, 1), 30, 0, 0, 0);
    assert_vec3_near(knot_of(&ed, 2, 0), 30, -40, 0, 0);
    editor_close(&ed);
}

static void dragging_just_an_end_parts_two_roads(void **state) {
    (void)state;
    editor ed = open_town(true);
    editor_select(&ed, 0, 1);
    require(editor_reshape(&ed, 0, &(reshaping){.shift = {0, -20, 0}}, NULL));
    assert_vec3_near(knot_of(&ed, 3, 0), 100, 0, 0, 0);
    assert_vec3_near(knot_of(&ed, 1, 1), 30, -6, 0, 1e-3);
    editor_close(&ed);
}

static void nothing_follows_without_junctions(void **state) {
    (void)state;
    editor ed = open_town(false);
    editor_select_path(&ed, 0);
    require(editor_reshape(&ed, 0, &(reshaping){.shift = {10, 20, 1}}, NULL));
    assert_vec3_near(knot_of(&ed, 1, 1), 30, 0, 0, 0);
    editor_close(&ed);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(ends_keep_their_places_on_a_dragged_street_until_it_is_undone),
        cmocka_unit_test(dragging_just_an_end_parts_two_roads),
        cmocka_unit_test(nothing_follows_without_junctions),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
