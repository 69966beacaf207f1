/* The checks of a track, and of a line on it. */
#include "io/tracks.h"

static const trk_curve polyline = TRK_CURVE_POLYLINE;

typedef struct checked {
    trk_track *track, *line;
    trk_meshed *meshed;
    trk_report *report;
} checked;

static checked check(trk_track *track, const char *line, double vehicle_width) {
    checked result = {.track = track, .meshed = trk_meshed_create(track, NULL, NULL)};
    require(result.meshed);
    result.line = line ? read_text(line, NULL) : NULL;
    result.report = line ? trk_meshed_check_line(result.meshed, trk_track_path(result.line, 0),
                                                 vehicle_width, NULL)
                         : trk_meshed_check(result.meshed, NULL, NULL);
    require(result.report);
    return result;
}

static void release(checked *result) {
    trk_report_destroy(result->report);
    trk_meshed_destroy(result->meshed);
    trk_track_destroy(result->track);
    trk_track_destroy(result->line);
}

/* Returns the first of them. */
static trk_problem expect(const char *text, trk_read_desc desc, trk_problem_kind kind,
                          size_t count) {
    checked result = check(read_text(text, &desc), NULL, 0);
    trk_problem first = {0};
    size_t found = 0;
    for (size_t i = result.report->problem_count; i-- > 0;)
        if (result.report->problems[i].kind == kind) {
            first = result.report->problems[i];
            found++;
        }
    release(&result);
    if (found != count)
        fail_msg("%zu problems, not %zu, in %s", found, count, text);
    return first;
}

/* A quarter circle of radius 2 to the left, between two straights. */
#define BEND(widths)                                                                               \
    "{\"paths\": [{\"knots\": [{\"position\": [0, 0], \"width\": " widths                          \
    "}, {\"position\": [10, 0], \"out\": [1.10457, 0]}, {\"position\": [12, 2], \"in\": [0, "      \
    "-1.10457]}, {\"position\": [12, 12]}]}]}"

static void a_fold_is_a_bend_tighter_than_its_inner_width(void **state) {
    (void)state;
    trk_problem fold = expect(BEND("6"), (trk_read_desc){0}, TRK_PROBLEM_FOLD, 1);
    assert_near(fold.s, 10, 0.01);
    assert_near(fold.s_end, 10 + PI, 0.01);
    assert_near(fold.amount, 2, 0.02);
    expect(BEND("[2.1, 0]"), (trk_read_desc){0}, TRK_PROBLEM_FOLD, 1);
    expect(BEND("[1.9, 9]"), (trk_read_desc){0}, TRK_PROBLEM_FOLD, 0);
    expect(BEND("6"), (trk_read_desc){0}, TRK_PROBLEM_KINK, 0);
}

static void corners_fold_where_their_mitres_meet(void **state) {
    (void)state;
    const char *square = "0,0\n10,0\n10,10\n10,10\n0,10\n0,0\n";
    expect(square, (trk_read_desc){.curve = &polyline, .width = 9.9}, TRK_PROBLEM_FOLD, 0);
    trk_problem fold =
        expect(square, (trk_read_desc){.curve = &polyline, .width = 10.1}, TRK_PROBLEM_FOLD, 1);
    assert_near(fold.amount, 5, 1e-4);
    expect(square, (trk_read_desc){.curve = &polyline}, TRK_PROBLEM_KINK, 4);
    expect(square, (trk_read_desc){.curve = &polyline}, TRK_PROBLEM_CROSSING, 0);
}

static void a_kink_is_a_corner_or_a_reversal(void **state) {
    (void)state;
    const trk_read_desc sharp = {.curve = &polyline};
    trk_problem kink = expect("0,0\n10,0\n20,10\n", sharp, TRK_PROBLEM_KINK, 1);
    assert_near(kink.s, 10, 1e-4);
    assert_near(kink.amount, PI / 4, 1e-6);
    expect("0,0\n10,0\n20,5\n", sharp, TRK_PROBLEM_KINK, 0);
    expect("0,0\n10,0\n10,10\n", (trk_read_desc){0}, TRK_PROBLEM_KINK, 0);
    expect("0,0\n10,0\n0,1\n", (trk_read_desc){0}, TRK_PROBLEM_KINK, 1);
}

#define BRIDGE "x,y,z,width\n-20,0,0,4\n20,0,0,4\n20,20,3,4\n0,20,6,4\n0,-20,6,4\n"

static void a_crossing_has_both_distances_and_its_clearance(void **state) {
    (void)state;
    const trk_read_desc sharp = {.curve = &polyline};
    trk_problem crossing = expect(BRIDGE, sharp, TRK_PROBLEM_CROSSING, 1);
    assert_near(crossing.s, 20, 1e-4);
    assert_near(crossing.s_end, 60 + 2 * hypot(20, 3), 1e-4);
    assert_near(crossing.amount, 6, 1e-9);
    expect("-9,0\n0,0\n9,0\n9,9\n0,9\n0,0\n0,-9\n", sharp, TRK_PROBLEM_CROSSING, 1);
    crossing = expect("x,y,path\n-9,0,0\n9,0,0\n0,-9,1\n0,9,1\n", sharp, TRK_PROBLEM_CROSSING, 1);
    assert_non_null(strstr(crossing.message, "path 1"));
    expect("x,y,path\n-9,0,0\n9,0,0\n0,9,1\n0,0,1\n5,0,2\n5,9,2\n", sharp, TRK_PROBLEM_CROSSING, 0);
}

static void a_star_has_all_its_crossings(void **state) {
    (void)state;
    enum { POINTS = 101, STRIDE = 7 }; /* the star polygon {n/k} has n (k - 1) */
    char text[POINTS * 40] = "";
    for (size_t i = 0, length = 0; i < POINTS; i++) {
        double angle = 2 * PI * (double)i * STRIDE / POINTS;
        length += (size_t)snprintf(text + length, sizeof text - length, "%f,%f\n", 100 * cos(angle),
                                   100 * sin(angle));
    }
    expect(text, (trk_read_desc){.curve = &polyline}, TRK_PROBLEM_CROSSING,
           (size_t)POINTS * (STRIDE - 1));
}

static void a_vertical_loop_neither_folds_nor_kinks(void **state) {
    (void)state;
    checked result =
        check(read_text("x,y,z,width\n-20,0,0,30\n0,0,0,30\n7,0,3,30\n10,0,10,30\n7,0,17,30\n0,0,"
                        "20,30\n-7,0,17,30\n-10,0,10,30\n-7,0,3,30\n1,0,0,30\n20,0,0,30\n",
                        NULL),
              NULL, 0);
    /* It is all in one plane, so the way out does run through the way in. */
    assert_int_equal(result.report->problem_count, 1);
    assert_int_equal(result.report->problems[0].kind, TRK_PROBLEM_OVERLAP);
    release(&result);
}

#define LEAD "x,y,z,width,bank_deg\n0,0,0,4,0\n1,0,0,4,0\n2,0,0,4,0\n3,0,0,4,0\n4,0,0,4,0\n"

static void a_jump_is_out_of_keeping_with_its_neighbours(void **state) {
    (void)state;
    static const char *const jumps[][2] = {
        {LEAD "10,0\n11,0\n", "one step is 6 m"},
        {LEAD "5,0,2\n6,0,2\n", "height changes by 2 m"},
        {LEAD "5,0,0,8\n6,0,0,8\n", "width changes by 2 m"},
        {LEAD "5,0,0,4,90\n6,0,0,4,90\n", "bank moves an edge by 3.14 m"}};
    for (size_t i = 0; i < COUNT_OF(jumps); i++) {
        trk_problem jump =
            expect(jumps[i][0], (trk_read_desc){.curve = &polyline}, TRK_PROBLEM_JUMP, 1);
        assert_near(jump.s, 4, 1e-4);
        assert_non_null(strstr(jump.message, jumps[i][1]));
    }
    expect(LEAD "8,0\n9,0\n", (trk_read_desc){0}, TRK_PROBLEM_JUMP, 0);
    expect("0,0\n1,0\n4,0\n5,0\n8,0\n100,0\n101,0\n104,0\n", (trk_read_desc){0}, TRK_PROBLEM_JUMP,
           0);
}

static void each_stretch_off_the_track_is_reported(void **state) {
    (void)state;
    const char *straight = "x,y,width_left,width_right\n0,0,2,3\n100,0,2,3\n";
    const char *line = "10,0\n20,2.5\n30,4\n40,2.2\n50,1.5\n60,-2.75\n70,-3.5\n";
    checked result = check(read_text(straight, NULL), line, 0);
    const trk_report *report = result.report;
    assert_int_equal(report->problem_count, 2);
    assert_near(report->problems[0].s, 20, 1e-4);
    assert_near(report->problems[0].s_end, 40, 1e-4);
    assert_near(report->problems[0].amount, 2, 1e-6);
    assert_vec3_near(report->problems[0].position, 30, 4, 0, 0);
    assert_int_equal(report->problems[1].first_point, 6);
    assert_int_equal(report->outside_count, 4);
    assert_near(report->min_margin, -2, 1e-6);
    assert_near(report->margins[5], 0.25, 1e-6);
    release(&result);

    result = check(read_text(straight, NULL), line, 0.8);
    assert_int_equal(result.report->outside_count, 5);
    assert_near(result.report->min_margin, -2.4, 1e-6);
    assert_null(trk_meshed_check_line(result.meshed, trk_track_path(result.line, 0), NAN, NULL));
    trk_track_remove_path(result.track, 0);
    require(trk_meshed_update(result.meshed, NULL));
    assert_null(trk_meshed_check_line(result.meshed, trk_track_path(result.line, 0), 0, NULL));
    release(&result);
}

static void a_line_keeps_to_its_branch_under_a_bridge(void **state) {
    (void)state;
    checked result = check(read_text(BRIDGE, &(trk_read_desc){.curve = &polyline}),
                           "-6,1.5\n-3,1.5\n0,1.5\n0.5,2.5\n3,1.5\n", 0);
    assert_near(result.report->margins[2], 0.5, 1e-6);
    assert_near(result.report->margins[3], -0.5, 1e-6);
    release(&result);
}

static void a_line_may_be_on_any_path(void **state) {
    (void)state;
    checked result =
        check(read_text("x,y,width,path\n0,0,4,0\n50,0,4,0\n0,10,4,1\n50,10,4,1\n", NULL),
              "5,0\n10,10\n15,7\n", 0);
    assert_int_equal(result.report->outside_count, 1);
    assert_int_equal(result.report->problems[0].path, 1);
    release(&result);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_fold_is_a_bend_tighter_than_its_inner_width),
        cmocka_unit_test(corners_fold_where_their_mitres_meet),
        cmocka_unit_test(a_kink_is_a_corner_or_a_reversal),
        cmocka_unit_test(a_crossing_has_both_distances_and_its_clearance),
        cmocka_unit_test(a_star_has_all_its_crossings),
        cmocka_unit_test(a_vertical_loop_neither_folds_nor_kinks),
        cmocka_unit_test(a_jump_is_out_of_keeping_with_its_neighbours),
        cmocka_unit_test(each_stretch_off_the_track_is_reported),
        cmocka_unit_test(a_line_keeps_to_its_branch_under_a_bridge),
        cmocka_unit_test(a_line_may_be_on_any_path),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
