/* Checks of the places where paths meet: overlaps, clearances, junctions, and very many of them. */
#include "roads.h"

/* Destroys the track. */
static trk_report *check(trk_track *track, trk_check_desc desc) {
    trk_meshed *meshed = mesh_track(track);
    trk_report *report = trk_meshed_check(meshed, &desc, NULL);
    require(report);
    destroy_with_track(meshed);
    return report;
}

static size_t count_listed(const trk_report *report, trk_problem_kind kind) {
    size_t count = 0;
    for (size_t i = 0; i < report->problem_count; i++)
        count += report->problems[i].kind == kind;
    return count;
}

static trk_problem only_problem(trk_track *track, double clearance, trk_problem_kind kind) {
    trk_report *report = check(track, (trk_check_desc){.clearance = clearance});
    require(report->problem_count == 1);
    trk_problem problem = report->problems[0];
    assert_int_equal(problem.kind, kind);
    trk_report_destroy(report);
    return problem;
}

static void assert_no_problem(trk_track *track, double clearance) {
    trk_report *report = check(track, (trk_check_desc){.clearance = clearance});
    if (report->problem_count > 0)
        fail_msg("%s", report->problems[0].message);
    trk_report_destroy(report);
}

/* A road along y = 0 from x = -50 to 50, and another. Both are 10 wide. */
static trk_track *road_and(trk_vec3 from, trk_vec3 to, bool junctions) {
    trk_track *track =
        trk_track_create_with(&(trk_track_settings){.junctions = junctions}, NULL, NULL);
    add_road(track, (trk_vec3){-50, 0, 0}, (trk_vec3){50, 0, 0}, 10);
    add_road(track, from, to, 10);
    return track;
}

static trk_track *side_road(double end_y, double height, bool junctions) {
    return road_and((trk_vec3){0, -50, height}, (trk_vec3){0, end_y, height}, junctions);
}

static void a_road_that_ends_on_another_overlaps_it(void **state) {
    (void)state;
    trk_problem overlap = only_problem(side_road(0, 0, false), 0, TRK_PROBLEM_OVERLAP);
    assert_int_equal(overlap.path, 0);
    assert_int_equal(overlap.other_path, 1);
    assert_near(overlap.amount, 50, 1e-3);
    assert_near(overlap.s, 45, 1e-3);
    assert_near(overlap.s_end, 55, 1e-3);
    assert_no_problem(side_road(-5, 0, false), 0);
    assert_no_problem(side_road(0, 0, true), 0);
}

static void lanes_may_touch_but_not_overlap(void **state) {
    (void)state;
    assert_no_problem(road_and((trk_vec3){-50, 10, 0}, (trk_vec3){50, 10, 0}, false), 0);
    assert_no_problem(road_and((trk_vec3){50, 0, 0}, (trk_vec3){90, 0, 0}, false), 0);
    trk_track *close = road_and((trk_vec3){30, 9, 0}, (trk_vec3){-30, 9, 0}, false);
    assert_near(only_problem(close, 0, TRK_PROBLEM_OVERLAP).amount, 60, 1e-3);
}

static void a_bridge_passes_if_it_is_high_enough(void **state) {
    (void)state;
    assert_near(only_problem(side_road(50, 7, false), 0, TRK_PROBLEM_CROSSING).amount, 7, 1e-9);
    only_problem(side_road(50, 7, false), 7.5, TRK_PROBLEM_CROSSING);
    only_problem(side_road(50, 7, true), 7.5, TRK_PROBLEM_CROSSING);
    assert_no_problem(side_road(50, 7, false), 6.5);
    only_problem(side_road(50, 0, false), 6.5, TRK_PROBLEM_CROSSING);
    assert_no_problem(side_road(50, 0, true), 6.5);
    assert_no_problem(side_road(0, 7, false), 0);
    only_problem(side_road(0, 7, false), 7.5, TRK_PROBLEM_OVERLAP);
}

static void a_sloping_bridge_is_judged_where_it_is_lowest(void **state) {
    (void)state;
    const trk_vec3 low = {0, -50, 0}, high = {0, 50, 10}; /* 5 over the centre, 4.5 at an edge */
    trk_problem overlap = only_problem(road_and(low, high, false), 4.8, TRK_PROBLEM_OVERLAP);
    assert_non_null(strstr(overlap.message, "clearance of 4.50 m"));
    assert_no_problem(road_and(low, high, false), 4.4);
}

static trk_track *polyline(const trk_vec3 *points, size_t count, bool closed) {
    trk_track *track = trk_track_create(NULL, NULL);
    trk_path_desc desc = {.closed = closed, .curve = TRK_CURVE_POLYLINE};
    require(trk_track_insert_path(track, 0, &desc, NULL, NULL));
    for (size_t i = 0; i < count; i++) {
        trk_knot knot = knot_at(points[i], 10);
        require(trk_track_splice(track, 0, i, 0, &knot, 1, NULL, NULL));
    }
    return track;
}

static void a_path_overlaps_itself_but_not_at_its_corners(void **state) {
    (void)state;
    const trk_vec3 points[] = {{0, 0, 0}, {100, 0, 0}, {100, 60, 0}, {50, 60, 0}, {50, 3, 0}};
    trk_report *report = check(polyline(points, 5, false), (trk_check_desc){0});
    assert_int_equal(count_listed(report, TRK_PROBLEM_OVERLAP), 1);
    require(report->problems[0].kind == TRK_PROBLEM_OVERLAP);
    assert_near(report->problems[0].amount, 20, 1e-3);
    trk_report_destroy(report);
    report = check(polyline(points, 4, true), (trk_check_desc){0});
    assert_int_equal(count_listed(report, TRK_PROBLEM_OVERLAP), 0);
    trk_report_destroy(report);
}

/* The star polygon {n/k}, which has n (k - 1) crossings. */
static trk_track *star(size_t n, size_t k) {
    trk_vec3 *points = calloc(n, sizeof *points);
    require(points);
    for (size_t i = 0; i < n; i++) {
        double angle = 2 * PI * (double)(i * k % n) / (double)n;
        points[i] = (trk_vec3){1000 * cos(angle), 1000 * sin(angle), 0};
    }
    trk_track *track = polyline(points, n, true);
    free(points);
    return track;
}

static void the_first_problems_are_listed_and_the_rest_counted(void **state) {
    (void)state;
    trk_report *all = check(star(101, 21), (trk_check_desc){0});
    trk_report *first = check(star(101, 21), (trk_check_desc){.max_listed = 5});
    assert_int_equal(count_listed(all, TRK_PROBLEM_CROSSING), 101 * 20);
    assert_int_equal(count_listed(first, TRK_PROBLEM_CROSSING), 5);
    assert_int_equal(first->unlisted_counts[TRK_PROBLEM_CROSSING], 101 * 20 - 5);
    assert_int_equal(count_listed(first, TRK_PROBLEM_KINK), 5);
    assert_int_equal(first->unlisted_counts[TRK_PROBLEM_KINK], 101 - 5);
    assert_false(first->is_estimate);
    for (size_t i = 0; i < 6; i++) /* a kink at the start, and then crossings */
        assert_string_equal(first->problems[i].message, all->problems[i].message);
    trk_report_destroy(all);
    trk_report_destroy(first);
}

static void past_the_limit_a_hundred_of_each_kind_are_listed(void **state) {
    (void)state;
    trk_report *report = check(star(1001, 120), (trk_check_desc){0});
    assert_int_equal(count_listed(report, TRK_PROBLEM_CROSSING), 100);
    assert_int_equal(report->unlisted_counts[TRK_PROBLEM_CROSSING], 1001 * 119 - 100);
    trk_report_destroy(report);
}

static void very_many_crossings_are_estimated(void **state) {
    (void)state;
    trk_report *report = check(star(12001, 601), (trk_check_desc){.max_listed = 1});
    assert_true(report->is_estimate && report->lacks_overlaps);
    assert_near((double)report->unlisted_counts[TRK_PROBLEM_CROSSING] / (12001.0 * 600), 1, 0.05);
    trk_report_destroy(report);
}

static void a_line_is_measured_on_the_path_that_gives_it_most_room(void **state) {
    (void)state;
    trk_meshed *meshed = mesh_track(road_and((trk_vec3){0, 6, 0}, (trk_vec3){50, 6, 0}, false));
    const trk_knot knots[] = {
        {.position = {-20, 1, 0}}, {.position = {-10, -3, 0}}, {.position = {10, 4.5, 0}}};
    trk_path *line = trk_path_create(&(trk_path_desc){.knots = knots, .knot_count = 3}, NULL);
    trk_report *report = trk_meshed_check_line(meshed, line, 2, NULL);
    require(report);
    assert_near(report->margins[2], 2.5, 1e-6);
    assert_near(report->min_margin, 1, 1e-6);
    assert_int_equal(report->min_point, 1);
    assert_near(report->min_location.s, 40, 1e-6);
    trk_report_destroy(report);
    trk_path_destroy(line);
    destroy_with_track(meshed);
}

static void a_check_that_runs_out_of_memory_leaves_nothing_behind(void **state) {
    (void)state;
    counted_heap heap = {0};
    trk_host host = counted_host(&heap);
    trk_track *track = side_road(0, 0, false);
    trk_meshed *meshed = trk_meshed_create(track, &(trk_meshed_desc){.mesh.host = &host}, NULL);
    long live = heap.live;
    trk_report *report = NULL;
    for (long call = 1; !report; call++) {
        assert_int_equal(heap.live, live);
        heap.failing_call = heap.calls + call;
        trk_error error = {0};
        report = trk_meshed_check(meshed, NULL, &error);
        assert_int_equal(error.status, report ? TRK_OK : TRK_ERROR_MEMORY);
    }
    assert_int_equal(report->problem_count, 1);
    trk_report_destroy(report);
    trk_track_remove_path(track, 0);
    assert_null(trk_meshed_check(meshed, NULL, NULL));
    destroy_with_track(meshed);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_road_that_ends_on_another_overlaps_it),
        cmocka_unit_test(lanes_may_touch_but_not_overlap),
        cmocka_unit_test(a_bridge_passes_if_it_is_high_enough),
        cmocka_unit_test(a_sloping_bridge_is_judged_where_it_is_lowest),
        cmocka_unit_test(a_path_overlaps_itself_but_not_at_its_corners),
        cmocka_unit_test(the_first_problems_are_listed_and_the_rest_counted),
        cmocka_unit_test(past_the_limit_a_hundred_of_each_kind_are_listed),
        cmocka_unit_test(very_many_crossings_are_estimated),
        cmocka_unit_test(a_line_is_measured_on_the_path_that_gives_it_most_room),
        cmocka_unit_test(a_check_that_runs_out_of_memory_leaves_nothing_behind),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
