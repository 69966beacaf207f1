/* Edits, undo and redo. */
#include "viewer/edit/editor.h"

#include <string.h>
#include <trackmesh/query.h>

#include "base/random.h"
#include "viewer/scratch.h"

/* Uneven, in three dimensions, with a channel, and with a repeated point. */
static const char ROWS[] = "x,y,z,width_left,width_right,bank_deg,speed\n"
                           "0,0,0,2,3,0,10\n40,5,1,2,2,5,20\n70,40,4,3,2,10,30\n70,40,4,3,2,10,35\n"
                           "50,90,2,2,2,-5,40\n-10,60,0,4,1,0,50\n";

static editor open_rows(const char *text, const trk_read_desc *desc) {
    editor ed = {0};
    trk_track *track = trk_track_read_memory(text, strlen(text), "rows", desc, NULL);
    require(track && editor_open(&ed, track, &(trk_mesh_desc){.subdivisions = 4}, NULL));
    return ed;
}

static editor open_empty(void) {
    editor ed = {0};
    require(editor_open(&ed, trk_track_create(NULL, NULL), &(trk_mesh_desc){0}, NULL));
    return ed;
}

static void save(const editor *ed, const char *file) {
    assert_true(trk_track_write(ed->model.track, file, NULL, NULL));
}

static void add(editor *ed, double x, double y) {
    assert_true(editor_add_knot(ed, (trk_vec3){x, y, 0}, NULL));
    history_end_step(&ed->history);
}

static trk_vec3 position_of(const editor *ed, size_t knot) {
    return model_path(&ed->model, 0).knots[knot].position;
}

static void knots_are_added_at_the_selected_end(void **state) {
    (void)state;
    editor ed = open_empty();
    add(&ed, 0, 0);
    add(&ed, 50, 0);
    add(&ed, 100, 0);
    ed.knot = 0;
    add(&ed, -30, 0);
    assert_int_equal(model_knot_count(&ed.model), 4);
    assert_vec3_near(position_of(&ed, 0), -30, 0, 0, 0);
    assert_vec3_near(position_of(&ed, 3), 100, 0, 0, 0);
    assert_near(model_length(&ed.model, 0), 130, 1e-3);
    editor_close(&ed);
}

static void a_knot_added_to_a_loop_joins_the_nearest_span(void **state) {
    (void)state;
    editor ed =
        open_rows("0,0\n100,0\n100,100\n0,100\n", &(trk_read_desc){.closure = TRK_CLOSURE_CLOSED});
    add(&ed, 150, 50);
    assert_int_equal(ed.knot, 2);
    assert_vec3_near(position_of(&ed, 2), 150, 50, 0, 0);
    editor_close(&ed);
}

static void check_insertion(const trk_read_desc *desc, double share) {
    enum { SAMPLES = 50 };
    editor before = open_rows(ROWS, desc);
    editor after = open_rows(ROWS, desc);
    double length = model_length(&before.model, 0);
    assert_true(editor_insert_knot(&after, 0, share * length, NULL));
    assert_int_equal(model_knot_count(&after.model), model_knot_count(&before.model) + 1);
    assert_near(model_length(&after.model, 0), length, 1e-2);
    for (int i = 0; i < SAMPLES; i++) {
        trk_sample old = trk_mesh_sample(before.model.meshes[0], length * (i + 0.5) / SAMPLES);
        trk_sample now = trk_mesh_sample(after.model.meshes[0], old.s);
        assert_near(v3_distance(now.position, old.position), 0, 1e-2);
        assert_near(now.width_left, old.width_left, 1e-3);
        assert_near(now.width_right, old.width_right, 1e-3);
        assert_near(now.bank, old.bank, 1e-3);
    }
    editor_close(&before);
    editor_close(&after);
}

static void inserting_a_knot_keeps_the_shape(void **state) {
    (void)state;
    for (trk_curve curve = TRK_CURVE_SPLINE; curve <= TRK_CURVE_POLYLINE; curve++)
        for (trk_closure closure = TRK_CLOSURE_OPEN; closure <= TRK_CLOSURE_CLOSED; closure++)
            for (int tenth = 0; tenth < 10; tenth++)
                check_insertion(&(trk_read_desc){.curve = &curve, .closure = closure},
                                (tenth + 0.5) / 10);
}

static void a_handle_turns_its_opposite_unless_a_corner_is_asked_for(void **state) {
    (void)state;
    editor ed = open_rows("0,0\n30,0\n60,0\n", NULL);
    ed.knot = 1;
    assert_true(editor_move_part(&ed, PART_OUT, (trk_vec3){30, 20, 0}, false, NULL));
    assert_vec3_near(editor_part(&ed, PART_IN), 30, -10, 0, 1e-9);
    assert_true(editor_move_part(&ed, PART_OUT, (trk_vec3){50, 0, 0}, true, NULL));
    assert_true(editor_move_part(&ed, PART_OUT, (trk_vec3){50, 5, 0}, false, NULL));
    assert_vec3_near(editor_part(&ed, PART_IN), 30, -10, 0, 1e-9);
    assert_vec3_near(editor_part(&ed, PART_OUT), 50, 5, 0, 1e-9);
    editor_close(&ed);
}

static void a_drag_is_one_step_and_one_change(void **state) {
    (void)state;
    editor ed = open_rows(ROWS, NULL);
    ed.knot = 1;
    for (int y = 6; y <= 30; y++)
        assert_true(editor_move_part(&ed, PART_POSITION, (trk_vec3){40, y, 1}, false, NULL));
    history_end_step(&ed.history);
    assert_int_equal(ed.history.count, 1);
    assert_true(editor_undo(&ed, NULL));
    assert_vec3_near(position_of(&ed, 1), 40, 5, 1, 0);
    assert_true(editor_redo(&ed, NULL));
    assert_vec3_near(position_of(&ed, 1), 40, 30, 1, 0);
    editor_close(&ed);
}

static void a_cancelled_drag_leaves_no_trace(void **state) {
    (void)state;
    editor ed = open_rows(ROWS, NULL);
    ed.knot = 1;
    assert_true(editor_move_part(&ed, PART_POSITION, (trk_vec3){1, 2, 3}, false, NULL));
    assert_true(history_cancel_step(&ed.history, &ed.model, NULL));
    assert_true(editor_redo(&ed, NULL));
    assert_vec3_near(position_of(&ed, 1), 40, 5, 1, 0);
    assert_true(history_is_saved(&ed.history));
    editor_close(&ed);
}

static void a_refused_edit_keeps_the_track_and_the_redo(void **state) {
    (void)state;
    editor ed = open_rows(ROWS, NULL);
    add(&ed, -50, 0);
    assert_true(editor_undo(&ed, NULL));
    trk_error error;
    assert_false(editor_add_knot(&ed, (trk_vec3){NAN, 0, 0}, &error));
    assert_int_equal(error.status, TRK_ERROR_INPUT);
    assert_true(history_is_saved(&ed.history));
    assert_true(editor_redo(&ed, NULL));
    assert_vec3_near(position_of(&ed, 6), -50, 0, 0, 0);
    editor_close(&ed);
}

static void a_track_is_saved_only_at_the_step_that_was_saved(void **state) {
    (void)state;
    editor ed = open_empty();
    add(&ed, 0, 0);
    add(&ed, 50, 0);
    history_mark_saved(&ed.history);
    assert_true(editor_undo(&ed, NULL));
    assert_false(history_is_saved(&ed.history));
    assert_true(editor_redo(&ed, NULL));
    assert_true(history_is_saved(&ed.history));
    assert_true(editor_undo(&ed, NULL));
    add(&ed, 0, 50);
    assert_false(history_is_saved(&ed.history));
    editor_close(&ed);
}

static bool edit_knot_at_random(editor *ed, uint64_t *seed, trk_vec3 place) {
    trk_knot knot = editor_knot(ed);
    switch (random_below(seed, 4)) {
    case 0:
        knot.width_left = random_between(seed, 0, 5);
        knot.bank = random_between(seed, -1, 1);
        return editor_set_knot(ed, &knot, NULL);
    case 1:
        return editor_move_part(ed, (knot_part)random_below(seed, 3), place, random_below(seed, 2),
                                NULL);
    default:
        return editor_delete_knot(ed, NULL);
    }
}

static bool edit_at_random(editor *ed, uint64_t *seed) {
    trk_vec3 place = {random_between(seed, -99, 99), random_between(seed, -99, 99),
                      random_between(seed, 0, 9)};
    ed->path = random_below(seed, ed->model.path_count + (random_below(seed, 9) == 0) +
                                      !ed->model.path_count);
    trk_path_desc path = model_path(&ed->model, ed->path);
    ed->knot = path.knot_count ? random_below(seed, path.knot_count) : NO_KNOT;
    double length = model_length(&ed->model, ed->path);
    switch (path.knot_count ? random_below(seed, 12) : 0) {
    case 0:
    case 1:
        return editor_add_knot(ed, place, NULL);
    case 2:
        return length == 0 ||
               editor_insert_knot(ed, ed->path, random_between(seed, 0, length), NULL);
    case 3:
        path.closed = random_below(seed, 2);
        path.curve = (trk_curve)random_below(seed, 2);
        path.frame = (trk_frame)random_below(seed, 3);
        return editor_set_style(ed, &path, NULL);
    case 4:
        return editor_set_profile(ed, (trk_profile_kind)random_below(seed, TRK_PROFILE_CUSTOM),
                                  NULL);
    case 5:
        return editor_scale_widths(ed, random_between(seed, 0.5, 2), NULL);
    case 6:
        return editor_undo(ed, NULL);
    default:
        return edit_knot_at_random(ed, seed, place);
    }
}

static void random_edits_all_undone_give_back_the_same_file(void **state) {
    (void)state;
    enum { SEEDS = 12, EDITS = 150 };
    for (uint64_t run = 1; run <= SEEDS; run++) {
        uint64_t seed = run;
        editor ed = open_rows(ROWS, NULL);
        save(&ed, "first.track.json");
        for (int i = 0; i < EDITS; i++) {
            assert_true(edit_at_random(&ed, &seed));
            if (random_below(&seed, 3) > 0)
                history_end_step(&ed.history);
        }
        add(&ed, 500, 500);
        save(&ed, "edited.track.json");
        assert_false(files_match("first.track.json", "edited.track.json"));

        while (ed.history.done > 0)
            assert_true(editor_undo(&ed, NULL));
        save(&ed, "undone.track.json");
        assert_true(files_match("first.track.json", "undone.track.json"));
        assert_true(history_is_saved(&ed.history));

        while (ed.history.done < ed.history.count)
            assert_true(editor_redo(&ed, NULL));
        save(&ed, "redone.track.json");
        assert_true(files_match("edited.track.json", "redone.track.json"));
        editor_close(&ed);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(knots_are_added_at_the_selected_end),
        cmocka_unit_test(a_knot_added_to_a_loop_joins_the_nearest_span),
        cmocka_unit_test(inserting_a_knot_keeps_the_shape),
        cmocka_unit_test(a_handle_turns_its_opposite_unless_a_corner_is_asked_for),
        cmocka_unit_test(a_drag_is_one_step_and_one_change),
        cmocka_unit_test(a_cancelled_drag_leaves_no_trace),
        cmocka_unit_test(a_refused_edit_keeps_the_track_and_the_redo),
        cmocka_unit_test(a_track_is_saved_only_at_the_step_that_was_saved),
        scratch_test(random_edits_all_undone_give_back_the_same_file),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
