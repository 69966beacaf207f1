/* Dressing a track, and copying, pasting and mirroring parts of it. */
#include <string.h>

#include "base/vec3.h"
#include "viewer/edit/clipboard.h"
#include "viewer/edit/dressing.h"
#include "viewer/edit/fixture.h"
#include "viewer/edit/paths.h"

static const double GRAVITY = 9.81;

/* Undoes everything as one step, and closes the editor. */
static void assert_undoes_to(editor *ed, editor original) {
    assert_false(tracks_match(ed->model.track, original.model.track));
    assert_true(editor_undo(ed, NULL));
    assert_true(tracks_match(ed->model.track, original.model.track));
    editor_close(ed);
    editor_close(&original);
}

static size_t place_row(const editor *ed, size_t path, size_t row, trk_prop *props,
                        size_t capacity) {
    trk_path_details details = trk_track_details(ed->model.track, path);
    require(row < details.prop_count);
    return trk_props_place(model_mesh(&ed->model, path), &details.props[row], props, capacity);
}

static void only_the_spans_between_selected_knots_are_raised(void **state) {
    (void)state;
    editor ed = open_line(8);
    select_knots(&ed, 2, 3);
    assert_false(editor_is_raised(&ed));
    assert_true(editor_set_raised(&ed, true, NULL) && editor_is_raised(&ed));
    for (size_t i = 0; i < 8; i++)
        assert_int_equal((knot_at(&ed, i).flags & TRK_KNOT_RAISED) != 0, i == 2 || i == 3);
    assert_undoes_to(&ed, open_line(8));
}

static void a_raised_span_stays_raised_when_it_is_split_or_reversed(void **state) {
    (void)state;
    editor ed = open_line(4);
    select_knots(&ed, 0, 2);
    assert_true(editor_set_raised(&ed, true, NULL) && editor_insert_knot(&ed, 0, 0.5, NULL) &&
                editor_reverse(&ed, NULL));
    for (size_t i = 0; i < 4; i++)
        assert_int_equal((knot_at(&ed, i).flags & TRK_KNOT_RAISED) != 0, i >= 2);
    editor_close(&ed);
}

static void a_bend_is_banked_for_its_speed_where_it_is_selected(void **state) {
    (void)state;
    editor ed = open_ring(40, 200);
    select_knots(&ed, 5, 10);
    assert_true(editor_bank_bends(&ed, 20, 1, NULL));
    assert_near(knot_at(&ed, 9).bank, -atan(20 * 20 / (200 * GRAVITY)), 2e-3);
    assert_near(knot_at(&ed, 15).bank, 0, 0);
    editor_select(&ed, 0, NO_KNOT);
    assert_true(editor_bank_bends(&ed, 20, 0.1, NULL));
    assert_near(knot_at(&ed, 30).bank, -0.1, 1e-9);
    assert_undoes_to(&ed, open_ring(40, 200));
}

static void a_material_is_changed_once_and_can_be_reset(void **state) {
    (void)state;
    editor ed = open_line(3), original = open_line(3);
    assert_false(editor_can_reset_material(&ed, TRK_MATERIAL_KERB));
    assert_true(
        editor_set_material(&ed, &(trk_material){.name = "kerb", .colour = {1, 0, 0}}, NULL));
    assert_true(
        editor_set_material(&ed, &(trk_material){.name = "kerb", .colour = {0, 0, 1}}, NULL));
    trk_profile profile = editor_details(&ed).profile;
    assert_int_equal(profile.material_count, 1);
    assert_near(trk_profile_material(&profile, TRK_MATERIAL_KERB)->colour[2], 1, 0);
    assert_true(editor_can_reset_material(&ed, TRK_MATERIAL_KERB) &&
                editor_reset_material(&ed, TRK_MATERIAL_KERB, NULL));
    assert_true(tracks_match(ed.model.track, original.model.track));
    editor_close(&ed);
    editor_close(&original);
}

static void a_new_row_runs_along_the_selection_outside_its_bend(void **state) {
    (void)state;
    editor ed = open_ring(40, 200);
    select_knots(&ed, 35, 11); /* a quarter of the ring, through its start */
    assert_true(editor_add_props(&ed, TRK_MODEL_LAMP, NULL));
    trk_prop lamps[20];
    size_t count = place_row(&ed, 0, 0, lamps, 20);
    require(count == 1 + (size_t)(100 * PI / 40));
    assert_near(atan2(lamps->position.y, lamps->position.x), -PI / 4, 1e-3);
    for (size_t i = 0; i < count; i++) {
        assert_near(v3_length(lamps[i].position), 200 + 5 + 2, 0.05);
        assert_near(v3_dot(lamps[i].forward, v3_unit(lamps[i].position)), -1, 1e-3);
    }
    assert_undoes_to(&ed, open_ring(40, 200));
}

static void a_grid_is_staggered_behind_the_start(void **state) {
    (void)state;
    editor ed = open_ring(40, 200);
    assert_true(editor_add_props(&ed, TRK_MODEL_GRID_SLOT, NULL));
    trk_prop slots[2][6];
    require(place_row(&ed, 0, 0, slots[0], 6) == 6 && place_row(&ed, 0, 1, slots[1], 6) == 6);
    assert_near(slots[1][5].s, model_length(&ed.model, 0) - 8, 1e-6);
    assert_near(slots[1][0].s - slots[0][0].s, 8, 1e-6);
    assert_near(v3_length(slots[0][0].position) + v3_length(slots[1][0].position), 400, 0.05);
    assert_true(editor_set_props(&ed, 0, NULL, NULL));
    assert_int_equal(editor_details(&ed).prop_count, 1);
    assert_undoes_to(&ed, open_ring(40, 200));
}

static void every_model_gets_a_row_that_has_props_on_any_path(void **state) {
    (void)state;
    for (trk_model_kind kind = 0; kind < TRK_MODEL_KINDS; kind++) {
        editor tracks[] = {open_ring(12, 20), open_line(5)};
        for (editor *ed = tracks; ed < tracks + 2; ed++) {
            assert_true(editor_add_props(ed, kind, NULL));
            assert_true(place_row(ed, 0, 0, NULL, 0) > 0);
            editor_close(ed);
        }
    }
}

static void a_pasted_stretch_has_its_shape_its_channels_and_its_props(void **state) {
    (void)state;
    editor ed = open_ring(40, 200), other = open_empty();
    assert_true(editor_set_props(&ed, 0, &(trk_prop_row){.name = "sign", .from = 10}, NULL));
    select_knots(&ed, 7, 1);
    assert_null(editor_copy(&ed, NULL));
    select_knots(&ed, 35, 11);
    trk_track *copy = editor_copy(&ed, NULL);
    require(copy);
    double middle = (200 + 200 * cos(PI / 4)) / 2;
    assert_true(editor_paste(&other, copy, &(trk_vec3){middle, 1000, 0}, NULL));
    trk_track_destroy(copy);

    assert_int_equal(selection_size(&other.selected), 11);
    assert_near(editor_details(&other).channels->values[0], 35, 0);
    for (int s = 0; s < 314; s++)
        assert_near(
            v3_distance(trk_mesh_place(model_mesh(&other.model, 0), s, 0), (trk_vec3){0, 1000, 0}),
            200, 0.02);
    trk_prop sign;
    require(place_row(&other, 0, 0, &sign, 1) == 1);
    assert_vec3_near(sign.position, 200 * cos(0.05), 1000 + 200 * sin(0.05), 0, 0.02);
    assert_true(editor_undo(&other, NULL));
    assert_int_equal(other.model.path_count, 0);
    editor_close(&other);
    editor_close(&ed);
}

static void a_whole_loop_is_pasted_as_a_loop_clear_of_itself(void **state) {
    (void)state;
    editor ed = open_ring(40, 200);
    editor_select_all(&ed);
    trk_track *copy = editor_copy(&ed, NULL);
    require(copy && editor_paste(&ed, copy, NULL, NULL));
    trk_track_destroy(copy);
    assert_true(model_path(&ed.model, 1).closed);
    assert_true(trk_mesh_describe(model_mesh(&ed.model, 1)).min.y > 205);
    assert_undoes_to(&ed, open_ring(40, 200));
}

static void a_mirrored_stretch_keeps_its_ends_and_bends_the_other_way(void **state) {
    (void)state;
    editor ed = open_ring(40, 200);
    select_knots(&ed, 35, 11);
    assert_true(editor_mirror(&ed, (trk_vec3){1, 0, 0}, NULL));
    double chord_x = 200 * cos(PI / 4);
    assert_vec3_near(knot_at(&ed, 35).position, chord_x, -chord_x, 0, 1e-9);
    assert_vec3_near(knot_at(&ed, 0).position, 2 * chord_x - 200, 0, 0, 1e-9);
    assert_vec3_near(knot_at(&ed, 10).position, 0, 200, 0, 1e-9);
    assert_undoes_to(&ed, open_ring(40, 200));
}

static void a_mirrored_path_is_the_mirror_image_props_and_all(void **state) {
    (void)state;
    editor ed = open_rows(UNEVEN_ROWS, NULL);
    trk_prop_row row = {
        .name = "sign", .from = 50, .anchor = TRK_ANCHOR_LEFT, .across = 3, .turn = 1};
    assert_true(editor_set_props(&ed, 0, &row, NULL));
    trk_prop before, after;
    place_row(&ed, 0, 0, &before, 1);
    editor_select_all(&ed);
    assert_true(editor_mirror(&ed, (trk_vec3){0, 1, 0}, NULL)); /* in x = 30 */
    place_row(&ed, 0, 0, &after, 1);
    assert_vec3_near(after.position, 60 - before.position.x, before.position.y, before.position.z,
                     1e-3);
    assert_vec3_near(after.forward, -before.forward.x, before.forward.y, before.forward.z, 1e-4);
    assert_undoes_to(&ed, open_rows(UNEVEN_ROWS, NULL));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        scratch_test(only_the_spans_between_selected_knots_are_raised),
        scratch_test(a_raised_span_stays_raised_when_it_is_split_or_reversed),
        scratch_test(a_bend_is_banked_for_its_speed_where_it_is_selected),
        scratch_test(a_material_is_changed_once_and_can_be_reset),
        scratch_test(a_new_row_runs_along_the_selection_outside_its_bend),
        scratch_test(a_grid_is_staggered_behind_the_start),
        scratch_test(every_model_gets_a_row_that_has_props_on_any_path),
        scratch_test(a_pasted_stretch_has_its_shape_its_channels_and_its_props),
        scratch_test(a_whole_loop_is_pasted_as_a_loop_clear_of_itself),
        scratch_test(a_mirrored_stretch_keeps_its_ends_and_bends_the_other_way),
        scratch_test(a_mirrored_path_is_the_mirror_image_props_and_all),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
