/* The parts of streaming that make no GL call: runs, workloads and the comparison of fetches. */
#include "base/array.h"
#include "gpu/fixture.h"
#include "gpu/upload/changes.h"

enum { MAX_SLOTS = 64 };

static const trk_mesh_desc fine = {.subdivisions = 32};

/* With few changes the list is sorted from the mesh's, and with many it is made by a scan. */
static void the_changes_are_the_slots_whose_revisions_differ_in_rising_order(void **state) {
    (void)state;
    enum { ROOM = 4096 };
    rig test = rig_create(4000, &fine);
    for (size_t edits = 1; edits <= 256; edits *= 2) {
        uint64_t before[ROOM] = {0}, since = trk_mesh_describe(test.mesh).revision;
        memcpy(before, trk_mesh_revisions(test.mesh),
               trk_mesh_describe(test.mesh).slot_count * sizeof *before);
        /* New knots near the start put high slots early on the path. */
        trk_knot knots[20];
        for (size_t i = 0; i < COUNT_OF(knots); i++)
            knots[i] = winding_knot(edits + i);
        succeed(trk_path_splice(test.path, 0, 0, knots, COUNT_OF(knots), &last_error));
        for (size_t i = 1; i <= edits; i++)
            rig_lift(&test, i * 15);
        succeed(trk_mesh_update(test.mesh, &last_error));
        require(trk_mesh_describe(test.mesh).slot_count <= ROOM);

        const size_t limits[] = {ROOM, 100};
        for (size_t i = 0; i < COUNT_OF(limits); i++) {
            gpu_changes changes = {.slots = (uint32_t[ROOM]){0}};
            gpu_list_changes(&changes, test.mesh, since, limits[i]);
            const uint64_t *after = trk_mesh_revisions(test.mesh);
            size_t slot_count = trk_mesh_describe(test.mesh).slot_count, count = 0;
            for (size_t slot = 0; slot < slot_count && slot < limits[i]; slot++)
                if (after[slot] && after[slot] != before[slot])
                    assert_int_equal(changes.slots[count++], slot);
            assert_int_equal(changes.count, count);
        }
    }
    rig_free(&test);
}

static void runs_join_neighbours_up_to_their_limit(void **state) {
    (void)state;
    rig test = rig_create(100, &fine);
    const gpu_changes changes = {(uint32_t[]){1, 3, 4, 5}, 4};
    const size_t expected[][2] = {{1, 1}, {3, 2}, {5, 1}};
    gpu_run run = {0};
    for (size_t i = 0; i < COUNT_OF(expected); i++) {
        assert_true(gpu_next_run(&changes, test.mesh, 2, &run));
        assert_int_equal(run.first, expected[i][0]);
        assert_int_equal(run.count, expected[i][1]);
    }
    assert_false(gpu_next_run(&changes, test.mesh, 2, &run));
    rig_free(&test);
}

static void runs_are_never_mostly_padding(void **state) {
    (void)state;
    rig test = rig_create(600, &(trk_mesh_desc){.subdivisions = 1});
    trk_mesh_info info = trk_mesh_describe(test.mesh);
    assert_in_range(info.slot_count, 2, MAX_SLOTS);
    gpu_changes changes = {.slots = (uint32_t[MAX_SLOTS]){0}};
    gpu_list_changes(&changes, test.mesh, 0, MAX_SLOTS);
    size_t vertices = 0;
    for (gpu_run run = {0}; gpu_next_run(&changes, test.mesh, SIZE_MAX, &run);) {
        assert_in_range(run.extent, run.vertices, 2 * run.vertices);
        vertices += run.vertices;
    }
    /* Two for each knot, and again for each section that two chunks share. */
    assert_int_equal(vertices, 2 * (600 + info.chunk_count - 1));
    rig_free(&test);
}

enum { KNOTS = 640 };

static gpu_script start(const char *workload, trk_knot knots[KNOTS]) {
    for (size_t i = 0; i < KNOTS; i++)
        knots[i] = winding_knot(i);
    gpu_script script;
    succeed(gpu_script_start(&script, gpu_workload_find(workload, NULL),
                             &(trk_path_desc){.knots = knots, .knot_count = KNOTS},
                             &(trk_mesh_desc){.subdivisions = 1}, 1, &last_error));
    return script;
}

static size_t knots_moved_by(const char *workload) {
    trk_knot knots[KNOTS];
    gpu_script script = start(workload, knots);
    succeed(gpu_script_step(&script, &last_error));
    size_t moved = 0;
    for (size_t i = 0; i < KNOTS; i++)
        moved += trk_path_describe(script.path).knots[i].position.x != knots[i].position.x;
    gpu_script_free(&script);
    return moved;
}

static void workloads_move_all_knots_or_one_or_a_few(void **state) {
    (void)state;
    assert_int_equal(knots_moved_by("all"), KNOTS);
    assert_int_equal(knots_moved_by("drag"), 1);
    assert_in_range(knots_moved_by("scatter"), 2, KNOTS / 100);
}

static size_t knots_after_step(gpu_script *script) {
    succeed(gpu_script_step(script, &last_error));
    return trk_path_describe(script->path).knot_count;
}

static void workloads_grow_and_shrink_the_track(void **state) {
    (void)state;
    trk_knot knots[KNOTS];
    gpu_script script = start("grow", knots);
    for (size_t count = 20; count <= KNOTS; count += 20)
        assert_int_equal(knots_after_step(&script), count);
    gpu_script_free(&script);

    script = start("resize", knots);
    assert_in_range(knots_after_step(&script), 2, 7);
    assert_int_equal(knots_after_step(&script), 576);
    knots_after_step(&script);
    assert_int_equal(knots_after_step(&script), 0);
    gpu_script_free(&script);
}

static void unknown_names_get_the_list_of_choices(void **state) {
    (void)state;
    assert_ptr_equal(gpu_strategy_find("Sub-Data", NULL), strategy_named("sub-data"));
    assert_null(gpu_strategy_find("subdata", &last_error));
    assert_int_equal(last_error.status, TRK_ERROR_INPUT);
    assert_contains(last_error.message,
                    "buffer-data, orphan, sub-data, map-invalidate, map-append, map-ring, "
                    "persistent, persistent-flush, staging, pinned, compute");
    assert_null(gpu_workload_find("", &last_error));
    assert_contains(last_error.message, "all, drag, scatter, grow, resize");
}

/* Two frames of one quad, whose first corner is the left vertex of the first section. */
static gpu_reference two_quads(trk_layout layout, gpu_fetch fetches[12]) {
    rig test = rig_create(2, &(trk_mesh_desc){.subdivisions = 1});
    gpu_reference reference = {.layout = layout};
    for (int frame = 0; frame < 2; frame++)
        succeed(gpu_reference_add(&reference, test.mesh, SIZE_MAX, &last_error));
    rig_free(&test);
    require(reference.count == 12);
    memcpy(fetches, reference.fetches, 12 * sizeof *fetches);
    return reference;
}

static void every_value_of_a_fetch_is_compared(void **state) {
    (void)state;
    gpu_fetch fetches[12];
    gpu_reference reference = two_quads(TRK_LAYOUT_STANDARD, fetches);
    assert_int_equal(gpu_reference_compare(&reference, fetches, false, NULL), 0);
    for (size_t i = 0; i < GPU_FETCH_VALUES; i++) {
        float *value = &fetches[6].values[i], right = *value;
        *value = right == 0 ? 1e-30F : nextafterf(right, INFINITY);
        assert_int_equal(gpu_reference_compare(&reference, fetches, false, NULL), 1);
        *value = NAN;
        assert_int_equal(gpu_reference_compare(&reference, fetches, true, &last_error), 1);
        *value = right;
    }
    assert_contains(last_error.message, "frame 1, vertex 0 of chunk 0: v is nan, not 0");
    fetches[0].vertex = 9;
    assert_int_equal(gpu_reference_compare(&reference, fetches, true, &last_error), 1);
    assert_contains(last_error.message, "frame 0, vertex 0 of chunk 0: the index gave 9, not 0");
    gpu_reference_free(&reference);
}

static void approximate_fetches_are_held_to_their_bounds(void **state) {
    (void)state;
    for (trk_layout layout = TRK_LAYOUT_STANDARD; layout <= TRK_LAYOUT_PACKED; layout++) {
        gpu_fetch fetches[12];
        gpu_reference reference = two_quads(layout, fetches);
        float step = (float)reference.lattice_step;
        float normal_step = layout == TRK_LAYOUT_PACKED ? 1 : 0.9e-5F;
        for (size_t steps = 1; steps <= 2; steps++) {
            fetches[0].values[0] += step;
            fetches[1].values[3] += normal_step;
            assert_int_equal(gpu_reference_compare(&reference, fetches, true, NULL),
                             steps == 1 ? 0 : 2);
        }
        gpu_reference_free(&reference);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_changes_are_the_slots_whose_revisions_differ_in_rising_order),
        cmocka_unit_test(runs_join_neighbours_up_to_their_limit),
        cmocka_unit_test(runs_are_never_mostly_padding),
        cmocka_unit_test(workloads_move_all_knots_or_one_or_a_few),
        cmocka_unit_test(workloads_grow_and_shrink_the_track),
        cmocka_unit_test(unknown_names_get_the_list_of_choices),
        cmocka_unit_test(every_value_of_a_fetch_is_compared),
        cmocka_unit_test(approximate_fetches_are_held_to_their_bounds),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
