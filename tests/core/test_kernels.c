/* One variant of the kernels, named by the argument, against the double-precision reference. */
#include "core/mesh/mesh.h"
#include "core/reference.h"

const struct kernel *portable_kernel(void);

enum { KNOTS = 30, PORTABLE = 0 };

/* The instruction sets, with the portable kernel in the place of TRK_ISA_BEST. */
static const char *const variant_names[] = {"portable", "baseline", "avx2", "avx512"};
static trk_isa variant;

static struct track make_track(const trk_knot *knots, size_t count, trk_mesh_desc desc) {
    desc.isa = variant;
    struct track track = track_make((trk_path_desc){.knots = knots, .knot_count = count}, desc);
    if (variant == (trk_isa)PORTABLE) {
        track.mesh->settings.kernel = portable_kernel();
        assert_true(trk_path_splice(track.path, 0, count, knots, count, NULL));
        assert_true(trk_mesh_update(track.mesh, NULL));
        surface_free(&track.surface);
        track.surface = surface_read(track.mesh);
    }
    return track;
}

static void assert_matches_reference(const struct surface *surface, const trk_knot *knots,
                                     uint32_t steps) {
    double v = 0, tolerance = 2 * surface->info.lattice_step;
    require(surface->info.section_count == (KNOTS - 1) * steps + 1);
    for (size_t i = 0; i < surface->info.section_count; i++) {
        size_t index = i ? (i - 1) / steps : 0;
        double t = (double)(i - index * steps) / steps;
        struct reference_span span = reference_span(knots, KNOTS, index);
        struct reference_section section = reference_section(&span, t);
        v += i ? reference_length(&span, t - 1.0 / steps, t, 1 + 500 / (int)steps) : 0;
        for (size_t side = 0; side < 2; side++) {
            const struct vertex *vertex = &surface->vertices[2 * i + side];
            assert_near(v3_distance(vertex->position, side ? section.right : section.left), 0,
                        tolerance);
            assert_near(v3_distance(vertex->normal, section.normal), 0, 1e-5);
            assert_near(vertex->u, (double)side, 0);
            assert_near(vertex->v, v, 2 * MM);
        }
    }
}

static void sections_match_the_reference(void **state) {
    (void)state;
    static const uint32_t subdivisions[] = {1, 4, 13, 32, 255, 600};
    trk_knot knots[KNOTS];
    knots_wandering(knots, KNOTS, 7);
    for (size_t i = 0; i < KNOTS; i++) { /* flat, then a road, then several turns either way */
        knots[i].position.z *= i >= 10;
        knots[i].bank = i < 10 ? 0 : i < 20 ? knots[i].bank : knots[i].bank + 2.0 * (double)i - 50;
    }
    for (size_t k = 0; k < COUNT_OF(subdivisions); k++) {
        struct track track =
            make_track(knots, KNOTS, (trk_mesh_desc){.subdivisions = subdivisions[k]});
        assert_matches_reference(&track.surface, knots, subdivisions[k]);
        track_free(&track);
    }
}

static double distance_to_chord(trk_vec3 point, trk_vec3 a, trk_vec3 b) {
    trk_vec3 along = v3_sub(b, a);
    return v3_distance(
        point, v3_lerp(a, b, clamp(v3_dot(v3_sub(point, a), along) / v3_dot(along, along), 0, 1)));
}

/* The distance from a point to the true surface between two values of t. */
static double distance_to_surface(const struct reference_span *span, double low, double high,
                                  trk_vec3 point) {
    double nearest = INFINITY;
    for (int i = 0; i < 40; i++) {
        double thirds[2] = {(2 * low + high) / 3, (low + 2 * high) / 3}, gaps[2];
        for (int k = 0; k < 2; k++) {
            struct reference_section section = reference_section(span, thirds[k]);
            gaps[k] = distance_to_chord(point, section.left, section.right);
        }
        *(gaps[0] < gaps[1] ? &high : &low) = thirds[gaps[0] < gaps[1]];
        nearest = lesser(gaps[0], gaps[1]);
    }
    return nearest;
}

static double worst_error(const struct track *track, const trk_knot *knots, size_t count) {
    const struct surface *surface = &track->surface;
    double worst = 0;
    for (size_t i = 0; i + 1 < surface->info.section_count; i++) {
        double start = surface->vertices[2 * i].v, end = surface->vertices[2 * i + 2].v;
        size_t index = trk_mesh_sample(track->mesh, (start + end) / 2).span;
        trk_sample from = trk_mesh_sample(track->mesh, start),
                   to = trk_mesh_sample(track->mesh, end);
        double low = from.span == index ? from.t : 0, high = to.span == index ? to.t : 1;
        struct reference_span span = reference_span(knots, count, index);
        for (int k = 1; k < 16; k++) {
            struct reference_section at = reference_section(&span, low + (high - low) * k / 16);
            worst = greater(
                worst, distance_to_chord(at.left, left_at(surface, i), left_at(surface, i + 1)));
            worst = greater(
                worst, distance_to_chord(at.right, right_at(surface, i), right_at(surface, i + 1)));
        }
        trk_vec3 middle = v3_lerp(right_at(surface, i), left_at(surface, i + 1), 0.5);
        worst = greater(worst, distance_to_surface(&span, low, high, middle));
    }
    return worst;
}

#ifndef SEEDS
#define SEEDS 60
#endif

/* Uneven knots, or one span with random handles. */
static size_t awkward_knots(trk_knot knots[KNOTS], uint64_t seed) {
    bool flat = seed % 3 == 0;
    knots_wandering(knots, 6, seed);
    for (size_t i = 0; i < 6; i++) {
        knots[i].position.z *= !flat;
        knots[i].bank *= flat ? 0 : seed % 3 == 1 ? 0.1 : 3;
        knots[i].width_left /= 4;
        knots[i].width_right /= 4;
    }
    knots[2].position =
        v3_lerp(knots[1].position, knots[2].position, random_between(&seed, 0.1, 1));
    if (random_below(&seed, 2))
        return 6;
    knots[0].flags = TRK_KNOT_OUT;
    knots[1].flags = TRK_KNOT_IN;
    knots[0].out = (trk_vec3){random_between(&seed, 1, 18), random_between(&seed, -8, 8), 0};
    knots[1].in = (trk_vec3){random_between(&seed, -18, -1), random_between(&seed, -8, 8), 0};
    return 2;
}

static void adaptive_steps_keep_to_the_error_bound_without_waste(void **state) {
    (void)state;
    double used = 0, tried = 0;
    for (uint64_t seed = 0; seed < SEEDS; seed++) {
        trk_knot knots[KNOTS];
        size_t count = awkward_knots(knots, seed);
        double bound = pow(10, -3 + (double)(seed % 7) / 2.5);
        struct track track = make_track(knots, count, (trk_mesh_desc){.max_error = bound});
        /* A trimmed edge is meant to leave the true one. test_folds.c has those. */
        if (!track.mesh->repairs.folded_count) {
            double error = worst_error(&track, knots, count);
            assert_near(error, 0, bound);
            used += error / bound;
            tried++;
        }
        track_free(&track);
    }
    assert_true(tried > SEEDS / 2.0);
    assert_true(used / tried > 0.5);
}

/* Its handle is so short for its length that the first bend is over within a hundredth of t. */
static void a_bend_at_the_very_start_of_a_long_span_keeps_to_the_bound(void **state) {
    (void)state;
    for (int shorter = 1; shorter <= 64; shorter *= 4) {
        trk_knot knots[] = {knot_at(0, 0, 0, 10), knot_at(1000, 0, 0, 4)};
        knots[0].out = (trk_vec3){29.0 / shorter, 10.6 / shorter, 0};
        knots[1].in = (trk_vec3){851.1 - 1000, 96.4, 0};
        knots[0].flags = TRK_KNOT_OUT;
        knots[1].flags = TRK_KNOT_IN;
        if (shorter > 1) /* the inner edge would fold */
            knots[0].width_right = 0;
        struct track track = make_track(knots, 2, (trk_mesh_desc){.max_error = 0.01});
        assert_near(worst_error(&track, knots, 2), 0, 0.01);
        track_free(&track);
    }
}

/* Short, gentle spans with noise in every value, which the kernel divides by itself. */
static void plain_spans_keep_to_the_error_bound(void **state) {
    (void)state;
    for (uint64_t seed = 0; seed < SEEDS / 2; seed++) {
        trk_knot knots[KNOTS];
        uint64_t random = seed;
        double heading = 0, turn = random_between(&random, 0.02, 0.5), tilt = seed % 2 ? 0.1 : 0;
        trk_vec3 at = {0};
        for (size_t i = 0; i < KNOTS; i++) {
            knots[i] =
                (trk_knot){.position = at, .bank = tilt * random_between(&random, -0.3, 0.3)};
            knots[i].width_left = random_between(&random, 1.5, 2.5);
            knots[i].width_right = random_between(&random, 1.5, 2.5);
            heading += random_between(&random, -turn, turn);
            trk_vec3 step = {cos(heading), sin(heading), tilt * random_between(&random, -1, 1)};
            at = v3_add_scaled(at, step, random_between(&random, 4, 6));
        }
        double bound = pow(10, -2.5 + (double)(seed % 5) / 3);
        struct track track = make_track(knots, KNOTS, (trk_mesh_desc){.max_error = bound});
        assert_near(worst_error(&track, knots, KNOTS), 0, bound);
        track_free(&track);
    }
}

static void profiles_and_picks_agree_with_the_baseline(void **state) {
    (void)state;
    trk_knot knots[KNOTS];
    knots_wandering(knots, KNOTS, 3);
    trk_mesh_desc desc = {.subdivisions = 11, .profile.kind = TRK_PROFILE_RAILS};
    struct track track = make_track(knots, KNOTS, desc);
    desc.isa = TRK_ISA_BASELINE;
    struct track base = track_make(trk_path_describe(track.path), desc);
    assert_same_surface(&base.surface, &track.surface, 3 * base.surface.info.lattice_step);
    for (int metre = 1; metre < base.surface.info.length - 1; metre++) {
        trk_vec3 point = trk_mesh_place(base.mesh, metre, metre % 2 ? 2 : -6);
        trk_point_pick pick;
        assert_int_equal(trk_mesh_locate(track.mesh, point.x, point.y).hit, metre % 2);
        assert_int_equal(trk_mesh_pick_points(track.mesh, (double[]){point.x, point.y}, 1, &pick),
                         metre % 2);
    }
    track_free(&track);
    track_free(&base);
}

static void assert_packed_matches(const trk_packed_vertex *packed, const trk_vertex *plain,
                                  double length) {
    assert_memory_equal(packed->position, plain->position, sizeof plain->position);
    for (int axis = 0; axis < 3; axis++) {
        int field = (int)(packed->normal >> (10 * axis) & 1023);
        assert_near(field - (field & 512) * 2, plain->normal[axis] * 511.0, 0.501);
    }
    assert_near(packed->u, plain->u * 16384.0, 0.501);
    assert_near(packed->v, plain->v / length * 65535, 0.52);
}

static void the_packed_layout_rounds_the_standard_one(void **state) {
    (void)state;
    trk_knot knots[KNOTS];
    knots_wandering(knots, KNOTS, 4);
    for (int each = 0; each < 2; each++) {
        trk_mesh_desc desc = {.subdivisions = 5, .profile.kind = (trk_profile_kind)(each % 2)};
        struct track track = make_track(knots, KNOTS, desc);
        trk_chunk chunk;
        require(trk_mesh_chunk(track.mesh, 0, &chunk));
        trk_vertex *plain = calloc(chunk.vertex_count, sizeof *plain);
        trk_packed_vertex *packed = calloc(chunk.vertex_count, sizeof *packed);
        require(plain && packed);
        trk_mesh_emit_chunk(track.mesh, 0, TRK_LAYOUT_STANDARD, plain);
        trk_mesh_emit(track.mesh, &(trk_target){.vertices = packed,
                                                .slot_count = 1,
                                                .layout = TRK_LAYOUT_PACKED,
                                                .mapped = true});
        for (size_t i = 0; i < chunk.vertex_count; i++)
            assert_packed_matches(&packed[i], &plain[i], chunk.length);
        free(plain);
        free(packed);
        track_free(&track);
    }
}

/* An update emits a ribbon while it sweeps, by either kind of store, and then writes its repairs.
 */
static void an_update_writes_the_bytes_that_each_chunk_emits(void **state) {
    (void)state;
    enum { COUNT = 400, SLOTS = 40, SLOT_BYTES = 2 * (CHUNK_QUADS + 1) * sizeof(trk_vertex) };
    trk_knot knots[COUNT];
    trk_vec3 at = {0};
    for (size_t i = 0; i < COUNT; i++) { /* a hairpin that folds at every 50th knot */
        double heading = 2.2 * tanh(sin((double)i * PI / 50) * 6) / 2;
        knots[i] = knot_at(at.x, at.y, i < COUNT / 2 ? 0 : sin((double)i / 9), 16);
        at = v3_add_scaled(at, (trk_vec3){cos(heading), sin(heading), 0}, 2);
    }
    struct track track = make_track(knots, COUNT, (trk_mesh_desc){0});
    static alignas(CACHE_LINE) char buffer[SLOTS * SLOT_BYTES + CACHE_LINE], expected[SLOT_BYTES];
    assert_in_range(track.surface.info.slot_count, 3, SLOTS);
    assert_true(track.mesh->repairs.folded_count > 1);
    for (size_t each = 0; each < 6; each++) {
        char *slots = buffer + each / 2 * 16;
        const trk_target target = {.vertices = slots, .slot_count = SLOTS, .mapped = each % 2};
        memset(buffer, 0xff, sizeof buffer);
        assert_true(trk_path_splice(track.path, 0, COUNT, knots, COUNT, NULL));
        assert_true(trk_mesh_update_and_emit(track.mesh, &target, NULL));
        for (uint32_t id = 0; id < SLOTS; id++) {
            memset(expected, 0xff, sizeof expected);
            trk_mesh_emit_chunk(track.mesh, id, TRK_LAYOUT_STANDARD, expected);
            assert_memory_equal(slots + id * SLOT_BYTES, expected, SLOT_BYTES);
        }
    }
    track_free(&track);
}

int main(int count, char **arguments) {
    while (count == 2 && variant < COUNT_OF(variant_names) &&
           strcmp(arguments[1], variant_names[variant]) != 0)
        variant++;
    if (!trk_isa_supported(variant)) {
        print_message("this processor has no %s\n", arguments[1]);
        return TEST_SKIPPED;
    }
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(sections_match_the_reference),
        cmocka_unit_test(adaptive_steps_keep_to_the_error_bound_without_waste),
        cmocka_unit_test(a_bend_at_the_very_start_of_a_long_span_keeps_to_the_bound),
        cmocka_unit_test(plain_spans_keep_to_the_error_bound),
        cmocka_unit_test(profiles_and_picks_agree_with_the_baseline),
        cmocka_unit_test(the_packed_layout_rounds_the_standard_one),
        cmocka_unit_test(an_update_writes_the_bytes_that_each_chunk_emits),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
