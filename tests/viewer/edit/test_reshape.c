/* Edits of many knots and of whole paths. */
#include "viewer/edit/dressing.h"
#include "viewer/edit/fixture.h"
#include "viewer/edit/paths.h"
#include "viewer/edit/proposal.h"
#include "viewer/edit/reshape.h"
#include "viewer/edit/settings.h"

static const double *numbers_of(const editor *ed) {
    return trk_track_details(ed->model.track, 0).channels->values;
}

static void a_selection_is_scaled_turned_and_shifted_with_its_handles(void **state) {
    (void)state;
    editor ed = open_line(6);
    editor_select(&ed, 0, 3);
    assert_true(editor_move_handle(&ed, PART_OUT, (trk_vec3){3.25, 0, 0}, false, NULL));
    assert_true(editor_set_up(&ed, &(trk_vec3){0, 1, 1}, NULL));
    select_knots(&ed, 2, 2);
    reshaping how = {.pivot = {2, 0, 0},
                     .scale_gain = {1, 1, 1},
                     .axis = {0, 0, 1},
                     .angle = PI / 2,
                     .shift = {0, 0, 7}};
    assert_true(editor_reshape(&ed, 0, &how, NULL));
    assert_vec3_near(knot_at(&ed, 2).position, 2, 0, 7, 1e-12);
    assert_vec3_near(knot_at(&ed, 3).position, 2, 2, 7, 1e-12);
    assert_vec3_near(knot_at(&ed, 3).out, 0, 0.5, 0, 1e-12);
    assert_vec3_near(knot_at(&ed, 3).up, -1, 0, 1, 1e-12);
    assert_vec3_near(knot_at(&ed, 4).position, 4, 0, 0, 0);
    editor_close(&ed);
}

static void values_are_set_on_the_selection_and_fade_with_the_falloff(void **state) {
    (void)state;
    editor ed = open_line(100);
    select_knots(&ed, 40, 10);
    reshaping how = {.scale_gain.z = -1, .shift.z = 4, .width_left = {-1, 9}, .bank = {-1, 0.2}};
    assert_true(editor_reshape(&ed, 20, &how, NULL));
    static const struct {
        size_t knot;
        double weight;
    } expected[] = {{20, 0}, {30, 0.5}, {40, 1}, {49, 1}, {59, 0.5}, {69, 0}, {99, 0}};
    for (size_t i = 0; i < sizeof expected / sizeof *expected; i++) {
        trk_knot knot = knot_at(&ed, expected[i].knot);
        assert_vec3_near(knot.position, (double)expected[i].knot, 0, 4 * expected[i].weight, 1e-12);
        assert_near(knot.width_left, 5 + 4 * expected[i].weight, 1e-12);
        assert_near(knot.width_right, 5, 0);
        assert_near(knot.bank, 0.2 * expected[i].weight, 1e-12);
    }
    editor_close(&ed);
}

/* Half way down, the falloff's slope is 15/8 of its mean. */
static void handles_lean_with_the_falloff(void **state) {
    (void)state;
    editor ed = open_line(100);
    editor_select(&ed, 0, 30);
    assert_true(editor_move_handle(&ed, PART_OUT, (trk_vec3){30.3, 0, 0}, false, NULL));
    editor_select(&ed, 0, 50);
    assert_true(editor_reshape(&ed, 40, &(reshaping){.shift.y = 8}, NULL));
    trk_knot knot = knot_at(&ed, 30);
    assert_near(knot.out.y / knot.out.x, 15.0 / 8 * 8 / 40, 1e-12);
    assert_near(knot.in.y / knot.in.x, 15.0 / 8 * 8 / 40, 1e-12);
    editor_close(&ed);
}

static void a_soft_drag_over_a_loops_start_is_one_step_that_costs_what_it_touches(void **state) {
    (void)state;
    enum { KNOTS = 20000, REACH = 50 };
    double radius = KNOTS / (2 * PI);
    editor ed = open_ring(KNOTS, radius);
    const trk_mesh *mesh = model_mesh(&ed.model, 0);
    uint64_t revision = trk_mesh_describe(mesh).revision;
    editor_select(&ed, 0, 0);
    grab held = {0};
    assert_true(grab_take(&held, &ed, REACH + 0.5, NULL));
    assert_int_equal(held.count, 2 * REACH + 1);
    for (int x = 1; x <= 10; x++)
        assert_true(grab_reshape(&held, &ed, &(reshaping){.shift.x = x}, NULL));
    grab_release(&held);
    assert_int_equal(ed.history.count, 2);
    assert_in_range(trk_mesh_changes(mesh, revision, NULL, 0), 1, 6);
    assert_near(knot_at(&ed, 0).position.x, radius + 10, 1e-9);
    assert_near(knot_at(&ed, 20).position.x, knot_at(&ed, KNOTS - 20).position.x, 1e-6);
    assert_true(editor_undo(&ed, NULL));
    assert_true(history_is_saved(&ed.history));
    assert_near(v3_length(knot_at(&ed, KNOTS - 20).position), radius, 1e-9);
    assert_true(editor_redo(&ed, NULL));
    assert_near(knot_at(&ed, 0).position.x, radius + 10, 1e-9);
    editor_close(&ed);
}

static void a_straight_has_no_curvature_and_no_kink_at_its_ends(void **state) {
    (void)state;
    editor ed = open_ring(24, 100);
    select_knots(&ed, 21, 7); /* from -45 to 45 degrees */
    assert_true(editor_replace_selection(&ed, PROPOSE_STRAIGHT, 0, NULL));
    const trk_mesh *mesh = model_mesh(&ed.model, 0);
    for (size_t span = 21; span < 27; span++) {
        trk_sample at = trk_mesh_sample_span(mesh, span % 24, 0.4);
        assert_near(at.position.x, 100 * sqrt(0.5), 1e-4);
        assert_near(at.curvature, 0, 1e-6);
    }
    assert_vec3_near(trk_mesh_sample_span(mesh, 20, 1).tangent, 0, 1, 0, 1e-6);
    assert_vec3_near(trk_mesh_sample_span(mesh, 3, 0).tangent, 0, 1, 0, 1e-6);
    assert_int_equal(selection_size(&ed.selected), 7);
    assert_near(numbers_of(&ed)[0], 0, 0);
    editor_close(&ed);
}

static void an_arc_is_round_and_climbs_evenly(void **state) {
    (void)state;
    /* Three quarters of a circle of radius 50, in two spans, which are too few for it. */
    editor ed = open_rows("x,y,z,speed\n50,0,0,0\n-35.35533906,35.35533906,3,20\n0,-50,6,40\n",
                          &(trk_read_desc){.closure = TRK_CLOSURE_OPEN});
    editor_select_all(&ed);
    assert_true(editor_replace_selection(&ed, PROPOSE_ARC, 0, NULL));
    assert_int_equal(model_knot_count(&ed.model), 5);
    assert_near(numbers_of(&ed)[1], 10, 1e-9);
    double length = model_length(&ed.model, 0);
    assert_near(length, hypot(75 * PI, 6), 0.05);
    for (int i = 0; i <= 20; i++) {
        trk_vec3 point = trk_mesh_place(model_mesh(&ed.model, 0), length * i / 20, 0);
        assert_near(hypot(point.x, point.y), 50, 0.02);
        assert_near(point.z, 6.0 * i / 20, 0.01);
    }
    editor_close(&ed);
}

static void a_whole_loop_becomes_a_circle_but_no_straight(void **state) {
    (void)state;
    editor ed = open_ring(3, 100);
    editor_select_all(&ed);
    assert_false(editor_replace_selection(&ed, PROPOSE_STRAIGHT, 0, NULL));
    assert_true(editor_replace_selection(&ed, PROPOSE_ARC, 0, NULL));
    assert_near(model_length(&ed.model, 0), 200 * PI, 0.05);
    editor_close(&ed);
}

static void a_fit_changes_nothing_until_it_is_applied_and_then_only_the_selection(void **state) {
    (void)state;
    editor ring = open_ring(600, 100);
    editor ed = open_ring(600, 100);
    select_knots(&ed, 550, 150);
    editor_select_range(&ed, (knot_range){0, 200, 100});
    proposal made = {0};
    assert_true(proposal_make(&made, &ed, PROPOSE_FIT, 0.05, NULL));
    assert_true(history_is_saved(&ed.history));
    assert_in_range(made.new_knot_count, 4, 30);
    assert_true(proposal_apply(&made, &ed, NULL));
    assert_int_equal(model_knot_count(&ed.model), 350 + made.new_knot_count);
    assert_int_equal(selection_size(&ed.selected), made.new_knot_count);
    assert_lies_on(&ed, &ring, 0.06);
    size_t untouched = 0;
    for (size_t i = 0; i < model_knot_count(&ed.model); i++)
        untouched += !selection_has(&ed.selected, 0, i) &&
                     v3_distance(knot_at(&ed, i).position,
                                 knot_at(&ring, (size_t)numbers_of(&ed)[i]).position) == 0;
    assert_int_equal(untouched, 350);
    assert_true(editor_undo(&ed, NULL));
    assert_true(tracks_match(ed.model.track, ring.model.track));
    proposal_free(&made);
    editor_close(&ed);
    editor_close(&ring);
}

static void a_fit_leaves_the_smooth_curve_beside_it(void **state) {
    (void)state;
    static const char rows[] = "x,y\n-90,70\n-50,60\n-40,20\n0,0\n150,0\n170,30\n200,40\n210,80\n";
    const trk_read_desc desc = {.closure = TRK_CLOSURE_OPEN};
    editor old = open_rows(rows, &desc);
    editor ed = open_rows(rows, &desc);
    select_knots(&ed, 2, 3);
    assert_true(editor_replace_selection(&ed, PROPOSE_FIT, 0.01, NULL));
    size_t added = model_knot_count(&ed.model) - 8;
    static const size_t spans[] = {0, 1, 4, 5, 6};
    for (size_t i = 0; i < sizeof spans / sizeof *spans; i++) {
        trk_sample was = trk_mesh_sample_span(model_mesh(&old.model, 0), spans[i], 0.5);
        trk_sample is =
            trk_mesh_sample_span(model_mesh(&ed.model, 0), spans[i] + (i > 1 ? added : 0), 0.5);
        assert_near(v3_distance(is.position, was.position), 0, 0.05);
    }
    assert_true(editor_undo(&ed, NULL));
    assert_true(tracks_match(ed.model.track, old.model.track));
    editor_close(&ed);
    editor_close(&old);
}

static void smoothing_takes_out_a_wiggle(void **state) {
    (void)state;
    editor ed = open_line(200);
    for (size_t i = 50; i < 150; i++) {
        editor_select(&ed, 0, i);
        assert_true(editor_reshape(&ed, 0, &(reshaping){.shift.y = i % 2 ? 0.3 : -0.3}, NULL));
    }
    editor_select_all(&ed);
    assert_true(editor_replace_selection(&ed, PROPOSE_SMOOTH, 20, NULL));
    for (size_t i = 0; i < 200; i++)
        assert_near(knot_at(&ed, i).position.y, 0, 0.05);
    editor_close(&ed);
}

static void splitting_and_joining_again_keep_the_shape_and_the_channels(void **state) {
    (void)state;
    for (int each = 0; each < 4; each++) {
        bool reversed = each % 2;
        trk_curve curve = each < 2 ? TRK_CURVE_SPLINE : TRK_CURVE_SMOOTH;
        double tolerance = each < 2 ? 1e-3 : 0.05; /* a smooth curve settles round a new handle */
        const trk_read_desc desc = {.closure = TRK_CLOSURE_OPEN, .curve = &curve};
        editor whole = open_rows(UNEVEN_ROWS, &desc);
        editor ed = open_rows(UNEVEN_ROWS, &desc);
        editor_select(&ed, 0, 1);
        assert_true(editor_split(&ed, NULL));
        assert_int_equal(ed.model.path_count, 2);
        assert_lies_on(&ed, &whole, tolerance);
        assert_true(!reversed || editor_reverse(&ed, NULL));
        editor_select(&ed, 0, NO_KNOT);
        assert_true(editor_join(&ed, NULL));
        assert_int_equal(ed.model.path_count, 1);
        assert_int_equal(model_knot_count(&ed.model), 6);
        assert_lies_on(&ed, &whole, tolerance);
        assert_near(knot_at(&ed, 5).width_left, 4, 1e-12);
        assert_near(numbers_of(&ed)[4], 40, 0);
        editor_close(&ed);
        editor_close(&whole);
    }
}

/* Their number, and the sum of their X. */
static void assert_props(const editor *ed, size_t count, double sum) {
    for (size_t path = 0; path < ed->model.path_count; path++) {
        trk_path_details details = trk_track_details(ed->model.track, path);
        for (size_t row = 0; row < details.prop_count; row++) {
            trk_prop props[16];
            size_t placed =
                trk_props_place(model_mesh(&ed->model, path), &details.props[row], props, 16);
            require(placed <= 16);
            count -= placed;
            while (placed > 0)
                sum -= props[--placed].position.x;
        }
    }
    assert_int_equal(count, 0);
    assert_near(sum, 0, 1e-2);
}

static void props_stay_in_place_through_a_split_and_a_join(void **state) {
    (void)state;
    const trk_prop_row rows[] = {{"post", .spacing = 10, .from = 15, .to = -20},
                                 {"sign", .from = 80}};
    editor ed = open_line(101);
    trk_path_desc desc = model_path(&ed.model, 0);
    trk_track *made = trk_track_create(NULL, NULL);
    assert_true(trk_track_insert_path(made, 0, &desc,
                                      &(trk_path_details){.props = rows, .prop_count = 2}, NULL));
    assert_true(editor_replace_paths(&ed, 0, 1, made, NULL));
    editor_select(&ed, 0, 42);
    assert_true(editor_split(&ed, NULL));
    assert_props(&ed, 8, 7 * 45 + 80);
    assert_true(editor_join(&ed, NULL));
    assert_props(&ed, 8, 7 * 45 + 80);
    editor_close(&ed);
}

static void selected_ends_are_joined_rather_than_the_nearest(void **state) {
    (void)state;
    editor ed = open_line(10);
    editor_select(&ed, 1, NO_KNOT);
    add_knot(&ed, 20, 0, 0);
    add_knot(&ed, 0, 60, 0);
    editor_toggle(&ed, 0, 0);
    assert_true(editor_join(&ed, NULL));
    assert_vec3_near(knot_at(&ed, 0).position, 20, 0, 0, 0);
    assert_vec3_near(knot_at(&ed, 1).position, 0, 60, 0, 0);
    assert_vec3_near(knot_at(&ed, 2).position, 0, 0, 0, 0);
    assert_true(isnan(numbers_of(&ed)[1]) && numbers_of(&ed)[11] == 9);
    assert_false(editor_join(&ed, NULL));
    editor_close(&ed);
}

static void a_loop_is_restarted_renamed_cut_open_closed_and_deleted(void **state) {
    (void)state;
    editor ring = open_ring(8, 100);
    editor ed = open_ring(8, 100);
    editor_select(&ed, 0, 2);
    assert_true(editor_start_here(&ed, NULL));
    assert_int_equal(model_knot_count(&ed.model), 8);
    assert_vec3_near(knot_at(&ed, 0).position, 0, 100, 0, 1e-6);
    assert_true(editor_rename(&ed, "Outer ring", NULL));
    editor_select(&ed, 0, 4);
    assert_true(editor_split(&ed, NULL));
    assert_false(model_path(&ed.model, 0).closed);
    assert_string_equal(trk_track_details(ed.model.track, 0).name, "Outer ring");
    assert_vec3_near(knot_at(&ed, 8).position, 0, -100, 0, 1e-6);
    assert_lies_on(&ed, &ring, 1e-3);
    assert_true(editor_toggle_loop(&ed, NULL));
    assert_int_equal(model_knot_count(&ed.model), 8);
    assert_lies_on(&ed, &ring, 1e-3);
    assert_true(editor_delete_path(&ed, NULL));
    assert_int_equal(ed.model.path_count, 0);
    editor_close(&ed);
    editor_close(&ring);
}

static void a_part_is_left_out_between_the_selected_knots(void **state) {
    (void)state;
    editor ed = open_line(10);
    assert_true(editor_set_profile(&ed, TRK_PROFILE_ROAD, NULL));
    select_knots(&ed, 2, 3);
    editor_toggle(&ed, 0, 7);
    assert_true(editor_has_part(&ed, 1));
    assert_true(editor_set_part(&ed, "right_kerb", false, NULL));
    assert_true(editor_has_part(&ed, 0) && !editor_has_part(&ed, 1));
    for (size_t i = 0; i < 10; i++)
        assert_int_equal(knot_at(&ed, i).absent_parts, i == 2 || i == 3 || i == 7 ? 2 : 0);
    assert_true(editor_insert_knot(&ed, 0, 2.5, NULL));
    assert_int_equal(knot_at(&ed, 3).absent_parts, 2);
    editor_close(&ed);
}

static void kerbs_go_on_the_bends_in_one_step(void **state) {
    (void)state;
    editor ed = open_rows("x,y,width\n0,0,10\n200,0,10\n400,0,10\n580,0,10\n600,0,10\n630,30,10\n"
                          "600,60,10\n580,60,10\n400,60,10\n",
                          NULL);
    assert_true(editor_kerbs_on_bends(&ed, NULL));
    assert_int_equal(trk_track_details(ed.model.track, 0).profile.kind, TRK_PROFILE_CIRCUIT);
    assert_int_equal(knot_at(&ed, 0).absent_parts, 3);
    assert_int_equal(knot_at(&ed, 4).absent_parts & 1, 0); /* the inside of the hairpin */
    assert_true(editor_undo(&ed, NULL));
    assert_true(history_is_saved(&ed.history));
    editor_close(&ed);
}

static void a_picture_is_scaled_by_two_points_with_what_was_traced(void **state) {
    (void)state;
    editor ed = open_line(11);
    trk_picture picture = {.file = "/map.png", .centre = {5, 1, 0}, .width = 20, .opacity = 1};
    assert_true(editor_set_picture(&ed, &picture, NULL));
    history_end_step(&ed.history);
    trk_vec3 a = {2, 0, 0};
    assert_false(editor_scale_picture(&ed, a, a, 50, true, NULL));
    assert_true(editor_scale_picture(&ed, a, (trk_vec3){5, 4, 0}, 50, true, NULL));
    const trk_picture *scaled = trk_track_get_settings(ed.model.track).picture;
    assert_near(scaled->width, 200, 1e-9);
    assert_vec3_near(scaled->centre, 32, 10, 0, 1e-9);
    assert_vec3_near(knot_at(&ed, 10).position, 82, 0, 0, 1e-9);
    assert_true(editor_undo(&ed, NULL));
    assert_near(trk_track_get_settings(ed.model.track).picture->width, 20, 0);
    assert_vec3_near(knot_at(&ed, 10).position, 10, 0, 0, 0);
    editor_close(&ed);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_selection_is_scaled_turned_and_shifted_with_its_handles),
        cmocka_unit_test(values_are_set_on_the_selection_and_fade_with_the_falloff),
        cmocka_unit_test(handles_lean_with_the_falloff),
        cmocka_unit_test(a_soft_drag_over_a_loops_start_is_one_step_that_costs_what_it_touches),
        cmocka_unit_test(a_straight_has_no_curvature_and_no_kink_at_its_ends),
        cmocka_unit_test(an_arc_is_round_and_climbs_evenly),
        cmocka_unit_test(a_whole_loop_becomes_a_circle_but_no_straight),
        scratch_test(a_fit_changes_nothing_until_it_is_applied_and_then_only_the_selection),
        cmocka_unit_test(a_fit_leaves_the_smooth_curve_beside_it),
        cmocka_unit_test(smoothing_takes_out_a_wiggle),
        cmocka_unit_test(splitting_and_joining_again_keep_the_shape_and_the_channels),
        cmocka_unit_test(props_stay_in_place_through_a_split_and_a_join),
        cmocka_unit_test(selected_ends_are_joined_rather_than_the_nearest),
        cmocka_unit_test(a_loop_is_restarted_renamed_cut_open_closed_and_deleted),
        cmocka_unit_test(a_part_is_left_out_between_the_selected_knots),
        cmocka_unit_test(kerbs_go_on_the_bends_in_one_step),
        cmocka_unit_test(a_picture_is_scaled_by_two_points_with_what_was_traced),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
