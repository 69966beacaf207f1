/* Culling and level of detail, checked on the triangles that a draw list would draw. */
#include "render/detail/draw_list.h"

#include <trackmesh/emit.h>

#include "base/random.h"
#include "render/tracks.h"

typedef struct planned {
    mesh_summary map;
    draw_list draws;
} planned;

static planned plan(const trk_mesh *mesh, const camera *cam) {
    planned made = {.map.mesh = mesh};
    chunk_reader reader = {0};
    profile_set set = {0};
    uint32_t number = 0;
    require(summary_update(&made.map, &reader, 0));
    require(profile_set_find(&set, mesh, &(trk_profile){0}, reader.indices, &number));
    listed_mesh listed = {
        .summary = &made.map, .profile = &set.profiles[number], .cycle_length = 1};
    require(
        draw_list_fill(&made.draws, &listed, &(list_view){.sides = frustum_of(cam, 0)}, &reader));
    profile_set_free(&set);
    chunk_reader_free(&reader);
    return made;
}

static void free_plan(planned *made) {
    summary_free(&made->map);
    draw_list_free(&made->draws);
}

/* The corners of the surface's triangles, in threes, for the caller to free. */
static trk_vec3 *drawn_corners(const planned *made) {
    const index_list *list = &made->draws.lists[LIST_TWO_SIDED];
    uint32_t slot_vertices = made->map.info.slot_vertices;
    trk_vec3 *corners = calloc(list->count + 1, sizeof *corners);
    trk_vertex *vertices = calloc(slot_vertices, sizeof *vertices);
    require(corners && vertices);
    for (size_t i = 0; i < list->count; i++) {
        uint32_t id = list->indices[i] / slot_vertices;
        uint32_t vertex = list->indices[i] % slot_vertices;
        require(vertex < trk_mesh_emit_chunk(made->map.mesh, id, TRK_LAYOUT_STANDARD, vertices));
        corners[i] = v3_add(made->map.chunks[id].origin, point_at(vertices[vertex].position));
    }
    free(vertices);
    return corners;
}

static bool is_covered(const trk_vec3 *corners, size_t count, trk_vec3 point, double tolerance) {
    for (size_t i = 0; i < count; i += 3)
        if (trk_triangle_contains(corners + i, point.x, point.y, tolerance))
            return true;
    return false;
}

static void a_far_track_has_fewer_triangles_than_chunks_yet_keeps_its_shape(void **state) {
    (void)state;
    sample_track sample = {.subdivisions = 7777};
    add_circle(&sample, 100, 10);
    camera cam = camera_at(CAMERA_TOP, (trk_vec3){0, 0, 0}, 330);
    planned made = plan(trk_meshed_mesh(sample.meshed, 0), &cam);
    size_t count = made.draws.lists[LIST_TWO_SIDED].count;
    assert_true(count / 3 < made.map.info.chunk_count / 4);
    trk_vec3 *corners = drawn_corners(&made);
    for (int i = 0; i < 500; i++) {
        trk_vec3 edge = {105 * cos(i), 105 * sin(i), 0};
        assert_true(is_covered(corners, count, edge, camera_scale_at(&cam, edge) / 2));
    }
    free(corners);
    free_plan(&made);
    free_sample(&sample);
}

static void a_sharp_corner_among_tiny_steps_is_not_cut(void **state) {
    (void)state;
    sample_track sample = {.curve = TRK_CURVE_POLYLINE, .subdivisions = 7};
    const trk_vec3 points[] = {{0, 0, 0}, {0.1, 0, 0}, {50, 0, 0}, {50, 50, 0}, {50, 50.1, 0}};
    add_path(&sample, points, COUNT_OF(points), 4);
    camera cam = camera_at(CAMERA_TOP, (trk_vec3){25, 25, 0}, 200);
    planned made = plan(trk_meshed_mesh(sample.meshed, 0), &cam);
    trk_vec3 *corners = drawn_corners(&made);
    assert_true(
        is_covered(corners, made.draws.lists[LIST_TWO_SIDED].count, (trk_vec3){52, -2, 0}, 0.3));
    free(corners);
    free_plan(&made);
    free_sample(&sample);
}

static void a_twist_between_straight_edges_keeps_its_sections(void **state) {
    (void)state;
    sample_track sample = {.subdivisions = 2000};
    add_straight(&sample, (trk_vec3){-20, 0, 0}, (trk_vec3){20, 0, 0}, 10);
    trk_knot banked = knot_at((trk_vec3){20, 0, 0}, 10);
    banked.bank = 0.3;
    require(trk_track_splice(sample.track, 0, 1, 1, &banked, 1, NULL, NULL));
    require(trk_meshed_update(sample.meshed, NULL));
    camera cam = camera_at(CAMERA_TOP, (trk_vec3){0, 0, 0}, 60);
    planned made = plan(trk_meshed_mesh(sample.meshed, 0), &cam);
    trk_vec3 *corners = drawn_corners(&made);
    size_t count = made.draws.lists[LIST_TWO_SIDED].count;
    assert_in_range(count, 6, 600);
    /* The middle of every edge that crosses the track is on the centre line, at z = 0. */
    for (size_t i = 0; i < count; i++) {
        trk_vec3 next = corners[i - i % 3 + (i + 1) % 3];
        if (corners[i].y * next.y < 0)
            assert_near((corners[i].z + next.z) / 2, 0, camera_scale_at(&cam, next) / 2);
    }
    free(corners);
    free_plan(&made);
    free_sample(&sample);
}

static bool has_edge(const trk_vec3 *corners, size_t count, trk_vec3 from, trk_vec3 to) {
    for (size_t i = 0; i < count; i++)
        if (v3_distance(corners[i], from) == 0 &&
            v3_distance(corners[i - i % 3 + (i + 1) % 3], to) == 0)
            return true;
    return false;
}

static void chunks_at_different_levels_share_every_edge_across_the_track(void **state) {
    (void)state;
    sample_track sample = {.subdivisions = 77, .shift = UTM};
    add_circle(&sample, 100, 10);
    camera cam = camera_at(CAMERA_ORBIT, v3_add(UTM, (trk_vec3){0, -80, 0}), 60);
    cam.pitch = 0.2;
    cam.viewport.left = cam.viewport.right = 5000; /* a view so wide that nothing is culled */
    cam.viewport.width += 10000;
    planned made = plan(trk_meshed_mesh(sample.meshed, 0), &cam);
    assert_int_equal(made.draws.chunk_count, made.map.info.chunk_count);
    size_t count = made.draws.lists[LIST_TWO_SIDED].count;
    trk_vec3 *corners = drawn_corners(&made);
    double shortest = INFINITY;
    double longest = 0;
    for (size_t i = 0; i < count; i++) {
        trk_vec3 from = corners[i];
        trk_vec3 to = corners[i - i % 3 + (i + 1) % 3];
        if (fabs(v3_distance(from, UTM) - v3_distance(to, UTM)) > 5) {
            assert_true(has_edge(corners, count, to, from));
        } else {
            shortest = fmin(shortest, v3_distance(from, to));
            longest = fmax(longest, v3_distance(from, to));
        }
    }
    assert_true(longest > 3 * shortest);
    free(corners);
    free_plan(&made);
    free_sample(&sample);
}

static void chunks_out_of_view_are_culled_and_those_in_view_are_not(void **state) {
    (void)state;
    sample_track sample = {.subdivisions = 400};
    add_circle(&sample, 1000, 10);
    for (int mode = CAMERA_ORBIT; mode <= CAMERA_TOP; mode++) {
        camera cam = camera_at((camera_mode)mode, (trk_vec3){1000, 0, 0}, 150);
        planned made = plan(trk_meshed_mesh(sample.meshed, 0), &cam);
        assert_true(made.draws.chunk_count < made.map.info.chunk_count / 2);
        trk_vec3 *corners = drawn_corners(&made);
        int seen = 0;
        for (int i = 0; i < 6283; i++) {
            trk_vec3 point = {1000 * cos(i / 1000.0), 1000 * sin(i / 1000.0), 0};
            screen_point at;
            if (camera_project(&cam, point, &at) && fabs(at.x - 160) < 160 &&
                fabs(at.y - 120) < 120) {
                assert_true(is_covered(corners, made.draws.lists[LIST_TWO_SIDED].count, point, 0));
                seen++;
            }
        }
        assert_true(seen > 100);
        free(corners);
        free_plan(&made);
    }
    free_sample(&sample);
}

static void a_summary_keeps_the_order_and_distances_of_chunks_through_any_splices(void **state) {
    (void)state;
    sample_track sample = {.subdivisions = 100};
    add_circle(&sample, 300, 4);
    trk_mesh *mesh = trk_meshed_mesh(sample.meshed, 0);
    mesh_summary map = {.mesh = mesh};
    chunk_reader reader = {0};
    uint64_t random = 3;
    for (int round = 0; round < 400; round++) {
        size_t held = trk_path_describe(trk_track_path(sample.track, 0)).knot_count;
        size_t first = random_below(&random, held + 1);
        size_t removed = random_below(&random, held - first < 4 ? held - first + 1 : 4);
        trk_knot knots[3];
        for (size_t i = 0; i < COUNT_OF(knots); i++)
            knots[i] = knot_at((trk_vec3){random_between(&random, -300, 300),
                                          random_between(&random, -300, 300), 0},
                               4);
        size_t added = round % 2 ? removed : random_below(&random, 4);
        require(trk_track_splice(sample.track, 0, first, removed, knots, added, NULL, NULL));
        require(trk_meshed_update(sample.meshed, NULL));
        if (round % 5 == 0)
            continue; /* so that some summaries catch up with two updates */
        require(summary_update(&map, &reader, 0));
        trk_chunk chunk;
        for (uint32_t id = map.info.first_chunk; trk_mesh_chunk(mesh, id, &chunk);
             id = chunk.next) {
            assert_int_equal(map.chunks[id].next, chunk.next);
            assert_int_equal(map.chunks[id].steps, chunk.section_count - 1);
            assert_near(map.chunks[id].s, chunk.s, 1e-6);
        }
    }
    summary_free(&map);
    chunk_reader_free(&reader);
    free_sample(&sample);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_far_track_has_fewer_triangles_than_chunks_yet_keeps_its_shape),
        cmocka_unit_test(a_sharp_corner_among_tiny_steps_is_not_cut),
        cmocka_unit_test(a_twist_between_straight_edges_keeps_its_sections),
        cmocka_unit_test(chunks_at_different_levels_share_every_edge_across_the_track),
        cmocka_unit_test(chunks_out_of_view_are_culled_and_those_in_view_are_not),
        cmocka_unit_test(a_summary_keeps_the_order_and_distances_of_chunks_through_any_splices),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
