/* The textbook methods do their whole job, and a peer's wrong answers are caught. */
#include <string.h>

#include "bench/pick/library.h"
#include "bench/pick/methods.h"
#include "bench/textbook.h"
#include "support/test.h"

static textbook_span straight(trk_vec3 from, trk_vec3 to) {
    return (textbook_span){
        {from, v3_lerp(from, to, 1.0 / 3), v3_lerp(from, to, 2.0 / 3), to}, 2, 2, 0};
}

static trk_vec3 widen(const float values[3]) {
    return (trk_vec3){values[0], values[1], values[2]};
}

static void a_ramp_has_its_widths_normals_and_distances(void **state) {
    (void)state;
    textbook_span ramp = straight((trk_vec3){100, 0, 0}, (trk_vec3){108, 0, 6});
    ramp.end_width = 4;
    trk_vertex vertices[6];
    textbook_ribbon(&(textbook_track){&ramp, 1, false, 2}, vertices);
    for (int i = 0; i < 6; i++) {
        int node = i / 2, sign = i % 2 ? -1 : 1;
        assert_vec3_near(widen(vertices[i].position), 4 * node, sign * (1 + 0.5 * node), 3 * node,
                         1e-5);
        assert_vec3_near(widen(vertices[i].normal), -0.6, 0, 0.8, 1e-5);
        assert_near(vertices[i].u, i % 2, 0);
        assert_near(vertices[i].v, 5 * node, 1e-5);
    }
}

static void the_last_node_looks_ahead_and_is_pinched_at_a_right_angle(void **state) {
    (void)state;
    textbook_span groups[] = {straight((trk_vec3){0, 0, 0}, (trk_vec3){10, 0, 0}),
                              straight((trk_vec3){10, 0, 0}, (trk_vec3){10, 10, 0})};
    trk_vertex vertices[8];
    textbook_ribbon(&(textbook_track){groups, 2, false, 1}, vertices);
    assert_vec3_near(widen(vertices[2].position), 9.5, 0.5, 0, 1e-5);
    assert_vec3_near(widen(vertices[3].position), 10.5, -0.5, 0, 1e-5);
}

static void the_scan_finds_a_triangle_of_either_winding(void **state) {
    (void)state;
    const textbook_triangle triangles[] = {{{0, 1, 0}, {0, 0, 1}}, {{5, 5, 6}, {0, 1, 0}}};
    assert_int_equal(textbook_scan(triangles, 2, 0.2, 0.2), 0);
    assert_int_equal(textbook_scan(triangles, 2, 5.2, 0.2), 1);
    assert_int_equal(textbook_scan(triangles, 2, 0.6, 0.6), 2);
}

static void never_hit(void *index, size_t first, size_t count, uint32_t *answers) {
    (void)index, (void)first;
    for (size_t i = 0; i < count; i++)
        answers[i] = PEER_MISS;
}

static void always_hit(void *index, size_t first, size_t count, uint32_t *answers) {
    (void)index, (void)first;
    for (size_t i = 0; i < count; i++)
        answers[i] = PEER_INSIDE;
}

static void name_the_first_triangle(void *index, size_t first, size_t count, uint32_t *answers) {
    bench_scan.calls[0].answer(index, first, count, answers);
    for (size_t i = 0; i < count; i++)
        answers[i] = answers[i] == PEER_MISS ? PEER_MISS : 0;
}

static bool passes_check(pick_state query, peer_answer *answer) {
    query.answer = answer;
    return pick_run_peer(&query, NULL) && pick_check_peer(&query, NULL);
}

static void half_of_the_points_hit_and_only_right_answers_pass(void **state) {
    (void)state;
    bench_scene track;
    pick_scene scene;
    require(bench_scene_create(&track, &(bench_options){0}, 1024, NULL));
    require(pick_scene_create(&scene, &track, NULL));
    pick_state query = {.scene = &scene, .points = &scene.mixed, .batch = 1000};
    query.index = bench_scan.create(&scene.surface, &scene.centred, NULL);
    assert_true(passes_check(query, bench_scan.calls[0].answer));
    assert_false(passes_check(query, never_hit));
    assert_false(passes_check(query, always_hit));
    assert_false(passes_check(query, name_the_first_triangle));

    assert_true(pick_run_trackmesh(&query, NULL));
    assert_in_range(query.hits, 450, 550);
    bench_scan.destroy(query.index);
    pick_scene_free(&scene);
    bench_scene_free(&track);
}

static void a_missing_library_is_named(void **state) {
    (void)state;
    trk_error error;
    void *function;
    assert_false(
        bench_load_library("/", "libabsent.so", (const char *[]){"f", NULL}, &function, &error));
    assert_int_equal(error.status, TRK_ERROR_SYSTEM);
    assert_non_null(strstr(error.message, "libabsent.so"));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_ramp_has_its_widths_normals_and_distances),
        cmocka_unit_test(the_last_node_looks_ahead_and_is_pinched_at_a_right_angle),
        cmocka_unit_test(the_scan_finds_a_triangle_of_either_winding),
        cmocka_unit_test(half_of_the_points_hit_and_only_right_answers_pass),
        cmocka_unit_test(a_missing_library_is_named),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
