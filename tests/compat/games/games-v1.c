/* A user's program that reads a track with materials, parts, props and junctions. Never edit it. */
#include <string.h>
#include <trackmesh/io.h>
#include <trackmesh/trackmesh.h>

#include "support/test.h"

static void a_stored_track_opens_whole(void **state) {
    (void)state;
    trk_track *track = trk_track_read(SOURCE_DIR "/tests/compat/games-v1.track.json", NULL, NULL);
    require(track);
    assert_int_equal(trk_track_describe(track).notice_count, 0);
    trk_track_settings settings = trk_track_get_settings(track);
    require(settings.junctions && settings.gate && settings.picture);
    assert_vec3_near(*settings.gate, 1, 2, 0, 0);
    assert_non_null(strstr(settings.picture->file, "/tests/compat/plan.png"));
    assert_vec3_near(settings.picture->centre, 50, 0, 0, 0);
    assert_near(settings.picture->angle, PI / 6, 1e-12);
    assert_true(settings.picture->width == 200 && settings.picture->opacity == 0.5);

    trk_path_desc path = trk_path_describe(trk_track_path(track, 0));
    trk_path_details road = trk_track_details(track, 0), lane = trk_track_details(track, 1);
    assert_int_equal(path.heights, TRK_HEIGHTS_MONOTONE);
    assert_true(path.knots[0].absent_parts == 2 && path.knots[1].absent_parts == 0);
    assert_string_equal(trk_profile_part(&road.profile, 1), "right_kerb");
    assert_near(trk_profile_material(&road.profile, TRK_MATERIAL_KERB)->colour[0], 0.8, 1e-12);
    assert_near(road.meanings[0].to_si, 1 / 3.6, 1e-12);
    assert_non_null(strstr(trk_profile_material(&lane.profile, 4)->texture, "/textures/grass.png"));
    assert_string_equal(lane.profile.outlines[0].edges[0].part, "verge");

    trk_meshed *meshed = trk_meshed_create(track, NULL, NULL);
    require(meshed && road.prop_count == 1);
    trk_prop props[5];
    assert_int_equal(trk_meshed_place_props(meshed, 0, road.props, props, 5), 5);
    assert_vec3_near(props[4].position, 90, 7, 0.5, 1e-4);
    assert_vec3_near(props[4].forward, 0, -1, 0, 1e-6);
    trk_patch patch;
    uint32_t chunk = trk_mesh_describe(trk_meshed_mesh(meshed, 1)).first_chunk;
    require(trk_meshed_patch(meshed, trk_meshed_id(meshed, 1), chunk, &patch));
    assert_near(patch.max.y, -5, 1e-3);
    trk_meshed_destroy(meshed);
    trk_track_destroy(track);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(a_stored_track_opens_whole)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
