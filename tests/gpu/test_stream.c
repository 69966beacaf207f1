/* What streams draw, and how much they send. */
#include "base/array.h"
#include "gpu/fixture.h"

static const trk_mesh_desc fine = {.subdivisions = 32};

static void update_and_check(rig *test) {
    succeed(gpu_stream_update(test->stream, &last_error));
    assert_draws_the_mesh(test);
}

/* Runs `check` on a new rig for each strategy that the driver has. */
static void for_each_strategy(size_t knot_count, const trk_mesh_desc *mesh, void check(rig *)) {
    for (size_t i = 0; i < GPU_STRATEGY_COUNT; i++) {
        if (gpu_strategy_lacks(gpu_strategy_at(i), &context.driver))
            continue;
        rig test = rig_create(knot_count, mesh);
        rig_stream(&test, gpu_strategy_at(i), TRK_LAYOUT_STANDARD);
        check(&test);
        rig_free(&test);
    }
}

static void check_sizes(rig *test) {
    const size_t vertex_counts[] = {1000, 10, 900, 0, 3000};
    assert_draws_the_mesh(test);
    for (size_t i = 0; i < COUNT_OF(vertex_counts); i++) {
        rig_replace(test, vertex_counts[i] / 2);
        update_and_check(test);
        assert_int_equal(trk_mesh_describe(test->mesh).vertex_count, vertex_counts[i]);
    }
}

static void every_frame_draws_its_own_data_as_a_mesh_shrinks_and_grows(void **state) {
    (void)state;
    for_each_strategy(0, &(trk_mesh_desc){.subdivisions = 1}, check_sizes);
}

static void check_large(rig *test) {
    assert_true(trk_mesh_describe(test->mesh).vertex_count > 2 * 65536);
    rig_lift(test, 1);
    rig_lift(test, 2098);
    update_and_check(test);
}

/* It also takes more than one batch. */
static void a_mesh_past_16_bit_indices_is_drawn_whole(void **state) {
    (void)state;
    for_each_strategy(2100, &fine, check_large);
}

static void check_still_frames(rig *test) {
    rig_lift(test, 3);
    update_and_check(test);
    for (int frame = 0; frame < 4; frame++) {
        succeed(gpu_stream_sync(test->stream, &last_error));
        assert_int_equal(gpu_stream_stats(test->stream).bytes, 0);
        assert_draws_the_mesh(test);
    }
    /* Edits far from the first take a ring through each of its regions. */
    for (int frame = 0; frame < 4; frame++) {
        rig_lift(test, 36);
        update_and_check(test);
    }
}

static void an_edit_reaches_every_region_and_still_frames_send_nothing(void **state) {
    (void)state;
    for_each_strategy(40, &fine, check_still_frames);
}

static void a_drag_sends_under_two_percent_of_a_million_vertices(void **state) {
    (void)state;
    rig test = rig_create(1000000 / 64 + 1, &fine);
    size_t mesh_bytes = trk_mesh_describe(test.mesh).vertex_count * sizeof(trk_vertex);
    const gpu_strategy *defaults[] = {NULL, strategy_named("sub-data")};
    for (size_t i = 0; i < COUNT_OF(defaults); i++) {
        rig_stream(&test, defaults[i], TRK_LAYOUT_STANDARD);
        assert_true(gpu_stream_stats(test.stream).bytes >= mesh_bytes);
        for (int frame = 0; frame < 8; frame++) {
            rig_lift(&test, 8000);
            succeed(gpu_stream_update(test.stream, &last_error));
            assert_in_range(gpu_stream_stats(test.stream).bytes, 1, mesh_bytes / 50);
        }
    }
    rig_free(&test);
}

static void the_packed_layout_sends_five_eighths_of_the_bytes(void **state) {
    (void)state;
    rig test = rig_create(5, &fine);
    rig_stream(&test, strategy_named("sub-data"), TRK_LAYOUT_STANDARD);
    assert_int_equal(gpu_stream_stats(test.stream).bytes, 2 * (4 * 32 + 1) * 32);
    rig_stream(&test, strategy_named("sub-data"), TRK_LAYOUT_PACKED);
    assert_int_equal(gpu_stream_stats(test.stream).bytes, 2 * (4 * 32 + 1) * 20);
    rig_free(&test);
}

static void a_stream_switches_strategy_layout_and_mesh(void **state) {
    (void)state;
    rig test = rig_create(20, &fine);
    for (unsigned i = 0; i < GPU_STRATEGY_COUNT; i++) {
        if (gpu_strategy_lacks(gpu_strategy_at(i), &context.driver))
            continue;
        /* The new mesh has the same revisions as the old, and perhaps its address too. */
        trk_mesh_destroy(test.mesh);
        test.mesh = trk_mesh_create(test.path, &(trk_mesh_desc){.subdivisions = 20 + i}, NULL);
        rig_stream(&test, gpu_strategy_at(i), i % 2 ? TRK_LAYOUT_PACKED : TRK_LAYOUT_STANDARD);
        assert_draws_the_mesh(&test);
    }
    rig_free(&test);
}

static void two_streams_of_one_mesh_both_see_an_edit(void **state) {
    (void)state;
    rig first = rig_create(20, &fine), second = {.mesh = first.mesh};
    rig_stream(&first, NULL, TRK_LAYOUT_STANDARD);
    rig_stream(&second, strategy_named("staging"), TRK_LAYOUT_PACKED);
    rig_lift(&first, 10);
    update_and_check(&first);
    succeed(gpu_stream_sync(second.stream, &last_error));
    assert_draws_the_mesh(&second);
    second.mesh = NULL;
    rig_free(&second);
    rig_free(&first);
}

static void an_unsupported_strategy_is_refused_and_never_replaced(void **state) {
    (void)state;
    rig test = rig_create(20, &fine);
    rig_stream(&test, strategy_named("orphan"), TRK_LAYOUT_STANDARD);
    gpu_driver whole = context.driver;
    context.driver.buffer_storage = false;
    gpu_stream_desc desc = {.mesh = test.mesh, .strategy = strategy_named("persistent")};
    assert_false(gpu_stream_configure(test.stream, &desc, &last_error));
    assert_contains(last_error.message, "persistent needs OpenGL 4.4 or GL_ARB_buffer_storage");
    assert_ptr_equal(gpu_stream_describe(test.stream).strategy, strategy_named("orphan"));
    assert_draws_the_mesh(&test);

    assert_ptr_equal(gpu_strategy_default(&context.driver), strategy_named("sub-data"));
    context.driver = whole;
    assert_ptr_equal(gpu_strategy_default(&context.driver), strategy_named("persistent"));
    rig_free(&test);
}

/* The polyline's corner is a mitre, its reversal a bevel, and its last knot has no width. */
static void add_awkward_knots(rig *test) {
    const trk_vec3 places[] = {{0, 0, 0}, {30, 0, 0}, {30, 30, 3}, {30.5, 5, 3}, {60, 5, 40}};
    trk_knot knots[COUNT_OF(places)];
    for (size_t i = 0; i < COUNT_OF(places); i++) {
        double width = i + 1 < COUNT_OF(places) ? 3 : 0;
        knots[i] = (trk_knot){.position = places[i],
                              .flags = TRK_KNOT_IN | TRK_KNOT_OUT,
                              .width_left = width,
                              .width_right = 2 * width,
                              .bank = (double)i / 4};
    }
    succeed(trk_path_splice(test->path, 0, 1, knots, COUNT_OF(knots), &last_error));
}

static void compute_matches_the_processor_on_every_profile(void **state) {
    (void)state;
    const trk_profile_point points[] = {{.anchor = TRK_ANCHOR_LEFT, .across = 1},
                                        {.anchor = TRK_ANCHOR_CENTRE, .up = 2, .smooth = true},
                                        {.anchor = TRK_ANCHOR_RIGHT, .up = -1}};
    const trk_outline outlines[] = {{.points = points, .point_count = 3, .closed = true},
                                    {.points = points, .point_count = 2}};
    for (trk_profile_kind kind = TRK_PROFILE_RIBBON; kind <= TRK_PROFILE_CUSTOM; kind++) {
        trk_profile custom = {.kind = kind, .outlines = outlines, .outline_count = 2};
        trk_mesh_desc desc = {.subdivisions = 24, .profile.kind = kind};
        desc.profile = kind == TRK_PROFILE_CUSTOM ? custom : desc.profile;
        for (trk_layout layout = TRK_LAYOUT_STANDARD; layout <= TRK_LAYOUT_PACKED; layout++) {
            rig test = rig_create(0, &desc);
            rig_stream(&test, strategy_named("compute"), layout);
            rig_replace(&test, 14);
            update_and_check(&test);
            add_awkward_knots(&test);
            update_and_check(&test);
            rig_free(&test);
        }
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_frame_draws_its_own_data_as_a_mesh_shrinks_and_grows),
        cmocka_unit_test(a_mesh_past_16_bit_indices_is_drawn_whole),
        cmocka_unit_test(an_edit_reaches_every_region_and_still_frames_send_nothing),
        cmocka_unit_test(a_drag_sends_under_two_percent_of_a_million_vertices),
        cmocka_unit_test(the_packed_layout_sends_five_eighths_of_the_bytes),
        cmocka_unit_test(a_stream_switches_strategy_layout_and_mesh),
        cmocka_unit_test(two_streams_of_one_mesh_both_see_an_edit),
        cmocka_unit_test(an_unsupported_strategy_is_refused_and_never_replaced),
        cmocka_unit_test(compute_matches_the_processor_on_every_profile),
    };
    return cmocka_run_group_tests(tests, open_context, close_context);
}
