/* Seeded properties of random paths, with repeats, reversals, corners, pins and every scale. */
#include "core/fixture.h"

#ifndef SEEDS
#define SEEDS 90
#endif

enum { MOST_KNOTS = 120, SPLICES = 10 };

struct random_path {
    uint64_t seed;
    double width, step, wildness, climb;
    bool pins;
    trk_vec3 at;
    double heading, slope;
};

static bool chance(struct random_path *random, double share) {
    return random_between(&random->seed, 0, 1) < share;
}

static trk_vec3 random_vector(struct random_path *random, double size) {
    uint64_t *seed = &random->seed;
    trk_vec3 vector = {0};
    vector.x = random_between(seed, -size, size);
    vector.y = random_between(seed, -size, size);
    vector.z = random_between(seed, -size, size) * random->climb;
    return vector;
}

static trk_knot next_knot(struct random_path *random) {
    uint64_t *seed = &random->seed;
    double odd = random->wildness / 8, length = random->step * random_between(seed, 0.3, 1.7);
    if (chance(random, odd))
        random->heading += PI;
    else
        random->heading += random_between(seed, -1, 1) * (0.4 + 2 * random->wildness);
    random->slope = 0.8 * random->slope + random_between(seed, -1, 1) * random->climb;
    trk_vec3 ahead = {cos(random->heading) * cos(random->slope),
                      sin(random->heading) * cos(random->slope), sin(random->slope)};
    if (!chance(random, odd))
        random->at = v3_add_scaled(random->at, ahead, length);
    trk_knot knot = {.position = random->at};
    knot.width_left = random->width * random_between(seed, 0.4, 0.6);
    knot.width_right = random->width * random_between(seed, 0.4, 0.6);
    knot.bank = random->climb * random_between(seed, -0.3, 0.3);
    knot.in = random_vector(random, chance(random, 0.2) ? 0 : length / 2);
    knot.out = random_vector(random, chance(random, 0.2) ? 0 : length / 2);
    knot.up = v3_add((trk_vec3){0, 0, 1}, random_vector(random, 0.5));
    knot.flags = chance(random, odd) ? TRK_KNOT_IN : 0;
    knot.flags |= chance(random, odd) ? TRK_KNOT_OUT : 0;
    knot.flags |= random->pins && chance(random, 0.15) ? TRK_KNOT_UP : 0;
    return knot;
}

static struct track random_track(struct random_path *random, uint64_t seed, trk_mesh_desc *desc) {
    static const uint32_t subdivisions[] = {0, 0, 0, 1, 5, 32, 100, 300};
    *random = (struct random_path){.seed = seed};
    random->width = pow(10, random_between(&random->seed, -3, 3));
    random->step = random->width * pow(10, random_between(&random->seed, -0.7, 1.5));
    random->wildness = (double)random_below(&random->seed, 3) / 2;
    random->climb = chance(random, 0.4) ? 0 : chance(random, 0.5) ? 0.1 : 0.8;
    random->pins = chance(random, 0.2);
    random->at = random_vector(random, 1000 * random->width);
    trk_knot knots[MOST_KNOTS];
    trk_path_desc path = {.knots = knots,
                          .knot_count = random_below(&random->seed, MOST_KNOTS / 2)};
    path.closed = chance(random, 0.5);
    path.curve = chance(random, 0.25) ? TRK_CURVE_POLYLINE
                 : seed % 3           ? TRK_CURVE_SMOOTH
                                      : TRK_CURVE_SPLINE;
    path.frame = chance(random, 0.6) ? TRK_FRAME_AUTO : (trk_frame)random_below(&random->seed, 3);
    path.heights = seed % 4 ? TRK_HEIGHTS_SPLINE : TRK_HEIGHTS_MONOTONE;
    for (size_t i = 0; i < path.knot_count; i++)
        knots[i] = next_knot(random);
    /* With both given, a fresh mesh settles on the same scale as an edited one. */
    *desc = (trk_mesh_desc){.typical_width = random->width * 4, .max_error = random->width / 50};
    desc->subdivisions = subdivisions[random_below(&random->seed, COUNT_OF(subdivisions))];
    return track_make(path, *desc);
}

static void check_surface(const struct track *track) {
    const struct surface *surface = &track->surface;
    for (size_t i = 0; i < surface->info.vertex_count; i++) {
        const struct vertex *vertex = &surface->vertices[i];
        require(isfinite(v3_length(vertex->position) + vertex->v));
        assert_near(v3_length(vertex->normal), 1, 1e-4);
    }
    assert_int_equal(count_turned_over(surface), 0);
    if (surface->info.section_count && trk_path_describe(track->path).closed) {
        size_t last = surface->info.section_count - 1;
        assert_near(v3_distance(left_at(surface, 0), left_at(surface, last)), 0, 0);
        assert_near(v3_distance(right_at(surface, 0), right_at(surface, last)), 0, 0);
    }
}

static void check_centroids(const struct track *track) {
    const struct surface *surface = &track->surface;
    size_t count = surface->info.triangle_count;
    for (size_t triangle = 0; triangle < count; triangle += 1 + count / 200) {
        trk_vec3 at[3];
        surface_corners(surface, triangle, at);
        trk_vec3 middle = v3_scale(v3_add(at[0], v3_add(at[1], at[2])), 1.0 / 3);
        trk_vec3 normal = v3_unit(v3_cross(v3_sub(at[1], at[0]), v3_sub(at[2], at[0])));
        if (is_sliver(surface, triangle))
            continue;
        trk_hit hit;
        assert_true(trk_mesh_pick_ray(track->mesh,
                                      v3_add_scaled(middle, normal, surface->info.typical_width),
                                      v3_scale(normal, -1), &hit));
        if (fabs(normal.z) < 1e-3) /* seen from above, it is a sliver */
            continue;
        trk_location location = trk_mesh_locate(track->mesh, middle.x, middle.y);
        assert_true(location.hit);
        assert_true(isfinite(location.s + location.d + location.z + location.margin));
    }
}

/* Repair may overlap, but not take the track away. A tangle smaller than its width is exempt. */
static void check_centre_line(const struct track *track, const struct random_path *random) {
    if (random->climb > 0 || random->pins || random->step < 4 * random->width ||
        track->surface.info.max_error == 0)
        return;
    size_t misses = 0;
    for (int i = 0; i < 200 && track->surface.info.length > 0; i++) {
        trk_vec3 point =
            trk_mesh_place(track->mesh, track->surface.info.length * (i + 0.5) / 200, 0);
        trk_hit hit;
        misses += !trk_mesh_pick(track->mesh, point.x, point.y, random->width / 50, &hit);
    }
    assert_in_range(misses, 0, 1);
}

static void check_random_path(uint64_t seed) {
    struct random_path random;
    trk_mesh_desc desc;
    struct track track = random_track(&random, seed, &desc);
    check_surface(&track);
    check_centroids(&track);
    check_centre_line(&track, &random);
    track_free(&track);
}

static void random_paths_give_sound_meshes(void **state) {
    (void)state;
    for (uint64_t seed = 0; seed < SEEDS; seed++) {
        check_random_path(seed);
    }
}

/* Each is a loop of one chunk, with trims that overlap across its seam. */
static void a_chunk_beside_itself_is_cut_for_its_own_lap(void **state) {
    (void)state;
    check_random_path(420);
    check_random_path(880);
}

static void random_splice(struct random_path *random, trk_path *path) {
    trk_path_desc now = trk_path_describe(path);
    size_t count = now.knot_count, first = random_below(&random->seed, count + 1);
    first = chance(random, 0.2) ? count : chance(random, 0.1) ? 0 : first;
    size_t removed = random_below(&random->seed, 1 + (count - first < 3 ? count - first : 3));
    size_t inserted = count + 3 > MOST_KNOTS ? 0 : random_below(&random->seed, 4);
    trk_knot knots[3];
    if (count)
        random->at = now.knots[first ? first - 1 : 0].position;
    for (size_t i = 0; i < inserted; i++)
        knots[i] = next_knot(random);
    assert_true(trk_path_splice(path, first, removed, knots, inserted, NULL));
}

static void a_spliced_mesh_equals_a_fresh_one(void **state) {
    (void)state;
    for (uint64_t seed = 0; seed < SEEDS; seed++) {
        struct random_path random;
        trk_mesh_desc desc;
        struct track track = random_track(&random, seed + 1000000, &desc);
        for (int round = 0; round < SPLICES; round++) {
            size_t splices = chance(&random, 0.7) ? 1 : 1 + random_below(&random.seed, 4);
            for (size_t i = 0; i < splices; i++)
                random_splice(&random, track.path);
            assert_true(trk_mesh_update(track.mesh, NULL));
            surface_free(&track.surface);
            track.surface = surface_read(track.mesh);
            struct track fresh = track_make(trk_path_describe(track.path), desc);
            if (fresh.surface.info.section_count)
                assert_near(track.surface.info.lattice_step, fresh.surface.info.lattice_step, 0);
            assert_same_surface(&track.surface, &fresh.surface, track.surface.info.lattice_step);
            check_surface(&track);
            track_free(&fresh);
        }
        track_free(&track);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(random_paths_give_sound_meshes),
        cmocka_unit_test(a_chunk_beside_itself_is_cut_for_its_own_lap),
        cmocka_unit_test(a_spliced_mesh_equals_a_fresh_one),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
