/* Profiles: their shapes, normals and caps. */
#include <string.h>

#include "core/fixture.h"

static struct track straight(trk_profile profile, double end_width) {
    trk_knot knots[] = {knot_at(0, 0, 0, 2), knot_at(10, 0, 0, end_width)};
    return track_make((trk_path_desc){.knots = knots, .knot_count = 2},
                      (trk_mesh_desc){.subdivisions = 300, .profile = profile, .typical_width = 2});
}

static double volume_of(const struct surface *surface) {
    double volume = 0;
    for (size_t i = 0; i < surface->info.triangle_count; i++) {
        trk_vec3 at[3];
        surface_corners(surface, i, at);
        volume += v3_dot(at[0], v3_cross(at[1], at[2])) / 6;
    }
    return volume;
}

static uint64_t hash_of(trk_vec3 from, trk_vec3 to) {
    const double values[] = {from.x + 0.0, from.y + 0.0, from.z + 0.0,
                             to.x + 0.0,   to.y + 0.0,   to.z + 0.0};
    uint64_t hash = 0;
    for (size_t i = 0; i < COUNT_OF(values); i++) {
        uint64_t bits;
        memcpy(&bits, &values[i], sizeof bits);
        bits ^= hash;
        hash = random_bits(&bits);
    }
    return hash;
}

/* In a watertight surface, every edge is run along as often one way as the other. */
static bool is_watertight(const struct surface *surface) {
    uint64_t balance = 0;
    for (size_t i = 0; i < surface->info.triangle_count; i++) {
        trk_vec3 at[3];
        surface_corners(surface, i, at);
        for (int k = 0; k < 3; k++)
            balance += hash_of(at[k], at[(k + 1) % 3]) - hash_of(at[(k + 1) % 3], at[k]);
    }
    return balance == 0;
}

static void closed_profiles_are_watertight_on_bends_and_loops(void **state) {
    (void)state;
    trk_knot knots[12];
    knots_wandering(knots, 12, 5);
    for (trk_profile_kind kind = 0; trk_profile_name(kind); kind++) {
        if (kind == TRK_PROFILE_CUSTOM)
            continue;
        for (int each = 0; each < 4; each++) {
            trk_path_desc path = {.knots = knots,
                                  .knot_count = 12,
                                  .closed = each % 2,
                                  .curve = (trk_curve)(each / 2)};
            struct track track =
                track_make(path, (trk_mesh_desc){.subdivisions = 40, .profile.kind = kind});
            assert_int_equal(is_watertight(&track.surface), kind != TRK_PROFILE_RIBBON);
            for (size_t i = 0; i < track.surface.info.vertex_count; i++)
                assert_near(v3_length(track.surface.vertices[i].normal), 1, 1e-4);
            track_free(&track);
        }
    }
}

static void a_tube_is_as_wide_as_the_track_and_faces_outwards(void **state) {
    (void)state;
    struct track track = straight((trk_profile){.kind = TRK_PROFILE_TUBE}, 2);
    const struct surface *surface = &track.surface;
    for (size_t i = 0; i < surface->info.section_count * surface->info.column_count; i++) {
        trk_vec3 at = surface->vertices[i].position;
        assert_vec3_near(surface->vertices[i].normal, 0, at.y, at.z, MM);
    }
    assert_vec3_near(surface->vertices[surface->info.vertex_count - 1].normal, 1, 0, 0, 1e-5);
    assert_near(volume_of(surface), 10 * 12 * sin(PI / 12), 0.01); /* a 24-sided prism */
    assert_int_equal(count_turned_over(surface), 0);
    track_free(&track);
}

static void kerbs_do_not_fold_inside_a_tight_bend(void **state) {
    (void)state;
    const double points[][2] = {{0, 0}, {10, 0}, {12, 2}, {12, 12}};
    for (trk_curve curve = 0; curve <= TRK_CURVE_POLYLINE; curve++) {
        struct track track =
            track_in_plan(points, 4, 6, curve,
                          (trk_mesh_desc){.subdivisions = 40, .profile.kind = TRK_PROFILE_ROAD});
        uint64_t seed = 2;
        for (int i = 0; i < 500; i++) /* once from above and once from below */
            assert_true(count_covering(&track.surface, random_between(&seed, 6, 10),
                                       random_between(&seed, 1, 6)) <= 2);
        track_free(&track);
    }
}

static void a_step_has_a_normal_for_each_side(void **state) {
    (void)state;
    const trk_profile_point points[] = {{.anchor = TRK_ANCHOR_LEFT, .across = 0.5, .up = 0.25},
                                        {.anchor = TRK_ANCHOR_LEFT, .up = 0.25},
                                        {.anchor = TRK_ANCHOR_LEFT},
                                        {.anchor = TRK_ANCHOR_RIGHT}};
    const trk_outline outline = {.points = points, .point_count = 4};
    struct track track = straight(
        (trk_profile){.kind = TRK_PROFILE_CUSTOM, .outlines = &outline, .outline_count = 1}, 2);
    const struct vertex *row = track.surface.vertices;
    assert_int_equal(track.surface.info.column_count, 6);
    assert_vec3_near(row[0].position, 0, 1.5, 0.25, 0);
    assert_vec3_near(row[1].normal, 0, 0, 1, 1e-5);
    assert_vec3_near(row[2].position, 0, 1, 0.25, 0);
    assert_vec3_near(row[2].normal, 0, -1, 0, 1e-5);
    assert_vec3_near(row[4].normal, 0, 0, 1, 1e-5);
    assert_false(trk_mesh_locate(track.mesh, 5, 1.25).hit); /* the kerb is no driving surface */
    track_free(&track);
}

static void an_outline_that_doubles_back_has_unit_normals(void **state) {
    (void)state;
    const trk_profile_point points[] = {
        {.across = 1}, {.across = -1, .smooth = true}, {.across = 1}};
    const trk_outline outline = {.points = points, .point_count = 3};
    struct track track = straight(
        (trk_profile){.kind = TRK_PROFILE_CUSTOM, .outlines = &outline, .outline_count = 1}, 2);
    assert_int_equal(track.surface.info.column_count, 3);
    for (size_t i = 0; i < track.surface.info.vertex_count; i++)
        assert_near(v3_length(track.surface.vertices[i].normal), 1, 1e-5);
    track_free(&track);
}

static void a_slope_between_anchors_follows_the_width(void **state) {
    (void)state;
    const trk_profile_point points[] = {
        {.anchor = TRK_ANCHOR_LEFT}, {.up = -1}, {.anchor = TRK_ANCHOR_RIGHT}};
    const trk_outline outline = {.points = points, .point_count = 3};
    struct track track = straight(
        (trk_profile){.kind = TRK_PROFILE_CUSTOM, .outlines = &outline, .outline_count = 1}, 6);
    const struct surface *surface = &track.surface;
    assert_vec3_near(surface->vertices[0].normal, 0, -sqrt(0.5), sqrt(0.5), MM);
    assert_vec3_near(surface->vertices[surface->info.vertex_count - 1].normal, 0, sqrt(0.1),
                     sqrt(0.9), MM);
    track_free(&track);
}

static void a_concave_outline_is_capped_whichever_way_it_runs(void **state) {
    (void)state;
    const double shape[][2] = {{0, 0}, {3, 0}, {3, 2}, {2, 2}, {2, 1}, {1, 1}, {1, 2}, {0, 2}};
    for (int reversed = 0; reversed < 2; reversed++) {
        trk_profile_point points[8];
        for (int i = 0; i < 8; i++)
            points[reversed ? 7 - i : i] =
                (trk_profile_point){.across = shape[i][0], .up = shape[i][1]};
        const trk_outline outline = {.points = points, .point_count = 8, .closed = true};
        struct track track = straight(
            (trk_profile){.kind = TRK_PROFILE_CUSTOM, .outlines = &outline, .outline_count = 1}, 2);
        assert_true(is_watertight(&track.surface));
        assert_near(volume_of(&track.surface), 50, 1e-6);
        assert_int_equal(count_turned_over(&track.surface), 0);
        track_free(&track);
    }
}

static trk_vec3 vector_at(const float *values) {
    return (trk_vec3){values[0], values[1], values[2]};
}

/* The formula that <trackmesh/sweep.h> gives. */
static trk_vec3 swept(const float *section, const trk_column *column) {
    trk_vec3 left = vector_at(section + TRK_SECTION_LEFT),
             right = vector_at(section + TRK_SECTION_RIGHT);
    trk_vec3 anchors[] = {vector_at(section + TRK_SECTION_CENTRE), left, right};
    trk_vec3 at = v3_add_scaled(anchors[column->anchor], v3_sub(left, right), column->across_share);
    at = v3_add_scaled(at, v3_sub(vector_at(section + TRK_SECTION_OUTER_LEFT), left),
                       column->outer_left_share);
    at = v3_add_scaled(at, v3_sub(vector_at(section + TRK_SECTION_OUTER_RIGHT), right),
                       column->outer_right_share);
    at = v3_add_scaled(at, vector_at(section + TRK_SECTION_SIDE), column->across);
    return v3_add_scaled(at, vector_at(section + TRK_SECTION_NORMAL),
                         column->up + column->up_share * v3_distance(left, right));
}

static void sections_and_columns_give_the_vertices(void **state) {
    (void)state;
    trk_knot knots[5];
    knots_wandering(knots, 5, 9);
    for (trk_profile_kind kind = 0; trk_profile_name(kind); kind++) {
        if (kind == TRK_PROFILE_CUSTOM)
            continue;
        struct track track = track_make((trk_path_desc){.knots = knots, .knot_count = 5},
                                        (trk_mesh_desc){.subdivisions = 4, .profile.kind = kind});
        const trk_column *columns = trk_mesh_columns(track.mesh);
        size_t floats = columns ? TRK_PROFILE_SECTION_FLOATS : TRK_RIBBON_SECTION_FLOATS;
        size_t width = track.surface.info.column_count;
        float sections[17 * TRK_PROFILE_SECTION_FLOATS];
        assert_int_equal(trk_mesh_emit_sections(track.mesh, 0, sections), 17 * floats);
        for (size_t i = 0; i < 17 * width; i++) {
            const float *section = sections + i / width * floats;
            trk_vec3 at =
                columns ? swept(section, &columns[i % width]) : vector_at(section + 3 * (i % 2));
            assert_near(v3_distance(at, track.surface.vertices[i].position), 0,
                        track.surface.info.lattice_step);
        }
        track_free(&track);
    }
}

static void bad_profiles_are_refused(void **state) {
    (void)state;
    trk_profile_point points[TRK_MAX_PROFILE_POINTS + 1] = {0};
    const trk_profile_point infinite[2] = {{.up = INFINITY}},
                            unanchored[2] = {{.anchor = (trk_anchor)3}};
    const trk_outline outlines[] = {{.points = points, .point_count = 1},
                                    {.points = points, .point_count = 2, .closed = true},
                                    {.point_count = 2},
                                    {.points = infinite, .point_count = 2},
                                    {.points = unanchored, .point_count = 2},
                                    {.points = points, .point_count = COUNT_OF(points)}};
    trk_path *path = trk_path_create(&(trk_path_desc){0}, NULL);
    for (size_t i = 0; i <= COUNT_OF(outlines); i++) {
        trk_error error;
        trk_mesh_desc desc = {.profile = {.kind = TRK_PROFILE_CUSTOM,
                                          .outlines = outlines + i,
                                          .outline_count = i < COUNT_OF(outlines)}};
        assert_null(trk_mesh_create(path, &desc, &error));
        assert_non_null(strstr(error.message, "profile"));
    }
    assert_null(trk_mesh_create(path, &(trk_mesh_desc){.profile.kind = (trk_profile_kind)7}, NULL));
    trk_path_destroy(path);
}

static void a_profile_without_outlines_is_an_input_error(void **state) {
    (void)state;
    trk_error error;
    assert_false(
        trk_profile_check(&(trk_profile){.kind = TRK_PROFILE_CUSTOM, .outline_count = 1}, &error));
    assert_int_equal(error.status, TRK_ERROR_INPUT);
    assert_false(trk_profile_check(&(trk_profile){.material_count = 1}, NULL));
}

static void own_materials_follow_the_built_in_ones_or_replace_them(void **state) {
    (void)state;
    const trk_material materials[] = {{.name = "grass"}, {.name = "kerb"}, {.name = "sand"}};
    const char *const names[] = {"asphalt", "kerb", "concrete", "steel", "grass", "sand"};
    trk_profile profile = {.materials = materials, .material_count = COUNT_OF(materials)};
    assert_true(trk_profile_check(&profile, NULL));
    for (size_t i = 0; i < COUNT_OF(names); i++)
        assert_string_equal(trk_profile_material(&profile, i)->name, names[i]);
    assert_ptr_equal(trk_profile_material(&profile, TRK_MATERIAL_KERB), &materials[1]);
    assert_null(trk_profile_material(&profile, COUNT_OF(names)));
}

/* The box is given clockwise, so it is turned round, and its edges must go with it. */
static void each_edge_has_its_material_part_and_u(void **state) {
    (void)state;
    const trk_profile_point points[] = {{.anchor = TRK_ANCHOR_RIGHT, .smooth = true},
                                        {.anchor = TRK_ANCHOR_LEFT, .smooth = true},
                                        {.anchor = TRK_ANCHOR_LEFT, .up = -1, .smooth = true},
                                        {.anchor = TRK_ANCHOR_RIGHT, .up = -1, .smooth = true}};
    const trk_edge edges[] = {{.u = {0.25, 0.75}}, {.material = "steel", .part = "side"}, {0}, {0}};
    trk_outline outline = {.points = points, .point_count = 4, .closed = true, .edges = edges};
    trk_profile profile = {.kind = TRK_PROFILE_CUSTOM, .outlines = &outline, .outline_count = 1};
    struct track track = straight(profile, 2);
    assert_int_equal(trk_mesh_describe(track.mesh).column_count, 7);
    const trk_column *columns = trk_mesh_columns(track.mesh);
    const uint8_t materials[] = {2, 2, 2, 3, 3, 0, 0};
    const double us[] = {0, 1.0 / 3, 1, 0, 1, 0.75, 0.25};
    for (size_t i = 0; i < COUNT_OF(us); i++) {
        assert_int_equal(columns[i].material, materials[i]);
        assert_int_equal(columns[i].part, materials[i] == TRK_MATERIAL_STEEL);
        assert_near(columns[i].u, us[i], 1e-6);
    }
    assert_string_equal(trk_profile_part(&profile, 0), "side");
    assert_null(trk_profile_part(&profile, 1));
    track_free(&track);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(closed_profiles_are_watertight_on_bends_and_loops),
        cmocka_unit_test(a_tube_is_as_wide_as_the_track_and_faces_outwards),
        cmocka_unit_test(kerbs_do_not_fold_inside_a_tight_bend),
        cmocka_unit_test(a_step_has_a_normal_for_each_side),
        cmocka_unit_test(an_outline_that_doubles_back_has_unit_normals),
        cmocka_unit_test(a_slope_between_anchors_follows_the_width),
        cmocka_unit_test(a_concave_outline_is_capped_whichever_way_it_runs),
        cmocka_unit_test(sections_and_columns_give_the_vertices),
        cmocka_unit_test(bad_profiles_are_refused),
        cmocka_unit_test(a_profile_without_outlines_is_an_input_error),
        cmocka_unit_test(own_materials_follow_the_built_in_ones_or_replace_them),
        cmocka_unit_test(each_edge_has_its_material_part_and_u),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
