/* The baselines do their whole job, and the checks catch a method that does not. */
#include "bench/peers/baselines.h"
#include "bench/peers/libraries.h"
#include "bench/within.h"

static ribbon_span straight(trk_vec3 from, trk_vec3 to) {
    return (ribbon_span){
        {from, v3_lerp(from, to, 1.0 / 3), v3_lerp(from, to, 2.0 / 3), to}, 2, 2, NULL};
}

/* It climbs 6 m in 8, and widens from 2 m to 4. `node` counts half spans. */
static void assert_on_ramp(const trk_vertex pair[2], int node) {
    for (int i = 0; i < 2; i++) {
        assert_vec3_near(v3_of_floats(pair[i].position), 4 * node, (i ? -1 : 1) * (1 + 0.5 * node),
                         3 * node, 1e-5);
        assert_vec3_near(v3_of_floats(pair[i].normal), -0.6, 0, 0.8, 1e-5);
        assert_near(pair[i].u, i, 0);
        assert_near(pair[i].v, 5 * node, 1e-5);
    }
}

static void the_textbooks_ramp_has_its_widths_normals_and_distances(void **state) {
    (void)state;
    ribbon_span ramp = straight((trk_vec3){100, 0, 0}, (trk_vec3){108, 0, 6});
    ramp.end_width = 4;
    trk_vertex vertices[6];
    textbook_ribbon(&ramp, 1, 2, vertices);
    for (int node = 0; node < 3; node++)
        assert_on_ramp(&vertices[2 * node], node);
}

static void so_has_the_plain_loops_with_every_instruction_set(void **state) {
    (void)state;
    enum { LANE = 5 };
    plain_block block = {.x[1][LANE] = 8, .z[1][LANE] = 6, .steps = 2};
    block.half_width[0][LANE] = block.half_width[1][LANE] = 1;
    for (trk_isa isa = TRK_ISA_BASELINE; isa <= TRK_ISA_AVX512 && trk_isa_supported(isa); isa++) {
        trk_vertex vertices[2][PLAIN_LANES][2] = {0};
        plain_loop(&block, 1, isa, (trk_vertex *)vertices);
        assert_on_ramp(vertices[0][LANE], 0);
        assert_on_ramp(vertices[1][LANE], 1);
    }
}

static void the_textbook_looks_ahead_and_is_pinched_at_a_right_angle(void **state) {
    (void)state;
    ribbon_span spans[] = {straight((trk_vec3){0, 0, 0}, (trk_vec3){10, 0, 0}),
                           straight((trk_vec3){10, 0, 0}, (trk_vec3){10, 10, 0})};
    spans[0].following = &spans[1];
    trk_vertex vertices[8];
    textbook_ribbon(spans, 2, 1, vertices);
    assert_vec3_near(v3_of_floats(vertices[2].position), 9.5, 0.5, 0, 1e-5);
    assert_vec3_near(v3_of_floats(vertices[3].position), 10.5, -0.5, 0, 1e-5);
}

static subject *begin_with_subject(bench_run *run) {
    bench_begin(run, NULL, "us");
    return subject_create(run, bench_sized_scene(run, 4096), (subject_desc){0});
}

static void do_nothing(void *state) {
    (void)state;
}

static void measure_idle(bench_run *run, bench_method method) {
    method.run = do_nothing;
    bench_enter(run, method);
    bench_measure(run, 0, 0, "idling");
}

static void spoil_a_vertex(bench_run *run) {
    subject *own = begin_with_subject(run);
    ((trk_vertex *)own->buffer->bytes)[3].v += 1;
    measure_idle(run, subject_dragging(own, "drag"));
}

static void idle_as_the_textbook(bench_run *run) {
    measure_idle(run, ribbon_by_textbook(begin_with_subject(run), &(bench_buffer){0}));
}

static void idle_as_the_plain_loop(bench_run *run) {
    measure_idle(run, ribbon_by_plain_loop(begin_with_subject(run), &(bench_buffer){0}));
}

static void edit_behind_its_back(bench_run *run) {
    bench_begin(run, NULL, "us");
    subject *own = subject_create(run, bench_pit_lane_scene(run), (subject_desc){0});
    require(own->meshed);
    trk_knot knot = trk_path_describe(trk_track_path(own->track, 0)).knots[1];
    knot.position.x += 1;
    require(trk_track_splice(own->track, 0, 1, 1, &knot, 1, NULL, NULL));
    measure_idle(run, subject_dragging(own, "drag"));
}

static void a_wrong_byte_an_idle_peer_and_a_stale_mesh_are_caught(void **state) {
    (void)state;
    assert_caught(spoil_a_vertex, "the buffer does not hold chunk");
    assert_caught(idle_as_the_textbook, "from where it should be");
    assert_caught(idle_as_the_plain_loop, "from where it should be");
    assert_caught(edit_behind_its_back, "the mesh misses knot 1");
}

TEST_WITHIN_RUN(a_missing_library_is_left_out_by_name) {
    void *function;
    assert_false(
        bench_load(run, "Absent", "/", "libabsent.so", (const char *[]){"f", NULL}, &function));
    require(run->results.note_count == 1);
    assert_contains(run->results.notes[0].text, "Absent is left out: libabsent.so");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_textbooks_ramp_has_its_widths_normals_and_distances),
        cmocka_unit_test(so_has_the_plain_loops_with_every_instruction_set),
        cmocka_unit_test(the_textbook_looks_ahead_and_is_pinched_at_a_right_angle),
        cmocka_unit_test(a_wrong_byte_an_idle_peer_and_a_stale_mesh_are_caught),
        cmocka_unit_test(a_missing_library_is_left_out_by_name),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
