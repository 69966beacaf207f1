/* Selecting, editing single knots, undo and redo. */
#include "base/random.h"
#include "viewer/edit/fixture.h"
#include "viewer/edit/reshape.h"

static void a_selection_agrees_with_a_table_of_flags(void **state) {
    (void)state;
    enum { PATHS = 3, KNOTS = 24, CHANGES = 2000 };
    bool flags[PATHS][KNOTS] = {0};
    selection set = {0};
    uint64_t seed = 1;
    for (int i = 0; i < CHANGES; i++) {
        knot_range range = {random_below(&seed, PATHS), random_below(&seed, KNOTS), 0};
        range.count = random_below(&seed, (KNOTS - range.first) / 2 + 2);
        bool adds = random_below(&seed, 2);
        assert_true((adds ? selection_add : selection_remove)(&set, range));
        for (size_t knot = range.first; knot < range.first + range.count; knot++)
            flags[range.path][knot] = adds;
        size_t runs = 0;
        for (size_t path = 0; path < PATHS; path++) {
            for (size_t knot = 0; knot < KNOTS; knot++) {
                assert_int_equal(selection_has(&set, path, knot), flags[path][knot]);
                runs += flags[path][knot] && (knot == 0 || !flags[path][knot - 1]);
            }
        }
        assert_int_equal(set.count, runs);
    }
    selection_free(&set);
}

static void a_range_on_a_loop_takes_the_shorter_way_and_is_one_stretch(void **state) {
    (void)state;
    editor ed = open_ring(20, 100);
    editor_select(&ed, 0, 18);
    editor_select_up_to(&ed, 0, 2);
    editor_toggle(&ed, 0, 9);
    assert_int_equal(selection_size(&ed.selected), 6);
    size_t cursor = 0;
    knot_range stretch;
    assert_true(editor_next_stretch(&ed, &cursor, &stretch));
    assert_true(stretch.first == 9 && stretch.count == 1);
    assert_true(editor_next_stretch(&ed, &cursor, &stretch));
    assert_true(stretch.first == 18 && stretch.count == 5);
    assert_false(editor_next_stretch(&ed, &cursor, &stretch));
    editor_toggle(&ed, 0, 9);
    assert_true(selection_has(&ed.selected, ed.path, ed.knot));
    editor_close(&ed);
}

static void knots_are_added_at_the_selected_end(void **state) {
    (void)state;
    editor ed = open_empty();
    add_knot(&ed, 0, 0, 0);
    add_knot(&ed, 50, 0, 0);
    add_knot(&ed, 100, 0, 0);
    editor_select(&ed, 0, 0);
    add_knot(&ed, -30, 0, 0);
    assert_int_equal(model_knot_count(&ed.model), 4);
    assert_vec3_near(knot_at(&ed, 0).position, -30, 0, 0, 0);
    assert_vec3_near(knot_at(&ed, 3).position, 100, 0, 0, 0);
    assert_near(model_length(&ed.model, 0), 130, 1e-3);
    editor_close(&ed);
}

static void a_new_track_has_junctions_and_stays_between_its_heights(void **state) {
    (void)state;
    static const double heights[] = {0, 0, 6, 6, 0};
    editor ed = open_empty();
    for (int i = 0; i < 5; i++)
        add_knot(&ed, 40 * i, 0, heights[i]);
    assert_true(trk_track_get_settings(ed.model.track).junctions);
    for (int s = 0; s < 160; s++)
        assert_near(trk_mesh_sample(model_mesh(&ed.model, 0), s).position.z, 3, 3 + 1e-6);
    editor_close(&ed);
}

static void a_knot_added_to_a_loop_joins_the_nearest_span(void **state) {
    (void)state;
    editor ed =
        open_rows("0,0\n100,0\n100,100\n0,100\n", &(trk_read_desc){.closure = TRK_CLOSURE_CLOSED});
    add_knot(&ed, 150, 50, 0);
    assert_int_equal(ed.knot, 2);
    assert_vec3_near(knot_at(&ed, 2).position, 150, 50, 0, 0);
    editor_close(&ed);
}

static void check_insertion(const trk_read_desc *desc, double share) {
    enum { SAMPLES = 50 };
    editor before = open_rows(UNEVEN_ROWS, desc);
    editor after = open_rows(UNEVEN_ROWS, desc);
    double length = model_length(&before.model, 0);
    assert_true(editor_insert_knot(&after, 0, share * length, NULL));
    assert_int_equal(model_knot_count(&after.model), model_knot_count(&before.model) + 1);
    /* A smooth curve settles a little round a new handle, and eases its widths anew. */
    double slack = *desc->curve == TRK_CURVE_SMOOTH ? 0.1 : 0;
    assert_near(model_length(&after.model, 0), length, 1e-2 + slack);
    for (int i = 0; i < SAMPLES; i++) {
        trk_sample old =
            trk_mesh_sample(model_mesh(&before.model, 0), length * (i + 0.5) / SAMPLES);
        trk_sample now = trk_mesh_sample(model_mesh(&after.model, 0), old.s);
        assert_near(v3_distance(now.position, old.position), 0, 1e-2 + slack);
        assert_near(now.width_left, old.width_left, 1e-3 + 2 * slack);
        assert_near(now.width_right, old.width_right, 1e-3 + 2 * slack);
        assert_near(now.bank, old.bank, 1e-3 + slack / 4);
    }
    editor_close(&before);
    editor_close(&after);
}

static void inserting_a_knot_keeps_the_shape(void **state) {
    (void)state;
    for (trk_curve curve = TRK_CURVE_SPLINE; curve <= TRK_CURVE_SMOOTH; curve++)
        for (trk_closure closure = TRK_CLOSURE_OPEN; closure <= TRK_CLOSURE_CLOSED; closure++)
            for (int tenth = 0; tenth < 10; tenth++)
                check_insertion(&(trk_read_desc){.curve = &curve, .closure = closure},
                                (tenth + 0.5) / 10);
}

static void a_handle_turns_its_opposite_unless_a_corner_is_asked_for(void **state) {
    (void)state;
    editor ed = open_rows("0,0\n30,0\n60,0\n", NULL);
    editor_select(&ed, 0, 1);
    assert_true(editor_move_handle(&ed, PART_OUT, (trk_vec3){30, 20, 0}, false, NULL));
    assert_vec3_near(editor_part(&ed, PART_IN), 30, -10, 0, 1e-9);
    assert_true(editor_move_handle(&ed, PART_OUT, (trk_vec3){50, 0, 0}, true, NULL));
    assert_true(editor_move_handle(&ed, PART_OUT, (trk_vec3){50, 5, 0}, false, NULL));
    assert_vec3_near(editor_part(&ed, PART_IN), 30, -10, 0, 1e-9);
    assert_vec3_near(editor_part(&ed, PART_OUT), 50, 5, 0, 1e-9);
    editor_close(&ed);
}

/* Its exit is so far beside its entry that it is never within 10 degrees of the vertical. */
static void a_loop_that_moves_aside_can_be_turned_upside_down(void **state) {
    (void)state;
    enum { STEPS = 8, RADIUS = 15 };
    editor ed = open_empty();
    add_knot(&ed, -60, 0, 0);
    for (int i = 0; i <= STEPS; i++) {
        double angle = 2 * PI * i / STEPS;
        add_knot(&ed, RADIUS * sin(angle), 30.0 * i / STEPS, RADIUS * (1 - cos(angle)));
    }
    add_knot(&ed, 60, 30, 0);
    size_t top = 1 + STEPS / 2;
    assert_true(editor_sample_knot(&ed, 0, top).normal.z > 0.9);

    select_knots(&ed, 2, STEPS - 1);
    assert_true(editor_point_up_inwards(&ed, NULL));
    assert_true(editor_sample_knot(&ed, 0, top).normal.z < -0.99);
    assert_true(editor_sample_knot(&ed, 0, 0).normal.z > 0.99);
    assert_true(editor_sample_knot(&ed, 0, STEPS + 2).normal.z > 0.99);

    assert_true(editor_set_up(&ed, NULL, NULL));
    editor_select(&ed, 0, top);
    assert_true(editor_set_up(&ed, &(trk_vec3){0, 0, -1}, NULL));
    assert_true(editor_sample_knot(&ed, 0, top).normal.z < -0.99);
    editor_close(&ed);
}

static void deleting_many_knots_is_one_step_and_undo_selects_them_again(void **state) {
    (void)state;
    editor ed = open_line(10);
    editor_select(&ed, 1, NO_KNOT);
    add_knot(&ed, 0, 50, 0);
    editor_select_range(&ed, (knot_range){0, 1, 2});
    editor_select_range(&ed, (knot_range){0, 6, 3});
    assert_true(editor_delete_selection(&ed, NULL));
    assert_int_equal(ed.model.path_count, 1);
    assert_int_equal(model_knot_count(&ed.model), 5);
    assert_near(knot_at(&ed, 1).position.x, 3, 0);
    assert_near(knot_at(&ed, 4).position.x, 9, 0);
    assert_true(editor_undo(&ed, NULL));
    assert_int_equal(model_knot_count(&ed.model), 11);
    assert_int_equal(selection_size(&ed.selected), 6);
    assert_near(trk_track_details(ed.model.track, 0).channels->values[7], 7, 0);
    editor_close(&ed);
}

static void a_cancelled_drag_leaves_no_trace(void **state) {
    (void)state;
    editor ed = open_rows(UNEVEN_ROWS, NULL);
    editor_select(&ed, 0, 1);
    assert_true(editor_reshape(&ed, 0, &(reshaping){.shift = {1, 2, 3}}, NULL));
    assert_true(editor_cancel_step(&ed, NULL));
    assert_true(editor_redo(&ed, NULL));
    assert_vec3_near(knot_at(&ed, 1).position, 40, 5, 1, 0);
    assert_true(history_is_saved(&ed.history));
    editor_close(&ed);
}

static void a_refused_edit_keeps_the_track_and_the_redo(void **state) {
    (void)state;
    editor ed = open_rows(UNEVEN_ROWS, NULL);
    add_knot(&ed, -50, 0, 0);
    assert_true(editor_undo(&ed, NULL));
    trk_error error;
    assert_false(editor_add_knot(&ed, (trk_vec3){NAN, 0, 0}, &error));
    assert_int_equal(error.status, TRK_ERROR_INPUT);

    /* The first knot can take this, and the last is thrown out of range. */
    editor_select(&ed, 0, 0);
    editor_toggle(&ed, 0, 5);
    reshaping how = {.scale_gain.y = TRK_MAX_COORDINATE, .shift.x = 1};
    assert_false(editor_reshape(&ed, 0, &how, NULL));
    assert_vec3_near(knot_at(&ed, 0).position, 0, 0, 0, 0);
    assert_true(history_is_saved(&ed.history));
    assert_true(editor_redo(&ed, NULL));
    assert_vec3_near(knot_at(&ed, 6).position, -50, 0, 0, 0);
    editor_close(&ed);
}

static void a_track_is_saved_only_at_the_step_that_was_saved(void **state) {
    (void)state;
    editor ed = open_empty();
    add_knot(&ed, 0, 0, 0);
    add_knot(&ed, 50, 0, 0);
    history_mark_saved(&ed.history);
    assert_true(editor_undo(&ed, NULL));
    assert_false(history_is_saved(&ed.history));
    assert_true(editor_redo(&ed, NULL));
    assert_true(history_is_saved(&ed.history));
    assert_true(editor_undo(&ed, NULL));
    add_knot(&ed, 0, 50, 0);
    assert_false(history_is_saved(&ed.history));
    editor_close(&ed);
}

static void assert_selection_exists(const editor *ed) {
    assert_true(ed->path <= ed->model.path_count);
    assert_true(ed->selected.count == 0 ? ed->knot == NO_KNOT
                                        : selection_has(&ed->selected, ed->path, ed->knot));
    for (size_t i = 0; i < ed->selected.count; i++) {
        knot_range range = ed->selected.ranges[i];
        assert_true(range.first + range.count <= model_path(&ed->model, range.path).knot_count);
    }
}

static void check_random_edits(uint64_t seed) {
    enum { EDITS = 120 };
    editor first = open_rows(UNEVEN_ROWS, NULL);
    editor ed = open_rows(UNEVEN_ROWS, NULL);
    for (int i = 0; i < EDITS; i++) {
        edit_at_random(&ed, &seed);
        assert_selection_exists(&ed);
        if (random_below(&seed, 3) > 0)
            history_end_step(&ed.history);
    }
    add_knot(&ed, 500, 500, 0);
    assert_true(trk_track_write(ed.model.track, "edited.track.json", NULL, NULL));
    assert_false(tracks_match(first.model.track, ed.model.track));

    for (; ed.history.done > 0; assert_selection_exists(&ed))
        assert_true(editor_undo(&ed, NULL));
    assert_true(tracks_match(first.model.track, ed.model.track));
    assert_true(history_is_saved(&ed.history));

    for (; ed.history.done < ed.history.count; assert_selection_exists(&ed))
        assert_true(editor_redo(&ed, NULL));
    assert_true(trk_track_write(ed.model.track, "redone.track.json", NULL, NULL));
    assert_true(files_match("edited.track.json", "redone.track.json"));
    editor_close(&ed);
    editor_close(&first);
}

static void random_edits_all_undone_give_back_the_same_file(void **state) {
    (void)state;
    for (uint64_t seed = 1; seed <= 5; seed++)
        check_random_edits(seed);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_selection_agrees_with_a_table_of_flags),
        cmocka_unit_test(a_range_on_a_loop_takes_the_shorter_way_and_is_one_stretch),
        cmocka_unit_test(knots_are_added_at_the_selected_end),
        cmocka_unit_test(a_new_track_has_junctions_and_stays_between_its_heights),
        cmocka_unit_test(a_knot_added_to_a_loop_joins_the_nearest_span),
        cmocka_unit_test(inserting_a_knot_keeps_the_shape),
        cmocka_unit_test(a_handle_turns_its_opposite_unless_a_corner_is_asked_for),
        cmocka_unit_test(a_loop_that_moves_aside_can_be_turned_upside_down),
        cmocka_unit_test(deleting_many_knots_is_one_step_and_undo_selects_them_again),
        cmocka_unit_test(a_cancelled_drag_leaves_no_trace),
        cmocka_unit_test(a_refused_edit_keeps_the_track_and_the_redo),
        cmocka_unit_test(a_track_is_saved_only_at_the_step_that_was_saved),
        scratch_test(random_edits_all_undone_give_back_the_same_file),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
