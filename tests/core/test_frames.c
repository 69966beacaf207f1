/* Frames: level roads, loops, pinned up vectors and transport. */
#include "core/fixture.h"

enum { MOST_KNOTS = 200 };

static trk_vec3 across_at(const struct surface *surface, size_t section) {
    return v3_sub(left_at(surface, section), right_at(surface, section));
}

static struct track make(const trk_knot *knots, size_t count, trk_path_desc desc) {
    desc.knots = knots;
    desc.knot_count = count;
    return track_make(desc, (trk_mesh_desc){.subdivisions = 8});
}

/* A run-up, a vertical loop of radius 10 from `start` along X, and a run-out. */
static size_t add_loop(trk_knot *knots, trk_vec3 start, int sides, double drift) {
    size_t count = 0;
    knots[count++] = knot_at(start.x - 10, start.y, start.z, 2);
    for (int i = 0; i <= sides; i++) {
        double angle = 2 * PI * i / sides;
        knots[count++] = knot_at(start.x + 10 * sin(angle), start.y + drift * i / sides,
                                 start.z + 10 - 10 * cos(angle), 2);
    }
    knots[count++] = knot_at(start.x + 10, start.y + drift, start.z, 2);
    return count;
}

static void a_vertical_loop_keeps_its_width_and_turns_over(void **state) {
    (void)state;
    static const int sides[] = {4, 6, 8, 12, 18, 50};
    for (size_t each = 0; each < 2 * COUNT_OF(sides); each++) {
        trk_knot knots[MOST_KNOTS];
        size_t count = add_loop(knots, (trk_vec3){0}, sides[each / 2], 0);
        struct track track = make(knots, count, (trk_path_desc){.curve = (trk_curve)(each % 2)});
        for (size_t i = 0; i < track.surface.info.section_count; i++)
            assert_vec3_near(across_at(&track.surface, i), 0, 2, 0, MM);
        size_t top = track.surface.info.section_count / 2;
        assert_vec3_near(track.surface.vertices[2 * top].normal, 0, 0, -1, 1e-4);
        track_free(&track);
    }
}

static void a_loop_that_is_a_whole_path_closes(void **state) {
    (void)state;
    trk_knot knots[MOST_KNOTS];
    add_loop(knots, (trk_vec3){0}, 16, 0);
    struct track track = make(knots + 1, 16, (trk_path_desc){.closed = true});
    for (size_t i = 0; i < track.surface.info.section_count; i++)
        assert_vec3_near(across_at(&track.surface, i), 0, 2, 0, MM);
    track_free(&track);
}

static void a_loop_that_drifts_sideways_hardly_wobbles(void **state) {
    (void)state;
    trk_knot knots[MOST_KNOTS];
    struct track track = make(knots, add_loop(knots, (trk_vec3){0}, 24, 4), (trk_path_desc){0});
    for (size_t i = 0; i < track.surface.info.section_count; i++)
        assert_true(across_at(&track.surface, i).y > 2 * cos(PI / 18));
    track_free(&track);
}

static void a_helix_stays_level_even_before_a_loop(void **state) {
    (void)state;
    trk_knot knots[MOST_KNOTS];
    size_t helix = 0;
    for (; helix <= 48; helix++) {
        double angle = PI * (double)helix / 8;
        knots[helix] = knot_at(20 * sin(angle), 20 - 20 * cos(angle), 5 * (double)helix / 16, 2);
    }
    size_t loop = add_loop(knots + helix, (trk_vec3){30, 0, 15}, 16, 0);
    for (size_t count = helix; count <= helix + loop; count += loop) {
        struct track track = make(knots, count, (trk_path_desc){0});
        for (size_t i = 0; i < track.surface.info.section_count; i++)
            assert_near(across_at(&track.surface, i).z, 0, MM);
        track_free(&track);
    }
}

static void a_vertical_path_keeps_its_width_in_every_frame(void **state) {
    (void)state;
    trk_knot knots[] = {knot_at(0, 0, 0, 2), knot_at(0, 0, 10, 2), knot_at(0, 0, 20, 2)};
    for (trk_frame frame = 0; frame <= TRK_FRAME_TRANSPORT; frame++) {
        struct track track = make(knots, 3, (trk_path_desc){.frame = frame});
        assert_near(trk_mesh_measure(track.mesh).area, 40, 1e-6);
        track_free(&track);
    }
}

static void a_fixed_frame_is_never_upside_down(void **state) {
    (void)state;
    trk_knot knots[MOST_KNOTS];
    size_t count = add_loop(knots, (trk_vec3){0}, 16, 4);
    struct track track = make(knots, count, (trk_path_desc){.frame = TRK_FRAME_FIXED});
    for (size_t i = 0; i < track.surface.info.section_count; i++) {
        assert_true(track.surface.vertices[2 * i].normal.z > 0);
        assert_near(across_at(&track.surface, i).z, 0, MM);
    }
    track_free(&track);
}

/* The roll about the tangent between two samples, beyond what a rotation-minimising frame has. */
static double twist_between(const trk_mesh *mesh, double from, double to) {
    enum { STEPS = 200 };
    double twist = 0;
    for (int i = 0; i < STEPS; i++) {
        trk_sample a = trk_mesh_sample(mesh, from + (to - from) * i / STEPS);
        trk_sample b = trk_mesh_sample(mesh, from + (to - from) * (i + 1) / STEPS);
        twist += (v3_dot(b.side, a.normal) - v3_dot(a.side, b.normal)) / 2;
    }
    return twist;
}

static void a_closed_knot_spreads_its_twist_evenly(void **state) {
    (void)state;
    trk_knot knots[60];
    for (size_t i = 0; i < 60; i++) {
        double a = PI * (double)i / 30;
        knots[i] = knot_at(10 * sin(a) + 20 * sin(2 * a), 10 * cos(a) - 20 * cos(2 * a),
                           -10 * sin(3 * a), 2);
    }
    for (int closed = 0; closed < 2; closed++) {
        struct track track =
            make(knots, 60, (trk_path_desc){.closed = closed, .frame = TRK_FRAME_TRANSPORT});
        double length = track.surface.info.length, whole = 0, parts[10];
        for (int i = 0; i < 10; i++)
            whole += parts[i] = twist_between(track.mesh, length * i / 10, length * (i + 1) / 10);
        assert_true(closed ? fabs(whole) > 0.5 && fabs(whole) < PI : fabs(whole) < 0.002);
        for (int i = 0; i < 10; i++)
            assert_near(parts[i], whole / 10, 0.01);
        track_free(&track);
    }
}

static void pinned_up_vectors_make_a_corkscrew(void **state) {
    (void)state;
    trk_knot knots[9];
    for (size_t i = 0; i < 9; i++) {
        double roll = PI * (double)i / 4;
        knots[i] = knot_at(10 * (double)i, 0, 0, 2);
        knots[i].up =
            (trk_vec3){0.3, -sin(roll), cos(roll)}; /* it need not be square to the path */
        knots[i].flags = i % 3 == 0 || i == 8 ? TRK_KNOT_UP : 0;
    }
    struct track track = make(knots, 9, (trk_path_desc){0});
    for (size_t i = 0; i < track.surface.info.section_count; i++) {
        double roll = PI * (double)i / 32;
        assert_vec3_near(across_at(&track.surface, i), 0, 2 * cos(roll), 2 * sin(roll), MM);
    }
    track_free(&track);
}

static void a_half_loop_on_a_circuit_is_rolled_out_before_the_seam(void **state) {
    (void)state;
    trk_knot knots[MOST_KNOTS];
    add_loop(knots, (trk_vec3){0}, 16, 0);
    knots[10] = knot_at(-30, 0, 20, 2);
    knots[11] = knot_at(-60, 30, 10, 2);
    knots[12] = knot_at(-80, 0, 5, 2);
    struct track track = track_make(
        (trk_path_desc){.knots = knots, .knot_count = 13, .closed = true}, (trk_mesh_desc){0});
    for (size_t i = 1; i < track.surface.info.section_count; i++)
        assert_true(v3_dot(across_at(&track.surface, i - 1), across_at(&track.surface, i)) > 3);
    track_free(&track);
}

static void a_half_roll_keeps_its_width_and_is_subdivided(void **state) {
    (void)state;
    trk_knot knots[] = {knot_at(0, 0, 0, 2), knot_at(20, 0, 0, 2)};
    knots[1].bank = PI;
    struct track track = track_make((trk_path_desc){.knots = knots, .knot_count = 2},
                                    (trk_mesh_desc){.max_error = 0.01});
    size_t quads = track.surface.info.section_count - 1;
    /* A quad that rolls by a has its centre a quarter of width times a from its diagonal. */
    assert_in_range(quads, 157, 200);
    for (size_t i = 0; i <= quads; i++) {
        double roll = PI * left_at(&track.surface, i).x / 20;
        assert_vec3_near(across_at(&track.surface, i), 0, 2 * cos(roll), 2 * sin(roll), MM);
    }
    track_free(&track);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_vertical_loop_keeps_its_width_and_turns_over),
        cmocka_unit_test(a_loop_that_is_a_whole_path_closes),
        cmocka_unit_test(a_loop_that_drifts_sideways_hardly_wobbles),
        cmocka_unit_test(a_helix_stays_level_even_before_a_loop),
        cmocka_unit_test(a_vertical_path_keeps_its_width_in_every_frame),
        cmocka_unit_test(a_fixed_frame_is_never_upside_down),
        cmocka_unit_test(a_closed_knot_spreads_its_twist_evenly),
        cmocka_unit_test(pinned_up_vectors_make_a_corkscrew),
        cmocka_unit_test(a_half_loop_on_a_circuit_is_rolled_out_before_the_seam),
        cmocka_unit_test(a_half_roll_keeps_its_width_and_is_subdivided),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
