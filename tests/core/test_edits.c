/* Splices: what they refuse, what they rebuild, and what reaches a buffer. */
#include <string.h>

#include "core/fixture.h"

enum { KNOTS = 2000 };

static struct track long_track(trk_mesh_desc desc) {
    static trk_knot knots[KNOTS];
    knots_wandering(knots, KNOTS, 1);
    return track_make((trk_path_desc){.knots = knots, .knot_count = KNOTS}, desc);
}

static void nudge(trk_path *path, size_t index, double by) {
    trk_knot knot = trk_path_describe(path).knots[index];
    knot.position.y += by;
    assert_true(trk_path_splice(path, index, 1, &knot, 1, NULL));
}

static void assert_as_fresh(const struct track *track, trk_mesh_desc desc) {
    desc.typical_width = trk_mesh_describe(track->mesh).typical_width;
    struct track fresh = track_make(trk_path_describe(track->path), desc);
    struct surface surface = surface_read(track->mesh);
    assert_same_surface(&surface, &fresh.surface,
                        greater(surface.info.lattice_step, fresh.surface.info.lattice_step));
    surface_free(&surface);
    track_free(&fresh);
}

static void a_splice_rebuilds_only_the_chunks_that_it_touches(void **state) {
    (void)state;
    struct track track = long_track((trk_mesh_desc){.subdivisions = 32});
    for (size_t index = 0; index < KNOTS; index += 37) {
        uint64_t since = trk_mesh_describe(track.mesh).revision;
        nudge(track.path, index, 0.5);
        assert_true(trk_mesh_update(track.mesh, NULL));
        uint32_t ids[2];
        size_t count = trk_mesh_changes(track.mesh, since, ids, 2), scanned = 0;
        for (size_t id = 0; id < track.surface.info.slot_count; id++)
            scanned += trk_mesh_revisions(track.mesh)[id] > since;
        assert_in_range(count, 1, 2);
        assert_int_equal(count, scanned);
        assert_true(ids[0] == index / 8 || ids[count - 1] == index / 8);
    }
    assert_int_equal(trk_mesh_changes(track.mesh, 0, NULL, 0), KNOTS / 8);
    track_free(&track);
}

static void many_splices_between_updates_all_arrive(void **state) {
    (void)state;
    trk_mesh_desc desc = {.subdivisions = 50};
    struct track track = long_track(desc);
    uint64_t seed = 8;
    for (int round = 0; round < 4; round++) {
        for (int i = 0; i < 40 * round + 1; i++) {
            trk_path_desc now = trk_path_describe(track.path);
            size_t index = random_below(&seed, now.knot_count - 60);
            trk_knot knot = now.knots[index];
            knot.position = v3_lerp(knot.position, now.knots[index + 1].position, 0.5);
            size_t removed = i % 40 ? random_below(&seed, 3) : 55;
            assert_true(trk_path_splice(track.path, index + 1, removed, &knot, i % 3 > 0, NULL));
        }
        assert_true(trk_mesh_update(track.mesh, NULL));
        assert_as_fresh(&track, desc);
    }
    track_free(&track);
}

static void a_path_grows_from_nothing_and_shrinks_to_it_again(void **state) {
    (void)state;
    enum { COUNT = 600 };
    trk_knot knots[COUNT];
    knots_wandering(knots, COUNT, 3);
    trk_mesh_desc desc = {.subdivisions = 200};
    struct track track = track_make((trk_path_desc){0}, desc);
    for (size_t i = 0; i < COUNT; i++) { /* from the middle, out to both ends */
        size_t index = i % 2 ? COUNT / 2 - 1 - i / 2 : COUNT / 2 + i / 2;
        assert_true(trk_path_splice(track.path, i % 2 ? 0 : i, 0, &knots[index], 1, NULL));
        assert_true(trk_mesh_update(track.mesh, NULL));
    }
    assert_as_fresh(&track, desc);
    for (size_t count = COUNT; count; count--) {
        assert_true(trk_path_splice(track.path, count % 2 ? 0 : count - 1, 1, NULL, 0, NULL));
        assert_true(trk_mesh_update(track.mesh, NULL));
        if (count % 200 == 100)
            assert_as_fresh(&track, desc);
    }
    assert_int_equal(trk_mesh_describe(track.mesh).chunk_count, 0);
    assert_int_equal(trk_mesh_changes(track.mesh, 0, NULL, 0), 0);
    track_free(&track);
}

static void fewer_than_two_distinct_points_give_an_empty_mesh(void **state) {
    (void)state;
    trk_knot knots[] = {knot_at(1, 2, 3, 4), knot_at(1, 2, 3, 4), knot_at(1, 2, 3, 4)};
    for (size_t each = 0; each < 8; each++) {
        struct track track =
            track_make((trk_path_desc){.knots = knots, .knot_count = each / 2, .closed = each % 2},
                       (trk_mesh_desc){0});
        trk_hit hit = {0};
        assert_int_equal(track.surface.info.vertex_count, 0);
        assert_near(trk_mesh_measure(track.mesh).area, 0, 0);
        assert_false(trk_mesh_pick(track.mesh, 1, 2, 10, &hit));
        assert_false(
            trk_mesh_pick_ray(track.mesh, (trk_vec3){1, 2, 9}, (trk_vec3){0, 0, -1}, &hit));
        assert_true(
            isnan(trk_mesh_locate(track.mesh, 1, 2).s + trk_mesh_locate_hit(track.mesh, &hit).s));
        assert_true(isnan(trk_mesh_place(track.mesh, 0, 0).x));
        assert_true(isnan(trk_mesh_sample_span(track.mesh, 0, 0).s));
        assert_int_equal(trk_mesh_emit_chunk(track.mesh, 0, TRK_LAYOUT_STANDARD, NULL), 0);
        assert_int_equal(trk_mesh_emit_indices(track.mesh, 0, 1, NULL), 0);
        assert_int_equal(trk_mesh_emit_sections(track.mesh, 0, NULL), 0);
        track_free(&track);
    }
}

static void a_bad_knot_is_named_and_changes_nothing(void **state) {
    (void)state;
    const struct {
        trk_knot knot;
        const char *message;
    } cases[] = {
        {{.position.y = NAN}, "knot 2: its position is not finite"},
        {{.position.z = 1e300}, "knot 2: its position is past the limit of 1e+09"},
        {{.width_left = -1}, "knot 2: its width is negative"},
        {{.width_right = -1}, "knot 2: its width is negative"},
        {{.width_right = INFINITY}, "knot 2: its width is not finite"},
        {{.bank = NAN}, "knot 2: its bank is not finite"},
        {{.in.z = NAN, .flags = TRK_KNOT_IN}, "knot 2: its in handle is not finite"},
        {{.flags = TRK_KNOT_UP}, "knot 2: its up vector is zero"},
        {{.flags = 64}, "knot 2: it has unknown flags"},
    };
    trk_knot knots[] = {knot_at(0, 0, 0, 2), knot_at(10, 0, 0, 2)};
    trk_path *path = trk_path_create(&(trk_path_desc){.knots = knots, .knot_count = 2}, NULL);
    trk_error error;
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        assert_false(trk_path_splice(path, 1, 1, (trk_knot[]){knots[0], cases[i].knot}, 2, &error));
        assert_string_equal(error.message, cases[i].message);
    }
    assert_false(trk_path_splice(path, 3, 0, knots, 1, NULL));
    assert_false(trk_path_splice(path, 1, 2, knots, 1, NULL));
    assert_false(trk_path_splice(path, 0, 0, NULL, 1, NULL));
    assert_false(trk_path_splice(path, 0, 0, knots, TRK_MAX_KNOTS, &error));
    assert_int_equal(error.status, TRK_ERROR_LIMIT);
    assert_int_equal(trk_path_describe(path).knot_count, 2);
    assert_memory_equal(trk_path_describe(path).knots, knots, sizeof knots);
    assert_null(trk_path_create(&(trk_path_desc){.curve = (trk_curve)3}, NULL));
    assert_null(trk_path_create(&(trk_path_desc){.frame = (trk_frame)3}, NULL));
    trk_path_destroy(path);
}

static void options_past_their_limits_are_refused(void **state) {
    (void)state;
    const trk_mesh_desc descs[] = {{.subdivisions = 2000000000},
                                   {.subdivisions = 100000},
                                   {.max_error = 1e-30},
                                   {.threads = 257},
                                   {.max_error = -1},
                                   {.max_error = INFINITY},
                                   {.typical_width = NAN},
                                   {.isa = (trk_isa)9}};
    struct track track = long_track((trk_mesh_desc){.subdivisions = 1});
    for (size_t i = 0; i < COUNT_OF(descs); i++) {
        trk_error error;
        assert_null(trk_mesh_create(track.path, &descs[i], &error));
        assert_int_equal(error.status, i < 4 ? TRK_ERROR_LIMIT : TRK_ERROR_INPUT);
    }
    track_free(&track);
}

static void an_update_past_the_vertex_limit_waits_for_a_better_path(void **state) {
    (void)state;
    struct track track = long_track((trk_mesh_desc){0});
    trk_knot good = trk_path_describe(track.path).knots[9], spun = good;
    spun.bank = 1e8;
    trk_error error;
    assert_true(trk_path_splice(track.path, 9, 1, &spun, 1, NULL));
    assert_false(trk_mesh_update(track.mesh, &error));
    assert_int_equal(error.status, TRK_ERROR_LIMIT);
    assert_int_equal(trk_mesh_describe(track.mesh).revision, track.surface.info.revision);
    assert_true(trk_path_splice(track.path, 9, 1, &good, 1, NULL));
    assert_true(trk_mesh_update(track.mesh, NULL));
    assert_as_fresh(&track, (trk_mesh_desc){0});
    track_free(&track);
}

static void a_knot_far_wider_than_the_rest_coarsens_the_lattice_while_it_is_there(void **state) {
    (void)state;
    struct track track = long_track((trk_mesh_desc){.subdivisions = 2});
    trk_knot knot = trk_path_describe(track.path).knots[100];
    knot.width_left = 1e5;
    assert_true(trk_path_splice(track.path, 100, 1, &knot, 1, NULL));
    assert_true(trk_mesh_update(track.mesh, NULL));
    assert_true(trk_mesh_describe(track.mesh).lattice_step > track.surface.info.lattice_step);
    assert_as_fresh(&track, (trk_mesh_desc){.subdivisions = 2});
    knot.width_left = 4;
    assert_true(trk_path_splice(track.path, 100, 1, &knot, 1, NULL));
    assert_true(trk_mesh_update(track.mesh, NULL));
    assert_near(trk_mesh_describe(track.mesh).lattice_step, track.surface.info.lattice_step, 0);
    track_free(&track);
}

static void a_wide_knot_among_repeats_gives_one_lattice_however_it_came_there(void **state) {
    (void)state;
    struct track track = long_track((trk_mesh_desc){.subdivisions = 2});
    trk_knot knot = trk_path_describe(track.path).knots[100], repeats[] = {knot, knot, knot};
    repeats[1].width_left = 1e5;
    assert_true(trk_path_splice(track.path, 100, 1, &repeats[1], 1, NULL));
    assert_true(trk_mesh_update(track.mesh, NULL));
    assert_true(trk_path_splice(track.path, 100, 1, repeats, 3, NULL));
    assert_true(trk_mesh_update(track.mesh, NULL));
    trk_mesh *fresh = trk_mesh_create(track.path, &(trk_mesh_desc){.subdivisions = 2}, NULL);
    assert_near(trk_mesh_describe(track.mesh).lattice_step, trk_mesh_describe(fresh).lattice_step,
                0);
    trk_mesh_destroy(fresh);
    track_free(&track);
}

static void meshes_follow_one_path_at_their_own_pace_and_outlive_it(void **state) {
    (void)state;
    struct track track = long_track((trk_mesh_desc){.subdivisions = 3});
    trk_mesh *other = trk_mesh_create(track.path, NULL, NULL);
    nudge(track.path, 5, 3);
    assert_true(trk_mesh_update(other, NULL));
    assert_near(trk_mesh_describe(track.mesh).length, track.surface.info.length, 0);
    nudge(track.path, 500, 3);
    assert_true(trk_mesh_update(other, NULL) && trk_mesh_update(track.mesh, NULL));
    assert_near(trk_mesh_describe(track.mesh).length, trk_mesh_describe(other).length, 1e-6);
    nudge(track.path, 900, 3);
    trk_mesh_destroy(track.mesh);
    track.mesh = NULL;
    track_free(&track);
    assert_true(trk_mesh_update(other, NULL));
    assert_true(trk_mesh_locate(other, 1, 0).hit);
    trk_mesh_destroy(other);
}

static void handles_are_automatic_mirrored_or_given(void **state) {
    (void)state;
    trk_knot knots[] = {knot_at(0, 0, 0, 1), knot_at(9, 0, 0, 1), knot_at(9, 9, 0, 1),
                        knot_at(9, 15, 0, 1)};
    knots[2].in = (trk_vec3){-4, -3, 0};
    knots[2].flags = TRK_KNOT_IN;
    trk_path *path = trk_path_create(&(trk_path_desc){.knots = knots, .knot_count = 4}, NULL);
    assert_vec3_near(trk_path_resolve_knot(path, 0).out, 3, 0, 0, 1e-12);
    assert_vec3_near(trk_path_resolve_knot(path, 1).in, -1.5, -1.5, 0, 1e-12);
    assert_vec3_near(trk_path_resolve_knot(path, 2).out, 1.6, 1.2, 0, 1e-12);
    assert_vec3_near(trk_path_resolve_knot(path, 3).in, 0, -2, 0, 1e-12);
    trk_path_destroy(path);
}

static void a_target_gets_just_the_chunks_that_it_lacks(void **state) {
    (void)state;
    enum { FIRST = 3, SLOTS = 4, SLOT = 514 };
    static trk_vertex vertices[SLOTS + 1][SLOT], expected[SLOT];
    struct track track = long_track((trk_mesh_desc){.subdivisions = 32});
    uint64_t revisions[SLOTS] = {0};
    trk_target target = {.vertices = vertices,
                         .first_slot = FIRST,
                         .slot_count = SLOTS,
                         .revisions = revisions,
                         .mapped = true};
    assert_int_equal(trk_mesh_emit(track.mesh, &target), SLOTS * SLOT);
    assert_int_equal(trk_mesh_emit(track.mesh, &target), 0);
    nudge(track.path, 36, 1);
    assert_true(trk_mesh_update(track.mesh, NULL));
    nudge(track.path, 56, 1); /* its second chunk is past the target */
    target.since = track.surface.info.revision;
    assert_true(trk_mesh_update_and_emit(track.mesh, &target, NULL));
    for (uint32_t slot = 0; slot < SLOTS; slot++) {
        trk_mesh_emit_chunk(track.mesh, FIRST + slot, TRK_LAYOUT_STANDARD, expected);
        assert_memory_equal(vertices[slot], expected, sizeof expected);
        assert_int_equal(revisions[slot], trk_mesh_revisions(track.mesh)[FIRST + slot]);
    }
    assert_near(vertices[SLOTS][0].normal[2], 0, 0);
    track_free(&track);
}

/* `since` is moved on after the update, although the buffer was too small for some of it. */
static void a_buffer_that_is_enlarged_gets_the_chunks_that_did_not_fit(void **state) {
    (void)state;
    enum { SLOTS = 5, SLOT = 514 };
    static trk_vertex vertices[SLOTS][SLOT], expected[SLOT];
    trk_knot knots[8 * SLOTS + 1];
    knots_wandering(knots, COUNT_OF(knots), 1);
    struct track track = track_make((trk_path_desc){.knots = knots, .knot_count = 9},
                                    (trk_mesh_desc){.subdivisions = 32});
    uint64_t revisions[SLOTS] = {0};
    trk_target target = {.vertices = vertices, .slot_count = 2, .revisions = revisions};
    assert_true(trk_path_splice(track.path, 9, 0, knots + 9, COUNT_OF(knots) - 9, NULL));
    assert_true(trk_mesh_update_and_emit(track.mesh, &target, NULL));
    target.since = trk_mesh_describe(track.mesh).revision;
    target.slot_count = SLOTS;
    assert_int_equal(trk_mesh_emit(track.mesh, &target), (SLOTS - 2) * SLOT);
    for (uint32_t slot = 0; slot < SLOTS; slot++) {
        trk_mesh_emit_chunk(track.mesh, slot, TRK_LAYOUT_STANDARD, expected);
        assert_memory_equal(vertices[slot], expected, sizeof expected);
    }
    track_free(&track);
}

static void knots_added_one_by_one_leave_no_trail_of_small_chunks(void **state) {
    (void)state;
    enum { COUNT = 500 };
    trk_knot knots[COUNT];
    knots_wandering(knots, COUNT, 3);
    for (size_t place = 0; place < 3; place++) { /* at the front, in the middle, and at the end */
        trk_mesh_desc desc = {.subdivisions = 5, .typical_width = 8};
        struct track track = track_make((trk_path_desc){0}, desc);
        for (size_t i = 0; i < COUNT; i++) {
            size_t middle = i % 2 ? COUNT - 1 - i / 2 : i / 2;
            const size_t indices[] = {COUNT - 1 - i, middle, i}, firsts[] = {0, (i + 1) / 2, i};
            assert_true(
                trk_path_splice(track.path, firsts[place], 0, &knots[indices[place]], 1, NULL));
            assert_true(trk_mesh_update(track.mesh, NULL));
        }
        size_t fewest = (COUNT - 1) * 5 / 256 + 1;
        assert_in_range(trk_mesh_describe(track.mesh).chunk_count, fewest, 2 * fewest);
        assert_as_fresh(&track, desc);
        track_free(&track);
    }
}

static void a_coarser_level_of_detail_keeps_both_end_sections(void **state) {
    (void)state;
    struct track track = track_in_plan((const double[][2]){{0, 0}, {9, 0}}, 2, 2, TRK_CURVE_SPLINE,
                                       (trk_mesh_desc){.subdivisions = 5});
    const uint16_t expected[] = {0, 1, 8, 1, 9, 8, 8, 9, 10, 9, 11, 10};
    uint16_t indices[30];
    assert_int_equal(trk_mesh_emit_indices(track.mesh, 0, 4, indices), 12);
    assert_memory_equal(indices, expected, sizeof expected);
    assert_int_equal(trk_mesh_emit_indices(track.mesh, 0, 0, indices), 30);
    track_free(&track);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_splice_rebuilds_only_the_chunks_that_it_touches),
        cmocka_unit_test(many_splices_between_updates_all_arrive),
        cmocka_unit_test(a_path_grows_from_nothing_and_shrinks_to_it_again),
        cmocka_unit_test(fewer_than_two_distinct_points_give_an_empty_mesh),
        cmocka_unit_test(a_bad_knot_is_named_and_changes_nothing),
        cmocka_unit_test(options_past_their_limits_are_refused),
        cmocka_unit_test(an_update_past_the_vertex_limit_waits_for_a_better_path),
        cmocka_unit_test(a_knot_far_wider_than_the_rest_coarsens_the_lattice_while_it_is_there),
        cmocka_unit_test(a_wide_knot_among_repeats_gives_one_lattice_however_it_came_there),
        cmocka_unit_test(meshes_follow_one_path_at_their_own_pace_and_outlive_it),
        cmocka_unit_test(handles_are_automatic_mirrored_or_given),
        cmocka_unit_test(a_target_gets_just_the_chunks_that_it_lacks),
        cmocka_unit_test(a_buffer_that_is_enlarged_gets_the_chunks_that_did_not_fit),
        cmocka_unit_test(knots_added_one_by_one_leave_no_trail_of_small_chunks),
        cmocka_unit_test(a_coarser_level_of_detail_keeps_both_end_sections),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
